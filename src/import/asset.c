/* Answering questions about what an asset's file held. */
#include "import/asset.h"

#include "core/assert.h"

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
    BLWI_ASSERT(asset->frames.items[frame].image < asset->images.offsets.count);
    blw_sheet_frame found = asset->frames.items[frame].info;
    found.name = blwi_names_get(&asset->frame_names, frame);
    found.image = blwi_names_get(&asset->images, asset->frames.items[frame].image);
    return found;
}

uint32_t blw_asset_find_frame(const blw_asset* asset, const char* name) {
    return blwi_names_find(&asset->frame_names, name);
}
