#include "import/decompose.h"

#include "core/assert.h"
#include "core/dvector.h"

#include <stddef.h>

#define MAX_AXIS_COSINE 1e-3

static blwi_dvec3 axis_of(const float* matrix, size_t column) {
    return (blwi_dvec3){{matrix[4 * column], matrix[4 * column + 1], matrix[4 * column + 2]}};
}

static double squared_length(blwi_dvec3 v) {
    return blwi_dvec3_dot(v, v);
}

/* Zero stays zero. */
static blwi_dvec3 normalise(blwi_dvec3 v) {
    const double length = sqrt(squared_length(v));
    return length > 0 ? (blwi_dvec3){{v.at[0] / length, v.at[1] / length, v.at[2] / length}} : v;
}

/* An axis that is scaled to nothing has no direction, so any that completes a right-handed basis will do. */
static void complete_basis(blwi_dvec3 axes[3]) {
    static const blwi_dvec3 identity[3] = {{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}};
    for (size_t i = 0; i < 3; i++) {
        const blwi_dvec3 next = axes[(i + 1) % 3];
        const blwi_dvec3 last = axes[(i + 2) % 3];
        const blwi_dvec3 known = squared_length(next) > 0 ? next : last;
        const blwi_dvec3 across = fabs(known.at[0]) < 0.5 ? identity[0] : identity[1];
        const blwi_dvec3 choices[] = {axes[i], blwi_dvec3_cross(next, last), blwi_dvec3_cross(known, across),
                                      identity[i]};
        size_t choice = 0;
        while (squared_length(choices[choice]) == 0) {
            choice++;
        }
        axes[i] = normalise(choices[choice]);
    }
}

/* Shepperd, "Quaternion from Rotation Matrix" (1978). Each row below is the quaternion times four times one of its
 * components. The largest loses the least precision. */
static blw_quat rotation_of(const double x[3], const double y[3], const double z[3]) {
    const double rows[4][4] = {
        {1 + x[0] - y[1] - z[2], x[1] + y[0], z[0] + x[2], y[2] - z[1]},
        {x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]},
        {z[0] + x[2], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]},
        {y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]},
    };
    size_t best = 3;
    for (size_t i = 0; i < 3; i++) {
        best = rows[i][i] > rows[best][best] ? i : best;
    }
    const double* q = rows[best];
    const double length = sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    BLWI_ASSERT(length > 0); /* The diagonal adds up to 4. */
    return (blw_quat){(float)(q[0] / length), (float)(q[1] / length), (float)(q[2] / length), (float)(q[3] / length)};
}

blw_transform blwi_decompose(const float* matrix) {
    blwi_dvec3 axes[3];
    float scale[3];
    for (size_t i = 0; i < 3; i++) {
        axes[i] = axis_of(matrix, i);
        scale[i] = (float)sqrt(squared_length(axes[i]));
    }
    if (blwi_dvec3_dot(axes[0], blwi_dvec3_cross(axes[1], axes[2])) < 0) {
        scale[0] = -scale[0];
        axes[0] = blwi_dvec3_scale(axes[0], -1);
    }
    complete_basis(axes);
    return (blw_transform){
        .translation = {matrix[12], matrix[13], matrix[14]},
        .rotation = rotation_of(axes[0].at, axes[1].at, axes[2].at),
        .scale = {scale[0], scale[1], scale[2]},
    };
}

bool blwi_has_shear(const float* matrix) {
    bool sheared = false;
    for (size_t i = 0; i < 3; i++) {
        const double cosine = blwi_dvec3_dot(normalise(axis_of(matrix, i)), normalise(axis_of(matrix, (i + 1) % 3)));
        sheared = sheared || fabs(cosine) > MAX_AXIS_COSINE;
    }
    return sheared;
}
