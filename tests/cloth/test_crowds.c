/* Instances of many sizes, and levels of detail: index lists, moves and fades. */
#include "fixture.h"

enum {
    ROWS = 6
};

static const blw_vec3 breeze = {0.5f, 0, -1.5f};

static fixture* make_capes(sheet_kind kind, float size, size_t count) {
    blw_cloth_grid grid = cape_grid(kind, ROWS);
    grid.origin = blwi_vec3_scale(grid.origin, size);
    grid.across.x *= size;
    grid.down.y *= size;
    const blw_cloth_shape_desc desc = {
        .grid = &grid, .limits = &(blw_cloth_limit){0.15f * size, 0, 0}, .limits_stride = BLW_SAME};
    fixture* cloth = fixture_create_as(kind, NULL, desc, count);
    fixture_rebuild(cloth, NULL, (blw_cloth_batch_desc){.capacity = count, .max_colliders = 2, .fading = true});
    cloth->step.winds = &breeze;
    cloth->step.winds_stride = BLW_SAME;
    return cloth;
}

static void assert_same_in_world(fixture* a, size_t a_slot, fixture* b, size_t b_slot, double tolerance) {
    const blw_vec3* first = points_of(a, a_slot);
    const blw_vec3* second = points_of(b, b_slot);
    for (size_t i = 0; i < a->info->vertex_count; i++) {
        assert_near(blwi_vec3_distance(first[i], second[i]), 0, tolerance);
    }
}

TEST(a_scaled_instance_acts_as_a_shape_baked_at_that_size) {
    const float sizes[] = {0.5f, 1.3f, 4};
    for (size_t i = 0; i < COUNT_OF(sizes) * SHEET_KINDS; i++) {
        const float size = sizes[i / SHEET_KINDS];
        fixture* cloths[] = {make_capes((sheet_kind)(i % SHEET_KINDS), 1, 1),
                             make_capes((sheet_kind)(i % SHEET_KINDS), size, 1)};
        cloths[0]->step.scales = &size;
        blw_cloth_collider colliders[2][2];
        blw_vec3 place = {3, 0, 0};
        for (size_t c = 0; c < 2; c++) {
            const float own = c == 0 ? 1 : size;
            colliders[c][0] = (blw_cloth_collider){BLW_CLOTH_SPHERE, .a = {0, -0.15f * own, 0}, .radius = 0.13f * own};
            colliders[c][1] = (blw_cloth_collider){
                BLW_CLOTH_SPHERE, BLW_CLOTH_ON_WORLD, {3, -5.235f * size, -0.85f * size}, .radius = 5 * size};
            cloths[c]->step.colliders = colliders[c];
            cloths[c]->step.collider_count = 2;
            cloths[c]->step.positions = &place;
            cloths[c]->settings.stretch_compliance = 0.1f;
            cloths[c]->settings.damping = 5;
            assert_int_equal(blw_cloth_grab(cloths[c]->batch, 0, 33,
                                            blwi_vec3_add(points_of(cloths[1], 0)[33], (blw_vec3){3, 0.003f * size, 0}),
                                            NULL),
                             BLW_OK);
        }
        for (int frame = 0; frame < 20; frame++) {
            place.x = 3 + 0.0002f * size * (float)(frame * frame);
            run(cloths[0], 1);
            run(cloths[1], 1);
        }
        /* A power of two rounds alike in both. Other sizes do not, and folds magnify that. */
        assert_same_in_world(cloths[0], 0, cloths[1], 0, size == 1.3f ? 0.02 : 1e-5);
        assert_near(blw_cloth_measure(cloths[0]->batch, 0).peak_speed,
                    blw_cloth_measure(cloths[1]->batch, 0).peak_speed, 0.05 * size);
        assert_int_equal(blw_cloth_pick(cloths[0]->batch, 0, points_of(cloths[1], 0)[40], 0.01f * size), 40);
        const blw_vec3 pin = cape_grid((sheet_kind)(i % SHEET_KINDS), ROWS).origin;
        assert_point(points_in(cloths[0], 0, BLW_CLOTH_OWN_SPACE)[0], pin.x, pin.y, pin.z, 1e-6);
        fixture_destroy(cloths[0]);
        fixture_destroy(cloths[1]);
    }
}

TEST(a_bad_scale_weight_or_taper_faults_its_instance_alone) {
    const float bad[] = {0, -1, NAN, 2e3f, -0.1f, 1.5f, NAN, -1, NAN};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        blw_error error;
        fixture* cloth = make_capes((sheet_kind)(i % SHEET_KINDS), 1, 3);
        float scales[] = {2, 2, 2};
        float weights[] = {0.5f, 0.5f, 0.5f};
        blw_cloth_collider arms[3] = {[1] = {BLW_CLOTH_TAPERED_CAPSULE, .a = {9, 0, 0}, .b = {9, 1, 0}}};
        cloth->step.scales = scales;
        cloth->step.weights = weights;
        cloth->step.colliders = arms;
        cloth->step.collider_count = 1;
        run(cloth, 5);
        blw_vec3* before = copy_points(cloth, 1);
        float* const fields[] = {&scales[1], &weights[1], &arms[1].radius_b};
        const char* const names[] = {"scales", "weights", "radius_b"};
        const size_t field = (size_t)(i >= 4) + (i >= 7);
        *fields[field] = bad[i];
        run(cloth, 2);
        assert_fails(blw_cloth_check(cloth->batch, 1, &error), error, BLW_ERROR_STATE, names[field]);
        assert_near(distance_from(cloth, 1, before), 0, 0);
        assert_ok(blw_cloth_check(cloth->batch, 2, &error), error);
        assert_near(shape_difference(cloth, 0, cloth, 2), 0, 0);
        free(before);
        fixture_destroy(cloth);
    }
}

TEST(slots_read_and_write_the_elements_that_their_indices_name) {
    enum {
        ELEMENTS = 30,
        SLOTS = 10
    };
    const uint32_t indices[SLOTS] = {29, 3, 17, BLW_NONE, 0, 8, 21, 4, 11, 12};
    for (sheet_kind kind = 0; kind < SHEET_KINDS; kind++) {
        blw_error error;
        fixture* all = make_capes(kind, 1, ELEMENTS);
        fixture* near = make_capes(kind, 1, SLOTS);
        blw_cloth_remove(near->batch, 3);
        blw_vec3 places[ELEMENTS];
        blw_vec3 winds[ELEMENTS];
        blw_cloth_bounds bounds[2][ELEMENTS] = {0};
        for (size_t i = 0; i < ELEMENTS; i++) {
            places[i] = (blw_vec3){(float)i, 0, 0};
            winds[i] = (blw_vec3){0, 0, -0.2f * (float)i};
        }
        const size_t vertices = all->info->vertex_count;
        blw_vec3* written = test_zeroed(ELEMENTS * vertices, sizeof *written);
        all->step = (blw_cloth_step_desc){
            .count = ELEMENTS,
            .step = FRAME,
            .positions = places,
            .winds = winds,
            .output = &(blw_cloth_output){BLW_CLOTH_WORLD_SPACE, all->points, .bounds = bounds[0]}};
        near->step = all->step;
        near->step.count = SLOTS;
        near->step.indices = indices;
        near->step.entity_count = ELEMENTS;
        near->step.output = &(blw_cloth_output){BLW_CLOTH_WORLD_SPACE, written, .bounds = bounds[1]};
        run(all, 5);
        run(near, 5);
        for (size_t element = 0; element < ELEMENTS; element++) {
            bool is_named = false;
            for (size_t slot = 0; slot < SLOTS; slot++) {
                is_named = is_named || indices[slot] == element;
            }
            if (!is_named) {
                memset(all->points + element * vertices, 0, vertices * sizeof *written);
                memset(&bounds[0][element], 0, sizeof bounds[0][element]);
            }
        }
        assert_memory_equal(written, all->points, ELEMENTS * vertices * sizeof *written);
        assert_memory_equal(bounds[0], bounds[1], sizeof bounds[0]);

        const uint64_t hash = blw_cloth_batch_hash(near->batch);
        near->step.entity_count = 29;
        assert_fails(blw_cloth_batch_step(near->batch, &near->step, &error), error, BLW_ERROR_ARGUMENT,
                     "indices[0] is 29");
        assert_int_equal(blw_cloth_batch_hash(near->batch), hash);
        const blw_cloth_output few = {.positions = written, .indices = indices, .entity_count = 17};
        assert_fails(blw_cloth_batch_write(near->batch, &few, 1, 1, 4, &error), error, BLW_ERROR_ARGUMENT,
                     "output.indices[2] is 17");
        free(written);
        fixture_destroy(all);
        fixture_destroy(near);
    }
}

TEST(a_moved_instance_goes_on_bit_for_bit_in_another_slot_or_batch) {
    for (sheet_kind kind = 0; kind < SHEET_KINDS; kind++) {
        blw_error error;
        fixture* still = make_capes(kind, 1, 1);
        fixture* moved = make_capes(kind, 1, 11);
        blw_cloth_batch* batches[2] = {moved->batch, NULL};
        const blw_cloth_batch_desc other = {
            .shape = moved->shape, .capacity = 11, .max_colliders = 1, .self_collision = true};
        assert_ok(blw_cloth_batch_create(NULL, &other, &batches[1], &error), error);
        blw_vec3 place;
        blw_cloth_collider ball = {BLW_CLOTH_SPHERE, .radius = 0.16f, .friction = 0.4f};
        fixture* const cloths[] = {still, moved};
        for (size_t c = 0; c < 2; c++) {
            cloths[c]->step.positions = &place;
            cloths[c]->step.colliders = &ball;
            cloths[c]->step.collider_count = 1;
            cloths[c]->step.positions_stride = cloths[c]->step.colliders_stride = BLW_SAME;
        }
        for (size_t frame = 0, slot = 0; frame < 12; frame++) {
            place = (blw_vec3){0.004f * (float)(frame * frame), 0, 0};
            ball.a.y = -0.1f - 0.01f * (float)frame;
            run(still, 1);
            run(moved, 1);
            blw_cloth_batch* source = moved->batch;
            moved->batch = batches[frame / 2 % 2];
            assert_ok(blw_cloth_move(moved->batch, (slot + 3) % 11, source, slot, &error), error);
            assert_int_equal(blw_cloth_get_status(source, slot), BLW_CLOTH_EMPTY);
            slot = (slot + 3) % 11;
            assert_same_in_world(still, 0, moved, slot, 0);
        }
        assert_fails(blw_cloth_move(batches[0], 0, still->batch, 0, &error), error, BLW_ERROR_ARGUMENT,
                     "different shapes");
        assert_fails(blw_cloth_move(still->batch, 1, still->batch, 0, &error), error, BLW_ERROR_ARGUMENT, "slot 1");
        assert_fails(blw_cloth_move(still->batch, 0, still->batch, 1, &error), error, BLW_ERROR_NOT_FOUND, "slot 1");
        assert_ok(blw_cloth_move(still->batch, 0, still->batch, 0, &error), error);
        assert_int_equal(blw_cloth_get_status(still->batch, 0), BLW_CLOTH_AWAKE);
        moved->batch = batches[0];
        blw_cloth_batch_destroy(batches[1]);
        fixture_destroy(still);
        fixture_destroy(moved);
    }
}

enum {
    WEARERS = 60,
    ASSIGNED_SLOTS = 21
};

/* A random list, which begins with about half of the last one. */
static size_t draw_wearers(random_source* random, uint32_t* list, size_t last_count) {
    for (uint32_t i = 0; i < WEARERS; i++) {
        const uint32_t other = i + random_below(random, i < last_count && i % 2 == 0 ? 1 : WEARERS - i);
        const uint32_t swapped = list[other];
        list[other] = list[i];
        list[i] = swapped;
    }
    return random_below(random, ASSIGNED_SLOTS + 1);
}

/* The model is a batch with a slot for every wearer, in which nothing ever moves. */
TEST(assigned_instances_stay_with_their_entities_in_packed_slots) {
    random_source random = {12};
    blw_vec3 winds[WEARERS];
    uint32_t list[WEARERS];
    for (uint32_t i = 0; i < WEARERS; i++) {
        winds[i] = (blw_vec3){random_float(&random, -3, 3), 0, -2};
        list[i] = i;
    }
    for (sheet_kind kind = AS_INSTANCES; kind <= AS_STRIPS; kind++) {
        blw_error error;
        fixture* model = make_capes(kind, 1, WEARERS);
        fixture* packed = make_capes(kind, 1, ASSIGNED_SLOTS);
        uint32_t indices[ASSIGNED_SLOTS] = {0};
        assert_ok(blw_cloth_batch_assign(packed->batch, NULL, 0, indices, &error), error);
        model->step.winds = packed->step.winds = winds;
        model->step.winds_stride = packed->step.winds_stride = 0;
        packed->step.indices = indices;
        packed->step.entity_count = WEARERS;
        bool was_listed[WEARERS] = {0};
        for (size_t frame = 0, count = 0; frame < 20; frame++) {
            count = draw_wearers(&random, list, count);
            assert_ok(blw_cloth_batch_assign(packed->batch, list, count, indices, &error), error);
            for (size_t i = 0; i < WEARERS; i++) {
                if (!was_listed[list[i]]) {
                    assert_ok(blw_cloth_reset(model->batch, list[i], NULL, &error), error);
                }
                was_listed[list[i]] = i < count;
            }
            run(model, 1);
            run(packed, 1);
            uint64_t seen = 0;
            for (size_t slot = 0; slot < ASSIGNED_SLOTS; slot++) {
                assert_int_equal(blw_cloth_get_status(packed->batch, slot) != BLW_CLOTH_EMPTY, slot < count);
                if (slot < count) {
                    assert_true(was_listed[indices[slot]] && (seen >> indices[slot] & 1) == 0);
                    seen |= UINT64_C(1) << indices[slot];
                    assert_near(shape_difference(packed, slot, model, indices[slot]), 0, 0);
                }
            }
        }
        fixture_destroy(model);
        fixture_destroy(packed);
    }
}

TEST(a_refused_assignment_changes_nothing) {
    blw_error error;
    fixture* cloth = make_capes(AS_INSTANCES, 1, 3);
    uint32_t indices[3] = {7, 9, 7};
    run(cloth, 2);
    const uint64_t hash = blw_cloth_batch_hash(cloth->batch);
    assert_fails(blw_cloth_batch_assign(cloth->batch, (uint32_t[]){4, 5, 4}, 3, indices, &error), error,
                 BLW_ERROR_ARGUMENT, "4 twice");
    assert_fails(blw_cloth_batch_assign(cloth->batch, (uint32_t[]){1, 2, 3, 4}, 4, indices, &error), error,
                 BLW_ERROR_FULL, "3 slots");
    assert_fails(blw_cloth_batch_assign(cloth->batch, indices, 2, indices, &error), error, BLW_ERROR_ARGUMENT, "same");
    assert_int_equal(blw_cloth_batch_hash(cloth->batch), hash);

    /* Of two slots with one entity, the first keeps it. */
    assert_ok(blw_cloth_batch_assign(cloth->batch, (uint32_t[]){5, 4, 7}, 3, indices, &error), error);
    assert_memory_equal(indices, ((uint32_t[]){7, 5, 4}), sizeof indices);
    fixture_destroy(cloth);
}

TEST(a_weight_blends_the_output_and_leaves_the_simulation_alone) {
    const float fade[] = {0, 0, 0.25f, 0.5f, 1, 1, 1, 0.75f, 0.1f, 0, 1};
    for (sheet_kind kind = 0; kind < SHEET_KINDS; kind++) {
        blw_error error;
        fixture* cloth = make_capes(kind, 1, 2);
        const size_t vertices = cloth->info->vertex_count;
        blw_vec3* animated = copy_points(cloth, 0);
        float weights[] = {1, 0};
        cloth->step.weights = weights;
        run(cloth, 20);
        for (size_t frame = 0; frame < COUNT_OF(fade); frame++) {
            blw_vec3* before = copy_points(cloth, 1);
            weights[1] = fade[frame];
            run(cloth, 1);
            const blw_vec3* simulated = points_of(cloth, 0);
            const blw_vec3* shown = points_of(cloth, 1);
            assert_true(blwi_vec3_distance(simulated[vertices - 1], animated[vertices - 1]) > 0.03f);
            for (size_t v = 0; v < vertices; v++) {
                const blw_vec3 blend =
                    blwi_vec3_add(animated[v], blwi_vec3_scale(blwi_vec3_sub(simulated[v], animated[v]), fade[frame]));
                assert_near(blwi_vec3_distance(shown[v], blend), 0, 1e-6);
            }
            assert_ok(
                blw_cloth_batch_write(cloth->batch, &(blw_cloth_output){.positions = cloth->points}, 0, 1, 1, &error),
                error);
            for (size_t v = 0; v < vertices; v++) {
                assert_near(blwi_vec3_distance(cloth->points[vertices + v], before[v]), 0, 1e-6);
            }
            free(before);
        }
        fixture_rebuild(cloth, NULL, (blw_cloth_batch_desc){.capacity = 2});
        assert_fails(blw_cloth_batch_step(cloth->batch, &cloth->step, &error), error, BLW_ERROR_ARGUMENT, "fading");
        free(animated);
        fixture_destroy(cloth);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scaled_instance_acts_as_a_shape_baked_at_that_size),
        cmocka_unit_test(a_bad_scale_weight_or_taper_faults_its_instance_alone),
        cmocka_unit_test(slots_read_and_write_the_elements_that_their_indices_name),
        cmocka_unit_test(a_moved_instance_goes_on_bit_for_bit_in_another_slot_or_batch),
        cmocka_unit_test(assigned_instances_stay_with_their_entities_in_packed_slots),
        cmocka_unit_test(a_refused_assignment_changes_nothing),
        cmocka_unit_test(a_weight_blends_the_output_and_leaves_the_simulation_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
