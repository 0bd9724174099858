/* Putting a timeline together, from a builder or from a file. The steps come in the order in which they are declared.
 */
#ifndef BLWI_TIMELINE_ASSEMBLY_H
#define BLWI_TIMELINE_ASSEMBLY_H

#include "curve/piece_table.h"
#include "timeline/builder.h"
#include "timeline/timeline.h"

typedef struct blwi_assembly {
    blw_timeline* timeline;
    size_t max_bytes;
    blwi_clip_length* lengths; /* The timeline's. */

    /* The open track. */
    blwi_track* track;
    blwi_piece_draft draft;
    blwi_piece_run default_run;
} blwi_assembly;

/* The bytes in one piece of a track. */
size_t blwi_row_size(const blwi_track_plan* track, bool curved);

/* After success, the assembly must be ended. */
blw_result blwi_assembly_begin(blwi_assembly* assembly, const blw_context* context, size_t max_bytes, blw_error* error);

/* Makes room for a clip for each of the timeline's clip names, and for the events, which the caller fills in. */
blw_result blwi_assembly_add_clips(blwi_assembly* assembly, size_t event_count, blw_error* error);
void blwi_assembly_set_length(blwi_assembly* assembly, blw_clip clip, blw_time length);

/* Once the lengths and the events are in place. */
blw_result blwi_assembly_close_clips(blwi_assembly* assembly, blw_error* error);

/* Makes room for a track for each of the timeline's track names. */
blw_result blwi_assembly_add_tracks(blwi_assembly* assembly, blw_error* error);

/* For each track: open it, draft its default's piece and close that, draft and close a run for each of the `run_count`
 * clips that key it, in rising order, and close the track. */
blw_result blwi_assembly_open_track(blwi_assembly* assembly, blw_track track, const blwi_track_plan* plan, bool curved,
                                    uint32_t run_count, blw_error* error);
blw_result blwi_assembly_close_default(blwi_assembly* assembly, blw_error* error);
blw_result blwi_assembly_close_run(blwi_assembly* assembly, blw_clip clip, blw_error* error);
blw_result blwi_assembly_close_track(blwi_assembly* assembly, blw_error* error);

/* Gives the timeline if `result` is BLW_OK, and destroys it otherwise. Returns `result`. */
blw_result blwi_assembly_end(blwi_assembly* assembly, blw_result result, blw_timeline** timeline);

#endif
