/* Moving one root on by a step, through its callbacks to its end. */
#include "core/error.h"
#include "tween/pool.h"

typedef struct advancing {
    blw_tween_pool* pool;
    uint32_t root;
    blw_time step;
    blw_time driver_step; /* What a tween that is tracked meanwhile will be given. 0 without a driver. */
} advancing;

/* Says when in the step the callbacks that follow are, by how much of the root's time lies beyond them. */
static void set_instant(const advancing* run, blw_time beyond, float speed) {
    const blw_time ticks = speed == 1.0f || speed == 0.0f ? beyond : blwi_ticks_round((double)beyond / (double)speed);
    run->pool->chain_bias = (ticks < run->step ? ticks : run->step) - run->driver_step;
}

static bool end_if_lost(blw_tween_pool* pool, uint32_t root) {
    const blwi_tween* tween = &pool->tweens[root];
    if (!blwi_tween_is_lost(tween)) {
        return false;
    }
    blwi_tween_end(pool, root, tween->last_was_gone ? BLW_TWEEN_GONE : BLW_TWEEN_REPLACED);
    return true;
}

/* Visits each callback up to `time`, where the root's clock already stands. False if one cut the advance short. */
static bool pass_callbacks(const advancing* run, blw_time time) {
    blw_tween_pool* pool = run->pool;
    const uint32_t root = run->root;
    blwi_tween* tween = &pool->tweens[root];
    const blw_time offset = tween->offset;
    const blw_time clock = blwi_tween_clock(pool, root);
    const float speed = tween->timing.speed;
    uint32_t moves = 0;
    for (bool is_first = true; tween->next_callback <= time && tween->next_callback != BLWI_NEVER; is_first = false) {
        const blw_time due = tween->next_callback;
        blwi_tween_set_time(pool, root, due);
        blwi_tween_evaluate_changes(pool, root, due, is_first, &moves);
        set_instant(run, time - due, speed);
        if (end_if_lost(pool, root) || !blwi_callbacks_fire(pool, root, due)) {
            return false;
        }
        tween->next_callback = blwi_callbacks_next(pool, root, due);
        if (tween->state != BLW_PLAYER_RUNNING) {
            return false;
        }
    }
    /* A speed that a callback has set applies from the end of this step. */
    const bool same_speed = tween->timing.speed == speed;
    tween->offset = same_speed ? offset : time;
    blwi_tween_set_clock(pool, root, same_speed ? clock : 0);
    return true;
}

static void finish(const advancing* run, blw_time time, blw_time beyond) {
    blw_tween_pool* pool = run->pool;
    blwi_tween* tween = &pool->tweens[run->root];
    BLWI_ASSERT(beyond >= 0);
    blwi_tween_set_time(pool, run->root, time);
    blwi_tween_evaluate(pool, run->root, time);
    set_instant(run, beyond, tween->timing.speed);
    if (!end_if_lost(pool, run->root)) {
        tween->leftover = beyond;
        blwi_tween_end(pool, run->root, tween->reversed ? BLW_TWEEN_REWOUND : BLW_TWEEN_COMPLETED);
    }
}

static void advance_running(const advancing* run) {
    blw_tween_pool* pool = run->pool;
    const uint32_t root = run->root;
    const blwi_tween* tween = &pool->tweens[root];
    const blwi_timing* timing = &tween->timing;
    BLWI_ASSERT(run->step >= 0 && tween->has_lanes && tween->state == BLW_PLAYER_RUNNING);
    pool->chain_bias = run->step - run->driver_step;
    if (end_if_lost(pool, root)) {
        return;
    }
    blwi_tween_set_clock(pool, root, blwi_ticks_add(blwi_tween_clock(pool, root), run->step));
    const blw_time time = blwi_tween_time(pool, root);
    if (!tween->reversed && tween->next_callback <= time && !pass_callbacks(run, time)) {
        return;
    }
    if (tween->reversed && time <= timing->delay) {
        finish(run, 0, blwi_ticks_subtract(timing->delay, time));
    } else if (!tween->reversed && time >= timing->length && timing->length != BLWI_NEVER) {
        finish(run, timing->length, time - timing->length);
    } else {
        blwi_tween_schedule_within(pool, root, blwi_tween_evaluate(pool, root, time));
    }
}

static blw_player_state advance(blw_tween_pool* pool, uint32_t root, blw_time step, bool by_driver) {
    blwi_tween* tween = &pool->tweens[root];
    if (tween->state != BLW_PLAYER_RUNNING || tween->advancing || pool->doomed) {
        return (blw_player_state)tween->state;
    }
    const blw_tween handle = blwi_tween_handle(pool, root);
    const blw_time outer_bias = pool->chain_bias;
    advancing run = {pool, root, step, by_driver ? step : 0};
    if (blwi_tween_extras_of(pool, root)->step_bias != 0) {
        const blw_time biased = blwi_ticks_add(step, pool->extras[root].step_bias);
        run.step = biased > 0 ? biased : 0;
        pool->extras[root].step_bias = 0;
    }
    tween->advancing = true;
    advance_running(&run);
    pool->chain_bias = outer_bias;
    if (!blwi_tween_exists(pool, handle)) {
        return blwi_tween_pool_leave(pool) ? BLW_PLAYER_DESTROYED : BLW_PLAYER_NONE;
    }
    tween->advancing = false;
    return (blw_player_state)tween->state;
}

static blw_result check_not_advancing(const blwi_tween* root, blw_error* error) {
    return root->advancing ? BLWI_FAIL(error, BLW_ERROR_STATE, "a tween cannot be advanced from inside its own advance")
                           : BLW_OK;
}

blw_result blw_tween_advance(blw_tween_pool* pool, blw_tween tween, blw_time step, blw_error* error) {
    uint32_t root;
    BLWI_TRY(blwi_tween_find_root(pool, tween, "tween", &root, error));
    BLWI_REQUIRE(step >= 0, error, "step is negative");
    BLWI_TRY(check_not_advancing(&pool->tweens[root], error));
    advance(pool, root, step, false);
    return BLW_OK;
}

blw_result blw_tween_complete(blw_tween_pool* pool, blw_tween tween, blw_error* error) {
    uint32_t root;
    BLWI_TRY(blwi_tween_find_playable(pool, tween, &root, error));
    blwi_tween* record = &pool->tweens[root];
    if (record->state == BLW_PLAYER_FINISHED || record->state == BLW_PLAYER_STOPPED) {
        return BLW_OK;
    }
    BLWI_TRY(check_not_advancing(record, error));
    if (record->timing.length == BLWI_NEVER && !record->reversed) {
        return BLWI_FAIL(error, BLW_ERROR_STATE, "tween is endless, so it has no end to go to");
    }
    if (record->state == BLW_PLAYER_IDLE) {
        blwi_tween_run(pool, root);
    }
    blw_tween_resume(pool, tween);
    blwi_tween_set_time(pool, root, record->reversed ? 0 : record->timing.length);
    advance(pool, root, 0, false);
    return BLW_OK;
}

static blw_player_state advance_player(blw_player player, blw_time step) {
    blw_tween_pool* pool = player.object;
    const uint32_t root = blwi_pool_find(&pool->handles, player.id);
    if (root == BLW_NONE || pool->tweens[root].parent != BLW_NONE) {
        return BLW_PLAYER_NONE;
    }
    return advance(pool, root, step > 0 ? step : 0, true);
}

/* A tween is saved with its pool. */
static size_t no_snapshot_size(blw_player player) {
    (void)player;
    return 0;
}

static void save_nothing(blw_player player, void* buffer, size_t size) {
    (void)player;
    (void)buffer;
    (void)size;
}

static void restore_nothing(blw_player player, const void* buffer, size_t size) {
    (void)player;
    (void)buffer;
    (void)size;
}

const blw_player_type* blwi_tween_player_type(void) {
    static const blw_player_type type = {.advance = advance_player,
                                         .snapshot_size = no_snapshot_size,
                                         .save = save_nothing,
                                         .restore = restore_nothing,
                                         .advance_many = blwi_tween_advance_many};
    return &type;
}

blw_player blw_tween_player(blw_tween_pool* pool, blw_tween tween) {
    return pool != NULL ? (blw_player){blwi_tween_player_type(), pool, tween.id} : (blw_player){0};
}
