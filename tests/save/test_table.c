/* The table, the host's own memory, and what holds for a save as a whole. */
#include "billow/clock.h"
#include "support/save.h"

typedef struct level {
    int32_t number;
    int32_t scores[4];
    int32_t* best;
    const blw_clock* clock;
} level;

static bool store_level(blw_archive* archive, void* state, void* user) {
    level* my = state;
    assert_null(user);
    BLW_STORE(archive, my->number);
    BLW_STORE(archive, my->scores);
    BLW_STORE_POINTER(archive, my->best);
    BLW_STORE_OBJECT(archive, my->clock);
    return my->number >= 0;
}

static blw_save_table* table_of(level* saved) {
    blw_save_table* table = blw_save_table_create(NULL);
    blw_save_add_memory(table, "level", saved, sizeof *saved, store_level);
    return table;
}

static void assert_export_fails(blw_save_table* table, blw_result code, const char* words) {
    size_t size = 0;
    blw_error error;
    assert_fails(blw_save_export(table, NULL, 0, &size, &error), error, code, words);
    blw_save_table_destroy(table);
}

TEST(pointers_are_mended_into_the_state_into_named_memory_and_to_objects) {
    int32_t records[2][8];
    blw_clock* clocks[2];
    level levels[2] = {{.number = 7, .scores = {1, 2, 3, 4}}};
    blw_save_table* tables[2];
    for (int i = 0; i < 2; i++) {
        assert_int_equal(blw_clock_create(NULL, NULL, &clocks[i], NULL), BLW_OK);
        tables[i] = table_of(&levels[i]);
        blw_save_name_memory(tables[i], "records", records[i], sizeof records[i]);
        blw_save_add_clock(tables[i], "clock", clocks[i]);
    }
    levels[0].clock = clocks[0];
    int32_t* targets[][2] = {{&levels[0].scores[3], &levels[1].scores[3]}, {&records[0][7], &records[1][7]}, {NULL}};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        levels[0].best = targets[i][0];
        const test_file file = test_export(tables[0]);
        assert_imports(tables[1], file);
        assert_true(levels[1].best == targets[i][1] && levels[1].clock == clocks[1] && levels[1].scores[3] == 4);
        free(file.bytes);
    }
    for (int i = 0; i < 2; i++) {
        blw_save_table_destroy(tables[i]);
        blw_clock_destroy(clocks[i]);
    }
}

TEST(the_innermost_range_has_a_pointer_and_an_old_name_still_loads) {
    int32_t old_game[8];
    int32_t new_game[8];
    level old = {.best = &old_game[3]};
    level fresh = {0};
    blw_save_table* saving = table_of(&old);
    blw_save_name_memory(saving, "scores", old_game + 2, 2 * sizeof(int32_t));
    blw_save_name_memory(saving, "game", old_game, sizeof old_game);
    blw_save_name_memory(saving, "tallies", old_game + 2, 2 * sizeof(int32_t));
    blw_save_table* loading = table_of(&fresh);
    blw_save_name_memory(loading, "game", new_game, sizeof new_game);
    blw_save_name_memory(loading, "points", new_game + 5, 2 * sizeof(int32_t));
    test_file file = test_export(saving);
    assert_import_fails(loading, file, BLW_ERROR_NOT_FOUND, "needs memory named \"scores\"");
    blw_save_name_memory(loading, "scores", new_game + 5, 2 * sizeof(int32_t));
    assert_int_equal(blw_save_import(loading, file.bytes, file.size, NULL), BLW_OK);
    assert_ptr_equal(fresh.best, &new_game[6]);
    free(file.bytes);

    old.best = &old_game[4];
    file = test_export(saving);
    assert_int_equal(blw_save_import(loading, file.bytes, file.size, NULL), BLW_OK);
    assert_ptr_equal(fresh.best, &new_game[4]);
    blw_save_table* smaller = table_of(&fresh);
    blw_save_name_memory(smaller, "game", new_game, 4 * sizeof(int32_t) + 3);
    fresh.best = NULL;
    assert_import_fails(smaller, file, BLW_ERROR_FORMAT, "past the 19 bytes of \"game\"");
    free(file.bytes);
    blw_save_table_destroy(smaller);
    blw_save_table_destroy(loading);
    blw_save_table_destroy(saving);
}

TEST(a_bad_table_is_reported_by_name) {
    char bytes[16];
    level saved = {.best = (int32_t*)(void*)bytes};
    assert_export_fails(table_of(&saved), BLW_ERROR_NOT_FOUND, "fields \"level\": memory at 0x");
    saved = (level){.number = -1};
    assert_export_fails(table_of(&saved), BLW_ERROR_STATE, "its store hook refuses");
    assert_export_fails(table_of(NULL), BLW_ERROR_ARGUMENT, "\"level\": what it names is NULL");
    assert_export_fails(NULL, BLW_ERROR_MEMORY, "the table is NULL");

    blw_save_table* table = table_of(&saved);
    blw_save_name_memory(table, "level", bytes, sizeof bytes);
    blw_save_name_memory(table, "", bytes, sizeof bytes);
    assert_export_fails(table, BLW_ERROR_ARGUMENT, "\"level\": the table has that name already");
    table = table_of(&saved);
    blw_save_name_memory(table, "front", bytes, 9);
    blw_save_name_memory(table, "back", bytes + 8, 8);
    assert_export_fails(table, BLW_ERROR_ARGUMENT, "\"front\" and \"back\" overlap");

    table = table_of(&saved);
    blw_save_add_memory(table, "whole", &saved, sizeof saved, NULL);
    assert_export_fails(table, BLW_ERROR_ARGUMENT, "\"level\" holds pointers, and lies in \"whole\"");

    blw_clock* clock = NULL;
    assert_int_equal(blw_clock_create(NULL, NULL, &clock, NULL), BLW_OK);
    table = table_of(&saved);
    blw_save_add_clock(table, "one", clock);
    blw_save_name_memory(table, "between", clock, 0);
    blw_save_add_clock(table, "two", clock);
    assert_export_fails(table, BLW_ERROR_ARGUMENT, "add the same object");
    blw_clock_destroy(clock);
}

TEST(an_import_takes_every_object_or_none_and_may_leave_some_in_the_file) {
    int32_t numbers[3] = {1, 2, 3};
    level saved = {.number = 7};
    blw_save_table* table = table_of(&saved);
    blw_save_add_memory(table, "first", &numbers[0], sizeof(int32_t), NULL);
    blw_save_add_memory(table, "last", &numbers[1], sizeof(int32_t), NULL);
    const test_file file = test_export(table);
    blw_save_table_destroy(table);

    saved.number = numbers[0] = numbers[1] = 0;
    table = table_of(&saved);
    blw_save_add_memory(table, "first", &numbers[0], sizeof(int32_t), NULL);
    blw_save_add_memory(table, "last", &numbers[1], 2 * sizeof(int32_t), NULL);
    assert_import_fails(table, file, BLW_ERROR_FORMAT, "bytes \"last\": it was saved with 4 bytes, and has 8 now");
    blw_save_table_destroy(table);

    table = blw_save_table_create(NULL);
    blw_save_add_memory(table, "last", &numbers[1], sizeof(int32_t), NULL);
    assert_int_equal(blw_save_import(table, file.bytes, file.size, NULL), BLW_OK);
    assert_true(saved.number == 0 && numbers[0] == 0 && numbers[1] == 2);
    blw_save_add_memory(table, "later", &numbers[2], sizeof(int32_t), NULL);
    assert_import_fails(table, file, BLW_ERROR_NOT_FOUND, "no bytes named \"later\"");
    blw_save_table_destroy(table);
    free(file.bytes);
}

TEST(cut_damaged_newer_and_foreign_bytes_are_refused) {
    level saved = {.number = 7};
    blw_save_table* table = table_of(&saved);
    const test_file file = test_export(table);
    saved.number = 8;
    for (size_t at = 0; at < file.size; at++) {
        assert_import_fails(table, (test_file){.bytes = file.bytes, .size = at}, BLW_ERROR_FORMAT, "cut short");
        file.bytes[at] ^= 0x10;
        assert_int_not_equal(blw_save_import(table, file.bytes, file.size, NULL), BLW_OK);
        file.bytes[at] ^= 0x10;
    }
    const size_t version_of_level = 32 + 48 + 16;
    file.bytes[version_of_level] = 2;
    seal_baked(file.bytes, file.size);
    assert_import_fails(table, file, BLW_ERROR_UNSUPPORTED, "newer Billow");
    const test_file foreign = test_file_read("v1/timeline.blw");
    assert_import_fails(table, foreign, BLW_ERROR_FORMAT, "not a save");
    assert_int_equal(saved.number, 8);
    free(foreign.bytes);
    free(file.bytes);
    blw_save_table_destroy(table);
}

static blw_result fill_and_export(const blw_context* context, void* user, blw_error* error) {
    blw_save_table* table = blw_save_table_create(context);
    for (int name = 'a'; name <= 'z'; name++) {
        blw_save_add_memory(table, (char[]){(char)name, '\0'}, (char*)user + (name - 'a'), 1, NULL);
    }
    size_t size = 0;
    const blw_result result = blw_save_export(table, NULL, 0, &size, error);
    blw_save_table_destroy(table);
    return result;
}

TEST(a_table_reports_a_failed_allocation) {
    char letters[26] = "";
    assert_survives_every_failed_allocation(fill_and_export, letters);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pointers_are_mended_into_the_state_into_named_memory_and_to_objects),
        cmocka_unit_test(the_innermost_range_has_a_pointer_and_an_old_name_still_loads),
        cmocka_unit_test(a_bad_table_is_reported_by_name),
        cmocka_unit_test(an_import_takes_every_object_or_none_and_may_leave_some_in_the_file),
        cmocka_unit_test(cut_damaged_newer_and_foreign_bytes_are_refused),
        cmocka_unit_test(a_table_reports_a_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
