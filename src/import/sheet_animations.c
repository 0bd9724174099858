/* TexturePacker's animations, and the other sheets of a multi-pack that they may need. */
#include "import/sheet.h"
#include "import/source.h"

#include <stdlib.h>
#include <string.h>

static blw_result read_related_sheet(blwi_sheet_reader* sheet, const json_t* entry) {
    blwi_load* load = sheet->load;
    const char* name = json_string_value(entry);
    if (name == NULL) {
        return BLWI_MALFORMED(load, "related_multi_packs must hold file names");
    }
    blwi_buffer file = {0};
    BLWI_TRY(blwi_source_neighbour(load, name, &file));
    blwi_json_document document;
    blw_result result = blwi_json_parse(load, file, &document);
    result = result != BLW_OK ? result : blwi_sheet_read_frames(sheet, &document);
    json_decref(document.root);
    BLWI_TRY_IN(result, load->error, "\"%.*s\"", BLWI_SHOWN(name));
    return BLW_OK;
}

/* At the first frame that this sheet lacks, all related ones are read, so that indices follow their order alone. */
static blw_result find_frame(blwi_sheet_reader* sheet, const char* name, uint32_t* frame) {
    blwi_load* load = sheet->load;
    const json_t* related = json_object_get(sheet->meta, "related_multi_packs");
    const bool lacking = blwi_names_find(&sheet->frame_names, name) == BLW_NONE;
    while (lacking && sheet->related_read < json_array_size(related)) {
        const json_t* entry = json_array_get(related, sheet->related_read++);
        BLWI_TRY_IN(read_related_sheet(sheet, entry), load->error,
                    "frame \"%.*s\" needs another sheet of the multi-pack", BLWI_SHOWN(name));
    }
    *frame = blwi_names_find(&sheet->frame_names, name);
    if (*frame == BLW_NONE) {
        return BLWI_MALFORMED(load, "frame \"%.*s\" is not in this sheet%s", BLWI_SHOWN(name),
                              sheet->related_read > 0 ? " or in the others of its multi-pack"
                                                      : ", which names no other sheet of a multi-pack");
    }
    return BLW_OK;
}

static blw_result read_animation(blwi_sheet_reader* sheet, const char* name, const json_t* frames) {
    if (!json_is_array(frames)) {
        return BLWI_MALFORMED(sheet->load, "it must be an array of frame names");
    }
    if (json_array_size(frames) == 0) {
        return blwi_load_warn(sheet->load, "animation \"%.*s\": it has no frames, and is left out", BLWI_SHOWN(name));
    }
    for (size_t i = 0; i < json_array_size(frames); i++) {
        const char* frame_name = json_string_value(json_array_get(frames, i));
        if (frame_name == NULL) {
            return BLWI_MALFORMED(sheet->load, "item %zu must be a frame's name", i);
        }
        uint32_t frame = 0;
        BLWI_TRY(find_frame(sheet, frame_name, &frame));
        BLWI_TRY(blwi_sheet_append_frame(sheet, frame));
    }
    return blwi_sheet_finish_clip(sheet, (blw_sprite_clip_desc){.name = name});
}

static int compare_names(const void* a, const void* b) {
    return strcmp(*(const char* const*)a, *(const char* const*)b);
}

/* In order of name, so that a tool which reorders the file's keys does not renumber the clips. */
blw_result blwi_sheet_read_animations(blwi_sheet_reader* sheet, json_t* animations) {
    blwi_load* load = sheet->load;
    const char** names = blwi_load_scratch(load, json_object_size(animations), sizeof *names);
    if (names == NULL) {
        return BLW_ERROR_MEMORY;
    }
    size_t count = 0;
    for (void* entry = json_object_iter(animations); entry != NULL; entry = json_object_iter_next(animations, entry)) {
        names[count++] = json_object_iter_key(entry);
    }
    qsort(names, count, sizeof *names, compare_names);
    for (size_t i = 0; i < count; i++) {
        BLWI_TRY_IN(read_animation(sheet, names[i], json_object_get(animations, names[i])), load->error,
                    "animation \"%.*s\"", BLWI_SHOWN(names[i]));
    }
    return BLW_OK;
}
