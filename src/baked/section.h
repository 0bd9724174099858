/* How an area stores its objects. It defines a constant type, and two public calls: one gives an item with that type,
 * and one reads a section between blwi_section_open and blwi_section_close. curve/store.c is a short example. */
#ifndef BLWI_BAKED_SECTION_H
#define BLWI_BAKED_SECTION_H

#include "baked/format.h"
#include "baked/reader.h"
#include "baked/writer.h"
#include "billow/baked.h"

typedef struct blwi_baked_type {
    const char* kind; /* Up to 15 characters. It never changes. */
    uint32_t version; /* The one that is written, from 1. The owner goes on reading every earlier one. */

    /* The item's object is not NULL. This writes the same both times that it runs, and fails only while measuring. */
    blw_result (*write)(const blw_baked_item* item, blwi_writer* writer, blw_error* error);
} blwi_section_type;

/* For a file that is not made of items. */
typedef struct blwi_file_writer {
    blwi_writer writer;
    blwi_baked_entry entry;
    unsigned char* next_entry; /* NULL while measuring. */
} blwi_file_writer;

/* Writes each section between blwi_section_begin and blwi_section_end. */
typedef blw_result blwi_write_sections(const void* source, blwi_file_writer* file, blw_error* error);

void blwi_section_begin(blwi_file_writer* file, const blwi_section_type* type, const char* name);
void blwi_section_end(blwi_file_writer* file);

/* As blw_baked_write, for `count` sections, but in one pass. So a failure may leave a part of the file in the buffer.
 */
blw_result blwi_file_write(blwi_write_sections* write, const void* source, uint32_t count, void* buffer,
                           size_t capacity, size_t* size, blw_error* error);

/* Finds an object as baked.h says, and refuses a version that is newer than the type's. `file` may be NULL. */
blw_result blwi_section_open(const blw_baked* file, const blwi_section_type* type, const char* name,
                             blwi_reader* reader, blw_error* error);

/* Takes the result of reading, and gives the load's. The section must have been read to its end. An error gets the
 * object's kind and name, and one from a check that was written for arguments becomes BLW_ERROR_FORMAT. */
blw_result blwi_section_close(const blwi_reader* reader, const blwi_section_type* type, blw_result result,
                              blw_error* error);

#endif
