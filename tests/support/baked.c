#include "support/baked.h"

#include <stdio.h>

static test_file opened(test_file file) {
    blw_error error;
    assert_ok(blw_baked_open(file.bytes, file.size, &file.opened, &error), error);
    return file;
}

test_file test_file_write(const blw_baked_item* items, size_t count) {
    test_file file = {0};
    blw_error error;
    assert_ok(blw_baked_write(items, count, NULL, 0, &file.size, &error), error);
    /* Rubbish, so that a byte which is not written shows. */
    file.bytes = memset(test_zeroed(file.size, 1), 0xA5, file.size);
    assert_ok(blw_baked_write(items, count, file.bytes, file.size, &file.size, &error), error);
    return opened(file);
}

test_file test_file_read(const char* path) {
    char whole[4096];
    (void)snprintf(whole, sizeof whole, "%s/%s", TEST_BAKED_FOLDER, path);
    FILE* stream = fopen(whole, "rb");
    if (stream == NULL || fseek(stream, 0, SEEK_END) != 0) {
        fail_test("cannot read %s", whole);
    }
    test_file file = {.size = (size_t)ftell(stream)};
    file.bytes = test_zeroed(file.size, 1);
    assert_true(fseek(stream, 0, SEEK_SET) == 0 && fread(file.bytes, 1, file.size, stream) == file.size);
    assert_int_equal(fclose(stream), 0);
    return opened(file);
}

void assert_survives_changed_bytes(test_file file, test_load* load, void* user) {
    const unsigned char flips[] = {0x01, 0x40, 0xFF};
    size_t outcomes[2] = {0};
    for (size_t at = 32; at < file.size; at++) {
        for (size_t i = 0; i < COUNT_OF(flips); i++) {
            file.bytes[at] ^= flips[i];
            seal_baked(file.bytes, file.size);
            blw_error error = {0};
            blw_baked changed;
            blw_result result = blw_baked_open(file.bytes, file.size, &changed, &error);
            result = result == BLW_OK ? load(&changed, user, &error) : result;
            if (result != BLW_OK && result != BLW_ERROR_FORMAT && result != BLW_ERROR_UNSUPPORTED &&
                result != BLW_ERROR_NOT_FOUND) {
                fail_test("with byte %zu changed: %s: %s", at, blw_result_name(result), error.message);
            }
            assert_true(result == BLW_OK || (error.code == result && error.message[0] != '\0'));
            outcomes[result == BLW_OK]++;
            file.bytes[at] ^= flips[i];
        }
    }
    seal_baked(file.bytes, file.size);
    assert_true(outcomes[0] > 0 && outcomes[1] > 0);
}
