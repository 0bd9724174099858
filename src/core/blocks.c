#include "core/blocks.h"

void* blwi_blocks_allocate(const blw_context* context, blwi_blocks* blocks, size_t count, size_t size) {
    void* block = BLWI_ARRAY_RESERVE(context, blocks, 1) ? blwi_allocate(context, count, size) : NULL;
    if (block != NULL) {
        blocks->items[blocks->count++] = block;
    }
    return block;
}

void blwi_blocks_free(const blw_context* context, blwi_blocks* blocks) {
    for (size_t i = 0; i < blocks->count; i++) {
        blwi_release(context, blocks->items[i]);
    }
    BLWI_ARRAY_FREE(context, blocks);
}
