/* Splitting a root joint's movement into the character's motion and what stays in the pose. */
#ifndef BLWI_POSE_ROOT_H
#define BLWI_POSE_ROOT_H

#include "billow/crowd.h"
#include "core/dvector.h"
#include "simd/pose/kernels.h"

/* By its columns. */
typedef struct blwi_basis {
    blwi_dvec3 axes[3];
} blwi_basis;

typedef struct blwi_root {
    const blwi_pose_sample_kernels* kernels;
    blw_joint joint;
    uint32_t axes;

    /* The space of the joint's parent, at rest. */
    blwi_basis to_model;
    blwi_basis from_model;
    blwi_dvec3 origin;
    double handedness; /* -1 if it is mirrored. */
} blwi_root;

/* For a checked crowd with root axes. Fails if the root's ancestors have no size. */
blw_result blwi_root_prepare(const blw_crowd* crowd, blwi_root* root, blw_error* error);

/* The joint's local transform at a lane time. */
blw_transform blwi_root_sample(const blwi_root* root, const blwi_pose_tables* tables, uint32_t clip, uint32_t time);

/* The joint without the motion since `start`, which is its transform at the clip's start. */
blw_transform blwi_root_in_place(const blwi_root* root, blw_transform start, blw_transform present);

/* That motion, in model space: applied to the joint in place, it gives the present one. */
blwi_rigid blwi_root_motion(const blwi_root* root, blw_transform start, blw_transform present);

#endif
