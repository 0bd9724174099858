/* Changing a tween's mind: retargeting, reversing and completing. */
#include "billow/geometry.h"
#include "tween/fixture.h"

#include <math.h>

static void retarget(blw_tween tween, const void* to) {
    assert_ok(blw_tween_retarget(fixture.pool, fixture.driver, tween, to, &fixture.error), fixture.error);
}

static void set_reversed(blw_tween tween, bool reversed) {
    assert_ok(blw_tween_set_reversed(fixture.pool, fixture.driver, tween, reversed, &fixture.error), fixture.error);
}

/* Over the next half millisecond. */
static void measure_velocity(const float* value, double velocity[4]) {
    float before[4];
    memcpy(before, value, sizeof before);
    step(0.0005);
    for (int k = 0; k < 4; k++) {
        velocity[k] = (value[k] - before[k]) / 0.0005;
    }
}

FIXTURE_TEST(a_retarget_keeps_the_value_and_its_velocity) {
    const float ends[][4] = {{0.6f, 0, 0, 0.8f}, {0, -0.8f, 0, 0.6f}, {0, 0, 0.6f, -0.8f}, {0.5f, 0.5f, 0.5f, 0.5f}};
    for (int variant = 0; variant < 6; variant++) {
        float value[4] = {0, 0, 0, 1};
        blw_tween_desc desc = {
            .target = {blw_address(value), variant & 1 ? BLW_TYPE_QUAT : BLW_TYPE_VEC4, .to = ends[0]},
            .easing = &blw_ease_in_out,
            .duration = SECOND};
        if (variant & 2) {
            desc = (blw_tween_desc){
                .target = desc.target, .motion = BLW_MOTION_SPRING, .frequency = 0.4f, .damping = 0.5f};
        }
        const blw_tween tween = start(desc);
        for (size_t i = 1; i < COUNT_OF(ends); i++) {
            double velocities[2][4];
            step(0.4);
            set_reversed(tween, (variant & 6) == 4);
            measure_velocity(value, velocities[0]);
            retarget(tween, ends[i]);
            measure_velocity(value, velocities[1]);
            assert_true(fabs(velocities[0][0]) + fabs(velocities[0][1]) + fabs(velocities[0][2]) > 0.2);
            for (int k = 0; k < 4; k++) {
                assert_near(velocities[1][k], velocities[0][k], 0.015);
            }
        }
        step(20);
        assert_memory_equal(value, ends[3], sizeof value);
        blw_tween_release(fixture.pool, tween);
    }
}

FIXTURE_TEST(a_retarget_goes_along_the_cubic) {
    float x = 0;
    int32_t n = 0;
    const blw_tween_target targets[] = {{blw_address(&x), .to = &(float){800}},
                                        {blw_address(&n), BLW_TYPE_INT, .to = &(int32_t){800}}};
    const blw_tween tween = start((blw_tween_desc){.targets = targets, .target_count = 2, .duration = SECOND});
    step(0.5);
    const struct {
        float x;
        int32_t n;
    } ends = {0, 0};
    retarget(tween, &ends);
    step(0.5);
    assert_near(x, 400 * 0.5 + 800 * 0.125, 1e-3);
    assert_int_equal(n, 300);
}

FIXTURE_TEST(a_retarget_from_a_steep_easing_does_not_fly_off) {
    const blw_easing* easings[] = {&blw_ease_elastic_out, &blw_ease_circ_out, &blw_ease_expo_out};
    for (size_t i = 0; i < 6 * COUNT_OF(easings); i++) {
        float x = 0;
        blw_tween_desc desc = float_tween(&x, 100, 1);
        desc.easing = easings[i / 6];
        const blw_tween tween = start(desc);
        step(0.0001 + 0.012 * (double)(i % 6));
        retarget(tween, &(float){101});
        for (int frame = 0; frame < 240; frame++) {
            step(1.0 / 240);
            assert_true(x < 151);
        }
        assert_value(x, 101);
        retarget(tween, &(float){0});
        assert_int_equal(blw_tween_length(fixture.pool, tween), SECOND);
        blw_tween_release(fixture.pool, tween);
    }
}

FIXTURE_TEST(the_same_target_changes_nothing_and_a_moving_one_is_reached) {
    float values[2] = {0};
    const blw_tween same = start(float_tween(&values[0], 1, 0.5));
    blw_tween_desc desc = float_tween(&values[1], 1, 0.5);
    desc.easing = &blw_ease_quint_in;
    const blw_tween moving = start(desc);
    for (int frame = 1; frame <= 60; frame++) {
        const uint64_t hash = blw_tween_pool_hash(fixture.pool);
        retarget(same, &(float){1});
        assert_ok(blw_tween_set_speed(fixture.pool, same, 1, &fixture.error), fixture.error);
        set_reversed(same, false);
        assert_int_equal(blw_tween_pool_hash(fixture.pool), hash);
        retarget(moving, &(float){1 + 1e-5f * (float)frame});
        step_frames(1);
        assert_int_equal(state_of(same), frame < 30 ? BLW_PLAYER_RUNNING : BLW_PLAYER_FINISHED);
    }
    assert_near(values[1], 1, 0.02);
}

FIXTURE_TEST(a_retarget_revives_what_has_ended_and_leaves_what_has_not_begun) {
    float x = 0;
    blw_tween_desc desc = float_tween(&x, 1, 1);
    desc.delay = SECOND;
    const blw_tween tween = start(desc);
    step(0.5);
    retarget(tween, &(float){8});
    step(1);
    assert_value(x, 4);
    step(1);
    x = 20;
    retarget(tween, &(float){10});
    step(0.5);
    assert_value(x, 15);

    start(float_tween(&x, 17, 0));
    step(0.25);
    retarget(tween, &(float){19});
    step(0.5);
    assert_value(x, 18);
}

static void assert_not_retargeted(blw_tween tween, const void* to, const char* words) {
    const uint64_t before = blw_tween_pool_hash(fixture.pool);
    assert_fails(blw_tween_retarget(fixture.pool, fixture.driver, tween, to, &fixture.error), fixture.error,
                 BLW_ERROR_ARGUMENT, words);
    assert_int_equal(blw_tween_pool_hash(fixture.pool), before);
}

TEST(a_bad_retarget_or_a_full_driver_changes_nothing) {
    fixture_open(NULL, 1);
    float xy[2] = {0};
    blw_tween_desc desc = {.target = {blw_address(xy), BLW_TYPE_VEC2, .to = (float[]){1, 1}}, .duration = SECOND};
    const blw_tween tween = start(desc);
    step(0.5);
    assert_not_retargeted(tween, NULL, "to is NULL");
    assert_not_retargeted(tween, (float[]){2, NAN}, "to: a value is NaN");
    assert_not_retargeted(sequence_of((blw_sequence_desc){0}), xy, "sequence");
    assert_not_retargeted(create((blw_tween_desc){0}), xy, "no target");
    desc.yoyo = true;
    assert_not_retargeted(create(desc), xy, "more than one play");
    step(1);
    start((blw_tween_desc){.duration = SECOND});
    assert_fails(blw_tween_retarget(fixture.pool, fixture.driver, tween, (float[]){2, 2}, &fixture.error),
                 fixture.error, BLW_ERROR_FULL, "driver is full");
    assert_fails(blw_tween_set_reversed(fixture.pool, fixture.driver, tween, true, &fixture.error), fixture.error,
                 BLW_ERROR_FULL, "driver is full");
    assert_int_equal(state_of(tween), BLW_PLAYER_FINISHED);
    fixture_close();
}

FIXTURE_TEST(a_hover_runs_whichever_way_it_is_told_each_frame) {
    float x = 0;
    blw_tween_desc desc = float_tween(&x, 4, 4);
    desc.on_complete = log_callback;
    desc.on_end = log_end;
    desc.user = "!";
    const blw_tween tween = create(desc);
    const char* hovered = "..HH.HHHHH......H";
    const float expected[] = {0, 0, 1, 2, 1, 2, 3, 4, 4, 4, 3, 2, 1, 0, 0, 0, 1};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        set_reversed(tween, hovered[i] != 'H');
        step(1);
        assert_value(x, expected[i]);
    }
    assert_log("!CB");
    assert_false(blw_tween_is_reversed(fixture.pool, tween));
}

FIXTURE_TEST(a_reversed_sequence_retraces_its_values_and_fires_nothing) {
    float values[2] = {0};
    const blw_sequence sequence =
        sequence_of((blw_sequence_desc){.delay = SECOND, .plays = 2, .speed = 2, .on_end = log_end});
    add(sequence, float_tween(&values[1], 1, 0), blw_place_after(0));
    add(sequence, float_tween(&values[0], 8, 1), blw_place_after(0));
    assert_ok(blw_sequence_add_marker(fixture.pool, sequence, log_callback, "m", blw_place_after(0), &fixture.error),
              fixture.error);
    add(sequence, float_tween(&values[0], 2, 1), blw_place_after(0));
    play_and_track(sequence);
    float history[18];
    for (size_t i = 0; i < COUNT_OF(history); i++) {
        history[i] = values[0];
        step(0.125);
    }
    assert_log("mm");
    set_reversed(sequence, true);
    for (size_t i = COUNT_OF(history); i-- > 4;) {
        assert_value(values[1], 1);
        step(0.125);
        assert_value(values[0], history[i]);
    }
    assert_log("B");
    assert_value(values[1], 0);
    assert_int_equal(blw_tween_time(fixture.pool, sequence), 0);
    set_reversed(sequence, false);
    step(1);
    assert_log("m");
    assert_value(values[1], 1);
}

FIXTURE_TEST(completing_goes_to_the_end_with_every_callback) {
    float x = 0;
    const blw_sequence sequence = sequence_of((blw_sequence_desc){.plays = 2, .on_end = log_end});
    add(sequence, float_tween(&x, 8, 1), blw_place_after(0));
    assert_ok(blw_sequence_add_marker(fixture.pool, sequence, log_callback, "m", blw_place_after(0), &fixture.error),
              fixture.error);
    for (int i = 0; i < 2; i++) {
        assert_ok(blw_tween_complete(fixture.pool, sequence, &fixture.error), fixture.error);
    }
    assert_log("mmC");
    assert_value(x, 8);
    set_reversed(sequence, true);
    blw_tween_pause(fixture.pool, sequence);
    assert_ok(blw_tween_complete(fixture.pool, sequence, &fixture.error), fixture.error);
    assert_log("B");
    assert_value(x, 0);
    const blw_tween endless = start((blw_tween_desc){.duration = 1, .plays = BLW_TWEEN_ENDLESS});
    assert_fails(blw_tween_complete(fixture.pool, endless, &fixture.error), fixture.error, BLW_ERROR_STATE, "endless");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_retarget_keeps_the_value_and_its_velocity),
        cmocka_unit_test(a_retarget_goes_along_the_cubic),
        cmocka_unit_test(a_retarget_from_a_steep_easing_does_not_fly_off),
        cmocka_unit_test(the_same_target_changes_nothing_and_a_moving_one_is_reached),
        cmocka_unit_test(a_retarget_revives_what_has_ended_and_leaves_what_has_not_begun),
        cmocka_unit_test(a_bad_retarget_or_a_full_driver_changes_nothing),
        cmocka_unit_test(a_hover_runs_whichever_way_it_is_told_each_frame),
        cmocka_unit_test(a_reversed_sequence_retraces_its_values_and_fires_nothing),
        cmocka_unit_test(completing_goes_to_the_end_with_every_callback),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
