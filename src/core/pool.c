#include "core/pool.h"

#include "core/assert.h"

#include <string.h>

bool blwi_pool_reserve(const blw_context* context, blwi_pool* pool, uint32_t capacity) {
    if (capacity <= pool->capacity) {
        return true;
    }
    blwi_pool_slot* slots = blwi_allocate(context, capacity, sizeof *slots);
    if (slots == NULL) {
        return false;
    }
    if (pool->touched > 0) {
        memcpy(slots, pool->slots, pool->touched * sizeof *slots);
    }
    blwi_release(context, pool->slots);
    pool->slots = slots;
    pool->capacity = capacity;
    return true;
}

void blwi_pool_free(const blw_context* context, blwi_pool* pool) {
    blwi_release(context, pool->slots);
    *pool = (blwi_pool){0};
}

uint32_t blwi_pool_take(blwi_pool* pool) {
    uint32_t slot = pool->first_free;
    if (pool->free_count > 0) {
        BLWI_ASSERT(slot < pool->touched && !blwi_pool_is_taken(pool, slot));
        pool->first_free = pool->slots[slot].next_free;
        pool->free_count--;
    } else if (pool->touched < pool->capacity) {
        slot = pool->touched++;
        pool->slots[slot] = (blwi_pool_slot){0};
    } else {
        return BLW_NONE;
    }
    pool->slots[slot].generation++;
    pool->live++;
    return slot;
}

void blwi_pool_give_back(blwi_pool* pool, uint32_t slot) {
    BLWI_ASSERT(blwi_pool_is_taken(pool, slot) && pool->live + pool->free_count == pool->touched);
    pool->slots[slot].generation++;
    pool->slots[slot].next_free = pool->first_free;
    pool->first_free = slot;
    pool->free_count++;
    pool->live--;
}

void blwi_pool_walk(blwi_snapshot* snapshot, blwi_pool* pool) {
    BLWI_SNAPSHOT_VALUE(snapshot, pool->touched);
    BLWI_SNAPSHOT_VALUE(snapshot, pool->live);
    BLWI_SNAPSHOT_VALUE(snapshot, pool->free_count);
    BLWI_SNAPSHOT_VALUE(snapshot, pool->first_free);
    blwi_snapshot_field(snapshot, pool->slots, pool->touched * sizeof *pool->slots);
}

uint64_t blwi_pool_hash(uint64_t seed, const blwi_pool* pool) {
    const uint32_t counts[] = {pool->touched, pool->live, pool->first_free};
    return blw_hash(blw_hash(seed, counts, sizeof counts), pool->slots, pool->touched * sizeof *pool->slots);
}
