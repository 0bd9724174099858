/* One lane in plain C: the meaning of every operation, and the reference for the other tiers. */
#ifndef BLWI_WIDE_SCALAR_H
#define BLWI_WIDE_SCALAR_H

#include <math.h>

enum {
    WIDE = 1,
    WIDE_QUADS = 1,
    WIDE_ROWS = WIDE / WIDE_QUADS,
    WIDE_HALVES = 1
};

typedef float wf;
typedef uint32_t wi;

WIDE_INLINE wi wf_bits(wf a) {
    wi bits;
    memcpy(&bits, &a, sizeof bits);
    return bits;
}
WIDE_INLINE wf wf_from_bits(wi bits) {
    wf a;
    memcpy(&a, &bits, sizeof a);
    return a;
}

WIDE_INLINE wi wi_set(int32_t value) { return (wi)value; }
WIDE_INLINE wi wi_load(const void* from) {
    wi a;
    memcpy(&a, from, sizeof a);
    return a;
}
WIDE_INLINE void wi_store(void* to, wi a) { memcpy(to, &a, sizeof a); }
WIDE_INLINE wi wi_add(wi a, wi b) { return a + b; }
WIDE_INLINE wi wi_sub(wi a, wi b) { return a - b; }
WIDE_INLINE wi wi_and(wi a, wi b) { return a & b; }
WIDE_INLINE wi wi_and_not(wi a, wi b) { return a & ~b; }
WIDE_INLINE wi wi_or(wi a, wi b) { return a | b; }
WIDE_INLINE wi wi_xor(wi a, wi b) { return a ^ b; }
WIDE_INLINE wi wi_shift_left(wi a, int bits) { return a << bits; }
WIDE_INLINE wi wi_shift_right(wi a, int bits) { return a >> bits; }
WIDE_INLINE wi wi_shift_right_each(wi a, wi bits) { return a >> bits; }
WIDE_INLINE wi wi_mask(bool condition) { return condition ? UINT32_MAX : 0; }
WIDE_INLINE wi wi_equal(wi a, wi b) { return wi_mask(a == b); }

/* Order is signed. */
WIDE_INLINE wi wi_greater(wi a, wi b) { return wi_mask((int32_t)a > (int32_t)b); }
WIDE_INLINE wi wi_is_negative(wi a) { return wi_mask((int32_t)a < 0); }
WIDE_INLINE wi wi_min(wi a, wi b) { return (int32_t)a < (int32_t)b ? a : b; }
WIDE_INLINE wi wi_max(wi a, wi b) { return (int32_t)a > (int32_t)b ? a : b; }

/* `b` is positive, and a + b is not negative. */
WIDE_INLINE wi wi_add_if_negative(wi a, wi b) { return a + (b & wi_is_negative(a)); }

WIDE_INLINE wi wi_select(wi mask, wi yes, wi no) { return (mask & yes) | (~mask & no); }
WIDE_INLINE bool wi_any(wi mask) { return mask != 0; }

/* Bit i is lane i of the mask. */
WIDE_INLINE uint32_t wi_lane_bits(wi mask) { return mask & 1; }

/* Lane i is the 32 bits at lanes[i]. */
WIDE_INLINE wi wi_load_lanes(const void* const lanes[WIDE]) { return wi_load(lanes[0]); }

WIDE_INLINE wf wf_set(float value) { return value; }
WIDE_INLINE wf wf_load(const void* from) {
    wf a;
    memcpy(&a, from, sizeof a);
    return a;
}
WIDE_INLINE void wf_store(void* to, wf a) { memcpy(to, &a, sizeof a); }
WIDE_INLINE wf wf_add(wf a, wf b) { return a + b; }
WIDE_INLINE wf wf_sub(wf a, wf b) { return a - b; }
WIDE_INLINE wf wf_mul(wf a, wf b) { return a * b; }
WIDE_INLINE wf wf_div(wf a, wf b) { return a / b; }
WIDE_INLINE wf wf_sqrt(wf a) { return sqrtf(a); }
WIDE_INLINE wf wf_min(wf a, wf b) { return a < b ? a : b; }
WIDE_INLINE wf wf_max(wf a, wf b) { return a > b ? a : b; }
WIDE_INLINE wi wf_less(wf a, wf b) { return wi_mask(a < b); }
WIDE_INLINE wi wf_less_equal(wf a, wf b) { return wi_mask(a <= b); }
WIDE_INLINE wi wf_equal(wf a, wf b) { return wi_mask(a == b); }
WIDE_INLINE wf wf_select(wi mask, wf yes, wf no) { return mask != 0 ? yes : no; }
WIDE_INLINE wf wf_from_int(wi a) { return (float)(int32_t)a; }

/* Every lane must be within the range of an int32_t: CPUs disagree outside it. wf_to_int is the checked form. */
WIDE_INLINE wi wf_truncate(wf a) { return (wi)(int32_t)a; }

/* A transpose: lane i of columns[k] is float k of the four at rows[i]. */
WIDE_INLINE void wf_load_rows(const float* const rows[WIDE], wf columns[4]) {
    memcpy(columns, rows[0], 4 * sizeof(wf));
}
WIDE_INLINE void wf_store_rows(float* const rows[WIDE], const wf columns[4]) {
    memcpy(rows[0], columns, 4 * sizeof(wf));
}

/* Swaps lanes with vectors, in place. */
/* NOLINTNEXTLINE(readability-non-const-parameter): the other tiers write it. */
WIDE_INLINE void wf_transpose(wf square[WIDE]) { (void)square; }

typedef struct wq {
    float at[4];
} wq;

/* Row i is the four floats at rows[i]. */
WIDE_INLINE wq wq_load_rows(const float* const rows[WIDE_QUADS]) {
    wq a;
    memcpy(&a, rows[0], sizeof a);
    return a;
}
WIDE_INLINE void wq_store_rows(float* const rows[WIDE_QUADS], wq a) { memcpy(rows[0], &a, sizeof a); }

/* Row i of two[0] is the four floats at rows[i], and that of two[1] is the next four. */
WIDE_INLINE void wq_load_two_rows(const float* const rows[WIDE_QUADS], wq two[2]) {
    two[0] = wq_load_rows(rows);
    two[1] = wq_load_rows(&(const float*){rows[0] + 4});
}

/* Its argument, computed here. Otherwise gcc pulls interleaved chains apart, and spills what it loaded for them. */
WIDE_INLINE wq wq_in_order(wq a) { return a; }

/* Stores the first `floats` of one row. Both are constants. */
WIDE_INLINE void wq_store_row(void* to, wq a, size_t row, size_t floats) {
    (void)row;
    for (size_t k = 0; k < floats; k++) {
        wf_store((float*)to + k, a.at[k]);
    }
}

/* The rows lie one after another. */
WIDE_INLINE wq wq_load(const float* from) { return wq_load_rows(&from); }
WIDE_INLINE void wq_store(float* to, wq a) { wq_store_rows(&to, a); }

WIDE_INLINE wq wq_set(float x, float y, float z, float w) { return (wq){{x, y, z, w}}; }
WIDE_INLINE wq wq_add(wq a, wq b) {
    return wq_set(a.at[0] + b.at[0], a.at[1] + b.at[1], a.at[2] + b.at[2], a.at[3] + b.at[3]);
}
WIDE_INLINE wq wq_sub(wq a, wq b) {
    return wq_set(a.at[0] - b.at[0], a.at[1] - b.at[1], a.at[2] - b.at[2], a.at[3] - b.at[3]);
}
WIDE_INLINE wq wq_mul(wq a, wq b) {
    return wq_set(a.at[0] * b.at[0], a.at[1] * b.at[1], a.at[2] * b.at[2], a.at[3] * b.at[3]);
}

/* Row i is four copies of values[i]. */
WIDE_INLINE wq wq_spread(const float values[WIDE_QUADS]) { return wq_set(values[0], values[0], values[0], values[0]); }

/* Within each row, picks elements by constant index. */
WIDE_INLINE wq wq_pick(wq a, int x, int y, int z, int w) { return wq_set(a.at[x], a.at[y], a.at[z], a.at[w]); }
#define WQ_SHUFFLE(a, x, y, z, w) wq_pick(a, x, y, z, w)

/* A row for each lane takes WIDE_ROWS wq: row r of rows[q] is lane q + r * WIDE_ROWS. Lane i of columns[k] becomes
 * float k of lane i's row. */
WIDE_INLINE void wq_to_columns(const wq rows[WIDE_ROWS], wf columns[4]) { memcpy(columns, rows, sizeof(wq)); }
WIDE_INLINE void wq_from_columns(const wf columns[4], wq rows[WIDE_ROWS]) {
    rows[0] = wq_set(columns[0], columns[1], columns[2], columns[3]);
}

/* Fills each lane's row with its value. */
WIDE_INLINE void wf_spread(wf a, wq rows[WIDE_ROWS]) { rows[0] = wq_set(a, a, a, a); }

/* A hint to the second-level cache. */
WIDE_INLINE void wide_prefetch(const void* line) { (void)line; }

/* The low 32 bits of each product. */
WIDE_INLINE wi wi_mul(wi a, wi b) { return a * b; }

/* Lane i is the sum, as a float, of its base and the unsigned number in the bits from offsets[i] to before
 * offsets[i + 1], counted from the lowest of bytes[0]. Fields have up to 24 bits, and bases are within +-2^24. Up to 16
 * bytes from a field's first may be read. */
WIDE_INLINE wf wf_load_fields(const unsigned char* bytes, const uint16_t* offsets, wi bases) {
    const uint32_t field = wi_load(bytes + offsets[0] / 8) >> offsets[0] % 8 & ((1U << (offsets[1] - offsets[0])) - 1);
    return wf_from_int(field + bases);
}

/* Doubles: a wd is one half, of one lane. doubles.h has the operations that all tiers share. */
typedef uint64_t wh;
typedef struct wd {
    wh half[WIDE_HALVES];
} wd;

WIDE_INLINE double wh_number(wh a) {
    double number;
    memcpy(&number, &a, sizeof a);
    return number;
}
WIDE_INLINE wh wh_load(const void* from) {
    wh a;
    memcpy(&a, from, sizeof a);
    return a;
}
WIDE_INLINE wh wh_of(double number) { return wh_load(&number); }
WIDE_INLINE void wh_store(void* to, wh a) { memcpy(to, &a, sizeof a); }
WIDE_INLINE wh wh_set_bits(uint64_t bits) { return bits; }
WIDE_INLINE wh wh_add(wh a, wh b) { return wh_of(wh_number(a) + wh_number(b)); }
WIDE_INLINE wh wh_sub(wh a, wh b) { return wh_of(wh_number(a) - wh_number(b)); }
WIDE_INLINE wh wh_mul(wh a, wh b) { return wh_of(wh_number(a) * wh_number(b)); }
WIDE_INLINE wh wh_div(wh a, wh b) { return wh_of(wh_number(a) / wh_number(b)); }
WIDE_INLINE wh wh_min(wh a, wh b) { return wh_number(a) < wh_number(b) ? a : b; }
WIDE_INLINE wh wh_max(wh a, wh b) { return wh_number(a) > wh_number(b) ? a : b; }
WIDE_INLINE wh wh_less(wh a, wh b) { return wh_number(a) < wh_number(b) ? UINT64_MAX : 0; }
WIDE_INLINE wh wh_and(wh a, wh b) { return a & b; }
WIDE_INLINE wh wh_and_not(wh a, wh b) { return a & ~b; }
WIDE_INLINE wh wh_or(wh a, wh b) { return a | b; }
WIDE_INLINE wh wh_add_bits(wh a, wh b) { return a + b; }
WIDE_INLINE wh wh_sub_bits(wh a, wh b) { return a - b; }
WIDE_INLINE wh wh_mul_low_bits(wh a, wh b) { return (a & UINT32_MAX) * (b & UINT32_MAX); }

WIDE_INLINE void wh_load_pairs(const void* const* rows, wh* first, wh* second) {
    *first = wh_load(rows[0]);
    *second = wh_load((const char*)rows[0] + sizeof(wh));
}

/* Between 64-bit lanes and their low and high 32 bits. */
WIDE_INLINE wi wd_low(wd a) { return (uint32_t)a.half[0]; }
WIDE_INLINE wi wd_high(wd a) { return (uint32_t)(a.half[0] >> 32); }
WIDE_INLINE wd wd_join(wi low, wi high) { return (wd){{(uint64_t)high << 32 | low}}; }
WIDE_INLINE wd wd_from_float(wf a) { return (wd){{wh_of(a)}}; }

/* For numbers within a float's range. */
WIDE_INLINE wf wf_from_double(wd a) { return (float)wh_number(a.half[0]); }
WIDE_INLINE wd wd_sqrt(wd a) { return (wd){{wh_of(sqrt(wh_number(a.half[0])))}}; }

#include "simd/wide/through_memory.h"

#endif
