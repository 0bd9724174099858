/* A small character made in code: a skeleton, four clips and a cape. It faces +z with y up, and is 1.7 m tall.
 *
 * All of it is in this header and uses the public API alone, so that any example or scene can include it. */
#ifndef EXAMPLES_WALKER_H
#define EXAMPLES_WALKER_H

#include "billow/cloth.h"
#include "billow/crowd.h"
#include "billow/timeline_builder.h"

#include <stdio.h>

/* Each right joint follows its left one. */
enum {
    WALKER_HIPS,
    WALKER_CHEST,
    WALKER_HEAD,
    WALKER_LEFT_SHOULDER,
    WALKER_RIGHT_SHOULDER,
    WALKER_LEFT_ELBOW,
    WALKER_RIGHT_ELBOW,
    WALKER_LEFT_HAND,
    WALKER_RIGHT_HAND,
    WALKER_LEFT_THIGH,
    WALKER_RIGHT_THIGH,
    WALKER_LEFT_KNEE,
    WALKER_RIGHT_KNEE,
    WALKER_LEFT_FOOT,
    WALKER_RIGHT_FOOT,
    WALKER_JOINTS
};

/* Those that move loop in a second. The gaits carry the hips along z, and are in step so that they blend. The wave is
 * for the right arm alone, and the stand is one still pose. */
enum {
    WALKER_WALK,
    WALKER_RUN,
    WALKER_WAVE,
    WALKER_STAND
};

/* The gaits' events, where a foot comes down. */
enum {
    WALKER_LEFT_STEP,
    WALKER_RIGHT_STEP
};

/* The bones that the cape follows and rests on. Bone i is the joint walker_cape_joints[i]. */
enum {
    CAPE_CHEST,
    CAPE_HIPS,
    CAPE_LEFT_KNEE,
    CAPE_RIGHT_KNEE,
    CAPE_LEFT_FOOT,
    CAPE_RIGHT_FOOT,
    CAPE_BONES,
    CAPE_COLLIDERS = 5,
    CAPE_COLUMNS = 8,
    CAPE_ROWS = 14
};

static const blw_joint walker_cape_joints[CAPE_BONES] = {WALKER_CHEST,      WALKER_HIPS,      WALKER_LEFT_KNEE,
                                                         WALKER_RIGHT_KNEE, WALKER_LEFT_FOOT, WALKER_RIGHT_FOOT};

/* The first pin, in the space of the chest. */
static const blw_vec3 walker_cape_corner = {-0.245f, 0.04f, -0.13f};

typedef struct walker {
    blw_skeleton* skeleton;
    blw_timeline* timeline;
    blw_pose_clips* clips;
    blw_cloth_shape* cape;
    blw_cloth_collider body[CAPE_COLLIDERS];
    float waving_arm[WALKER_JOINTS]; /* A mask. */
} walker;

typedef struct walker_gait {
    float metres;
    float bob;
    float lean; /* These are in degrees. */
    float stride;
    float knee;
    float elbow;
} walker_gait;

enum {
    WALKER_KEYS = 12
};

static const float walker_hip_height = 0.92f;

/* One cycle of a sine over a clip's keys. It is a table because C runtimes differ in the last bit of theirs. */
static inline float walker_sine(int key) {
    const float half[WALKER_KEYS / 2] = {0.0f, 0.5f, 0.866f, 1.0f, 0.866f, 0.5f};
    return key % WALKER_KEYS < WALKER_KEYS / 2 ? half[key % (WALKER_KEYS / 2)] : -half[key % (WALKER_KEYS / 2)];
}

/* About x and z, near enough. The builder normalises it. */
static inline blw_quat walker_tilt(float pitch_degrees, float roll_degrees) {
    const float to_half_radians = 0.0087266f;
    const float x = pitch_degrees * to_half_radians;
    const float z = roll_degrees * to_half_radians;
    return (blw_quat){x + x * x * x / 3.0f, 0.0f, z + z * z * z / 3.0f, 1.0f};
}

static inline blw_result walker_make_skeleton(const blw_context* context, walker* self, blw_error* error) {
    const struct {
        const char* name;
        blw_joint parent;
        blw_vec3 offset;
    } joints[WALKER_JOINTS] = {{"hips", BLW_NONE, {0, walker_hip_height, 0}},
                               {"chest", WALKER_HIPS, {0, 0.48f, 0}},
                               {"head", WALKER_CHEST, {0, 0.2f, 0}},
                               {"left shoulder", WALKER_CHEST, {0.19f, 0, 0}},
                               {"right shoulder", WALKER_CHEST, {-0.19f, 0, 0}},
                               {"left elbow", WALKER_LEFT_SHOULDER, {0.04f, -0.28f, 0}},
                               {"right elbow", WALKER_RIGHT_SHOULDER, {-0.04f, -0.28f, 0}},
                               {"left hand", WALKER_LEFT_ELBOW, {0, -0.27f, 0}},
                               {"right hand", WALKER_RIGHT_ELBOW, {0, -0.27f, 0}},
                               {"left thigh", WALKER_HIPS, {0.09f, -0.04f, 0}},
                               {"right thigh", WALKER_HIPS, {-0.09f, -0.04f, 0}},
                               {"left knee", WALKER_LEFT_THIGH, {0, -0.43f, 0}},
                               {"right knee", WALKER_RIGHT_THIGH, {0, -0.43f, 0}},
                               {"left foot", WALKER_LEFT_KNEE, {0, -0.43f, 0}},
                               {"right foot", WALKER_RIGHT_KNEE, {0, -0.43f, 0}}};
    const char* names[WALKER_JOINTS];
    blw_joint parents[WALKER_JOINTS];
    blw_transform rest[WALKER_JOINTS];
    for (size_t i = 0; i < WALKER_JOINTS; i++) {
        names[i] = joints[i].name;
        parents[i] = joints[i].parent;
        rest[i] = (blw_transform){joints[i].offset, {0, 0, 0, 1}, {1, 1, 1}};
    }
    return blw_skeleton_create(context, &(blw_skeleton_desc){WALKER_JOINTS, parents, names, rest}, &self->skeleton,
                               error);
}

/* Pose clips bind a track named "<joint>/rotation" to that joint. */
static inline blw_chain* walker_key_rotation(const walker* self, blw_timeline_builder* builder, blw_clip clip,
                                             blw_joint joint) {
    char name[64];
    snprintf(name, sizeof name, "%s/rotation", blw_skeleton_joint_info(self->skeleton, joint).name);
    const blw_track found = blw_timeline_builder_find_track(builder, name);
    return blw_key_track(builder, clip,
                         found != BLW_NONE ? found : blw_add_quat_track(builder, name, walker_tilt(0, 0)));
}

static inline blw_time walker_key_duration(int key) {
    return key > 0 ? blw_frames(1, WALKER_KEYS) : 0;
}

static inline void walker_add_gait(const walker* self, blw_timeline_builder* builder, const char* name,
                                   blw_track hips_track, walker_gait gait) {
    const blw_clip clip = blw_add_clip(builder, name);
    blw_chain* hips = blw_key_track(builder, clip, hips_track);
    for (int key = 0; key <= WALKER_KEYS; key++) {
        const float height = walker_hip_height - gait.bob * walker_sine(key) * walker_sine(key);
        blw_key_vec3(hips, (blw_vec3){0, height, gait.metres * (float)key / WALKER_KEYS}, walker_key_duration(key),
                     NULL);
    }
    blw_add_event(builder, clip, blw_seconds(0.25), WALKER_LEFT_STEP);
    blw_add_event(builder, clip, blw_seconds(0.75), WALKER_RIGHT_STEP);
    blw_key_quat(walker_key_rotation(self, builder, clip, WALKER_HIPS), walker_tilt(gait.lean, 0), 0, NULL);
    for (blw_joint side = 0; side < 2; side++) {
        blw_chain* thigh = walker_key_rotation(self, builder, clip, WALKER_LEFT_THIGH + side);
        blw_chain* knee = walker_key_rotation(self, builder, clip, WALKER_LEFT_KNEE + side);
        blw_chain* shoulder = walker_key_rotation(self, builder, clip, WALKER_LEFT_SHOULDER + side);
        blw_key_quat(walker_key_rotation(self, builder, clip, WALKER_LEFT_ELBOW + side), walker_tilt(-gait.elbow, 0), 0,
                     NULL);
        for (int key = 0; key <= WALKER_KEYS; key++) {
            /* A leg bends while it swings forward, and an arm swings against its leg. */
            const int phase = key + (int)side * WALKER_KEYS / 2;
            const float swing = gait.stride * walker_sine(phase);
            const float lift = walker_sine(phase + WALKER_KEYS / 3);
            const float bend = lift > 0 ? gait.knee * lift : 0;
            blw_key_quat(thigh, walker_tilt(-swing - gait.lean - bend / 3, 0), walker_key_duration(key), NULL);
            blw_key_quat(knee, walker_tilt(bend, 0), walker_key_duration(key), NULL);
            blw_key_quat(shoulder, walker_tilt(swing, 0), walker_key_duration(key), NULL);
        }
    }
}

static inline void walker_add_wave(const walker* self, blw_timeline_builder* builder) {
    const blw_clip clip = blw_add_clip(builder, "wave");
    blw_key_quat(walker_key_rotation(self, builder, clip, WALKER_RIGHT_SHOULDER), walker_tilt(0, -125), 0, NULL);
    blw_chain* elbow = walker_key_rotation(self, builder, clip, WALKER_RIGHT_ELBOW);
    for (int key = 0; key <= WALKER_KEYS; key++) {
        blw_key_quat(elbow, walker_tilt(0, -50 + 30 * walker_sine(2 * key)), walker_key_duration(key), NULL);
    }
}

/* Feet apart, and a hand on the hip. */
static inline void walker_add_stand(const walker* self, blw_timeline_builder* builder) {
    const struct {
        blw_joint joint;
        float pitch, roll;
    } bends[] = {{WALKER_LEFT_THIGH, 8, 12},     {WALKER_RIGHT_THIGH, -20, -14}, {WALKER_RIGHT_KNEE, 20, 6},
                 {WALKER_LEFT_SHOULDER, 10, 34}, {WALKER_LEFT_ELBOW, -10, -92},  {WALKER_RIGHT_SHOULDER, -6, -12},
                 {WALKER_RIGHT_ELBOW, -16, -8}};
    const blw_clip clip = blw_add_clip(builder, "stand");
    for (size_t i = 0; i < sizeof bends / sizeof bends[0]; i++) {
        blw_key_quat(walker_key_rotation(self, builder, clip, bends[i].joint),
                     walker_tilt(bends[i].pitch, bends[i].roll), 0, NULL);
    }
}

/* Returns the track that moves the hips. */
static inline blw_track walker_add_clips(const walker* self, blw_timeline_builder* builder) {
    const blw_track hips = blw_add_vec3_track(builder, "hips/translation", (blw_vec3){0, walker_hip_height, 0});
    walker_add_gait(self, builder, "walk", hips,
                    (walker_gait){.metres = 1.3f, .bob = 0.05f, .lean = 3, .stride = 22, .knee = 50, .elbow = 20});
    walker_add_gait(self, builder, "run", hips,
                    (walker_gait){.metres = 2.8f, .bob = 0.1f, .lean = 12, .stride = 40, .knee = 95, .elbow = 85});
    walker_add_wave(self, builder);
    walker_add_stand(self, builder);
    return hips;
}

static inline blw_result walker_make_clips(const blw_context* context, walker* self, blw_error* error) {
    blw_timeline_builder* builder = blw_timeline_builder_create(context);
    walker_add_clips(self, builder);
    blw_result result = blw_timeline_bake(builder, &self->timeline, error);
    if (result == BLW_OK) {
        const blw_pose_clips_desc desc = {.skeleton = self->skeleton, .timeline = self->timeline};
        result = blw_pose_clips_create(context, &desc, &self->clips, error);
    }
    blw_timeline_builder_destroy(builder);
    return result;
}

/* The cape is modelled in the chest's space, so the chest's matrix places it. */
static inline blw_result walker_make_cape(const blw_context* context, walker* self, blw_error* error) {
    const struct {
        uint32_t from, to;
        float radius;
    } limbs[CAPE_COLLIDERS] = {{CAPE_CHEST, CAPE_HIPS, 0.12f},
                               {CAPE_HIPS, CAPE_LEFT_KNEE, 0.11f},
                               {CAPE_HIPS, CAPE_RIGHT_KNEE, 0.11f},
                               {CAPE_LEFT_KNEE, CAPE_LEFT_FOOT, 0.08f},
                               {CAPE_RIGHT_KNEE, CAPE_RIGHT_FOOT, 0.08f}};
    for (size_t i = 0; i < CAPE_COLLIDERS; i++) {
        self->body[i] =
            (blw_cloth_collider){BLW_CLOTH_CAPSULE,      BLW_CLOTH_ON_BONES,        .joint_a = limbs[i].from,
                                 .joint_b = limbs[i].to, .radius = limbs[i].radius, .friction = 0.1f};
    }
    const blw_cloth_grid grid = {CAPE_COLUMNS,  CAPE_ROWS,           walker_cape_corner,
                                 {0.07f, 0, 0}, {0, -0.08f, -0.01f}, BLW_CLOTH_FIRST_ROW};
    const uint32_t chest = CAPE_CHEST;
    const blw_cloth_shape_desc desc = {
        .grid = &grid, .density = 0.5f, .pin_joints = &chest, .pin_joints_stride = BLW_SAME};
    return blw_cloth_shape_create(context, &desc, &self->cape, error);
}

static inline void walker_destroy(walker* self) {
    blw_cloth_shape_destroy(self->cape);
    blw_pose_clips_destroy(self->clips);
    blw_timeline_destroy(self->timeline);
    blw_skeleton_destroy(self->skeleton);
}

/* Destroy it also after a failure. */
static inline blw_result walker_create(const blw_context* context, walker* self, blw_error* error) {
    *self = (walker){0};
    blw_result result = walker_make_skeleton(context, self, error);
    if (result == BLW_OK) {
        result = blw_skeleton_mask_branch(self->skeleton, WALKER_RIGHT_SHOULDER, 1.0f, self->waving_arm, error);
    }
    if (result == BLW_OK) {
        result = walker_make_clips(context, self, error);
    }
    return result == BLW_OK ? walker_make_cape(context, self, error) : result;
}

#endif
