#include "world.h"

#include "../walker.h"

#include <stdlib.h>

typedef struct hero {
    blw_time started;
    float glow;
    float bones[CAPE_BONES][12];
} hero;

struct world {
    /* These never change, so every thread may read them. */
    walker model;
    blw_timeline* glow;
    size_t count;

    /* Each job has its own part of these. */
    hero* heroes;
    blw_cloth_batch* capes;
    char* scratch;
};

static blw_result make_glow(world* self, blw_error* error) {
    blw_timeline_builder* builder = blw_timeline_builder_create(NULL);
    blw_chain* keys = blw_key_track(builder, blw_add_clip(builder, "pulse"), blw_add_float_track(builder, "glow", 0));
    blw_key(keys, 0.2f, 0, NULL);
    blw_key(keys, 1.0f, blw_seconds(0.7), &blw_ease_in_out);
    const blw_result result = blw_timeline_bake(builder, &self->glow, error);
    blw_timeline_builder_destroy(builder);
    return result;
}

static blw_result out_of_memory(blw_error* error) {
    *error = (blw_error){BLW_ERROR_MEMORY, "out of memory for the world"};
    return error->code;
}

static blw_result populate(world* self, blw_error* error) {
    self->heroes = calloc(self->count, sizeof(hero));
    self->scratch = calloc(world_job_count(self), blw_crowd_scratch_size(self->model.skeleton, 1));
    if (self->heroes == NULL || self->scratch == NULL) {
        return out_of_memory(error);
    }
    const blw_cloth_batch_desc desc = {
        .shape = self->model.cape, .capacity = self->count, .max_colliders = CAPE_COLLIDERS};
    blw_result result = blw_cloth_batch_create(NULL, &desc, &self->capes, error);
    for (size_t i = 0; i < self->count && result == BLW_OK; i++) {
        self->heroes[i].started = blw_milliseconds(-137.0 * (double)i);
        result = blw_cloth_add(self->capes, NULL, NULL, error);
    }
    return result;
}

blw_result world_create(size_t count, world** made, blw_error* error) {
    world* self = *made = calloc(1, sizeof *self);
    if (self == NULL) {
        return out_of_memory(error);
    }
    self->count = count;
    blw_result result = walker_create(NULL, &self->model, error);
    result = result == BLW_OK ? make_glow(self, error) : result;
    result = result == BLW_OK ? populate(self, error) : result;
    if (result != BLW_OK) {
        world_destroy(self);
        *made = NULL;
    }
    return result;
}

void world_destroy(world* self) {
    if (self != NULL) {
        blw_cloth_batch_destroy(self->capes);
        blw_timeline_destroy(self->glow);
        walker_destroy(&self->model);
        free(self->heroes);
        free(self->scratch);
        free(self);
    }
}

size_t world_job_count(const world* self) {
    return (self->count + WORLD_JOB_SIZE - 1) / WORLD_JOB_SIZE;
}

/* Every call gets the whole arrays, and the same range of them. */
blw_result world_run_job(world* self, size_t job, int frame, blw_error* error) {
    const size_t first = job * WORLD_JOB_SIZE;
    const size_t count = self->count - first < WORLD_JOB_SIZE ? self->count - first : WORLD_JOB_SIZE;
    hero* heroes = self->heroes;

    const blw_batch pulse = {.now = blw_frames(frame, 60),
                             .first = first,
                             .count = count,
                             .started = &heroes->started,
                             .started_stride = sizeof(hero),
                             .wrap = BLW_PING_PONG};
    const blw_output glow = {.data = &heroes->glow, .stride = sizeof(hero)};

    const blw_layer run = {
        .clips = self->model.clips,
        .batch = {.started = &heroes->started, .started_stride = sizeof(hero), .clip = WALKER_RUN, .wrap = BLW_LOOP}};
    const size_t scratch_size = blw_crowd_scratch_size(self->model.skeleton, 1);
    const blw_crowd crowd = {.skeleton = self->model.skeleton,
                             .now = pulse.now,
                             .first = first,
                             .count = count,
                             .layers = &run,
                             .layer_count = 1,
                             .root = WALKER_HIPS,
                             .root_axes = BLW_ROOT_MOVE_Z,
                             .scratch = self->scratch + job * scratch_size,
                             .scratch_size = scratch_size};
    const blw_matrix_output bones = {
        .joints = walker_cape_joints, .joint_count = CAPE_BONES, .data = heroes->bones[0], .stride = sizeof(hero)};

    const blw_vec3 wind = {0.5f, 0.0f, -3.0f};
    const blw_cloth_step_desc step = {.step = blw_frames(1, 60),
                                      .first = first,
                                      .count = count,
                                      .winds = &wind,
                                      .winds_stride = BLW_SAME,
                                      .bones = heroes->bones[0],
                                      .bones_stride = sizeof(hero),
                                      .bone_count = CAPE_BONES,
                                      .colliders = self->model.body,
                                      .colliders_stride = BLW_SAME,
                                      .collider_count = CAPE_COLLIDERS};

    blw_result result = blw_timeline_sample(self->glow, &pulse, &glow, 1, error);
    result = result == BLW_OK ? blw_crowd_animate(&crowd, &bones, 1, error) : result;
    return result == BLW_OK ? blw_cloth_batch_step(self->capes, &step, error) : result;
}

uint64_t world_hash(const world* self) {
    uint64_t hash = blw_cloth_batch_hash(self->capes);
    for (const hero* one = self->heroes; one < self->heroes + self->count; one++) {
        hash = blw_hash(blw_hash(hash, &one->glow, sizeof one->glow), one->bones, sizeof one->bones);
    }
    return hash;
}
