/* The same bits on every backend, in any ranges, and on any threads. */
#include "fixture.h"
#include "support/harness.h"

#include <pthread.h>

typedef struct wearer {
    blw_vec3 position, wind;
    blw_quat rotation;
    float scale, weight;
    blw_cloth_collider colliders[2];
} wearer;

enum {
    ROWS = 3,
    VERTICES = ROWS * STRIP_COLUMNS
};

/* The second variant hangs from a hinge, and has every option on. */
typedef struct variant {
    sheet_kind kind;
    bool has_options;
} variant;

static fixture* make_busy(variant which, const blw_context* context, size_t count) {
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

static wearer random_wearer(random_source* random) {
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

static void follow(blw_cloth_step_desc* step, const wearer* wearers, size_t stride) {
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

static void run_case(harness_run* test) {
    fixture* cloth = make_busy(*(const variant*)test->user, test->context, test->count);
    const harness_array wearers = harness_input(test, sizeof(wearer), _Alignof(wearer));
    const harness_array stepped = harness_output(test, sizeof(blw_vec3[VERTICES][2]), _Alignof(float));
    const harness_array blended = harness_output(test, sizeof(blw_vec3[2][VERTICES]), _Alignof(float));
    const harness_array bounds = harness_output(test, sizeof(blw_cloth_bounds), _Alignof(float));
    blw_vec3* together = stepped.data;
    blw_vec3* apart = blended.data;
    const blw_cloth_output interleaved = {BLW_CLOTH_WORLD_SPACE, together, together + 1, 2 * sizeof(blw_vec3),
                                          .instance_stride = stepped.stride};
    const blw_cloth_output separate = {
        BLW_CLOTH_OWN_SPACE, apart, apart + VERTICES, 0, blended.stride, bounds.data, .bounds_stride = bounds.stride};
    follow(&cloth->step, wearers.data, wearers.stride);
    cloth->step.output = &interleaved;
    const blw_time steps[] = {FRAME, FRAME / 50, 3 * FRAME / 2, FRAME};
    for (size_t frame = 0; frame < COUNT_OF(steps); frame++) {
        /* Instances that begin with different steps go at different paces. */
        cloth->step.step = steps[frame];
        for (size_t slot = frame; frame > 0 && slot < test->count; slot += 5) {
            if (frame < 3) {
                assert_int_equal(blw_cloth_reset(cloth->batch, slot, NULL, NULL), BLW_OK);
            }
            blw_cloth_teleport(cloth->batch, slot);
        }
        for (size_t i = 0; i < test->count; i++) {
            *(wearer*)harness_at(wearers, i) = random_wearer(&test->random);
        }
        while (harness_next_range(test, &cloth->step.first, &cloth->step.count)) {
            run(cloth, 1);
        }
    }
    for (size_t first = 0, count = 0; harness_next_range(test, &first, &count);) {
        assert_int_equal(blw_cloth_batch_write(cloth->batch, &separate, 0.3f, first, count, NULL), BLW_OK);
    }
    harness_record(test, blw_cloth_batch_hash(cloth->batch));
    fixture_destroy(cloth);
}

TEST(every_backend_and_split_gives_the_same_bits) {
    for (int i = 0; i < 2 * SHEET_KINDS; i++) {
        variant which = {(sheet_kind)(i / 2), i % 2 == 1};
        harness_check(
            (harness_case){.run = run_case, .user = &which, .max_count = which.kind == AS_INSTANCES ? 17 : 3});
    }
}

/* One instance is stepped alone, and again in each lane among neighbours that do other things at other paces. */
TEST(an_instance_has_the_same_bits_in_any_lane_among_any_neighbours) {
    enum {
        FRAMES = 24
    };
    for (size_t trial = 0; trial < (size_t)2 * BLW_CLOTH_BLOCK; trial++) {
        const variant which = {AS_INSTANCES, trial % 2 == 1};
        const size_t lane = trial / 2;
        random_source random = {trial + 1};
        fixture* alone = make_busy(which, NULL, 1);
        fixture* crowd = make_busy(which, NULL, BLW_CLOTH_BLOCK);
        assert_int_equal(blw_cloth_reset(crowd->batch, lane, NULL, NULL), BLW_OK);
        wearer wearers[BLW_CLOTH_BLOCK];
        follow(&alone->step, &wearers[lane], sizeof *wearers);
        follow(&crowd->step, wearers, sizeof *wearers);
        for (int frame = 0; frame < FRAMES; frame++) {
            for (size_t i = 0; i < BLW_CLOTH_BLOCK; i++) {
                wearers[i] = random_wearer(&random);
            }
            const size_t other = (lane + 1 + random_below(&random, BLW_CLOTH_BLOCK - 1)) % BLW_CLOTH_BLOCK;
            assert_int_equal(blw_cloth_reset(crowd->batch, other, NULL, NULL), BLW_OK);
            alone->step.step = crowd->step.step = FRAME * (1 + random_below(&random, 20)) / 10;
            run(alone, 1);
            run(crowd, 1);
            assert_near(shape_difference(alone, 0, crowd, lane), 0, 0);
        }
        fixture_destroy(alone);
        fixture_destroy(crowd);
    }
}

/* A gust, and then a long calm in which unrounded positions would decay into denormals. */
static uint64_t hash_after_settling(sheet_kind kind, blw_backend backend, bool flushes) {
    const blw_cloth_grid grid = upright_grid(kind == AS_STRIPS ? STRIP_COLUMNS : 2, 2, BLW_CLOTH_FIRST_ROW);
    test_flush_to_zero(flushes);
    fixture* cloth =
        fixture_create_as(kind, &(blw_context){.backend = backend}, (blw_cloth_shape_desc){.grid = &grid}, 1);
    blw_vec3 wind = {1, 0, 4};
    cloth->step.winds = &wind;
    cloth->settings.substeps = 1;
    cloth->settings.damping = 3;
    run(cloth, 100);
    wind = (blw_vec3){0, 0, 0};
    uint64_t hash = 0;
    for (int part = 0; part < 99; part++) {
        run(cloth, 100);
        hash = blw_hash(blw_cloth_batch_hash(cloth->batch), &hash, sizeof hash);
    }
    test_flush_to_zero(false);
    assert_near(points_of(cloth, 0)[grid.columns].z, 0, 1e-6);
    fixture_destroy(cloth);
    return hash;
}

TEST(backends_agree_after_ten_thousand_steps_with_or_without_flush_to_zero) {
    for (sheet_kind kind = 0; kind < SHEET_KINDS; kind++) {
        const uint64_t expected = hash_after_settling(kind, BLW_BACKEND_SCALAR, false);
        for (size_t i = 1; test_backend(i / 2) != BLW_BACKEND_BEST; i++) {
            assert_int_equal(hash_after_settling(kind, test_backend(i / 2), i % 2 == 1), expected);
        }
    }
}

typedef struct job {
    blw_cloth_batch* batch;
    blw_cloth_step_desc step;
    bool succeeded;
} job;

/* Steps its range, and then rolls it back and steps it again. */
static void* work(void* argument) {
    job* task = argument;
    const size_t first = task->step.first;
    const size_t count = task->step.count;
    const size_t size = blw_cloth_batch_range_snapshot_size(task->batch, first, count);
    void* snapshot = malloc(size);
    bool is_well = blw_cloth_batch_save_range(task->batch, first, count, snapshot, size, NULL) == BLW_OK;
    uint64_t hashes[2];
    for (size_t attempt = 0; attempt < 2; attempt++) {
        is_well = is_well && blw_cloth_batch_restore_range(task->batch, first, count, snapshot, size, NULL) == BLW_OK;
        for (int frame = 0; frame < 10; frame++) {
            is_well = is_well && blw_cloth_batch_step(task->batch, &task->step, NULL) == BLW_OK;
        }
        hashes[attempt] = blw_cloth_batch_hash_range(task->batch, first, count);
    }
    task->succeeded = is_well && hashes[0] == hashes[1];
    free(snapshot);
    return NULL;
}

TEST(threads_on_disjoint_ranges_give_the_bits_of_one) {
    enum {
        THREADS = 4,
        COUNT = THREADS * BLW_CLOTH_BLOCK - 3
    };
    random_source random = {5};
    wearer wearers[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        wearers[i] = random_wearer(&random);
    }
    wearers[BLW_CLOTH_BLOCK].wind.x = NAN;
    for (sheet_kind kind = 0; kind < SHEET_KINDS; kind++) {
        const variant which = {kind, true};
        fixture* cloths[] = {make_busy(which, NULL, COUNT), make_busy(which, NULL, COUNT)};
        const blw_cloth_output outputs[] = {{.positions = cloths[0]->points}, {.positions = cloths[1]->points}};
        for (size_t i = 0; i < 2; i++) {
            follow(&cloths[i]->step, wearers, sizeof *wearers);
            cloths[i]->step.output = &outputs[i];
        }
        run(cloths[0], 10);
        job jobs[THREADS];
        pthread_t threads[THREADS];
        for (size_t i = 0; i < THREADS; i++) {
            jobs[i] = (job){cloths[1]->batch, cloths[1]->step, false};
            jobs[i].step.first = i * BLW_CLOTH_BLOCK;
            jobs[i].step.count = i + 1 < THREADS ? BLW_CLOTH_BLOCK : COUNT - jobs[i].step.first;
            assert_int_equal(pthread_create(&threads[i], NULL, work, &jobs[i]), 0);
        }
        for (size_t i = 0; i < THREADS; i++) {
            assert_int_equal(pthread_join(threads[i], NULL), 0);
            assert_true(jobs[i].succeeded);
        }
        assert_int_equal(blw_cloth_batch_hash(cloths[1]->batch), blw_cloth_batch_hash(cloths[0]->batch));
        assert_memory_equal(cloths[1]->points, cloths[0]->points, sizeof(blw_vec3[COUNT][VERTICES]));
        fixture_destroy(cloths[0]);
        fixture_destroy(cloths[1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_backend_and_split_gives_the_same_bits),
        cmocka_unit_test(an_instance_has_the_same_bits_in_any_lane_among_any_neighbours),
        cmocka_unit_test(backends_agree_after_ten_thousand_steps_with_or_without_flush_to_zero),
        cmocka_unit_test(threads_on_disjoint_ranges_give_the_bits_of_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
