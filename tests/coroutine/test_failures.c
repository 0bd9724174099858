/* Misuse, limits and memory. */
#include "coroutine/arena.h"
#include "fixture.h"

typedef enum fault {
    GIVES_UP,
    RETURNS_ZERO,
    RETURNS_TRUE,
    WAITS_IN_A_SWITCH,
    BREAKS_OUT,
    AWAITS_ITSELF,
    CALLS_NULL,
    AWAITS_NULL,
    AWAITS_ITS_OWN_STATE,
    ADDS_NULL,
    CALLS_TOO_LARGE,
    FAULT_COUNT
} fault;

static blw_yield wait_in_a_switch(blw_coroutine* co, void* state) {
    BLW_BEGIN(co);
    switch ((int)*(fault*)state) {
    default:
        BLW_YIELD(co);
        note('!');
    }
    BLW_END(co);
}

static blw_yield break_out(blw_coroutine* co, void* state) {
    (void)state;
    BLW_BEGIN(co);
    break;
    BLW_END(co);
}

static blw_yield misbehave(blw_coroutine* co, void* state) {
    switch (*(fault*)state) {
    case GIVES_UP:
        BLW_FAIL(co, "the door is locked");
    case RETURNS_ZERO:
        return 0;
    case RETURNS_TRUE:
        return true;
    case WAITS_IN_A_SWITCH:
        return wait_in_a_switch(co, state);
    case BREAKS_OUT:
        return break_out(co, state);
    case AWAITS_ITSELF:
        return blw_yield_to_task(co, blw_coroutine_task(co));
    case CALLS_NULL:
        return blw_yield_to_body(co, NULL, NULL, 0);
    case AWAITS_NULL:
        return blw_yield_to_future(co, NULL);
    case AWAITS_ITS_OWN_STATE:
        return blw_yield_to_future(co, state);
    case ADDS_NULL:
        return blw_yield_finaliser(co, NULL);
    default:
        return blw_yield_to_body(co, note_once, NULL, SIZE_MAX);
    }
}

static blw_yield misbehave_below(blw_coroutine* co, void* state) {
    BLW_BEGIN(co);
    BLW_CALL_WITH(co, misbehave, *(fault*)state);
    note('!');
    BLW_END(co);
}

typedef struct report {
    blw_task task;
    uint64_t owner;
    blw_outcome outcome;
} report;

static void keep_report(blw_task task, uint64_t owner, const blw_outcome* outcome, void* user) {
    *(report*)user = (report){task, owner, *outcome};
    note('X');
}

TEST(a_failure_at_any_depth_ends_that_coroutine_alone_and_tells_why) {
    const struct {
        blw_cause cause;
        const char* words;
    } expected[FAULT_COUNT] = {{BLW_CAUSE_FAIL, "door is locked"}, {BLW_CAUSE_RESULT, "returned"},
                               {BLW_CAUSE_RESULT, "returned"},     {BLW_CAUSE_SWITCH, "switch"},
                               {BLW_CAUSE_SWITCH, "break"},        {BLW_CAUSE_ARGUMENT, "itself"},
                               {BLW_CAUSE_ARGUMENT, "body"},       {BLW_CAUSE_ARGUMENT, "future is NULL"},
                               {BLW_CAUSE_ARGUMENT, "state"},      {BLW_CAUSE_ARGUMENT, "finaliser"},
                               {BLW_CAUSE_FULL, "state_bytes"}};
    for (int i = 0; i < 2 * FAULT_COUNT; i++) {
        const fault kind = (fault)(i / 2);
        report seen = {0};
        fixture_reopen(&(blw_scheduler_desc){.on_failure = keep_report, .user = &seen});
        const blw_task task = START(.body = i % 2 == 0 ? misbehave : misbehave_below, WITH(fault, kind), .owner = 9,
                                    .program = i % 2 == 0 ? BLW_PROGRAM_LOOP : BLW_PROGRAM_FOREVER,
                                    .end_block = end_in_two_steps, .on_stop = note_hook, .finaliser = note_finaliser);
        START(.body = note_each_step, WITH(char, 'a'));
        fixture_step(3);
        assert_log(kind == WAITS_IN_A_SWITCH ? "a.FXa.a." : "FXa.a.a.");
        assert_status(task, BLW_TASK_FAILED);
        assert_cause(task, expected[kind].cause);
        assert_non_null(strstr(blw_task_outcome(fixture.scheduler, task).message, expected[kind].words));
        assert_true(seen.task.id == task.id && seen.owner == 9 && seen.outcome.cause == expected[kind].cause);
        assert_non_null(strstr(seen.outcome.message, expected[kind].words));
    }
}

static void try_to_step(void* state) {
    (void)state;
    unsigned char buffer[64] = {0};
    blw_error error;
    assert_fails(blw_scheduler_step(fixture.scheduler, TENTH, &error), error, BLW_ERROR_STATE, "inside a step");
    assert_fails(blw_scheduler_save(fixture.scheduler, buffer, sizeof buffer, &error), error, BLW_ERROR_STATE, "save");
    assert_fails(blw_scheduler_restore(fixture.scheduler, buffer, sizeof buffer, &error), error, BLW_ERROR_STATE,
                 "restore");
    note('t');
}

static blw_yield step_inside(blw_coroutine* co, void* state) {
    BLW_BEGIN(co);
    try_to_step(state);
    BLW_YIELD(co);
    BLW_END(co);
}

TEST(stepping_from_a_body_or_a_callback_is_refused) {
    const blw_task task = START(.body = step_inside, .on_stop = try_to_step, .finaliser = try_to_step);
    fixture_step(1);
    blw_task_stop(fixture.scheduler, task);
    assert_log("t.tt");
    assert_int_equal(blw_scheduler_now(fixture.scheduler), TENTH);
}

static blw_yield destroy_scheduler(blw_coroutine* co, void* state) {
    (void)state;
    blw_scheduler_destroy(co->scheduler);
    const blw_coroutine_desc desc = {.body = end_in_two_steps};
    assert_fails(blw_coroutine_start(co->scheduler, &desc, NULL, &fixture.error), fixture.error, BLW_ERROR_STATE,
                 "destroyed");
    return BLW_DONE;
}

TEST(destroying_from_a_body_waits_for_the_step_to_end) {
    START(.body = destroy_scheduler);
    START(.body = note_each_step, WITH(char, 'a'), .finaliser = note_finaliser);
    fixture_step(1);
    fixture.scheduler = NULL;
    assert_log("aF.");
    assert_int_equal(fixture.heap.live_blocks, 0);
}

static void assert_refused(blw_coroutine_desc desc, blw_result code, const char* words) {
    const uint64_t hash = blw_scheduler_hash(fixture.scheduler);
    const size_t size = blw_scheduler_snapshot_size(fixture.scheduler);
    blw_task task = {1};
    assert_fails(blw_coroutine_start(fixture.scheduler, &desc, &task, &fixture.error), fixture.error, code, words);
    assert_int_equal(task.id, 0);
    assert_true(blw_scheduler_hash(fixture.scheduler) == hash &&
                blw_scheduler_snapshot_size(fixture.scheduler) == size);
}

TEST(a_bad_start_or_a_full_scheduler_changes_nothing) {
    typedef blw_coroutine_desc desc;
    fixture_reopen(&(blw_scheduler_desc){.capacity = 2, .state_bytes = 128});
    START(.body = note_each_step, WITH(char, 'a'), .name = "x");
    assert_refused((desc){0}, BLW_ERROR_ARGUMENT, "desc.body");
    assert_refused((desc){.body = note_once, .program = (blw_program)4}, BLW_ERROR_ARGUMENT, "desc.program");
    assert_refused((desc){.body = note_once, .state = "a"}, BLW_ERROR_ARGUMENT, "desc.state_size");
    assert_refused((desc){.body = note_once, .hashed_size = 1}, BLW_ERROR_ARGUMENT, "desc.hashed_size");
    assert_refused((desc){.body = note_once, .state_size = 1 << 16, .hashed_size = 1 << 16}, BLW_ERROR_ARGUMENT,
                   "65535");
    assert_refused((desc){.body = note_once, .state_size = SIZE_MAX}, BLW_ERROR_FULL, "state_bytes");
    assert_refused((desc){.body = note_once, .state_size = 8, .name = "x"}, BLW_ERROR_FULL, "state_bytes");
    START(.body = note_each_step, WITH(char, 'b'));
    assert_refused((desc){.body = note_once, .name = "x"}, BLW_ERROR_FULL, "capacity is 2");
    fixture_step(2);
    assert_log("ab.ab.");
}

TEST(bad_arguments_are_named) {
    blw_error* error = &fixture.error;
    const blw_scheduler_desc descs[] = {
        {.capacity = UINT32_MAX}, {.history = UINT32_MAX}, {.max_depth = 32768}, {.state_bytes = SIZE_MAX}};
    const char* const fields[] = {"capacity", "history", "max_depth", "state_bytes"};
    for (size_t i = 0; i < COUNT_OF(descs); i++) {
        blw_scheduler* scheduler = fixture.scheduler;
        assert_fails(blw_scheduler_create(NULL, &descs[i], &scheduler, error), *error, BLW_ERROR_ARGUMENT, fields[i]);
        assert_null(scheduler);
    }
    assert_fails(blw_scheduler_create(NULL, NULL, NULL, error), *error, BLW_ERROR_ARGUMENT, "scheduler");
    assert_fails(blw_coroutine_start(NULL, NULL, NULL, error), *error, BLW_ERROR_ARGUMENT, "scheduler");
    assert_fails(blw_coroutine_start(fixture.scheduler, NULL, NULL, error), *error, BLW_ERROR_ARGUMENT, "desc");
    assert_fails(blw_scheduler_step(NULL, 1, error), *error, BLW_ERROR_ARGUMENT, "scheduler");
    assert_fails(blw_scheduler_step(fixture.scheduler, -1, error), *error, BLW_ERROR_ARGUMENT, "negative");
    assert_fails(blw_scheduler_step(fixture.scheduler, INT64_MAX, error), *error, BLW_ERROR_ARGUMENT, "end of time");
    const blw_task wild = {UINT64_MAX};
    blw_task_stop(fixture.scheduler, wild);
    assert_status(wild, BLW_TASK_UNKNOWN);
    assert_null(blw_task_state(fixture.scheduler, wild));
    assert_int_equal(blw_scheduler_step_count(fixture.scheduler), 0);
}

static blw_yield add_finalisers(blw_coroutine* co, void* state) {
    (void)state;
    BLW_BEGIN(co);
    for (;;) {
        note('a');
        BLW_FINALLY(co, note_finaliser);
    }
    BLW_END(co);
}

TEST(a_finaliser_with_no_room_still_runs) {
    fixture_reopen(&(blw_scheduler_desc){.capacity = 1, .state_bytes = 64});
    const blw_task task = START(.body = add_finalisers);
    fixture_step(1);
    assert_log("aaaFFF.");
    assert_cause(task, BLW_CAUSE_FULL);
}

static blw_yield drop_a_call(blw_coroutine* co, void* state) {
    BLW_BEGIN(co);
    for (;;) {
        blw_yield_to_body(co, note_once, state, 1);
        BLW_YIELD(co);
    }
    BLW_END(co);
}

TEST(a_wait_that_is_not_returned_has_no_effect) {
    fixture_reopen(&(blw_scheduler_desc){.capacity = 1, .state_bytes = 32});
    const blw_task task = START(.body = drop_a_call, WITH(char, '!'));
    fixture_step(5);
    assert_log(".....");
    assert_status(task, BLW_TASK_RUNNING);
}

static size_t bytes_for(uint32_t count, size_t state_size) {
    fixture_reopen(&(blw_scheduler_desc){.capacity = count, .state_bytes = count * state_size});
    const size_t calls = fixture.heap.calls;
    for (uint32_t i = 0; i < count; i++) {
        START(.body = end_in_two_steps, .state_size = state_size);
    }
    blw_task_stop_all(fixture.scheduler, 0);
    assert_int_equal(fixture.heap.calls, calls);
    return fixture.heap.live_bytes;
}

TEST(a_coroutine_takes_at_most_128_bytes_beyond_its_state) {
    for (size_t state_size = 1; state_size <= 41; state_size += 4) {
        const size_t few = bytes_for(1000, state_size);
        assert_true(bytes_for(11000, state_size) - few <= 10000 * (128 + state_size));
    }
}

static blw_result create_and_destroy(const blw_context* context, void* user, blw_error* error) {
    (void)user;
    blw_scheduler* scheduler = NULL;
    const blw_result result = blw_scheduler_create(context, NULL, &scheduler, error);
    blw_scheduler_destroy(scheduler);
    return result;
}

TEST(creation_survives_every_failed_allocation) {
    assert_survives_every_failed_allocation(create_and_destroy, NULL);
}

TEST(the_arena_keeps_blocks_apart_and_merges_them_again) {
    enum {
        SIZE = 1 << 16,
        BLOCKS = 200,
        TAG = sizeof(uint32_t)
    };
    const blw_context context = {0};
    blwi_arena arena;
    assert_true(blwi_arena_reserve(&context, &arena, SIZE));
    random_source random = {8};
    uint32_t blocks[BLOCKS] = {0};
    for (uint32_t round = 0; round < 20000 + BLOCKS; round++) {
        const uint32_t i = round < 20000 ? random_below(&random, BLOCKS) : round - 20000;
        if (blocks[i] != 0) {
            for (uint32_t byte = TAG; byte < blwi_arena_block_size(&arena, blocks[i]); byte++) {
                assert_true(arena.bytes[blocks[i] + byte] == i);
            }
            blwi_arena_give_back(&arena, blocks[i]);
        }
        const uint32_t size = 24 + random_below(&random, i % 4 == 0 ? 3000 : 100);
        blocks[i] = round < 20000 ? blwi_arena_take(&arena, size) : 0;
        if (blocks[i] != 0) {
            assert_in_range(blwi_arena_block_size(&arena, blocks[i]), size, size + BLWI_ARENA_UNIT - 1);
            memset(arena.bytes + blocks[i] + TAG, (int)i, blwi_arena_block_size(&arena, blocks[i]) - TAG);
        }
    }
    assert_int_equal(blwi_arena_take(&arena, SIZE), BLWI_ARENA_FIRST);
    blwi_arena_free(&context, &arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_failure_at_any_depth_ends_that_coroutine_alone_and_tells_why),
        FIXTURE_TEST(stepping_from_a_body_or_a_callback_is_refused),
        FIXTURE_TEST(destroying_from_a_body_waits_for_the_step_to_end),
        FIXTURE_TEST(a_bad_start_or_a_full_scheduler_changes_nothing),
        FIXTURE_TEST(bad_arguments_are_named),
        FIXTURE_TEST(a_finaliser_with_no_room_still_runs),
        FIXTURE_TEST(a_wait_that_is_not_returned_has_no_effect),
        FIXTURE_TEST(a_coroutine_takes_at_most_128_bytes_beyond_its_state),
        FIXTURE_TEST(creation_survives_every_failed_allocation),
        FIXTURE_TEST(the_arena_keeps_blocks_apart_and_merges_them_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
