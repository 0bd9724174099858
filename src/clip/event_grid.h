/* What the event filter reads of a set of clips. It is made from their events, and is not stored in files. */
#ifndef BLWI_CLIP_EVENT_GRID_H
#define BLWI_CLIP_EVENT_GRID_H

#include "clip/crossing.h"
#include "clip/playhead.h"
#include "simd/events/kernels.h"

/* Clip i has events[firsts[i]] up to events[firsts[i + 1]]. */
typedef struct blwi_event_table {
    const blwi_clip_event* events;
    const size_t* firsts;
} blwi_event_table;

typedef struct blwi_event_grid {
    const blwi_events_kernels* kernels;
    blwi_event_row* rows; /* For each clip, and then the unknown one. NULL if no clip has an event. */
    blwi_event_cell* cells;
} blwi_event_grid;

/* The memory that the rows and cells take together. 0 if no clip has an event. */
size_t blwi_event_grid_bytes(const blwi_clip_set* clips, blwi_event_table table);

/* Lays the grid out in that much memory, which `rows` then points to. */
blwi_event_grid blwi_event_grid_make(const blwi_clip_set* clips, blwi_event_table table, blwi_tier tier, void* memory);

#endif
