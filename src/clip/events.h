/* The event query, for any set of clips with events. */
#ifndef BLWI_CLIP_EVENTS_H
#define BLWI_CLIP_EVENTS_H

#include "clip/crossing.h"
#include "clip/playhead.h"

/* Clip i has events[firsts[i]] up to events[firsts[i + 1]]. */
typedef struct blwi_event_table {
    const blwi_clip_event* events;
    const size_t* firsts;
} blwi_event_table;

/* Checks a caller's list, and empties it. */
blw_result blwi_event_list_open(blw_event_list* list, blw_error* error);

/* The same, for a query of a batch that has passed blwi_batch_check. */
blw_result blwi_event_query_open(const blw_batch* batch, blw_time since, blw_event_list* list, blw_error* error);

/* A query that has been checked. */
typedef struct blwi_event_query {
    const blwi_clip_set* clips;
    blwi_event_table table;
    const blw_batch* batch;
    blw_time since;
} blwi_event_query;

/* Of up to BLWI_BLOCK places from `first`, lists those whose entities may have crossed an event, counted from `first`.
 * Gives how many. */
size_t blwi_events_find_near(const blwi_event_query* asked, size_t first, size_t count, uint16_t* places);

/* What one of those entities has crossed, and in which clip. */
blwi_crossings blwi_events_crossed(const blwi_event_query* asked, size_t entity, blw_clip* clip);

/* Checks its arguments, and does what blw_timeline_events says. */
blw_result blwi_batch_events(const blwi_clip_set* clips, blwi_event_table table, const blw_batch* batch, blw_time since,
                             blw_event_list* list, blw_error* error);

#endif
