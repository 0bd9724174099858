/* The steps that the kernels which evaluate pieces share. */
#ifndef BLWI_SIMD_CURVE_POLYNOMIAL_H
#define BLWI_SIMD_CURVE_POLYNOMIAL_H

#include "simd/curve/kernels.h"
#include "simd/wide.h"

enum {
    MOST_WORDS = BLWI_ROW_HEADER + BLWI_CURVED_TERMS
};

WIDE_INLINE wf fraction(wi time, wf start, wf scale) {
    return wf_mul(wf_from_int(wi_sub(time, wf_bits(start))), scale);
}

/* `words` is a single row in each lane. */
WIDE_INLINE wf polynomial(const wf words[MOST_WORDS], int terms, wi time) {
    const wf u = fraction(time, words[0], words[1]);
    wf sum = words[BLWI_ROW_HEADER + terms - 1];
    WIDE_UNROLL
    for (int k = terms - 2; k >= 0; k--) {
        sum = wf_mul_add(sum, u, words[BLWI_ROW_HEADER + k]);
    }
    return sum;
}

/* `unit` is the table's row_size >> row_shift. */
WIDE_INLINE void point_at_rows(const unsigned char* first, size_t unit, const uint32_t* pieces,
                               const float* rows[WIDE]) {
    WIDE_UNROLL
    for (int lane = 0; lane < WIDE; lane++) {
        rows[lane] = (const float*)(const void*)(first + pieces[lane] * unit);
    }
}

#endif
