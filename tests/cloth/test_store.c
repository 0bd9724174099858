/* Shapes in baked files. */
#include "cloth/fixture.h"
#include "support/baked.h"
#include "support/heap.h"

enum {
    ROWS = 5,
    VERTICES = STRIP_COLUMNS * ROWS,
    BONES = 3
};

static const float bones[BONES][12] = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0},
                                       {1, 0, 0, 0.02f, 0, 1, 0, 0, 0, 0, 1, 0},
                                       {1, 0, 0, 0, 0, 1, 0, 0.01f, 0, 0, 1, 0}};

static blw_cloth_batch* stepped(const blw_cloth_shape* shape, int frames) {
    blw_cloth_batch* batch = NULL;
    size_t slot = 0;
    blw_error error;
    assert_ok(blw_cloth_batch_create(NULL, &(blw_cloth_batch_desc){.shape = shape, .capacity = 1}, &batch, &error),
              error);
    assert_ok(blw_cloth_add(batch, &(blw_cloth_placement){0}, &slot, &error), error);
    const size_t bone_count = blw_cloth_shape_get_info(shape)->bone_count;
    const bool has_bones = bone_count > 0 && bone_count <= BONES;
    const blw_cloth_step_desc step = {.count = 1,
                                      .step = FRAME,
                                      .winds = &(blw_vec3){1, 0, 3},
                                      .bones = has_bones ? bones[0] : NULL,
                                      .bone_count = has_bones ? BONES : 0};
    for (int i = 0; i < frames; i++) {
        assert_ok(blw_cloth_batch_step(batch, &step, &error), error);
    }
    return batch;
}

static uint64_t hash_of_motion(const blw_cloth_shape* shape) {
    static blw_vec3 points[2][VERTICES];
    const blw_cloth_shape_info* info = blw_cloth_shape_get_info(shape);
    blw_cloth_batch* batch = stepped(shape, 20);
    assert_int_equal(blw_cloth_get_status(batch, 0), BLW_CLOTH_AWAKE);
    assert_int_equal(
        blw_cloth_batch_write(batch, &(blw_cloth_output){.positions = points[0], .normals = points[1]}, 1, 0, 1, NULL),
        BLW_OK);
    const uint64_t counts[] = {info->particle_count, info->stretch_count,        info->shear_count,
                               info->bend_count,     info->tether_count,         info->bone_count,
                               info->layout,         blw_cloth_batch_hash(batch)};
    blw_cloth_batch_destroy(batch);
    const uint64_t hash = blw_hash(blw_hash(0, counts, sizeof counts), points, sizeof points);
    return blw_hash(blw_hash(hash, info->pins, info->pin_count * sizeof(uint32_t)), info->indices,
                    info->triangle_count * sizeof(uint32_t[3]));
}

static void assert_comes_back(fixture* cloth) {
    blw_baked_item item = blw_cloth_shape_item("it", cloth->shape);
    const test_file file = test_file_write(&item, 1);
    blw_cloth_shape* loaded = NULL;
    blw_error error;
    assert_ok(blw_cloth_shape_load(NULL, &file.opened, "it", &loaded, &error), error);
    assert_int_equal(hash_of_motion(loaded), hash_of_motion(cloth->shape));
    item = blw_cloth_shape_item("it", loaded);
    const test_file again = test_file_write(&item, 1);
    assert_true(again.size == file.size && memcmp(again.bytes, file.bytes, file.size) == 0);
    free(again.bytes);
    free(file.bytes);
    blw_cloth_shape_destroy(loaded);
    fixture_destroy(cloth);
}

TEST(every_layout_and_option_moves_with_the_same_bits_after_loading) {
    static blw_cloth_skin skins[VERTICES];
    static blw_cloth_limit limits[VERTICES];
    static float masses[VERTICES];
    random_source random = {4};
    for (size_t i = 0; i < VERTICES; i++) {
        skins[i] = (blw_cloth_skin){{0, 2, 1, 999}, {random_float(&random, 0, 1), 1, 0.3f, 0}};
        limits[i] = (blw_cloth_limit){random_float(&random, 0.01f, 0.1f), 0.5f, 0.03f};
        masses[i] = random_float(&random, 0.001f, 0.01f);
    }
    const blw_cloth_grid grid = upright_grid(STRIP_COLUMNS, ROWS, BLW_CLOTH_FIRST_ROW);
    const blw_cloth_shape_desc descs[] = {
        {.grid = &grid},
        {.grid = &grid, .without = ONLY_STRETCH, .masses = masses},
        {.grid = &grid, .without = BLW_CLOTH_STRETCH, .pin_joints = &(uint32_t){1}, .pin_joints_stride = BLW_SAME},
        {.grid = &grid, .skins = skins, .limits = limits, .bind_pose = bones[0], .bind_pose_count = BONES},
    };
    for (size_t i = 0; i < COUNT_OF(descs) * SHEET_KINDS; i++) {
        assert_comes_back(fixture_create_as((sheet_kind)(i % SHEET_KINDS), NULL, descs[i / SHEET_KINDS], 1));
    }
    const blw_cloth_rope rope = {.vertex_count = 9, .along = {0.1f, 0, 0}};
    const blw_cloth_mesh welded = {
        .positions = (const blw_vec3[]){{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}},
        .vertex_count = 6,
        .indices = (const uint32_t[]){0, 1, 2, 3, 4, 5},
        .triangle_count = 2};
    for (blw_cloth_layout layout = BLW_CLOTH_LAYOUT_MANY; layout <= BLW_CLOTH_LAYOUT_LARGE; layout++) {
        const uint32_t pin = 5;
        assert_comes_back(fixture_create(
            NULL, (blw_cloth_shape_desc){.rope = &rope, .layout = layout, .pins = &pin, .pin_count = 1}, 1));
        assert_comes_back(fixture_create(
            NULL,
            (blw_cloth_shape_desc){.mesh = &welded, .layout = layout, .pins = &pin, .pin_count = 1, .limits = limits},
            1));
    }
}

/* A level rope of three links of 10 cm, pinned at the origin to bone 1. No vertex may go 15 cm from where it was. */
TEST(a_version_1_shape_loads_and_hangs) {
    const test_file file = test_file_read("v1/cloth.blw");
    blw_cloth_shape* shape = NULL;
    blw_error error;
    assert_ok(blw_cloth_shape_load(NULL, &file.opened, "rope", &shape, &error), error);
    const blw_cloth_shape_info* info = blw_cloth_shape_get_info(shape);
    assert_true(info->vertex_count == 4 && info->stretch_count == 3 && info->bend_count == 2 &&
                info->tether_count == 3 && info->bone_count == 2);
    blw_cloth_batch* batch = stepped(shape, 300);
    blw_vec3 points[4];
    assert_ok(blw_cloth_batch_write(batch, &(blw_cloth_output){.positions = points}, 1, 0, 1, &error), error);
    assert_point(points[0], 0.02, 0, 0, 1e-5);
    assert_near(blwi_vec3_distance(points[1], points[0]), 0.1, 2e-3);
    assert_near(blwi_vec3_distance(points[3], (blw_vec3){0.32f, 0, 0}), 0.15, 2e-3);
    assert_true(points[3].y < -0.05f);
    blw_cloth_batch_destroy(batch);
    blw_cloth_shape_destroy(shape);

    /* Two triangles that are welded along an edge, as a large shape. */
    assert_ok(blw_cloth_shape_load(NULL, &file.opened, "patch", &shape, &error), error);
    info = blw_cloth_shape_get_info(shape);
    assert_true(info->vertex_count == 6 && info->particle_count == 4 && info->triangle_count == 2 &&
                info->shear_count == 2);
    assert_true(info->layout == BLW_CLOTH_LAYOUT_LARGE && info->pin_count == 1 && info->pins[0] == 5 &&
                info->bone_count == 3);
    blw_cloth_shape_destroy(shape);
    free(file.bytes);
}

static blw_result load_all(const blw_context* context, void* file, blw_error* error) {
    blw_result result = BLW_OK;
    for (uint32_t i = 0; result == BLW_OK && i < ((const blw_baked*)file)->count; i++) {
        const blw_baked object = blw_baked_select(file, i);
        blw_cloth_shape* shape = NULL;
        result = blw_cloth_shape_load(context, &object, NULL, &shape, error);
        if (result == BLW_OK) {
            blw_cloth_batch_destroy(stepped(shape, 1));
        }
        blw_cloth_shape_destroy(shape);
    }
    return result;
}

static blw_result load_changed(const blw_baked* file, void* user, blw_error* error) {
    blw_baked copy = *file;
    return load_all(user, &copy, error);
}

TEST(changed_bytes_and_failed_allocations_are_refused_or_harmless) {
    test_file file = test_file_read("v1/cloth.blw");
    assert_survives_changed_bytes(file, load_changed, NULL);
    assert_survives_every_failed_allocation(load_all, &file.opened);
    free(file.bytes);
}

/* The rope's quads are shared out anew, with their sum kept, which no change of a single byte can do. */
TEST(a_particle_with_no_quad_is_refused) {
    enum {
        PARTICLES = 4,
        PARTICLE_BYTES = 32,
        FIRST_QUAD_COUNT = 8 + (4 + 4 * PARTICLES) + 4 + (4 + 4) + 28 /* By the manual, with one pin. */
    };
    for (size_t bare = 0; bare < PARTICLES; bare++) {
        test_file file = test_file_read("v1/cloth.blw");
        assert_string_equal(blw_baked_object_info(&file.opened, 0).name, "rope");
        uint64_t section = 0;
        memcpy(&section, file.bytes + 32 + 32, sizeof section);
        unsigned char* counts = file.bytes + section + FIRST_QUAD_COUNT;
        assert_int_equal(counts[bare * PARTICLE_BYTES], 1);
        counts[bare * PARTICLE_BYTES]--;
        counts[(bare + 1) % PARTICLES * PARTICLE_BYTES]++;
        seal_baked(file.bytes, file.size);
        blw_error error;
        assert_ok(blw_baked_open(file.bytes, file.size, &file.opened, &error), error);
        assert_fails(load_all(NULL, &file.opened, &error), error, BLW_ERROR_FORMAT, "out of range");
        free(file.bytes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_layout_and_option_moves_with_the_same_bits_after_loading),
        cmocka_unit_test(a_version_1_shape_loads_and_hangs),
        cmocka_unit_test(changed_bytes_and_failed_allocations_are_refused_or_harmless),
        cmocka_unit_test(a_particle_with_no_quad_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
