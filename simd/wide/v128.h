/* Four lanes, by the SSE2 names that SIMDe maps well to NEON and WebAssembly. scalar.h says what each operation
 * means. */
#ifndef BLWI_WIDE_V128_H
#define BLWI_WIDE_V128_H

#include <simde/x86/sse2.h>

enum {
    WIDE = 4,
    WIDE_QUADS = 1,
    WIDE_ROWS = WIDE / WIDE_QUADS,
    WIDE_HALVES = 2
};

typedef simde__m128 wf;
typedef simde__m128i wi;

WIDE_INLINE wi wf_bits(wf a) { return simde_mm_castps_si128(a); }
WIDE_INLINE wf wf_from_bits(wi bits) { return simde_mm_castsi128_ps(bits); }

WIDE_INLINE wi wi_set(int32_t value) { return simde_mm_set1_epi32(value); }
WIDE_INLINE wi wi_load(const void* from) { return simde_mm_loadu_si128(from); }
WIDE_INLINE void wi_store(void* to, wi a) { simde_mm_storeu_si128(to, a); }
WIDE_INLINE wi wi_add(wi a, wi b) { return simde_mm_add_epi32(a, b); }
WIDE_INLINE wi wi_sub(wi a, wi b) { return simde_mm_sub_epi32(a, b); }
WIDE_INLINE wi wi_and(wi a, wi b) { return simde_mm_and_si128(a, b); }
WIDE_INLINE wi wi_or(wi a, wi b) { return simde_mm_or_si128(a, b); }
WIDE_INLINE wi wi_xor(wi a, wi b) { return simde_mm_xor_si128(a, b); }
WIDE_INLINE wi wi_equal(wi a, wi b) { return simde_mm_cmpeq_epi32(a, b); }
WIDE_INLINE wi wi_greater(wi a, wi b) { return simde_mm_cmpgt_epi32(a, b); }
WIDE_INLINE wi wi_and_not(wi a, wi b) { return simde_mm_andnot_si128(b, a); }
WIDE_INLINE wi wi_shift_left(wi a, int bits) { return simde_mm_sll_epi32(a, simde_mm_cvtsi32_si128(bits)); }
WIDE_INLINE wi wi_shift_right(wi a, int bits) { return simde_mm_srl_epi32(a, simde_mm_cvtsi32_si128(bits)); }
WIDE_INLINE wi wi_mask(bool condition) { return wi_set(condition ? -1 : 0); }
WIDE_INLINE wi wi_is_negative(wi a) { return simde_mm_srai_epi32(a, 31); }
WIDE_INLINE wi wi_add_if_negative(wi a, wi b) { return wi_add(a, wi_and(b, wi_is_negative(a))); }
WIDE_INLINE wi wi_select(wi mask, wi yes, wi no) { return wi_or(wi_and(yes, mask), wi_and_not(no, mask)); }
WIDE_INLINE wi wi_min(wi a, wi b) { return wi_select(wi_greater(a, b), b, a); }
WIDE_INLINE wi wi_max(wi a, wi b) { return wi_select(wi_greater(a, b), a, b); }

/* SSE2 has one count for all lanes. So this multiplies by 2^(31 - bits), made in a float's exponent, and keeps the
 * product's upper part. The float is negative, as -2^31 fits an int and 2^31 does not. */
WIDE_INLINE wi wi_shift_right_each(wi a, wi bits) {
    const wf power = wf_from_bits(simde_mm_slli_epi32(wi_sub(wi_set(256 + 127 + 31), bits), 23));
    const wi factor = wi_sub(wi_set(0), simde_mm_cvttps_epi32(power));
    const wi even = simde_mm_srli_epi64(simde_mm_mul_epu32(a, factor), 31);
    const wi odd = simde_mm_mul_epu32(simde_mm_srli_epi64(a, 32), simde_mm_srli_epi64(factor, 32));
    return wi_or(even, simde_mm_slli_epi64(simde_mm_srli_epi64(odd, 31), 32));
}

WIDE_INLINE uint32_t wi_lane_bits(wi mask) { return (uint32_t)simde_mm_movemask_ps(wf_from_bits(mask)); }

WIDE_INLINE bool wi_any(wi mask) {
#if BLWI_X86_64
    return simde_mm_movemask_ps(wf_from_bits(mask)) != 0;
#else
    /* Elsewhere a move-mask takes tens of instructions. */
    uint64_t halves[2];
    wi_store(halves, mask);
    return (halves[0] | halves[1]) != 0;
#endif
}

WIDE_INLINE wi wi_load_first(const void* from) {
    int32_t value;
    memcpy(&value, from, sizeof value);
    return simde_mm_cvtsi32_si128(value);
}

WIDE_INLINE wi wi_load_lanes(const void* const lanes[WIDE]) {
    return simde_mm_unpacklo_epi64(simde_mm_unpacklo_epi32(wi_load_first(lanes[0]), wi_load_first(lanes[1])),
                                   simde_mm_unpacklo_epi32(wi_load_first(lanes[2]), wi_load_first(lanes[3])));
}

WIDE_INLINE wf wf_set(float value) { return simde_mm_set1_ps(value); }
WIDE_INLINE wf wf_load(const void* from) { return simde_mm_loadu_ps(from); }
WIDE_INLINE void wf_store(void* to, wf a) { simde_mm_storeu_ps(to, a); }
WIDE_INLINE wf wf_add(wf a, wf b) { return simde_mm_add_ps(a, b); }
WIDE_INLINE wf wf_sub(wf a, wf b) { return simde_mm_sub_ps(a, b); }
WIDE_INLINE wf wf_mul(wf a, wf b) { return simde_mm_mul_ps(a, b); }
WIDE_INLINE wf wf_div(wf a, wf b) { return simde_mm_div_ps(a, b); }
WIDE_INLINE wf wf_sqrt(wf a) { return simde_mm_sqrt_ps(a); }
WIDE_INLINE wi wf_less(wf a, wf b) { return wf_bits(simde_mm_cmplt_ps(a, b)); }
WIDE_INLINE wi wf_less_equal(wf a, wf b) { return wf_bits(simde_mm_cmple_ps(a, b)); }
WIDE_INLINE wi wf_equal(wf a, wf b) { return wf_bits(simde_mm_cmpeq_ps(a, b)); }
WIDE_INLINE wf wf_select(wi mask, wf yes, wf no) { return wf_from_bits(wi_select(mask, wf_bits(yes), wf_bits(no))); }
WIDE_INLINE wf wf_from_int(wi a) { return simde_mm_cvtepi32_ps(a); }
WIDE_INLINE wi wf_truncate(wf a) { return simde_mm_cvttps_epi32(a); }

#if BLWI_X86_64
WIDE_INLINE wf wf_min(wf a, wf b) { return simde_mm_min_ps(a, b); }
WIDE_INLINE wf wf_max(wf a, wf b) { return simde_mm_max_ps(a, b); }
#else
/* The native minimum and maximum treat NaN and signed zero in their own ways. */
WIDE_INLINE wf wf_min(wf a, wf b) { return wf_select(wf_less(a, b), a, b); }
WIDE_INLINE wf wf_max(wf a, wf b) { return wf_select(wf_less(b, a), a, b); }
#endif

typedef wf wq;

WIDE_INLINE wq wq_load_rows(const float* const rows[WIDE_QUADS]) { return wf_load(rows[0]); }
WIDE_INLINE void wq_store_rows(float* const rows[WIDE_QUADS], wq a) { wf_store(rows[0], a); }
WIDE_INLINE wq wq_set(float x, float y, float z, float w) { return simde_mm_setr_ps(x, y, z, w); }
WIDE_INLINE wq wq_load(const float* from) { return wf_load(from); }
WIDE_INLINE void wq_store(float* to, wq a) { wf_store(to, a); }
WIDE_INLINE wq wq_spread(const float values[WIDE_QUADS]) { return wf_set(values[0]); }
WIDE_INLINE wq wq_add(wq a, wq b) { return wf_add(a, b); }
WIDE_INLINE wq wq_sub(wq a, wq b) { return wf_sub(a, b); }
WIDE_INLINE wq wq_mul(wq a, wq b) { return wf_mul(a, b); }
#define WQ_SHUFFLE(a, x, y, z, w) wf_from_bits(simde_mm_shuffle_epi32(wf_bits(a), SIMDE_MM_SHUFFLE(w, z, y, x)))

/* Transposes each 4 x 4 square of rows. */
WIDE_INLINE void wq_transpose(const wq in[4], wq out[4]) {
    const wq low01 = simde_mm_unpacklo_ps(in[0], in[1]);
    const wq low23 = simde_mm_unpacklo_ps(in[2], in[3]);
    const wq high01 = simde_mm_unpackhi_ps(in[0], in[1]);
    const wq high23 = simde_mm_unpackhi_ps(in[2], in[3]);
    out[0] = simde_mm_shuffle_ps(low01, low23, 0x44);
    out[1] = simde_mm_shuffle_ps(low01, low23, 0xEE);
    out[2] = simde_mm_shuffle_ps(high01, high23, 0x44);
    out[3] = simde_mm_shuffle_ps(high01, high23, 0xEE);
}

WIDE_INLINE void wf_load_rows(const float* const rows[WIDE], wf columns[4]) {
    const wq quads[4] = {wf_load(rows[0]), wf_load(rows[1]), wf_load(rows[2]), wf_load(rows[3])};
    wq_transpose(quads, columns);
}

WIDE_INLINE void wf_store_rows(float* const rows[WIDE], const wf columns[4]) {
    wq quads[4];
    wq_transpose(columns, quads);
    WIDE_UNROLL
    for (int i = 0; i < 4; i++) {
        wf_store(rows[i], quads[i]);
    }
}

WIDE_INLINE void wf_transpose(wf square[WIDE]) { wq_transpose(square, square); }

WIDE_INLINE void wq_to_columns(const wq rows[WIDE_ROWS], wf columns[4]) { wq_transpose(rows, columns); }
WIDE_INLINE void wq_from_columns(const wf columns[4], wq rows[WIDE_ROWS]) { wq_transpose(columns, rows); }

WIDE_INLINE void wq_load_two_rows(const float* const rows[WIDE_QUADS], wq two[2]) {
    two[0] = wf_load(rows[0]);
    two[1] = wf_load(rows[0] + 4);
}

WIDE_INLINE wq wq_in_order(wq a) {
#if defined(__GNUC__) && BLWI_X86_64
    __asm__ volatile("" : "+x"(a));
#endif
    return a;
}

WIDE_INLINE void wq_store_row(void* to, wq a, size_t row, size_t floats) {
    memcpy(to, &a + row, floats * sizeof(float));
}

WIDE_INLINE void wf_spread(wf a, wq rows[WIDE_ROWS]) {
    rows[0] = WQ_SHUFFLE(a, 0, 0, 0, 0);
    rows[1] = WQ_SHUFFLE(a, 1, 1, 1, 1);
    rows[2] = WQ_SHUFFLE(a, 2, 2, 2, 2);
    rows[3] = WQ_SHUFFLE(a, 3, 3, 3, 3);
}

WIDE_INLINE void wide_prefetch(const void* line) { simde_mm_prefetch(line, SIMDE_MM_HINT_T1); }

WIDE_INLINE wi wi_load_u16(const uint16_t* from) {
    return simde_mm_unpacklo_epi16(simde_mm_loadl_epi64((const void*)from), wi_set(0));
}

WIDE_INLINE wf wf_power_of_two(wi power) { return wf_from_bits(simde_mm_slli_epi32(wi_add(power, wi_set(127)), 23)); }

/* With no shift for each lane, a field is masked where it lies and scaled down as a float, which is exact. */
WIDE_INLINE wf wf_load_fields(const unsigned char* bytes, const uint16_t* offsets, wi bases) {
    const wi starts = wi_load_u16(offsets);
    const wi lowest = wi_and(starts, wi_set(7));
    const wi highest = wi_add(lowest, wi_sub(wi_load_u16(offsets + 1), starts));
    const wi mask = wf_truncate(wf_sub(wf_power_of_two(highest), wf_power_of_two(lowest)));
    const void* const words[WIDE] = {bytes + offsets[0] / 8, bytes + offsets[1] / 8, bytes + offsets[2] / 8,
                                     bytes + offsets[3] / 8};
    const wf fields =
        wf_mul(wf_from_int(wi_and(wi_load_lanes(words), mask)), wf_power_of_two(wi_sub(wi_set(0), lowest)));
    return wf_add(fields, wf_from_int(bases));
}

/* Doubles: a wd is two halves. doubles.h has the operations that all tiers share. */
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

WIDE_INLINE wd wd_sqrt(wd a) { return (wd){{simde_mm_sqrt_pd(a.half[0]), simde_mm_sqrt_pd(a.half[1])}}; }

WIDE_INLINE wf wf_from_double(wd a) {
    return simde_mm_movelh_ps(simde_mm_cvtpd_ps(a.half[0]), simde_mm_cvtpd_ps(a.half[1]));
}

WIDE_INLINE wd wd_from_float(wf a) { return (wd){{simde_mm_cvtps_pd(a), simde_mm_cvtps_pd(simde_mm_movehl_ps(a, a))}}; }

WIDE_INLINE wi wi_mul(wi a, wi b) {
    const wd left = wd_join(a, a);
    const wd right = wd_join(b, b);
    return wd_low((wd){{wh_mul_low_bits(left.half[0], right.half[0]), wh_mul_low_bits(left.half[1], right.half[1])}});
}

#include "simd/wide/through_memory.h"

#endif
