#include "billow/base.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t blw_hash(uint64_t seed, const void* data, size_t size) {
    return data != NULL ? XXH3_64bits_withSeed(data, size, seed) : XXH3_64bits_withSeed("", 0, seed);
}
