#include "billow/geometry.h"
#include "tween/fixture.h"

#include <math.h>

FIXTURE_TEST(a_tween_finishes_on_the_advance_that_reaches_its_end) {
    float x = 0;
    blw_tween_desc desc = float_tween(&x, 10, 1);
    desc.on_complete = log_callback;
    desc.user = "done";
    const blw_tween tween = start(desc);
    for (int i = 1; i <= 4; i++) {
        assert_int_equal(state_of(tween), BLW_PLAYER_RUNNING);
        assert_log("");
        step(0.25);
        assert_value(x, 2.5 * i);
    }
    assert_int_equal(state_of(tween), BLW_PLAYER_FINISHED);
    step(1);
    assert_log("done");
    assert_int_equal(blw_tween_time(fixture.pool, tween), SECOND);
}

FIXTURE_TEST(the_ends_are_exact_under_every_easing) {
    for (size_t i = 0; blw_easing_name(i) != NULL; i++) {
        blw_easing easing;
        assert_ok(blw_easing_find(blw_easing_name(i), &easing, &fixture.error), fixture.error);
        float x = 1e8f;
        int32_t count = 0;
        const blw_tween_target targets[] = {{.destination = blw_address(&x), .to = &(float){1}},
                                            {blw_address(&count), BLW_TYPE_INT, .to = &(int32_t){-369}}};
        const blw_tween tween =
            start((blw_tween_desc){.targets = targets, .target_count = 2, .easing = &easing, .duration = SECOND});
        step(0.7);
        step(0.7);
        assert_value(x, 1);
        assert_int_equal(count, -369);
        seek(tween, 0);
        assert_value(x, 1e8);
        blw_tween_release(fixture.pool, tween);
    }
}

FIXTURE_TEST(a_tween_follows_its_easing) {
    const blw_easing stairs = blw_easing_steps(5, BLW_JUMP_END);
    const blw_easing* easings[] = {&blw_ease_in_out, &blw_ease_elastic_out, &blw_ease_bounce_in, &stairs};
    float values[COUNT_OF(easings)] = {0};
    for (size_t i = 0; i < COUNT_OF(easings); i++) {
        blw_tween_desc desc = float_tween(&values[i], 1, 1);
        desc.easing = easings[i];
        start(desc);
    }
    for (int n = 1; n <= 1000; n++) {
        step(0.001);
        for (size_t i = 0; i < COUNT_OF(easings); i++) {
            assert_near(values[i], blw_easing_evaluate(easings[i], n / 1000.0), 1e-5);
        }
    }
}

FIXTURE_TEST(vectors_blend_and_ints_round_away_from_the_start) {
    blw_vec2 two = {0, 4};
    blw_vec3 three = {0};
    blw_vec4 four = {0};
    int32_t ints[] = {0, 3, INT32_MIN};
    const blw_tween_target targets[] = {
        {blw_address(&two), BLW_TYPE_VEC2, .to = &(blw_vec2){2, 0}},
        {blw_address(&three), BLW_TYPE_VEC3, .to = &(blw_vec3){2, 4, 6}, .from = &(blw_vec3){10, 10, 10}},
        {blw_address(&four), BLW_TYPE_VEC4, .to = &(blw_vec4){2, 4, 6, 8}},
        {blw_address(&ints[0]), BLW_TYPE_INT, .to = &(int32_t){3}},
        {blw_address(&ints[1]), BLW_TYPE_INT, .to = &(int32_t){0}}};
    start((blw_tween_desc){.targets = targets, .target_count = COUNT_OF(targets), .duration = SECOND});
    start((blw_tween_desc){.target = {blw_address(&ints[2]), BLW_TYPE_INT, .to = &(int32_t){INT32_MAX}},
                           .easing = &blw_ease_back_out,
                           .duration = SECOND});
    step(0.25);
    step(0.25);
    assert_memory_equal(&two, (&(blw_vec2){1, 2}), sizeof two);
    assert_memory_equal(&three, (&(blw_vec3){6, 7, 8}), sizeof three);
    assert_memory_equal(&four, (&(blw_vec4){1, 2, 3, 4}), sizeof four);
    assert_memory_equal(ints, ((int32_t[]){2, 1, INT32_MAX}), sizeof ints);
}

FIXTURE_TEST(a_rotation_turns_evenly_the_short_way) {
    const double half_turn = 179.0 / 360.0 * 3.141592653589793;
    const blw_quat far_side = {0, 0, -3 * (float)sin(half_turn), -3 * (float)cos(half_turn)};
    blw_quat turning = {0, 0, 0, 1};
    blw_quat still = {0, 0.6f, 0, 0.8f};
    const blw_tween_target targets[] = {{blw_address(&turning), BLW_TYPE_QUAT, .to = &far_side},
                                        {blw_address(&still), BLW_TYPE_QUAT, .to = &(blw_quat){0, -0.6f, 0, -0.8f}}};
    start((blw_tween_desc){.targets = targets, .target_count = 2, .duration = SECOND});
    for (int i = 1; i < 10; i++) {
        step(0.1);
        assert_near(turning.z, sin(half_turn * i / 10), 1e-6);
        assert_near(turning.w, cos(half_turn * i / 10), 1e-6);
        assert_near(still.y, 0.6, 1e-6);
    }
    step(0.1);
    assert_near(turning.z, far_side.z / 3, 1e-6);
    assert_value(still.w, -0.8f);
}

FIXTURE_TEST(yoyo_mirrors_time_and_plays_add_up) {
    float x = 0;
    float y = 0;
    blw_tween_desc desc = float_tween(&x, 10, 1);
    desc.yoyo = true;
    const blw_tween yoyo = start(desc);
    desc = float_tween(&y, 10, 1);
    desc.plays = 3;
    const blw_tween thrice = start(desc);
    step(0.99);
    assert_near(x, 9.9, 1e-5);
    step(0.01);
    assert_value(x, 10);
    step(0.01);
    assert_near(x, 9.9, 1e-5);
    assert_near(y, 0.1, 1e-6);
    step(1.98);
    assert_value(x, 0);
    assert_int_equal(state_of(yoyo), BLW_PLAYER_FINISHED);
    assert_int_equal(state_of(thrice), BLW_PLAYER_RUNNING);
    step(0.01);
    assert_int_equal(state_of(thrice), BLW_PLAYER_FINISHED);
    assert_value(y, 10);
}

FIXTURE_TEST(an_endless_tween_is_as_precise_after_sixty_years) {
    float x = 0;
    blw_tween_desc desc = float_tween(&x, 10, 1);
    desc.plays = BLW_TWEEN_ENDLESS;
    const blw_tween tween = start(desc);
    step(60 * 365 * 86400.0);
    step(0.25);
    assert_value(x, 2.5);
    for (int i = 0; i < 3; i++) {
        assert_ok(blw_driver_step(fixture.driver, INT64_MAX, &fixture.error), fixture.error);
    }
    assert_int_equal(state_of(tween), BLW_PLAYER_RUNNING);
    assert_int_equal(blw_tween_length(fixture.pool, tween), INT64_MAX);
}

FIXTURE_TEST(a_zero_duration_sets_the_end_once_the_delay_is_over) {
    float x = 5;
    blw_tween_desc desc = float_tween(&x, 10, 0);
    desc.target.from = &(float){1};
    desc.delay = SECOND;
    const blw_tween tween = start(desc);
    assert_value(x, 5);
    step(0.99);
    assert_value(x, 1);
    step(0.01);
    assert_value(x, 10);
    assert_int_equal(state_of(tween), BLW_PLAYER_FINISHED);
}

FIXTURE_TEST(a_change_of_speed_does_not_jump) {
    float x = 0;
    blw_tween_desc desc = float_tween(&x, 8, 8);
    desc.speed = 2;
    const blw_tween tween = start(desc);
    const float speeds[] = {2, 1, 0, 0.5f};
    const float expected[] = {4, 6, 6, 7};
    for (size_t i = 0; i < COUNT_OF(speeds); i++) {
        assert_ok(blw_tween_set_speed(fixture.pool, tween, speeds[i], &fixture.error), fixture.error);
        assert_value(blw_tween_speed(fixture.pool, tween), speeds[i]);
        step(1);
        step(1);
        assert_value(x, expected[i]);
    }
    assert_fails(blw_tween_set_speed(fixture.pool, tween, -1, &fixture.error), fixture.error, BLW_ERROR_ARGUMENT,
                 "speed");
}

FIXTURE_TEST(play_captures_and_resume_revives) {
    float x = 0;
    const blw_tween tween = create(float_tween(&x, 10, 4));
    blw_driver_track(fixture.driver, blw_tween_player(fixture.pool, tween), NULL);
    step(1);
    assert_int_equal(state_of(tween), BLW_PLAYER_IDLE);
    assert_false(blw_tween_resume(fixture.pool, tween) || blw_tween_pause(fixture.pool, tween));
    x = 2;
    play_and_track(tween);
    step(1);
    assert_value(x, 4);
    assert_true(blw_tween_pause(fixture.pool, tween));
    play_and_track(tween);
    step(1);
    assert_int_equal(state_of(tween), BLW_PLAYER_PAUSED);
    assert_value(x, 4);
    assert_true(blw_tween_resume(fixture.pool, tween));
    step(1);
    assert_value(x, 6);
    assert_true(blw_tween_stop(fixture.pool, tween));
    play_and_track(tween);
    step(1);
    assert_int_equal(state_of(tween), BLW_PLAYER_STOPPED);
    assert_value(x, 6);
}

FIXTURE_TEST(restart_begins_any_state_again_from_the_same_start) {
    for (int state = BLW_PLAYER_IDLE; state <= BLW_PLAYER_STOPPED; state++) {
        float x = 2;
        const blw_tween tween = create(float_tween(&x, 10, 4));
        if (state != BLW_PLAYER_IDLE) {
            play_and_track(tween);
            step(state == BLW_PLAYER_FINISHED ? 4.5 : 3);
        }
        assert_true(state != BLW_PLAYER_PAUSED || blw_tween_pause(fixture.pool, tween));
        assert_true(state != BLW_PLAYER_STOPPED || blw_tween_stop(fixture.pool, tween));
        assert_int_equal(state_of(tween), state);
        assert_ok(blw_tween_restart(fixture.pool, tween, &fixture.error), fixture.error);
        assert_ok(blw_tween_advance(fixture.pool, tween, SECOND, &fixture.error), fixture.error);
        assert_value(x, 4);
        blw_tween_release(fixture.pool, tween);
    }
}

FIXTURE_TEST(seek_writes_in_every_state_and_calls_nothing) {
    float x = 0;
    blw_tween_desc desc = float_tween(&x, 10, 1);
    desc.on_complete = log_callback;
    desc.user = "done";
    const blw_tween tween = create(desc);
    seek(tween, 5);
    assert_value(x, 10);
    seek(tween, 0.5);
    assert_int_equal(state_of(tween), BLW_PLAYER_IDLE);
    play_and_track(tween);
    step(0.25);
    assert_value(x, 7.5);
    assert_log("");
    step(0.25);
    assert_log("done");
    seek(tween, 0.25);
    assert_value(x, 2.5);
    assert_int_equal(state_of(tween), BLW_PLAYER_FINISHED);
    blw_tween_stop(fixture.pool, tween);
    seek(tween, -3);
    assert_value(x, 0);
    assert_log("");
}

FIXTURE_TEST(the_latest_claim_wins_and_the_loser_keeps_the_rest) {
    blw_vec2 position = {0};
    const blw_tween both = start((blw_tween_desc){
        .target = {blw_address(&position), BLW_TYPE_VEC2, .to = &(blw_vec2){8, 8}}, .duration = 8 * SECOND});
    step(1);
    step(1);
    const blw_tween thief = create(float_tween(&position.y, -6, 8));
    assert_ok(blw_tween_play(fixture.pool, thief, &fixture.error), fixture.error);
    assert_ok(blw_tween_advance(fixture.pool, thief, SECOND, &fixture.error), fixture.error);
    step(1);
    seek(both, 4);
    assert_value(position.x, 4);
    assert_value(position.y, 1);
    blw_tween_stop(fixture.pool, thief);
    step(1);
    assert_value(position.y, 1);
    assert_ok(blw_tween_restart(fixture.pool, both, &fixture.error), fixture.error);
    step(3);
    assert_value(position.y, 3);
}

static uint64_t claimant_of(float* value) {
    return blw_tween_claimant(fixture.pool, blw_address(value), BLW_TYPE_FLOAT).id;
}

FIXTURE_TEST(stopping_and_releasing_free_claims_and_finishing_does_not) {
    float x = 0;
    const blw_tween older = start(float_tween(&x, 4, 1));
    step(1);
    assert_int_equal(claimant_of(&x), older.id);
    for (int release = 0; release < 2; release++) {
        const blw_tween newer = start(float_tween(&x, 9, 1));
        step(1);
        seek(older, 0.5);
        assert_value(x, 9);
        assert_true(release ? blw_tween_release(fixture.pool, newer) : blw_tween_stop(fixture.pool, newer));
        assert_int_equal(claimant_of(&x), 0);
        seek(older, 0.5);
        assert_value(x, 2);
    }
}

typedef struct column {
    blw_vec2* rows[2];
    int calls;
} column;

static void* find_row(void* data, uint64_t key) {
    column* rows = data;
    rows->calls++;
    return rows->rows[key];
}

FIXTURE_TEST(a_resolver_is_asked_every_step_until_it_gives_null) {
    blw_vec2 first = {0};
    blw_vec2 moved = {0};
    blw_vec2 other = {0};
    column rows = {{&first, &other}, 0};
    const blw_vec2 to = {4, 8};
    const blw_tween_target targets[] = {{blw_resolved(find_row, &rows, 0), BLW_TYPE_VEC2, .to = &to},
                                        {blw_resolved(find_row, &rows, 1), BLW_TYPE_VEC2, .to = &to}};
    start((blw_tween_desc){.targets = targets, .target_count = 2, .duration = 4 * SECOND});
    step(1);
    rows = (column){{&moved, &other}, 0};
    step(1);
    assert_int_equal(rows.calls, 2);
    assert_value(first.y, 2);
    assert_value(moved.y, 4);
    rows.rows[0] = NULL;
    step(1);
    rows.rows[0] = &moved;
    step(1);
    assert_value(moved.y, 4);
    assert_value(other.y, 8);
    assert_int_equal(blw_tween_claimant(fixture.pool, targets[0].destination, BLW_TYPE_VEC2).id, 0);
}

FIXTURE_TEST(a_tween_whose_only_row_is_gone_runs_on_without_it) {
    blw_vec2 row = {0};
    column rows = {{&row}, 0};
    const blw_tween tween = start((blw_tween_desc){
        .target = {blw_resolved(find_row, &rows, 0), BLW_TYPE_VEC2, .to = &(blw_vec2){8, 16}}, .duration = 8 * SECOND});
    step(1);
    step(1);
    rows = (column){{NULL}, 0};
    step(1);
    rows.rows[0] = &row;
    step(1);
    assert_int_equal(blw_tween_time(fixture.pool, tween), 4 * SECOND);
    assert_ok(blw_tween_restart(fixture.pool, tween, &fixture.error), fixture.error);
    step(8);
    assert_int_equal(rows.calls, 1);
    assert_memory_equal(&row, (&(blw_vec2){2, 4}), sizeof row);
}

FIXTURE_TEST(a_destination_that_holds_no_number_starts_at_the_end) {
    float x = NAN;
    start(float_tween(&x, 3, 1));
    step(0.5);
    assert_value(x, 3);
}

FIXTURE_TEST(a_tween_lives_until_released_and_a_stale_handle_is_harmless) {
    float values[3] = {0};
    const blw_tween kept = start(float_tween(&values[0], 1, 1));
    blw_tween_desc desc = float_tween(&values[1], 1, 1);
    desc.auto_release = true;
    const blw_tween stale = start(desc);
    step(1);
    assert_int_equal(state_of(kept), BLW_PLAYER_FINISHED);
    assert_true(blw_tween_stop(fixture.pool, start(desc)));
    assert_int_equal(blw_tween_pool_count(fixture.pool), 1);

    start(float_tween(&values[2], 4, 4));
    blw_driver_track(fixture.driver, blw_tween_player(fixture.pool, stale), NULL);
    assert_false(blw_tween_stop(fixture.pool, stale) || blw_tween_release(fixture.pool, stale));
    assert_fails(blw_tween_seek(fixture.pool, stale, 0, &fixture.error), fixture.error, BLW_ERROR_NOT_FOUND, "stale");
    assert_int_equal(state_of(stale), BLW_PLAYER_NONE);
    step(1);
    assert_value(values[2], 1);
    assert_int_equal(blw_driver_count(fixture.driver), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tween_finishes_on_the_advance_that_reaches_its_end),
        cmocka_unit_test(the_ends_are_exact_under_every_easing),
        cmocka_unit_test(a_tween_follows_its_easing),
        cmocka_unit_test(vectors_blend_and_ints_round_away_from_the_start),
        cmocka_unit_test(a_rotation_turns_evenly_the_short_way),
        cmocka_unit_test(yoyo_mirrors_time_and_plays_add_up),
        cmocka_unit_test(an_endless_tween_is_as_precise_after_sixty_years),
        cmocka_unit_test(a_zero_duration_sets_the_end_once_the_delay_is_over),
        cmocka_unit_test(a_change_of_speed_does_not_jump),
        cmocka_unit_test(play_captures_and_resume_revives),
        cmocka_unit_test(restart_begins_any_state_again_from_the_same_start),
        cmocka_unit_test(seek_writes_in_every_state_and_calls_nothing),
        cmocka_unit_test(the_latest_claim_wins_and_the_loser_keeps_the_rest),
        cmocka_unit_test(stopping_and_releasing_free_claims_and_finishing_does_not),
        cmocka_unit_test(a_resolver_is_asked_every_step_until_it_gives_null),
        cmocka_unit_test(a_tween_whose_only_row_is_gone_runs_on_without_it),
        cmocka_unit_test(a_destination_that_holds_no_number_starts_at_the_end),
        cmocka_unit_test(a_tween_lives_until_released_and_a_stale_handle_is_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
