/* One pass over a block's links. Each moves its ends towards its rest length by one iteration of Macklin, Mueller and
 * Chentanez, "XPBD: Position-Based Simulation of Compliant Constrained Dynamics", 2016.
 *
 * A root and a division take longer than a CPU looks ahead. So a link goes through four stages, one in each iteration
 * of the loop: its gap is squared, the root is taken, the pull is found, and its ends move. */
#include "simd/cloth/cells.h"

#include <math.h>

enum {
    LOOKAHEAD = BLWI_CLOTH_LOOKAHEAD
};

/* What is known of the next three links, for one group of lanes. */
typedef struct pipeline {
    wf pull, length, square;
} pipeline;

/* The share of the gap between the ends that one of unit inverse mass moves by. */
WIDE_INLINE wf link_pull(wf length, wf rest, wf resistance) {
    return wf_div(wf_sub(length, rest), wf_mul(length, resistance));
}

typedef struct link_sweep {
    wf softness[GROUPS];
    float* position;
    const float* constants;
    bool is_shared; /* Whether all lanes have the same constants. */
} link_sweep;

WIDE_INLINE wf link_constant(const link_sweep* sweep, blwi_cloth_link link, size_t which, size_t lane) {
    const float* constants = sweep->constants + link.constants;
    return sweep->is_shared ? wf_set(constants[which]) : wf_load(constants + which * LANES + lane);
}

WIDE_INLINE wf square_link(const link_sweep* sweep, blwi_cloth_link link, size_t lane) {
    return safe_square(wf3_sub(cell_load(sweep->position + link.b + lane), cell_load(sweep->position + link.a + lane)));
}

WIDE_INLINE wf weigh_link(const link_sweep* sweep, blwi_cloth_link link, size_t lane, wf length) {
    const wf resistance = wf_add(link_constant(sweep, link, BLWI_CLOTH_WEIGHT_SUM, lane), sweep->softness[lane / WIDE]);
    return link_pull(length, link_constant(sweep, link, BLWI_CLOTH_REST, lane), resistance);
}

WIDE_INLINE void apply_link(const link_sweep* sweep, blwi_cloth_link link, size_t lane, wf pull) {
    const wf3 a = cell_load(sweep->position + link.a + lane);
    const wf3 b = cell_load(sweep->position + link.b + lane);
    const wf3 gap = wf3_sub(b, a);
    wf3 move = wf3_scale(gap, wf_mul(pull, link_constant(sweep, link, BLWI_CLOTH_WEIGHT_A, lane)));
    cell_store(sweep->position + link.a + lane, wf3_add(a, move));
    if (WIDE_RARELY(!link.is_balanced)) {
        move = wf3_scale(gap, wf_mul(pull, link_constant(sweep, link, BLWI_CLOTH_WEIGHT_B, lane)));
    }
    cell_store(sweep->position + link.b + lane, wf3_sub(b, move));
}

WIDE_INLINE void sweep_links(cloth_pass* pass, size_t kind, bool is_shared) {
    const blwi_cloth_links list = pass->model->links[kind];
    link_sweep sweep = {.position = pass->position, .constants = list.constants, .is_shared = is_shared};
    pipeline stages[GROUPS];
    WIDE_UNROLL
    for (size_t lane = 0; lane < LANES; lane += WIDE) {
        /* Infinite softness makes a pull 0, which leaves inactive lanes alone at no cost. */
        const wi active = wi_load(pass->active + lane);
        sweep.softness[lane / WIDE] = wf_select(active, wf_load(pass->lanes->softness[kind] + lane), wf_set(INFINITY));
        const wf pull = weigh_link(&sweep, list.links[0], lane, wf_sqrt(square_link(&sweep, list.links[0], lane)));
        stages[lane / WIDE] = (pipeline){pull, wf_sqrt(square_link(&sweep, list.links[1], lane)),
                                         square_link(&sweep, list.links[2], lane)};
    }
    const char* fetch = pass->fetch;
    const size_t fetch_step = pass->fetch_step;
    pass->fetch += list.count * fetch_step;
    for (const blwi_cloth_link* link = list.links; link < list.links + list.count; link++, fetch += fetch_step) {
        wide_prefetch(fetch);
        const blwi_cloth_link ready = link[0];
        const blwi_cloth_link next = link[1];
        const blwi_cloth_link last = link[LOOKAHEAD];
        WIDE_UNROLL
        for (size_t lane = 0; lane < LANES; lane += WIDE) {
            pipeline* stage = &stages[lane / WIDE];
            apply_link(&sweep, ready, lane, stage->pull);
            stage->pull = weigh_link(&sweep, next, lane, stage->length);
            stage->length = wf_sqrt(stage->square);
            stage->square = square_link(&sweep, last, lane);
        }
    }
}

typedef struct row_pointers {
    float* at[WIDE_QUADS];
} row_pointers;

WIDE_INLINE row_pointers pointers_of(float* rows, const uint32_t* offsets, size_t quad) {
    row_pointers pointers;
    WIDE_UNROLL
    for (size_t i = 0; i < WIDE_QUADS; i++) {
        pointers.at[i] = rows + offsets[quad + i * WIDE_ROWS];
    }
    return pointers;
}

WIDE_INLINE wq rows_load(row_pointers pointers) {
    return wq_load_rows((const float* const*)pointers.at);
}

WIDE_INLINE wf square_bundle(float* rows, const blwi_cloth_bundle* bundle, size_t lane) {
    wq gaps[WIDE_ROWS];
    WIDE_UNROLL
    for (size_t quad = 0; quad < WIDE_ROWS; quad++) {
        gaps[quad] = wq_sub(rows_load(pointers_of(rows, bundle->b + lane, quad)),
                            rows_load(pointers_of(rows, bundle->a + lane, quad)));
    }
    return safe_square(wf3_from_rows(gaps));
}

WIDE_INLINE wf weigh_bundle(const blwi_cloth_bundle* bundle, size_t lane, wf softness, wf length) {
    const wf weight_sum = wf_add(wf_load(bundle->weight_a + lane), wf_load(bundle->weight_b + lane));
    return link_pull(length, wf_load(bundle->rest + lane), wf_add(weight_sum, softness));
}

WIDE_INLINE void apply_bundle(float* rows, const blwi_cloth_bundle* bundle, size_t lane, wf pull) {
    wq shares_a[WIDE_ROWS];
    wq shares_b[WIDE_ROWS];
    wf_spread(wf_mul(pull, wf_load(bundle->weight_a + lane)), shares_a);
    wf_spread(wf_mul(pull, wf_load(bundle->weight_b + lane)), shares_b);
    WIDE_UNROLL
    for (size_t quad = 0; quad < WIDE_ROWS; quad++) {
        const row_pointers at_a = pointers_of(rows, bundle->a + lane, quad);
        const row_pointers at_b = pointers_of(rows, bundle->b + lane, quad);
        const wq a = rows_load(at_a);
        const wq b = rows_load(at_b);
        const wq gap = wq_sub(b, a);
        wq_store_rows(at_a.at, wq_mul_add(gap, shares_a[quad], a));
        wq_store_rows(at_b.at, wq_sub(b, wq_mul(gap, shares_b[quad])));
    }
}

/* A bundle is so much work that two stages hide the wait: one bundle is applied while the next is weighed. */
static void sweep_bundles(float* rows, const blwi_cloth_links* list, float softness) {
    const blwi_cloth_bundle* end = list->bundles + list->count;
    wf pulls[GROUPS];
    for (size_t lane = 0; lane < LANES; lane += WIDE) {
        const wf length = wf_sqrt(square_bundle(rows, list->bundles, lane));
        pulls[lane / WIDE] = weigh_bundle(list->bundles, lane, wf_set(softness), length);
    }
    for (const blwi_cloth_bundle* bundle = list->bundles; bundle < end; bundle++) {
        WIDE_UNROLL
        for (size_t lane = 0; lane < LANES; lane += WIDE) {
            const wf length = wf_sqrt(square_bundle(rows, bundle + 1, lane));
            apply_bundle(rows, bundle, lane, pulls[lane / WIDE]);
            pulls[lane / WIDE] = weigh_bundle(bundle + 1, lane, wf_set(softness), length);
        }
    }
}

WIDE_INLINE void point_to_rows(float* first, float* at[WIDE]) {
    WIDE_UNROLL
    for (size_t i = 0; i < WIDE; i++) {
        at[i] = first + i * ROW;
    }
}

/* Moving rows and transposing them is far faster than gathering from cells. */
static void solve_scattered(const cloth_pass* pass) {
    const size_t cell_count = pass->model->cell_count;
    float* position = pass->position;
    float* rows = pass->block->rows;
    float* at[WIDE];
    for (size_t cell = 0; cell < cell_count; cell++) {
        for (size_t lane = 0; lane < LANES; lane += WIDE) {
            const wf3 point = cell_load(position + cell * CELL + lane);
            point_to_rows(rows + (cell * LANES + lane) * ROW, at);
            wf_store_rows(at, (const wf[ROW]){point.x, point.y, point.z, wf_zero()});
        }
    }
    for (size_t kind = 0; kind < BLWI_CLOTH_LINK_KINDS; kind++) {
        if (pass->model->links[kind].count > 0) {
            sweep_bundles(rows, &pass->model->links[kind], pass->lanes->softness[kind][0]);
        }
    }
    for (size_t cell = 0; cell < cell_count; cell++) {
        for (size_t lane = 0; lane < LANES; lane += WIDE) {
            wf columns[ROW];
            point_to_rows(rows + (cell * LANES + lane) * ROW, at);
            wf_load_rows((const float* const*)at, columns);
            cell_store(position + cell * CELL + lane, (wf3){columns[0], columns[1], columns[2]});
        }
    }
}

void WIDE_NAME(blwi_cloth_solve_links)(cloth_pass* pass) {
    if (pass->model->layout == BLWI_CLOTH_SCATTERED) {
        solve_scattered(pass);
        return;
    }
    for (size_t kind = 0; kind < BLWI_CLOTH_LINK_KINDS; kind++) {
        if (pass->model->links[kind].count == 0) {
            continue;
        }
        if (pass->model->layout == BLWI_CLOTH_INSTANCES) {
            sweep_links(pass, kind, true);
        } else {
            sweep_links(pass, kind, false);
        }
    }
}
