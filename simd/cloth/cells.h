/* Reading and writing cells, for the cloth kernels. */
#ifndef BLWI_SIMD_CLOTH_CELLS_H
#define BLWI_SIMD_CLOTH_CELLS_H

#include "simd/cloth/kernels.h"
#include "simd/wide.h"

enum {
    LANES = BLWI_CLOTH_LANES,
    CELL = BLWI_CLOTH_CELL,
    ROW = BLWI_CLOTH_ROW,
    GROUPS = LANES / WIDE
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
    int32_t index;              /* Of the substep. */
    int32_t active[LANES];      /* The lanes that have it. */
    int32_t ending[LANES];      /* Those for which it is the last. */
    bool is_full;               /* Whether all are active. */
    float remaining[LANES];     /* The share of the step that is left after it. Negative if it runs past the end. */
    const float* substep_share; /* The lanes' own, or zeros while paths stand still. */
    float pinch[LANES];         /* From 0 to 1: how far a plane is in the way of the instance's limits. */
    const char* fetch;          /* How far the next block has been fetched. */
    size_t fetch_step;          /* Bytes for each link solved. */
} cloth_pass;

/* What a hinged cloth's tethers and links must leave as they find it. */
typedef struct cloth_spin {
    float momentum[LANES], inertia[LANES];
} cloth_spin;

/* Each instance's list of pairs that may collide. */
typedef struct cloth_pair_lists {
    size_t count[LANES];
    float margin_left[LANES]; /* How much nearer any two particles may get before the list is made again. */
} cloth_pair_lists;

void WIDE_NAME(blwi_cloth_integrate)(cloth_pass* pass);
void WIDE_NAME(blwi_cloth_shorten_substep)(const cloth_pass* pass);
void WIDE_NAME(blwi_cloth_pull_tethers)(const cloth_pass* pass);
void WIDE_NAME(blwi_cloth_solve_links)(cloth_pass* pass);
void WIDE_NAME(blwi_cloth_measure_spin)(const cloth_pass* pass, cloth_spin* spin);
void WIDE_NAME(blwi_cloth_restore_spin)(const cloth_pass* pass, const cloth_spin* spin);
void WIDE_NAME(blwi_cloth_collide_self)(const cloth_pass* pass, cloth_pair_lists* lists);
void WIDE_NAME(blwi_cloth_prepare_limits)(cloth_pass* pass);
void WIDE_NAME(blwi_cloth_apply_limits)(const cloth_pass* pass);
void WIDE_NAME(blwi_cloth_collide_links)(const cloth_pass* pass);
void WIDE_NAME(blwi_cloth_collide)(const cloth_pass* pass);
void WIDE_NAME(blwi_cloth_fade_cells)(const blwi_cloth_model* model, const blwi_cloth_block* block,
                                      const blwi_cloth_fade* fade);
void WIDE_NAME(blwi_cloth_write)(const blwi_cloth_model* model, const blwi_cloth_block* block,
                                 blwi_cloth_writer* writer);

WIDE_INLINE bool any_set(const int32_t masks[LANES]) {
    wi any = wi_load(masks);
    for (size_t lane = WIDE; lane < LANES; lane += WIDE) {
        any = wi_or(any, wi_load(masks + lane));
    }
    return wi_any(any);
}

/* Leaves active only the instances that have a lane in the mask. */
WIDE_INLINE void keep_instances(cloth_pass* pass, const int32_t masks[LANES]) {
    const wi is_kept_whole = wi_mask(pass->model->layout != BLWI_CLOTH_INSTANCES && any_set(masks));
    for (size_t lane = 0; lane < LANES; lane += WIDE) {
        wi_store(pass->active + lane,
                 wi_and(wi_load(pass->active + lane), wi_or(wi_load(masks + lane), is_kept_whole)));
    }
    pass->is_full = false;
}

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

WIDE_INLINE wf3 rotated_back(const float* matrix, wf3 a) {
    const float* second = matrix + CELL;
    const wf3 sum = add_scaled(wf3_scale(cell_load(matrix), a.x), cell_load(second), a.y);
    return add_scaled(sum, cell_load(second + CELL), a.z);
}

WIDE_INLINE wf3 lower_of(wf3 a, wf3 b) {
    return (wf3){wf_min(a.x, b.x), wf_min(a.y, b.y), wf_min(a.z, b.z)};
}

WIDE_INLINE wf3 higher_of(wf3 a, wf3 b) {
    return (wf3){wf_max(a.x, b.x), wf_max(a.y, b.y), wf_max(a.z, b.z)};
}

WIDE_INLINE wf3 unit_of(wf3 a) {
    return wf3_scale(a, wf_div(wf_set(1.0f), safe_length(a)));
}

/* Where a path is at the end of the substep. */
WIDE_INLINE wf3 path_at(const cloth_pass* pass, const blwi_cloth_path* path, size_t lane) {
    const wf3 to = cell_load(path->to + lane);
    return add_scaled(to, wf3_sub(cell_load(path->from + lane), to), wf_load(pass->remaining + lane));
}

WIDE_INLINE wf3 path_velocity(const cloth_pass* pass, const blwi_cloth_path* path, size_t lane) {
    const wf3 travel = wf3_sub(cell_load(path->to + lane), cell_load(path->from + lane));
    return wf3_scale(travel, wf_load(pass->substep_share + lane));
}

WIDE_INLINE wi can_move(const cloth_pass* pass, size_t cell, size_t lane) {
    const wf inverse_mass = wf_load(pass->model->inverse_masses + cell * LANES + lane);
    return wi_and(wi_load(pass->active + lane), wf_greater(inverse_mass, wf_zero()));
}

WIDE_INLINE wi is_partial(const blwi_cloth_lanes* lanes, size_t lane) {
    const wi has_substeps = wi_greater(wi_load(lanes->substep_count + lane), wi_set(0));
    return wi_and(has_substeps, wf_less(wf_load(lanes->first_share + lane), wf_set(1.0f)));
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
