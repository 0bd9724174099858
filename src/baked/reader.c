#include "baked/reader.h"

#include "core/assert.h"

#include <string.h>

uint32_t blwi_read_count(blwi_reader* reader, size_t least_size) {
    BLWI_ASSERT(least_size > 0);
    const uint32_t count = blwi_read_u32(reader);
    reader->failed = reader->failed || count > reader->left / least_size;
    return reader->failed ? 0 : count;
}

const char* blwi_read_text(blwi_reader* reader) {
    const size_t length = blwi_read_count(reader, 1);
    const char* text = blwi_read_view(reader, 1, length + 1);
    reader->failed = text == NULL || memchr(text, 0, length + 1) != text + length;
    return reader->failed ? "" : text;
}

blw_result blwi_read_names(blwi_reader* reader, const blw_context* context, blwi_names* names, blw_error* error) {
    const uint32_t count = blwi_read_count(reader, sizeof(uint32_t) + 1);
    for (uint32_t i = 0; i < count && !reader->failed; i++) {
        if (!blwi_names_add(context, names, blwi_read_text(reader))) {
            return BLWI_FAIL_MEMORY(error, "the names");
        }
    }
    return blwi_reader_check(reader, error);
}
