/* The same bits on any threads. This also runs under ThreadSanitizer. */
#include "busy.h"

#include <pthread.h>

typedef struct job {
    blw_cloth_batch* batch;
    blw_cloth_step_desc step;
    bool succeeded;
} job;

/* Steps its range, and then rolls it back and steps it again. */
static void* work(void* argument) {
    job* task = argument;
    const size_t first = task->step.first;
    const size_t count = task->step.count;
    const size_t size = blw_cloth_batch_range_snapshot_size(task->batch, first, count);
    void* snapshot = malloc(size);
    bool is_well = blw_cloth_batch_save_range(task->batch, first, count, snapshot, size, NULL) == BLW_OK;
    uint64_t hashes[2];
    for (size_t attempt = 0; attempt < 2; attempt++) {
        is_well = is_well && blw_cloth_batch_restore_range(task->batch, first, count, snapshot, size, NULL) == BLW_OK;
        for (int frame = 0; frame < 10; frame++) {
            is_well = is_well && blw_cloth_batch_step(task->batch, &task->step, NULL) == BLW_OK;
        }
        hashes[attempt] = blw_cloth_batch_hash_range(task->batch, first, count);
    }
    task->succeeded = is_well && hashes[0] == hashes[1];
    free(snapshot);
    return NULL;
}

TEST(threads_on_disjoint_ranges_give_the_bits_of_one) {
    enum {
        THREADS = 4,
        COUNT = THREADS * BLW_CLOTH_BLOCK - 3
    };
    random_source random = {5};
    wearer wearers[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        wearers[i] = random_wearer(&random);
    }
    wearers[BLW_CLOTH_BLOCK].wind.x = NAN;
    for (sheet_kind kind = 0; kind < SHEET_KINDS; kind++) {
        const variant which = {kind, true};
        fixture* cloths[] = {make_busy(which, NULL, COUNT), make_busy(which, NULL, COUNT)};
        const blw_cloth_output outputs[] = {{.positions = cloths[0]->points}, {.positions = cloths[1]->points}};
        for (size_t i = 0; i < 2; i++) {
            follow(&cloths[i]->step, wearers, sizeof *wearers);
            cloths[i]->step.output = &outputs[i];
        }
        run(cloths[0], 10);
        job jobs[THREADS];
        pthread_t threads[THREADS];
        for (size_t i = 0; i < THREADS; i++) {
            jobs[i] = (job){cloths[1]->batch, cloths[1]->step, false};
            jobs[i].step.first = i * BLW_CLOTH_BLOCK;
            jobs[i].step.count = i + 1 < THREADS ? BLW_CLOTH_BLOCK : COUNT - jobs[i].step.first;
            assert_int_equal(pthread_create(&threads[i], NULL, work, &jobs[i]), 0);
        }
        for (size_t i = 0; i < THREADS; i++) {
            assert_int_equal(pthread_join(threads[i], NULL), 0);
            assert_true(jobs[i].succeeded);
        }
        assert_int_equal(blw_cloth_batch_hash(cloths[1]->batch), blw_cloth_batch_hash(cloths[0]->batch));
        assert_memory_equal(cloths[1]->points, cloths[0]->points, sizeof(blw_vec3[COUNT][VERTICES]));
        fixture_destroy(cloths[0]);
        fixture_destroy(cloths[1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_on_disjoint_ranges_give_the_bits_of_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
