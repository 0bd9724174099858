/* Whether a link has gone through a capsule's axis in a substep, however far either moved.
 *
 * Seen from the capsule, the link sweeps a quadrilateral, which is taken as two triangles. A line goes through a
 * triangle if it passes all three edges on the same hand: Ericson, "Real-Time Collision Detection", 2005,
 * section 5.3.4. */
#ifndef BLWI_SIMD_CLOTH_CROSSING_H
#define BLWI_SIMD_CLOTH_CROSSING_H

#include "simd/cloth/contact.h"

/* The axis counts for this share of the radius beyond each end. */
#define AXIS_OVERHANG 0.5f

/* In cubic metres. A link that sweeps less across the axis, as across a sphere's, has no side to have come from. */
#define LEAST_SWEEP 1e-12f

/* A link's ends, now and a substep ago. */
typedef struct link_move {
    wf3 a, b, old_a, old_b;
} link_move;

typedef struct crossing {
    wi found;
    wf share; /* How far along the link it met the axis, from 0 to 1. */
    wf3 side; /* Where it came from, at right angles to both as they met. Of any length. */
} crossing;

/* Whether a link has moved as far, relative to the capsule, as it now is from the axis. */
WIDE_INLINE wi may_have_crossed(const capsule* shape, const link_move* link, wf3 from_axis) {
    const wf3 move_a = wf3_sub(wf3_sub(link->a, link->old_a), shape->a_velocity);
    const wf3 move_b = wf3_sub(wf3_sub(link->b, link->old_b), shape->a_velocity);
    const wf square = wf_add(wf_max(safe_square(move_a), safe_square(move_b)), safe_square(shape->axis_velocity));
    return wf_less(safe_square(from_axis), wf_add(square, square));
}

/* Where a point of a substep ago would be if it had moved with the capsule, from the capsule's end. */
WIDE_INLINE wf3 carried_by(const capsule* shape, wf3 old) {
    const wf3 offset = wf3_add(wf3_sub(old, shape->a), shape->a_velocity);
    return add_scaled(offset, shape->axis_velocity,
                      wf_clamp(wf3_dot(offset, shape->projector), wf_zero(), wf_set(1.0f)));
}

/* The volume that an edge spans with the axis. Its sign is the hand on which the axis passes. */
WIDE_INLINE wf volume_of(const capsule* shape, wf3 from, wf3 to) {
    return wf3_dot(wf3_cross(shape->axis, from), to);
}

WIDE_INLINE wi is_left(wf volume) {
    return wf_greater(volume, wf_set(TINY_SQUARE));
}

WIDE_INLINE crossing find_crossing(const capsule* shape, const link_move* link) {
    const wf3 old_a = carried_by(shape, link->old_a);
    const wf3 old_b = carried_by(shape, link->old_b);
    const wf3 a = wf3_sub(link->a, shape->a);
    const wf3 b = wf3_sub(link->b, shape->a);

    /* Links that share a particle get the same volume for its path, so the axis cannot slip between them. */
    const wf old_link = volume_of(shape, old_a, old_b);
    const wf new_link = volume_of(shape, a, b);
    const wf path_a = volume_of(shape, old_a, a);
    const wf path_b = volume_of(shape, old_b, b);
    const wf diagonal = volume_of(shape, old_a, b);
    const wi hand = is_left(diagonal);
    const wi in_old = wi_and(wi_xor(hand, is_left(old_link)), wi_xor(hand, is_left(path_b)));
    const wi in_new = wi_and(wi_xor(hand, is_left(new_link)), wi_xor(hand, is_left(path_a)));

    /* Each corner of the triangle is weighed by the volume of the edge opposite. */
    const wf of_old_a = wf_abs(wf_select(in_old, path_b, new_link));
    const wf of_b = wf_abs(wf_select(in_old, old_link, path_a));
    const wf of_third = wf_abs(diagonal);
    const wf sweep = wf_add(wf_add(of_old_a, of_b), of_third);
    const wf scale = wf_div(wf_set(1.0f), wf_max(sweep, wf_set(LEAST_SWEEP)));
    const wf3 sum = add_scaled(add_scaled(wf3_scale(old_a, of_old_a), b, of_b), wf3_select(in_old, old_b, a), of_third);
    const wf3 point = wf3_scale(sum, scale);
    const wf3 beyond = find_sphere(shape, false, wf3_add(point, shape->a)).outward;
    const wf overhang = wf_mul(shape->radius, wf_set(AXIS_OVERHANG));
    const wi is_on_axis = wf_less(safe_square(beyond), wf_mul(overhang, overhang));

    const wf time = wf_mul(wf_add(of_b, wf_keep(in_new, of_third)), scale);
    const wf3 old_gap = wf3_sub(old_b, old_a);
    const wf3 gap = unit_of(add_scaled(old_gap, wf3_sub(wf3_sub(b, a), old_gap), time));
    return (crossing){
        .found = wi_and(wi_and(wi_xor(in_old, in_new), wf_greater(sweep, wf_set(LEAST_SWEEP))), is_on_axis),
        .share = wf_mul(wf_add(of_b, wf_keep(in_old, of_third)), scale),
        .side = wf3_scale(wf3_cross(gap, shape->axis), wf_select(wi_xor(hand, in_old), wf_set(1.0f), wf_set(-1.0f)))};
}

#endif
