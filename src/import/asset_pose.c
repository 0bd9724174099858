/* From an asset's nodes and skins to skeletons, skins and pose clips. */
#include "core/assert.h"
#include "core/error.h"
#include "import/binding.h"

#include <inttypes.h>

blw_result blw_asset_create_skeleton(const blw_asset* asset, blw_skeleton** skeleton, blw_error* error) {
    BLWI_REQUIRE(skeleton != NULL, error, "skeleton is NULL");
    *skeleton = NULL;
    BLWI_REQUIRE(asset != NULL, error, "asset is NULL");
    const uint32_t count = blw_asset_node_count(asset);
    if (count == 0) {
        return BLWI_FAIL(error, BLW_ERROR_NOT_FOUND, "the asset has no nodes to make a skeleton from");
    }
    const blw_context* context = &asset->context;
    blw_joint* parents = blwi_allocate(context, count, sizeof *parents);
    const char** names = blwi_allocate(context, count, sizeof *names);
    blw_transform* rest = blwi_allocate(context, count, sizeof *rest);
    blw_result result = BLW_OK;
    if (parents != NULL && names != NULL && rest != NULL) {
        for (uint32_t i = 0; i < count; i++) {
            parents[i] = asset->nodes.items[i].parent;
            names[i] = blwi_names_get(&asset->node_names, i);
            rest[i] = asset->nodes.items[i].rest;
        }
        const blw_skeleton_desc desc = {.joint_count = count, .parents = parents, .names = names, .rest = rest};
        result = blw_skeleton_create(context, &desc, skeleton, error);
    } else {
        result = BLWI_FAIL_MEMORY(error, "the skeleton");
    }
    blwi_release(context, parents);
    blwi_release(context, (void*)names);
    blwi_release(context, rest);
    return result;
}

blw_result blw_asset_create_skin(const blw_asset* asset, uint32_t index, const blw_skeleton* skeleton, blw_skin** skin,
                                 blw_error* error) {
    BLWI_REQUIRE(skin != NULL, error, "skin is NULL");
    *skin = NULL;
    BLWI_REQUIRE(asset != NULL, error, "asset is NULL");
    BLWI_REQUIRE(skeleton != NULL, error, "skeleton is NULL");
    if (index >= asset->skins.count) {
        return BLWI_FAIL(error, BLW_ERROR_NOT_FOUND, "there is no skin %" PRIu32 ": the asset has %zu", index,
                         asset->skins.count);
    }
    BLWI_REQUIRE(blwi_is_own_skeleton(asset, skeleton), error,
                 "skeleton is not this asset's: its joints differ from the nodes in number, names or parents");
    const blwi_asset_skin* source = &asset->skins.items[index];
    BLWI_ASSERT(source->joint_count > 0);
    const blw_skin_desc desc = {
        .skeleton = skeleton,
        .joint_count = source->joint_count,
        .joints = source->joints,
        .inverse_binds = source->inverse_binds,
        .layout = BLW_MATRIX_4X4,
    };
    return blw_skin_create(&asset->context, &desc, skin, error);
}

/* Track ids mean nothing in another timeline, and would move the wrong joints without a word. */
static bool is_own_timeline(const blw_asset* asset, const blw_timeline* timeline) {
    for (size_t i = 0; i < asset->nodes.count; i++) {
        for (int property = 0; property < BLWI_PROPERTY_COUNT; property++) {
            const blw_track track = asset->nodes.items[i].tracks[property];
            const char* name = blw_timeline_track_info(timeline, track).name;
            if (track != BLW_NONE && (name == NULL || blw_timeline_builder_find_track(asset->builder, name) != track)) {
                return false;
            }
        }
    }
    return true;
}

blw_result blw_asset_create_pose_clips(const blw_asset* asset, const blw_skeleton* skeleton,
                                       const blw_timeline* timeline, blw_pose_clips** clips, blw_error* error) {
    BLWI_REQUIRE(clips != NULL, error, "clips is NULL");
    *clips = NULL;
    BLWI_REQUIRE(asset != NULL, error, "asset is NULL");
    BLWI_REQUIRE(skeleton != NULL, error, "skeleton is NULL");
    BLWI_REQUIRE(timeline != NULL, error, "timeline is NULL");
    BLWI_REQUIRE(asset->kind == BLW_ASSET_GLTF, error, "asset is a sprite sheet, which has no poses");
    BLWI_REQUIRE(is_own_timeline(asset, timeline), error, "timeline was not baked from this asset's builder");
    blw_joint_tracks* tracks = blwi_allocate(&asset->context, blw_skeleton_joint_count(skeleton), sizeof *tracks);
    if (tracks == NULL) {
        return BLWI_FAIL_MEMORY(error, "the joints' tracks");
    }
    blw_result result = blwi_bind_joints(asset, skeleton, tracks, error);
    if (result == BLW_OK) {
        const blw_pose_clips_desc desc = {
            .skeleton = skeleton, .timeline = timeline, .tracks = tracks, .max_bytes = asset->max_baked_bytes};
        result = blw_pose_clips_create(&asset->context, &desc, clips, error);
    }
    blwi_release(&asset->context, tracks);
    return result;
}
