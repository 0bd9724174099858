/* A glTF or a sprite sheet, imported and baked, and seen as clips of numeric tracks whichever it is. */
#ifndef CLI_LOADED_FILE_H
#define CLI_LOADED_FILE_H

#include "billow/billow.h"
#include "billow/import.h"
#include "cli/options.h"

enum {
    MATRIX_FLOATS = 12 /* BLW_MATRIX_3X4. */
};

typedef struct loaded_file {
    const char* path;
    blw_context context;
    blw_asset* asset;
    blw_timeline* timeline; /* NULL for a sheet. */
    blw_sprites* sprites;   /* NULL for a glTF. */

    /* After file_bake_poses. */
    blw_skeleton* skeleton;
    blw_pose_clips* poses;
    void* scratch;
} loaded_file;

typedef struct file_clip {
    const char* name;
    blw_time length;
} file_clip;

typedef struct file_track {
    const char* name;      /* A glTF's is a JSON pointer, which may hold any text. */
    const char* node_name; /* May be empty. */
    blw_value_type type;
    size_t width; /* The numbers in a value. */
} file_track;

/* What to read besides the animation. */
typedef enum file_contents {
    FILE_ANIMATION,
    FILE_MESHES,           /* It is an error if they cannot be read. */
    FILE_READABLE_MESHES,  /* If they cannot be read, that is a warning, and the file has none. */
    FILE_MESHES_AND_IMAGES /* The same, with images. */
} file_contents;

/* `format` is a literal. */
#define FILE_WARN(file, format, ...) report_line("%s: warning: " format, (file)->path, __VA_ARGS__)

/* Loads the file that the command line names, for the length of one call, and prints the importer's warnings. */
status with_file(const options* given, file_contents contents, status (*use)(loaded_file* file, const options* given));

/* As status_of, with the file's path before the message. */
status file_status(const loaded_file* file, blw_result result, const blw_error* error);

/* The path's last part. */
const char* file_name(const loaded_file* file);

uint32_t file_clip_count(const loaded_file* file);
file_clip file_clip_at(const loaded_file* file, blw_clip clip);

/* By name, or by "#N". */
status file_find_clip(const loaded_file* file, const char* text, blw_clip* clip);

uint32_t file_track_count(const loaded_file* file);
file_track file_track_at(const loaded_file* file, blw_track track);
bool file_is_keyed(const loaded_file* file, blw_clip clip, blw_track track);

/* Writes the track's `width` numbers for each entity of the batch, packed. */
status file_sample(const loaded_file* file, const blw_batch* batch, blw_track track, float* values);

status file_bake_poses(loaded_file* file);

/* Runs the batch through the pose pipeline. */
blw_result file_animate(const loaded_file* file, const blw_batch* batch, const blw_matrix_output* outputs,
                        size_t output_count, blw_error* error);

#endif
