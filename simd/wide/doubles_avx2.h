/* The halves of a wd, four lanes each. doubles_scalar.h says what each operation means. */
#ifndef BLWI_WIDE_DOUBLES_AVX2_H
#define BLWI_WIDE_DOUBLES_AVX2_H

enum {
    WIDE_HALVES = 2
};

typedef simde__m256d wh;
typedef struct wd {
    wh half[WIDE_HALVES];
} wd;

WIDE_INLINE wi wh_bits(wh a) { return simde_mm256_castpd_si256(a); }
WIDE_INLINE wh wh_of(wi bits) { return simde_mm256_castsi256_pd(bits); }
WIDE_INLINE wh wh_load(const void* from) { return wh_of(wi_load(from)); }
WIDE_INLINE void wh_store(void* to, wh a) { wi_store(to, wh_bits(a)); }
WIDE_INLINE wh wh_set_bits(uint64_t bits) { return wh_of(simde_mm256_set1_epi64x((int64_t)bits)); }
WIDE_INLINE wh wh_add(wh a, wh b) { return simde_mm256_add_pd(a, b); }
WIDE_INLINE wh wh_sub(wh a, wh b) { return simde_mm256_sub_pd(a, b); }
WIDE_INLINE wh wh_mul(wh a, wh b) { return simde_mm256_mul_pd(a, b); }
WIDE_INLINE wh wh_div(wh a, wh b) { return simde_mm256_div_pd(a, b); }
WIDE_INLINE wh wh_min(wh a, wh b) { return simde_mm256_min_pd(a, b); }
WIDE_INLINE wh wh_max(wh a, wh b) { return simde_mm256_max_pd(a, b); }
WIDE_INLINE wh wh_less(wh a, wh b) { return simde_mm256_cmp_pd(a, b, SIMDE_CMP_LT_OQ); }
WIDE_INLINE wh wh_and(wh a, wh b) { return wh_of(wi_and(wh_bits(a), wh_bits(b))); }
WIDE_INLINE wh wh_and_not(wh a, wh b) { return wh_of(wi_and_not(wh_bits(a), wh_bits(b))); }
WIDE_INLINE wh wh_or(wh a, wh b) { return wh_of(wi_or(wh_bits(a), wh_bits(b))); }
WIDE_INLINE wh wh_add_bits(wh a, wh b) { return wh_of(simde_mm256_add_epi64(wh_bits(a), wh_bits(b))); }
WIDE_INLINE wh wh_sub_bits(wh a, wh b) { return wh_of(simde_mm256_sub_epi64(wh_bits(a), wh_bits(b))); }
WIDE_INLINE wh wh_mul_low_bits(wh a, wh b) { return wh_of(simde_mm256_mul_epu32(wh_bits(a), wh_bits(b))); }

WIDE_INLINE void wh_load_pairs(const void* const* rows, wh* first, wh* second) {
    const wh even = wh_of(wf_bits(wq_load_pair(rows[0], rows[2])));
    const wh odd = wh_of(wf_bits(wq_load_pair(rows[1], rows[3])));
    *first = simde_mm256_unpacklo_pd(even, odd);
    *second = simde_mm256_unpackhi_pd(even, odd);
}

WIDE_INLINE wf wh_words(wh a) { return wf_from_bits(wh_bits(a)); }

/* Shuffles work within 128 bits, which leaves the middle quarters swapped. */
WIDE_INLINE wi wi_swap_middle(wi a) { return simde_mm256_permute4x64_epi64(a, 0xD8); }
WIDE_INLINE wi wd_low(wd a) {
    return wi_swap_middle(wf_bits(simde_mm256_shuffle_ps(wh_words(a.half[0]), wh_words(a.half[1]), 0x88)));
}
WIDE_INLINE wi wd_high(wd a) {
    return wi_swap_middle(wf_bits(simde_mm256_shuffle_ps(wh_words(a.half[0]), wh_words(a.half[1]), 0xDD)));
}

WIDE_INLINE wd wd_join(wi low, wi high) {
    low = wi_swap_middle(low);
    high = wi_swap_middle(high);
    return (wd){{wh_of(simde_mm256_unpacklo_epi32(low, high)), wh_of(simde_mm256_unpackhi_epi32(low, high))}};
}

WIDE_INLINE wd wd_from_float(wf a) {
    return (wd){
        {simde_mm256_cvtps_pd(simde_mm256_castps256_ps128(a)), simde_mm256_cvtps_pd(simde_mm256_extractf128_ps(a, 1))}};
}

#endif
