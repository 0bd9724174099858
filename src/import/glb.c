/* The GLB container: a header, a JSON chunk, and perhaps a binary one. */
#include "import/gltf.h"

#include <inttypes.h>
#include <string.h>

enum {
    WORD = 4,
    HEADER_SIZE = 3 * WORD,      /* Magic, version, length. */
    CHUNK_HEADER_SIZE = 2 * WORD /* Length, type. */
};

/* Gives a buffer's first `size` bytes, or NULL if it has fewer. */
static blw_result peek(blwi_load* load, blwi_buffer buffer, size_t size, const uint8_t** bytes) {
    *bytes = NULL;
    return buffer.size < size ? BLW_OK
                              : blwi_buffer_fetch(load, blwi_buffer_part(buffer, 0, size), &load->fetched[0], bytes);
}

/* Takes the next chunk off `rest`, if it has this type. */
static blw_result take_chunk(blwi_load* load, blwi_buffer* rest, const char* type, blwi_buffer* chunk) {
    const uint8_t* header = NULL;
    *chunk = (blwi_buffer){0};
    BLWI_TRY(peek(load, *rest, CHUNK_HEADER_SIZE, &header));
    if (header == NULL || memcmp(header + WORD, type, WORD) != 0) {
        return BLW_OK;
    }
    const size_t size = blwi_little_endian(header, WORD);
    const size_t left = rest->size - CHUNK_HEADER_SIZE;
    if (size > left) {
        return BLWI_MALFORMED(load, "the GLB's %s chunk is truncated: it declares %zu bytes, and %zu are left", type,
                              size, left);
    }
    *chunk = blwi_buffer_part(*rest, CHUNK_HEADER_SIZE, size);
    *rest = blwi_buffer_part(*rest, CHUNK_HEADER_SIZE + size, left - size);
    return BLW_OK;
}

static blw_result find_chunks(blwi_load* load, blwi_buffer file, blwi_buffer* chunks) {
    const uint8_t* header = NULL;
    BLWI_TRY(peek(load, file, HEADER_SIZE, &header));
    if (header == NULL) {
        return BLWI_MALFORMED(load, "the GLB is truncated within its header");
    }
    const uint32_t version = blwi_little_endian(header + WORD, WORD);
    if (version != 2) {
        return BLWI_FAIL(load->error, BLW_ERROR_UNSUPPORTED, "the GLB's version is %" PRIu32 "; only 2 is supported",
                         version);
    }
    const size_t length = blwi_little_endian(header + HEADER_SIZE - WORD, WORD);
    if (length > file.size) {
        return BLWI_MALFORMED(load, "the GLB is truncated: it declares %zu bytes and has %zu", length, file.size);
    }
    *chunks = blwi_buffer_part(file, HEADER_SIZE, length > HEADER_SIZE ? length - HEADER_SIZE : 0);
    return BLW_OK;
}

blw_result blwi_glb_split(blwi_load* load, blwi_buffer file, bool* is_glb, blwi_buffer* json_chunk,
                          blwi_buffer* binary_chunk) {
    const uint8_t* magic = NULL;
    BLWI_TRY(peek(load, file, WORD, &magic));
    *is_glb = magic != NULL && memcmp(magic, "glTF", WORD) == 0;
    if (!*is_glb) {
        *json_chunk = file;
        *binary_chunk = (blwi_buffer){0};
        return BLW_OK;
    }
    blwi_buffer rest = {0};
    BLWI_TRY(find_chunks(load, file, &rest));
    BLWI_TRY(take_chunk(load, &rest, "JSON", json_chunk));
    if (!blwi_buffer_exists(*json_chunk)) {
        return BLWI_MALFORMED(load, "the GLB does not begin with a JSON chunk");
    }
    return take_chunk(load, &rest, "BIN", binary_chunk);
}
