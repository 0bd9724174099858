/* Slots, faults, output and rollback. */
#include "fixture.h"
#include "support/heap.h"

static const blw_vec3 breeze = {1, 0, 3};

static fixture* make_flags(sheet_kind kind, const blw_context* context, size_t count) {
    const blw_cloth_grid grid = upright_grid(STRIP_COLUMNS, 3, BLW_CLOTH_FIRST_COLUMN);
    const blw_cloth_shape_desc desc = {.grid = &grid,
                                       .pin_joints = &(uint32_t){0},
                                       .pin_joints_stride = BLW_SAME,
                                       .limits = &(blw_cloth_limit){2, 0.1f, 1},
                                       .limits_stride = BLW_SAME};
    fixture* cloth = fixture_create_as(kind, context, desc, count);
    cloth->step.winds = &breeze;
    cloth->step.winds_stride = BLW_SAME;
    cloth->settings.substeps = 3;
    return cloth;
}

static uint64_t hash_of(const fixture* cloth, size_t slot) {
    return blw_cloth_batch_hash_range(cloth->batch, slot, 1);
}

TEST(slots_are_stable_and_the_lowest_empty_one_is_taken) {
    blw_error error;
    size_t slot = 0;
    fixture* cloth = make_flags(AS_INSTANCES, NULL, 10);
    run(cloth, 5);
    const uint64_t before = hash_of(cloth, 4);
    assert_fails(blw_cloth_add(cloth->batch, NULL, &slot, &error), error, BLW_ERROR_FULL, "10 slots");
    blw_cloth_remove(cloth->batch, 9);
    blw_cloth_remove(cloth->batch, 3);
    blw_cloth_remove(cloth->batch, 3);
    blw_cloth_remove(cloth->batch, 99);
    assert_int_equal(blw_cloth_get_status(cloth->batch, 3), BLW_CLOTH_EMPTY);
    assert_fails(blw_cloth_check(cloth->batch, 3, &error), error, BLW_ERROR_NOT_FOUND, "slot 3");
    const uint64_t whole = blw_cloth_batch_hash(cloth->batch);
    assert_ok(blw_cloth_batch_reserve(cloth->batch, 100, &error), error);
    assert_int_equal(blw_cloth_batch_hash(cloth->batch), whole);
    const size_t expected[] = {3, 9, 10};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_ok(blw_cloth_add(cloth->batch, NULL, &slot, &error), error);
        assert_int_equal(slot, expected[i]);
    }
    assert_int_equal(hash_of(cloth, 4), before);
    fixture_destroy(cloth);
}

TEST(a_sleeper_keeps_its_bits_reads_nothing_and_wakes_by_a_teleport) {
    for (sheet_kind kind = 0; kind < SHEET_KINDS; kind++) {
        fixture* cloth = make_flags(kind, NULL, 2);
        run(cloth, 10);
        const blw_vec3 tip = points_of(cloth, 1)[STRIP_COLUMNS - 1];
        blw_cloth_sleep(cloth->batch, 1);
        const uint64_t asleep = hash_of(cloth, 1);
        blw_vec3 places[] = {{0, 0, 0}, {NAN, 0, 0}};
        cloth->step.positions = places;
        run(cloth, 11);
        assert_int_equal(blw_cloth_get_status(cloth->batch, 1), BLW_CLOTH_ASLEEP);
        assert_int_equal(hash_of(cloth, 1), asleep);
        assert_true(shape_difference(cloth, 0, cloth, 1) > 0.05f);
        blw_cloth_wake(cloth->batch, 1);
        places[1].x = 500;
        run(cloth, 1);
        assert_between(blwi_vec3_distance(points_in(cloth, 1, BLW_CLOTH_OWN_SPACE)[STRIP_COLUMNS - 1], tip), 1e-4,
                       0.02);
        fixture_destroy(cloth);
    }
}

TEST(any_range_steps_its_own_slots_only_and_a_lane_does_not_matter) {
    fixture* cloth = make_flags(AS_INSTANCES, NULL, 12);
    fixture* alone = make_flags(AS_INSTANCES, NULL, 1);
    run(cloth, 4);
    const uint64_t before[] = {hash_of(cloth, 2), hash_of(cloth, 10)};
    cloth->step.first = 3;
    cloth->step.count = 7;
    run(cloth, 5);
    run(alone, 9);
    assert_int_equal(hash_of(cloth, 2), before[0]);
    assert_int_equal(hash_of(cloth, 10), before[1]);
    for (size_t slot = 3; slot < 10; slot++) {
        assert_near(shape_difference(cloth, slot, alone, 0), 0, 0);
    }
    fixture_destroy(cloth);
    fixture_destroy(alone);
}

TEST(a_copy_goes_on_as_its_source_does_wherever_it_is_put) {
    for (sheet_kind kind = 0; kind < SHEET_KINDS; kind++) {
        blw_error error;
        fixture* cloth = make_flags(kind, NULL, 11);
        cloth->step.count = 3;
        run(cloth, 10);
        assert_ok(blw_cloth_copy(cloth->batch, 9, 2, &error), error);
        blw_vec3 places[11] = {[9] = {50, 0, 0}};
        cloth->step.positions = places;
        cloth->step.count = 11;
        run(cloth, 5);
        assert_near(shape_difference(cloth, 9, cloth, 2), 0, 0);
        assert_true(shape_difference(cloth, 8, cloth, 2) > 0.05f);
        assert_fails(blw_cloth_copy(cloth->batch, 11, 2, &error), error, BLW_ERROR_ARGUMENT, "slot 11");
        assert_fails(blw_cloth_copy(cloth->batch, 2, 11, &error), error, BLW_ERROR_NOT_FOUND, "slot 11");
        fixture_destroy(cloth);
    }
}

typedef struct inputs {
    blw_vec3 position, wind;
    blw_quat rotation;
    float bone[12];
    blw_vec3 targets[3];
    blw_vec3 animated[3 * STRIP_COLUMNS], normals[3 * STRIP_COLUMNS];
    blw_cloth_collider colliders[2];
} inputs;

static void use_inputs(fixture* cloth, inputs given[3]) {
    for (size_t i = 0; i < 3; i++) {
        given[i] = (inputs){.wind = breeze,
                            .bone = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0},
                            .targets = {{0, 0, 0}, {0, -SPACING, 0}, {0, -2 * SPACING, 0}},
                            .colliders = {{BLW_CLOTH_SPHERE, BLW_CLOTH_ON_BONES, {1, -0.3f, 0}, .radius = 0.2f},
                                          {BLW_CLOTH_PLANE, .a = {0, -0.2f, 0}, .b = {0, 1, 0}}}};
        memcpy(given[i].animated, points_of(cloth, i), sizeof given[i].animated);
    }
    blw_cloth_step_desc* step = &cloth->step;
    step->positions = &given->position;
    step->rotations = &given->rotation;
    step->winds = &given->wind;
    step->bones = given->bone;
    step->bone_count = 1;
    step->pin_targets = given->targets;
    step->animated_positions = given->animated;
    step->animated_normals = given->normals;
    step->colliders = given->colliders;
    step->collider_count = 2;
    step->positions_stride = step->rotations_stride = step->winds_stride = step->bones_stride = sizeof *given;
    step->pin_targets_stride = step->animated_stride = step->colliders_stride = sizeof *given;
}

/* Spoils one input, and gives the words that must name it. NULL past the last. */
static const char* spoil(inputs* given, size_t which) {
    const struct {
        float* field;
        float value;
        const char* words;
    } numbers[] = {{&given->position.y, NAN, "positions"},
                   {&given->rotation.w, INFINITY, "rotations"},
                   {&given->wind.x, NAN, "winds"},
                   {&given->wind.z, 1e30f, "winds"},
                   {&given->bone[1], NAN, "bones"},
                   {&given->targets[2].z, -INFINITY, "pin_targets"},
                   {&given->animated[40].x, NAN, "animated_positions"},
                   {&given->normals[40].x, NAN, "animated_normals"},
                   {&given->colliders[1].a.x, NAN, "an a or b"},
                   {&given->colliders[0].radius, -1, "radius"},
                   {&given->colliders[1].friction, NAN, "friction"},
                   {&given->colliders[1].b.y, 0, "normal"}};
    if (which < COUNT_OF(numbers)) {
        *numbers[which].field = numbers[which].value;
        return numbers[which].words;
    }
    if (which == COUNT_OF(numbers)) {
        given->colliders[0].joint_a = 1;
        return "joint";
    }
    given->colliders[1].kind = (blw_cloth_collider_kind)9;
    return which == COUNT_OF(numbers) + 1 ? "kind" : NULL;
}

TEST(a_bad_input_faults_its_instance_alone_and_a_reset_equals_a_fresh_one) {
    inputs good[3];
    inputs bad[3];
    for (size_t which = 0; spoil(bad, which / 2) != NULL; which++) {
        const sheet_kind kind = which % 2 == 0 ? AS_INSTANCES : (sheet_kind)(1 + which / 2 % 2);
        blw_error error;
        size_t fault_count = 9;
        fixture* cloth = make_flags(kind, NULL, 3);
        fixture* twin = make_flags(kind, NULL, 3);
        const uint64_t fresh = hash_of(cloth, 1);
        use_inputs(cloth, bad);
        use_inputs(twin, good);
        cloth->step.fault_count = &fault_count;
        run(cloth, 3);
        run(twin, 3);
        assert_int_equal(fault_count, 0);
        const char* words = spoil(&bad[1], which / 2);
        run(cloth, 4);
        assert_near(shape_difference(cloth, 1, twin, 1), 0, 0);
        run(twin, 4);
        assert_int_equal(fault_count, 1);
        assert_fails(blw_cloth_check(cloth->batch, 1, &error), error, BLW_ERROR_STATE, words);
        assert_int_equal(hash_of(cloth, 0), hash_of(twin, 0));
        assert_int_equal(hash_of(cloth, 2), hash_of(twin, 2));
        assert_ok(blw_cloth_reset(cloth->batch, 1, NULL, &error), error);
        assert_int_equal(hash_of(cloth, 1), fresh);
        fixture_destroy(cloth);
        fixture_destroy(twin);
    }
}

TEST(a_cloth_that_flies_out_of_range_is_faulted_where_it_last_was) {
    const blw_cloth_grid grid = level_grid(STRIP_COLUMNS, 2, 0);
    for (sheet_kind kind = 0; kind < SHEET_KINDS; kind++) {
        blw_error error;
        fixture* cloth = fixture_create_as(kind, NULL, (blw_cloth_shape_desc){.grid = &grid, .without = NO_LINKS}, 1);
        cloth->settings = (blw_cloth_settings){.substeps = 1000, .gravity = {0, -1e9f, 0}};
        cloth->step.step = blw_seconds(1000);
        run(cloth, 3);
        assert_fails(blw_cloth_check(cloth->batch, 0, &error), error, BLW_ERROR_STATE, "further than");
        assert_near(points_of(cloth, 0)[0].y, -5e14, 1e13);
        fixture_destroy(cloth);
    }
}

static void assert_step_refused(fixture* cloth, blw_cloth_step_desc desc, const char* words) {
    blw_error error;
    const uint64_t before = blw_cloth_batch_hash(cloth->batch);
    assert_fails(blw_cloth_batch_step(cloth->batch, &desc, &error), error, BLW_ERROR_ARGUMENT, words);
    assert_int_equal(blw_cloth_batch_hash(cloth->batch), before);
}

#define REFUSED(words, ...) assert_step_refused(cloth, (blw_cloth_step_desc){.count = 2, .step = 1, __VA_ARGS__}, words)
#define SETTINGS(...) .settings = (&(blw_cloth_settings){__VA_ARGS__})
#define OUTPUT(...) .output = (&(blw_cloth_output){__VA_ARGS__})

TEST(a_bad_call_is_named_and_changes_nothing) {
    blw_error error;
    fixture* cloth = make_flags(AS_INSTANCES, NULL, 2);
    blw_vec3* points = cloth->points;
    assert_step_refused(cloth, (blw_cloth_step_desc){.count = 2}, "step is 0");
    assert_step_refused(cloth, (blw_cloth_step_desc){.count = 2, .step = -1}, "step is -1");
    REFUSED("capacity", .first = 1);
    REFUSED("capacity", .first = SIZE_MAX);
    REFUSED("settings.substeps", SETTINGS(.substeps = 0));
    REFUSED("settings.gravity", SETTINGS(.substeps = 1, .gravity = {0, NAN, 0}));
    REFUSED("settings.bend_compliance", SETTINGS(.substeps = 1, .bend_compliance = -1));
    REFUSED("settings.linear_inertia", SETTINGS(.substeps = 1, .linear_inertia = 2));
    REFUSED("winds", .winds = points, .winds_stride = 8);
    REFUSED("pin_targets", .pin_targets = points, .pin_targets_stride = 24);
    REFUSED("bone_count", .bones = &points->x);
    REFUSED("bone_layout", .bone_layout = (blw_matrix_layout)2);
    REFUSED("colliders is NULL", .collider_count = 1);
    REFUSED("max_colliders", .colliders = &(blw_cloth_collider){0}, .collider_count = MAX_COLLIDERS + 1);
    REFUSED("animated_normals", .animated_positions = points);
    REFUSED("output.positions", OUTPUT(.positions = points, .instance_stride = 12));
    REFUSED("overlap", OUTPUT(.positions = points, .normals = points + 1));
    assert_fails(blw_cloth_batch_step(NULL, &cloth->step, &error), error, BLW_ERROR_ARGUMENT, "batch is NULL");
    assert_fails(blw_cloth_batch_step(cloth->batch, NULL, &error), error, BLW_ERROR_ARGUMENT, "desc is NULL");
    assert_fails(blw_cloth_batch_write(cloth->batch, &(blw_cloth_output){0}, NAN, 0, 2, &error), error,
                 BLW_ERROR_ARGUMENT, "alpha");
    assert_fails(blw_cloth_reset(cloth->batch, 2, NULL, &error), error, BLW_ERROR_ARGUMENT, "slot 2");
    assert_fails(blw_cloth_reset(cloth->batch, 0, &(blw_cloth_placement){.position = {NAN, 0, 0}}, &error), error,
                 BLW_ERROR_ARGUMENT, "placement.position");
    assert_fails(blw_cloth_batch_reserve(cloth->batch, SIZE_MAX, &error), error, BLW_ERROR_MEMORY, "instances");
    fixture_destroy(cloth);
}

typedef struct vertex {
    blw_vec3 position, normal;
    float texture;
} vertex;

TEST(output_is_interleaved_interpolated_and_bounded) {
    enum {
        COUNT = 3 * STRIP_COLUMNS,
        SLOTS = 10
    };
    const blw_cloth_grid grid = upright_grid(STRIP_COLUMNS, 3, 0);
    for (sheet_kind kind = 0; kind < SHEET_KINDS; kind++) {
        blw_error error;
        fixture* cloth = fixture_create_as(kind, NULL, (blw_cloth_shape_desc){.grid = &grid}, SLOTS);
        blw_cloth_remove(cloth->batch, 8);
        cloth->settings = (blw_cloth_settings){.substeps = 1, .gravity = {0, -3600, 0}};
        blw_vec3 place = {5, 0, 0};
        cloth->step.positions = &place;
        cloth->step.rotations = &(blw_quat){0, 1, 0, 1};
        cloth->step.positions_stride = cloth->step.rotations_stride = BLW_SAME;
        run(cloth, 1);
        place.x = 9;
        run(cloth, 1);

        vertex(*buffer)[COUNT] = test_zeroed(SLOTS, sizeof *buffer);
        blw_cloth_bounds bounds[SLOTS];
        blw_cloth_output output = {BLW_CLOTH_WORLD_SPACE, &buffer[0][0].position, &buffer[0][0].normal, sizeof(vertex),
                                   .bounds = bounds};
        assert_ok(blw_cloth_batch_write(cloth->batch, &output, 0.25f, 0, SLOTS, &error), error);
        for (size_t i = 0; i < (size_t)SLOTS * COUNT; i++) {
            const vertex written = buffer[i / COUNT][i % COUNT];
            const size_t row = i % COUNT / STRIP_COLUMNS;
            const double scale = i / COUNT == 8 ? 0 : 1;
            assert_point(written.position, 6 * scale, (-1.5 - 0.05 * (double)row) * scale,
                         -0.05 * (double)(i % STRIP_COLUMNS) * scale, 1e-5);
            assert_point(written.normal, scale, 0, 0, 1e-4);
            assert_near(written.texture, 0, 0);
        }
        assert_point(bounds[9].min, 6, -1.6, -1.3, 1e-5);
        assert_point(bounds[9].max, 6, -1.5, 0, 1e-5);
        output.space = BLW_CLOTH_OWN_SPACE;
        assert_ok(blw_cloth_batch_write(cloth->batch, &output, 0, 0, SLOTS, &error), error);
        assert_point(buffer[2][3].position, 0.15, -1, 0, 1e-5);
        assert_point(buffer[2][3].normal, 0, 0, 1, 1e-4);
        free(buffer);
        fixture_destroy(cloth);
    }
}

TEST(strain_and_debug_geometry_describe_the_links) {
    blw_error error;
    const blw_cloth_rope rope = {4, .along = {1, 0, 0}};
    fixture* cloth = fixture_create(
        NULL,
        (blw_cloth_shape_desc){.rope = &rope, .without = ONLY_STRETCH, .pins = (uint32_t[]){0, 1, 2}, .pin_count = 3},
        1);
    cloth->step.pin_targets = (blw_vec3[]){{0, 0, 0}, {1.3f, 0, 0}, {2, 0, 0}};
    cloth->step.positions = &(blw_vec3){0, 0, 4};
    cloth->settings.damping = 0;
    run(cloth, 1);
    const blw_cloth_measures measures = blw_cloth_measure(cloth->batch, 0);
    assert_near(measures.peak_strain, 0.3, 1e-5);
    assert_near(measures.mean_strain, 0.1, 1e-5);

    blw_debug_shape shapes[8];
    size_t count = 0;
    assert_ok(blw_cloth_debug(cloth->batch, 0, &(blw_debug_desc){shapes, 8, 2}, &count, &error), error);
    const blw_debug_kind kinds[] = {BLW_DEBUG_LINK, BLW_DEBUG_LINK, BLW_DEBUG_LINK, BLW_DEBUG_WHISKER,
                                    BLW_DEBUG_PIN,  BLW_DEBUG_PIN,  BLW_DEBUG_PIN,  BLW_DEBUG_PARTICLE};
    assert_int_equal(count, COUNT_OF(kinds));
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(shapes[i].kind, kinds[i]);
    }
    assert_point(shapes[0].to, 1.3, 0, 4, 1e-6);
    assert_near(shapes[1].strain, -0.3, 1e-5);
    assert_near(shapes[3].to.y - shapes[3].from.y, -2 * GRAVITY / 60, 1e-4);
    fixture_destroy(cloth);
}

TEST(a_restored_batch_replays_bit_for_bit_and_nothing_allocates) {
    for (sheet_kind kind = 0; kind < SHEET_KINDS; kind++) {
        blw_error error;
        test_heap heap = {0};
        const blw_context context = test_heap_context(&heap);
        fixture* cloth = make_flags(kind, &context, 11);
        const size_t calls = heap.calls;
        cloth->step.output = &(blw_cloth_output){.positions = cloth->points};
        run(cloth, 5);
        const size_t size = blw_cloth_batch_snapshot_size(cloth->batch);
        void* snapshot = test_zeroed(size, 1);
        assert_fails(blw_cloth_batch_save(cloth->batch, snapshot, size - 1, &error), error, BLW_ERROR_FULL, "needs");
        assert_ok(blw_cloth_batch_save(cloth->batch, snapshot, size, &error), error);
        const uint64_t saved = blw_cloth_batch_hash(cloth->batch);
        run(cloth, 5);
        const uint64_t later = blw_cloth_batch_hash(cloth->batch);
        assert_int_not_equal(later, saved);
        blw_cloth_remove(cloth->batch, 1);
        blw_cloth_sleep(cloth->batch, 10);
        assert_ok(blw_cloth_grab(cloth->batch, 2, 9, breeze, &error), error);
        assert_ok(blw_cloth_add(cloth->batch, NULL, NULL, &error), error);
        assert_ok(blw_cloth_batch_restore(cloth->batch, snapshot, size, &error), error);
        assert_int_equal(blw_cloth_batch_hash(cloth->batch), saved);
        run(cloth, 5);
        assert_int_equal(blw_cloth_batch_hash(cloth->batch), later);
        assert_int_equal(heap.calls, calls);
        free(snapshot);
        fixture_destroy(cloth);
    }
}

TEST(a_range_restores_its_own_slots_only) {
    const size_t ranges[][2] = {{8, 8}, {3, 15}, {16, 3}, {5, 0}};
    for (size_t i = 0; i < 2 * COUNT_OF(ranges); i++) {
        blw_error error;
        const size_t first = ranges[i / 2][0];
        const size_t count = ranges[i / 2][1];
        fixture* cloth = make_flags((sheet_kind)(i % 2), NULL, 19);
        run(cloth, 2);
        const size_t size = blw_cloth_batch_range_snapshot_size(cloth->batch, first, count);
        void* snapshot = test_zeroed(size, 1);
        assert_ok(blw_cloth_batch_save_range(cloth->batch, first, count, snapshot, size, &error), error);
        uint64_t expected[19];
        for (size_t slot = 0; slot < 19; slot++) {
            expected[slot] = hash_of(cloth, slot);
        }
        run(cloth, 2);
        for (size_t slot = 0; slot < 19; slot++) {
            expected[slot] = slot - first < count ? expected[slot] : hash_of(cloth, slot);
        }
        assert_fails(blw_cloth_batch_restore_range(cloth->batch, first - 1, count, snapshot, size, &error), error,
                     BLW_ERROR_ARGUMENT, "another");
        assert_ok(blw_cloth_batch_reserve(cloth->batch, 40, &error), error);
        assert_ok(blw_cloth_batch_restore_range(cloth->batch, first, count, snapshot, size, &error), error);
        for (size_t slot = 0; slot < 19; slot++) {
            assert_int_equal(hash_of(cloth, slot), expected[slot]);
        }
        assert_int_equal(blw_cloth_batch_range_snapshot_size(cloth->batch, 40, 1), 0);
        free(snapshot);
        fixture_destroy(cloth);
    }
}

TEST(a_snapshot_grows_with_the_instances_and_restores_any_set_of_them) {
    enum {
        SLOTS = 203
    };
    random_source random = {3};
    for (sheet_kind kind = AS_INSTANCES; kind <= AS_STRIPS; kind++) {
        blw_error error;
        fixture* cloth = make_flags(kind, NULL, SLOTS);
        const size_t full = blw_cloth_batch_snapshot_size(cloth->batch);
        void* snapshot = test_zeroed(full, 1);
        for (uint32_t trial = 0; trial < 12; trial++) {
            const uint32_t percents[] = {1, 0, 60, 100, 4, 30};
            const uint64_t saved = blw_cloth_batch_hash(cloth->batch);
            assert_ok(blw_cloth_batch_save(cloth->batch, snapshot, full, &error), error);
            size_t live = 0;
            for (size_t slot = 0; slot < SLOTS; slot++) {
                blw_cloth_remove(cloth->batch, slot);
                if (random_below(&random, 100) < percents[trial / 2]) {
                    assert_ok(blw_cloth_reset(cloth->batch, slot, NULL, &error), error);
                    live++;
                }
            }
            run(cloth, 1);
            assert_between(blw_cloth_batch_snapshot_size(cloth->batch), 1, 64 + 2.0 * (double)(live * full) / SLOTS);
            if (trial % 2 == 0) {
                assert_ok(blw_cloth_batch_restore(cloth->batch, snapshot, full, &error), error);
                assert_int_equal(blw_cloth_batch_hash(cloth->batch), saved);
            }
        }
        free(snapshot);
        fixture_destroy(cloth);
    }
}

TEST(a_new_batch_gives_the_snapshot_size_of_a_full_one) {
    enum {
        SLOTS = 21
    };
    for (sheet_kind kind = AS_INSTANCES; kind <= AS_STRIPS; kind++) {
        blw_error error;
        fixture* cloth = make_flags(kind, NULL, 1);
        blw_cloth_batch* batch;
        const blw_cloth_batch_desc desc = {.shape = cloth->shape, .capacity = SLOTS, .max_colliders = 2};
        assert_ok(blw_cloth_batch_create(NULL, &desc, &batch, &error), error);
        const size_t whole = blw_cloth_batch_snapshot_size(batch);
        const size_t part = blw_cloth_batch_range_snapshot_size(batch, 3, 15);
        void* snapshot = test_zeroed(whole, 1);
        for (size_t slot = 0; slot < SLOTS; slot++) {
            assert_ok(blw_cloth_move(batch, slot, cloth->batch, 0, &error), error);
            assert_ok(blw_cloth_reset(cloth->batch, 0, NULL, &error), error);
            assert_true(slot > 0 || blw_cloth_batch_snapshot_size(batch) < whole / 10);
            assert_ok(blw_cloth_batch_save(batch, snapshot, whole, &error), error);
        }
        assert_int_equal(blw_cloth_batch_snapshot_size(batch), whole);
        assert_int_equal(blw_cloth_batch_range_snapshot_size(batch, 3, 15), part);
        free(snapshot);
        blw_cloth_batch_destroy(batch);
        fixture_destroy(cloth);
    }
}

TEST(a_batch_of_sheets_takes_at_most_48_bytes_a_particle) {
    test_heap heap = {0};
    const blw_context context = test_heap_context(&heap);
    const blw_cloth_grid grid = level_grid(16, 16, BLW_CLOTH_FIRST_ROW);
    fixture* cloth = fixture_create(&context, (blw_cloth_shape_desc){.grid = &grid}, 256);
    assert_between((double)heap.live_bytes / (256 * 256), 24, 48);
    fixture_destroy(cloth);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slots_are_stable_and_the_lowest_empty_one_is_taken),
        cmocka_unit_test(a_sleeper_keeps_its_bits_reads_nothing_and_wakes_by_a_teleport),
        cmocka_unit_test(any_range_steps_its_own_slots_only_and_a_lane_does_not_matter),
        cmocka_unit_test(a_copy_goes_on_as_its_source_does_wherever_it_is_put),
        cmocka_unit_test(a_bad_input_faults_its_instance_alone_and_a_reset_equals_a_fresh_one),
        cmocka_unit_test(a_cloth_that_flies_out_of_range_is_faulted_where_it_last_was),
        cmocka_unit_test(a_bad_call_is_named_and_changes_nothing),
        cmocka_unit_test(output_is_interleaved_interpolated_and_bounded),
        cmocka_unit_test(strain_and_debug_geometry_describe_the_links),
        cmocka_unit_test(a_restored_batch_replays_bit_for_bit_and_nothing_allocates),
        cmocka_unit_test(a_range_restores_its_own_slots_only),
        cmocka_unit_test(a_snapshot_grows_with_the_instances_and_restores_any_set_of_them),
        cmocka_unit_test(a_new_batch_gives_the_snapshot_size_of_a_full_one),
        cmocka_unit_test(a_batch_of_sheets_takes_at_most_48_bytes_a_particle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
