/* Inverse kinematics: changing a crowd's blended poses so that limbs reach targets and heads look at them.
 *
 *     blw_ik steps[] = {{BLW_IK_TWO_BONE, arm, 3, .targets = handles},
 *                       {BLW_IK_AIM, spine_and_head, 2, .targets = sights, .weights = interest}};
 *     crowd.ik = steps;
 *     crowd.ik_count = 2;
 *
 * The steps run in their order, after the layers and transitions, in blw_crowd_animate and blw_crowd_blend. They keep
 * no state. Targets, rotations and grounds are in the space of the crowd's matrices: the world if it has placements,
 * and otherwise model space.
 *
 * No value in a character's arrays is an error. One that is not finite is ignored, for that character alone. */
#ifndef BILLOW_IK_H
#define BILLOW_IK_H

#include "billow/skeleton.h"

#ifdef __cplusplus
extern "C" {
#endif

#define BLW_CROWD_MAX_IK 16
#define BLW_IK_MAX_JOINTS 16

typedef enum blw_ik_kind {
    /* Three joints, as hip, knee and ankle. Turns the first and bends the second, so that the third is at the target,
     * or as near as it can get. */
    BLW_IK_TWO_BONE = 0,

    /* One or more joints, as spine, neck and head. They share a rotation, so that the last one points at the target. */
    BLW_IK_AIM,

    /* One joint, which is moved. Its "target" is the vector to move it by. */
    BLW_IK_OFFSET,

    /* One joint, and no targets. It moves up or down with the lowest foot, so that every leg can reach the ground. The
     * feet are those of the later steps that have `grounds` and that hang from it. */
    BLW_IK_PELVIS
} blw_ik_kind;

/* The ground under a foot, as a ray gives it. It stands for a whole plane, so last frame's ray will do. */
typedef struct blw_ground {
    blw_vec3 point;

    /* Of any length. If it is zero, or does not face up, there is no ground and the step is skipped. */
    blw_vec3 normal;
} blw_ground;

/* One step. Directions may have any length. */
typedef struct blw_ik {
    blw_ik_kind kind;

    /* Each hangs from the one before, though not always directly. Joints in between keep their own transforms. */
    const blw_joint* joints;
    size_t joint_count;

    const blw_vec3* targets;
    size_t targets_stride;

    /* From 0, where the pose keeps its bits, to 1. Others are clamped, and NaN is 0. NULL is 1. */
    const float* weights;
    size_t weights_stride;

    /* Two-bone: the hinge, in the second joint's space at rest. A positive rotation about it bends the limb. Zero takes
     * it from the rest pose, which must then be bent.
     *
     * Aim: what points at the target, in the last joint's space. Zero is what points along +z in the rest pose. */
    blw_vec3 axis;

    /* The direction that a two-bone limb's second joint, or an aiming joint's `up`, is rolled towards. It is always in
     * model space, so with the stride BLW_SAME one pole serves everyone. Keep it out of line with the target. NULL or
     * zero keeps the animated roll. An aim whose limits add up to under 180 never flips: its roll stays under 76
     * degrees, and fades as it looks along the pole. */
    const blw_vec3* poles;
    size_t poles_stride;

    /* With grounds: the vertical of model space. Zero is +y.
     *
     * Aim, with poles: the top of the last joint, in its own space. Zero is what points along +y in the rest pose. */
    blw_vec3 up;

    /* Two-bone: over this share of its full length, from 0 to 1, the limb falls behind the target so that it does not
     * snap straight. It is never made shorter than the animation has it. 0.03 suits a leg. */
    float soften;

    /* Two-bone: the third joint's rotation. With NULL it turns with the second. */
    const blw_quat* rotations;
    size_t rotations_stride;

    /* Two-bone, in place of targets and rotations. The clips are taken to walk on the level of the model's origin. The
     * third joint goes straight up or down, until it is as high over this ground as it was over that level before any
     * step, and tilts with the slope. */
    const blw_ground* grounds;
    size_t grounds_stride;

    /* Aim: where the line of sight starts, in the last joint's space, as between the eyes or at a muzzle. */
    blw_vec3 origin;

    /* Aim: how far each joint may swing from its animated rotation, from 0 to 180. They share the rotation in about
     * these proportions. If the sum is under 180, the step fades out as the target goes from 150 degrees away, or that
     * sum, to straight behind, so that it never snaps from one side to the other. NULL is 180 for each. */
    const float* max_degrees;
} blw_ik;

#ifdef __cplusplus
}
#endif

#endif
