/* billow bake, and the other commands on what it writes. */
#include "billow/billow.h"
#include "run.h"
#include "support/baked.h"

#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static const char film[] = WORK("test_bake.gif");
static const char second[] = WORK("test_bake_again.blw");
static const char chart[] = WORK("test_bake.svg");
static const char broken[] = WORK("test_bake.gltf");
static const char no_folder[] = WORK("absent/a.blw");
static const char arm[] = DATA("arm.gltf");
static const char baked[] = WORK("test_bake.blw");

/* Runs a command on a file and on its baked form. */
#define assert_alike(command, source, ...)                                             \
    do {                                                                               \
        char* expected = strdup(output_of(BILLOW(command, source, __VA_ARGS__)));      \
        assert_string_equal(output_of(BILLOW(command, baked, __VA_ARGS__)), expected); \
        free(expected);                                                                \
    } while (0)

static void write_bytes(const void* bytes, size_t size) {
    FILE* file = fopen(baked, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

/* The last line of a demo. To be freed. */
static char* hash_of(const char* path) {
    return strdup(strstr(output_of(BILLOW("demo", path, "--entities", "9", "--frames", "3")), "hash "));
}

static void assert_same_demo(const char* source) {
    char* hashes[] = {hash_of(source), hash_of(baked)};
    assert_string_equal(hashes[0], hashes[1]);
    free(hashes[0]);
    free(hashes[1]);
}

TEST(a_baked_character_plays_as_its_gltf_does) {
    const char* source = DATA("skinned.gltf");
    const char* report = output_of(BILLOW("bake", source, "-o", baked));
    struct stat about;
    char total[64];
    assert_int_equal(stat(baked, &about), 0);
    snprintf(total, sizeof total, "wrote %ld bytes", (long)about.st_size);
    assert_holds(report, total);
    assert_holds(report, " bytes  error 0 ");
    assert_alike("sample", source, "--clip", "#0", "--at", "0,0.3,0.77,9", "--world");
    assert_same_demo(source);
    const char* listing = output_of(BILLOW("inspect", baked));
    assert_holds(listing, "kind baked\n");
    assert_holds(listing, "pose_clips");
    assert_holds(listing, "skin #0, joints");
    output_of(BILLOW("demo", baked, "--frames", "2", "-o", film));
    assert_refused(BILLOW("sample", baked, "--clip", "#0", "--at", "0", "--bounds"), 1, "no meshes");
    assert_refused(BILLOW("bake", baked, "-o", second), 1, "already baked");
}

TEST(joints_tracks_come_from_the_pose_clips) {
    output_of(BILLOW("bake", arm, "-o", baked, "--tolerance", "1e-4"));
    const char* row =
        strstr(output_of(BILLOW("sample", baked, "--clip", "slide", "--at", "0.5")), "/nodes/0/translation,");
    assert_non_null(row);
    assert_near(strtod(strchr(row, ',') + 1, NULL), 1, 2e-4);
    output_of(BILLOW("plot", baked, "--clip", "slide", "-o", chart));
    char* plot = read_file(chart, NULL);
    assert_holds(plot, "/nodes/0/translation");
    free(plot);
    output_of(BILLOW("demo", baked, "--frames", "2", "-o", film));
}

TEST(a_baked_sheet_plays_as_its_json_does) {
    const char* source = DATA("sheet.json");
    output_of(BILLOW("bake", source, "-o", baked));
    assert_alike("sample", source, "--clip", "#0", "--at", "0,0.11,0.26,0.4,7");
    assert_same_demo(source);
    char* listing = strdup(strstr(output_of(BILLOW("inspect", source)), "\nclips"));
    assert_holds(output_of(BILLOW("inspect", baked)), listing);
    free(listing);
    output_of(BILLOW("demo", baked, "--frames", "2", "-o", film));
    assert_holds(BILLOW("bake", source, "-o", baked, "--tolerance", "1").err, "changes nothing");
}

TEST(a_failure_leaves_the_old_file) {
    write_file(baked, "old");
    write_file(broken, "{\"asset\":");
    assert_refused(BILLOW("bake", broken, "-o", baked), 1, "bad JSON");
    assert_refused(BILLOW("bake", arm, "-o", baked, "--tolerance", "-1"), 2, "takes a distance");
    assert_refused(BILLOW("bake", arm, "-o", baked, "--tolerance", "0,001"), 2, "takes a distance");
    assert_refused(BILLOW("bake", baked, "-o", baked), 2, "would be lost");
    assert_refused(BILLOW("bake", arm), 2, "needs -o");
    assert_refused(BILLOW("bake", arm, "-o", no_folder), 1, "cannot write");
    char* kept = read_file(baked, NULL);
    assert_string_equal(kept, "old");
    free(kept);
}

/* The command inherits the limit, and its writes then fail as on a full disk. */
static outcome bake_with_little_room(const char* path) {
    struct rlimit before;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &before), 0);
    assert_true(signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){512, before.rlim_max}), 0);
    const outcome run = BILLOW("bake", arm, "-o", path);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &before), 0);
    return run;
}

TEST(a_write_that_fails_half_way_leaves_the_old_file_also_behind_a_link) {
    const char* const paths[] = {baked, WORK("test_bake_link.blw")};
    remove(paths[1]);
    assert_int_equal(symlink("test_bake.blw", paths[1]), 0);
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        write_file(baked, "old");
        assert_refused(bake_with_little_room(paths[i]), 1, "cannot write");
        char* kept = read_file(baked, NULL);
        assert_string_equal(kept, "old");
        free(kept);
        output_of(BILLOW("bake", arm, "-o", paths[i]));
        assert_holds(output_of(BILLOW("inspect", baked)), "kind baked\n");
    }
    struct stat about;
    assert_true(lstat(paths[1], &about) == 0 && S_ISLNK(about.st_mode));
}

/* One joint has a key part of the way through its parent's rotation, where slerp has been rounded. */
TEST(a_tolerance_that_is_missed_gets_a_warning) {
    const char* source = DATA("uneven_keys.gltf");
    output_of(BILLOW("bake", source, "-o", baked, "--tolerance", "1e-3"));
    const outcome run = BILLOW("bake", source, "-o", baked, "--tolerance", "1e-12");
    assert_int_equal(run.status, 0);
    assert_holds(run.err, "over the tolerance");
    assert_holds(BILLOW("bake", source, "-o", baked, "--tolerance", "1e-3", "--shell", "3e7").err,
                 "over the tolerance");
}

TEST(a_cut_damaged_or_foreign_file_is_told_so) {
    output_of(BILLOW("bake", arm, "-o", baked));
    size_t size = 0;
    char* bytes = read_file(baked, &size);
    write_bytes(bytes, size - 1);
    assert_refused(BILLOW("inspect", baked), 1, "cut short");
    write_bytes(bytes, 3);
    assert_refused(BILLOW("inspect", baked), 1, "cut short");
    bytes[size / 2] ^= 1;
    write_bytes(bytes, size);
    assert_refused(BILLOW("demo", baked), 1, "damaged");
    write_file(baked, "GIF89a");
    assert_refused(BILLOW("inspect", baked), 1, "not a baked Billow file");
    free(bytes);
}

static void write_item(blw_baked_item item) {
    const test_file file = test_file_write(&item, 1);
    write_bytes(file.bytes, file.size);
    free(file.bytes);
}

TEST(a_programs_own_baked_file_is_read_too) {
    blw_timeline_builder* builder = blw_timeline_builder_create(NULL);
    const blw_clip clip = blw_add_clip(builder, "own");
    const blw_track_desc tag = {.name = "tag", .type = BLW_TYPE_DISCRETE, .size = 3};
    blw_key_int(blw_key_track(builder, clip, blw_add_int_track(builder, "count", 0)), -7, 0, NULL);
    blw_key_value(blw_key_track(builder, clip, blw_add_track(builder, &tag)), (const uint8_t[]){1, 2, 250}, 0, NULL);
    blw_timeline* timeline = NULL;
    blw_error error;
    assert_ok(blw_timeline_bake(builder, &timeline, &error), error);
    write_item(blw_timeline_item("mine", timeline));
    blw_timeline_destroy(timeline);
    blw_timeline_builder_destroy(builder);
    assert_string_equal(output_of(BILLOW("sample", baked, "--clip", "own", "--at", "0")),
                        "time,track,value\n0,count,-7\n0,tag,1 2 250\n");
    assert_refused(BILLOW("sample", baked, "--clip", "own", "--at", "0", "--world"), 1, "no skeleton");
    output_of(BILLOW("plot", baked, "--clip", "own", "-o", chart));
    output_of(BILLOW("demo", baked, "--frames", "2", "-o", film));

    write_item(blw_bytes_item("notes", "abc", 3));
    assert_holds(output_of(BILLOW("inspect", baked)), "notes\n\nclips 0\n");
    assert_refused(BILLOW("demo", baked), 1, "no clip");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_baked_character_plays_as_its_gltf_does),
        cmocka_unit_test(joints_tracks_come_from_the_pose_clips),
        cmocka_unit_test(a_baked_sheet_plays_as_its_json_does),
        cmocka_unit_test(a_failure_leaves_the_old_file),
        cmocka_unit_test(a_write_that_fails_half_way_leaves_the_old_file_also_behind_a_link),
        cmocka_unit_test(a_tolerance_that_is_missed_gets_a_warning),
        cmocka_unit_test(a_cut_damaged_or_foreign_file_is_told_so),
        cmocka_unit_test(a_programs_own_baked_file_is_read_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
