/* From host time to clip time. */
#include "timeline/fixture.h"

#include <math.h>

static blw_time clip_time(const blw_timeline* timeline, blw_batch batch, blw_time elapsed) {
    batch.count = 1;
    batch.elapsed = &elapsed;
    blw_sample sample = 0;
    blw_error error;
    assert_ok(blw_timeline_pack(timeline, &batch, &sample, 0, &error), error);
    return blw_sample_time(sample);
}

TEST(each_mode_wraps_a_four_second_clip) {
    blw_timeline_builder* builder = example_builder(NULL);
    const blw_clip empty = blw_add_clip(builder, "empty");
    blw_timeline* timeline = bake(builder);
    const int cases[][3] = {{BLW_CLAMP, -1, 0},    {BLW_CLAMP, 5, 4},     {BLW_LOOP, 4, 0},
                            {BLW_LOOP, 5, 1},      {BLW_LOOP, -1, 3},     {BLW_PING_PONG, 4, 4},
                            {BLW_PING_PONG, 5, 3}, {BLW_PING_PONG, 8, 0}, {BLW_PING_PONG, -1, 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const blw_wrap wrap = (blw_wrap)cases[i][0];
        const blw_time elapsed = cases[i][1] * SECOND;
        assert_int_equal(clip_time(timeline, (blw_batch){.wrap = wrap}, elapsed), cases[i][2] * SECOND);
        assert_int_equal(blw_timeline_locate(timeline, ENTRANCE, elapsed, wrap), cases[i][2] * SECOND);
        assert_int_equal(clip_time(timeline, (blw_batch){.clip = empty, .wrap = wrap}, elapsed + 1), 0);
    }
    assert_int_equal(clip_time(timeline, (blw_batch){.reverse = true}, SECOND), 3 * SECOND);
    assert_int_equal(clip_time(timeline, (blw_batch){.duration = 2 * SECOND}, SECOND), 2 * SECOND);
    assert_int_equal(
        clip_time(timeline, (blw_batch){.duration = 2 * SECOND, .reverse = true, .wrap = BLW_LOOP}, SECOND * 5 / 2),
        3 * SECOND);
    blw_timeline_destroy(timeline);
}

TEST(a_loop_has_the_same_bits_after_sixty_years) {
    blw_timeline* timeline = bake(example_builder(NULL));
    const blw_time day = SECOND * 86400;
    const blw_time started[] = {0, -30 * day, -day * 365 * 60};
    float ys[3];
    const blw_batch batch = {.now = SECOND / 4, .count = 3, .started = started, .clip = BLINK, .wrap = BLW_LOOP};
    assert_int_equal(blw_timeline_sample(timeline, &batch, &(blw_output){TRACK_Y, ys, 0}, 1, NULL), BLW_OK);
    assert_near(ys[0], 2.5, 1e-6);
    assert_true(ys[0] == ys[1] && ys[0] == ys[2]);
    blw_timeline_destroy(timeline);
}

TEST(rebasing_a_playhead_never_jumps) {
    blw_playhead playhead = blw_playhead_start(10);
    playhead = blw_playhead_rebase(playhead, 110, 0);
    assert_int_equal(blw_playhead_elapsed(playhead, 5000), 100);
    playhead = blw_playhead_rebase(playhead, 5000, -0.5f);
    assert_int_equal(blw_playhead_elapsed(playhead, 5000), 100);
    assert_int_equal(blw_playhead_elapsed(playhead, 5040), 80);
    playhead.speed = NAN;
    assert_int_equal(blw_playhead_elapsed(playhead, 5040), 100);
}

TEST(a_sample_packs_the_clip_above_the_time) {
    assert_int_equal(blw_sample_make(0xABCD, 0x123456789ABC), UINT64_C(0xABCD123456789ABC));
    assert_int_equal(blw_sample_clip(UINT64_C(0xABCD123456789ABC)), 0xABCD);
    assert_int_equal(blw_sample_time(blw_sample_make(1, -5)), 0);
    assert_int_equal(blw_sample_clip(blw_sample_make(65535, INT64_MAX)), 65535);
    assert_int_equal(blw_sample_clip(blw_sample_make(65536, 0)), BLW_NONE);
}

__extension__ typedef __int128 wide_int;

static wide_int saturate(wide_int value) {
    value = value > INT64_MAX ? INT64_MAX : value;
    return value < INT64_MIN ? INT64_MIN : value;
}

static blw_time model_time(const blw_batch* batch, blw_playhead playhead, blw_wrap wrap, blw_time length) {
    wide_int position = saturate((wide_int)batch->now - playhead.started);
    if (playhead.speed != 1) {
        const double product = (double)position * playhead.speed;
        position = isnan(product) ? 0 : saturate((wide_int)nearbyint(fmax(fmin(product, 1e20), -1e20)));
    }
    position = saturate(position + playhead.offset);
    const wide_int duration = batch->duration > 0 ? batch->duration : length;
    if (duration == 0) {
        return 0;
    }
    wide_int time = position < 0 ? 0 : position;
    time = time > duration ? duration : time;
    if (wrap == BLW_LOOP || wrap == BLW_PING_PONG) {
        const wide_int period = wrap == BLW_LOOP ? duration : 2 * duration;
        time = (position % period + period) % period;
        time = time > duration ? period - time : time;
    }
    time = batch->reverse ? duration - time : time;
    return (blw_time)nearbyint((double)time * (double)length / (double)duration);
}

/* Mostly near a seam, where an error of one tick shows. */
static blw_time random_elapsed(random_source* random, blw_time length, bool wild) {
    const blw_time reach = INT64_C(1) << random_below(random, wild ? 62 : 51);
    const blw_time time = random_between(random, -reach, reach);
    const blw_time seam = length > 0 ? time / length * length : time;
    return random_below(random, 3) == 0 ? time : seam + random_between(random, -2, 2);
}

enum {
    ENTITIES = 300,
    CLIPS = 8
};

typedef struct trial {
    blw_batch batch;
    blw_playhead playheads[ENTITIES];
    blw_clip clips[ENTITIES];
    blw_wrap wraps[ENTITIES];
} trial;

static void make_entity(random_source* random, trial* test, size_t i, const blw_time* lengths, bool wild) {
    static const float speeds[] = {1, 1, 0, -1, 0.5f, 2.75f, -0.3f, 1e-40f, 1e30f, NAN, INFINITY, -INFINITY};
    const blw_batch* batch = &test->batch;
    test->clips[i] = batch->clips != NULL ? random_below(random, CLIPS + 1) : batch->clip;
    test->wraps[i] = batch->wraps != NULL ? (blw_wrap)random_below(random, 5) : batch->wrap;
    blw_playhead* playhead = &test->playheads[i];
    playhead->started =
        (blw_time)saturate((wide_int)batch->now - random_elapsed(random, lengths[test->clips[i]], wild));
    if (wild && random_below(random, 20) == 0) {
        playhead->started = random_below(random, 2) != 0 ? INT64_MIN : INT64_MAX;
    }
    const bool has_speed = batch->speeds != NULL || batch->playheads != NULL;
    playhead->speed = has_speed ? speeds[random_below(random, wild ? COUNT_OF(speeds) : 7)] : 1;
    playhead->offset = batch->playheads != NULL ? random_elapsed(random, 0, wild) : 0;
}

static void make_trial(random_source* random, trial* test, const blw_time* lengths) {
    const uint64_t options = random_bits(random);
    const bool wild = (options & 3U) == 0;
    const blw_time nows[] = {0, 1234567890123, INT64_MAX, INT64_MIN};
    blw_batch* batch = &test->batch;
    *batch = (blw_batch){.count = ENTITIES, .now = nows[random_below(random, wild ? 4 : 2)]};
    batch->started_stride = batch->speeds_stride = sizeof(blw_playhead);
    batch->clip = random_below(random, CLIPS);
    batch->wrap = (blw_wrap)random_below(random, 4);
    batch->clips = (options & 4U) != 0 ? test->clips : NULL;
    batch->wraps = (options & 0x38U) == 0 ? test->wraps : NULL;
    batch->reverse = (options & 0x1C0U) == 0;
    batch->duration = (options & 0xE00U) == 0 ? random_between(random, 1, INT64_C(1) << random_below(random, 48)) : 0;
    if ((options & 0x7000U) == 0) {
        batch->playheads = test->playheads;
    } else {
        batch->started = &test->playheads[0].started;
        batch->speeds = (options & 0x7000U) == 0x1000U ? &test->playheads[0].speed : NULL;
    }
    for (size_t i = 0; i < ENTITIES; i++) {
        make_entity(random, test, i, lengths, wild);
    }
}

/* Track 0 is a clock: an int that counts the ticks within 2^12 of the clip's ends, where a wrong wrap shows. */
static blw_timeline* clocks(blw_backend backend, const blw_time* lengths) {
    blw_timeline_builder* builder = blw_timeline_builder_create(&(blw_context){.backend = backend});
    const blw_track clock = blw_add_int_track(builder, "clock", -1);
    for (size_t i = 0; i < CLIPS; i++) {
        const blw_time edge = lengths[i] < 3 << 12 ? lengths[i] / 3 : 1 << 12;
        blw_chain* keys = blw_key_track(builder, blw_add_clip(builder, NULL), clock);
        blw_key_int(keys, 0, 0, NULL);
        blw_key_int(keys, 1 << 12, edge, NULL);
        blw_key_int(keys, 1 << 22, lengths[i] - 2 * edge, NULL);
        blw_key_int(keys, (1 << 22) + (1 << 12), edge, NULL);
    }
    return bake(builder);
}

static void check_trial(const blw_timeline* timeline, const trial* test, const blw_time* lengths) {
    blw_sample samples[ENTITIES];
    int32_t direct[ENTITIES];
    int32_t through_samples[ENTITIES];
    assert_int_equal(blw_timeline_pack(timeline, &test->batch, samples, 0, NULL), BLW_OK);
    assert_int_equal(blw_timeline_sample(timeline, &test->batch, &(blw_output){0, direct, 0}, 1, NULL), BLW_OK);
    const blw_batch packed = {.count = ENTITIES, .samples = samples};
    assert_int_equal(blw_timeline_sample(timeline, &packed, &(blw_output){0, through_samples, 0}, 1, NULL), BLW_OK);
    assert_memory_equal(direct, through_samples, sizeof direct);
    for (size_t i = 0; i < ENTITIES; i++) {
        const blw_clip clip = test->clips[i];
        const blw_time time = model_time(&test->batch, test->playheads[i], test->wraps[i], lengths[clip]);
        assert_int_equal(samples[i], clip < CLIPS ? blw_sample_make(clip, time) : BLW_NO_SAMPLE);
    }
}

TEST(every_option_on_every_backend_matches_a_model_in_128_bit_integers) {
    const blw_time length_sets[][CLIPS + 1] = {
        {0, 1, 7, 8, SECOND, 4 * SECOND + 1, 60 * SECOND, 0x7F000000},
        {2, 3, 1001, SECOND / 3, 0x7F000001, 3600 * SECOND + 7, INT64_C(1) << 40, (INT64_C(1) << 48) - 2},
    };
    static trial test;
    for (size_t b = 0; test_backend(b) != BLW_BACKEND_BEST; b++) {
        for (size_t set = 0; set < COUNT_OF(length_sets); set++) {
            blw_timeline* timeline = clocks(test_backend(b), length_sets[set]);
            random_source random = {set};
            for (int i = 0; i < 600; i++) {
                make_trial(&random, &test, length_sets[set]);
                check_trial(timeline, &test, length_sets[set]);
            }
            blw_timeline_destroy(timeline);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mode_wraps_a_four_second_clip),
        cmocka_unit_test(a_loop_has_the_same_bits_after_sixty_years),
        cmocka_unit_test(rebasing_a_playhead_never_jumps),
        cmocka_unit_test(a_sample_packs_the_clip_above_the_time),
        cmocka_unit_test(every_option_on_every_backend_matches_a_model_in_128_bit_integers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
