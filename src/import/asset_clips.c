/* From an asset's animations to pose clips. */
#include "import/asset_pose.h"
#include "import/binding.h"
#include "import/keys.h"

#include <inttypes.h>

/* Reads the joints' keys that an asset left in its file, into a timeline of one clip. */
typedef struct clip_loader {
    const blw_asset* asset;
    const blw_timeline* timeline;
    blwi_load load;
    blw_timeline* keys; /* Of the latest clip. */
    void (*on_clip)(blw_clip clip, void* user);
    void* user;
} clip_loader;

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

static blw_result key_clip(clip_loader* loader, blw_clip clip, blw_timeline_builder* builder) {
    const blw_asset* asset = loader->asset;
    const size_t first = clip > 0 ? asset->unread.ends[clip - 1] : 0;
    blw_set_clip_length(builder, blw_add_clip(builder, NULL), blw_timeline_clip_info(loader->timeline, clip).length);
    for (size_t i = first; i < asset->unread.ends[clip]; i++) {
        const blwi_clip_channel* channel = &asset->unread.channels[i];
        if (!blwi_channel_moves_joint(channel)) {
            continue;
        }
        const blwi_asset_node* node = &asset->nodes.items[channel->node];
        const void* defaults[] = {&node->rest.translation, &node->rest.rotation, &node->rest.scale};
        const blw_track_desc desc = {
            .name = blw_timeline_track_info(loader->timeline, node->tracks[channel->property]).name,
            .type = channel->sampler.type,
            .default_value = defaults[channel->property]};
        bool is_cut = false;
        BLWI_TRY_IN(
            blwi_sampler_key(&loader->load, &channel->sampler, builder, 0, blw_add_track(builder, &desc), &is_cut),
            loader->load.error, "channels[%zu]", i - first);
    }
    return blw_timeline_bake(builder, &loader->keys, loader->load.error);
}

static blw_result load_clip(blw_clip clip, const blw_timeline** keys, void* user, blw_error* error) {
    clip_loader* loader = user;
    blw_timeline_destroy(loader->keys);
    *keys = loader->keys = NULL;
    if (loader->on_clip != NULL) {
        loader->on_clip(clip, loader->user);
    }
    if (clip >= loader->asset->unread.clip_count) {
        return BLW_OK; /* Its keys are in the timeline. */
    }
    blw_timeline_builder* builder = blw_timeline_builder_create(&loader->asset->context);
    const blw_result result = key_clip(loader, clip, builder);
    blw_timeline_builder_destroy(builder);
    *keys = loader->keys;
    return result == BLW_OK ? BLW_OK
                            : BLWI_FAIL(error, result, "clip %" PRIu32 " \"%.*s\": %s", clip,
                                        BLWI_SHOWN(blw_timeline_clip_info(loader->timeline, clip).name),
                                        loader->load.error->message);
}

static blw_result check_desc(const blw_asset* asset, const blw_pose_clips_desc* desc, blw_error* error) {
    BLWI_REQUIRE(asset != NULL, error, "asset is NULL");
    BLWI_REQUIRE(desc != NULL, error, "desc is NULL");
    BLWI_REQUIRE(desc->skeleton != NULL, error, "skeleton is NULL");
    BLWI_REQUIRE(desc->timeline != NULL, error, "timeline is NULL");
    BLWI_REQUIRE(desc->tracks == NULL && desc->load_clip == NULL, error,
                 "desc gives tracks or load_clip, which come from the asset");
    BLWI_REQUIRE(asset->kind == BLW_ASSET_GLTF, error, "asset is a sprite sheet, which has no poses");
    BLWI_REQUIRE(is_own_timeline(asset, desc->timeline), error, "timeline was not baked from this asset's builder");
    return BLW_OK;
}

blw_result blwi_asset_create_pose_clips(const blw_asset* asset, const blw_pose_clips_desc* desc,
                                        void (*on_clip)(blw_clip clip, void* user), void* user, blw_pose_clips** clips,
                                        blw_error* error) {
    BLWI_REQUIRE(clips != NULL, error, "clips is NULL");
    *clips = NULL;
    BLWI_TRY(check_desc(asset, desc, error));
    blw_joint_tracks* tracks = blwi_allocate(&asset->context, blw_skeleton_joint_count(desc->skeleton), sizeof *tracks);
    if (tracks == NULL) {
        return BLWI_FAIL_MEMORY(error, "the joints' tracks");
    }
    const blw_asset_desc counted_already = {0};
    blw_error failure = {0};
    clip_loader loader = {asset, desc->timeline, blwi_load_begin(&asset->context, &counted_already, &failure),
                          NULL,  on_clip,        user};
    blw_pose_clips_desc filled = *desc;
    filled.tracks = tracks;
    filled.max_bytes = desc->max_bytes != 0 ? desc->max_bytes : asset->max_baked_bytes;
    filled.load_clip = load_clip;
    filled.user = &loader;
    blw_result result = blwi_bind_joints(asset, desc->skeleton, tracks, error);
    result = result != BLW_OK ? result : blw_pose_clips_create(&asset->context, &filled, clips, error);
    if (result == BLW_ERROR_LIMIT && desc->max_bytes == 0) {
        blwi_error_prefix(error, "baking within limits.max_baked_bytes");
    }
    blw_timeline_destroy(loader.keys);
    blwi_load_end(&loader.load);
    blwi_release(&asset->context, tracks);
    return result;
}

blw_result blw_asset_create_pose_clips_with(const blw_asset* asset, const blw_pose_clips_desc* desc,
                                            blw_pose_clips** clips, blw_error* error) {
    return blwi_asset_create_pose_clips(asset, desc, NULL, NULL, clips, error);
}

blw_result blw_asset_create_pose_clips(const blw_asset* asset, const blw_skeleton* skeleton,
                                       const blw_timeline* timeline, blw_pose_clips** clips, blw_error* error) {
    const blw_pose_clips_desc desc = {.skeleton = skeleton, .timeline = timeline};
    return blw_asset_create_pose_clips_with(asset, &desc, clips, error);
}
