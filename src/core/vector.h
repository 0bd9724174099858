/* Vectors, rotations and matrices, one at a time, in float. dvector.h has them in double. */
#ifndef BLWI_CORE_VECTOR_H
#define BLWI_CORE_VECTOR_H

#include "billow/geometry.h"
#include "simd/denormal.h"

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

/* Row by row. */
typedef struct blwi_mat3 {
    blw_vec3 x, y, z;
} blwi_mat3;

typedef struct blwi_affine {
    blwi_mat3 linear;
    blw_vec3 translation;
} blwi_affine;

static inline blw_vec3 blwi_vec3_add(blw_vec3 a, blw_vec3 b) {
    return (blw_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline blw_vec3 blwi_vec3_sub(blw_vec3 a, blw_vec3 b) {
    return (blw_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline blw_vec3 blwi_vec3_scale(blw_vec3 a, float by) {
    return (blw_vec3){a.x * by, a.y * by, a.z * by};
}

static inline float blwi_vec3_dot(blw_vec3 a, blw_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline blw_vec3 blwi_vec3_cross(blw_vec3 a, blw_vec3 b) {
    return (blw_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* In double, so that no square overflows or is denormal. */
static inline float blwi_vec3_length(blw_vec3 a) {
    return (float)sqrt((double)a.x * a.x + (double)a.y * a.y + (double)a.z * a.z);
}

static inline float blwi_vec3_distance(blw_vec3 a, blw_vec3 b) {
    return blwi_vec3_length(blwi_vec3_sub(a, b));
}

/* Zero for a vector too short to have a direction. */
static inline blw_vec3 blwi_vec3_unit(blw_vec3 a) {
    const float length = blwi_vec3_length(a);
    return length > 0x1p-60f ? blwi_vec3_scale(a, 1.0f / length) : (blw_vec3){0, 0, 0};
}

/* False for NaN. */
static inline bool blwi_vec3_is_within(blw_vec3 a, float bound) {
    return fabsf(a.x) <= bound && fabsf(a.y) <= bound && fabsf(a.z) <= bound;
}

/* The kernels' rounding, which leaves no denormal and no -0. */
static inline float blwi_snap(float a) {
    return blwi_round_off(a, BLWI_POSITION_GRAIN);
}

static inline blw_vec3 blwi_vec3_snap(blw_vec3 a) {
    return (blw_vec3){blwi_snap(a.x), blwi_snap(a.y), blwi_snap(a.z)};
}

static inline blw_vec3 blwi_mat3_apply(const blwi_mat3* m, blw_vec3 a) {
    return (blw_vec3){blwi_vec3_dot(m->x, a), blwi_vec3_dot(m->y, a), blwi_vec3_dot(m->z, a)};
}

static inline blw_vec3 blwi_affine_apply(const blwi_affine* m, blw_vec3 a) {
    return blwi_vec3_add(blwi_mat3_apply(&m->linear, a), m->translation);
}

static inline bool blwi_affine_is_within(const blwi_affine* m, float bound) {
    return blwi_vec3_is_within(m->linear.x, bound) && blwi_vec3_is_within(m->linear.y, bound) &&
           blwi_vec3_is_within(m->linear.z, bound) && blwi_vec3_is_within(m->translation, bound);
}

static inline size_t blwi_matrix_bytes(blw_matrix_layout layout) {
    return (layout == BLW_MATRIX_3X4 ? 12U : 16U) * sizeof(float);
}

static inline blwi_affine blwi_affine_read(const float* m, blw_matrix_layout layout) {
    if (layout == BLW_MATRIX_3X4) {
        return (blwi_affine){{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}, {m[3], m[7], m[11]}};
    }
    return (blwi_affine){{{m[0], m[4], m[8]}, {m[1], m[5], m[9]}, {m[2], m[6], m[10]}}, {m[12], m[13], m[14]}};
}

static inline blw_quat blwi_quat_inverse(blw_quat q) {
    return (blw_quat){-q.x, -q.y, -q.z, q.w};
}

/* First b, then a. */
static inline blw_quat blwi_quat_multiply(blw_quat a, blw_quat b) {
    return (blw_quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
                      a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

static inline bool blwi_quat_equal(blw_quat a, blw_quat b) {
    return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
}

/* Zero gives the identity. */
static inline blw_quat blwi_quat_unit(blw_quat q) {
    const float square = q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w;
    if (square < 0x1p-60f) {
        return (blw_quat){0, 0, 0, 1};
    }
    const float scale = 1.0f / sqrtf(square);
    return (blw_quat){blwi_snap(q.x * scale), blwi_snap(q.y * scale), blwi_snap(q.z * scale), blwi_snap(q.w * scale)};
}

/* The short way, and normalised. */
static inline blw_quat blwi_quat_blend(blw_quat a, blw_quat b, float share_of_b) {
    const float keep = 1.0f - share_of_b;
    const float take = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0 ? -share_of_b : share_of_b;
    return blwi_quat_unit(
        (blw_quat){a.x * keep + b.x * take, a.y * keep + b.y * take, a.z * keep + b.z * take, a.w * keep + b.w * take});
}

static inline blwi_mat3 blwi_quat_matrix(blw_quat q) {
    const blw_vec3 x = {1 - 2 * (q.y * q.y + q.z * q.z), 2 * (q.x * q.y - q.z * q.w), 2 * (q.x * q.z + q.y * q.w)};
    const blw_vec3 y = {2 * (q.x * q.y + q.z * q.w), 1 - 2 * (q.x * q.x + q.z * q.z), 2 * (q.y * q.z - q.x * q.w)};
    const blw_vec3 z = {2 * (q.x * q.z - q.y * q.w), 2 * (q.y * q.z + q.x * q.w), 1 - 2 * (q.x * q.x + q.y * q.y)};
    return (blwi_mat3){blwi_vec3_snap(x), blwi_vec3_snap(y), blwi_vec3_snap(z)};
}

#endif
