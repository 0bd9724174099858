/* From an asset to one baked file. */
#include "core/error.h"
#include "import/asset_pose.h"

/* What is baked on the way, and destroyed once it is written. */
typedef struct bake_job {
    blw_asset* asset;
    blw_asset_bake_desc desc;
    blw_sprites* sprites;
    blw_timeline* timeline;
    blw_skeleton* skeleton;
    blw_pose_clips* clips;
    blw_skin** skins;
    blw_baked_item* items;
    size_t item_count;
} bake_job;

enum {
    ITEMS_BESIDE_SKINS = 3
};

static void report_progress(blw_clip clip, void* user) {
    const bake_job* job = user;
    if (job->desc.on_progress != NULL) {
        job->desc.on_progress(clip, blw_timeline_clip_count(job->timeline), job->desc.user);
    }
}

static blw_result bake_sheet(bake_job* job, blw_error* error) {
    BLWI_TRY(blw_sprites_bake(job->asset->sprite_builder, &job->sprites, error));
    job->items[job->item_count++] = blw_sprites_item(NULL, job->sprites);
    job->items[job->item_count++] = blw_sheet_item(NULL, job->asset->sheet);
    return BLW_OK;
}

static blw_result bake_gltf(bake_job* job, blw_error* error) {
    const blw_asset* asset = job->asset;
    BLWI_TRY(blw_timeline_bake(asset->builder, &job->timeline, error));
    job->items[job->item_count++] = blw_timeline_item(NULL, job->timeline);
    if (asset->nodes.count == 0) {
        return BLW_OK;
    }
    BLWI_TRY(blw_asset_create_skeleton(asset, &job->skeleton, error));
    job->items[job->item_count++] = blw_skeleton_item(NULL, job->skeleton);
    const blw_pose_clips_desc desc = {.skeleton = job->skeleton,
                                      .timeline = job->timeline,
                                      .tolerance = job->desc.tolerance,
                                      .shell = job->desc.shell};
    BLWI_TRY(blwi_asset_create_pose_clips(asset, &desc, report_progress, job, &job->clips, error));
    job->items[job->item_count++] = blw_pose_clips_item(NULL, job->clips);
    for (uint32_t i = 0; i < asset->skins.count; i++) {
        BLWI_TRY(blwi_asset_create_skin(asset, i, job->skeleton, &job->skins[i], error));
        job->items[job->item_count++] = blw_skin_item(blw_asset_skin_name(asset, i), job->skins[i]);
    }
    return BLW_OK;
}

static blw_result bake_and_write(bake_job* job, size_t* size, blw_error* error) {
    blw_asset* asset = job->asset;
    if (job->skins == NULL || job->items == NULL) {
        return BLWI_FAIL_MEMORY(error, "the baked file");
    }
    BLWI_TRY(asset->kind == BLW_ASSET_GLTF ? bake_gltf(job, error) : bake_sheet(job, error));
    size_t needed = 0;
    BLWI_TRY(blw_baked_write(job->items, job->item_count, NULL, 0, &needed, error));
    asset->baked = blwi_allocate(&asset->context, needed, 1);
    if (asset->baked == NULL) {
        return BLWI_FAIL_MEMORY(error, "the baked file");
    }
    return blw_baked_write(job->items, job->item_count, asset->baked, needed, size, error);
}

blw_result blw_asset_bake(blw_asset* asset, const blw_asset_bake_desc* desc, const void** bytes, size_t* size,
                          blw_error* error) {
    BLWI_REQUIRE(bytes != NULL && size != NULL, error, "bytes or size is NULL");
    *bytes = NULL;
    *size = 0;
    BLWI_REQUIRE(asset != NULL, error, "asset is NULL");
    const blw_context* context = &asset->context;
    blwi_release(context, asset->baked);
    asset->baked = NULL;
    bake_job job = {.asset = asset, .desc = desc != NULL ? *desc : (blw_asset_bake_desc){0}};
    job.skins = blwi_allocate(context, asset->skins.count, sizeof(blw_skin*));
    job.items = blwi_allocate(context, asset->skins.count + ITEMS_BESIDE_SKINS, sizeof *job.items);
    const blw_result result = bake_and_write(&job, size, error);
    *bytes = result == BLW_OK ? asset->baked : NULL;
    for (size_t i = 0; job.skins != NULL && i < asset->skins.count; i++) {
        blw_skin_destroy(job.skins[i]);
    }
    blw_pose_clips_destroy(job.clips);
    blw_skeleton_destroy(job.skeleton);
    blw_timeline_destroy(job.timeline);
    blw_sprites_destroy(job.sprites);
    blwi_release(context, job.skins);
    blwi_release(context, job.items);
    return result;
}
