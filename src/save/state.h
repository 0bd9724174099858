/* A user's state in a save: a u32 size, and then its bytes as they are, or the fields that its store hook passes. */
#ifndef BLWI_SAVE_STATE_H
#define BLWI_SAVE_STATE_H

#include "save/reference.h"

typedef struct blwi_state {
    void* bytes;
    size_t size;
    blw_store_hook* store; /* May be NULL. */

    /* Optional: the callers' states, into which this one may point. Gives the one at the cursor, from the nearest
     * outwards, and moves the cursor on. False after the last. */
    bool (*next_outer)(const void* owner, uint32_t* cursor, void** bytes, size_t* size);
    const void* owner;
    uint32_t cursor;

    void* user; /* For the hook. */
} blwi_state;

blw_result blwi_export_state(blwi_exporter* exporter, const blwi_state* state, blw_error* error);

/* Writes over the state as it reads, also when it fails. */
blw_result blwi_import_state(blwi_importer* importer, const blwi_state* state, blw_error* error);

/* The error for a body whose saved version is not the table's. */
blw_result blwi_fail_outdated(const blwi_saved_name* body, blw_error* error);

/* Passes over a state, and gives where it lies in the file. */
const void* blwi_import_skip_state(blwi_importer* importer, size_t* size);

#endif
