/* How an area stores its objects. It defines a constant type, and two public calls: one gives an item with that type,
 * and one reads a section between blwi_section_open and blwi_section_close. curve/store.c is a short example. */
#ifndef BLWI_BAKED_SECTION_H
#define BLWI_BAKED_SECTION_H

#include "baked/reader.h"
#include "baked/writer.h"
#include "billow/baked.h"

typedef struct blw_baked_type {
    const char* kind; /* Up to 15 characters. It never changes. */
    uint32_t version; /* The one that is written, from 1. The owner goes on reading every earlier one. */

    /* The item's object is not NULL. This writes the same both times that it runs, and fails only while measuring. */
    blw_result (*write)(const blw_baked_item* item, blwi_writer* writer, blw_error* error);
} blwi_section_type;

/* Finds an object as baked.h says, and refuses a version that is newer than the type's. `file` may be NULL. */
blw_result blwi_section_open(const blw_baked* file, const blwi_section_type* type, const char* name,
                             blwi_reader* reader, blw_error* error);

/* Takes the result of reading, and gives the load's. The section must have been read to its end. An error gets the
 * object's kind and name, and one from a check that was written for arguments becomes BLW_ERROR_FORMAT. */
blw_result blwi_section_close(const blwi_reader* reader, const blwi_section_type* type, blw_result result,
                              blw_error* error);

#endif
