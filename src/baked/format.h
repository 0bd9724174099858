/* The container as it is stored. docs/baked-format.md describes it. */
#ifndef BLWI_BAKED_FORMAT_H
#define BLWI_BAKED_FORMAT_H

#include "core/error.h"

#include <string.h>

/* As PNG's, it does not survive a transfer as text. */
#define BLWI_BAKED_MAGIC "\211BLW\r\n\032\n"

enum {
    BLWI_BAKED_VERSION = 1,
    BLWI_BAKED_MAGIC_SIZE = 8,
    BLWI_BAKED_KIND_SIZE = 16,
    BLWI_SECTION_ALIGNMENT = 16
};

typedef struct blwi_baked_header {
    char magic[BLWI_BAKED_MAGIC_SIZE];
    uint32_t version;
    uint32_t count;
    uint64_t size;
    uint64_t checksum;
} blwi_baked_header;

/* The entries follow the header. Then, for each in turn, come its name with a zero, padding, its section and padding.
 */
typedef struct blwi_baked_entry {
    char kind[BLWI_BAKED_KIND_SIZE];
    uint32_t version;
    uint32_t name_size;
    uint64_t name_offset;
    uint64_t offset;
    uint64_t size;
} blwi_baked_entry;

_Static_assert(sizeof(blwi_baked_header) == 32 && sizeof(blwi_baked_entry) == 48, "the stored sizes");

/* Of the header's other fields, and of all that follows it in `file`. */
static inline uint64_t blwi_baked_checksum(const blwi_baked_header* header, const unsigned char* file) {
    const uint64_t seed = blw_hash(0, header, offsetof(blwi_baked_header, checksum));
    return blw_hash(seed, file + sizeof *header, (size_t)header->size - sizeof *header);
}

/* Numbers are copied as they lie in memory. */
static inline blw_result blwi_check_byte_order(blw_error* error) {
    const uint16_t one = 1;
    return *(const unsigned char*)&one == 1
               ? BLW_OK
               : BLWI_FAIL(error, BLW_ERROR_UNSUPPORTED, "baked files need a little-endian CPU");
}

#endif
