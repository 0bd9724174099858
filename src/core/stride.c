#include "core/stride.h"

#include "core/error.h"

blw_result blwi_strided_check(blwi_strided array, size_t first, size_t count, blw_error* error) {
    if (count == 0) {
        return BLW_OK;
    }
    BLWI_REQUIRE(array.data != NULL, error, "%s is NULL", array.name);
    BLWI_REQUIRE(!array.is_output || array.stride != BLW_SAME, error,
                 "%s is an output, so its stride cannot be BLW_SAME", array.name);
    const size_t step = blwi_stride_bytes(array.stride, array.size);
    BLWI_REQUIRE(step == 0 || step >= array.size, error, "%s has a stride of %zu bytes, less than its %zu-byte element",
                 array.name, step, array.size);
    BLWI_REQUIRE((((uintptr_t)array.data | step) & (array.alignment - 1)) == 0, error,
                 "%s and its stride must be aligned to %zu bytes", array.name, array.alignment);
    /* Small numbers need no division, which would cost a call for one entity more than its sampling. */
    const bool is_small = (first | count | step) >> (sizeof(size_t) * 4 - 1) == 0;
    BLWI_REQUIRE(count <= SIZE_MAX - first && (is_small || step == 0 || first + count <= (size_t)PTRDIFF_MAX / step),
                 error, "%s: %zu elements from %zu, at a stride of %zu bytes, do not fit in memory", array.name, count,
                 first, step);
    return BLW_OK;
}

/* Whether any is past `last`. The inner loop has a fixed length, so that compilers make vector code of it. */
static bool has_index_past(const uint32_t* indices, size_t count, uint32_t last) {
    enum {
        STEP = 16
    };
    uint32_t past = 0;
    size_t i = 0;
    for (; i + STEP <= count; i += STEP) {
        for (size_t lane = 0; lane < STEP; lane++) {
            past |= indices[i + lane] > last;
        }
    }
    for (; i < count; i++) {
        past |= indices[i] > last;
    }
    return past != 0;
}

blw_result blwi_indices_check(const char* owner, const uint32_t* indices, size_t first, size_t count,
                              size_t entity_count, blw_error* error) {
    if (indices == NULL || count == 0) {
        return BLW_OK;
    }
    BLWI_REQUIRE(entity_count > 0, error, "%s.indices needs %s.entity_count, the length of the arrays", owner, owner);
    const blwi_strided list = {"indices", indices, 0, sizeof *indices, _Alignof(uint32_t), false};
    BLWI_TRY_IN(blwi_strided_check(list, first, count, error), error, "%s", owner);
    if (entity_count - 1 >= UINT32_MAX || !has_index_past(indices + first, count, (uint32_t)(entity_count - 1))) {
        return BLW_OK;
    }
    size_t place = first;
    while (indices[place] < entity_count) {
        place++;
    }
    return BLWI_FAIL(error, BLW_ERROR_ARGUMENT, "%s.indices[%zu] is %u, and %s.entity_count is %zu", owner, place,
                     indices[place], owner, entity_count);
}
