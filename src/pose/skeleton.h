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

struct blw_skeleton {
    blw_context context;
    uint64_t identity; /* Of the names, parents and rest pose. */
    uint32_t joint_count;
    uint32_t group_count;
    blwi_names names;
    blw_joint* parents;
    blwi_child_links* child_links;
    blwi_joint_parent* links; /* Every joint, parents first. */
    blw_joint_group* rest;    /* Padded with identities. */
};

struct blw_skin {
    blw_context context;
    uint64_t skeleton_identity;
    uint32_t skeleton_joint_count;
    uint32_t joint_count;
    blw_joint* joints;
    float* inverse_binds;
};

/* Whether every value is within +-1e30, and so not NaN. */
bool blwi_are_in_range(const float* values, size_t count);

bool blwi_transform_is_in_range(const blw_transform* transform);

/* Checks that each of a list's joints is one of `joint_count`. */
blw_result blwi_joints_check(const blw_joint* joints, size_t count, uint32_t joint_count, blw_error* error);

static inline size_t blwi_matrix_floats(blw_matrix_layout layout) {
    return blwi_matrix_bytes(layout) / sizeof(float);
}

blw_result blwi_matrix_layout_check(blw_matrix_layout layout, blw_error* error);

#endif
