/* The kernels that work through a pose's hierarchy: inverse kinematics, and layers in model space. */
#ifndef BLWI_SIMD_POSE_IK_H
#define BLWI_SIMD_POSE_IK_H

#include "simd/pose/kernels.h"

enum {
    BLWI_IK_MAX_STEPS = 16,
    BLWI_IK_MAX_JOINTS = 16
};

typedef enum blwi_ik_kind {
    BLWI_IK_TWO_BONE,
    BLWI_IK_AIM,
    BLWI_IK_OFFSET,
    BLWI_IK_PELVIS
} blwi_ik_kind;

/* A caller's array, with some floats for each character. `data` may be NULL. */
typedef struct blwi_character_array {
    const void* data;
    size_t step; /* In bytes. */
} blwi_character_array;

/* An aim measures a rotation by its "size", the tangent of a quarter of its angle. That goes from 0 to 1 nearly evenly,
 * and gives a quaternion with no sine. */
typedef struct blwi_aim_joint {
    float share; /* Of the rotation that is left. */
    float max_size;
} blwi_aim_joint;

/* As a blw_ik, with its defaults filled in and unit directions. */
typedef struct blwi_ik_step {
    blwi_ik_kind kind;
    const uint32_t* joints;
    size_t joint_count;
    blwi_character_array targets, weights, poles, rotations, grounds;
    float axis[3]; /* A hinge is in the space of its joint's parent. */
    float up[3];
    float origin[3];
    float soften;
    uint32_t legs;   /* For a pelvis: a bit for each step that it follows. */
    float fade_rate; /* An aim's weight is at most this times 1 - size. 0 never fades. */
    blwi_aim_joint aims[BLWI_IK_MAX_JOINTS];
} blwi_ik_step;

typedef struct blwi_ik_plan {
    const uint32_t* parents; /* A root's is UINT32_MAX. */
    blwi_character_array placements;
    blwi_ik_step steps[BLWI_IK_MAX_STEPS];
    size_t step_count;

    /* A bit for each step. */
    uint32_t to_solve;
    uint32_t to_ground; /* Those whose grounds are needed, by themselves or by a pelvis. */
} blwi_ik_plan;

typedef struct blwi_pose_ik_kernels {
    /* Changes a lane pose, which has the steps' joints and their ancestors. `characters` index the caller's arrays. */
    void (*solve)(const blwi_ik_plan* plan, const size_t* characters, float* pose);
} blwi_pose_ik_kernels;

BLWI_DECLARE_KERNELS(pose_ik, AVX2)

typedef struct blwi_pose_model_space_kernels {
    /* Rewrites an override layer's rotations, so that mixing them into `pose` as local ones gives the layer's rotations
     * in model space. The weights have a mask, and `joints` has every ancestor of its members. Both poses are lane
     * poses, or if `is_single` in the API's layout. */
    void (*localise)(blwi_layer_weights weights, const float* pose, const uint32_t* parents,
                     const blwi_joint_set* joints, bool is_single, float* layer);
} blwi_pose_model_space_kernels;

BLWI_DECLARE_KERNELS(pose_model_space, AVX2)

#endif
