/* Quaternions with one in each lane, as four components in the order x, y, z, w. */
#ifndef BLWI_SIMD_POSE_ROTATION_H
#define BLWI_SIMD_POSE_ROTATION_H

#include "simd/wide.h"

WIDE_INLINE wf rotation_dot(const wf a[4], const wf b[4]) {
    return wf_add(wf_mul_add(a[0], b[0], wf_mul(a[1], b[1])), wf_mul_add(a[2], b[2], wf_mul(a[3], b[3])));
}

/* Finite also for zero. */
WIDE_INLINE wf rotation_inverse_length(const wf rotation[4]) {
    return wf_div(wf_set(1.0f), wf_sqrt(wf_max(rotation_dot(rotation, rotation), wf_set(0x1p-100f))));
}

/* Zero stays zero. */
WIDE_INLINE void rotation_normalise(const wf rotation[4], wf unit[4]) {
    const wf inverse = rotation_inverse_length(rotation);
    WIDE_UNROLL
    for (size_t c = 0; c < 4; c++) {
        unit[c] = wf_mul(rotation[c], inverse);
    }
}

/* Rotates by `b`, then by `a`. */
WIDE_INLINE void rotation_multiply(const wf a[4], const wf b[4], wf product[4]) {
    const wf3 a_axis = {a[0], a[1], a[2]};
    const wf3 b_axis = {b[0], b[1], b[2]};
    const wf3 axis = wf3_add(wf3_add(wf3_scale(b_axis, a[3]), wf3_scale(a_axis, b[3])), wf3_cross(a_axis, b_axis));
    product[3] = wf_sub(wf_mul(a[3], b[3]), wf3_dot(a_axis, b_axis));
    product[0] = axis.x;
    product[1] = axis.y;
    product[2] = axis.z;
}

#endif
