#include "tween/fixture.h"

stage the;

void stage_open(const blw_tween_pool_desc* pool, uint32_t driver_capacity) {
    the = (stage){0};
    const blw_context context = test_heap_context(&the.heap);
    const blw_driver_desc driver = {.capacity = driver_capacity};
    assert_ok(blw_tween_pool_create(&context, pool, &the.pool, &the.error), the.error);
    assert_ok(blw_driver_create(&context, driver_capacity > 0 ? &driver : NULL, &the.driver, &the.error), the.error);
    the.setup_allocations = the.heap.calls;
}

void stage_close(void) {
    assert_int_equal(the.heap.calls, the.setup_allocations);
    blw_driver_destroy(the.driver);
    blw_tween_pool_destroy(the.pool);
    assert_int_equal(the.heap.live_blocks, 0);
}

blw_tween_desc float_tween(float* value, float to, double seconds) {
    static float ends[64];
    static size_t used;
    float* end = &ends[used++ % COUNT_OF(ends)];
    *end = to;
    return (blw_tween_desc){.target = {.destination = blw_address(value), .to = end}, .duration = blw_seconds(seconds)};
}

blw_tween create(blw_tween_desc desc) {
    blw_tween tween;
    assert_ok(blw_tween_create(the.pool, &desc, &tween, &the.error), the.error);
    return tween;
}

blw_tween start(blw_tween_desc desc) {
    blw_tween tween;
    assert_ok(blw_tween_start(the.pool, the.driver, &desc, &tween, &the.error), the.error);
    return tween;
}

void play_and_track(blw_tween tween) {
    assert_ok(blw_tween_play(the.pool, tween, &the.error), the.error);
    assert_non_null(blw_driver_track(the.driver, blw_tween_player(the.pool, tween), &the.error).type);
}

void step(double seconds) {
    assert_ok(blw_driver_step(the.driver, blw_seconds(seconds), &the.error), the.error);
}

void seek(blw_tween tween, double seconds) {
    assert_ok(blw_tween_seek(the.pool, tween, blw_seconds(seconds), &the.error), the.error);
}

blw_player_state state_of(blw_tween tween) {
    return blw_tween_state(the.pool, tween);
}

void log_text(const char* text) {
    const size_t used = strlen(the.log);
    assert_true(used + strlen(text) < sizeof the.log);
    memcpy(the.log + used, text, strlen(text) + 1);
}

void log_callback(blw_tween_pool* pool, blw_tween tween, void* text) {
    assert_int_not_equal(blw_tween_state(pool, tween), BLW_PLAYER_NONE);
    log_text(text);
}
