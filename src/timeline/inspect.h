/* What the library's other areas may know of a baked timeline. Tracks and clips must exist. */
#ifndef BLWI_TIMELINE_INSPECT_H
#define BLWI_TIMELINE_INSPECT_H

#include "billow/timeline.h"
#include "clip/crossing.h"
#include "clip/playhead.h"

/* A track in a clip is a run of polynomial pieces, and can jump or kink only where one begins. Piece i begins at the
 * tick starts[i] << shift. The first begins at 0 and the last is flat, so a constant track has one piece. */
typedef struct blwi_breakpoints {
    const uint32_t* starts;
    size_t count;
    unsigned shift;
    bool curved; /* If not, every piece is straight; a rotation is then normalised after the blend. */
} blwi_breakpoints;

blwi_breakpoints blwi_timeline_breakpoints(const blw_timeline* timeline, blw_clip clip, blw_track track);

/* Clips among which are all that key a track, in rising order. With no `clips`, they are 0 to count - 1. */
typedef struct blwi_clip_list {
    const uint32_t* clips;
    uint32_t count;
} blwi_clip_list;

blwi_clip_list blwi_timeline_candidate_clips(const blw_timeline* timeline, blw_track track);

/* A clip's events, sorted. */
const blwi_clip_event* blwi_timeline_clip_events(const blw_timeline* timeline, blw_clip clip, size_t* count);

const blwi_clip_set* blwi_timeline_clips(const blw_timeline* timeline);

#endif
