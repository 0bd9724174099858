/* Reading a section, whose bytes may be anything. A read past the end gives zeros and fails the reader for good, so
 * fields can be read in a row and checked together. */
#ifndef BLWI_BAKED_READER_H
#define BLWI_BAKED_READER_H

#include "core/assert.h"
#include "core/error.h"
#include "core/names.h"

#include <string.h>

typedef struct blwi_reader {
    const unsigned char* next;
    size_t left;
    uint32_t version; /* The section's: from 1 to its type's. */
    bool failed;
    const char* name; /* The object's. */
} blwi_reader;

static inline blw_result blwi_reader_check(const blwi_reader* reader, blw_error* error) {
    return reader->failed
               ? BLWI_FAIL(error, BLW_ERROR_FORMAT, "the file is damaged: a count or a text does not fit its section")
               : BLW_OK;
}

/* Returns from the caller unless every read so far was whole and the condition holds. The message begins with a
 * literal. */
#define BLWI_READ_REQUIRE(reader, condition, error, ...)                                    \
    do {                                                                                    \
        BLWI_TRY(blwi_reader_check(reader, error));                                         \
        if (!(condition)) {                                                                 \
            return BLWI_FAIL(error, BLW_ERROR_FORMAT, "the file is damaged: " __VA_ARGS__); \
        }                                                                                   \
    } while (0)

/* Elements where they lie, at any alignment. NULL if the section has not so many. */
static inline const void* blwi_read_view(blwi_reader* reader, size_t count, size_t size) {
    BLWI_ASSERT(size > 0);
    if (reader->failed || (count == 1 ? size > reader->left : count > reader->left / size)) {
        reader->failed = true;
        return NULL;
    }
    const unsigned char* view = reader->next;
    reader->next += count * size;
    reader->left -= count * size;
    return view;
}

static inline void blwi_read_array(blwi_reader* reader, void* elements, size_t count, size_t size) {
    const void* view = blwi_read_view(reader, count, size);
    if (count > 0 && view != NULL) {
        memcpy(elements, view, count * size);
    } else if (count > 0) {
        memset(elements, 0, count * size);
    }
}

/* A u32 that counts things of at least `least_size` bytes each in the rest of the section. Take every count that sizes
 * an allocation or a loop from here, so that the file's size bounds both. */
uint32_t blwi_read_count(blwi_reader* reader, size_t least_size);

/* It lies in the file. Never NULL. */
const char* blwi_read_text(blwi_reader* reader);

/* Appends to `names`. */
blw_result blwi_read_names(blwi_reader* reader, const blw_context* context, blwi_names* names, blw_error* error);

static inline uint32_t blwi_read_u32(blwi_reader* reader) {
    uint32_t value;
    blwi_read_array(reader, &value, 1, sizeof value);
    return value;
}

static inline uint64_t blwi_read_u64(blwi_reader* reader) {
    uint64_t value;
    blwi_read_array(reader, &value, 1, sizeof value);
    return value;
}

static inline int64_t blwi_read_i64(blwi_reader* reader) {
    int64_t value;
    blwi_read_array(reader, &value, 1, sizeof value);
    return value;
}

static inline float blwi_read_f32(blwi_reader* reader) {
    float value;
    blwi_read_array(reader, &value, 1, sizeof value);
    return value;
}

static inline double blwi_read_f64(blwi_reader* reader) {
    double value;
    blwi_read_array(reader, &value, 1, sizeof value);
    return value;
}

#endif
