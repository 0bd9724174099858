/* The glTF importer, and everything that is baked from what it accepts. */
#include "assets.h"
#include "checks.h"

#include <math.h>
#include <stdlib.h>

enum {
    ENTITIES = 9
};

static void check_poses(const blw_asset* asset, const blw_skeleton* skeleton, const blw_timeline* timeline,
                        const blw_batch* batch) {
    blw_pose_clips* clips = NULL;
    blw_error error = {0};
    if (!passed(blw_asset_create_pose_clips(asset, skeleton, timeline, &clips, &error), &error)) {
        return;
    }
    const size_t pose_size = blw_skeleton_pose_size(skeleton);
    void* poses = exact_block(batch->count, pose_size);
    CHECK(blw_pose_clips_sample(clips, batch, poses, 0, NULL) == BLW_OK);
    for (size_t i = 0; i < batch->count * pose_size / sizeof(float); i++) {
        CHECK(isfinite(((const float*)poses)[i]));
    }
    free(poses);
    blw_pose_clips_destroy(clips);
}

static void check_clips(blw_asset* asset, const blw_skeleton* skeleton) {
    blw_timeline* timeline = NULL;
    blw_error error = {0};
    if (!passed(blw_timeline_bake(blw_asset_timeline_builder(asset), &timeline, &error), &error)) {
        return;
    }
    blw_time elapsed[ENTITIES];
    blw_clip clips[ENTITIES];
    for (uint32_t i = 0; i < ENTITIES; i++) {
        clips[i] = i % (blw_timeline_clip_count(timeline) + 1);
        elapsed[i] = blw_timeline_clip_info(timeline, clips[i]).length / (ENTITIES - 2) * i;
    }
    const blw_batch batch = {.count = ENTITIES, .elapsed = elapsed, .clips = clips};
    check_sampling(timeline, timeline, &batch);
    if (skeleton != NULL) {
        check_poses(asset, skeleton, timeline, &batch);
    }
    blw_timeline_destroy(timeline);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    blw_asset* asset = import_input(data, size);
    if (asset != NULL && blw_asset_get_kind(asset) == BLW_ASSET_GLTF) {
        /* The importer has checked the nodes and skins, so nothing later may refuse them. */
        blw_skeleton* skeleton = NULL;
        CHECK(blw_asset_node_count(asset) == 0 || blw_asset_create_skeleton(asset, &skeleton, NULL) == BLW_OK);
        for (uint32_t i = 0; i < blw_asset_skin_count(asset); i++) {
            blw_skin* skin = NULL;
            CHECK(blw_asset_create_skin(asset, i, skeleton, &skin, NULL) == BLW_OK);
            blw_skin_destroy(skin);
        }
        check_clips(asset, skeleton);
        blw_skeleton_destroy(skeleton);
    }
    blw_asset_destroy(asset);
    return 0;
}
