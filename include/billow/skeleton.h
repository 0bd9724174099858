/* Skeletons, their poses, and skins. pose_clips.h animates a skeleton, and crowd.h turns that into matrices.
 *
 * A skeleton and a skin never change. Neither they nor clips keep a pointer to the skeleton that they were made for:
 * they suit any skeleton with the same names, parents and rest pose. */
#ifndef BILLOW_SKELETON_H
#define BILLOW_SKELETON_H

#include "billow/baked.h"
#include "billow/base.h"
#include "billow/geometry.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct blw_skeleton blw_skeleton;
typedef struct blw_skin blw_skin;

/* Joints are numbered from 0, in the order in which they were given. */
typedef uint32_t blw_joint;

#define BLW_SKELETON_MAX_JOINTS 1048576

#define BLW_GROUP_JOINTS 8

/* The local transforms of eight joints, as [component][joint % 8], with components in the order x, y, z, w.
 *
 * A pose is an array of these in your own memory, blw_skeleton_pose_size bytes in all, with joint j in group j / 8.
 * Read and write it freely, but keep rotations unit length. It is fastest when aligned to 32 bytes. */
typedef struct blw_joint_group {
    float translation[3][BLW_GROUP_JOINTS];
    float rotation[4][BLW_GROUP_JOINTS];
    float scale[3][BLW_GROUP_JOINTS];
} blw_joint_group;

typedef struct blw_skeleton_desc {
    uint32_t joint_count;      /* From 1 to BLW_SKELETON_MAX_JOINTS. Each array has this many elements. */
    const blw_joint* parents;  /* BLW_NONE for a root. There may be several, and a child may come before its parent. */
    const char* const* names;  /* The array or any name may be NULL, and names may repeat. */
    const blw_transform* rest; /* Relative to the parent, within +-1e30. Rotations are normalised. NULL is identity. */
} blw_skeleton_desc;

typedef struct blw_joint_info {
    const char* name; /* Lives as long as the skeleton. Empty if the joint has none; NULL if there is no such joint. */
    blw_joint parent; /* BLW_NONE for a root. */
    blw_transform rest;
} blw_joint_info;

/* A skin's matrix i is the model-space matrix of joints[i] times inverse bind matrix i. */
typedef struct blw_skin_desc {
    const blw_skeleton* skeleton;
    uint32_t joint_count; /* From 1 to BLW_SKELETON_MAX_JOINTS. */
    const blw_joint* joints;
    const float* inverse_binds; /* Packed, and within +-1e30. NULL is identity. A 4x4's last row is not read. */
    blw_matrix_layout layout;   /* Of the inverse bind matrices. */
} blw_skin_desc;

BLW_API blw_result blw_skeleton_create(const blw_context* context, const blw_skeleton_desc* desc,
                                       blw_skeleton** skeleton, blw_error* error);
BLW_API void blw_skeleton_destroy(blw_skeleton* skeleton);

BLW_API uint32_t blw_skeleton_joint_count(const blw_skeleton* skeleton);
BLW_API blw_joint_info blw_skeleton_joint_info(const blw_skeleton* skeleton, blw_joint joint);

/* The first joint with the name, or BLW_NONE. */
BLW_API blw_joint blw_skeleton_find_joint(const blw_skeleton* skeleton, const char* name);

/* The bytes in one pose: a multiple of sizeof(blw_joint_group). */
BLW_API size_t blw_skeleton_pose_size(const blw_skeleton* skeleton);

/* Lives as long as the skeleton. */
BLW_API const blw_joint_group* blw_skeleton_rest_pose(const blw_skeleton* skeleton);

/* In a layer's mask, which has a float for each joint, sets `joint` and all that hangs from it to `weight`. */
BLW_API blw_result blw_skeleton_mask_branch(const blw_skeleton* skeleton, blw_joint joint, float weight, float* mask,
                                            blw_error* error);

/* One joint of a pose, which must have that joint. */
BLW_API blw_transform blw_pose_get(const blw_joint_group* pose, blw_joint joint);
BLW_API void blw_pose_set(blw_joint_group* pose, blw_joint joint, blw_transform local);

BLW_API blw_result blw_skin_create(const blw_context* context, const blw_skin_desc* desc, blw_skin** skin,
                                   blw_error* error);
BLW_API void blw_skin_destroy(blw_skin* skin);

BLW_API uint32_t blw_skin_joint_count(const blw_skin* skin);

/* The skeleton's joint for each of the skin's matrices. Lives as long as the skin. */
BLW_API const blw_joint* blw_skin_joints(const blw_skin* skin);

/* The inverse bind matrices, packed, as BLW_MATRIX_3X4. They live as long as the skin. */
BLW_API const float* blw_skin_inverse_binds(const blw_skin* skin);

/* To and from a baked file (baked.h), where their kinds are "skeleton" and "skin". A skin loads for a skeleton with the
 * names and parents of the one that it was made for. The rest pose may differ. */
BLW_API blw_baked_item blw_skeleton_item(const char* name, const blw_skeleton* skeleton);
BLW_API blw_baked_item blw_skin_item(const char* name, const blw_skin* skin);
BLW_API blw_result blw_skeleton_load(const blw_context* context, const blw_baked* file, const char* name,
                                     blw_skeleton** skeleton, blw_error* error);
BLW_API blw_result blw_skin_load(const blw_context* context, const blw_baked* file, const char* name,
                                 const blw_skeleton* skeleton, blw_skin** skin, blw_error* error);

#ifdef __cplusplus
}
#endif

#endif
