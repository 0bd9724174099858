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

typedef struct scene_type {
    const char* name;
    const char* summary; /* One line, for the command's help. */
    size_t default_entities;
    size_t default_frames;

    /* `entities` is at least 1. On failure there is nothing to destroy. */
    blw_result (*create)(const blw_context* context, size_t entities, void** scene, blw_error* error);
    void (*destroy)(void* scene);

    /* Advances by SCENE_STEP. This is the part that is timed. */
    blw_result (*step)(void* scene, blw_error* error);

    /* Of the present frame. */
    uint64_t (*hash)(const void* scene);
    void (*draw)(void* scene, canvas* target);
} scene_type;

/* The built-in scenes, in order. NULL past the last. */
const scene_type* scene_at(size_t index);

/* NULL if no scene has the name. */
const scene_type* scene_find(const char* name);

/* Fills the error, which may be NULL, for a scene whose own allocation failed. */
blw_result scene_out_of_memory(blw_error* error);

#ifdef __cplusplus
}
#endif

#endif
