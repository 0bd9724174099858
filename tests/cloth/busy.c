#include "busy.h"

fixture* make_busy(variant which, const blw_context* context, size_t count) {
    const blw_cloth_grid grid = upright_grid(STRIP_COLUMNS, ROWS, 0);
    const uint32_t pins[2][3] = {{0, 9, STRIP_COLUMNS - 1}, {0, STRIP_COLUMNS, 2 * STRIP_COLUMNS}};
    const blw_cloth_shape_desc desc = {.grid = &grid,
                                       .pins = pins[which.has_options],
                                       .pin_count = 3,
                                       .limits = &(blw_cloth_limit){0.06f, 0.5f, 0.02f},
                                       .limits_stride = BLW_SAME};
    fixture* cloth = fixture_create_as(which.kind, context, desc, count);
    fixture_rebuild(cloth, context, (blw_cloth_batch_desc){NULL, count, 2, which.has_options, true});
    cloth->settings.collide_edges = which.has_options;
    cloth->settings.self_distance = which.has_options ? 1.4f * SPACING : 0;
    cloth->settings.substeps = 3;
    cloth->settings.angular_inertia = 0.5f;
    cloth->settings.drag = 1.3f;
    for (size_t slot = 0; slot < count; slot++) {
        if (slot % 7 == 2) {
            assert_int_equal(blw_cloth_grab(cloth->batch, slot, 70, (blw_vec3){0.7f, 0, 0.1f}, NULL), BLW_OK);
        } else if (slot % 13 == 10) {
            blw_cloth_sleep(cloth->batch, slot);
        }
    }
    return cloth;
}

wearer random_wearer(random_source* random) {
    float n[8];
    for (size_t i = 0; i < COUNT_OF(n); i++) {
        n[i] = random_float(random, -1, 1);
    }
    return (wearer){{0.01f * n[0], 0, 0.01f * n[1]},
                    {5 * n[2], 1, 5 * n[3]},
                    {0, n[4] > 0 ? 0.02f * n[4] : 0, 0, 1},
                    1 + 0.01f * n[2],
                    fminf(1 + n[3], 1),
                    {{n[5] > 0 ? BLW_CLOTH_TAPERED_CAPSULE : BLW_CLOTH_SPHERE, .a = {0.3f, -0.1f, 0.05f * n[6]},
                      .b = {1, 0, 0.1f}, .radius = 0.08f, .friction = 0.3f, .radius_b = 0.08f + 0.05f * fmaxf(n[0], 0)},
                     {n[7] > 0 ? BLW_CLOTH_PLANE : BLW_CLOTH_NO_COLLIDER, .a = {0, -0.09f, 0}, .b = {0, 1, n[7]},
                      .friction = 0.5f}}};
}

void follow(blw_cloth_step_desc* step, const wearer* wearers, size_t stride) {
    step->positions = &wearers->position;
    step->rotations = &wearers->rotation;
    step->winds = &wearers->wind;
    step->scales = &wearers->scale;
    step->weights = &wearers->weight;
    step->scales_stride = step->weights_stride = stride;
    step->colliders = wearers->colliders;
    step->collider_count = COUNT_OF(wearers->colliders);
    step->positions_stride = step->rotations_stride = step->winds_stride = step->colliders_stride = stride;
}
