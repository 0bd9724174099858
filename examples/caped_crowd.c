/* Capes on a crowd. Each hero blends a walk with a run, is carried along by its root motion, and may fade in a wave.
 * The crowd writes the matrices of a few joints, and the cloth reads them where they lie. */
#include <billow/billow.h>

#include "walker.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    COUNT = 64,
    LAYERS = 3,
    FRAMES = 180,
    CAPE_VERTICES = CAPE_COLUMNS * CAPE_ROWS
};

typedef struct hero {
    blw_time started;
    float haste; /* From 0, a walk, to 1, a run. */
    blw_fade wave;
    blw_transform placement;
    blw_transform motion;
    float bones[CAPE_BONES][12];
    blw_vec3 cape[CAPE_VERTICES];
} hero;

static hero heroes[COUNT];

static blw_layer looping(const walker* model, blw_clip clip, blw_layer_mode mode) {
    const blw_batch batch = {
        .started = &heroes[0].started, .started_stride = sizeof(hero), .clip = clip, .wrap = BLW_LOOP};
    return (blw_layer){.clips = model->clips, .batch = batch, .mode = mode};
}

static blw_result move_heroes(const walker* model, blw_time since, blw_time now, void* scratch, blw_error* error) {
    blw_layer layers[LAYERS] = {looping(model, WALKER_WALK, BLW_LAYER_BLEND),
                                looping(model, WALKER_RUN, BLW_LAYER_OVERRIDE),
                                looping(model, WALKER_WAVE, BLW_LAYER_OVERRIDE)};
    layers[1].weights = &heroes[0].haste;
    layers[1].weights_stride = sizeof(hero);
    layers[2].fades = &heroes[0].wave;
    layers[2].fades_stride = sizeof(hero);
    layers[2].mask = model->waving_arm;
    const blw_crowd crowd = {.skeleton = model->skeleton,
                             .now = now,
                             .count = COUNT,
                             .layers = layers,
                             .layer_count = LAYERS,
                             .root = WALKER_HIPS,
                             .root_axes = BLW_ROOT_MOVE_X | BLW_ROOT_MOVE_Z,
                             .scratch = scratch,
                             .scratch_size = blw_crowd_scratch_size(model->skeleton, LAYERS)};

    const blw_result result = blw_crowd_root_motion(&crowd, since, &heroes[0].motion, sizeof(hero), error);
    if (result != BLW_OK) {
        return result;
    }
    for (size_t i = 0; i < COUNT; i++) {
        heroes[i].placement = blw_placement_advance(heroes[i].placement, heroes[i].motion);
    }

    /* A game would add a second output here, with its mesh's skin. */
    const blw_matrix_output bones = {
        .joints = walker_cape_joints, .joint_count = CAPE_BONES, .data = heroes[0].bones[0], .stride = sizeof(hero)};
    return blw_crowd_animate(&crowd, &bones, 1, error);
}

static blw_result move_capes(const walker* model, blw_cloth_batch* capes, blw_time duration, blw_error* error) {
    const blw_vec3 breeze = {1.0f, 0.0f, -0.5f};
    const blw_cloth_output vertices = {.positions = heroes[0].cape, .instance_stride = sizeof(hero)};
    const blw_cloth_step_desc step = {.step = duration,
                                      .count = COUNT,
                                      .positions = &heroes[0].placement.translation,
                                      .positions_stride = sizeof(hero),
                                      .rotations = &heroes[0].placement.rotation,
                                      .rotations_stride = sizeof(hero),
                                      .winds = &breeze,
                                      .winds_stride = BLW_SAME,
                                      .bones = heroes[0].bones[0],
                                      .bones_stride = sizeof(hero),
                                      .bone_count = CAPE_BONES,
                                      .colliders = model->body,
                                      .colliders_stride = BLW_SAME,
                                      .collider_count = CAPE_COLLIDERS,
                                      .output = &vertices};
    return blw_cloth_batch_step(capes, &step, error);
}

static void report(const char* who, const hero* one) {
    const blw_vec3 hem = one->cape[CAPE_VERTICES - CAPE_COLUMNS / 2];
    printf("The %s went %.1f m, and its hem flies %.2f m behind it, %.2f m up.\n", who, one->placement.translation.z,
           -hem.z, hem.y);
}

static blw_result run(const walker* model, blw_cloth_batch* capes, void* scratch, blw_error* error) {
    blw_result result = BLW_OK;
    for (size_t i = 0; i < COUNT && result == BLW_OK; i++) {
        heroes[i] = (hero){.started = blw_milliseconds(-137.0 * (double)i),
                           .haste = (float)i / (COUNT - 1),
                           .wave = {.started = blw_seconds(1), .duration = blw_seconds(0.3), .to = (float)(i % 2)},
                           .placement = {{2.0f * (float)i, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}}};
        result = blw_cloth_add(capes, NULL, NULL, error);
    }
    const blw_time step = blw_frames(1, 60);
    for (blw_time now = step; now <= FRAMES * step && result == BLW_OK; now += step) {
        result = move_heroes(model, now - step, now, scratch, error);
        result = result == BLW_OK ? move_capes(model, capes, step, error) : result;
    }
    for (size_t i = 0; i < COUNT && result == BLW_OK; i++) {
        result = blw_cloth_check(capes, i, error);
    }
    return result;
}

int main(void) {
    blw_error error;
    walker model;
    blw_cloth_batch* capes = NULL;
    blw_result result = walker_create(NULL, &model, &error);
    if (result == BLW_OK) {
        const blw_cloth_batch_desc desc = {.shape = model.cape, .capacity = COUNT, .max_colliders = CAPE_COLLIDERS};
        result = blw_cloth_batch_create(NULL, &desc, &capes, &error);
    }
    if (result == BLW_OK) {
        void* scratch = malloc(blw_crowd_scratch_size(model.skeleton, LAYERS));
        result = run(&model, capes, scratch, &error);
        free(scratch);
    }
    if (result == BLW_OK) {
        report("slowest", &heroes[0]);
        report("fastest", &heroes[COUNT - 1]);
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    blw_cloth_batch_destroy(capes);
    walker_destroy(&model);
    return result == BLW_OK ? 0 : 1;
}
