/* Arrays that qsort has put in order of several keys. */
#ifndef BLWI_IMPORT_SORTED_H
#define BLWI_IMPORT_SORTED_H

#include <stddef.h>
#include <stdint.h>

/* Compares the two numbers of each pair in turn, until a pair differs. */
static inline int blwi_compare_keys(const uint32_t (*pairs)[2], size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (pairs[i][0] != pairs[i][1]) {
            return pairs[i][0] < pairs[i][1] ? -1 : 1;
        }
    }
    return 0;
}

/* As bsearch, but gives the index of the first item that is not less than the key, or `count`. */
static inline size_t blwi_lower_bound(const void* key, const void* items, size_t count, size_t size,
                                      int (*compare)(const void*, const void*)) {
    size_t first = 0;
    while (first < count) {
        const size_t middle = first + (count - first) / 2;
        if (compare((const char*)items + middle * size, key) < 0) {
            first = middle + 1;
        } else {
            count = middle;
        }
    }
    return first;
}

#endif
