/* Finding a set bit. */
#ifndef BLWI_CORE_BITS_H
#define BLWI_CORE_BITS_H

#include "core/assert.h"

#include <stdint.h>

#if defined(_MSC_VER) && defined(_WIN64)
#include <intrin.h>
#endif

/* The index of the lowest set bit. */
static inline uint32_t blwi_lowest_bit(uint64_t bits) {
    BLWI_ASSERT(bits != 0);
#if defined(__GNUC__)
    return (uint32_t)__builtin_ctzll(bits);
#elif defined(_MSC_VER) && defined(_WIN64)
    unsigned long index = 0;
    _BitScanForward64(&index, bits);
    return index;
#else
    uint32_t index = 0;
    while ((bits >> index & 1U) == 0) {
        index++;
    }
    return index;
#endif
}

#endif
