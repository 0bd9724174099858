/* The batch call for springs, and tweens that are springs, against a numerical solution in double. */
#include "billow/spring.h"
#include "support/harness.h"
#include "tween/fixture.h"

#include <math.h>

#define TURN 6.283185307179586

typedef struct motion {
    double value;
    double velocity;
} motion;

static motion slope_at(motion at, motion towards, double by, double rate, double damping) {
    const double velocity = at.velocity + towards.velocity * by;
    return (motion){velocity, -rate * rate * (at.value + towards.value * by) - 2 * damping * rate * velocity};
}

/* Runge and Kutta's fourth-order method, for a target of 0. */
static motion integrate(motion at, double frequency, double damping, double seconds) {
    const double rate = TURN * frequency;
    const int steps = 20 + (int)(seconds * rate * (1 + damping) * 40);
    const double h = seconds / steps;
    for (int i = 0; i < steps; i++) {
        const motion a = slope_at(at, at, 0, rate, damping);
        const motion b = slope_at(at, a, h / 2, rate, damping);
        const motion c = slope_at(at, b, h / 2, rate, damping);
        const motion d = slope_at(at, c, h, rate, damping);
        at.value += h / 6 * (a.value + 2 * b.value + 2 * c.value + d.value);
        at.velocity += h / 6 * (a.velocity + 2 * b.velocity + 2 * c.velocity + d.velocity);
    }
    return at;
}

static blw_spring* spring_of(const blw_context* context, float frequency, float damping) {
    blw_spring* spring;
    blw_error error;
    assert_ok(blw_spring_create(context, &(blw_spring_desc){frequency, damping}, &spring, &error), error);
    return spring;
}

static void evaluate(const blw_spring* spring, blw_spring_batch batch) {
    blw_error error;
    assert_ok(blw_spring_evaluate(spring, &batch, &error), error);
}

TEST(springs_follow_their_equation_at_every_damping) {
    static const float dampings[] = {0, 0.01f, 0.3f, 0.9f, 0.9999f, 1, 1.0000001f, 1.001f, 2, 30};
    blw_spring* spring = spring_of(NULL, 1, 1);
    random_source random = {1};
    for (int round = 0; round < 500; round++) {
        const float frequency = random_float(&random, 0.1f, 20);
        const float damping = dampings[(size_t)round % COUNT_OF(dampings)];
        const double rate = TURN * frequency;
        const double cycles = pow(10, random_float(&random, -4, 1));
        const blw_time now = blw_seconds(cycles / frequency);
        const float start[] = {random_float(&random, -1, 1), random_float(&random, -1, 1) * (float)rate};
        float end[2];
        evaluate(spring, (blw_spring_batch){.now = now + 77,
                                            .started = &(blw_time){77},
                                            .count = 1,
                                            .targets = &(float){0},
                                            .values = &start[0],
                                            .velocities = &start[1],
                                            .frequencies = &frequency,
                                            .dampings = &damping,
                                            .new_values = &end[0],
                                            .new_velocities = &end[1]});
        const motion expected = integrate((motion){start[0], start[1]}, frequency, damping, (double)now / SECOND);
        const double tolerance = 1e-6 * (1 + cycles) * hypot(start[0], start[1] / rate);
        assert_near(end[0], expected.value, tolerance);
        assert_near(end[1] / rate, expected.velocity / rate, tolerance);
    }
    blw_spring_destroy(spring);
}

TEST(steps_in_place_add_up_and_come_to_rest) {
    blw_spring* spring = spring_of(NULL, 2, 0.4f);
    float values[] = {1, -2};
    float velocities[2] = {0};
    const blw_spring_batch batch = {.now = FRAME,
                                    .count = 1,
                                    .components = 2,
                                    .targets = (float[]){0, 3},
                                    .values = values,
                                    .velocities = velocities,
                                    .new_values = values,
                                    .new_velocities = velocities};
    for (int i = 0; i < 30; i++) {
        evaluate(spring, batch);
    }
    const double left = integrate((motion){1, 0}, 2, 0.4f, 0.5).value;
    assert_near(values[0], left, 1e-5);
    assert_near(values[1], 3 - 5 * left, 1e-5);
    for (int i = 0; i < 1000; i++) {
        evaluate(spring, batch);
    }
    assert_true(fabsf(values[0]) < 1e-15f && fpclassify(values[0]) != FP_SUBNORMAL);
    assert_near(values[1], 3, 1e-5);
    blw_spring_destroy(spring);
}

static float value_at(const blw_spring* spring, blw_time now, blw_time started) {
    float value = 1;
    evaluate(spring, (blw_spring_batch){.now = now,
                                        .started = &started,
                                        .count = 1,
                                        .targets = &(float){0},
                                        .values = &value,
                                        .new_values = &value});
    return value;
}

TEST(a_start_may_be_any_time_however_far_from_now) {
    blw_spring* spring = spring_of(NULL, 0.001f, 1000);
    const double seconds = 20 * 86400.0;
    const double slow_rate = TURN * 0.001 / (1000 + sqrt(1000.0 * 1000 - 1));
    assert_near(value_at(spring, blw_seconds(seconds), 0), exp(-slow_rate * seconds), 1e-6);
    assert_value(value_at(spring, SECOND, INT64_MIN), 0);
    assert_value(value_at(spring, INT64_MAX, INT64_MIN), 0);
    assert_value(value_at(spring, -SECOND, INT64_MIN), 0);
    assert_value(value_at(spring, -SECOND, INT64_MAX), 1);
    assert_value(value_at(spring, INT64_MIN, INT64_MAX), 1);
    assert_value(value_at(spring, -SECOND, -1), 1);
    blw_spring_destroy(spring);
}

static float wild_float(random_source* random, float low, float high) {
    static const float wild[] = {NAN, INFINITY, -INFINITY, 0, 1e-40f, -1e30f, 1e30f, 3e38f, 1e-20f};
    return random_below(random, 6) == 0 ? wild[random_below(random, COUNT_OF(wild))] : random_float(random, low, high);
}

static harness_array wild_floats(harness_run* run, size_t components, float low, float high) {
    const harness_array array = harness_input(run, components * sizeof(float), _Alignof(float));
    for (size_t i = 0; i < run->count * components; i++) {
        ((float*)harness_at(array, i / components))[i % components] = wild_float(&run->random, low, high);
    }
    return array;
}

static void run_wild_springs(harness_run* run) {
    const size_t components = run->count % 2 == 0 ? 1 : 1 + run->count / 2 % 4;
    const harness_array inputs[] = {wild_floats(run, components, -9, 9), wild_floats(run, components, -9, 9),
                                    wild_floats(run, components, -9, 9), wild_floats(run, 1, 0, 9),
                                    wild_floats(run, 1, 0, 2)};
    const harness_array started = harness_input(run, sizeof(blw_time), _Alignof(blw_time));
    for (size_t i = 0; i < run->count; i++) {
        const blw_time bound = INT64_C(1) << (random_below(&run->random, 4) == 0 ? random_below(&run->random, 62) : 24);
        *(blw_time*)harness_at(started, i) = random_between(&run->random, -bound, bound / 8);
    }
    const harness_array values = harness_output(run, components * sizeof(float), _Alignof(float));
    const harness_array velocities = harness_output(run, components * sizeof(float), _Alignof(float));
    blw_spring* spring = spring_of(run->context, 1, 1);
    blw_spring_batch batch = {.started = started.data,
                              .started_stride = started.stride,
                              .components = components,
                              .targets = inputs[0].data,
                              .targets_stride = inputs[0].stride,
                              .values = inputs[1].data,
                              .values_stride = inputs[1].stride,
                              .velocities = inputs[2].data,
                              .velocities_stride = inputs[2].stride,
                              .frequencies = inputs[3].data,
                              .frequencies_stride = inputs[3].stride,
                              .dampings = inputs[4].data,
                              .dampings_stride = inputs[4].stride,
                              .new_values = values.data,
                              .new_values_stride = values.stride,
                              .new_velocities = velocities.data,
                              .new_velocities_stride = velocities.stride};
    while (harness_next_range(run, &batch.first, &batch.count)) {
        evaluate(spring, batch);
    }
    for (size_t i = 0; i < run->count; i++) {
        assert_true(isfinite(*(float*)harness_at(values, i)) && isfinite(*(float*)harness_at(velocities, i)));
    }
    blw_spring_destroy(spring);
}

TEST(wild_springs_are_finite_and_alike_on_every_backend) {
    harness_check((harness_case){.run = run_wild_springs});
}

static blw_result build_spring(const blw_context* context, void* user, blw_error* error) {
    blw_spring* spring;
    const blw_result result = blw_spring_create(context, user, &spring, error);
    blw_spring_destroy(spring);
    return result;
}

TEST(a_bad_spring_or_batch_is_refused_by_name) {
    blw_error error;
    assert_survives_every_failed_allocation(build_spring, &(blw_spring_desc){.frequency = 1});
    assert_fails(build_spring(NULL, &(blw_spring_desc){0}, &error), error, BLW_ERROR_ARGUMENT, "desc.frequency");
    assert_fails(build_spring(NULL, &(blw_spring_desc){1, -1}, &error), error, BLW_ERROR_ARGUMENT, "desc.damping");
    blw_spring* spring = spring_of(NULL, 1, 0);
    assert_fails(blw_spring_evaluate(spring, &(blw_spring_batch){.count = 1}, &error), error, BLW_ERROR_ARGUMENT,
                 "batch.targets");
    assert_fails(blw_spring_evaluate(spring, &(blw_spring_batch){.components = 5}, &error), error, BLW_ERROR_ARGUMENT,
                 "batch.components");
    blw_spring_destroy(spring);
}

static blw_tween start_spring(float* value, float to, float frequency, float damping) {
    blw_tween_desc desc = float_tween(value, to, 0);
    desc.motion = BLW_MOTION_SPRING;
    desc.frequency = frequency;
    desc.damping = damping;
    return start(desc);
}

FIXTURE_TEST(a_spring_tween_follows_the_equation_and_finishes_once_settled) {
    static const float dampings[] = {0.2f, 1, 3};
    for (size_t i = 0; i < COUNT_OF(dampings); i++) {
        float x = 1;
        const blw_tween tween = start_spring(&x, 0, 2, dampings[i]);
        motion expected = {1, 0};
        while (state_of(tween) == BLW_PLAYER_RUNNING) {
            assert_near(x, expected.value, 3e-6);
            step_frames(1);
            expected = integrate(expected, 2, dampings[i], 1.0 / 60);
        }
        assert_value(x, 0);
        assert_near(expected.value, 0, 1e-4);
        blw_tween_release(fixture.pool, tween);
    }
}

FIXTURE_TEST(a_spring_that_is_retargeted_every_frame_is_still_one_spring) {
    float x = 0;
    const blw_tween tween = start_spring(&x, 0, 1.5f, 0.5f);
    motion expected = {0, 0};
    for (int frame = 0; frame < 200; frame++) {
        const float target = frame < 100 ? sinf((float)frame / 10) : 2;
        assert_ok(blw_tween_retarget(fixture.pool, fixture.driver, tween, &target, &fixture.error), fixture.error);
        step_frames(1);
        expected = integrate((motion){expected.value - target, expected.velocity}, 1.5, 0.5, 1.0 / 60);
        expected.value += target;
        assert_near(x, expected.value, 2e-5);
    }
}

FIXTURE_TEST(a_bad_motion_is_refused_by_name) {
    float x = 0;
    assert_fails(blw_tween_set_reversed(fixture.pool, NULL, start_spring(&x, 1, 1, 1), true, &fixture.error),
                 fixture.error, BLW_ERROR_ARGUMENT, "retarget it");
    const blw_tween_motion spring = BLW_MOTION_SPRING;
    assert_refused((blw_tween_desc){.motion = spring}, BLW_ERROR_ARGUMENT, "desc.frequency");
    assert_refused((blw_tween_desc){.motion = spring, .frequency = 1, .duration = 1}, BLW_ERROR_ARGUMENT,
                   "desc.duration");
    assert_refused((blw_tween_desc){.motion = spring, .frequency = 1, .easing = &blw_ease_in}, BLW_ERROR_ARGUMENT,
                   "easing");
    assert_refused((blw_tween_desc){.frequency = 1}, BLW_ERROR_ARGUMENT, "desc.frequency");
    assert_refused((blw_tween_desc){.damping = 1}, BLW_ERROR_ARGUMENT, "desc.damping");
    assert_refused((blw_tween_desc){.motion = (blw_tween_motion)4}, BLW_ERROR_ARGUMENT, "no motion");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(springs_follow_their_equation_at_every_damping),
        cmocka_unit_test(steps_in_place_add_up_and_come_to_rest),
        cmocka_unit_test(a_start_may_be_any_time_however_far_from_now),
        cmocka_unit_test(wild_springs_are_finite_and_alike_on_every_backend),
        cmocka_unit_test(a_bad_spring_or_batch_is_refused_by_name),
        cmocka_unit_test(a_spring_tween_follows_the_equation_and_finishes_once_settled),
        cmocka_unit_test(a_spring_that_is_retargeted_every_frame_is_still_one_spring),
        cmocka_unit_test(a_bad_motion_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
