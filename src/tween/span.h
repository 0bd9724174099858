/* How a node's time follows its root's, near one time of the root. Sequences loop, turn round and change speed each in
 * their own way, but between such changes every time within them is a straight line. */
#ifndef BLWI_TWEEN_SPAN_H
#define BLWI_TWEEN_SPAN_H

#include "tween/pool.h"

typedef struct blwi_span {
    blw_time time;   /* Negative before the node is reached. */
    blw_time before; /* How many of the root's ticks the line holds for, each way. */
    blw_time after;
    int direction; /* 1 if the time rises with the root's, -1 if it falls, and 0 if it stands. */
    bool undone;   /* A sequence round it has run backwards, and rests at its very start. */

    /* If an item on the way has a speed, the time moves as trunc(elapsed * speed) does, and `elapsed` by whole ticks.
     */
    float speed; /* 1 if none has. */
    blw_time elapsed;
    int elapsed_direction;
} blwi_span;

/* The node's own time. */
void blwi_span_find(const blw_tween_pool* pool, uint32_t slot, blw_time root_time, blwi_span* span);

/* Shortens the span so that its time stays from `low` to `high`. Either may be the end of an int64_t's range. */
void blwi_span_narrow(blwi_span* span, blw_time low, blw_time high);

/* From a node's own time to the time within its play, for as long as that is one line. */
void blwi_span_enter_play(blwi_span* span, const blwi_timing* timing);

static inline blwi_window blwi_span_window(const blwi_span* span, blw_time root_time) {
    return (blwi_window){span->before < root_time ? root_time - span->before : 0,
                         blwi_ticks_add(root_time, span->after)};
}

#endif
