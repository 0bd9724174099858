/* The capacities of pools and drivers. */
#ifndef BLWI_CORE_CAPACITY_H
#define BLWI_CORE_CAPACITY_H

#include "core/error.h"

enum {
    BLWI_DEFAULT_CAPACITY = 1024,
    BLWI_MAX_CAPACITY = 1 << 24 /* Small multiples of it still fit in 32 bits. */
};

/* Checks a desc's field, and gives a zero one its default. */
static inline blw_result blwi_capacity_resolve(uint32_t* capacity, uint32_t fallback, uint32_t limit, const char* name,
                                               blw_error* error) {
    BLWI_REQUIRE(*capacity <= limit, error, "desc.%s is %u, and may be at most %u", name, (unsigned)*capacity,
                 (unsigned)limit);
    if (*capacity == 0) {
        *capacity = fallback < limit ? fallback : limit;
    }
    return BLW_OK;
}

#endif
