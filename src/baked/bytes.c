/* The host's own bytes, as an object in a file. */
#include "baked/section.h"

static blw_result write_bytes(const blw_baked_item* item, blwi_writer* writer, blw_error* error) {
    (void)error;
    blwi_write_array(writer, item->object, item->size, 1);
    return BLW_OK;
}

static const blwi_section_type bytes_type = {.kind = "bytes", .version = 1, .write = write_bytes};

blw_baked_item blw_bytes_item(const char* name, const void* bytes, size_t size) {
    return (blw_baked_item){.name = name, .type = &bytes_type, .object = size > 0 ? bytes : "", .size = size};
}

blw_result blw_bytes_load(const blw_baked* file, const char* name, const void** bytes, size_t* size, blw_error* error) {
    BLWI_REQUIRE(bytes != NULL && size != NULL, error, "bytes or size is NULL");
    blwi_reader reader;
    BLWI_TRY(blwi_section_open(file, &bytes_type, name, &reader, error));
    *bytes = reader.next;
    *size = reader.left;
    return BLW_OK;
}
