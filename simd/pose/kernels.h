/* The kernels for poses, and the plain data that they read.
 *
 * Sampling and blending work on one character, with a joint in each lane, so that characters need share no clip.
 * Matrices have a character in each lane, because a joint must wait for its parent.
 *
 * A pose is groups of eight joints. A group is ten planes of eight floats: translation, rotation, then scale. */
#ifndef BLWI_SIMD_POSE_KERNELS_H
#define BLWI_SIMD_POSE_KERNELS_H

#include "simd/expansion.h"
#include "simd/tier.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    BLWI_CROWD_LANES = 8, /* The characters that the matrix kernels take at once, on every tier. */
    BLWI_GROUP_JOINTS = 8,
    BLWI_TRANSLATION_PLANE = 0,
    BLWI_ROTATION_PLANE = 3,
    BLWI_SCALE_PLANE = 7,
    BLWI_GROUP_PLANES = 10,
    BLWI_GROUP_FLOATS = BLWI_GROUP_PLANES * BLWI_GROUP_JOINTS,
    BLWI_3X4_FLOATS = 12,
    BLWI_MAX_POSE_LAYERS = 64
};

/* The part of a pose that a call needs. */
typedef struct blwi_groups {
    const uint8_t* wanted; /* A bit for each joint, so a byte for each group. NULL is all. */
    size_t count;
} blwi_groups;

static inline bool blwi_group_is_wanted(blwi_groups groups, size_t group) {
    return groups.wanted == NULL || groups.wanted[group] != 0;
}

/* The times of some runs' frames. The offsets are into the clips' `time_table`. */
typedef struct blwi_key_times {
    uint32_t times; /* Lane times, rising from 0, and then INT32_MAX. */
    uint32_t cells; /* For each span of 2^shift ticks, and one more: the frame in force as it begins. */
    uint32_t shift;
    uint32_t last_time;
} blwi_key_times;

/* How a run gets from a frame's values to the next one's, at the fraction t. A curve's frame has two more rows of
 * values, its bends, and adds t(1 - t)(first + second t) to the straight line. */
typedef enum blwi_run_form {
    BLWI_LINEAR_VECTORS,
    BLWI_LINEAR_ROTATIONS, /* Slerp. */
    BLWI_CURVED_VECTORS,
    BLWI_CURVED_ROTATIONS /* Normalised afterwards. */
} blwi_run_form;

static inline size_t blwi_run_components(blwi_run_form form) {
    return form == BLWI_LINEAR_ROTATIONS || form == BLWI_CURVED_ROTATIONS ? 4 : 3;
}

/* What one channel takes in one frame. */
static inline size_t blwi_run_channel_floats(blwi_run_form form) {
    return blwi_run_components(form) * (form == BLWI_CURVED_VECTORS || form == BLWI_CURVED_ROTATIONS ? 3 : 1);
}

/* The translations, rotations or scales that move, among the joints of one group in one clip. */
typedef struct blwi_channel_pack {
    uint32_t group;
    uint16_t offset; /* Of its first plane in the group, in floats. */
    uint16_t channel_count;
    blwi_expansion expansion;
} blwi_channel_pack;

/* Packs of one form on one set of key times. Their keys are laid out as [frame][pack][row][component][channel], so a
 * sample reads one stretch of memory. Joints that do not move take no room: a vector load runs on into other keys, and
 * those lanes are dropped. So is whatever follows the last frame, which is only ever at the fraction 0. */
typedef struct blwi_run {
    uint32_t first_pack;
    uint32_t pack_count;
    uint32_t key_times;
    uint32_t keys; /* An offset into the clips' `keys`. */
    uint32_t frame_floats;
    uint8_t form;
    bool is_full; /* Every pack has a channel for every joint. */
} blwi_run;

enum {
    BLWI_NO_BASE = INT32_MAX
};

/* A group that does not start out at rest in a clip, before the runs go over it. */
typedef struct blwi_base {
    uint32_t group;
    uint32_t keys; /* The offset of its joints, or BLWI_NO_BASE if the runs would leave nothing of them. */
} blwi_base;

typedef struct blwi_pose_clip {
    uint32_t first_base; /* They rise by group, and end with one for the group UINT32_MAX. */
    uint32_t first_run;
    uint32_t run_count;
} blwi_pose_clip;

typedef struct blwi_pose_tables {
    const blwi_pose_clip* clips;
    const blwi_base* bases;
    const blwi_run* runs;
    const blwi_channel_pack* packs;
    const blwi_key_times* key_times;
    const uint32_t* time_table;
    const float* keys; /* They begin with the rest pose, are finite, and are padded for every read past a run's end. */
} blwi_pose_tables;

/* Slerp at t is the normalised straight blend at t + c(linear + c quadratic), where c is the squared chord between the
 * two rotations. These are the first terms of that series: good to 0.002 degree for keys 75 degrees apart.
 * Slerp is from Shoemake, "Animating Rotation with Quaternion Curves", 1985. */
typedef struct blwi_slerp_terms {
    float linear;
    float quadratic;
} blwi_slerp_terms;

static inline blwi_slerp_terms blwi_slerp_terms_at(float t) {
    const float centred = t - 0.5f;
    const float lag = centred * t * (t - 1.0f);
    return (blwi_slerp_terms){lag * (1.0f / 3.0f), lag * (centred * centred + 0.25f) * (2.0f / 15.0f)};
}

typedef struct blwi_pose_sample_kernels {
    void (*sample)(const blwi_pose_tables* tables, uint32_t clip, uint32_t time, blwi_groups groups, float* pose);

    /* `joints` is that one group. */
    void (*sample_group)(const blwi_pose_tables* tables, uint32_t clip, uint32_t time, uint32_t group, float* joints);
} blwi_pose_sample_kernels;

BLWI_DECLARE_KERNELS(pose_sample, AVX2)

/* One character's layer. */
typedef struct blwi_pose_layer {
    const float* pose;
    const float* mask; /* Padded to whole groups. May be NULL. */
    float weight;      /* Above 0. */
} blwi_pose_layer;

/* `pose` may be the same as `base`, or as a layer's. */
typedef struct blwi_pose_blend_kernels {
    /* Of two or more layers without masks. */
    void (*average)(const blwi_pose_layer* layers, size_t count, blwi_groups groups, float* pose);

    /* A joint that no layer weighs comes from `base`. */
    void (*average_masked)(const blwi_pose_layer* layers, size_t count, const float* base, blwi_groups groups,
                           float* pose);

    void (*override)(const blwi_pose_layer* layer, const float* base, blwi_groups groups, float* pose);
    void (*add)(const blwi_pose_layer* layer, const float* reference, const float* base, blwi_groups groups,
                float* pose);
} blwi_pose_blend_kernels;

BLWI_DECLARE_KERNELS(pose_blend, AVX2)

/* A joint and its parent, which is UINT32_MAX for a root. */
typedef struct blwi_joint_parent {
    uint32_t joint;
    uint32_t parent;
} blwi_joint_parent;

/* How each character's matrices lie in the caller's memory. */
typedef struct blwi_matrix_format {
    size_t step; /* In floats. */
    bool is_4x4;
} blwi_matrix_format;

typedef struct blwi_palette {
    const uint32_t* joints; /* NULL is 0, 1, 2 and so on. */
    const float* binds;     /* A 3x4 matrix for each. May be NULL. */
    size_t count;
    blwi_matrix_format format;
} blwi_palette;

/* Each call serves `lanes` characters, given by a pointer each; a short block repeats one. A node is a joint's 3x4
 * matrix for them all: 12 * lanes floats. There is room for whole groups of nodes. */
typedef struct blwi_pose_matrix_kernels {
    size_t lanes;

    /* Puts the wanted joints' local transforms in their nodes. */
    void (*gather)(const float* const* poses, blwi_groups groups, float* nodes);

    /* Turns those into matrices, parents first. A placement is ten floats in a group's order; there may be none. */
    void (*compose)(const blwi_joint_parent* links, size_t count, const float* const* placements, float* nodes);

    void (*write)(const float* nodes, const blwi_palette* palette, float* const* outputs);

    /* As `write`, from the caller's matrices. The palette has joints and binds. */
    void (*rewrite)(const float* const* inputs, blwi_matrix_format format, const blwi_palette* palette,
                    float* const* outputs);
} blwi_pose_matrix_kernels;

BLWI_DECLARE_KERNELS(pose_matrix, AVX2)

#endif
