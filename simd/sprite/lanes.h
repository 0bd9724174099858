/* Loading rows and cells into lanes. Part of frames.c. */
#ifndef BLWI_SIMD_SPRITE_LANES_H
#define BLWI_SIMD_SPRITE_LANES_H

#include "simd/sprite/kernels.h"
#include "simd/wide.h"
#include "simd/wrap/steps.h"

/* Each is the logarithm of a size. */
enum {
    CELL_SHIFT = 4,
    ADVANCE_ROW_SHIFT = 4,
    LOCATE_ROW_SHIFT = 5
};

_Static_assert(sizeof(blwi_sprite_cell) == 1 << CELL_SHIFT && sizeof(blwi_advance_row) == 1 << ADVANCE_ROW_SHIFT &&
                   sizeof(blwi_locate_row) == 1 << LOCATE_ROW_SHIFT && sizeof(blwi_long_row) == 1 << LOCATE_ROW_SHIFT &&
                   sizeof(blwi_clip_length) == 1 << LOCATE_ROW_SHIFT,
               "the shifts");

/* The four words at each lane's offset. */
WIDE_INLINE void load_words(const void* rows, const uint32_t* offsets, wi words[4]) {
    const float* lanes[WIDE];
    WIDE_UNROLL
    for (size_t lane = 0; lane < WIDE; lane++) {
        lanes[lane] = (const void*)((const char*)rows + offsets[lane]);
    }
    wf columns[4];
    wf_load_rows(lanes, columns);
    WIDE_UNROLL
    for (size_t i = 0; i < 4; i++) {
        words[i] = wf_bits(columns[i]);
    }
}

WIDE_INLINE void load_pairs(const void* rows, const uint32_t* offsets, wd* first, wd* second) {
    const void* lanes[WIDE];
    WIDE_UNROLL
    for (size_t lane = 0; lane < WIDE; lane++) {
        lanes[lane] = (const char*)rows + offsets[lane];
    }
    wd_load_pairs(lanes, first, second);
}

WIDE_INLINE void store_lanes(char* to, size_t stride, const void* words) {
    WIDE_UNROLL
    for (size_t lane = 0; lane < WIDE; lane++) {
        memcpy(to + lane * stride, (const uint32_t*)words + lane, sizeof(uint32_t));
    }
}

WIDE_INLINE wi cell_at(wi time, wi first_cell, wi shift) {
    return wi_shift_left(wi_add(first_cell, wi_shift_right_each(time, shift)), CELL_SHIFT);
}

#endif
