/* A glTF, a sprite sheet or a baked file, seen as clips of numeric tracks whichever it is. */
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
    blw_asset* asset; /* NULL for a baked file. */
    void* bytes;      /* A baked file's, if they were read from disk. */
    blw_baked baked;  /* Empty for any other. */

    /* A sheet has the first two, and a glTF the third. A baked file may have neither kind. */
    blw_sprites* sprites;
    const blw_sheet* sheet;
    blw_timeline* timeline;

    /* A baked file's, or after file_bake_poses. */
    blw_skeleton* skeleton;
    blw_pose_clips* poses;
    void* scratch;
    uint32_t* skin_objects; /* Where a baked file's skins are in it. */
    uint32_t skin_count;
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

/* What to read. */
typedef enum file_contents {
    FILE_ANIMATION,
    FILE_POSES,             /* The joints' keys are left out of the timeline, so that a large library loads. */
    FILE_MESHES,            /* The same, with meshes. It is an error if they cannot be read. */
    FILE_READABLE_MESHES,   /* All the keys, and meshes. If those cannot be read, that is a warning. */
    FILE_MESHES_AND_IMAGES, /* The same, with images. */
    FILE_TO_BAKE            /* Only the asset, with the joints' keys left in the file. */
} file_contents;

/* `format` is a literal. */
#define FILE_WARN(file, format, ...) report_line("%s: warning: " format, (file)->path, __VA_ARGS__)

/* Loads the file that the command line names, for the length of one call, and prints the importer's warnings. */
status with_file(const options* given, file_contents contents, status (*use)(loaded_file* file, const options* given));

/* Loads a baked file's first timeline, skeleton and pose clips, or else its first sprites and sheet. The bytes must
 * last until it is closed. Close it after a failure too. */
status file_load_baked(loaded_file* file, const void* bytes, size_t size);
void file_close(loaded_file* file);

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

uint32_t file_node_count(const loaded_file* file);
const char* file_node_name(const loaded_file* file, uint32_t node);
bool file_moves_node(const loaded_file* file, uint32_t node);

const char* file_skin_name(const loaded_file* file, uint32_t index);

/* After file_bake_poses. */
status file_create_skin(const loaded_file* file, uint32_t index, blw_skin** skin);

/* Makes the file ready for file_animate. It must have nodes. */
status file_bake_poses(loaded_file* file);

/* Runs the batch through the pose pipeline. */
blw_result file_animate(const loaded_file* file, const blw_batch* batch, const blw_matrix_output* outputs,
                        size_t output_count, blw_error* error);

#endif
