/* Finding and applying rotations, with one in each lane. */
#ifndef BLWI_SIMD_POSE_QUAT_H
#define BLWI_SIMD_POSE_QUAT_H

#include "simd/pose/rotation.h"

/* A squared length under this gives no direction. Its terms' denormals cannot change a larger one. */
#define LEAST_SQUARE 0x1p-80f

/* A quaternion, as rotation.h has them. */
typedef struct wf_quat {
    wf at[4];
} wf_quat;

WIDE_INLINE wf3 wf3_multiply(wf3 a, wf3 b) {
    return (wf3){wf_mul(a.x, b.x), wf_mul(a.y, b.y), wf_mul(a.z, b.z)};
}

/* Zero stays zero. */
WIDE_INLINE wf3 wf3_unit(wf3 a) {
    return wf3_scale(a, wf_div(wf_set(1.0f), wf_sqrt(wf_max(wf3_dot(a, a), wf_set(LEAST_SQUARE)))));
}

WIDE_INLINE wf_quat wf_quat_of(wf3 axis, wf w) {
    return (wf_quat){{axis.x, axis.y, axis.z, w}};
}

WIDE_INLINE wf3 wf_quat_axis(wf_quat a) {
    return (wf3){a.at[0], a.at[1], a.at[2]};
}

WIDE_INLINE wf_quat wf_quat_identity(void) {
    return wf_quat_of(wf3_set(0.0f, 0.0f, 0.0f), wf_set(1.0f));
}

/* With the opposite sign to the conjugate, which is the same rotation. */
WIDE_INLINE wf_quat wf_quat_invert(wf_quat a) {
    return wf_quat_of(wf_quat_axis(a), wf_negate(a.at[3]));
}

WIDE_INLINE wf_quat wf_quat_select(wi mask, wf_quat yes, wf_quat no) {
    return wf_quat_of(wf3_select(mask, wf_quat_axis(yes), wf_quat_axis(no)), wf_select(mask, yes.at[3], no.at[3]));
}

/* By `b`, then by `a`. */
WIDE_INLINE wf_quat wf_quat_multiply(wf_quat a, wf_quat b) {
    wf_quat product;
    rotation_multiply(a.at, b.at, product.at);
    return product;
}

WIDE_INLINE wf_quat wf_quat_normalise(wf_quat a) {
    rotation_normalise(a.at, a.at);
    return a;
}

WIDE_INLINE wf3 wf_quat_apply(wf_quat by, wf3 a) {
    const wf3 half = wf3_cross(wf_quat_axis(by), a);
    const wf3 across = wf3_add(half, half);
    return wf3_add(wf3_add(a, wf3_scale(across, by.at[3])), wf3_cross(wf_quat_axis(by), across));
}

/* A normalised sum, the short way. */
WIDE_INLINE wf_quat wf_quat_blend(wf_quat from, wf_quat to, wf share) {
    const wf kept = wf_sub(wf_set(1.0f), share);
    const wf taken = wf_select(wf_less(rotation_dot(from.at, to.at), wf_zero()), wf_negate(share), share);
    WIDE_UNROLL
    for (size_t c = 0; c < 4; c++) {
        from.at[c] = wf_mul_add(to.at[c], taken, wf_mul(from.at[c], kept));
    }
    return wf_quat_normalise(from);
}

/* The same rotation on the other side of a scale, of which only the signs count. */
WIDE_INLINE wf_quat wf_quat_mirror(wf_quat a, wf3 scale) {
    const wi x = wf_sign_bit(scale.x);
    const wi y = wf_sign_bit(scale.y);
    const wi z = wf_sign_bit(scale.z);
    return (wf_quat){{wf_flip_sign(a.at[0], wi_xor(y, z)), wf_flip_sign(a.at[1], wi_xor(z, x)),
                      wf_flip_sign(a.at[2], wi_xor(x, y)), a.at[3]}};
}

/* Rounds away the residue whose products a host's flush-to-zero would change. */
WIDE_INLINE wf_quat wf_quat_round_off(wf_quat a) {
    WIDE_UNROLL
    for (size_t c = 0; c < 4; c++) {
        a.at[c] = wf_round_off(a.at[c], BLWI_POSITION_GRAIN);
    }
    return a;
}

/* The least rotation from one unit vector to another, with w >= 0. If either is zero, there is none. It is made from
 * their sum, which stays accurate until they are all but opposite. */
static inline wf_quat wf_quat_between(wf3 from, wf3 to) {
    const wf3 sum = wf3_add(from, to);
    const wf square = wf3_dot(sum, sum);
    const wf3 any_across =
        wf3_select(wf_greater(wf_abs(from.x), wf_set(0.5f)), (wf3){from.y, wf_negate(from.x), wf_zero()},
                   (wf3){wf_zero(), from.z, wf_negate(from.y)});
    return wf_quat_normalise(wf_quat_select(wf_less(square, wf_set(0x1p-38f)), wf_quat_of(any_across, wf_set(0x1p-30f)),
                                            wf_quat_of(wf3_cross(from, sum), wf_mul(square, wf_set(0.5f)))));
}

typedef struct angle {
    wf cosine;
    wf sine;
} angle;

/* The angle of the point (x, y). It is 0 at the origin, and for what is not finite. */
WIDE_INLINE angle angle_of(wf x, wf y) {
    const wf square = wf_mul_add(x, x, wf_mul(y, y));
    const wi has_angle = wi_and(wf_greater(square, wf_set(LEAST_SQUARE)), wf_is_finite(square));
    const wf one = wf_set(1.0f);
    const wf inverse = wf_div(one, wf_sqrt(wf_select(has_angle, square, one)));
    return (angle){wf_select(has_angle, wf_mul(x, inverse), one), wf_keep(has_angle, wf_mul(y, inverse))};
}

WIDE_INLINE angle angle_add(angle a, angle b) {
    return (angle){wf_sub(wf_mul(a.cosine, b.cosine), wf_mul(a.sine, b.sine)),
                   wf_mul_add(a.sine, b.cosine, wf_mul(a.cosine, b.sine))};
}

/* Either of the two halves, which as quaternions are one rotation. Each form is used where nothing cancels in it. */
WIDE_INLINE angle angle_halve(angle a) {
    const wi is_obtuse = wf_less(a.cosine, wf_zero());
    const wf large = wf_add(wf_set(1.0f), wf_abs(a.cosine));
    return angle_of(wf_select(is_obtuse, a.sine, large), wf_select(is_obtuse, large, a.sine));
}

WIDE_INLINE wf_quat wf_quat_about(wf3 axis, angle half) {
    return wf_quat_of(wf3_scale(axis, half.sine), half.cosine);
}

/* Adds a roll about the unit vector `along`, so that the whole rotation takes `side` as near as it can to `pole`. The
 * roll flips where `along` passes the pole. A `least_cosine` over 0 prevents that, by giving up on large rolls. */
static inline wf_quat wf_quat_with_roll(wf_quat swing, wf3 along, wf3 side, wf3 pole, float least_cosine) {
    const wf3 from = wf3_cross(along, wf3_unit(side));
    const wf3 to = wf3_cross(along, wf_quat_apply(wf_quat_invert(swing), wf3_unit(pole)));
    const angle roll = angle_of(wf_max(wf3_dot(from, to), wf_set(least_cosine)), wf3_dot(along, wf3_cross(from, to)));
    return wf_quat_multiply(swing, wf_quat_about(along, angle_halve(roll)));
}

#endif
