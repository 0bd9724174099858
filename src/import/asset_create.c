/* Telling the kind of a file, and handing it to its reader. */
#include "import/gltf.h"
#include "import/sheet.h"
#include "import/source.h"

#define SLOWEST_FRAME_RATE 1e-3
#define FASTEST_FRAME_RATE 1e6

static blw_result check_desc(const blw_asset_desc* desc, blw_error* error) {
    BLWI_REQUIRE(desc != NULL, error, "desc is NULL");
    BLWI_REQUIRE(desc->data != NULL || desc->size == 0, error, "desc.data is NULL, but desc.size is %zu", desc->size);
    BLWI_REQUIRE(desc->data != NULL || desc->path != NULL, error, "desc.path and desc.data are both NULL");
    BLWI_REQUIRE(desc->frame_rate == 0 ||
                     (desc->frame_rate >= SLOWEST_FRAME_RATE && desc->frame_rate <= FASTEST_FRAME_RATE),
                 error, "desc.frame_rate is %g, but must be 0 or from 0.001 to a million", desc->frame_rate);
    return BLW_OK;
}

static blw_result read_document(blwi_load* load, const json_t* root, bool is_glb, blwi_bytes binary_chunk,
                                blw_asset* asset) {
    /* Either kind may hold an unknown field that has the other's name, but only a glTF has asset.version. */
    const bool has_version = blwi_json_get(blwi_json_get(root, "asset"), "version") != NULL;
    if (!is_glb && !has_version && blwi_sheet_has_frames(root)) {
        return blwi_sheet_read(load, root, asset);
    }
    if (!is_glb && blwi_json_get(root, "asset") == NULL) {
        return BLWI_MALFORMED(load,
                              "the JSON has neither \"asset\", as glTF has, nor \"frames\", as a sprite sheet has");
    }
    return blwi_gltf_read(load, root, binary_chunk, asset);
}

static blw_result read_file(blwi_load* load, blw_asset* asset) {
    blwi_bytes text = {0};
    blwi_bytes binary_chunk = {0};
    json_t* root = NULL;
    BLWI_TRY(blwi_source_main(load, &text));
    const bool is_glb = blwi_glb_has_magic(text);
    if (is_glb) {
        BLWI_TRY(blwi_glb_split(load, text, &text, &binary_chunk));
    }
    BLWI_TRY(blwi_json_parse(load, text, &root));
    const blw_result result = read_document(load, root, is_glb, binary_chunk, asset);
    json_decref(root);
    return result;
}

blw_result blw_asset_create(const blw_context* context, const blw_asset_desc* desc, blw_asset** asset,
                            blw_error* error) {
    BLWI_REQUIRE(asset != NULL, error, "asset is NULL");
    *asset = NULL;
    blw_context resolved;
    BLWI_TRY(check_desc(desc, error));
    BLWI_TRY(blwi_context_resolve(context, &resolved, error));
    blw_asset* made = blwi_allocate(&resolved, 1, sizeof *made);
    if (made == NULL) {
        return BLWI_FAIL_MEMORY(error, "the asset");
    }
    made->context = resolved;

    blw_error unwanted = {0};
    blwi_load load = blwi_load_begin(&resolved, desc, error != NULL ? error : &unwanted);
    made->max_baked_bytes = load.max_baked_bytes;
    const blw_result result = read_file(&load, made);
    blwi_load_end(&load);
    if (result != BLW_OK) {
        blw_asset_destroy(made);
        return result;
    }
    BLWI_ASSERT((made->builder != NULL) != (made->sprite_builder != NULL));
    *asset = made;
    return BLW_OK;
}
