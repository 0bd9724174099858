/* A figure for the IK tests. Its positions are measured in double, from the local pose that blw_crowd_blend gives. */
#ifndef TESTS_POSE_FIGURE_H
#define TESTS_POSE_FIGURE_H

#include "core/dvector.h"
#include "core/vector.h"
#include "pose/fixture.h"

#include <math.h>

#define DEGREE (3.14159265358979323846 / 180.0)

typedef blwi_dvec3 vector;

/* The twist joints lie between a limb's three. */
enum {
    ARMATURE,
    HIPS,
    THIGH,
    THIGH_TWIST,
    KNEE,
    SHIN_TWIST,
    FOOT,
    TOE,
    OTHER_THIGH,
    OTHER_KNEE,
    OTHER_FOOT,
    SPINE,
    CHEST,
    NECK,
    HEAD,
    HAND,
    JOINTS
};

static const blw_joint parents[JOINTS] = {BLW_NONE,   ARMATURE, HIPS, THIGH,       THIGH_TWIST, KNEE,
                                          SHIN_TWIST, FOOT,     HIPS, OTHER_THIGH, OTHER_KNEE,  HIPS,
                                          SPINE,      CHEST,    NECK, CHEST};
static const blw_joint leg[] = {THIGH, KNEE, FOOT};
static const blw_joint other_leg[] = {OTHER_THIGH, OTHER_KNEE, OTHER_FOOT};
static const blw_joint spine[] = {SPINE, CHEST, HEAD};
static const blw_joint hips = HIPS;
static const blw_vec3 x_axis = {1, 0, 0}, y_axis = {0, 1, 0}, z_axis = {0, 0, 1};

/* One character: a pose that goes in, and where it stands. */
typedef struct figure {
    rig body;
    pose animated;
    blw_transform placement;
} figure;

/* It faces +z, with straight legs. */
static inline void stand(blw_transform rest[JOINTS]) {
    const blw_vec3 offsets[JOINTS] = {
        [HIPS] = {0, 1, 0},           [THIGH] = {0.1f, 0, 0},        [THIGH_TWIST] = {0, -0.25f, 0},
        [KNEE] = {0, -0.25f, 0},      [SHIN_TWIST] = {0, -0.2f, 0},  [FOOT] = {0, -0.2f, 0},
        [TOE] = {0, -0.1f, 0.15f},    [OTHER_THIGH] = {-0.1f, 0, 0}, [OTHER_KNEE] = {0, -0.5f, 0},
        [OTHER_FOOT] = {0, -0.4f, 0}, [SPINE] = {0, 0.1f, 0},        [CHEST] = {0, 0.25f, 0},
        [NECK] = {0, 0.2f, 0},        [HEAD] = {0, 0.1f, 0},         [HAND] = {0.6f, 0.1f, 0}};
    for (size_t joint = 0; joint < JOINTS; joint++) {
        rest[joint] = no_transform;
        rest[joint].translation = offsets[joint];
    }
}

static inline figure figure_at_rest(const blw_context* context, const blw_transform* rest) {
    figure made = {rig_begin(context, JOINTS, parents, rest), .placement = no_transform};
    memcpy(&made.animated, blw_skeleton_rest_pose(made.body.skeleton), blw_skeleton_pose_size(made.body.skeleton));
    return made;
}

static inline figure standing(void) {
    blw_transform rest[JOINTS];
    stand(rest);
    return figure_at_rest(NULL, rest);
}

static inline void set_rotation(pose* local, blw_joint joint, blw_quat rotation) {
    blw_transform transform = blw_pose_get(local->groups, joint);
    transform.rotation = rotation;
    blw_pose_set(local->groups, joint, transform);
}

static inline void set_scale(pose* local, blw_joint joint, blw_vec3 scale) {
    blw_transform transform = blw_pose_get(local->groups, joint);
    transform.scale = scale;
    blw_pose_set(local->groups, joint, transform);
}

static inline blw_vec3 draw_vector(random_source* random) {
    return random_transform(random).translation;
}

static inline blw_vec3 with_random_signs(random_source* random, blw_vec3 scale) {
    const uint32_t signs = random_below(random, 8);
    return (blw_vec3){(signs & 1) != 0 ? -scale.x : scale.x, (signs & 2) != 0 ? -scale.y : scale.y,
                      (signs & 4) != 0 ? -scale.z : scale.z};
}

/* Turns every joint, scales and mirrors the limbs' joints evenly, and does so unevenly to all that they hang from. */
static inline void contort(random_source* random, figure* one) {
    for (blw_joint joint = 0; joint < JOINTS; joint++) {
        const blw_transform drawn = random_transform(random);
        const float even = drawn.scale.x;
        set_rotation(&one->animated, joint, drawn.rotation);
        set_scale(&one->animated, joint,
                  with_random_signs(random, joint <= HIPS ? drawn.scale : (blw_vec3){even, even, even}));
    }
    one->placement = random_transform(random);
    one->placement.scale = with_random_signs(random, one->placement.scale);
}

static inline blw_crowd crowd_of(const figure* one, blw_layer* layer, const blw_ik* steps, size_t count) {
    *layer = (blw_layer){.poses = one->animated.groups, .poses_stride = sizeof(pose)};
    blw_crowd crowd = rig_crowd(&one->body, layer, 1, 0);
    crowd.placements = &one->placement;
    crowd.ik = steps;
    crowd.ik_count = count;
    return crowd;
}

static inline pose solve_all(const figure* one, const blw_ik* steps, size_t count) {
    blw_layer layer;
    return crowd_pose(crowd_of(one, &layer, steps, count));
}

static inline pose solve(const figure* one, blw_ik step) {
    return solve_all(one, &step, 1);
}

static inline matrix in_world(const figure* one, const pose* local, blw_joint joint) {
    return matrix_product(matrix_of(one->placement), model_matrix(one->body.skeleton, local, joint));
}

static inline vector transformed(matrix by, blw_vec3 v, double w) {
    vector result;
    for (size_t row = 0; row < 3; row++) {
        result.at[row] = by.at[row][0] * v.x + by.at[row][1] * v.y + by.at[row][2] * v.z + by.at[row][3] * w;
    }
    return result;
}

static inline vector position(const figure* one, const pose* local, blw_joint joint) {
    return transformed(in_world(one, local, joint), (blw_vec3){0, 0, 0}, 1);
}

static inline vector minus(vector a, vector b) {
    return blwi_dvec3_add(a, b, -1);
}

static inline double length_of(vector a) {
    return sqrt(blwi_dvec3_dot(a, a));
}

static inline vector unit(vector a) {
    return blwi_dvec3_scale(a, 1 / length_of(a));
}

static inline double degrees_apart(vector a, vector b) {
    return atan2(length_of(blwi_dvec3_cross(a, b)), blwi_dvec3_dot(a, b)) / DEGREE;
}

static inline void assert_at(vector got, vector expected, double tolerance) {
    assert_near(length_of(minus(got, expected)), 0, tolerance);
}

static inline double degrees_turned(const pose* from, const pose* to, blw_joint joint) {
    return degrees_between(blw_pose_get(from->groups, joint).rotation, blw_pose_get(to->groups, joint).rotation);
}

/* NaN is the most. */
static inline double most_turned(const pose* from, const pose* to) {
    double most = 0;
    for (blw_joint joint = 0; joint < JOINTS; joint++) {
        const double degrees = degrees_turned(from, to, joint);
        most = isnan(degrees) ? INFINITY : fmax(most, degrees);
    }
    return most;
}

#endif
