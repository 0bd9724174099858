#include "core/array.h"

#include "core/assert.h"

#include <string.h>

bool blwi_array_grow(const blw_context* context, void* items, size_t* capacity, size_t count, size_t extra,
                     size_t item_size) {
    BLWI_ASSERT(count <= *capacity && extra > *capacity - count);
    if (extra > SIZE_MAX / 2 - count) {
        return false;
    }
    const size_t doubled = *capacity < 2 ? 4 : *capacity * 2;
    const size_t wanted = count + extra > doubled ? count + extra : doubled;
    void* grown = blwi_allocate(context, wanted, item_size);
    if (grown == NULL) {
        return false;
    }
    void* old = NULL;
    memcpy(&old, items, sizeof old);
    if (count > 0) {
        memcpy(grown, old, count * item_size);
    }
    blwi_release(context, old);
    memcpy(items, &grown, sizeof grown);
    *capacity = wanted;
    return true;
}
