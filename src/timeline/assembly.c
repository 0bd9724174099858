#include "timeline/assembly.h"

#include "core/assert.h"

size_t blwi_row_size(const blwi_track_plan* track, bool curved) {
    const size_t terms = curved ? BLWI_CURVED_TERMS : BLWI_STRAIGHT_TERMS;
    if (track->type == BLW_TYPE_DISCRETE) {
        return track->size;
    }
    if (track->type == BLW_TYPE_FLOAT || track->type == BLW_TYPE_INT) {
        return (BLWI_ROW_HEADER + terms + (track->type == BLW_TYPE_INT)) * sizeof(float);
    }
    const size_t quads = (track->size / sizeof(float) + BLWI_QUAD - 1) / BLWI_QUAD;
    return (1 + quads * terms) * BLWI_QUAD * sizeof(float);
}

/* Counts bytes that the timeline is about to take. */
static blw_result count_bytes(blwi_assembly* assembly, size_t bytes, blw_error* error) {
    BLWI_ASSERT(assembly->timeline->bytes <= assembly->max_bytes);
    if (bytes > assembly->max_bytes - assembly->timeline->bytes) {
        return BLWI_FAIL(error, BLW_ERROR_LIMIT,
                         "the baked size is past its limit of %zu bytes (" BLWI_MAX_BYTES_FIELDS ")",
                         assembly->max_bytes);
    }
    assembly->timeline->bytes += bytes;
    return BLW_OK;
}

blw_result blwi_assembly_begin(blwi_assembly* assembly, const blw_context* context, size_t max_bytes,
                               blw_error* error) {
    blw_timeline* timeline = blwi_allocate(context, 1, sizeof *timeline);
    if (timeline == NULL) {
        return BLWI_FAIL_MEMORY(error, "the timeline");
    }
    timeline->context = *context;
    timeline->tier = blwi_context_tier(context);
    *assembly = (blwi_assembly){.timeline = timeline, .max_bytes = max_bytes, .draft = {.context = &timeline->context}};
    return BLW_OK;
}

blw_result blwi_assembly_add_clips(blwi_assembly* assembly, size_t event_count, blw_error* error) {
    blw_timeline* timeline = assembly->timeline;
    const size_t count = timeline->clip_names.offsets.count;
    BLWI_ASSERT(count <= BLWI_MOST_CLIPS);
    BLWI_TRY(count_bytes(assembly,
                         sizeof *timeline + blwi_names_bytes(&timeline->clip_names) +
                             (count + 1) * (sizeof(blwi_clip_length) + sizeof(size_t)) +
                             (event_count + 1) * sizeof(blwi_clip_event),
                         error));
    assembly->lengths = blwi_allocate(&timeline->context, count + 1, sizeof(blwi_clip_length));
    timeline->clips = (blwi_clip_set){
        .kernels = blwi_wrap_kernels_for(timeline->tier), .lengths = assembly->lengths, .count = (uint32_t)count};
    timeline->events = blwi_allocate(&timeline->context, event_count + 1, sizeof(blwi_clip_event));
    timeline->first_events = blwi_allocate(&timeline->context, count + 1, sizeof(size_t));
    if (assembly->lengths == NULL || timeline->events == NULL || timeline->first_events == NULL) {
        return BLWI_FAIL_MEMORY(error, "the clips");
    }
    assembly->lengths[count] = blwi_clip_length_of(0);
    return BLW_OK;
}

void blwi_assembly_set_length(blwi_assembly* assembly, blw_clip clip, blw_time length) {
    blwi_clip_set* clips = &assembly->timeline->clips;
    BLWI_ASSERT(clip < clips->count);
    assembly->lengths[clip] = blwi_clip_length_of(length);
    clips->has_long_clip = clips->has_long_clip || blwi_lane_shift(length) > 0;
}

blw_result blwi_assembly_close_clips(blwi_assembly* assembly, blw_error* error) {
    blw_timeline* timeline = assembly->timeline;
    const blwi_event_table table = {timeline->events, timeline->first_events};
    const size_t bytes = blwi_event_grid_bytes(&timeline->clips, table);
    if (bytes == 0) {
        return BLW_OK;
    }
    BLWI_TRY(count_bytes(assembly, bytes, error));
    void* memory = blwi_allocate(&timeline->context, 1, bytes);
    if (memory == NULL) {
        return BLWI_FAIL_MEMORY(error, "the events");
    }
    timeline->event_grid = blwi_event_grid_make(&timeline->clips, table, timeline->tier, memory);
    return BLW_OK;
}

blw_result blwi_assembly_add_tracks(blwi_assembly* assembly, blw_error* error) {
    blw_timeline* timeline = assembly->timeline;
    const size_t count = timeline->track_names.offsets.count;
    BLWI_TRY(count_bytes(assembly, blwi_names_bytes(&timeline->track_names) + count * sizeof(blwi_track), error));
    timeline->tracks = blwi_allocate(&timeline->context, count, sizeof(blwi_track));
    if (timeline->tracks == NULL) {
        return BLWI_FAIL_MEMORY(error, "the tracks");
    }
    timeline->track_count = (uint32_t)count;
    return BLW_OK;
}

blw_result blwi_assembly_open_track(blwi_assembly* assembly, blw_track track, const blwi_track_plan* plan, bool curved,
                                    uint32_t run_count, blw_error* error) {
    /* A run for every clip is the fast form. It is kept unless it would dwarf the track's own pieces. */
    enum {
        RUNS_A_CHAIN = 8,
        RUNS_FREE = 32
    };
    blw_timeline* timeline = assembly->timeline;
    BLWI_ASSERT(track < timeline->track_count);
    assembly->track = &timeline->tracks[track];
    *assembly->track =
        (blwi_track){.type = plan->type, .size = plan->size, .keying_clip_count = run_count, .group = BLW_NONE};
    if (timeline->clips.count > (uint64_t)run_count * RUNS_A_CHAIN + RUNS_FREE) {
        BLWI_TRY(count_bytes(assembly, run_count * sizeof(uint32_t), error));
        assembly->track->keying_clips = blwi_allocate(&timeline->context, run_count, sizeof(uint32_t));
        if (assembly->track->keying_clips == NULL) {
            return BLWI_FAIL_MEMORY(error, "the tracks");
        }
    }
    blwi_draft_begin(&assembly->draft, blwi_row_size(plan, curved), curved, assembly->max_bytes - timeline->bytes);
    return BLW_OK;
}

blw_result blwi_assembly_close_default(blwi_assembly* assembly, blw_error* error) {
    BLWI_ASSERT(assembly->draft.starts.count == 1);
    return blwi_draft_close_run(&assembly->draft, BLWI_LANE_TIME_MAX, &assembly->default_run, error);
}

static blw_result list_default_until(blwi_assembly* assembly, size_t run_count, blw_error* error) {
    while (assembly->draft.runs.count < run_count) {
        BLWI_TRY(blwi_draft_list_run(&assembly->draft, assembly->default_run, error));
    }
    return BLW_OK;
}

blw_result blwi_assembly_close_run(blwi_assembly* assembly, blw_clip clip, blw_error* error) {
    blwi_piece_draft* draft = &assembly->draft;
    BLWI_ASSERT(clip < assembly->timeline->clips.count && draft->runs.count <= clip);
    blwi_piece_run run;
    BLWI_TRY(blwi_draft_close_run(draft, assembly->lengths[clip].lane_length, &run, error));
    if (assembly->track->keying_clips != NULL) {
        BLWI_ASSERT(draft->runs.count < assembly->track->keying_clip_count);
        assembly->track->keying_clips[draft->runs.count] = clip;
    } else {
        BLWI_TRY(list_default_until(assembly, clip, error));
    }
    return blwi_draft_list_run(draft, run, error);
}

blw_result blwi_assembly_close_track(blwi_assembly* assembly, blw_error* error) {
    blwi_track* track = assembly->track;
    const size_t listed = track->keying_clips != NULL ? track->keying_clip_count : assembly->timeline->clips.count;
    BLWI_TRY(list_default_until(assembly, listed + 1, error));
    BLWI_TRY(count_bytes(assembly, blwi_draft_bytes(&assembly->draft), error));
    return blwi_draft_pack(&assembly->draft, &track->table, error);
}

blw_result blwi_assembly_end(blwi_assembly* assembly, blw_result result, blw_timeline** timeline) {
    blwi_draft_free(&assembly->draft);
    if (result == BLW_OK) {
        *timeline = assembly->timeline;
    } else {
        blw_timeline_destroy(assembly->timeline);
    }
    return result;
}
