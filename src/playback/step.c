/* The pool's step: the writes, and then each playback's events and its end. */
#include "coroutine/extension.h"
#include "playback/playback.h"
#include "timeline/inspect.h"

enum {
    PREFETCH_DISTANCE = 4,
    BINDINGS_PER_HOLE = 4 /* A step compacts the bindings when holes are denser than this. */
};

void blwi_playbacks_compact(blw_playback_pool* pool) {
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
            blwi_playback_set_start(pool, playback, now);
        }
        if (playback->skips_past_events) {
            playback->delivered = blwi_playback_position(pool, playback, now - step);
        }
    }
}

/* How far from the start of this pass the first event from `distance` on lies, in clip time. If the pass has no more,
 * that of a loop is the next pass's first, and a ping-pong looks again where it reverses. */
static blw_time next_event_distance(blwi_wrap_rule rule, const blwi_clip_event* events, size_t count, bool backwards,
                                    blw_time distance) {
    const blw_time first = backwards ? rule.length - events[count - 1].time : events[0].time;
    blw_time found = rule.length + (rule.wrap == BLW_LOOP ? first : 0);
    for (size_t low = 0, high = count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        const blw_time along = backwards ? rule.length - events[count - 1 - middle].time : events[middle].time;
        if (along < distance) {
            low = middle + 1;
        } else {
            high = middle;
            found = along;
        }
    }
    return found;
}

/* No event is crossed from a position up to the one that this gives. It may fall short, which only costs a look. */
static blw_time quiet_until(blwi_wrap_rule rule, const blwi_clip_event* events, size_t count, blw_time position) {
    const blwi_wrapped place = blwi_wrap_position(rule, position);
    if (place.into == 0 || rule.length == 0) {
        /* Here the events at the end of the pass before are still to come. */
        return rule.length == 0 && position > 0 ? INT64_MAX : position;
    }
    const blw_time distance = place.backwards ? rule.length - place.time : place.time;
    blw_time into = next_event_distance(rule, events, count, place.backwards, distance);
    if (rule.duration != 0) {
        into = (blw_time)((double)into * (double)rule.duration / (double)rule.length) - 1;
    }
    return blwi_ticks_add(position, into > place.into ? into - place.into : 0);
}

/* False if a callback has stopped or moved the playback, or destroyed the pool. */
static bool is_still_due(const blw_playback_pool* pool, uint64_t handle) {
    const uint32_t slot = blwi_pool_find(&pool->slots, handle);
    return slot != BLW_NONE && pool->playbacks[slot].sought_after != pool->last_step && !pool->is_destroy_pending;
}

static void deliver_events(blw_playback_pool* pool, uint64_t handle, blw_time position, blw_time end) {
    blwi_playback* playback = &pool->playbacks[blwi_pool_find(&pool->slots, handle)];
    blwi_binding* binding = &pool->bindings[playback->first_binding];
    const blw_clip clip = binding->clip;
    size_t count = 0;
    const blwi_clip_event* events = blwi_timeline_clip_events(binding->timeline, clip, &count);
    BLWI_ASSERT(count > 0);
    /* One that its last event has paused has delivered all. */
    position = position > playback->delivered ? position : playback->delivered;
    blwi_crossings crossings = blwi_crossings_between(playback->rule, events, count, playback->delivered, position);
    playback->delivered = position;
    const blw_time next = blwi_playback_time_at(pool, playback, quiet_until(playback->rule, events, count, position));
    binding->due = next < end ? next : end;
    for (const blwi_clip_event* event = blwi_crossings_next(&crossings); event != NULL && is_still_due(pool, handle);
         event = blwi_crossings_next(&crossings)) {
        playback->on_event(playback->task, &(blw_event){.clip = clip, .id = event->id, .time = event->time},
                           playback->user);
    }
}

static void serve_due(blw_playback_pool* pool, uint64_t handle, blw_time now) {
    const uint32_t slot = blwi_pool_find(&pool->slots, handle);
    blwi_playback* playback = &pool->playbacks[slot];
    const blw_time end = blwi_playback_end_time(pool, playback);
    const bool ends = now >= end;
    if (playback->on_event != NULL) {
        /* Going past the end takes in the events of a clip of no length. */
        deliver_events(pool, handle, ends ? INT64_MAX : blwi_playback_position(pool, playback, now), end);
    }
    if (ends && is_still_due(pool, handle) && blwi_playback_end_time(pool, playback) != INT64_MAX) {
        blwi_task_finish(pool->scheduler, playback->task, end);
        blwi_playback_remove(pool, slot);
    }
}

/* Those that are due lie far apart, and waiting for their memory would take most of their time. */
static void prefetch_due(const blw_playback_pool* pool, uint32_t next) {
    if (next + 2 * PREFETCH_DISTANCE < pool->due_count) {
        const blwi_playback* later = &pool->playbacks[(uint32_t)pool->due[next + 2 * PREFETCH_DISTANCE]];
        BLWI_PREFETCH(later);
        BLWI_PREFETCH(&later->binding_count);
        BLWI_PREFETCH(&pool->bindings[pool->playbacks[(uint32_t)pool->due[next + PREFETCH_DISTANCE]].first_binding]);
    }
}

void blwi_playbacks_step(blw_playback_pool* pool, blw_time now, blw_time step) {
    pool->last_step = blw_scheduler_step_count(pool->scheduler);
    admit_new(pool, now, step);
    if ((pool->bindings_used - pool->bindings_live) * BINDINGS_PER_HOLE > pool->bindings_used) {
        blwi_playbacks_compact(pool);
    }
    blwi_playbacks_write(pool, now);
    for (uint32_t i = 0; i < pool->due_count; i++) {
        pool->due[i] = blwi_pool_handle(&pool->slots, (uint32_t)pool->due[i]);
    }
    for (uint32_t i = 0; i < pool->due_count; i++) {
        prefetch_due(pool, i);
        if (is_still_due(pool, pool->due[i])) {
            serve_due(pool, pool->due[i], now);
        }
    }
}
