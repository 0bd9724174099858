/* The order in which a sheet is read. */
#include "import/sheet.h"

#include "import/image.h"
#include "import/source.h"

static blw_result read_clips(blwi_sheet* sheet, const json_t* tags, json_t* animations) {
    blw_asset* asset = sheet->asset;
    asset->sprite_builder = blw_sprite_builder_create(&asset->context);
    if (asset->sprite_builder == NULL) {
        return BLWI_FAIL_MEMORY(sheet->load->error, "the sprite builder");
    }
    const blw_sprites_desc options = {.max_bytes = asset->max_baked_bytes, .any_clip_names = true};
    blw_sprite_builder_configure(asset->sprite_builder, &options);
    BLWI_TRY(blwi_sheet_read_clips(sheet, tags, animations));
    if (sheet->clip_count > 0) {
        return BLW_OK;
    }
    BLWI_TRY(blwi_sheet_append_range(sheet, 0, (uint32_t)asset->frames.count - 1));
    BLWI_TRY(blwi_sheet_finish_clip(sheet, (blw_sprite_clip_desc){.name = "all"}));
    return blwi_sheet_add_runs(sheet);
}

static blw_result read_image_file(blwi_load* load, blw_asset* asset, uint32_t image) {
    const char* name = blwi_names_get(&asset->image_names, image);
    blwi_buffer file = {0};
    if (name[0] == '\0') {
        return BLWI_MALFORMED(load, "the sheet names no image file");
    }
    BLWI_TRY(blwi_source_neighbour(load, name, &file));
    return blwi_image_keep(load, asset, image, file);
}

blw_result blwi_sheet_read(blwi_load* load, const blwi_json_document* document, blw_asset* asset) {
    const json_t* root = document->root;
    json_t* meta = NULL;
    json_t* tags = NULL;
    json_t* animations = NULL;
    BLWI_TRY(blwi_json_field(load, root, "meta", JSON_OBJECT, BLWI_OPTIONAL, &meta));
    BLWI_TRY(blwi_json_list(load, meta, "frameTags", BLWI_OPTIONAL, &tags));
    BLWI_TRY(blwi_json_field(load, root, "animations", JSON_OBJECT, BLWI_OPTIONAL, &animations));
    BLWI_TRY(blwi_load_count(load, &load->clips, json_array_size(tags) + json_object_size(animations)));
    BLWI_TRY(blwi_sheet_read_frames(load, document, asset));
    if (asset->frames.count == 0) {
        return BLWI_MALFORMED(load, "the sheet has no frames");
    }
    /* Only Aseprite writes tags or durations. */
    const bool is_aseprite = tags != NULL || asset->frames.items[0].has_own_duration;
    asset->kind = is_aseprite ? BLW_ASSET_ASEPRITE : BLW_ASSET_TEXTURE_PACKER;

    blwi_sheet sheet = {.load = load, .asset = asset, .meta = meta};
    const blw_result result = read_clips(&sheet, tags, animations);
    BLWI_ARRAY_FREE(load->context, &sheet.ids);
    BLWI_ARRAY_FREE(load->context, &sheet.names);
    BLWI_ARRAY_FREE(load->context, &sheet.durations);
    BLWI_TRY(result);
    for (uint32_t i = 0; load->desc->images && i < asset->images.count; i++) {
        BLWI_TRY(blwi_load_tolerate(load, read_image_file(load, asset, i), "the image is left out"));
    }
    return blwi_sheet_read_slices(&sheet);
}
