/* Pushes a block's particles out of its colliders, with friction.
 *
 * Most particles are far from most capsules, and no CPU can guess which. So cells are grouped in boxes, and the boxes
 * and then the cells that touch a capsule are listed with no branch. */
#include "simd/cloth/contact.h"

enum {
    MAX_EXTRA_ROUNDS = 8,
    BOX_CELLS = 4,
    RUN_BOXES = 32,
    RUN_CELLS = RUN_BOXES * BOX_CELLS
};

/* A particle less deep than this is outside, as far as the extra rounds care. */
#define SETTLED_DEPTH 1e-4f

/* As many cells, in a group of lanes, as have their boxes on the stack. */
typedef struct cell_run {
    box boxes[RUN_BOXES];
    const cloth_pass* pass;
    float* position; /* Of the first cell. */
    float* previous;
    size_t first, count, lane;
    float min_depth;
    bool has_boxes;
} cell_run;

/* The run's last cell stands for those past it. */
WIDE_INLINE size_t cell_in_box(size_t cell_count, size_t box_index, size_t i) {
    const size_t cell = box_index * BOX_CELLS + i;
    return cell < cell_count ? cell : cell_count - 1;
}

static void find_boxes(cell_run* run) {
    const float* position = run->position;
    const size_t count = run->count;
    for (size_t index = 0; index * BOX_CELLS < count; index++) {
        const wf3 first = cell_load(position + index * BOX_CELLS * CELL);
        box bounds = {first, first};
        WIDE_UNROLL
        for (size_t i = 1; i < BOX_CELLS; i++) {
            const wf3 point = cell_load(position + cell_in_box(count, index, i) * CELL);
            bounds = (box){lower_of(bounds.low, point), higher_of(bounds.high, point)};
        }
        run->boxes[index] = bounds;
    }
    run->has_boxes = true;
}

/* Gives the lanes in which it moved the particle. */
WIDE_INLINE wi push_out(cell_run* run, size_t cell, wi touching, response by) {
    const wi moved = wi_and(touching, can_move(run->pass, run->first + cell, run->lane));
    const wf3 position = cell_load(run->position + cell * CELL);
    const wf3 previous = cell_load(run->previous + cell * CELL);
    const wf3 pushed = wf3_select(moved, wf3_add(position, by.push), position);
    cell_store(run->position + cell * CELL, pushed);
    cell_store(run->previous + cell * CELL, wf3_select(moved, wf3_add(previous, by.previous_push), previous));
    if (run->has_boxes) {
        box* bounds = &run->boxes[cell / BOX_CELLS];
        *bounds = (box){lower_of(bounds->low, pushed), higher_of(bounds->high, pushed)};
    }
    return moved;
}

WIDE_INLINE wi is_inside(nearest_sphere sphere, wf min_depth) {
    const wf reach = wf_max(wf_sub(sphere.radius, min_depth), wf_zero());
    return wf_less(wf3_dot(sphere.outward, sphere.outward), wf_mul(reach, reach));
}

WIDE_INLINE wi collide_with_capsule(cell_run* run, const capsule* shape, bool is_tapered) {
    const float* position = run->position;
    const size_t count = run->count;
    const wf min_depth = wf_set(run->min_depth);
    /* A lane that its own box rules out stays out, so that rounding cannot make it depend on its neighbours. */
    wi near[RUN_BOXES];
    uint32_t boxes[RUN_BOXES];
    size_t box_count = 0;
    for (uint32_t index = 0; index * BOX_CELLS < count; index++) {
        near[index] = wi_and(shape->present, boxes_overlap(run->boxes[index], shape->bounds));
        boxes[box_count] = index;
        box_count += wi_any(near[index]);
    }
    uint32_t cells[RUN_CELLS];
    size_t cell_count = 0;
    for (size_t b = 0; b < box_count; b++) {
        WIDE_UNROLL
        for (size_t i = 0; i < BOX_CELLS; i++) {
            const size_t cell = cell_in_box(count, boxes[b], i);
            const nearest_sphere sphere = find_sphere(shape, is_tapered, cell_load(position + cell * CELL));
            cells[cell_count] = (uint32_t)cell;
            cell_count +=
                (size_t)wi_any(wi_and(near[boxes[b]], is_inside(sphere, min_depth))) & (cell % BOX_CELLS == i);
        }
    }
    wi moved = wi_set(0);
    for (size_t i = 0; i < cell_count; i++) {
        const size_t cell = cells[i];
        const wf3 point = cell_load(position + cell * CELL);
        const nearest_sphere sphere = find_sphere(shape, is_tapered, point);
        const wf3 velocity = wf3_sub(point, cell_load(run->previous + cell * CELL));
        const wf3 relative = relative_velocity(shape, sphere, velocity);
        /* A particle that has passed the centre leaves on the side that it came from. */
        const wf3 before = wf3_sub(sphere.outward, relative);
        const wi has_passed = wf_less(wf3_dot(before, sphere.outward), wf_zero());
        const contact hit = sphere_contact(sphere, relative, wf3_select(has_passed, before, sphere.outward));
        const wi touching = wi_and(near[cell / BOX_CELLS], is_inside(sphere, min_depth));
        moved = wi_or(moved, push_out(run, cell, touching, respond(hit, shape->friction)));
    }
    return moved;
}

static wi collide_with_capsules(cell_run* run, const blwi_cloth_collider* collider, wi present) {
    if (!run->has_boxes) {
        find_boxes(run);
    }
    const capsule shape = capsule_of(run->pass, collider, run->lane, present);
    return shape.is_tapered ? collide_with_capsule(run, &shape, true) : collide_with_capsule(run, &shape, false);
}

static wi collide_with_planes(cell_run* run, const blwi_cloth_collider* plane, wi present) {
    const cloth_pass* pass = run->pass;
    const wf3 normal = unit_of(path_at(pass, &plane->b, run->lane));
    const wf3 velocity = path_velocity(pass, &plane->a, run->lane);
    const wf level = wf_add(wf3_dot(path_at(pass, &plane->a, run->lane), normal), wf_load(plane->radius + run->lane));
    const wf friction = wf_load(plane->friction + run->lane);
    const wf min_depth = wf_set(run->min_depth);
    wi moved = wi_set(0);
    for (size_t cell = 0; cell < run->count; cell++) {
        const wf3 point = cell_load(run->position + cell * CELL);
        const wf depth = wf_sub(level, wf3_dot(point, normal));
        const wi touching = wi_and(present, wf_greater(depth, min_depth));
        if (wi_any(touching)) {
            const wf3 relative = wf3_sub(wf3_sub(point, cell_load(run->previous + cell * CELL)), velocity);
            moved = wi_or(moved, push_out(run, cell, touching, respond((contact){normal, depth, relative}, friction)));
        }
    }
    return moved;
}

/* Gives the lanes in which a collider after the first moved a particle, perhaps into an earlier one. */
static wi collide_once(cell_run* run, wi active) {
    wi disturbed = wi_set(0);
    for (size_t i = 0; i < run->pass->forces->collider_count; i++) {
        const blwi_cloth_collider* collider = &run->pass->block->colliders[i];
        const wi capsules = lanes_of_kind(collider, run->lane, active, BLWI_CLOTH_CAPSULE);
        const wi planes = lanes_of_kind(collider, run->lane, active, BLWI_CLOTH_PLANE);
        const wi by_capsule = wi_any(capsules) ? collide_with_capsules(run, collider, capsules) : wi_set(0);
        const wi by_plane = wi_any(planes) ? collide_with_planes(run, collider, planes) : wi_set(0);
        disturbed = i > 0 ? wi_or(disturbed, wi_or(by_capsule, by_plane)) : disturbed;
    }
    return disturbed;
}

/* A step's last substep goes round again where colliders overlap. */
void WIDE_NAME(blwi_cloth_collide)(const cloth_pass* pass) {
    const size_t cell_count = pass->model->cell_count;
    cell_run run;
    run.pass = pass;
    for (run.first = 0; run.first < cell_count; run.first += RUN_CELLS) {
        run.count = cell_count - run.first < RUN_CELLS ? cell_count - run.first : RUN_CELLS;
        for (run.lane = 0; run.lane < LANES; run.lane += WIDE) {
            run.position = pass->position + run.first * CELL + run.lane;
            run.previous = pass->previous + run.first * CELL + run.lane;
            run.has_boxes = false;
            run.min_depth = 0;
            wi disturbed =
                wi_and(collide_once(&run, wi_load(pass->active + run.lane)), wi_load(pass->ending + run.lane));
            run.min_depth = SETTLED_DEPTH;
            for (int round = 0; round < MAX_EXTRA_ROUNDS && wi_any(disturbed); round++) {
                disturbed = collide_once(&run, disturbed);
            }
        }
    }
}
