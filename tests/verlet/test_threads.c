/* A step in ranges, as a job system runs it. */
#include "verlet/fixture.h"

#include <pthread.h>

typedef struct job {
    blw_verlet* verlet;
    size_t first;
    size_t count;
    blw_result result;
} job;

static void* run_job(void* user) {
    job* work = user;
    work->result = blw_verlet_step_range(work->verlet, work->first, work->count, NULL);
    return NULL;
}

TEST(ranges_on_threads_equal_one_step_even_if_some_are_missed_or_repeated) {
    blw_verlet* whole = fixture_scene(NULL, 60, 16);
    blw_verlet* split = fixture_scene(NULL, 60, 16);
    fixture_grab(whole, 100, NULL, (blw_vec3){1, 2, 3});
    fixture_grab(split, 100, NULL, (blw_vec3){1, 2, 3});
    for (int step = 0; step < 20; step++) {
        fixture_step(whole, 1);
        job jobs[] = {{split, 0, 56, BLW_OK}, {split, 56, 64, BLW_OK}, {split, 144, 56, BLW_OK}};
        pthread_t threads[COUNT_OF(jobs)];
        assert_ok(blw_verlet_begin_step(split, &error), error);
        for (size_t i = 0; i < COUNT_OF(jobs); i++) {
            assert_int_equal(pthread_create(&threads[i], NULL, run_job, &jobs[i]), 0);
        }
        for (size_t i = 0; i < COUNT_OF(jobs); i++) {
            assert_int_equal(pthread_join(threads[i], NULL), 0);
            assert_int_equal(jobs[i].result, BLW_OK);
        }
        assert_ok(blw_verlet_step_range(split, 112, 16, &error), error);
        assert_ok(blw_verlet_end_step(split, &error), error);
    }
    assert_int_equal(blw_verlet_hash(split), blw_verlet_hash(whole));
    blw_verlet_destroy(whole);
    blw_verlet_destroy(split);
}

TEST(an_open_step_takes_only_whole_blocks) {
    blw_verlet* verlet = fixture_scene(NULL, 60, 16);
    assert_fails(blw_verlet_step_range(verlet, 0, 8, &error), error, BLW_ERROR_STATE, "begin_step");
    assert_fails(blw_verlet_end_step(verlet, &error), error, BLW_ERROR_STATE, "begin_step");
    assert_ok(blw_verlet_begin_step(verlet, &error), error);
    assert_refused(blw_verlet_step_range(verlet, 4, 4, &error), "first is 4");
    assert_refused(blw_verlet_step_range(verlet, 8, 9, &error), "count is 9");
    assert_refused(blw_verlet_step_range(verlet, 192, 16, &error), "200 particles");
    assert_fails(blw_verlet_begin_step(verlet, &error), error, BLW_ERROR_STATE, "end_step");
    assert_fails(blw_verlet_write(verlet, &(blw_verlet_output){0}, 1, 0, 0, &error), error, BLW_ERROR_STATE,
                 "end_step");
    assert_fails(blw_verlet_save(verlet, &error, 1, &error), error, BLW_ERROR_STATE, "end_step");
    blw_verlet_destroy(verlet);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranges_on_threads_equal_one_step_even_if_some_are_missed_or_repeated),
        cmocka_unit_test(an_open_step_takes_only_whole_blocks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
