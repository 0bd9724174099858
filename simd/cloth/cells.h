/* Reading and writing cells, for the cloth kernels. */
#ifndef BLWI_SIMD_CLOTH_CELLS_H
#define BLWI_SIMD_CLOTH_CELLS_H

#include "simd/cloth/kernels.h"
#include "simd/wide.h"

enum {
    LANES = BLWI_CLOTH_LANES,
    CELL = BLWI_CLOTH_CELL
};

/* Added to a square before its root is taken. It keeps a divisor from being 0, and absorbs denormals. */
#define TINY_SQUARE 0x1p-80f

/* One substep of one block. */
typedef struct cloth_pass {
    const blwi_cloth_model* model;
    const blwi_cloth_block* block;
    const blwi_cloth_forces* forces;
    const blwi_cloth_lanes* lanes;
    float* position; /* These two trade places at each integration. */
    float* previous;
    float remaining;   /* The share of the step that is left after this substep. */
    const char* fetch; /* How far the next block has been fetched. */
    size_t fetch_step; /* Bytes for each link solved. */
} cloth_pass;

void WIDE_NAME(blwi_cloth_solve_links)(cloth_pass* pass);
void WIDE_NAME(blwi_cloth_collide)(const cloth_pass* pass);
void WIDE_NAME(blwi_cloth_write)(const blwi_cloth_model* model, const blwi_cloth_block* block,
                                 blwi_cloth_writer* writer);

WIDE_INLINE wf3 cell_load(const float* from) {
    return wf3_load(from, LANES);
}

WIDE_INLINE void cell_store(float* to, wf3 value) {
    wf3_store(to, LANES, value);
}

WIDE_INLINE void cell_store_where(wi mask, float* to, wf3 value) {
    cell_store(to, wf3_select(mask, value, cell_load(to)));
}

WIDE_INLINE wf safe_square(wf3 a) {
    return wf_add(wf3_dot(a, a), wf_set(TINY_SQUARE));
}

WIDE_INLINE wf safe_length(wf3 a) {
    return wf_sqrt(safe_square(a));
}

/* a + b * by. */
WIDE_INLINE wf3 add_scaled(wf3 a, wf3 b, wf by) {
    return wf3_add(a, wf3_scale(b, by));
}

/* The matrix is three cells, one for each row. */
WIDE_INLINE wf3 rotated(const float* matrix, wf3 a) {
    const float* second = matrix + CELL;
    return (wf3){wf3_dot(cell_load(matrix), a), wf3_dot(cell_load(second), a), wf3_dot(cell_load(second + CELL), a)};
}

WIDE_INLINE wf3 path_at(const blwi_cloth_path* path, size_t lane, float remaining) {
    const wf3 to = cell_load(path->to + lane);
    return add_scaled(to, wf3_sub(cell_load(path->from + lane), to), wf_set(remaining));
}

WIDE_INLINE wi can_move(const cloth_pass* pass, size_t cell, size_t lane) {
    const wf inverse_mass = wf_load(pass->model->inverse_masses + cell * LANES + lane);
    return wi_and(wi_load(pass->lanes->active + lane), wf_greater(inverse_mass, wf_zero()));
}

WIDE_INLINE wf gather_axis(const float* axis, const uint32_t* addresses) {
    const void* sources[WIDE];
    WIDE_UNROLL
    for (size_t i = 0; i < WIDE; i++) {
        sources[i] = axis + addresses[i];
    }
    return wf_from_bits(wi_load_lanes(sources));
}

WIDE_INLINE wf3 corner_load(const float* cells, const uint32_t* corner, size_t corner_size, size_t lane) {
    if (corner_size == 1) {
        return cell_load(cells + corner[0] + lane);
    }
    if ((corner[0] & BLWI_CLOTH_ADJACENT) != 0) {
        return cell_load(cells + (corner[0] & ~BLWI_CLOTH_ADJACENT) + lane);
    }
    const float* ys = cells + LANES;
    return (wf3){gather_axis(cells, corner + lane), gather_axis(ys, corner + lane),
                 gather_axis(ys + LANES, corner + lane)};
}

/* The cloth at one moment of its last step. */
typedef struct cloth_view {
    const blwi_cloth_model* model;
    size_t corner_size;
    const float* position;
    const float* start; /* NULL at the step's end. */
    float lag;
} cloth_view;

WIDE_INLINE wf3 view_load(cloth_view view, const uint32_t* corner, size_t corner_size, size_t lane) {
    const wf3 end = corner_load(view.position, corner, corner_size, lane);
    if (view.start == NULL) {
        return end;
    }
    const wf3 start = corner_load(view.start, corner, corner_size, lane);
    return wf3_snap(add_scaled(end, wf3_sub(start, end), wf_set(view.lag)));
}

WIDE_INLINE wf3 view_diagonal(cloth_view view, const uint32_t* ends, size_t lane) {
    const size_t size = view.corner_size;
    return wf3_sub(view_load(view, ends, size, lane), view_load(view, ends + size, size, lane));
}

/* A surface's normal or a rope's tangent, of any length. */
WIDE_INLINE wf3 view_direction(cloth_view view, size_t cell, size_t lane) {
    const size_t half = 2 * view.corner_size;
    const uint32_t* quad = view.model->quads + 2 * half * view.model->first_quads[cell];
    const uint32_t* end = view.model->quads + 2 * half * view.model->first_quads[cell + 1];
    const wf3 diagonal = view_diagonal(view, quad, lane);
    if (view.model->is_rope) {
        return diagonal;
    }
    wf3 sum = wf3_cross(diagonal, view_diagonal(view, quad + half, lane));
    for (quad += 2 * half; quad < end; quad += 2 * half) {
        sum = wf3_add(sum, wf3_cross(view_diagonal(view, quad, lane), view_diagonal(view, quad + half, lane)));
    }
    return sum;
}

#endif
