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
    character* cast;
    direction stage;
} snapshot;

/* Free it also after a failure. */
static blw_result save(const showcase* self, snapshot* saved, blw_error* error) {
    *saved = (snapshot){.scheduler_size = blw_scheduler_snapshot_size(self->scheduler),
                        .cloaks_size = blw_cloth_batch_snapshot_size(self->cloaks),
                        .stage = self->stage};
    saved->scheduler = malloc(saved->scheduler_size);
    saved->cloaks = malloc(saved->cloaks_size);
    saved->cast = malloc(self->count * sizeof *saved->cast);
    if (saved->scheduler == NULL || saved->cloaks == NULL || saved->cast == NULL) {
        return scene_out_of_memory(error);
    }
    memcpy(saved->cast, self->cast, self->count * sizeof *saved->cast);
    const blw_result result = blw_scheduler_save(self->scheduler, saved->scheduler, saved->scheduler_size, error);
    return result == BLW_OK ? blw_cloth_batch_save(self->cloaks, saved->cloaks, saved->cloaks_size, error) : result;
}

static blw_result restore(showcase* self, const snapshot* saved, blw_error* error) {
    self->stage = saved->stage;
    memcpy(self->cast, saved->cast, self->count * sizeof *saved->cast);
    const blw_result result = blw_scheduler_restore(self->scheduler, saved->scheduler, saved->scheduler_size, error);
    return result == BLW_OK ? blw_cloth_batch_restore(self->cloaks, saved->cloaks, saved->cloaks_size, error) : result;
}

/* Gives the hash before each step and after the last. */
static blw_result play_and_rewind(showcase* self, scene_step_function* step, const snapshot* saved, uint64_t* hashes,
                                  blw_error* error) {
    blw_result result = BLW_OK;
    hashes[0] = showcase_scene.hash(self);
    for (int i = 1; result == BLW_OK && i <= REWIND_STEPS; i++) {
        result = step(self, error);
        hashes[i] = showcase_scene.hash(self);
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
    free(saved.cast);
    return result == BLW_OK ? compare(hashes[0], hashes[1], error) : result;
}
