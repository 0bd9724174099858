#include "tween/fixture.h"

tween_fixture fixture;

void fixture_open(const blw_tween_pool_desc* pool, uint32_t driver_capacity) {
    fixture = (tween_fixture){0};
    const blw_context context = test_heap_context(&fixture.heap);
    const blw_driver_desc driver = {.capacity = driver_capacity};
    assert_ok(blw_tween_pool_create(&context, pool, &fixture.pool, &fixture.error), fixture.error);
    assert_ok(blw_driver_create(&context, driver_capacity > 0 ? &driver : NULL, &fixture.driver, &fixture.error),
              fixture.error);
    fixture.setup_allocations = fixture.heap.calls;
}

void fixture_close(void) {
    assert_int_equal(fixture.heap.calls, fixture.setup_allocations);
    blw_driver_destroy(fixture.driver);
    blw_tween_pool_destroy(fixture.pool);
    assert_int_equal(fixture.heap.live_blocks, 0);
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
    assert_ok(blw_tween_create(fixture.pool, &desc, &tween, &fixture.error), fixture.error);
    return tween;
}

blw_tween start(blw_tween_desc desc) {
    blw_tween tween;
    assert_ok(blw_tween_start(fixture.pool, fixture.driver, &desc, &tween, &fixture.error), fixture.error);
    return tween;
}

blw_sequence sequence_of(blw_sequence_desc desc) {
    blw_sequence sequence;
    assert_ok(blw_sequence_create(fixture.pool, &desc, &sequence, &fixture.error), fixture.error);
    return sequence;
}

void add(blw_sequence sequence, blw_tween_desc desc, blw_place place) {
    assert_ok(blw_sequence_add_tween(fixture.pool, sequence, &desc, place, &fixture.error), fixture.error);
}

void play_and_track(blw_tween tween) {
    assert_ok(blw_tween_play(fixture.pool, tween, &fixture.error), fixture.error);
    assert_non_null(blw_driver_track(fixture.driver, blw_tween_player(fixture.pool, tween), &fixture.error).type);
}

void step(double seconds) {
    assert_ok(blw_driver_step(fixture.driver, blw_seconds(seconds), &fixture.error), fixture.error);
}

void seek(blw_tween tween, double seconds) {
    assert_ok(blw_tween_seek(fixture.pool, tween, blw_seconds(seconds), &fixture.error), fixture.error);
}

blw_player_state state_of(blw_tween tween) {
    return blw_tween_state(fixture.pool, tween);
}

void step_frames(int count) {
    for (int i = 0; i < count; i++) {
        assert_ok(blw_driver_step(fixture.driver, FRAME, &fixture.error), fixture.error);
    }
}

void assert_refused(blw_tween_desc desc, blw_result code, const char* words) {
    const uint64_t before = blw_tween_pool_hash(fixture.pool);
    blw_tween tween = {1};
    assert_fails(blw_tween_start(fixture.pool, fixture.driver, &desc, &tween, &fixture.error), fixture.error, code,
                 words);
    assert_int_equal(tween.id, 0);
    assert_int_equal(blw_tween_pool_hash(fixture.pool), before);
}

void log_text(const char* text) {
    const size_t used = strlen(fixture.log);
    assert_true(used + strlen(text) < sizeof fixture.log);
    memcpy(fixture.log + used, text, strlen(text) + 1);
}

void log_callback(blw_tween_pool* pool, blw_tween tween, void* text) {
    assert_int_not_equal(blw_tween_state(pool, tween), BLW_PLAYER_NONE);
    log_text(text);
}

void log_end(blw_tween_pool* pool, blw_tween tween, blw_tween_end why, void* user) {
    static const char* const initials[] = {[BLW_TWEEN_COMPLETED] = "C",
                                           [BLW_TWEEN_REWOUND] = "B",
                                           [BLW_TWEEN_STOPPED] = "S",
                                           [BLW_TWEEN_REPLACED] = "R",
                                           [BLW_TWEEN_GONE] = "G"};
    (void)user;
    assert_int_equal(blw_tween_state(pool, tween), why <= BLW_TWEEN_REWOUND ? BLW_PLAYER_FINISHED : BLW_PLAYER_STOPPED);
    log_text(initials[why]);
}
