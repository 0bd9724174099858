/* Characters for the pose tests, and a model of their maths in double. */
#ifndef TESTS_POSE_FIXTURE_H
#define TESTS_POSE_FIXTURE_H

#include "billow/crowd.h"
#include "billow/timeline_builder.h"
#include "support/harness.h"

#define SECOND BLW_TICKS_PER_SECOND

enum {
    RIG_MAX_JOINTS = 24,
    RIG_MAX_GROUPS = RIG_MAX_JOINTS / BLW_GROUP_JOINTS,
    RIG_MAX_LAYERS = 4,
    VARIED_JOINTS = 21
};

/* The clips of rig_varied. */
enum {
    CLIP_DENSE,  /* Every channel, on even keys. */
    CLIP_SPARSE, /* Some channels, each on uneven keys of its own, with steps and jumps. */
    CLIP_CURVED, /* Easings and Hermite keys. */
    CLIP_STILL,  /* Constants. */
    VARIED_CLIPS
};

typedef enum rig_part {
    TRANSLATION,
    ROTATION,
    SCALE
} rig_part;

typedef struct rig {
    uint32_t joint_count;
    blw_skeleton* skeleton;
    blw_timeline_builder* builder;
    blw_timeline* timeline;
    blw_pose_clips* clips;
    void* scratch;
    size_t scratch_size;
} rig;

typedef struct pose {
    blw_joint_group groups[RIG_MAX_GROUPS];
} pose;

typedef struct matrix {
    double at[3][4];
} matrix;

extern const blw_transform no_transform;

/* Joints are named "j0", "j1" and so on. With no parents they are a chain, and with no rest pose identities. */
rig rig_begin(const blw_context* context, uint32_t joint_count, const blw_joint* parents, const blw_transform* rest);
blw_chain* rig_keys(rig* character, blw_clip clip, blw_joint joint, rig_part part);
void rig_bake(rig* character, const blw_context* context);
void rig_free(rig* character);

/* A random forest with its joints in no order, and the clips above. */
rig rig_varied(const blw_context* context, uint64_t seed);

/* Runs a harness case whose `user` is an array of varied rigs, indexed by backend. */
void check_on_varied_rigs(void (*run)(harness_run* run));

/* BLW_NONE if no clip keys it. */
blw_track rig_track(const rig* character, blw_joint joint, rig_part part);

/* One character. */
blw_crowd rig_crowd(const rig* character, const blw_layer* layers, size_t layer_count, blw_time now);

/* A clamped clip that began at time 0. */
blw_layer rig_layer(const rig* character, blw_clip clip);

/* Groups past the skeleton's are zero. */
pose rig_sample(const rig* character, blw_clip clip, blw_time time);
pose crowd_pose(blw_crowd crowd);

blw_quat axis_angle(blw_vec3 axis, double degrees);
blw_quat quat_product(blw_quat second, blw_quat first);
double degrees_between(blw_quat a, blw_quat b);
blw_transform random_transform(random_source* random);

matrix matrix_of(blw_transform transform);
matrix matrix_product(matrix a, matrix b);
matrix model_matrix(const blw_skeleton* skeleton, const pose* local, blw_joint joint);
void assert_matrices_near(matrix got, matrix expected, double tolerance);
matrix matrix_read(const float* elements, blw_matrix_layout layout);

void assert_vec3_near(blw_vec3 got, blw_vec3 expected, double tolerance);
void assert_joint_bits(const pose* got, const blw_joint_group* expected, blw_joint joint);

#endif
