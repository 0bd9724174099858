/* The built-in character: the walker, with a skin and three attacks, as a baked and compressed file in memory. */
#include "character.h"

#include "../walker.h"

#include <stdlib.h>

enum {
    BEATS = 4 /* Of an attack: on guard, wound up, struck, and on guard again. */
};

static const double beat_seconds[BEATS] = {0, 0.3, 0.15, 0.4};

/* One joint's part in an attack, in degrees. A part with no joint ends the list. */
typedef struct part {
    blw_joint joint;
    float pitch[BEATS];
    float roll[BEATS];
} part;

static const part chop[] = {{WALKER_RIGHT_SHOULDER, {-25, -150, -45, -25}, {0}},
                            {WALKER_RIGHT_ELBOW, {-50, -70, 0, -50}, {0}},
                            {WALKER_RIGHT_HAND, {0, 0, 55, 0}, {0}},
                            {WALKER_CHEST, {0, -12, 18, 0}, {0}},
                            {WALKER_LEFT_SHOULDER, {0, -35, 30, 0}, {10, 20, 25, 10}},
                            {WALKER_LEFT_THIGH, {-14, -14, -14, -14}, {5, 5, 5, 5}},
                            {WALKER_RIGHT_THIGH, {10, 10, 10, 10}, {-5, -5, -5, -5}},
                            {.joint = BLW_NONE}};

static const part slice[] = {{WALKER_RIGHT_SHOULDER, {-25, -30, -65, -25}, {0, -95, 35, 0}},
                             {WALKER_RIGHT_ELBOW, {-50, -60, -10, -50}, {0}},
                             {WALKER_RIGHT_HAND, {0, 0, 50, 0}, {0}},
                             {WALKER_CHEST, {0, -5, 10, 0}, {0, -10, 10, 0}},
                             {WALKER_LEFT_THIGH, {0}, {10, 10, 10, 10}},
                             {WALKER_RIGHT_THIGH, {0}, {-10, -10, -10, -10}},
                             {.joint = BLW_NONE}};

static const part lunge[] = {{WALKER_RIGHT_SHOULDER, {-25, 25, -90, -25}, {0}},
                             {WALKER_RIGHT_ELBOW, {-50, -100, 0, -50}, {0}},
                             {WALKER_RIGHT_HAND, {0, 60, 75, 0}, {0}},
                             {WALKER_CHEST, {0, 0, 15, 0}, {0}},
                             {WALKER_LEFT_SHOULDER, {0, -20, 55, 0}, {0}},
                             {WALKER_RIGHT_THIGH, {0, -50, -60, 0}, {0}},
                             {WALKER_RIGHT_KNEE, {0, 80, 55, 0}, {0}},
                             {WALKER_LEFT_THIGH, {0, 5, 40, 0}, {0}},
                             {.joint = BLW_NONE}};

static blw_clip add_attack(const walker* body, blw_timeline_builder* builder, const char* name, const part* parts) {
    const blw_clip clip = blw_add_clip(builder, name);
    for (; parts->joint != BLW_NONE; parts++) {
        blw_chain* keys = walker_key_rotation(body, builder, clip, parts->joint);
        for (size_t i = 0; i < BEATS; i++) {
            blw_key_quat(keys, walker_tilt(parts->pitch[i], parts->roll[i]), blw_seconds(beat_seconds[i]),
                         &blw_ease_in_out);
        }
    }
    return clip;
}

static blw_result make_clips(walker* body, blw_error* error) {
    blw_timeline_builder* builder = blw_timeline_builder_create(NULL);
    const blw_track hips = walker_add_clips(body, builder);
    add_attack(body, builder, "chop", chop);
    add_attack(body, builder, "slice", slice);
    const float sink[BEATS] = {0, 0.01f, 0.21f, 0};
    const float ahead[BEATS] = {0, 0.1f, 0.6f, 1.1f};
    blw_chain* keys = blw_key_track(builder, add_attack(body, builder, "lunge", lunge), hips);
    for (size_t i = 0; i < BEATS; i++) {
        blw_key_vec3(keys, (blw_vec3){0, walker_hip_height - sink[i], ahead[i]}, blw_seconds(beat_seconds[i]),
                     &blw_ease_in_out);
    }
    const blw_result result = blw_timeline_bake(builder, &body->timeline, error);
    blw_timeline_builder_destroy(builder);
    GAME_TRY(result);
    const blw_pose_clips_desc desc = {.skeleton = body->skeleton, .timeline = body->timeline, .tolerance = 0.0001f};
    return blw_pose_clips_create(NULL, &desc, &body->clips, error);
}

/* No joint is turned at rest, so an inverse bind matrix only takes away the joint's position. */
static blw_result make_skin(const blw_skeleton* skeleton, blw_skin** skin, blw_error* error) {
    blw_joint joints[WALKER_JOINTS];
    matrix binds[WALKER_JOINTS];
    for (blw_joint i = 0; i < WALKER_JOINTS; i++) {
        const blw_joint_info joint = blw_skeleton_joint_info(skeleton, i);
        const blw_vec3 by = joint.rest.translation;
        const blw_vec3 above = joint.parent < i ? position_of(&binds[joint.parent]) : (blw_vec3){0, 0, 0};
        binds[i] = (matrix){{{1, 0, 0, above.x - by.x}, {0, 1, 0, above.y - by.y}, {0, 0, 1, above.z - by.z}}};
        joints[i] = i;
    }
    const blw_skin_desc desc = {skeleton, WALKER_JOINTS, joints, (const float*)binds, BLW_MATRIX_3X4};
    return blw_skin_create(NULL, &desc, skin, error);
}

static blw_result make(walker* body, blw_skin** skin, void** bytes, size_t* size, blw_error* error) {
    GAME_TRY(walker_make_skeleton(NULL, body, error));
    GAME_TRY(make_clips(body, error));
    GAME_TRY(make_skin(body->skeleton, skin, error));
    const blw_baked_item items[] = {blw_timeline_item(NULL, body->timeline), blw_skeleton_item(NULL, body->skeleton),
                                    blw_pose_clips_item(NULL, body->clips), blw_skin_item(NULL, *skin)};
    const size_t count = sizeof items / sizeof items[0];
    GAME_TRY(blw_baked_write(items, count, NULL, 0, size, error));
    *bytes = malloc(*size);
    return *bytes != NULL ? blw_baked_write(items, count, *bytes, *size, size, error)
                          : game_fail(error, BLW_ERROR_MEMORY, "out of memory for the mannequin");
}

blw_result mannequin_bake(void** bytes, size_t* size, blw_error* error) {
    walker body = {0};
    blw_skin* skin = NULL;
    const blw_result result = make(&body, &skin, bytes, size, error);
    blw_skin_destroy(skin);
    walker_destroy(&body);
    return result;
}
