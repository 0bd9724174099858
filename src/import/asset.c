/* An asset's life: telling the kind of file, and answering questions about what it held. */
#include "import/asset.h"

#include "import/gltf.h"
#include "import/sheet.h"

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
    BLWI_TRY(blwi_load_main_file(load, &text));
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
    *asset = made;
    return BLW_OK;
}

void blw_asset_destroy(blw_asset* asset) {
    if (asset == NULL) {
        return;
    }
    const blw_context* context = &asset->context;
    blw_timeline_builder_destroy(asset->builder);
    blw_sprite_builder_destroy(asset->sprite_builder);
    for (size_t i = 0; i < asset->skins.count; i++) {
        blwi_release(context, asset->skins.items[i].joints);
        blwi_release(context, asset->skins.items[i].inverse_binds);
    }
    BLWI_ARRAY_FREE(context, &asset->nodes);
    BLWI_ARRAY_FREE(context, &asset->skins);
    BLWI_ARRAY_FREE(context, &asset->frames);
    blwi_names_free(context, &asset->node_names);
    blwi_names_free(context, &asset->skin_names);
    blwi_names_free(context, &asset->frame_names);
    blwi_names_free(context, &asset->images);
    blwi_release(context, asset);
}

blw_asset_kind blw_asset_get_kind(const blw_asset* asset) {
    return asset->kind;
}

blw_timeline_builder* blw_asset_timeline_builder(blw_asset* asset) {
    return asset->builder;
}

blw_sprite_builder* blw_asset_sprite_builder(blw_asset* asset) {
    return asset->sprite_builder;
}

uint32_t blw_asset_node_count(const blw_asset* asset) {
    return (uint32_t)asset->nodes.count;
}

blw_node_info blw_asset_node_info(const blw_asset* asset, uint32_t node) {
    const blwi_asset_node none = {.parent = BLW_NONE, .tracks = {BLW_NONE, BLW_NONE, BLW_NONE, BLW_NONE}};
    const blwi_asset_node* found = node < asset->nodes.count ? &asset->nodes.items[node] : &none;
    return (blw_node_info){
        .name = blwi_names_get(&asset->node_names, node),
        .parent = found->parent,
        .rest = found->rest,
        .translation = found->tracks[BLWI_TRANSLATION],
        .rotation = found->tracks[BLWI_ROTATION],
        .scale = found->tracks[BLWI_SCALE],
        .weights = found->tracks[BLWI_WEIGHTS],
    };
}

uint32_t blw_asset_find_node(const blw_asset* asset, const char* name) {
    return blwi_names_find(&asset->node_names, name);
}

uint32_t blw_asset_skin_count(const blw_asset* asset) {
    return (uint32_t)asset->skins.count;
}

const char* blw_asset_skin_name(const blw_asset* asset, uint32_t skin) {
    return blwi_names_get(&asset->skin_names, skin);
}

uint32_t blw_asset_frame_count(const blw_asset* asset) {
    return (uint32_t)asset->frames.count;
}

blw_sheet_frame blw_asset_frame(const blw_asset* asset, uint32_t frame) {
    if (frame >= asset->frames.count) {
        return (blw_sheet_frame){0};
    }
    blw_sheet_frame found = asset->frames.items[frame].shape;
    found.name = blwi_names_get(&asset->frame_names, frame);
    found.image = blwi_names_get(&asset->images, asset->frames.items[frame].image);
    return found;
}

uint32_t blw_asset_find_frame(const blw_asset* asset, const char* name) {
    return blwi_names_find(&asset->frame_names, name);
}
