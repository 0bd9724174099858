/* Allocations that are freed together. A zeroed list is empty. */
#ifndef BLWI_CORE_BLOCKS_H
#define BLWI_CORE_BLOCKS_H

#include "core/array.h"

typedef BLWI_ARRAY(void*) blwi_blocks;

/* As blwi_allocate. The memory lasts until the list is freed. */
void* blwi_blocks_allocate(const blw_context* context, blwi_blocks* blocks, size_t count, size_t size);

/* Frees every block, and leaves the list empty. */
void blwi_blocks_free(const blw_context* context, blwi_blocks* blocks);

#endif
