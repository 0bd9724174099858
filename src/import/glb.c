/* The GLB container: a header, a JSON chunk, and perhaps a binary one. */
#include "import/gltf.h"

#include <inttypes.h>
#include <string.h>

enum {
    WORD = 4,
    HEADER_SIZE = 3 * WORD,      /* Magic, version, length. */
    CHUNK_HEADER_SIZE = 2 * WORD /* Length, type. */
};

bool blwi_glb_has_magic(blwi_bytes file) {
    return file.size >= WORD && memcmp(file.data, "glTF", WORD) == 0;
}

/* Takes the next chunk off `rest`, if it has this type. */
static blw_result take_chunk(blwi_load* load, blwi_bytes* rest, const char* type, blwi_bytes* chunk) {
    if (rest->size < CHUNK_HEADER_SIZE || memcmp(rest->data + WORD, type, WORD) != 0) {
        return BLW_OK;
    }
    const size_t size = blwi_little_endian(rest->data, WORD);
    const size_t left = rest->size - CHUNK_HEADER_SIZE;
    if (size > left) {
        return BLWI_MALFORMED(load, "the GLB's %s chunk is truncated: it declares %zu bytes, and %zu are left", type,
                              size, left);
    }
    *chunk = (blwi_bytes){rest->data + CHUNK_HEADER_SIZE, size};
    *rest = (blwi_bytes){chunk->data + size, left - size};
    return BLW_OK;
}

blw_result blwi_glb_split(blwi_load* load, blwi_bytes file, blwi_bytes* json_chunk, blwi_bytes* binary_chunk) {
    BLWI_ASSERT(blwi_glb_has_magic(file));
    if (file.size < HEADER_SIZE) {
        return BLWI_MALFORMED(load, "the GLB is truncated within its header");
    }
    const uint32_t version = blwi_little_endian(file.data + WORD, WORD);
    if (version != 2) {
        return BLWI_FAIL(load->error, BLW_ERROR_UNSUPPORTED, "the GLB's version is %" PRIu32 "; only 2 is supported",
                         version);
    }
    const size_t length = blwi_little_endian(file.data + HEADER_SIZE - WORD, WORD);
    if (length > file.size) {
        return BLWI_MALFORMED(load, "the GLB is truncated: it declares %zu bytes and has %zu", length, file.size);
    }
    blwi_bytes rest = {file.data + HEADER_SIZE, length > HEADER_SIZE ? length - HEADER_SIZE : 0};
    *json_chunk = *binary_chunk = (blwi_bytes){0};
    BLWI_TRY(take_chunk(load, &rest, "JSON", json_chunk));
    if (json_chunk->data == NULL) {
        return BLWI_MALFORMED(load, "the GLB does not begin with a JSON chunk");
    }
    return take_chunk(load, &rest, "BIN", binary_chunk);
}
