/* The event filter: which entities of a block may have crossed an event.
 *
 * In a frame most cross none, so only the marked ones go to the exact code that lists events. A filter may mark too
 * many, and never too few. Results therefore do not depend on how it rounds. */
#ifndef BLWI_SIMD_EVENTS_KERNELS_H
#define BLWI_SIMD_EVENTS_KERNELS_H

#include "simd/wrap/kernels.h"

enum {
    BLWI_MARKS_A_WORD = 64
};

/* A bit for each entity of a block. */
typedef struct blwi_marks {
    uint64_t words[BLWI_BLOCK / BLWI_MARKS_A_WORD];
} blwi_marks;

/* A cycle is cut into a grid of these, so that one look-up gives the latest event at or before any point. A cell has
 * two sides, and a point's key says which it is on. A key is any integer that rises along the cycle. */
typedef struct blwi_event_cell {
    int32_t last;      /* The low 31 bits of the last key on the first side. */
    float latest[2];   /* For each side. It may be too late, and is negative in the cycle before. */
    int32_t last_high; /* That key's other bits. */
} blwi_event_cell;

/* A clip's grid, over phases: 0 is the clip's start and 1 its end. A phase's key is its bits. */
typedef struct blwi_event_row {
    double inverse; /* 1 / max(length, 1). */
    uint32_t first_cell;
    float scale; /* A phase times this, rounded down, is its cell. */
} blwi_event_row;

typedef struct blwi_filter_job {
    const blwi_wrap_job* play;
    const blwi_event_row* rows; /* As its `lengths` are. These two are only for `filter`. */
    const blwi_event_cell* cells;
    int64_t interval;      /* From the last query to this one. */
    const int64_t* before; /* Each entity's position then. If NULL, it is worked out from the speed. */
} blwi_filter_job;

typedef struct blwi_events_kernels {
    /* It never marks an entity whose clip has no events. */
    void (*filter)(const blwi_filter_job* job, blwi_marks* marks);

    /* For a filter with grids of its own: at least how many ticks each entity has come along its clip, with the sign of
     * its direction. Any that is past `most`, or unknown, gets that much. */
    void (*bound_moves)(const blwi_filter_job* job, int32_t most, int32_t* moves);
} blwi_events_kernels;

BLWI_DECLARE_KERNELS(events, AVX2)

#endif
