/* A cloth shape from a baked file: load it, then step, teleport and write an instance. */
#include "../support/seal.h"
#include "billow/cloth.h"
#include "checks.h"

#include <stdlib.h>

enum {
    FRAMES = 3
};

static void simulate(const blw_cloth_shape* shape) {
    const blw_cloth_shape_info* info = blw_cloth_shape_get_info(shape);
    const blw_cloth_batch_desc desc = {.shape = shape, .capacity = 1, .max_colliders = 1, .self_collision = true};
    blw_cloth_batch* batch = NULL;
    size_t slot = 0;
    CHECK(blw_cloth_batch_create(NULL, &desc, &batch, NULL) == BLW_OK);
    CHECK(blw_cloth_add(batch, &(blw_cloth_placement){0}, &slot, NULL) == BLW_OK);
    float(*bones)[12] = exact_block(info->bone_count, sizeof *bones);
    for (size_t i = 0; i < info->bone_count; i++) {
        bones[i][0] = bones[i][5] = bones[i][10] = 1;
    }
    blw_cloth_settings settings = blw_cloth_settings_defaults();
    settings.collide_edges = true;
    settings.self_distance = 0.02f;
    const blw_cloth_output output = {.positions = exact_block(info->vertex_count, sizeof(blw_vec3)),
                                     .normals = exact_block(info->vertex_count, sizeof(blw_vec3))};
    const blw_cloth_step_desc step = {.count = 1,
                                      .step = BLW_TICKS_PER_SECOND / 60,
                                      .settings = &settings,
                                      .winds = &(blw_vec3){1, 0, 3},
                                      .bones = info->bone_count > 0 ? bones[0] : NULL,
                                      .bone_count = info->bone_count,
                                      .colliders = &(blw_cloth_collider){.kind = BLW_CLOTH_SPHERE, .radius = 0.2f},
                                      .collider_count = 1,
                                      .output = &output};
    for (int frame = 0; frame < FRAMES; frame++) {
        if (frame == FRAMES - 1) {
            blw_cloth_teleport(batch, slot);
        }
        CHECK(blw_cloth_batch_step(batch, &step, NULL) == BLW_OK);
        blw_cloth_grab(batch, slot, (uint32_t)info->vertex_count - 1, (blw_vec3){1, 1, 1}, NULL);
    }
    blw_cloth_measure(batch, slot);
    free(output.positions);
    free(output.normals);
    free(bones);
    blw_cloth_batch_destroy(batch);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    unsigned char* sealed = memcpy(exact_block(size, 1), data, size);
    seal_baked(sealed, size);
    blw_baked file;
    blw_cloth_shape* shape = NULL;
    blw_error error = {0};
    if (passed(blw_baked_open(sealed, size, &file, &error), &error) &&
        passed(blw_cloth_shape_load(NULL, &file, NULL, &shape, &error), &error)) {
        simulate(shape);
    }
    blw_cloth_shape_destroy(shape);
    free(sealed);
    return 0;
}
