/* The sheet importers, and the sprite clips that are baked from what they accept. */
#include "../support/seal.h"
#include "assets.h"
#include "checks.h"

#include <stdlib.h>
#include <string.h>

enum {
    SLICES = 4
};

static void check_sheet(const blw_sheet* sheet) {
    for (uint32_t i = 0; i < blw_sheet_frame_count(sheet); i++) {
        const blw_sheet_frame frame = blw_sheet_get_frame(sheet, i);
        CHECK(frame.name != NULL && frame.image != NULL);
        CHECK(frame.scale > 0 && frame.width >= 0 && frame.height >= 0);
        CHECK(frame.name[0] == '\0' || blw_sheet_find_frame(sheet, frame.name) <= i);
        for (uint32_t slice = 0; slice < blw_sheet_slice_count(sheet) && slice < SLICES; slice++) {
            const blw_sheet_slice found = blw_sheet_get_slice(sheet, slice, i);
            CHECK(found.name != NULL && found.text != NULL && found.width >= 0 && found.height >= 0);
        }
    }
}

static void check_clip(const blw_asset* asset, const blw_sprites* sprites, blw_clip clip) {
    const blw_time length = blw_sprites_clip_info(sprites, clip).length;
    const blw_time elapsed[] = {0, 1, length / 3, length / 2, length - 1, length, 7 * length + 1, INT64_MAX, -1};
    uint32_t frames[sizeof elapsed / sizeof elapsed[0]];
    const blw_batch batch = {.count = sizeof frames / sizeof frames[0], .elapsed = elapsed, .clip = clip};
    CHECK(length > 0);
    CHECK(blw_sprites_sample(sprites, &batch, frames, 0, NULL) == BLW_OK);
    for (size_t i = 0; i < batch.count; i++) {
        const blw_sprite_frame frame = blw_sprites_read(sprites, clip, elapsed[i]);
        CHECK(frames[i] == frame.id && frame.id < blw_asset_frame_count(asset));
        CHECK(strcmp(frame.name, blw_asset_frame(asset, frame.id).name) == 0);
    }
}

static void check_clips(blw_asset* asset) {
    blw_sprites* sprites = NULL;
    blw_error error = {0};
    if (!passed(blw_sprites_bake(blw_asset_sprite_builder(asset), &sprites, &error), &error)) {
        return;
    }
    CHECK(blw_sprites_clip_count(sprites) > 0);
    for (blw_clip clip = 0; clip < blw_sprites_clip_count(sprites); clip++) {
        check_clip(asset, sprites, clip);
    }
    blw_sprites_destroy(sprites);
}

/* An input may be a baked file instead, whose checksum is put right first. */
static void check_baked(const uint8_t* data, size_t size) {
    unsigned char* sealed = memcpy(exact_block(size, 1), data, size);
    seal_baked(sealed, size);
    blw_baked file;
    blw_sheet* sheet = NULL;
    blw_error error = {0};
    if (passed(blw_baked_open(sealed, size, &file, &error), &error)) {
        passed(blw_sheet_load(NULL, &file, NULL, &sheet, &error), &error);
    }
    free(sealed);
    if (sheet != NULL) {
        check_sheet(sheet);
    }
    blw_sheet_destroy(sheet);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    if (blw_is_baked(data, size)) {
        check_baked(data, size);
        return 0;
    }
    blw_asset* asset = import_input(data, size);
    if (asset != NULL && blw_asset_get_kind(asset) != BLW_ASSET_GLTF) {
        CHECK(blw_asset_frame_count(asset) > 0);
        check_sheet(blw_asset_sheet(asset));
        check_clips(asset);
    }
    blw_asset_destroy(asset);
    return 0;
}
