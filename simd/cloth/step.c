/* One step of one block. All its substeps run while it is in the cache.
 *
 * Many substeps of one iteration each: Macklin et al., "Small Steps in Physics Simulation", 2019. Tethers: Kim,
 * Chentanez and Mueller, "Long Range Attachments", 2012. */
#include "simd/cloth/cells.h"

/* Past this distance squared, a square could overflow in the next step. */
#define MAX_SQUARE 1e30f

WIDE_INLINE bool all_set(const int32_t masks[LANES]) {
    int32_t all = -1;
    for (size_t lane = 0; lane < LANES; lane++) {
        all &= masks[lane];
    }
    return all != 0;
}

WIDE_INLINE void store_active(const blwi_cloth_lanes* lanes, bool is_full, size_t lane, float* to, wf3 value) {
    if (is_full) {
        cell_store(to, value);
    } else {
        cell_store_where(wi_load(lanes->active + lane), to, value);
    }
}

/* Carries the rotating lanes round with their instances. The first integration would save the start after that. */
static void rotate_cells(const cloth_pass* pass) {
    const blwi_cloth_lanes* lanes = pass->lanes;
    const blwi_cloth_block block = *pass->block;
    const size_t end = pass->model->cell_count * CELL;
    for (size_t cell_at = 0; cell_at < end; cell_at += CELL) {
        for (size_t lane = 0; lane < LANES; lane += WIDE) {
            const size_t at = cell_at + lane;
            const wi rotating = wi_load(lanes->rotating + lane);
            const wf3 position = cell_load(block.position + at);
            cell_store_where(wi_load(lanes->active + lane), block.start + at, position);
            cell_store_where(rotating, block.position + at, rotated(lanes->rotation + lane, position));
            cell_store_where(rotating, block.previous + at,
                             rotated(lanes->rotation + lane, cell_load(block.previous + at)));
        }
    }
}

/* The change of velocity that a flow gives. Pressure pushes along the normal, and friction along the flow. With
 * equal coefficients, drag and lift add up to pure pressure. */
WIDE_INLINE wf3 air_push(const blwi_cloth_forces* forces, bool is_rope, wf3 flow, wf3 direction, wf exposure) {
    const wf speed_square = safe_square(flow);
    const wf3 parallel = wf3_scale(direction, wf_div(wf3_dot(flow, direction), safe_square(direction)));
    const wf3 facing = is_rope ? wf3_sub(flow, parallel) : parallel;
    const wf cosine_square = wf_div(wf3_dot(facing, flow), speed_square);
    const wf along = wf_mul_add(wf_set(forces->drag - forces->lift), cosine_square, wf_set(forces->skin_drag));
    const wf share = wf_mul(wf_mul(exposure, wf_set(forces->half_density)), wf_sqrt(speed_square));
    const wf3 push = add_scaled(wf3_scale(facing, wf_set(forces->lift)), flow, along);
    return wf3_scale(push, wf_min(share, wf_set(forces->max_air_share)));
}

/* The choices that each get a loop of their own. */
typedef struct integration {
    bool is_first; /* It hands the instance's own motion to the particles. */
    bool is_full;
    bool has_air;
    size_t corner_size;
} integration;

/* Writes the next positions over the previous ones, so the present ones stay whole for the normals. */
WIDE_INLINE void integrate_cells(const cloth_pass* pass, integration how) {
    const blwi_cloth_model model = *pass->model;
    const blwi_cloth_forces forces = *pass->forces;
    const blwi_cloth_lanes* lanes = pass->lanes;
    const cloth_view view = {&model, how.corner_size, pass->position, NULL, 0};
    const wf3 gravity = wf3_set(forces.gravity[0], forces.gravity[1], forces.gravity[2]);
    float* previous = pass->previous;
    float* start = lanes->any_rotating ? NULL : pass->block->start;
    /* Backwards, so that it ends with the cells in the cache that the links begin with. */
    for (size_t cell = model.cell_count; cell-- > 0;) {
        for (size_t lane = 0; lane < LANES; lane += WIDE) {
            const size_t at = cell * CELL + lane;
            const wf3 position = cell_load(view.position + at);
            wf3 velocity = wf3_sub(position, cell_load(previous + at));
            if (how.is_first) {
                velocity = add_scaled(cell_load(lanes->velocity_change + lane), velocity,
                                      wf_load(lanes->substep_ratio + lane));
                if (start != NULL) {
                    store_active(lanes, how.is_full, lane, start + at, position);
                }
            }
            wf3 next_velocity = add_scaled(gravity, velocity, wf_set(forces.retention));
            if (how.has_air) {
                const wf3 flow = wf3_sub(cell_load(lanes->air + lane), velocity);
                const wf exposure = wf_load(model.exposures + cell * LANES + lane);
                const wf3 push = air_push(&forces, model.is_rope, flow, view_direction(view, cell, lane), exposure);
                next_velocity = wf3_add(next_velocity, push);
            }
            store_active(lanes, how.is_full, lane, previous + at, wf3_add(position, next_velocity));
        }
    }
}

static void integrate(cloth_pass* pass, bool is_first) {
    const bool is_full = all_set(pass->lanes->active);
    if (pass->forces->has_air && pass->model->corner_size == 1) {
        integrate_cells(pass, (integration){is_first, is_full, true, 1});
    } else if (pass->forces->has_air) {
        integrate_cells(pass, (integration){is_first, true, true, LANES});
    } else if (is_first || !is_full) {
        integrate_cells(pass, (integration){is_first, is_full, false, 1});
    } else {
        integrate_cells(pass, (integration){false, true, false, 1});
    }
    float* next = pass->previous;
    pass->previous = pass->position;
    pass->position = next;
}

static void start_pin_paths(const cloth_pass* pass) {
    for (size_t i = 0; i < pass->model->pinned_cell_count; i++) {
        const float* cell = pass->position + (size_t)pass->model->pinned_cells[i] * CELL;
        for (size_t lane = 0; lane < LANES; lane += WIDE) {
            cell_store_where(wi_load(pass->lanes->active + lane), pass->block->pins[i].from + lane,
                             wf3_snap(cell_load(cell + lane)));
        }
    }
}

static void place_pins(const cloth_pass* pass) {
    const blwi_cloth_model* model = pass->model;
    const bool is_all_pins = model->corner_size == 1 && all_set(pass->lanes->active);
    for (size_t i = 0; i < model->pinned_cell_count; i++) {
        const size_t cell = model->pinned_cells[i];
        for (size_t lane = 0; lane < LANES; lane += WIDE) {
            float* at = pass->position + cell * CELL + lane;
            const wf3 target = path_at(&pass->block->pins[i], lane, pass->remaining);
            if (is_all_pins) {
                cell_store(at, target);
            } else {
                cell_store_where(wi_and_not(wi_load(pass->lanes->active + lane), can_move(pass, cell, lane)), at,
                                 target);
            }
        }
    }
}

static void place_grabs(const cloth_pass* pass) {
    for (size_t i = 0; i < pass->lanes->grab_count; i++) {
        const blwi_cloth_grab* grab = &pass->lanes->grabs[i];
        for (size_t axis = 0; axis < 3; axis++) {
            pass->position[grab->address + axis * LANES] =
                grab->to[axis] + (grab->from[axis] - grab->to[axis]) * pass->remaining;
        }
    }
}

/* The nearest point that is no further than `reach` from the centre. Inactive lanes stay where they are. */
WIDE_INLINE wf3 keep_within(wi active, wf3 point, wf3 centre, wf reach) {
    const wf3 inward = wf3_sub(centre, point);
    const wf excess = wf_sub(wf_set(1.0f), wf_div(reach, safe_length(inward)));
    return add_scaled(point, inward, wf_keep(active, wf_max(excess, wf_zero())));
}

WIDE_INLINE wf3 keep_outside(wi active, wf3 point, wf3 centre, wf radius) {
    const wf3 outward = wf3_sub(point, centre);
    const wf shortfall = wf_sub(wf_div(radius, safe_length(outward)), wf_set(1.0f));
    return add_scaled(point, outward, wf_keep(active, wf_max(shortfall, wf_zero())));
}

static void pull_tethers(const cloth_pass* pass) {
    const blwi_cloth_model model = *pass->model;
    const wf scale = wf_set(pass->forces->tether_scale);
    const int32_t* active = pass->lanes->active;
    float* position = pass->position;
    for (size_t cell = 0; cell < model.cell_count; cell++) {
        for (size_t lane = 0; lane < LANES; lane += WIDE) {
            float* at = position + cell * CELL + lane;
            const wf3 anchor =
                corner_load(position, model.tether_anchors + cell * model.corner_size, model.corner_size, lane);
            const wf reach = wf_mul(wf_load(model.tether_lengths + cell * LANES + lane), scale);
            cell_store(at, keep_within(wi_load(active + lane), cell_load(at), anchor, reach));
        }
    }
}

static void apply_limits(const cloth_pass* pass) {
    for (size_t cell = 0; cell < pass->model->cell_count; cell++) {
        const blwi_cloth_limits* limits = &pass->model->limits[cell];
        const blwi_cloth_animated* target = &pass->block->animated[cell];
        for (size_t lane = 0; lane < LANES; lane += WIDE) {
            float* at = pass->position + cell * CELL + lane;
            const wi active = wi_load(pass->lanes->active + lane);
            const wf3 animated = path_at(&target->position, lane, pass->remaining);
            const wf3 behind = wf3_scale(cell_load(target->normal + lane), wf_load(limits->backstop_depth + lane));
            const wf3 near = keep_within(active, cell_load(at), animated, wf_load(limits->max_distance + lane));
            cell_store(at,
                       keep_outside(active, near, wf3_sub(animated, behind), wf_load(limits->backstop_radius + lane)));
        }
    }
}

/* Puts both arrays back in their places, rounded clear of denormals. */
static void end_step(const cloth_pass* pass, int32_t escaped[LANES]) {
    const cloth_pass last = *pass;
    const blwi_cloth_block block = *pass->block;
    const bool is_full = all_set(last.lanes->active);
    const size_t end = last.model->cell_count * CELL;
    wi safe[LANES / WIDE];
    for (size_t lane = 0; lane < LANES; lane += WIDE) {
        safe[lane / WIDE] = wi_set(-1);
    }
    for (size_t cell_at = 0; cell_at < end; cell_at += CELL) {
        for (size_t lane = 0; lane < LANES; lane += WIDE) {
            const size_t at = cell_at + lane;
            const wf3 position = wf3_snap(cell_load(last.position + at));
            const wf3 previous = wf3_snap(cell_load(last.previous + at));
            store_active(last.lanes, is_full, lane, block.position + at, position);
            store_active(last.lanes, is_full, lane, block.previous + at, previous);
            safe[lane / WIDE] = wi_and(safe[lane / WIDE], wf_less(wf3_dot(position, position), wf_set(MAX_SQUARE)));
        }
    }
    for (size_t lane = 0; lane < LANES; lane += WIDE) {
        wi_store(escaped + lane, wi_and_not(wi_load(last.lanes->active + lane), safe[lane / WIDE]));
    }
}

/* Spreads the fetching of the next block evenly over this one's links. */
static size_t fetch_step(const cloth_pass* pass) {
    size_t links = 1;
    for (size_t kind = 0; kind < BLWI_CLOTH_LINK_KINDS; kind++) {
        links += pass->model->links[kind].count;
    }
    return pass->block->next_bytes / links / pass->forces->substeps;
}

static void step(const blwi_cloth_model* model, const blwi_cloth_block* block, const blwi_cloth_forces* forces,
                 const blwi_cloth_lanes* lanes, int32_t escaped[LANES]) {
    cloth_pass pass = {model, block, forces, lanes, block->position, block->previous, 1.0f, block->next, 0};
    pass.fetch_step = fetch_step(&pass);
    if (lanes->any_rotating) {
        rotate_cells(&pass);
    }
    start_pin_paths(&pass);
    for (uint32_t left = forces->substeps; left-- > 0;) {
        pass.remaining = (float)left / (float)forces->substeps;
        integrate(&pass, left + 1 == forces->substeps);
        place_pins(&pass);
        place_grabs(&pass);
        if (model->tether_anchors != NULL) {
            pull_tethers(&pass);
        }
        WIDE_NAME(blwi_cloth_solve_links)(&pass);
        place_grabs(&pass);
        if (model->limits != NULL) {
            apply_limits(&pass);
        }
        WIDE_NAME(blwi_cloth_collide)(&pass);
    }
    end_step(&pass, escaped);
}

const blwi_cloth_kernels WIDE_NAME(blwi_cloth) = {.step = step, .write = WIDE_NAME(blwi_cloth_write)};
