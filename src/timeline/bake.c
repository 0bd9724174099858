/* From a builder to a timeline. */
#include "timeline/bake.h"

#include "core/assert.h"

#include <stdlib.h>
#include <string.h>

typedef struct baking {
    const blw_timeline_builder* builder;
    blwi_assembly assembly;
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

static blw_result bake_clips(baking* bake, blw_error* error) {
    const blw_timeline_builder* builder = bake->builder;
    BLWI_TRY(blwi_assembly_add_clips(&bake->assembly, builder->events.count, error));
    for (blw_clip clip = 0; clip < builder->clip_lengths.count; clip++) {
        blwi_assembly_set_length(&bake->assembly, clip, builder->clip_lengths.items[clip]);
    }
    return BLW_OK;
}

static blw_result bake_events(baking* bake, blw_error* error) {
    blw_timeline* timeline = bake->assembly.timeline;
    const size_t count = bake->builder->events.count;
    bake->events = blwi_allocate(&timeline->context, count, sizeof *bake->events);
    if (bake->events == NULL) {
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

static blw_result bake_track(baking* bake, blw_track id, const blw_chain* const* chains, size_t count,
                             blw_error* error) {
    blwi_assembly* assembly = &bake->assembly;
    const blwi_track_plan* plan = &bake->builder->tracks.items[id];
    bool curved = false;
    for (size_t i = 0; i < count; i++) {
        curved = curved || blwi_chain_is_curved(chains[i]);
    }
    BLWI_TRY(blwi_assembly_open_track(assembly, id, plan, curved, (uint32_t)count, error));
    BLWI_TRY(blwi_draft_value(&assembly->draft, plan, 0, bake->builder->defaults.items + plan->default_value, error));
    BLWI_TRY(blwi_assembly_close_default(assembly, error));
    for (size_t i = 0; i < count; i++) {
        BLWI_ASSERT(chains[i]->track == id && (i == 0 || chains[i - 1]->clip < chains[i]->clip));
        const blw_result drafted = blwi_draft_chain(&assembly->draft, chains[i], error);
        if (drafted != BLW_OK) {
            blwi_chain_prefix_error(chains[i], error);
            return drafted;
        }
        BLWI_TRY(blwi_assembly_close_run(assembly, chains[i]->clip, error));
    }
    return blwi_assembly_close_track(assembly, error);
}

static blw_result bake_tracks(baking* bake, blw_error* error) {
    const blw_timeline_builder* builder = bake->builder;
    const blw_timeline* timeline = bake->assembly.timeline;
    BLWI_TRY(blwi_assembly_add_tracks(&bake->assembly, error));
    bake->chains = blwi_allocate(&timeline->context, builder->chains.count, sizeof(blw_chain*));
    if (bake->chains == NULL) {
        return BLWI_FAIL_MEMORY(error, "the tracks");
    }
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
    blw_timeline* timeline = bake->assembly.timeline;
    if (!blwi_names_copy(&timeline->context, &bake->builder->track_names, &timeline->track_names) ||
        !blwi_names_copy(&timeline->context, &bake->builder->clip_names, &timeline->clip_names)) {
        return BLWI_FAIL_MEMORY(error, "the names");
    }
    BLWI_TRY(bake_clips(bake, error));
    BLWI_TRY(bake_events(bake, error));
    BLWI_TRY(blwi_assembly_close_clips(&bake->assembly, error));
    BLWI_TRY(bake_tracks(bake, error));
    return blwi_bake_groups(timeline, &bake->assembly.draft, bake->assembly.max_bytes, error);
}

blw_result blw_timeline_bake(const blw_timeline_builder* builder, blw_timeline** timeline, blw_error* error) {
    BLWI_REQUIRE(timeline != NULL, error, "timeline is NULL");
    *timeline = NULL;
    BLWI_TRY(blw_timeline_builder_check(builder, error));
    const blw_context* context = &builder->context;
    baking bake = {.builder = builder};
    const size_t max_bytes = builder->options.max_bytes > 0 ? builder->options.max_bytes : SIZE_MAX;
    BLWI_TRY(blwi_assembly_begin(&bake.assembly, context, max_bytes, error));
    const blw_result result = bake_all(&bake, error);
    blwi_release(context, bake.chains);
    blwi_release(context, bake.events);
    return blwi_assembly_end(&bake.assembly, result, timeline);
}
