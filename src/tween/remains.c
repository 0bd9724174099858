/* A plain tween that is released leaves its channels, its claims and its easing behind, until its slot is taken again.
 * The new tween needs the same memory, so a step is spared those cache misses and the start hardly gains any. Claims
 * whose tween is gone count as free, and whatever else could tell the difference clears all remains first. */
#include "tween/pool.h"
#include "tween/prefetch.h"

#include <string.h>

void blwi_remains_leave(blw_tween_pool* pool, uint32_t slot) {
    BLWI_ASSERT(!pool->has_remains[slot]);
    pool->has_remains[slot] = true;
    pool->remains_count++;
    blwi_tween_give_back_slot(&pool->handles, slot);
}

void blwi_remains_clear(blw_tween_pool* pool, uint32_t slot) {
    if (!pool->has_remains[slot]) {
        return;
    }
    BLWI_ASSERT(pool->tweens[slot].kind == BLWI_KIND_TWEEN && !pool->tweens[slot].has_additive);
    pool->has_remains[slot] = false;
    pool->remains_count--;
    blwi_claims_free(pool, slot);
    blwi_tween_give_back_parts(pool, slot);
}

void blwi_remains_clear_all(blw_tween_pool* pool) {
    for (const bool* next = pool->has_remains; pool->remains_count > 0; next++) {
        next = memchr(next, true, pool->handles.capacity - (size_t)(next - pool->has_remains));
        BLWI_ASSERT(next != NULL);
        blwi_remains_clear(pool, (uint32_t)(next - pool->has_remains));
    }
}

void blwi_tween_give_back_parts(blw_tween_pool* pool, uint32_t slot) {
    const blwi_tween* tween = &pool->tweens[slot];
    for (uint32_t i = tween->first_channel; i != BLW_NONE; i = pool->channels[i].next) {
        BLWI_ASSERT(!pool->channels[i].claimed);
        if (pool->channels[i].additive) {
            blwi_layer_leave(pool, i);
        }
        blwi_tween_give_back_slot(&pool->channel_slots, i);
    }
    if (tween->curve != BLW_NONE) {
        BLWI_ASSERT(pool->curves.slots[tween->curve].users > 0);
        pool->curves.slots[tween->curve].users--;
    }
}

static uint32_t first_remaining_channel(const blw_tween_pool* pool, uint32_t slot) {
    return pool->has_remains[slot] ? pool->tweens[slot].first_channel : BLW_NONE;
}

/* Each of the next three slots is one link further on than the one after it. */
void blwi_remains_prefetch(const blw_tween_pool* pool) {
    const blwi_pool* handles = &pool->handles;
    if (handles->free_count < 3) {
        return;
    }
    const uint32_t second = handles->slots[handles->first_free].next_free;
    const uint32_t third = handles->slots[second].next_free;
    BLWI_PREFETCH(handles->slots[third]);
    BLWI_PREFETCH(pool->tweens[third]);
    BLWI_PREFETCH(pool->has_remains[third]);
    BLWI_PREFETCH(pool->lanes.first_of[third]);
    uint32_t index = first_remaining_channel(pool, second);
    if (index != BLW_NONE) {
        BLWI_PREFETCH(pool->channels[index]);
        BLWI_PREFETCH(pool->channel_slots.slots[index]);
        BLWI_PREFETCH(pool->claims.links[index]);
    }
    index = first_remaining_channel(pool, handles->first_free);
    if (index != BLW_NONE) {
        const blwi_tween_channel* channel = &pool->channels[index];
        blwi_prefetch_bucket(&pool->claims, blwi_site_hash(&channel->site));
        BLWI_PREFETCH(pool->channels[channel->next != BLW_NONE ? channel->next : index]);
    }
}
