/* The event query, for any set of clips with marks. */
#ifndef BLWI_CLIP_EVENTS_H
#define BLWI_CLIP_EVENTS_H

#include "clip/crossing.h"
#include "clip/playhead.h"

/* Clip i has marks[firsts[i]] up to marks[firsts[i + 1]]. */
typedef struct blwi_clip_marks {
    const blwi_mark* marks;
    const size_t* firsts;
} blwi_clip_marks;

/* Checks a caller's list, and empties it. */
blw_result blwi_event_list_open(blw_event_list* list, blw_error* error);

/* The same, for a query of a batch that has passed blwi_batch_check. */
blw_result blwi_event_query_open(const blw_batch* batch, blw_time since, blw_event_list* list, blw_error* error);

/* Checks its arguments, and does what blw_timeline_events says. */
blw_result blwi_batch_events(const blwi_clip_set* clips, blwi_clip_marks marks, const blw_batch* batch, blw_time since,
                             blw_event_list* list, blw_error* error);

#endif
