#include "baked/reader.h"

#include "core/assert.h"

#include <string.h>

const void* blwi_read_view(blwi_reader* reader, size_t count, size_t size) {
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

void blwi_read_array(blwi_reader* reader, void* elements, size_t count, size_t size) {
    const void* view = blwi_read_view(reader, count, size);
    if (count > 0 && view != NULL) {
        memcpy(elements, view, count * size);
    } else if (count > 0) {
        memset(elements, 0, count * size);
    }
}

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

uint32_t blwi_read_u32(blwi_reader* reader) {
    uint32_t value;
    blwi_read_array(reader, &value, 1, sizeof value);
    return value;
}

uint64_t blwi_read_u64(blwi_reader* reader) {
    uint64_t value;
    blwi_read_array(reader, &value, 1, sizeof value);
    return value;
}

int64_t blwi_read_i64(blwi_reader* reader) {
    int64_t value;
    blwi_read_array(reader, &value, 1, sizeof value);
    return value;
}

float blwi_read_f32(blwi_reader* reader) {
    float value;
    blwi_read_array(reader, &value, 1, sizeof value);
    return value;
}

double blwi_read_f64(blwi_reader* reader) {
    double value;
    blwi_read_array(reader, &value, 1, sizeof value);
    return value;
}
