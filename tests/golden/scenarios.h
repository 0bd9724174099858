/* What the golden hashes cover besides the scenes. Each scenario bakes its own data. */
#ifndef TESTS_GOLDEN_SCENARIOS_H
#define TESTS_GOLDEN_SCENARIOS_H

#include "billow/billow.h"
#include "scenes/random.h"

#include <stdio.h>
#include <stdlib.h>

/* Odd, so that every backend has a part-filled last vector. */
enum {
    ENTITIES = 77
};

typedef struct trial {
    blw_context context;
    random_source random;
    uint64_t hash;
    blw_error error;
} trial;

/* For a call that was given &self->error. */
static inline void must(const trial* self, blw_result result) {
    if (result != BLW_OK) {
        fprintf(stderr, "%s\n", self->error.message);
        exit(EXIT_FAILURE);
    }
}

static inline void record(trial* self, const void* data, size_t size) {
    self->hash = blw_hash(self->hash, data, size);
}

static inline void record_number(trial* self, uint64_t number) {
    record(self, &number, sizeof number);
}

/* Not inline: for a count of 4, clang 14 then draws other numbers on WebAssembly. */
void draw_floats(trial* self, float* values, size_t count, float low, float high);

/* One of the named easings. */
blw_easing draw_easing(trial* self);

/* Keys a track of up to 8 blended floats at random times over two seconds or so, with every interpolation. */
void draw_keys(trial* self, blw_chain* keys, size_t count, float low, float high);

void run_easings(trial* self);
void run_tracks(trial* self);
void run_stored_tracks(trial* self);
void run_poses(trial* self);
void run_compressed_poses(trial* self);
void run_steered_poses(trial* self);
void run_ik(trial* self);
void run_skinning(trial* self);
void run_cloth(trial* self);
void run_cloth_options(trial* self);
void run_scheduler(trial* self);
void run_tweens(trial* self);
void run_tween_motions(trial* self);
void run_playback(trial* self);
void run_sprite_events(trial* self);
void run_playback_control(trial* self);
void run_baked(trial* self);
void run_saved_scenes(trial* self);

/* Does what --save, --load or --unbroken asks. False for another option, or a failed read or write. */
bool hand_over_showcase(const char* option);

#endif
