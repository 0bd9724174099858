/* Small timelines, and short ways to sample them. */
#ifndef TESTS_TIMELINE_FIXTURE_H
#define TESTS_TIMELINE_FIXTURE_H

#include "billow/ease.h"
#include "billow/timeline_builder.h"
#include "support/test.h"

#define SECOND BLW_TICKS_PER_SECOND

enum {
    TRACK_X,
    TRACK_Y,
    TRACK_FRAME
};
enum {
    ENTRANCE,
    BLINK
};

/* `entrance` keys x: 0, 100 after 1 s, held for 2 s, 0 after 1 s. `blink` keys y from 0 to 10, and frame from 0 to
 * 3, in 1 s. y's default is -1. */
blw_timeline_builder* example_builder(const blw_context* context);

/* A builder with one track and one clip, and the chain that joins them. */
blw_timeline_builder* one_track(blw_value_type type, size_t size, blw_chain** keys);

/* Destroys the builder. */
blw_timeline* bake(blw_timeline_builder* builder);

/* Clamped, through the batch call. */
void value_at(const blw_timeline* timeline, blw_clip clip, blw_track track, blw_time time, void* value);
float float_at(const blw_timeline* timeline, blw_clip clip, blw_track track, blw_time time);
int32_t int_at(const blw_timeline* timeline, blw_clip clip, blw_track track, blw_time time);

/* The angle between two rotations. */
double degrees_between(const double a[4], const float b[4]);

/* The short way from a to b, by the C runtime's trigonometry. */
void slerp(const float a[4], const float b[4], double fraction, double result[4]);

#endif
