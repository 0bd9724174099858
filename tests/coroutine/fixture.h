/* One scheduler for a test, and a log that its bodies write. */
#ifndef TESTS_COROUTINE_FIXTURE_H
#define TESTS_COROUTINE_FIXTURE_H

#include "billow/coroutine.h"
#include "support/heap.h"
#include "support/test.h"

#ifdef __cplusplus
extern "C" {
#endif

#define TENTH (BLW_TICKS_PER_SECOND / 10)

/* For the list of tests. The fixture is open, with the default desc, and afterwards must have leaked nothing. */
#define FIXTURE_TEST(name) cmocka_unit_test_setup_teardown(name, fixture_set_up, fixture_tear_down)

/* Starts a coroutine from the fields of its desc. */
#define START(...) fixture_start(&(blw_coroutine_desc){__VA_ARGS__})

/* The desc's fields for a state. */
#define WITH(type, ...) .state = &(type){__VA_ARGS__}, .state_size = sizeof(type)

#define assert_log(expected) assert_string_equal(fixture_take_log(), expected)
#define assert_status(task, status) assert_int_equal(blw_task_poll(fixture.scheduler, task), status)
#define assert_cause(task, expected) assert_int_equal(blw_task_outcome(fixture.scheduler, task).cause, expected)

typedef struct test_fixture {
    blw_scheduler* scheduler;
    test_heap heap;
    blw_error error;
    bool flag; /* For a test and its bodies to signal with. */
    char log[512];
    char taken[512];
} test_fixture;

extern test_fixture fixture;

int fixture_set_up(void** unused);
int fixture_tear_down(void** unused);

/* Replaces the scheduler, and clears the log and the flag. */
void fixture_reopen(const blw_scheduler_desc* desc);

blw_task fixture_start(const blw_coroutine_desc* desc);

/* Steps of a tenth of a second. Each ends with a '.' in the log. */
void fixture_step(int count);

/* Steps until the task has ended, and gives the number of steps. */
int fixture_steps_to_end(blw_task task, blw_time step);

void note(char letter);

/* What has been logged since the last call. */
const char* fixture_take_log(void);

/* Bodies. These two have a char as their state. */
blw_yield note_each_step(blw_coroutine* co, void* state);
blw_yield note_once(blw_coroutine* co, void* state);

/* Its state is a blw_time. It waits that long, and ends. */
blw_yield sleep_for(blw_coroutine* co, void* state);

/* An end block that logs E, and in the next step e. */
blw_yield end_in_two_steps(blw_coroutine* co, void* state);

/* These log F and H. */
void note_finaliser(void* state);
void note_hook(void* state);

#ifdef __cplusplus
}
#endif

#endif
