#include "support/save.h"

test_file test_export(blw_save_table* table) {
    test_file file = {0};
    blw_error error;
    assert_ok(blw_save_export(table, NULL, 0, &file.size, &error), error);
    /* Rubbish, so that a byte which is not written shows. */
    file.bytes = memset(test_zeroed(file.size, 1), 0xA5, file.size);
    assert_ok(blw_save_export(table, file.bytes, file.size, &file.size, &error), error);
    assert_ok(blw_baked_open(file.bytes, file.size, &file.opened, &error), error);
    return file;
}

static void assert_exports(blw_save_table* table, test_file expected) {
    const test_file found = test_export(table);
    assert_int_equal(found.size, expected.size);
    assert_memory_equal(found.bytes, expected.bytes, expected.size);
    free(found.bytes);
}

void assert_imports(blw_save_table* table, test_file file) {
    blw_error error;
    assert_ok(blw_save_import(table, file.bytes, file.size, &error), error);
    assert_exports(table, file);
}

void assert_import_fails(blw_save_table* table, test_file file, blw_result code, const char* words) {
    const test_file before = test_export(table);
    blw_error error;
    assert_fails(blw_save_import(table, file.bytes, file.size, &error), error, code, words);
    assert_exports(table, before);
    free(before.bytes);
}

void assert_import_survives_changed_bytes(blw_save_table* table, test_file file, void (*run)(void* user), void* user) {
    const unsigned char flips[] = {0x01, 0x40, 0xFF};
    const test_file before = test_export(table);
    size_t outcomes[2] = {0};
    for (size_t change = 32 * COUNT_OF(flips); change < file.size * COUNT_OF(flips); change++) {
        unsigned char* byte = &file.bytes[change / COUNT_OF(flips)];
        *byte ^= flips[change % COUNT_OF(flips)];
        seal_baked(file.bytes, file.size);
        blw_error error = {0};
        const blw_result result = blw_save_import(table, file.bytes, file.size, &error);
        if (result == BLW_OK) {
            run(user);
            assert_ok(blw_save_import(table, before.bytes, before.size, &error), error);
        } else {
            assert_true(error.code == result && result != BLW_ERROR_ARGUMENT && error.message[0] != '\0');
            assert_exports(table, before);
        }
        outcomes[result == BLW_OK]++;
        *byte ^= flips[change % COUNT_OF(flips)];
    }
    seal_baked(file.bytes, file.size);
    free(before.bytes);
    assert_true(outcomes[0] > 0 && outcomes[1] > 0);
}

void assert_import_survives_failed_allocations(blw_save_table* table, test_file file, test_heap* heap) {
    const test_file before = test_export(table);
    size_t refused = 1;
    for (;; refused++) {
        heap->fail_at = heap->calls + refused;
        blw_error error;
        const blw_result result = blw_save_import(table, file.bytes, file.size, &error);
        const bool was_refused = heap->calls >= heap->fail_at;
        heap->fail_at = 0;
        if (!was_refused) {
            assert_ok(result, error);
            break;
        }
        assert_fails(result, error, BLW_ERROR_MEMORY, "out of memory");
        assert_exports(table, before);
    }
    assert_true(refused > 1);
    free(before.bytes);
}
