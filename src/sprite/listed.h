/* Entities that an index list names are copied to packed arrays for the kernels, a short block at a time. */
#ifndef BLWI_SPRITE_LISTED_H
#define BLWI_SPRITE_LISTED_H

#include "core/stride.h"
#include "simd/wrap/kernels.h"

#include <string.h>

enum {
    BLWI_LISTED_BLOCK = BLWI_BLOCK / 2, /* The copies of a whole block would take too much of the stack. */
    BLWI_LISTED_STEP = 8                /* A loop of a fixed length is unrolled. */
};

/* The entities in the next block, with `left` to go. */
static inline size_t blwi_listed_block_count(const uint32_t* indices, size_t left) {
    return indices != NULL && left > BLWI_LISTED_BLOCK ? BLWI_LISTED_BLOCK : blwi_block_count(left);
}

/* `stride` is the caller's. Gives `copies`, or NULL if `array` is. */
static inline void* blwi_gather(const void* array, size_t stride, size_t size, const uint32_t* indices, size_t count,
                                void* copies) {
    if (array == NULL) {
        return NULL;
    }
    const size_t step = blwi_stride_bytes(stride, size);
    size_t i = 0;
    for (; i + BLWI_LISTED_STEP <= count; i += BLWI_LISTED_STEP) {
        for (size_t lane = 0; lane < BLWI_LISTED_STEP; lane++) {
            memcpy((char*)copies + (i + lane) * size, (const char*)array + indices[i + lane] * step, size);
        }
    }
    for (; i < count; i++) {
        memcpy((char*)copies + i * size, (const char*)array + indices[i] * step, size);
    }
    return copies;
}

#endif
