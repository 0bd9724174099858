#include "cli/loaded_file.h"

#include "core/utf8.h"

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

status file_status(const loaded_file* file, blw_result result, const blw_error* error) {
    return result == BLW_OK ? STATUS_OK : BAD_INPUT("%s: %s", file->path, error->message);
}

const char* file_name(const loaded_file* file) {
    const char* slash = strrchr(file->path, '/');
    return slash != NULL ? slash + 1 : file->path;
}

uint32_t file_clip_count(const loaded_file* file) {
    if (file->sprites != NULL) {
        return blw_sprites_clip_count(file->sprites);
    }
    if (file->timeline != NULL) {
        return blw_timeline_clip_count(file->timeline);
    }
    return file->poses != NULL ? blw_pose_clips_count(file->poses) : 0;
}

file_clip file_clip_at(const loaded_file* file, blw_clip clip) {
    if (file->sprites != NULL) {
        const blw_sprite_clip_info info = blw_sprites_clip_info(file->sprites, clip);
        return (file_clip){info.name, info.length};
    }
    if (file->timeline == NULL) {
        return (file_clip){"", blw_pose_clips_length(file->poses, clip)};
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
    if (file->sprites != NULL) {
        return 1;
    }
    return file->timeline != NULL ? blw_timeline_track_count(file->timeline) : 0;
}

/* The node that a track's name begins with, or BLW_NONE. `rest` is what follows its number. */
static uint32_t node_of(const loaded_file* file, const char* pointer, char** rest) {
    const size_t prefix = strlen("/nodes/");
    if (strncmp(pointer, "/nodes/", prefix) != 0 || strspn(pointer + prefix, "0123456789") == 0) {
        return BLW_NONE;
    }
    const unsigned long long node = strtoull(pointer + prefix, rest, 10);
    return node < file_node_count(file) ? (uint32_t)node : BLW_NONE;
}

static const struct joint_part {
    const char* name;
    blw_value_type type;
    size_t offset;
} joint_parts[] = {{"/translation", BLW_TYPE_VEC3, offsetof(blw_transform, translation)},
                   {"/rotation", BLW_TYPE_QUAT, offsetof(blw_transform, rotation)},
                   {"/scale", BLW_TYPE_VEC3, offsetof(blw_transform, scale)}};

enum {
    JOINT_PARTS = sizeof joint_parts / sizeof joint_parts[0]
};

/* A baked glTF has its joints' keys in its pose clips alone. NULL for any other track. */
static const struct joint_part* part_in_poses(const loaded_file* file, blw_track track, blw_joint* joint) {
    const blw_track_info info = blw_timeline_track_info(file->timeline, track);
    char* rest = NULL;
    *joint = file->asset == NULL && file->poses != NULL ? node_of(file, info.name, &rest) : BLW_NONE;
    for (size_t i = 0; *joint != BLW_NONE && i < JOINT_PARTS; i++) {
        if (strcmp(rest, joint_parts[i].name) == 0 && info.type == joint_parts[i].type) {
            return &joint_parts[i];
        }
    }
    return NULL;
}

file_track file_track_at(const loaded_file* file, blw_track track) {
    if (file->sprites != NULL) {
        return (file_track){"frame", "", BLW_TYPE_DISCRETE, 1};
    }
    const blw_track_info info = blw_timeline_track_info(file->timeline, track);
    const uint32_t node = node_of(file, info.name, NULL);
    const size_t width = info.type == BLW_TYPE_DISCRETE ? info.size : info.size / sizeof(float);
    return (file_track){info.name, node != BLW_NONE ? file_node_name(file, node) : "", info.type, width};
}

bool file_is_keyed(const loaded_file* file, blw_clip clip, blw_track track) {
    blw_joint joint = 0;
    return file->sprites != NULL || blw_timeline_is_keyed(file->timeline, clip, track) ||
           part_in_poses(file, track, &joint) != NULL;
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

static blw_crowd crowd_of(const loaded_file* file, const blw_layer* layer) {
    return (blw_crowd){.skeleton = file->skeleton,
                       .now = layer->batch.now,
                       .count = layer->batch.count,
                       .layers = layer,
                       .layer_count = 1,
                       .scratch = file->scratch,
                       .scratch_size = blw_crowd_scratch_size(file->skeleton, 1)};
}

/* One entity at a time, as a pose may be large. The batch gives `elapsed` and one clip. */
static status sample_joint(const loaded_file* file, const blw_batch* batch, blw_joint joint, size_t offset,
                           size_t width, float* values) {
    blw_joint_group* pose = malloc(blw_skeleton_pose_size(file->skeleton));
    if (pose == NULL) {
        return OUT_OF_MEMORY();
    }
    blw_error error;
    blw_result result = BLW_OK;
    for (size_t i = 0; result == BLW_OK && i < batch->count; i++) {
        const blw_layer layer = {
            .clips = file->poses,
            .batch = {.count = 1, .elapsed = &batch->elapsed[i], .clip = batch->clip, .wrap = batch->wrap}};
        const blw_crowd crowd = crowd_of(file, &layer);
        result = blw_crowd_blend(&crowd, pose, 0, &error);
        if (result == BLW_OK) {
            const blw_transform local = blw_pose_get(pose, joint);
            memcpy(values + i * width, (const char*)&local + offset, width * sizeof *values);
        }
    }
    free(pose);
    return file_status(file, result, &error);
}

/* In place, and so from the end. A discrete value is shown byte by byte. */
static void convert_to_floats(blw_value_type type, float* values, size_t count) {
    for (size_t i = count; i > 0 && type == BLW_TYPE_DISCRETE; i--) {
        values[i - 1] = ((const unsigned char*)values)[i - 1];
    }
    for (size_t i = 0; i < count && type == BLW_TYPE_INT; i++) {
        int32_t number = 0;
        memcpy(&number, &values[i], sizeof number);
        values[i] = (float)number;
    }
}

status file_sample(const loaded_file* file, const blw_batch* batch, blw_track track, float* values) {
    if (file->sprites != NULL) {
        return sample_frames(file, batch, values);
    }
    const file_track info = file_track_at(file, track);
    blw_joint joint = 0;
    const struct joint_part* part = part_in_poses(file, track, &joint);
    if (part != NULL && batch->elapsed != NULL) {
        return sample_joint(file, batch, joint, part->offset, info.width, values);
    }
    blw_error error;
    const blw_output output = {.track = track, .data = values};
    TRY(file_status(file, blw_timeline_sample(file->timeline, batch, &output, 1, &error), &error));
    convert_to_floats(info.type, values, batch->count * info.width);
    return STATUS_OK;
}

uint32_t file_node_count(const loaded_file* file) {
    if (file->asset != NULL) {
        return blw_asset_node_count(file->asset);
    }
    return file->skeleton != NULL ? blw_skeleton_joint_count(file->skeleton) : 0;
}

const char* file_node_name(const loaded_file* file, uint32_t node) {
    return file->asset != NULL ? blw_asset_node_info(file->asset, node).name
                               : blw_skeleton_joint_info(file->skeleton, node).name;
}

bool file_moves_node(const loaded_file* file, uint32_t node) {
    bool moves = file->timeline == NULL;
    for (size_t i = 0; !moves && i < JOINT_PARTS; i++) {
        char name[32];
        snprintf(name, sizeof name, "/nodes/%u%s", node, joint_parts[i].name);
        moves = blw_timeline_find_track(file->timeline, name) != BLW_NONE;
    }
    return moves;
}

const char* file_skin_name(const loaded_file* file, uint32_t index) {
    return file->asset != NULL ? blw_asset_skin_name(file->asset, index)
                               : blw_baked_object_info(&file->baked, file->skin_objects[index]).name;
}

status file_create_skin(const loaded_file* file, uint32_t index, blw_skin** skin) {
    blw_error error;
    if (file->asset != NULL) {
        return file_status(file, blw_asset_create_skin(file->asset, index, file->skeleton, skin, &error), &error);
    }
    const blw_baked object = blw_baked_select(&file->baked, file->skin_objects[index]);
    return file_status(file, blw_skin_load(&file->context, &object, NULL, file->skeleton, skin, &error), &error);
}

status file_bake_poses(loaded_file* file) {
    blw_error error;
    if (file->scratch != NULL) {
        return STATUS_OK;
    }
    if (file->asset != NULL) {
        TRY(file_status(file, blw_asset_create_skeleton(file->asset, &file->skeleton, &error), &error));
        TRY(file_status(file,
                        blw_asset_create_pose_clips(file->asset, file->skeleton, file->timeline, &file->poses, &error),
                        &error));
    }
    if (file->poses == NULL) {
        return BAD_INPUT("%s has a skeleton but no pose clips", file->path);
    }
    file->scratch = malloc(blw_crowd_scratch_size(file->skeleton, 1));
    return file->scratch != NULL ? STATUS_OK : OUT_OF_MEMORY();
}

blw_result file_animate(const loaded_file* file, const blw_batch* batch, const blw_matrix_output* outputs,
                        size_t output_count, blw_error* error) {
    const blw_layer layer = {.clips = file->poses, .batch = *batch};
    const blw_crowd crowd = crowd_of(file, &layer);
    return blw_crowd_animate(&crowd, outputs, output_count, error);
}
