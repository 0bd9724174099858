/* The one snapshot writer. An object lists its state once, in a walk function, which then measures, saves and
 * restores it.
 *
 * The fields come first in the buffer, under a checksum, since a wrong count, link or address would have the object
 * reach outside its memory. Values follow them, and have none. */
#ifndef BLWI_CORE_SNAPSHOT_H
#define BLWI_CORE_SNAPSHOT_H

#include "billow/base.h"

typedef struct blwi_snapshot {
    unsigned char* saving;          /* NULL unless saving. */
    const unsigned char* restoring; /* NULL unless restoring. */
    size_t used;                    /* Where the next field lies. */
    size_t values_used;             /* Where the next values lie. */
} blwi_snapshot;

typedef struct blwi_snapshot_subject {
    const char* kind;  /* As "scheduler", for messages. */
    uint64_t identity; /* Covers all that must be unchanged for a restore to be safe: the address, the capacities. */
    void (*walk)(blwi_snapshot* snapshot, void* object);
    const void* object; /* Written by a restore only. */
} blwi_snapshot_subject;

/* Copies one field out or in. Walk a count before the array that it sizes. */
void blwi_snapshot_field(blwi_snapshot* snapshot, void* data, size_t size);

#define BLWI_SNAPSHOT_VALUE(snapshot, value) blwi_snapshot_field(snapshot, &(value), sizeof(value))

/* The same for bulk data with which the object is safe whatever its bits are. */
void blwi_snapshot_values(blwi_snapshot* snapshot, void* data, size_t size);

size_t blwi_snapshot_size(blwi_snapshot_subject subject);
blw_result blwi_snapshot_save(blwi_snapshot_subject subject, void* buffer, size_t size, blw_error* error);

/* Checks the header, the size and the fields' checksum before it changes anything. */
blw_result blwi_snapshot_restore(blwi_snapshot_subject subject, const void* buffer, size_t size, blw_error* error);

#endif
