#include "import/image.h"

#include <string.h>

blw_result blwi_image_add(blwi_load* load, blw_asset* asset, const char* name) {
    if (!BLWI_ARRAY_PUSH(load->context, &asset->images, (blw_image_info){0}) ||
        !blwi_names_add(load->context, &asset->image_names, name)) {
        return BLWI_FAIL_MEMORY(load->error, "the images");
    }
    return BLW_OK;
}

blw_result blwi_image_keep(blwi_load* load, blw_asset* asset, uint32_t image, blwi_buffer file) {
    BLWI_ASSERT(image < asset->images.count);
    const uint8_t* bytes = NULL;
    BLWI_TRY(blwi_load_count(load, &load->image_bytes, file.size));
    BLWI_TRY(blwi_buffer_fetch(load, file, &load->fetched[0], &bytes));
    void* copy = blwi_load_allocate(load, &asset->blocks, file.size, 1);
    if (copy == NULL) {
        return BLW_ERROR_MEMORY;
    }
    asset->images.items[image].data = memcpy(copy, bytes, file.size);
    asset->images.items[image].size = file.size;
    return BLW_OK;
}
