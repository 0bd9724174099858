/* The one handle pool. It hands out slot indices in constant time; the owner keeps the slots' data.
 *
 * A handle has the slot in its low 32 bits and the slot's generation in its high ones. A generation is odd while
 * the slot is taken, so 0 is never a live handle. */
#ifndef BLWI_CORE_POOL_H
#define BLWI_CORE_POOL_H

#include "core/context.h"
#include "core/snapshot.h"

typedef struct blwi_pool_slot {
    uint32_t generation;
    uint32_t next_free;
} blwi_pool_slot;

typedef struct blwi_pool {
    blwi_pool_slot* slots;
    uint32_t capacity;
    uint32_t touched; /* No slot from here on has been taken yet, so a snapshot can leave them out. */
    uint32_t live;
    uint32_t free_count;
    uint32_t first_free;
} blwi_pool;

/* Grows a pool, which starts zeroed. False, with nothing changed, if memory ran out. */
bool blwi_pool_reserve(const blw_context* context, blwi_pool* pool, uint32_t capacity);
void blwi_pool_free(const blw_context* context, blwi_pool* pool);

/* A free slot, or BLW_NONE if the pool is full. */
uint32_t blwi_pool_take(blwi_pool* pool);
void blwi_pool_give_back(blwi_pool* pool, uint32_t slot);

void blwi_pool_walk(blwi_snapshot* snapshot, blwi_pool* pool);
uint64_t blwi_pool_hash(uint64_t seed, const blwi_pool* pool);

static inline bool blwi_pool_is_taken(const blwi_pool* pool, uint32_t slot) {
    return slot < pool->touched && (pool->slots[slot].generation & 1U) != 0;
}

static inline uint64_t blwi_pool_handle(const blwi_pool* pool, uint32_t slot) {
    return (uint64_t)pool->slots[slot].generation << 32 | slot;
}

/* The handle's slot, or BLW_NONE if the handle is stale. */
static inline uint32_t blwi_pool_find(const blwi_pool* pool, uint64_t handle) {
    const uint32_t slot = (uint32_t)handle;
    return blwi_pool_is_taken(pool, slot) && blwi_pool_handle(pool, slot) == handle ? slot : BLW_NONE;
}

#endif
