/* billow demo's --save and --load. */
#ifndef CLI_DEMO_SAVE_H
#define CLI_DEMO_SAVE_H

#include "cli/options.h"
#include "scenes/scene.h"

#include <stdio.h>

/* The stream remembers a failed write. */
status demo_save(const scene_type* type, void* scene, size_t entities, FILE* stream);

/* Makes the scene that the file was saved from. On failure there is nothing to destroy. */
status demo_load(const scene_type* type, const options* given, void** scene, size_t* entities);

#endif
