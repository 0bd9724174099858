/* Finishing, stopping and releasing. */
#include "tween/pool.h"

void blwi_tween_wake(blw_tween_pool* pool, uint32_t root) {
    if (blwi_tween_extras_of(pool, root)->awaited_task != 0) {
        if (pool->waker.scheduler != NULL) {
            pool->waker.wake(pool, root);
        }
        pool->extras[root].awaited_task = 0;
    }
}

static void discard(blw_tween_pool* pool, uint32_t root) {
    blwi_root_give_back_lanes(pool, root);
    blwi_tween_wake(pool, root);
    blwi_owner_remove(pool, root);
    if (pool->tweens[root].kind == BLWI_KIND_TWEEN && !pool->tweens[root].has_additive) {
        blwi_remains_leave(pool, root);
        return;
    }
    blwi_claims_free(pool, root);
    blwi_layers_settle(pool, root);
    blwi_tween_give_back(pool, root);
}

/* False if the tween is gone after that. */
static bool call_back(blw_tween_pool* pool, uint32_t root, blw_tween_end why, bool was_under_way) {
    const blw_tween handle = blwi_tween_handle(pool, root);
    blw_tween_callback* on_complete = why == BLW_TWEEN_COMPLETED ? pool->tweens[root].on_complete : NULL;
    blw_tween_end_callback* on_end = was_under_way ? blwi_tween_extras_of(pool, root)->on_end : NULL;
    void* user = pool->tweens[root].user;
    if (on_complete == NULL && on_end == NULL) {
        return true;
    }
    /* It keeps its lanes meanwhile, and so its place, in case it is restarted. */
    blwi_root_follow_state(pool, root);
    if (on_complete != NULL) {
        blwi_tween_call(pool, on_complete, handle, user);
    }
    if (on_end != NULL && !pool->doomed) {
        pool->callbacks_running++;
        on_end(pool, handle, why, user);
        pool->callbacks_running--;
    }
    return blwi_tween_exists(pool, handle);
}

void blwi_tween_end(blw_tween_pool* pool, uint32_t root, blw_tween_end why) {
    blwi_tween* tween = &pool->tweens[root];
    const bool was_under_way = blwi_tween_is_under_way(tween);
    const bool finishes = why == BLW_TWEEN_COMPLETED || why == BLW_TWEEN_REWOUND;
    tween->state = finishes ? BLW_PLAYER_FINISHED : BLW_PLAYER_STOPPED;
    if (!finishes) {
        tween->revision++;
        blwi_root_give_back_lanes(pool, root);
        blwi_claims_free(pool, root);
    }
    blwi_layers_settle(pool, root);
    if (!call_back(pool, root, why, was_under_way)) {
        return;
    }
    tween->leftover = finishes ? 0 : tween->leftover;
    if (blwi_tween_is_under_way(tween)) {
        return;
    }
    if (tween->auto_release) {
        discard(pool, root);
    } else {
        blwi_root_give_back_lanes(pool, root);
        blwi_tween_wake(pool, root);
    }
}

static bool stop(blw_tween_pool* pool, uint32_t root) {
    if (pool->tweens[root].state == BLW_PLAYER_STOPPED) {
        return false;
    }
    blwi_layers_withdraw_swings(pool, root);
    blwi_tween_end(pool, root, BLW_TWEEN_STOPPED);
    return true;
}

static bool release(blw_tween_pool* pool, uint32_t root) {
    const blw_tween handle = blwi_tween_handle(pool, root);
    if (blwi_tween_is_under_way(&pool->tweens[root]) && blwi_tween_extras_of(pool, root)->on_end != NULL) {
        blwi_tween_end(pool, root, BLW_TWEEN_STOPPED);
    }
    if (blwi_tween_exists(pool, handle)) {
        discard(pool, root);
    }
    return true;
}

typedef bool ending(blw_tween_pool* pool, uint32_t root);

static bool end_one(blw_tween_pool* pool, blw_tween tween, ending* end) {
    if (pool == NULL || !blwi_tween_exists(pool, tween) || pool->tweens[(uint32_t)tween.id].parent != BLW_NONE) {
        return false;
    }
    const bool ended = end(pool, (uint32_t)tween.id);
    blwi_tween_pool_leave(pool);
    return ended;
}

bool blw_tween_stop(blw_tween_pool* pool, blw_tween tween) {
    return end_one(pool, tween, stop);
}

bool blw_tween_release(blw_tween_pool* pool, blw_tween tween) {
    return end_one(pool, tween, release);
}

/* All are marked first, since the callbacks may start others for the same owner. */
static size_t end_ring(blw_tween_pool* pool, uint64_t owner, ending* end) {
    const uint32_t first = blwi_owner_first(pool, owner);
    for (uint32_t root = first; root != BLW_NONE;
         root = pool->extras[root].owned[1] != first ? pool->extras[root].owned[1] : BLW_NONE) {
        pool->tweens[root].marked = true;
    }
    size_t count = 0;
    for (uint32_t root = first; root != BLW_NONE && pool->tweens[root].marked && !pool->doomed;
         root = blwi_owner_first(pool, owner)) {
        pool->tweens[root].marked = false;
        blwi_owner_rotate(pool, root);
        count += end(pool, root);
    }
    return count;
}

static bool is_unowned_root(const blw_tween_pool* pool, uint32_t slot) {
    return pool->tweens[slot].parent == BLW_NONE && blwi_tween_extras_of(pool, slot)->owner == 0;
}

static size_t end_unowned(blw_tween_pool* pool, ending* end) {
    for (uint32_t slot = 0; blwi_pool_seek(&pool->handles, &slot); slot++) {
        if (is_unowned_root(pool, slot)) {
            pool->tweens[slot].marked = true;
        }
    }
    size_t count = 0;
    for (uint32_t slot = 0; blwi_pool_seek(&pool->handles, &slot); slot++) {
        if (!pool->doomed && is_unowned_root(pool, slot) && pool->tweens[slot].marked) {
            pool->tweens[slot].marked = false;
            count += end(pool, slot);
        }
    }
    return count;
}

static size_t end_owner(blw_tween_pool* pool, uint64_t owner, ending* end) {
    if (pool == NULL) {
        return 0;
    }
    const size_t count = owner != 0 ? end_ring(pool, owner, end) : end_unowned(pool, end);
    blwi_tween_pool_leave(pool);
    return count;
}

size_t blw_tween_stop_owner(blw_tween_pool* pool, uint64_t owner) {
    return end_owner(pool, owner, stop);
}

size_t blw_tween_release_owner(blw_tween_pool* pool, uint64_t owner) {
    return end_owner(pool, owner, release);
}
