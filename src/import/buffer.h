/* A glTF buffer: bytes in memory, or a part of a file that is read piece by piece. */
#ifndef BLWI_IMPORT_BUFFER_H
#define BLWI_IMPORT_BUFFER_H

#include "import/load.h"

typedef struct blwi_buffer {
    const uint8_t* data; /* NULL if it is on disk, or absent. */
    const char* path;    /* NULL if it is in memory, or absent. */
    size_t start;        /* In the file. */
    size_t size;
} blwi_buffer;

static inline blwi_buffer blwi_buffer_of(blwi_bytes bytes) {
    return (blwi_buffer){.data = bytes.data, .size = bytes.size};
}

static inline bool blwi_buffer_exists(blwi_buffer buffer) {
    return buffer.data != NULL || buffer.path != NULL;
}

static inline blwi_buffer blwi_buffer_part(blwi_buffer whole, size_t offset, size_t size) {
    BLWI_ASSERT(blwi_buffer_exists(whole) && offset <= whole.size && size <= whole.size - offset);
    return whole.data != NULL ? (blwi_buffer){.data = whole.data + offset, .size = size}
                              : (blwi_buffer){.path = whole.path, .start = whole.start + offset, .size = size};
}

/* Gives all of a buffer's bytes. Those from disk are in `room`, and last until it is used again or freed. */
blw_result blwi_buffer_fetch(blwi_load* load, blwi_buffer buffer, blwi_byte_array* room, const uint8_t** bytes);

/* The same, but they last until the load ends. */
blw_result blwi_buffer_load(blwi_load* load, blwi_buffer buffer, blwi_bytes* bytes);

/* An unsigned number of 1, 2 or 4 bytes, at any alignment. */
static inline uint32_t blwi_little_endian(const uint8_t* bytes, size_t size) {
    BLWI_ASSERT(size == 1 || size == 2 || size == 4);
    uint32_t value = bytes[0];
    if (size >= 2) {
        value |= (uint32_t)bytes[1] << 8U;
    }
    if (size == 4) {
        value |= (uint32_t)bytes[2] << 16U | (uint32_t)bytes[3] << 24U;
    }
    return value;
}

#endif
