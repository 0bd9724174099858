/* The one handle pool. It hands out slot indices in constant time; the owner keeps the slots' data.
 *
 * A handle has the slot in its low 32 bits and the slot's generation in its high ones. A generation is odd while
 * the slot is taken, so 0 is never a live handle.
 *
 * A slot is taken, on the free list, or blank. The first two are in use. A blank slot has no state, so snapshots and
 * hashes leave it out: it has never been taken, or blwi_pool_trim has forgotten it.
 *
 * A trim changes which slots are handed out later. Where that would show in results, the owner sets `keeps_free_list`
 * and never trims. Only the taken slots are then in use, and a snapshot has the free ones' links, but not their rows.
 */
#ifndef BLWI_CORE_POOL_H
#define BLWI_CORE_POOL_H

#include "core/context.h"
#include "core/snapshot.h"

enum {
    BLWI_POOL_WORD_BITS = 64,

    /* So many idle slots cost too little to be worth forgetting. */
    BLWI_POOL_SLACK = 1024
};

typedef struct blwi_pool_slot {
    uint32_t generation;
    uint32_t next_free;
} blwi_pool_slot;

typedef struct blwi_pool {
    blwi_pool_slot* slots;
    uint64_t* in_use; /* A bit for each slot. */
    uint32_t capacity;
    uint32_t touched; /* Every slot from here on is blank. In a pool that is never trimmed, no other is. */
    uint32_t live;
    uint32_t free_count;
    uint32_t first_free;
    uint32_t first_blank;      /* No slot before this is blank. */
    uint32_t blank_generation; /* Where a blank slot's generations go on from: past those of all forgotten handles. */
    bool keeps_free_list;      /* Set before the first take. */
} blwi_pool;

/* Grows a pool, which starts zeroed. False, with nothing changed, if memory ran out. */
bool blwi_pool_reserve(const blw_context* context, blwi_pool* pool, uint32_t capacity);
void blwi_pool_free(const blw_context* context, blwi_pool* pool);

/* A free slot, or BLW_NONE if the pool is full. */
uint32_t blwi_pool_take(blwi_pool* pool);
void blwi_pool_give_back(blwi_pool* pool, uint32_t slot);

/* Takes a blank slot of the caller's choice. */
void blwi_pool_take_slot(blwi_pool* pool, uint32_t slot);

/* Makes the free slots blank, in time proportional to their number. Their handles stay stale. */
void blwi_pool_trim(blwi_pool* pool);

/* Makes the pool as it was when new, in time proportional to the slots in use. Old handles may then come up again. */
void blwi_pool_clear(blwi_pool* pool);

/* The words of `in_use` for so many slots. */
static inline size_t blwi_pool_words(uint32_t slots) {
    return slots / BLWI_POOL_WORD_BITS + (slots % BLWI_POOL_WORD_BITS != 0 ? 1U : 0U);
}

/* What the next slot holds if the two were taken as often, and given back in a row, upwards or downwards. */
static inline blwi_pool_slot blwi_pool_successor(blwi_pool_slot slot) {
    return (blwi_pool_slot){slot.generation, slot.next_free + 1};
}

/* Whether so many idle slots, beside so many live ones, are what a burst has left behind. */
static inline bool blwi_pool_is_excess(uint32_t idle, uint32_t live) {
    return idle > BLWI_POOL_SLACK && idle > live;
}

/* The first slot in use from this one on, or BLW_NONE. */
uint32_t blwi_pool_next(const blwi_pool* pool, uint32_t slot);

void blwi_pool_walk(blwi_snapshot* snapshot, blwi_pool* pool);

/* After blwi_pool_walk: walks the owner's rows for the slots in use. */
void blwi_pool_walk_rows(blwi_snapshot* snapshot, const blwi_pool* pool, void* rows, size_t row_size);

uint64_t blwi_pool_hash(uint64_t seed, const blwi_pool* pool);

static inline bool blwi_pool_is_taken(const blwi_pool* pool, uint32_t slot) {
    return slot < pool->touched && (pool->slots[slot].generation & 1U) != 0;
}

/* Moves `slot` on to the first taken one, which may be itself. False if there is none. */
static inline bool blwi_pool_seek(const blwi_pool* pool, uint32_t* slot) {
    while (!blwi_pool_is_taken(pool, *slot) && *slot != BLW_NONE) {
        *slot = blwi_pool_next(pool, *slot + 1);
    }
    return *slot != BLW_NONE;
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
