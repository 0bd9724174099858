/* Turns a crowd's layers into one pose after another, in the caller's scratch. */
#ifndef BLWI_POSE_MIXER_H
#define BLWI_POSE_MIXER_H

#include "clip/playhead.h"
#include "core/layout.h"
#include "pose/layers.h"
#include "pose/root.h"
#include "simd/pose/ik.h"
#include "simd/pose/transition.h"

/* A joint set's memory. */
typedef struct blwi_joint_list {
    uint32_t* joints;
    uint8_t* bits;
} blwi_joint_list;

/* What a call keeps for one layer. */
typedef struct blwi_layer_state {
    blwi_playheads playheads;
    float weights[BLWI_CROWD_LANES]; /* Of the lane group in hand, and 0 where the layer is hidden. */
    const float* mask;               /* Bounded and padded, or NULL. */
    blwi_joint_set joints;           /* Those that the layer must give. */
    blwi_sampling_plan plan;         /* For a layer of clips. */
} blwi_layer_state;

/* The parts of a crowd's scratch. */
typedef struct blwi_scratch {
    float* offsets[BLWI_OFFSET_SAMPLES]; /* Lane poses for starting transitions. They stay put through a switch. */
    blwi_layer_state* layers;
    blwi_ik_plan* ik; /* Not the mixer's, but too large for the stack. */
    float* masks;
    uint32_t* plans;
    blwi_joint_list lists; /* One for the outputs, and then one for each layer. */
    float* pose;           /* A lane pose: the result. */
    float* layer_pose;     /* Another, for the layer in hand. */
} blwi_scratch;

typedef struct blwi_mixer {
    const blw_crowd* crowd;
    blwi_tier tier;
    const blwi_pose_blend_kernels* blending;
    const blwi_pose_single_kernels* single;
    const blwi_transition_kernels* transitions;
    size_t lanes;
    blwi_scratch scratch;
    blwi_joint_set joints;
    bool has_plans;
    bool has_neutral;   /* Whether any blend layer has. */
    blw_time ahead;     /* How far past crowd->now the pose is taken. */
    size_t last_loaded; /* The layer that scratch.layer_pose holds, or SIZE_MAX. */
    size_t block_first; /* The places that the playheads hold. */
    size_t block_count;
    blwi_root root; /* Prepared only if the crowd has root axes. */
} blwi_mixer;

/* Checks the crowd and its scratch. */
blw_result blwi_mixer_begin(const blw_crowd* crowd, blwi_mixer* mixer, blw_error* error);

/* Goes on with another checked crowd, which has the same skeleton and root, and enough scratch. */
void blwi_mixer_switch(blwi_mixer* mixer, const blw_crowd* crowd);

/* Call it once, before mixing. The set may lie in the first of the scratch's lists. */
void blwi_mixer_choose_joints(blwi_mixer* mixer, blwi_joint_set joints);

/* Leaves the characters' blended pose, with their transitions, in scratch.pose. Groups are taken in rising order. */
void blwi_mixer_mix(blwi_mixer* mixer, blwi_lane_group group);

/* The same into any lane pose, for a crowd that is one group, as it will be a little after crowd->now. */
void blwi_mixer_mix_ahead(blwi_mixer* mixer, blwi_lane_group group, blw_time ahead, float* pose);

/* The same for the character at one place, with a joint in each lane. It writes `pose`, in the API's layout, which no
 * layer may read. It uses up scratch.pose. */
void blwi_mixer_mix_single(blwi_mixer* mixer, size_t place, float* pose);

/* Room in the scratch for that pose. It lasts until the next mix. */
static inline float* blwi_mixer_single_pose(const blwi_mixer* mixer) {
    return mixer->scratch.layer_pose + mixer->joints.group_count * BLWI_GROUP_FLOATS;
}

#endif
