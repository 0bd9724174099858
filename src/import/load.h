/* One call that reads a file: its limits, what it has used of them, its warnings and its scratch memory. */
#ifndef BLWI_IMPORT_LOAD_H
#define BLWI_IMPORT_LOAD_H

#include "billow/import.h"
#include "core/assert.h"
#include "core/blocks.h"
#include "core/error.h"
#include "core/names.h"

#include <stdio.h>

/* What a track or a skeleton can hold. */
#define BLWI_LARGEST_NUMBER 1e30

typedef struct blwi_bytes {
    const uint8_t* data;
    size_t size;
} blwi_bytes;

typedef BLWI_ARRAY(uint8_t) blwi_byte_array;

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
    blwi_counter file_bytes, json_values, nodes, clips, frames, numbers, mesh_numbers, joint_numbers;
    blwi_counter image_bytes; /* The copies that the asset keeps. Many images may share one view. */

    blwi_names* warnings;
    size_t warning_count; /* With those that were too many to keep. */

    blwi_blocks scratch;
    blwi_blocks buffer_memory;
    blwi_byte_array fetched[2]; /* For blwi_buffer_fetch: a sparse accessor needs two at once. */
    BLWI_ARRAY(float) floats;   /* One sampler's numbers. */
    FILE* file;                 /* The one read last, or NULL. */
    const char* file_path;
} blwi_load;

#define BLWI_MALFORMED(load, ...) BLWI_FAIL((load)->error, BLW_ERROR_FORMAT, __VA_ARGS__)

blwi_load blwi_load_begin(const blw_context* context, const blw_asset_desc* desc, blw_error* error);
void blwi_load_end(blwi_load* load);

/* Adds to a counter, or fails with a message that names its limit. */
blw_result blwi_load_count(blwi_load* load, blwi_counter* counter, uint64_t amount);

/* Passes on a builder's result. What a builder calls a bad argument is here a fault of the file. */
blw_result blwi_load_builder_result(blwi_load* load, blw_result result);

/* Whether the counter has room for `amount` more. */
static inline bool blwi_counter_admits(const blwi_counter* counter, uint64_t amount) {
    return amount <= counter->limit - counter->used;
}

/* Adds a warning. It fails only if memory runs out. */
blw_result blwi_load_warn(blwi_load* load, const char* format, ...) BLWI_PRINTF(2);

/* Running out of memory and going past a limit are never mere warnings. */
static inline bool blwi_load_can_tolerate(blw_result result) {
    return result != BLW_ERROR_MEMORY && result != BLW_ERROR_LIMIT;
}

/* For the parts of a file that an asset can do without. A fault becomes a warning, with `outcome` after its message. */
blw_result blwi_load_tolerate(blwi_load* load, blw_result result, const char* outcome);

/* Says how many warnings were too many to keep, if any were. */
blw_result blwi_load_close_warnings(blwi_load* load);

/* Zeroed memory that lasts until the load ends. NULL, with the error set, if memory ran out. */
void* blwi_load_scratch(blwi_load* load, size_t count, size_t size);

/* The same for what accessors refer to, which an asset takes over if it reads keys later. */
void* blwi_load_buffer_memory(blwi_load* load, size_t count, size_t size);

/* The same for what lasts as long as `blocks` does. */
void* blwi_load_allocate(blwi_load* load, blwi_blocks* blocks, size_t count, size_t size);

/* The value of at most nine decimal digits. */
static inline uint32_t blwi_decimal(const char* digits, size_t count) {
    BLWI_ASSERT(count <= 9);
    uint32_t value = 0;
    for (size_t i = 0; i < count; i++) {
        value = value * 10 + (uint32_t)(digits[i] - '0');
    }
    return value;
}

/* For "%.*s": how much of a name a message shows, ending on a whole UTF-8 character. */
int blwi_shown_length(const char* name);

#define BLWI_SHOWN(name) blwi_shown_length(name), name

#endif
