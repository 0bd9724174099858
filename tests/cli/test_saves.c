/* billow demo --save and --load. */
#include "run.h"
#include "scenes/scene.h"

#include <signal.h>
#include <sys/resource.h>

static const char* const path = WORK("demo.save");
static const char* const missing = WORK("none/demo.save");
static const char* const arm = DATA("arm.gltf");

static uint64_t hash_in(const char* output) {
    assert_holds(output, "\nhash ");
    return strtoull(strstr(output, "\nhash ") + strlen("\nhash "), NULL, 16);
}

TEST(a_run_in_three_parts_ends_as_an_unbroken_one) {
    for (size_t i = 0; scene_at(i) != NULL; i++) {
        const char* name = scene_at(i)->name;
        const uint64_t unbroken = hash_in(output_of(BILLOW("demo", name, "--entities", "3", "--frames", "45")));
        assert_holds(output_of(BILLOW("demo", name, "--entities", "3", "--frames", "20", "--save", path)), "\nsaved ");
        output_of(BILLOW("demo", name, "--frames", "5", "--load", path, "--save", path, "--backend", "scalar"));
        const char* output = output_of(BILLOW("demo", name, "--entities", "3", "--frames", "20", "--load", path));
        assert_holds(output, "entities 3\n");
        assert_int_equal(hash_in(output), unbroken);
    }
}

TEST(a_file_that_is_not_this_scenes_save_is_refused) {
    output_of(BILLOW("demo", "sprites", "--entities", "3", "--frames", "1", "--save", path));
    assert_refused(BILLOW("demo", "flags", "--load", path), 1, "a save of the scene sprites");
    assert_refused(BILLOW("demo", "sprites", "--entities", "4", "--load", path), 1, "has 3 entities");
    assert_refused(BILLOW("demo", "sprites", "--load", missing), 1, "cannot read");
    assert_refused(BILLOW("demo", "sprites", "--load", WORK_FOLDER), 1, "cannot read");
    assert_refused(BILLOW("demo", "sprites", "--load", arm), 1, "arm.gltf: ");
    assert_refused(BILLOW("demo", arm, "--save", path), 2, "built-in scenes");
    assert_refused(BILLOW("demo", "sprites", "--frames", "1", "--save", missing), 1, "cannot write");
}

TEST(a_write_that_is_cut_off_leaves_the_old_file) {
    write_file(path, "the old save");
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1 << 20, usual.rlim_max}), 0);
    const outcome run = BILLOW("demo", "sprites", "--entities", "100000", "--frames", "1", "--save", path);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_refused(run, 1, "cannot write");
    char* text = read_file(path, NULL);
    assert_string_equal(text, "the old save");
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_in_three_parts_ends_as_an_unbroken_one),
        cmocka_unit_test(a_file_that_is_not_this_scenes_save_is_refused),
        cmocka_unit_test(a_write_that_is_cut_off_leaves_the_old_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
