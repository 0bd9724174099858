/* Advancing tweens in bulk: a lane is one tween, with its own time, easing and first value. */
#ifndef BLWI_SIMD_TWEEN_KERNELS_H
#define BLWI_SIMD_TWEEN_KERNELS_H

#include "simd/denormal.h"
#include "simd/tier.h"

#include <stddef.h>
#include <stdint.h>

enum {
    BLWI_TWEEN_BLOCK = 256,
    BLWI_TWEEN_CELLS = 128,
    BLWI_TWEEN_TERMS = 6
};

/* From `begin` on, the sum of terms[k] * u^k with u = (x - begin) * scale. */
typedef struct blwi_tween_piece {
    float begin;
    float scale;
    float terms[BLWI_TWEEN_TERMS];
} blwi_tween_piece;

/* An easing. Its pieces lie in a row, and each cell has the one at x = cell / BLWI_TWEEN_CELLS. */
typedef struct blwi_tween_table {
    const blwi_tween_piece* cells[BLWI_TWEEN_CELLS + 1];
} blwi_tween_table;

/* Each array goes on for BLWI_PADDED_LANES past any lane in use. Times are ticks, within +-2^30 but for `left`. */
typedef struct blwi_tween_lanes {
    int32_t* left;     /* A step as long as this is not the kernel's to take. */
    int32_t* phase;    /* Within the period. Negative during the delay. */
    int32_t* period;   /* The duration, or twice that if every second play runs backwards. */
    int32_t* duration; /* Above 0. */
    float* from;
    float* to;
    const blwi_tween_table** tables;
} blwi_tween_lanes;

typedef struct blwi_tween_kernels {
    /* Advances lanes from `first` on, at most `count`, up to one whose time left or period is not above the step.
     * Gives their number, and writes each one's easing and value. `count` is at most BLWI_TWEEN_BLOCK, and both arrays
     * are that long. */
    size_t (*advance)(const blwi_tween_lanes* lanes, size_t first, size_t count, int32_t step, float* eased,
                      float* values);
} blwi_tween_kernels;

BLWI_DECLARE_KERNELS(tween, AVX2)

/* The rest is the kernel's arithmetic for one tween, with the same bits. x lies from 0 to 1. */
static inline float blwi_tween_sum(const blwi_tween_table* table, float x) {
    const blwi_tween_piece* piece = table->cells[(int)(x * (float)BLWI_TWEEN_CELLS)];
    while (piece != table->cells[BLWI_TWEEN_CELLS] && x >= piece[1].begin) {
        piece++;
    }
    const float u = (x - piece->begin) * piece->scale;
    const float* terms = piece->terms;
    return terms[0] + u * (terms[1] + u * (terms[2] + u * (terms[3] + u * (terms[4] + u * terms[5]))));
}

static inline float blwi_tween_ease(const blwi_tween_table* table, int64_t within, int64_t duration) {
    return blwi_round_off(blwi_tween_sum(table, (float)within / (float)duration), BLWI_EASED_GRAIN);
}

static inline float blwi_tween_blend(float from, float to, float eased) {
    return blwi_round_off((to - from) * eased + from, BLWI_VALUE_GRAIN);
}

#endif
