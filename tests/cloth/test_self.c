/* A cloth that collides with itself. */
#include "fixture.h"

static const blw_vec3 still_air = {0, 0, 0};
static const blw_cloth_collider ground = {BLW_CLOTH_PLANE, .b = {0, 1, 0}, .friction = 0.5f};

static fixture* make_colliding(sheet_kind kind, blw_cloth_shape_desc desc, float distance) {
    fixture* cloth = fixture_create_as(kind, NULL, desc, 1);
    fixture_rebuild(cloth, NULL, (blw_cloth_batch_desc){.capacity = 1, .max_colliders = 1, .self_collision = true});
    cloth->settings.self_distance = distance;
    return cloth;
}

static size_t links_through_triangles(fixture* cloth, uint32_t columns) {
    const blw_vec3* points = points_of(cloth, 0);
    size_t count = 0;
    for (size_t v = 0; v + columns < cloth->info->vertex_count; v++) {
        count += count_crossings(cloth->info, points, points[v], points[v + columns]);
        count += (v + 1) % columns != 0 ? count_crossings(cloth->info, points, points[v], points[v + 1]) : 0;
    }
    return count;
}

static size_t crossings_in_heap(sheet_kind kind, uint32_t columns, int rate, uint32_t substeps, float distance) {
    const blw_cloth_grid grid = {columns, 20, {0, 1.1f, 0}, {0.049f, 0.01f, 0}, {0.01f, -0.049f, 0.003f}, 0};
    fixture* cloth = make_colliding(kind, (blw_cloth_shape_desc){.grid = &grid}, distance);
    cloth->settings.substeps = substeps;
    cloth->step.step = blw_frames(1, rate);
    cloth->step.winds = &still_air;
    cloth->step.colliders = &ground;
    cloth->step.collider_count = 1;
    run_for(cloth, 2);
    const size_t count = links_through_triangles(cloth, columns);
    fixture_destroy(cloth);
    return count;
}

TEST(a_sheet_crumples_without_passing_through_itself) {
    assert_true(crossings_in_heap(AS_INSTANCES, 12, 60, 8, 0) > 50);
    assert_between(crossings_in_heap(AS_INSTANCES, 12, 60, 8, SPACING), 0, 2);
    assert_between(crossings_in_heap(AS_STRIPS, STRIP_COLUMNS, 30, 16, SPACING), 0, 2);
    assert_between(crossings_in_heap(AS_MESH, 16, 120, 4, SPACING), 0, 2);
}

/* Unlinked particles are laid at random in a box, so that any pair that the search missed would stay too near. */
TEST(every_pair_is_found_and_parted_about_its_centre_of_mass) {
    enum {
        ROWS = 6,
        COUNT = ROWS * STRIP_COLUMNS
    };
    const float distance = 0.04f;
    random_source random = {4};
    const blw_cloth_grid grid = level_grid(STRIP_COLUMNS, ROWS, 0);
    const blw_cloth_shape_desc desc = {
        .grid = &grid, .without = NO_LINKS, .masses = &(float){0.01f}, .masses_stride = BLW_SAME};
    for (int trial = 0; trial < 4 * SHEET_KINDS; trial++) {
        fixture* cloth = make_colliding((sheet_kind)(trial % SHEET_KINDS), desc, distance);
        const float corner = random_float(&random, -3, 3);
        blw_vec3 laid[COUNT];
        double drift = 0;
        for (size_t i = 0; i < COUNT; i++) {
            laid[i].x = corner + random_float(&random, 0, 0.3f);
            laid[i].y = random_float(&random, -0.15f, 0.15f);
            laid[i].z = random_float(&random, -0.15f, 0.15f) - corner;
            drift -= laid[i].x;
        }
        cloth->step.animated_positions = laid;
        cloth->settings.gravity.y = 0;
        cloth->settings.damping = 1000;
        run(cloth, 20);
        const blw_vec3* points = points_of(cloth, 0);
        for (size_t i = 0; i < COUNT; i++) {
            drift += points[i].x;
            for (size_t j = 0; j < i; j++) {
                assert_true(blwi_vec3_distance(points[i], points[j]) > distance - 1e-4f);
            }
        }
        assert_near(drift / COUNT, 0, 1e-5);
        fixture_destroy(cloth);
    }
}

TEST(neighbours_in_the_shape_do_not_collide_at_any_distance) {
    const float distances[] = {SPACING, 2.5f * SPACING, 100, 1e9f};
    const blw_cloth_grid grid = level_grid(STRIP_COLUMNS, 9, 0);
    for (size_t i = 0; i < COUNT_OF(distances) * SHEET_KINDS; i++) {
        fixture* cloth = make_colliding((sheet_kind)(i % SHEET_KINDS), (blw_cloth_shape_desc){.grid = &grid},
                                        distances[i / SHEET_KINDS]);
        blw_vec3* flat = copy_points(cloth, 0);
        cloth->settings.gravity.y = 0;
        run(cloth, 3);
        assert_near(distance_from(cloth, 0, flat), 0, 1e-5);
        free(flat);
        fixture_destroy(cloth);
    }
}

TEST(a_cloth_crushed_to_a_point_stays_finite) {
    const blw_cloth_grid grid = level_grid(STRIP_COLUMNS, 12, 0);
    for (sheet_kind kind = 0; kind < SHEET_KINDS; kind++) {
        fixture* cloth = make_colliding(kind, (blw_cloth_shape_desc){.grid = &grid}, SPACING);
        cloth->step.animated_positions = &still_air;
        cloth->step.animated_vertex_stride = BLW_SAME;
        run(cloth, 3);
        assert_int_equal(blw_cloth_get_status(cloth->batch, 0), BLW_CLOTH_AWAKE);
        assert_true(blwi_vec3_is_within(points_of(cloth, 0)[0], 1));
        fixture_destroy(cloth);
    }
}

TEST(a_distance_is_checked_and_needs_its_scratch) {
    blw_error error;
    const blw_cloth_grid grid = level_grid(2, 2, 0);
    fixture* cloth = fixture_create(NULL, (blw_cloth_shape_desc){.grid = &grid}, 1);
    cloth->settings.self_distance = SPACING;
    assert_fails(blw_cloth_batch_step(cloth->batch, &cloth->step, &error), error, BLW_ERROR_ARGUMENT, "self_collision");
    cloth->settings.self_distance = NAN;
    assert_fails(blw_cloth_batch_step(cloth->batch, &cloth->step, &error), error, BLW_ERROR_ARGUMENT,
                 "settings.self_distance is");
    fixture_destroy(cloth);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sheet_crumples_without_passing_through_itself),
        cmocka_unit_test(every_pair_is_found_and_parted_about_its_centre_of_mass),
        cmocka_unit_test(neighbours_in_the_shape_do_not_collide_at_any_distance),
        cmocka_unit_test(a_cloth_crushed_to_a_point_stays_finite),
        cmocka_unit_test(a_distance_is_checked_and_needs_its_scratch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
