/* When bodies run, and every kind of wait but a future. */
#include "fixture.h"

typedef struct wide {
    _Alignas(16) double value;
    char letter;
} wide;

static blw_yield check_wide(blw_coroutine* co, void* state) {
    const wide* my = state;
    assert_int_equal((uintptr_t)state % 16, 0);
    assert_true(my->value == 2.5);
    assert_int_equal(blw_coroutine_owner(co), 77);
    assert_ptr_equal(blw_task_state(co->scheduler, blw_coroutine_task(co)), state);
    note(my->letter);
    return BLW_DONE;
}

TEST(starting_copies_the_state_and_runs_nothing) {
    wide argument = {2.5, 'a'};
    const blw_task task = START(.body = check_wide, .state = &argument, .state_size = sizeof argument, .owner = 77);
    argument = (wide){0};
    assert_log("");
    assert_status(task, BLW_TASK_RUNNING);
    fixture_step(2);
    assert_log("a..");
    assert_status(task, BLW_TASK_FINISHED);
    assert_int_equal(blw_task_outcome(fixture.scheduler, task).time, TENTH);
}

static blw_yield start_another(blw_coroutine* co, void* state) {
    (void)state;
    BLW_BEGIN(co);
    START(.body = note_each_step, WITH(char, 'n'));
    BLW_END(co);
}

TEST(a_body_started_in_a_step_first_runs_in_the_next) {
    START(.body = start_another);
    START(.body = note_each_step, WITH(char, 'a'));
    fixture_step(3);
    assert_log("a.an.an.");
}

TEST(start_order_outlasts_the_reuse_of_slots) {
    fixture_reopen(&(blw_scheduler_desc){.capacity = 3, .history = 1});
    blw_task tasks[3] = {{0}};
    for (int i = 0; i < 26; i++) {
        blw_task_stop(fixture.scheduler, tasks[i % 3]);
        tasks[i % 3] = START(.body = note_each_step, WITH(char, (char)('a' + i)));
        fixture_take_log();
        fixture_step(1);
        const char expected[] = {(char)('a' + i - 2), (char)('a' + i - 1), (char)('a' + i), '.', '\0'};
        assert_log(expected + (i < 2 ? 2 - i : 0));
    }
}

TEST(a_timed_wait_takes_whole_steps_and_at_least_one) {
    const struct {
        double seconds;
        double rate;
        int steps;
    } cases[] = {{0.25, 10, 3}, {1, 10, 10}, {2, 60, 120}, {0, 10, 1}, {-5, 10, 1}, {0.1, 10, 1}, {0.1001, 10, 2}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const blw_task task = START(.body = sleep_for, WITH(blw_time, blw_seconds(cases[i].seconds)));
        assert_int_equal(fixture_steps_to_end(task, blw_frames(1, cases[i].rate)), 1 + cases[i].steps);
    }
}

TEST(a_wait_follows_steps_of_any_length) {
    const blw_task task = START(.body = sleep_for, WITH(blw_time, 1000));
    const blw_task endless = START(.body = sleep_for, WITH(blw_time, INT64_MAX));
    const blw_time steps[] = {500, 0, 999, 1, INT64_MAX / 2};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        assert_ok(blw_scheduler_step(fixture.scheduler, steps[i], &fixture.error), fixture.error);
        assert_status(task, i < 3 ? BLW_TASK_RUNNING : BLW_TASK_FINISHED);
    }
    assert_status(endless, BLW_TASK_RUNNING);
    assert_int_equal(blw_scheduler_now(fixture.scheduler), 1500 + INT64_MAX / 2);
    assert_int_equal(blw_scheduler_step_count(fixture.scheduler), 5);
}

static blw_yield beat_relatively(blw_coroutine* co, void* state) {
    (void)state;
    BLW_BEGIN(co);
    note('r');
    BLW_WAIT(co, blw_seconds(0.25));
    BLW_END(co);
}

static blw_yield beat_absolutely(blw_coroutine* co, void* state) {
    blw_time* next = state;
    BLW_BEGIN(co);
    note('a');
    *next += blw_seconds(0.25);
    BLW_WAIT_UNTIL_TIME(co, *next);
    BLW_END(co);
}

TEST(a_duration_drops_its_overshoot_and_a_time_does_not_drift) {
    START(.body = beat_relatively, .program = BLW_PROGRAM_LOOP);
    START(.body = beat_absolutely, .program = BLW_PROGRAM_LOOP, WITH(blw_time, TENTH));
    fixture_step(11);
    assert_log("ra...ra..a.r..a.r.a.");
}

static blw_yield wait_for_flag(blw_coroutine* co, void* state) {
    (void)state;
    BLW_BEGIN(co);
    BLW_WAIT_WHILE(co, fixture.flag);
    note('a');
    BLW_WAIT_UNTIL(co, fixture.flag);
    note('b');
    BLW_WAIT_UNTIL(co, fixture.flag);
    note('c');
    BLW_WAIT_WHILE(co, fixture.flag);
    note('d');
    BLW_END(co);
}

TEST(a_condition_that_holds_costs_no_step) {
    START(.body = wait_for_flag);
    fixture_step(2);
    fixture.flag = true;
    fixture_step(2);
    fixture.flag = false;
    fixture_step(1);
    assert_log("a..bc..d.");
}

static bool count_down(blw_time* left, blw_time step) {
    note('p');
    *left -= step;
    return *left <= 0;
}

static blw_yield wait_on_countdown(blw_coroutine* co, void* state) {
    BLW_BEGIN(co);
    BLW_WAIT_ON(co, count_down, (blw_time*)state);
    note('a');
    BLW_END(co);
}

TEST(an_instruction_is_polled_once_a_step_with_its_length) {
    START(.body = wait_on_countdown, WITH(blw_time, blw_seconds(0.25)));
    fixture_step(5);
    assert_log(".p.p.pa..");
}

static blw_yield child(blw_coroutine* co, void* state) {
    (void)state;
    BLW_BEGIN(co);
    note('a');
    BLW_YIELD(co);
    note('b');
    BLW_END(co);
}

static blw_yield parent(blw_coroutine* co, void* state) {
    (void)state;
    BLW_BEGIN(co);
    note('A');
    BLW_CALL(co, child);
    note('B');
    BLW_END(co);
}

TEST(entering_and_leaving_a_nested_body_cost_no_step) {
    START(.body = parent);
    fixture_step(2);
    assert_log("Aa.bB.");
}

typedef struct sum {
    int up_to;
    int* result;
    int below;
} sum;

static blw_yield add_up(blw_coroutine* co, void* state) {
    sum* my = state;
    BLW_BEGIN(co);
    if (my->up_to > 1) {
        BLW_CALL_WITH(co, add_up, (sum){my->up_to - 1, &my->below, 0});
    }
    BLW_YIELD(co);
    *my->result = my->up_to + my->below;
    BLW_END(co);
}

TEST(bodies_nest_up_to_the_limit_and_one_more_fails_alone) {
    fixture_reopen(&(blw_scheduler_desc){.max_depth = 5});
    int results[2] = {0};
    const blw_task too_deep = START(.body = add_up, WITH(sum, 6, &results[0], 0));
    const blw_task deepest = START(.body = add_up, WITH(sum, 5, &results[1], 0));
    assert_int_equal(fixture_steps_to_end(deepest, TENTH), 6);
    assert_int_equal(results[0], 0);
    assert_int_equal(results[1], 15);
    assert_status(too_deep, BLW_TASK_FAILED);
    assert_cause(too_deep, BLW_CAUSE_DEPTH);
}

static blw_yield await_and_note(blw_coroutine* co, void* state) {
    BLW_BEGIN(co);
    BLW_AWAIT(co, *(blw_task*)state);
    note("?rnfsx"[blw_coroutine_awaited(co).status]);
    BLW_END(co);
}

static blw_yield fail_later(blw_coroutine* co, void* state) {
    (void)state;
    BLW_BEGIN(co);
    BLW_YIELD(co);
    BLW_FAIL(co, "later");
    BLW_END(co);
}

TEST(a_waiter_wakes_however_its_target_ends) {
    const blw_task targets[] = {START(.body = sleep_for, WITH(blw_time, 2 * TENTH)), START(.body = fail_later),
                                START(.body = sleep_for, WITH(blw_time, INT64_MAX))};
    for (size_t i = 0; i < 2 * COUNT_OF(targets); i++) {
        START(.body = await_and_note, WITH(blw_task, targets[i / 2].id));
    }
    fixture_step(4);
    blw_task_stop(fixture.scheduler, targets[2]);
    fixture_step(1);
    assert_log(".xx.ff..ss.");
}

TEST(a_waiter_that_the_step_has_passed_wakes_in_the_next) {
    const blw_task waiter = START(.body = await_and_note, .state_size = sizeof(blw_task));
    *(blw_task*)blw_task_state(fixture.scheduler, waiter) = START(.body = note_once, WITH(char, 'a'));
    fixture_step(2);
    assert_log("a.f.");
}

TEST(awaiting_what_has_ended_costs_no_step) {
    const blw_task target = START(.body = note_once, WITH(char, 'a'));
    START(.body = await_and_note, WITH(blw_task, target.id));
    START(.body = await_and_note, WITH(blw_task, 0));
    fixture_step(1);
    assert_log("af?.");
}

TEST(a_waiter_knows_the_outcome_once_the_slot_is_reused) {
    fixture_reopen(&(blw_scheduler_desc){.capacity = 2, .history = 1});
    const blw_task target = START(.body = sleep_for, WITH(blw_time, INT64_MAX));
    START(.body = await_and_note, WITH(blw_task, target.id));
    fixture_step(1);
    blw_task_stop(fixture.scheduler, target);
    blw_task_stop(fixture.scheduler, START(.body = child));
    const blw_task heir = START(.body = child);
    assert_int_equal((uint32_t)heir.id, (uint32_t)target.id);
    assert_status(target, BLW_TASK_UNKNOWN);
    blw_task_stop(fixture.scheduler, target);
    fixture_step(1);
    assert_log(".sa.");
}

TEST(the_latest_outcomes_are_kept_however_full_the_scheduler_is) {
    fixture_reopen(&(blw_scheduler_desc){.capacity = 1, .history = 4});
    blw_task tasks[20];
    for (int i = 0; i < 20; i++) {
        tasks[i] = START(.body = note_once, WITH(char, 'a'));
        for (int earlier = 0; earlier < i; earlier++) {
            assert_status(tasks[earlier], i - earlier <= 4 ? BLW_TASK_FINISHED : BLW_TASK_UNKNOWN);
        }
        fixture_step(1);
    }
}

typedef struct sleeper {
    random_source random;
    uint64_t due_step;
    uint32_t rank;
    uint32_t* last_rank;
} sleeper;

static blw_yield sleep_at_random(blw_coroutine* co, void* state) {
    sleeper* my = state;
    assert_int_equal(blw_scheduler_step_count(co->scheduler), my->due_step);
    assert_true(my->rank > *my->last_rank);
    *my->last_rank = my->rank;
    const blw_time duration = random_between(&my->random, 1, 40 * TENTH);
    my->due_step += (uint64_t)((duration + TENTH - 1) / TENTH);
    return duration <= TENTH ? BLW_NEXT_ : blw_yield_for(co, duration);
}

TEST(many_sleepers_wake_on_time_and_in_order_while_others_come_and_go) {
    enum {
        COUNT = 700
    };
    fixture_reopen(&(blw_scheduler_desc){.capacity = COUNT});
    random_source random = {4};
    blw_task tasks[COUNT] = {{0}};
    uint32_t started = 0;
    uint32_t last_rank = 0;
    for (uint64_t step = 1; step <= 600; step++) {
        for (int i = 0; i < 15; i++) {
            blw_task* task = &tasks[random_below(&random, COUNT)];
            blw_task_stop(fixture.scheduler, *task);
            started++;
            *task = START(.body = sleep_at_random, WITH(sleeper, {started}, step, started, &last_rank));
        }
        last_rank = 0;
        assert_ok(blw_scheduler_step(fixture.scheduler, TENTH, &fixture.error), fixture.error);
        for (size_t i = 0; i < COUNT; i++) {
            const sleeper* state = blw_task_state(fixture.scheduler, tasks[i]);
            assert_true(tasks[i].id == 0 || state->due_step > step);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(starting_copies_the_state_and_runs_nothing),
        FIXTURE_TEST(a_body_started_in_a_step_first_runs_in_the_next),
        FIXTURE_TEST(start_order_outlasts_the_reuse_of_slots),
        FIXTURE_TEST(a_timed_wait_takes_whole_steps_and_at_least_one),
        FIXTURE_TEST(a_wait_follows_steps_of_any_length),
        FIXTURE_TEST(a_duration_drops_its_overshoot_and_a_time_does_not_drift),
        FIXTURE_TEST(a_condition_that_holds_costs_no_step),
        FIXTURE_TEST(an_instruction_is_polled_once_a_step_with_its_length),
        FIXTURE_TEST(entering_and_leaving_a_nested_body_cost_no_step),
        FIXTURE_TEST(bodies_nest_up_to_the_limit_and_one_more_fails_alone),
        FIXTURE_TEST(a_waiter_wakes_however_its_target_ends),
        FIXTURE_TEST(a_waiter_that_the_step_has_passed_wakes_in_the_next),
        FIXTURE_TEST(awaiting_what_has_ended_costs_no_step),
        FIXTURE_TEST(a_waiter_knows_the_outcome_once_the_slot_is_reused),
        FIXTURE_TEST(the_latest_outcomes_are_kept_however_full_the_scheduler_is),
        FIXTURE_TEST(many_sleepers_wake_on_time_and_in_order_while_others_come_and_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
