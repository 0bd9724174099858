/* A sheet's clips: Aseprite's tags, and TexturePacker's animations. */
#include "import/sheet.h"

#include "import/source.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct sheet_reader {
    blwi_load* load;
    blw_asset* asset;
    const json_t* related; /* The file names of a multi-pack's other sheets. */
    size_t related_read;

    /* The frames of the clip that is being read. */
    BLWI_ARRAY(uint32_t) ids;
    BLWI_ARRAY(const char*) names;
    BLWI_ARRAY(blw_time) durations;
} sheet_reader;

static blw_result append_frame(sheet_reader* sheet, uint32_t frame) {
    blwi_load* load = sheet->load;
    BLWI_ASSERT(frame < sheet->asset->frames.count);
    const size_t name_length = strlen(blwi_names_get(&sheet->asset->frame_names, frame));
    BLWI_TRY(blwi_load_count(load, &load->numbers, 1 + name_length / sizeof(uint32_t)));
    return BLWI_ARRAY_PUSH(load->context, &sheet->ids, frame) ? BLW_OK : BLWI_FAIL_MEMORY(load->error, "a clip");
}

static blw_result append_range(sheet_reader* sheet, uint32_t from, uint32_t to) {
    BLWI_ASSERT(from <= to);
    for (uint32_t frame = from; frame <= to; frame++) {
        BLWI_TRY(append_frame(sheet, frame));
    }
    return BLW_OK;
}

/* Adds the appended frames as a clip. A rate is passed on as a rate, since rounding each frame to ticks would drift. */
static blw_result finish_clip(sheet_reader* sheet, blw_sprite_clip_desc clip) {
    blwi_load* load = sheet->load;
    const blw_asset* asset = sheet->asset;
    if (!BLWI_ARRAY_RESERVE(load->context, &sheet->names, sheet->ids.count) ||
        !BLWI_ARRAY_RESERVE(load->context, &sheet->durations, sheet->ids.count)) {
        return BLWI_FAIL_MEMORY(load->error, "a clip");
    }
    BLWI_ASSERT(sheet->ids.count > 0);
    bool timed = false;
    for (size_t i = 0; i < sheet->ids.count; i++) {
        const blwi_asset_frame* frame = &asset->frames.items[sheet->ids.items[i]];
        sheet->names.items[i] = blwi_names_get(&asset->frame_names, sheet->ids.items[i]);
        sheet->durations.items[i] = frame->info.duration;
        timed = timed || frame->has_own_duration;
    }
    clip.frame_count = (uint32_t)sheet->ids.count;
    clip.frame_ids = sheet->ids.items;
    clip.frame_names = sheet->names.items;
    clip.durations = timed ? sheet->durations.items : NULL;
    clip.rate = timed ? 0 : load->frame_rate;
    blw_add_sprite_clip(asset->sprite_builder, &clip);
    sheet->ids.count = 0;
    return blwi_load_builder_result(load, blw_sprite_builder_check(asset->sprite_builder, load->error));
}

static blw_result read_direction(blwi_load* load, const json_t* tag, blw_sprite_direction* direction) {
    static const char names[][20] = {
        [BLW_SPRITE_FORWARD] = "forward",
        [BLW_SPRITE_REVERSE] = "reverse",
        [BLW_SPRITE_PING_PONG] = "pingpong",
        [BLW_SPRITE_PING_PONG_REVERSE] = "pingpong_reverse",
    };
    const char* name = names[BLW_SPRITE_FORWARD];
    BLWI_TRY(blwi_json_string(load, tag, "direction", BLWI_OPTIONAL, &name));
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++) {
        if (strcmp(name, names[i]) == 0) {
            *direction = (blw_sprite_direction)i;
            return BLW_OK;
        }
    }
    return BLWI_MALFORMED(load, "direction is \"%.*s\", not forward, reverse, pingpong or pingpong_reverse",
                          BLWI_SHOWN(name));
}

/* Aseprite writes the count as a string, and tools that imitate it may write a number. */
static blw_result read_repeat(blwi_load* load, const json_t* tag, uint32_t* repeat) {
    const json_t* value = blwi_json_get(tag, "repeat");
    if (value == NULL || blwi_json_is_whole(value, 0, UINT32_MAX)) {
        *repeat = (uint32_t)json_real_value(value);
        return BLW_OK;
    }
    const char* text = json_is_string(value) ? json_string_value(value) : "";
    uint64_t count = 0;
    size_t digits = 0;
    while (text[digits] >= '0' && text[digits] <= '9' && count <= UINT32_MAX) {
        count = count * 10 + (uint64_t)(text[digits++] - '0');
    }
    if (digits == 0 || text[digits] != '\0' || count > UINT32_MAX) {
        return BLWI_MALFORMED(load, "repeat must be a whole number under 2^32, as \"2\"");
    }
    *repeat = (uint32_t)count;
    return BLW_OK;
}

static blw_result read_tag(sheet_reader* sheet, const json_t* tag) {
    blwi_load* load = sheet->load;
    const size_t frame_count = sheet->asset->frames.count;
    blw_sprite_clip_desc clip = {.name = ""};
    uint32_t from = 0;
    uint32_t to = 0;
    BLWI_TRY(blwi_json_string(load, tag, "name", BLWI_OPTIONAL, &clip.name));
    BLWI_TRY(blwi_json_index(load, blwi_json_get(tag, "from"), "from", "frames", frame_count, &from));
    BLWI_TRY(blwi_json_index(load, blwi_json_get(tag, "to"), "to", "frames", frame_count, &to));
    if (from > to) {
        return BLWI_MALFORMED(load, "from is %" PRIu32 ", which is after its to of %" PRIu32, from, to);
    }
    BLWI_TRY(read_direction(load, tag, &clip.direction));
    BLWI_TRY(read_repeat(load, tag, &clip.repeat));
    BLWI_TRY(append_range(sheet, from, to));
    return finish_clip(sheet, clip);
}

static blw_result read_related_sheet(blwi_load* load, const json_t* entry, blw_asset* asset) {
    const char* name = json_string_value(entry);
    if (name == NULL) {
        return BLWI_MALFORMED(load, "related_multi_packs must hold file names");
    }
    blwi_bytes text = {0};
    json_t* root = NULL;
    BLWI_TRY(blwi_source_neighbour(load, name, &text));
    blw_result result = blwi_json_parse(load, text, &root);
    if (result == BLW_OK) {
        result = blwi_sheet_read_frames(load, root, asset);
        json_decref(root);
    }
    BLWI_TRY_IN(result, load->error, "\"%.*s\"", BLWI_SHOWN(name));
    return BLW_OK;
}

/* At the first frame that this sheet lacks, all related ones are read, so that indices follow their order alone. */
static blw_result find_frame(sheet_reader* sheet, const char* name, uint32_t* frame) {
    blwi_load* load = sheet->load;
    const bool lacking = blw_asset_find_frame(sheet->asset, name) == BLW_NONE;
    while (lacking && sheet->related_read < json_array_size(sheet->related)) {
        const json_t* entry = json_array_get(sheet->related, sheet->related_read++);
        BLWI_TRY_IN(read_related_sheet(load, entry, sheet->asset), load->error,
                    "frame \"%.*s\" needs another sheet of the multi-pack", BLWI_SHOWN(name));
    }
    *frame = blw_asset_find_frame(sheet->asset, name);
    if (*frame == BLW_NONE) {
        return BLWI_MALFORMED(load, "frame \"%.*s\" is not in this sheet%s", BLWI_SHOWN(name),
                              sheet->related_read > 0 ? " or in the others of its multi-pack"
                                                      : ", which names no other sheet of a multi-pack");
    }
    return BLW_OK;
}

static blw_result read_animation(sheet_reader* sheet, const char* name, const json_t* frames) {
    if (json_array_size(frames) == 0) {
        return BLWI_MALFORMED(sheet->load, "it must be an array of one or more frame names");
    }
    for (size_t i = 0; i < json_array_size(frames); i++) {
        const char* frame_name = json_string_value(json_array_get(frames, i));
        if (frame_name == NULL) {
            return BLWI_MALFORMED(sheet->load, "item %zu must be a frame's name", i);
        }
        uint32_t frame = 0;
        BLWI_TRY(find_frame(sheet, frame_name, &frame));
        BLWI_TRY(append_frame(sheet, frame));
    }
    return finish_clip(sheet, (blw_sprite_clip_desc){.name = name});
}

static int compare_names(const void* a, const void* b) {
    return strcmp(*(const char* const*)a, *(const char* const*)b);
}

/* In order of name, so that a tool which reorders the file's keys does not renumber the clips. */
static blw_result read_animations(sheet_reader* sheet, json_t* animations) {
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

static blw_result read_clips(sheet_reader* sheet, const json_t* tags, json_t* animations) {
    blw_asset* asset = sheet->asset;
    asset->sprite_builder = blw_sprite_builder_create(&asset->context);
    if (asset->sprite_builder == NULL) {
        return BLWI_FAIL_MEMORY(sheet->load->error, "the sprite builder");
    }
    const blw_sprites_desc options = {.max_bytes = asset->max_baked_bytes, .any_clip_names = true};
    blw_sprite_builder_configure(asset->sprite_builder, &options);
    if (json_array_size(tags) == 0 && json_object_size(animations) == 0) {
        BLWI_TRY(append_range(sheet, 0, (uint32_t)asset->frames.count - 1));
        return finish_clip(sheet, (blw_sprite_clip_desc){.name = "all"});
    }
    for (size_t i = 0; i < json_array_size(tags); i++) {
        const json_t* tag = json_array_get(tags, i);
        BLWI_TRY(blwi_json_in_item(sheet->load, read_tag(sheet, tag), "frameTags", i, tag));
    }
    return read_animations(sheet, animations);
}

blw_result blwi_sheet_read(blwi_load* load, const json_t* root, blw_asset* asset) {
    json_t* meta = NULL;
    json_t* tags = NULL;
    json_t* animations = NULL;
    BLWI_TRY(blwi_json_field(load, root, "meta", JSON_OBJECT, BLWI_OPTIONAL, &meta));
    BLWI_TRY(blwi_json_list(load, meta, "frameTags", BLWI_OPTIONAL, &tags));
    BLWI_TRY(blwi_json_field(load, root, "animations", JSON_OBJECT, BLWI_OPTIONAL, &animations));
    BLWI_TRY(blwi_load_count(load, &load->clips, json_array_size(tags) + json_object_size(animations)));
    BLWI_TRY(blwi_sheet_read_frames(load, root, asset));
    if (asset->frames.count == 0) {
        return BLWI_MALFORMED(load, "the sheet has no frames");
    }
    /* Only Aseprite writes tags or durations. */
    const bool is_aseprite = tags != NULL || asset->frames.items[0].has_own_duration;
    asset->kind = is_aseprite ? BLW_ASSET_ASEPRITE : BLW_ASSET_TEXTURE_PACKER;

    sheet_reader sheet = {.load = load, .asset = asset, .related = json_object_get(meta, "related_multi_packs")};
    const blw_result result = read_clips(&sheet, tags, animations);
    BLWI_ARRAY_FREE(load->context, &sheet.ids);
    BLWI_ARRAY_FREE(load->context, &sheet.names);
    BLWI_ARRAY_FREE(load->context, &sheet.durations);
    return result;
}
