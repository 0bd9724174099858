/* The built-in scenes. CMake lists them, from the files named *_scene.c. */
#include "scenes/scene.h"

#include <string.h>

#define SCENE(name) extern const scene_type name;
#include "scene_list.inc"
#undef SCENE

static const scene_type* const scenes[] = {
#define SCENE(name) &(name),
#include "scene_list.inc"
    NULL};

const scene_type* scene_at(size_t index) {
    return index < sizeof scenes / sizeof scenes[0] ? scenes[index] : NULL;
}

const scene_type* scene_find(const char* name) {
    for (size_t i = 0; scene_at(i) != NULL; i++) {
        if (strcmp(scene_at(i)->name, name) == 0) {
            return scene_at(i);
        }
    }
    return NULL;
}
