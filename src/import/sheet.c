/* A sheet's clips: Aseprite's tags, and TexturePacker's animations. */
#include "import/sheet.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static blw_result add_clip(blwi_load* load, const char* name, blwi_asset_clip clip, blw_asset* asset) {
    if (!BLWI_ARRAY_PUSH(load->context, &asset->clips, clip) ||
        !blwi_names_add(load->context, &asset->clip_names, name)) {
        return BLWI_FAIL_MEMORY(load->error, "the clips");
    }
    return BLW_OK;
}

/* Lists the frames in order, once, for every tag to take its run from. */
static blw_result list_all_frames(blwi_load* load, blw_asset* asset) {
    for (uint32_t i = 0; i < asset->frames.count; i++) {
        if (!BLWI_ARRAY_PUSH(load->context, &asset->clip_frames, i)) {
            return BLWI_FAIL_MEMORY(load->error, "the clips");
        }
    }
    return BLW_OK;
}

static blw_result read_direction(blwi_load* load, const json_t* tag, blwi_asset_clip* clip) {
    const char* name = "forward";
    BLWI_TRY(blwi_json_string(load, tag, "direction", BLWI_OPTIONAL, &name));
    const bool both = strcmp(name, "pingpong_reverse") == 0;
    clip->reversed = both || strcmp(name, "reverse") == 0;
    clip->ping_pong = both || strcmp(name, "pingpong") == 0;
    if (!clip->reversed && !clip->ping_pong && strcmp(name, "forward") != 0) {
        return BLWI_MALFORMED(load, "direction is \"%.*s\", not forward, reverse, pingpong or pingpong_reverse",
                              BLWI_SHOWN(name));
    }
    return BLW_OK;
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

static blw_result read_tag(blwi_load* load, const json_t* tag, blw_asset* asset) {
    const char* name = "";
    uint32_t from = 0;
    uint32_t to = 0;
    BLWI_TRY(blwi_json_string(load, tag, "name", BLWI_OPTIONAL, &name));
    BLWI_TRY(blwi_json_index(load, blwi_json_get(tag, "from"), "from", "frames", asset->frames.count, &from));
    BLWI_TRY(blwi_json_index(load, blwi_json_get(tag, "to"), "to", "frames", asset->frames.count, &to));
    if (from > to) {
        return BLWI_MALFORMED(load, "from is %" PRIu32 ", which is after its to of %" PRIu32, from, to);
    }
    blwi_asset_clip clip = {.first = from, .count = to - from + 1};
    BLWI_TRY(read_direction(load, tag, &clip));
    BLWI_TRY(read_repeat(load, tag, &clip.repeat));
    BLWI_TRY(blwi_load_spend(load, &load->numbers, clip.count));
    return add_clip(load, name, clip, asset);
}

static blw_result read_tags(blwi_load* load, const json_t* tags, blw_asset* asset) {
    for (size_t i = 0; i < json_array_size(tags); i++) {
        const json_t* tag = json_array_get(tags, i);
        BLWI_TRY(blwi_json_blame(load, read_tag(load, tag, asset), "frameTags", i, tag));
    }
    return BLW_OK;
}

typedef struct multi_pack {
    const json_t* related; /* The other sheets' file names. */
    size_t read_count;
} multi_pack;

static blw_result read_related_sheet(blwi_load* load, const json_t* entry, blw_asset* asset) {
    const char* name = json_string_value(entry);
    if (name == NULL) {
        return BLWI_MALFORMED(load, "related_multi_packs must hold file names");
    }
    blwi_bytes text = {0};
    json_t* root = NULL;
    BLWI_TRY(blwi_load_neighbour(load, name, &text));
    blw_result result = blwi_json_parse(load, text, &root);
    if (result == BLW_OK) {
        result = blwi_sheet_read_frames(load, root, asset);
        json_decref(root);
    }
    if (result != BLW_OK) {
        blwi_error_prefix(load->error, "\"%.*s\"", BLWI_SHOWN(name));
    }
    return result;
}

/* At the first frame that this sheet lacks, all related ones are read, so that indices follow their order alone. */
static blw_result find_frame(blwi_load* load, multi_pack* pack, const char* name, blw_asset* asset, uint32_t* frame) {
    if (blwi_names_find(&asset->frame_names, name) == BLW_NONE) {
        while (pack->read_count < json_array_size(pack->related)) {
            const blw_result result =
                read_related_sheet(load, json_array_get(pack->related, pack->read_count++), asset);
            if (result != BLW_OK) {
                blwi_error_prefix(load->error, "frame \"%.*s\" needs another sheet of the multi-pack",
                                  BLWI_SHOWN(name));
                return result;
            }
        }
    }
    *frame = blwi_names_find(&asset->frame_names, name);
    if (*frame == BLW_NONE) {
        return BLWI_MALFORMED(load, "frame \"%.*s\" is not in this sheet%s", BLWI_SHOWN(name),
                              pack->read_count > 0 ? " or in the others of its multi-pack"
                                                   : ", which names no other sheet of a multi-pack");
    }
    return BLW_OK;
}

static blw_result read_animation(blwi_load* load, multi_pack* pack, const char* name, const json_t* frames,
                                 blw_asset* asset) {
    const blwi_asset_clip clip = {.first = asset->clip_frames.count, .count = json_array_size(frames)};
    if (clip.count == 0) {
        return BLWI_MALFORMED(load, "it must be an array of one or more frame names");
    }
    BLWI_TRY(blwi_load_spend(load, &load->numbers, clip.count));
    for (size_t i = 0; i < clip.count; i++) {
        const char* frame_name = json_string_value(json_array_get(frames, i));
        uint32_t frame = 0;
        if (frame_name == NULL) {
            return BLWI_MALFORMED(load, "item %zu must be a frame's name", i);
        }
        BLWI_TRY(find_frame(load, pack, frame_name, asset, &frame));
        if (!BLWI_ARRAY_PUSH(load->context, &asset->clip_frames, frame)) {
            return BLWI_FAIL_MEMORY(load->error, "the clips");
        }
    }
    return add_clip(load, name, clip, asset);
}

static int compare_names(const void* a, const void* b) {
    return strcmp(*(const char* const*)a, *(const char* const*)b);
}

/* In order of name, so that a tool which reorders the file's keys does not renumber the clips. */
static blw_result read_animations(blwi_load* load, json_t* animations, const json_t* meta, blw_asset* asset) {
    const char** names = blwi_load_borrow(load, json_object_size(animations), sizeof *names);
    if (names == NULL) {
        return BLW_ERROR_MEMORY;
    }
    size_t count = 0;
    for (void* entry = json_object_iter(animations); entry != NULL; entry = json_object_iter_next(animations, entry)) {
        names[count++] = json_object_iter_key(entry);
    }
    qsort(names, count, sizeof *names, compare_names);
    multi_pack pack = {.related = json_object_get(meta, "related_multi_packs")};
    for (size_t i = 0; i < count; i++) {
        const blw_result result = read_animation(load, &pack, names[i], json_object_get(animations, names[i]), asset);
        if (result != BLW_OK) {
            blwi_error_prefix(load->error, "animation \"%.*s\"", BLWI_SHOWN(names[i]));
            return result;
        }
    }
    return BLW_OK;
}

/* Only Aseprite gives frames their own durations, or tags. */
static blw_asset_kind kind_of(const json_t* root, const json_t* tags) {
    json_t* frames = json_object_get(root, "frames");
    const json_t* first =
        json_is_array(frames) ? json_array_get(frames, 0) : json_object_iter_value(json_object_iter(frames));
    return tags != NULL || blwi_json_get(first, "duration") != NULL ? BLW_ASSET_ASEPRITE : BLW_ASSET_TEXTURE_PACKER;
}

blw_result blwi_sheet_read(blwi_load* load, const json_t* root, blw_asset* asset) {
    json_t* meta = NULL;
    json_t* tags = NULL;
    json_t* animations = NULL;
    BLWI_TRY(blwi_json_field(load, root, "meta", JSON_OBJECT, BLWI_OPTIONAL, &meta));
    BLWI_TRY(blwi_json_list(load, meta, "frameTags", BLWI_OPTIONAL, &tags));
    BLWI_TRY(blwi_json_field(load, root, "animations", JSON_OBJECT, BLWI_OPTIONAL, &animations));
    const size_t clip_count = json_array_size(tags) + json_object_size(animations);
    BLWI_TRY(blwi_load_spend(load, &load->clips, clip_count));
    asset->kind = kind_of(root, tags);
    BLWI_TRY(blwi_sheet_read_frames(load, root, asset));
    if (asset->frames.count == 0) {
        return BLWI_MALFORMED(load, "the sheet has no frames");
    }
    BLWI_TRY(list_all_frames(load, asset));
    if (clip_count == 0) {
        BLWI_TRY(blwi_load_spend(load, &load->numbers, asset->frames.count));
        return add_clip(load, "all", (blwi_asset_clip){.count = asset->frames.count}, asset);
    }
    BLWI_TRY(read_tags(load, tags, asset));
    return read_animations(load, animations, meta, asset);
}
