/* Loading the file that a command names: by importing it, or as a baked file. */
#include "cli/loaded_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    MAGIC_BYTES = 8,
    MAX_BYTES_TO_BAKE = 1 << 30 /* Baking is for the user's own files, and the command has no option to raise it. */
};

static blw_result create_asset(loaded_file* file, file_contents contents, blw_error* error) {
    const bool meshes_are_optional = contents == FILE_READABLE_MESHES || contents == FILE_MESHES_AND_IMAGES;
    const blw_asset_desc desc = {.path = file->path,
                                 .limits.max_baked_bytes = contents == FILE_TO_BAKE ? MAX_BYTES_TO_BAKE : 0,
                                 .meshes = contents == FILE_MESHES || meshes_are_optional,
                                 .images = contents == FILE_MESHES_AND_IMAGES,
                                 .clip_by_clip =
                                     contents == FILE_POSES || contents == FILE_MESHES || contents == FILE_TO_BAKE};
    blw_result result = blw_asset_create(&file->context, &desc, &file->asset, error);
    if (result != BLW_OK && meshes_are_optional) {
        result = blw_asset_create(&file->context, &(blw_asset_desc){.path = file->path}, &file->asset, error);
        if (result == BLW_OK) {
            FILE_WARN(file, "its meshes and images are left out: %s", error->message);
        }
    }
    return result;
}

static blw_result import(loaded_file* file, file_contents contents, blw_error* error) {
    const blw_result result = create_asset(file, contents, error);
    for (uint32_t i = 0; result == BLW_OK && i < blw_asset_warning_count(file->asset); i++) {
        FILE_WARN(file, "%s", blw_asset_warning(file->asset, i));
    }
    if (result != BLW_OK || contents == FILE_TO_BAKE) {
        return result;
    }
    file->skin_count = blw_asset_skin_count(file->asset);
    file->sheet = blw_asset_sheet(file->asset);
    return file->sheet != NULL ? blw_sprites_bake(blw_asset_sprite_builder(file->asset), &file->sprites, error)
                               : blw_timeline_bake(blw_asset_timeline_builder(file->asset), &file->timeline, error);
}

/* A baked file need not have every kind of object. */
static status if_present(const loaded_file* file, blw_result result, const blw_error* error) {
    return file_status(file, result == BLW_ERROR_NOT_FOUND ? BLW_OK : result, error);
}

static status load_sheet(loaded_file* file) {
    blw_error error;
    blw_sheet* sheet = NULL;
    TRY(if_present(file, blw_sprites_load(&file->context, &file->baked, NULL, &file->sprites, &error), &error));
    if (file->sprites == NULL) {
        return STATUS_OK;
    }
    blw_result result = blw_sheet_load(&file->context, &file->baked, NULL, &sheet, &error);
    if (result == BLW_ERROR_NOT_FOUND) {
        result = blw_sheet_create(&file->context, &(blw_sheet_desc){0}, &sheet, &error);
    }
    file->sheet = sheet;
    return file_status(file, result, &error);
}

static status list_skins(loaded_file* file) {
    file->skin_objects = calloc((size_t)file->baked.count + 1, sizeof *file->skin_objects);
    if (file->skin_objects == NULL) {
        return OUT_OF_MEMORY();
    }
    for (uint32_t i = 0; i < file->baked.count; i++) {
        if (strcmp(blw_baked_object_info(&file->baked, i).kind, "skin") == 0) {
            file->skin_objects[file->skin_count++] = i;
        }
    }
    return STATUS_OK;
}

status file_load_baked(loaded_file* file, const void* bytes, size_t size) {
    const blw_context* context = &file->context;
    blw_error error;
    TRY(file_status(file, blw_baked_open(bytes, size, &file->baked, &error), &error));
    TRY(if_present(file, blw_timeline_load(context, &file->baked, NULL, &file->timeline, &error), &error));
    TRY(if_present(file, blw_skeleton_load(context, &file->baked, NULL, &file->skeleton, &error), &error));
    if (file->skeleton != NULL) {
        TRY(if_present(file, blw_pose_clips_load(context, &file->baked, NULL, file->skeleton, &file->poses, &error),
                       &error));
        TRY(list_skins(file));
        TRY(file->poses != NULL ? file_bake_poses(file) : STATUS_OK);
    }
    return file->timeline == NULL && file->poses == NULL ? load_sheet(file) : STATUS_OK;
}

/* Gives NULL for anything but a baked file. The importer says what is wrong with one that cannot be opened. */
static FILE* open_if_baked(const char* path, size_t* size) {
    struct stat about;
    FILE* stream = stat(path, &about) == 0 && S_ISREG(about.st_mode) ? fopen(path, "rb") : NULL;
    if (stream == NULL) {
        return NULL;
    }
    unsigned char magic[MAGIC_BYTES];
    const size_t count = fread(magic, 1, sizeof magic, stream);
    if (count == 0 || !blw_is_baked(magic, count) || fseek(stream, 0, SEEK_SET) != 0) {
        fclose(stream);
        return NULL;
    }
    *size = (size_t)about.st_size;
    return stream;
}

static bool is_named_as_baked(const char* path) {
    const char* extension = strrchr(path, '.');
    return extension != NULL && strcmp(extension, ".blw") == 0;
}

static status open_file(loaded_file* file, file_contents contents) {
    size_t size = 0;
    FILE* stream = contents != FILE_TO_BAKE ? open_if_baked(file->path, &size) : NULL;
    if (stream == NULL) {
        blw_error error;
        const blw_result result = import(file, contents, &error);
        if (result == BLW_ERROR_FORMAT && contents != FILE_TO_BAKE && is_named_as_baked(file->path)) {
            return BAD_INPUT("%s: this is not a baked Billow file, and importing it fails: %s", file->path,
                             error.message);
        }
        const bool has_too_many_keys = result == BLW_ERROR_LIMIT && contents != FILE_TO_BAKE &&
                                       (file->asset != NULL || strstr(error.message, "max_numbers") != NULL);
        return has_too_many_keys ? BAD_INPUT("%s: %s; billow bake reads larger files", file->path, error.message)
                                 : file_status(file, result, &error);
    }
    file->bytes = malloc(size);
    const bool is_read = file->bytes != NULL && fread(file->bytes, 1, size, stream) == size;
    fclose(stream);
    if (!is_read) {
        return file->bytes == NULL ? OUT_OF_MEMORY() : BAD_INPUT("%s: cannot read the file to its end", file->path);
    }
    return file_load_baked(file, file->bytes, size);
}

void file_close(loaded_file* file) {
    free(file->scratch);
    free(file->skin_objects);
    blw_pose_clips_destroy(file->poses);
    blw_skeleton_destroy(file->skeleton);
    blw_timeline_destroy(file->timeline);
    blw_sprites_destroy(file->sprites);
    blw_sheet_destroy(file->asset == NULL ? (blw_sheet*)file->sheet : NULL);
    blw_asset_destroy(file->asset);
    free(file->bytes);
}

status with_file(const options* given, file_contents contents, status (*use)(loaded_file* file, const options* given)) {
    loaded_file file = {.path = given->subject, .context = given->context};
    status result = open_file(&file, contents);
    result = result != STATUS_OK ? result : use(&file, given);
    file_close(&file);
    return result;
}
