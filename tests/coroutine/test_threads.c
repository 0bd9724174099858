/* Futures. The test with threads is for ThreadSanitizer above all. */
#include "coroutine/records.h"
#include "fixture.h"

#include <pthread.h>
#include <sched.h>

typedef struct waiter {
    blw_future* future;
    char letter;
} waiter;

static blw_yield await_future(blw_coroutine* co, void* state) {
    const waiter* my = state;
    BLW_BEGIN(co);
    BLW_AWAIT_FUTURE(co, my->future);
    note(my->letter);
    BLW_END(co);
}

static blw_yield complete_future(blw_coroutine* co, void* state) {
    (void)co;
    assert_true(blw_future_complete(((waiter*)state)->future));
    return BLW_DONE;
}

TEST(the_first_completion_counts) {
    blw_future done = {0};
    blw_future failed = {0};
    assert_int_equal(blw_future_poll(&done), BLW_FUTURE_PENDING);
    assert_true(blw_future_complete(&done) && blw_future_fail(&failed, NULL));
    assert_false(blw_future_fail(&done, "late") || blw_future_complete(&failed) || blw_future_complete(NULL));
    assert_int_equal(blw_future_poll(&done), BLW_FUTURE_DONE);
    assert_int_equal(blw_future_poll(&failed), BLW_FUTURE_FAILED);
}

TEST(a_completion_is_noticed_at_the_start_of_a_step) {
    blw_future future = {0};
    START(.body = await_future, WITH(waiter, &future, 'a'));
    fixture_step(2);
    START(.body = complete_future, WITH(waiter, &future, 0));
    START(.body = await_future, WITH(waiter, &future, 'b'));
    fixture_step(2);
    START(.body = await_future, WITH(waiter, &future, 'c'));
    fixture_step(1);
    assert_log("...ab.c.");
}

TEST(a_failed_future_fails_its_waiters) {
    blw_future future = {0};
    const blw_task early = START(.body = await_future, WITH(waiter, &future, '!'), .end_block = end_in_two_steps,
                                 .finaliser = note_finaliser);
    fixture_step(1);
    blw_future_fail(&future, "no such file");
    const blw_task late = START(.body = await_future, WITH(waiter, &future, '!'));
    fixture_step(1);
    assert_log(".F.");
    assert_cause(early, BLW_CAUSE_FUTURE);
    assert_string_equal(blw_task_outcome(fixture.scheduler, early).message, "no such file");
    assert_string_equal(blw_task_outcome(fixture.scheduler, late).message, "no such file");
}

TEST(a_stopped_waiter_lets_go_of_its_future) {
    blw_future* future = test_zeroed(1, sizeof *future);
    const blw_task task = START(.body = await_future, WITH(waiter, future, '!'), .end_block = end_in_two_steps);
    fixture_step(2);
    blw_task_stop(fixture.scheduler, task);
    blw_future_fail(future, NULL);
    free(future);
    fixture_step(2);
    assert_log("..E.e.");
    assert_status(task, BLW_TASK_STOPPED);
}

TEST(a_future_serves_one_scheduler) {
    blw_future future = {0};
    START(.body = await_future, WITH(waiter, &future, '!'));
    fixture_step(1);
    blw_scheduler* other = NULL;
    blw_task task;
    assert_ok(blw_scheduler_create(NULL, NULL, &other, &fixture.error), fixture.error);
    const blw_coroutine_desc desc = {.body = await_future, WITH(waiter, &future, '!')};
    assert_ok(blw_coroutine_start(other, &desc, &task, &fixture.error), fixture.error);
    assert_ok(blw_scheduler_step(other, TENTH, &fixture.error), fixture.error);
    assert_non_null(strstr(blw_task_outcome(other, task).message, "another scheduler"));
    blw_scheduler_destroy(other);
}

TEST(a_replay_sees_a_completion_in_the_step_that_first_saw_it) {
    blw_future seen = {0};
    blw_future unseen = {0};
    unsigned char snapshot[8192];
    START(.body = await_future, WITH(waiter, &seen, 'a'));
    START(.body = await_future, WITH(waiter, &unseen, 'b'));
    assert_ok(blw_scheduler_save(fixture.scheduler, snapshot, sizeof snapshot, &fixture.error), fixture.error);
    fixture_step(3);
    blw_future_complete(&seen);
    fixture_step(2);
    const uint64_t hash = blw_scheduler_hash(fixture.scheduler);
    assert_log("...a..");

    blw_future_complete(&unseen);
    for (int replay = 0; replay < 2; replay++) {
        assert_ok(blw_scheduler_restore(fixture.scheduler, snapshot, sizeof snapshot, &fixture.error), fixture.error);
        fixture_step(5);
        assert_true(blw_scheduler_hash(fixture.scheduler) == hash);
        fixture_step(1);
        assert_log("...a..b.");
    }
}

static blw_yield await_task(blw_coroutine* co, void* state) {
    BLW_BEGIN(co);
    BLW_AWAIT(co, *(blw_task*)state);
    note('.');
    BLW_END(co);
}

TEST(a_step_polls_a_future_once_and_its_remaining_waiters_go_on_in_start_order) {
    random_source random = {3};
    for (int round = 0; round < 200; round++) {
        fixture_reopen(NULL);
        blw_future futures[2] = {{0}};
        blw_task tasks[20] = {{0}};
        uint32_t awaited[COUNT_OF(tasks)];
        for (uint32_t i = 0; i < COUNT_OF(tasks); i++) {
            awaited[i] = random_below(&random, 2);
            tasks[i] = START(.body = await_future, WITH(waiter, &futures[awaited[i]], (char)('a' + i)));
            START(.body = await_task, WITH(blw_task, tasks[i].id));
            fixture_step((int)random_below(&random, 2));
            blw_task_stop(fixture.scheduler, tasks[random_below(&random, COUNT_OF(tasks))]);
        }
        fixture_step(2);
        size_t pollers = 0;
        for (uint32_t slot = fixture.scheduler->saved.future_waiters; slot != BLW_NONE; pollers++) {
            slot = fixture.scheduler->tasks[slot].queue_links.next;
        }
        assert_true(pollers <= COUNT_OF(futures));
        for (uint32_t which = 0; which < COUNT_OF(futures); which++) {
            char expected[2 * COUNT_OF(tasks) + 2] = "";
            size_t length = 0;
            for (uint32_t i = 0; i < COUNT_OF(tasks); i++) {
                if (awaited[i] == which && blw_task_is_live(fixture.scheduler, tasks[i])) {
                    expected[length++] = (char)('a' + i);
                    expected[length++] = '.';
                }
            }
            expected[length] = '.';
            fixture_take_log();
            blw_future_complete(&futures[which]);
            fixture_step(1);
            assert_log(expected);
        }
        assert_int_equal(blw_scheduler_task_count(fixture.scheduler), 0);
    }
}

enum {
    JOBS = 1000,
    WORKERS = 4
};

typedef struct job {
    blw_future future;
    int result;
    int seen;
} job;

typedef struct worker {
    pthread_t thread;
    job* jobs;
    int index;
    int wins;
} worker;

/* Even jobs have one worker each, and a result. All the workers race to fail the odd ones. */
static void* work(void* argument) {
    worker* my = argument;
    for (int i = 0; i < JOBS; i++) {
        if (i % 2 == 1) {
            my->wins += blw_future_fail(&my->jobs[i].future, "odd");
        } else if (i / 2 % WORKERS == my->index) {
            my->jobs[i].result = i + 1;
            my->wins += blw_future_complete(&my->jobs[i].future);
        }
        if (i % 100 == 0) {
            sched_yield();
        }
    }
    return NULL;
}

typedef struct collector {
    job* job;
} collector;

static blw_yield collect(blw_coroutine* co, void* state) {
    const collector* my = state;
    BLW_BEGIN(co);
    BLW_AWAIT_FUTURE(co, &my->job->future);
    my->job->seen = my->job->result;
    BLW_END(co);
}

TEST(any_thread_may_complete_a_future_while_the_scheduler_steps) {
    job* jobs = test_zeroed(JOBS, sizeof *jobs);
    blw_task tasks[JOBS];
    for (int i = 0; i < JOBS; i++) {
        tasks[i] = START(.body = collect, WITH(collector, &jobs[i]));
    }
    worker workers[WORKERS];
    for (int i = 0; i < WORKERS; i++) {
        workers[i] = (worker){.jobs = jobs, .index = i};
        assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    }
    while (blw_scheduler_task_count(fixture.scheduler) > 0) {
        assert_ok(blw_scheduler_step(fixture.scheduler, 1, &fixture.error), fixture.error);
        sched_yield();
    }
    int wins = 0;
    for (int i = 0; i < WORKERS; i++) {
        assert_int_equal(pthread_join(workers[i].thread, NULL), 0);
        wins += workers[i].wins;
    }
    assert_int_equal(wins, JOBS);
    for (int i = 0; i < JOBS; i++) {
        assert_int_equal(jobs[i].seen, i % 2 == 0 ? i + 1 : 0);
        assert_string_equal(blw_task_outcome(fixture.scheduler, tasks[i]).message, i % 2 == 0 ? "it finished" : "odd");
    }
    free(jobs);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(the_first_completion_counts),
        FIXTURE_TEST(a_completion_is_noticed_at_the_start_of_a_step),
        FIXTURE_TEST(a_failed_future_fails_its_waiters),
        FIXTURE_TEST(a_stopped_waiter_lets_go_of_its_future),
        FIXTURE_TEST(a_step_polls_a_future_once_and_its_remaining_waiters_go_on_in_start_order),
        FIXTURE_TEST(a_future_serves_one_scheduler),
        FIXTURE_TEST(a_replay_sees_a_completion_in_the_step_that_first_saw_it),
        FIXTURE_TEST(any_thread_may_complete_a_future_while_the_scheduler_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
