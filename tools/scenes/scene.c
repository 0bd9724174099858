#include "scenes/scene.h"

#include <stdio.h>

size_t scene_type_part_count(const scene_type* type) {
    size_t count = 1;
    while (count < SCENE_MAX_PARTS && type->parts[count].step != NULL) {
        count++;
    }
    return count;
}

scene_part scene_type_part(const scene_type* type, size_t index) {
    return type->step != NULL ? (scene_part){type->name, type->step} : type->parts[index];
}

blw_result scene_type_step(const scene_type* type, void* scene, blw_error* error) {
    blw_result result = BLW_OK;
    for (size_t i = 0; result == BLW_OK && i < scene_type_part_count(type); i++) {
        result = scene_type_part(type, i).step(scene, error);
    }
    return result;
}

void scene_draw_caption(canvas* target, size_t drawn, size_t count, const char* things) {
    char caption[96];
    snprintf(caption, sizeof caption, "%zu of %zu %s", drawn, count, things);
    target->text(target, (blw_vec2){12, CANVAS_HEIGHT - 10}, 11, caption, 0x7D8799);
}

blw_result scene_out_of_memory(blw_error* error) {
    if (error != NULL) {
        *error = (blw_error){BLW_ERROR_MEMORY, "out of memory for the scene's entities"};
    }
    return BLW_ERROR_MEMORY;
}
