/* From a builder to a timeline. */
#include "timeline/bake.h"

#include "core/assert.h"

#include <stdlib.h>
#include <string.h>

typedef struct baking {
    const blw_timeline_builder* builder;
    blw_timeline* timeline;
    size_t max_bytes;
    blwi_piece_draft draft;
    const blw_chain** chains; /* Those with keys, by track and then by clip. */
    size_t chain_count;
    blwi_planned_event* events;
} baking;

static int compare_numbers(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static int by_track_and_clip(const void* left, const void* right) {
    const blw_chain* a = *(const blw_chain* const*)left;
    const blw_chain* b = *(const blw_chain* const*)right;
    return a->track != b->track ? compare_numbers(a->track, b->track) : compare_numbers(a->clip, b->clip);
}

static int by_clip_and_time(const void* left, const void* right) {
    const blwi_planned_event* a = left;
    const blwi_planned_event* b = right;
    if (a->clip != b->clip) {
        return compare_numbers(a->clip, b->clip);
    }
    return a->event.time != b->event.time ? compare_numbers((uint64_t)a->event.time, (uint64_t)b->event.time)
                                          : compare_numbers(a->order, b->order);
}

/* Counts bytes that the timeline is about to take. */
static blw_result count_bytes(baking* bake, size_t bytes, blw_error* error) {
    BLWI_ASSERT(bake->timeline->bytes <= bake->max_bytes);
    if (bytes > bake->max_bytes - bake->timeline->bytes) {
        return BLWI_FAIL(error, BLW_ERROR_LIMIT,
                         "the baked size is past its limit of %zu bytes (" BLWI_MAX_BYTES_FIELDS ")", bake->max_bytes);
    }
    bake->timeline->bytes += bytes;
    return BLW_OK;
}

static blw_result bake_names(baking* bake, blw_error* error) {
    const blw_timeline_builder* builder = bake->builder;
    blw_timeline* timeline = bake->timeline;
    if (!blwi_names_copy(&timeline->context, &builder->track_names, &timeline->track_names) ||
        !blwi_names_copy(&timeline->context, &builder->clip_names, &timeline->clip_names)) {
        return BLWI_FAIL_MEMORY(error, "the names");
    }
    return count_bytes(bake, blwi_names_bytes(&timeline->track_names) + blwi_names_bytes(&timeline->clip_names), error);
}

static blw_result bake_clips(baking* bake, blw_error* error) {
    blwi_clip_set* clips = &bake->timeline->clips;
    const size_t count = bake->builder->clip_lengths.count;
    BLWI_TRY(count_bytes(bake, (count + 1) * sizeof(blwi_clip_length), error));
    blwi_clip_length* lengths = blwi_allocate(&bake->timeline->context, count + 1, sizeof *lengths);
    if (lengths == NULL) {
        return BLWI_FAIL_MEMORY(error, "the clips");
    }
    *clips = (blwi_clip_set){blwi_wrap_kernels_for(blwi_context_tier(&bake->timeline->context)), lengths,
                             (uint32_t)count, false};
    for (size_t i = 0; i <= count; i++) {
        const blw_time length = i < count ? bake->builder->clip_lengths.items[i] : 0;
        lengths[i] = blwi_clip_length_of(length);
        clips->has_long_clip = clips->has_long_clip || blwi_lane_shift(length) > 0;
    }
    return BLW_OK;
}

static blw_result bake_events(baking* bake, blw_error* error) {
    blw_timeline* timeline = bake->timeline;
    const size_t count = bake->builder->events.count;
    BLWI_TRY(
        count_bytes(bake, (count + 1) * sizeof(blwi_clip_event) + (timeline->clips.count + 1) * sizeof(size_t), error));
    timeline->events = blwi_allocate(&timeline->context, count + 1, sizeof(blwi_clip_event));
    timeline->first_events = blwi_allocate(&timeline->context, timeline->clips.count + 1, sizeof(size_t));
    bake->events = blwi_allocate(&timeline->context, count, sizeof *bake->events);
    if (timeline->events == NULL || timeline->first_events == NULL || bake->events == NULL) {
        return BLWI_FAIL_MEMORY(error, "the events");
    }
    if (count > 0) {
        qsort(memcpy(bake->events, bake->builder->events.items, count * sizeof *bake->events), count,
              sizeof *bake->events, by_clip_and_time);
    }
    for (size_t i = 0; i < count; i++) {
        const blwi_planned_event* planned = &bake->events[i];
        const blw_time length = bake->builder->clip_lengths.items[planned->clip];
        BLWI_REQUIRE(planned->event.time <= length, error,
                     "event %u is at %.9g s, past the end of clip %u (\"%.100s\") at %.9g s", planned->event.id,
                     blw_to_seconds(planned->event.time), planned->clip,
                     blwi_names_get(&timeline->clip_names, planned->clip), blw_to_seconds(length));
        timeline->events[i] = planned->event;
        timeline->first_events[planned->clip + 1]++;
    }
    for (blw_clip clip = 0; clip < timeline->clips.count; clip++) {
        timeline->first_events[clip + 1] += timeline->first_events[clip];
    }
    return BLW_OK;
}

static blw_result list_until(blwi_piece_draft* draft, size_t run_count, blwi_piece_run run, blw_error* error) {
    while (draft->runs.count < run_count) {
        BLWI_TRY(blwi_draft_list_run(draft, run, error));
    }
    return BLW_OK;
}

static blw_result draft_track(baking* bake, blw_track id, const blw_chain* const* chains, size_t count,
                              blw_error* error) {
    const blwi_track_plan* plan = &bake->builder->tracks.items[id];
    const blwi_clip_set* clips = &bake->timeline->clips;
    uint32_t* keying_clips = bake->timeline->tracks[id].keying_clips;
    blwi_piece_draft* draft = &bake->draft;
    blwi_piece_run unkeyed;
    BLWI_TRY(blwi_draft_value(draft, plan, 0, bake->builder->defaults.items + plan->default_value, error));
    BLWI_TRY(blwi_draft_close_run(draft, BLWI_LANE_TIME_MAX, &unkeyed, error));
    for (size_t i = 0; i < count; i++) {
        const blw_clip clip = chains[i]->clip;
        BLWI_ASSERT(chains[i]->track == id && (i == 0 || chains[i - 1]->clip < clip));
        const blw_result drafted = blwi_draft_chain(draft, chains[i], error);
        if (drafted != BLW_OK) {
            blwi_chain_prefix_error(chains[i], error);
            return drafted;
        }
        blwi_piece_run run;
        BLWI_TRY(blwi_draft_close_run(draft, clips->lengths[clip].lane_length, &run, error));
        if (keying_clips != NULL) {
            keying_clips[i] = clip;
        } else {
            BLWI_TRY(list_until(draft, clip, unkeyed, error));
        }
        BLWI_TRY(blwi_draft_list_run(draft, run, error));
    }
    return list_until(draft, (keying_clips != NULL ? count : clips->count) + 1, unkeyed, error);
}

static blw_result bake_track(baking* bake, blw_track id, const blw_chain* const* chains, size_t count,
                             blw_error* error) {
    /* A run for every clip is the fast form. It is kept unless it would dwarf the track's own pieces. */
    enum {
        RUNS_A_CHAIN = 8,
        RUNS_FREE = 32
    };
    blw_timeline* timeline = bake->timeline;
    const blwi_track_plan* plan = &bake->builder->tracks.items[id];
    blwi_track* track = &timeline->tracks[id];
    *track =
        (blwi_track){.type = plan->type, .size = plan->size, .keying_clip_count = (uint32_t)count, .group = BLW_NONE};
    if (timeline->clips.count > count * RUNS_A_CHAIN + RUNS_FREE) {
        BLWI_TRY(count_bytes(bake, count * sizeof(uint32_t), error));
        track->keying_clips = blwi_allocate(&timeline->context, count, sizeof(uint32_t));
        if (track->keying_clips == NULL) {
            return BLWI_FAIL_MEMORY(error, "the tracks");
        }
    }
    bool curved = false;
    for (size_t i = 0; i < count; i++) {
        curved = curved || blwi_chain_is_curved(chains[i]);
    }
    blwi_draft_begin(&bake->draft, blwi_row_size(plan, curved), curved, bake->max_bytes - timeline->bytes);
    BLWI_TRY(draft_track(bake, id, chains, count, error));
    BLWI_TRY(count_bytes(bake, blwi_draft_bytes(&bake->draft), error));
    return blwi_draft_pack(&bake->draft, &track->table, error);
}

static blw_result bake_tracks(baking* bake, blw_error* error) {
    const blw_timeline_builder* builder = bake->builder;
    blw_timeline* timeline = bake->timeline;
    BLWI_TRY(count_bytes(bake, builder->tracks.count * sizeof(blwi_track), error));
    timeline->tracks = blwi_allocate(&timeline->context, builder->tracks.count, sizeof(blwi_track));
    bake->chains = blwi_allocate(&timeline->context, builder->chains.count, sizeof(blw_chain*));
    if (timeline->tracks == NULL || bake->chains == NULL) {
        return BLWI_FAIL_MEMORY(error, "the tracks");
    }
    timeline->track_count = (uint32_t)builder->tracks.count;
    for (size_t i = 0; i < builder->chains.count; i++) {
        if (builder->chains.items[i]->keys.count > 0) {
            bake->chains[bake->chain_count++] = builder->chains.items[i];
        }
    }
    qsort(bake->chains, bake->chain_count, sizeof(blw_chain*), by_track_and_clip);
    size_t end = 0;
    for (blw_track track = 0; track < timeline->track_count; track++) {
        const size_t first = end;
        while (end < bake->chain_count && bake->chains[end]->track == track) {
            end++;
        }
        BLWI_TRY(bake_track(bake, track, bake->chains + first, end - first, error));
    }
    BLWI_ASSERT(end == bake->chain_count);
    return BLW_OK;
}

static blw_result bake_all(baking* bake, blw_error* error) {
    BLWI_TRY(count_bytes(bake, sizeof(blw_timeline), error));
    BLWI_TRY(bake_names(bake, error));
    BLWI_TRY(bake_clips(bake, error));
    BLWI_TRY(bake_events(bake, error));
    BLWI_TRY(bake_tracks(bake, error));
    return blwi_bake_groups(bake->timeline, &bake->draft, bake->max_bytes, error);
}

blw_result blw_timeline_bake(const blw_timeline_builder* builder, blw_timeline** timeline, blw_error* error) {
    BLWI_REQUIRE(timeline != NULL, error, "timeline is NULL");
    *timeline = NULL;
    BLWI_TRY(blw_timeline_builder_check(builder, error));
    const blw_context* context = &builder->context;
    baking bake = {.builder = builder,
                   .timeline = blwi_allocate(context, 1, sizeof(blw_timeline)),
                   .max_bytes = builder->options.max_bytes > 0 ? builder->options.max_bytes : SIZE_MAX,
                   .draft = {.context = context}};
    if (bake.timeline == NULL) {
        return BLWI_FAIL_MEMORY(error, "the timeline");
    }
    bake.timeline->context = *context;
    bake.timeline->tier = blwi_context_tier(context);
    const blw_result result = bake_all(&bake, error);
    blwi_draft_free(&bake.draft);
    blwi_release(context, bake.chains);
    blwi_release(context, bake.events);
    if (result != BLW_OK) {
        blw_timeline_destroy(bake.timeline);
        return result;
    }
    *timeline = bake.timeline;
    return BLW_OK;
}
