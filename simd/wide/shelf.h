/* A shelf: up to eight rows of four floats, of which each lane picks one by index. With AVX2 it sits in registers,
 * and elsewhere the rows are loaded. `size` is 4 or 8, a constant, and bounds the indices; a shelf of 4 is faster. */
#ifndef BLWI_WIDE_SHELF_H
#define BLWI_WIDE_SHELF_H

#include "simd/wide.h"

#ifdef BLWI_WIDE_AVX2_H

typedef struct wf_shelf {
    wf columns[4];
} wf_shelf;

WIDE_INLINE wf_shelf wf_shelf_open(const float* first_row, size_t row_floats, size_t row_count, size_t size) {
    const float* rows[WIDE];
    WIDE_UNROLL
    for (size_t lane = 0; lane < WIDE; lane++) {
        rows[lane] = first_row + (lane % size < row_count ? lane % size : 0) * row_floats;
    }
    wf_shelf shelf;
    wf_load_rows(rows, shelf.columns);
    return shelf;
}

WIDE_INLINE void wf_shelf_pick(const wf_shelf* shelf, size_t size, wi index, wf columns[4]) {
    WIDE_UNROLL
    for (int k = 0; k < 4; k++) {
        columns[k] = size == 4 ? simde_mm256_permutevar_ps(shelf->columns[k], index)
                               : simde_mm256_permutevar8x32_ps(shelf->columns[k], index);
    }
}

#else

typedef struct wf_shelf {
    const float* first_row;
    size_t row_floats;
} wf_shelf;

WIDE_INLINE wf_shelf wf_shelf_open(const float* first_row, size_t row_floats, size_t row_count, size_t size) {
    (void)row_count;
    (void)size;
    return (wf_shelf){first_row, row_floats};
}

WIDE_INLINE void wf_shelf_pick(const wf_shelf* shelf, size_t size, wi index, wf columns[4]) {
    (void)size;
    uint32_t lanes[WIDE];
    wi_store(lanes, index);
    const float* rows[WIDE];
    WIDE_UNROLL
    for (size_t lane = 0; lane < WIDE; lane++) {
        rows[lane] = shelf->first_row + lanes[lane] * shelf->row_floats;
    }
    wf_load_rows(rows, columns);
}

#endif

#endif
