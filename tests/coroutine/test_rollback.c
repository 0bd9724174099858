/* Saving, restoring and hashing, by example and under random play. */
#include "coroutine/extension.h"
#include "fixture.h"

typedef struct snapshot {
    size_t size;
    unsigned char bytes[1 << 18];
} snapshot;

static void save(snapshot* into) {
    into->size = blw_scheduler_snapshot_size(fixture.scheduler);
    assert_true(into->size <= sizeof into->bytes);
    assert_ok(blw_scheduler_save(fixture.scheduler, into->bytes, into->size, &fixture.error), fixture.error);
}

static void restore(const snapshot* from) {
    assert_ok(blw_scheduler_restore(fixture.scheduler, from->bytes, from->size, &fixture.error), fixture.error);
}

static blw_yield spell(blw_coroutine* co, void* state) {
    char* letter = state;
    BLW_BEGIN(co);
    assert_true(blw_coroutine_set_hashed_size(co, 1));
    assert_false(blw_coroutine_set_hashed_size(co, 100));
    for (; *letter <= 'd'; ++*letter) {
        note(*letter);
        BLW_YIELD(co);
    }
    BLW_END(co);
}

static blw_yield spell_then_sleep(blw_coroutine* co, void* state) {
    BLW_BEGIN(co);
    BLW_CALL_WITH(co, spell, *(char*)state);
    BLW_CALL_WITH(co, sleep_for, (blw_time){TENTH});
    note('z');
    BLW_END(co);
}

TEST(a_replay_from_mid_wait_mid_nest_and_mid_end_block_is_the_same) {
    START(.body = sleep_for, WITH(blw_time, 4 * TENTH), .finaliser = note_hook);
    START(.body = spell_then_sleep, WITH(char, 'a'));
    const blw_task ending =
        START(.body = note_each_step, WITH(char, 'x'), .end_block = end_in_two_steps, .finaliser = note_finaliser);
    fixture_step(1);
    blw_task_stop(fixture.scheduler, ending);
    fixture_step(1);
    assert_log("ax.bE.");
    snapshot saved;
    save(&saved);
    uint64_t hashes[2];
    blw_task latecomers[2];
    for (int run = 0; run < 2; run++) {
        restore(&saved);
        assert_status(ending, BLW_TASK_ENDING);
        fixture_step(4);
        latecomers[run] = START(.body = note_each_step, WITH(char, 'n'), .finaliser = note_finaliser);
        fixture_step(4);
        assert_log("ceF.d.H.z.n.n.n.n.");
        hashes[run] = blw_scheduler_hash(fixture.scheduler);
    }
    assert_true(hashes[0] == hashes[1] && latecomers[0].id == latecomers[1].id);
    restore(&saved);
    assert_status(latecomers[0], BLW_TASK_UNKNOWN);
}

TEST(a_foreign_or_short_snapshot_is_refused) {
    snapshot saved;
    save(&saved);
    blw_error* error = &fixture.error;
    blw_scheduler* other = NULL;
    assert_ok(blw_scheduler_create(NULL, NULL, &other, error), *error);
    assert_fails(blw_scheduler_restore(other, saved.bytes, saved.size, error), *error, BLW_ERROR_ARGUMENT, "another");
    assert_fails(blw_scheduler_restore(fixture.scheduler, saved.bytes, saved.size - 1, error), *error,
                 BLW_ERROR_ARGUMENT, "short");
    assert_fails(blw_scheduler_save(fixture.scheduler, saved.bytes, saved.size - 1, error), *error, BLW_ERROR_FULL,
                 "needs");
    blw_scheduler_destroy(other);
}

static uint64_t hash_after_a_step(const blw_coroutine_desc* desc) {
    fixture_reopen(NULL);
    fixture_start(desc);
    fixture_step(1);
    return blw_scheduler_hash(fixture.scheduler);
}

#define HASH(...) hash_after_a_step(&(blw_coroutine_desc){__VA_ARGS__})

TEST(the_hash_covers_the_declared_bytes_and_nothing_of_the_layout) {
    const uint64_t hash = HASH(.body = note_each_step, .state = "ab", .state_size = 2, .hashed_size = 1);
    assert_true(hash == HASH(.body = note_each_step, .state = "a longer state", .state_size = 14, .hashed_size = 1));
    assert_true(hash == HASH(.body = end_in_two_steps, .state = "ab", .state_size = 2, .hashed_size = 1));
    assert_true(hash != HASH(.body = note_each_step, .state = "bb", .state_size = 2, .hashed_size = 1));
    assert_true(hash != HASH(.body = note_each_step, .state = "ab", .state_size = 2, .hashed_size = 1, .owner = 1));
    assert_true(HASH(.body = sleep_for, WITH(blw_time, 5)) != HASH(.body = sleep_for, WITH(blw_time, 6)));
    assert_true(HASH(.body = spell_then_sleep, WITH(char, 'a')) != HASH(.body = spell_then_sleep, WITH(char, 'b')));
}

/* Random play. Every body and callback draws from one source, and folds what it does into one trace. */

enum {
    CAPACITY = 48,
    KNOWN = 32,
    OWNERS = 4,
    MAX_STARTS = 1 << 14,
    STEPS = 240
};

typedef struct world {
    random_source random;
    uint64_t trace;
    blw_task known[KNOWN];
    blw_task bodiless;
    uint32_t starts;
    int32_t open_guards;
    uint8_t finalised[MAX_STARTS];
    uint8_t hooked[MAX_STARTS];
} world;

static world play;
static uint32_t extension_id;
static uint32_t extension_steps; /* Rolled back by the scheduler. */

static uint32_t draw(uint32_t bound) {
    return random_below(&play.random, bound);
}

static void trace(uint64_t value) {
    play.trace = blw_hash(play.trace, &value, sizeof value);
}

static void start_actor(void);

static void meddle(void) {
    const uint32_t choice = draw(40);
    if (choice < 6) {
        start_actor();
    } else if (choice < 10) {
        blw_task_stop(fixture.scheduler, play.known[draw(KNOWN)]);
    } else if (choice == 10 && draw(4) == 0) {
        blw_task_stop_all(fixture.scheduler, draw(OWNERS));
    }
}

static void finalise_actor(void* state) {
    assert_int_equal(play.finalised[*(uint32_t*)state]++, 0);
    meddle();
    trace(*(uint32_t*)state);
}

static void hook_actor(void* state) {
    assert_int_equal(play.hooked[*(uint32_t*)state]++, 0);
    meddle();
    assert_int_equal(play.finalised[*(uint32_t*)state], 0);
}

static void meddle_with_state(void* state) {
    meddle();
    trace(*(uint32_t*)state);
}

static void close_guard(void* state) {
    play.open_guards--;
    meddle_with_state(state);
}

static bool ends_at_random(void* state) {
    meddle_with_state(state);
    return draw(20) == 0;
}

static blw_yield act(blw_coroutine* co, void* state) {
    assert_int_equal(play.finalised[*(uint32_t*)state], 0);
    meddle_with_state(state);
    trace(blw_coroutine_task(co).id + blw_coroutine_frame(co) + blw_coroutine_awaited(co).cause);
    const uint32_t choice = draw(40);
    if (choice < 10) {
        return BLW_NEXT_;
    }
    if (choice < 16) {
        return blw_yield_for(co, draw(5) * TENTH);
    }
    if (choice < 22) {
        const blw_task target = choice == 21 ? play.bodiless : play.known[draw(KNOWN)];
        return choice < 19 ? blw_yield_to_task(co, target) : blw_yield_to_child(co, target);
    }
    if (choice < 26) {
        return blw_yield_to_body(co, act, state, sizeof(uint32_t));
    }
    if (choice < 29) {
        play.open_guards += choice < 28;
        return choice < 28 ? blw_yield_finaliser(co, close_guard) : blw_yield_stop_hook(co, meddle_with_state);
    }
    if (choice == 29) {
        blw_coroutine_end(co);
    }
    return choice == 30 && draw(4) == 0 ? blw_yield_failure(co, "bad luck") : BLW_DONE;
}

static void start_actor(void) {
    const uint32_t state[32] = {play.starts};
    blw_coroutine_desc desc = {.body = act, .state = state, .hashed_size = sizeof *state, .finaliser = finalise_actor};
    desc.state_size = sizeof *state * (1 + draw(COUNT_OF(state)));
    desc.program = (blw_program)draw(4);
    desc.owner = draw(OWNERS);
    desc.name = draw(3) == 0 ? &"abc"[draw(3)] : NULL;
    desc.should_end = draw(5) == 0 ? ends_at_random : NULL;
    desc.end_block = draw(2) == 0 ? act : NULL;
    desc.on_stop = draw(2) == 0 ? hook_actor : NULL;
    assert_true(++play.starts < MAX_STARTS);
    blw_task* known = &play.known[draw(KNOWN)];
    if (blw_coroutine_start(fixture.scheduler, &desc, known, NULL) != BLW_OK) {
        play.finalised[state[0]]++;
    }
}

static void meddle_on_failure(blw_task task, uint64_t owner, const blw_outcome* outcome, void* user) {
    (void)user;
    trace(task.id + owner + outcome->cause);
    meddle();
}

static void step_extension(void* self, blw_time now, blw_time step) {
    (void)self;
    trace(++extension_steps + (uint64_t)step);
    if (draw(4) == 0) {
        blwi_task_finish(fixture.scheduler, play.bodiless, now - 1);
        blwi_task_open(fixture.scheduler, extension_id, draw(OWNERS), extension_steps, &play.bodiless, NULL);
    }
    meddle();
}

static void note_stop(void* self, uint32_t key) {
    (void)self;
    trace(key);
}

static void walk_extension(blwi_snapshot* walker, void* self) {
    blwi_snapshot_field(walker, self, sizeof extension_steps);
}

static uint64_t hash_extension(uint64_t seed, const void* self) {
    return blw_hash(seed, self, sizeof extension_steps);
}

static void forget_extension(void* self) {
    *(uint32_t*)self = 0;
}

static const blwi_extension EXTENSION = {.self = &extension_steps,
                                         .step = step_extension,
                                         .stopped = note_stop,
                                         .walk = walk_extension,
                                         .hash = hash_extension,
                                         .scheduler_destroyed = forget_extension};

TEST(an_extensions_tasks_have_ordinary_handles_until_it_leaves) {
    snapshot before;
    save(&before);
    blw_error* error = &fixture.error;
    assert_ok(blwi_scheduler_attach(fixture.scheduler, &EXTENSION, &extension_id, error), *error);
    assert_fails(blw_scheduler_restore(fixture.scheduler, before.bytes, before.size, error), *error, BLW_ERROR_ARGUMENT,
                 "layout");
    blw_task tasks[3];
    for (uint32_t i = 0; i < 3; i++) {
        assert_ok(blwi_task_open(fixture.scheduler, extension_id, i, 10 + i, &tasks[i], error), *error);
    }
    play.trace = 0;
    blwi_task_finish(fixture.scheduler, tasks[0], 123);
    blwi_task_set_key(fixture.scheduler, tasks[1], 77);
    blw_task_stop_all(fixture.scheduler, 1);
    assert_int_equal(blwi_task_key(fixture.scheduler, extension_id, tasks[1]), BLW_NONE);
    assert_int_equal(blwi_task_key(fixture.scheduler, extension_id, tasks[2]), 12);
    blwi_scheduler_detach(fixture.scheduler, extension_id);
    assert_true(play.trace == blw_hash(0, &(uint64_t){77}, sizeof(uint64_t)));
    assert_int_equal(blw_task_outcome(fixture.scheduler, tasks[0]).time, 123);
    assert_status(tasks[0], BLW_TASK_FINISHED);
    assert_status(tasks[1], BLW_TASK_STOPPED);
    assert_status(tasks[2], BLW_TASK_STOPPED);
}

static uint64_t play_one_step(void) {
    for (uint32_t i = draw(5); i > 0; i--) {
        start_actor();
        meddle();
    }
    assert_ok(blw_scheduler_step(fixture.scheduler, draw(3) * TENTH, &fixture.error), fixture.error);
    for (size_t i = 0; i < KNOWN; i++) {
        trace(play.known[i].id + blw_task_poll(fixture.scheduler, play.known[i]));
    }
    return play.trace ^ blw_scheduler_hash(fixture.scheduler);
}

static void play_with_rewinds(uint64_t seed) {
    static snapshot saved;
    static world saved_world;
    uint64_t history[STEPS];
    random_source rewinds = {~seed};
    for (uint32_t step = 0; step < STEPS;) {
        const uint32_t first = step;
        const uint32_t length = 1 + random_below(&rewinds, 24);
        save(&saved);
        saved_world = play;
        for (; step < STEPS && step < first + length; step++) {
            history[step] = play_one_step();
        }
        restore(&saved);
        play = saved_world;
        for (uint32_t again = first; again < step; again++) {
            if (play_one_step() != history[again]) {
                fail_test("with seed %d, step %u differs on replay", (int)seed, again);
            }
        }
    }
}

TEST(random_play_repeats_after_any_rewind_and_finalises_everything_once) {
    for (uint64_t seed = 0; seed < 60; seed++) {
        fixture_reopen(&(blw_scheduler_desc){.capacity = seed % 3 == 0 ? 100 * CAPACITY : CAPACITY,
                                             .state_bytes = seed % 2 == 0 ? 2000 : 12000,
                                             .max_depth = 4,
                                             .history = 8,
                                             .on_failure = meddle_on_failure});
        assert_ok(blwi_scheduler_attach(fixture.scheduler, &EXTENSION, &extension_id, &fixture.error), fixture.error);
        play = (world){.random = {seed}};
        const size_t allocations = fixture.heap.calls;
        play_with_rewinds(seed);
        assert_int_equal(fixture.heap.calls, allocations);
        assert_int_equal(extension_steps, STEPS);

        fixture_reopen(NULL);
        assert_int_equal(extension_steps, 0);
        assert_int_equal(play.open_guards, 0);
        for (uint32_t i = 0; i < play.starts; i++) {
            assert_int_equal(play.finalised[i], 1);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_replay_from_mid_wait_mid_nest_and_mid_end_block_is_the_same),
        FIXTURE_TEST(a_foreign_or_short_snapshot_is_refused),
        FIXTURE_TEST(the_hash_covers_the_declared_bytes_and_nothing_of_the_layout),
        FIXTURE_TEST(an_extensions_tasks_have_ordinary_handles_until_it_leaves),
        FIXTURE_TEST(random_play_repeats_after_any_rewind_and_finalises_everything_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
