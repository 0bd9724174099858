/* The kernels of a blend space: they find each character's cell and its weights there, and move its phase on. */
#ifndef BLWI_SIMD_POSE_BLEND_SPACE_H
#define BLWI_SIMD_POSE_BLEND_SPACE_H

#include "simd/tier.h"

#include <stddef.h>
#include <stdint.h>

enum {
    BLWI_CELL_CORNERS = 3,
    BLWI_BLEND_BLOCK = 64
};

/* A triangle, or a segment whose third corner never has weight. */
typedef struct blwi_blend_cell {
    float origin[2];       /* The first corner. */
    float gradients[2][2]; /* Of the second and third corners' weights. */
    uint8_t points[BLWI_CELL_CORNERS];
} blwi_blend_cell;

/* A side of the convex hull, which lies to its left. */
typedef struct blwi_blend_edge {
    float start[2];
    float direction[2]; /* Unit length. */
    float length;
} blwi_blend_edge;

/* A side of a cell that lies a little inside an edge, with no cell in between. */
typedef struct blwi_blend_dent {
    blwi_blend_edge below; /* The side's start, the edge's direction, and how far the side goes in that direction. */
    float slope;           /* How far the side goes inwards for each unit of that. */
} blwi_blend_dent;

/* Cells and edges are in the unit square, to which each axis is scaled. */
typedef struct blwi_blend_cells {
    float low[2];
    float high[2];
    float scale[2];
    const blwi_blend_cell* cells;
    size_t cell_count;
    const blwi_blend_edge* edges;
    size_t edge_count;
    const blwi_blend_dent* dents;
    size_t dent_count;
} blwi_blend_cells;

/* A step is the way from one marker to the next. After a period, every clip is back where it began. */
typedef struct blwi_blend_period {
    uint32_t cycle_steps;
    uint32_t steps; /* A multiple of those in a cycle. */
} blwi_blend_period;

/* Each point has a row of whole ticks: its clip's time at the first marker, the length of its period, and then the
 * ticks from that marker to each of the steps + 1 that bound the period. */
enum {
    BLWI_FIRST_MARKER,
    BLWI_PERIOD_LENGTH,
    BLWI_MARKER_OFFSETS
};

static inline size_t blwi_marker_row_size(blwi_blend_period period) {
    return BLWI_MARKER_OFFSETS + (size_t)period.steps + 1;
}

/* Some characters, padded to BLWI_PADDED_LANES. Any number in the inputs is safe. */
typedef struct blwi_blend_block {
    float parameters[2][BLWI_BLEND_BLOCK];
    float speeds[BLWI_BLEND_BLOCK];
    double passed[BLWI_BLEND_BLOCK]; /* The ticks since the last update. */
    double phases[BLWI_BLEND_BLOCK]; /* Updated in place. */

    uint32_t cells[BLWI_BLEND_BLOCK];
    float weights[BLWI_CELL_CORNERS][BLWI_BLEND_BLOCK];

    /* Each clip's elapsed ticks at the old phase and at the new, within an int64_t, and its speed. */
    double before[BLWI_CELL_CORNERS][BLWI_BLEND_BLOCK];
    double elapsed[BLWI_CELL_CORNERS][BLWI_BLEND_BLOCK];
    float clip_speeds[BLWI_CELL_CORNERS][BLWI_BLEND_BLOCK];
} blwi_blend_block;

typedef struct blwi_blend_space_kernels {
    /* From the parameters to the cells and weights. */
    void (*weigh)(const blwi_blend_cells* space, size_t count, blwi_blend_block* block);

    /* From those to the rest. */
    void (*advance)(const blwi_blend_cell* cells, const double* marker_rows, blwi_blend_period period, size_t count,
                    blwi_blend_block* block);
} blwi_blend_space_kernels;

BLWI_DECLARE_KERNELS(blend_space, AVX2)

#endif
