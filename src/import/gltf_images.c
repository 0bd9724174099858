/* A glTF's images. All get their names, and those that a base colour texture shows get their bytes if asked. */
#include "import/gltf.h"
#include "import/image.h"
#include "import/uri.h"

static blw_result read_file(blwi_gltf* gltf, uint32_t index, const json_t* json) {
    const char* uri = NULL;
    blwi_gltf_view view = {0};
    BLWI_TRY(blwi_json_string(gltf->load, json, "uri", BLWI_OPTIONAL, &uri));
    BLWI_TRY(uri != NULL ? blwi_uri_open(gltf->load, uri, &view.bytes) : blwi_gltf_find_view(gltf, json, &view));
    return blwi_image_keep(gltf->load, gltf->asset, index, view.bytes);
}

blw_result blwi_gltf_read_images(blwi_gltf* gltf) {
    blwi_load* load = gltf->load;
    const json_t* images = json_object_get(gltf->root, "images");
    for (size_t i = 0; i < json_array_size(images); i++) {
        const char* uri = json_string_value(json_object_get(json_array_get(images, i), "uri"));
        const char* name = "";
        if (uri != NULL && !blwi_uri_is_embedded(uri)) {
            const blw_result result = blwi_json_in_item(load, blwi_uri_file_name(load, uri, &name), "images", i, NULL);
            BLWI_TRY(blwi_load_tolerate(load, result, "its name ends there"));
        }
        BLWI_TRY(blwi_image_add(load, gltf->asset, name));
    }
    return BLW_OK;
}

blw_result blwi_gltf_read_image_files(blwi_gltf* gltf) {
    blwi_load* load = gltf->load;
    const blw_asset* asset = gltf->asset;
    bool* is_tried = blwi_load_scratch(load, asset->images.count, sizeof *is_tried);
    if (is_tried == NULL) {
        return BLW_ERROR_MEMORY;
    }
    for (size_t mesh = 0; mesh < json_array_size(gltf->meshes); mesh++) {
        for (size_t i = 0; i < asset->meshes[mesh].primitive_count; i++) {
            const uint32_t image = asset->meshes[mesh].primitives[i].image;
            if (image != BLW_NONE && !is_tried[image]) {
                is_tried[image] = true;
                const json_t* json = json_array_get(json_object_get(gltf->root, "images"), image);
                const blw_result result = blwi_json_in_item(load, read_file(gltf, image, json), "images", image, json);
                BLWI_TRY(blwi_load_tolerate(load, result, "the image is left out"));
            }
        }
    }
    return BLW_OK;
}
