#include "assets.h"

#include "checks.h"

#include <string.h>

typedef struct neighbour {
    const uint8_t* data;
    size_t size;
} neighbour;

static blw_result read_neighbour(const char* uri, const void** data, size_t* size, void* user, blw_error* error) {
    (void)error;
    const neighbour* file = user;
    *data = file->data;
    *size = file->size;
    return strlen(uri) > 0 ? BLW_OK : BLW_ERROR_NOT_FOUND;
}

blw_asset* import_input(const uint8_t* data, size_t size) {
    blw_asset_desc desc = {
        .data = data,
        .size = size,
        .limits = {.max_file_bytes = 1 << 20,
                   .max_numbers = 1 << 14,
                   .max_baked_bytes = 1 << 20,
                   .max_mesh_numbers = 1 << 14,
                   .max_joint_numbers = 1 << 15},
        .meshes = size % 4 != 0,
        .images = true,
        .clip_by_clip = size % 3 == 0,
    };
    neighbour file = {0};
    const uint8_t* divider = size > 0 && data[0] == '{' ? memchr(data, '\f', size) : NULL;
    if (divider != NULL) {
        desc.size = (size_t)(divider - data);
        file = (neighbour){divider + 1, size - desc.size - 1};
        desc.reader = read_neighbour;
        desc.reader_user = &file;
    }
    blw_asset* asset = NULL;
    blw_error error = {0};
    CHECK(passed(blw_asset_create(NULL, &desc, &asset, &error), &error) == (asset != NULL));
    for (uint32_t i = 0; asset != NULL && i < blw_asset_warning_count(asset); i++) {
        CHECK(blw_asset_warning(asset, i)[0] != '\0' && strchr(blw_asset_warning(asset, i), '\n') == NULL);
    }
    for (uint32_t i = 0; asset != NULL && i < blw_asset_image_count(asset); i++) {
        const blw_image_info image = blw_asset_image_info(asset, i);
        CHECK(image.name != NULL && (image.data != NULL || image.size == 0));
    }
    return asset;
}
