/* The one wrap, in integers: how a position, which is elapsed time after speed, becomes a time within a clip. The
 * kernels give the same ticks. */
#ifndef BLWI_COURSE_H
#define BLWI_COURSE_H

#include "billow/batch.h"

/* A clip is shorter than this, so that its times fit in a sample and none is BLW_NO_SAMPLE's. */
#define BLWI_CLIP_LENGTH_LIMIT ((INT64_C(1) << 48) - 1)

/* One way of playing a clip. */
typedef struct blwi_course {
    blw_time length;
    blw_time duration; /* Of one pass. 0 is the length. */
    uint32_t passes;   /* After this many one-way passes the clip rests, as it does before 0. 0 is endless. */
    blw_wrap wrap;     /* Clamping, as any unknown mode does, is a single pass. */
    bool reverse;
} blwi_course;

/* Where a position falls. */
typedef struct blwi_place {
    int64_t pass;   /* Counted from 0, and negative before the start of an endless course. */
    blw_time into;  /* How far into the pass, from 0 to its duration. It is the duration only at rest on the end. */
    bool backwards; /* Whether the pass runs from the clip's end to its start. */
    blw_time time;  /* The clip time. */
} blwi_place;

blwi_place blwi_course_place(blwi_course course, blw_time position);

/* The position at which the course comes to rest. INT64_MAX if it is endless. */
blw_time blwi_course_end(blwi_course course);

/* The number of passes, with 1 for a clamped course and 0 for an endless one. */
static inline uint32_t blwi_course_passes(blwi_course course) {
    return course.wrap == BLW_LOOP || course.wrap == BLW_PING_PONG ? course.passes : 1;
}

static inline blw_time blwi_course_duration(blwi_course course) {
    return course.duration > 0 ? course.duration : course.length;
}

#endif
