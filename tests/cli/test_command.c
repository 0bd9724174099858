/* In arm.gltf, node 1 hangs one unit above node 0. Over two seconds, clip 0 slides node 0 from x = 0 to 4, and clip 1
 * turns it half round z while node 2's two weights trade places. */
#include "run.h"
#include "scenes/scene.h"

#include <math.h>
#include <stdio.h>

static const char arm[] = DATA("arm.gltf");
static const char sheet[] = DATA("sheet.json");
static const char skinned[] = DATA("skinned.gltf");

/* The numbers in the row that begins so. */
static void assert_row(const char* csv, const char* start, const double* expected, size_t count) {
    assert_holds(csv, start);
    char* next = strstr(csv, start) + strlen(start);
    for (size_t i = 0; i < count; i++) {
        assert_near(strtod(next, &next), expected[i], 2e-4);
    }
    assert_int_equal(*next, '\n');
}

TEST(help_and_version_go_to_standard_output) {
    assert_holds(output_of(BILLOW("--help")), "billow sample FILE --clip C --at");
    for (size_t i = 0; scene_at(i) != NULL; i++) {
        assert_holds(output_of(BILLOW("demo", "-h")), scene_at(i)->summary);
    }
    assert_holds(output_of(BILLOW("--version")), blw_version());
}

TEST(bad_usage_exits_with_2_and_says_what_is_wrong) {
    assert_refused(run_program(BILLOW_COMMAND, NULL, (const char* const[]){"billow", NULL}), 2, "name a command");
    assert_refused(BILLOW("dance"), 2, "no command \"dance\"");
    assert_refused(BILLOW("inspect"), 2, "inspect needs a file");
    assert_refused(BILLOW("inspect", arm, arm), 2, "one argument too many");
    assert_refused(BILLOW("inspect", arm, "--fast"), 2, "no option --fast");
    assert_refused(BILLOW("inspect", arm, "--world"), 2, "inspect does not take --world");
    assert_refused(BILLOW("sample", arm, "--at", "1"), 2, "sample needs --clip");
    assert_refused(BILLOW("sample", arm, "--at", "1", "--clip"), 2, "--clip needs a value");
    assert_refused(BILLOW("sample", arm, "--world=yes"), 2, "--world takes no value");
    assert_refused(BILLOW("sample", arm, "--wrap", "mirror"), 2, "not \"mirror\"");
    assert_refused(BILLOW("ease", "ease", "--at", "0", "--at", "1"), 2, "--at is given twice");
    assert_refused(BILLOW("demo", "--backend", "mmx"), 2, "not \"mmx\"");
    assert_refused(BILLOW("demo", "-o", "demo.png"), 2, "must end in .gif");
    assert_refused(BILLOW("plot", "ease"), 2, "plot needs -o");
    assert_refused(BILLOW("plot", "ease", "-o", "ease.jpg"), 2, ".svg or .png");
    assert_refused(BILLOW("plot", arm, "-o", "arm.svg"), 2, "needs --clip for a file");
}

TEST(numbers_must_be_plain_and_finite) {
    const char* const lists[] = {"", ",", "1,", "1,,2", "one", "nan", "inf", "1e999", "0x10", "1 2", "1s", "--1", "."};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        assert_refused(BILLOW("ease", "linear", "--at", lists[i]), 2, "--at takes numbers");
    }
    const char* const counts[] = {"", "0", "-1", "1.5", "ten", "10000001", "18446744073709551617"};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        assert_refused(BILLOW("demo", "--entities", counts[i]), 2, "--entities takes a whole number");
    }
}

TEST(bad_input_exits_with_1_and_names_the_cause) {
    const char* broken = WORK("broken.gltf");
    write_file(broken, "{\"asset\": ");
    assert_refused(BILLOW("inspect", broken), 1, "broken.gltf: ");
    assert_refused(BILLOW("inspect", "--", "-missing.glb"), 1, "-missing.glb: ");
    assert_refused(BILLOW("sample", arm, "--clip", "jump", "--at", "0"), 1, "no clip \"jump\"; it has #0 slide, #1");
    assert_refused(BILLOW("sample", arm, "--clip", "#2", "--at", "0"), 1, "no clip \"#2\"");
    assert_refused(BILLOW("sample", arm, "--clip", "#4294967296", "--at", "0"), 1, "no clip");
    assert_refused(BILLOW("ease", "steps(0)", "--at", "0"), 1, "at column 7");
    assert_refused(BILLOW("demo", "fireworks"), 1, "no scene or file is named \"fireworks\"");
    const bool has_neon = blw_backend_is_available(BLW_BACKEND_NEON);
    assert_refused(BILLOW("demo", "--backend", has_neon ? "avx2" : "neon"), 1, "does not run on this CPU");
}

TEST(a_file_with_no_clips_can_be_inspected_but_not_played) {
    const char* empty = WORK("empty.gltf");
    write_file(empty, "{\"asset\": {\"version\": \"2.0\"}}");
    assert_holds(output_of(BILLOW("inspect", empty)), "clips 0");
    assert_refused(BILLOW("demo", empty), 1, "no clip to play");
    assert_refused(BILLOW("sample", empty, "--clip", "#0", "--at", "0"), 1, "nor any other");
}

TEST(results_that_cannot_be_written_are_a_failure) {
    FILE* full_disk = fopen("/dev/full", "rb");
    if (full_disk == NULL) {
        skip();
        return;
    }
    fclose(full_disk);
    assert_refused(run_program(BILLOW_COMMAND, "/dev/full", (const char* const[]){"billow", "--version", NULL}), 1,
                   "cannot write");
}

TEST(ease_echoes_x_and_prints_nine_digits) {
    assert_string_equal(output_of(BILLOW("ease", "quad-in", "--at", "-1,.50, 1e-1,0.123456789,7")),
                        "x,value\n-1,0\n.50,0.25\n1e-1,0.01\n0.123456789,0.0152415788\n7,1\n");
    assert_string_equal(output_of(BILLOW("--at=0.3", "ease", "steps(4, jump-start)")), "x,value\n0.3,0.5\n");
}

TEST(sample_prints_a_row_for_each_track_that_the_clip_keys) {
    assert_string_equal(output_of(BILLOW("sample", arm, "--clip", "slide", "--at", "0.0,2.00")),
                        "time,track,value\n0.0,/nodes/0/translation,0 0 0\n2.00,/nodes/0/translation,4 0 0\n");
    const char* csv = output_of(BILLOW("sample", arm, "--clip", "#1", "--at", "1"));
    assert_row(csv, "\n1,/nodes/0/rotation,", (double[]){0, 0, sqrt(0.5), sqrt(0.5)}, 4);
    assert_row(csv, "\n1,/nodes/2/weights,", (double[]){0.5, 0.5}, 2);
    assert_null(strstr(csv, "translation"));
}

TEST(a_gltf_clamps_unless_a_wrap_is_given) {
    const char* row = "\n2.5,/nodes/0/translation,";
    assert_row(output_of(BILLOW("sample", arm, "--clip", "slide", "--at", "2.5")), row, (double[]){4, 0, 0}, 3);
    assert_row(output_of(BILLOW("sample", arm, "--clip", "slide", "--at", "2.5", "--wrap", "loop")), row,
               (double[]){1, 0, 0}, 3);
    assert_row(output_of(BILLOW("sample", arm, "--clip", "slide", "--at", "2.5", "--wrap", "pingpong")), row,
               (double[]){3, 0, 0}, 3);
}

TEST(world_prints_the_matrix_of_every_node) {
    const char* csv = output_of(BILLOW("sample", arm, "--clip", "#1", "--at", "1", "--world"));
    assert_row(csv, "\n1,/nodes/0/world,", (double[]){0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0}, 12);
    assert_row(csv, "\n1,/nodes/1/world,", (double[]){0, -1, 0, -1, 1, 0, 0, 0, 0, 0, 1, 0}, 12);
    assert_row(csv, "\n1,/nodes/2/world,", (double[]){2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0}, 12);
    assert_null(strstr(csv, "rotation"));
}

TEST(inspect_lists_clips_tracks_joints_and_size) {
    const char* text = output_of(BILLOW("inspect", skinned));
    assert_holds(text, "kind glTF\nnodes 2\nskins 1\nbaked ");
    assert_holds(text, "clips 1\n  #0       2.0000 s     1 track   slide\n");
    assert_holds(text, "tracks 1\n  /nodes/0/translation     vec3       shoulder\n");
    assert_holds(text, "skin #0, joints 2  sleeve\n  node 0     root         shoulder\n  node 1     under 0 ");
}

TEST(a_sheets_clip_plays_as_its_tag_says) {
    assert_string_equal(output_of(BILLOW("sample", sheet, "--clip", "run", "--at", "0,0.1,0.399,0.4,0.5")),
                        "time,track,value\n0,frame,1\n0.1,frame,2\n0.399,frame,2\n0.4,frame,3\n0.5,frame,1\n");
    assert_holds(output_of(BILLOW("sample", sheet, "--clip", "once", "--at", "0,9")), "\n0,frame,1\n9,frame,0\n");
    assert_holds(output_of(BILLOW("sample", sheet, "--clip", "sway", "--at", "0.55,0.65")),
                 "0.55,frame,1\n0.65,frame,0\n");
}

TEST(a_wrap_overrules_a_sheets_tag) {
    assert_holds(output_of(BILLOW("sample", sheet, "--clip", "run", "--at", "0.5", "--wrap", "clamp")), ",frame,3\n");
    assert_holds(output_of(BILLOW("sample", sheet, "--clip", "run", "--at", "0.5", "--wrap", "pingpong")),
                 ",frame,2\n");
    assert_holds(output_of(BILLOW("sample", sheet, "--clip", "once", "--at", "9", "--wrap", "loop")), ",frame,1\n");
    assert_refused(BILLOW("sample", sheet, "--clip", "run", "--at", "0", "--world"), 1, "is a sprite sheet");
}

TEST(inspect_lists_a_sheets_clips_and_frames) {
    const char* text = output_of(BILLOW("inspect", sheet));
    assert_holds(text, "kind Aseprite sheet\nbaked ");
    assert_holds(text, "  #0       0.5000 s     3 frames  forward          endless    run\n");
    assert_holds(text, "  #1       0.2000 s     2 frames  reverse          repeat 1   once\n");
    assert_holds(text, "  2        0.3000 s  16x16 at 32,0 ");
}

TEST(names_cannot_steer_the_terminal) {
    assert_holds(output_of(BILLOW("inspect", skinned)), "<hand> & \\x1B[2J\\xE2\\x80\\xAE\xE6\x89\x8B\n");
    assert_holds(output_of(BILLOW("inspect", arm)), "turn \\x1B]0;");
    assert_refused(BILLOW("sample", arm, "--clip", "\r", "--at", "0"), 1,
                   "no clip \"\\x0D\"; it has #0 slide, #1 turn \\x1B");
}

static uint64_t demo_hash(const char* subject, blw_backend backend, const char* frames) {
    const char* name = blw_backend_name(backend);
    const char* text = output_of(BILLOW("demo", subject, "--entities", "19", "--frames", frames, "--backend", name));
    char line[64];
    snprintf(line, sizeof line, "\nbackend %s\nentities 19\nframes %s\ncost ", name, frames);
    assert_holds(text, line);
    const char* last = text + strlen(text) - strlen("\nhash 0123456789abcdef\n");
    assert_memory_equal(last, "\nhash ", strlen("\nhash "));
    return strtoull(last + strlen("\nhash "), NULL, 16);
}

TEST(a_demo_ends_with_its_scenes_hash) {
    for (size_t i = 0; scene_at(i) != NULL; i++) {
        const scene_type* type = scene_at(i);
        void* scene = NULL;
        blw_error error;
        assert_ok(type->create(NULL, 19, &scene, &error), error);
        for (int frame = 0; frame < 3; frame++) {
            assert_ok(scene_type_step(type, scene, &error), error);
        }
        assert_int_equal(demo_hash(type->name, BLW_BACKEND_SCALAR, "3"), type->hash(scene));
        type->destroy(scene);
    }
    assert_holds(output_of(BILLOW("demo", "--frames", "1")), "scene timelines\n");
}

TEST(a_files_hash_depends_on_time_and_not_on_the_backend) {
    const char* const files[] = {arm, skinned, sheet};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const uint64_t hash = demo_hash(files[i], BLW_BACKEND_SCALAR, "20");
        assert_int_not_equal(demo_hash(files[i], BLW_BACKEND_SCALAR, "30"), hash);
        for (size_t k = 1; test_backend(k) != BLW_BACKEND_BEST; k++) {
            assert_int_equal(demo_hash(files[i], test_backend(k), "20"), hash);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(help_and_version_go_to_standard_output),
        cmocka_unit_test(bad_usage_exits_with_2_and_says_what_is_wrong),
        cmocka_unit_test(numbers_must_be_plain_and_finite),
        cmocka_unit_test(bad_input_exits_with_1_and_names_the_cause),
        cmocka_unit_test(a_file_with_no_clips_can_be_inspected_but_not_played),
        cmocka_unit_test(results_that_cannot_be_written_are_a_failure),
        cmocka_unit_test(ease_echoes_x_and_prints_nine_digits),
        cmocka_unit_test(sample_prints_a_row_for_each_track_that_the_clip_keys),
        cmocka_unit_test(a_gltf_clamps_unless_a_wrap_is_given),
        cmocka_unit_test(world_prints_the_matrix_of_every_node),
        cmocka_unit_test(inspect_lists_clips_tracks_joints_and_size),
        cmocka_unit_test(a_sheets_clip_plays_as_its_tag_says),
        cmocka_unit_test(a_wrap_overrules_a_sheets_tag),
        cmocka_unit_test(inspect_lists_a_sheets_clips_and_frames),
        cmocka_unit_test(names_cannot_steer_the_terminal),
        cmocka_unit_test(a_demo_ends_with_its_scenes_hash),
        cmocka_unit_test(a_files_hash_depends_on_time_and_not_on_the_backend),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
