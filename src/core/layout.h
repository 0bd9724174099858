/* Laying several arrays out in one block. The owner writes one function that takes each part in turn, and runs it
 * twice: on a zeroed layout to measure the block, and then on the block to carve it. */
#ifndef BLWI_CORE_LAYOUT_H
#define BLWI_CORE_LAYOUT_H

#include "core/assert.h"
#include "core/context.h"

/* No memory is this large. A layout that reaches it stays there, so that sizes from a file cannot wrap round. */
#define BLWI_LAYOUT_TOO_LARGE (UINT64_C(1) << 62)

typedef struct blwi_layout {
    unsigned char* block; /* NULL while measuring. */
    uint64_t used;        /* 64 bits on every platform, so that all measure alike. */
} blwi_layout;

/* Takes `count` elements, and pads them to a multiple of `alignment`, which is a power of two. NULL while measuring. */
static inline void* blwi_layout_take_aligned(blwi_layout* layout, uint64_t count, size_t size, size_t alignment) {
    BLWI_ASSERT(size > 0 && alignment > 0 && (alignment & (alignment - 1)) == 0);
    void* part = layout->block != NULL ? layout->block + (size_t)layout->used : NULL;
    const uint64_t end = count < BLWI_LAYOUT_TOO_LARGE / size ? layout->used + count * size : BLWI_LAYOUT_TOO_LARGE;
    layout->used =
        end < BLWI_LAYOUT_TOO_LARGE ? (end + alignment - 1) & ~(uint64_t)(alignment - 1) : BLWI_LAYOUT_TOO_LARGE;
    return part;
}

/* The same, with the next part on a cache line of its own. */
static inline void* blwi_layout_take(blwi_layout* layout, uint64_t count, size_t size) {
    return blwi_layout_take_aligned(layout, count, size, BLWI_ALIGNMENT);
}

/* The bytes taken so far. SIZE_MAX, which no allocation gets, if they do not fit in memory. */
static inline size_t blwi_layout_size(const blwi_layout* layout) {
    return layout->used < BLWI_LAYOUT_TOO_LARGE && layout->used < SIZE_MAX ? (size_t)layout->used : SIZE_MAX;
}

/* Allocates the block that was measured, zeroed, and starts the layout again on it. False if memory ran out. */
static inline bool blwi_layout_allocate(blwi_layout* layout, const blw_context* context) {
    BLWI_ASSERT(layout->block == NULL);
    *layout = (blwi_layout){.block = blwi_allocate(context, blwi_layout_size(layout), 1)};
    return layout->block != NULL;
}

#endif
