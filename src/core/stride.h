/* The callers' strided arrays: one check, and one meaning for a stride of 0 or BLW_SAME. */
#ifndef BLWI_CORE_STRIDE_H
#define BLWI_CORE_STRIDE_H

#include "billow/base.h"

typedef struct blwi_strided {
    const char* name; /* The field, for messages. */
    const void* data;
    size_t stride; /* As the caller gave it. */
    size_t size;   /* Of one element. */
    size_t alignment;
    bool is_output;
} blwi_strided;

/* The bytes from one element to the next. */
static inline size_t blwi_stride_bytes(size_t stride, size_t element_size) {
    if (stride == BLW_SAME) {
        return 0;
    }
    return stride != 0 ? stride : element_size;
}

/* Element `index` of an array that has passed blwi_strided_check. As strchr does, it drops the const. */
static inline void* blwi_strided_at(const void* data, size_t stride, size_t element_size, size_t index) {
    return (char*)data + index * blwi_stride_bytes(stride, element_size);
}

/* Checks that elements first to first + count - 1 can be addressed. An empty range needs no data. */
blw_result blwi_strided_check(blwi_strided array, size_t first, size_t count, blw_error* error);

/* Checks places first to first + count - 1 of an index list, which may be NULL. `owner` is its struct, as "batch". */
blw_result blwi_indices_check(const char* owner, const uint32_t* indices, size_t first, size_t count,
                              size_t entity_count, blw_error* error);

/* The elements of the caller's arrays that a call may touch. */
typedef struct blwi_reach {
    size_t first;
    size_t count;
} blwi_reach;

static inline blwi_reach blwi_reach_of(const uint32_t* indices, size_t entity_count, size_t first, size_t count) {
    return indices != NULL && count > 0 ? (blwi_reach){0, entity_count} : (blwi_reach){first, count};
}

#endif
