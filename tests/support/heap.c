#include "support/heap.h"

#include "support/test.h"

/* Each block is preceded by its size, in a header that keeps the alignment. */
enum {
    HEADER = 64
};

static void* allocate(size_t size, size_t alignment, void* user) {
    test_heap* heap = user;
    assert_true(size > 0 && alignment <= HEADER);
    void* block = NULL;
    if (++heap->calls == heap->fail_at || posix_memalign(&block, HEADER, HEADER + size) != 0) {
        return NULL;
    }
    memcpy(block, &size, sizeof size);
    heap->live_blocks++;
    heap->live_bytes += size;
    heap->peak_bytes = heap->live_bytes > heap->peak_bytes ? heap->live_bytes : heap->peak_bytes;
    return memset((char*)block + HEADER, 0xCD, size);
}

static void release(void* memory, void* user) {
    test_heap* heap = user;
    void* block = (char*)memory - HEADER;
    size_t size = 0;
    memcpy(&size, block, sizeof size);
    heap->live_blocks--;
    heap->live_bytes -= size;
    free(block);
}

blw_context test_heap_context(test_heap* heap) {
    return (blw_context){.allocator = {allocate, release, heap}};
}

void assert_survives_every_failed_allocation(test_build* build, void* user) {
    for (size_t fail_at = 1;; fail_at++) {
        test_heap heap = {.fail_at = fail_at};
        const blw_context context = test_heap_context(&heap);
        blw_error error = {0};
        const blw_result result = build(&context, user, &error);
        if (heap.live_blocks != 0) {
            fail_test("%zu blocks leaked when allocation %zu failed", heap.live_blocks, fail_at);
        }
        if (heap.calls < fail_at) {
            assert_ok(result, error);
            assert_true(heap.calls > 0);
            return;
        }
        assert_fails(result, error, BLW_ERROR_MEMORY, "memory");
    }
}
