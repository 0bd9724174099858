/* From an asset's nodes and skins to skeletons and skins. */
#include "import/asset_pose.h"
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

blw_result blwi_asset_create_skin(const blw_asset* asset, uint32_t index, const blw_skeleton* skeleton, blw_skin** skin,
                                  blw_error* error) {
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
    return blwi_asset_create_skin(asset, index, skeleton, skin, error);
}
