/* The container: its layout, finding objects, and what it says of bad bytes. */
#include "baked/section.h"
#include "billow/curve.h"
#include "support/baked.h"

static test_file three_items(void) {
    const blw_baked_item items[] = {blw_bytes_item("a", "one", 3), blw_bytes_item(NULL, NULL, 0),
                                    blw_bytes_item("a", "three", 5)};
    return test_file_write(items, COUNT_OF(items));
}

TEST(the_bytes_are_as_the_manual_says) {
    const blw_baked_item item = blw_bytes_item("key", "value", 5);
    const test_file file = test_file_write(&item, 1);
    unsigned char expected[112] = {0x89, 'B',      'L',        'W',        13,        10,       26,
                                   10,   [8] = 1,  [12] = 1,   [32] = 'b', 'y',       't',      'e',
                                   's',  [48] = 1, [52] = 4,   [56] = 80,  [64] = 96, [72] = 5, [80] = 'k',
                                   'e',  'y',      [96] = 'v', 'a',        'l',       'u',      'e'};
    seal_baked(expected, sizeof expected);
    assert_int_equal(file.size, sizeof expected);
    assert_memory_equal(file.bytes, expected, sizeof expected);
    free(file.bytes);
}

static void assert_holds(const blw_baked* file, const char* name, const char* expected) {
    const void* bytes = NULL;
    size_t size = 0;
    blw_error error;
    assert_ok(blw_bytes_load(file, name, &bytes, &size, &error), error);
    assert_true(size == strlen(expected) && memcmp(bytes, expected, size) == 0);
}

TEST(objects_are_found_by_kind_name_or_place) {
    const test_file file = three_items();
    unsigned char* shifted = test_zeroed(file.size + 1, 1);
    blw_baked opened;
    blw_error error;
    assert_ok(blw_baked_open(memcpy(shifted + 1, file.bytes, file.size), file.size, &opened, &error), error);
    assert_int_equal(opened.count, 3);
    assert_holds(&opened, NULL, "one");
    assert_holds(&opened, "a", "one");
    assert_holds(&opened, "", "");
    const blw_baked last = blw_baked_select(&opened, 2);
    assert_holds(&last, NULL, "three");
    const blw_baked_info info = blw_baked_object_info(&last, 0);
    assert_true(strcmp(info.kind, "bytes") == 0 && strcmp(info.name, "a") == 0 && info.size == 5);
    assert_null(blw_baked_object_info(&opened, 3).kind);
    assert_int_equal(blw_baked_select(&opened, 3).count, 0);
    blw_curve* curve = NULL;
    assert_fails(blw_curve_load(NULL, &opened, "a", &curve, &error), error, BLW_ERROR_NOT_FOUND,
                 "no curve named \"a\"");
    assert_fails(blw_curve_load(NULL, &(blw_baked){0}, NULL, &curve, &error), error, BLW_ERROR_ARGUMENT,
                 "blw_baked_open");
    free(shifted);
    free(file.bytes);
}

TEST(a_refused_write_leaves_the_buffer_alone) {
    unsigned char buffer[200] = {0};
    const unsigned char zeros[sizeof buffer] = {0};
    const blw_baked_item items[] = {blw_bytes_item("a", "one", 3), blw_curve_item("b", NULL), {0}};
    size_t size = 0;
    blw_error error;
    assert_fails(blw_baked_write(items, 1, buffer, 111, &size, &error), error, BLW_ERROR_FULL, "112 bytes");
    assert_int_equal(size, 112);
    assert_fails(blw_baked_write(items, 2, buffer, sizeof buffer, &size, &error), error, BLW_ERROR_ARGUMENT,
                 "items[1]: its curve is NULL");
    assert_fails(blw_baked_write(items + 2, 1, buffer, sizeof buffer, &size, &error), error, BLW_ERROR_ARGUMENT,
                 "blank");
    assert_memory_equal(buffer, zeros, sizeof buffer);
}

TEST(cut_damaged_newer_and_foreign_files_are_told_apart) {
    const test_file file = three_items();
    blw_baked opened;
    blw_error error;
    for (size_t size = 0; size < file.size; size++) {
        assert_fails(blw_baked_open(file.bytes, size, &opened, &error), error, BLW_ERROR_FORMAT, "cut short");
    }
    for (size_t at = 0; at < file.size; at++) {
        const bool is_version = at >= 8 && at < 12;
        file.bytes[at] ^= 2;
        assert_fails(blw_baked_open(file.bytes, file.size, &opened, &error), error,
                     is_version ? BLW_ERROR_UNSUPPORTED : BLW_ERROR_FORMAT,
                     at < 4       ? "not a baked"
                     : is_version ? "newer"
                                  : "damaged");
        file.bytes[at] ^= 2;
    }
    assert_fails(blw_baked_open("{}", 2, &opened, &error), error, BLW_ERROR_FORMAT, "not a baked");
    assert_true(blw_is_baked(file.bytes, 2) && !blw_is_baked("\211PNG", 4) && !blw_is_baked("", 0));
    free(file.bytes);
}

TEST(a_newer_or_unknown_section_spoils_no_other) {
    test_file file = three_items();
    file.bytes[32 + 16] = 2;
    file.bytes[32 + 48] = 'z';
    seal_baked(file.bytes, file.size);
    blw_error error;
    assert_ok(blw_baked_open(file.bytes, file.size, &file.opened, &error), error);
    const void* bytes = NULL;
    size_t size = 0;
    assert_fails(blw_bytes_load(&file.opened, "a", &bytes, &size, &error), error, BLW_ERROR_UNSUPPORTED, "newer");
    const blw_baked last = blw_baked_select(&file.opened, 2);
    assert_holds(&last, "a", "three");
    free(file.bytes);
}

TEST(a_reader_stays_failed_and_gives_zeros) {
    const unsigned char bytes[] = {2, 0, 0, 0, 'h', 'i', 0, 3, 0, 0, 0, 1, 2, 3, 4, 5};
    blwi_reader reader = {.next = bytes, .left = sizeof bytes};
    assert_string_equal(blwi_read_text(&reader), "hi");
    blwi_reader other = reader;
    assert_int_equal(blwi_read_count(&other, 1), 3);
    assert_null(blwi_read_view(&other, SIZE_MAX / 2 + 1, 2));
    assert_int_equal(blwi_read_count(&reader, 2), 0);
    assert_true(reader.failed && blwi_read_u32(&reader) == 0);
    blwi_reader unended = {.next = bytes + 7, .left = sizeof bytes - 7};
    assert_true(blwi_read_text(&unended)[0] == '\0' && unended.failed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bytes_are_as_the_manual_says),
        cmocka_unit_test(objects_are_found_by_kind_name_or_place),
        cmocka_unit_test(a_refused_write_leaves_the_buffer_alone),
        cmocka_unit_test(cut_damaged_newer_and_foreign_files_are_told_apart),
        cmocka_unit_test(a_newer_or_unknown_section_spoils_no_other),
        cmocka_unit_test(a_reader_stays_failed_and_gives_zeros),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
