/* The kernels that sample pose clips. They work along a clip's channels, so characters need share no clip. */
#ifndef BLWI_SIMD_POSE_SAMPLING_H
#define BLWI_SIMD_POSE_SAMPLING_H

#include "simd/pose/clip_format.h"
#include "simd/tier.h"

/* The most that any clip of a set does to a channel. */
typedef enum blwi_channel_use {
    BLWI_CHANNEL_RESTS,
    BLWI_CHANNEL_IS_SET,
    BLWI_CHANNEL_MOVES
} blwi_channel_use;

typedef struct blwi_pose_tables {
    const blwi_pose_clip* const* clips; /* Has one more, without runs, which stands for every unknown clip. */
    const float* rest_pose;             /* In the API's layout. */
    const float* rest_values;           /* Four floats for each channel. */
    const uint32_t* pose_offsets;       /* blwi_pose_offset of each channel. */
    const uint8_t* uses;                /* A blwi_channel_use for each channel. */
    const bool* is_part_used;           /* For each part of each group: whether any of its channels is. */
    uint32_t group_count;
    uint32_t used_group_parts;
    uint32_t used_channels; /* How many do not always rest. */
    uint32_t forms;         /* A bit for each form that some pack has. */
} blwi_pose_tables;

/* The channels of some joints, as targets, by whether a set of clips uses them. For the kernels of whole
 * groups, a used target stands for one part of all the joints of a group, and is that of the first. */
typedef struct blwi_sampling_plan {
    blwi_joint_set joints;
    const struct blwi_pose_sample_kernels* kernels;
    const uint32_t* used;
    size_t used_count;
    const uint32_t* resting;
    size_t resting_count;
} blwi_sampling_plan;

/* Where one channel's keys are in a clip. */
typedef struct blwi_channel_keys {
    uint32_t run;
    uint8_t pack; /* Counted from the run's first. */
    uint8_t lane;
    uint8_t form; /* BLWI_PACK_FORMS if the clip leaves the channel at rest. */
} blwi_channel_keys;

/* The translation's x, y, z and a float that means nothing, and then the rotation. */
typedef struct blwi_joint_value {
    float parts[2][4];
} blwi_joint_value;

/* One joint's translation and rotation in one clip. */
typedef struct blwi_joint_keys {
    const blwi_pose_clip* clip;
    blwi_channel_keys parts[2];
    blwi_joint_value start; /* At the time 0. */
} blwi_joint_keys;

enum {
    BLWI_JOINT_SAMPLES = 3
};

/* A joint at a time for each lane. */
typedef struct blwi_joint_sample {
    uint32_t times[BLWI_CROWD_LANES];
    float parts[2][4][BLWI_CROWD_LANES];
} blwi_joint_sample;

static inline bool blwi_channel_moves(blwi_channel_keys keys) {
    return keys.form != BLWI_PACK_FORMS && !blwi_form_is_constant((blwi_pack_form)keys.form);
}

static inline bool blwi_joint_moves(const blwi_joint_keys* keys) {
    return blwi_channel_moves(keys->parts[BLWI_TRANSLATION]) || blwi_channel_moves(keys->parts[BLWI_ROTATION]);
}

/* Clips are indices into tables->clips, and times are lane times. */
typedef struct blwi_pose_sample_kernels {
    /* Writes `count` poses in the API's layout. */
    void (*sample_poses)(const blwi_pose_tables* tables, const uint32_t* clips, const uint32_t* times,
                         float* const* poses, size_t count);

    /* Writes a lane pose. `count` is from 1 to the tier's lanes, and the lanes after those repeat the last. A lane
     * with the unknown clip is at rest, and costs next to nothing. */
    void (*sample_lanes)(const blwi_pose_tables* tables, const uint32_t* clips, const uint32_t* times, size_t count,
                         const blwi_sampling_plan* plan, float* lane_pose);
} blwi_pose_sample_kernels;

BLWI_DECLARE_KERNELS(pose_sample, AVX2)

/* The same results, sooner where packs are mostly whole groups. */
typedef blwi_pose_sample_kernels blwi_pose_groups_kernels;

BLWI_DECLARE_KERNELS(pose_groups, AVX2)

/* One joint alone, with the bits that it has in a pose. */
typedef struct blwi_pose_joint_kernels {
    /* Searches the clip, so keep what it finds. */
    void (*find_joint)(const blwi_pose_tables* tables, uint32_t clip, uint32_t joint, blwi_joint_keys* keys);

    /* Fills in the values of two or three samples, in the first `lanes` lanes. The tier's other lanes get zeros. */
    void (*sample_joint)(const blwi_joint_keys* keys, size_t lanes, blwi_joint_sample* samples, size_t count);
} blwi_pose_joint_kernels;

BLWI_DECLARE_KERNELS(pose_joint, AVX2)

#endif
