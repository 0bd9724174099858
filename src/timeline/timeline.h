/* A timeline as it is baked. */
#ifndef BLWI_TIMELINE_TIMELINE_H
#define BLWI_TIMELINE_TIMELINE_H

#include "clip/event_grid.h"
#include "core/names.h"
#include "simd/curve/kernels.h"
#include "timeline/inspect.h"

/* Fewer of a group's tracks than this are faster one by one. */
enum {
    BLWI_FEWEST_GROUPED = 3
};

typedef struct blwi_track {
    blw_value_type type;
    size_t size;

    /* Its first piece is the default, which serves the clips that do not key the track. */
    blwi_piece_table table;

    /* Usually NULL: the table then lists a run for every clip and one for an unknown clip. A track that few of many
     * clips key lists only these, in this order, and then the default, to keep memory in proportion to the keys. */
    uint32_t* keying_clips;
    uint32_t keying_clip_count;

    uint32_t group; /* Or BLW_NONE. */
    uint32_t lane;  /* Within the group. */
} blwi_track;

struct blw_timeline {
    blw_context context;
    blwi_tier tier;
    size_t bytes;

    blwi_names track_names;
    blwi_track* tracks;
    uint32_t track_count;

    /* A group holds copies of up to eight float tracks' pieces, side by side and cut at all their breakpoints, so
     * that one look-up serves them all. Being copies, they give the bits of the tracks' own tables. */
    BLWI_ARRAY(blwi_piece_table) groups;

    blwi_names clip_names;
    blwi_clip_set clips;
    blwi_clip_event* events;
    size_t* first_events; /* Of each clip, and then the end. */
    blwi_event_grid event_grid;
};

/* The index in track->table.runs for a clip, which may be the unknown one. */
static inline uint32_t blwi_track_run(const blwi_track* track, blw_clip clip) {
    if (track->keying_clips == NULL) {
        return clip;
    }
    uint32_t found = 0;
    for (uint32_t left = track->keying_clip_count; left > 1; left -= left / 2) {
        found += track->keying_clips[found + left / 2] <= clip ? left / 2 : 0;
    }
    return track->keying_clip_count > 0 && track->keying_clips[found] == clip ? found : track->keying_clip_count;
}

#endif
