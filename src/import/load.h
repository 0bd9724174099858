/* One call of blw_asset_create: its limits, what it has used of them, and the memory that it borrows meanwhile. */
#ifndef BLWI_IMPORT_LOAD_H
#define BLWI_IMPORT_LOAD_H

#include "billow/import.h"
#include "core/array.h"
#include "core/error.h"

typedef struct blwi_bytes {
    const uint8_t* data;
    size_t size;
} blwi_bytes;

typedef struct blwi_budget {
    size_t limit;
    size_t used;
    const char* unit;  /* For messages, as "bytes". */
    const char* field; /* Of blw_import_limits. */
} blwi_budget;

typedef struct blwi_load {
    const blw_context* context;
    const blw_asset_desc* desc;
    blw_error* error; /* Never NULL. */
    size_t max_depth;
    size_t max_baked_bytes;
    double frame_rate;
    blwi_budget file_bytes, json_values, nodes, clips, frames, numbers;
    BLWI_ARRAY(void*) blocks;
} blwi_load;

#define BLWI_MALFORMED(load, ...) BLWI_FAIL((load)->error, BLW_ERROR_FORMAT, __VA_ARGS__)

blwi_load blwi_load_begin(const blw_context* context, const blw_asset_desc* desc, blw_error* error);
void blwi_load_end(blwi_load* load);

/* Takes from a budget, or fails with a message that names the limit. */
blw_result blwi_load_spend(blwi_load* load, blwi_budget* budget, uint64_t amount);

/* Passes on a builder's result. What a builder calls a bad argument is here a fault of the file. */
blw_result blwi_load_builder_result(blwi_load* load, blw_result result);

/* Zeroed memory that lasts until the load ends. NULL, with the error set, if memory ran out. */
void* blwi_load_borrow(blwi_load* load, size_t count, size_t size);

/* The bytes of the file that the desc gives. */
blw_result blwi_load_main_file(blwi_load* load, blwi_bytes* bytes);

/* The bytes of a file that the main one refers to, from the caller's reader or from under the main one's folder. */
blw_result blwi_load_neighbour(blwi_load* load, const char* name, blwi_bytes* bytes);

/* For "%.*s": how much of a name a message shows, ending on a whole UTF-8 character. */
int blwi_shown_length(const char* name);

#define BLWI_SHOWN(name) blwi_shown_length(name), name

#endif
