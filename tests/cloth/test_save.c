/* Batches and ranges in saves, and snapshots whose bytes have changed. */
#include "fixture.h"
#include "support/save.h"
#include "wardrobe.h"

static wardrobe played(const blw_context* context, size_t slots, int frames, random_source* random) {
    const wardrobe game = wardrobe_create(context, slots);
    for (int frame = 0; frame < frames; frame++) {
        wardrobe_play(&game, slots, random);
    }
    return game;
}

TEST(an_export_at_any_step_has_the_same_history_in_another_batch) {
    for (uint64_t seed = 1; seed <= 12; seed++) {
        random_source random = {seed};
        const size_t slots = 1 + random_below(&random, 20);
        wardrobe unbroken = played(NULL, slots, (int)random_below(&random, 90), &random);
        const blw_context context = {.backend = seed % 2 == 0 ? BLW_BACKEND_SCALAR : BLW_BACKEND_BEST};
        wardrobe loaded = played(&context, slots + seed % 11, seed % 3 == 0 ? 0 : 40, &(random_source){99});
        const test_file file = test_export(unbroken.table);
        assert_imports(loaded.table, file);
        random_source twin = random;
        for (int frame = 0; frame < 20; frame++) {
            assert_int_equal(wardrobe_play(&loaded, slots, &twin), wardrobe_play(&unbroken, slots, &random));
        }
        free(file.bytes);
        wardrobe_destroy(&loaded);
        wardrobe_destroy(&unbroken);
    }
}

static blw_save_table* table_of(const fixture* cloth, size_t first, size_t count) {
    blw_save_table* table = blw_save_table_create(NULL);
    blw_save_add_cloth_range(table, "capes", cloth->batch, first, count);
    blw_save_name_cloth_shape(table, "cape", cloth->shape);
    return table;
}

static test_file export_range(const fixture* cloth, size_t first, size_t count) {
    blw_save_table* table = table_of(cloth, first, count);
    const test_file file = test_export(table);
    blw_save_table_destroy(table);
    return file;
}

static const blw_cloth_collider ball = {BLW_CLOTH_SPHERE, .a = {0, -0.1f, -0.1f}, .radius = 0.07f, .friction = 0.3f};

static void blow(fixture* cloth, size_t first_wind, int frames) {
    blw_vec3 winds[WARDROBE_MOST_SLOTS];
    for (size_t slot = 0; slot < COUNT_OF(winds); slot++) {
        winds[slot] = (blw_vec3){1, 0, 0.3f * ((float)slot - (float)first_wind)};
    }
    cloth->step.winds = winds;
    cloth->step.colliders = &ball;
    cloth->step.colliders_stride = BLW_SAME;
    cloth->step.collider_count = 1;
    run(cloth, frames);
    cloth->step.winds = NULL;
}

static fixture* make_capes(sheet_kind kind, uint32_t rows, size_t count) {
    const blw_cloth_grid grid = cape_grid(kind, rows);
    return fixture_create_as(kind, NULL, (blw_cloth_shape_desc){.grid = &grid}, count);
}

TEST(a_range_goes_into_other_slots_of_a_batch_with_other_options) {
    enum {
        SLOTS = 28,
        COUNT = 18,
        HOLE = 1
    };
    const size_t firsts[][2] = {{0, 8}, {3, 8}, {0, 5}, {6, 1}};
    for (size_t i = 0; i < SHEET_KINDS * COUNT_OF(firsts); i++) {
        const size_t from = firsts[i / SHEET_KINDS][0];
        const size_t to = firsts[i / SHEET_KINDS][1];
        fixture* source = make_capes((sheet_kind)(i % SHEET_KINDS), 4, SLOTS);
        fixture* target = make_capes((sheet_kind)(i % SHEET_KINDS), 4, SLOTS);
        fixture_rebuild(source, NULL, (blw_cloth_batch_desc){NULL, SLOTS, 2, .fading = i % 2 == 0});
        fixture_rebuild(target, NULL, (blw_cloth_batch_desc){NULL, SLOTS, 1 + i % 3, .fading = i % 4 < 2});
        blow(source, from, 5);
        blow(target, 0, 2);
        blw_cloth_remove(source->batch, from + HOLE);
        const uint64_t outside[] = {blw_cloth_batch_hash_range(target->batch, to - 1, 1),
                                    blw_cloth_batch_hash_range(target->batch, to + COUNT, 1)};
        const test_file file = export_range(source, from, COUNT);
        blw_save_table* table = table_of(target, to, COUNT);
        blw_error error;
        assert_ok(blw_save_import(table, file.bytes, file.size, &error), error);
        assert_int_equal(blw_cloth_batch_hash_range(target->batch, to - 1, 1), outside[0]);
        assert_int_equal(blw_cloth_batch_hash_range(target->batch, to + COUNT, 1), outside[1]);
        assert_int_equal(blw_cloth_get_status(target->batch, to + HOLE), BLW_CLOTH_EMPTY);
        for (int round = 0; round < 2; round++) {
            for (size_t k = 0; k < COUNT; k++) {
                assert_true(k == HOLE || shape_difference(source, from + k, target, to + k) == 0);
            }
            blow(source, from, 3);
            blow(target, to, 3);
        }
        blw_save_table_destroy(table);
        free(file.bytes);
        fixture_destroy(source);
        fixture_destroy(target);
    }
}

TEST(a_save_holds_only_the_live_instances) {
    fixture* cloth = make_capes(AS_INSTANCES, 4, 16);
    const test_file none = export_range(cloth, 0, 0);
    const test_file one = export_range(cloth, 0, 1);
    for (size_t slot = 0; slot < 15; slot++) {
        blw_cloth_remove(cloth->batch, slot);
    }
    const test_file last = export_range(cloth, 0, 16);
    assert_int_equal(last.size, one.size);
    assert_true(none.size < 400 && one.size < none.size + 2000);
    free(none.bytes);
    free(one.bytes);
    free(last.bytes);
    fixture_destroy(cloth);
}

static void assert_refused_by(fixture* target, size_t count, test_file file, blw_result code, const char* words) {
    blw_save_table* table = table_of(target, 0, count);
    assert_import_fails(table, file, code, words);
    blw_save_table_destroy(table);
    fixture_destroy(target);
}

TEST(what_does_not_fit_or_has_no_name_is_refused_and_named) {
    fixture* source = make_capes(AS_INSTANCES, 4, 5);
    const test_file file = export_range(source, 0, 5);
    blw_cloth_grid grid = cape_grid(AS_INSTANCES, 4);
    grid.pinned_edges = BLW_CLOTH_LAST_ROW;
    assert_refused_by(make_capes(AS_INSTANCES, 4, 4), 4, file, BLW_ERROR_FULL, "need 5 slots, and there are 4");
    assert_refused_by(make_capes(AS_INSTANCES, 5, 5), 5, file, BLW_ERROR_UNSUPPORTED, "shape \"cape\" had other");
    assert_refused_by(make_capes(AS_MESH, 4, 5), 5, file, BLW_ERROR_UNSUPPORTED, "shape \"cape\" had other");
    assert_refused_by(fixture_create(NULL, (blw_cloth_shape_desc){.grid = &grid}, 5), 5, file, BLW_ERROR_UNSUPPORTED,
                      "shape \"cape\" had other");

    fixture* other = make_capes(AS_INSTANCES, 4, 5);
    blw_save_table* table = blw_save_table_create(NULL);
    blw_error error;
    size_t size = 0;
    blw_save_add_cloth_batch(table, "capes", other->batch);
    assert_fails(blw_save_export(table, NULL, 0, &size, &error), error, BLW_ERROR_NOT_FOUND,
                 "blw_save_name_cloth_shape");
    blw_save_name_cloth_shape(table, "cloak", other->shape);
    assert_import_fails(table, file, BLW_ERROR_NOT_FOUND, "\"cape\"");
    blw_save_name_cloth_shape(table, "cape", source->shape);
    assert_import_fails(table, file, BLW_ERROR_UNSUPPORTED, "this batch has another");
    blw_save_add_cloth_range(table, "more", other->batch, 3, 3);
    assert_fails(blw_save_export(table, NULL, 0, &size, &error), error, BLW_ERROR_ARGUMENT, "pass the capacity of 5");
    blw_save_table_destroy(table);
    free(file.bytes);
    fixture_destroy(other);
    fixture_destroy(source);
}

TEST(a_cloth_that_was_flung_out_of_range_still_saves) {
    for (sheet_kind kind = 0; kind < SHEET_KINDS; kind++) {
        fixture* cloth = make_capes(kind, 4, 1);
        blw_vec3 place = {0, 0, 0};
        const float scale = 1e-3f;
        cloth->settings.gravity.y = -1e9f;
        cloth->step.positions = &place;
        cloth->step.scales = &scale;
        blw_save_table* table = table_of(cloth, 0, 1);
        for (int frame = 0; frame < 12; frame++) {
            place.x = frame % 2 == 0 ? 1e9f : -1e9f;
            cloth->step.step = frame % 3 == 0 ? 1 : blw_seconds(frame % 3 == 1 ? 1e9 : 0.01);
            blow(cloth, 0, 1);
            const test_file file = test_export(table);
            assert_imports(table, file);
            free(file.bytes);
        }
        blw_save_table_destroy(table);
        fixture_destroy(cloth);
    }
}

/* The file has tags in slots 0 and 2, of which the second sleeps, and a bib in slot 1. Each hangs from (slot, 2, 3),
 * and has had a wind along +z for six frames. What is checked holds for any solver. */
TEST(a_file_of_version_1_loads_and_swings_to_rest) {
    const blw_cloth_status statuses[][3] = {{BLW_CLOTH_AWAKE, BLW_CLOTH_EMPTY, BLW_CLOTH_ASLEEP},
                                            {BLW_CLOTH_EMPTY, BLW_CLOTH_AWAKE, BLW_CLOTH_EMPTY}};
    wardrobe game = wardrobe_create(NULL, 3);
    const test_file file = test_file_read("v1/save_cloth.blw");
    blw_error error;
    assert_ok(blw_save_import(game.table, file.bytes, file.size, &error), error);
    for (size_t i = 0; i < WARDROBE_BATCHES; i++) {
        blw_vec3 points[2 * 9];
        const size_t side = 2 + i;
        const blw_vec3* corner = &points[i * side * side];
        const blw_vec3* hem = corner + side * (side - 1);
        const blw_cloth_output output = {BLW_CLOTH_WORLD_SPACE, .positions = points};
        for (size_t slot = 0; slot < 3; slot++) {
            assert_int_equal(blw_cloth_get_status(game.batches[i], slot), statuses[i][slot]);
        }
        assert_ok(blw_cloth_batch_write(game.batches[i], &output, 1, i, 1, &error), error);
        assert_point(*corner, i, 2, 3, 1e-6);
        const float blown = hem->z;
        assert_true(blown > 3.005f);
        blw_cloth_settings settings = blw_cloth_settings_defaults();
        settings.damping = 6;
        const blw_cloth_step_desc step = {
            .first = i, .count = 1, .step = FRAME, .settings = &settings, .output = &output};
        for (int frame = 0; frame < 240; frame++) {
            assert_ok(blw_cloth_batch_step(game.batches[i], &step, &error), error);
            assert_true(frame > 0 || hem->z > blown);
        }
        assert_point(*hem, i, 2 - 0.1 * (double)(side - 1), 3, 0.002);
    }
    free(file.bytes);
    wardrobe_destroy(&game);
}

/* The fuzzer plays for longer. */
static void step_once(void* user) {
    const wardrobe* game = user;
    blw_cloth_settings settings = blw_cloth_settings_defaults();
    settings.substeps = 1;
    const blw_cloth_step_desc step = {.count = 3,
                                      .step = FRAME,
                                      .settings = &settings,
                                      .colliders = &ball,
                                      .colliders_stride = BLW_SAME,
                                      .collider_count = 1};
    for (size_t i = 0; i < WARDROBE_BATCHES; i++) {
        assert_int_equal(blw_cloth_batch_step(game->batches[i], &step, NULL), BLW_OK);
    }
}

TEST(a_changed_byte_of_a_save_is_refused_or_leaves_cloth_that_steps) {
    wardrobe game = played(NULL, 3, 4, &(random_source){2});
    const test_file file = test_file_read("v1/save_cloth.blw");
    assert_import_survives_changed_bytes(game.table, file, step_once, &game);
    free(file.bytes);
    wardrobe_destroy(&game);
}

TEST(an_import_that_runs_out_of_memory_changes_nothing) {
    test_heap heap = {0};
    const blw_context context = test_heap_context(&heap);
    wardrobe game = played(&context, 3, 9, &(random_source){2});
    const test_file file = test_file_read("v1/save_cloth.blw");
    assert_import_survives_failed_allocations(game.table, file, &heap);
    wardrobe_destroy(&game);
    assert_int_equal(heap.live_blocks, 0);
    free(file.bytes);
}

TEST(a_changed_byte_of_a_snapshot_is_refused_or_leaves_cloth_that_steps) {
    wardrobe game = wardrobe_create(NULL, 3);
    for (size_t i = 0; i < WARDROBE_BATCHES; i++) {
        blw_cloth_batch* batch = game.batches[i];
        assert_int_equal(blw_cloth_reset(batch, 1, NULL, NULL), BLW_OK);
        step_once(&game);
        const size_t size = blw_cloth_batch_snapshot_size(batch);
        unsigned char* bytes = test_zeroed(size, 1);
        assert_int_equal(blw_cloth_batch_save(batch, bytes, size, NULL), BLW_OK);
        size_t refused = 0;
        for (size_t at = 0; at < size; at++) {
            const uint64_t before = blw_cloth_batch_hash(batch);
            bytes[at] ^= 0x7F;
            if (blw_cloth_batch_restore(batch, bytes, size, NULL) == BLW_OK) {
                step_once(&game);
            } else {
                assert_int_equal(blw_cloth_batch_hash(batch), before);
                refused++;
            }
            bytes[at] ^= 0x7F;
        }
        assert_true(refused > 200 && refused < size / 2);
        free(bytes);
    }
    wardrobe_destroy(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_export_at_any_step_has_the_same_history_in_another_batch),
        cmocka_unit_test(a_range_goes_into_other_slots_of_a_batch_with_other_options),
        cmocka_unit_test(a_save_holds_only_the_live_instances),
        cmocka_unit_test(what_does_not_fit_or_has_no_name_is_refused_and_named),
        cmocka_unit_test(a_cloth_that_was_flung_out_of_range_still_saves),
        cmocka_unit_test(a_file_of_version_1_loads_and_swings_to_rest),
        cmocka_unit_test(a_changed_byte_of_a_save_is_refused_or_leaves_cloth_that_steps),
        cmocka_unit_test(an_import_that_runs_out_of_memory_changes_nothing),
        cmocka_unit_test(a_changed_byte_of_a_snapshot_is_refused_or_leaves_cloth_that_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
