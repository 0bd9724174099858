/* Aseprite's tags, as clips. */
#include "import/aseprite_names.h"
#include "import/sorted.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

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

static blw_result read_range(blwi_load* load, const json_t* json, size_t frame_count, blwi_tag* tag) {
    BLWI_TRY(blwi_json_index(load, blwi_json_get(json, "from"), "from", "frames", frame_count, &tag->from));
    return blwi_json_index(load, blwi_json_get(json, "to"), "to", "frames", frame_count, &tag->to);
}

/* A tag may reach past the sheet's frames, but no sprite has more than Aseprite's format can count. */
static blw_result read_tag(const blwi_sheet_reader* sheet, const json_t* json, blwi_tag* tag) {
    blwi_load* load = sheet->load;
    const bool is_possible = blwi_json_is_whole(json_object_get(json, "from"), 0, UINT16_MAX) &&
                             blwi_json_is_whole(json_object_get(json, "to"), 0, UINT16_MAX);
    tag->clip.name = "";
    BLWI_TRY(blwi_json_string(load, json, "name", BLWI_OPTIONAL, &tag->clip.name));
    BLWI_TRY(read_range(load, json, is_possible ? UINT16_MAX + 1U : sheet->frames.count, tag));
    if (tag->from > tag->to) {
        return BLWI_MALFORMED(load, "from is %" PRIu32 ", which is after its to of %" PRIu32, tag->from, tag->to);
    }
    BLWI_TRY(read_direction(load, json, &tag->clip.direction));
    return read_repeat(load, json, &tag->clip.repeat);
}

static int compare_cels(const void* left, const void* right) {
    const blwi_cel* a = left;
    const blwi_cel* b = right;
    const uint32_t keys[][2] = {
        {a->sprite, b->sprite}, {a->number, b->number}, {a->layer, b->layer}, {a->tag, b->tag}, {a->frame, b->frame}};
    return blwi_compare_keys(keys, sizeof keys / sizeof keys[0]);
}

/* The first of the sprite's cels that is not before `wanted`, or NULL. */
static const blwi_cel* find_cel(const blwi_aseprite* aseprite, blwi_cel wanted) {
    const size_t found = blwi_lower_bound(&wanted, aseprite->cels, aseprite->cel_count, sizeof wanted, compare_cels);
    return found < aseprite->cel_count && aseprite->cels[found].sprite == wanted.sprite ? &aseprite->cels[found] : NULL;
}

/* A layer's cel in a frame of the sprite. Where tags overlap, the one that was exported for this tag goes first. */
static const blwi_cel* find_on_layer(const blwi_aseprite* aseprite, const blwi_cel* any, uint32_t layer, uint32_t tag) {
    const uint32_t tags[] = {tag, 0};
    for (size_t i = 0; i < 2; i++) {
        const blwi_cel* cel = find_cel(aseprite, (blwi_cel){any->sprite, any->number, layer, tags[i], 0});
        if (cel != NULL && cel->number == any->number && cel->layer == layer) {
            return cel;
        }
    }
    return NULL;
}

/* A layer that is empty in a frame must show nothing for that frame's time, to stay in step with the others. */
static blw_result find_blank(blwi_aseprite* aseprite, const blwi_cel* like, uint32_t* frame) {
    blwi_load* load = aseprite->sheet->load;
    blwi_sheet_reader* sheet = aseprite->sheet;
    uint32_t* known = &aseprite->blanks[like->frame];
    if (*known == 0) {
        blwi_listed_frame blank = sheet->frames.items[like->frame];
        blank.info = (blw_sheet_frame){.trimmed = true,
                                       .source_width = blank.info.source_width,
                                       .source_height = blank.info.source_height,
                                       .duration = blank.info.duration,
                                       .scale = blank.info.scale,
                                       .number = blank.info.number};
        if (!BLWI_ARRAY_PUSH(load->context, &sheet->frames, blank) ||
            !blwi_names_add(load->context, &sheet->frame_names, "")) {
            return BLWI_FAIL_MEMORY(load->error, "the frames");
        }
        *known = (uint32_t)sheet->frames.count - 1;
    }
    *frame = *known;
    return BLW_OK;
}

/* Appends a frame for each of the tag's that the sheet has on any layer. */
static blw_result append_layer(blwi_aseprite* aseprite, uint32_t index, uint32_t layer) {
    const blwi_tag* tag = &aseprite->tags[index];
    const blwi_cel* any = find_cel(aseprite, (blwi_cel){.sprite = tag->sprite, .number = tag->from});
    for (; any != NULL && any->number <= tag->to;
         any = find_cel(aseprite, (blwi_cel){.sprite = tag->sprite, .number = any->number + 1})) {
        const blwi_cel* cel = find_on_layer(aseprite, any, layer, index);
        uint32_t frame = cel != NULL ? cel->frame : 0;
        BLWI_TRY(cel != NULL ? BLW_OK : find_blank(aseprite, any, &frame));
        BLWI_TRY(blwi_sheet_append_frame(aseprite->sheet, frame));
    }
    return BLW_OK;
}

static blw_result warn_of_tag(const blwi_aseprite* aseprite, uint32_t index, const char* what) {
    return blwi_load_warn(aseprite->sheet->load, "frameTags[%" PRIu32 "] \"%.*s\": %s", index,
                          BLWI_SHOWN(aseprite->tags[index].clip.name), what);
}

static bool has_frames(const blwi_aseprite* aseprite, const blwi_tag* tag) {
    const blwi_cel* first = find_cel(aseprite, (blwi_cel){.sprite = tag->sprite, .number = tag->from});
    return first != NULL && first->number <= tag->to;
}

/* For a sheet whose names do not say otherwise. */
static blw_result add_by_index(blwi_sheet_reader* sheet, const json_t* json, blwi_tag* tag) {
    BLWI_TRY(read_range(sheet->load, json, sheet->frames.count, tag));
    BLWI_TRY(blwi_sheet_append_range(sheet, tag->from, tag->to));
    return blwi_sheet_finish_clip(sheet, tag->clip);
}

/* Where every tag fits the sheet, programs may count on clip i being tag i, so one with no frames keeps its place. */
static blw_result add_without_frames(blwi_aseprite* aseprite, uint32_t index, bool all_fit) {
    if (!all_fit) {
        return warn_of_tag(aseprite, index, "the sheet has none of its frames, so it is left out");
    }
    uint32_t blank = 0;
    BLWI_TRY(warn_of_tag(aseprite, index, "the sheet has none of its frames, so its clip shows an empty one"));
    BLWI_TRY(find_blank(aseprite, aseprite->cels, &blank));
    BLWI_TRY(blwi_sheet_append_frame(aseprite->sheet, blank));
    return blwi_sheet_finish_clip(aseprite->sheet, aseprite->tags[index].clip);
}

static blw_result add_by_name(blwi_aseprite* aseprite, uint32_t index, bool all_fit) {
    blwi_sheet_reader* sheet = aseprite->sheet;
    blwi_tag* tag = &aseprite->tags[index];
    if (!has_frames(aseprite, tag)) {
        return add_without_frames(aseprite, index, all_fit);
    }
    BLWI_TRY(append_layer(aseprite, index, aseprite->sprites[tag->sprite].first_layer));
    if (sheet->ids.count <= tag->to - tag->from) {
        BLWI_TRY(warn_of_tag(aseprite, index,
                             "the sheet lacks some of its frames, as with Ignore Empty, so they take no time"));
    }
    return blwi_sheet_finish_clip(sheet, tag->clip);
}

static blw_result add_layer_clip(blwi_aseprite* aseprite, uint32_t index, uint32_t layer) {
    blwi_load* load = aseprite->sheet->load;
    blw_sprite_clip_desc clip = aseprite->tags[index].clip;
    const char* layer_name = aseprite->layers[layer].name;
    const size_t size = strlen(clip.name) + strlen(layer_name) + sizeof " ()";
    char* name = blwi_allocate(load->context, size, 1);
    if (name == NULL) {
        return BLWI_FAIL_MEMORY(load->error, "a clip's name");
    }
    (void)snprintf(name, size, "%s (%s)", clip.name, layer_name);
    clip.name = name;
    blw_result result = append_layer(aseprite, index, layer);
    result = result != BLW_OK ? result : blwi_sheet_finish_extra_clip(aseprite->sheet, clip);
    blwi_release(load->context, name);
    return result;
}

/* With no list of layers, what is in the brackets of a sprite's only name may as well be a part of its title. */
static blw_result add_layer_clips(blwi_aseprite* aseprite) {
    const bool has_list = json_array_size(json_object_get(aseprite->sheet->meta, "layers")) > 0;
    for (uint32_t index = 0; index < aseprite->tag_count; index++) {
        const blwi_aseprite_sprite* sprite = &aseprite->sprites[aseprite->tags[index].sprite];
        if (!has_frames(aseprite, &aseprite->tags[index]) || (!has_list && sprite->first_layer == sprite->last_layer)) {
            continue;
        }
        for (uint32_t layer = sprite->first_layer; layer != BLW_NONE; layer = aseprite->layers[layer].next) {
            BLWI_TRY(aseprite->layers[layer].name[0] != '\0' ? add_layer_clip(aseprite, index, layer) : BLW_OK);
        }
    }
    return BLW_OK;
}

/* Leaves cel_count at 0 if the names are of no help. Otherwise the cels are sorted, and the frames have their numbers.
 */
static blw_result find_cels(blwi_aseprite* aseprite) {
    blwi_sheet_reader* sheet = aseprite->sheet;
    BLWI_TRY(blwi_aseprite_parse_names(aseprite));
    BLWI_TRY(aseprite->cel_count > 0 ? blwi_aseprite_match_tags(aseprite) : BLW_OK);
    qsort(aseprite->cels, aseprite->cel_count, sizeof *aseprite->cels, compare_cels);
    bool is_of_use = aseprite->tag_count == 0;
    for (uint32_t i = 0; i < aseprite->tag_count; i++) {
        is_of_use = is_of_use || has_frames(aseprite, &aseprite->tags[i]);
    }
    aseprite->cel_count = is_of_use ? aseprite->cel_count : 0;
    for (uint32_t i = 0; i < aseprite->cel_count; i++) {
        sheet->frames.items[aseprite->cels[i].frame].info.number = aseprite->cels[i].number;
    }
    sheet->has_several_sprites = aseprite->cel_count > 0 && aseprite->sprite_count > 1;
    aseprite->blanks = blwi_load_scratch(sheet->load, aseprite->cel_count, sizeof *aseprite->blanks);
    return aseprite->blanks != NULL ? BLW_OK : BLW_ERROR_MEMORY;
}

static blw_result read_tags(blwi_aseprite* aseprite, const json_t* tags) {
    blwi_sheet_reader* sheet = aseprite->sheet;
    bool all_fit = true;
    for (uint32_t i = 0; i < aseprite->tag_count; i++) {
        const json_t* json = json_array_get(tags, i);
        BLWI_TRY(blwi_json_in_item(sheet->load, read_tag(sheet, json, &aseprite->tags[i]), "frameTags", i, json));
        all_fit = all_fit && aseprite->tags[i].to < sheet->frames.count;
    }
    BLWI_TRY(find_cels(aseprite));
    for (uint32_t i = 0; i < aseprite->tag_count; i++) {
        const json_t* json = json_array_get(tags, i);
        const blw_result result =
            aseprite->cel_count > 0 ? add_by_name(aseprite, i, all_fit) : add_by_index(sheet, json, &aseprite->tags[i]);
        BLWI_TRY(blwi_json_in_item(sheet->load, result, "frameTags", i, json));
    }
    return BLW_OK;
}

blw_result blwi_sheet_read_clips(blwi_sheet_reader* sheet, const json_t* tags, json_t* animations) {
    blwi_aseprite aseprite = {.sheet = sheet, .tag_count = (uint32_t)json_array_size(tags)};
    aseprite.tags = blwi_load_scratch(sheet->load, aseprite.tag_count, sizeof *aseprite.tags);
    blw_result result = aseprite.tags != NULL ? read_tags(&aseprite, tags) : BLW_ERROR_MEMORY;
    blwi_names_free(sheet->load->context, &aseprite.titles);
    BLWI_TRY(result);
    BLWI_TRY(blwi_sheet_read_animations(sheet, animations));
    return aseprite.cel_count > 0 ? blwi_sheet_end_extra_clips(sheet, add_layer_clips(&aseprite)) : BLW_OK;
}
