/* The lanes of a pool: what the kernels read. A root that is running or paused has one for each of its rows, side by
 * side, and at least one. The first holds its clock, which is the only state here: all the rest follows from the pool's
 * records and the time.
 *
 * New lanes are appended, as a driver's players are, so the two lists are mostly in one order. Lanes that are given
 * back leave holes, which write to the sink until they are compacted away. */
#ifndef BLWI_TWEEN_LANES_H
#define BLWI_TWEEN_LANES_H

#include "billow/time.h"
#include "core/assert.h"
#include "core/bits.h"
#include "core/context.h"
#include "simd/tween/kernels.h"
#include "tween/channel.h"

/* The handle of a hole, and of any lane but a root's first. */
#define BLWI_NO_HANDLE UINT64_MAX

/* The root's times, both included, over which what a lane says holds. */
typedef struct blwi_window {
    blw_time from;
    blw_time until;
} blwi_window;

#define BLWI_EMPTY_WINDOW ((blwi_window){INT64_MAX, -1})
#define BLWI_ENDLESS_WINDOW ((blwi_window){0, INT64_MAX})

typedef struct blwi_lane_row {
    blwi_window window;
    uint32_t head;    /* The row's first. BLW_NONE for a root that moves nothing. */
    uint32_t channel; /* The one of that head's chain that the lane shows. */
} blwi_lane_row;

/* Where an indirect lane writes. */
typedef struct blwi_lane_site {
    blw_destination destination;
    uint32_t offset;
    uint32_t layered_head; /* The row's first if there is a layer over any of its floats, or else BLW_NONE. */
} blwi_lane_site;

/* Of a stretch of one root's lanes, while its callbacks fire. */
typedef struct blwi_lane_summary {
    blw_time valid_until;
    bool moves;
} blwi_lane_summary;

/* The values after a step of lanes `next` to `end` - 1, which have not been advanced yet. */
typedef struct blwi_lookahead {
    blwi_tween_block block;
    blwi_lane_set events; /* Only if the block has any. */
    uint32_t first;       /* The block's first lane. */
    uint32_t next;
    uint32_t end;
    int32_t step;
} blwi_lookahead;

/* Lanes `first` to `end` - 1 are known to have the handles at `ids`, in this revision of a driver's list. */
typedef struct blwi_lane_match {
    const uint64_t* ids;
    uint64_t revision;
    uint32_t first;
    uint32_t end;
} blwi_lane_match;

enum {
    BLWI_LANE_COLUMNS = 34,
    BLWI_LANES_PER_SUMMARY = 8
};

typedef struct blwi_lane_column {
    void* data;
    size_t size;
    uint32_t forms; /* Only a lane with one of these bits uses it. 0 if any may. */
    bool is_wide;   /* Only a row of more than one float does. */
} blwi_lane_column;

typedef struct blwi_lanes {
    blwi_tween_columns columns;
    uint64_t* handles;
    float** addresses;     /* The sink if it writes nothing. It means nothing for an indirect lane, */
    blwi_lane_site* sites; /* which has this instead. */
    blwi_lane_row* rows;

    /* The root's next event is its end and release, with nobody to tell, and its lanes hold past that. */
    bool* ends_quietly;

    uint32_t* first_of; /* By slot. It means nothing for a root that has no lanes. */
    blwi_lane_summary* summaries;
    uint32_t capacity; /* The lane at this index is for sampling one channel. */
    uint32_t used;
    uint32_t holes;
    uint64_t hole_cost; /* Holes evaluated since the last compaction, roughly, times `used`. */
    uint32_t moves;     /* Changes whenever lanes are moved. */
    bool has_wide_rows;
    float sink[BLWI_ROW_FLOATS];
    void* memory;
    blwi_lane_column all_columns[BLWI_LANE_COLUMNS];
    size_t column_count;
    blwi_lane_match match;
    blwi_lookahead ahead;
} blwi_lanes;

/* Free them also after a failure. */
bool blwi_lanes_create(const blw_context* context, blwi_lanes* lanes, uint32_t slot_count, uint32_t channel_count);
void blwi_lanes_free(const blw_context* context, blwi_lanes* lanes);

/* Appends lanes for a slot, and gives the first. They are holes until they are filled. It may move all others. */
uint32_t blwi_lanes_take(blwi_lanes* lanes, uint32_t slot, uint32_t count);
void blwi_lanes_give_back(blwi_lanes* lanes, uint32_t first, uint32_t count);

/* Moves the root with this first lane behind all others, if there is room. */
void blwi_lanes_move_to_end(blwi_lanes* lanes, uint32_t first);

/* A new order for lanes that have no holes. Both arrays have an element for each lane. */
typedef struct blwi_lane_order {
    uint32_t* lanes;
    uint32_t count;
    uint64_t* room;
} blwi_lane_order;

/* Appends the root with this first lane, which cannot be looked up until the sort. */
void blwi_lanes_list(blwi_lanes* lanes, uint32_t first, blwi_lane_order* order);

/* Those that are not listed come last. */
void blwi_lanes_sort(blwi_lanes* lanes, blwi_lane_order* order);

void blwi_lanes_compact(blwi_lanes* lanes);
void blwi_lanes_clear(blwi_lanes* lanes);

/* To be called before any change to a root's lanes, so that no value that was worked out ahead is written for it. */
static inline void blwi_lanes_touch(blwi_lanes* lanes, uint32_t first, uint32_t count) {
    blwi_lookahead* ahead = &lanes->ahead;
    if (first == ahead->next) {
        ahead->next += count;
    } else if (first > ahead->next && first < ahead->end) {
        ahead->end = first;
    }
}

static inline blw_time blwi_lanes_clock(const blwi_lanes* lanes, uint32_t first) {
    BLWI_ASSERT(lanes->columns.left[first] >= 0);
    return lanes->columns.deadline[first] - lanes->columns.left[first];
}

/* Also makes the root's next advance an event. */
static inline void blwi_lanes_set_clock(blwi_lanes* lanes, uint32_t first, uint32_t count, blw_time clock) {
    blwi_lanes_touch(lanes, first, count);
    lanes->columns.deadline[first] = clock;
    lanes->columns.left[first] = 0;
    lanes->ends_quietly[first] = false;
}

/* The first lane of a set from this one on, or else BLWI_TWEEN_BLOCK. */
static inline uint32_t blwi_lane_set_next(const blwi_lane_set* set, uint32_t lane) {
    for (; lane < BLWI_TWEEN_BLOCK; lane = (lane | 63) + 1) {
        const uint64_t bits = set->words[lane / 64] >> lane % 64;
        if (bits != 0) {
            return lane + blwi_lowest_bit(bits);
        }
    }
    return BLWI_TWEEN_BLOCK;
}

/* Whether a row, with a bit for each float that it writes, leaves one out before its last. */
static inline bool blwi_has_gap(uint32_t writes) {
    return (writes & (writes + 1)) != 0;
}

static inline uint32_t blwi_site_form(const blwi_channel_site* site) {
    static const uint32_t by_kind[] = {
        [BLWI_CHANNEL_FLOAT] = 0, [BLWI_CHANNEL_INT] = BLWI_FORM_INT, [BLWI_CHANNEL_ROTATION] = BLWI_FORM_ROTATION};
    return by_kind[site->kind];
}

static inline blwi_window blwi_window_overlap(blwi_window a, blwi_window b) {
    return (blwi_window){a.from > b.from ? a.from : b.from, a.until < b.until ? a.until : b.until};
}

#endif
