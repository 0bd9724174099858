#include "billow/sheet.h"
#include "support/baked.h"
#include "support/heap.h"

#include <math.h>

static const blw_sheet_frame frames[] = {
    {"a", "one.png", 3, 4, 5, 6, true, false, -7, 8, 9, 10, {0.25F, 0.5F}, 1234, 0, 4},
    {.name = "b", .image = "two.png", .trimmed = true, .scale = 2, .number = 0},
    {.number = 9},
    {.number = 9},
};
static const blw_sheet_slice keys[] = {{.first_number = 1, .width = 10},
                                       {NULL, NULL, -1, 2, 40, 3, 4, 5, 6, 7, 8, -9, true, 4},
                                       {.first_number = 9, .width = 90}};
static const blw_sheet_slice_desc slices[] = {
    {.name = "none"}, {"hit", "text", keys, 3}, {.keys = keys, .key_count = 1}};
static const blw_sheet_desc whole = {frames, 4, slices, 3};

/* Checks a sheet against `whole`, and destroys it. */
static void assert_is_whole(blw_sheet* sheet) {
    static const int32_t widths[3][3] = {{0, 0, 0}, {40, 0, 90}, {10, 0, 10}};
    const blw_sheet_frame a = blw_sheet_get_frame(sheet, 0);
    const blw_sheet_frame b = blw_sheet_get_frame(sheet, blw_sheet_find_frame(sheet, "b"));
    const blw_sheet_slice hit = blw_sheet_get_slice(sheet, blw_sheet_find_slice(sheet, "hit"), 0);
    assert_true(blw_sheet_frame_count(sheet) == 4 && blw_sheet_slice_count(sheet) == 3);
    assert_true(a.x == 3 && a.y == 4 && a.width == 5 && a.height == 6 && a.rotated && !a.trimmed && a.trim_x == -7);
    assert_true(a.trim_y == 8 && a.source_width == 9 && a.source_height == 10 && a.pivot.x == 0.25F &&
                a.pivot.y == 0.5F);
    assert_true(a.duration == 1234 && a.scale == 1 && a.number == 4 && b.trimmed && !b.rotated && b.scale == 2);
    assert_string_equal(b.image, "two.png");
    assert_string_equal(blw_sheet_get_frame(sheet, 3).image, "");
    assert_null(blw_sheet_get_frame(sheet, 4).name);
    assert_string_equal(hit.text, "text");
    assert_true(hit.x == -1 && hit.y == 2 && hit.height == 3 && hit.centre_x == 4 && hit.centre_y == 5);
    assert_true(hit.centre_width == 6 && hit.centre_height == 7 && hit.pivot_x == 8 && hit.pivot_y == -9 &&
                hit.has_pivot);
    assert_null(blw_sheet_get_slice(sheet, blw_sheet_find_slice(sheet, "miss"), 1).name);
    for (uint32_t i = 0; i < 9; i++) {
        assert_int_equal(blw_sheet_get_slice(sheet, i / 3, i % 3).width, widths[i / 3][i % 3]);
    }
    blw_sheet_destroy(sheet);
}

TEST(a_sheet_gives_back_its_frames_and_each_frames_slices) {
    blw_sheet* sheet = NULL;
    blw_error error;
    assert_ok(blw_sheet_create(NULL, &whole, &sheet, &error), error);
    assert_is_whole(sheet);
}

static test_file bake_whole(void) {
    blw_sheet* sheet = NULL;
    blw_error error;
    assert_ok(blw_sheet_create(NULL, &whole, &sheet, &error), error);
    const blw_baked_item item = blw_sheet_item("hero", sheet);
    const test_file file = test_file_write(&item, 1);
    blw_sheet_destroy(sheet);
    return file;
}

TEST(a_baked_sheet_loads_whole_and_so_does_version_1) {
    const test_file files[] = {bake_whole(), test_file_read("v1/sheet.blw")};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        blw_sheet* sheet = NULL;
        blw_error error;
        assert_ok(blw_sheet_load(NULL, &files[i].opened, "hero", &sheet, &error), error);
        free(files[i].bytes);
        assert_is_whole(sheet);
    }
}

static blw_result load_in(const blw_context* context, void* file, blw_error* error) {
    blw_sheet* sheet = NULL;
    const blw_result result = blw_sheet_load(context, file, NULL, &sheet, error);
    for (uint32_t i = 0; result == BLW_OK && i < blw_sheet_frame_count(sheet) * blw_sheet_slice_count(sheet); i++) {
        const uint32_t frame = i % blw_sheet_frame_count(sheet);
        assert_non_null(blw_sheet_get_frame(sheet, frame).image);
        assert_true(blw_sheet_get_slice(sheet, i / blw_sheet_frame_count(sheet), frame).width >= 0);
    }
    blw_sheet_destroy(sheet);
    return result;
}

static blw_result load_and_use(const blw_baked* file, void* user, blw_error* error) {
    (void)user;
    blw_baked copy = *file;
    return load_in(NULL, &copy, error);
}

TEST(loading_survives_changed_bytes_and_failed_allocations) {
    test_file file = bake_whole();
    assert_survives_every_failed_allocation(load_in, &file.opened);
    assert_survives_changed_bytes(file, load_and_use, NULL);
    free(file.bytes);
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
        cmocka_unit_test(a_baked_sheet_loads_whole_and_so_does_version_1),
        cmocka_unit_test(loading_survives_changed_bytes_and_failed_allocations),
        cmocka_unit_test(a_bad_desc_is_named),
        cmocka_unit_test(a_sheet_survives_every_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
