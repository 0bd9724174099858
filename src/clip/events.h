/* The event query, for any set of clips with events. */
#ifndef BLWI_CLIP_EVENTS_H
#define BLWI_CLIP_EVENTS_H

#include "clip/event_grid.h"

/* Checks a caller's list, and empties it. */
blw_result blwi_event_list_open(blw_event_list* list, blw_error* error);

/* The same, for a query of a batch that has passed blwi_batch_check. */
blw_result blwi_event_query_open(const blw_batch* batch, blw_time since, blw_event_list* list, blw_error* error);

/* Lists, in order, the marked places that are under `count`. Gives how many. */
size_t blwi_marks_list(const blwi_marks* marks, size_t count, uint16_t* places);

typedef struct blwi_event_query {
    const blwi_clip_set* clips;
    blwi_event_table table;
    const blwi_event_grid* grid;
    const blw_batch* batch;
    blw_time since;
} blwi_event_query;

/* Of up to BLWI_BLOCK places from `first`, lists those whose entities may have crossed an event, counted from `first`.
 * Gives how many. The query has been checked. */
size_t blwi_events_find_near(const blwi_event_query* asked, size_t first, size_t count, uint16_t* places);

/* What one of those entities has crossed, and in which clip. */
blwi_crossings blwi_events_crossed(const blwi_event_query* asked, size_t entity, blw_clip* clip);

/* Checks the query and the list, and does what blw_timeline_events says. */
blw_result blwi_batch_events(const blwi_event_query* asked, blw_event_list* list, blw_error* error);

#endif
