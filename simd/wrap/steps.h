/* The steps of the vector wrap, for every kernel that turns elapsed time into clip time.
 *
 * There is no vector division of integers. So a time goes into the mantissa of a double, the quotient is its product
 * with the period's reciprocal, rounded, and the remainder is corrected in integers. The result is exact. */
#ifndef BLWI_SIMD_WRAP_STEPS_H
#define BLWI_SIMD_WRAP_STEPS_H

#include "simd/wide.h"

/* A time is biased by 2^51 to make it positive, and is in range if it then fits in a mantissa. */
#define WRAP_BIAS (UINT64_C(1) << 51)

/* The biased time as a double: 2^52 + biased. With the bias WRAP_BIAS, that is WD_WHOLE + time. */
WIDE_INLINE wd wrap_embed(wd biased) {
    return wd_or(biased, wd_set(0x1p52));
}

/* `biased` may be the OR of many. */
WIDE_INLINE wi wrap_is_out_of_range(wd biased) {
    return wi_not(wi_equal(wi_shift_right(wd_high(biased), 20), wi_set(0)));
}

/* The time less the nearest multiple of the period: within half a period and a tick or two of 0. `number` is the time
 * as a double, and `bits` has its low 32 bits. The period is the low 32 bits of its argument. */
WIDE_INLINE wi wrap_signed_remainder(wd number, wd bits, wd period, wd inverse, double whole) {
    const wd quotient = wd_add(wd_mul(number, inverse), wd_set(whole));
    return wd_low(wd_sub_bits(bits, wd_mul_low_bits(quotient, period)));
}

WIDE_INLINE wi wrap_loop(wi remainder, wi period) {
    return wi_add_if_negative(remainder, period);
}

/* From the signed remainder over twice the length. */
WIDE_INLINE wi wrap_ping_pong(wi remainder, wi length) {
    const wi past_end = wi_sub(wi_max(remainder, wi_sub(wi_set(0), remainder)), length);
    return wi_add(length, wi_min(past_end, wi_sub(wi_set(0), past_end)));
}

/* Two neighbouring 64-bit fields of each lane's clip, from rows of `size` bytes. `fields` are the first row's. */
WIDE_INLINE void wrap_load_clip_pairs(const void* fields, size_t size, const uint32_t* clips, wd* first, wd* second) {
    const void* rows[WIDE];
    WIDE_UNROLL
    for (int lane = 0; lane < WIDE; lane++) {
        rows[lane] = (const char*)fields + clips[lane] * size;
    }
    wd_load_pairs(rows, first, second);
}

WIDE_INLINE wd wrap_load_biased(const int64_t* times, wd base, bool are_starts) {
    return are_starts ? wd_sub_bits(base, wd_load(times)) : wd_add_bits(base, wd_load(times));
}

/* A whole number as the sum of two doubles, of which `low` is under 2^32. */
typedef struct split_time {
    wd high, low;
} split_time;

/* `suspect` gets all its bits set in each lane that is not within +-2^62, where a difference may have wrapped round
 * and a sum could saturate. NaN is among them, and becomes 0. */
WIDE_INLINE wd wrap_keep_in_range(wd number, wd* suspect) {
    const wd fits = wd_less(wd_abs(number), wd_set(0x1p62));
    *suspect = wd_or(*suspect, wd_and_not(wd_set_bits(UINT64_MAX), fits));
    return wd_and(number, fits);
}

WIDE_INLINE split_time wrap_split(wd ticks, wd* suspect) {
    const wi exponent_of_2_to_84 = wi_set(0x45300000);
    const wd biased_high = wd_join(wi_xor(wd_high(ticks), wi_set(INT32_MIN)), exponent_of_2_to_84);
    const wd low = wd_sub(wrap_embed(wd_and(ticks, wd_set_bits(UINT32_MAX))), wd_set(0x1p52));
    return (split_time){wrap_keep_in_range(wd_sub(biased_high, wd_set(0x1p84 + 0x1p63)), suspect), low};
}

/* Takes whole cycles off a time, and leaves it within 2^50. The modulus is the period times a power of two, from 2^49
 * up to 2^50, so the quotient has 14 bits, and its product with either half of the modulus is exact (Cody and Waite,
 * "Software Manual for the Elementary Functions", 1980). */
WIDE_INLINE wd wrap_reduce(split_time time, wd duration) {
    const wd modulus = wd_or(wd_and(duration, wd_set_bits(2 * WRAP_BIAS - 1)), wd_set(0x1p49));
    const wd upper = wd_and(modulus, wd_set_bits(UINT64_MAX << 26));
    const wd quotient = wd_round(wd_div(time.high, modulus));
    return wd_add(wd_sub(wd_sub(time.high, wd_mul(quotient, upper)), wd_mul(quotient, wd_sub(modulus, upper))),
                  time.low);
}

#endif
