/* Eight lanes of AVX2. scalar.h says what each operation means. */
#ifndef BLWI_WIDE_AVX2_H
#define BLWI_WIDE_AVX2_H

#include <simde/x86/avx2.h>

enum {
    WIDE = 8,
    WIDE_QUADS = 2,
    WIDE_ROWS = WIDE / WIDE_QUADS,
    WIDE_HALVES = 2
};

typedef simde__m256 wf;
typedef simde__m256i wi;

WIDE_INLINE wi wf_bits(wf a) { return simde_mm256_castps_si256(a); }
WIDE_INLINE wf wf_from_bits(wi bits) { return simde_mm256_castsi256_ps(bits); }

WIDE_INLINE wi wi_set(int32_t value) { return simde_mm256_set1_epi32(value); }
WIDE_INLINE wi wi_load(const void* from) { return simde_mm256_loadu_si256(from); }
WIDE_INLINE void wi_store(void* to, wi a) { simde_mm256_storeu_si256(to, a); }
WIDE_INLINE wi wi_add(wi a, wi b) { return simde_mm256_add_epi32(a, b); }
WIDE_INLINE wi wi_sub(wi a, wi b) { return simde_mm256_sub_epi32(a, b); }
WIDE_INLINE wi wi_and(wi a, wi b) { return simde_mm256_and_si256(a, b); }
WIDE_INLINE wi wi_or(wi a, wi b) { return simde_mm256_or_si256(a, b); }
WIDE_INLINE wi wi_xor(wi a, wi b) { return simde_mm256_xor_si256(a, b); }
WIDE_INLINE wi wi_equal(wi a, wi b) { return simde_mm256_cmpeq_epi32(a, b); }
WIDE_INLINE wi wi_greater(wi a, wi b) { return simde_mm256_cmpgt_epi32(a, b); }
WIDE_INLINE wi wi_and_not(wi a, wi b) { return simde_mm256_andnot_si256(b, a); }
WIDE_INLINE wi wi_shift_left(wi a, int bits) { return simde_mm256_sllv_epi32(a, wi_set(bits)); }
WIDE_INLINE wi wi_shift_right(wi a, int bits) { return simde_mm256_srlv_epi32(a, wi_set(bits)); }
WIDE_INLINE wi wi_shift_right_each(wi a, wi bits) { return simde_mm256_srlv_epi32(a, bits); }
WIDE_INLINE wi wi_mask(bool condition) { return wi_set(condition ? -1 : 0); }
WIDE_INLINE wi wi_is_negative(wi a) { return simde_mm256_srai_epi32(a, 31); }
WIDE_INLINE wi wi_add_if_negative(wi a, wi b) { return simde_mm256_min_epu32(a, wi_add(a, b)); }
WIDE_INLINE wi wi_select(wi mask, wi yes, wi no) { return simde_mm256_blendv_epi8(no, yes, mask); }
WIDE_INLINE wi wi_min(wi a, wi b) { return simde_mm256_min_epi32(a, b); }
WIDE_INLINE wi wi_max(wi a, wi b) { return simde_mm256_max_epi32(a, b); }
WIDE_INLINE uint32_t wi_lane_bits(wi mask) { return (uint32_t)simde_mm256_movemask_ps(wf_from_bits(mask)); }
WIDE_INLINE bool wi_any(wi mask) { return simde_mm256_movemask_ps(wf_from_bits(mask)) != 0; }

WIDE_INLINE wi wi_broadcast(const void* from) {
    int32_t value;
    memcpy(&value, from, sizeof value);
    return wi_set(value);
}

/* Broadcasts and blends, which beat the gather instruction on most CPUs. */
WIDE_INLINE wi wi_load_lanes(const void* const lanes[WIDE]) {
    const wi a = simde_mm256_blend_epi32(wi_broadcast(lanes[0]), wi_broadcast(lanes[1]), 0x02);
    const wi b = simde_mm256_blend_epi32(wi_broadcast(lanes[2]), wi_broadcast(lanes[3]), 0x08);
    const wi c = simde_mm256_blend_epi32(wi_broadcast(lanes[4]), wi_broadcast(lanes[5]), 0x20);
    const wi d = simde_mm256_blend_epi32(wi_broadcast(lanes[6]), wi_broadcast(lanes[7]), 0x80);
    return simde_mm256_blend_epi32(simde_mm256_blend_epi32(a, b, 0x0C), simde_mm256_blend_epi32(c, d, 0xC0), 0xF0);
}

WIDE_INLINE wf wf_set(float value) { return simde_mm256_set1_ps(value); }
WIDE_INLINE wf wf_load(const void* from) { return simde_mm256_loadu_ps(from); }
WIDE_INLINE void wf_store(void* to, wf a) { simde_mm256_storeu_ps(to, a); }
WIDE_INLINE wf wf_add(wf a, wf b) { return simde_mm256_add_ps(a, b); }
WIDE_INLINE wf wf_sub(wf a, wf b) { return simde_mm256_sub_ps(a, b); }
WIDE_INLINE wf wf_mul(wf a, wf b) { return simde_mm256_mul_ps(a, b); }
WIDE_INLINE wf wf_div(wf a, wf b) { return simde_mm256_div_ps(a, b); }
WIDE_INLINE wf wf_sqrt(wf a) { return simde_mm256_sqrt_ps(a); }
WIDE_INLINE wi wf_less(wf a, wf b) { return wf_bits(simde_mm256_cmp_ps(a, b, SIMDE_CMP_LT_OQ)); }
WIDE_INLINE wi wf_less_equal(wf a, wf b) { return wf_bits(simde_mm256_cmp_ps(a, b, SIMDE_CMP_LE_OQ)); }
WIDE_INLINE wi wf_equal(wf a, wf b) { return wf_bits(simde_mm256_cmp_ps(a, b, SIMDE_CMP_EQ_OQ)); }
WIDE_INLINE wf wf_select(wi mask, wf yes, wf no) { return simde_mm256_blendv_ps(no, yes, wf_from_bits(mask)); }
WIDE_INLINE wf wf_from_int(wi a) { return simde_mm256_cvtepi32_ps(a); }
WIDE_INLINE wi wf_truncate(wf a) { return simde_mm256_cvttps_epi32(a); }
WIDE_INLINE wf wf_min(wf a, wf b) { return simde_mm256_min_ps(a, b); }
WIDE_INLINE wf wf_max(wf a, wf b) { return simde_mm256_max_ps(a, b); }

typedef wf wq;

WIDE_INLINE wq wq_load_pair(const float* low, const float* high) {
    return simde_mm256_insertf128_ps(simde_mm256_castps128_ps256(simde_mm_loadu_ps(low)), simde_mm_loadu_ps(high), 1);
}

WIDE_INLINE void wq_store_pair(float* low, float* high, wq a) {
    simde_mm_storeu_ps(low, simde_mm256_castps256_ps128(a));
    simde_mm_storeu_ps(high, simde_mm256_extractf128_ps(a, 1));
}

WIDE_INLINE wq wq_load_rows(const float* const rows[WIDE_QUADS]) { return wq_load_pair(rows[0], rows[1]); }
WIDE_INLINE void wq_store_rows(float* const rows[WIDE_QUADS], wq a) { wq_store_pair(rows[0], rows[1], a); }
WIDE_INLINE wq wq_set(float x, float y, float z, float w) { return simde_mm256_setr_ps(x, y, z, w, x, y, z, w); }
WIDE_INLINE wq wq_load(const float* from) { return wf_load(from); }
WIDE_INLINE void wq_store(float* to, wq a) { wf_store(to, a); }
WIDE_INLINE wq wq_spread(const float values[WIDE_QUADS]) {
    return simde_mm256_blend_ps(wf_set(values[0]), wf_set(values[1]), 0xF0);
}
WIDE_INLINE wq wq_add(wq a, wq b) { return wf_add(a, b); }
WIDE_INLINE wq wq_sub(wq a, wq b) { return wf_sub(a, b); }
WIDE_INLINE wq wq_mul(wq a, wq b) { return wf_mul(a, b); }
#define WQ_SHUFFLE(a, x, y, z, w) wf_from_bits(simde_mm256_shuffle_epi32(wf_bits(a), SIMDE_MM_SHUFFLE(w, z, y, x)))

/* Transposes each 4 x 4 square of rows. */
WIDE_INLINE void wq_transpose(const wq in[4], wq out[4]) {
    const wq low01 = simde_mm256_unpacklo_ps(in[0], in[1]);
    const wq low23 = simde_mm256_unpacklo_ps(in[2], in[3]);
    const wq high01 = simde_mm256_unpackhi_ps(in[0], in[1]);
    const wq high23 = simde_mm256_unpackhi_ps(in[2], in[3]);
    out[0] = simde_mm256_shuffle_ps(low01, low23, 0x44);
    out[1] = simde_mm256_shuffle_ps(low01, low23, 0xEE);
    out[2] = simde_mm256_shuffle_ps(high01, high23, 0x44);
    out[3] = simde_mm256_shuffle_ps(high01, high23, 0xEE);
}

WIDE_INLINE void wf_load_rows(const float* const rows[WIDE], wf columns[4]) {
    const wq quads[4] = {wq_load_pair(rows[0], rows[4]), wq_load_pair(rows[1], rows[5]), wq_load_pair(rows[2], rows[6]),
                         wq_load_pair(rows[3], rows[7])};
    wq_transpose(quads, columns);
}

WIDE_INLINE void wf_store_rows(float* const rows[WIDE], const wf columns[4]) {
    wq quads[4];
    wq_transpose(columns, quads);
    WIDE_UNROLL
    for (int i = 0; i < 4; i++) {
        wq_store_pair(rows[i], rows[i + 4], quads[i]);
    }
}

WIDE_INLINE void wf_transpose(wf square[WIDE]) {
    wq top[4];
    wq bottom[4];
    wq_transpose(square, top);
    wq_transpose(square + 4, bottom);
    WIDE_UNROLL
    for (int i = 0; i < 4; i++) {
        square[i] = simde_mm256_insertf128_ps(top[i], simde_mm256_castps256_ps128(bottom[i]), 1);
        square[i + 4] = simde_mm256_permute2f128_ps(top[i], bottom[i], 0x31);
    }
}

WIDE_INLINE void wq_to_columns(const wq rows[WIDE_ROWS], wf columns[4]) { wq_transpose(rows, columns); }
WIDE_INLINE void wq_from_columns(const wf columns[4], wq rows[WIDE_ROWS]) { wq_transpose(columns, rows); }

WIDE_INLINE void wq_load_two_rows(const float* const rows[WIDE_QUADS], wq two[2]) {
    const wf low = wf_load(rows[0]);
    two[0] = simde_mm256_insertf128_ps(low, simde_mm_loadu_ps(rows[1]), 1);
    two[1] = simde_mm256_permute2f128_ps(low, wf_load(rows[1]), 0x31);
}

WIDE_INLINE wq wq_in_order(wq a) {
#ifdef __GNUC__
    __asm__ volatile("" : "+x"(a));
#endif
    return a;
}

WIDE_INLINE void wq_store_row(void* to, wq a, size_t row, size_t floats) {
    const simde__m128 quad = row == 0 ? simde_mm256_castps256_ps128(a) : simde_mm256_extractf128_ps(a, 1);
    memcpy(to, &quad, (floats == 3 ? 2 : floats) * sizeof(float));
    if (floats == 3) {
        const int32_t third = simde_mm_extract_ps(quad, 2);
        memcpy((float*)to + 2, &third, sizeof third);
    }
}

WIDE_INLINE void wf_spread(wf a, wq rows[WIDE_ROWS]) {
    rows[0] = WQ_SHUFFLE(a, 0, 0, 0, 0);
    rows[1] = WQ_SHUFFLE(a, 1, 1, 1, 1);
    rows[2] = WQ_SHUFFLE(a, 2, 2, 2, 2);
    rows[3] = WQ_SHUFFLE(a, 3, 3, 3, 3);
}

WIDE_INLINE void wide_prefetch(const void* line) { simde_mm_prefetch(line, SIMDE_MM_HINT_T1); }

/* Four fields lie within 16 bytes, so each half is one load and a byte shuffle. */
WIDE_INLINE wf wf_load_fields(const unsigned char* bytes, const uint16_t* offsets, wi bases) {
    const wi starts = simde_mm256_cvtepu16_epi32(simde_mm_loadu_si128((const void*)offsets));
    const wi ends = simde_mm256_cvtepu16_epi32(simde_mm_loadu_si128((const void*)(offsets + 1)));
    const wi first_bytes = simde_mm256_srli_epi32(starts, 3);
    const wi in_half = wi_sub(first_bytes, simde_mm256_shuffle_epi32(first_bytes, 0));
    const wi to_each_byte =
        simde_mm256_setr_epi32(0, 0x04040404, 0x08080808, 0x0C0C0C0C, 0, 0x04040404, 0x08080808, 0x0C0C0C0C);
    const wi sources = wi_add(simde_mm256_shuffle_epi8(in_half, to_each_byte), wi_set(0x03020100));
    const wi halves =
        wf_bits(wq_load_pair((const void*)(bytes + offsets[0] / 8), (const void*)(bytes + offsets[4] / 8)));
    const wi words = wi_shift_right_each(simde_mm256_shuffle_epi8(halves, sources), wi_and(starts, wi_set(7)));
    return wf_from_int(wi_add(wi_and_not(words, simde_mm256_sllv_epi32(wi_set(-1), wi_sub(ends, starts))), bases));
}

/* Doubles: a wd is two halves. doubles.h has the operations that all tiers share. */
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

WIDE_INLINE wd wd_sqrt(wd a) { return (wd){{simde_mm256_sqrt_pd(a.half[0]), simde_mm256_sqrt_pd(a.half[1])}}; }

WIDE_INLINE wf wf_from_double(wd a) {
    return simde_mm256_set_m128(simde_mm256_cvtpd_ps(a.half[1]), simde_mm256_cvtpd_ps(a.half[0]));
}

WIDE_INLINE wd wd_from_float(wf a) {
    return (wd){
        {simde_mm256_cvtps_pd(simde_mm256_castps256_ps128(a)), simde_mm256_cvtps_pd(simde_mm256_extractf128_ps(a, 1))}};
}

WIDE_INLINE wi wi_mul(wi a, wi b) { return simde_mm256_mullo_epi32(a, b); }

/* Permutes keep what follows in registers. through_memory.h says what it means. */
#define WIDE_LOOKUP_ROWS 8
#define WIDE_LOOKUP_STEP 4
#define WIDE_LOOKUP_PERMUTES 1

typedef struct wf_lookup {
    wf columns[4];
} wf_lookup;

WIDE_INLINE wf_lookup wf_lookup_open(const float* first_row, size_t row_floats, size_t row_count, size_t size) {
    const float* rows[WIDE];
    WIDE_UNROLL
    for (size_t lane = 0; lane < WIDE; lane++) {
        rows[lane] = first_row + (lane % size < row_count ? lane % size : 0) * row_floats;
    }
    wf_lookup lookup;
    wf_load_rows(rows, lookup.columns);
    return lookup;
}

WIDE_INLINE void wf_lookup_pick(const wf_lookup* lookup, size_t size, wi index, wf columns[4]) {
    WIDE_UNROLL
    for (int k = 0; k < 4; k++) {
        columns[k] = size == 4 ? simde_mm256_permutevar_ps(lookup->columns[k], index)
                               : simde_mm256_permutevar8x32_ps(lookup->columns[k], index);
    }
}

WIDE_INLINE wf wf_pick_lanes(wf a, wi lanes) { return simde_mm256_permutevar8x32_ps(a, lanes); }

#endif
