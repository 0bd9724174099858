/* Meshes, images and warnings in the command.
 *
 * In banner.gltf, node 2 is a unit square, red above and blue below, whose top edge follows joint 1. Over two seconds,
 * clip 1 lifts that joint by 4, and morphs a lower corner by 2 along x. Node 3 is a green square behind it, twice as
 * large, with a second primitive that has a quarter of that morph. Clip 0 keys only a pointer with an awkward name. */
#include "cli/file_scene.h"
#include "cli/raster.h"
#include "run.h"

#include <stdio.h>

enum {
    RED,
    GREEN,
    BLUE
};

/* The pixels of one pure colour, at any brightness, and their mean position. */
typedef struct patch {
    size_t pixels;
    double x, y;
} patch;

static const char banner[] = DATA("banner.gltf");
static uint32_t picture[RASTER_PIXELS];

/* Loading a font would leak memory, in fontconfig. */
static void skip_text(canvas* self, blw_vec2 at, float size, const char* text, uint32_t colour) {
    (void)self, (void)at, (void)size, (void)text, (void)colour;
}

static status draw_first_entity(loaded_file* file, const options* given) {
    (void)given;
    file_scene* scene = NULL;
    assert_int_equal(file_scene_create(file, 1, true, &scene), STATUS_OK);
    raster* target = raster_create();
    canvas* frame = raster_begin(target);
    frame->text = skip_text;
    file_scene_type.draw(scene, frame);
    assert_true(raster_read(target, picture));
    raster_destroy(target);
    file_scene_type.destroy(scene);
    return STATUS_OK;
}

static void draw(const char* path) {
    assert_int_equal(with_file(&(options){.subject = path}, FILE_MESHES_AND_IMAGES, draw_first_entity), STATUS_OK);
}

static patch patch_of(int channel) {
    const uint32_t mask = 0xFF0000U >> 8 * channel;
    patch found = {0};
    for (size_t y = 0; y < CANVAS_HEIGHT; y++) {
        for (size_t x = 0; x < CANVAS_WIDTH; x++) {
            const uint32_t colour = picture[y * CANVAS_WIDTH + x];
            if ((colour & ~mask) == 0 && (colour & mask) > mask / 2) {
                found = (patch){found.pixels + 1, found.x + (double)x, found.y + (double)y};
            }
        }
    }
    assert_true(found.pixels > 0);
    return (patch){found.pixels, found.x / (double)found.pixels, found.y / (double)found.pixels};
}

/* Copies a file, with the first of some words replaced. */
static const char* edited(const char* from, const char* words, const char* replacement, const char* to) {
    char* text = read_file(from, NULL);
    assert_holds(text, words);
    const char* at = strstr(text, words);
    char changed[8192];
    assert_true(snprintf(changed, sizeof changed, "%.*s%s%s", (int)(at - text), text, replacement, at + strlen(words)) <
                (int)sizeof changed);
    write_file(to, changed);
    free(text);
    return to;
}

static void assert_warned(outcome run, const char* words) {
    assert_int_equal(run.status, 0);
    assert_holds(run.err, ": warning: ");
    assert_holds(run.err, words);
    assert_null(strstr(run.out, "warning"));
}

TEST(bounds_are_of_morphed_and_skinned_vertices_in_the_world) {
    assert_string_equal(output_of(BILLOW("sample", banner, "--clip", "rise", "--at", "0,1", "--bounds")),
                        "time,track,value\n"
                        "0,/nodes/2/bounds,0 0 0 1 1 0\n0,/nodes/3/bounds,0 0 -0.5 3 2 -0.5\n"
                        "1,/nodes/2/bounds,0 0 0 2 3 0\n1,/nodes/3/bounds,0 0 -0.5 3 2 -0.5\n");
    const char* both = output_of(BILLOW("sample", banner, "--clip", "rise", "--at", "2", "--bounds", "--world"));
    assert_holds(both, "\n2,/nodes/3/world,2 0 0 0 0 2 0 0 0 0 2 -0.5\n2,/nodes/2/bounds,0 0 0 3 5 0\n");
}

TEST(a_pointer_to_one_morph_weight_moves_the_bounds_in_its_own_clip) {
    const char* file =
        edited(banner, "/materials/0/extras/a,\\\"b\\\"\\n", "/nodes/2/weights/0", WORK("one_weight.gltf"));
    assert_holds(output_of(BILLOW("sample", file, "--clip", "still", "--at", "2", "--bounds")),
                 "\n2,/nodes/2/bounds,0 0 0 3 1 0\n");
    assert_holds(output_of(BILLOW("sample", file, "--clip", "rise", "--at", "2", "--bounds")),
                 "\n2,/nodes/2/bounds,0 0 0 3 5 0\n");
}

TEST(a_primitive_without_weights_in_a_skinned_mesh_is_a_warning) {
    const char* file =
        edited(banner, "[{\"POSITION\": 5}]}",
               "[{\"POSITION\": 5}]}, {\"attributes\": {\"POSITION\": 0}, \"indices\": 1}", WORK("half_skinned.gltf"));
    const outcome run = BILLOW("sample", file, "--clip", "rise", "--at", "0", "--bounds");
    assert_warned(run, "meshes[0]: only some primitives have weights");
    assert_holds(run.out, "\n0,/nodes/2/bounds,0 0 0 51 1 0\n");
}

TEST(a_file_with_no_mesh_has_no_bounds) {
    const char* const files[] = {DATA("skinned.gltf"), DATA("sheet.json")};
    assert_string_equal(output_of(BILLOW("sample", files[0], "--clip", "#0", "--at", "0", "--bounds")),
                        "time,track,value\n");
    assert_refused(BILLOW("sample", files[1], "--clip", "#0", "--at", "0", "--bounds"), 1, "--bounds needs the nodes");
}

TEST(a_pointers_name_stays_one_field_on_one_line) {
    assert_string_equal(output_of(BILLOW("sample", banner, "--clip", "still", "--at", "1")),
                        "time,track,value\n1,\"/materials/0/extras/a,\"\"b\"\"\\x0A\",0.5\n");
    assert_holds(output_of(BILLOW("inspect", banner)), "\n  /materials/0/extras/a,\"b\"\\x0A float    \n");
}

TEST(inspect_ends_with_the_meshes) {
    assert_holds(output_of(BILLOW("inspect", banner)),
                 "\nmeshes 2\n  node 2     primitives 1   vertices 4       triangles 2       morph targets 1   skin #0 "
                 "  banner\n"
                 "  node 3     primitives 2   vertices 8       triangles 4       morph targets 1   rigid     badge\n");
}

TEST(a_broken_mesh_stops_only_bounds) {
    const char* broken = edited(banner, "\"indices\": 1", "\"indices\": 99", WORK("broken_mesh.gltf"));
    const char* film = WORK("broken_mesh.gif");
    assert_warned(BILLOW("inspect", broken), "meshes and images are left out");
    assert_warned(BILLOW("demo", broken, "--entities", "1", "--frames", "1", "-o", film), "left out");
    assert_holds(output_of(BILLOW("sample", broken, "--clip", "rise", "--at", "2")), ",0 4 0\n");
    assert_refused(BILLOW("sample", broken, "--clip", "rise", "--at", "2", "--bounds"), 1, "indices");
}

TEST(the_importers_warnings_go_to_standard_error) {
    const char* repeated =
        edited(banner, "\"name\": \"foot\"", "\"name\": \"toe\", \"name\": \"foot\"", WORK("repeated.gltf"));
    assert_warned(BILLOW("sample", repeated, "--clip", "rise", "--at", "0"), "repeated.gltf: warning: ");
}

TEST(meshes_are_drawn_in_their_colours_with_the_nearer_in_front) {
    draw(banner);
    const patch red = patch_of(RED);
    const patch blue = patch_of(BLUE);
    assert_true(red.pixels > 2000 && red.y + 30 < blue.y);
    assert_near((double)blue.pixels / (double)red.pixels, 1, 0.02);
    assert_true(patch_of(GREEN).pixels > 4 * red.pixels);
}

/* The image is red, green and blue from left to right, in squares of 2 pixels. */
static const char* write_sheet(const char* frame) {
    cairo_t* cairo = create_cairo(6, 2);
    for (int channel = RED; channel <= BLUE; channel++) {
        set_cairo_colour(cairo, 0xFF0000U >> 8 * channel);
        cairo_rectangle(cairo, 2 * channel, 0, 2, 2);
        cairo_fill(cairo);
    }
    assert_int_equal(cairo_surface_write_to_png(cairo_get_target(cairo), WORK("stripes.png")), CAIRO_STATUS_SUCCESS);
    cairo_destroy(cairo);
    char text[512];
    snprintf(text, sizeof text, "{\"frames\": {\"a\": {%s}}, \"meta\": {\"image\": \"stripes.png\", \"scale\": \"2\"}}",
             frame);
    write_file(WORK("stripes.json"), text);
    return WORK("stripes.json");
}

TEST(a_sprite_is_drawn_upright_from_its_image) {
    draw(write_sheet("\"frame\": {\"x\": 2, \"y\": 0, \"w\": 4, \"h\": 2}"));
    assert_int_equal(patch_of(GREEN).pixels, patch_of(BLUE).pixels);
    assert_true(patch_of(GREEN).x < patch_of(BLUE).x && patch_of(GREEN).y == patch_of(BLUE).y);

    /* It lies in the image a quarter turn clockwise, so its top is on the right. */
    draw(write_sheet("\"frame\": {\"x\": 0, \"y\": 0, \"w\": 2, \"h\": 4}, \"rotated\": true"));
    assert_int_equal(patch_of(GREEN).pixels, patch_of(RED).pixels);
    assert_true(patch_of(GREEN).y < patch_of(RED).y && patch_of(GREEN).x == patch_of(RED).x);
}

TEST(a_trimmed_sprite_keeps_its_place) {
    draw(write_sheet(
        "\"frame\": {\"x\": 0, \"y\": 0, \"w\": 2, \"h\": 2}, \"trimmed\": true, \"sourceSize\": {\"w\": 8, \"h\": 8},"
        "\"spriteSourceSize\": {\"x\": 6, \"y\": 0, \"w\": 2, \"h\": 2}"));
    assert_true(patch_of(RED).x > CANVAS_WIDTH / 2.0 + 80 && patch_of(RED).y < CANVAS_HEIGHT / 4.0);
}

TEST(an_image_that_cannot_be_drawn_is_a_warning) {
    const char* sheet = write_sheet("\"frame\": {\"x\": 0, \"y\": 0, \"w\": 2, \"h\": 2}");
    const char* film = WORK("stripes.gif");
    assert_holds(output_of(BILLOW("inspect", sheet)), "\nimages 1\n  scale 2       stripes.png\n");
    size_t size = 0;
    char* png = read_file(WORK("stripes.png"), &size);
    const struct {
        size_t offset;
        const char* words;
    } damages[] = {{30, "the PNG is damaged"}, {16, "more than 2^26 pixels"}, {1, "it is not a PNG"}};
    for (size_t i = 0; i < COUNT_OF(damages); i++) {
        png[damages[i].offset] ^= 0x40;
        FILE* file = fopen(WORK("stripes.png"), "wb");
        assert_true(file != NULL && fwrite(png, 1, size, file) == size && fclose(file) == 0);
        assert_warned(BILLOW("demo", sheet, "--frames", "1", "-o", film), damages[i].words);
    }
    free(png);
}

TEST(inspect_lists_a_sheets_slices) {
    const char* sliced =
        edited(DATA("sheet.json"), "\"frameTags\"",
               "\"slices\": [{\"name\": \"hit\", \"keys\": [{\"frame\": 0, \"pivot\": {\"x\": 1, \"y\": 2},"
               "\"bounds\": {\"x\": 3, \"y\": 4, \"w\": 5, \"h\": 6}}]}], \"frameTags\"",
               WORK("sliced.json"));
    assert_holds(output_of(BILLOW("inspect", sliced)), "\nslices 1\n  5x6 at 3,4           pivot 1,2       hit\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bounds_are_of_morphed_and_skinned_vertices_in_the_world),
        cmocka_unit_test(a_pointer_to_one_morph_weight_moves_the_bounds_in_its_own_clip),
        cmocka_unit_test(a_primitive_without_weights_in_a_skinned_mesh_is_a_warning),
        cmocka_unit_test(a_file_with_no_mesh_has_no_bounds),
        cmocka_unit_test(a_pointers_name_stays_one_field_on_one_line),
        cmocka_unit_test(inspect_ends_with_the_meshes),
        cmocka_unit_test(a_broken_mesh_stops_only_bounds),
        cmocka_unit_test(the_importers_warnings_go_to_standard_error),
        cmocka_unit_test(meshes_are_drawn_in_their_colours_with_the_nearer_in_front),
        cmocka_unit_test(a_sprite_is_drawn_upright_from_its_image),
        cmocka_unit_test(a_trimmed_sprite_keeps_its_place),
        cmocka_unit_test(an_image_that_cannot_be_drawn_is_a_warning),
        cmocka_unit_test(inspect_lists_a_sheets_slices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
