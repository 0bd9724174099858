/* A scheduler and a small pool for a test, and a log of the events. */
#ifndef TESTS_PLAYBACK_POOL_FIXTURE_H
#define TESTS_PLAYBACK_POOL_FIXTURE_H

#include "billow/playback.h"
#include "playback/fixture.h"
#include "support/heap.h"
#include "support/test.h"

#define SECOND BLW_TICKS_PER_SECOND
#define TENTH (SECOND / 10)

static struct {
    test_heap heap;
    size_t setup_allocations;
    blw_timeline* timeline;
    blw_scheduler* scheduler;
    blw_playback_pool* pool;
    blw_error error;
    float x;
    char log[64];
} fixture;

static inline void open_fixture(void) {
    memset(&fixture, 0, sizeof fixture);
    const blw_context context = test_heap_context(&fixture.heap);
    fixture.timeline = fixture_timeline(&context, 1);
    fixture.x = -1;
    assert_ok(blw_scheduler_create(&context, NULL, &fixture.scheduler, &fixture.error), fixture.error);
    const blw_playback_pool_desc desc = {.capacity = 4, .binding_capacity = 6};
    assert_ok(blw_playback_pool_create(fixture.scheduler, &desc, &fixture.pool, &fixture.error), fixture.error);
    fixture.setup_allocations = fixture.heap.calls;
}

static inline void close_fixture(void) {
    assert_int_equal(fixture.heap.calls, fixture.setup_allocations);
    blw_playback_pool_destroy(fixture.pool);
    blw_scheduler_destroy(fixture.scheduler);
    blw_timeline_destroy(fixture.timeline);
    assert_int_equal(fixture.heap.live_blocks, 0);
}

#define PLAYBACK_TEST(name)        \
    static void name##_body(void); \
    TEST(name) {                   \
        open_fixture();            \
        name##_body();             \
        close_fixture();           \
    }                              \
    static void name##_body(void)

static inline blw_playback_desc plateau(blw_wrap wrap) {
    return (blw_playback_desc){
        .timeline = fixture.timeline, .binding = {TRACK_X, blw_address(&fixture.x)}, .wrap = wrap};
}

static inline blw_task play(blw_playback_desc desc) {
    blw_task task;
    assert_ok(blw_playback_start(fixture.pool, &desc, &task, &fixture.error), fixture.error);
    return task;
}

static inline blw_task launch(blw_body* body, size_t state_size) {
    blw_task task;
    const blw_coroutine_desc desc = {.body = body, .state_size = state_size};
    assert_ok(blw_coroutine_start(fixture.scheduler, &desc, &task, &fixture.error), fixture.error);
    return task;
}

/* At 10 Hz. */
static inline void steps(int count) {
    for (int i = 0; i < count; i++) {
        assert_ok(blw_scheduler_step(fixture.scheduler, TENTH, &fixture.error), fixture.error);
    }
}

#define assert_x(expected) assert_near(fixture.x, expected, 1e-3)
#define assert_status(task, status) assert_int_equal(blw_task_poll(fixture.scheduler, task), status)
#define assert_log(expected) (assert_string_equal(fixture.log, expected), memset(fixture.log, 0, sizeof fixture.log))

static inline void log_event(blw_task playback, const blw_event* event, void* stop_on) {
    assert_status(playback, BLW_TASK_RUNNING);
    assert_true(strlen(fixture.log) + 1 < sizeof fixture.log);
    fixture.log[strlen(fixture.log)] = (char)event->id;
    if (stop_on != NULL && event->id == *(unsigned char*)stop_on) {
        blw_task_stop(fixture.scheduler, playback);
    }
}

#endif
