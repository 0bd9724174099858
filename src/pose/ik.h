/* Checking a crowd's IK steps, and laying them out for the kernel. */
#ifndef BLWI_POSE_IK_H
#define BLWI_POSE_IK_H

#include "pose/layers.h"
#include "simd/pose/ik.h"

/* For a crowd that has passed blwi_crowd_check. The plan solves every step. */
blw_result blwi_ik_prepare(const blw_crowd* crowd, blwi_ik_plan* plan, blw_error* error);

/* Drops the steps that move none of the joints in `bits`, and adds the joints that the others read. The bits are a
 * blwi_joint_set's, and have every ancestor of their members. */
void blwi_ik_choose_steps(blwi_ik_plan* plan, uint8_t* bits);

/* Changes the group's lane pose. */
void blwi_ik_solve(const blwi_ik_plan* plan, blwi_tier tier, blwi_lane_group group, float* pose);

#endif
