/* Frame programs, and every way of stopping. */
#include "fixture.h"

static blw_yield count_pass(blw_coroutine* co, void* state) {
    (void)co;
    ++*(int*)state;
    return BLW_DONE;
}

static blw_yield count_pass_and_wait(blw_coroutine* co, void* state) {
    BLW_BEGIN(co);
    ++*(int*)state;
    BLW_YIELD(co);
    BLW_END(co);
}

static blw_yield note_and_delay(blw_coroutine* co, void* state) {
    BLW_BEGIN(co);
    note('a');
    BLW_WAIT(co, *(blw_time*)state);
    note('b');
    BLW_END(co);
}

static bool flag_is_set(void* state) {
    (void)state;
    return fixture.flag;
}

/* A loop with an end block, a hook and a finaliser. */
#define LOOP(...)                                                                                           \
    START(.program = BLW_PROGRAM_LOOP, .name = "loop", .end_block = end_in_two_steps, .on_stop = note_hook, \
          .finaliser = note_finaliser, __VA_ARGS__)

TEST(each_program_runs_its_body_as_often_as_it_should) {
    fixture_step(3);
    const blw_task tasks[] = {START(.body = count_pass, .program = BLW_PROGRAM_LOOP, WITH(int, 0)),
                              START(.body = count_pass, .program = BLW_PROGRAM_EACH_FRAME, WITH(int, 0)),
                              START(.body = count_pass_and_wait, .program = BLW_PROGRAM_LOOP, WITH(int, 0)),
                              START(.body = count_pass_and_wait, .program = BLW_PROGRAM_EACH_FRAME, WITH(int, 0))};
    const int passes[] = {8, 7, 8, 4};
    fixture_step(8);
    for (size_t i = 0; i < COUNT_OF(tasks); i++) {
        assert_int_equal(*(int*)blw_task_state(fixture.scheduler, tasks[i]), passes[i]);
        assert_int_equal(blw_task_frame(fixture.scheduler, tasks[i]), 7);
    }
}

TEST(a_delay_counts_as_the_frame_of_its_pass) {
    START(.body = note_and_delay, .program = BLW_PROGRAM_LOOP, WITH(blw_time, blw_milliseconds(100)));
    for (int step = 0; step < 60; step++) {
        assert_ok(blw_scheduler_step(fixture.scheduler, blw_frames(1, 60), &fixture.error), fixture.error);
    }
    assert_log("abababababababababa");
}

static blw_yield go_three_times(blw_coroutine* co, void* state) {
    note((char)('0' + blw_coroutine_frame(co)));
    return ++*(int*)state < 3;
}

TEST(forever_finishes_on_false_with_no_end_block) {
    const blw_task task = START(.body = go_three_times, .program = BLW_PROGRAM_FOREVER, WITH(int, 0),
                                .end_block = end_in_two_steps, .on_stop = note_hook, .finaliser = note_finaliser);
    fixture_step(4);
    assert_log("0.1.2F..");
    assert_status(task, BLW_TASK_FINISHED);
}

TEST(a_stop_with_no_end_block_is_immediate) {
    const blw_task task =
        START(.body = note_each_step, WITH(char, 'a'), .on_stop = note_hook, .finaliser = note_finaliser);
    fixture_step(2);
    blw_task_stop(fixture.scheduler, task);
    assert_log("a.a.HF");
    assert_status(task, BLW_TASK_STOPPED);
    blw_task_stop(fixture.scheduler, task);
    fixture_step(1);
    assert_log(".");
    assert_int_equal(blw_scheduler_task_count(fixture.scheduler), 0);
}

static blw_yield fade(blw_coroutine* co, void* state) {
    int* my = state;
    BLW_BEGIN(co);
    my[0] = 20;
    for (my[1] = 0; my[1] < 10; my[1]++) {
        BLW_YIELD(co);
        my[0] = 30 + my[1];
    }
    BLW_YIELD(co);
    BLW_END(co);
}

TEST(an_end_block_starts_in_the_next_step_and_may_wait) {
    const blw_task task =
        START(.body = count_pass, .program = BLW_PROGRAM_LOOP, .state_size = 2 * sizeof(int), .end_block = fade);
    const int* value = blw_task_state(fixture.scheduler, task);
    fixture_step(3);
    blw_task_stop(fixture.scheduler, task);
    assert_int_equal(*value, 3);
    for (int step = 1; step <= 11; step++) {
        assert_status(task, BLW_TASK_ENDING);
        fixture_step(1);
        assert_int_equal(*value, step == 1 ? 20 : 28 + step);
    }
    fixture_step(1);
    assert_status(task, BLW_TASK_STOPPED);
}

static blw_yield stop_target(blw_coroutine* co, void* state) {
    BLW_BEGIN(co);
    BLW_YIELD(co);
    blw_task_stop(co->scheduler, *(blw_task*)state);
    BLW_END(co);
}

TEST(a_stop_from_an_earlier_body_holds_for_the_same_step) {
    const blw_task stopper = START(.body = stop_target, .state_size = sizeof(blw_task));
    *(blw_task*)blw_task_state(fixture.scheduler, stopper) = LOOP(.body = note_each_step, WITH(char, 'a'));
    fixture_step(4);
    assert_log("a.H.E.eF.");
}

static blw_yield stop_itself(blw_coroutine* co, void* state) {
    BLW_BEGIN(co);
    BLW_YIELD(co);
    blw_task_stop(co->scheduler, blw_coroutine_task(co));
    note(*(char*)state);
    BLW_WAIT(co, 5 * TENTH);
    note('!');
    BLW_END(co);
}

TEST(a_body_that_stops_itself_runs_on_to_its_next_wait) {
    const blw_task plain = START(.body = stop_itself, WITH(char, 'p'));
    LOOP(.body = stop_itself, WITH(char, 'a'));
    fixture_step(4);
    assert_log(".pHa.E.eF.");
    assert_status(plain, BLW_TASK_STOPPED);
}

static blw_yield end_itself(blw_coroutine* co, void* state) {
    (void)state;
    BLW_BEGIN(co);
    BLW_FINALLY(co, note_finaliser);
    blw_coroutine_end(co);
    BLW_YIELD(co);
    note('a');
    BLW_END(co);
}

TEST(ending_itself_lets_the_pass_complete) {
    const blw_task task = LOOP(.body = end_itself);
    fixture_step(1);
    assert_status(task, BLW_TASK_ENDING);
    fixture_step(3);
    assert_log(".aE.eFF..");
    assert_cause(task, BLW_CAUSE_SELF);
}

static blw_yield end_in_third_pass(blw_coroutine* co, void* state) {
    note('a');
    if (++*(int*)state == 3) {
        blw_coroutine_end(co);
    }
    return BLW_DONE;
}

static blw_yield sleep_in_every_other_pass(blw_coroutine* co, void* state) {
    BLW_BEGIN(co);
    note('a');
    if (++*(int*)state % 2 == 0) {
        BLW_WAIT(co, 2 * TENTH);
    }
    BLW_END(co);
}

TEST(a_pass_may_do_what_the_one_before_did_not) {
    LOOP(.body = end_in_third_pass, WITH(int, 0));
    fixture_step(5);
    assert_log("a.a.aE.eF..");
    LOOP(.body = sleep_in_every_other_pass, WITH(int, 0));
    fixture_step(7);
    assert_log("a.a..a.a..a.");
}

TEST(a_relaunch_or_a_predicate_allows_one_more_body_call) {
    blw_body* const bodies[] = {note_once, note_each_step};
    for (int i = 0; i < 4; i++) {
        fixture_reopen(NULL);
        const blw_task old = LOOP(.body = bodies[i % 2], WITH(char, 'a'), .should_end = i < 2 ? NULL : flag_is_set);
        fixture_step(2);
        fixture.flag = true;
        START(.body = note_each_step, WITH(char, 'n'), .name = i < 2 ? "loop" : "other");
        fixture_step(3);
        assert_log("a.a.aEn.eFn.n.");
        assert_status(old, BLW_TASK_STOPPED);
        assert_cause(old, i < 2 ? BLW_CAUSE_RELAUNCH : BLW_CAUSE_PREDICATE);
    }
}

TEST(in_a_delay_the_end_block_runs_with_no_more_of_the_body) {
    for (int i = 0; i < 6; i++) {
        fixture_reopen(NULL);
        const blw_time delay = i < 3 ? 2 * TENTH : 100 * TENTH;
        const blw_task task = LOOP(.body = note_and_delay, WITH(blw_time, delay), .should_end = flag_is_set);
        fixture_step(2);
        if (i % 3 == 0) {
            blw_task_stop(fixture.scheduler, task);
        } else if (i % 3 == 1) {
            START(.body = count_pass, WITH(int, 0), .name = "loop");
        }
        fixture.flag = i % 3 == 2;
        fixture_step(2);
        assert_log(i % 3 == 0 ? "a..HE.eF." : "a..E.eF.");
    }
}

TEST(a_predicate_that_stays_false_changes_no_wait) {
    LOOP(.body = note_and_delay, WITH(blw_time, 3 * TENTH), .should_end = flag_is_set);
    fixture_step(7);
    assert_log("a...ba...ba.");
}

TEST(a_relaunch_needs_both_the_owner_and_the_name) {
    fixture_reopen(&(blw_scheduler_desc){.capacity = 5});
    START(.body = note_each_step, WITH(char, 'a'), .owner = 1, .name = "x");
    START(.body = note_each_step, WITH(char, 'b'), .owner = 2, .name = "x");
    START(.body = note_each_step, WITH(char, 'c'), .owner = 1, .name = "y");
    START(.body = note_each_step, WITH(char, 'd'), .owner = 1);
    START(.body = note_each_step, WITH(char, 'e'), .owner = 1);
    fixture_step(2);
    assert_log("abcde.abcde.");
}

TEST(a_body_that_never_began_gets_a_finaliser_and_no_end_block) {
    LOOP(.body = note_once, WITH(char, 'a'));
    blw_task_stop(fixture.scheduler, LOOP(.body = note_once, WITH(char, 'b')));
    assert_log("FHF");
    const blw_task waiting =
        START(.body = note_once, .program = BLW_PROGRAM_EACH_FRAME, WITH(char, 'c'), .end_block = end_in_two_steps);
    fixture.flag = true;
    LOOP(.body = note_once, WITH(char, 'd'), .should_end = flag_is_set);
    fixture_step(1);
    blw_task_stop(fixture.scheduler, waiting);
    fixture_step(1);
    assert_log("F..");
}

TEST(a_second_stop_cuts_the_end_block_short) {
    for (int steps_between = 0; steps_between < 2; steps_between++) {
        const blw_task task = LOOP(.body = note_once, WITH(char, 'a'));
        fixture_step(1);
        blw_task_stop(fixture.scheduler, task);
        fixture_step(steps_between);
        blw_task_stop(fixture.scheduler, task);
        assert_status(task, BLW_TASK_STOPPED);
        fixture_step(1);
        assert_log(steps_between == 0 ? "a.HF." : "a.HE.F.");
    }
}

TEST(a_further_relaunch_cuts_the_end_block_short) {
    LOOP(.body = note_once, WITH(char, 'a'));
    fixture_step(1);
    START(.body = note_each_step, WITH(char, 'b'), .name = "loop");
    fixture_step(1);
    START(.body = note_each_step, WITH(char, 'c'), .name = "loop");
    fixture_step(2);
    assert_log("a.aEb.Fbc.c.");
}

static void note_state(void* state) {
    note(*(char*)state);
}

static void note_state_in_capitals(void* state) {
    note((char)(*(char*)state - 'a' + 'A'));
}

/* Nests from its letter down to c, and waits there until the flag is set. */
static blw_yield guard(blw_coroutine* co, void* state) {
    const char* letter = state;
    BLW_BEGIN(co);
    BLW_FINALLY(co, note_state);
    BLW_ON_STOP(co, note_state_in_capitals);
    if (*letter < 'c') {
        BLW_CALL_WITH(co, guard, (char){(char)(*letter + 1)});
    }
    BLW_WAIT_UNTIL(co, fixture.flag);
    BLW_END(co);
}

TEST(hooks_then_the_end_block_then_finalisers_innermost_first) {
    const blw_task task = LOOP(.body = guard, WITH(char, 'a'));
    fixture_step(1);
    blw_task_stop(fixture.scheduler, task);
    assert_log(".CBAH");
    fixture_step(3);
    assert_log("E.ecbaF..");
}

TEST(a_body_takes_its_finalisers_and_hooks_along_when_it_is_over) {
    fixture.flag = true;
    const blw_task task = LOOP(.body = guard, WITH(char, 'a'));
    fixture_step(2);
    blw_task_stop(fixture.scheduler, task);
    fixture_step(2);
    assert_log("cba.cba.HE.eF.");
}

TEST(destroying_the_scheduler_runs_finalisers_alone) {
    LOOP(.body = guard, WITH(char, 'a'));
    fixture_step(1);
    START(.body = note_once, WITH(char, 'z'), .finaliser = note_state);
    blw_scheduler_destroy(fixture.scheduler);
    fixture.scheduler = NULL;
    assert_log(".zcbaF");
}

TEST(stop_all_takes_one_owners_tasks_and_no_others) {
    fixture_reopen(&(blw_scheduler_desc){.capacity = 26});
    for (int i = 0; i < 26; i++) {
        START(.body = note_each_step, WITH(char, (char)('a' + i)), .owner = (uint64_t)(i % 13) << 40,
              .on_stop = note_state_in_capitals);
    }
    for (uint64_t owner = 0; owner < 13; owner += 2) {
        blw_task_stop_all(fixture.scheduler, owner << 40);
    }
    fixture_step(1);
    assert_log("NAPCRETGVIXKZMbdfhjloqsuwy.");
}

static blw_yield await_child(blw_coroutine* co, void* state) {
    BLW_BEGIN(co);
    BLW_AWAIT_CHILD(co, *(blw_task*)state);
    BLW_END(co);
}

TEST(a_child_stops_once_with_its_parent) {
    for (int way = 0; way < 3; way++) {
        const blw_task child = LOOP(.body = count_pass, WITH(int, 0), .owner = 5);
        const blw_task parent = START(.body = await_child, WITH(blw_task, child.id), .owner = 5, .name = "parent");
        fixture_step(1);
        if (way == 0) {
            blw_task_stop(fixture.scheduler, parent);
        } else if (way == 1) {
            blw_task_stop_all(fixture.scheduler, 5);
        } else {
            START(.body = count_pass, WITH(int, 0), .owner = 5, .name = "parent");
        }
        fixture_step(2);
        assert_log(".HE.eF.");
    }
}

TEST(a_long_line_of_children_stops_without_deep_recursion) {
    fixture_reopen(&(blw_scheduler_desc){.capacity = 200000, .state_bytes = 1});
    blw_task last = START(.body = sleep_for, WITH(blw_time, INT64_MAX));
    for (int i = 1; i < 200000; i++) {
        last = START(.body = await_child, WITH(blw_task, last.id));
    }
    fixture_step(1);
    assert_int_equal(blw_scheduler_task_count(fixture.scheduler), 200000);
    blw_task_stop(fixture.scheduler, last);
    assert_int_equal(blw_scheduler_task_count(fixture.scheduler), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(each_program_runs_its_body_as_often_as_it_should),
        FIXTURE_TEST(a_delay_counts_as_the_frame_of_its_pass),
        FIXTURE_TEST(forever_finishes_on_false_with_no_end_block),
        FIXTURE_TEST(a_stop_with_no_end_block_is_immediate),
        FIXTURE_TEST(an_end_block_starts_in_the_next_step_and_may_wait),
        FIXTURE_TEST(a_stop_from_an_earlier_body_holds_for_the_same_step),
        FIXTURE_TEST(a_body_that_stops_itself_runs_on_to_its_next_wait),
        FIXTURE_TEST(ending_itself_lets_the_pass_complete),
        FIXTURE_TEST(a_pass_may_do_what_the_one_before_did_not),
        FIXTURE_TEST(a_relaunch_or_a_predicate_allows_one_more_body_call),
        FIXTURE_TEST(in_a_delay_the_end_block_runs_with_no_more_of_the_body),
        FIXTURE_TEST(a_predicate_that_stays_false_changes_no_wait),
        FIXTURE_TEST(a_relaunch_needs_both_the_owner_and_the_name),
        FIXTURE_TEST(a_body_that_never_began_gets_a_finaliser_and_no_end_block),
        FIXTURE_TEST(a_second_stop_cuts_the_end_block_short),
        FIXTURE_TEST(a_further_relaunch_cuts_the_end_block_short),
        FIXTURE_TEST(hooks_then_the_end_block_then_finalisers_innermost_first),
        FIXTURE_TEST(a_body_takes_its_finalisers_and_hooks_along_when_it_is_over),
        FIXTURE_TEST(destroying_the_scheduler_runs_finalisers_alone),
        FIXTURE_TEST(stop_all_takes_one_owners_tasks_and_no_others),
        FIXTURE_TEST(a_child_stops_once_with_its_parent),
        FIXTURE_TEST(a_long_line_of_children_stops_without_deep_recursion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
