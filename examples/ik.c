/* Walkers cross a hill. Their feet keep to the ground, they watch a bird, and they wave with an arm that stays upright
 * however they lean. */
#include <billow/billow.h>

#include "walker.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    COUNT = 16,
    FRAMES = 120
};

typedef struct hero {
    blw_time started;
    blw_transform placement;
    blw_transform motion;
    blw_ground grounds[2]; /* Zero is no ground, so the first frame needs no care. */
    float feet[2][12];
} hero;

static hero heroes[COUNT];

/* A game would cast a ray here. */
static blw_ground ground_at(float x, float z) {
    return (blw_ground){{x, 2.0f - 0.02f * (x * x + z * z), z}, {0.04f * x, 1.0f, 0.04f * z}};
}

static blw_result move_heroes(const walker* model, blw_crowd crowd, blw_time since, blw_error* error) {
    blw_layer layers[2] = {0};
    for (size_t i = 0; i < 2; i++) {
        layers[i].clips = model->clips;
        layers[i].batch = (blw_batch){.started = &heroes[0].started, .started_stride = sizeof(hero), .wrap = BLW_LOOP};
    }
    layers[0].batch.clip = WALKER_WALK;
    layers[1].batch.clip = WALKER_WAVE;
    layers[1].mode = BLW_LAYER_OVERRIDE;
    layers[1].mask = model->waving_arm;
    layers[1].model_space = true;
    crowd.layers = layers;
    crowd.layer_count = 2;

    const blw_joint hips = WALKER_HIPS;
    const blw_joint left[] = {WALKER_LEFT_THIGH, WALKER_LEFT_KNEE, WALKER_LEFT_FOOT};
    const blw_joint right[] = {WALKER_RIGHT_THIGH, WALKER_RIGHT_KNEE, WALKER_RIGHT_FOOT};
    const blw_joint neck[] = {WALKER_CHEST, WALKER_HEAD};
    const blw_vec3 bird = {0, 6, 8};
    const blw_ik steps[] = {
        {BLW_IK_PELVIS, &hips, .joint_count = 1},
        {BLW_IK_TWO_BONE, left, 3, .axis = {1, 0, 0}, .grounds = &heroes[0].grounds[0], .grounds_stride = sizeof(hero)},
        {BLW_IK_TWO_BONE, right, 3, .axis = {1, 0, 0}, .grounds = &heroes[0].grounds[1],
         .grounds_stride = sizeof(hero)},
        {BLW_IK_AIM, neck, 2, &bird, BLW_SAME, .max_degrees = (const float[]){20, 60}}};
    crowd.ik = steps;
    crowd.ik_count = sizeof steps / sizeof steps[0];

    const blw_result result = blw_crowd_root_motion(&crowd, since, &heroes[0].motion, sizeof(hero), error);
    if (result != BLW_OK) {
        return result;
    }
    for (hero* one = heroes; one < heroes + COUNT; one++) {
        one->placement = blw_placement_advance(one->placement, one->motion);
        one->placement.translation = ground_at(one->placement.translation.x, one->placement.translation.z).point;
    }

    /* A game would add a second output here, with its mesh's skin. */
    const blw_joint feet[] = {WALKER_LEFT_FOOT, WALKER_RIGHT_FOOT};
    const blw_matrix_output output = {
        .joints = feet, .joint_count = 2, .data = heroes[0].feet[0], .stride = sizeof(hero)};
    return blw_crowd_animate(&crowd, &output, 1, error);
}

/* The ground under this frame's feet serves the next frame. Gives how far the lowest foot is above it. */
static float find_grounds(void) {
    float lowest = 1.0f;
    for (hero* one = heroes; one < heroes + COUNT; one++) {
        for (size_t side = 0; side < 2; side++) {
            const float* foot = one->feet[side];
            one->grounds[side] = ground_at(foot[3], foot[11]);
            const float height = foot[7] - one->grounds[side].point.y;
            lowest = height < lowest ? height : lowest;
        }
    }
    return lowest;
}

int main(void) {
    blw_error error;
    walker model;
    blw_result result = walker_create(NULL, &model, &error);
    if (result == BLW_OK) {
        for (size_t i = 0; i < COUNT; i++) {
            heroes[i].started = blw_milliseconds(-137.0 * (double)i);
            heroes[i].placement = (blw_transform){{(float)i - 8.0f, 0, -8.0f}, {0, 0, 0, 1}, {1, 1, 1}};
        }
        blw_crowd crowd = {.skeleton = model.skeleton,
                           .count = COUNT,
                           .root = WALKER_HIPS,
                           .root_axes = BLW_ROOT_MOVE_X | BLW_ROOT_MOVE_Z,
                           .placements = &heroes[0].placement,
                           .placements_stride = sizeof(hero),
                           .scratch_size = blw_crowd_scratch_size(model.skeleton, 2)};
        crowd.scratch = malloc(crowd.scratch_size);
        for (int frame = 0; frame <= FRAMES && result == BLW_OK; frame++) {
            const blw_time since = crowd.now;
            crowd.now = blw_frames(frame, 60);
            result = move_heroes(&model, crowd, since, &error);
            const float lowest = find_grounds();
            if (frame == 0 || frame == FRAMES) {
                printf("%s grounds, the lowest ankle is %+.1f cm from the hill.\n", frame == 0 ? "Without" : "With",
                       100.0 * lowest);
            }
        }
        free(crowd.scratch);
    }
    if (result != BLW_OK) {
        fprintf(stderr, "%s\n", error.message);
    }
    walker_destroy(&model);
    return result == BLW_OK ? 0 : 1;
}
