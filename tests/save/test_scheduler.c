/* A scheduler and a generator in a save: other builds of the game, other capacities, and what is refused. */
#include "billow/billow.h"
#include "support/save.h"

typedef struct world {
    blw_scheduler* scheduler;
    blw_save_table* table;
} world;

static char text[64];

static void note(char letter) {
    text[strlen(text)] = letter;
}

static void assert_noted(const char* expected) {
    assert_string_equal(text, expected);
    memset(text, 0, sizeof text);
}

static world create_world(const blw_context* context, blw_scheduler_desc desc) {
    world made = {.table = blw_save_table_create(context)};
    blw_error error;
    assert_ok(blw_scheduler_create(context, &desc, &made.scheduler, &error), error);
    blw_save_add_scheduler(made.table, "script", made.scheduler);
    return made;
}

static world plain_world(void) {
    return create_world(NULL, (blw_scheduler_desc){0});
}

static void destroy_world(world old) {
    blw_save_table_destroy(old.table);
    blw_scheduler_destroy(old.scheduler);
    memset(text, 0, sizeof text);
}

/* Exports the world, and destroys it. */
static test_file leave(world old) {
    const test_file file = test_export(old.table);
    destroy_world(old);
    return file;
}

static blw_task start(world in, blw_coroutine_desc desc) {
    blw_task task;
    blw_error error;
    assert_ok(blw_coroutine_start(in.scheduler, &desc, &task, &error), error);
    return task;
}

static void step(world in, int count) {
    for (int i = 0; i < count; i++) {
        assert_int_equal(blw_scheduler_step(in.scheduler, 1, NULL), BLW_OK);
    }
}

static void load(world in, test_file file) {
    blw_error error;
    assert_ok(blw_save_import(in.table, file.bytes, file.size, &error), error);
}

static void assert_export_fails(world in, blw_result code, const char* words) {
    size_t size = 0;
    blw_error error;
    assert_fails(blw_save_export(in.table, NULL, 0, &size, &error), error, code, words);
}

static blw_yield spell(blw_coroutine* co, void* state) {
    (void)state;
    BLW_BEGIN(co);
    note('a');
    BLW_YIELD(co);
    note('b');
    BLW_WAIT(co, 2);
    note('c');
    BLW_END(co);
}

/* The same waits, further down the file, as after an edit to another function. */
static blw_yield spell_rebuilt(blw_coroutine* co, void* state) {
    (void)state;
    BLW_BEGIN(co);
    note('A');
    BLW_YIELD(co);
    note('B');
    BLW_WAIT(co, 2);
    note('C');
    BLW_END(co);
}

TEST(a_body_goes_on_from_its_wait_wherever_it_stands_in_the_source) {
    for (int steps = 0; steps < 4; steps++) {
        const world old = plain_world();
        blw_save_name_body(old.table, "spell", &(blw_body_info){.body = spell});
        const blw_task task = start(old, (blw_coroutine_desc){.body = spell});
        step(old, steps);
        const test_file file = leave(old);
        const world fresh = plain_world();
        blw_save_name_body(fresh.table, "spell", &(blw_body_info){.body = spell_rebuilt});
        assert_imports(fresh.table, file);
        step(fresh, 4 - steps);
        assert_noted(&"ABC"[steps < 2 ? steps : 2]);
        assert_int_equal(blw_task_outcome(fresh.scheduler, task).time, 4);
        destroy_world(fresh);
        free(file.bytes);
    }
}

static blw_yield linger(blw_coroutine* co, void* state) {
    (void)state;
    BLW_BEGIN(co);
    for (;;) {
        BLW_YIELD(co);
    }
    BLW_END(co);
}

/* Three coroutines, whose end block is `spell`: one is running, one has just been stopped, and one has been in its end
 * block for two steps. */
static world start_endings(blw_task tasks[3]) {
    const world made = plain_world();
    blw_save_name_body(made.table, "linger", &(blw_body_info){.body = linger});
    blw_save_name_body(made.table, "spell", &(blw_body_info){.body = spell});
    for (size_t i = 0; i < 3; i++) {
        tasks[i] = start(made, (blw_coroutine_desc){.body = linger, .end_block = spell});
    }
    step(made, 1);
    blw_task_stop(made.scheduler, tasks[2]);
    step(made, 2);
    blw_task_stop(made.scheduler, tasks[1]);
    assert_noted("ab");
    return made;
}

TEST(end_blocks_go_on_from_a_file_of_version_1) {
    blw_task tasks[3];
    const world game = start_endings(tasks);
    blw_task_stop_all(game.scheduler, 0);
    step(game, 5);
    memset(text, 0, sizeof text);
    const test_file file = test_file_read("v1/save_end_blocks.blw");
    load(game, file);
    step(game, 4);
    assert_noted("abcc");
    assert_int_equal(blw_task_outcome(game.scheduler, tasks[2]).time, 5);
    assert_int_equal(blw_task_outcome(game.scheduler, tasks[1]).time, 7);
    blw_task_stop(game.scheduler, tasks[0]);
    step(game, 4);
    assert_noted("abc");
    assert_int_equal(blw_scheduler_task_count(game.scheduler), 0);
    free(file.bytes);
    destroy_world(game);
}

static void note_cleanup(void* state) {
    (void)state;
    note('!');
}

static blw_yield sleep_on(blw_coroutine* co, void* state) {
    (void)state;
    BLW_BEGIN(co);
    BLW_WAIT(co, 1000);
    BLW_END(co);
}

static blw_yield await_a_child(blw_coroutine* co, void* state) {
    BLW_BEGIN(co);
    blw_coroutine_start(co->scheduler, &(blw_coroutine_desc){.body = sleep_on, .owner = 2}, state, NULL);
    BLW_AWAIT_CHILD(co, *(blw_task*)state);
    BLW_END(co);
}

static blw_yield quest(blw_coroutine* co, void* state) {
    (void)state;
    BLW_BEGIN(co);
    BLW_FINALLY(co, note_cleanup);
    BLW_CALL_WITH(co, await_a_child, (blw_task){0});
    BLW_END(co);
}

static void restart_quest(blw_scheduler* scheduler, const blw_outdated_coroutine* outdated, void* user) {
    assert_true(outdated->owner == 9 && outdated->saved_version == 5 && outdated->saved_size == 4);
    assert_string_equal(outdated->changed_body, "errand");
    assert_memory_equal(outdated->saved_state, "key", 4);
    assert_int_equal(blw_task_poll(scheduler, outdated->task), BLW_TASK_STOPPED);
    assert_int_equal(blw_coroutine_start(scheduler, &(blw_coroutine_desc){.body = spell}, user, NULL), BLW_OK);
}

static world quest_world(uint32_t errand_version, blw_task* restarted) {
    const world made = plain_world();
    blw_save_name_body(made.table, "quest",
                       &(blw_body_info){.body = quest,
                                        .state_size = 4,
                                        .version = 5,
                                        .restart = restarted != NULL ? restart_quest : NULL,
                                        .user = restarted});
    blw_save_name_body(
        made.table, "errand",
        &(blw_body_info){.body = await_a_child, .state_size = sizeof(blw_task), .version = errand_version});
    blw_save_name_body(made.table, "sleep", &(blw_body_info){.body = sleep_on});
    blw_save_name_cleanup(made.table, "cleanup", note_cleanup, 0);
    return made;
}

TEST(a_body_of_another_version_is_refused_by_name_or_its_coroutine_is_restarted) {
    const world old = quest_world(1, NULL);
    const blw_coroutine_desc desc = {
        .body = quest, .state = "key", .state_size = 4, .owner = 9, .on_stop = note_cleanup, .finaliser = note_cleanup};
    const blw_task task = start(old, desc);
    const blw_task bystander = start(old, (blw_coroutine_desc){.body = sleep_on});
    step(old, 2);
    const test_file file = leave(old);

    const world strict = quest_world(2, NULL);
    assert_import_fails(strict.table, file, BLW_ERROR_UNSUPPORTED, "body \"errand\" was saved at version 1");
    destroy_world(strict);

    blw_task restarted = {0};
    const world lenient = quest_world(2, &restarted);
    load(lenient, file);
    assert_int_equal(blw_task_poll(lenient.scheduler, task), BLW_TASK_STOPPED);
    assert_true(blw_task_is_live(lenient.scheduler, bystander) && blw_task_is_live(lenient.scheduler, restarted));
    assert_int_equal(blw_scheduler_task_count(lenient.scheduler), 2);
    step(lenient, 1);
    assert_noted("a");
    destroy_world(lenient);
    free(file.bytes);
}

static blw_yield await_future(blw_coroutine* co, void* future) {
    BLW_BEGIN(co);
    BLW_AWAIT_FUTURE(co, *(blw_future**)future);
    note('f');
    BLW_END(co);
}

static bool never(void* state) {
    (void)state;
    return false;
}

static bool store_future(blw_archive* archive, void* state, void* future) {
    (void)archive;
    *(blw_future**)state = future;
    return true;
}

static blw_coroutine_desc awaiting(blw_future* const* future) {
    return (blw_coroutine_desc){.body = await_future, .state = (const void*)future, .state_size = sizeof(void*)};
}

static void name_waiter(world in, blw_future* future) {
    blw_save_name_body(
        in.table, "await",
        &(blw_body_info){.body = await_future, .state_size = sizeof(void*), .store = store_future, .user = future});
}

TEST(whatever_lacks_a_name_is_reported_with_the_call_that_gives_one) {
    blw_future future = {0};
    const world old = plain_world();
    blw_coroutine_desc desc = awaiting(&(blw_future*){&future});
    desc.owner = 41;
    desc.should_end = never;
    desc.finaliser = note_cleanup;
    start(old, desc);
    step(old, 1);
    assert_export_fails(old, BLW_ERROR_NOT_FOUND, "scheduler \"script\": a coroutine of owner 41: a should_end at 0x");
    blw_save_name_should_end(old.table, "never", never, 0);
    assert_export_fails(old, BLW_ERROR_NOT_FOUND, "blw_save_name_cleanup");
    blw_save_name_cleanup(old.table, "cleanup", note_cleanup, 0);
    assert_export_fails(old, BLW_ERROR_NOT_FOUND, "blw_save_name_body");
    name_waiter(old, &future);
    assert_export_fails(old, BLW_ERROR_NOT_FOUND, "blw_save_name_futures");
    blw_save_name_futures(old.table, "load", &future, 1);
    const test_file file = leave(old);

    const world fresh = plain_world();
    blw_save_name_cleanup(fresh.table, "never", note_cleanup, 0);
    assert_import_fails(fresh.table, file, BLW_ERROR_NOT_FOUND, "it needs a should_end named \"never\"");
    destroy_world(fresh);
    free(file.bytes);
}

TEST(an_earlier_save_sees_a_future_that_has_completed_since) {
    blw_future future = {0};
    const world game = plain_world();
    name_waiter(game, &future);
    blw_save_name_futures(game.table, "load", &future, 1);
    start(game, awaiting(&(blw_future*){&future}));
    const test_file file = test_export(game.table);
    step(game, 50);
    blw_future_complete(&future);
    step(game, 1);
    assert_noted("f");
    load(game, file);
    step(game, 2);
    assert_noted("f");
    destroy_world(game);
    free(file.bytes);
}

TEST(a_state_keeps_its_bytes_past_the_named_size_and_a_changed_size_is_refused) {
    const char letters[] = "abcdefghijklmnopqrstuvwxyz";
    for (size_t size = 3; size < sizeof letters; size += 4) {
        const world old = plain_world();
        blw_save_name_body(old.table, "sleep", &(blw_body_info){.body = sleep_on, .state_size = 2});
        const blw_task task = start(old, (blw_coroutine_desc){.body = sleep_on, .state = letters, .state_size = size});
        const test_file file = leave(old);
        for (size_t named = 2; named <= 3; named++) {
            const world fresh = plain_world();
            blw_save_name_body(fresh.table, "sleep", &(blw_body_info){.body = sleep_on, .state_size = named});
            if (named == 2) {
                assert_imports(fresh.table, file);
                assert_memory_equal(blw_task_state(fresh.scheduler, task), letters, size);
            } else {
                assert_import_fails(fresh.table, file, BLW_ERROR_FORMAT, "body \"sleep\": its state was saved in 2");
            }
            destroy_world(fresh);
        }
        free(file.bytes);
    }
    const world game = plain_world();
    name_waiter(game, NULL);
    start(game, (blw_coroutine_desc){.body = await_future, .state = letters, .state_size = 12});
    assert_export_fails(game, BLW_ERROR_ARGUMENT, "and its state is larger");
    destroy_world(game);
}

static blw_timeline* create_ramp(void) {
    blw_timeline_builder* builder = blw_timeline_builder_create(NULL);
    blw_chain* keys = blw_key_track(builder, blw_add_clip(builder, "rise"), blw_add_float_track(builder, "x", 0));
    blw_key(keys, 0, 0, NULL);
    blw_key(keys, 64, 64, NULL);
    blw_timeline* timeline = NULL;
    assert_int_equal(blw_timeline_bake(builder, &timeline, NULL), BLW_OK);
    blw_timeline_builder_destroy(builder);
    return timeline;
}

typedef struct stage {
    world world;
    blw_playback_pool* pool;
    float x;
} stage;

static void set_stage(stage* made, const blw_context* context, uint32_t capacity, const blw_timeline* timeline) {
    made->world = create_world(context, (blw_scheduler_desc){.capacity = capacity, .history = 1});
    const blw_playback_pool_desc desc = {.capacity = capacity};
    assert_int_equal(blw_playback_pool_create(made->world.scheduler, &desc, &made->pool, NULL), BLW_OK);
    blw_save_name_body(made->world.table, "sleep", &(blw_body_info){.body = sleep_on});
    blw_save_name_timeline(made->world.table, "timeline", timeline);
    blw_save_name_memory(made->world.table, "x", &made->x, sizeof made->x);
}

static void clear_stage(const stage* old) {
    blw_playback_pool_destroy(old->pool);
    destroy_world(old->world);
}

TEST(what_a_burst_leaves_is_small_and_goes_into_a_small_scheduler_with_its_handles) {
    enum {
        BURST = 4000
    };
    blw_timeline* timeline = create_ramp();
    stage large;
    set_stage(&large, NULL, 2 * BURST + 2, timeline);
    blw_playback_desc rise = {.timeline = timeline, .binding = {0, blw_address(&large.x)}};
    blw_task last[2];
    for (int i = 0; i <= BURST; i++) {
        rise.owner = i == BURST;
        last[0] = start(large.world, (blw_coroutine_desc){.body = sleep_on, .owner = rise.owner});
        assert_int_equal(blw_playback_start(large.pool, &rise, &last[1], NULL), BLW_OK);
    }
    step(large.world, 1);
    blw_task_stop_all(large.world.scheduler, 0);
    step(large.world, 2);
    const test_file file = test_export(large.world.table);
    assert_in_range(file.size, 0, 1024 + 3 * BURST / 8);

    test_heap heap = {0};
    const blw_context context = test_heap_context(&heap);
    stage small;
    set_stage(&small, &context, 1, timeline);
    assert_import_fails(small.world.table, file, BLW_ERROR_FULL, "it has 2 tasks, and the scheduler's capacity is 1");
    clear_stage(&small);
    set_stage(&small, &context, 3, timeline);
    start(small.world, (blw_coroutine_desc){.body = sleep_on});
    assert_import_survives_failed_allocations(small.world.table, file, &heap);
    assert_int_equal(blw_scheduler_hash(small.world.scheduler), blw_scheduler_hash(large.world.scheduler));
    step(small.world, 10);
    assert_true(blw_task_is_live(small.world.scheduler, last[0]) && blw_playback_time(small.pool, last[1]) == 12);
    assert_near(small.x, 12, 1e-4);
    assert_int_equal(blw_playback_start(small.pool, &rise, NULL, NULL), BLW_OK);
    assert_int_equal(blw_playback_start(small.pool, &rise, NULL, NULL), BLW_ERROR_FULL);
    clear_stage(&small);
    assert_int_equal(heap.live_blocks, 0);

    const world poolless = plain_world();
    blw_save_name_body(poolless.table, "sleep", &(blw_body_info){.body = sleep_on});
    assert_import_fails(poolless.table, file, BLW_ERROR_NOT_FOUND, "it needs a playback pool");
    /* A pool that the saved game did not have yet is emptied. */
    const test_file earlier = leave(poolless);
    load(large.world, earlier);
    assert_int_equal(blw_playback_pool_count(large.pool), 0);
    clear_stage(&large);
    blw_timeline_destroy(timeline);
    free(earlier.bytes);
    free(file.bytes);
}

static blw_yield save_from_inside(blw_coroutine* co, void* state) {
    (void)co;
    const world* game = state;
    assert_export_fails(*game, BLW_ERROR_STATE, "inside a step");
    assert_int_equal(blw_save_import(game->table, "", 0, NULL), BLW_ERROR_STATE);
    note('s');
    return BLW_DONE;
}

TEST(neither_call_is_allowed_inside_a_step) {
    const world game = plain_world();
    start(game, (blw_coroutine_desc){.body = save_from_inside, .state = &game, .state_size = sizeof game});
    step(game, 1);
    assert_noted("s");
    destroy_world(game);
}

static blw_yield double_up(blw_turn* turn, void* state) {
    int32_t* value = state;
    BLW_BEGIN(turn);
    for (*value = 1;; *value *= 2) {
        BLW_GIVE(turn, int32_t, *value);
    }
    BLW_END(turn);
}

static void note_reset(blw_generator* generator, void* user) {
    assert_ptr_equal(generator, *(blw_generator**)user);
    note('r');
}

/* It gives 0 and 1, and then the powers of two. */
static blw_save_table* generator_table(blw_generator** generator, size_t legs, blw_generator_body_info info) {
    blw_recipe_builder* builder = blw_recipe_builder_create(NULL);
    const blw_recipe_body_desc body = {.body = double_up, .output = BLW_TYPE(int32_t), .state_size = sizeof(int32_t)};
    const blw_recipe parts[] = {blw_recipe_count(builder, 2), blw_recipe_body(builder, &body)};
    assert_int_equal(blw_generator_create(builder, blw_recipe_sequence(builder, parts, legs), generator, NULL), BLW_OK);
    blw_recipe_builder_destroy(builder);
    blw_save_table* table = blw_save_table_create(NULL);
    blw_save_add_generator(table, "powers", *generator);
    info.body = double_up;
    info.user = (void*)generator;
    blw_save_name_generator_body(table, "double", &info);
    return table;
}

static int32_t pull(blw_generator* generator) {
    int32_t value = -1;
    assert_int_equal(blw_generator_pull(generator, &value, NULL), BLW_GENERATOR_VALUE);
    return value;
}

TEST(a_generator_goes_on_unless_its_recipe_or_a_bodys_version_has_changed) {
    blw_generator* generators[5];
    blw_save_table* tables[] = {
        generator_table(&generators[0], 2, (blw_generator_body_info){0}),
        generator_table(&generators[1], 2, (blw_generator_body_info){0}),
        generator_table(&generators[2], 1, (blw_generator_body_info){0}),
        generator_table(&generators[3], 2, (blw_generator_body_info){.version = 1}),
        generator_table(&generators[4], 2, (blw_generator_body_info){.version = 1, .restart = note_reset})};
    for (int i = 0; i < 5; i++) {
        pull(generators[0]);
    }
    const test_file file = test_export(tables[0]);
    assert_imports(tables[1], file);
    assert_int_equal(pull(generators[1]), 8);
    assert_import_fails(tables[2], file, BLW_ERROR_UNSUPPORTED,
                        "generator \"powers\": it was saved with another recipe");
    assert_import_fails(tables[3], file, BLW_ERROR_UNSUPPORTED, "body \"double\" was saved at version 0");
    assert_int_equal(pull(generators[4]), 0);
    assert_int_equal(blw_save_import(tables[4], file.bytes, file.size, NULL), BLW_OK);
    assert_noted("r");
    assert_int_equal(pull(generators[4]), 0);
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        blw_save_table_destroy(tables[i]);
        blw_generator_destroy(generators[i]);
    }
    free(file.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_body_goes_on_from_its_wait_wherever_it_stands_in_the_source),
        cmocka_unit_test(end_blocks_go_on_from_a_file_of_version_1),
        cmocka_unit_test(a_body_of_another_version_is_refused_by_name_or_its_coroutine_is_restarted),
        cmocka_unit_test(whatever_lacks_a_name_is_reported_with_the_call_that_gives_one),
        cmocka_unit_test(an_earlier_save_sees_a_future_that_has_completed_since),
        cmocka_unit_test(a_state_keeps_its_bytes_past_the_named_size_and_a_changed_size_is_refused),
        cmocka_unit_test(what_a_burst_leaves_is_small_and_goes_into_a_small_scheduler_with_its_handles),
        cmocka_unit_test(neither_call_is_allowed_inside_a_step),
        cmocka_unit_test(a_generator_goes_on_unless_its_recipe_or_a_bodys_version_has_changed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
