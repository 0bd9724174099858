/* Vectors, rotations and rigid motions in double, with one in each lane. core/dvector.h has them one at a time. */
#ifndef BLWI_SIMD_POSE_RIGID_H
#define BLWI_SIMD_POSE_RIGID_H

#include "simd/wide.h"

#include <float.h>

typedef struct wd3 {
    wd at[3];
} wd3;

typedef struct wd_quat {
    wd3 axis;
    wd w;
} wd_quat;

/* Rotates a point, then moves it. */
typedef struct wd_rigid {
    wd3 translation;
    wd_quat rotation;
} wd_rigid;

/* As blwi_narrow. */
WIDE_INLINE wf wd_narrow(wd a) {
    const wd flushed = wd_and_not(a, wd_less(wd_abs(a), wd_set(1e-30)));
    return wf_from_double(wd_min(wd_max(flushed, wd_set(-FLT_MAX)), wd_set(FLT_MAX)));
}

WIDE_INLINE wd3 wd3_set(const double v[3]) {
    return (wd3){{wd_set(v[0]), wd_set(v[1]), wd_set(v[2])}};
}

WIDE_INLINE wd3 wd3_zero(void) {
    return (wd3){{wd_set(0.0), wd_set(0.0), wd_set(0.0)}};
}

WIDE_INLINE wd3 wd3_add(wd3 a, wd3 b) {
    return (wd3){{wd_add(a.at[0], b.at[0]), wd_add(a.at[1], b.at[1]), wd_add(a.at[2], b.at[2])}};
}

WIDE_INLINE wd3 wd3_sub(wd3 a, wd3 b) {
    return (wd3){{wd_sub(a.at[0], b.at[0]), wd_sub(a.at[1], b.at[1]), wd_sub(a.at[2], b.at[2])}};
}

WIDE_INLINE wd3 wd3_scale(wd3 a, wd by) {
    return (wd3){{wd_mul(a.at[0], by), wd_mul(a.at[1], by), wd_mul(a.at[2], by)}};
}

WIDE_INLINE wd3 wd3_select(wd mask, wd3 yes, wd3 no) {
    return (wd3){{wd_select(mask, yes.at[0], no.at[0]), wd_select(mask, yes.at[1], no.at[1]),
                  wd_select(mask, yes.at[2], no.at[2])}};
}

WIDE_INLINE wd wd3_dot(wd3 a, wd3 b) {
    return wd_add(wd_add(wd_mul(a.at[0], b.at[0]), wd_mul(a.at[1], b.at[1])), wd_mul(a.at[2], b.at[2]));
}

WIDE_INLINE wd3 wd3_cross(wd3 a, wd3 b) {
    return (wd3){{wd_sub(wd_mul(a.at[1], b.at[2]), wd_mul(a.at[2], b.at[1])),
                  wd_sub(wd_mul(a.at[2], b.at[0]), wd_mul(a.at[0], b.at[2])),
                  wd_sub(wd_mul(a.at[0], b.at[1]), wd_mul(a.at[1], b.at[0]))}};
}

/* The matrix is by its columns. */
WIDE_INLINE wd3 wd3_transform(const double matrix[3][3], wd3 v) {
    const wd3 xy = wd3_add(wd3_scale(wd3_set(matrix[0]), v.at[0]), wd3_scale(wd3_set(matrix[1]), v.at[1]));
    return wd3_add(xy, wd3_scale(wd3_set(matrix[2]), v.at[2]));
}

WIDE_INLINE wd_quat wd_quat_identity(void) {
    return (wd_quat){wd3_zero(), wd_set(1.0)};
}

WIDE_INLINE wd_quat wd_quat_select(wd mask, wd_quat yes, wd_quat no) {
    return (wd_quat){wd3_select(mask, yes.axis, no.axis), wd_select(mask, yes.w, no.w)};
}

WIDE_INLINE wd wd_quat_dot(wd_quat a, wd_quat b) {
    return wd_add(wd3_dot(a.axis, b.axis), wd_mul(a.w, b.w));
}

/* Zero gives the identity. */
WIDE_INLINE wd_quat wd_quat_normalise(wd_quat rotation) {
    const wd least = wd_set(1e-100);
    const wd squared = wd_quat_dot(rotation, rotation);
    const wd is_zero = wd_less(squared, least);
    const wd inverse = wd_and_not(wd_div(wd_set(1.0), wd_sqrt(wd_max(squared, least))), is_zero);
    return (wd_quat){wd3_scale(rotation.axis, inverse), wd_select(is_zero, wd_set(1.0), wd_mul(rotation.w, inverse))};
}

WIDE_INLINE wd_quat wd_quat_invert(wd_quat rotation) {
    return (wd_quat){wd3_sub(wd3_zero(), rotation.axis), rotation.w};
}

/* Rotates by `b`, then by `a`. */
WIDE_INLINE wd_quat wd_quat_multiply(wd_quat a, wd_quat b) {
    const wd3 axis = wd3_add(wd3_cross(a.axis, b.axis), wd3_scale(b.axis, a.w));
    return (wd_quat){wd3_add(axis, wd3_scale(a.axis, b.w)), wd_sub(wd_mul(a.w, b.w), wd3_dot(a.axis, b.axis))};
}

WIDE_INLINE wd3 wd_quat_apply(wd_quat rotation, wd3 v) {
    const wd3 across = wd3_scale(wd3_cross(rotation.axis, v), wd_set(2.0));
    return wd3_add(wd3_add(v, wd3_scale(across, rotation.w)), wd3_cross(rotation.axis, across));
}

WIDE_INLINE wd_rigid wd_rigid_identity(void) {
    return (wd_rigid){wd3_zero(), wd_quat_identity()};
}

WIDE_INLINE wd_rigid wd_rigid_select(wd mask, wd_rigid yes, wd_rigid no) {
    return (wd_rigid){wd3_select(mask, yes.translation, no.translation),
                      wd_quat_select(mask, yes.rotation, no.rotation)};
}

/* Goes on from `a` by `b`, which is in a's own space. */
WIDE_INLINE wd_rigid wd_rigid_multiply(wd_rigid a, wd_rigid b) {
    return (wd_rigid){wd3_add(a.translation, wd_quat_apply(a.rotation, b.translation)),
                      wd_quat_normalise(wd_quat_multiply(a.rotation, b.rotation))};
}

WIDE_INLINE wd_rigid wd_rigid_invert(wd_rigid motion) {
    const wd_quat back = wd_quat_invert(motion.rotation);
    return (wd_rigid){wd3_sub(wd3_zero(), wd_quat_apply(back, motion.translation)), back};
}

#endif
