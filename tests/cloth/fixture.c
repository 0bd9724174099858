#include "fixture.h"

blw_cloth_grid level_grid(uint32_t columns, uint32_t rows, uint32_t pinned_edges) {
    return (blw_cloth_grid){columns, rows, {0, 0, 0}, {SPACING, 0, 0}, {0, 0, SPACING}, pinned_edges};
}

blw_cloth_grid upright_grid(uint32_t columns, uint32_t rows, uint32_t pinned_edges) {
    return (blw_cloth_grid){columns, rows, {0, 0, 0}, {SPACING, 0, 0}, {0, -SPACING, 0}, pinned_edges};
}

fixture* fixture_create(const blw_context* context, blw_cloth_shape_desc desc, size_t count) {
    blw_error error;
    fixture* cloth = test_zeroed(1, sizeof *cloth);
    assert_ok(blw_cloth_shape_create(context, &desc, &cloth->shape, &error), error);
    const blw_cloth_batch_desc batch = {cloth->shape, count, MAX_COLLIDERS};
    assert_ok(blw_cloth_batch_create(context, &batch, &cloth->batch, &error), error);
    for (size_t i = 0; i < count; i++) {
        assert_ok(blw_cloth_add(cloth->batch, NULL, NULL, &error), error);
    }
    cloth->info = blw_cloth_shape_get_info(cloth->shape);
    cloth->settings = blw_cloth_settings_defaults();
    cloth->step = (blw_cloth_step_desc){.count = count, .step = FRAME, .settings = &cloth->settings};
    cloth->points = test_zeroed(count * cloth->info->vertex_count, sizeof *cloth->points);
    return cloth;
}

fixture* fixture_create_as(sheet_kind kind, const blw_context* context, blw_cloth_shape_desc desc, size_t count) {
    desc.layout = kind == AS_INSTANCES ? BLW_CLOTH_LAYOUT_MANY : BLW_CLOTH_LAYOUT_LARGE;
    if (kind != AS_MESH) {
        return fixture_create(context, desc, count);
    }
    fixture* grid = fixture_create(NULL, desc, 1);
    const blw_cloth_mesh mesh = {.positions = points_of(grid, 0),
                                 .vertex_count = grid->info->vertex_count,
                                 .indices = grid->info->indices,
                                 .triangle_count = grid->info->triangle_count};
    desc.grid = NULL;
    desc.mesh = &mesh;
    desc.pins = grid->info->pins;
    desc.pin_count = grid->info->pin_count;
    fixture* cloth = fixture_create(context, desc, count);
    fixture_destroy(grid);
    return cloth;
}

void fixture_destroy(fixture* cloth) {
    blw_cloth_batch_destroy(cloth->batch);
    blw_cloth_shape_destroy(cloth->shape);
    free(cloth->points);
    free(cloth);
}

void run(fixture* cloth, int frames) {
    blw_error error;
    for (int i = 0; i < frames; i++) {
        assert_ok(blw_cloth_batch_step(cloth->batch, &cloth->step, &error), error);
    }
}

const blw_vec3* points_in(fixture* cloth, size_t slot, blw_cloth_space space) {
    blw_error error;
    const blw_cloth_output output = {.space = space, .positions = cloth->points};
    assert_ok(blw_cloth_batch_write(cloth->batch, &output, 1, slot, 1, &error), error);
    return cloth->points + slot * cloth->info->vertex_count;
}

const blw_vec3* points_of(fixture* cloth, size_t slot) {
    return points_in(cloth, slot, BLW_CLOTH_WORLD_SPACE);
}

float shape_difference(fixture* a, size_t a_slot, fixture* b, size_t b_slot) {
    const blw_vec3* first = points_in(a, a_slot, BLW_CLOTH_OWN_SPACE);
    const blw_vec3* second = points_in(b, b_slot, BLW_CLOTH_OWN_SPACE);
    float furthest = 0;
    for (size_t i = 0; i < a->info->vertex_count; i++) {
        const float distance = blwi_vec3_distance(first[i], second[i]);
        assert_true(isfinite(distance));
        furthest = fmaxf(furthest, distance);
    }
    return furthest;
}

blw_quat about_y(double angle) {
    return (blw_quat){0, (float)sin(angle / 2), 0, (float)cos(angle / 2)};
}
