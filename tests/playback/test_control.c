/* Pausing, seeking, changing speed and destroying, and a clip on a driver. */
#include "playback/pool_fixture.h"

#include <math.h>

#define assert_done(call) assert_ok(call, fixture.error)

static void seek(blw_task task, blw_time time) {
    assert_done(blw_playback_seek(fixture.pool, task, time, &fixture.error));
}

static void set_speed(blw_task task, float speed) {
    assert_done(blw_playback_set_speed(fixture.pool, task, speed, &fixture.error));
}

static blw_playback_desc logged(blw_wrap wrap) {
    blw_playback_desc desc = plateau(wrap);
    desc.on_event = log_event;
    return desc;
}

PLAYBACK_TEST(a_paused_playback_writes_and_waits_even_on_its_end) {
    const blw_task task = play(plateau(BLW_CLAMP));
    steps(1 + 3);
    assert_true(blw_playback_pause(fixture.pool, task) && blw_playback_is_paused(fixture.pool, task));
    assert_false(blw_playback_pause(fixture.pool, task));
    fixture.x = -1;
    steps(50);
    assert_x(30);
    assert_int_equal(blw_playback_end_time(fixture.pool, task), INT64_MAX);
    assert_true(blw_playback_resume(fixture.pool, task));
    assert_int_equal(blw_playback_end_time(fixture.pool, task), (54 + 37) * TENTH);
    steps(1);
    assert_x(40);
    blw_playback_pause(fixture.pool, task);
    seek(task, INT64_MAX);
    steps(2);
    assert_x(0);
    assert_int_equal(blw_playback_time(fixture.pool, task), 4 * SECOND);
    blw_playback_resume(fixture.pool, task);
    steps(1);
    assert_status(task, BLW_TASK_FINISHED);
    assert_false(blw_playback_resume(fixture.pool, task));
}

PLAYBACK_TEST(a_speed_goes_on_from_the_same_place_and_the_end_is_exact) {
    blw_playback_desc desc = plateau(BLW_CLAMP);
    desc.speed = 2;
    const blw_task task = play(desc);
    steps(1 + 2);
    assert_x(40);
    const uint64_t hash = blw_scheduler_hash(fixture.scheduler);
    set_speed(task, 2);
    assert_true(blw_scheduler_hash(fixture.scheduler) == hash);
    set_speed(task, 0.5F);
    assert_true(blw_scheduler_hash(fixture.scheduler) != hash && blw_playback_speed(fixture.pool, task) == 0.5F);
    steps(2);
    assert_x(50);
    set_speed(task, 4);
    steps(9);
    assert_int_equal(blw_task_outcome(fixture.scheduler, task).time, 5 * TENTH + 35 * TENTH / 4);
}

PLAYBACK_TEST(a_seek_skips_events_and_a_first_write_shows_it) {
    const blw_task task = play(logged(BLW_CLAMP));
    seek(task, 35 * TENTH);
    steps(1);
    assert_x(50);
    seek(task, 9 * TENTH);
    steps(2);
    assert_log("b");
    seek(task, -5);
    steps(1);
    assert_x(10);
    assert_log("a");
}

static void rewind_at_the_end(blw_task playback, const blw_event* event, void* user) {
    log_event(playback, event, user);
    if (event->id == 'c') {
        seek(playback, 0);
    }
}

PLAYBACK_TEST(a_seek_from_the_last_event_keeps_the_playback_going) {
    blw_playback_desc desc = plateau(BLW_CLAMP);
    desc.on_event = rewind_at_the_end;
    const blw_task task = play(desc);
    steps(41 + 5);
    assert_log("abca");
    assert_x(50);
    assert_status(task, BLW_TASK_RUNNING);
}

PLAYBACK_TEST(misuse_is_named_and_changes_nothing) {
    blw_error* error = &fixture.error;
    blw_playback_desc desc = plateau(BLW_LOOP);
    const blw_task task = play(desc);
    const uint64_t hash = blw_scheduler_hash(fixture.scheduler);
    desc.speed = -1;
    assert_fails(blw_playback_start(fixture.pool, &desc, NULL, error), *error, BLW_ERROR_ARGUMENT, "desc.speed");
    assert_fails(blw_playback_set_speed(fixture.pool, task, NAN, error), *error, BLW_ERROR_ARGUMENT, "speed");
    assert_fails(blw_playback_seek(NULL, task, 0, error), *error, BLW_ERROR_ARGUMENT, "pool");
    assert_fails(blw_playback_seek(fixture.pool, (blw_task){0}, 0, error), *error, BLW_ERROR_NOT_FOUND, "ended");
    assert_true(blw_scheduler_hash(fixture.scheduler) == hash);
}

static void destroy_pool(blw_task playback, const blw_event* event, void* user) {
    log_event(playback, event, user);
    blw_playback_pool_destroy(fixture.pool);
    fixture.pool = NULL;
}

static blw_yield destroy_pool_from_a_body(blw_coroutine* co, void* state) {
    (void)co;
    (void)state;
    blw_playback_pool_destroy(fixture.pool);
    fixture.pool = NULL;
    return BLW_DONE;
}

PLAYBACK_TEST(a_callback_may_destroy_the_pool) {
    blw_playback_desc desc = plateau(BLW_CLAMP);
    desc.on_event = destroy_pool;
    desc.has_start = true;
    desc.start = -9 * SECOND;
    const blw_task tasks[] = {play(desc), play(desc)};
    steps(2);
    assert_log("a");
    assert_status(tasks[0], BLW_TASK_STOPPED);
    assert_status(tasks[1], BLW_TASK_STOPPED);
}

PLAYBACK_TEST(a_body_may_destroy_the_pool) {
    const blw_task task = play(plateau(BLW_LOOP));
    launch(destroy_pool_from_a_body, 0);
    steps(2);
    assert_x(-1);
    assert_status(task, BLW_TASK_STOPPED);
}

static void append_event(blw_task playback, const blw_event* event, void* trace) {
    (void)playback;
    *(uint64_t*)trace = *(uint64_t*)trace * 31 + event->id;
}

/* Changes the playback at random and steps it. The timeline's own queries say what that must give. */
static uint64_t check_random_step(random_source* random, const blw_playback_desc* desc, blw_task task) {
    static const float speeds[] = {1, 0, 0.37F, 2, 3.3F};
    const uint32_t change = random_below(random, 24);
    if (change == 0) {
        seek(task, random_between(random, 0, 8) * SECOND / 2);
    } else if (change == 1) {
        set_speed(task, speeds[random_below(random, COUNT_OF(speeds))]);
    } else if (change < 6) {
        (change == 2 ? blw_playback_pause : blw_playback_resume)(fixture.pool, task);
    }
    const bool was_live = blw_task_is_live(fixture.scheduler, task);
    const blw_time since = blw_playback_time(fixture.pool, task);
    const blw_time step = random_between(random, 0, 5) * TENTH + random_between(random, 0, 9) / 9;
    const double move =
        blw_playback_is_paused(fixture.pool, task) ? 0 : (double)step * blw_playback_speed(fixture.pool, task);
    uint64_t* heard = desc->user;
    *heard = 0;
    assert_done(blw_scheduler_step(fixture.scheduler, step, &fixture.error));
    const bool is_live = blw_task_is_live(fixture.scheduler, task);
    const blw_time now = is_live ? blw_playback_time(fixture.pool, task) : 100 * SECOND;
    assert_true(was_live && (!is_live || fabs((double)(now - since) - move) <= 1));

    const blw_batch batch = {.now = now,
                             .count = 1,
                             .started = &(blw_time){0},
                             .wrap = desc->wrap,
                             .duration = desc->duration,
                             .reverse = desc->reverse};
    float x = 0;
    blw_event events[64];
    blw_event_list list = {.events = events, .capacity = COUNT_OF(events)};
    assert_done(blw_timeline_sample(desc->timeline, &batch, &(blw_output){.data = &x}, 1, &fixture.error));
    assert_done(blw_timeline_events(desc->timeline, &batch, since, &list, &fixture.error));
    uint64_t expected = 0;
    for (size_t i = 0; i < list.count; i++) {
        append_event(task, &events[i], &expected);
    }
    assert_true(*heard == expected && x == fixture.x);
    return blw_scheduler_hash(fixture.scheduler);
}

PLAYBACK_TEST(random_control_gives_the_timelines_values_and_events_and_repeats_after_a_rewind) {
    static unsigned char saved[1 << 16];
    random_source random = {12};
    uint64_t heard = 0;
    for (int round = 0; round < 150; round++) {
        blw_playback_desc desc = plateau((blw_wrap)(1 + round % 3));
        desc.on_event = append_event;
        desc.user = &heard;
        desc.reverse = random_below(&random, 3) == 0;
        desc.duration = random_below(&random, 2) == 0 ? random_between(&random, 3, 90) * TENTH : 0;
        const blw_task task = play(desc);
        assert_done(blw_scheduler_step(fixture.scheduler, 0, &fixture.error));
        for (int i = 0; i < 100 && blw_task_is_live(fixture.scheduler, task); i++) {
            random_source replay = random;
            assert_done(blw_scheduler_save(fixture.scheduler, saved, sizeof saved, &fixture.error));
            const uint64_t hash = check_random_step(&random, &desc, task);
            assert_done(blw_scheduler_restore(fixture.scheduler, saved, sizeof saved, &fixture.error));
            assert_true(check_random_step(&replay, &desc, task) == hash);
        }
        blw_task_stop(fixture.scheduler, task);
    }
}

TEST(a_pools_snapshot_shrinks_after_a_burst) {
    enum {
        BURST = 5000
    };
    blw_timeline* timeline = fixture_timeline(NULL, 1);
    const blw_scheduler_desc room = {.capacity = BURST, .history = 1};
    assert_done(blw_scheduler_create(NULL, &room, &fixture.scheduler, &fixture.error));
    assert_done(blw_playback_pool_create(fixture.scheduler, &(blw_playback_pool_desc){.capacity = BURST}, &fixture.pool,
                                         &fixture.error));
    for (uint64_t i = 1; i <= BURST; i++) {
        play((blw_playback_desc){timeline, .owner = i == BURST});
    }
    assert_int_equal(blw_playback_stop_owner(fixture.pool, 0), BURST - 1);
    steps(1);
    assert_true(blw_scheduler_snapshot_size(fixture.scheduler) < 1000 + BURST / 4);
    assert_int_equal(blw_playback_stop_owner(fixture.pool, 1), 1);
    blw_playback_pool_destroy(fixture.pool);
    blw_scheduler_destroy(fixture.scheduler);
    blw_timeline_destroy(timeline);
}

static void log_players_event(blw_task playback, const blw_event* event, void* user) {
    (void)user;
    assert_int_equal(playback.id, 0);
    fixture.log[strlen(fixture.log)] = (char)event->id;
}

static void drive(blw_driver* driver, int count) {
    for (int i = 0; i < count; i++) {
        assert_done(blw_driver_step(driver, TENTH, &fixture.error));
    }
}

PLAYBACK_TEST(a_clip_plays_on_a_driver_and_is_rewound_with_it) {
    blw_driver* driver = NULL;
    assert_done(blw_driver_create(NULL, NULL, &driver, &fixture.error));
    blw_clip_player player = {0};
    assert_fails(blw_clip_player_start(&player, driver, &fixture.error), fixture.error, BLW_ERROR_ARGUMENT, "timeline");
    player.desc = plateau(BLW_CLAMP);
    player.desc.on_event = log_players_event;
    assert_done(blw_clip_player_start(&player, driver, &fixture.error));
    drive(driver, 3);
    assert_x(30);
    assert_log("a");
    unsigned char saved[2048];
    assert_done(blw_driver_save(driver, saved, sizeof saved, &fixture.error));
    const uint64_t hash = blw_driver_hash(driver);
    for (int run = 0; run < 2; run++) {
        player.paused = true;
        assert_true(blw_driver_hash(driver) != hash);
        drive(driver, 50);
        assert_x(30);
        player.paused = false;
        player.desc.speed = 2;
        drive(driver, 18);
        assert_x(10);
        drive(driver, 1);
        assert_x(0);
        assert_log("bc");
        assert_true(player.finished && !blw_driver_is_tracking(driver, blw_clip_player_handle(&player)));
        assert_done(blw_driver_restore(driver, saved, sizeof saved, &fixture.error));
        assert_true(blw_driver_hash(driver) == hash && player.time == 3 * TENTH);
    }
    player.desc.clip = CLIP_COUNT;
    drive(driver, 1);
    assert_int_equal(blw_driver_count(driver), 0);
    blw_driver_destroy(driver);
}

static void pause_at_the_end(blw_task playback, const blw_event* event, void* user) {
    log_event(playback, event, user);
    if (event->id == 'c') {
        blw_playback_pause(fixture.pool, playback);
    }
}

PLAYBACK_TEST(a_pause_from_the_last_event_holds_the_end) {
    blw_playback_desc desc = plateau(BLW_CLAMP);
    desc.on_event = pause_at_the_end;
    const blw_task task = play(desc);
    steps(41 + 5);
    assert_status(task, BLW_TASK_RUNNING);
    assert_true(blw_playback_resume(fixture.pool, task));
    steps(1);
    assert_status(task, BLW_TASK_FINISHED);
    assert_log("abc");
}

/* Rewinds the first time, and pauses the second. */
static void put_off_the_end(blw_task playback, const blw_event* event, void* user) {
    blw_clip_player* player = user;
    log_players_event(playback, event, NULL);
    if (event->id == 'c' && strlen(fixture.log) == strlen("abc")) {
        player->time = 0;
    } else if (event->id == 'c') {
        player->paused = true;
    }
}

PLAYBACK_TEST(a_clip_players_last_event_can_rewind_it_or_hold_it) {
    blw_driver* driver = NULL;
    assert_done(blw_driver_create(NULL, NULL, &driver, &fixture.error));
    blw_clip_player player = {.desc = plateau(BLW_CLAMP)};
    player.desc.on_event = put_off_the_end;
    player.desc.user = &player;
    assert_done(blw_clip_player_start(&player, driver, &fixture.error));
    drive(driver, 40 + 3);
    assert_x(30);
    drive(driver, 50);
    assert_true(!player.finished && blw_driver_count(driver) == 1);
    player.paused = false;
    drive(driver, 1);
    assert_true(player.finished && blw_driver_count(driver) == 0);
    assert_log("abcabc");
    blw_driver_destroy(driver);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_paused_playback_writes_and_waits_even_on_its_end),
        cmocka_unit_test(a_speed_goes_on_from_the_same_place_and_the_end_is_exact),
        cmocka_unit_test(a_seek_skips_events_and_a_first_write_shows_it),
        cmocka_unit_test(a_seek_from_the_last_event_keeps_the_playback_going),
        cmocka_unit_test(misuse_is_named_and_changes_nothing),
        cmocka_unit_test(a_callback_may_destroy_the_pool),
        cmocka_unit_test(a_body_may_destroy_the_pool),
        cmocka_unit_test(random_control_gives_the_timelines_values_and_events_and_repeats_after_a_rewind),
        cmocka_unit_test(a_pools_snapshot_shrinks_after_a_burst),
        cmocka_unit_test(a_clip_plays_on_a_driver_and_is_rewound_with_it),
        cmocka_unit_test(a_pause_from_the_last_event_holds_the_end),
        cmocka_unit_test(a_clip_players_last_event_can_rewind_it_or_hold_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
