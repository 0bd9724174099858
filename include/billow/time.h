/* Exact time. The host passes all time in: Billow never reads a clock. */
#ifndef BILLOW_TIME_H
#define BILLOW_TIME_H

#include "billow/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* An instant or a duration, in ticks. It spans 16,000 years each way. Mind that C turns 0.5 into 0 ticks
 * without a word, unless you compile with -Wconversion: write blw_seconds(0.5). */
typedef int64_t blw_time;

/* Divisible by a million, by 24, 25, 30, 50, 60, 90, 120, 128, 144 and 240, and by the NTSC rates' 24,000, 30,000
 * and 60,000. So 60 steps of 1/60 s are exactly one second. */
#define BLW_TICKS_PER_SECOND INT64_C(18000000)

/* Conversions round to the nearest tick and saturate. NaN gives 0. */
BLW_API blw_time blw_seconds(double seconds);
BLW_API blw_time blw_milliseconds(double milliseconds);
BLW_API blw_time blw_microseconds(int64_t microseconds);

/* How long `count` frames last at `rate` frames a second: blw_frames(1, 60) is a 60 Hz step. */
BLW_API blw_time blw_frames(int64_t count, double rate);

BLW_API double blw_to_seconds(blw_time time);

#ifdef __cplusplus
}
#endif

#endif
