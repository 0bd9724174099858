/* The kernel that finds each character's cell of a blend space, and its weights there. */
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

/* Cells and edges are in the unit square, to which each axis is scaled. */
typedef struct blwi_blend_cells {
    float low[2];
    float high[2];
    float scale[2];
    const blwi_blend_cell* cells;
    size_t cell_count;
    const blwi_blend_edge* edges;
    size_t edge_count;
} blwi_blend_cells;

typedef struct blwi_blend_block {
    float parameters[2][BLWI_BLEND_BLOCK];
    uint32_t cells[BLWI_BLEND_BLOCK];
    float weights[BLWI_CELL_CORNERS][BLWI_BLEND_BLOCK];
} blwi_blend_block;

typedef struct blwi_blend_space_kernels {
    /* From the parameters, which are padded to BLWI_PADDED_LANES, to the cells and weights. */
    void (*weigh)(const blwi_blend_cells* space, size_t count, blwi_blend_block* block);
} blwi_blend_space_kernels;

BLWI_DECLARE_KERNELS(blend_space, AVX2)

#endif
