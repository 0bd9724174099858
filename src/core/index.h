/* A chained hash index over the slots of an array. Its owner hashes and compares the keys. A zeroed one is empty. */
#ifndef BLWI_CORE_INDEX_H
#define BLWI_CORE_INDEX_H

#include "core/context.h"

/* Links are a slot plus one, so that 0 ends a chain and reads back as BLW_NONE. */
typedef struct blwi_index {
    uint32_t* buckets;
    uint32_t* links;
    uint32_t mask;
} blwi_index;

/* For slots below `slot_count`, about `key_count` of them at once. Free it also after a failure. */
bool blwi_index_create(const blw_context* context, blwi_index* index, uint32_t slot_count, uint32_t key_count);
void blwi_index_free(const blw_context* context, blwi_index* index);

/* The slot must be in the index, under this hash. */
void blwi_index_remove(blwi_index* index, uint32_t hash, uint32_t slot);

static inline uint32_t blwi_index_hash(uint64_t a, uint64_t b) {
    uint64_t bits = (a * UINT64_C(0x9E3779B97F4A7C15)) ^ b;
    bits = (bits ^ (bits >> 32)) * UINT64_C(0xD6E8FEB86659FD93);
    return (uint32_t)(bits >> 32);
}

static inline uint32_t blwi_index_first(const blwi_index* index, uint32_t hash) {
    return index->buckets[hash & index->mask] - 1;
}

static inline uint32_t blwi_index_next(const blwi_index* index, uint32_t slot) {
    return index->links[slot] - 1;
}

static inline void blwi_index_insert(blwi_index* index, uint32_t hash, uint32_t slot) {
    index->links[slot] = index->buckets[hash & index->mask];
    index->buckets[hash & index->mask] = slot + 1;
}

/* Drops the hash's whole chain. Done for every key, it empties the index at a cost that the capacity does not set. */
static inline void blwi_index_forget(blwi_index* index, uint32_t hash) {
    index->buckets[hash & index->mask] = 0;
}

#endif
