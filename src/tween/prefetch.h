/* The records of a large pool are far from the cache, and lie in no order. An event reads a dozen of them, each found
 * from the last, so they are asked for early. Nothing here changes any result. */
#ifndef BLWI_TWEEN_PREFETCH_H
#define BLWI_TWEEN_PREFETCH_H

#include "core/index.h"

static inline void blwi_prefetch(const void* data, size_t size) {
#ifdef __GNUC__
    for (size_t offset = 0; offset < size; offset += BLWI_ALIGNMENT) {
        __builtin_prefetch((const char*)data + offset);
    }
#else
    (void)data;
    (void)size;
#endif
}

#define BLWI_PREFETCH(element) blwi_prefetch(&(element), sizeof(element))

static inline void blwi_prefetch_bucket(const blwi_index* index, uint32_t hash) {
    BLWI_PREFETCH(index->buckets[hash & index->mask]);
}

#endif
