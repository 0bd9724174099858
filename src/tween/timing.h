/* The times of a tween or a sequence. Its own time runs from 0 through the delay and all the plays. Within a
 * sequence it is the time since it was placed there, at its speed. */
#ifndef BLWI_TWEEN_TIMING_H
#define BLWI_TWEEN_TIMING_H

#include "billow/sequence.h"
#include "clip/wrap.h"

/* The length of what is endless, and the time of what never comes. */
#define BLWI_NEVER INT64_MAX

typedef struct blwi_timing {
    blw_time delay;
    blw_time duration; /* Of one play. */
    blw_time repeat_delay;
    blw_time length;
    uint32_t plays; /* 0 is endless. */
    float speed;
    bool yoyo;
} blwi_timing;

/* `desc` has the options that tweens and sequences share. */
blw_result blwi_timing_make(const blw_sequence_desc* desc, blw_time duration, blwi_timing* timing, blw_error* error);

/* Sets the duration and the length, unless that would be too long. */
blw_result blwi_timing_set_duration(blwi_timing* timing, blw_time duration, blw_error* error);

/* 0 passes. */
blw_result blwi_speed_check(float speed, const char* name, blw_error* error);

/* From the start of one play to the start of the next. */
static inline blw_time blwi_timing_period(const blwi_timing* timing) {
    return timing->duration + timing->repeat_delay;
}

/* Where among the plays an own time falls. The delay must be over. Between two plays it rests on the first one's end.
 */
blwi_wrapped blwi_timing_place(const blwi_timing* timing, blw_time time);

static inline blw_time blwi_timing_play_start(const blwi_timing* timing, int64_t play) {
    return timing->delay + play * blwi_timing_period(timing);
}

/* The own time of an item, `elapsed` after it was placed. -1 before that. */
blw_time blwi_timing_inward(const blwi_timing* timing, blw_time elapsed);

/* The least elapsed time that reaches an own time. BLWI_CLIP_LENGTH_LIMIT if it is as long or longer. */
blw_time blwi_timing_outward(const blwi_timing* timing, blw_time time);

#endif
