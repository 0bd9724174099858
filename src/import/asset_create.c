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

static blw_result read_document(blwi_load* load, const blwi_json_document* document, bool is_glb,
                                blwi_buffer binary_chunk, blw_asset* asset) {
    const json_t* root = document->root;
    /* Either kind may hold an unknown field that has the other's name, but only a glTF has asset.version. */
    const bool has_version = blwi_json_get(blwi_json_get(root, "asset"), "version") != NULL;
    if (!is_glb && !has_version && blwi_sheet_has_frames(root)) {
        return blwi_sheet_read(load, document, asset);
    }
    if (!is_glb && blwi_json_get(root, "asset") == NULL) {
        return BLWI_MALFORMED(load,
                              "the JSON has neither \"asset\", as glTF has, nor \"frames\", as a sprite sheet has");
    }
    return blwi_gltf_read(load, root, binary_chunk, asset);
}

static blw_result read_file(blwi_load* load, blw_asset* asset) {
    blwi_buffer file = {0};
    blwi_buffer json_chunk = {0};
    blwi_buffer binary_chunk = {0};
    bool is_glb = false;
    BLWI_TRY(blwi_source_main(load, &file));
    BLWI_TRY(blwi_glb_split(load, file, &is_glb, &json_chunk, &binary_chunk));
    blwi_json_document document;
    blw_result result = blwi_json_parse(load, json_chunk, &document);
    if (result == BLW_OK) {
        result = read_document(load, &document, is_glb, binary_chunk, asset);
    }
    json_decref(document.root);
    return result != BLW_OK ? result : blwi_load_close_warnings(load);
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

    /* Faults that become warnings pass through this too, and the caller's error is touched only on failure. */
    blw_error failure = {0};
    blwi_load load = blwi_load_begin(&resolved, desc, &failure);
    load.warnings = &made->warnings;
    made->max_baked_bytes = load.max_baked_bytes;
    const blw_result result = read_file(&load, made);
    if (made->unread.clip_count > 0) {
        made->unread.memory = load.buffer_memory;
        load.buffer_memory = (blwi_blocks){0};
    }
    blwi_load_end(&load);
    if (result != BLW_OK) {
        blw_asset_destroy(made);
        return BLWI_FAIL(error, result, "%s", failure.message);
    }
    BLWI_ASSERT((made->builder != NULL) != (made->sprite_builder != NULL));
    *asset = made;
    return BLW_OK;
}
