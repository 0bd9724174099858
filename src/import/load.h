/* One call of blw_asset_create: its limits, what it has used of them, and its scratch memory. */
#ifndef BLWI_IMPORT_LOAD_H
#define BLWI_IMPORT_LOAD_H

#include "billow/import.h"
#include "core/assert.h"
#include "core/blocks.h"
#include "core/error.h"

typedef struct blwi_bytes {
    const uint8_t* data;
    size_t size;
} blwi_bytes;

typedef struct blwi_counter {
    size_t limit;
    size_t used;
    const char* unit;  /* For messages, as "bytes". */
    const char* field; /* Of blw_import_limits. */
} blwi_counter;

typedef struct blwi_load {
    const blw_context* context;
    const blw_asset_desc* desc;
    blw_error* error; /* Never NULL. */
    size_t max_depth;
    size_t max_baked_bytes;
    double frame_rate;
    blwi_counter file_bytes, json_values, nodes, clips, frames, numbers;
    blwi_blocks scratch;
} blwi_load;

#define BLWI_MALFORMED(load, ...) BLWI_FAIL((load)->error, BLW_ERROR_FORMAT, __VA_ARGS__)

blwi_load blwi_load_begin(const blw_context* context, const blw_asset_desc* desc, blw_error* error);
void blwi_load_end(blwi_load* load);

/* Adds to a counter, or fails with a message that names its limit. */
blw_result blwi_load_count(blwi_load* load, blwi_counter* counter, uint64_t amount);

/* Passes on a builder's result. What a builder calls a bad argument is here a fault of the file. */
blw_result blwi_load_builder_result(blwi_load* load, blw_result result);

/* Zeroed memory that lasts until the load ends. NULL, with the error set, if memory ran out. */
void* blwi_load_scratch(blwi_load* load, size_t count, size_t size);

/* For "%.*s": how much of a name a message shows, ending on a whole UTF-8 character. */
int blwi_shown_length(const char* name);

#define BLWI_SHOWN(name) blwi_shown_length(name), name

#endif
