/* Capsules and the response to a contact, for particles and for links. */
#ifndef BLWI_SIMD_CLOTH_CONTACT_H
#define BLWI_SIMD_CLOTH_CONTACT_H

#include "simd/cloth/cells.h"

/* Gives a point on a capsule's very axis a direction to leave by. */
#define AXIS_NUDGE 0x1p-30f

/* A move of more than this share of a radius in one substep is too coarse to be followed round the surface. */
#define FAST 0.2f

WIDE_INLINE wi is_fast(wf3 velocity, wf radius) {
    const wf most = wf_mul(radius, wf_set(FAST));
    return wf_greater(wf3_dot(velocity, velocity), wf_mul(most, most));
}

typedef struct box {
    wf3 low, high;
} box;

WIDE_INLINE wi boxes_overlap(box a, box b) {
    const wf3 low = higher_of(a.low, b.low);
    const wf3 high = lower_of(a.high, b.high);
    return wi_and(wi_and(wf_less_equal(low.x, high.x), wf_less_equal(low.y, high.y)), wf_less_equal(low.z, high.z));
}

/* One collider, in a group of lanes, at the end of the substep. */
typedef struct capsule {
    wf3 a, axis;
    wf3 projector; /* The axis over its square. */
    wf3 a_velocity, axis_velocity;
    wf radius, taper, friction;
    wf widest;
    wf lean; /* How far along the axis the nearest sphere is moved by the taper, for each metre from it. */
    box bounds;
    wi present;
    bool is_tapered;
} capsule;

WIDE_INLINE wi lanes_of_kind(const blwi_cloth_collider* collider, size_t lane, wi active, int32_t kind) {
    return wi_equal(wi_and(wi_load(collider->kind + lane), active), wi_set(kind));
}

WIDE_INLINE capsule capsule_of(const cloth_pass* pass, const blwi_cloth_collider* collider, size_t lane, wi present) {
    capsule made = {.a = path_at(pass, &collider->a, lane),
                    .a_velocity = path_velocity(pass, &collider->a, lane),
                    .radius = wf_load(collider->radius + lane),
                    .taper = wf_load(collider->taper + lane),
                    .friction = wf_load(collider->friction + lane),
                    .lean = wf_zero(),
                    .present = present};
    const wf3 b = path_at(pass, &collider->b, lane);
    made.axis = wf3_sub(b, made.a);
    const wf square = safe_square(made.axis);
    made.projector = wf3_scale(made.axis, wf_div(wf_set(1.0f), square));
    made.axis_velocity = wf3_sub(path_velocity(pass, &collider->b, lane), made.a_velocity);
    made.widest = wf_add(made.radius, wf_max(made.taper, wf_zero()));
    const wf3 padding = {made.widest, made.widest, made.widest};
    made.bounds = (box){wf3_sub(lower_of(made.a, b), padding), wf3_add(higher_of(made.a, b), padding)};
    made.is_tapered = wi_any(wi_and_not(present, wf_equal(made.taper, wf_zero())));
    if (made.is_tapered) {
        const wf side_square = wf_max(wf_sub(square, wf_mul(made.taper, made.taper)), wf_set(TINY_SQUARE));
        made.lean = wf_div(made.taper, wf_mul(wf_sqrt(square), wf_sqrt(side_square)));
    }
    return made;
}

/* A capsule is the union of the spheres along its axis. This is the one that a point is deepest in, or nearest to. */
typedef struct nearest_sphere {
    wf along;
    wf radius;
    wf3 outward; /* From its centre to the point. */
} nearest_sphere;

WIDE_INLINE nearest_sphere find_sphere(const capsule* shape, bool is_tapered, wf3 point) {
    const wf3 from_a = wf3_sub(point, shape->a);
    wf along = wf3_dot(from_a, shape->projector);
    if (is_tapered) {
        along = wf_mul_add(safe_length(wf3_sub(from_a, wf3_scale(shape->axis, along))), shape->lean, along);
    }
    along = wf_clamp(along, wf_zero(), wf_set(1.0f));
    return (nearest_sphere){along, is_tapered ? wf_mul_add(shape->taper, along, shape->radius) : shape->radius,
                            wf3_sub(from_a, wf3_scale(shape->axis, along))};
}

typedef struct contact {
    wf3 normal;
    wf depth;
    wf3 velocity; /* Of the cloth, relative to the surface. */
} contact;

WIDE_INLINE wf3 relative_velocity(const capsule* shape, nearest_sphere sphere, wf3 velocity) {
    return wf3_sub(velocity, add_scaled(shape->a_velocity, shape->axis_velocity, sphere.along));
}

/* Pushes the point out towards `side`, a direction of any length. */
WIDE_INLINE contact sphere_contact(nearest_sphere sphere, wf3 velocity, wf3 side) {
    side.y = wf_add(side.y, wf_set(AXIS_NUDGE));
    const wf3 normal = unit_of(side);
    return (contact){normal, wf_sub(sphere.radius, wf3_dot(sphere.outward, normal)), velocity};
}

/* What to add to a position and to its previous one. */
typedef struct response {
    wf3 push, previous_push;
} response;

/* Only the part of the push that stops an approach becomes velocity, so a particle found deep inside is not
 * thrown out. That part is also what presses for friction. */
WIDE_INLINE response respond(contact hit, wf friction) {
    const wf approach = wf_negate(wf3_dot(hit.velocity, hit.normal));
    const wf pressed = wf_clamp(approach, wf_zero(), hit.depth);
    const wf3 sliding = add_scaled(hit.velocity, hit.normal, approach);
    const wf stopped = wf_min(wf_div(wf_mul(friction, pressed), safe_length(sliding)), wf_set(1.0f));
    return (response){wf3_sub(wf3_scale(hit.normal, hit.depth), wf3_scale(sliding, stopped)),
                      wf3_scale(hit.normal, wf_sub(hit.depth, pressed))};
}

#endif
