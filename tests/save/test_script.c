/* A seeded game of coroutines, playbacks and a generator, saved at random steps. */
#include "script.h"
#include "support/save.h"

enum {
    CAPACITY = 48,
    STORED_SEED = 11,
    STORED_FRAMES = 40
};

static script* played(script_desc desc, int frames) {
    script* game = script_create(desc);
    for (int i = 0; i < frames; i++) {
        script_frame(game);
    }
    return game;
}

static void load(script* game, test_file file) {
    const void* bytes = NULL;
    size_t size = 0;
    blw_error error;
    assert_ok(blw_bytes_load(&file.opened, "data", &bytes, &size, &error), error);
    script_complete(game, ((const script_data*)bytes)->completed);
    assert_ok(blw_save_import(game->table, file.bytes, file.size, &error), error);
}

static void assert_run_alike(script* unbroken, script* loaded, uint32_t frames) {
    assert_int_equal(script_hash(loaded), script_hash(unbroken));
    for (uint32_t i = 0; i < frames; i++) {
        script_frame(unbroken);
        script_frame(loaded);
        assert_int_equal(script_hash(loaded), script_hash(unbroken));
    }
}

/* Each save is of the copy that the one before was loaded into. Some of those have played another game first. */
TEST(a_game_that_is_saved_and_loaded_at_random_steps_keeps_its_history) {
    for (uint64_t seed = 0; seed < 40; seed++) {
        random_source random = {seed};
        script* unbroken = script_create((script_desc){.seed = seed, .capacity = CAPACITY});
        script* moved = script_create((script_desc){.seed = seed, .capacity = CAPACITY});
        for (int move = 0; move < 25; move++) {
            assert_run_alike(unbroken, moved, random_below(&random, 12));
            const test_file file = test_export(moved->table);
            script_destroy(moved);
            const uint32_t capacity = CAPACITY + 100 * random_below(&random, 3);
            moved = played((script_desc){.seed = 99, .capacity = capacity}, random_below(&random, 2) == 0 ? 0 : 20);
            memset(moved->futures, 0, sizeof moved->futures);
            load(moved, file);
            free(file.bytes);
        }
        assert_run_alike(unbroken, moved, 20);
        script_destroy(moved);
        script_destroy(unbroken);
    }
}

TEST(a_file_of_version_1_goes_on_as_the_unbroken_game_does) {
    script* unbroken = played((script_desc){.seed = STORED_SEED, .capacity = CAPACITY}, STORED_FRAMES);
    script* loaded = script_create((script_desc){.capacity = CAPACITY});
    const test_file file = test_file_read("v1/save_script.blw");
    load(loaded, file);
    assert_true(blw_scheduler_task_count(loaded->scheduler) > 10 && blw_playback_pool_count(loaded->playbacks) > 2);
    assert_run_alike(unbroken, loaded, 200);
    free(file.bytes);
    script_destroy(loaded);
    script_destroy(unbroken);
}

static void run(void* game) {
    for (int i = 0; i < 4; i++) {
        script_frame(game);
    }
}

TEST(a_changed_byte_is_refused_or_leaves_a_game_that_runs) {
    script* game = played((script_desc){.seed = 1, .capacity = CAPACITY}, 5);
    /* A future that completes later would change what the game exports. */
    script_complete(game, UINT32_MAX);
    const test_file file = test_file_read("v1/save_script.blw");
    assert_import_survives_changed_bytes(game->table, file, run, game);
    free(file.bytes);
    script_destroy(game);
}

TEST(an_import_that_runs_out_of_memory_changes_nothing) {
    test_heap heap = {0};
    const blw_context context = test_heap_context(&heap);
    script* game = played((script_desc){.context = &context, .seed = 1, .capacity = CAPACITY}, 30);
    const test_file file = test_file_read("v1/save_script.blw");
    assert_import_survives_failed_allocations(game->table, file, &heap);
    script_destroy(game);
    assert_int_equal(heap.live_blocks, 0);
    free(file.bytes);
}

typedef struct snapshot_calls {
    size_t size;
    blw_result (*save)(script* game, void* buffer, size_t size);
    blw_result (*restore)(script* game, const void* buffer, size_t size);
} snapshot_calls;

static blw_result save_scheduler(script* game, void* buffer, size_t size) {
    return blw_scheduler_save(game->scheduler, buffer, size, NULL);
}

static blw_result restore_scheduler(script* game, const void* buffer, size_t size) {
    return blw_scheduler_restore(game->scheduler, buffer, size, NULL);
}

static blw_result save_generator(script* game, void* buffer, size_t size) {
    return blw_generator_save(game->generator, buffer, size, NULL);
}

static blw_result restore_generator(script* game, const void* buffer, size_t size) {
    return blw_generator_restore(game->generator, buffer, size, NULL);
}

static blw_result save_clock(script* game, void* buffer, size_t size) {
    return blw_clock_save(game->clock, buffer, size, NULL);
}

static blw_result restore_clock(script* game, const void* buffer, size_t size) {
    return blw_clock_restore(game->clock, buffer, size, NULL);
}

TEST(a_snapshot_with_any_byte_changed_is_refused) {
    script* game = played((script_desc){.seed = STORED_SEED, .capacity = CAPACITY}, STORED_FRAMES);
    const snapshot_calls objects[] = {{blw_scheduler_snapshot_size(game->scheduler), save_scheduler, restore_scheduler},
                                      {blw_generator_snapshot_size(game->generator), save_generator, restore_generator},
                                      {blw_clock_snapshot_size(game->clock), save_clock, restore_clock}};
    const uint64_t hash = script_hash(game);
    for (const snapshot_calls* each = objects; each < objects + COUNT_OF(objects); each++) {
        unsigned char* bytes = test_zeroed(each->size, 1);
        assert_int_equal(each->save(game, bytes, each->size), BLW_OK);
        for (size_t at = 0; at < each->size; at++) {
            bytes[at] ^= (unsigned char)(1U << at % 7);
            assert_int_equal(each->restore(game, bytes, each->size), BLW_ERROR_ARGUMENT);
            bytes[at] ^= (unsigned char)(1U << at % 7);
        }
        assert_int_equal(script_hash(game), hash);
        assert_int_equal(each->restore(game, bytes, each->size), BLW_OK);
        free(bytes);
    }
    script_destroy(game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_game_that_is_saved_and_loaded_at_random_steps_keeps_its_history),
        cmocka_unit_test(a_file_of_version_1_goes_on_as_the_unbroken_game_does),
        cmocka_unit_test(a_changed_byte_is_refused_or_leaves_a_game_that_runs),
        cmocka_unit_test(an_import_that_runs_out_of_memory_changes_nothing),
        cmocka_unit_test(a_snapshot_with_any_byte_changed_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
