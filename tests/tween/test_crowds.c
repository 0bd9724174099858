/* Crowds whose make-up picks a path through a block, on every backend, each against its maths. */
#include "support/harness.h"
#include "tween/fixture.h"

#include <math.h>

enum {
    ROW = 8,
    UNTOUCHED = -99
};

typedef struct crowd {
    blw_tween_pool* pool;
    blw_driver* driver;
    float (*rows)[ROW];
    harness_run* run;
} crowd;

static crowd open_crowd(harness_run* run) {
    crowd own = {.rows = test_zeroed(run->count + 1, sizeof *own.rows), .run = run};
    const uint32_t most = ROW * (uint32_t)run->count + 1;
    const blw_tween_pool_desc desc = {
        .capacity = most, .channel_capacity = 2 * most, .easing_capacity = 1, .additive_capacity = 1};
    assert_ok(blw_tween_pool_create(run->context, &desc, &own.pool, &fixture.error), fixture.error);
    assert_ok(blw_driver_create(run->context, &(blw_driver_desc){.capacity = most}, &own.driver, &fixture.error),
              fixture.error);
    return own;
}

static void close_crowd(const crowd* own) {
    blw_driver_destroy(own->driver);
    blw_tween_pool_destroy(own->pool);
    free(own->rows);
}

static blw_tween start_in(const crowd* own, blw_tween_desc desc) {
    blw_tween tween;
    assert_ok(blw_tween_start(own->pool, own->driver, &desc, &tween, &fixture.error), fixture.error);
    return tween;
}

static void step_crowd(const crowd* own, blw_time ticks) {
    assert_ok(blw_driver_step(own->driver, ticks, &fixture.error), fixture.error);
    harness_record(own->run, blw_hash(0, own->rows, own->run->count * sizeof *own->rows));
}

static void* find_row(void* rows, uint64_t key) {
    return (float*)rows + key * ROW;
}

/* Each has its own axis, angle and duration. */
static void turn_about_an_axis(size_t index, double share, float rotation[4]) {
    const double half_angle = share * (0.2 + 0.1 * (double)(index % 13));
    for (size_t k = 0; k < 3; k++) {
        rotation[k] = k == index % 3 ? (float)sin(half_angle) : 0;
    }
    rotation[3] = (float)cos(half_angle);
}

static void run_rotations(harness_run* run) {
    const size_t spacing = *(const size_t*)run->user;
    const crowd own = open_crowd(run);
    for (size_t i = 0; i < run->count; i++) {
        float to[4];
        turn_about_an_axis(i, 1, to);
        own.rows[i][3] = 1;
        start_in(&own, (blw_tween_desc){.target = {blw_address(own.rows[i]),
                                                   i % spacing == 0 ? BLW_TYPE_QUAT : BLW_TYPE_VEC4, .to = to},
                                        .duration = (blw_time)(3 + i % 7) * FRAME,
                                        .auto_release = true});
    }
    for (int frame = 0; frame <= 5; frame++) {
        step_crowd(&own, frame > 0 ? FRAME : 0);
        for (size_t i = 0; i < run->count; i++) {
            const double share = fmin(frame / (double)(3 + i % 7), 1);
            float turned[4];
            turn_about_an_axis(i, i % spacing == 0 ? share : 1, turned);
            for (size_t k = 0; k < 4; k++) {
                const double from = k == 3;
                const double expected = i % spacing == 0 ? turned[k] : from + (turned[k] - from) * share;
                assert_near(own.rows[i][k], expected, 2e-6);
            }
        }
    }
    close_crowd(&own);
}

TEST(rotations_turn_evenly_however_few_they_are_among_vectors) {
    static const size_t spacings[] = {1, 2, 5, 100};
    for (size_t i = 0; i < COUNT_OF(spacings); i++) {
        harness_check((harness_case){.run = run_rotations, .user = &spacings[i], .max_count = 270});
    }
}

static blw_tween_desc resting_tween(size_t index) {
    return (blw_tween_desc){.duration = 4 + (blw_time)(index % 3),
                            .repeat_delay = (blw_time)(index % 4),
                            .yoyo = index % 5 < 2,
                            .plays = index % 7 < 3 ? 2 + (uint32_t)(index % 7) : BLW_TWEEN_ENDLESS,
                            .speed = index % 11 == 0 ? 2.0f : 1.0f};
}

static double share_after(blw_tween_desc desc, blw_time ticks) {
    const blw_time time = ticks * (blw_time)desc.speed;
    const blw_time period = desc.duration + desc.repeat_delay;
    const blw_time play = time / period < desc.plays ? time / period : desc.plays - 1;
    const double share = fmin((double)(time - play * period) / (double)desc.duration, 1);
    return desc.yoyo && play % 2 != 0 ? 1 - share : share;
}

static void run_rests(harness_run* run) {
    const crowd own = open_crowd(run);
    for (size_t i = 0; i < run->count; i++) {
        blw_tween_desc desc = resting_tween(i);
        desc.target = (blw_tween_target){blw_address(own.rows[i]), .to = &(float){1}};
        start_in(&own, desc);
    }
    for (blw_time ticks = 1; ticks <= 36; ticks++) {
        step_crowd(&own, 1);
        for (size_t i = 0; i < run->count; i++) {
            const double share = share_after(resting_tween(i), ticks);
            assert_near(own.rows[i][0], share, share == 0 || share == 1 ? 0 : 1e-6);
        }
    }
    close_crowd(&own);
}

TEST(a_rest_holds_the_exact_end_of_the_play_before_it_to_the_tick) {
    harness_check((harness_case){.run = run_rests, .max_count = 70});
}

static size_t width_of(size_t index) {
    return index < 32 ? 4 : 1 + index % (ROW - 1);
}

/* Of each 32, the first 16 have addresses, and lose each set of their floats. The others have resolvers. */
static bool is_taken(size_t index, size_t k) {
    return index / 16 % 2 == 0 && (index >> k & 1) != 0;
}

static void run_widths(harness_run* run) {
    static const float zeroes[ROW] = {0};
    static const float ends[ROW] = {4, 8, 12, 16, 20, 24, 28, 32};
    const crowd own = open_crowd(run);
    for (size_t i = 0; i < run->count; i++) {
        const blw_destination row = i / 16 % 2 == 0 ? blw_address(own.rows[i]) : blw_resolved(find_row, own.rows, i);
        start_in(&own, (blw_tween_desc){.target = {row, BLW_TYPE_FLOAT_ARRAY, width_of(i) * sizeof(float), .to = ends,
                                                   .from = zeroes},
                                        .duration = 4 * FRAME});
        for (size_t k = 0; k < ROW; k++) {
            own.rows[i][k] = UNTOUCHED;
            if (k < width_of(i) && is_taken(i, k)) {
                blw_tween_pause(own.pool, start_in(&own, float_tween(&own.rows[i][k], 0, 1)));
            }
        }
    }
    for (size_t frame = 1; frame <= 4; frame++) {
        step_crowd(&own, FRAME);
        for (size_t i = 0; i < run->count; i++) {
            for (size_t k = 0; k < ROW; k++) {
                assert_value(own.rows[i][k],
                             k < width_of(i) && !is_taken(i, k) ? (double)((k + 1) * frame) : UNTOUCHED);
            }
        }
    }
    close_crowd(&own);
}

TEST(a_tween_of_any_width_writes_the_floats_that_it_holds_and_no_other) {
    harness_check((harness_case){.run = run_widths, .max_count = 140});
}

/* A tenth end in each frame, so the holes that they leave are compacted away every few frames. */
static void run_turnover(harness_run* run) {
    const crowd own = open_crowd(run);
    for (size_t frame = 0; frame < 30; frame++) {
        for (size_t i = 0; i < run->count; i++) {
            const size_t frames = 8 + i % 5;
            if (frame % frames == 0) {
                const float to[2] = {(float)(frame + frames), (float)i};
                start_in(&own, (blw_tween_desc){.target = {blw_address(own.rows[i]), BLW_TYPE_VEC2, .to = to},
                                                .duration = (blw_time)frames * FRAME,
                                                .auto_release = true});
            }
        }
        step_crowd(&own, FRAME);
        for (size_t i = 0; i < run->count; i++) {
            assert_near(own.rows[i][0], (double)(frame + 1), 1e-5);
            assert_near(own.rows[i][1], (double)i * fmin((double)(frame + 1) / (double)(8 + i % 5), 1), 1e-4);
        }
    }
    close_crowd(&own);
}

TEST(tweens_keep_their_values_while_others_end_and_start_round_them) {
    harness_check((harness_case){.run = run_turnover, .max_count = 140});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rotations_turn_evenly_however_few_they_are_among_vectors),
        cmocka_unit_test(a_rest_holds_the_exact_end_of_the_play_before_it_to_the_tick),
        cmocka_unit_test(a_tween_of_any_width_writes_the_floats_that_it_holds_and_no_other),
        cmocka_unit_test(tweens_keep_their_values_while_others_end_and_start_round_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
