/* A pool, a driver and a log, which the tween tests share. */
#ifndef TESTS_TWEEN_FIXTURE_H
#define TESTS_TWEEN_FIXTURE_H

#include "billow/ease.h"
#include "billow/sequence.h"
#include "support/heap.h"
#include "support/test.h"

#define SECOND BLW_TICKS_PER_SECOND
#define FRAME (SECOND / 60)

/* Exact for the fractions that the tests use. */
#define assert_value(got, expected) assert_near(got, expected, 0)

typedef struct tween_fixture {
    test_heap heap;
    size_t setup_allocations;
    blw_tween_pool* pool;
    blw_driver* driver;
    blw_error error;
    char log[1024];
} tween_fixture;

extern tween_fixture fixture;

/* Closing also asserts that nothing was allocated since opening, and that nothing leaks. */
void fixture_open(const blw_tween_pool_desc* pool, uint32_t driver_capacity);
void fixture_close(void);

/* A test between an open and a close with the default capacities. */
#define FIXTURE_TEST(name)         \
    static void name##_body(void); \
    TEST(name) {                   \
        fixture_open(NULL, 0);     \
        name##_body();             \
        fixture_close();           \
    }                              \
    static void name##_body(void)

/* A linear tween of one float. The end value lasts for the next 63 calls. */
blw_tween_desc float_tween(float* value, float to, double seconds);

blw_tween create(blw_tween_desc desc);
blw_tween start(blw_tween_desc desc);
blw_sequence sequence_of(blw_sequence_desc desc);
void add(blw_sequence sequence, blw_tween_desc desc, blw_place place);
void play_and_track(blw_tween tween);
void step(double seconds);
void seek(blw_tween tween, double seconds);
blw_player_state state_of(blw_tween tween);

void step_frames(int count);

/* That starting it fails with these words, and changes nothing. */
void assert_refused(blw_tween_desc desc, blw_result code, const char* words);

void log_text(const char* text);

/* Logs its user pointer, which is a string. */
void log_callback(blw_tween_pool* pool, blw_tween tween, void* text);

/* Logs the reason's initial, or B for running back. */
void log_end(blw_tween_pool* pool, blw_tween tween, blw_tween_end why, void* user);

/* Also empties the log. */
#define assert_log(expected) (assert_string_equal(fixture.log, expected), fixture.log[0] = '\0')

#endif
