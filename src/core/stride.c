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
