/* A listed crowd with an override in model space, and every kind of IK. */
#include "examples/walker.h"
#include "scenarios.h"

#include <string.h>

enum {
    FRAMES = 8,
    LISTED = 49
};

/* All of it is floats, which are drawn anew in each frame. */
typedef struct goals {
    blw_ground grounds[2];
    blw_vec3 offset;
    blw_vec3 sight;
    blw_vec3 hand;
    blw_vec3 pole;
    blw_quat grip;
    float weight;
} goals;

static void draw_goals(trial* self, goals* one, blw_transform* placement) {
    float numbers[sizeof *one / sizeof(float)];
    draw_floats(self, numbers, sizeof numbers / sizeof numbers[0], -1, 1);
    memcpy(one, numbers, sizeof *one);
    for (size_t side = 0; side < 2; side++) {
        one->grounds[side].point.y /= 4;
        one->grounds[side].normal.y += 2;
    }
    one->weight += 0.75F;
    *placement = (blw_transform){one->pole, {0, 0.6F, 0, 0.8F}, {one->offset.x < 0 ? -1.0F : 1.0F, 1.25F, 1}};
}

static void lay_steps(const goals* first, blw_ik steps[6]) {
    static const blw_joint spine[] = {WALKER_HIPS, WALKER_CHEST, WALKER_HEAD};
    static const blw_joint limbs[][3] = {{WALKER_LEFT_THIGH, WALKER_LEFT_KNEE, WALKER_LEFT_FOOT},
                                         {WALKER_RIGHT_THIGH, WALKER_RIGHT_KNEE, WALKER_RIGHT_FOOT},
                                         {WALKER_LEFT_SHOULDER, WALKER_LEFT_ELBOW, WALKER_LEFT_HAND}};
    static const float limits[] = {10, 30, 60};
    steps[0] = (blw_ik){BLW_IK_OFFSET, spine + 1, 1, .targets = &first->offset, .weights = &first->weight};
    steps[1] = (blw_ik){BLW_IK_AIM,           spine, 3, &first->sight, .poles = &first->pole, .origin = {0, 0.1F, 0.1F},
                        .max_degrees = limits};
    steps[2] = (blw_ik){BLW_IK_PELVIS, spine, .joint_count = 1};
    steps[3] =
        (blw_ik){BLW_IK_TWO_BONE, limbs[0], 3, .axis = {1, 0, 0}, .soften = 0.05F, .grounds = &first->grounds[0]};
    steps[4] = (blw_ik){BLW_IK_TWO_BONE,           limbs[1],          3,
                        .weights = &first->weight, .axis = {1, 0, 0}, .grounds = &first->grounds[1]};
    steps[5] = (blw_ik){BLW_IK_TWO_BONE, limbs[2], 3, &first->hand, .poles = &first->pole, .rotations = &first->grip};
    for (size_t i = 0; i < 6; i++) {
        steps[i].targets_stride = steps[i].weights_stride = steps[i].poles_stride = sizeof *first;
        steps[i].rotations_stride = steps[i].grounds_stride = sizeof *first;
    }
}

void run_ik(trial* self) {
    static goals all[ENTITIES];
    static blw_transform placements[ENTITIES];
    static blw_time started[ENTITIES];
    static float matrices[ENTITIES * WALKER_JOINTS * 12];
    memset(matrices, 0, sizeof matrices);
    walker model;
    must(self, walker_create(&self->context, &model, &self->error));
    const blw_layer layers[] = {
        {.clips = model.clips, .batch = {.started = started, .clip = WALKER_RUN, .wrap = BLW_LOOP}},
        {.clips = model.clips,
         .batch = {.started = started, .clip = WALKER_WAVE, .wrap = BLW_LOOP},
         .mode = BLW_LAYER_OVERRIDE,
         .mask = model.waving_arm,
         .model_space = true}};
    blw_ik steps[6];
    lay_steps(all, steps);
    uint32_t listed[LISTED];
    blw_crowd crowd = {.skeleton = model.skeleton,
                       .count = LISTED,
                       .layers = layers,
                       .layer_count = 2,
                       .placements = placements,
                       .scratch_size = blw_crowd_scratch_size(model.skeleton, 2),
                       .indices = listed,
                       .entity_count = ENTITIES,
                       .ik = steps,
                       .ik_count = 6};
    crowd.scratch = malloc(crowd.scratch_size);
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        for (uint32_t i = 0; i < LISTED; i++) {
            listed[i] = (frame + 30 * i) % ENTITIES;
            started[listed[i]] = -random_between(&self->random, 0, blw_seconds(10));
            draw_goals(self, &all[listed[i]], &placements[listed[i]]);
        }
        must(self, blw_crowd_animate(&crowd, &(blw_matrix_output){.data = matrices}, 1, &self->error));
        record(self, matrices, sizeof matrices);
    }
    free(crowd.scratch);
    walker_destroy(&model);
}
