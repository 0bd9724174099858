/* Skeletons and skins, as the rest of the pose code sees them. */
#ifndef BLWI_POSE_SKELETON_H
#define BLWI_POSE_SKELETON_H

#include "billow/skeleton.h"
#include "core/names.h"
#include "core/vector.h"
#include "simd/pose/kernels.h"

typedef struct blwi_child_links {
    blw_joint first_child;
    blw_joint next_sibling;
} blwi_child_links;

/* Hashes, by which clips and skins know their skeleton. */
typedef struct blwi_skeleton_identity {
    uint64_t joints; /* Of the names and parents. */
    uint64_t rest;
} blwi_skeleton_identity;

struct blw_skeleton {
    blw_context context;
    blwi_skeleton_identity identity;
    uint32_t joint_count;
    uint32_t group_count;
    blwi_names names;
    blw_joint* parents;
    blwi_child_links* child_links;
    blw_joint* order;      /* Every joint, parents first, and then those that pad the last group. */
    blw_joint_group* rest; /* Padded with identities. */
};

struct blw_skin {
    blw_context context;
    blwi_skeleton_identity skeleton_identity;
    uint32_t skeleton_joint_count;
    uint32_t joint_count;
    blw_joint* joints;
    float* inverse_binds;
};

blwi_skeleton_identity blwi_skeleton_identify(const blw_skeleton* skeleton);

static inline bool blwi_skeleton_is(const blw_skeleton* skeleton, blwi_skeleton_identity identity) {
    return skeleton->identity.joints == identity.joints && skeleton->identity.rest == identity.rest;
}

/* A vector's w is 0. */
void blwi_pose_read_channel(const blw_joint_group* pose, size_t channel, float value[4]);

/* Whether every value is within +-1e30, and so not NaN. */
bool blwi_are_in_range(const float* values, size_t count);

bool blwi_transform_is_in_range(const blw_transform* transform);

/* Checks that a joint, or each of a list's, is one of `joint_count`. */
blw_result blwi_joint_check(const char* field, blw_joint joint, uint32_t joint_count, blw_error* error);
blw_result blwi_joints_check(const blw_joint* joints, size_t count, uint32_t joint_count, blw_error* error);

static inline size_t blwi_matrix_floats(blw_matrix_layout layout) {
    return blwi_matrix_bytes(layout) / sizeof(float);
}

blw_result blwi_matrix_layout_check(blw_matrix_layout layout, blw_error* error);

#endif
