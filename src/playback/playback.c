/* The life of a playback: its start, its events and its end. */
#include "playback/playback.h"

#include "core/error.h"
#include "coroutine/extension.h"
#include "timeline/inspect.h"

enum {
    BINDINGS_PER_HOLE = 4 /* A step compacts the bindings when holes are denser than this. */
};

typedef struct binding_list {
    const blw_binding* items;
    size_t count;
} binding_list;

static blw_result check_binding(const blw_timeline* timeline, const blw_binding* binding, blw_error* error) {
    const blw_track_info track = blw_timeline_track_info(timeline, binding->track);
    BLWI_REQUIRE(track.name != NULL, error, "track is %u, and the timeline has %u tracks", (unsigned)binding->track,
                 (unsigned)blw_timeline_track_count(timeline));
    return blwi_destination_check(binding->destination, track.type == BLW_TYPE_DISCRETE ? 1 : _Alignof(float), error);
}

static blw_result list_bindings(const blw_playback_desc* desc, binding_list* bindings, blw_error* error) {
    const blw_binding* single = &desc->binding;
    const bool has_single =
        single->destination.data != NULL || single->destination.resolve != NULL || single->track > 0;
    BLWI_REQUIRE(!has_single || desc->bindings == NULL, error, "desc has both binding and bindings");
    BLWI_REQUIRE(desc->bindings != NULL || desc->binding_count == 0, error, "desc.bindings is NULL");
    *bindings = has_single ? (binding_list){single, 1} : (binding_list){desc->bindings, desc->binding_count};
    for (size_t i = 0; i < bindings->count; i++) {
        BLWI_TRY_IN(check_binding(desc->timeline, &bindings->items[i], error), error,
                    has_single ? "desc.binding" : "desc.bindings[%zu]", i);
    }
    return BLW_OK;
}

static blw_result check_desc(const blw_playback_desc* desc, blw_error* error) {
    BLWI_REQUIRE(desc != NULL, error, "desc is NULL");
    BLWI_REQUIRE(desc->timeline != NULL, error, "desc.timeline is NULL");
    const uint32_t clip_count = blw_timeline_clip_count(desc->timeline);
    BLWI_REQUIRE(desc->clip < clip_count, error, "desc.clip is %u, and the timeline has %u clips", (unsigned)desc->clip,
                 (unsigned)clip_count);
    BLWI_REQUIRE(desc->wrap <= BLW_CLAMP, error, "desc.wrap is %d, which is no wrap mode", desc->wrap);
    BLWI_REQUIRE(desc->duration >= 0 && desc->duration < BLWI_CLIP_LENGTH_LIMIT, error,
                 "desc.duration must be from 0 to under 2^48 ticks");
    BLWI_REQUIRE(desc->has_start || desc->start == 0, error, "desc.start is set, and desc.has_start is not");
    return BLW_OK;
}

static blw_result check_room(const blw_playback_pool* pool, size_t binding_count, blw_error* error) {
    if (pool->scheduler == NULL) {
        return BLWI_FAIL(error, BLW_ERROR_STATE, "the pool's scheduler has been destroyed");
    }
    if (pool->slots.live == pool->slots.capacity) {
        return BLWI_FAIL(error, BLW_ERROR_FULL, "the playback pool is full: its capacity is %u",
                         (unsigned)pool->slots.capacity);
    }
    if (binding_count > pool->binding_capacity - pool->bindings_live) {
        return BLWI_FAIL(error, BLW_ERROR_FULL,
                         "the playback needs %zu of the pool's binding_capacity, and %u are left", binding_count,
                         (unsigned)(pool->binding_capacity - pool->bindings_live));
    }
    return BLW_OK;
}

static void compact(blw_playback_pool* pool) {
    uint32_t kept = 0;
    uint32_t previous = BLW_NONE;
    for (uint32_t i = 0; i < pool->bindings_used; i++) {
        const uint32_t slot = pool->bindings[i].playback;
        if (slot == BLW_NONE) {
            continue;
        }
        if (slot != previous) {
            pool->playbacks[slot].first_binding = kept;
            previous = slot;
        }
        pool->bindings[kept++] = pool->bindings[i];
    }
    BLWI_ASSERT(kept == pool->bindings_live);
    pool->bindings_used = kept;
}

static blw_time end_time(const blw_playback_pool* pool, const blwi_playback* playback) {
    if (!playback->has_start || blwi_wrap_passes(playback->rule) == 0) {
        return INT64_MAX;
    }
    return blwi_ticks_add(pool->bindings[playback->first_binding].started, blwi_wrap_end(playback->rule));
}

static void fix_start(blw_playback_pool* pool, blwi_playback* playback, blw_time start) {
    BLWI_ASSERT(!playback->has_start && playback->binding_count > 0);
    blwi_binding* bindings = &pool->bindings[playback->first_binding];
    for (uint32_t i = 0; i < playback->binding_count; i++) {
        bindings[i].started = start;
    }
    playback->has_start = true;
    bindings->due = playback->on_event != NULL ? INT64_MIN : end_time(pool, playback);
}

static void add_bindings(blw_playback_pool* pool, uint32_t slot, const blw_playback_desc* desc, binding_list given) {
    blwi_playback* playback = &pool->playbacks[slot];
    if (playback->binding_count > 2 * pool->binding_capacity - pool->bindings_used) {
        compact(pool);
    }
    playback->first_binding = pool->bindings_used;
    pool->bindings_live += playback->binding_count;
    BLWI_ASSERT(pool->bindings_live <= pool->binding_capacity);
    for (uint32_t i = 0; i < playback->binding_count; i++) {
        const blw_binding binding = i < given.count ? given.items[i] : (blw_binding){0};
        const size_t size = blw_timeline_track_info(desc->timeline, binding.track).size;
        pool->bindings[pool->bindings_used++] =
            (blwi_binding){.due = INT64_MAX,
                           .destination = blwi_destination_tidy(binding.destination),
                           .timeline = desc->timeline,
                           .track = binding.track,
                           .playback = slot,
                           .clip = (uint16_t)desc->clip,
                           .size = (uint8_t)(size <= BLWI_SMALL_VALUE ? size : 0),
                           .wrap = desc->wrap,
                           .writes = i < given.count,
                           .is_retimed = desc->duration != 0 || desc->reverse,
                           .is_new = true};
    }
}

static blwi_playback describe(const blw_playback_desc* desc, blw_task task, size_t binding_count) {
    size_t mark_count = 0;
    blwi_timeline_clip_events(desc->timeline, desc->clip, &mark_count);
    return (blwi_playback){.rule = {.length = blw_timeline_clip_info(desc->timeline, desc->clip).length,
                                    .duration = desc->duration,
                                    .wrap = desc->wrap,
                                    .reverse = desc->reverse},
                           .task = task,
                           .owner = desc->owner,
                           .on_event = mark_count > 0 ? desc->on_event : NULL,
                           .user = desc->user,
                           .binding_count = (uint32_t)binding_count,
                           .skips_past_events = desc->skip_past_events};
}

blw_result blw_playback_start(blw_playback_pool* pool, const blw_playback_desc* desc, blw_task* task,
                              blw_error* error) {
    blw_task unwanted;
    blw_task* opened = task != NULL ? task : &unwanted;
    *opened = (blw_task){0};
    BLWI_REQUIRE(pool != NULL, error, "pool is NULL");
    binding_list bindings;
    BLWI_TRY(check_desc(desc, error));
    BLWI_TRY(list_bindings(desc, &bindings, error));
    const size_t binding_count = bindings.count > 0 ? bindings.count : 1;
    BLWI_TRY(check_room(pool, binding_count, error));
    BLWI_TRY(blwi_task_open(pool->scheduler, pool->extension, desc->owner, 0, opened, error));

    const uint32_t slot = blwi_pool_take(&pool->slots);
    BLWI_ASSERT(slot != BLW_NONE);
    blwi_task_set_key(pool->scheduler, *opened, slot);
    pool->playbacks[slot] = describe(desc, *opened, binding_count);
    add_bindings(pool, slot, desc, bindings);
    const bool before_this_steps_writes = blw_scheduler_step_count(pool->scheduler) != pool->last_step;
    if (desc->has_start || before_this_steps_writes) {
        fix_start(pool, &pool->playbacks[slot], desc->has_start ? desc->start : blw_scheduler_now(pool->scheduler));
    }
    return BLW_OK;
}

blw_yield blw_yield_to_playback(blw_coroutine* co, blw_playback_pool* pool, const blw_playback_desc* desc) {
    if (pool == NULL || pool->scheduler != co->scheduler) {
        return blw_yield_failure(co, "BLW_PLAY needs a playback pool of the coroutine's own scheduler");
    }
    blw_task task;
    const blw_result result = blw_playback_start(pool, desc, &task, &pool->body_error);
    if (result == BLW_OK) {
        return blw_yield_to_child(co, task);
    }
    return blw_yield_failure(co, result == BLW_ERROR_FULL
                                     ? "BLW_PLAY found no room; blw_playback_pool_body_error says where"
                                     : "BLW_PLAY was given a bad desc; blw_playback_pool_body_error names the field");
}

void blwi_playback_remove(void* self, uint32_t slot) {
    blw_playback_pool* pool = self;
    BLWI_ASSERT(blwi_pool_is_taken(&pool->slots, slot) &&
                pool->bindings[pool->playbacks[slot].first_binding].playback == slot);
    const blwi_playback* playback = &pool->playbacks[slot];
    blwi_binding* bindings = &pool->bindings[playback->first_binding];
    for (uint32_t i = 0; i < playback->binding_count; i++) {
        bindings[i].playback = BLW_NONE;
        bindings[i].writes = false;
        bindings[i].due = INT64_MAX;
    }
    pool->bindings_live -= playback->binding_count;
    blwi_pool_give_back(&pool->slots, slot);
}

static void admit_new(blw_playback_pool* pool, blw_time now, blw_time step) {
    for (uint32_t i = pool->bindings_used; i > 0 && pool->bindings[i - 1].is_new; i--) {
        blwi_binding* binding = &pool->bindings[i - 1];
        binding->is_new = false;
        if (binding->playback == BLW_NONE) {
            continue;
        }
        blwi_playback* playback = &pool->playbacks[binding->playback];
        if (!playback->has_start) {
            fix_start(pool, playback, now);
        }
        if (playback->skips_past_events) {
            playback->delivered = blwi_binding_position(binding, now - step);
        }
    }
}

/* False if a callback stopped the playback. */
static bool deliver_events(blw_playback_pool* pool, uint64_t handle, blw_time position) {
    blwi_playback* playback = &pool->playbacks[blwi_pool_find(&pool->slots, handle)];
    const blwi_binding* binding = &pool->bindings[playback->first_binding];
    const blw_clip clip = binding->clip;
    size_t mark_count = 0;
    const blwi_clip_event* marks = blwi_timeline_clip_events(binding->timeline, clip, &mark_count);
    blwi_crossings crossings = blwi_crossings_between(playback->rule, marks, mark_count, playback->delivered, position);
    playback->delivered = position;
    BLWI_ASSERT(playback->on_event != NULL && mark_count > 0);
    for (const blwi_clip_event* mark = blwi_crossings_next(&crossings); mark != NULL;
         mark = blwi_crossings_next(&crossings)) {
        playback->on_event(playback->task, &(blw_event){.clip = clip, .id = mark->id, .time = mark->time},
                           playback->user);
        if (blwi_pool_find(&pool->slots, handle) == BLW_NONE) {
            return false;
        }
    }
    return true;
}

static void serve_due(blw_playback_pool* pool, uint64_t handle, blw_time now) {
    const uint32_t slot = blwi_pool_find(&pool->slots, handle);
    if (slot == BLW_NONE) {
        return;
    }
    const blwi_playback* playback = &pool->playbacks[slot];
    const blw_time end = end_time(pool, playback);
    const bool ends = now >= end && end != INT64_MAX;
    /* Going past the end takes in the events of a clip of no length. */
    const blw_time position = ends ? INT64_MAX : blwi_binding_position(&pool->bindings[playback->first_binding], now);
    if (playback->on_event != NULL && !deliver_events(pool, handle, position)) {
        return;
    }
    if (ends) {
        blwi_task_finish(pool->scheduler, playback->task, end);
        blwi_playback_remove(pool, slot);
    }
}

void blwi_playbacks_step(void* self, blw_time now, blw_time step) {
    blw_playback_pool* pool = self;
    pool->last_step = blw_scheduler_step_count(pool->scheduler);
    admit_new(pool, now, step);
    if ((pool->bindings_used - pool->bindings_live) * BINDINGS_PER_HOLE > pool->bindings_used) {
        compact(pool);
    }
    blwi_playbacks_write(pool, now);
    for (uint32_t i = 0; i < pool->due_count; i++) {
        serve_due(pool, pool->due[i], now);
    }
}

blw_time blw_playback_end_time(const blw_playback_pool* pool, blw_task playback) {
    const uint32_t slot =
        pool->scheduler != NULL ? blwi_task_key(pool->scheduler, pool->extension, playback) : BLW_NONE;
    return slot != BLW_NONE ? end_time(pool, &pool->playbacks[slot]) : 0;
}

size_t blw_playback_stop_clip(blw_playback_pool* pool, const blw_timeline* timeline, blw_clip clip) {
    const size_t before = pool->slots.live;
    for (uint32_t i = 0; i < pool->bindings_used; i++) {
        const blwi_binding* binding = &pool->bindings[i];
        if (binding->playback != BLW_NONE && binding->timeline == timeline &&
            (clip == BLW_NONE || binding->clip == clip)) {
            blw_task_stop(pool->scheduler, pool->playbacks[binding->playback].task);
        }
    }
    return before - pool->slots.live;
}

size_t blw_playback_stop_owner(blw_playback_pool* pool, uint64_t owner) {
    const size_t before = pool->slots.live;
    for (uint32_t i = 0; i < pool->bindings_used; i++) {
        const uint32_t slot = pool->bindings[i].playback;
        if (slot != BLW_NONE && pool->playbacks[slot].owner == owner) {
            blw_task_stop(pool->scheduler, pool->playbacks[slot].task);
        }
    }
    return before - pool->slots.live;
}
