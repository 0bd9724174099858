/* The sheet importers, and the sprite clips that are baked from what they accept. */
#include "assets.h"
#include "checks.h"

static void check_frames(const blw_asset* asset) {
    CHECK(blw_asset_frame_count(asset) > 0);
    for (uint32_t i = 0; i < blw_asset_frame_count(asset); i++) {
        const blw_sheet_frame frame = blw_asset_frame(asset, i);
        CHECK(frame.name != NULL && frame.image != NULL);
        CHECK(frame.duration > 0 && frame.width >= 0 && frame.height >= 0);
        CHECK(frame.name[0] == '\0' || blw_asset_find_frame(asset, frame.name) <= i);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    blw_asset* asset = import_input(data, size);
    if (asset != NULL && blw_asset_get_kind(asset) != BLW_ASSET_GLTF) {
        check_frames(asset);
    }
    blw_asset_destroy(asset);
    return 0;
}
