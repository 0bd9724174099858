/* What a scheduler keeps of a burst of tasks that has ended. */
#include "fixture.h"

enum {
    BURST = 20000,
    SURVIVORS = 10,
    HISTORY = 8
};

typedef struct snapshot {
    size_t size;
    void* bytes;
} snapshot;

static blw_task tasks[BURST];

static snapshot save(void) {
    snapshot saved = {.size = blw_scheduler_snapshot_size(fixture.scheduler)};
    saved.bytes = test_zeroed(saved.size, 1);
    assert_ok(blw_scheduler_save(fixture.scheduler, saved.bytes, saved.size, &fixture.error), fixture.error);
    return saved;
}

static void restore(snapshot saved) {
    assert_ok(blw_scheduler_restore(fixture.scheduler, saved.bytes, saved.size, &fixture.error), fixture.error);
}

static blw_task start_sleeper(uint64_t owner) {
    return START(.body = sleep_for, WITH(blw_time, blw_seconds(999)), .hashed_size = sizeof(blw_time), .owner = owner,
                 .name = owner % 2 != 0 ? "sleeper" : NULL);
}

static bool survives(size_t i) {
    return i % (BURST / SURVIVORS) == BURST / SURVIVORS - 1;
}

static void start_burst(void) {
    fixture_reopen(&(blw_scheduler_desc){.capacity = BURST, .history = HISTORY});
    for (size_t i = 0; i < BURST; i++) {
        tasks[i] = start_sleeper(i);
    }
    fixture_step(1);
}

static void end_burst(void) {
    for (size_t i = 0; i < BURST; i++) {
        if (!survives(i)) {
            blw_task_stop(fixture.scheduler, tasks[i]);
        }
    }
    fixture_step(1);
}

TEST(a_snapshot_follows_what_is_live_and_not_the_capacity_or_the_past) {
    fixture_reopen(&(blw_scheduler_desc){.capacity = BURST});
    assert_true(blw_scheduler_snapshot_size(fixture.scheduler) < 1000);
    start_burst();
    end_burst();
    assert_true(blw_scheduler_snapshot_size(fixture.scheduler) < 1000 + 300 * (SURVIVORS + HISTORY) + BURST / 8);
    for (size_t i = BURST - 1 - HISTORY; i < BURST - 1; i++) {
        assert_status(tasks[i], BLW_TASK_STOPPED);
    }
}

TEST(a_forgotten_handle_never_names_a_later_task) {
    start_burst();
    end_burst();
    for (size_t i = SURVIVORS; i < BURST; i++) {
        start_sleeper(BURST + i);
    }
    for (size_t i = 0; i < BURST; i++) {
        assert_int_equal(blw_task_is_live(fixture.scheduler, tasks[i]), survives(i));
    }
}

/* Relaunches one survivor and stops another by its owner, both of which need the buckets. */
static uint64_t play_on(void) {
    start_sleeper(BURST - 1);
    blw_task_stop_all(fixture.scheduler, BURST / SURVIVORS - 1);
    assert_cause(tasks[BURST - 1], BLW_CAUSE_RELAUNCH);
    assert_cause(tasks[BURST / SURVIVORS - 1], BLW_CAUSE_STOP);
    uint64_t handles = 0;
    for (size_t i = 0; i < BURST / 2; i++) {
        handles = handles * 31 + start_sleeper(BURST + i).id;
    }
    fixture_step(2);
    return handles ^ blw_scheduler_hash(fixture.scheduler);
}

TEST(a_replay_is_the_same_from_before_a_burst_ends_and_from_after) {
    start_burst();
    const snapshot during = save();
    end_burst();
    const snapshot after = save();
    const uint64_t first_run = play_on();
    restore(after);
    assert_true(play_on() == first_run);
    restore(during);
    restore(after);
    for (size_t i = 0; i < BURST; i++) {
        assert_int_equal(blw_task_is_live(fixture.scheduler, tasks[i]), survives(i));
    }
    assert_true(play_on() == first_run);
    restore(during);
    end_burst();
    assert_true(play_on() == first_run);
    free(during.bytes);
    free(after.bytes);
}

static blw_yield join_all(blw_coroutine* co, void* state) {
    size_t* next = state;
    BLW_BEGIN(co);
    BLW_YIELD(co);
    for (; *next < BURST - 1; ++*next) {
        BLW_AWAIT(co, tasks[*next]);
        assert_int_equal(blw_coroutine_awaited(co).status, BLW_TASK_FINISHED);
    }
    BLW_END(co);
}

TEST(a_coroutine_that_joins_a_burst_is_told_every_outcome) {
    fixture_reopen(&(blw_scheduler_desc){.capacity = BURST, .history = HISTORY});
    const blw_task joiner = START(.body = join_all, WITH(size_t, 0));
    for (size_t i = 0; i < BURST - 1; i++) {
        tasks[i] = START(.body = sleep_for, WITH(blw_time, 3 * TENTH));
    }
    fixture_step(5);
    assert_status(joiner, BLW_TASK_FINISHED);
    assert_status(tasks[0], BLW_TASK_UNKNOWN);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_snapshot_follows_what_is_live_and_not_the_capacity_or_the_past),
        FIXTURE_TEST(a_forgotten_handle_never_names_a_later_task),
        FIXTURE_TEST(a_replay_is_the_same_from_before_a_burst_ends_and_from_after),
        FIXTURE_TEST(a_coroutine_that_joins_a_burst_is_told_every_outcome),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
