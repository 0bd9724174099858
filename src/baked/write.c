/* Writing a whole file. */
#include "baked/format.h"
#include "baked/section.h"

static void pad(blwi_writer* writer) {
    static const unsigned char zeros[BLWI_SECTION_ALIGNMENT] = {0};
    blwi_write_array(writer, zeros, (size_t)((0 - writer->layout.used) % sizeof zeros), 1);
}

void blwi_section_begin(blwi_file_writer* file, const blwi_section_type* type, const char* name) {
    const size_t name_size = strlen(name) + 1;
    BLWI_ASSERT(strlen(type->kind) < sizeof file->entry.kind && type->version > 0);
    file->entry = (blwi_baked_entry){
        .version = type->version, .name_size = (uint32_t)name_size, .name_offset = file->writer.layout.used};
    memcpy(file->entry.kind, type->kind, strlen(type->kind));
    blwi_write_array(&file->writer, name, name_size, 1);
    pad(&file->writer);
    file->entry.offset = file->writer.layout.used;
}

void blwi_section_end(blwi_file_writer* file) {
    file->entry.size = file->writer.layout.used - file->entry.offset;
    pad(&file->writer);
    if (file->next_entry != NULL) {
        memcpy(file->next_entry, &file->entry, sizeof file->entry);
        file->next_entry += sizeof file->entry;
    }
}

/* Leaves room for the header and the entries. */
static blwi_file_writer begin_file(blwi_writer writer, uint32_t count) {
    blwi_file_writer file = {.writer = writer};
    blwi_write_room(&file.writer, 1, sizeof(blwi_baked_header));
    file.next_entry = blwi_write_room(&file.writer, count, sizeof(blwi_baked_entry));
    return file;
}

static void write_header(unsigned char* bytes, size_t size, uint32_t count) {
    blwi_baked_header header = {.version = BLWI_BAKED_VERSION, .count = count, .size = size};
    memcpy(header.magic, BLWI_BAKED_MAGIC, sizeof header.magic);
    header.checksum = blwi_baked_checksum(&header, bytes);
    memcpy(bytes, &header, sizeof header);
}

static blw_result check_capacity(size_t needed, size_t capacity, blw_error* error) {
    if (capacity < needed) {
        return BLWI_FAIL(error, BLW_ERROR_FULL, "the file takes %zu bytes, and the buffer's capacity is %zu", needed,
                         capacity);
    }
    return BLW_OK;
}

blw_result blwi_file_write(blwi_write_sections* write, const void* source, uint32_t count, void* buffer,
                           size_t capacity, size_t* size, blw_error* error) {
    BLWI_REQUIRE(size != NULL, error, "size is NULL");
    BLWI_REQUIRE(buffer != NULL || capacity == 0, error, "buffer is NULL, and its capacity is not 0");
    BLWI_TRY(blwi_check_byte_order(error));
    blwi_file_writer file = begin_file((blwi_writer){.layout = {.block = buffer}, .limit = capacity}, count);
    BLWI_TRY(write(source, &file, error));
    const size_t needed = blwi_layout_size(&file.writer.layout);
    if (needed == SIZE_MAX) {
        return BLWI_FAIL(error, BLW_ERROR_LIMIT, "the file would not fit in memory");
    }
    *size = needed;
    if (buffer != NULL) {
        BLWI_TRY(check_capacity(needed, capacity, error));
        write_header(buffer, needed, count);
    }
    return BLW_OK;
}

typedef struct item_list {
    const blw_baked_item* items;
    size_t count;
} item_list;

static blw_result write_item(const blw_baked_item* item, blwi_file_writer* file, blw_error* error) {
    BLWI_REQUIRE(item->type != NULL, error, "it is blank; make it with a call such as blw_timeline_item");
    BLWI_REQUIRE(item->object != NULL, error, "its %s is NULL", item->type->kind);
    const char* name = item->name != NULL ? item->name : "";
    BLWI_REQUIRE(strlen(name) + 1 < UINT32_MAX, error, "its name is too long");
    blwi_section_begin(file, item->type, name);
    BLWI_TRY(item->type->write(item, &file->writer, error));
    blwi_section_end(file);
    return BLW_OK;
}

static blw_result write_items(const void* source, blwi_file_writer* file, blw_error* error) {
    const item_list* list = source;
    for (size_t i = 0; i < list->count; i++) {
        BLWI_TRY_IN(write_item(&list->items[i], file, error), error, "items[%zu]", i);
    }
    return BLW_OK;
}

blw_result blw_baked_write(const blw_baked_item* items, size_t item_count, void* buffer, size_t capacity, size_t* size,
                           blw_error* error) {
    BLWI_REQUIRE(items != NULL || item_count == 0, error, "items is NULL");
    BLWI_REQUIRE(item_count < BLW_NONE, error, "item_count is %zu, and must be under 2^32 - 1", item_count);
    const item_list list = {items, item_count};
    /* It is measured first, so that a refusal leaves the buffer alone. */
    if (buffer != NULL) {
        BLWI_TRY(blwi_file_write(write_items, &list, (uint32_t)item_count, NULL, 0, size, error));
        BLWI_TRY(check_capacity(*size, capacity, error));
    }
    return blwi_file_write(write_items, &list, (uint32_t)item_count, buffer, capacity, size, error);
}
