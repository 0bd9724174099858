/* Writing a whole file. */
#include "baked/format.h"
#include "baked/section.h"

static void pad(blwi_writer* writer) {
    static const unsigned char zeros[BLWI_SECTION_ALIGNMENT] = {0};
    blwi_write_array(writer, zeros, (size_t)((0 - writer->layout.used) % sizeof zeros), 1);
}

static blw_result write_item(const blw_baked_item* item, blwi_writer* writer, blwi_baked_entry* entry,
                             blw_error* error) {
    BLWI_REQUIRE(item->type != NULL, error, "it is blank; make it with a call such as blw_timeline_item");
    BLWI_REQUIRE(item->object != NULL, error, "its %s is NULL", item->type->kind);
    const char* name = item->name != NULL ? item->name : "";
    const size_t name_size = strlen(name) + 1;
    BLWI_REQUIRE(name_size < UINT32_MAX, error, "its name is too long");
    BLWI_ASSERT(strlen(item->type->kind) < sizeof entry->kind && item->type->version > 0);
    *entry = (blwi_baked_entry){
        .version = item->type->version, .name_size = (uint32_t)name_size, .name_offset = writer->layout.used};
    memcpy(entry->kind, item->type->kind, strlen(item->type->kind));
    blwi_write_array(writer, name, name_size, 1);
    pad(writer);
    entry->offset = writer->layout.used;
    BLWI_TRY(item->type->write(item, writer, error));
    entry->size = writer->layout.used - entry->offset;
    pad(writer);
    return BLW_OK;
}

/* Everything but the header, for which it leaves room. */
static blw_result write_items(const blw_baked_item* items, size_t count, blwi_writer* writer, blw_error* error) {
    blwi_write_room(writer, 1, sizeof(blwi_baked_header));
    unsigned char* entries = blwi_write_room(writer, count, sizeof(blwi_baked_entry));
    for (size_t i = 0; i < count; i++) {
        blwi_baked_entry entry;
        BLWI_TRY_IN(write_item(&items[i], writer, &entry, error), error, "items[%zu]", i);
        if (entries != NULL) {
            memcpy(entries + i * sizeof entry, &entry, sizeof entry);
        }
    }
    return BLW_OK;
}

static void write_header(unsigned char* bytes, size_t size, uint32_t count) {
    blwi_baked_header header = {.version = BLWI_BAKED_VERSION, .count = count, .size = size};
    memcpy(header.magic, BLWI_BAKED_MAGIC, sizeof header.magic);
    header.checksum = blwi_baked_checksum(&header, bytes);
    memcpy(bytes, &header, sizeof header);
}

blw_result blw_baked_write(const blw_baked_item* items, size_t item_count, void* buffer, size_t capacity, size_t* size,
                           blw_error* error) {
    BLWI_REQUIRE(items != NULL || item_count == 0, error, "items is NULL");
    BLWI_REQUIRE(item_count < BLW_NONE, error, "item_count is %zu, and must be under 2^32 - 1", item_count);
    BLWI_REQUIRE(size != NULL, error, "size is NULL");
    BLWI_REQUIRE(buffer != NULL || capacity == 0, error, "buffer is NULL, and its capacity is not 0");
    BLWI_TRY(blwi_check_byte_order(error));
    blwi_writer writer = {0};
    BLWI_TRY(write_items(items, item_count, &writer, error));
    const size_t needed = blwi_layout_size(&writer.layout);
    if (needed == SIZE_MAX) {
        return BLWI_FAIL(error, BLW_ERROR_LIMIT, "the file would not fit in memory");
    }
    *size = needed;
    if (buffer == NULL) {
        return BLW_OK;
    }
    if (capacity < needed) {
        return BLWI_FAIL(error, BLW_ERROR_FULL, "the file takes %zu bytes, and the buffer's capacity is %zu", needed,
                         capacity);
    }
    writer = (blwi_writer){.layout = {.block = buffer}};
    BLWI_TRY(write_items(items, item_count, &writer, error));
    BLWI_ASSERT(writer.layout.used == needed);
    write_header(buffer, needed, (uint32_t)item_count);
    return BLW_OK;
}
