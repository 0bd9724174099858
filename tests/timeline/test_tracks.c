/* What each kind of track and key gives. */
#include "timeline/fixture.h"

#include <math.h>
#include <stdio.h>

TEST(the_example_gives_its_values_and_defaults) {
    blw_timeline* timeline = bake(example_builder(NULL));
    assert_int_equal(blw_timeline_clip_info(timeline, ENTRANCE).length, 4 * SECOND);
    assert_int_equal(blw_timeline_clip_info(timeline, BLINK).length, SECOND);
    const double seconds[] = {0, 0.5, 1, 2, 3.5, 9};
    const double xs[] = {0, 50, 100, 100, 50, 0};
    for (size_t i = 0; i < COUNT_OF(seconds); i++) {
        assert_near(float_at(timeline, ENTRANCE, TRACK_X, blw_seconds(seconds[i])), xs[i], 1e-4);
        assert_near(float_at(timeline, ENTRANCE, TRACK_Y, blw_seconds(seconds[i])), -1, 0);
    }
    assert_near(float_at(timeline, BLINK, TRACK_Y, SECOND / 2), 5, 1e-5);
    assert_int_equal(blw_timeline_find_track(timeline, "frame"), TRACK_FRAME);
    assert_int_equal(blw_timeline_find_clip(timeline, "blink"), BLINK);
    assert_int_equal(blw_timeline_find_clip(timeline, "walk"), BLW_NONE);
    assert_string_equal(blw_timeline_track_info(timeline, TRACK_Y).name, "y");
    assert_null(blw_timeline_track_info(timeline, 3).name);
    assert_true(blw_timeline_is_keyed(timeline, BLINK, TRACK_Y) && !blw_timeline_is_keyed(timeline, BLINK, TRACK_X));

    const blw_clip clips[] = {BLINK, 2, BLW_NONE, 1U << 31};
    const blw_time half = SECOND / 2;
    float ys[4];
    const blw_batch batch = {.count = 4, .elapsed = &half, .elapsed_stride = BLW_SAME, .clips = clips};
    assert_int_equal(blw_timeline_sample(timeline, &batch, &(blw_output){TRACK_Y, ys, 0}, 1, NULL), BLW_OK);
    assert_true(ys[0] > 4.99f && ys[1] == -1 && ys[2] == -1 && ys[3] == -1);
    blw_timeline_destroy(timeline);
}

static double count_and_square(double t, void* calls) {
    ++*(int*)calls;
    return t * t;
}

TEST(the_easing_belongs_to_the_key_approached_and_may_overshoot) {
    int calls = 0;
    const blw_easing square = blw_easing_custom(count_and_square, &calls);
    blw_chain* keys;
    blw_timeline_builder* builder = one_track(BLW_TYPE_FLOAT, 0, &keys);
    blw_key(keys, 0, 0, &blw_ease_bounce_out);
    blw_key(keys, 8, SECOND, &square);
    blw_key(keys, 9, SECOND, &blw_ease_back_out);
    blw_timeline* timeline = bake(builder);
    calls = 0;
    assert_near(float_at(timeline, 0, 0, SECOND / 2), 2, 1e-4);
    assert_near(float_at(timeline, 0, 0, SECOND * 3 / 2), 9 - (2.70158 / 8 - 1.70158 / 4), 1e-4);
    assert_int_equal(calls, 0);
    blw_timeline_destroy(timeline);
}

TEST(every_easing_starts_and_ends_exactly_on_its_keys) {
    for (size_t i = 0; blw_easing_name(i) != NULL; i++) {
        blw_easing easing;
        assert_int_equal(blw_easing_find(blw_easing_name(i), &easing, NULL), BLW_OK);
        blw_timeline_builder* builder = blw_timeline_builder_create(NULL);
        const blw_clip clip = blw_add_clip(builder, NULL);
        blw_chain* floats = blw_key_track(builder, clip, blw_add_float_track(builder, "float", 0));
        blw_chain* ints = blw_key_track(builder, clip, blw_add_int_track(builder, "int", 7));
        blw_key(floats, 1e8f, 0, NULL);
        blw_key(floats, 1, SECOND, &easing);
        blw_key_int(ints, 0, 0, NULL);
        blw_key_int(ints, -369, SECOND, &easing);
        blw_timeline* timeline = bake(builder);
        assert_true(float_at(timeline, 0, 0, 0) == 1e8f && float_at(timeline, 0, 0, SECOND) == 1);
        assert_true(int_at(timeline, 0, 1, 0) == 0 && int_at(timeline, 0, 1, SECOND) == -369);
        blw_timeline_destroy(timeline);
    }
}

TEST(an_int_rounds_halves_away_from_its_start) {
    const int32_t bases[] = {0, -2, 1000001, (1 << 24) - 3};
    for (size_t i = 0; i < COUNT_OF(bases); i++) {
        blw_chain* keys;
        blw_timeline_builder* builder = one_track(BLW_TYPE_INT, 0, &keys);
        blw_key_int(keys, bases[i], 0, NULL);
        blw_key_int(keys, bases[i] + 3, SECOND, NULL);
        blw_key_int(keys, bases[i], SECOND, NULL);
        blw_timeline* timeline = bake(builder);
        const double seconds[] = {0.16, 1.0 / 6, 0.499, 0.5, 0.84, 1, 1.499, 1.5};
        const int32_t offsets[] = {0, 1, 1, 2, 3, 3, 2, 1};
        for (size_t k = 0; k < COUNT_OF(seconds); k++) {
            assert_int_equal(int_at(timeline, 0, 0, blw_seconds(seconds[k])), bases[i] + offsets[k]);
        }
        blw_timeline_destroy(timeline);
    }
}

TEST(a_discrete_value_holds_until_the_next_key) {
    blw_chain* keys;
    blw_timeline_builder* builder = one_track(BLW_TYPE_DISCRETE, 5, &keys);
    blw_key_value(keys, "idle", SECOND, NULL);
    blw_key_value(keys, "walk", SECOND, NULL);
    blw_timeline* timeline = bake(builder);
    char word[5];
    value_at(timeline, 0, 0, 2 * SECOND - 1, word);
    assert_string_equal(word, "idle");
    value_at(timeline, 0, 0, 2 * SECOND, word);
    assert_string_equal(word, "walk");
    blw_timeline_destroy(timeline);
}

TEST(a_rotation_follows_slerp_the_short_way) {
    const float half = 179.0f / 360 * 3.14159265f;
    const float from[4] = {0, 0, 0, 1};
    const float to[4] = {-0.6f * sinf(half), 0, -0.8f * sinf(half), -cosf(half)};
    const float opposite[4] = {-to[0], 0, -to[2], -to[3]};
    blw_chain* keys;
    blw_timeline_builder* builder = one_track(BLW_TYPE_QUAT, 0, &keys);
    blw_key_quat(keys, (blw_quat){0, 0, 0, 5}, 0, NULL);
    blw_key_value(keys, to, SECOND, NULL);
    blw_key_value(keys, opposite, SECOND, NULL);
    blw_timeline* timeline = bake(builder);
    float got[4];
    for (int i = 0; i < 1000; i++) {
        double expected[4];
        slerp(from, to, i / 1000.0, expected);
        value_at(timeline, 0, 0, SECOND * i / 1000, got);
        assert_near(degrees_between(expected, got), 0, 0.003);
        value_at(timeline, 0, 0, SECOND + SECOND * i / 1000, got);
        assert_memory_equal(got, to, sizeof got);
    }
    value_at(timeline, 0, 0, 0, got);
    assert_memory_equal(got, from, sizeof got);
    blw_timeline_destroy(timeline);
}

TEST(hermite_tangents_are_per_second) {
    const float zero = 0;
    const float one = 1;
    blw_chain* keys;
    blw_timeline_builder* builder = one_track(BLW_TYPE_FLOAT, 0, &keys);
    blw_key_at(keys, &(blw_key_desc){.time = 0, .value = &zero, .out_tangent = &one});
    blw_key_at(keys, &(blw_key_desc){.time = 2 * SECOND, .value = &zero, .interpolation = BLW_INTERPOLATE_HERMITE});
    blw_timeline* timeline = bake(builder);
    assert_near(float_at(timeline, 0, 0, SECOND), 0.25, 1e-6);
    blw_timeline_destroy(timeline);
}

TEST(a_hermite_rotation_through_zero_stays_unit_length) {
    blw_chain* keys;
    blw_timeline_builder* builder = one_track(BLW_TYPE_QUAT, 0, &keys);
    blw_key_quat(keys, (blw_quat){1, 0, 0, 0}, 0, NULL);
    blw_key_at(keys, &(blw_key_desc){
                         .time = 1024, .value = &(blw_quat){-1, 0, 0, 0}, .interpolation = BLW_INTERPOLATE_HERMITE});
    blw_timeline* timeline = bake(builder);
    blw_quat q;
    value_at(timeline, 0, 0, 512, &q);
    assert_near(q.w, 1, 0);
    value_at(timeline, 0, 0, 700, &q);
    assert_near(q.x, -1, 1e-6);
    blw_timeline_destroy(timeline);
}

TEST(a_short_track_holds_its_ends_and_wraps_with_its_clip) {
    blw_timeline_builder* builder = example_builder(NULL);
    blw_chain* keys = blw_key_track(builder, ENTRANCE, TRACK_Y);
    blw_key(keys, 2, SECOND, NULL);
    blw_key(keys, 3, SECOND, NULL);
    blw_timeline* timeline = bake(builder);
    const blw_time elapsed[] = {SECOND / 2, 3 * SECOND, 4 * SECOND + SECOND * 3 / 2};
    float ys[3];
    const blw_batch batch = {.count = 3, .elapsed = elapsed, .wrap = BLW_LOOP};
    assert_int_equal(blw_timeline_sample(timeline, &batch, &(blw_output){TRACK_Y, ys, 0}, 1, NULL), BLW_OK);
    assert_true(ys[0] == 2 && ys[1] == 3);
    assert_near(ys[2], 2.5, 1e-6);
    blw_timeline_destroy(timeline);
}

TEST(a_jump_lands_on_its_tick_and_in_a_long_clip_is_never_late) {
    const blw_time lengths[] = {60 * SECOND, 3600 * SECOND, (INT64_C(1) << 48) - 2};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        const blw_time jump = lengths[i] / 7 * 6 + 1;
        blw_chain* keys;
        blw_timeline_builder* builder = one_track(BLW_TYPE_FLOAT, 0, &keys);
        blw_key(keys, 1, jump, NULL);
        blw_key(keys, 5, 0, NULL);
        blw_key(keys, 2, 0, NULL);
        blw_key(keys, 3, lengths[i] - jump, NULL);
        blw_timeline* timeline = bake(builder);
        assert_near(float_at(timeline, 0, 0, jump - 1 - (i > 0 ? lengths[i] >> 29 : 0)), 1, 0);
        assert_near(float_at(timeline, 0, 0, jump), 2, 0);
        assert_near(float_at(timeline, 0, 0, lengths[i]), 3, 0);
        blw_timeline_destroy(timeline);
    }
}

TEST(steps_change_on_their_exact_ticks) {
    const blw_easing steps = blw_easing_steps(3, BLW_JUMP_END);
    blw_chain* keys;
    blw_timeline_builder* builder = one_track(BLW_TYPE_FLOAT, 0, &keys);
    blw_key(keys, 0, 0, NULL);
    blw_key(keys, 3, 3 * SECOND, &steps);
    blw_timeline* timeline = bake(builder);
    for (int step = 1; step <= 3; step++) {
        assert_near(float_at(timeline, 0, 0, step * SECOND - 1), step - 1, 1e-6);
        assert_near(float_at(timeline, 0, 0, step * SECOND), step, 1e-6);
    }
    blw_timeline_destroy(timeline);
}

TEST(a_curve_that_leaves_zero_slowly_is_the_same_with_flush_to_zero) {
    blw_chain* keys;
    blw_timeline_builder* builder = one_track(BLW_TYPE_FLOAT, 0, &keys);
    blw_key(keys, -1e-31f, 0, NULL);
    blw_key(keys, 1e-3f, 60 * SECOND, &blw_ease_quint_in);
    blw_timeline* timeline = bake(builder);
    assert_false(signbit(float_at(timeline, 0, 0, 0)) || float_at(timeline, 0, 0, 0) != 0);
    for (blw_time time = 1; time < 4000; time++) {
        const float usual = float_at(timeline, 0, 0, time);
        test_flush_to_zero(true);
        const float flushed = float_at(timeline, 0, 0, time);
        test_flush_to_zero(false);
        assert_true(usual == flushed);
    }
    blw_timeline_destroy(timeline);
}

/* Clip i keys track i alone, to the value i + 1. */
static blw_timeline* diagonal(uint32_t size) {
    blw_timeline_builder* builder = blw_timeline_builder_create(NULL);
    for (uint32_t i = 0; i < size; i++) {
        char name[16];
        snprintf(name, sizeof name, "%u", i);
        const blw_track track = blw_add_float_track(builder, name, -1);
        blw_key(blw_key_track(builder, blw_add_clip(builder, name), track), (float)i + 1, SECOND, NULL);
    }
    return bake(builder);
}

TEST(tracks_that_few_clips_key_take_memory_in_proportion) {
    enum {
        SIZE = 100
    };
    blw_timeline* small = diagonal(SIZE);
    blw_timeline* large = diagonal(10 * SIZE);
    assert_true(blw_timeline_bytes(large) < 12 * blw_timeline_bytes(small));
    blw_clip clips[SIZE];
    blw_output outputs[SIZE];
    static float values[SIZE][SIZE];
    for (uint32_t i = 0; i < SIZE; i++) {
        clips[i] = i;
        outputs[i] = (blw_output){i, values[i], 0};
    }
    const blw_time zero = 0;
    const blw_batch batch = {.count = SIZE, .elapsed = &zero, .elapsed_stride = BLW_SAME, .clips = clips};
    assert_int_equal(blw_timeline_sample(small, &batch, outputs, SIZE, NULL), BLW_OK);
    for (uint32_t i = 0; i < SIZE * SIZE; i++) {
        const uint32_t track = i / SIZE;
        assert_near(values[track][i % SIZE], track == i % SIZE ? track + 1.0 : -1.0, 0);
        assert_int_equal(blw_timeline_is_keyed(small, i % SIZE, track), track == i % SIZE);
    }
    blw_timeline_destroy(small);
    blw_timeline_destroy(large);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_example_gives_its_values_and_defaults),
        cmocka_unit_test(the_easing_belongs_to_the_key_approached_and_may_overshoot),
        cmocka_unit_test(every_easing_starts_and_ends_exactly_on_its_keys),
        cmocka_unit_test(an_int_rounds_halves_away_from_its_start),
        cmocka_unit_test(a_discrete_value_holds_until_the_next_key),
        cmocka_unit_test(a_rotation_follows_slerp_the_short_way),
        cmocka_unit_test(hermite_tangents_are_per_second),
        cmocka_unit_test(a_hermite_rotation_through_zero_stays_unit_length),
        cmocka_unit_test(a_short_track_holds_its_ends_and_wraps_with_its_clip),
        cmocka_unit_test(a_jump_lands_on_its_tick_and_in_a_long_clip_is_never_late),
        cmocka_unit_test(steps_change_on_their_exact_ticks),
        cmocka_unit_test(a_curve_that_leaves_zero_slowly_is_the_same_with_flush_to_zero),
        cmocka_unit_test(tracks_that_few_clips_key_take_memory_in_proportion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
