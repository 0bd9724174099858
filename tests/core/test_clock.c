#include "billow/clock.h"
#include "support/heap.h"
#include "support/test.h"

#include <math.h>

static blw_error error;

static blw_clock* make_clock(double step_seconds) {
    blw_clock* clock = NULL;
    assert_ok(blw_clock_create(NULL, &(blw_clock_desc){.step = blw_seconds(step_seconds)}, &clock, &error), error);
    return clock;
}

static blw_clock_frame advance(blw_clock* clock, double seconds) {
    blw_clock_frame frame;
    assert_ok(blw_clock_advance(clock, blw_seconds(seconds), &frame, &error), error);
    return frame;
}

TEST(the_scale_changes_the_number_of_steps_and_not_their_length) {
    blw_clock* clock = make_clock(0.125);
    for (uint32_t steps = 1; steps <= 4; steps *= 2) {
        assert_ok(blw_clock_set_scale(clock, steps / 2.0, &error), error);
        const blw_clock_frame frame = advance(clock, 0.25);
        assert_int_equal(frame.steps, steps);
        assert_int_equal(frame.step, blw_seconds(0.125));
    }
    assert_int_equal(blw_clock_step_count(clock), 7);
    assert_int_equal(blw_clock_now(clock), blw_seconds(0.875));
    blw_clock_destroy(clock);
}

TEST(a_pause_keeps_the_scale_and_the_alpha) {
    blw_clock* clock = make_clock(0.1);
    assert_ok(blw_clock_set_scale(clock, 2, &error), error);
    assert_near(advance(clock, 0.0125).alpha, 0.25, 0);
    blw_clock_set_paused(clock, true);
    assert_int_equal(advance(clock, 3).steps, 0);
    assert_true(blw_clock_is_paused(clock) && blw_clock_scale(clock) == 2 && blw_clock_alpha(clock) == 0.25f);
    blw_clock_set_paused(clock, false);
    assert_int_equal(advance(clock, 0.0875).steps, 2);
    blw_clock_destroy(clock);
}

TEST(steps_past_the_cap_are_dropped_and_the_fraction_is_kept) {
    blw_clock* clock = make_clock(0.1);
    const blw_clock_frame frame = advance(clock, 1.05);
    assert_int_equal(frame.steps, 5);
    assert_int_equal(frame.dropped, blw_seconds(0.5));
    assert_near(frame.alpha, 0.5, 0);
    assert_int_equal(advance(clock, 0.05).steps, 1);
    assert_int_equal(blw_clock_now(clock), blw_seconds(0.6));
    blw_clock_destroy(clock);
}

TEST(a_recorded_frame_is_exact_whatever_time_passed) {
    const struct {
        double fps;
        int frames;
    } cases[] = {{20, 160}, {11, 88}, {1, 8}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        blw_clock* clock = make_clock(0);
        assert_ok(blw_clock_set_recording(clock, cases[i].fps, &error), error);
        for (int frame = 0; frame < cases[i].frames; frame++) {
            assert_int_equal(advance(clock, frame % 3).dropped, 0);
        }
        assert_int_equal(blw_clock_now(clock), blw_seconds(8));
        assert_near(blw_clock_alpha(clock), 0, 0);
        assert_ok(blw_clock_set_recording(clock, 0, &error), error);
        assert_int_equal(advance(clock, 0.05).steps, 3);
        blw_clock_destroy(clock);
    }
}

TEST(extreme_times_neither_overflow_nor_bring_alpha_to_one) {
    blw_clock* clock = make_clock(1e11);
    blw_clock_frame frame;
    assert_ok(blw_clock_advance(clock, blw_seconds(1e11) - 1, &frame, &error), error);
    assert_true(frame.steps == 0 && frame.alpha < 1);
    assert_ok(blw_clock_set_scale(clock, 1e300, &error), error);
    assert_int_equal(advance(clock, 1).steps, 5);
    assert_int_equal(advance(clock, 1).steps, 0);
    blw_clock_destroy(clock);
}

TEST(a_restore_brings_back_the_time_and_the_settings) {
    blw_clock* clock = make_clock(0.1);
    unsigned char snapshot[256];
    advance(clock, 0.25);
    const uint64_t hash = blw_clock_hash(clock);
    assert_ok(blw_clock_save(clock, snapshot, blw_clock_snapshot_size(clock), &error), error);
    assert_ok(blw_clock_set_scale(clock, 3, &error), error);
    advance(clock, 0.11);
    blw_clock_set_paused(clock, true);
    assert_true(blw_clock_hash(clock) != hash);
    assert_ok(blw_clock_restore(clock, snapshot, sizeof snapshot, &error), error);
    assert_true(blw_clock_hash(clock) == hash);
    assert_int_equal(advance(clock, 0.15).steps, 2);
    blw_clock_destroy(clock);
}

static blw_result create_and_destroy(const blw_context* context, void* desc, blw_error* failure) {
    blw_clock* clock = NULL;
    const blw_result result = blw_clock_create(context, desc, &clock, failure);
    blw_clock_destroy(clock);
    return result;
}

TEST(bad_input_is_refused_and_changes_nothing) {
    blw_clock* clock = make_clock(0.1);
    const double bad[] = {-1, NAN, INFINITY};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_fails(blw_clock_set_scale(clock, bad[i], &error), error, BLW_ERROR_ARGUMENT, "scale");
        assert_fails(blw_clock_set_recording(clock, bad[i], &error), error, BLW_ERROR_ARGUMENT, "fps");
    }
    blw_clock_frame frame;
    assert_fails(blw_clock_advance(clock, -1, &frame, &error), error, BLW_ERROR_ARGUMENT, "elapsed");
    assert_fails(blw_clock_advance(clock, 1, NULL, &error), error, BLW_ERROR_ARGUMENT, "frame");
    assert_int_equal(advance(clock, 0.2).steps, 2);
    blw_clock_destroy(clock);
    assert_fails(create_and_destroy(NULL, &(blw_clock_desc){.step = -1}, &error), error, BLW_ERROR_ARGUMENT, "step");
    assert_survives_every_failed_allocation(create_and_destroy, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_scale_changes_the_number_of_steps_and_not_their_length),
        cmocka_unit_test(a_pause_keeps_the_scale_and_the_alpha),
        cmocka_unit_test(steps_past_the_cap_are_dropped_and_the_fraction_is_kept),
        cmocka_unit_test(a_recorded_frame_is_exact_whatever_time_passed),
        cmocka_unit_test(extreme_times_neither_overflow_nor_bring_alpha_to_one),
        cmocka_unit_test(a_restore_brings_back_the_time_and_the_settings),
        cmocka_unit_test(bad_input_is_refused_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
