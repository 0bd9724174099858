/* One step of one block. All its substeps run while it is in the cache. Its lanes begin together, and each stops when
 * it has had its own count.
 *
 * Many substeps of one iteration each: Macklin et al., "Small Steps in Physics Simulation", 2019. */
#include "simd/cloth/cells.h"

/* Past this distance squared, a square could overflow in the next step. */
#define MAX_SQUARE 1e30f

/* A cloth that no link moves further than this in a pass has relaxed. */
#define RELAXED_MOVE 5e-4f

enum {
    MAX_RELAXING_PASSES = 48
};

/* Chooses the lanes, and sets each `left` substeps before its step's end. */
WIDE_INLINE void set_lanes(cloth_pass* pass, size_t lane, wi active, wf left) {
    wi_store(pass->active + lane, active);
    wi_store(pass->ending + lane, wi_and(active, wf_less_equal(left, wf_zero())));
    wf_store(pass->remaining + lane, wf_mul(left, wf_load(pass->lanes->substep_share + lane)));
    pass->is_full = (lane == 0 || pass->is_full) && wi_all(active);
}

static void begin_substep(cloth_pass* pass, int32_t index, bool may_run_over) {
    pass->index = index;
    for (size_t lane = 0; lane < LANES; lane += WIDE) {
        const wi left = wi_sub(wi_load(pass->lanes->substep_count + lane), wi_set(index + 1));
        const wf over = may_run_over ? wf_sub(wf_set(1.0f), wf_load(pass->lanes->first_share + lane)) : wf_zero();
        set_lanes(pass, lane, wi_not(wi_is_negative(left)), wf_sub(wf_from_int(left), over));
    }
}

/* Carries the rotating lanes round with their instances, once their start is saved. */
static void rotate_cells(const cloth_pass* pass) {
    const blwi_cloth_lanes* lanes = pass->lanes;
    const blwi_cloth_block block = *pass->block;
    const size_t end = pass->model->cell_count * CELL;
    for (size_t lane = 0; lane < LANES; lane += WIDE) {
        const wi rotating = wi_load(lanes->rotating + lane);
        const float* rotation = lanes->rotation + lane;
        for (size_t at = lane; at < end; at += CELL) {
            const wf3 position = cell_load(block.position + at);
            cell_store_where(rotating, block.start + at, position);
            cell_store_where(rotating, block.position + at, rotated(rotation, position));
            cell_store_where(rotating, block.previous + at, rotated(rotation, cell_load(block.previous + at)));
        }
    }
}

static void start_pin_paths(const cloth_pass* pass) {
    for (size_t i = 0; i < pass->model->pinned_cell_count; i++) {
        const float* cell = pass->position + (size_t)pass->model->pinned_cells[i] * CELL;
        for (size_t lane = 0; lane < LANES; lane += WIDE) {
            cell_store_where(wi_load(pass->active + lane), pass->block->pins[i].from + lane,
                             wf3_snap(cell_load(cell + lane)));
        }
    }
}

static void place_pins(const cloth_pass* pass) {
    const blwi_cloth_model* model = pass->model;
    const bool is_all_pins = model->corner_size == 1 && pass->is_full;
    for (size_t i = 0; i < model->pinned_cell_count; i++) {
        const size_t cell = model->pinned_cells[i];
        for (size_t lane = 0; lane < LANES; lane += WIDE) {
            float* at = pass->position + cell * CELL + lane;
            const wf3 target = path_at(pass, &pass->block->pins[i], lane);
            if (is_all_pins) {
                cell_store(at, target);
            } else {
                cell_store_where(wi_and_not(wi_load(pass->active + lane), can_move(pass, cell, lane)), at, target);
            }
        }
    }
}

/* After a partial substep, pins are exactly on their paths, and have their paths' velocities. */
static void correct_pins(const cloth_pass* pass) {
    for (size_t i = 0; i < pass->model->pinned_cell_count; i++) {
        const size_t cell = pass->model->pinned_cells[i];
        for (size_t lane = 0; lane < LANES; lane += WIDE) {
            const wi pinned = wi_and_not(is_partial(pass->lanes, lane), can_move(pass, cell, lane));
            const wf3 target = path_at(pass, &pass->block->pins[i], lane);
            cell_store_where(pinned, pass->position + cell * CELL + lane, target);
            cell_store_where(pinned, pass->previous + cell * CELL + lane,
                             wf3_sub(target, path_velocity(pass, &pass->block->pins[i], lane)));
        }
    }
}

static void place_grabs(const cloth_pass* pass) {
    for (size_t i = 0; i < pass->lanes->grab_count; i++) {
        const blwi_cloth_grab* grab = &pass->lanes->grabs[i];
        const size_t lane = grab->address % LANES;
        for (size_t axis = 0; axis < 3 && pass->active[lane] != 0; axis++) {
            pass->position[grab->address + axis * LANES] =
                grab->to[axis] + (grab->from[axis] - grab->to[axis]) * pass->remaining[lane];
        }
    }
}

static void solve_tethers_and_links(cloth_pass* pass) {
    if (pass->model->tether_anchors != NULL) {
        WIDE_NAME(blwi_cloth_pull_tethers)(pass);
    }
    WIDE_NAME(blwi_cloth_solve_links)(pass);
}

/* Colliders come last, so that no particle is left inside one. */
static void solve_limits_and_colliders(const cloth_pass* pass) {
    if (pass->model->limits != NULL) {
        WIDE_NAME(blwi_cloth_apply_limits)(pass);
    }
    if (pass->forces->collider_count > 0) {
        /* A limit may have pulled particles deep inside, which their links should not answer for. */
        if (pass->model->limits != NULL && pass->forces->collides_edges) {
            WIDE_NAME(blwi_cloth_collide)(pass);
        }
        WIDE_NAME(blwi_cloth_collide_links)(pass);
        WIDE_NAME(blwi_cloth_collide)(pass);
    }
}

/* to = a - b, or a alone, in the active lanes. */
static void assign_cells(const cloth_pass* pass, float* to, const float* a, const float* b) {
    for (size_t lane = 0; lane < LANES; lane += WIDE) {
        const wi active = wi_load(pass->active + lane);
        for (size_t at = lane; at < pass->model->cell_count * CELL; at += CELL) {
            cell_store_where(active, to + at,
                             b != NULL ? wf3_sub(cell_load(a + at), cell_load(b + at)) : cell_load(a + at));
        }
    }
}

/* Leaves only the instances that the links have just moved active. */
static void drop_relaxed(cloth_pass* pass) {
    int32_t moved[LANES];
    for (size_t lane = 0; lane < LANES; lane += WIDE) {
        wf most = wf_zero();
        for (size_t at = lane; at < pass->model->cell_count * CELL; at += CELL) {
            most = wf_max(safe_square(wf3_sub(cell_load(pass->position + at), cell_load(pass->previous + at))), most);
        }
        wi_store(moved + lane, wf_greater(most, wf_set(RELAXED_MOVE * RELAXED_MOVE)));
    }
    keep_instances(pass, moved);
}

/* A cloth that jumped into another pose meets its constraints before the step, where that gives it no velocity. */
static void relax(cloth_pass pass) {
    const blwi_cloth_lanes* lanes = pass.lanes;
    for (size_t lane = 0; lane < LANES; lane += WIDE) {
        const wf whole = wf_from_int(wi_sub(wi_load(lanes->substep_count + lane), wi_set(1)));
        set_lanes(&pass, lane, wi_load(lanes->relaxing + lane), wf_add(whole, wf_load(lanes->first_share + lane)));
    }
    float* velocities = pass.block->start;
    const float no_time[LANES] = {0};
    pass.substep_share = no_time;
    pass.fetch_step = 0;
    assign_cells(&pass, velocities, pass.position, pass.previous);
    cloth_pass unsettled = pass;
    for (int i = 0; i < MAX_RELAXING_PASSES && any_set(unsettled.active); i++) {
        assign_cells(&unsettled, pass.previous, pass.position, NULL);
        solve_limits_and_colliders(&unsettled);
        assign_cells(&unsettled, pass.previous, pass.position, NULL);
        solve_tethers_and_links(&unsettled);
        drop_relaxed(&unsettled);
    }
    assign_cells(&pass, pass.previous, pass.position, NULL);
    solve_limits_and_colliders(&pass);
    assign_cells(&pass, pass.previous, pass.position, velocities);
}

static void run_substep(cloth_pass* pass, cloth_pair_lists* pairs) {
    const bool is_hinged = any_set(pass->lanes->hinged);
    cloth_spin spin;
    WIDE_NAME(blwi_cloth_integrate)(pass);
    place_pins(pass);
    place_grabs(pass);
    if (is_hinged) {
        WIDE_NAME(blwi_cloth_measure_spin)(pass, &spin);
    }
    solve_tethers_and_links(pass);
    if (is_hinged) {
        WIDE_NAME(blwi_cloth_restore_spin)(pass, &spin);
    }
    if (pass->forces->self_distance > 0) {
        WIDE_NAME(blwi_cloth_collide_self)(pass, pairs);
    }
    place_grabs(pass);
    solve_limits_and_colliders(pass);
}

/* Puts the ending lanes of both arrays back in their places, rounded clear of denormals. */
static void end_lanes(const cloth_pass* pass, int32_t escaped[LANES]) {
    const blwi_cloth_block block = *pass->block;
    const float* last_position = pass->position;
    const float* last_previous = pass->previous;
    const size_t end = pass->model->cell_count * CELL;
    for (size_t lane = 0; lane < LANES; lane += WIDE) {
        const wi ending = wi_load(pass->ending + lane);
        const bool is_full = wi_all(ending);
        wi safe = wi_set(-1);
        for (size_t at = lane; at < end; at += CELL) {
            const wf3 position = wf3_snap(cell_load(last_position + at));
            const wf3 previous = wf3_snap(cell_load(last_previous + at));
            if (is_full) {
                cell_store(block.position + at, position);
                cell_store(block.previous + at, previous);
            } else {
                cell_store_where(ending, block.position + at, position);
                cell_store_where(ending, block.previous + at, previous);
            }
            safe = wi_and(safe, wf_less(wf3_dot(position, position), wf_set(MAX_SQUARE)));
        }
        wi_store(escaped + lane, wi_or(wi_load(escaped + lane), wi_and_not(ending, safe)));
    }
}

/* Spreads the fetching of the next block evenly over this one's links. */
static size_t fetch_step(const cloth_pass* pass, int32_t substeps) {
    size_t links = 1;
    for (size_t kind = 0; kind < BLWI_CLOTH_LINK_KINDS; kind++) {
        links += pass->model->links[kind].count;
    }
    return pass->block->next_bytes / links / (size_t)substeps;
}

static void step(const blwi_cloth_model* model, const blwi_cloth_block* block, const blwi_cloth_forces* forces,
                 const blwi_cloth_lanes* lanes, int32_t escaped[LANES]) {
    int32_t substeps = 0;
    bool any_partial = false;
    for (size_t lane = 0; lane < LANES; lane++) {
        substeps = lanes->substep_count[lane] > substeps ? lanes->substep_count[lane] : substeps;
        any_partial = any_partial || (lanes->substep_count[lane] > 0 && lanes->first_share[lane] < 1);
        escaped[lane] = 0;
    }
    if (substeps == 0) {
        return;
    }
    cloth_pass pass = {model,
                       block,
                       forces,
                       lanes,
                       block->position,
                       block->previous,
                       .substep_share = lanes->substep_share,
                       .fetch = block->next};
    pass.fetch_step = fetch_step(&pass, substeps);
    begin_substep(&pass, 0, true);
    if (any_set(lanes->rotating)) {
        rotate_cells(&pass);
    }
    start_pin_paths(&pass);
    if (model->limits != NULL) {
        WIDE_NAME(blwi_cloth_prepare_limits)(&pass);
    }
    if (any_set(lanes->relaxing)) {
        relax(pass);
    }
    cloth_pair_lists pairs = {0};
    for (int32_t index = 0; index < substeps; index++) {
        begin_substep(&pass, index, index == 0);
        run_substep(&pass, &pairs);
        if (index == 0 && any_partial) {
            WIDE_NAME(blwi_cloth_shorten_substep)(&pass);
            begin_substep(&pass, 0, false);
            correct_pins(&pass);
        }
        if (any_set(pass.ending)) {
            end_lanes(&pass, escaped);
        }
    }
}

const blwi_cloth_kernels WIDE_NAME(blwi_cloth) = {
    .step = step, .fade = WIDE_NAME(blwi_cloth_fade_cells), .write = WIDE_NAME(blwi_cloth_write)};
