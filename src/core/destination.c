#include "core/destination.h"

#include "core/error.h"

blw_destination blw_address(void* address) {
    return (blw_destination){.data = address};
}

blw_destination blw_resolved(blw_resolver* resolve, void* column, uint64_t key) {
    /* Without its resolver, the column must not pass for the value's own address. */
    return (blw_destination){.data = resolve != NULL ? column : NULL, .resolve = resolve, .key = key};
}

blw_result blwi_destination_check(blw_destination destination, size_t alignment, blw_error* error) {
    if (destination.resolve == NULL) {
        BLWI_REQUIRE(destination.data != NULL, error, "destination has neither an address nor a resolver");
        BLWI_REQUIRE((uintptr_t)destination.data % alignment == 0, error, "destination is not aligned to %zu bytes",
                     alignment);
    }
    return BLW_OK;
}
