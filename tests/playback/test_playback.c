#include "billow/timeline_builder.h"
#include "playback/pool_fixture.h"

#include <stdio.h>

PLAYBACK_TEST(step_one_writes_time_zero_and_step_41_finishes) {
    steps(3);
    const blw_task task = play(plateau(BLW_CLAMP));
    assert_x(-1);
    assert_int_equal(blw_playback_end_time(fixture.pool, task), INT64_MAX);
    steps(1);
    assert_x(0);
    assert_int_equal(blw_playback_end_time(fixture.pool, task), 44 * TENTH);
    steps(5);
    assert_x(50);
    steps(34);
    assert_x(10);
    assert_status(task, BLW_TASK_RUNNING);
    steps(1);
    assert_near(fixture.x, 0, 0);
    assert_status(task, BLW_TASK_FINISHED);
    assert_int_equal(blw_playback_pool_count(fixture.pool), 0);
}

PLAYBACK_TEST(loop_and_ping_pong_never_finish) {
    const blw_task looping = play(plateau(BLW_LOOP));
    blw_playback_desc blink = plateau(BLW_PING_PONG);
    float y = 0;
    blink.clip = CLIP_BLINK;
    blink.binding = (blw_binding){TRACK_Y, blw_address(&y)};
    const blw_task bouncing = play(blink);
    steps(1 + 432);
    assert_x(80);
    assert_near(y, 8, 1e-4);
    assert_status(looping, BLW_TASK_RUNNING);
    assert_status(bouncing, BLW_TASK_RUNNING);
}

PLAYBACK_TEST(a_duration_stretches_and_reverse_plays_from_the_end) {
    blw_playback_desc desc = plateau(BLW_CLAMP);
    desc.clip = CLIP_BLINK;
    desc.binding.track = TRACK_Y;
    desc.duration = 2 * SECOND;
    desc.reverse = true;
    const blw_task task = play(desc);
    steps(1 + 5);
    assert_x(7.5);
    steps(14);
    assert_status(task, BLW_TASK_RUNNING);
    steps(1);
    assert_x(0);
    assert_status(task, BLW_TASK_FINISHED);
}

static blw_yield scribble(blw_coroutine* co, void* state) {
    (void)state;
    BLW_BEGIN(co);
    for (;;) {
        fixture.x = 1234;
        BLW_YIELD(co);
    }
    BLW_END(co);
}

PLAYBACK_TEST(writes_come_after_the_bodies_and_the_later_start_shows) {
    const blw_task first = play(plateau(BLW_LOOP));
    play(plateau(BLW_LOOP));
    launch(scribble, 0);
    steps(16);
    assert_x(100);
    blw_task_stop(fixture.scheduler, first);
    blw_playback_desc desc = plateau(BLW_LOOP);
    desc.binding.track = TRACK_Y;
    for (int i = 0; i < 30; i++) {
        blw_task_stop(fixture.scheduler, play(desc));
    }
    const blw_task later = play(desc);
    steps(1);
    assert_x(-1);
    blw_task_stop(fixture.scheduler, later);
    steps(1);
    assert_x(100);
}

static void* find_row(void* column, uint64_t key) {
    return ((float**)column)[key];
}

PLAYBACK_TEST(a_resolver_follows_its_row_and_null_drops_the_binding) {
    float old_row = 0;
    float new_row = 0;
    float* column[] = {NULL, &old_row};
    const blw_binding bindings[] = {{TRACK_X, blw_resolved(find_row, (void*)column, 1)},
                                    {TRACK_X, blw_address(&fixture.x)}};
    const blw_task task =
        play((blw_playback_desc){.timeline = fixture.timeline, .bindings = bindings, .binding_count = 2});
    steps(2);
    column[1] = &new_row;
    steps(1);
    column[1] = NULL;
    steps(1);
    column[1] = &new_row;
    steps(1);
    assert_near(old_row, 10, 1e-3);
    assert_near(new_row, 20, 1e-3);
    assert_x(40);
    steps(36);
    assert_status(task, BLW_TASK_FINISHED);
}

PLAYBACK_TEST(playbacks_stop_by_handle_owner_and_clip_and_keep_their_values) {
    blw_task tasks[4];
    for (uint32_t i = 0; i < 4; i++) {
        blw_playback_desc desc = plateau(BLW_LOOP);
        desc.owner = i;
        desc.clip = i == 2 ? CLIP_BLINK : CLIP_PLATEAU;
        tasks[i] = play(desc);
    }
    steps(4);
    blw_task_stop_all(fixture.scheduler, 0);
    assert_status(tasks[0], BLW_TASK_STOPPED);
    assert_int_equal(blw_playback_stop_owner(fixture.pool, 1), 1);
    assert_status(tasks[1], BLW_TASK_STOPPED);
    assert_int_equal(blw_playback_stop_clip(fixture.pool, NULL, CLIP_BLINK), 0);
    assert_int_equal(blw_playback_stop_clip(fixture.pool, fixture.timeline, CLIP_BLINK), 1);
    assert_status(tasks[2], BLW_TASK_STOPPED);
    assert_int_equal(blw_playback_stop_clip(fixture.pool, fixture.timeline, BLW_NONE), 1);
    steps(4);
    assert_x(30);
    assert_int_equal(blw_playback_end_time(fixture.pool, tasks[3]), 0);
}

PLAYBACK_TEST(events_are_delivered_as_they_are_crossed) {
    blw_playback_desc desc = {.timeline = fixture.timeline, .on_event = log_event};
    play(desc);
    steps(2);
    assert_log("a");
    steps(38);
    assert_log("b");
    steps(5);
    assert_log("c");

    desc.reverse = true;
    play(desc);
    steps(41);
    assert_log("cba");

    desc.clip = CLIP_INSTANT;
    const blw_task instant = play(desc);
    steps(1);
    assert_log("i");
    assert_status(instant, BLW_TASK_FINISHED);
}

PLAYBACK_TEST(a_past_start_gets_its_events_unless_it_skips_them_or_is_stopped) {
    blw_playback_desc desc = plateau(BLW_LOOP);
    desc.on_event = log_event;
    desc.has_start = true;
    desc.start = -5 * SECOND;
    play(desc);
    desc.user = "c";
    const blw_task stopping = play(desc);
    desc.skip_past_events = true;
    play(desc);
    steps(1);
    assert_log("abcab"
               "abc"
               "b");
    assert_status(stopping, BLW_TASK_STOPPED);
}

PLAYBACK_TEST(any_start_is_safe_and_a_later_one_holds_time_zero) {
    blw_playback_desc desc = plateau(BLW_CLAMP);
    desc.has_start = true;
    desc.start = INT64_MIN;
    const blw_task ancient = play(desc);
    desc.start = INT64_MAX;
    const blw_task never = play(desc);
    desc.start = SECOND;
    desc.wrap = BLW_LOOP;
    play(desc);
    steps(5);
    assert_x(0);
    steps(6);
    assert_x(10);
    assert_status(ancient, BLW_TASK_FINISHED);
    assert_status(never, BLW_TASK_RUNNING);
}

static blw_yield play_and_wait(blw_coroutine* co, void* state) {
    (void)state;
    const blw_playback_desc desc = plateau(BLW_CLAMP);
    BLW_BEGIN(co);
    BLW_PLAY(co, fixture.pool, &desc);
    assert_int_equal(blw_coroutine_awaited(co).status, BLW_TASK_FINISHED);
    fixture.log[0] = '!';
    BLW_END(co);
}

PLAYBACK_TEST(a_body_plays_and_waits_and_stopping_it_stops_the_playback) {
    launch(play_and_wait, 0);
    steps(1);
    assert_x(0);
    steps(40);
    assert_log("");
    steps(1);
    assert_log("!");

    const blw_task body = launch(play_and_wait, 0);
    steps(6);
    blw_task_stop(fixture.scheduler, body);
    assert_int_equal(blw_playback_pool_count(fixture.pool), 0);
    steps(2);
    assert_x(50);
}

static blw_yield chain(blw_coroutine* co, void* state) {
    blw_time* end = state;
    blw_playback_desc link = plateau(BLW_CLAMP);
    link.duration = blw_seconds(0.437);
    link.has_start = true;
    BLW_BEGIN(co);
    for (;;) {
        link.start = *end;
        BLW_PLAY(co, fixture.pool, &link);
        *end = blw_coroutine_awaited(co).time;
    }
    BLW_END(co);
}

PLAYBACK_TEST(chained_clips_do_not_drift) {
    const blw_task task = launch(chain, sizeof(blw_time));
    steps(439);
    assert_int_equal(*(blw_time*)blw_task_state(fixture.scheduler, task), blw_seconds(43.7));
}

static void assert_refused(blw_playback_desc desc, blw_result code, const char* words) {
    const uint64_t before = blw_scheduler_hash(fixture.scheduler);
    blw_task task = {1};
    assert_fails(blw_playback_start(fixture.pool, &desc, &task, &fixture.error), fixture.error, code, words);
    assert_int_equal(task.id, 0);
    assert_int_equal(blw_scheduler_hash(fixture.scheduler), before);
}

PLAYBACK_TEST(a_bad_desc_or_a_full_pool_changes_nothing) {
    const blw_timeline* timeline = fixture.timeline;
    const blw_binding x = {TRACK_X, blw_address(&fixture.x)};
    const blw_binding bindings[] = {x, x, x, x, x, x, x, {TRACK_COUNT, x.destination}};
    assert_refused((blw_playback_desc){0}, BLW_ERROR_ARGUMENT, "desc.timeline");
    assert_refused((blw_playback_desc){timeline, .clip = CLIP_COUNT}, BLW_ERROR_ARGUMENT, "desc.clip");
    assert_refused((blw_playback_desc){timeline, .wrap = BLW_CLAMP + 1}, BLW_ERROR_ARGUMENT, "desc.wrap");
    assert_refused((blw_playback_desc){timeline, .duration = -1}, BLW_ERROR_ARGUMENT, "desc.duration");
    assert_refused((blw_playback_desc){timeline, .start = 1}, BLW_ERROR_ARGUMENT, "has_start");
    assert_refused((blw_playback_desc){timeline, .binding = {.track = 1}}, BLW_ERROR_ARGUMENT, "binding: destination");
    assert_refused((blw_playback_desc){timeline, .binding = x, .bindings = &x}, BLW_ERROR_ARGUMENT, "both");
    assert_refused((blw_playback_desc){timeline, .bindings = bindings, .binding_count = 8}, BLW_ERROR_ARGUMENT,
                   "desc.bindings[7]: track");
    assert_refused((blw_playback_desc){timeline, .bindings = bindings, .binding_count = 7}, BLW_ERROR_FULL,
                   "binding_capacity");
    for (int i = 0; i < 4; i++) {
        play(plateau(BLW_LOOP));
    }
    assert_refused(plateau(BLW_LOOP), BLW_ERROR_FULL, "pool is full");

    const blw_task body = launch(play_and_wait, 0);
    steps(1);
    assert_status(body, BLW_TASK_FAILED);
    assert_non_null(strstr(blw_playback_pool_body_error(fixture.pool).message, "capacity is 4"));
}

PLAYBACK_TEST(the_pool_and_its_scheduler_may_go_in_either_order) {
    const blw_task task = play(plateau(BLW_LOOP));
    blw_playback_pool_destroy(fixture.pool);
    assert_status(task, BLW_TASK_STOPPED);
    steps(1);
    assert_x(-1);

    assert_ok(blw_playback_pool_create(fixture.scheduler, NULL, &fixture.pool, &fixture.error), fixture.error);
    fixture.setup_allocations = fixture.heap.calls;
    play(plateau(BLW_LOOP));
    blw_scheduler_destroy(fixture.scheduler);
    fixture.scheduler = NULL;
    const blw_playback_desc desc = plateau(BLW_LOOP);
    assert_fails(blw_playback_start(fixture.pool, &desc, NULL, &fixture.error), fixture.error, BLW_ERROR_STATE,
                 "destroyed");
    assert_int_equal(blw_playback_stop_owner(fixture.pool, 0), 0);
}

static blw_result build_pool(const blw_context* context, void* user, blw_error* error) {
    (void)user;
    blw_scheduler* scheduler = NULL;
    blw_playback_pool* pool = NULL;
    blw_result result = blw_scheduler_create(context, NULL, &scheduler, error);
    if (result == BLW_OK) {
        result = blw_playback_pool_create(scheduler, NULL, &pool, error);
    }
    blw_playback_pool_destroy(pool);
    blw_scheduler_destroy(scheduler);
    return result;
}

TEST(creating_survives_a_failed_allocation) {
    assert_survives_every_failed_allocation(build_pool, NULL);
}

enum {
    CROWD = 700,
    VALUE_FLOATS = WEIGHT_COUNT + 1
};

static blw_playback_desc random_playback(random_source* random, blw_timeline* const timelines[2], bool one_track) {
    blw_playback_desc desc = {.timeline = timelines[0], .binding.track = TRACK_PLACE, .has_start = true};
    if (!one_track) {
        desc.timeline = timelines[random_below(random, 2)];
        desc.binding.track = random_below(random, TRACK_COUNT);
    }
    desc.clip = random_below(random, CLIP_COUNT);
    desc.wrap = (blw_wrap)random_below(random, BLW_CLAMP + 1);
    desc.start = random_between(random, -5 * SECOND, 0);
    desc.duration = random_below(random, 4) == 0 ? random_between(random, 1, 9 * SECOND) : 0;
    desc.reverse = random_below(random, 4) == 0;
    return desc;
}

static void assert_as_sampled(const blw_playback_desc* desc, blw_time now) {
    float expected[VALUE_FLOATS] = {0};
    const blw_batch batch = {.now = now,
                             .count = 1,
                             .started = &desc->start,
                             .clip = desc->clip,
                             .wrap = desc->wrap,
                             .duration = desc->duration,
                             .reverse = desc->reverse};
    const blw_output output = {.track = desc->binding.track, .data = expected};
    assert_ok(blw_timeline_sample(desc->timeline, &batch, &output, 1, &fixture.error), fixture.error);
    assert_memory_equal(desc->binding.destination.data, expected, sizeof expected);
}

static void play_a_crowd(const blw_context* context, bool one_track) {
    blw_timeline* const timelines[] = {fixture_timeline(context, 1), fixture_timeline(context, 3)};
    assert_ok(blw_scheduler_create(context, NULL, &fixture.scheduler, &fixture.error), fixture.error);
    assert_ok(blw_playback_pool_create(fixture.scheduler, NULL, &fixture.pool, &fixture.error), fixture.error);
    blw_playback_desc* descs = test_zeroed(CROWD, sizeof *descs);
    float* values = test_zeroed(CROWD, VALUE_FLOATS * sizeof *values);
    random_source random = {7};
    for (size_t i = 0; i < CROWD; i++) {
        descs[i] = random_playback(&random, timelines, one_track);
        descs[i].binding.destination = blw_address(&values[i * VALUE_FLOATS]);
        play(descs[i]);
    }
    for (int round = 0; round < 8; round++) {
        steps(3);
        for (size_t i = 0; i < CROWD; i++) {
            assert_as_sampled(&descs[i], blw_scheduler_now(fixture.scheduler));
        }
    }
    free(values);
    free(descs);
    blw_playback_pool_destroy(fixture.pool);
    blw_scheduler_destroy(fixture.scheduler);
    blw_timeline_destroy(timelines[0]);
    blw_timeline_destroy(timelines[1]);
}

TEST(a_mixed_crowd_gets_the_timelines_own_bits_on_every_backend) {
    for (size_t i = 0; test_backend(i) != BLW_BACKEND_BEST; i++) {
        play_a_crowd(&(blw_context){.backend = test_backend(i)}, false);
        play_a_crowd(&(blw_context){.backend = test_backend(i)}, true);
    }
}

/* More tracks than a block has groups, with values of every size up to one that is sampled in place. */
TEST(bindings_across_many_tracks_are_written_in_start_order) {
    enum {
        TRACKS = 2500,
        BINDINGS = 20000,
        MOST_FLOATS = 70,
        TARGETS = 9000
    };
    static float values[TARGETS][MOST_FLOATS];
    static float expected[TARGETS][MOST_FLOATS];
    static blw_binding bindings[BINDINGS];
    float keys[MOST_FLOATS + TRACKS];
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        keys[i] = (float)i;
    }
    blw_timeline_builder* builder = blw_timeline_builder_create(NULL);
    const blw_clip clip = blw_add_clip(builder, NULL);
    for (uint32_t i = 0; i < TRACKS; i++) {
        char name[16];
        snprintf(name, sizeof name, "%u", i);
        const size_t floats = i < MOST_FLOATS ? MOST_FLOATS - i : 1;
        blw_add_track(builder, &(blw_track_desc){name, BLW_TYPE_FLOAT_ARRAY, floats * sizeof(float), NULL});
        blw_chain* chain = blw_key_track(builder, clip, i);
        blw_key_value(chain, keys, 0, NULL);
        blw_key_value(chain, keys + i, SECOND, NULL);
    }
    blw_timeline* timeline = NULL;
    assert_ok(blw_timeline_bake(builder, &timeline, &fixture.error), fixture.error);
    blw_timeline_builder_destroy(builder);
    assert_ok(blw_scheduler_create(NULL, NULL, &fixture.scheduler, &fixture.error), fixture.error);
    const blw_playback_pool_desc room = {.binding_capacity = BINDINGS};
    assert_ok(blw_playback_pool_create(fixture.scheduler, &room, &fixture.pool, &fixture.error), fixture.error);
    random_source random = {11};
    for (size_t first = 0; first < BINDINGS; first += 100) {
        const blw_time start = -random_between(&random, 0, SECOND / 2);
        const uint32_t tracks = first < 2000 ? 10 : (first < 12000 ? TRACKS : 300);
        for (size_t i = first; i < first + 100; i++) {
            const uint32_t target = random_below(&random, TARGETS);
            bindings[i] = (blw_binding){random_below(&random, tracks), blw_address(values[target])};
            const blw_sample sample = blw_sample_make(clip, TENTH - start);
            assert_int_equal(blw_timeline_read(timeline, sample, bindings[i].track, expected[target], NULL), BLW_OK);
        }
        play((blw_playback_desc){timeline, .bindings = bindings + first, .binding_count = 100, .has_start = true,
                                 .start = start});
    }
    steps(1);
    assert_memory_equal(values, expected, sizeof values);
    blw_playback_pool_destroy(fixture.pool);
    blw_scheduler_destroy(fixture.scheduler);
    blw_timeline_destroy(timeline);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(step_one_writes_time_zero_and_step_41_finishes),
        cmocka_unit_test(loop_and_ping_pong_never_finish),
        cmocka_unit_test(a_duration_stretches_and_reverse_plays_from_the_end),
        cmocka_unit_test(writes_come_after_the_bodies_and_the_later_start_shows),
        cmocka_unit_test(a_resolver_follows_its_row_and_null_drops_the_binding),
        cmocka_unit_test(playbacks_stop_by_handle_owner_and_clip_and_keep_their_values),
        cmocka_unit_test(events_are_delivered_as_they_are_crossed),
        cmocka_unit_test(a_past_start_gets_its_events_unless_it_skips_them_or_is_stopped),
        cmocka_unit_test(any_start_is_safe_and_a_later_one_holds_time_zero),
        cmocka_unit_test(a_body_plays_and_waits_and_stopping_it_stops_the_playback),
        cmocka_unit_test(chained_clips_do_not_drift),
        cmocka_unit_test(a_bad_desc_or_a_full_pool_changes_nothing),
        cmocka_unit_test(the_pool_and_its_scheduler_may_go_in_either_order),
        cmocka_unit_test(creating_survives_a_failed_allocation),
        cmocka_unit_test(bindings_across_many_tracks_are_written_in_start_order),
        cmocka_unit_test(a_mixed_crowd_gets_the_timelines_own_bits_on_every_backend),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
