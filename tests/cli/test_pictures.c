#include "cli/gif.h"
#include "cli/palette.h"
#include "cli/raster.h"
#include "run.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

static const char arm[] = DATA("arm.gltf");

typedef struct film {
    size_t pictures;
    size_t hundredths;
    size_t own_palettes;
} film;

static const unsigned char* past_palette(const unsigned char* at, unsigned flags) {
    return at + ((flags & 0x80) != 0 ? 3U << ((flags & 7) + 1) : 0);
}

/* Walks a GIF's blocks. */
static film read_film(const char* path) {
    size_t size = 0;
    unsigned char* bytes = (unsigned char*)read_file(path, &size);
    assert_memory_equal(bytes, "GIF89a\x80\x02\x68\x01", 10); /* 640 by 360. */
    film found = {0};
    const unsigned char* at = past_palette(bytes + 13, bytes[10]);
    unsigned transparent = 0;
    while (*at != ';') {
        if (*at == ',') {
            assert_true(transparent < 2U << (((at[9] & 0x80) != 0 ? at[9] : bytes[10]) & 7));
            found.pictures++;
            found.own_palettes += at[9] >> 7;
            at = past_palette(at + 10, at[9]) + 1;
        } else {
            found.hundredths += at[1] == 0xF9 ? at[4] : 0;
            transparent = at[1] == 0xF9 && (at[3] & 1) != 0 ? at[6] : 0;
            at += 2;
        }
        for (; *at != 0; at += *at + 1) {
        }
        at++;
    }
    assert_ptr_equal(at + 1, bytes + size);
    free(bytes);
    return found;
}

TEST(a_film_lasts_as_long_as_its_frames_and_leaves_the_hash_alone) {
    const char* const subjects[] = {"timelines", arm, DATA("skinned.gltf"), DATA("sheet.json")};
    const char* path = WORK("demo.gif");
    for (size_t i = 0; i < COUNT_OF(subjects); i++) {
        char hash[32];
        const char* unfilmed = output_of(BILLOW("demo", subjects[i], "--entities", "9", "--frames", "12"));
        snprintf(hash, sizeof hash, "%s", strstr(unfilmed, "\nhash "));
        assert_holds(output_of(BILLOW("demo", subjects[i], "--entities", "9", "--frames", "12", "-o", path)), hash);
        assert_in_range(read_film(path).pictures, 2, 6);
        assert_int_equal(read_film(path).hundredths, 20);
    }
}

TEST(a_long_film_gets_a_new_palette_for_each_run) {
    gif* writer = NULL;
    uint32_t* colours = test_zeroed(RASTER_PIXELS, sizeof *colours);
    assert_int_equal(gif_open(WORK("long.gif"), &writer), STATUS_OK);
    for (uint32_t i = 0; i < GIF_RUN_PICTURES + 3; i++) {
        colours[i] = i < GIF_RUN_PICTURES ? 0xFF0000 : 0x00FF00;
        assert_int_equal(gif_add(writer, colours), STATUS_OK);
    }
    assert_int_equal(gif_close(writer, STATUS_OK), STATUS_OK);
    const film found = read_film(WORK("long.gif"));
    assert_int_equal(found.pictures, GIF_RUN_PICTURES + 3);
    assert_int_equal(found.own_palettes, 3);
    free(colours);
}

TEST(the_transparent_index_lies_within_a_palette_of_any_size) {
    uint32_t* colours = test_zeroed(RASTER_PIXELS, sizeof *colours);
    for (uint32_t count = 1; count <= 8; count++) {
        gif* writer = NULL;
        assert_int_equal(gif_open(WORK("few.gif"), &writer), STATUS_OK);
        for (uint32_t picture = 0; picture < 2; picture++) {
            for (uint32_t i = 0; i < RASTER_PIXELS; i++) {
                colours[i] = (i + picture * (i % 2)) % count * 0x1F0000;
            }
            assert_int_equal(gif_add(writer, colours), STATUS_OK);
        }
        assert_int_equal(gif_close(writer, STATUS_OK), STATUS_OK);
        assert_in_range(read_film(WORK("few.gif")).pictures, 1, 2);
    }
    free(colours);
}

TEST(a_failure_leaves_the_old_file_as_it_was) {
    gif* writer = NULL;
    write_file(WORK("old.gif"), "old");
    assert_int_equal(gif_open(WORK("old.gif"), &writer), STATUS_OK);
    assert_int_equal(gif_close(writer, STATUS_BAD_INPUT), STATUS_BAD_INPUT);
    char* text = read_file(WORK("old.gif"), NULL);
    assert_string_equal(text, "old");
    assert_int_not_equal(access(WORK("old.gif.part"), F_OK), 0);
    free(text);
    const char* const nowhere[] = {WORK("no/folder.svg"), WORK("no/folder.gif")};
    assert_refused(BILLOW("plot", "ease", "-o", nowhere[0]), 1, "cannot write");
    assert_refused(BILLOW("demo", "-o", nowhere[1]), 1, "cannot write");
    const char* const unrun = WORK("unrun.gif");
    remove(unrun);
    assert_refused(BILLOW("demo", "--frames", "2", "-o", unrun, "--save", nowhere[1]), 1, "cannot write");
    assert_int_not_equal(access(unrun, F_OK), 0);
}

TEST(the_reference_game_can_be_filmed) {
    const char* const path = WORK("army.gif");
    output_of(run_program(FILM_COMMAND, NULL, (const char* const[]){"film", path, "--entities=4", "--frames=2", NULL}));
    assert_int_equal(read_film(path).pictures, 2);
    const char* const baked = WORK("no_meshes.blw");
    output_of(BILLOW("bake", arm, "-o", baked));
    assert_refused(run_program(FILM_COMMAND, NULL, (const char* const[]){"film", path, baked, NULL}), 1, "no meshes");
}

TEST(flat_colours_come_through_the_palette_exactly) {
    palette* colours = test_zeroed(1, sizeof *colours);
    for (uint32_t i = 0; i < 100000; i++) {
        palette_count(colours, CANVAS_BACKGROUND + (i % 3 == 0));
        palette_count(colours, i % 10 == 0 ? 0xFA9301 : i * 2654435761U >> 8);
    }
    const palette_key background = palette_count(colours, CANVAS_BACKGROUND);
    const palette_key orange = palette_count(colours, 0xFA9301);
    palette_choose(colours);
    assert_in_range(colours->colour_count, 100, PALETTE_MAX_COLOURS);
    assert_memory_equal(colours->colours[colours->index_of[background]], "\x14\x18\x1F", 3);
    assert_memory_equal(colours->colours[colours->index_of[orange]], "\xFA\x93\x01", 3);
    free(colours);
}

TEST(polygons_meet_without_a_seam_and_wild_shapes_are_left_out) {
    raster* picture = raster_create();
    uint32_t* colours = test_zeroed(RASTER_PIXELS, sizeof *colours);
    canvas* target = raster_begin(picture);
    target->polygon(target, (blw_vec2[]){{0, 0}, {100, 0}, {100, 71}}, 3, 0xFFC080);
    target->polygon(target, (blw_vec2[]){{0, 0}, {100, 71}, {0, 71}}, 3, 0xFFC080);
    target->polygon(target, (blw_vec2[]){{0, 0}, {300, 0}, {300, 300}, {NAN, 71}}, 4, 0xFFFFFF);
    target->line(target, (blw_vec2){0, 0}, (blw_vec2){1e30F, 1e30F}, 4, 0xFFFFFF);
    target->dot(target, (blw_vec2){50, 50}, INFINITY, 0xFFFFFF);
    assert_true(raster_read(picture, colours));
    for (size_t i = 0; i < RASTER_PIXELS; i++) {
        assert_int_equal(colours[i], i % CANVAS_WIDTH < 100 && i / CANVAS_WIDTH < 71 ? 0xFFC080 : CANVAS_BACKGROUND);
    }
    free(colours);
    raster_destroy(picture);
}

TEST(an_easings_plot_is_labelled_and_has_its_shape) {
    const char* path = WORK("easing.SVG");
    assert_string_equal(output_of(BILLOW("plot", "linear(0, 1 25%, 0)", "-o", path)), "");
    char* svg = read_file(path, NULL);
    const char* const labels[] = {">linear(0, 1 25%, 0)</text>", ">x (progress)<", ">value<", ">0.2<", ">1<", "</svg>"};
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        assert_holds(svg, labels[i]);
    }
    char* next = strrchr(svg, '=') + 1;
    double numbers[6];
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        numbers[i] = strtod(next + 1, &next);
    }
    assert_int_equal(*next, '"');
    assert_near((numbers[2] - numbers[0]) / (numbers[4] - numbers[0]), 0.25, 0.002);
    assert_near(numbers[5], numbers[1], 0.1);
    assert_true(numbers[3] < numbers[1] - 300);
    free(svg);
}

TEST(a_clips_plot_has_a_panel_for_each_track_and_keeps_names_as_text) {
    const char* path = WORK("clip.svg");
    output_of(BILLOW("plot", arm, "--clip", "#1", "-o", path));
    char* svg = read_file(path, NULL);
    assert_holds(svg, ">arm.gltf, clip #1 turn \\x1B]0;&#60;/text&#62;</text>");
    assert_holds(svg, ">/nodes/0/rotation  shoulder<");
    assert_holds(svg, ">/nodes/2/weights  face<");
    assert_holds(svg, ">time (s)<");
    assert_null(strstr(svg, "translation"));
    free(svg);
}

TEST(a_sheets_plot_has_whole_frames_on_its_axis) {
    const char* const paths[] = {DATA("sheet.json"), WORK("sheet.svg")};
    output_of(BILLOW("plot", paths[0], "--clip", "run", "-o", paths[1]));
    char* svg = read_file(paths[1], NULL);
    assert_holds(svg, ">index in the sheet<");
    assert_holds(svg, ">3<");
    assert_null(strstr(svg, ">1.5<"));
    free(svg);
}

TEST(a_name_that_ends_in_png_gives_a_png) {
    const char* path = WORK("easing.png");
    output_of(BILLOW("plot", "bounce-out", "-o", path));
    cairo_surface_t* image = cairo_image_surface_create_from_png(path);
    assert_int_equal(cairo_image_surface_get_width(image), 640);
    assert_int_equal(cairo_image_surface_get_height(image), 480);
    const uint32_t* pixels = (const uint32_t*)cairo_image_surface_get_data(image);
    size_t blue = 0;
    for (size_t i = 0; i < (size_t)640 * 480; i++) {
        blue += (pixels[i] & 0xFF) > (pixels[i] >> 16 & 0xFF) + 100;
    }
    assert_in_range(blue, 640, 4000);
    cairo_surface_destroy(image);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_film_lasts_as_long_as_its_frames_and_leaves_the_hash_alone),
        cmocka_unit_test(a_long_film_gets_a_new_palette_for_each_run),
        cmocka_unit_test(the_transparent_index_lies_within_a_palette_of_any_size),
        cmocka_unit_test(a_failure_leaves_the_old_file_as_it_was),
        cmocka_unit_test(the_reference_game_can_be_filmed),
        cmocka_unit_test(flat_colours_come_through_the_palette_exactly),
        cmocka_unit_test(polygons_meet_without_a_seam_and_wild_shapes_are_left_out),
        cmocka_unit_test(an_easings_plot_is_labelled_and_has_its_shape),
        cmocka_unit_test(a_clips_plot_has_a_panel_for_each_track_and_keeps_names_as_text),
        cmocka_unit_test(a_sheets_plot_has_whole_frames_on_its_axis),
        cmocka_unit_test(a_name_that_ends_in_png_gives_a_png),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
