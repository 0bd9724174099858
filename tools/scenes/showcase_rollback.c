/* Rollback as a game does it: Billow's objects save themselves, and the rest is plain memory. */
#include "scenes/showcase.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct snapshot {
    void* scheduler;
    size_t scheduler_size;
    void* cloaks;
    size_t cloaks_size;
    character* characters;
    cutscene_state cutscene;
} snapshot;

uint64_t showcase_hash(const void* scene) {
    const showcase* self = scene;
    const uint64_t objects[] = {blw_scheduler_hash(self->scheduler), blw_cloth_batch_hash(self->cloaks)};
    const uint64_t hash = blw_hash(blw_hash(0, objects, sizeof objects), &self->cutscene, sizeof self->cutscene);
    return blw_hash(hash, self->characters, self->count * sizeof *self->characters);
}

/* Free it also after a failure. */
static blw_result save(const showcase* self, snapshot* saved, blw_error* error) {
    *saved = (snapshot){.scheduler_size = blw_scheduler_snapshot_size(self->scheduler),
                        .cloaks_size = blw_cloth_batch_snapshot_size(self->cloaks),
                        .cutscene = self->cutscene};
    saved->scheduler = malloc(saved->scheduler_size);
    saved->cloaks = malloc(saved->cloaks_size);
    saved->characters = malloc(self->count * sizeof *saved->characters);
    if (saved->scheduler == NULL || saved->cloaks == NULL || saved->characters == NULL) {
        return scene_out_of_memory(error);
    }
    memcpy(saved->characters, self->characters, self->count * sizeof *saved->characters);
    const blw_result result = blw_scheduler_save(self->scheduler, saved->scheduler, saved->scheduler_size, error);
    return result == BLW_OK ? blw_cloth_batch_save(self->cloaks, saved->cloaks, saved->cloaks_size, error) : result;
}

static blw_result restore(showcase* self, const snapshot* saved, blw_error* error) {
    self->cutscene = saved->cutscene;
    memcpy(self->characters, saved->characters, self->count * sizeof *saved->characters);
    const blw_result result = blw_scheduler_restore(self->scheduler, saved->scheduler, saved->scheduler_size, error);
    return result == BLW_OK ? blw_cloth_batch_restore(self->cloaks, saved->cloaks, saved->cloaks_size, error) : result;
}

/* Gives the hash before each step and after the last. */
static blw_result play_and_rewind(showcase* self, scene_step_function* step, const snapshot* saved, uint64_t* hashes,
                                  blw_error* error) {
    blw_result result = BLW_OK;
    hashes[0] = showcase_hash(self);
    for (int i = 1; result == BLW_OK && i <= REWIND_STEPS; i++) {
        result = step(self, error);
        hashes[i] = showcase_hash(self);
    }
    const blw_result restored = restore(self, saved, result == BLW_OK ? error : NULL);
    return result == BLW_OK ? restored : result;
}

static blw_result compare(const uint64_t* played, const uint64_t* replayed, blw_error* error) {
    for (int i = 0; i <= REWIND_STEPS; i++) {
        if (played[i] != replayed[i]) {
            if (error != NULL) {
                *error = (blw_error){BLW_ERROR_STATE, ""};
                snprintf(error->message, sizeof error->message,
                         "rollback failed: after step %d of %d, the replay's hash is %016" PRIx64
                         " and not %016" PRIx64,
                         i, REWIND_STEPS, replayed[i], played[i]);
            }
            return BLW_ERROR_STATE;
        }
    }
    return BLW_OK;
}

blw_result showcase_check_rollback(showcase* self, scene_step_function* step, blw_error* error) {
    uint64_t hashes[2][REWIND_STEPS + 1] = {{0}};
    snapshot saved;
    blw_result result = save(self, &saved, error);
    for (int run = 0; result == BLW_OK && run < 2; run++) {
        result = play_and_rewind(self, step, &saved, hashes[run], error);
    }
    free(saved.scheduler);
    free(saved.cloaks);
    free(saved.characters);
    return result == BLW_OK ? compare(hashes[0], hashes[1], error) : result;
}
