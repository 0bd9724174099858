/* The game's memory, its frame, and its state: to rewind, hash and save. */
#include "game.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    FOOTSTEPS_AN_ACTOR = 4 /* In one frame: both feet, in two gaits. */
};

static blw_result out_of_memory(blw_error* error) {
    return game_fail(error, BLW_ERROR_MEMORY, "out of memory for the game");
}

static size_t aligned(size_t size) {
    return (size + 15) / 16 * 16;
}

static bool allocate(game* self, size_t count) {
    const character* model = self->model;
    const size_t arrays_size = aligned(sizeof(game_state) + count * (sizeof(actor) + sizeof(uint32_t)));
    self->palette_count =
        model->skin != NULL ? blw_skin_joint_count(model->skin) : blw_skeleton_joint_count(model->skeleton);
    self->state_size = arrays_size + count * blw_transition_size(model->skeleton);
    self->snapshot_size = aligned(self->state_size + blw_cloth_batch_snapshot_size(self->capes));
    self->scratch_size = blw_crowd_scratch_size(model->skeleton, GAME_LAYERS);

    self->state = calloc(1, self->state_size);
    self->palettes =
        (blw_matrix_output){.skin = model->skin, .data = calloc(count * self->palette_count, sizeof(float[12]))};
    self->sockets = calloc(count, sizeof *self->sockets);
    self->cape_points = calloc(count, sizeof *self->cape_points);
    self->nearby = calloc(count, sizeof *self->nearby);
    self->footsteps.capacity = count * FOOTSTEPS_AN_ACTOR;
    self->footsteps.events = calloc(self->footsteps.capacity, sizeof *self->footsteps.events);
    self->were = calloc(count, sizeof *self->were);
    self->motions = calloc(count, sizeof *self->motions);
    self->list = calloc(count, sizeof *self->list);
    self->scratch = malloc(self->scratch_size);
    self->history = calloc(GAME_HISTORY, self->snapshot_size);
    if (self->state == NULL) {
        return false;
    }
    self->actors = (actor*)(self->state + 1);
    self->wearers = (uint32_t*)(self->actors + count);
    self->transitions = (blw_transition*)((char*)self->state + arrays_size);
    return self->palettes.data != NULL && self->sockets != NULL && self->cape_points != NULL && self->nearby != NULL &&
           self->footsteps.events != NULL && self->were != NULL && self->motions != NULL && self->list != NULL &&
           self->scratch != NULL && self->history != NULL;
}

blw_result game_create(const game_desc* desc, game* self, blw_error* error) {
    *self = (game){.model = desc->model};
    if (desc->count == 0 || desc->count > GAME_MAX_ACTORS) {
        return game_fail(error, BLW_ERROR_LIMIT, "a game has from 1 to 100,000 actors");
    }
    const blw_cloth_batch_desc capes = {desc->model->cape, desc->count, LIMB_COLLIDERS, .fading = true};
    GAME_TRY(blw_cloth_batch_create(desc->context, &capes, &self->capes, error));
    if (!allocate(self, desc->count)) {
        return out_of_memory(error);
    }
    self->state->character = desc->model->identity;
    self->state->count = desc->count;
    world_deploy(self, desc);

    self->table = blw_save_table_create(desc->context);
    blw_save_add_memory(self->table, "head", self->state, sizeof *self->state, NULL);
    blw_save_add_memory(self->table, "actors", self->actors, self->state_size - sizeof *self->state, NULL);
    blw_save_add_cloth_batch(self->table, "capes", self->capes);
    blw_save_name_cloth_shape(self->table, "cape", desc->model->cape);
    return BLW_OK;
}

void game_destroy(game* self) {
    blw_save_table_destroy(self->table);
    blw_cloth_batch_destroy(self->capes);
    void* const blocks[] = {self->state,  self->palettes.data, self->sockets,          self->cape_points,
                            self->nearby, self->were,          self->footsteps.events, self->motions,
                            self->list,   self->scratch,       self->history};
    for (size_t i = 0; i < sizeof blocks / sizeof blocks[0]; i++) {
        free(blocks[i]);
    }
}

static size_t transition_at(const game* self, size_t index) {
    return (size_t)((char*)self->transitions - (char*)self->state) + index * blw_transition_size(self->model->skeleton);
}

/* Transitions are most of the block, and most of them are over. Of those, only the first fields count. */
static size_t bytes_that_count(const game* self, const char* block, size_t index) {
    const blw_transition* record = (const blw_transition*)(block + transition_at(self, index));
    const uint64_t passed = (uint64_t)((const game_state*)block)->now - (uint64_t)record->started;
    return passed < (uint64_t)record->duration ? blw_transition_size(self->model->skeleton) : sizeof *record;
}

static void copy_block(const game* self, char* to, const char* from) {
    memcpy(to, from, transition_at(self, 0));
    for (size_t i = 0; i < self->state->count; i++) {
        memcpy(to + transition_at(self, i), from + transition_at(self, i), bytes_that_count(self, from, i));
    }
}

static char* snapshot_of(const game* self, uint64_t frame) {
    return self->history + frame % GAME_HISTORY * self->snapshot_size;
}

blw_result game_step(game* self, game_input input, blw_error* error) {
    if (input.elapsed <= 0 || input.elapsed > BLW_TICKS_PER_SECOND) {
        return game_fail(error, BLW_ERROR_ARGUMENT, "a frame lasts more than no time, and at most a second");
    }
    char* snapshot = snapshot_of(self, self->state->frame);
    copy_block(self, snapshot, (const char*)self->state);
    GAME_TRY(
        blw_cloth_batch_save(self->capes, snapshot + self->state_size, self->snapshot_size - self->state_size, error));
    self->history_count += self->history_count < GAME_HISTORY;

    self->state->frame++;
    self->state->now += input.elapsed;
    world_decide(self, input);
    GAME_TRY(controller_update(self, self->actors, input, error));
    self->is_posed = true;
    world_react(self);
    return BLW_OK;
}

blw_result game_rewind(game* self, uint32_t frames, blw_error* error) {
    if (frames == 0 || frames > self->history_count) {
        return game_fail(error, BLW_ERROR_NOT_FOUND, "there is no snapshot of that frame");
    }
    const char* snapshot = snapshot_of(self, self->state->frame - frames);
    GAME_TRY(blw_cloth_batch_restore(self->capes, snapshot + self->state_size, self->snapshot_size - self->state_size,
                                     error));
    copy_block(self, (char*)self->state, snapshot);
    self->history_count -= frames;
    self->is_posed = false;
    return BLW_OK;
}

uint64_t game_hash(const game* self) {
    const char* block = (const char*)self->state;
    uint64_t hash = blw_hash(blw_cloth_batch_hash(self->capes), block, transition_at(self, 0));
    for (size_t i = 0; i < self->state->count; i++) {
        hash = blw_hash(hash, block + transition_at(self, i), bytes_that_count(self, block, i));
    }
    return hash;
}

blw_result game_save(game* self, void** bytes, size_t* size, blw_error* error) {
    *bytes = NULL;
    GAME_TRY(blw_save_export(self->table, NULL, 0, size, error));
    *bytes = malloc(*size);
    return *bytes != NULL ? blw_save_export(self->table, *bytes, *size, size, error) : out_of_memory(error);
}

/* Billow is safe with any value in the arrays. The head must be checked, since the game counts and adds by it. */
static blw_result check_head(const game* self, const void* bytes, size_t size, blw_error* error) {
    blw_baked file;
    game_state head = {.now = -1};
    GAME_TRY(blw_baked_open(bytes, size, &file, error));
    if (blw_bytes_load(&file, "head", &bytes, &size, error) == BLW_OK && size == sizeof head) {
        memcpy(&head, bytes, sizeof head);
    }
    if (head.now < 0 || head.now > INT64_MAX / 2) {
        return game_fail(error, BLW_ERROR_FORMAT, "this is not a save of this game");
    }
    if (head.character != self->state->character) {
        return game_fail(error, BLW_ERROR_UNSUPPORTED, "it was saved with another character");
    }
    char message[sizeof error->message];
    snprintf(message, sizeof message, "it was saved with %" PRIu32 " actors, and this game has %" PRIu32, head.count,
             self->state->count);
    return head.count == self->state->count ? BLW_OK : game_fail(error, BLW_ERROR_UNSUPPORTED, message);
}

blw_result game_load(game* self, const void* bytes, size_t size, blw_error* error) {
    GAME_TRY(check_head(self, bytes, size, error));
    GAME_TRY(blw_save_import(self->table, bytes, size, error));
    self->history_count = 0;
    self->is_posed = false;
    return BLW_OK;
}
