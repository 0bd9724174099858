#include "fixture.h"

blw_cloth_grid level_grid(uint32_t columns, uint32_t rows, uint32_t pinned_edges) {
    return (blw_cloth_grid){columns, rows, {0, 0, 0}, {SPACING, 0, 0}, {0, 0, SPACING}, pinned_edges};
}

blw_cloth_grid upright_grid(uint32_t columns, uint32_t rows, uint32_t pinned_edges) {
    return (blw_cloth_grid){columns, rows, {0, 0, 0}, {SPACING, 0, 0}, {0, -SPACING, 0}, pinned_edges};
}

void fixture_rebuild(fixture* cloth, const blw_context* context, blw_cloth_batch_desc desc) {
    blw_error error;
    blw_cloth_batch_destroy(cloth->batch);
    desc.shape = cloth->shape;
    assert_ok(blw_cloth_batch_create(context, &desc, &cloth->batch, &error), error);
    for (size_t i = 0; i < desc.capacity; i++) {
        assert_ok(blw_cloth_add(cloth->batch, NULL, NULL, &error), error);
    }
}

fixture* fixture_create(const blw_context* context, blw_cloth_shape_desc desc, size_t count) {
    blw_error error;
    fixture* cloth = test_zeroed(1, sizeof *cloth);
    assert_ok(blw_cloth_shape_create(context, &desc, &cloth->shape, &error), error);
    fixture_rebuild(cloth, context, (blw_cloth_batch_desc){.capacity = count, .max_colliders = MAX_COLLIDERS});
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
    return distance_from(a, a_slot, points_in(b, b_slot, BLW_CLOTH_OWN_SPACE));
}

blw_quat about_y(double angle) {
    return (blw_quat){0, (float)sin(angle / 2), 0, (float)cos(angle / 2)};
}

blw_cloth_grid cape_grid(sheet_kind kind, uint32_t rows) {
    const uint32_t columns = kind == AS_STRIPS ? STRIP_COLUMNS : 8;
    blw_cloth_grid grid = upright_grid(columns, rows, BLW_CLOTH_FIRST_ROW);
    grid.origin = (blw_vec3){-SPACING * (float)(columns - 1) / 2, 0, -0.15f};
    return grid;
}

void run_for(fixture* cloth, double seconds) {
    run(cloth, (int)(seconds / blw_to_seconds(cloth->step.step) + 0.5));
}

blw_vec3* copy_points(fixture* cloth, size_t slot) {
    const size_t size = cloth->info->vertex_count * sizeof(blw_vec3);
    return memcpy(test_zeroed(size, 1), points_in(cloth, slot, BLW_CLOTH_OWN_SPACE), size);
}

float distance_from(fixture* cloth, size_t slot, const blw_vec3* shape) {
    const blw_vec3* points = points_in(cloth, slot, BLW_CLOTH_OWN_SPACE);
    float furthest = 0;
    for (size_t i = 0; i < cloth->info->vertex_count; i++) {
        const float distance = blwi_vec3_distance(points[i], shape[i]);
        assert_true(isfinite(distance));
        furthest = fmaxf(furthest, distance);
    }
    return furthest;
}

/* Moeller and Trumbore's test. Its margin leaves out a segment that only ends on the triangle. */
static bool passes_through(blw_vec3 from, blw_vec3 to, blw_vec3 a, blw_vec3 b, blw_vec3 c) {
    const float margin = 1e-3f;
    const blw_vec3 along = blwi_vec3_sub(to, from);
    const blw_vec3 offset = blwi_vec3_sub(from, a);
    const blw_vec3 p = blwi_vec3_cross(along, blwi_vec3_sub(c, a));
    const blw_vec3 q = blwi_vec3_cross(offset, blwi_vec3_sub(b, a));
    const float determinant = blwi_vec3_dot(p, blwi_vec3_sub(b, a));
    if (fabsf(determinant) < 1e-8f) {
        return false;
    }
    const float u = blwi_vec3_dot(p, offset) / determinant;
    const float v = blwi_vec3_dot(q, along) / determinant;
    const float t = blwi_vec3_dot(q, blwi_vec3_sub(c, a)) / determinant;
    return u >= 0 && v >= 0 && u + v <= 1 && t > margin && t < 1 - margin;
}

size_t count_crossings(const blw_cloth_shape_info* shape, const blw_vec3* points, blw_vec3 from, blw_vec3 to) {
    const float reach = blwi_vec3_distance(from, to) + 5 * SPACING;
    size_t count = 0;
    for (const uint32_t* at = shape->indices; at < shape->indices + 3 * shape->triangle_count; at += 3) {
        count += blwi_vec3_is_within(blwi_vec3_sub(points[at[0]], from), reach) &&
                 passes_through(from, to, points[at[0]], points[at[1]], points[at[2]]);
    }
    return count;
}
