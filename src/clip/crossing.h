/* The one crossing iterator: the events of a clip that a playhead passes between two positions.
 *
 * Every crossing belongs to one position, so that slicing an interval anywhere gives the same list. An event at the
 * end of a pass belongs to the boundary, and comes before the next pass's first; a ping-pong's reversal has its events
 * once. Two kinds belong to the tick before: those where a clip comes to rest, so that the query that arrives has them,
 * and those that end a loop's pass -1, so that starting a loop does not fire its end. */
#ifndef BLWI_CLIP_CROSSING_H
#define BLWI_CLIP_CROSSING_H

#include "clip/wrap.h"

/* Events are sorted by time, and lie from 0 to the clip's length. */
typedef struct blwi_clip_event {
    blw_time time;
    uint32_t id;
} blwi_clip_event;

typedef struct blwi_crossings {
    uint64_t remaining; /* It saturates, and then stays so. */
    const blwi_clip_event* events;
    size_t event_count;
    size_t pass_sizes[2]; /* The events in a forward pass, and in a backward one. */
    size_t index;
    bool backwards;
    bool alternates;
} blwi_crossings;

/* Covers `from` and not `to`, whichever is the larger. It costs a few binary searches, whatever the interval. */
blwi_crossings blwi_crossings_between(blwi_wrap_rule rule, const blwi_clip_event* events, size_t event_count,
                                      blw_time from, blw_time to);

/* The next event crossed, or NULL. */
const blwi_clip_event* blwi_crossings_next(blwi_crossings* crossings);

/* Appends what fits to a caller's list, and counts the rest as dropped. */
void blwi_crossings_list(blwi_crossings crossings, size_t entity, blw_clip clip, blw_event_list* list);

#endif
