#include "character.h"

#include "files.h"

#include <billow/import.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

blw_result game_fail(blw_error* error, blw_result code, const char* message) {
    error->code = code;
    snprintf(error->message, sizeof error->message, "%s", message);
    return code;
}

blw_crowd character_alone(const character* self, const blw_layer* layer) {
    return (blw_crowd){.skeleton = self->skeleton,
                       .count = 1,
                       .layers = layer,
                       .layer_count = layer != NULL,
                       .root = self->root,
                       .root_axes = ROOT_AXES,
                       .scratch = self->scratch,
                       .scratch_size = blw_crowd_scratch_size(self->skeleton, 1)};
}

static blw_result measure_body(character* self, blw_error* error) {
    self->upper_body = calloc(blw_skeleton_joint_count(self->skeleton), sizeof *self->upper_body);
    self->rest = calloc(blw_skeleton_joint_count(self->skeleton), sizeof *self->rest);
    self->scratch = malloc(blw_crowd_scratch_size(self->skeleton, 1));
    if (self->upper_body == NULL || self->rest == NULL || self->scratch == NULL) {
        return game_fail(error, BLW_ERROR_MEMORY, "out of memory for a character");
    }
    GAME_TRY(blw_skeleton_mask_branch(self->skeleton, self->sockets[SOCKET_CHEST], 1, self->upper_body, error));
    const blw_crowd at_rest = character_alone(self, NULL);
    GAME_TRY(blw_crowd_animate(&at_rest, &(blw_matrix_output){.data = (float*)self->rest}, 1, error));

    /* A knee bends about the model's x axis. In the knee's own space, that is the first row of its matrix. */
    for (size_t side = 0; side < 2; side++) {
        const float* row = self->rest[self->legs[side][1]].at[0];
        self->hinges[side] = (blw_vec3){row[0], row[1], row[2]};
    }

    /* Whatever the file's unit, a character is made no taller and no broader than a person. */
    self->stance = fabsf(position_of(&self->rest[self->legs[0][0]]).x - position_of(&self->rest[self->legs[1][0]]).x);
    const float bulk = fmaxf(position_of(&self->rest[self->head]).y / 1.6f, self->stance / 0.2f);
    self->unit = bulk > 0.002f && bulk < 500 ? 1 / bulk : 1;
    return BLW_OK;
}

static blw_result load(const blw_context* context, const void* bytes, size_t size, character* self, blw_error* error) {
    blw_baked file;
    GAME_TRY(blw_baked_open(bytes, size, &file, error));
    GAME_TRY(blw_skeleton_load(context, &file, NULL, &self->skeleton, error));
    GAME_TRY(blw_timeline_load(context, &file, NULL, &self->names, error));
    GAME_TRY(blw_pose_clips_load(context, &file, NULL, self->skeleton, &self->clips, error));
    const blw_result skinned = blw_skin_load(context, &file, NULL, self->skeleton, &self->skin, error);
    GAME_TRY(skinned == BLW_ERROR_NOT_FOUND ? BLW_OK : skinned);
    if (blw_pose_clips_count(self->clips) == 0) {
        return game_fail(error, BLW_ERROR_NOT_FOUND, "the character has no clips");
    }
    self->identity = blw_hash(0, bytes, size);
    character_find_parts(self);
    GAME_TRY(measure_body(self, error));
    GAME_TRY(character_measure_gaits(context, self, error));
    return character_cut_cape(context, self, error);
}

/* What `billow bake` does. A game that ships would do that in its build, and would not link the importer. */
static blw_result bake_and_load(const blw_context* context, blw_asset_desc source, character* self, blw_error* error) {
    blw_asset* asset = NULL;
    const void* bytes = NULL;
    size_t size = 0;
    source.clip_by_clip = true;
    GAME_TRY(blw_asset_create(context, &source, &asset, error));
    blw_result result = blw_asset_bake(asset, &(blw_asset_bake_desc){.tolerance = 0.0001f}, &bytes, &size, error);
    result = result == BLW_OK ? load(context, bytes, size, self, error) : result;
    blw_asset_destroy(asset);
    return result;
}

blw_result character_open(const blw_context* context, const char* path, character* self, blw_error* error) {
    *self = (character){0};
    void* bytes = NULL;
    size_t size = 0;
    blw_result result = path != NULL ? read_file(path, &bytes, &size, error) : mannequin_bake(&bytes, &size, error);
    if (result == BLW_OK && blw_is_baked(bytes, size)) {
        result = load(context, bytes, size, self, error);
    } else if (result == BLW_OK) {
        result = bake_and_load(context, (blw_asset_desc){.path = path, .data = bytes, .size = size}, self, error);
    }
    free(bytes);
    return result;
}

void character_destroy(character* self) {
    blw_cloth_shape_destroy(self->cape);
    blw_blend_space_destroy(self->gaits);
    blw_timeline_destroy(self->footsteps);
    free(self->scratch);
    free(self->rest);
    free(self->upper_body);
    blw_timeline_destroy(self->names);
    blw_pose_clips_destroy(self->clips);
    blw_skin_destroy(self->skin);
    blw_skeleton_destroy(self->skeleton);
}
