/* An allocator that counts, and can fail on demand. */
#ifndef TESTS_SUPPORT_HEAP_H
#define TESTS_SUPPORT_HEAP_H

#include "billow/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct test_heap {
    size_t calls;   /* Allocations asked for. */
    size_t fail_at; /* The one to refuse, counted from 1. 0 refuses none. */
    size_t live_blocks;
    size_t live_bytes;
    size_t peak_bytes;
} test_heap;

/* A context that allocates from the heap. Fresh memory holds rubbish. */
blw_context test_heap_context(test_heap* heap);

/* Builds something in the context and destroys it again, whether or not that went well. */
typedef blw_result test_build(const blw_context* context, void* user, blw_error* error);

/* Refuses each of the build's allocations in turn. Each time it must report BLW_ERROR_MEMORY and leak nothing. */
void assert_survives_every_failed_allocation(test_build* build, void* user);

#ifdef __cplusplus
}
#endif

#endif
