/* Moves a block's particles by their velocities, gravity and the air. */
#include "simd/cloth/cells.h"

/* 2^32 over the plastic number and over its square. Their multiples, as pairs, cover a square evenly. */
#define MOVE_SEQUENCE (-1052792663)
#define SHORTEN_SEQUENCE (-1847521883)

#define EXPONENT_BITS 0x7F800000

/* A velocity is a difference of two positions, so a change of under half their ulp would be rounded away every time:
 * gravity in a short substep, or the damping of a slow cloth. An offset of up to half an ulp, which is spread evenly
 * over successive substeps, makes the rounding right on average. This gives it, over the position's power of two. */
WIDE_INLINE wf dither_for(const cloth_pass* pass, size_t lane, int32_t sequence) {
    const wi count = wi_add(wi_load(pass->lanes->substeps_done + lane), wi_set(pass->index));
    return wf_mul(wf_from_int(wi_mul(count, wi_set(sequence))), wf_set(0x1p-55f));
}

WIDE_INLINE wf3 add_dithered(wf3 position, wf3 change, wf dither) {
    const wi bits = wi_set(EXPONENT_BITS);
    const wf3 power = {wf_keep(bits, position.x), wf_keep(bits, position.y), wf_keep(bits, position.z)};
    return wf3_add(position, add_scaled(change, power, dither));
}

/* The change of velocity that a flow gives. Pressure pushes along the normal, and friction along the flow. With
 * equal coefficients, drag and lift add up to pure pressure. */
WIDE_INLINE wf3 air_push(const blwi_cloth_forces* forces, bool is_rope, wf3 flow, wf3 direction, wf exposure) {
    const wf speed_square = safe_square(flow);
    const wf3 parallel = wf3_scale(direction, wf_div(wf3_dot(flow, direction), safe_square(direction)));
    const wf3 facing = is_rope ? wf3_sub(flow, parallel) : parallel;
    wf along = wf_set(forces->skin_drag);
    if (forces->drag != forces->lift) {
        const wf cosine_square = wf_div(wf3_dot(facing, flow), speed_square);
        along = wf_mul_add(wf_set(forces->drag - forces->lift), cosine_square, along);
    }
    const wf share = wf_mul(exposure, wf_sqrt(speed_square));
    const wf3 push = add_scaled(wf3_scale(facing, wf_set(forces->lift)), flow, along);
    return wf3_scale(push, wf_min(share, wf_set(forces->max_air_share)));
}

/* The choices that each get a loop of their own. */
typedef struct integration {
    bool is_first; /* It hands the instance's own motion to the particles. */
    bool is_full;
    bool has_air;
    bool is_dithered;
    size_t corner_size;
} integration;

/* Rotating lanes have saved their start already. A partial substep borrows the array for its first velocity. */
WIDE_INLINE void save_start(const cloth_pass* pass, size_t lane, float* start, wf3 position, wf3 velocity) {
    const wi partial = is_partial(pass->lanes, lane);
    const wi saving = wi_and_not(wi_load(pass->active + lane), wi_load(pass->lanes->rotating + lane));
    cell_store_where(wi_or(saving, partial), start, wf3_select(partial, velocity, position));
}

/* Writes the next positions over the previous ones, so the present ones stay whole for the normals. */
WIDE_INLINE void integrate_lanes(const cloth_pass* pass, integration how, size_t lane) {
    const blwi_cloth_model model = *pass->model;
    const blwi_cloth_forces forces = *pass->forces;
    const blwi_cloth_lanes* lanes = pass->lanes;
    const cloth_view view = {&model, how.corner_size, pass->position, NULL, 0};
    const wf3 gravity = cell_load(lanes->gravity + lane);
    const wf retention = wf_load(lanes->retention + lane);
    const wi dithered = wi_or(wi_mask(how.is_first), wi_load(lanes->fine + lane));
    const wf dither = wf_keep(dithered, dither_for(pass, lane, MOVE_SEQUENCE));
    const bool is_plain = how.is_full && !wi_any(wi_or(is_partial(lanes, lane), wi_load(lanes->rotating + lane)));
    float* previous = pass->previous;
    float* start = pass->block->start;
    /* Backwards, so that it ends with the cells in the cache that the links begin with. */
    for (size_t cell = model.cell_count; cell-- > 0;) {
        const size_t at = cell * CELL + lane;
        const wf3 position = cell_load(view.position + at);
        wf3 velocity = wf3_sub(position, cell_load(previous + at));
        if (how.is_first) {
            velocity =
                add_scaled(cell_load(lanes->velocity_change + lane), velocity, wf_load(lanes->substep_ratio + lane));
            if (is_plain) {
                cell_store(start + at, position);
            } else {
                save_start(pass, lane, start + at, position, velocity);
            }
        }
        wf3 next_velocity = add_scaled(gravity, velocity, retention);
        if (how.has_air) {
            const wf3 flow = wf3_sub(cell_load(lanes->air + lane), velocity);
            const wf exposure =
                wf_mul(wf_load(model.exposures + cell * LANES + lane), wf_load(lanes->half_density + lane));
            const wf3 push = air_push(&forces, model.is_rope, flow, view_direction(view, cell, lane), exposure);
            next_velocity = wf3_add(next_velocity, push);
        }
        const wf3 next =
            how.is_dithered ? add_dithered(position, next_velocity, dither) : wf3_add(position, next_velocity);
        if (how.is_full) {
            cell_store(previous + at, next);
        } else {
            cell_store_where(wi_load(pass->active + lane), previous + at, next);
        }
    }
}

void WIDE_NAME(blwi_cloth_integrate)(cloth_pass* pass) {
    const bool is_first = pass->index == 0;
    const bool is_dithered = is_first || any_set(pass->lanes->fine);
    const bool has_air = pass->forces->has_air;
    const bool is_simple = !is_dithered && pass->is_full;
    for (size_t lane = 0; lane < LANES; lane += WIDE) {
        if (has_air && pass->model->corner_size != 1) {
            integrate_lanes(pass, (integration){is_first, true, true, is_dithered, LANES}, lane);
        } else if (has_air && is_simple) {
            integrate_lanes(pass, (integration){false, true, true, false, 1}, lane);
        } else if (has_air) {
            integrate_lanes(pass, (integration){is_first, pass->is_full, true, true, 1}, lane);
        } else if (is_simple) {
            integrate_lanes(pass, (integration){false, true, false, false, 1}, lane);
        } else {
            integrate_lanes(pass, (integration){is_first, pass->is_full, false, true, 1}, lane);
        }
    }
    float* next = pass->previous;
    pass->previous = pass->position;
    pass->position = next;
}

/* Takes the partial lanes back to a share of the way through their first substep, in position and in velocity. */
void WIDE_NAME(blwi_cloth_shorten_substep)(const cloth_pass* pass) {
    const blwi_cloth_lanes* lanes = pass->lanes;
    const size_t end = pass->model->cell_count * CELL;
    float* position = pass->position;
    float* previous = pass->previous;
    float* start = pass->block->start;
    for (size_t lane = 0; lane < LANES; lane += WIDE) {
        const wi partial = is_partial(lanes, lane);
        const wi rotating = wi_load(lanes->rotating + lane);
        const wf share = wf_load(lanes->first_share + lane);
        const wf dither = dither_for(pass, lane, SHORTEN_SEQUENCE);
        for (size_t at = lane; at < end; at += CELL) {
            const wf3 before = cell_load(previous + at);
            const wf3 first_velocity = cell_load(start + at);
            const wf3 move = wf3_sub(cell_load(position + at), before);
            const wf3 velocity = add_scaled(first_velocity, wf3_sub(move, first_velocity), share);
            const wf3 after = add_dithered(before, wf3_scale(move, share), dither);
            const wf3 unrotated =
                wi_any(rotating) ? wf3_select(rotating, rotated_back(lanes->rotation + lane, before), before) : before;
            cell_store_where(partial, start + at, wf3_snap(unrotated));
            cell_store_where(partial, position + at, after);
            cell_store_where(partial, previous + at, add_dithered(after, wf3_scale(velocity, wf_set(-1.0f)), dither));
        }
    }
}
