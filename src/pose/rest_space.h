/* Where a joint lies in the rest pose, in double. */
#ifndef BLWI_POSE_REST_SPACE_H
#define BLWI_POSE_REST_SPACE_H

#include "core/dvector.h"
#include "pose/skeleton.h"

typedef struct blwi_rest_space {
    blwi_dvec3 axes[3];
    blwi_dvec3 origin;
} blwi_rest_space;

static inline blwi_dvec3 blwi_transform_direction(blw_transform by, blwi_dvec3 v) {
    return blwi_dquat_apply(blwi_dquat_of(by.rotation), blwi_dvec3_multiply(v, blwi_dvec3_of(by.scale)));
}

/* The space of `joint` within that of `top`, which is an ancestor or the joint itself. BLW_NONE is model space. */
static inline blwi_rest_space blwi_rest_space_of(const blw_skeleton* skeleton, blw_joint joint, blw_joint top) {
    blwi_rest_space space = {{{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}}, {{0, 0, 0}}};
    for (; joint != top; joint = skeleton->parents[joint]) {
        const blw_transform rest = blw_pose_get(skeleton->rest, joint);
        for (size_t i = 0; i < 3; i++) {
            space.axes[i] = blwi_transform_direction(rest, space.axes[i]);
        }
        space.origin =
            blwi_dvec3_add(blwi_transform_direction(rest, space.origin), blwi_dvec3_of(rest.translation), 1.0);
    }
    return space;
}

/* Negative if it is mirrored. */
static inline double blwi_rest_space_volume(const blwi_rest_space* space) {
    return blwi_dvec3_dot(space->axes[0], blwi_dvec3_cross(space->axes[1], space->axes[2]));
}

#endif
