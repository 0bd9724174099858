#include "pose/bake/reach.h"

#include "pose/skeleton.h"

/* A joint that rests smaller than this is hidden, and says nothing of the character's units. */
static const double least_rest_scale = 1e-6;

/* Keeps products along the deepest chain finite and above 0. */
static double bounded(double length) {
    return length < 1e-60 ? 1e-60 : length > 1e60 ? 1e60 : length;
}

static double larger(double a, double b) {
    return a > b ? a : b;
}

static void find_gains(const blw_skeleton* skeleton, blwi_joint_reach* reaches) {
    for (size_t i = 0; i < skeleton->joint_count; i++) {
        const blw_joint parent = skeleton->parents[skeleton->order[i]];
        reaches[skeleton->order[i]].gain =
            parent == BLW_NONE ? 1.0 : bounded(reaches[parent].gain * reaches[parent].scale);
    }
}

/* A shell is at least as large in model space as in the joint's own, which matters under an armature that converts
 * centimetres to metres. */
static void start_at_rest(const blw_skeleton* skeleton, double shell, blwi_joint_reach* reaches) {
    for (blw_joint joint = 0; joint < skeleton->joint_count; joint++) {
        const blw_transform rest = blw_pose_get(skeleton->rest, joint);
        reaches[joint] =
            (blwi_joint_reach){.translation = blwi_vec3_length(rest.translation),
                               .scale = larger(fabsf(rest.scale.x), larger(fabsf(rest.scale.y), fabsf(rest.scale.z)))};
    }
    find_gains(skeleton, reaches);
    for (blw_joint joint = 0; joint < skeleton->joint_count; joint++) {
        const double size = reaches[joint].gain * reaches[joint].scale;
        reaches[joint].shell = reaches[joint].reach = size < 1.0 && size >= least_rest_scale ? shell / size : shell;
    }
}

uint32_t blwi_reaches_find(const blwi_clip_source* source, const blwi_track_summary* summaries, double shell,
                           blwi_joint_reach* reaches) {
    const blw_skeleton* skeleton = source->skeleton;
    start_at_rest(skeleton, shell, reaches);
    for (size_t i = 0; i < source->keyed_count; i++) {
        blwi_joint_reach* joint = &reaches[source->keyed[i] / BLWI_JOINT_PARTS];
        const size_t part = source->keyed[i] % BLWI_JOINT_PARTS;
        joint->depth++;
        joint->translation = part == BLWI_TRANSLATION ? summaries[i].longest : joint->translation;
        joint->scale = part == BLWI_SCALE ? summaries[i].largest : joint->scale;
    }
    find_gains(skeleton, reaches);
    uint32_t deepest = 0;
    for (size_t i = 0; i < skeleton->joint_count; i++) {
        const blw_joint parent = skeleton->parents[skeleton->order[i]];
        blwi_joint_reach* joint = &reaches[skeleton->order[i]];
        joint->depth += parent != BLW_NONE ? reaches[parent].depth : 0;
        deepest = joint->depth > deepest ? joint->depth : deepest;
    }
    for (size_t i = skeleton->joint_count; i-- > 0;) {
        const blw_joint parent = skeleton->parents[skeleton->order[i]];
        const blwi_joint_reach* joint = &reaches[skeleton->order[i]];
        if (parent != BLW_NONE) {
            const double through_joint = bounded(joint->translation + joint->scale * joint->reach);
            reaches[parent].reach = larger(reaches[parent].reach, through_joint);
        }
    }
    return deepest;
}

/* Two rotations are twice their chord apart, in radians. */
double blwi_channel_leverage(const blwi_joint_reach* reaches, uint32_t channel) {
    const blwi_joint_reach* joint = &reaches[channel / BLWI_JOINT_PARTS];
    const size_t part = channel % BLWI_JOINT_PARTS;
    const double arm = part == BLWI_ROTATION ? 2.0 * joint->scale * joint->reach : joint->reach;
    return bounded(joint->gain * (part == BLWI_TRANSLATION ? 1.0 : arm));
}
