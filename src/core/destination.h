/* Checking, finding and hashing a destination, for tweens and playback alike. */
#ifndef BLWI_CORE_DESTINATION_H
#define BLWI_CORE_DESTINATION_H

#include "billow/destination.h"

blw_result blwi_destination_check(blw_destination destination, size_t alignment, blw_error* error);

/* NULL if the value is gone. */
static inline void* blwi_destination_find(const blw_destination* destination) {
    return destination->resolve != NULL ? destination->resolve(destination->data, destination->key) : destination->data;
}

/* The same destination with no stray key, so that equal ones compare and hash alike. */
static inline blw_destination blwi_destination_tidy(blw_destination destination) {
    return destination.resolve != NULL ? destination : (blw_destination){.data = destination.data};
}

static inline bool blwi_destination_equal(const blw_destination* a, const blw_destination* b) {
    return a->data == b->data && a->resolve == b->resolve && a->key == b->key;
}

#endif
