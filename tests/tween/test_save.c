/* A pool and its driver in a save. test_rewind.c has the random histories. */
#include "support/save.h"
#include "tween/fixture.h"
#include "tween/stage.h"

#include <math.h>

static stage* played_stage(const char* left_out) {
    stage* made = stage_create(NULL, NULL, 0, left_out);
    assert_true(stage_play(made));
    return made;
}

static test_file export_played_stage(void) {
    stage* played = played_stage(NULL);
    const test_file file = test_export(played->table);
    stage_destroy(played);
    return file;
}

TEST(objects_of_other_capacities_go_on_to_the_same_hashes) {
    const blw_tween_pool_desc capacities[] = {
        {.capacity = 16, .channel_capacity = 14, .easing_capacity = 3, .additive_capacity = 1}, {.capacity = 3000}};
    for (size_t i = 0; i < COUNT_OF(capacities); i++) {
        stage* old = played_stage(NULL);
        stage* fresh = stage_create(NULL, &capacities[i], capacities[i].capacity, NULL);
        const test_file file = test_export(old->table);
        assert_imports(fresh->table, file);
        for (int frame = 0; frame < 180; frame++) {
            assert_int_equal(stage_hash(fresh), stage_hash(old));
            stage_step(old, FRAME);
            stage_step(fresh, FRAME);
        }
        stage_exercise(old);
        stage_exercise(fresh);
        assert_int_equal(stage_hash(fresh), stage_hash(old));

        assert_imports(old->table, file);
        free(file.bytes);
        stage_destroy(fresh);
        stage_destroy(old);
    }
}

TEST(a_file_of_version_1_runs_on) {
    const test_file file = test_file_read("v1/save_tweens.blw");
    stage* loaded = stage_create(NULL, NULL, 0, NULL);
    blw_error error;
    assert_ok(blw_save_import(loaded->table, file.bytes, file.size, &error), error);
    const stage_state* state = &loaded->state;
    assert_int_equal(blw_tween_state(loaded->pool, state->tweens[STAGE_RECOIL]), BLW_PLAYER_PAUSED);
    assert_int_equal(blw_tween_state(loaded->pool, state->tweens[STAGE_STALE]), BLW_PLAYER_NONE);
    assert_int_equal(blw_tween_claimant(loaded->pool, blw_address(&loaded->state.door), BLW_TYPE_FLOAT).id,
                     state->tweens[STAGE_CUTSCENE].id);

    stage_step(loaded, SECOND / 4);
    assert_value(state->hover, 0.25);
    assert_value(state->alpha, 1);
    stage_step(loaded, SECOND / 2);
    assert_near(state->rows[1].x, 8 * 0.625 * 0.625, 1e-4);
    assert_value(state->alpha, 0.75);
    assert_value(state->camera, 0.5);
    assert_value(state->door, 5);
    assert_near(state->lamps[0], 5, 1e-5);
    assert_near(state->lamps[2], 2, 1e-5);
    assert_near(state->angle, -10 + 20 * 0.625, 1e-5);
    assert_near(state->rotation.y, sin(0.625 * acos(0)), 1e-5);

    assert_true(blw_tween_resume(loaded->pool, state->tweens[STAGE_RECOIL]));
    stage_step(loaded, 2 * SECOND);
    assert_value(state->camera, 2);
    assert_value(state->cursor.x, 5);
    assert_int_equal(state->score, 500);
    assert_int_equal(state->spinners[1], 3 * SECOND + SECOND / 4);
    assert_int_equal(blw_tween_stop_owner(loaded->pool, STAGE_OWNER), 2);
    assert_string_equal(state->log, "a1mecpp2");
    free(file.bytes);
    stage_destroy(loaded);
}

TEST(a_missing_name_is_told_by_an_export_and_by_an_import) {
    static const char* const cases[][2] = {{"pool", "blw_save_add_tween_pool"},
                                           {"state", "blw_save_name_memory"},
                                           {"letters", "its user"},
                                           {"rows", "blw_save_name_resolver"},
                                           {"on_tween", "its on_complete"},
                                           {"on_end", "its on_end"},
                                           {"clips", "blw_save_add_clip_players"},
                                           {"bindings", "blw_save_name_bindings"},
                                           {"spinners", "blw_save_name_players"}};
    const test_file file = export_played_stage();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        stage* unnamed = played_stage(cases[i][0]);
        const uint64_t before = stage_hash(unnamed);
        size_t size;
        blw_error error;
        assert_fails(blw_save_export(unnamed->table, NULL, 0, &size, &error), error, BLW_ERROR_NOT_FOUND, cases[i][1]);
        assert_fails(blw_save_import(unnamed->table, file.bytes, file.size, &error), error, BLW_ERROR_NOT_FOUND,
                     cases[i][0]);
        assert_int_equal(stage_hash(unnamed), before);
        stage_destroy(unnamed);
    }
    free(file.bytes);
}

TEST(what_does_not_fit_is_refused_by_its_capacity) {
    static const struct {
        blw_tween_pool_desc pool;
        uint32_t driver;
        const char* words;
    } cases[] = {{{.capacity = 15}, 0, "16 slots"},
                 {{.channel_capacity = 13}, 0, "channel_capacity"},
                 {{.easing_capacity = 2}, 0, "easing_capacity"},
                 {{.piece_capacity = 2}, 0, "piece_capacity"},
                 {{0}, 11, "the driver's capacity"}};
    const test_file file = export_played_stage();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        stage* small = stage_create(NULL, &cases[i].pool, cases[i].driver, NULL);
        assert_import_fails(small->table, file, BLW_ERROR_FULL, cases[i].words);
        stage_destroy(small);
    }
    free(file.bytes);
}

TEST(changed_bytes_and_failed_allocations_do_no_harm) {
    test_heap heap = {0};
    const blw_context context = test_heap_context(&heap);
    stage* running = stage_create(&context, NULL, 0, NULL);
    assert_true(stage_play(running));
    const test_file file = test_export(running->table);
    stage_step(running, SECOND);
    assert_import_survives_changed_bytes(running->table, file, stage_exercise, running);
    assert_import_survives_failed_allocations(running->table, file, &heap);
    free(file.bytes);
    stage_destroy(running);
    assert_int_equal(heap.live_blocks, 0);
}

static void export_from_callback(blw_tween_pool* pool, blw_tween tween, void* table) {
    (void)pool;
    (void)tween;
    size_t size;
    assert_fails(blw_save_export(table, NULL, 0, &size, &fixture.error), fixture.error, BLW_ERROR_STATE, "callbacks");
    log_text("!");
}

FIXTURE_TEST(a_save_has_only_what_is_live_and_is_not_for_callbacks) {
    blw_save_table* table = blw_save_table_create(NULL);
    blw_save_add_tween_pool(table, "pool", fixture.pool);
    float unnamed = 0;
    blw_tween_desc desc = float_tween(&unnamed, 1, 1);
    desc.easing = &blw_ease_bounce_out;
    desc.auto_release = true;
    start(desc);
    start((blw_tween_desc){.auto_release = true, .on_complete = export_from_callback, .user = table});
    step(1);
    assert_log("!");
    const test_file file = test_export(table);
    assert_true(blw_baked_object_info(&file.opened, 0).size <= 48);
    free(file.bytes);
    blw_save_table_destroy(table);
}

static blw_player_state log_advance(blw_player player, blw_time step) {
    (void)step;
    log_text(player.object == NULL && player.id == 9 ? "9" : "?");
    return BLW_PLAYER_FINISHED;
}

FIXTURE_TEST(a_player_needs_no_object_and_a_bad_array_is_refused) {
    static const blw_player_type type = {.advance = log_advance};
    blw_save_table* table = blw_save_table_create(NULL);
    blw_save_add_driver(table, "driver", fixture.driver);
    blw_save_name_players(table, "alone", &type, NULL, 1, 0);
    blw_driver_track(fixture.driver, (blw_player){&type, NULL, 9}, NULL);
    const test_file file = test_export(table);
    step(1);
    assert_imports(table, file);
    step(1);
    assert_log("99");

    blw_save_name_players(table, "many", &type, &fixture, 2, 0);
    assert_fails(blw_save_import(table, file.bytes, file.size, &fixture.error), fixture.error, BLW_ERROR_ARGUMENT,
                 "stride");
    free(file.bytes);
    blw_save_table_destroy(table);
}

static void assert_refuses_changed_bytes(void* object, bool is_pool) {
    const size_t size = is_pool ? blw_tween_pool_snapshot_size(object) : blw_driver_snapshot_size(object);
    unsigned char* bytes = test_zeroed(size, 1);
    assert_int_equal(
        is_pool ? blw_tween_pool_save(object, bytes, size, NULL) : blw_driver_save(object, bytes, size, NULL), BLW_OK);
    for (size_t i = 0; i < size; i++) {
        bytes[i] ^= 0x80;
        assert_int_equal(is_pool ? blw_tween_pool_restore(object, bytes, size, NULL)
                                 : blw_driver_restore(object, bytes, size, NULL),
                         BLW_ERROR_ARGUMENT);
        bytes[i] ^= 0x80;
    }
    free(bytes);
}

FIXTURE_TEST(a_snapshot_with_any_byte_changed_is_refused) {
    float x = 0;
    start(float_tween(&x, 4, 4));
    assert_refuses_changed_bytes(fixture.pool, true);
    assert_refuses_changed_bytes(fixture.driver, false);
    step(1);
    assert_value(x, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(objects_of_other_capacities_go_on_to_the_same_hashes),
        cmocka_unit_test(a_file_of_version_1_runs_on),
        cmocka_unit_test(a_missing_name_is_told_by_an_export_and_by_an_import),
        cmocka_unit_test(what_does_not_fit_is_refused_by_its_capacity),
        cmocka_unit_test(changed_bytes_and_failed_allocations_do_no_harm),
        cmocka_unit_test(a_save_has_only_what_is_live_and_is_not_for_callbacks),
        cmocka_unit_test(a_player_needs_no_object_and_a_bad_array_is_refused),
        cmocka_unit_test(a_snapshot_with_any_byte_changed_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
