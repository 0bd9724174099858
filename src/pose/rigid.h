/* Vectors and rotations in double, for the scalar work around the kernels. */
#ifndef BLWI_RIGID_H
#define BLWI_RIGID_H

#include "billow/geometry.h"

#include <float.h>
#include <math.h>

typedef struct blwi_vector {
    double at[3];
} blwi_vector;

typedef struct blwi_turn {
    blwi_vector axis;
    double w;
} blwi_turn;

/* Turns a point, then moves it. */
typedef struct blwi_rigid {
    blwi_vector move;
    blwi_turn turn;
} blwi_rigid;

#define BLWI_NO_TURN ((blwi_turn){.w = 1.0})
#define BLWI_NO_MOTION ((blwi_rigid){.turn.w = 1.0})

/* To a finite float that is not denormal, which hosts treat differently, and not negative zero. */
static inline float blwi_narrow(double value) {
    if (fabs(value) < 1e-30) {
        return 0.0f;
    }
    return fabs(value) > FLT_MAX ? (value > 0 ? FLT_MAX : -FLT_MAX) : (float)value;
}

static inline blwi_vector blwi_vector_of(blw_vec3 v) {
    return (blwi_vector){{v.x, v.y, v.z}};
}

static inline blw_vec3 blwi_vector_narrow(blwi_vector v) {
    return (blw_vec3){blwi_narrow(v.at[0]), blwi_narrow(v.at[1]), blwi_narrow(v.at[2])};
}

static inline blwi_vector blwi_vector_scale(blwi_vector v, double by) {
    return (blwi_vector){{v.at[0] * by, v.at[1] * by, v.at[2] * by}};
}

/* a + b * by */
static inline blwi_vector blwi_vector_add(blwi_vector a, blwi_vector b, double by) {
    return (blwi_vector){{a.at[0] + b.at[0] * by, a.at[1] + b.at[1] * by, a.at[2] + b.at[2] * by}};
}

static inline blwi_vector blwi_vector_multiply(blwi_vector a, blwi_vector b) {
    return (blwi_vector){{a.at[0] * b.at[0], a.at[1] * b.at[1], a.at[2] * b.at[2]}};
}

static inline double blwi_vector_dot(blwi_vector a, blwi_vector b) {
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

static inline blwi_vector blwi_vector_cross(blwi_vector a, blwi_vector b) {
    return (blwi_vector){{a.at[1] * b.at[2] - a.at[2] * b.at[1], a.at[2] * b.at[0] - a.at[0] * b.at[2],
                          a.at[0] * b.at[1] - a.at[1] * b.at[0]}};
}

static inline blwi_turn blwi_turn_of(blw_quat q) {
    return (blwi_turn){{{q.x, q.y, q.z}}, q.w};
}

static inline blw_quat blwi_turn_narrow(blwi_turn turn) {
    const blw_vec3 axis = blwi_vector_narrow(turn.axis);
    return (blw_quat){axis.x, axis.y, axis.z, blwi_narrow(turn.w)};
}

static inline double blwi_turn_dot(blwi_turn a, blwi_turn b) {
    return blwi_vector_dot(a.axis, b.axis) + a.w * b.w;
}

/* Zero gives no turn. */
static inline blwi_turn blwi_turn_normalise(blwi_turn turn) {
    const double squared = blwi_turn_dot(turn, turn);
    if (squared < 1e-100) {
        return BLWI_NO_TURN;
    }
    const double inverse = 1.0 / sqrt(squared);
    return (blwi_turn){blwi_vector_scale(turn.axis, inverse), turn.w * inverse};
}

static inline blwi_turn blwi_turn_invert(blwi_turn turn) {
    return (blwi_turn){blwi_vector_scale(turn.axis, -1.0), turn.w};
}

/* Turns by `b`, then by `a`. */
static inline blwi_turn blwi_turn_multiply(blwi_turn a, blwi_turn b) {
    const blwi_vector axis = blwi_vector_add(blwi_vector_cross(a.axis, b.axis), b.axis, a.w);
    return (blwi_turn){blwi_vector_add(axis, a.axis, b.w), a.w * b.w - blwi_vector_dot(a.axis, b.axis)};
}

static inline blwi_vector blwi_turn_apply(blwi_turn turn, blwi_vector v) {
    const blwi_vector across = blwi_vector_scale(blwi_vector_cross(turn.axis, v), 2.0);
    return blwi_vector_add(blwi_vector_add(v, across, turn.w), blwi_vector_cross(turn.axis, across), 1.0);
}

/* Goes on from `a` by `b`, which is in a's own space. */
static inline blwi_rigid blwi_rigid_multiply(blwi_rigid a, blwi_rigid b) {
    return (blwi_rigid){blwi_vector_add(a.move, blwi_turn_apply(a.turn, b.move), 1.0),
                        blwi_turn_normalise(blwi_turn_multiply(a.turn, b.turn))};
}

static inline blwi_rigid blwi_rigid_invert(blwi_rigid motion) {
    const blwi_turn back = blwi_turn_invert(motion.turn);
    return (blwi_rigid){blwi_vector_scale(blwi_turn_apply(back, motion.move), -1.0), back};
}

#endif
