/* Where a tween or a playback writes a value. */
#ifndef BILLOW_DESTINATION_H
#define BILLOW_DESTINATION_H

#include "billow/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Finds where a value is now, as one entity's row in a column of an entity system. It is asked every step, since
 * rows move. NULL means that the value is gone, and it is not asked for again. A resolver only looks up: it must not
 * call into the object that asks. */
typedef void* blw_resolver(void* column, uint64_t key);

/* A fixed address, or a resolver with its column and key. Either is kept, and must stay valid for as long as it can
 * be written. The value is aligned as its type needs. */
typedef struct blw_destination {
    void* data;            /* The value's address; with a resolver, the column, which may be NULL. */
    blw_resolver* resolve; /* NULL for a fixed address. */
    uint64_t key;          /* For the resolver. State hashes cover it, so it should not be an address. */
} blw_destination;

BLW_API blw_destination blw_address(void* address);
BLW_API blw_destination blw_resolved(blw_resolver* resolve, void* column, uint64_t key);

#ifdef __cplusplus
}
#endif

#endif
