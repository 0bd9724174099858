/* One pass over a block's links. Each moves its ends towards its rest length by one XPBD iteration. */
#include "simd/cloth_cells.h"

#include <math.h>

enum {
    PIPELINE = BLWI_CLOTH_PIPELINE,
    ROW = BLWI_CLOTH_ROW
};

/* The share of the gap between the ends that one of unit inverse mass moves by. */
WIDE_INLINE wf link_pull(wf3 gap, wf rest, wf weight_sum, wf softness) {
    const wf length = safe_length(gap);
    return wf_div(wf_sub(length, rest), wf_mul(length, wf_add(weight_sum, softness)));
}

typedef struct link_sweep {
    float* position;
    const float* constants;
    const float* softness;
    bool is_shared; /* Whether all lanes have the same constants. */
} link_sweep;

WIDE_INLINE wf link_constant(link_sweep sweep, blwi_cloth_link link, size_t which, size_t lane) {
    const float* constants = sweep.constants + link.constants;
    return sweep.is_shared ? wf_set(constants[which]) : wf_load(constants + which * LANES + lane);
}

WIDE_INLINE void measure_link(link_sweep sweep, blwi_cloth_link link, float* pulls) {
    WIDE_UNROLL
    for (size_t lane = 0; lane < LANES; lane += WIDE) {
        const wf3 gap = wf3_sub(cell_load(sweep.position + link.b + lane), cell_load(sweep.position + link.a + lane));
        const wf rest = link_constant(sweep, link, BLWI_CLOTH_REST, lane);
        const wf weight_sum = link_constant(sweep, link, BLWI_CLOTH_WEIGHT_SUM, lane);
        wf_store(pulls + lane, link_pull(gap, rest, weight_sum, wf_load(sweep.softness + lane)));
    }
}

WIDE_INLINE void apply_link(link_sweep sweep, blwi_cloth_link link, const float* pulls) {
    WIDE_UNROLL
    for (size_t lane = 0; lane < LANES; lane += WIDE) {
        const wf3 a = cell_load(sweep.position + link.a + lane);
        const wf3 b = cell_load(sweep.position + link.b + lane);
        const wf3 gap = wf3_sub(b, a);
        const wf pull = wf_load(pulls + lane);
        const wf share_a = wf_mul(pull, link_constant(sweep, link, BLWI_CLOTH_WEIGHT_A, lane));
        const wf share_b = wf_mul(pull, link_constant(sweep, link, BLWI_CLOTH_WEIGHT_B, lane));
        cell_store(sweep.position + link.a + lane, add_scaled(a, gap, share_a));
        cell_store(sweep.position + link.b + lane, wf3_sub(b, wf3_scale(gap, share_b)));
    }
}

/* A root and a division take longer than a CPU looks ahead, so each link is measured well before it is applied. */
WIDE_INLINE void sweep_links(link_sweep sweep, const blwi_cloth_link* links, size_t count) {
    _Alignas(64) float pulls[PIPELINE][LANES];
    for (size_t i = 0; i < PIPELINE; i++) {
        measure_link(sweep, links[i], pulls[i]);
    }
    for (size_t i = 0; i < count; i++) {
        apply_link(sweep, links[i], pulls[i % PIPELINE]);
        measure_link(sweep, links[i + PIPELINE], pulls[i % PIPELINE]);
    }
}

/* Infinite softness makes a pull 0, which leaves inactive lanes alone at no cost. */
static void solve_in_cells(const cloth_pass* pass, size_t kind) {
    const blwi_cloth_links* list = &pass->model->links[kind];
    _Alignas(64) float softness[LANES];
    for (size_t lane = 0; lane < LANES; lane += WIDE) {
        const wi active = wi_load(pass->lanes->active + lane);
        wf_store(softness + lane, wf_select(active, wf_set(pass->forces->softness[kind]), wf_set(INFINITY)));
    }
    if (pass->model->layout == BLWI_CLOTH_INSTANCES) {
        sweep_links((link_sweep){pass->position, list->constants, softness, true}, list->links, list->count);
    } else {
        sweep_links((link_sweep){pass->position, list->constants, softness, false}, list->links, list->count);
    }
}

typedef struct row_group {
    float* at[WIDE];
} row_group;

typedef struct weighted {
    wf3 position;
    wf weight;
} weighted;

WIDE_INLINE row_group rows_at(float* rows, const uint32_t* offsets) {
    row_group group;
    WIDE_UNROLL
    for (size_t i = 0; i < WIDE; i++) {
        group.at[i] = rows + offsets[i];
    }
    return group;
}

WIDE_INLINE row_group rows_from(float* first) {
    row_group group;
    WIDE_UNROLL
    for (size_t i = 0; i < WIDE; i++) {
        group.at[i] = first + i * ROW;
    }
    return group;
}

WIDE_INLINE weighted rows_load(row_group group) {
    wf columns[ROW];
    wf_load_rows((const float* const*)group.at, columns);
    return (weighted){{columns[0], columns[1], columns[2]}, columns[3]};
}

WIDE_INLINE void rows_store(row_group group, wf3 position, wf weight) {
    const wf columns[ROW] = {position.x, position.y, position.z, weight};
    wf_store_rows(group.at, columns);
}

static void solve_in_rows(float* rows, const blwi_cloth_links* list, float softness) {
    const blwi_cloth_bundle* end = list->bundles + list->count;
    for (const blwi_cloth_bundle* bundle = list->bundles; bundle < end; bundle++) {
        for (size_t lane = 0; lane < LANES; lane += WIDE) {
            const weighted a = rows_load(rows_at(rows, bundle->a + lane));
            const weighted b = rows_load(rows_at(rows, bundle->b + lane));
            const wf3 gap = wf3_sub(b.position, a.position);
            const wf pull = link_pull(gap, wf_load(bundle->rest + lane), wf_add(a.weight, b.weight), wf_set(softness));
            const wf3 moved_a = add_scaled(a.position, gap, wf_mul(pull, a.weight));
            const wf3 moved_b = wf3_sub(b.position, wf3_scale(gap, wf_mul(pull, b.weight)));
            rows_store(rows_at(rows, bundle->a + lane), moved_a, a.weight);
            rows_store(rows_at(rows, bundle->b + lane), moved_b, b.weight);
        }
    }
}

/* Loading rows and transposing them is far faster than gathering from cells. */
static void solve_scattered(const cloth_pass* pass) {
    const blwi_cloth_model* model = pass->model;
    const size_t lane_count = model->cell_count * LANES;
    const float* inverse_masses = model->inverse_masses;
    float* position = pass->position;
    float* rows = pass->block->rows;
    for (size_t i = 0; i < lane_count; i += WIDE) {
        const wf3 point = cell_load(position + i / LANES * CELL + i % LANES);
        rows_store(rows_from(rows + i * ROW), point, wf_load(inverse_masses + i));
    }
    /* The row that idle links join to itself needs a weight, to keep their divisor from being 0. */
    const float guard[ROW] = {0, 0, 0, 1};
    memcpy(rows + lane_count * ROW, guard, sizeof guard);
    for (size_t kind = 0; kind < BLWI_CLOTH_LINK_KINDS; kind++) {
        if (model->links[kind].count > 0) {
            solve_in_rows(rows, &model->links[kind], pass->forces->softness[kind]);
        }
    }
    for (size_t i = 0; i < lane_count; i += WIDE) {
        cell_store(position + i / LANES * CELL + i % LANES, rows_load(rows_from(rows + i * ROW)).position);
    }
}

void WIDE_NAME(blwi_cloth_solve_links)(const cloth_pass* pass) {
    if (pass->model->layout == BLWI_CLOTH_SCATTERED) {
        solve_scattered(pass);
        return;
    }
    for (size_t kind = 0; kind < BLWI_CLOTH_LINK_KINDS; kind++) {
        if (pass->model->links[kind].count > 0) {
            solve_in_cells(pass, kind);
        }
    }
}
