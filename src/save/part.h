/* How an area's object joins a save. Its add call puts a symbol with a constant part type in the table, and the object
 * is then a part: one section of the file. save/clock.c is a short example.
 *
 * An import reads every part, then checks every part, and only then commits them. So none may count on another's place
 * in the table. A type either keeps what it reads aside until its commit, or has a `snapshot` and reads in place. */
#ifndef BLWI_SAVE_PART_H
#define BLWI_SAVE_PART_H

#include "baked/section.h"
#include "core/blocks.h"
#include "core/recent.h"
#include "core/snapshot.h"
#include "save/table.h"

typedef struct blwi_exporter {
    blwi_writer* writer;
    const blw_save_table* table;
    const blwi_symbol* part; /* Its `address` is the object. */
    blwi_recent places;      /* By a hash of a symbol's kind and function. */
    const blwi_symbol* recent[BLWI_RECENT_PLACES];
} blwi_exporter;

/* A name in the file. */
typedef struct blwi_saved_name {
    const char* text;
    uint32_t version;
    const blwi_symbol* symbol; /* NULL if the table lacks it, which matters only where it is used. */
} blwi_saved_name;

/* One part's import. The file's bytes last as long as it does. */
typedef struct blwi_importer {
    blwi_reader reader;
    const blw_save_table* table;
    const blwi_symbol* part;
    void* job; /* The type's own, from its read on. NULL at first. */

    const blwi_saved_name* names;
    uint32_t name_count;
    blwi_blocks* blocks;
} blwi_importer;

/* The errors of all these get the part's kind and name. Only `write` and `read` are required. */
typedef struct blwi_part_type {
    blwi_section_type section; /* With no `write`. */
    bool has_ranges;           /* One object may be added several times. */

    /* Refuses both an export and an import, as during the object's step. It runs before anything else. */
    blw_result (*check_idle)(const blwi_symbol* part, blw_error* error);

    /* Its writer may only be measuring, or may begin to at any field. */
    blw_result (*write)(blwi_exporter* exporter, blw_error* error);

    /* This snapshot is taken before the read, and restored if the import fails, after `discard`. */
    blwi_snapshot_subject (*snapshot)(const blwi_symbol* part);

    /* Reads the section to its end. It runs no user's code but store hooks. BLW_ERROR_ARGUMENT, from a check that was
     * written for descs, becomes BLW_ERROR_FORMAT. */
    blw_result (*read)(blwi_importer* importer, blw_error* error);

    /* Once all are read: for what one part holds of another. */
    blw_result (*check)(blwi_importer* importer, blw_error* error);

    /* The import failed, in this part's read or later. */
    void (*discard)(blwi_importer* importer);

    /* Cannot fail. */
    void (*commit)(blwi_importer* importer);

    /* Once all are committed: for users' callbacks. */
    void (*notify)(blwi_importer* importer);
} blwi_part_type;

/* Zeroed memory that is freed when the import ends. */
static inline void* blwi_import_allocate(blwi_importer* importer, size_t count, size_t size) {
    return blwi_blocks_allocate(&importer->table->context, importer->blocks, count, size);
}

#endif
