#include "cli/loaded_file.h"

#include "core/utf8.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

status file_status(const loaded_file* file, blw_result result, const blw_error* error) {
    return result == BLW_OK ? STATUS_OK : BAD_INPUT("%s: %s", file->path, error->message);
}

static blw_result import(loaded_file* file, file_contents contents, blw_error* error) {
    const blw_asset_desc desc = {
        .path = file->path, .meshes = contents != FILE_ANIMATION, .images = contents == FILE_MESHES_AND_IMAGES};
    blw_result result = blw_asset_create(&file->context, &desc, &file->asset, error);
    if (result != BLW_OK && contents != FILE_ANIMATION && contents != FILE_MESHES) {
        result = blw_asset_create(&file->context, &(blw_asset_desc){.path = file->path}, &file->asset, error);
        if (result == BLW_OK) {
            FILE_WARN(file, "its meshes and images are left out: %s", error->message);
        }
    }
    return result;
}

static blw_result load(loaded_file* file, file_contents contents, blw_error* error) {
    const blw_result result = import(file, contents, error);
    if (result != BLW_OK) {
        return result;
    }
    for (uint32_t i = 0; i < blw_asset_warning_count(file->asset); i++) {
        FILE_WARN(file, "%s", blw_asset_warning(file->asset, i));
    }
    if (blw_asset_get_kind(file->asset) != BLW_ASSET_GLTF) {
        return blw_sprites_bake(blw_asset_sprite_builder(file->asset), &file->sprites, error);
    }
    return blw_timeline_bake(blw_asset_timeline_builder(file->asset), &file->timeline, error);
}

status with_file(const options* given, file_contents contents, status (*use)(loaded_file* file, const options* given)) {
    loaded_file file = {.path = given->subject, .context = given->context};
    blw_error error;
    status result = file_status(&file, load(&file, contents, &error), &error);
    if (result == STATUS_OK) {
        result = use(&file, given);
    }
    free(file.scratch);
    blw_pose_clips_destroy(file.poses);
    blw_skeleton_destroy(file.skeleton);
    blw_timeline_destroy(file.timeline);
    blw_sprites_destroy(file.sprites);
    blw_asset_destroy(file.asset);
    return result;
}

const char* file_name(const loaded_file* file) {
    const char* slash = strrchr(file->path, '/');
    return slash != NULL ? slash + 1 : file->path;
}

uint32_t file_clip_count(const loaded_file* file) {
    return file->sprites != NULL ? blw_sprites_clip_count(file->sprites) : blw_timeline_clip_count(file->timeline);
}

file_clip file_clip_at(const loaded_file* file, blw_clip clip) {
    if (file->sprites != NULL) {
        const blw_sprite_clip_info info = blw_sprites_clip_info(file->sprites, clip);
        return (file_clip){info.name, info.length};
    }
    const blw_clip_info info = blw_timeline_clip_info(file->timeline, clip);
    return (file_clip){info.name, info.length};
}

static status no_such_clip(const loaded_file* file, const char* text) {
    enum {
        MAX_LISTED = 8,
        MAX_NAME = 60
    };
    const uint32_t count = file_clip_count(file);
    if (count == 0) {
        return BAD_INPUT("%s has no clip \"%s\", nor any other", file->path, text);
    }
    char list[MAX_LISTED * (MAX_NAME + sizeof ", #0 ")];
    size_t used = 0;
    for (blw_clip clip = 0; clip < count && clip < MAX_LISTED; clip++) {
        const char* name = file_clip_at(file, clip).name;
        used += (size_t)snprintf(list + used, sizeof list - used, "%s#%u%s%.*s", clip > 0 ? ", " : "", clip,
                                 name[0] != '\0' ? " " : "", (int)blwi_utf8_cut(name, strlen(name), MAX_NAME), name);
    }
    return BAD_INPUT("%s has no clip \"%s\"; it has %s%s", file->path, text, list,
                     count > MAX_LISTED ? " and more, which billow inspect lists" : "");
}

status file_find_clip(const loaded_file* file, const char* text, blw_clip* clip) {
    const bool is_index = text[0] == '#' && text[1] != '\0' && text[1 + strspn(text + 1, "0123456789")] == '\0';
    if (is_index && strtoull(text + 1, NULL, 10) < file_clip_count(file)) {
        *clip = (blw_clip)strtoul(text + 1, NULL, 10);
        return STATUS_OK;
    }
    for (*clip = 0; *clip < file_clip_count(file); ++*clip) {
        if (text[0] != '\0' && strcmp(file_clip_at(file, *clip).name, text) == 0) {
            return STATUS_OK;
        }
    }
    return no_such_clip(file, text);
}

uint32_t file_track_count(const loaded_file* file) {
    return file->sprites != NULL ? 1 : blw_timeline_track_count(file->timeline);
}

static const char* node_name_of(const loaded_file* file, const char* pointer) {
    const size_t prefix = strlen("/nodes/");
    if (strncmp(pointer, "/nodes/", prefix) != 0 || strspn(pointer + prefix, "0123456789") == 0) {
        return "";
    }
    const unsigned long long node = strtoull(pointer + prefix, NULL, 10);
    return node < blw_asset_node_count(file->asset) ? blw_asset_node_info(file->asset, (uint32_t)node).name : "";
}

file_track file_track_at(const loaded_file* file, blw_track track) {
    if (file->sprites != NULL) {
        return (file_track){"frame", "", BLW_TYPE_DISCRETE, 1};
    }
    const blw_track_info info = blw_timeline_track_info(file->timeline, track);
    return (file_track){info.name, node_name_of(file, info.name), info.type, info.size / sizeof(float)};
}

bool file_is_keyed(const loaded_file* file, blw_clip clip, blw_track track) {
    return file->sprites != NULL || blw_timeline_is_keyed(file->timeline, clip, track);
}

static status sample_frames(const loaded_file* file, const blw_batch* batch, float* values) {
    uint32_t* frames = calloc(batch->count, sizeof *frames);
    if (frames == NULL) {
        return OUT_OF_MEMORY();
    }
    blw_error error;
    const blw_result result = blw_sprites_sample(file->sprites, batch, frames, 0, &error);
    for (size_t i = 0; i < batch->count; i++) {
        values[i] = (float)frames[i];
    }
    free(frames);
    return file_status(file, result, &error);
}

status file_sample(const loaded_file* file, const blw_batch* batch, blw_track track, float* values) {
    if (file->sprites != NULL) {
        return sample_frames(file, batch, values);
    }
    blw_error error;
    const blw_output output = {.track = track, .data = values};
    return file_status(file, blw_timeline_sample(file->timeline, batch, &output, 1, &error), &error);
}

status file_bake_poses(loaded_file* file) {
    blw_error error;
    TRY(file_status(file, blw_asset_create_skeleton(file->asset, &file->skeleton, &error), &error));
    TRY(file_status(
        file, blw_asset_create_pose_clips(file->asset, file->skeleton, file->timeline, &file->poses, &error), &error));
    file->scratch = malloc(blw_crowd_scratch_size(file->skeleton, 1));
    return file->scratch != NULL ? STATUS_OK : OUT_OF_MEMORY();
}

blw_result file_animate(const loaded_file* file, const blw_batch* batch, const blw_matrix_output* outputs,
                        size_t output_count, blw_error* error) {
    const blw_layer layer = {.clips = file->poses, .batch = *batch};
    const blw_crowd crowd = {.skeleton = file->skeleton,
                             .now = batch->now,
                             .count = batch->count,
                             .layers = &layer,
                             .layer_count = 1,
                             .scratch = file->scratch,
                             .scratch_size = blw_crowd_scratch_size(file->skeleton, 1)};
    return blw_crowd_animate(&crowd, outputs, output_count, error);
}
