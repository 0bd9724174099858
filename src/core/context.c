#include "core/context.h"

#include "core/assert.h"
#include "core/error.h"

#include <stdlib.h>
#include <string.h>

blw_result blwi_context_resolve(const blw_context* given, blw_context* resolved, blw_error* error) {
    blw_context context = given != NULL ? *given : (blw_context){0};
    BLWI_REQUIRE((context.allocator.allocate == NULL) == (context.allocator.release == NULL), error,
                 "context.allocator needs both allocate and release, or neither");
    BLWI_REQUIRE(blw_backend_name(context.backend) != NULL, error, "context.backend is %d, which is no backend",
                 (int)context.backend);
    if (context.backend == BLW_BACKEND_BEST) {
        context.backend = blw_backend_best();
    } else if (!blw_backend_is_available(context.backend)) {
        return BLWI_FAIL(error, BLW_ERROR_UNSUPPORTED, "the %s backend does not run on this CPU; its best is %s",
                         blw_backend_name(context.backend), blw_backend_name(blw_backend_best()));
    }
    *resolved = context;
    return BLW_OK;
}

blwi_tier blwi_context_tier(const blw_context* context) {
    /* There is no default, so that the compiler asks for a new backend's tier. */
    switch (context->backend) {
    case BLW_BACKEND_AVX512:
        return BLWI_TIER_AVX512;
    case BLW_BACKEND_AVX2:
        return BLWI_TIER_AVX2;
    case BLW_BACKEND_SSE2:
    case BLW_BACKEND_NEON:
    case BLW_BACKEND_WASM128:
        return BLWI_TIER_V128;
    case BLW_BACKEND_SCALAR:
    case BLW_BACKEND_BEST:
        break;
    }
    BLWI_ASSERT(context->backend == BLW_BACKEND_SCALAR);
    return BLWI_TIER_SCALAR;
}

/* Not every C runtime has aligned_alloc. The byte before the block says how far back malloc's pointer is. */
static void* aligned_malloc(size_t size) {
    unsigned char* raw = malloc(size + BLWI_ALIGNMENT);
    if (raw == NULL) {
        return NULL;
    }
    const size_t skipped = BLWI_ALIGNMENT - (uintptr_t)raw % BLWI_ALIGNMENT;
    raw[skipped - 1] = (unsigned char)skipped;
    return raw + skipped;
}

static void aligned_free(unsigned char* memory) {
    free(memory - memory[-1]);
}

static bool has_own_allocator(const blw_context* context) {
    return context->allocator.allocate != NULL && context->allocator.release != NULL;
}

void* blwi_allocate(const blw_context* context, size_t count, size_t size) {
    if (size != 0 && count > (size_t)PTRDIFF_MAX / size) {
        return NULL;
    }
    const size_t bytes = count * size > 0 ? count * size : 1;
    void* memory = has_own_allocator(context)
                       ? context->allocator.allocate(bytes, BLWI_ALIGNMENT, context->allocator.user)
                       : aligned_malloc(bytes);
    return memory != NULL ? memset(memory, 0, bytes) : NULL;
}

void blwi_release(const blw_context* context, void* memory) {
    if (memory == NULL) {
        return;
    }
    if (has_own_allocator(context)) {
        context->allocator.release(memory, context->allocator.user);
    } else {
        aligned_free(memory);
    }
}
