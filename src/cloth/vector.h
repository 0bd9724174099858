/* Vectors, rotations and bone matrices, one at a time. */
#ifndef BLWI_CLOTH_VECTOR_H
#define BLWI_CLOTH_VECTOR_H

#include "billow/geometry.h"

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

/* Row by row. */
typedef struct matrix3 {
    blw_vec3 x, y, z;
} matrix3;

typedef struct affine {
    matrix3 linear;
    blw_vec3 translation;
} affine;

static inline blw_vec3 vec_add(blw_vec3 a, blw_vec3 b) {
    return (blw_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline blw_vec3 vec_sub(blw_vec3 a, blw_vec3 b) {
    return (blw_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline blw_vec3 vec_scale(blw_vec3 a, float by) {
    return (blw_vec3){a.x * by, a.y * by, a.z * by};
}

static inline float vec_dot(blw_vec3 a, blw_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline blw_vec3 vec_cross(blw_vec3 a, blw_vec3 b) {
    return (blw_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* In double, so that no square overflows or is denormal. */
static inline float vec_length(blw_vec3 a) {
    return (float)sqrt((double)a.x * a.x + (double)a.y * a.y + (double)a.z * a.z);
}

static inline float vec_distance(blw_vec3 a, blw_vec3 b) {
    return vec_length(vec_sub(a, b));
}

/* Zero for a vector too short to have a direction. */
static inline blw_vec3 vec_unit(blw_vec3 a) {
    const float length = vec_length(a);
    return length > 0x1p-60f ? vec_scale(a, 1.0f / length) : (blw_vec3){0, 0, 0};
}

/* False for NaN. */
static inline bool vec_is_within(blw_vec3 a, float bound) {
    return fabsf(a.x) <= bound && fabsf(a.y) <= bound && fabsf(a.z) <= bound;
}

/* The kernels' rounding, which leaves no denormal and no -0. */
static inline float snap(float a) {
    return (a + 0x1p-16f) - 0x1p-16f;
}

static inline blw_vec3 vec_snap(blw_vec3 a) {
    return (blw_vec3){snap(a.x), snap(a.y), snap(a.z)};
}

static inline blw_vec3 matrix_apply(const matrix3* m, blw_vec3 a) {
    return (blw_vec3){vec_dot(m->x, a), vec_dot(m->y, a), vec_dot(m->z, a)};
}

static inline blw_vec3 affine_apply(const affine* m, blw_vec3 a) {
    return vec_add(matrix_apply(&m->linear, a), m->translation);
}

static inline bool affine_is_within(const affine* m, float bound) {
    return vec_is_within(m->linear.x, bound) && vec_is_within(m->linear.y, bound) &&
           vec_is_within(m->linear.z, bound) && vec_is_within(m->translation, bound);
}

static inline size_t matrix_bytes(blw_matrix_layout layout) {
    return (layout == BLW_MATRIX_3X4 ? 12U : 16U) * sizeof(float);
}

static inline affine affine_read(const float* m, blw_matrix_layout layout) {
    if (layout == BLW_MATRIX_3X4) {
        return (affine){{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}, {m[3], m[7], m[11]}};
    }
    return (affine){{{m[0], m[4], m[8]}, {m[1], m[5], m[9]}, {m[2], m[6], m[10]}}, {m[12], m[13], m[14]}};
}

static inline blw_quat quat_inverse(blw_quat q) {
    return (blw_quat){-q.x, -q.y, -q.z, q.w};
}

/* First b, then a. */
static inline blw_quat quat_multiply(blw_quat a, blw_quat b) {
    return (blw_quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
                      a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

static inline bool quat_equal(blw_quat a, blw_quat b) {
    return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
}

/* Zero gives the identity. */
static inline blw_quat quat_unit(blw_quat q) {
    const float square = q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w;
    if (square < 0x1p-60f) {
        return (blw_quat){0, 0, 0, 1};
    }
    const float scale = 1.0f / sqrtf(square);
    return (blw_quat){snap(q.x * scale), snap(q.y * scale), snap(q.z * scale), snap(q.w * scale)};
}

/* The short way, and normalised. */
static inline blw_quat quat_blend(blw_quat a, blw_quat b, float share_of_b) {
    const float keep = 1.0f - share_of_b;
    const float take = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0 ? -share_of_b : share_of_b;
    return quat_unit(
        (blw_quat){a.x * keep + b.x * take, a.y * keep + b.y * take, a.z * keep + b.z * take, a.w * keep + b.w * take});
}

static inline matrix3 quat_matrix(blw_quat q) {
    const blw_vec3 x = {1 - 2 * (q.y * q.y + q.z * q.z), 2 * (q.x * q.y - q.z * q.w), 2 * (q.x * q.z + q.y * q.w)};
    const blw_vec3 y = {2 * (q.x * q.y + q.z * q.w), 1 - 2 * (q.x * q.x + q.z * q.z), 2 * (q.y * q.z - q.x * q.w)};
    const blw_vec3 z = {2 * (q.x * q.z - q.y * q.w), 2 * (q.y * q.z + q.x * q.w), 1 - 2 * (q.x * q.x + q.y * q.y)};
    return (matrix3){vec_snap(x), vec_snap(y), vec_snap(z)};
}

#endif
