/* Moving a root on by one step, through its callbacks to its completion. */
#include "core/error.h"
#include "tween/pool.h"

static bool is_alive(const blw_tween_pool* pool, blw_tween tween) {
    return blwi_pool_find(&pool->handles, tween.id) != BLW_NONE;
}

/* Visits each callback up to `time`, where the root's clock already stands. False if one cut the advance short. */
static bool pass_callbacks(blw_tween_pool* pool, uint32_t root, blw_time time) {
    blwi_tween* tween = &pool->tweens[root];
    const blw_time offset = tween->offset;
    const blw_time clock = pool->glides[root].clock;
    const float speed = tween->timing.speed;
    while (tween->next_callback <= time && tween->next_callback != BLWI_NEVER) {
        const blw_time due = tween->next_callback;
        tween->next_callback = blwi_callbacks_next(pool, root, due);
        blwi_tween_set_time(pool, root, due);
        blwi_tween_evaluate(pool, root, due, false);
        if (!blwi_callbacks_fire(pool, root, due) || tween->state != BLW_PLAYER_RUNNING) {
            return false;
        }
    }
    /* A speed that a callback has set applies from the end of this step. */
    const bool same_speed = tween->timing.speed == speed;
    tween->offset = same_speed ? offset : time;
    pool->glides[root].clock = same_speed ? clock : 0;
    return true;
}

static void finish(blw_tween_pool* pool, uint32_t root, blw_time leftover) {
    blwi_tween* tween = &pool->tweens[root];
    const blw_tween handle = blwi_tween_handle(pool, root);
    BLWI_ASSERT(leftover >= 0);
    blwi_tween_set_time(pool, root, tween->timing.length);
    tween->state = BLW_PLAYER_FINISHED;
    if (tween->callback != NULL) {
        tween->leftover = leftover;
        blwi_tween_call(pool, tween, handle);
    }
    if (is_alive(pool, handle)) {
        tween->leftover = 0;
        if (tween->auto_release && tween->state == BLW_PLAYER_FINISHED) {
            blw_tween_release(pool, handle);
        }
    }
}

static void advance_running(blw_tween_pool* pool, uint32_t root, blw_time step) {
    const blwi_tween* tween = &pool->tweens[root];
    const blw_time length = tween->timing.length;
    BLWI_ASSERT(step >= 0 && tween->captured && tween->state == BLW_PLAYER_RUNNING);
    blwi_tween_disturb(pool, root);
    pool->glides[root].clock = blwi_ticks_add(pool->glides[root].clock, step);
    const blw_time time = blwi_tween_time(pool, root);
    if (tween->next_callback <= time && !pass_callbacks(pool, root, time)) {
        return;
    }
    blwi_tween_evaluate(pool, root, time < length ? time : length, false);
    if (time >= length && length != BLWI_NEVER) {
        finish(pool, root, time - length);
    }
}

static blw_player_state advance(blw_tween_pool* pool, uint32_t root, blw_time step) {
    blwi_tween* tween = &pool->tweens[root];
    if (tween->state == BLW_PLAYER_RUNNING && !tween->advancing) {
        const blw_tween handle = blwi_tween_handle(pool, root);
        tween->advancing = true;
        advance_running(pool, root, step);
        if (!is_alive(pool, handle)) {
            return BLW_PLAYER_NONE;
        }
        tween->advancing = false;
    }
    return (blw_player_state)tween->state;
}

blw_result blw_tween_advance(blw_tween_pool* pool, blw_tween tween, blw_time step, blw_error* error) {
    uint32_t root;
    BLWI_TRY(blwi_tween_find_root(pool, tween, "tween", &root, error));
    BLWI_REQUIRE(step >= 0, error, "step is negative");
    if (pool->tweens[root].advancing) {
        return BLWI_FAIL(error, BLW_ERROR_STATE, "a tween cannot be advanced from inside its own advance");
    }
    advance(pool, root, step);
    return BLW_OK;
}

static blw_player_state advance_player(blw_player player, blw_time step) {
    uint32_t root;
    if (blwi_tween_find_root(player.object, (blw_tween){player.id}, "player", &root, NULL) != BLW_OK) {
        return BLW_PLAYER_NONE;
    }
    return advance(player.object, root, step > 0 ? step : 0);
}

const blw_player_type blwi_tween_player_type = {.advance = advance_player};

blw_player blw_tween_player(blw_tween_pool* pool, blw_tween tween) {
    return pool != NULL ? (blw_player){&blwi_tween_player_type, pool, tween.id} : (blw_player){0};
}
