/* Which events a query lists, and in what order. */
#include "clip/crossing.h"
#include "timeline/fixture.h"

/* One clip, with an event for each letter of `ids`. */
static blw_timeline* with_events(blw_time length, const char* ids, const blw_time* times) {
    blw_chain* keys;
    blw_timeline_builder* builder = one_track(BLW_TYPE_FLOAT, 0, &keys);
    blw_key(keys, 0, length, NULL);
    for (size_t i = 0; ids[i] != '\0'; i++) {
        blw_add_event(builder, 0, times[i], (uint32_t)ids[i]);
    }
    return bake(builder);
}

/* Appends the ids that an entity which started at 0 crosses. */
static void append_crossed(const blw_timeline* timeline, blw_batch batch, blw_time since, blw_time now, char* ids) {
    const blw_time started = 0;
    blw_event events[1000];
    blw_event_list list = {.events = events, .capacity = COUNT_OF(events)};
    batch.now = now;
    batch.count = 1;
    batch.started = batch.playheads == NULL ? &started : NULL;
    blw_error error;
    assert_ok(blw_timeline_events(timeline, &batch, since, &list, &error), error);
    ids += strlen(ids);
    for (size_t i = 0; i < list.count; i++) {
        ids[i] = (char)events[i].id;
    }
    ids[list.count] = '\0';
}

static void assert_crosses(const blw_timeline* timeline, blw_batch batch, blw_time since, blw_time now,
                           const char* expected) {
    char ids[1001] = "";
    append_crossed(timeline, batch, since, now, ids);
    assert_string_equal(ids, expected);
}

TEST(loop_boundaries_reversals_and_ends_fire_once_in_order) {
    blw_timeline* timeline = with_events(10, "ZmA", (blw_time[]){10, 4, 0});
    const blw_batch loop = {.wrap = BLW_LOOP};
    const blw_batch ping_pong = {.wrap = BLW_PING_PONG};
    const blw_batch clamp = {0};
    assert_crosses(timeline, loop, 0, 10, "Am");
    assert_crosses(timeline, loop, 10, 11, "ZA");
    assert_crosses(timeline, loop, 9, 21, "ZAmZA");
    assert_crosses(timeline, loop, 4, 4, "");
    assert_crosses(timeline, ping_pong, 0, 31, "AmZmAmZ");
    assert_crosses(timeline, ping_pong, 16, 17, "m");
    assert_crosses(timeline, clamp, -5, 0, "");
    assert_crosses(timeline, clamp, 0, 9, "Am");
    assert_crosses(timeline, clamp, 9, 10, "Z");
    assert_crosses(timeline, clamp, 10, 99, "");
    assert_crosses(timeline, (blw_batch){.reverse = true}, 0, 10, "ZmA");
    assert_crosses(timeline, (blw_batch){.reverse = true, .wrap = BLW_LOOP}, 6, 11, "mAZ");
    assert_crosses(timeline, (blw_batch){.duration = 5}, 2, 3, "m");
    assert_crosses(timeline, (blw_batch){.duration = 1000}, 0, 1, "A");

    const float back = -1;
    assert_crosses(timeline, (blw_batch){.wrap = BLW_LOOP, .speeds = &back}, 0, 11, "ZmAZ");
    assert_crosses(timeline, (blw_batch){.wrap = BLW_PING_PONG, .speeds = &back}, 0, 17, "AmZm");
    const blw_playhead from_the_end = {.offset = 10, .speed = -1};
    assert_crosses(timeline, (blw_batch){.playheads = &from_the_end}, 0, 10, "ZmA");
    assert_crosses(timeline, (blw_batch){.playheads = &(blw_playhead){.offset = 4}}, 0, 10, "");
    blw_timeline_destroy(timeline);
}

TEST(nothing_fires_from_before_the_start) {
    blw_timeline* timeline = with_events(10, "AmZ", (blw_time[]){0, 4, 10});
    const float back = -1;
    for (int wrap = BLW_LOOP; wrap <= BLW_CLAMP; wrap++) {
        const blw_batch starts[] = {{.wrap = (blw_wrap)wrap},
                                    {.wrap = (blw_wrap)wrap, .playheads = &(blw_playhead){.speed = 1}}};
        for (size_t i = 0; i < COUNT_OF(starts); i++) {
            assert_crosses(timeline, starts[i], -30, -5, "");
            assert_crosses(timeline, starts[i], -30, 0, "");
            assert_crosses(timeline, starts[i], -30, 5, "Am");
        }
        assert_crosses(timeline, (blw_batch){.wrap = (blw_wrap)wrap, .speeds = &back}, -30, 0, "");
        blw_event_list list = {0};
        const blw_batch batch = {.count = 2, .elapsed = (blw_time[]){-3, 5}, .wrap = (blw_wrap)wrap};
        assert_int_equal(blw_timeline_events(timeline, &batch, -30, &list, NULL), BLW_OK);
        assert_int_equal(list.dropped, 2);
    }
    /* A playhead that was rebased just now did run before. */
    const blw_playhead rebased = blw_playhead_rebase(blw_playhead_start(0), 25, 2);
    assert_crosses(timeline, (blw_batch){.wrap = BLW_LOOP, .playheads = &rebased}, 24, 25, "m");
    blw_timeline_destroy(timeline);
}

TEST(rebasing_to_the_same_speed_changes_nothing) {
    const blw_playhead first = {.started = 3, .offset = 5, .speed = 0.37f};
    blw_playhead playhead = first;
    for (blw_time now = 0; now < 1000; now++) {
        playhead = blw_playhead_rebase(playhead, now, first.speed);
    }
    assert_true(playhead.started == first.started && playhead.offset == first.offset);
}

TEST(given_where_entities_were_each_crossing_is_listed_once) {
    blw_timeline* timeline = with_events(SECOND, "e", (blw_time[]){SECOND / 3});
    random_source random = {8};
    blw_playhead playhead = blw_playhead_start(0);
    blw_time phase = 0;
    uint64_t fired[2] = {0};
    for (blw_time now = SECOND / 60; now < 40 * SECOND; now += SECOND / 60) {
        const blw_time before = phase;
        phase = blw_playhead_elapsed(playhead, now);
        playhead = blw_playhead_rebase(playhead, now, random_float(&random, 0, 9));
        const blw_batch batches[] = {
            {.now = now, .count = 1, .elapsed = &phase, .wrap = BLW_LOOP, .before = &before},
            {.now = now, .count = 1, .playheads = &playhead, .wrap = BLW_LOOP, .before = &before}};
        for (size_t i = 0; i < COUNT_OF(batches); i++) {
            blw_event_list list = {0};
            assert_int_equal(blw_timeline_events(timeline, &batches[i], now - SECOND / 60, &list, NULL), BLW_OK);
            fired[i] += list.dropped;
            assert_int_equal(fired[i], (phase + SECOND - SECOND / 3 - 1) / SECOND);
        }
    }
    blw_timeline_destroy(timeline);
}

TEST(a_zero_length_clip_fires_once) {
    blw_timeline* timeline = with_events(0, "ab", (blw_time[]){0, 0});
    for (int wrap = BLW_OWN_WRAP; wrap <= BLW_CLAMP; wrap++) {
        assert_crosses(timeline, (blw_batch){.wrap = (blw_wrap)wrap}, -50, 50, "ab");
        assert_crosses(timeline, (blw_batch){.wrap = (blw_wrap)wrap}, 1, 50, "");
    }
    blw_timeline_destroy(timeline);
}

TEST(what_does_not_fit_is_counted_without_being_walked) {
    blw_timeline* timeline = with_events(SECOND, "e", (blw_time[]){SECOND / 2});
    assert_crosses(timeline, (blw_batch){.wrap = BLW_LOOP}, 0, blw_seconds(3.25), "eee");
    const blw_time elapsed[] = {0, 0, SECOND * 100000000001};
    const blw_clip clips[] = {0, 5, 0};
    blw_event events[2];
    blw_event_list list = {.events = events, .capacity = 2};
    const blw_batch batch = {.first = 1, .count = 2, .elapsed = elapsed, .clips = clips, .wrap = BLW_LOOP};
    assert_int_equal(blw_timeline_events(timeline, &batch, -SECOND * 100000000000, &list, NULL), BLW_OK);
    assert_true(list.count == 2 && list.dropped == 100000000000 - 2);
    assert_true(events[1].entity == 2 && events[1].clip == 0 && events[1].id == 'e' && events[1].time == SECOND / 2);
    blw_timeline_destroy(timeline);

    const blwi_clip_event ends[] = {{0, 0}, {1, 1}};
    assert_int_equal(
        blwi_crossings_between((blwi_wrap_rule){.length = 1, .wrap = BLW_LOOP}, ends, 2, INT64_MIN, INT64_MAX)
            .remaining,
        UINT64_MAX);
}

/* At the larger unit, short slices are far from every event and take the quick way out. */
static void check_slicing(random_source* random, blw_time unit) {
    const float speeds[] = {1, -1, 0.37f, -2.5f, 3};
    const blw_time length = unit * random_between(random, 1, 12);
    blw_time times[4];
    for (size_t i = 0; i < 4; i++) {
        times[i] = unit * random_between(random, 0, length / unit);
    }
    blw_timeline* timeline = with_events(length, &"abcd"[random_below(random, 4)], times);
    blw_batch batch = {.speeds = &speeds[random_below(random, COUNT_OF(speeds))]};
    batch.wrap = (blw_wrap)random_below(random, 3);
    batch.reverse = random_below(random, 2) != 0;
    batch.duration = random_below(random, 2) != 0 ? unit * random_between(random, 1, 30) : 0;
    char sliced[1001] = "";
    blw_time since = -30 * unit;
    while (since < 30 * unit) {
        const blw_time now = since + random_between(random, 0, unit > 1 ? unit : 7);
        append_crossed(timeline, batch, since, now, sliced);
        since = now;
    }
    assert_crosses(timeline, batch, -30 * unit, since, sliced);
    blw_timeline_destroy(timeline);
}

TEST(slicing_time_anywhere_gives_the_same_list) {
    random_source random = {5};
    for (int trial = 0; trial < 1000; trial++) {
        check_slicing(&random, 1);
        check_slicing(&random, SECOND);
    }
}

/* The model: step a tick at a time, and note the event under the playhead. */
TEST(counted_passes_cross_what_the_playhead_touches) {
    const blwi_clip_event events[] = {{0, 'A'}, {2, 'm'}, {5, 'Z'}};
    for (uint32_t variant = 0; variant < 16; variant++) {
        const blwi_wrap_rule rule = {
            .length = 5, .passes = 1 + variant % 4, .wrap = BLW_PING_PONG, .reverse = (variant & 4U) != 0};
        const blw_time end = blwi_wrap_end(rule);
        const bool backwards = (variant & 8U) != 0;
        blwi_crossings crossings =
            blwi_crossings_between(rule, events, 3, backwards ? end + 3 : -3, backwards ? -3 : end + 3);
        for (blw_time step = 0; step <= end; step++) {
            const blw_time time = blwi_wrap_position(rule, backwards ? end - step : step).time;
            for (size_t i = 0; i < 3; i++) {
                if (events[i].time == time) {
                    assert_ptr_equal(blwi_crossings_next(&crossings), &events[i]);
                }
            }
        }
        assert_null(blwi_crossings_next(&crossings));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loop_boundaries_reversals_and_ends_fire_once_in_order),
        cmocka_unit_test(nothing_fires_from_before_the_start),
        cmocka_unit_test(rebasing_to_the_same_speed_changes_nothing),
        cmocka_unit_test(given_where_entities_were_each_crossing_is_listed_once),
        cmocka_unit_test(a_zero_length_clip_fires_once),
        cmocka_unit_test(what_does_not_fit_is_counted_without_being_walked),
        cmocka_unit_test(slicing_time_anywhere_gives_the_same_list),
        cmocka_unit_test(counted_passes_cross_what_the_playhead_touches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
