/* The order in which a sheet is read. */
#include "import/sheet.h"

#include "import/image.h"
#include "import/source.h"

static blw_result read_clips(blwi_sheet_reader* sheet, const json_t* tags, json_t* animations) {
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
    BLWI_TRY(blwi_sheet_append_range(sheet, 0, (uint32_t)sheet->frames.count - 1));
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

static blw_result create_sheet(blwi_sheet_reader* sheet) {
    blwi_load* load = sheet->load;
    blw_sheet_frame* frames = blwi_load_scratch(load, sheet->frames.count, sizeof *frames);
    if (frames == NULL) {
        return BLW_ERROR_MEMORY;
    }
    for (size_t i = 0; i < sheet->frames.count; i++) {
        frames[i] = sheet->frames.items[i].info;
        frames[i].name = blwi_names_get(&sheet->frame_names, i);
        frames[i].image = blwi_names_get(&sheet->asset->image_names, sheet->frames.items[i].image);
    }
    blw_sheet_desc desc = {.frames = frames, .frame_count = (uint32_t)sheet->frames.count};
    BLWI_TRY(blwi_sheet_read_slices(sheet, &desc));
    return blw_sheet_create(load->context, &desc, &sheet->asset->sheet, load->error);
}

static blw_result read_sheet(blwi_sheet_reader* sheet, const blwi_json_document* document) {
    blwi_load* load = sheet->load;
    blw_asset* asset = sheet->asset;
    json_t* tags = NULL;
    json_t* animations = NULL;
    BLWI_TRY(blwi_json_list(load, sheet->meta, "frameTags", BLWI_OPTIONAL, &tags));
    BLWI_TRY(blwi_json_field(load, document->root, "animations", JSON_OBJECT, BLWI_OPTIONAL, &animations));
    BLWI_TRY(blwi_load_count(load, &load->clips, json_array_size(tags) + json_object_size(animations)));
    BLWI_TRY(blwi_sheet_read_frames(sheet, document));
    if (sheet->frames.count == 0) {
        return BLWI_MALFORMED(load, "the sheet has no frames");
    }
    /* Only Aseprite writes tags or durations. */
    const bool is_aseprite = tags != NULL || sheet->frames.items[0].has_own_duration;
    asset->kind = is_aseprite ? BLW_ASSET_ASEPRITE : BLW_ASSET_TEXTURE_PACKER;
    BLWI_TRY(read_clips(sheet, tags, animations));
    for (uint32_t i = 0; load->desc->images && i < asset->images.count; i++) {
        BLWI_TRY(blwi_load_tolerate(load, read_image_file(load, asset, i), "the image is left out"));
    }
    return create_sheet(sheet);
}

blw_result blwi_sheet_read(blwi_load* load, const blwi_json_document* document, blw_asset* asset) {
    json_t* meta = NULL;
    BLWI_TRY(blwi_json_field(load, document->root, "meta", JSON_OBJECT, BLWI_OPTIONAL, &meta));
    blwi_sheet_reader sheet = {.load = load, .asset = asset, .meta = meta};
    const blw_result result = read_sheet(&sheet, document);
    blwi_names_free(load->context, &sheet.frame_names);
    BLWI_ARRAY_FREE(load->context, &sheet.frames);
    BLWI_ARRAY_FREE(load->context, &sheet.ids);
    BLWI_ARRAY_FREE(load->context, &sheet.names);
    BLWI_ARRAY_FREE(load->context, &sheet.durations);
    return result;
}
