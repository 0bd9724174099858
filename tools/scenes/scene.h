/* A scene is a small program on the public API. It runs on simulated time, so its hash repeats on every backend and
 * platform. The command shows scenes, and the tests hash them. */
#ifndef SCENES_SCENE_H
#define SCENES_SCENE_H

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
} scene_type;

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
