/* The one name table: strings numbered in the order added, and found by hash. A zeroed one is empty. */
#ifndef BLWI_CORE_NAMES_H
#define BLWI_CORE_NAMES_H

#include "core/array.h"

typedef struct blwi_names {
    BLWI_ARRAY(char) text;
    BLWI_ARRAY(size_t) offsets; /* Where each name begins in `text`. */
    uint32_t* slots;            /* Open addressing: an index plus one, or 0 where free. */
    size_t slot_count;          /* A power of two. */
} blwi_names;

/* Appends a copy, also of a repeated name. NULL is stored as the empty name, which is never found. False, with
 * nothing changed, if memory ran out. */
bool blwi_names_add(const blw_context* context, blwi_names* names, const char* name);

/* The first index with the name, or BLW_NONE. `name` may be NULL. */
uint32_t blwi_names_find(const blwi_names* names, const char* name);

/* NULL if the index is out of range. The pointer lasts until the next add. */
const char* blwi_names_get(const blwi_names* names, size_t index);

/* `copy` must be empty. Free it also after a failure. */
bool blwi_names_copy(const blw_context* context, const blwi_names* names, blwi_names* copy);

size_t blwi_names_bytes(const blwi_names* names);
void blwi_names_free(const blw_context* context, blwi_names* names);

#endif
