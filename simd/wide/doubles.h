/* wd: WIDE doubles, whose bits also serve as 64-bit integers. A comparison gives a wd mask.
 *
 * A wd is one or two registers, called halves. Each tier defines the halves and how they meet 32-bit lanes; the
 * rest is the same for all. Conversions between doubles and integers go through the bits, by adding a large
 * constant, because the instructions for them are missing or slow in some tiers. */
#ifndef BLWI_WIDE_DOUBLES_H
#define BLWI_WIDE_DOUBLES_H

#define WD_BY_HALVES(name)                                                                         \
    WIDE_INLINE wd wd_##name(wd a, wd b) {                                                         \
        a.half[0] = wh_##name(a.half[0], b.half[0]);                                               \
        if (WIDE_HALVES == 2) {                                                                    \
            a.half[WIDE_HALVES - 1] = wh_##name(a.half[WIDE_HALVES - 1], b.half[WIDE_HALVES - 1]); \
        }                                                                                          \
        return a;                                                                                  \
    }

WD_BY_HALVES(add)
WD_BY_HALVES(sub)
WD_BY_HALVES(mul)
WD_BY_HALVES(div)
WD_BY_HALVES(min) /* The minimum and maximum are for numbers, and not for NaN or zeros of unlike sign. */
WD_BY_HALVES(max)
WD_BY_HALVES(less)
WD_BY_HALVES(and)
WD_BY_HALVES(and_not)
WD_BY_HALVES(or)
WD_BY_HALVES(add_bits)
WD_BY_HALVES(sub_bits)
WD_BY_HALVES(mul_low_bits) /* The low 32 bits of each, unsigned, to 64. */

WIDE_INLINE wd wd_set_bits(uint64_t bits) {
    wd a;
    a.half[0] = wh_set_bits(bits);
    a.half[WIDE_HALVES - 1] = a.half[0];
    return a;
}

WIDE_INLINE wd wd_set(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return wd_set_bits(bits);
}

WIDE_INLINE wd wd_load(const void* from) {
    wd a;
    a.half[0] = wh_load(from);
    a.half[WIDE_HALVES - 1] = wh_load((const char*)from + (WIDE_HALVES - 1) * sizeof(wh));
    return a;
}

WIDE_INLINE void wd_store(void* to, wd a) {
    wh_store(to, a.half[0]);
    wh_store((char*)to + (WIDE_HALVES - 1) * sizeof(wh), a.half[WIDE_HALVES - 1]);
}

/* Lane i of `first` and `second` are the two 64-bit values at rows[i]. */
WIDE_INLINE void wd_load_pairs(const void* const rows[WIDE], wd* first, wd* second) {
    wh_load_pairs(rows, &first->half[0], &second->half[0]);
    wh_load_pairs(rows + WIDE / 2, &first->half[WIDE_HALVES - 1], &second->half[WIDE_HALVES - 1]);
}

WIDE_INLINE wd wd_select(wd mask, wd yes, wd no) { return wd_or(wd_and(yes, mask), wd_and_not(no, mask)); }
WIDE_INLINE wd wd_abs(wd a) { return wd_and(a, wd_set_bits(INT64_MAX)); }
WIDE_INLINE wd wd_mask(wi mask) { return wd_join(mask, mask); }

/* Added to a number within +-2^51, this rounds it to a whole one, which then stands in the sum's low bits. */
#define WD_WHOLE 0x1.8p52
#define WD_WHOLE_BITS UINT64_C(0x4338000000000000)

WIDE_INLINE wd wd_round(wd a) { return wd_sub(wd_add(a, wd_set(WD_WHOLE)), wd_set(WD_WHOLE)); }
WIDE_INLINE wd wd_round_to_integer(wd a) { return wd_sub_bits(wd_add(a, wd_set(WD_WHOLE)), wd_set(WD_WHOLE)); }
WIDE_INLINE wd wd_from_integer(wd a) { return wd_sub(wd_add_bits(a, wd_set(WD_WHOLE)), wd_set(WD_WHOLE)); }

#endif
