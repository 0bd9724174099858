/* The one wrap, in integers: how a position, which is elapsed time after speed, becomes a time within a clip. The
 * kernels give the same ticks. */
#ifndef BLWI_CLIP_WRAP_H
#define BLWI_CLIP_WRAP_H

#include "billow/batch.h"

/* A clip is shorter than this, so that its times fit in a sample and none is BLW_NO_SAMPLE's. */
#define BLWI_CLIP_LENGTH_LIMIT ((INT64_C(1) << 48) - 1)

/* One way of playing a clip. */
typedef struct blwi_wrap_rule {
    blw_time length;
    blw_time duration; /* Of one pass. 0 is the length. */
    uint32_t passes;   /* After this many one-way passes the clip rests, as it does before 0. 0 is endless. */
    blw_wrap wrap;     /* Clamping, as any unknown mode does, is a single pass. */
    bool reverse;
} blwi_wrap_rule;

/* Where a position falls. */
typedef struct blwi_wrapped {
    int64_t pass;   /* Counted from 0, and negative before the start if the passes are endless. */
    blw_time into;  /* How far into the pass, from 0 to its duration. It is the duration only at rest on the end. */
    bool backwards; /* Whether the pass runs from the clip's end to its start. */
    blw_time time;  /* The clip time. */
} blwi_wrapped;

blwi_wrapped blwi_wrap_position(blwi_wrap_rule rule, blw_time position);

/* The position at which the clip comes to rest. INT64_MAX if it is endless. */
blw_time blwi_wrap_end(blwi_wrap_rule rule);

/* The number of passes, with 1 for a clamped clip and 0 for endless ones. */
static inline uint32_t blwi_wrap_passes(blwi_wrap_rule rule) {
    return rule.wrap == BLW_LOOP || rule.wrap == BLW_PING_PONG ? rule.passes : 1;
}

static inline blw_time blwi_wrap_duration(blwi_wrap_rule rule) {
    return rule.duration > 0 ? rule.duration : rule.length;
}

#endif
