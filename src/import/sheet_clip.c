/* Putting a sprite clip together from a sheet's frames. */
#include "import/sheet.h"

#include <inttypes.h>
#include <string.h>

blw_result blwi_sheet_append_frame(blwi_sheet_reader* sheet, uint32_t frame) {
    blwi_load* load = sheet->load;
    BLWI_ASSERT(frame < sheet->frames.count);
    const size_t name_length = strlen(blwi_names_get(&sheet->frame_names, frame));
    BLWI_TRY(blwi_load_count(load, &load->numbers, 1 + name_length / sizeof(uint32_t)));
    return BLWI_ARRAY_PUSH(load->context, &sheet->ids, frame) ? BLW_OK : BLWI_FAIL_MEMORY(load->error, "a clip");
}

blw_result blwi_sheet_append_range(blwi_sheet_reader* sheet, uint32_t from, uint32_t to) {
    BLWI_ASSERT(from <= to);
    for (uint32_t frame = from; frame <= to; frame++) {
        BLWI_TRY(blwi_sheet_append_frame(sheet, frame));
    }
    return BLW_OK;
}

/* Adds the appended frames as a clip. A rate is passed on as a rate, since rounding each frame to ticks would drift. */
blw_result blwi_sheet_finish_clip(blwi_sheet_reader* sheet, blw_sprite_clip_desc clip) {
    blwi_load* load = sheet->load;
    const blw_asset* asset = sheet->asset;
    if (!BLWI_ARRAY_RESERVE(load->context, &sheet->names, sheet->ids.count) ||
        !BLWI_ARRAY_RESERVE(load->context, &sheet->durations, sheet->ids.count)) {
        return BLWI_FAIL_MEMORY(load->error, "a clip");
    }
    BLWI_ASSERT(sheet->ids.count > 0);
    bool timed = false;
    for (size_t i = 0; i < sheet->ids.count; i++) {
        const blwi_listed_frame* frame = &sheet->frames.items[sheet->ids.items[i]];
        sheet->names.items[i] = blwi_names_get(&sheet->frame_names, sheet->ids.items[i]);
        sheet->durations.items[i] = frame->info.duration;
        timed = timed || frame->has_own_duration;
    }
    clip.frame_count = (uint32_t)sheet->ids.count;
    clip.frame_ids = sheet->ids.items;
    clip.frame_names = sheet->names.items;
    clip.durations = timed ? sheet->durations.items : NULL;
    clip.rate = timed ? 0 : load->frame_rate;
    if (blw_sprite_builder_find_clip(asset->sprite_builder, clip.name) != BLW_NONE) {
        BLWI_TRY(blwi_load_warn(load,
                                "clip %" PRIu32 " \"%.*s\": an earlier clip has its name, so only its index finds it",
                                sheet->clip_count, BLWI_SHOWN(clip.name)));
    }
    sheet->clip_count++;
    blw_add_sprite_clip(asset->sprite_builder, &clip);
    sheet->ids.count = 0;
    return blwi_load_builder_result(load, blw_sprite_builder_check(asset->sprite_builder, load->error));
}

blw_result blwi_sheet_finish_extra_clip(blwi_sheet_reader* sheet, blw_sprite_clip_desc clip) {
    blwi_load* load = sheet->load;
    if (sheet->clip_count >= BLW_SPRITE_MAX_CLIPS) {
        return BLWI_FAIL(load->error, BLW_ERROR_LIMIT, "the asset is past BLW_SPRITE_MAX_CLIPS");
    }
    BLWI_TRY(blwi_load_count(load, &load->clips, 1));
    BLWI_TRY(blwi_load_count(load, &load->numbers, strlen(clip.name) / sizeof(uint32_t)));
    return blwi_sheet_finish_clip(sheet, clip);
}

blw_result blwi_sheet_end_extra_clips(blwi_sheet_reader* sheet, blw_result result) {
    if (result != BLW_ERROR_LIMIT || blw_sprite_builder_check(sheet->asset->sprite_builder, NULL) != BLW_OK) {
        return result;
    }
    sheet->ids.count = 0;
    return blwi_load_warn(sheet->load, "%s; the rest of the clips that come from frames' names are left out",
                          sheet->load->error->message);
}
