#include "import/buffer.h"

#include "import/file.h"

blw_result blwi_buffer_fetch(blwi_load* load, blwi_buffer buffer, blwi_byte_array* room, const uint8_t** bytes) {
    BLWI_ASSERT(blwi_buffer_exists(buffer) && room->count == 0);
    if (buffer.data != NULL) {
        *bytes = buffer.data;
        return BLW_OK;
    }
    if (!BLWI_ARRAY_RESERVE(load->context, room, buffer.size + 1)) { /* One more, so that it is never NULL. */
        return BLWI_FAIL_MEMORY(load->error, "reading the file");
    }
    *bytes = room->items;
    return blwi_file_read(load, buffer.path, buffer.start, buffer.size, room->items);
}

blw_result blwi_buffer_load(blwi_load* load, blwi_buffer buffer, blwi_bytes* bytes) {
    BLWI_ASSERT(blwi_buffer_exists(buffer));
    if (buffer.data != NULL) {
        *bytes = (blwi_bytes){buffer.data, buffer.size};
        return BLW_OK;
    }
    uint8_t* data = blwi_load_scratch(load, buffer.size, 1);
    if (data == NULL) {
        return BLW_ERROR_MEMORY;
    }
    *bytes = (blwi_bytes){data, buffer.size};
    return blwi_file_read(load, buffer.path, buffer.start, buffer.size, data);
}
