/* Giving changed bytes a right size and checksum, so that they reach the readers of a baked file's sections. */
#ifndef TESTS_SUPPORT_SEAL_H
#define TESTS_SUPPORT_SEAL_H

#include "billow/baked.h"

#include <string.h>

/* By the offsets in the manual, and not by the library's own struct. */
static inline void seal_baked(unsigned char* bytes, size_t size) {
    if (size >= 32) {
        const uint64_t stated = size;
        memcpy(bytes + 16, &stated, sizeof stated);
        const uint64_t checksum = blw_hash(blw_hash(0, bytes, 24), bytes + 32, size - 32);
        memcpy(bytes + 24, &checksum, sizeof checksum);
    }
}

#endif
