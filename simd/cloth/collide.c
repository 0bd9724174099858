/* Pushes a block's particles out of its colliders, with friction. */
#include "simd/cloth/cells.h"

enum {
    MAX_EXTRA_ROUNDS = 8
};

/* A particle less deep than this is outside, as far as the extra rounds care. */
#define SETTLED_DEPTH 1e-4f

/* Gives a particle on a capsule's very axis a direction to leave by. */
#define AXIS_NUDGE 0x1p-30f

/* One collider in the lanes from `lane` on. */
typedef struct collider_lanes {
    wi present;
    const cloth_pass* pass;
    const blwi_cloth_collider* collider;
    size_t lane;
    float min_depth;
} collider_lanes;

typedef struct contact {
    wi touching;
    wf3 normal;
    wf depth;
    wf3 surface_velocity;
} contact;

WIDE_INLINE wf3 path_velocity(const collider_lanes* from, const blwi_cloth_path* path) {
    const wf3 travel = wf3_sub(cell_load(path->to + from->lane), cell_load(path->from + from->lane));
    return wf3_scale(travel, wf_set(1.0f / (float)from->pass->forces->substeps));
}

/* Only the part of the push that stops an approach becomes velocity, so a particle found deep inside is not
 * thrown out. That part is also what presses for friction. */
WIDE_INLINE void resolve(const collider_lanes* against, size_t cell, contact hit) {
    const size_t address = cell * CELL + against->lane;
    float* position_at = against->pass->position + address;
    float* previous_at = against->pass->previous + address;
    const wf3 position = cell_load(position_at);
    const wf3 previous = cell_load(previous_at);
    const wf3 velocity = wf3_sub(wf3_sub(position, previous), hit.surface_velocity);
    const wf approach = wf_negate(wf3_dot(velocity, hit.normal));
    const wf pressed = wf_clamp(approach, wf_zero(), hit.depth);

    const wf3 sliding = add_scaled(velocity, hit.normal, approach);
    const wf grip = wf_mul(wf_load(against->collider->friction + against->lane), pressed);
    const wf stopped = wf_min(wf_div(grip, safe_length(sliding)), wf_set(1.0f));

    const wi moved = wi_and(hit.touching, can_move(against->pass, cell, against->lane));
    const wf3 pushed = wf3_sub(add_scaled(position, hit.normal, hit.depth), wf3_scale(sliding, stopped));
    cell_store(position_at, wf3_select(moved, pushed, position));
    cell_store(previous_at, wf3_select(moved, add_scaled(previous, hit.normal, wf_sub(hit.depth, pressed)), previous));
}

/* These two give the lanes in which they moved a particle. */
static wi collide_with_capsule(const collider_lanes* capsule) {
    const cloth_pass* pass = capsule->pass;
    const wf3 a = path_at(&capsule->collider->a, capsule->lane, pass->remaining);
    const wf3 axis = wf3_sub(path_at(&capsule->collider->b, capsule->lane, pass->remaining), a);
    const wf3 projector = wf3_scale(axis, wf_div(wf_set(1.0f), safe_square(axis)));
    const wf3 a_velocity = path_velocity(capsule, &capsule->collider->a);
    const wf3 axis_velocity = wf3_sub(path_velocity(capsule, &capsule->collider->b), a_velocity);
    const wf radius = wf_load(capsule->collider->radius + capsule->lane);
    const wf reach = wf_max(wf_sub(radius, wf_set(capsule->min_depth)), wf_zero());
    const wf reach_square = wf_keep(capsule->present, wf_mul(reach, reach));
    const float* position = pass->position + capsule->lane;
    const size_t cell_count = pass->model->cell_count;
    wi moved = wi_set(0);
    for (size_t cell = 0; cell < cell_count; cell++) {
        const wf3 from_a = wf3_sub(cell_load(position + cell * CELL), a);
        const wf along = wf_clamp(wf3_dot(from_a, projector), wf_zero(), wf_set(1.0f));
        wf3 outward = wf3_sub(from_a, wf3_scale(axis, along));
        const wi touching = wf_less(wf3_dot(outward, outward), reach_square);
        if (WIDE_RARELY(wi_any(touching))) {
            outward.y = wf_add(outward.y, wf_set(AXIS_NUDGE));
            const wf distance = safe_length(outward);
            const wf3 normal = wf3_scale(outward, wf_div(wf_set(1.0f), distance));
            resolve(
                capsule, cell,
                (contact){touching, normal, wf_sub(radius, distance), add_scaled(a_velocity, axis_velocity, along)});
            moved = wi_or(moved, wi_and(touching, can_move(pass, cell, capsule->lane)));
        }
    }
    return moved;
}

static wi collide_with_plane(const collider_lanes* plane) {
    const cloth_pass* pass = plane->pass;
    const wf3 point = path_at(&plane->collider->a, plane->lane, pass->remaining);
    const wf3 facing = path_at(&plane->collider->b, plane->lane, pass->remaining);
    const wf3 normal = wf3_scale(facing, wf_div(wf_set(1.0f), safe_length(facing)));
    const wf3 velocity = path_velocity(plane, &plane->collider->a);
    const wf level = wf_add(wf3_dot(point, normal), wf_load(plane->collider->radius + plane->lane));
    const wf min_depth = wf_set(plane->min_depth);
    const wi present = plane->present;
    const float* position = pass->position + plane->lane;
    const size_t cell_count = pass->model->cell_count;
    wi moved = wi_set(0);
    for (size_t cell = 0; cell < cell_count; cell++) {
        const wf depth = wf_sub(level, wf3_dot(cell_load(position + cell * CELL), normal));
        const wi touching = wi_and(present, wf_greater(depth, min_depth));
        if (wi_any(touching)) {
            resolve(plane, cell, (contact){touching, normal, depth, velocity});
            moved = wi_or(moved, wi_and(touching, can_move(pass, cell, plane->lane)));
        }
    }
    return moved;
}

/* Gives the lanes in which a collider after the first moved a particle, perhaps into an earlier one. */
static wi collide_once(const cloth_pass* pass, size_t lane, wi active, float min_depth) {
    wi disturbed = wi_set(0);
    for (size_t i = 0; i < pass->forces->collider_count; i++) {
        const blwi_cloth_collider* collider = &pass->block->colliders[i];
        const wi kind = wi_and(wi_load(collider->kind + lane), active);
        const collider_lanes capsule = {wi_equal(kind, wi_set(BLWI_CLOTH_CAPSULE)), pass, collider, lane, min_depth};
        const collider_lanes plane = {wi_equal(kind, wi_set(BLWI_CLOTH_PLANE)), pass, collider, lane, min_depth};
        const wi by_capsule = wi_any(capsule.present) ? collide_with_capsule(&capsule) : wi_set(0);
        const wi by_plane = wi_any(plane.present) ? collide_with_plane(&plane) : wi_set(0);
        disturbed = i > 0 ? wi_or(disturbed, wi_or(by_capsule, by_plane)) : disturbed;
    }
    return disturbed;
}

/* The step's last substep goes round again where colliders overlap. */
void WIDE_NAME(blwi_cloth_collide)(const cloth_pass* pass) {
    const int extra_rounds = pass->remaining > 0 ? 0 : MAX_EXTRA_ROUNDS;
    for (size_t lane = 0; lane < LANES; lane += WIDE) {
        wi disturbed = collide_once(pass, lane, wi_load(pass->lanes->active + lane), 0.0f);
        for (int round = 0; round < extra_rounds && wi_any(disturbed); round++) {
            disturbed = collide_once(pass, lane, disturbed, SETTLED_DEPTH);
        }
    }
}
