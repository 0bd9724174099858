/* The same bits on every backend, in any ranges, and in any lane. */
#include "busy.h"
#include "support/harness.h"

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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_backend_and_split_gives_the_same_bits),
        cmocka_unit_test(an_instance_has_the_same_bits_in_any_lane_among_any_neighbours),
        cmocka_unit_test(backends_agree_after_ten_thousand_steps_with_or_without_flush_to_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
