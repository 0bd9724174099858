/* Spring systems in saves, and snapshots whose bytes have changed. */
#include "fixture.h"
#include "rig.h"
#include "support/save.h"

static rig* played(const blw_context* context, int frames, random_source* random) {
    rig* game = rig_create(context);
    for (int frame = 0; frame < frames; frame++) {
        rig_play(game, random);
    }
    return game;
}

TEST(an_export_at_any_step_has_the_same_history_in_another_system) {
    for (uint64_t seed = 1; seed <= 60; seed++) {
        random_source random = {seed};
        rig* unbroken = played(NULL, (int)random_below(&random, 150), &random);
        const blw_context context = {.backend = seed % 2 == 0 ? BLW_BACKEND_SCALAR : BLW_BACKEND_BEST};
        rig* loaded = played(&context, (int)(seed % 3 * 100), &(random_source){seed + 100});
        const test_file file = test_export(unbroken->table);
        assert_imports(loaded->table, file);
        random_source twin = random;
        for (int frame = 0; frame < 60; frame++) {
            assert_int_equal(blw_verlet_hash(loaded->verlet), blw_verlet_hash(unbroken->verlet));
            assert_memory_equal(loaded->grabs, unbroken->grabs, sizeof loaded->grabs);
            rig_play(unbroken, &random);
            rig_play(loaded, &twin);
        }
        free(file.bytes);
        rig_destroy(loaded);
        rig_destroy(unbroken);
    }
}

TEST(a_system_that_has_diverged_is_saved_as_it_is) {
    rig* game = rig_create(NULL);
    rig* loaded = rig_create(NULL);
    fixture_sheet(game->verlet,
                  (blw_verlet_sheet_desc){.columns = 4, .rows = 4, .spacing = 1, .mass = 1, .stiffness = 1e9f});
    fixture_grab(game->verlet, 5, NULL, (blw_vec3){9, 9, 9});
    for (int frame = 0; frame < 20; frame++) {
        fixture_step(game->verlet, 1);
        const test_file file = test_export(game->table);
        assert_imports(loaded->table, file);
        assert_int_equal(blw_verlet_hash(loaded->verlet), blw_verlet_hash(game->verlet));
        free(file.bytes);
    }
    assert_int_not_equal(blw_verlet_find_non_finite(loaded->verlet), BLW_NONE);
    rig_destroy(loaded);
    rig_destroy(game);
}

static bool idle_force(void* state, const blw_verlet_force_input* input, blw_vec3* force) {
    (void)state;
    (void)input;
    (void)force;
    return true;
}

/* With no name for the force if `info` is NULL. */
static blw_save_table* table_of(blw_verlet* verlet, const blw_verlet_force_info* info) {
    blw_save_table* table = blw_save_table_create(NULL);
    blw_save_add_verlet(table, "springs", verlet);
    if (info != NULL) {
        blw_save_name_verlet_force(table, "idle", info);
    }
    return table;
}

static void assert_export_fails(blw_verlet* verlet, const blw_verlet_force_info* info, blw_result code,
                                const char* words) {
    blw_save_table* table = table_of(verlet, info);
    size_t size = 0;
    assert_fails(blw_save_export(table, NULL, 0, &size, &error), error, code, words);
    blw_save_table_destroy(table);
}

TEST(a_force_that_is_unnamed_or_has_changed_is_refused_by_name) {
    blw_verlet* verlet = fixture_unit();
    const blw_verlet_force_desc desc = {"a", idle_force, fixture_particle(verlet, (blw_vec3){0, 0, 0}, 1),
                                        .state_size = 8};
    assert_ok(blw_verlet_set_force(verlet, &desc, &error), error);
    const blw_verlet_force_info right = {idle_force, .state_size = 8};
    assert_export_fails(verlet, NULL, BLW_ERROR_NOT_FOUND, "blw_save_name_verlet_force");
    assert_export_fails(verlet, &(blw_verlet_force_info){idle_force, .state_size = 4}, BLW_ERROR_ARGUMENT,
                        "state_size of 4");
    assert_export_fails(verlet, &(blw_verlet_force_info){0}, BLW_ERROR_ARGUMENT, "exactly one of function");
    blw_save_table* table = table_of(verlet, &right);
    const test_file file = test_export(table);
    blw_save_table_destroy(table);
    assert_ok(blw_verlet_begin_step(verlet, &error), error);
    assert_export_fails(verlet, &right, BLW_ERROR_STATE, "until blw_verlet_end_step");

    const struct {
        const blw_verlet_force_info* info;
        blw_result code;
        const char* words;
    } cases[] = {
        {NULL, BLW_ERROR_NOT_FOUND, "\"idle\""},
        {&(blw_verlet_force_info){idle_force, .state_size = 8, .version = 1}, BLW_ERROR_UNSUPPORTED, "\"idle\""},
        {&(blw_verlet_force_info){idle_force, .state_size = 12}, BLW_ERROR_FORMAT, "another size"},
        {&(blw_verlet_force_info){idle_force, .state_size = 300}, BLW_ERROR_FULL, "force_state_size is 256"}};
    blw_verlet* target = fixture_scene(NULL, 60, 1);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        table = table_of(target, cases[i].info);
        assert_import_fails(table, file, cases[i].code, cases[i].words);
        blw_save_table_destroy(table);
    }
    free(file.bytes);
    blw_verlet_destroy(target);
    blw_verlet_destroy(verlet);
}

/* The file has steps of a second with no damping, and a 3 x 3 sheet of which particle 8 is grabbed. Particle 9 is free,
 * has a mass of 2, and is at (11, 20, 30) after one step from (10, 20, 30). A wind of 2 newtons blows, and the particle
 * has a lift with one call left. So the formula of verlet.h says where it goes. */
TEST(a_file_of_version_1_loads_and_goes_on) {
    rig* game = rig_create(NULL);
    const test_file file = test_file_read("v1/save_verlet.blw");
    assert_ok(blw_save_import(game->table, file.bytes, file.size, &error), error);
    assert_int_equal(blw_verlet_particle_count(game->verlet), 10);
    assert_int_equal(blw_verlet_link_count(game->verlet), 12);
    assert_int_equal(blw_verlet_grabbed_particle(game->verlet, game->grabs[0]), BLW_NONE);
    assert_int_equal(blw_verlet_grabbed_particle(game->verlet, game->grabs[1]), 8);
    assert_true(blw_verlet_has_force(game->verlet, 9, "left") && blw_verlet_has_force(game->verlet, BLW_NONE, "wind"));
    assert_vector(fixture_at(game->verlet, 9), 11, 20, 30, 1e-5);
    fixture_step(game->verlet, 1);
    assert_vector(fixture_at(game->verlet, 9), 13, 21, 30, 1e-5);
    fixture_step(game->verlet, 1);
    assert_vector(fixture_at(game->verlet, 9), 16, 22, 30, 1e-5);
    assert_false(blw_verlet_has_force(game->verlet, 9, "left"));
    free(file.bytes);
    rig_destroy(game);
}

static void play_a_little(void* game) {
    random_source random = {3};
    for (int frame = 0; frame < 8; frame++) {
        rig_play(game, &random);
    }
}

static rig* lifted(const blw_context* context) {
    rig* game = rig_create(context);
    rig_set_lift(game, fixture_particle(game->verlet, (blw_vec3){0, 0, 0}, 1), "old", 99);
    return game;
}

TEST(a_changed_byte_of_a_save_is_refused_or_leaves_a_system_that_steps) {
    rig* game = lifted(NULL);
    const test_file file = test_file_read("v1/save_verlet.blw");
    assert_import_survives_changed_bytes(game->table, file, play_a_little, game);
    assert_true(blw_verlet_has_force(game->verlet, 0, "old"));
    free(file.bytes);
    rig_destroy(game);
}

TEST(an_import_that_runs_out_of_memory_changes_nothing) {
    test_heap heap = {0};
    const blw_context context = test_heap_context(&heap);
    rig* game = lifted(&context);
    const test_file file = test_file_read("v1/save_verlet.blw");
    assert_import_survives_failed_allocations(game->table, file, &heap);
    assert_false(blw_verlet_has_force(game->verlet, 0, "old"));
    rig_destroy(game);
    assert_int_equal(heap.live_blocks, 0);
    free(file.bytes);
}

TEST(a_changed_byte_of_a_snapshot_is_refused_or_leaves_a_system_that_steps) {
    rig* game = played(NULL, 40, &(random_source){4});
    const size_t size = blw_verlet_snapshot_size(game->verlet);
    unsigned char* bytes = test_zeroed(size, 1);
    assert_ok(blw_verlet_save(game->verlet, bytes, size, &error), error);
    size_t refused = 0;
    for (size_t at = 0; at < size; at++) {
        const uint64_t before = blw_verlet_hash(game->verlet);
        bytes[at] ^= 0x7F;
        if (blw_verlet_restore(game->verlet, bytes, size, NULL) == BLW_OK) {
            play_a_little(game);
        } else {
            assert_int_equal(blw_verlet_hash(game->verlet), before);
            refused++;
        }
        bytes[at] ^= 0x7F;
    }
    assert_true(refused > size / 2 && refused < size);
    free(bytes);
    rig_destroy(game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_export_at_any_step_has_the_same_history_in_another_system),
        cmocka_unit_test(a_system_that_has_diverged_is_saved_as_it_is),
        cmocka_unit_test(a_force_that_is_unnamed_or_has_changed_is_refused_by_name),
        cmocka_unit_test(a_file_of_version_1_loads_and_goes_on),
        cmocka_unit_test(a_changed_byte_of_a_save_is_refused_or_leaves_a_system_that_steps),
        cmocka_unit_test(an_import_that_runs_out_of_memory_changes_nothing),
        cmocka_unit_test(a_changed_byte_of_a_snapshot_is_refused_or_leaves_a_system_that_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
