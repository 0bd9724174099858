/* A crowd that keeps changing its mind. Each change starts a transition, often in the middle of the last one, and no
 * hand ever jumps. */
#include <billow/billow.h>

#include "walker.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    COUNT = 40,
    FRAMES = 120
};

typedef struct playing {
    blw_time started;
    blw_clip clip;
} playing;

static playing heroes[COUNT];
static playing were[COUNT]; /* Needed only while a transition starts. */

static blw_layer layer_of(const walker* model, const playing* all) {
    const blw_batch batch = {.started = &all->started,
                             .started_stride = sizeof *all,
                             .clips = &all->clip,
                             .clips_stride = sizeof *all,
                             .wrap = BLW_LOOP};
    return (blw_layer){.clips = model->clips, .batch = batch};
}

static blw_result change_minds(const walker* model, blw_crowd crowd, uint32_t frame, blw_error* error) {
    uint32_t changed[COUNT];
    crowd.indices = changed;
    crowd.entity_count = COUNT;
    crowd.count = 0;
    for (uint32_t i = 0; i < COUNT; i++) {
        if (frame % (7 + i) == 0) {
            were[i] = heroes[i];
            heroes[i] = (playing){crowd.now, (heroes[i].clip + 1) % (WALKER_STAND + 1)};
            changed[crowd.count++] = i;
        }
    }
    const blw_layer from = layer_of(model, were);
    const blw_transition_desc desc = {.from = &from, .from_count = 1, .duration = blw_seconds(0.3)};
    return blw_crowd_start_transitions(&crowd, &desc, error);
}

/* Asks where the hands are just before each change and just after it. */
static blw_result run(const walker* model, blw_crowd crowd, float* largest_jump, blw_error* error) {
    static float hands[2][COUNT][12];
    const blw_joint hand = WALKER_RIGHT_HAND;
    const blw_matrix_output before = {.joints = &hand, .joint_count = 1, .data = hands[0][0]};
    const blw_matrix_output after = {.joints = &hand, .joint_count = 1, .data = hands[1][0]};
    for (uint32_t frame = 1; frame <= FRAMES; frame++) {
        crowd.now = blw_frames(frame, 60);
        if (blw_crowd_animate(&crowd, &before, 1, error) != BLW_OK ||
            change_minds(model, crowd, frame, error) != BLW_OK ||
            blw_crowd_animate(&crowd, &after, 1, error) != BLW_OK) {
            return error->code;
        }
        for (size_t i = 0; i < COUNT; i++) {
            *largest_jump = fmaxf(*largest_jump, fabsf(hands[1][i][7] - hands[0][i][7]));
        }
    }
    return BLW_OK;
}

int main(void) {
    walker model;
    blw_error error;
    float largest_jump = 0;
    blw_result result = walker_create(NULL, &model, &error);
    if (result == BLW_OK) {
        const blw_layer layer = layer_of(&model, heroes);
        const blw_crowd crowd = {.skeleton = model.skeleton,
                                 .count = COUNT,
                                 .layers = &layer,
                                 .layer_count = 1,
                                 .root = WALKER_HIPS,
                                 .root_axes = BLW_ROOT_MOVE_X | BLW_ROOT_MOVE_Z,
                                 .transitions = calloc(COUNT, blw_transition_size(model.skeleton)),
                                 .scratch = malloc(blw_crowd_scratch_size(model.skeleton, 1)),
                                 .scratch_size = blw_crowd_scratch_size(model.skeleton, 1)};
        result = run(&model, crowd, &largest_jump, &error);
        free(crowd.transitions);
        free(crowd.scratch);
    }
    walker_destroy(&model);
    if (result != BLW_OK) {
        puts(error.message);
        return EXIT_FAILURE;
    }
    printf("the largest jump in a hand's height was %.3f mm\n", 1000 * (double)largest_jump);
    return largest_jump < 1e-4f ? EXIT_SUCCESS : EXIT_FAILURE;
}
