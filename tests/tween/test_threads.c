/* Threads may share a pool and a driver through const pointers, though both put off some of their tidying. */
#include "tween/fixture.h"

#include <pthread.h>

enum {
    TWEENS = 64,
    SNAPSHOT_BYTES = 1 << 15
};

typedef struct reader {
    const blw_tween* tweens;
    size_t tracked;
    uint64_t hash;
    char snapshot[SNAPSHOT_BYTES];
} reader;

static void* read_all(void* user) {
    reader* self = user;
    for (size_t i = 0; i < TWEENS; i++) {
        self->tracked += blw_driver_is_tracking(fixture.driver, blw_tween_player(fixture.pool, self->tweens[i]));
    }
    const bool is_saved = blw_tween_pool_save(fixture.pool, self->snapshot, SNAPSHOT_BYTES, NULL) == BLW_OK;
    self->hash = is_saved ? blw_tween_pool_hash(fixture.pool) : 0;
    return NULL;
}

FIXTURE_TEST(two_threads_may_save_hash_and_ask_at_once) {
    float values[TWEENS] = {0};
    blw_tween tweens[TWEENS];
    for (size_t i = 0; i < TWEENS; i++) {
        blw_tween_desc desc = float_tween(&values[i], 1, i % 2 == 0 ? 1 : 2);
        desc.auto_release = true;
        tweens[i] = start(desc);
    }
    step(1);
    reader* readers = test_zeroed(2, sizeof *readers);
    readers[0].tweens = readers[1].tweens = tweens;
    pthread_t other;
    assert_int_equal(pthread_create(&other, NULL, read_all, &readers[1]), 0);
    read_all(&readers[0]);
    assert_int_equal(pthread_join(other, NULL), 0);
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(readers[i].tracked, TWEENS / 2);
        assert_int_equal(readers[i].hash, blw_tween_pool_hash(fixture.pool));
    }
    free(readers);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_threads_may_save_hash_and_ask_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
