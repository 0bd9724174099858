/* Evaluating tweens in bulk. A lane is one row of a tween: up to four floats side by side, an int or a rotation.
 *
 * The kernels only read the lanes, so a block can be evaluated ahead of its writing, and thrown away if a callback
 * changes it meanwhile. Times are the low 32 bits of a root's time. Whoever fills a lane keeps its times in range. */
#ifndef BLWI_SIMD_TWEEN_KERNELS_H
#define BLWI_SIMD_TWEEN_KERNELS_H

#include "simd/denormal.h"
#include "simd/tier.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    BLWI_TWEEN_BLOCK = 256,
    BLWI_TWEEN_CELLS = 128,
    BLWI_TWEEN_TERMS = 6,
    BLWI_ROW_FLOATS = 4,
    BLWI_LANE_PERIOD_LIMIT = 1 << 30, /* A lane's period is under this, */
    BLWI_LANE_PERIODS = 1 << 20       /* and its position under this many periods. */
};

/* A clock, and its product with the speed, stay under this for as long as a kernel reads them. */
#define BLWI_LANE_CLOCK_LIMIT (INT64_C(1) << 50)

/* From `begin` on, the sum of terms[k] * u^k with u = (x - begin) * scale. */
typedef struct blwi_tween_piece {
    float begin;
    float scale;
    float terms[BLWI_TWEEN_TERMS];
} blwi_tween_piece;

/* The piece at x = cell / BLWI_TWEEN_CELLS, and where the next one begins, which is past 1 if there is none. */
typedef struct blwi_tween_cell {
    uint32_t piece;
    float next_begin;
} blwi_tween_cell;

/* Each easing has BLWI_TWEEN_CELLS + 1 cells, and its pieces lie in a row. */
typedef struct blwi_tween_easings {
    blwi_tween_cell* cells;
    blwi_tween_piece* pieces;
} blwi_tween_easings;

/* The bits of a lane's form. */
enum {
    BLWI_FORM_EASING = 0xFFFF,
    BLWI_FORM_WRITES_SHIFT = 16,
    BLWI_FORM_WRITES = 0xF << BLWI_FORM_WRITES_SHIFT, /* A bit for each float of the row that is to be written. */
    BLWI_FORM_RUNNING = 1 << 20,                      /* The first lane of a running root. */
    BLWI_FORM_SCALED = 1 << 21,                       /* The same, if its speed is not 1. */
    BLWI_FORM_FOLLOWS = 1 << 22,                      /* It has the time of the lane before. */
    BLWI_FORM_LOOPS = 1 << 23,
    BLWI_FORM_YOYO = 1 << 24,
    BLWI_FORM_BACKWARDS = 1 << 25, /* Its position falls as the time rises. */
    BLWI_FORM_RAMP = 1 << 26,      /* Its position is the time along its ramp. */
    BLWI_FORM_ROTATION = 1 << 27,
    BLWI_FORM_INT = 1 << 28, /* Each end is the sum of its first two floats. */
    BLWI_FORM_MOTION = 1 << 29,
    BLWI_FORM_RESTS = 1 << 30 /* It loops, and waits after each play. */
};

/* It has a resolver or a layer, or writes a float and not one before it. */
#define BLWI_FORM_INDIRECT UINT32_C(0x80000000)

/* A value is from + (to - from) * progress + swing * sway. A lane with no motion has its easing for the progress, and
 * no sway. */
typedef enum blwi_tween_motion {
    BLWI_MOTION_EASED,
    BLWI_MOTION_SPRING,
    BLWI_MOTION_PUNCH,
    BLWI_MOTION_SHAKE,
    BLWI_MOTION_HERMITE
} blwi_tween_motion;

/* The columns. Each goes on for BLWI_PADDED_LANES past any lane in use, and holds finite numbers throughout. */
typedef struct blwi_tween_columns {
    uint32_t* form;

    /* A root's clock is deadline - left, in its first lane. A step of `left` or more reaches an event. */
    int64_t* deadline;
    int32_t* left;
    float* speed;        /* Negative if it is reversed. */
    uint32_t* time_base; /* The time at the deadline, or with a speed, at clock 0. */

    uint32_t* origin;  /* The position is this plus the time, or plus its complement if it runs backwards. */
    int32_t* duration; /* Above 0. */
    int32_t* rest;     /* After each play, in a lane that rests. */

    /* For a play that 32 bits cannot count, or an item with a speed: the time within the play is
     * base + trunc((elapsed + position) * scale), and is strictly between its ends. */
    double* ramp_base;
    double* ramp_elapsed;
    float* ramp_scale;
    float* ramp_duration;

    float* from[BLWI_ROW_FLOATS];
    float* to[BLWI_ROW_FLOATS];
    float* arc; /* Between a rotation's ends on the unit sphere, in turns. Negative if the short way leads to -to. */

    float* swing[BLWI_ROW_FLOATS];
    uint32_t* motion;
    float* cycles; /* In a play, at the motion's frequency. */
    float* damping;
    uint32_t* seed; /* Of the row's first float. The others count on from it. */
} blwi_tween_columns;

/* A bit for each lane of a block. */
typedef struct blwi_lane_set {
    uint64_t words[BLWI_TWEEN_BLOCK / 64];
} blwi_lane_set;

typedef struct blwi_tween_block {
    _Alignas(64) float values[BLWI_ROW_FLOATS * BLWI_TWEEN_BLOCK]; /* A whole row a lane if it is wide, or else one. */
    float progress[BLWI_TWEEN_BLOCK];
    float sway[BLWI_TWEEN_BLOCK]; /* Only with a motion. */
    uint32_t any_form;            /* These three may take in a few lanes past the last. */
    uint32_t every_form;
    bool any_event;
} blwi_tween_block;

/* Whether some lane writes more than its first float. */
static inline bool blwi_tween_block_is_wide(const blwi_tween_block* block) {
    return (block->any_form & BLWI_FORM_WRITES) > 1U << BLWI_FORM_WRITES_SHIFT;
}

/* `count` is from 1 to BLWI_TWEEN_BLOCK. */
typedef struct blwi_tween_kernels {
    /* The values of whole roots after a step. Those of a root that reaches an event mean nothing, unless its lanes
     * hold past that and it has no speed. */
    void (*after_step)(const blwi_tween_columns* columns, const blwi_tween_easings* easings, size_t first, size_t count,
                       int32_t step, blwi_tween_block* block);

    /* The values of one root's lanes at a time. */
    void (*at_time)(const blwi_tween_columns* columns, const blwi_tween_easings* easings, size_t first, size_t count,
                    uint32_t time, blwi_tween_block* block);

    /* Those that have the bit in their form, and at most `left` ticks left. */
    void (*select)(const blwi_tween_columns* columns, size_t first, size_t count, uint32_t form, int32_t left,
                   blwi_lane_set* set);

    /* Takes the step for those that are running, none of which reaches an event. */
    void (*count_down)(const blwi_tween_columns* columns, size_t first, size_t count, int32_t step, bool all_run);
} blwi_tween_kernels;

BLWI_DECLARE_KERNELS(tween, AVX2)

/* x lies from 0 to 1. */
static inline const blwi_tween_piece* blwi_tween_find_piece(const blwi_tween_easings* easings, size_t easing, float x) {
    const blwi_tween_cell* cells = easings->cells + easing * (BLWI_TWEEN_CELLS + 1);
    const blwi_tween_piece* piece = easings->pieces + cells[(int)(x * (float)BLWI_TWEEN_CELLS)].piece;
    while (piece != easings->pieces + cells[BLWI_TWEEN_CELLS].piece && x >= piece[1].begin) {
        piece++;
    }
    return piece;
}

#endif
