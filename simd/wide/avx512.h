/* Sixteen lanes of AVX-512 (F, DQ, BW and VL). scalar.h says what each operation means.
 *
 * This tier uses the compiler's intrinsics, since SIMDe lacks the 512-bit conversions. It has the operations that the
 * areas built for it need, and not those for data that is stored in eights. */
#ifndef BLWI_WIDE_AVX512_H
#define BLWI_WIDE_AVX512_H

#include <immintrin.h>

enum {
    WIDE = 16,
    WIDE_QUADS = 4,
    WIDE_ROWS = WIDE / WIDE_QUADS,
    WIDE_HALVES = 2
};

typedef __m512 wf;
typedef __m512i wi;

WIDE_INLINE wi wf_bits(wf a) { return _mm512_castps_si512(a); }
WIDE_INLINE wf wf_from_bits(wi bits) { return _mm512_castsi512_ps(bits); }

WIDE_INLINE wi wi_set(int32_t value) { return _mm512_set1_epi32(value); }
WIDE_INLINE wi wi_load(const void* from) { return _mm512_loadu_si512(from); }
WIDE_INLINE void wi_store(void* to, wi a) { _mm512_storeu_si512(to, a); }
WIDE_INLINE wi wi_add(wi a, wi b) { return _mm512_add_epi32(a, b); }
WIDE_INLINE wi wi_sub(wi a, wi b) { return _mm512_sub_epi32(a, b); }
WIDE_INLINE wi wi_mul(wi a, wi b) { return _mm512_mullo_epi32(a, b); }
WIDE_INLINE wi wi_and(wi a, wi b) { return _mm512_and_si512(a, b); }
WIDE_INLINE wi wi_or(wi a, wi b) { return _mm512_or_si512(a, b); }
WIDE_INLINE wi wi_xor(wi a, wi b) { return _mm512_xor_si512(a, b); }
WIDE_INLINE wi wi_equal(wi a, wi b) { return _mm512_movm_epi32(_mm512_cmpeq_epi32_mask(a, b)); }
WIDE_INLINE wi wi_greater(wi a, wi b) { return _mm512_movm_epi32(_mm512_cmpgt_epi32_mask(a, b)); }
WIDE_INLINE wi wi_and_not(wi a, wi b) { return _mm512_andnot_si512(b, a); }
WIDE_INLINE wi wi_shift_left(wi a, int bits) { return _mm512_sllv_epi32(a, wi_set(bits)); }
WIDE_INLINE wi wi_shift_right(wi a, int bits) { return _mm512_srlv_epi32(a, wi_set(bits)); }
WIDE_INLINE wi wi_shift_right_each(wi a, wi bits) { return _mm512_srlv_epi32(a, bits); }
WIDE_INLINE wi wi_mask(bool condition) { return wi_set(condition ? -1 : 0); }
WIDE_INLINE wi wi_is_negative(wi a) { return _mm512_srai_epi32(a, 31); }
WIDE_INLINE wi wi_add_if_negative(wi a, wi b) { return _mm512_min_epu32(a, wi_add(a, b)); }
WIDE_INLINE wi wi_select(wi mask, wi yes, wi no) { return _mm512_ternarylogic_epi32(mask, yes, no, 0xCA); }
WIDE_INLINE wi wi_min(wi a, wi b) { return _mm512_min_epi32(a, b); }
WIDE_INLINE wi wi_max(wi a, wi b) { return _mm512_max_epi32(a, b); }
WIDE_INLINE uint32_t wi_lane_bits(wi mask) { return _mm512_movepi32_mask(mask); }
WIDE_INLINE bool wi_any(wi mask) { return _mm512_movepi32_mask(mask) != 0; }

WIDE_INLINE wi wi_load_lanes(const void* const lanes[WIDE]) {
    wi all = wi_set(0);
    WIDE_UNROLL
    for (int lane = 0; lane < WIDE; lane++) {
        int32_t value;
        memcpy(&value, lanes[lane], sizeof value);
        all = _mm512_mask_broadcastd_epi32(all, (__mmask16)(1U << lane), _mm_cvtsi32_si128(value));
    }
    return all;
}

/* These, and wf_pick below, are for searching a lookup of more than eight rows, which only this tier has. */
WIDE_INLINE wi wi_lane_numbers(void) { return _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15); }
WIDE_INLINE wi wi_increment_if_greater(wi counter, wi a, wi b) {
    return _mm512_mask_add_epi32(counter, _mm512_cmpgt_epi32_mask(a, b), counter, wi_set(1));
}

/* Reads no more than `count` values. The other lanes are `filler`. */
WIDE_INLINE wi wi_load_some(const void* from, size_t count, int32_t filler) {
    return _mm512_mask_loadu_epi32(wi_set(filler), (__mmask16)(count < WIDE ? (1U << count) - 1 : 0xFFFFU), from);
}

WIDE_INLINE wf wf_set(float value) { return _mm512_set1_ps(value); }
WIDE_INLINE wf wf_load(const void* from) { return _mm512_loadu_ps(from); }
WIDE_INLINE void wf_store(void* to, wf a) { _mm512_storeu_ps(to, a); }
WIDE_INLINE wf wf_add(wf a, wf b) { return _mm512_add_ps(a, b); }
WIDE_INLINE wf wf_sub(wf a, wf b) { return _mm512_sub_ps(a, b); }
WIDE_INLINE wf wf_mul(wf a, wf b) { return _mm512_mul_ps(a, b); }
WIDE_INLINE wf wf_div(wf a, wf b) { return _mm512_div_ps(a, b); }
WIDE_INLINE wf wf_sqrt(wf a) { return _mm512_sqrt_ps(a); }
WIDE_INLINE wi wf_less(wf a, wf b) { return _mm512_movm_epi32(_mm512_cmp_ps_mask(a, b, _CMP_LT_OQ)); }
WIDE_INLINE wi wf_less_equal(wf a, wf b) { return _mm512_movm_epi32(_mm512_cmp_ps_mask(a, b, _CMP_LE_OQ)); }
WIDE_INLINE wi wf_equal(wf a, wf b) { return _mm512_movm_epi32(_mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ)); }
WIDE_INLINE wf wf_select(wi mask, wf yes, wf no) { return wf_from_bits(wi_select(mask, wf_bits(yes), wf_bits(no))); }
WIDE_INLINE wf wf_from_int(wi a) { return _mm512_cvtepi32_ps(a); }
WIDE_INLINE wi wf_truncate(wf a) { return _mm512_cvttps_epi32(a); }
WIDE_INLINE wf wf_min(wf a, wf b) { return _mm512_min_ps(a, b); }
WIDE_INLINE wf wf_max(wf a, wf b) { return _mm512_max_ps(a, b); }

typedef wf wq;

/* The rows are `spacing` apart in the list. */
WIDE_INLINE wq wq_load_spaced(const float* const* rows, size_t spacing) {
    const wq two = _mm512_insertf32x4(_mm512_castps128_ps512(_mm_loadu_ps(rows[0])), _mm_loadu_ps(rows[spacing]), 1);
    const wq three = _mm512_insertf32x4(two, _mm_loadu_ps(rows[2 * spacing]), 2);
    return _mm512_insertf32x4(three, _mm_loadu_ps(rows[3 * spacing]), 3);
}

WIDE_INLINE wq wq_load_rows(const float* const rows[WIDE_QUADS]) { return wq_load_spaced(rows, 1); }
WIDE_INLINE wq wq_load(const float* from) { return wf_load(from); }
WIDE_INLINE void wq_store(float* to, wq a) { wf_store(to, a); }
WIDE_INLINE wq wq_add(wq a, wq b) { return wf_add(a, b); }
WIDE_INLINE wq wq_mul(wq a, wq b) { return wf_mul(a, b); }

WIDE_INLINE wf wf_load_halves(const float* low, const float* high) {
    return _mm512_insertf32x8(_mm512_castps256_ps512(_mm256_loadu_ps(low)), _mm256_loadu_ps(high), 1);
}

WIDE_INLINE void wq_load_two_rows(const float* const rows[WIDE_QUADS], wq two[2]) {
    const wf low = wf_load_halves(rows[0], rows[1]);
    const wf high = wf_load_halves(rows[2], rows[3]);
    two[0] = _mm512_shuffle_f32x4(low, high, 0x88);
    two[1] = _mm512_shuffle_f32x4(low, high, 0xDD);
}

WIDE_INLINE wq wq_in_order(wq a) { return a; }

WIDE_INLINE void wq_store_row(void* to, wq a, size_t row, size_t floats) {
    const __m128 quad = row == 0   ? _mm512_castps512_ps128(a)
                        : row == 1 ? _mm512_extractf32x4_ps(a, 1)
                        : row == 2 ? _mm512_extractf32x4_ps(a, 2)
                                   : _mm512_extractf32x4_ps(a, 3);
    memcpy(to, &quad, (floats == 3 ? 2 : floats) * sizeof(float));
    if (floats == 3) {
        const int32_t third = _mm_extract_ps(quad, 2);
        memcpy((float*)to + 2, &third, sizeof third);
    }
}

/* Transposes each 4 x 4 square of rows. */
WIDE_INLINE void wq_transpose(const wq in[4], wq out[4]) {
    const wq low01 = _mm512_unpacklo_ps(in[0], in[1]);
    const wq low23 = _mm512_unpacklo_ps(in[2], in[3]);
    const wq high01 = _mm512_unpackhi_ps(in[0], in[1]);
    const wq high23 = _mm512_unpackhi_ps(in[2], in[3]);
    out[0] = _mm512_shuffle_ps(low01, low23, 0x44);
    out[1] = _mm512_shuffle_ps(low01, low23, 0xEE);
    out[2] = _mm512_shuffle_ps(high01, high23, 0x44);
    out[3] = _mm512_shuffle_ps(high01, high23, 0xEE);
}

WIDE_INLINE void wq_to_columns(const wq rows[WIDE_ROWS], wf columns[4]) { wq_transpose(rows, columns); }
WIDE_INLINE void wq_from_columns(const wf columns[4], wq rows[WIDE_ROWS]) { wq_transpose(columns, rows); }

/* Stores two or three columns as one packed array. */
WIDE_INLINE void wf_store_interleaved(float* to, const wf* columns, int count) {
    /* Each place's lane, and 16 more in the second column. */
    static const int32_t of_two[] = {0, 16, 1, 17, 2,  18, 3,  19, 4,  20, 5,  21, 6,  22, 7,  23,
                                     8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31};
    static const int32_t of_three[] = {0,  16, 0,  1,  17, 1,  2,  18, 2,  3,  19, 3,  4,  20, 4,  5,
                                       21, 5,  6,  22, 6,  7,  23, 7,  8,  24, 8,  9,  25, 9,  10, 26,
                                       10, 11, 27, 11, 12, 28, 12, 13, 29, 13, 14, 30, 14, 15, 31, 15};
    WIDE_UNROLL
    for (int first = 0; first < count * WIDE; first += WIDE) {
        const wi sources = wi_load((count == 2 ? of_two : of_three) + first);
        const __mmask16 is_third = (__mmask16)(UINT64_C(0x924924924924) >> first);
        const wf two = _mm512_permutex2var_ps(columns[0], sources, columns[1]);
        wf_store(to + first, count == 2 ? two : _mm512_mask_permutexvar_ps(two, is_third, sources, columns[2]));
    }
}

WIDE_INLINE void wf_load_rows(const float* const rows[WIDE], wf columns[4]) {
    const wq quads[4] = {wq_load_spaced(rows, 4), wq_load_spaced(rows + 1, 4), wq_load_spaced(rows + 2, 4),
                         wq_load_spaced(rows + 3, 4)};
    wq_transpose(quads, columns);
}

WIDE_INLINE void wf_spread(wf a, wq rows[WIDE_ROWS]) {
    rows[0] = _mm512_permute_ps(a, 0x00);
    rows[1] = _mm512_permute_ps(a, 0x55);
    rows[2] = _mm512_permute_ps(a, 0xAA);
    rows[3] = _mm512_permute_ps(a, 0xFF);
}

/* Doubles: a wd is two halves. doubles.h has the operations that all tiers share. */
typedef __m512d wh;
typedef struct wd {
    wh half[WIDE_HALVES];
} wd;

WIDE_INLINE wi wh_bits(wh a) { return _mm512_castpd_si512(a); }
WIDE_INLINE wh wh_of(wi bits) { return _mm512_castsi512_pd(bits); }
WIDE_INLINE wh wh_load(const void* from) { return wh_of(wi_load(from)); }
WIDE_INLINE void wh_store(void* to, wh a) { wi_store(to, wh_bits(a)); }
WIDE_INLINE wh wh_set_bits(uint64_t bits) { return wh_of(_mm512_set1_epi64((int64_t)bits)); }
WIDE_INLINE wh wh_add(wh a, wh b) { return _mm512_add_pd(a, b); }
WIDE_INLINE wh wh_sub(wh a, wh b) { return _mm512_sub_pd(a, b); }
WIDE_INLINE wh wh_mul(wh a, wh b) { return _mm512_mul_pd(a, b); }
WIDE_INLINE wh wh_div(wh a, wh b) { return _mm512_div_pd(a, b); }
WIDE_INLINE wh wh_min(wh a, wh b) { return _mm512_min_pd(a, b); }
WIDE_INLINE wh wh_max(wh a, wh b) { return _mm512_max_pd(a, b); }
WIDE_INLINE wh wh_less(wh a, wh b) { return wh_of(_mm512_movm_epi64(_mm512_cmp_pd_mask(a, b, _CMP_LT_OQ))); }
WIDE_INLINE wh wh_and(wh a, wh b) { return _mm512_and_pd(a, b); }
WIDE_INLINE wh wh_and_not(wh a, wh b) { return _mm512_andnot_pd(b, a); }
WIDE_INLINE wh wh_or(wh a, wh b) { return _mm512_or_pd(a, b); }
WIDE_INLINE wh wh_add_bits(wh a, wh b) { return wh_of(_mm512_add_epi64(wh_bits(a), wh_bits(b))); }
WIDE_INLINE wh wh_sub_bits(wh a, wh b) { return wh_of(_mm512_sub_epi64(wh_bits(a), wh_bits(b))); }
WIDE_INLINE wh wh_mul_low_bits(wh a, wh b) { return wh_of(_mm512_mul_epu32(wh_bits(a), wh_bits(b))); }

WIDE_INLINE void wh_load_pairs(const void* const* rows, wh* first, wh* second) {
    const float* const even_rows[WIDE_QUADS] = {rows[0], rows[2], rows[4], rows[6]};
    const float* const odd_rows[WIDE_QUADS] = {rows[1], rows[3], rows[5], rows[7]};
    const wh even = _mm512_castps_pd(wq_load_rows(even_rows));
    const wh odd = _mm512_castps_pd(wq_load_rows(odd_rows));
    *first = _mm512_unpacklo_pd(even, odd);
    *second = _mm512_unpackhi_pd(even, odd);
}

WIDE_INLINE wi wd_words(wd a, int first) {
    const wi even = _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
    return _mm512_permutex2var_epi32(wh_bits(a.half[0]), wi_add(even, wi_set(first)), wh_bits(a.half[1]));
}
WIDE_INLINE wi wd_low(wd a) { return wd_words(a, 0); }
WIDE_INLINE wi wd_high(wd a) { return wd_words(a, 1); }

WIDE_INLINE wd wd_join(wi low, wi high) {
    const wi pairs = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    return (wd){{wh_of(_mm512_permutex2var_epi32(low, pairs, high)),
                 wh_of(_mm512_permutex2var_epi32(low, wi_add(pairs, wi_set(WIDE / 2)), high))}};
}

WIDE_INLINE wd wd_from_float(wf a) {
    return (wd){{_mm512_cvtps_pd(_mm512_castps512_ps256(a)), _mm512_cvtps_pd(_mm512_extractf32x8_ps(a, 1))}};
}

/* Permutes keep what follows in registers. through_memory.h says what it means. */
#define WIDE_LOOKUP_ROWS 64
#define WIDE_LOOKUP_STEP 16
#define WIDE_LOOKUP_PERMUTES 1

typedef struct wf_lookup {
    wf columns[4][WIDE_LOOKUP_ROWS / WIDE];
} wf_lookup;

/* Each lane is the one that it indexes of the first `size` lanes of `values`. */
WIDE_INLINE wf wf_pick(const wf* values, size_t size, wi index) {
    if (size <= WIDE) {
        return _mm512_permutexvar_ps(index, values[0]);
    }
    if (size <= (size_t)2 * WIDE) {
        return _mm512_permutex2var_ps(values[0], index, values[1]);
    }
    const __mmask16 is_high = _mm512_test_epi32_mask(index, wi_set(2 * WIDE));
    if (size <= (size_t)3 * WIDE) {
        return _mm512_mask_permutexvar_ps(_mm512_permutex2var_ps(values[0], index, values[1]), is_high, index,
                                          values[2]);
    }
    /* The lanes that the first permute leaves out keep their index, for the second. */
    const wf high = _mm512_mask2_permutex2var_ps(values[2], index, is_high, values[3]);
    return _mm512_mask2_permutex2var_ps(values[0], wf_bits(high), _mm512_testn_epi32_mask(index, wi_set(2 * WIDE)),
                                        values[1]);
}

/* Vectors past `size` are copied but never read, and zeroing them would cost a memset a call. */
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
WIDE_INLINE wf_lookup wf_lookup_open(const float* first_row, size_t row_floats, size_t row_count, size_t size) {
    wf_lookup lookup;
    WIDE_UNROLL
    for (size_t first = 0; first < size; first += WIDE) {
        wq quads[4];
        WIDE_UNROLL
        for (size_t k = 0; k < 4; k++) {
            quads[k] = wf_set(0.0f);
            WIDE_UNROLL
            for (size_t quad = 0; quad < WIDE_QUADS; quad++) {
                const size_t row = first + quad * 4 + k;
                if (first + WIDE < size || row < row_count) {
                    quads[k] = _mm512_mask_broadcast_f32x4(quads[k], (__mmask16)(0xFU << 4 * quad),
                                                           _mm_loadu_ps(first_row + row * row_floats));
                }
            }
        }
        wf columns[4];
        wq_transpose(quads, columns);
        WIDE_UNROLL
        for (int k = 0; k < 4; k++) {
            lookup.columns[k][first / WIDE] = columns[k];
        }
    }
    return lookup;
}
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic pop
#endif

WIDE_INLINE void wf_lookup_pick(const wf_lookup* lookup, size_t size, wi index, wf columns[4]) {
    WIDE_UNROLL
    for (int k = 0; k < 4; k++) {
        columns[k] = wf_pick(lookup->columns[k], size, index);
    }
}

#endif
