/* What can be asked of a live playback, and done to it. */
#include "core/error.h"
#include "coroutine/extension.h"
#include "playback/desc.h"
#include "playback/playback.h"

/* NULL if it is no live playback of the pool. */
static blwi_playback* find(const blw_playback_pool* pool, blw_task task) {
    const bool has_scheduler = pool != NULL && pool->scheduler != NULL;
    const uint32_t slot = has_scheduler ? blwi_task_key(pool->scheduler, pool->extension, task) : BLW_NONE;
    return slot != BLW_NONE ? &pool->playbacks[slot] : NULL;
}

static blw_result require(const blw_playback_pool* pool, blw_task task, blwi_playback** playback, blw_error* error) {
    BLWI_REQUIRE(pool != NULL, error, "pool is NULL");
    *playback = find(pool, task);
    if (*playback == NULL) {
        return BLWI_FAIL(error, BLW_ERROR_NOT_FOUND, "the playback has ended, or is not of this pool");
    }
    return BLW_OK;
}

static blw_time present_position(const blw_playback_pool* pool, const blwi_playback* playback) {
    return blwi_playback_position(pool, playback, blw_scheduler_now(pool->scheduler));
}

/* Goes on from `position` at the scheduler's present time, or at a start that is still to come. */
static void rebase(blw_playback_pool* pool, blwi_playback* playback, blw_time position) {
    playback->offset = position;
    if (playback->has_start) {
        const blw_time now = blw_scheduler_now(pool->scheduler);
        const blw_time started = pool->bindings[playback->first_binding].started;
        blwi_playback_set_start(pool, playback, started > now ? started : now);
    }
}

static bool set_paused(blw_playback_pool* pool, blw_task task, bool is_paused) {
    blwi_playback* playback = find(pool, task);
    if (playback == NULL || playback->is_paused == is_paused) {
        return false;
    }
    const blw_time position = present_position(pool, playback);
    playback->is_paused = is_paused;
    rebase(pool, playback, position);
    return true;
}

bool blw_playback_pause(blw_playback_pool* pool, blw_task playback) {
    return set_paused(pool, playback, true);
}

bool blw_playback_resume(blw_playback_pool* pool, blw_task playback) {
    return set_paused(pool, playback, false);
}

blw_result blw_playback_set_speed(blw_playback_pool* pool, blw_task playback, float speed, blw_error* error) {
    blwi_playback* record = NULL;
    BLWI_TRY(require(pool, playback, &record, error));
    BLWI_TRY(blwi_playback_speed_check(speed, "speed", error));
    if (speed != record->speed) {
        const blw_time position = present_position(pool, record);
        record->speed = speed;
        rebase(pool, record, position);
    }
    return BLW_OK;
}

static blw_time within_length(const blwi_playback* playback, blw_time position) {
    const blw_time end = blwi_wrap_end(playback->rule);
    return position < 0 ? 0 : (position < end ? position : end);
}

blw_result blw_playback_seek(blw_playback_pool* pool, blw_task playback, blw_time time, blw_error* error) {
    blwi_playback* record = NULL;
    BLWI_TRY(require(pool, playback, &record, error));
    record->delivered = within_length(record, time);
    record->sought_after = pool->last_step;
    rebase(pool, record, record->delivered);
    return BLW_OK;
}

blw_time blw_playback_time(const blw_playback_pool* pool, blw_task playback) {
    const blwi_playback* record = find(pool, playback);
    return record != NULL ? within_length(record, present_position(pool, record)) : 0;
}

float blw_playback_speed(const blw_playback_pool* pool, blw_task playback) {
    const blwi_playback* record = find(pool, playback);
    return record != NULL ? record->speed : 0;
}

bool blw_playback_is_paused(const blw_playback_pool* pool, blw_task playback) {
    const blwi_playback* record = find(pool, playback);
    return record != NULL && record->is_paused;
}

blw_time blw_playback_end_time(const blw_playback_pool* pool, blw_task playback) {
    const blwi_playback* record = find(pool, playback);
    return record != NULL ? blwi_playback_end_time(pool, record) : 0;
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
    if (pool->scheduler != NULL) {
        blwi_tasks_stop_owned(pool->scheduler, pool->extension, owner);
    }
    return before - pool->slots.live;
}
