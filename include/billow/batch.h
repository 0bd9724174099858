/* A batch says where each of many entities is in its clip. Timelines, sprites and poses all sample from one.
 *
 * An entity needs to store only when it started. Its clip time is a pure function of that and of `now`:
 *
 *     elapsed = (now - started) * speed, wrapped over the duration, then reversed, then rescaled to the clip
 *
 * At speed 1 all of it is exact. At other speeds the product is taken in double, rounded to the nearest tick and
 * saturated, with NaN counting as 0. No value in an array, however wild, is unsafe. */
#ifndef BILLOW_BATCH_H
#define BILLOW_BATCH_H

#include "billow/time.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Clips are numbered from 0, in the order in which they were added. */
typedef uint32_t blw_clip;

/* What happens outside a clip. One byte, to be cheap in an entity. */
typedef uint8_t blw_wrap;
enum {
    BLW_OWN_WRAP = 0, /* As the clip has it: a sprite clip repeats in its own way, and every other clamps. */
    BLW_LOOP,         /* Start again. The end itself is time 0 of the next pass. */
    BLW_PING_PONG,    /* Go forward, then back. */
    BLW_CLAMP         /* Play once, and rest on the nearer end. */
};

/* A clip and a time within it, packed: the clip in the high 16 bits and the ticks in the low 48. */
typedef uint64_t blw_sample;

/* The sample of an unknown clip. Every track gives its default there. */
#define BLW_NO_SAMPLE UINT64_MAX

/* For an entity that pauses, seeks or changes speed. Its elapsed time is offset + (now - started) * speed. */
typedef struct blw_playhead {
    blw_time started;
    blw_time offset;
    float speed; /* 0 is paused, and a negative speed runs backwards. */
} blw_playhead;

typedef struct blw_batch {
    blw_time now;

    /* The range: entities first to first + count - 1 of every input and output array. */
    size_t first;
    size_t count;

    /* Give exactly one of these four. Samples are already wrapped, so they take none of the fields below. */
    const blw_time* started;
    size_t started_stride;
    const blw_time* elapsed; /* In place of now - started. */
    size_t elapsed_stride;
    const blw_playhead* playheads;
    size_t playheads_stride;
    const blw_sample* samples;
    size_t samples_stride;

    /* One clip for all, which must exist, or one each. An unknown id in the array gives the defaults. */
    blw_clip clip;
    const blw_clip* clips;
    size_t clips_stride;

    /* One wrap mode for all, or one each. An unknown mode in the array is the clip's own. */
    blw_wrap wrap;
    const blw_wrap* wraps;
    size_t wraps_stride;

    /* NULL is speed 1; for one speed for all, use the stride BLW_SAME. Playheads carry their own. */
    const float* speeds;
    size_t speeds_stride;

    blw_time duration; /* Stretches every clip to last this long, under 2^48 ticks. 0 is the clip's own length. */
    bool reverse;      /* Plays every clip from its end. */

    /* Optional: an index list, as base.h describes. */
    const uint32_t* indices;
    size_t entity_count;

    /* For queries of events and root motion: each entity's elapsed time, after speed, at the query before. That is
     * what blw_playhead_elapsed gave then, or what was in `elapsed`.
     *
     * If this is NULL, a query goes back from the present place at the present speed. That is exact for `started`, and
     * for a playhead that changed only straight after the last query. Give it if you move `elapsed` at a rate of your
     * own, or change a speed or a playhead at any other moment. */
    const blw_time* before;
    size_t before_stride;
} blw_batch;

/* One crossing of an event by an entity. */
typedef struct blw_event {
    size_t entity; /* Its index in the batch's arrays. */
    blw_clip clip;
    uint32_t id;   /* The id that the event was given. */
    blw_time time; /* Where the event lies in its clip. */
} blw_event;

/* The caller's buffer for an event query. Set the first two fields; the query sets the others. */
typedef struct blw_event_list {
    blw_event* events; /* May be NULL if the capacity is 0, to count only. */
    size_t capacity;
    size_t count;
    uint64_t dropped; /* How many more did not fit. It saturates. */
} blw_event_list;

/* BLW_NO_SAMPLE if the clip does not fit in 16 bits. The time is clamped to fit in 48. */
BLW_API blw_sample blw_sample_make(blw_clip clip, blw_time time);

/* BLW_NONE for BLW_NO_SAMPLE. */
BLW_API blw_clip blw_sample_clip(blw_sample sample);
BLW_API blw_time blw_sample_time(blw_sample sample);

/* A playhead that starts now, at speed 1. */
BLW_API blw_playhead blw_playhead_start(blw_time now);

BLW_API blw_time blw_playhead_elapsed(blw_playhead playhead, blw_time now);

/* The playhead that is at exactly the same place now, and goes on at another speed. 0 pauses it. At the speed that it
 * has already, the playhead comes back unchanged. */
BLW_API blw_playhead blw_playhead_rebase(blw_playhead playhead, blw_time now, float speed);

#ifdef __cplusplus
}
#endif

#endif
