/* Turns a crowd's layers into one character's pose after another, in the caller's scratch. */
#ifndef BLWI_POSE_MIXER_H
#define BLWI_POSE_MIXER_H

#include "clip/playhead.h"
#include "pose/root.h"

/* The parts of a crowd's scratch. */
typedef struct blwi_scratch {
    blwi_playheads* playheads; /* One for each layer, as are the masks and the layers' poses. */
    float* masks;
    float* layer_poses;
    float* poses; /* BLWI_CROWD_LANES of them. */
    float* nodes;
    blwi_joint_parent* links;
    uint8_t* wanted;
} blwi_scratch;

typedef struct blwi_mixer {
    const blw_crowd* crowd;
    const blwi_pose_sample_kernels* sampling;
    const blwi_pose_blend_kernels* blending;
    blwi_scratch scratch;
    blwi_groups groups; /* All of them, unless the caller narrows it before the first pose. */
    size_t pose_floats;
    blwi_root root;
    size_t block_first; /* The characters that the playheads hold. */
    size_t block_count;
} blwi_mixer;

/* Checks the crowd and its scratch. */
blw_result blwi_mixer_begin(const blw_crowd* crowd, blwi_mixer* mixer, blw_error* error);

/* Characters are taken in rising order. The pose is in `buffer`, unless it is the rest pose or a layer's own as it
 * stands. `buffer` must not be a layer's pose. */
const float* blwi_mixer_pose(blwi_mixer* mixer, size_t character, float* buffer);

#endif
