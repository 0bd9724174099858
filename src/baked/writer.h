/* Writing a section. Its owner has one function that writes each field in turn, which serves both to measure it and
 * to write it. Nothing is aligned or padded, so all platforms write alike. */
#ifndef BLWI_BAKED_WRITER_H
#define BLWI_BAKED_WRITER_H

#include "core/layout.h"
#include "core/names.h"

#include <string.h>

typedef struct blwi_writer {
    blwi_layout layout;
    uint64_t limit; /* The bytes that the block has. Once they run out, the rest is only measured. */
} blwi_writer;

/* Room for the caller to fill wholly, at any alignment. NULL while measuring, so that filling can be skipped. */
static inline void* blwi_write_room(blwi_writer* writer, size_t count, size_t size) {
    void* room = blwi_layout_take_aligned(&writer->layout, count, size, 1);
    if (room != NULL && writer->layout.used > writer->limit) {
        room = writer->layout.block = NULL;
    }
    return room;
}

/* An element has fields of fixed width and no padding: no pointer, size_t, bool or enum. The count is not written. */
static inline void blwi_write_array(blwi_writer* writer, const void* elements, size_t count, size_t size) {
    void* room = blwi_write_room(writer, count, size);
    if (room != NULL && count > 0) {
        memcpy(room, elements, count * size);
    }
}

/* For a count that is known only later, and whose room was taken. That is NULL while measuring. */
static inline void blwi_fill_u32(void* room, uint32_t value) {
    if (room != NULL) {
        memcpy(room, &value, sizeof value);
    }
}

/* With its length. NULL is the empty text. */
void blwi_write_text(blwi_writer* writer, const char* text);

/* With their count. */
void blwi_write_names(blwi_writer* writer, const blwi_names* names);

static inline void blwi_write_u32(blwi_writer* writer, uint32_t value) {
    blwi_write_array(writer, &value, 1, sizeof value);
}

static inline void blwi_write_u64(blwi_writer* writer, uint64_t value) {
    blwi_write_array(writer, &value, 1, sizeof value);
}

static inline void blwi_write_i64(blwi_writer* writer, int64_t value) {
    blwi_write_array(writer, &value, 1, sizeof value);
}

static inline void blwi_write_f32(blwi_writer* writer, float value) {
    blwi_write_array(writer, &value, 1, sizeof value);
}

static inline void blwi_write_f64(blwi_writer* writer, double value) {
    blwi_write_array(writer, &value, 1, sizeof value);
}

#endif
