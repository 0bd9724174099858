/* Turning a caller's context into the one that an object keeps, and allocating through it. */
#ifndef BLWI_CORE_CONTEXT_H
#define BLWI_CORE_CONTEXT_H

#include "billow/base.h"
#include "simd/tier.h"

enum {
    BLWI_ALIGNMENT = 64
};

/* Checks `given`, which may be NULL, and names a real backend in `resolved`. */
blw_result blwi_context_resolve(const blw_context* given, blw_context* resolved, blw_error* error);

/* Which build of the kernels a resolved context runs. */
blwi_tier blwi_context_tier(const blw_context* context);

/* Zeroed and aligned to BLWI_ALIGNMENT. NULL only if the allocator fails or the size overflows: an empty array
 * gets a block too. */
void* blwi_allocate(const blw_context* context, size_t count, size_t size);

/* `memory` may be NULL, and `context` may lie inside it. */
void blwi_release(const blw_context* context, void* memory);

#endif
