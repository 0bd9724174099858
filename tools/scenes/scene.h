/* A scene is a small program on the public API. It runs on simulated time, so its hash repeats on every backend and
 * platform. The command shows scenes, and the tests hash them. */
#ifndef SCENES_SCENE_H
#define SCENES_SCENE_H

#include "billow/save.h"
#include "billow/sprite.h"
#include "billow/time.h"
#include "scenes/canvas.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SCENE_STEP (BLW_TICKS_PER_SECOND / 60)

enum {
    SCENE_MAX_PARTS = 8
};

typedef blw_result scene_step_function(void* scene, blw_error* error);

/* A stage of a step, which the command times by itself. */
typedef struct scene_part {
    const char* name;
    scene_step_function* step;
} scene_part;

typedef struct scene_type {
    const char* name;
    const char* summary; /* One line, for the command's help. */
    size_t default_entities;
    size_t default_frames;

    /* `entities` is at least 1. On failure there is nothing to destroy. */
    blw_result (*create)(const blw_context* context, size_t entities, void** scene, blw_error* error);
    void (*destroy)(void* scene);

    /* Advances by SCENE_STEP, and is what is timed. Give `step`, or else `parts`, which run in order. */
    scene_step_function* step;
    scene_part parts[SCENE_MAX_PARTS];

    /* Of the present frame. */
    uint64_t (*hash)(const void* scene);
    void (*draw)(void* scene, canvas* target);

    /* Optional, and called once after the last frame. Writes a line for the command to print, with no newline. It
     * may step and rewind, but leaves the scene as it found it. A failure fails the demo. */
    blw_result (*report)(void* scene, char* line, size_t size, blw_error* error);

    /* Adds all that changes to a table, and names what that refers to. Every built-in scene has it. */
    void (*add_to_save)(void* scene, blw_save_table* table);

    /* Whether the scene's own memory, which an import takes as it comes, is safe to step and draw. */
    bool (*is_sound)(const void* scene);
} scene_type;

/* A save of a scene, in memory. */
typedef struct scene_save {
    void* bytes;
    size_t size;
} scene_save;

/* The caller frees the bytes. */
blw_result scene_export(const scene_type* type, void* scene, size_t entities, scene_save* save, blw_error* error);

/* Makes a scene that goes on from a save of its type, with at most `*entities`, and sets that to the save's. */
blw_result scene_import(const scene_type* type, const blw_context* context, scene_save save, size_t* entities,
                        void** scene, blw_error* error);

/* For one that was loaded: whether its flags are booleans, and its clip is one of so many. */
bool scene_is_animator(const blw_animator* animator, size_t clip_count);

/* For a count of steps that was loaded: whether its time is far from overflowing. */
static inline bool scene_is_frame(int64_t frame) {
    return frame >= 0 && frame < INT64_MAX / 2 / SCENE_STEP;
}

/* A scene that gives `step` has that as its one part. */
size_t scene_type_part_count(const scene_type* type);
scene_part scene_type_part(const scene_type* type, size_t index);

/* Runs every part. */
blw_result scene_type_step(const scene_type* type, void* scene, blw_error* error);

/* The built-in scenes, in order. NULL past the last. */
const scene_type* scene_at(size_t index);

/* NULL if no scene has the name. */
const scene_type* scene_find(const char* name);

/* Writes "12 of 1000 characters" at the foot of the picture, for a scene that draws only some. */
void scene_draw_caption(canvas* target, size_t drawn, size_t count, const char* things);

/* Fills the error, which may be NULL, for a scene whose own allocation failed. */
blw_result scene_out_of_memory(blw_error* error);

#ifdef __cplusplus
}
#endif

#endif
