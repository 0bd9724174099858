#include "billow/sheet.h"
#include "support/heap.h"
#include "support/test.h"

#include <math.h>

static const blw_sheet_frame frames[] = {
    {.name = "a", .image = "one.png", .x = 3, .width = 8, .number = 4},
    {.name = "b", .image = "two.png", .scale = 2, .number = 0},
    {.number = 9},
};
static const blw_sheet_slice keys[] = {
    {.first_number = 1, .width = 10}, {.first_number = 4, .width = 40}, {.first_number = 9, .width = 90}};
static const blw_sheet_slice_desc slices[] = {
    {.name = "none"}, {"hit", "text", keys, 3}, {.keys = keys, .key_count = 1}};
static const blw_sheet_desc whole = {frames, 3, slices, 3};

TEST(a_sheet_gives_back_its_frames_and_each_frames_slices) {
    static const int32_t widths[3][3] = {{0, 0, 0}, {40, 0, 90}, {10, 0, 10}};
    blw_sheet* sheet = NULL;
    blw_error error;
    assert_ok(blw_sheet_create(NULL, &whole, &sheet, &error), error);
    assert_true(blw_sheet_frame_count(sheet) == 3 && blw_sheet_slice_count(sheet) == 3);
    assert_true(blw_sheet_get_frame(sheet, 0).x == 3 && blw_sheet_get_frame(sheet, 0).scale == 1);
    assert_string_equal(blw_sheet_get_frame(sheet, blw_sheet_find_frame(sheet, "b")).image, "two.png");
    assert_string_equal(blw_sheet_get_frame(sheet, 2).image, "");
    assert_null(blw_sheet_get_frame(sheet, 3).name);
    assert_string_equal(blw_sheet_get_slice(sheet, blw_sheet_find_slice(sheet, "hit"), 1).text, "text");
    assert_null(blw_sheet_get_slice(sheet, blw_sheet_find_slice(sheet, "miss"), 1).name);
    for (uint32_t i = 0; i < 9; i++) {
        assert_int_equal(blw_sheet_get_slice(sheet, i / 3, i % 3).width, widths[i / 3][i % 3]);
    }
    blw_sheet_destroy(sheet);
}

TEST(a_bad_desc_is_named) {
    const blw_sheet_slice backwards[] = {keys[1], keys[0]};
    const struct {
        blw_sheet_desc desc;
        const char* words;
    } cases[] = {
        {{.frame_count = 1}, "desc.frames is NULL"},
        {{.frames = &(blw_sheet_frame){.height = -1}, .frame_count = 1}, "frames[0]: a size"},
        {{.frames = &(blw_sheet_frame){.scale = NAN}, .frame_count = 1}, "frames[0]: the scale"},
        {{.slices = &(blw_sheet_slice_desc){.key_count = 1}, .slice_count = 1}, "slices[0]: keys is NULL"},
        {{.slices = &(blw_sheet_slice_desc){.keys = backwards, .key_count = 2}, .slice_count = 1}, "keys[1] begins"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        blw_sheet* sheet = NULL;
        blw_error error;
        assert_fails(blw_sheet_create(NULL, &cases[i].desc, &sheet, &error), error, BLW_ERROR_ARGUMENT, cases[i].words);
        assert_null(sheet);
    }
}

static blw_result make_sheet(const blw_context* context, void* user, blw_error* error) {
    (void)user;
    blw_sheet* sheet = NULL;
    const blw_result result = blw_sheet_create(context, &whole, &sheet, error);
    blw_sheet_destroy(sheet);
    return result;
}

TEST(a_sheet_survives_every_failed_allocation) {
    assert_survives_every_failed_allocation(make_sheet, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sheet_gives_back_its_frames_and_each_frames_slices),
        cmocka_unit_test(a_bad_desc_is_named),
        cmocka_unit_test(a_sheet_survives_every_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
