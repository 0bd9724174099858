/* Starting a playback. */
#include "core/error.h"
#include "coroutine/extension.h"
#include "playback/desc.h"
#include "playback/playback.h"
#include "timeline/inspect.h"

static blw_result check_room(const blw_playback_pool* pool, size_t binding_count, blw_error* error) {
    if (pool->scheduler == NULL) {
        return BLWI_FAIL(error, BLW_ERROR_STATE, "the pool's scheduler has been destroyed");
    }
    if (pool->slots.live == pool->capacity) {
        return BLWI_FAIL(error, BLW_ERROR_FULL, "the playback pool is full: its capacity is %u",
                         (unsigned)pool->capacity);
    }
    if (binding_count > pool->binding_capacity - pool->bindings_live) {
        return BLWI_FAIL(error, BLW_ERROR_FULL,
                         "the playback needs %zu of the pool's binding_capacity, and %u are left", binding_count,
                         (unsigned)(pool->binding_capacity - pool->bindings_live));
    }
    return BLW_OK;
}

static void add_bindings(blw_playback_pool* pool, uint32_t slot, const blw_playback_desc* desc,
                         blwi_binding_list given) {
    blwi_playback* playback = &pool->playbacks[slot];
    if (playback->binding_count > 2 * pool->binding_capacity - pool->bindings_used) {
        blwi_playbacks_compact(pool);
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
                           .size = blwi_batched_size(size),
                           .wrap = desc->wrap,
                           .writes = i < given.count,
                           .is_new = true};
    }
}

blwi_playback blwi_playback_describe(const blw_playback_desc* desc, blw_task task) {
    size_t mark_count = 0;
    blwi_timeline_clip_events(desc->timeline, desc->clip, &mark_count);
    return (blwi_playback){.rule = blwi_playback_desc_rule(desc),
                           .speed = blwi_playback_desc_speed(desc),
                           .task = task,
                           .on_event = mark_count > 0 ? desc->on_event : NULL,
                           .user = desc->user,
                           .skips_past_events = desc->skip_past_events};
}

blw_result blw_playback_start(blw_playback_pool* pool, const blw_playback_desc* desc, blw_task* task,
                              blw_error* error) {
    blw_task unwanted;
    blw_task* opened = task != NULL ? task : &unwanted;
    *opened = (blw_task){0};
    BLWI_REQUIRE(pool != NULL, error, "pool is NULL");
    blwi_binding_list bindings;
    BLWI_TRY(blwi_playback_desc_check(desc, &bindings, error));
    const size_t binding_count = bindings.count > 0 ? bindings.count : 1;
    BLWI_TRY(check_room(pool, binding_count, error));
    BLWI_TRY(blwi_task_open(pool->scheduler, pool->extension, desc->owner, 0, opened, error));

    const uint32_t slot = blwi_pool_take(&pool->slots);
    BLWI_ASSERT(slot != BLW_NONE);
    blwi_task_set_key(pool->scheduler, *opened, slot);
    pool->playbacks[slot] = blwi_playback_describe(desc, *opened);
    pool->playbacks[slot].binding_count = (uint32_t)binding_count;
    add_bindings(pool, slot, desc, bindings);
    const bool before_this_steps_writes = blw_scheduler_step_count(pool->scheduler) != pool->last_step;
    if (desc->has_start || before_this_steps_writes) {
        blwi_playback_set_start(pool, &pool->playbacks[slot],
                                desc->has_start ? desc->start : blw_scheduler_now(pool->scheduler));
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
