/* A glTF document's version, extensions and top-level lists. */
#include "import/gltf.h"

#include <string.h>

static blw_result check_version(blwi_load* load, const json_t* root) {
    json_t* header = NULL;
    const char* version = "";
    const char* least_version = "2.0";
    BLWI_TRY(blwi_json_field(load, root, "asset", JSON_OBJECT, BLWI_REQUIRED, &header));
    BLWI_TRY_IN(blwi_json_string(load, header, "version", BLWI_REQUIRED, &version), load->error, "asset");
    BLWI_TRY(blwi_json_string(load, header, "minVersion", BLWI_OPTIONAL, &least_version));
    /* Later minor versions stay readable, unless they say otherwise. */
    if (version[0] != '2' || (version[1] != '.' && version[1] != '\0')) {
        return BLWI_FAIL(load->error, BLW_ERROR_UNSUPPORTED, "asset.version is \"%.*s\"; only glTF 2.0 is supported",
                         BLWI_SHOWN(version));
    }
    if (strcmp(least_version, "2.0") != 0) {
        return BLWI_FAIL(load->error, BLW_ERROR_UNSUPPORTED, "asset.minVersion is \"%.*s\"; only glTF 2.0 is supported",
                         BLWI_SHOWN(least_version));
    }
    return BLW_OK;
}

/* Whether an extension is known to leave nodes, skins, animations and their buffers alone. Its topic follows
 * its vendor, as in KHR_materials_unlit. */
static bool is_for_rendering(const char* extension) {
    static const char topics[][24] = {"materials_",
                                      "texture_",
                                      "lights_",
                                      "technique",
                                      "draco_",
                                      "mesh_",
                                      "primitive_",
                                      "gaussian_",
                                      "packing_",
                                      "image_",
                                      "lod",
                                      "xmp",
                                      "audio",
                                      "blend",
                                      "node_visibility",
                                      "node_selectability",
                                      "node_hoverability",
                                      "structural_metadata",
                                      "instance_features"};
    const char* vendor_end = strchr(extension, '_');
    for (size_t i = 0; vendor_end != NULL && i < sizeof topics / sizeof topics[0]; i++) {
        if (strncmp(vendor_end + 1, topics[i], strlen(topics[i])) == 0) {
            return true;
        }
    }
    return false;
}

static bool is_supported(const char* extension) {
    return strcmp(extension, "KHR_animation_pointer") == 0 || strcmp(extension, "EXT_meshopt_compression") == 0 ||
           strcmp(extension, "KHR_meshopt_compression") == 0 || is_for_rendering(extension);
}

static blw_result check_extensions(blwi_load* load, const json_t* root) {
    json_t* required = NULL;
    BLWI_TRY(blwi_json_field(load, root, "extensionsRequired", JSON_ARRAY, BLWI_OPTIONAL, &required));
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char* name = json_string_value(json_array_get(required, i));
        if (name == NULL) {
            return BLWI_MALFORMED(load, "extensionsRequired[%zu] must be a string", i);
        }
        if (!is_supported(name)) {
            return BLWI_FAIL(load->error, BLW_ERROR_UNSUPPORTED,
                             "the file requires the extension %.*s, which is not supported and may affect its "
                             "animation data; export it without",
                             BLWI_SHOWN(name));
        }
    }
    const json_t* used = json_object_get(root, "extensionsUsed");
    for (size_t i = 0; i < json_array_size(used); i++) {
        const char* name = json_string_value(json_array_get(used, i));
        if (name != NULL && !is_supported(name)) {
            BLWI_TRY(blwi_load_warn(load, "the extension %.*s is not supported, and is ignored", BLWI_SHOWN(name)));
        }
    }
    return BLW_OK;
}

static blw_result find_lists(blwi_gltf* gltf, const json_t* root) {
    blwi_load* load = gltf->load;
    BLWI_TRY(blwi_json_list(load, root, "nodes", BLWI_OPTIONAL, &gltf->nodes));
    BLWI_TRY(blwi_json_list(load, root, "meshes", BLWI_OPTIONAL, &gltf->meshes));
    BLWI_TRY(blwi_json_list(load, root, "skins", BLWI_OPTIONAL, &gltf->skins));
    BLWI_TRY(blwi_json_list(load, root, "animations", BLWI_OPTIONAL, &gltf->animations));
    BLWI_TRY(blwi_json_list(load, root, "accessors", BLWI_OPTIONAL, &gltf->accessors));
    BLWI_TRY(blwi_json_list(load, root, "bufferViews", BLWI_OPTIONAL, &gltf->views));
    return blwi_json_list(load, root, "buffers", BLWI_OPTIONAL, &gltf->buffers);
}

blw_result blwi_gltf_read(blwi_load* load, const json_t* root, blwi_buffer binary_chunk, blw_asset* asset) {
    blwi_gltf gltf = {.load = load, .asset = asset, .root = root, .binary_chunk = binary_chunk};
    asset->kind = BLW_ASSET_GLTF;
    BLWI_TRY(check_version(load, root));
    BLWI_TRY(check_extensions(load, root));
    BLWI_TRY(find_lists(&gltf, root));
    BLWI_TRY(blwi_load_count(load, &load->nodes, json_array_size(gltf.nodes)));
    BLWI_TRY(blwi_load_count(load, &load->clips, json_array_size(gltf.animations)));
    gltf.opened_buffers = blwi_load_scratch(load, json_array_size(gltf.buffers), sizeof *gltf.opened_buffers);
    gltf.opened_views = blwi_load_scratch(load, json_array_size(gltf.views), sizeof *gltf.opened_views);
    if (gltf.opened_buffers == NULL || gltf.opened_views == NULL) {
        return BLW_ERROR_MEMORY;
    }
    BLWI_TRY(blwi_gltf_read_nodes(&gltf));
    BLWI_TRY(blwi_gltf_read_skins(&gltf));
    BLWI_TRY(blwi_gltf_read_animations(&gltf));
    if (!load->desc->meshes) {
        return BLW_OK;
    }
    BLWI_TRY(blwi_gltf_read_images(&gltf));
    BLWI_TRY(blwi_gltf_read_meshes(&gltf));
    return load->desc->images ? blwi_gltf_read_image_files(&gltf) : BLW_OK;
}
