/* Vectors, rotations and rigid motions, one at a time, in double. vector.h has them in float. */
#ifndef BLWI_CORE_DVECTOR_H
#define BLWI_CORE_DVECTOR_H

#include "billow/geometry.h"

#include <float.h>
#include <math.h>

typedef struct blwi_dvec3 {
    double at[3];
} blwi_dvec3;

typedef struct blwi_dquat {
    blwi_dvec3 axis;
    double w;
} blwi_dquat;

/* Rotates a point, then moves it. */
typedef struct blwi_rigid {
    blwi_dvec3 translation;
    blwi_dquat rotation;
} blwi_rigid;

#define BLWI_DQUAT_IDENTITY ((blwi_dquat){.w = 1.0})
#define BLWI_RIGID_IDENTITY ((blwi_rigid){.rotation.w = 1.0})

/* To a finite float that is not denormal, which hosts treat differently, and not negative zero. */
static inline float blwi_narrow(double value) {
    if (fabs(value) < 1e-30) {
        return 0.0f;
    }
    return fabs(value) > FLT_MAX ? (value > 0 ? FLT_MAX : -FLT_MAX) : (float)value;
}

static inline blwi_dvec3 blwi_dvec3_of(blw_vec3 v) {
    return (blwi_dvec3){{v.x, v.y, v.z}};
}

static inline blw_vec3 blwi_dvec3_narrow(blwi_dvec3 v) {
    return (blw_vec3){blwi_narrow(v.at[0]), blwi_narrow(v.at[1]), blwi_narrow(v.at[2])};
}

static inline blwi_dvec3 blwi_dvec3_scale(blwi_dvec3 v, double by) {
    return (blwi_dvec3){{v.at[0] * by, v.at[1] * by, v.at[2] * by}};
}

/* a + b * by */
static inline blwi_dvec3 blwi_dvec3_add(blwi_dvec3 a, blwi_dvec3 b, double by) {
    return (blwi_dvec3){{a.at[0] + b.at[0] * by, a.at[1] + b.at[1] * by, a.at[2] + b.at[2] * by}};
}

static inline blwi_dvec3 blwi_dvec3_multiply(blwi_dvec3 a, blwi_dvec3 b) {
    return (blwi_dvec3){{a.at[0] * b.at[0], a.at[1] * b.at[1], a.at[2] * b.at[2]}};
}

static inline double blwi_dvec3_dot(blwi_dvec3 a, blwi_dvec3 b) {
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

static inline blwi_dvec3 blwi_dvec3_cross(blwi_dvec3 a, blwi_dvec3 b) {
    return (blwi_dvec3){{a.at[1] * b.at[2] - a.at[2] * b.at[1], a.at[2] * b.at[0] - a.at[0] * b.at[2],
                         a.at[0] * b.at[1] - a.at[1] * b.at[0]}};
}

static inline blwi_dquat blwi_dquat_of(blw_quat q) {
    return (blwi_dquat){{{q.x, q.y, q.z}}, q.w};
}

static inline blw_quat blwi_dquat_narrow(blwi_dquat rotation) {
    const blw_vec3 axis = blwi_dvec3_narrow(rotation.axis);
    return (blw_quat){axis.x, axis.y, axis.z, blwi_narrow(rotation.w)};
}

static inline double blwi_dquat_dot(blwi_dquat a, blwi_dquat b) {
    return blwi_dvec3_dot(a.axis, b.axis) + a.w * b.w;
}

/* Zero gives the identity. */
static inline blwi_dquat blwi_dquat_normalise(blwi_dquat rotation) {
    const double squared = blwi_dquat_dot(rotation, rotation);
    if (squared < 1e-100) {
        return BLWI_DQUAT_IDENTITY;
    }
    const double inverse = 1.0 / sqrt(squared);
    return (blwi_dquat){blwi_dvec3_scale(rotation.axis, inverse), rotation.w * inverse};
}

static inline blwi_dquat blwi_dquat_invert(blwi_dquat rotation) {
    return (blwi_dquat){blwi_dvec3_scale(rotation.axis, -1.0), rotation.w};
}

/* Rotates by `b`, then by `a`. */
static inline blwi_dquat blwi_dquat_multiply(blwi_dquat a, blwi_dquat b) {
    const blwi_dvec3 axis = blwi_dvec3_add(blwi_dvec3_cross(a.axis, b.axis), b.axis, a.w);
    return (blwi_dquat){blwi_dvec3_add(axis, a.axis, b.w), a.w * b.w - blwi_dvec3_dot(a.axis, b.axis)};
}

static inline blwi_dvec3 blwi_dquat_apply(blwi_dquat rotation, blwi_dvec3 v) {
    const blwi_dvec3 across = blwi_dvec3_scale(blwi_dvec3_cross(rotation.axis, v), 2.0);
    return blwi_dvec3_add(blwi_dvec3_add(v, across, rotation.w), blwi_dvec3_cross(rotation.axis, across), 1.0);
}

/* Goes on from `a` by `b`, which is in a's own space. */
static inline blwi_rigid blwi_rigid_multiply(blwi_rigid a, blwi_rigid b) {
    return (blwi_rigid){blwi_dvec3_add(a.translation, blwi_dquat_apply(a.rotation, b.translation), 1.0),
                        blwi_dquat_normalise(blwi_dquat_multiply(a.rotation, b.rotation))};
}

static inline blwi_rigid blwi_rigid_invert(blwi_rigid motion) {
    const blwi_dquat back = blwi_dquat_invert(motion.rotation);
    return (blwi_rigid){blwi_dvec3_scale(blwi_dquat_apply(back, motion.translation), -1.0), back};
}

#endif
