/* The states of a tween, and the calls that move it between them. */
#include "core/error.h"
#include "tween/span.h"

blw_result blwi_tween_find_root(const blw_tween_pool* pool, blw_tween tween, const char* name, uint32_t* slot,
                                blw_error* error) {
    BLWI_REQUIRE(pool != NULL, error, "pool is NULL");
    *slot = blwi_pool_find(&pool->handles, tween.id);
    if (*slot == BLW_NONE) {
        return BLWI_FAIL(error, BLW_ERROR_NOT_FOUND, "%s is a stale handle", name);
    }
    if (pool->tweens[*slot].parent != BLW_NONE) {
        return BLWI_FAIL(error, BLW_ERROR_STATE, "%s is an item of a sequence, which alone controls it", name);
    }
    return BLW_OK;
}

blw_result blwi_tween_find_playable(const blw_tween_pool* pool, blw_tween tween, uint32_t* slot, blw_error* error) {
    BLWI_TRY(blwi_tween_find_root(pool, tween, "tween", slot, error));
    const blwi_timing* timing = &pool->tweens[*slot].timing;
    if (timing->plays == 0 && timing->duration == 0) {
        return BLWI_FAIL(error, BLW_ERROR_STATE, "the sequence takes no time, so its plays cannot be endless");
    }
    return BLW_OK;
}

void blwi_tween_jump(blw_tween_pool* pool, uint32_t root, blw_time time, blw_time fired) {
    blwi_tween_set_time(pool, root, time);
    pool->tweens[root].next_callback = blwi_callbacks_next(pool, root, fired);
    pool->tweens[root].revision++;
    if (pool->tweens[root].has_extras) {
        pool->extras[root].step_bias = 0;
    }
}

void blwi_tween_run(blw_tween_pool* pool, uint32_t root) {
    blwi_tween* tween = &pool->tweens[root];
    if (!tween->captured) {
        tween->next_callback = blwi_callbacks_next(pool, root, -1);
        blwi_tween_capture(pool, root);
    }
    if (tween->chained && pool->callbacks_running > 0 && !blwi_tween_is_under_way(tween) && !tween->advancing) {
        blwi_tween_make_extras(pool, root)->step_bias = pool->chain_bias;
    }
    tween->state = BLW_PLAYER_RUNNING;
    blwi_claims_take(pool, root);
    blwi_tween_begin_pending(pool, root, blwi_tween_time(pool, root));
    if (tween->has_lanes) {
        blwi_root_follow_state(pool, root);
    } else {
        blwi_root_take_lanes(pool, root);
    }
    blwi_tween_schedule(pool, root);
}

blw_result blw_tween_play(blw_tween_pool* pool, blw_tween tween, blw_error* error) {
    uint32_t root;
    BLWI_TRY(blwi_tween_find_playable(pool, tween, &root, error));
    if (pool->tweens[root].state == BLW_PLAYER_IDLE) {
        blwi_tween_run(pool, root);
    }
    return BLW_OK;
}

/* What an earlier run has added stays, and this one adds as much again. */
static void forget_settled_offsets(blw_tween_pool* pool, const blwi_tween* root) {
    for (uint32_t i = root->first_head; root->has_additive && i != BLW_NONE; i = pool->channels[i].next_head) {
        if (pool->channels[i].additive) {
            pool->channels[i].by_kind.offset.settled = 0.0f;
        }
    }
}

blw_result blw_tween_restart(blw_tween_pool* pool, blw_tween tween, blw_error* error) {
    uint32_t root;
    BLWI_TRY(blwi_tween_find_playable(pool, tween, &root, error));
    blwi_tween* record = &pool->tweens[root];
    /* Whole lengths are dropped, or steps longer than the record would run up a debt without end. */
    const blw_time length = record->timing.length;
    blwi_tween_jump(pool, root, length > 0 ? record->leftover % length : 0, -1);
    if (record->first_deferred != BLW_NONE) {
        blwi_claims_free(pool, root);
        blwi_layers_settle(pool, root);
        blwi_tween_defer(pool, root);
    }
    if (record->reversed || record->first_deferred != BLW_NONE) {
        record->reversed = false;
        blwi_rows_invalidate(pool, root, 0, record->row_count);
    }
    forget_settled_offsets(pool, record);
    blwi_tween_run(pool, root);
    return BLW_OK;
}

blw_result blw_tween_seek(blw_tween_pool* pool, blw_tween tween, blw_time time, blw_error* error) {
    uint32_t root;
    BLWI_TRY(blwi_tween_find_playable(pool, tween, &root, error));
    const blw_time length = pool->tweens[root].timing.length;
    const blw_time early = time < length ? time : length;
    const blw_time clamped = early > 0 ? early : 0;
    blwi_tween_capture(pool, root);
    blwi_tween_jump(pool, root, clamped, clamped > 0 ? clamped : -1);
    blwi_tween_evaluate_sought(pool, root, clamped);
    blwi_tween_schedule(pool, root);
    return BLW_OK;
}

blw_result blw_tween_set_speed(blw_tween_pool* pool, blw_tween tween, float speed, blw_error* error) {
    uint32_t root;
    BLWI_TRY(blwi_tween_find_root(pool, tween, "tween", &root, error));
    BLWI_TRY(blwi_speed_check(speed, "speed", error));
    if (speed != pool->tweens[root].timing.speed) {
        blwi_tween_set_time(pool, root, blwi_tween_time(pool, root));
        pool->tweens[root].timing.speed = speed > 0.0f ? speed : 0.0f;
        blwi_root_follow_speed(pool, root);
        blwi_tween_schedule(pool, root);
    }
    return BLW_OK;
}

static bool change_state(blw_tween_pool* pool, blw_tween tween, blw_player_state from, blw_player_state to) {
    uint32_t root;
    if (blwi_tween_find_root(pool, tween, "tween", &root, NULL) != BLW_OK || pool->tweens[root].state != from) {
        return false;
    }
    pool->tweens[root].state = (unsigned)to & 7U;
    blwi_root_follow_state(pool, root);
    return true;
}

bool blw_tween_pause(blw_tween_pool* pool, blw_tween tween) {
    return change_state(pool, tween, BLW_PLAYER_RUNNING, BLW_PLAYER_PAUSED);
}

bool blw_tween_resume(blw_tween_pool* pool, blw_tween tween) {
    return change_state(pool, tween, BLW_PLAYER_PAUSED, BLW_PLAYER_RUNNING);
}

blw_player_state blw_tween_state(const blw_tween_pool* pool, blw_tween tween) {
    const uint32_t slot = blwi_pool_find(&pool->handles, tween.id);
    return slot != BLW_NONE ? (blw_player_state)pool->tweens[blwi_tween_root(pool, slot)].state : BLW_PLAYER_NONE;
}

blw_time blw_tween_time(const blw_tween_pool* pool, blw_tween tween) {
    const uint32_t slot = blwi_pool_find(&pool->handles, tween.id);
    if (slot == BLW_NONE) {
        return 0;
    }
    blwi_span span;
    blwi_span_find(pool, slot, blwi_tween_time(pool, blwi_tween_root(pool, slot)), &span);
    return span.time > 0 ? span.time : 0;
}

blw_time blw_tween_length(const blw_tween_pool* pool, blw_tween tween) {
    const uint32_t slot = blwi_pool_find(&pool->handles, tween.id);
    return slot != BLW_NONE ? pool->tweens[slot].timing.length : 0;
}

float blw_tween_speed(const blw_tween_pool* pool, blw_tween tween) {
    const uint32_t slot = blwi_pool_find(&pool->handles, tween.id);
    return slot != BLW_NONE ? pool->tweens[slot].timing.speed : 0.0f;
}

bool blw_tween_is_reversed(const blw_tween_pool* pool, blw_tween tween) {
    const uint32_t slot = blwi_pool_find(&pool->handles, tween.id);
    return slot != BLW_NONE && pool->tweens[blwi_tween_root(pool, slot)].reversed;
}
