/* Locomotion from a blend space. Each hero speeds up from a stand to its own pace, is carried by its root motion, and
 * makes one footstep for each step, however many clips it blends. */
#include <billow/billow.h>

#include "walker.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    COUNT = 4,
    FRAMES = 600
};

typedef struct hero {
    float speed; /* In metres a second. */
    blw_blend_state gait;
    blw_transform motion;
    blw_transform placement;
    int footsteps;
} hero;

static hero heroes[COUNT];

static blw_result step(const blw_blend_space* gaits, const blw_crowd* crowd, blw_time since, blw_error* error) {
    const blw_blend_batch batch = {.now = crowd->now,
                                   .count = COUNT,
                                   .parameters = &heroes[0].speed,
                                   .parameters_stride = sizeof(hero),
                                   .states = &heroes[0].gait,
                                   .states_stride = sizeof(hero)};
    blw_crowd_event events[4 * COUNT];
    blw_crowd_event_list list = {.events = events, .capacity = sizeof events / sizeof events[0]};
    if (blw_blend_space_update(gaits, &batch, error) != BLW_OK ||
        blw_crowd_events(crowd, since, BLW_NONE, &list, error) != BLW_OK ||
        blw_crowd_root_motion(crowd, since, &heroes[0].motion, sizeof(hero), error) != BLW_OK) {
        return error->code;
    }
    for (size_t i = 0; i < list.count; i++) {
        heroes[events[i].entity].footsteps += events[i].merged_weight > 0.2f;
    }
    for (size_t i = 0; i < COUNT; i++) {
        heroes[i].placement = blw_placement_advance(heroes[i].placement, heroes[i].motion);
        heroes[i].speed += (0.9f * (float)i - heroes[i].speed) / 20;
    }
    return BLW_OK;
}

static blw_result run(const walker* model, blw_error* error) {
    const blw_blend_point points[] = {{WALKER_STAND, 0, 0}, {WALKER_WALK, 1.3f, 0}, {WALKER_RUN, 2.8f, 0}};
    const uint32_t feet[] = {WALKER_LEFT_STEP, WALKER_RIGHT_STEP};
    const blw_blend_space_desc desc = {.clips = model->clips,
                                       .timeline = model->timeline,
                                       .points = points,
                                       .point_count = 3,
                                       .markers = feet,
                                       .marker_count = 2};
    blw_blend_space* gaits = NULL;
    blw_result result = blw_blend_space_create(NULL, &desc, &gaits, error);
    if (result != BLW_OK) {
        return result;
    }
    blw_layer layers[BLW_BLEND_SPACE_LAYERS];
    blw_crowd crowd = {.skeleton = model->skeleton,
                       .count = COUNT,
                       .layers = layers,
                       .layer_count = blw_blend_space_layers(gaits, &heroes[0].gait, sizeof(hero), layers),
                       .root = WALKER_HIPS,
                       .root_axes = BLW_ROOT_MOVE_X | BLW_ROOT_MOVE_Z | BLW_ROOT_TURN_Y,
                       .root_side = {1, 0, 0}};
    for (int frame = 0; frame <= FRAMES && result == BLW_OK; frame++) {
        const blw_time since = crowd.now;
        crowd.now = blw_frames(frame, 60);
        result = step(gaits, &crowd, since, error);
    }
    blw_blend_space_destroy(gaits);
    return result;
}

int main(void) {
    for (size_t i = 0; i < COUNT; i++) {
        heroes[i].placement = (blw_transform){{(float)i, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    }
    walker model;
    blw_error error;
    const bool has_run = walker_create(NULL, &model, &error) == BLW_OK && run(&model, &error) == BLW_OK;
    walker_destroy(&model);
    if (!has_run) {
        puts(error.message);
        return EXIT_FAILURE;
    }
    for (size_t i = 0; i < COUNT; i++) {
        printf("at %.1f m/s: %4.1f m and %2d footsteps in 10 s\n", (double)heroes[i].speed,
               (double)heroes[i].placement.translation.z, heroes[i].footsteps);
    }
    return EXIT_SUCCESS;
}
