/* The halves of a wd, two lanes each. doubles_scalar.h says what each operation means. */
#ifndef BLWI_WIDE_DOUBLES_V128_H
#define BLWI_WIDE_DOUBLES_V128_H

enum {
    WIDE_HALVES = 2
};

typedef simde__m128d wh;
typedef struct wd {
    wh half[WIDE_HALVES];
} wd;

WIDE_INLINE wi wh_bits(wh a) { return simde_mm_castpd_si128(a); }
WIDE_INLINE wh wh_of(wi bits) { return simde_mm_castsi128_pd(bits); }
WIDE_INLINE wh wh_load(const void* from) { return wh_of(wi_load(from)); }
WIDE_INLINE void wh_store(void* to, wh a) { wi_store(to, wh_bits(a)); }
WIDE_INLINE wh wh_set_bits(uint64_t bits) { return wh_of(simde_mm_set1_epi64x((int64_t)bits)); }
WIDE_INLINE wh wh_add(wh a, wh b) { return simde_mm_add_pd(a, b); }
WIDE_INLINE wh wh_sub(wh a, wh b) { return simde_mm_sub_pd(a, b); }
WIDE_INLINE wh wh_mul(wh a, wh b) { return simde_mm_mul_pd(a, b); }
WIDE_INLINE wh wh_div(wh a, wh b) { return simde_mm_div_pd(a, b); }
WIDE_INLINE wh wh_min(wh a, wh b) { return simde_mm_min_pd(a, b); }
WIDE_INLINE wh wh_max(wh a, wh b) { return simde_mm_max_pd(a, b); }
WIDE_INLINE wh wh_less(wh a, wh b) { return simde_mm_cmplt_pd(a, b); }
WIDE_INLINE wh wh_and(wh a, wh b) { return wh_of(wi_and(wh_bits(a), wh_bits(b))); }
WIDE_INLINE wh wh_and_not(wh a, wh b) { return wh_of(wi_and_not(wh_bits(a), wh_bits(b))); }
WIDE_INLINE wh wh_or(wh a, wh b) { return wh_of(wi_or(wh_bits(a), wh_bits(b))); }
WIDE_INLINE wh wh_add_bits(wh a, wh b) { return wh_of(simde_mm_add_epi64(wh_bits(a), wh_bits(b))); }
WIDE_INLINE wh wh_sub_bits(wh a, wh b) { return wh_of(simde_mm_sub_epi64(wh_bits(a), wh_bits(b))); }
WIDE_INLINE wh wh_mul_low_bits(wh a, wh b) { return wh_of(simde_mm_mul_epu32(wh_bits(a), wh_bits(b))); }

WIDE_INLINE void wh_load_pairs(const void* const* rows, wh* first, wh* second) {
    const wh even = wh_load(rows[0]);
    const wh odd = wh_load(rows[1]);
    *first = simde_mm_unpacklo_pd(even, odd);
    *second = simde_mm_unpackhi_pd(even, odd);
}

WIDE_INLINE wf wh_words(wh a) { return wf_from_bits(wh_bits(a)); }
WIDE_INLINE wi wd_low(wd a) { return wf_bits(simde_mm_shuffle_ps(wh_words(a.half[0]), wh_words(a.half[1]), 0x88)); }
WIDE_INLINE wi wd_high(wd a) { return wf_bits(simde_mm_shuffle_ps(wh_words(a.half[0]), wh_words(a.half[1]), 0xDD)); }

WIDE_INLINE wd wd_join(wi low, wi high) {
    return (wd){{wh_of(simde_mm_unpacklo_epi32(low, high)), wh_of(simde_mm_unpackhi_epi32(low, high))}};
}

WIDE_INLINE wd wd_from_float(wf a) { return (wd){{simde_mm_cvtps_pd(a), simde_mm_cvtps_pd(simde_mm_movehl_ps(a, a))}}; }

#endif
