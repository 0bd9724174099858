/* The kernels for a crowd: blending, root motion and matrices. Most have a character in each lane, and work on the lane
 * poses of lane_pose.h. An array with an element for each lane has BLWI_CROWD_LANES, of which a tier reads its own
 * number. When characters run short, the spare lanes repeat the last one. */
#ifndef BLWI_SIMD_POSE_KERNELS_H
#define BLWI_SIMD_POSE_KERNELS_H

#include "simd/pose/sampling.h"

enum {
    BLWI_3X4_FLOATS = 12
};

/* A joint's weight in a lane is the product of the two. */
typedef struct blwi_layer_weights {
    const float* lanes;
    const float* mask; /* For each joint, padded to whole groups. May be NULL. */
} blwi_layer_weights;

/* `pose` is the pose so far, and `layer` is the one that goes into it. Where a weight is 0, `layer` may hold
 * anything, and `pose` keeps its bits. `rest` and `reference` are single poses in the API's layout. */
typedef struct blwi_mix_kernels {
    /* One step of averaging `count` layers, with `index` from 1 to count - 1. `base` is the first layer, and after that
     * `pose`. The steps share the free planes of `totals`, which is a lane pose. Either may be `pose`. */
    void (*average)(const blwi_layer_weights* layers, size_t count, size_t index, const float* base, const float* layer,
                    const blwi_joint_set* joints, float* totals, float* pose);

    /* The same step, with each layer's rotations on the side of its neutral pose, which is in the API's layout. */
    void (*average_about)(const blwi_layer_weights* layers, const float* const* neutrals, size_t count, size_t index,
                          const float* base, const float* layer, const blwi_joint_set* joints, float* pose);

    /* Puts at rest what none of the layers weighs. */
    void (*rest_unweighed)(const blwi_layer_weights* layers, size_t count, const float* rest,
                           const blwi_joint_set* joints, float* pose);

    void (*override)(blwi_layer_weights weights, const float* layer, const blwi_joint_set* joints, float* pose);
    void (*add)(blwi_layer_weights weights, const float* layer, const float* reference, const blwi_joint_set* joints,
                float* pose);
} blwi_mix_kernels;

typedef struct blwi_pose_blend_kernels {
    /* Between a lane pose and the characters' poses in the API's layout. */
    void (*gather)(const float* const* poses, const blwi_joint_set* joints, float* pose);
    void (*scatter)(const float* pose, size_t group_count, float* const* poses);

    blwi_mix_kernels mix;
} blwi_pose_blend_kernels;

BLWI_DECLARE_KERNELS(pose_blend, AVX2)

/* The same bits for one character, whose `pose` and `layer` are in the API's layout, and whose weight fills `lanes`. */
typedef blwi_mix_kernels blwi_pose_single_kernels;

BLWI_DECLARE_KERNELS(pose_single, AVX2)

/* The space of a root joint's parent, at rest, and what to take from the joint. Matrices are by their columns. */
typedef struct blwi_root_space {
    double to_model[3][3];
    double from_model[3][3];
    double origin[3];
    double handedness;      /* -1 if it is mirrored. */
    uint32_t move_axes;     /* A bit for each of x, y and z. */
    uint32_t rotation_axes; /* The same. */

    /* For a heading about the one rotation axis: a unit vector across that axis, and the same turned a quarter. */
    bool has_side;
    double side[3];
    double turned_side[3];
} blwi_root_space;

enum {
    BLWI_INTERVAL_FROM,
    BLWI_INTERVAL_TO,
    BLWI_INTERVAL_CLIP_END /* Sampled only if the interval has loops. */
};

/* A root joint in one layer, at the two ends of an interval. */
typedef struct blwi_root_interval {
    blwi_joint_keys keys[BLWI_CROWD_LANES];
    blwi_joint_sample samples[BLWI_JOINT_SAMPLES];
    int64_t loops[BLWI_CROWD_LANES]; /* How often the clip's end is passed. Negative going backwards. */
    bool has_loops;
} blwi_root_interval;

/* Motions, or weighted sums of them. They are doubles, since a loop may be repeated millions of times. */
typedef struct blwi_lane_motions {
    double translation[3][BLWI_CROWD_LANES];
    double rotation[4][BLWI_CROWD_LANES];
    double weight[BLWI_CROWD_LANES];
} blwi_lane_motions;

/* An `interval` of NULL is a root that is still in every lane. */
typedef struct blwi_pose_root_kernels {
    /* Takes the motion since each clip's start out of the joint's planes in a lane pose. */
    void (*remove_motion)(const blwi_root_space* space, const blwi_joint_keys* keys, float* joint);

    /* `sums` starts as zeros. */
    void (*add_to_sum)(const blwi_root_space* space, const blwi_root_interval* interval, const double* weights,
                       blwi_lane_motions* sums);
    void (*end_sum)(blwi_lane_motions* sums);

    void (*override)(const blwi_root_space* space, const blwi_root_interval* interval, const double* weights,
                     blwi_lane_motions* motions);
    void (*narrow)(const blwi_lane_motions* motions, blwi_joint_value* values);
} blwi_pose_root_kernels;

BLWI_DECLARE_KERNELS(pose_root, AVX2)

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

/* Memory that each lane is about to write. */
typedef struct blwi_upcoming {
    float* lanes[BLWI_CROWD_LANES];
    size_t floats; /* May be 0. */
} blwi_upcoming;

/* A node is a joint's 3x4 matrix in every lane. It takes the place of the joint in a lane pose. */
typedef struct blwi_pose_matrix_kernels {
    size_t lanes; /* Of every pose kernel of this tier. */

    /* Turns a lane pose into nodes. A root's parent is UINT32_MAX. A placement is ten floats in a group's order, and
     * there may be none. Meanwhile it fetches `upcoming`, a little at a time, since a burst would stall it. */
    void (*compose)(const blwi_joint_set* joints, const uint32_t* parents, const float* const* placements,
                    const blwi_upcoming* upcoming, float* nodes);

    void (*write)(const float* nodes, const blwi_palette* palette, float* const* outputs);

    /* As `write`, for one lane alone, which is sooner for up to two. The palette is 3x4, and has joints and binds. */
    void (*write_lane)(const float* nodes, size_t lane, const blwi_palette* palette, float* output);

    /* As `write`, from the caller's matrices. The palette has joints and binds. */
    void (*rewrite)(const float* const* inputs, blwi_matrix_format format, const blwi_palette* palette,
                    float* const* outputs);
} blwi_pose_matrix_kernels;

BLWI_DECLARE_KERNELS(pose_matrix, AVX2)

#endif
