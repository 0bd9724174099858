/* Answering questions about what an asset's file held. */
#include "import/asset.h"

void blw_asset_destroy(blw_asset* asset) {
    if (asset == NULL) {
        return;
    }
    const blw_context* context = &asset->context;
    blw_timeline_builder_destroy(asset->builder);
    blw_sprite_builder_destroy(asset->sprite_builder);
    blw_sheet_destroy(asset->sheet);
    for (size_t i = 0; i < asset->skins.count; i++) {
        blwi_release(context, asset->skins.items[i].joints);
        blwi_release(context, asset->skins.items[i].inverse_binds);
    }
    BLWI_ARRAY_FREE(context, &asset->nodes);
    BLWI_ARRAY_FREE(context, &asset->skins);
    blwi_names_free(context, &asset->node_names);
    blwi_names_free(context, &asset->skin_names);
    BLWI_ARRAY_FREE(context, &asset->images);
    blwi_names_free(context, &asset->image_names);
    blwi_names_free(context, &asset->warnings);
    blwi_blocks_free(context, &asset->blocks);
    blwi_blocks_free(context, &asset->unread.memory);
    blwi_release(context, asset->baked);
    blwi_release(context, asset);
}

blw_asset_kind blw_asset_get_kind(const blw_asset* asset) {
    return asset->kind;
}

uint32_t blw_asset_warning_count(const blw_asset* asset) {
    return (uint32_t)asset->warnings.offsets.count;
}

const char* blw_asset_warning(const blw_asset* asset, uint32_t warning) {
    return blwi_names_get(&asset->warnings, warning);
}

uint32_t blw_asset_image_count(const blw_asset* asset) {
    return (uint32_t)asset->images.count;
}

blw_image_info blw_asset_image_info(const blw_asset* asset, uint32_t image) {
    blw_image_info found = image < asset->images.count ? asset->images.items[image] : (blw_image_info){0};
    found.name = blwi_names_get(&asset->image_names, image);
    return found;
}

uint32_t blw_asset_find_image(const blw_asset* asset, const char* name) {
    return blwi_names_find(&asset->image_names, name);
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

static blwi_asset_mesh mesh_of(const blw_asset* asset, uint32_t node) {
    const bool has_mesh =
        asset->meshes != NULL && node < asset->nodes.count && asset->nodes.items[node].mesh != BLW_NONE;
    return has_mesh ? asset->meshes[asset->nodes.items[node].mesh] : (blwi_asset_mesh){0};
}

blw_node_info blw_asset_node_info(const blw_asset* asset, uint32_t node) {
    const blwi_asset_node none = BLWI_BARE_NODE;
    const blwi_asset_node* found = node < asset->nodes.count ? &asset->nodes.items[node] : &none;
    const blwi_asset_mesh mesh = mesh_of(asset, node);
    return (blw_node_info){
        .name = blwi_names_get(&asset->node_names, node),
        .parent = found->parent,
        .rest = found->rest,
        .translation = found->tracks[BLWI_TRANSLATION],
        .rotation = found->tracks[BLWI_ROTATION],
        .scale = found->tracks[BLWI_SCALE],
        .weights = found->tracks[BLWI_WEIGHTS],
        .mesh = found->mesh,
        .skin = found->skin,
        .primitive_count = mesh.primitive_count,
        .morph_weight_count = mesh.target_count,
        .morph_weights = found->morph_weights,
    };
}

blw_primitive blw_asset_primitive(const blw_asset* asset, uint32_t node, uint32_t index) {
    const blwi_asset_mesh mesh = mesh_of(asset, node);
    if (index >= mesh.primitive_count) {
        return (blw_primitive){.skin = BLW_NONE, .image = BLW_NONE};
    }
    blw_primitive found = mesh.primitives[index];
    found.skin = found.vertices.influence_count > 0 ? asset->nodes.items[node].skin : BLW_NONE;
    if (found.skin == BLW_NONE) {
        found.vertices.influence_count = 0;
        found.vertices.joints = NULL;
        found.vertices.weights = NULL;
    }
    return found;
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

const blw_sheet* blw_asset_sheet(const blw_asset* asset) {
    return asset->sheet;
}

uint32_t blw_asset_frame_count(const blw_asset* asset) {
    return asset->sheet != NULL ? blw_sheet_frame_count(asset->sheet) : 0;
}

blw_sheet_frame blw_asset_frame(const blw_asset* asset, uint32_t frame) {
    return asset->sheet != NULL ? blw_sheet_get_frame(asset->sheet, frame) : (blw_sheet_frame){0};
}

uint32_t blw_asset_find_frame(const blw_asset* asset, const char* name) {
    return asset->sheet != NULL ? blw_sheet_find_frame(asset->sheet, name) : BLW_NONE;
}
