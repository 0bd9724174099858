/* Level of detail with index lists. Near characters are posed in every frame, and far ones in every fourth, without
 * their second layer. Nothing is sorted or copied: the lists point into the game's own arrays. */
#include <billow/billow.h>

#include "walker.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    COUNT = 1000,
    FRAMES = 8
};

static blw_time started[COUNT];
static float distances[COUNT];
static float matrices[COUNT][WALKER_JOINTS][12];

static blw_result pose_frame(blw_crowd crowd, uint32_t frame, blw_error* error) {
    uint32_t near_list[COUNT];
    uint32_t far_list[COUNT];
    blw_crowd nearby = crowd;
    blw_crowd distant = crowd;
    nearby.indices = near_list;
    distant.indices = far_list;
    distant.layer_count = 1;
    for (uint32_t i = 0; i < COUNT; i++) {
        if (distances[i] < 20.0f) {
            near_list[nearby.count++] = i;
        } else if (i % 4 == frame % 4) {
            far_list[distant.count++] = i;
        }
    }
    printf("Frame %u poses %zu near characters and %zu far ones.\n", (unsigned)frame, nearby.count, distant.count);
    const blw_matrix_output output = {.data = matrices[0][0], .size = sizeof matrices};
    const blw_result result = blw_crowd_animate(&nearby, &output, 1, error);
    return result == BLW_OK ? blw_crowd_animate(&distant, &output, 1, error) : result;
}

int main(void) {
    for (size_t i = 0; i < COUNT; i++) {
        started[i] = blw_milliseconds(-137.0 * (double)i);
        distances[i] = (float)(i * 37 % 199);
    }
    blw_error error;
    walker model;
    blw_result result = walker_create(NULL, &model, &error);
    if (result == BLW_OK) {
        const blw_layer layers[] = {
            {.clips = model.clips, .batch = {.started = started, .clip = WALKER_WALK, .wrap = BLW_LOOP}},
            {.clips = model.clips,
             .batch = {.started = started, .clip = WALKER_WAVE, .wrap = BLW_LOOP},
             .mode = BLW_LAYER_OVERRIDE,
             .mask = model.waving_arm}};
        blw_crowd crowd = {.skeleton = model.skeleton,
                           .layers = layers,
                           .layer_count = 2,
                           .scratch_size = blw_crowd_scratch_size(model.skeleton, 2),
                           .entity_count = COUNT};
        crowd.scratch = malloc(crowd.scratch_size);
        for (uint32_t frame = 0; frame < FRAMES && result == BLW_OK; frame++) {
            crowd.now = blw_frames(frame, 60);
            result = pose_frame(crowd, frame, &error);
        }
        free(crowd.scratch);
    }
    if (result != BLW_OK) {
        fprintf(stderr, "%s\n", error.message);
    }
    walker_destroy(&model);
    return result == BLW_OK ? 0 : 1;
}
