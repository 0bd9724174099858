/* What a baked timeline can be asked, sampling aside. */
#include "timeline/timeline.h"

#include "clip/events.h"
#include "core/assert.h"
#include "core/error.h"
#include "curve/piece_table.h"

void blw_timeline_destroy(blw_timeline* timeline) {
    if (timeline == NULL) {
        return;
    }
    const blw_context* context = &timeline->context;
    for (uint32_t i = 0; i < timeline->track_count; i++) {
        blwi_piece_table_free(context, &timeline->tracks[i].table);
        blwi_release(context, timeline->tracks[i].keying_clips);
    }
    for (size_t i = 0; i < timeline->groups.count; i++) {
        blwi_piece_table_free(context, &timeline->groups.items[i]);
    }
    blwi_names_free(context, &timeline->track_names);
    blwi_names_free(context, &timeline->clip_names);
    blwi_release(context, timeline->tracks);
    blwi_release(context, timeline->groups.items);
    blwi_release(context, (void*)timeline->clips.lengths);
    blwi_release(context, timeline->events);
    blwi_release(context, timeline->first_events);
    blwi_release(context, timeline->event_grid.rows);
    blwi_release(context, timeline);
}

uint32_t blw_timeline_track_count(const blw_timeline* timeline) {
    return timeline != NULL ? timeline->track_count : 0;
}

uint32_t blw_timeline_clip_count(const blw_timeline* timeline) {
    return timeline != NULL ? timeline->clips.count : 0;
}

blw_track blw_timeline_find_track(const blw_timeline* timeline, const char* name) {
    return timeline != NULL ? blwi_names_find(&timeline->track_names, name) : BLW_NONE;
}

blw_clip blw_timeline_find_clip(const blw_timeline* timeline, const char* name) {
    return timeline != NULL ? blwi_names_find(&timeline->clip_names, name) : BLW_NONE;
}

blw_track_info blw_timeline_track_info(const blw_timeline* timeline, blw_track track) {
    if (track >= blw_timeline_track_count(timeline)) {
        return (blw_track_info){0};
    }
    return (blw_track_info){blwi_names_get(&timeline->track_names, track), timeline->tracks[track].type,
                            timeline->tracks[track].size};
}

blw_clip_info blw_timeline_clip_info(const blw_timeline* timeline, blw_clip clip) {
    if (clip >= blw_timeline_clip_count(timeline)) {
        return (blw_clip_info){0};
    }
    return (blw_clip_info){blwi_names_get(&timeline->clip_names, clip), (blw_time)timeline->clips.lengths[clip].length,
                           timeline->first_events[clip + 1] - timeline->first_events[clip]};
}

static const blwi_piece_run* run_of(const blw_timeline* timeline, blw_clip clip, blw_track track) {
    BLWI_ASSERT(clip < timeline->clips.count && track < timeline->track_count);
    return &timeline->tracks[track].table.runs[blwi_track_run(&timeline->tracks[track], clip)];
}

bool blw_timeline_is_keyed(const blw_timeline* timeline, blw_clip clip, blw_track track) {
    return clip < blw_timeline_clip_count(timeline) && track < timeline->track_count &&
           run_of(timeline, clip, track)->first_piece != 0;
}

size_t blw_timeline_bytes(const blw_timeline* timeline) {
    return timeline != NULL ? timeline->bytes : 0;
}

blwi_breakpoints blwi_timeline_breakpoints(const blw_timeline* timeline, blw_clip clip, blw_track track) {
    const blwi_piece_table* table = &timeline->tracks[track].table;
    const blwi_piece_run* run = run_of(timeline, clip, track);
    return (blwi_breakpoints){table->starts + run->first_piece, run->piece_count,
                              blwi_lane_shift((blw_time)timeline->clips.lengths[clip].length), table->curved};
}

blwi_clip_list blwi_timeline_candidate_clips(const blw_timeline* timeline, blw_track track) {
    const blwi_track* baked = &timeline->tracks[track];
    BLWI_ASSERT(track < timeline->track_count);
    return (blwi_clip_list){baked->keying_clips,
                            baked->keying_clips != NULL ? baked->keying_clip_count : timeline->clips.count};
}

const blwi_clip_event* blwi_timeline_clip_events(const blw_timeline* timeline, blw_clip clip, size_t* count) {
    BLWI_ASSERT(clip < timeline->clips.count);
    *count = timeline->first_events[clip + 1] - timeline->first_events[clip];
    return timeline->events + timeline->first_events[clip];
}

const blwi_clip_set* blwi_timeline_clips(const blw_timeline* timeline) {
    return &timeline->clips;
}

blw_result blw_timeline_events(const blw_timeline* timeline, const blw_batch* batch, blw_time since,
                               blw_event_list* list, blw_error* error) {
    BLWI_REQUIRE(timeline != NULL, error, "timeline is NULL");
    const blwi_event_query asked = {
        &timeline->clips, {timeline->events, timeline->first_events}, &timeline->event_grid, batch, since};
    return blwi_batch_events(&asked, list, error);
}
