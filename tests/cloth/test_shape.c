/* Baking grids, ropes and meshes. */
#include "fixture.h"
#include "support/heap.h"

static void assert_counts(const blw_cloth_shape_info* info, size_t stretch, size_t shear, size_t bend, size_t tethers) {
    assert_int_equal(info->stretch_count, stretch);
    assert_int_equal(info->shear_count, shear);
    assert_int_equal(info->bend_count, bend);
    assert_int_equal(info->tether_count, tethers);
}

TEST(a_grid_has_each_kind_of_constraint_unless_it_is_left_out) {
    const blw_cloth_grid grid = upright_grid(5, 4, BLW_CLOTH_FIRST_ROW);
    for (uint32_t without = 0; without <= NO_LINKS; without++) {
        fixture* cloth = fixture_create(NULL, (blw_cloth_shape_desc){.grid = &grid, .without = without}, 1);
        assert_counts(cloth->info, without & BLW_CLOTH_STRETCH ? 0 : 31, without & BLW_CLOTH_SHEAR ? 0 : 24,
                      without & BLW_CLOTH_BEND ? 0 : 22, without & BLW_CLOTH_TETHERS ? 0 : 15);
        assert_int_equal(cloth->info->triangle_count, 24);
        assert_point(points_of(cloth, 0)[2 * 5 + 3], 0.15, -0.1, 0, 1e-6);
        run(cloth, 2);
        fixture_destroy(cloth);
    }
}

TEST(a_grids_pinned_edges_follow_the_listed_pins) {
    const blw_cloth_grid grid = upright_grid(3, 3, BLW_CLOTH_LAST_ROW | BLW_CLOTH_LAST_COLUMN);
    const uint32_t expected[] = {3, 2, 5, 6, 7, 8};
    fixture* cloth = fixture_create(NULL, (blw_cloth_shape_desc){.grid = &grid, .pins = expected, .pin_count = 1}, 1);
    assert_int_equal(cloth->info->pin_count, COUNT_OF(expected));
    assert_memory_equal(cloth->info->pins, expected, sizeof expected);
    fixture_destroy(cloth);
}

TEST(a_rope_has_links_and_no_triangles) {
    const blw_cloth_rope rope = {6, .along = {0, -1, 0}};
    const uint32_t pin = 0;
    fixture* cloth = fixture_create(NULL, (blw_cloth_shape_desc){.rope = &rope, .pins = &pin, .pin_count = 1}, 1);
    assert_counts(cloth->info, 5, 0, 4, 5);
    assert_int_equal(cloth->info->triangle_count, 0);
    blw_vec3 tangents[6];
    blw_error error;
    assert_ok(blw_cloth_batch_write(cloth->batch, &(blw_cloth_output){.normals = tangents}, 1, 0, 1, &error), error);
    for (size_t i = 0; i < COUNT_OF(tangents); i++) {
        assert_point(tangents[i], 0, -1, 0, 1e-6);
    }
    fixture_destroy(cloth);
}

TEST(a_mesh_of_quads_gets_shear_links_for_its_diagonals) {
    const blw_cloth_grid grid = upright_grid(5, 4, BLW_CLOTH_FIRST_ROW);
    fixture* cloth = fixture_create_as(AS_MESH, NULL, (blw_cloth_shape_desc){.grid = &grid}, 1);
    const size_t inner_edges = 31 - 14;
    assert_counts(cloth->info, 31, 24, inner_edges, 15);
    fixture_destroy(cloth);
}

TEST(the_layout_follows_the_size_unless_it_is_given) {
    for (uint32_t rows = 32; rows <= 33; rows++) {
        const blw_cloth_grid grid = level_grid(32, rows, 0);
        fixture* cloth = fixture_create(NULL, (blw_cloth_shape_desc){.grid = &grid}, 1);
        assert_int_equal(cloth->info->layout, rows == 32 ? BLW_CLOTH_LAYOUT_MANY : BLW_CLOTH_LAYOUT_LARGE);
        fixture_destroy(cloth);
    }
}

enum {
    AROUND = 9,
    ALONG = 5,
    TUBE_TRIANGLES = 2 * AROUND * (ALONG - 1),
    SOUP_VERTICES = 3 * TUBE_TRIANGLES
};

typedef struct soup {
    blw_vec3 positions[SOUP_VERTICES];
    uint32_t indices[SOUP_VERTICES];
    uint32_t places[SOUP_VERTICES]; /* Equal for vertices that belong together. */
    blw_cloth_mesh mesh;
} soup;

/* A skirt whose triangles share no vertex. */
static void make_soup(soup* tube, float noise) {
    const uint32_t corners[6][2] = {{0, 0}, {0, 1}, {1, 0}, {1, 0}, {0, 1}, {1, 1}};
    random_source random = {7};
    for (uint32_t i = 0; i < SOUP_VERTICES; i++) {
        const uint32_t column = (i / 6 % AROUND + corners[i % 6][0]) % AROUND;
        const uint32_t row = i / 6 / AROUND + corners[i % 6][1];
        const float angle = 6.2831853f * (float)column / AROUND;
        const float shift = random_float(&random, -noise, noise);
        tube->positions[i] = (blw_vec3){0.2f * sinf(angle) + shift, -0.1f * (float)row - shift, 0.2f * cosf(angle)};
        tube->indices[i] = i;
        tube->places[i] = row * AROUND + column;
    }
    tube->mesh = (blw_cloth_mesh){tube->positions, 0, SOUP_VERTICES, tube->indices, TUBE_TRIANGLES, 4 * noise};
}

/* The area-weighted normal, straight from the triangles. */
static blw_vec3 expected_normal(const soup* tube, const blw_vec3* points, size_t vertex) {
    blw_vec3 sum = {0, 0, 0};
    for (size_t i = 0; i < SOUP_VERTICES; i++) {
        const blw_vec3* triangle = points + i / 3 * 3;
        if (tube->places[i] == tube->places[vertex]) {
            sum = blwi_vec3_add(
                sum, blwi_vec3_cross(blwi_vec3_sub(triangle[1], triangle[0]), blwi_vec3_sub(triangle[2], triangle[0])));
        }
    }
    return blwi_vec3_unit(sum);
}

TEST(split_vertices_are_welded_and_written_back_with_smooth_normals) {
    for (int variant = 0; variant < 4; variant++) {
        soup tube;
        make_soup(&tube, variant < 2 ? 0 : 1e-4f);
        const uint32_t pins[] = {0, 2, 3};
        const blw_cloth_layout layout = variant % 2 == 0 ? BLW_CLOTH_LAYOUT_MANY : BLW_CLOTH_LAYOUT_LARGE;
        fixture* cloth = fixture_create(
            NULL, (blw_cloth_shape_desc){.mesh = &tube.mesh, .layout = layout, .pins = pins, .pin_count = 3}, 1);
        assert_int_equal(cloth->info->particle_count, AROUND * ALONG);
        assert_int_equal(cloth->info->vertex_count, SOUP_VERTICES);
        blw_vec3 points[SOUP_VERTICES];
        blw_vec3 normals[SOUP_VERTICES];
        cloth->step.output = &(blw_cloth_output){.positions = points, .normals = normals};
        run(cloth, 12);
        for (size_t i = 0; i < SOUP_VERTICES; i++) {
            assert_near(blwi_vec3_distance(normals[i], expected_normal(&tube, points, i)), 0, 1e-4);
            for (size_t k = 0; k < i; k++) {
                assert_int_equal(blwi_vec3_distance(points[i], points[k]) == 0, tube.places[i] == tube.places[k]);
            }
        }
        assert_between(blw_cloth_measure(cloth->batch, 0).peak_speed, 0.1, 5);
        fixture_destroy(cloth);
    }
}

TEST(a_mesh_is_tethered_along_its_surface) {
    soup tube;
    make_soup(&tube, 0);
    const uint32_t pin = 0;
    fixture* cloth = fixture_create(
        NULL,
        (blw_cloth_shape_desc){
            .mesh = &tube.mesh, .without = NO_LINKS & ~(uint32_t)BLW_CLOTH_TETHERS, .pins = &pin, .pin_count = 1},
        1);
    cloth->settings.damping = 8;
    run(cloth, 400);
    const double chord = 2 * 0.2 * sin(3.14159265 / AROUND);
    assert_point(points_of(cloth, 0)[4 * 6], 0, -4 * chord, 0.2, 1e-3);
    fixture_destroy(cloth);
}

TEST(a_heavy_particle_moves_less) {
    const blw_cloth_rope rope = {2, .along = {1, 0, 0}};
    const float masses[] = {1, 3};
    fixture* cloth = fixture_create(NULL, (blw_cloth_shape_desc){.rope = &rope, .masses = masses}, 1);
    blw_vec3 apart[] = {{0, 0, 0}, {2, 0, 0}};
    cloth->settings = (blw_cloth_settings){.substeps = 1};
    cloth->step.animated_positions = apart;
    run(cloth, 1);
    assert_point(points_of(cloth, 0)[0], 0.75, 0, 0, 1e-6);
    assert_point(points_of(cloth, 0)[1], 1.75, 0, 0, 1e-6);
    fixture_destroy(cloth);
}

static void assert_refused(blw_cloth_shape_desc desc, blw_result code, const char* words) {
    test_heap heap = {0};
    const blw_context context = test_heap_context(&heap);
    blw_error error;
    blw_cloth_shape* shape = (blw_cloth_shape*)&heap;
    assert_fails(blw_cloth_shape_create(&context, &desc, &shape, &error), error, code, words);
    assert_null(shape);
    assert_int_equal(heap.live_blocks, 0);
}

#define REFUSED(words, ...) assert_refused((blw_cloth_shape_desc){__VA_ARGS__}, BLW_ERROR_ARGUMENT, words)
#define GRID(...) .grid = (&(blw_cloth_grid){__VA_ARGS__})
#define ROPE(...) .rope = (&(blw_cloth_rope){__VA_ARGS__})

TEST(a_bad_grid_or_rope_is_named) {
    const blw_vec3 x = {1, 0, 0};
    const blw_vec3 y = {0, 1, 0};
    REFUSED("exactly one", .density = 1);
    REFUSED("exactly one", GRID(2, 2, .across = x, .down = y), ROPE(2, .along = x));
    REFUSED("grid.rows", GRID(2, 1, .across = x, .down = y));
    REFUSED("grid.across", GRID(2, 2, .down = y));
    REFUSED("grid.down", GRID(2, 2, .across = x, .down = {NAN, 0, 0}));
    REFUSED("parallel", GRID(2, 2, .across = x, .down = x));
    REFUSED("grid.origin", GRID(2, 2, .origin = {INFINITY, 0, 0}, .across = x, .down = y));
    REFUSED("pinned_edges", GRID(2, 2, .across = x, .down = y, .pinned_edges = 16));
    REFUSED("rope.vertex_count", ROPE(1, .along = x));
    REFUSED("rope.width", ROPE(2, .along = x, .width = -1));
    assert_refused((blw_cloth_shape_desc){GRID(65536, 65536, .across = x, .down = y)}, BLW_ERROR_LIMIT, "vertices");
}

TEST(a_bad_rig_is_named) {
    const blw_cloth_grid square = upright_grid(2, 2, BLW_CLOTH_FIRST_ROW);
    const uint32_t joints[] = {0, 1};
    const float flat[24] = {0};
    REFUSED("without", .grid = &square, .without = 16);
    REFUSED("layout", .grid = &square, .layout = (blw_cloth_layout)3);
    REFUSED("density", .grid = &square, .density = NAN);
    REFUSED("masses[2] is 0", .grid = &square, .masses = (float[]){1, 1, 0, 1});
    REFUSED("masses[3] is -1", .grid = &square, .masses = (float[]){1, 1, 1, -1});
    REFUSED("masses", .grid = &square, .masses = flat, .masses_stride = 2);
    REFUSED("pins is NULL", .grid = &square, .pin_count = 1);
    REFUSED("pins[1] is 4", .grid = &square, .pins = (uint32_t[]){0, 4}, .pin_count = 2);
    REFUSED("pin_joints[1]", .grid = &square, .pin_joints = (uint32_t[]){0, BLW_NONE});
    REFUSED("skins[0] has no weight", .grid = &square, .skins = &(blw_cloth_skin){{0}, {0}}, .skins_stride = BLW_SAME);
    REFUSED("skins[0]", .grid = &square, .skins = &(blw_cloth_skin){{0}, {1, NAN}}, .skins_stride = BLW_SAME);
    REFUSED("not both", .grid = &square, .pin_joints = joints, .skins = &(blw_cloth_skin){{0}, {1}});
    REFUSED("bind_pose[0]", .grid = &square, .pin_joints = joints, .bind_pose = flat, .bind_pose_count = 2);
    REFUSED("bind_pose_count", .grid = &square, .pin_joints = joints, .bind_pose = flat);
    REFUSED("limits[0]", .grid = &square, .limits = &(blw_cloth_limit){-1, 0, 0}, .limits_stride = BLW_SAME);
}

TEST(a_bad_mesh_is_named) {
    const blw_vec3 points[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {2, 0, 0}, {NAN, 0, 0}};
    const uint32_t indices[] = {0, 1, 2, 0, 1, 3};
    REFUSED("triangle_count", .mesh = &(blw_cloth_mesh){points, 0, 3, indices, 0, 0});
    REFUSED("mesh.indices is NULL", .mesh = &(blw_cloth_mesh){points, 0, 3, NULL, 1, 0});
    REFUSED("mesh.positions is NULL", .mesh = &(blw_cloth_mesh){NULL, 0, 3, indices, 1, 0});
    REFUSED("mesh.indices[5] is 3", .mesh = &(blw_cloth_mesh){points, 0, 3, indices, 2, 0});
    REFUSED("triangle 1 is degenerate", .mesh = &(blw_cloth_mesh){points, 0, 4, indices, 2, 0});
    REFUSED("triangle 0 is degenerate", .mesh = &(blw_cloth_mesh){points, 0, 3, indices, 1, 1});
    REFUSED("vertex 3 is in no triangle", .mesh = &(blw_cloth_mesh){points, 0, 4, indices, 1, 0});
    REFUSED("mesh.positions[4]", .mesh = &(blw_cloth_mesh){points, 0, 5, indices, 1, 0});
    REFUSED("weld_distance", .mesh = &(blw_cloth_mesh){points, 0, 3, indices, 1, -1});
}

TEST(any_tangle_of_triangles_bakes_and_holds_its_shape) {
    random_source random = {3};
    for (uint32_t trial = 0; trial < 60; trial++) {
        blw_vec3 points[12];
        uint32_t indices[3 * 30];
        const uint32_t count = 3 + trial % 10;
        for (size_t i = 0; i < count; i++) {
            points[i].x = random_float(&random, -1, 1);
            points[i].y = random_float(&random, -1, 1);
            points[i].z = random_float(&random, -1, 1);
        }
        for (uint32_t i = 0; i < COUNT_OF(indices); i += 3) {
            const uint32_t second = 1 + random_below(&random, count - 2);
            indices[i] = i / 3 % count;
            indices[i + 1] = (indices[i] + second) % count;
            indices[i + 2] = (indices[i] + second + 1 + random_below(&random, count - second - 1)) % count;
        }
        const blw_cloth_mesh mesh = {points, 0, count, indices, count + random_below(&random, 18), 0};
        fixture* cloth = fixture_create(
            NULL, (blw_cloth_shape_desc){.mesh = &mesh, .layout = (blw_cloth_layout)(1 + trial / 10 % 2)}, 1);
        cloth->settings.gravity.y = 0;
        cloth->step.winds = &(blw_vec3){0, 0, 0};
        run(cloth, 5);
        for (size_t i = 0; i < count; i++) {
            assert_near(blwi_vec3_distance(points_of(cloth, 0)[i], points[i]), 0, 1e-4);
        }
        fixture_destroy(cloth);
    }
}

static blw_result build(const blw_context* context, void* user, blw_error* error) {
    blw_cloth_shape* shape = NULL;
    blw_cloth_batch* batch = NULL;
    blw_result result = blw_cloth_shape_create(context, user, &shape, error);
    if (result == BLW_OK) {
        result = blw_cloth_batch_create(context, &(blw_cloth_batch_desc){shape, 3, 1, true, true}, &batch, error);
    }
    if (result == BLW_OK) {
        result = blw_cloth_batch_reserve(batch, 20, error);
        assert_int_equal(blw_cloth_batch_capacity(batch), result == BLW_OK ? 20 : 3);
    }
    blw_cloth_batch_destroy(batch);
    blw_cloth_shape_destroy(shape);
    return result;
}

TEST(every_failed_allocation_is_reported_and_leaks_nothing) {
    soup tube;
    make_soup(&tube, 0);
    const uint32_t zero = 0;
    const blw_cloth_grid grid = level_grid(STRIP_COLUMNS, 3, 0);
    blw_cloth_shape_desc desc = {.grid = &grid,
                                 .pins = &zero,
                                 .pin_count = 1,
                                 .pin_joints = &zero,
                                 .limits = &(blw_cloth_limit){1, 1, 1},
                                 .limits_stride = BLW_SAME};
    assert_survives_every_failed_allocation(build, &desc);
    desc.grid = NULL;
    desc.mesh = &tube.mesh;
    desc.layout = BLW_CLOTH_LAYOUT_LARGE;
    assert_survives_every_failed_allocation(build, &desc);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_grid_has_each_kind_of_constraint_unless_it_is_left_out),
        cmocka_unit_test(a_grids_pinned_edges_follow_the_listed_pins),
        cmocka_unit_test(a_rope_has_links_and_no_triangles),
        cmocka_unit_test(a_mesh_of_quads_gets_shear_links_for_its_diagonals),
        cmocka_unit_test(the_layout_follows_the_size_unless_it_is_given),
        cmocka_unit_test(split_vertices_are_welded_and_written_back_with_smooth_normals),
        cmocka_unit_test(a_mesh_is_tethered_along_its_surface),
        cmocka_unit_test(a_heavy_particle_moves_less),
        cmocka_unit_test(a_bad_grid_or_rope_is_named),
        cmocka_unit_test(a_bad_rig_is_named),
        cmocka_unit_test(a_bad_mesh_is_named),
        cmocka_unit_test(any_tangle_of_triangles_bakes_and_holds_its_shape),
        cmocka_unit_test(every_failed_allocation_is_reported_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
