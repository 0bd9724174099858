/* The states of a tween, and the calls that move it between them. */
#include "core/error.h"
#include "tween/pool.h"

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

/* BLW_NONE unless the handle is a root's. */
static uint32_t root_slot(const blw_tween_pool* pool, blw_tween tween) {
    uint32_t slot;
    return blwi_tween_find_root(pool, tween, "tween", &slot, NULL) == BLW_OK ? slot : BLW_NONE;
}

static blw_result find_playable(const blw_tween_pool* pool, blw_tween tween, uint32_t* slot, blw_error* error) {
    BLWI_TRY(blwi_tween_find_root(pool, tween, "tween", slot, error));
    const blwi_timing* timing = &pool->tweens[*slot].timing;
    if (timing->plays == 0 && timing->duration == 0) {
        return BLWI_FAIL(error, BLW_ERROR_STATE, "the sequence takes no time, so its plays cannot be endless");
    }
    return BLW_OK;
}

static void run(blw_tween_pool* pool, uint32_t root) {
    blwi_tween_capture(pool, root);
    blwi_claims_take(pool, root);
    pool->tweens[root].state = BLW_PLAYER_RUNNING;
}

/* The callbacks up to `fired` count as fired. */
static void jump(blw_tween_pool* pool, uint32_t root, blw_time time, blw_time fired) {
    blwi_tween_set_time(pool, root, time);
    pool->tweens[root].next_callback = blwi_callbacks_next(pool, root, fired);
    pool->tweens[root].revision++;
}

blw_result blw_tween_play(blw_tween_pool* pool, blw_tween tween, blw_error* error) {
    uint32_t root;
    BLWI_TRY(find_playable(pool, tween, &root, error));
    if (pool->tweens[root].state == BLW_PLAYER_IDLE) {
        run(pool, root);
    }
    return BLW_OK;
}

blw_result blw_tween_restart(blw_tween_pool* pool, blw_tween tween, blw_error* error) {
    uint32_t root;
    BLWI_TRY(find_playable(pool, tween, &root, error));
    run(pool, root);
    /* Whole lengths are dropped, or steps longer than the tween would run up a debt without end. */
    const blw_time length = pool->tweens[root].timing.length;
    jump(pool, root, length > 0 ? pool->tweens[root].leftover % length : 0, -1);
    return BLW_OK;
}

blw_result blw_tween_seek(blw_tween_pool* pool, blw_tween tween, blw_time time, blw_error* error) {
    uint32_t root;
    BLWI_TRY(find_playable(pool, tween, &root, error));
    const blw_time length = pool->tweens[root].timing.length;
    const blw_time early = time < length ? time : length;
    const blw_time clamped = early > 0 ? early : 0;
    blwi_tween_capture(pool, root);
    jump(pool, root, clamped, clamped > 0 ? clamped : -1);
    blwi_tween_evaluate(pool, root, clamped, true);
    return BLW_OK;
}

blw_result blw_tween_set_speed(blw_tween_pool* pool, blw_tween tween, float speed, blw_error* error) {
    uint32_t root;
    BLWI_TRY(blwi_tween_find_root(pool, tween, "tween", &root, error));
    BLWI_TRY(blwi_speed_check(speed, "speed", error));
    if (speed != pool->tweens[root].timing.speed) {
        blwi_tween_set_time(pool, root, blwi_tween_time(pool, root));
        pool->tweens[root].timing.speed = speed > 0.0f ? speed : 0.0f;
    }
    return BLW_OK;
}

static bool change_state(blw_tween_pool* pool, blw_tween tween, blw_player_state from, blw_player_state to) {
    const uint32_t root = root_slot(pool, tween);
    if (root == BLW_NONE || pool->tweens[root].state != from) {
        return false;
    }
    pool->tweens[root].state = (uint8_t)to;
    blwi_tween_disturb(pool, root);
    return true;
}

bool blw_tween_pause(blw_tween_pool* pool, blw_tween tween) {
    return change_state(pool, tween, BLW_PLAYER_RUNNING, BLW_PLAYER_PAUSED);
}

bool blw_tween_resume(blw_tween_pool* pool, blw_tween tween) {
    return change_state(pool, tween, BLW_PLAYER_PAUSED, BLW_PLAYER_RUNNING);
}

bool blw_tween_stop(blw_tween_pool* pool, blw_tween tween) {
    const uint32_t root = root_slot(pool, tween);
    if (root == BLW_NONE || pool->tweens[root].state == BLW_PLAYER_STOPPED) {
        return false;
    }
    if (pool->tweens[root].auto_release) {
        return blw_tween_release(pool, tween);
    }
    blwi_claims_free(pool, root);
    blwi_tween_disturb(pool, root);
    pool->tweens[root].state = BLW_PLAYER_STOPPED;
    pool->tweens[root].revision++;
    return true;
}

bool blw_tween_release(blw_tween_pool* pool, blw_tween tween) {
    const uint32_t root = root_slot(pool, tween);
    if (root == BLW_NONE) {
        return false;
    }
    blwi_claims_free(pool, root);
    blwi_tween_give_back(pool, root);
    return true;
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
    const blw_time time = blwi_tween_own_time(pool, slot, blwi_tween_time(pool, blwi_tween_root(pool, slot)));
    return time > 0 ? time : 0;
}

blw_time blw_tween_length(const blw_tween_pool* pool, blw_tween tween) {
    const uint32_t slot = blwi_pool_find(&pool->handles, tween.id);
    return slot != BLW_NONE ? pool->tweens[slot].timing.length : 0;
}

float blw_tween_speed(const blw_tween_pool* pool, blw_tween tween) {
    const uint32_t slot = blwi_pool_find(&pool->handles, tween.id);
    return slot != BLW_NONE ? pool->tweens[slot].timing.speed : 0.0f;
}
