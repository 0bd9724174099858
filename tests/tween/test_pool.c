/* Steps against seeks, bad input, and the capacities. */
#include "billow/curve.h"
#include "support/harness.h"
#include "tween/fixture.h"

#include <math.h>

typedef struct twins {
    blw_tween sought;
    float stepped_values[6];
    float sought_values[6];
} twins;

/* The count decides whether all share an easing, and whether all move one float. */
static void start_twins(twins* pair, random_source* random, size_t count) {
    const blw_easing stairs = blw_easing_steps(300, BLW_JUMP_BOTH);
    const blw_easing* easings[] = {
        NULL, &blw_ease_back_in_out, &blw_ease_elastic_out, &blw_ease_circ_out, &blw_ease_quint_in, &stairs};
    const blw_time units[] = {1, 1000, SECOND};
    float from[6] = {0, 1, 2, 3, 4, 5};
    float to[6] = {2e-30f, 0.1f, 300, 3, 1e-20f, -9};
    if (random_below(random, 8) != 0) {
        from[0] = random_float(random, -1e8f, 1e8f);
        to[0] = random_float(random, -1, 1);
    }
    blw_tween_desc desc = {
        .target = {blw_address(pair->stepped_values), BLW_TYPE_FLOAT_ARRAY, sizeof(float), .to = to, .from = from}};
    desc.target.size *= count % 3 == 0 ? 1 : 1 + random_below(random, 6);
    desc.easing = easings[count % 2 == 0 ? random_below(random, COUNT_OF(easings)) : count / 2 % COUNT_OF(easings)];
    desc.duration = random_between(random, 7, 70);
    desc.duration *= units[random_below(random, COUNT_OF(units))];
    desc.delay = random_between(random, 0, 10);
    desc.plays = random_below(random, 2) == 0 ? BLW_TWEEN_ENDLESS : random_below(random, 4);
    desc.yoyo = random_below(random, 2) == 0;
    start(desc);
    desc.target.destination = blw_address(pair->sought_values);
    pair->sought = create(desc);
}

/* A driver steps one twin of each pair, and the other is sought. */
static void step_and_seek_twins(harness_run* run) {
    blw_driver* const usual_driver = fixture.driver;
    assert_ok(blw_driver_create(run->context, NULL, &fixture.driver, &fixture.error), fixture.error);
    twins* pairs = test_zeroed(run->count + 1, sizeof *pairs);
    for (size_t i = 0; i < run->count; i++) {
        start_twins(&pairs[i], &run->random, run->count);
    }
    blw_time now = 0;
    for (int round = 0; round < 24; round++) {
        const blw_time longest = round < 16 ? 6 : round < 20 ? 5000 : 45 * SECOND;
        const blw_time ticks = random_between(&run->random, 0, longest);
        now += ticks;
        assert_ok(blw_driver_step(fixture.driver, ticks, &fixture.error), fixture.error);
        for (twins* pair = pairs; pair < pairs + run->count; pair++) {
            assert_ok(blw_tween_seek(fixture.pool, pair->sought, now, &fixture.error), fixture.error);
            assert_memory_equal(pair->stepped_values, pair->sought_values, sizeof pair->sought_values);
        }
        harness_record(run, blw_hash(0, pairs, run->count * sizeof *pairs));
    }
    const uint64_t hash = blw_tween_pool_hash(fixture.pool);
    blw_driver_destroy(fixture.driver);
    assert_int_equal(blw_tween_pool_hash(fixture.pool), hash);
    harness_record(run, hash);
    fixture.driver = usual_driver;
    free(pairs);
}

static void run_twins(harness_run* run) {
    fixture_open(&(blw_tween_pool_desc){.capacity = 1300}, 1);
    step_and_seek_twins(run);
    fixture_close();
}

TEST(values_depend_on_time_alone_on_every_backend) {
    harness_check((harness_case){.run = run_twins});
}

FIXTURE_TEST(a_pool_may_be_destroyed_before_its_driver) {
    blw_tween_pool* other;
    assert_ok(blw_tween_pool_create(NULL, NULL, &other, &fixture.error), fixture.error);
    float values[2] = {0};
    start(float_tween(&values[0], 4, 4));
    const blw_tween_desc desc = float_tween(&values[1], 4, 4);
    blw_tween tween;
    assert_ok(blw_tween_start(other, fixture.driver, &desc, &tween, &fixture.error), fixture.error);
    step(1);
    const blw_player orphan = blw_tween_player(other, tween);
    blw_tween_pool_destroy(other);
    blw_driver_untrack(fixture.driver, orphan);
    step(1);
    assert_memory_equal(values, ((float[]){2, 1}), sizeof values);
}

static void assert_bad_target(blw_tween_target target, const char* words) {
    assert_refused((blw_tween_desc){.targets = &target, .target_count = 1}, BLW_ERROR_ARGUMENT, words);
}

FIXTURE_TEST(a_bad_desc_is_refused_by_name) {
    float zeroes[4] = {0};
    const blw_destination place = blw_address(zeroes);
    const blw_easing backwards = blw_easing_bezier(2, 0, 1, 1);
    assert_refused((blw_tween_desc){.plays = BLW_TWEEN_ENDLESS}, BLW_ERROR_ARGUMENT, "endless");
    assert_refused((blw_tween_desc){.duration = -1}, BLW_ERROR_ARGUMENT, "desc.duration");
    assert_refused((blw_tween_desc){.delay = -1}, BLW_ERROR_ARGUMENT, "desc.delay");
    assert_refused((blw_tween_desc){.speed = NAN}, BLW_ERROR_ARGUMENT, "desc.speed");
    assert_refused((blw_tween_desc){.duration = INT64_MAX / 2, .plays = 3}, BLW_ERROR_LIMIT, "2^48");
    assert_refused((blw_tween_desc){.easing = &backwards}, BLW_ERROR_ARGUMENT, "desc.easing");
    assert_refused((blw_tween_desc){.target_count = 1}, BLW_ERROR_ARGUMENT, "desc.targets");
    assert_refused((blw_tween_desc){.target = {.to = zeroes}}, BLW_ERROR_ARGUMENT, "desc.target: destination");
    assert_bad_target((blw_tween_target){.destination = place}, "desc.targets[0]: to is NULL");
    assert_bad_target((blw_tween_target){place, .to = &(float){INFINITY}}, "to: the value inf is beyond");
    assert_bad_target((blw_tween_target){place, BLW_TYPE_VEC2, .to = zeroes, .from = (float[]){0, NAN}},
                      "from: a value is NaN");
    assert_bad_target((blw_tween_target){place, BLW_TYPE_QUAT, .to = zeroes}, "quaternion is zero");
    assert_bad_target((blw_tween_target){place, BLW_TYPE_DISCRETE, 4, .to = zeroes}, "blended");
    assert_bad_target((blw_tween_target){place, BLW_TYPE_FLOAT_ARRAY, 6, .to = zeroes}, "size");
    assert_bad_target((blw_tween_target){blw_address((char*)zeroes + 1), .to = zeroes}, "aligned");
    assert_bad_target((blw_tween_target){blw_resolved(NULL, zeroes, 1), .to = zeroes}, "resolver");
    assert_fails(blw_tween_start(fixture.pool, fixture.driver, &(blw_tween_desc){0}, NULL, &fixture.error),
                 fixture.error, BLW_ERROR_ARGUMENT, "auto_release");
}

TEST(each_capacity_is_an_error_once_used_up) {
    fixture_open(
        &(blw_tween_pool_desc){.capacity = 3, .channel_capacity = 2, .easing_capacity = 1, .piece_capacity = 8}, 2);
    float values[3] = {0};
    const blw_easing stairs = blw_easing_steps(20, BLW_JUMP_END);
    blw_tween_desc desc = float_tween(values, 1, 1);
    desc.easing = &stairs;
    assert_refused(desc, BLW_ERROR_FULL, "piece_capacity");
    start(float_tween(values, 1, 1));
    desc.easing = &blw_ease_quad_in;
    assert_refused(desc, BLW_ERROR_FULL, "easing_capacity");
    assert_refused((blw_tween_desc){.target = {blw_address(values), BLW_TYPE_VEC2, .to = values}}, BLW_ERROR_FULL,
                   "channel_capacity");
    const blw_tween second = start(float_tween(values, 1, 1));
    assert_refused((blw_tween_desc){0}, BLW_ERROR_FULL, "driver is full");
    blw_driver_untrack(fixture.driver, blw_tween_player(fixture.pool, second));
    create((blw_tween_desc){0});
    assert_refused((blw_tween_desc){0}, BLW_ERROR_FULL, "pool is full");
    fixture_close();
}

TEST(unused_easings_make_room_without_disturbing_the_used) {
    fixture_open(&(blw_tween_pool_desc){.easing_capacity = 3, .piece_capacity = 60}, 0);
    float values[2] = {0};
    blw_easing easings[2];
    blw_tween tweens[2] = {{0}};
    for (uint32_t i = 0; i < 20; i++) {
        blw_tween_release(fixture.pool, tweens[i % 2]);
        easings[i % 2] = blw_easing_steps(3 + i, BLW_JUMP_END);
        values[i % 2] = 0;
        blw_tween_desc desc = float_tween(&values[i % 2], 1, 1);
        desc.easing = &easings[i % 2];
        tweens[i % 2] = start(desc);
        step(0.37);
        assert_near(values[i % 2], blw_easing_evaluate(&easings[i % 2], 0.37), 1e-6);
        if (i > 0) {
            assert_near(values[1 - i % 2], blw_easing_evaluate(&easings[1 - i % 2], 0.74), 1e-6);
        }
    }
    fixture_close();
}

static double counted_square(double t, void* calls) {
    ++*(int*)calls;
    return t * t;
}

TEST(a_users_easing_is_stored_once_and_not_called_by_a_step) {
    fixture_open(&(blw_tween_pool_desc){.easing_capacity = 1}, 0);
    int calls = 0;
    const blw_easing square = blw_easing_custom(counted_square, &calls);
    float values[3] = {0};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        blw_tween_desc desc = float_tween(&values[i], 1, 1);
        desc.easing = &square;
        start(desc);
    }
    calls = 0;
    step(0.5);
    assert_near(values[2], 0.25, 1e-5);
    assert_int_equal(calls, 0);
    fixture_close();
}

FIXTURE_TEST(a_fitted_curve_serves_many_starts_and_need_not_outlive_them) {
    int calls = 0;
    const blw_easing square = blw_easing_custom(counted_square, &calls);
    blw_curve* curve;
    assert_ok(blw_curve_create(NULL, &(blw_curve_desc){.easing = &square}, &curve, &fixture.error), fixture.error);
    float values[100] = {0};
    calls = 0;
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        blw_tween_desc desc = float_tween(&values[i], 1, 1);
        desc.curve = curve;
        start(desc);
    }
    assert_refused((blw_tween_desc){.easing = &square, .curve = curve}, BLW_ERROR_ARGUMENT, "both easing and curve");
    blw_curve_destroy(curve);
    step(0.5);
    assert_near(values[99], 0.25, 1e-5);
    assert_int_equal(calls, 0);
}

FIXTURE_TEST(an_easing_that_is_changed_in_place_is_fitted_again) {
    float values[2] = {0};
    blw_easing easing = blw_ease_quad_in;
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        blw_tween_desc desc = float_tween(&values[i], 1, 1);
        desc.easing = &easing;
        start(desc);
        easing = blw_ease_cubic_in;
    }
    step(0.5);
    assert_near(values[0], 0.25, 1e-5);
    assert_near(values[1], 0.125, 1e-5);
}

TEST(tweens_that_release_themselves_leave_nothing_that_shows) {
    enum {
        COUNT = 40
    };
    uint64_t hashes[2];
    for (int saves = 0; saves < 2; saves++) {
        fixture_open(&(blw_tween_pool_desc){.channel_capacity = 2 * COUNT, .easing_capacity = 1}, 0);
        float values[2 * COUNT] = {0};
        for (size_t i = 0; i < COUNT; i++) {
            start((blw_tween_desc){.target = {blw_address(&values[2 * i]), BLW_TYPE_VEC2, .to = (float[]){0.1f, 7}},
                                   .duration = SECOND + (blw_time)i,
                                   .auto_release = true});
        }
        step(0.7);
        step(0.7);
        for (size_t i = 0; i < COUNT_OF(values); i++) {
            assert_value(values[i], i % 2 == 0 ? 0.1f : 7);
            assert_int_equal(blw_tween_claimant(fixture.pool, blw_address(&values[i]), BLW_TYPE_FLOAT).id, 0);
        }
        assert_int_equal(blw_tween_pool_count(fixture.pool) + blw_driver_count(fixture.driver), 0);
        assert_true(!saves || blw_tween_pool_snapshot_size(fixture.pool) < 2000);

        const blw_tween_target twice[] = {{blw_address(values), .to = values}, {blw_address(values), .to = values}};
        const blw_tween chained = start((blw_tween_desc){.targets = twice, .target_count = 2});
        hashes[saves] = blw_tween_pool_hash(fixture.pool);
        blw_tween_release(fixture.pool, chained);
        start((blw_tween_desc){.target = {blw_address(values), BLW_TYPE_FLOAT_ARRAY, sizeof values, .to = values},
                               .easing = &blw_ease_quad_in});
        fixture_close();
    }
    assert_int_equal(hashes[0], hashes[1]);
}

TEST(snapshots_shrink_again_after_a_burst) {
    enum {
        BURST = 20000,
        KEPT_ONE_IN = 2000
    };
    fixture_open(&(blw_tween_pool_desc){.capacity = BURST, .channel_capacity = BURST}, BURST);
    float* values = test_zeroed(BURST, sizeof *values);
    blw_tween stale = {0};
    for (size_t i = 0; i < BURST; i++) {
        blw_tween_desc desc = float_tween(&values[i], 4, i % KEPT_ONE_IN == 0 ? 4 : 1);
        desc.auto_release = true;
        stale = start(desc);
    }
    const size_t full = blw_tween_pool_snapshot_size(fixture.pool) + blw_driver_snapshot_size(fixture.driver);
    step(1);
    const size_t size = blw_tween_pool_snapshot_size(fixture.pool);
    assert_true(size + blw_driver_snapshot_size(fixture.driver) < full / 100);

    char* snapshot = test_zeroed(size, 1);
    assert_ok(blw_tween_pool_save(fixture.pool, snapshot, size, &fixture.error), fixture.error);
    const blw_tween next = create((blw_tween_desc){0});
    step(1);
    assert_ok(blw_tween_pool_restore(fixture.pool, snapshot, size, &fixture.error), fixture.error);
    assert_int_equal(create((blw_tween_desc){0}).id, next.id);
    assert_int_equal(state_of(stale), BLW_PLAYER_NONE);
    step(2);
    assert_value(values[BURST - KEPT_ONE_IN], 3);
    free(snapshot);
    free(values);
    fixture_close();
}

static blw_result build_pool_and_driver(const blw_context* context, void* user, blw_error* error) {
    (void)user;
    blw_tween_pool* pool = NULL;
    blw_driver* driver = NULL;
    blw_result result = blw_tween_pool_create(context, NULL, &pool, error);
    if (result == BLW_OK) {
        result = blw_driver_create(context, NULL, &driver, error);
    }
    blw_driver_destroy(driver);
    blw_tween_pool_destroy(pool);
    return result;
}

TEST(creating_survives_a_failed_allocation_and_a_bad_capacity) {
    assert_survives_every_failed_allocation(build_pool_and_driver, NULL);
    blw_tween_pool* pool;
    blw_driver* driver;
    blw_error error;
    assert_fails(blw_tween_pool_create(NULL, &(blw_tween_pool_desc){.channel_capacity = UINT32_MAX}, &pool, &error),
                 error, BLW_ERROR_ARGUMENT, "desc.channel_capacity");
    assert_fails(blw_driver_create(NULL, &(blw_driver_desc){.capacity = (1U << 24) + 1}, &driver, &error), error,
                 BLW_ERROR_ARGUMENT, "desc.capacity");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_depend_on_time_alone_on_every_backend),
        cmocka_unit_test(a_pool_may_be_destroyed_before_its_driver),
        cmocka_unit_test(a_bad_desc_is_refused_by_name),
        cmocka_unit_test(each_capacity_is_an_error_once_used_up),
        cmocka_unit_test(unused_easings_make_room_without_disturbing_the_used),
        cmocka_unit_test(a_users_easing_is_stored_once_and_not_called_by_a_step),
        cmocka_unit_test(a_fitted_curve_serves_many_starts_and_need_not_outlive_them),
        cmocka_unit_test(an_easing_that_is_changed_in_place_is_fitted_again),
        cmocka_unit_test(tweens_that_release_themselves_leave_nothing_that_shows),
        cmocka_unit_test(snapshots_shrink_again_after_a_burst),
        cmocka_unit_test(creating_survives_a_failed_allocation_and_a_bad_capacity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
