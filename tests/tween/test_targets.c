/* Relative, additive and angular targets, punches and shakes, and what lies between plays. */
#include "billow/geometry.h"
#include "tween/fixture.h"

#include <math.h>

static blw_tween_desc additive(float* value, float by, double seconds) {
    blw_tween_desc desc = float_tween(value, by, seconds);
    desc.target.mode = BLW_TARGET_ADDITIVE;
    return desc;
}

static blw_tween_desc swinging(float* value, blw_tween_motion motion, uint32_t seed, double seconds) {
    blw_tween_desc desc = float_tween(value, 2, seconds);
    desc.motion = motion;
    desc.frequency = 7;
    desc.seed = seed;
    desc.auto_release = true;
    return desc;
}

FIXTURE_TEST(relative_targets_go_by_an_amount) {
    float x = 5;
    int32_t counts[] = {10, INT32_MAX - 1};
    const float half = sqrtf(0.5f);
    blw_quat rotation = {half, 0, 0, half};
    const blw_target_mode by = BLW_TARGET_RELATIVE;
    const blw_tween_target targets[] = {
        {blw_address(&x), .to = &(float){2}, .mode = by},
        {blw_address(&counts[0]), BLW_TYPE_INT, .to = &(int32_t){-4}, .mode = by},
        {blw_address(&counts[1]), BLW_TYPE_INT, .to = &(int32_t){9}, .mode = by},
        {blw_address(&rotation), BLW_TYPE_QUAT, .to = &(blw_quat){0, half, 0, half}, .mode = by}};
    const blw_sequence sequence = sequence_of((blw_sequence_desc){0});
    add(sequence, (blw_tween_desc){.targets = targets, .target_count = 4, .duration = SECOND}, blw_place_after(0));
    add(sequence, (blw_tween_desc){.targets = targets, .target_count = 3, .duration = SECOND}, blw_place_after(0));
    play_and_track(sequence);
    step(1.5);
    assert_value(x, 8);
    assert_int_equal(counts[0], 4);
    assert_int_equal(counts[1], INT32_MAX);
    assert_near(rotation.x + rotation.y + rotation.z + rotation.w, 2, 1e-6);
}

FIXTURE_TEST(angles_take_the_short_way_and_end_as_given) {
    float angles[] = {350, 10, 725};
    const blw_tween tween = start(
        (blw_tween_desc){.target = {blw_address(angles), BLW_TYPE_VEC3, .to = (float[]){10, 350, 15}, .period = 360},
                         .duration = SECOND});
    step(0.25);
    assert_memory_equal(angles, ((float[]){-5, 365, 7.5f}), sizeof angles);
    step(1);
    assert_memory_equal(angles, ((float[]){10, 350, 15}), sizeof angles);
    assert_ok(blw_tween_retarget(fixture.pool, fixture.driver, tween, (float[]){330, 30, 15}, &fixture.error),
              fixture.error);
    step(0.5);
    assert_memory_equal(angles, ((float[]){350, 10, 15}), sizeof angles);
}

FIXTURE_TEST(offsets_add_to_a_claimant_in_either_order_and_stay) {
    for (int order = 0; order < 2; order++) {
        float x = 0;
        if (order == 0) {
            start(float_tween(&x, 8, 8));
        }
        const blw_tween offset = start(additive(&x, 200, 2));
        start(additive(&x, 40, 4));
        if (order == 1) {
            start(float_tween(&x, 8, 8));
        }
        const float expected[] = {111, 222, 233, 244, 245, 246, 247, 248};
        for (size_t i = 0; i < COUNT_OF(expected); i++) {
            step(1);
            assert_value(x, expected[i]);
        }
        assert_ok(blw_tween_restart(fixture.pool, offset, &fixture.error), fixture.error);
        play_and_track(offset);
        step(2);
        assert_value(x, 448);
        assert_ok(blw_tween_set_reversed(fixture.pool, fixture.driver, offset, true, &fixture.error), fixture.error);
        step(1);
        assert_value(x, 348);
        assert_int_equal(blw_tween_release_owner(fixture.pool, 0), 3);
    }
}

FIXTURE_TEST(a_punch_is_a_fading_sine) {
    float x = 0.1f;
    start(swinging(&x, BLW_MOTION_PUNCH, 0, 1));
    for (int frame = 1; frame < 60; frame++) {
        step_frames(1);
        assert_near(x, 0.1 + 2 * sin(6.283185307179586 * 7 * frame / 60) * (1 - frame / 60.0), 2e-5);
    }
    step_frames(1);
    assert_value(x, 0.1f);
}

FIXTURE_TEST(a_shake_depends_on_its_seed_and_its_float_and_stays_in_bounds) {
    float values[3][2] = {{0}};
    for (uint32_t i = 0; i < 3; i++) {
        blw_tween_desc desc = swinging(values[i], BLW_MOTION_SHAKE, i / 2, 4);
        desc.target.type = BLW_TYPE_VEC2;
        desc.target.to = (const float[]){2, 2};
        start(desc);
    }
    float least = 0;
    float most = 0;
    for (int frame = 1; frame < 240; frame++) {
        const float before = values[0][0];
        step_frames(1);
        const float now = values[0][0];
        assert_true(now == values[1][0] && now != values[0][1] && now != values[2][0]);
        assert_true(fabsf(now) <= 2 * (1 - (float)frame / 240) && fabsf(now - before) <= 4 * 1.5f * 7 / 60);
        least = fminf(least, now);
        most = fmaxf(most, now);
    }
    assert_true(least < -0.7f && most > 0.7f);
}

FIXTURE_TEST(shakes_end_exactly_where_the_value_would_be_without_them) {
    float values[] = {0.1f, 0.1f, 0.1f, 0.1f};
    for (int frame = 0; frame < 150; frame++) {
        for (size_t i = 0; i < 3 && frame < 90 && frame % 7 == 0; i++) {
            start(swinging(&values[i], frame % 2 ? BLW_MOTION_SHAKE : BLW_MOTION_PUNCH, (uint32_t)frame, 0.9));
        }
        if (frame == 20) {
            start(float_tween(&values[1], 7.7f, 3));
            start(float_tween(&values[3], 7.7f, 3));
        }
        values[2] = frame == 50 ? 33.3f : values[2];
        step_frames(1);
        assert_true(frame != 60 || (values[0] != 0.1f && values[1] != values[3] && values[2] != 33.3f));
    }
    assert_value(values[0], 0.1f);
    assert_value(values[1], values[3]);
    assert_value(values[2], 33.3f);

    for (uint32_t seed = 0; seed < 9; seed++) {
        blw_tween_desc desc = swinging(&values[0], BLW_MOTION_SHAKE, seed, 1);
        desc.owner = 1;
        start(desc);
        step(0.2);
        assert_true(values[0] != 0.1f);
        assert_int_equal(blw_tween_stop_owner(fixture.pool, 1), 1);
        assert_value(values[0], 0.1f);
    }
}

TEST(a_bad_mode_is_refused_by_name) {
    fixture_open(&(blw_tween_pool_desc){.additive_capacity = 1}, 0);
    float values[4] = {0, 0, 0, 1};
    blw_tween_desc desc = additive(values, 1, 1);
    start(desc);
    start(desc);
    assert_refused(additive(&values[1], 1, 1), BLW_ERROR_FULL, "additive_capacity");
    desc.target.period = 360;
    assert_refused(desc, BLW_ERROR_ARGUMENT, "only absolute floats");
    desc.target.period = -1;
    assert_refused(desc, BLW_ERROR_ARGUMENT, "period is -1");
    desc.target.type = BLW_TYPE_INT;
    assert_refused(desc, BLW_ERROR_ARGUMENT, "cannot be additive");
    desc.target.mode = (blw_target_mode)3;
    assert_refused(desc, BLW_ERROR_ARGUMENT, "no mode");
    desc = swinging(values, BLW_MOTION_PUNCH, 0, 1);
    desc.target.from = values;
    assert_refused(desc, BLW_ERROR_ARGUMENT, "from is given");
    assert_refused((blw_tween_desc){.repeat_delay = -1}, BLW_ERROR_ARGUMENT, "desc.repeat_delay");
    assert_refused((blw_tween_desc){.plays = 3, .repeat_delay = INT64_MAX}, BLW_ERROR_LIMIT, "2^48");
    assert_refused((blw_tween_desc){.plays = 3, .repeat_delay = INT64_C(1) << 47}, BLW_ERROR_LIMIT, "2^48");
    fixture_close();
}

FIXTURE_TEST(a_repeat_delay_holds_each_end_and_each_play_calls_back) {
    float x = 0;
    blw_tween_desc desc = float_tween(&x, 2, 2);
    desc.plays = 3;
    desc.yoyo = true;
    desc.repeat_delay = 2 * SECOND;
    desc.on_play_end = log_callback;
    desc.on_end = log_end;
    desc.user = "|";
    assert_int_equal(blw_tween_length(fixture.pool, start(desc)), 10 * SECOND);
    const float expected[] = {1, 2, 2, 2, 1, 0, 0, 0, 1, 2};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        step(1);
        log_text(".");
        assert_value(x, expected[i]);
    }
    assert_log(".|....|....|C.");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(relative_targets_go_by_an_amount),
        cmocka_unit_test(angles_take_the_short_way_and_end_as_given),
        cmocka_unit_test(offsets_add_to_a_claimant_in_either_order_and_stay),
        cmocka_unit_test(a_punch_is_a_fading_sine),
        cmocka_unit_test(a_shake_depends_on_its_seed_and_its_float_and_stays_in_bounds),
        cmocka_unit_test(shakes_end_exactly_where_the_value_would_be_without_them),
        cmocka_unit_test(a_bad_mode_is_refused_by_name),
        cmocka_unit_test(a_repeat_delay_holds_each_end_and_each_play_calls_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
