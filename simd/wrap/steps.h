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

#endif
