/* Which sprite each tag belongs to, and which of that sprite's frames each of the sheet's is. */
#include "import/aseprite_names.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static uint32_t length_of(const blwi_tag* tag) {
    return tag->to - tag->from + 1;
}

/* Aseprite 1.1.8 to 1.2.34, and 1.3 up to beta 14, moved the tags themselves when they left out empty frames. */
static bool has_moved_tags(const json_t* meta) {
    const char* version = json_string_value(json_object_get(meta, "version"));
    static const struct {
        char prefix[12];
        unsigned long first, last;
    } releases[] = {{"1.1.", 8, 99}, {"1.2.", 0, 34}, {"1.2-beta", 0, 99}, {"1.3-beta", 0, 14}};
    for (size_t i = 0; version != NULL && i < sizeof releases / sizeof releases[0]; i++) {
        const size_t length = strlen(releases[i].prefix);
        if (strncmp(version, releases[i].prefix, length) == 0) {
            const unsigned long number = strtoul(version + length, NULL, 10);
            return number >= releases[i].first && number <= releases[i].last;
        }
    }
    return false;
}

/* Numbers each sprite's frames as they come, from `first`. */
static void renumber(blwi_aseprite* aseprite, uint32_t first) {
    for (uint32_t i = 0; i < aseprite->sprite_count; i++) {
        aseprite->sprites[i].frame_count = 0;
    }
    for (uint32_t i = 0; i < aseprite->cel_count; i++) {
        blwi_aseprite_sprite* sprite = &aseprite->sprites[aseprite->cels[i].sprite];
        sprite->last_number = aseprite->cels[i].number = first + sprite->frame_count++;
    }
}

/* With --tagname-format a tag's name may begin with its sprite's title, as "dog_walk" does. */
static bool is_named_for(const blwi_aseprite* aseprite, const blwi_tag* tag, uint32_t sprite) {
    const char* title = blwi_names_get(&aseprite->titles, sprite);
    const size_t length = strlen(title);
    return strncmp(tag->clip.name, title, length) == 0 && strchr(BLWI_TITLE_SEPARATORS, tag->clip.name[length]) != NULL;
}

/* The tags come sprite by sprite. A sprite's are in order of their first frames, and of those the longest first. So a
 * tag that breaks this order is another sprite's. */
static bool breaks_order(const blwi_tag* before, const blwi_tag* tag) {
    return tag->from < before->from || (tag->from == before->from && tag->to >= before->to);
}

static uint32_t count_order_breaks(const blwi_aseprite* aseprite) {
    uint32_t count = 0;
    for (uint32_t i = 1; i < aseprite->tag_count; i++) {
        count += breaks_order(&aseprite->tags[i - 1], &aseprite->tags[i]) ? 1 : 0;
    }
    return count;
}

/* A walk through the tags, and the sprites with them. */
typedef struct tag_walk {
    uint32_t sprite;
    uint32_t tags_in_sprite;
    uint32_t breaks_left;
    bool has_guessed;
} tag_walk;

/* Signs that are weaker than a break in the order count only while there are more sprites left than breaks. */
static bool begins_another_sprite(const blwi_aseprite* aseprite, const blwi_tag* tag, tag_walk* walk) {
    const uint32_t sprite = walk->sprite;
    const bool named_here = is_named_for(aseprite, tag, sprite);
    const bool named_next = is_named_for(aseprite, tag, sprite + 1);
    if (named_here || named_next) {
        const bool next_is_longer =
            strlen(blwi_names_get(&aseprite->titles, sprite + 1)) > strlen(blwi_names_get(&aseprite->titles, sprite));
        return named_next && (!named_here || next_is_longer);
    }
    const bool follows_one = walk->tags_in_sprite > 0;
    if (follows_one && breaks_order(tag - 1, tag)) {
        return true;
    }
    if (sprite + 1 + walk->breaks_left >= aseprite->sprite_count) {
        return false;
    }
    const blwi_tag* namesake = &aseprite->tags[tag->first_of_name];
    const bool repeats_a_name = namesake != tag && namesake->sprite_of_name == sprite;
    const bool fits_next = !aseprite->has_tags_in_names && tag->to <= aseprite->sprites[sprite + 1].last_number;
    if (fits_next && tag->to > aseprite->sprites[sprite].last_number) {
        walk->has_guessed = walk->has_guessed || walk->tags_in_sprite > 1;
        return true;
    }
    const bool seems_another = repeats_a_name || (fits_next && follows_one && tag->from == tag[-1].from);
    walk->has_guessed = walk->has_guessed || seems_another;
    return seems_another;
}

/* False if that took a guess, as when some sprite got no tags and the names do not say why. */
static bool assign_by_order(blwi_aseprite* aseprite) {
    tag_walk walk = {.breaks_left = count_order_breaks(aseprite)};
    uint32_t tagged_sprites = 0;
    bool all_named = true;
    for (uint32_t i = 0; i < aseprite->tag_count; i++) {
        blwi_tag* tag = &aseprite->tags[i];
        walk.breaks_left -= i > 0 && breaks_order(tag - 1, tag) ? 1 : 0;
        while (walk.sprite + 1 < aseprite->sprite_count && begins_another_sprite(aseprite, tag, &walk)) {
            walk.sprite++;
            walk.tags_in_sprite = 0;
        }
        tag->sprite = aseprite->tags[tag->first_of_name].sprite_of_name = walk.sprite;
        tagged_sprites += walk.tags_in_sprite++ == 0 ? 1 : 0;
        all_named = all_named && is_named_for(aseprite, tag, walk.sprite);
    }
    return all_named || (tagged_sprites == aseprite->sprite_count && !walk.has_guessed);
}

/* Where the cels that were exported together, for one sprite, layer and tag, end. */
static uint32_t end_of_export(const blwi_aseprite* aseprite, uint32_t first) {
    const blwi_cel* cels = aseprite->cels;
    uint32_t end = first + 1;
    while (end < aseprite->cel_count && cels[end].layer == cels[first].layer && cels[end].tag == cels[first].tag &&
           cels[end].number > cels[end - 1].number) {
        end++;
    }
    return end;
}

/* Tags may share a name. Each layer exports them in order, so each takes the next of that name that its layer has not.
 */
typedef struct namesakes {
    uint32_t* next;       /* By tag: the next of its name, or BLW_NONE. */
    uint32_t* latest;     /* By first tag of a name: the one that was given out last. */
    uint32_t* last_layer; /* By first tag of a name: the layer that took it, plus one. */
} namesakes;

static blw_result find_namesakes(const blwi_aseprite* aseprite, namesakes* same) {
    blwi_load* load = aseprite->sheet->load;
    const size_t count = aseprite->tag_count;
    same->next = blwi_load_scratch(load, count, 3 * sizeof *same->next);
    if (same->next == NULL) {
        return BLW_ERROR_MEMORY;
    }
    same->latest = same->next + count;
    same->last_layer = same->latest + count;
    for (uint32_t tag = 0; tag < count; tag++) {
        const uint32_t first = aseprite->tags[tag].first_of_name;
        same->next[tag] = BLW_NONE;
        if (first != tag) {
            same->next[same->latest[first]] = tag;
        }
        same->latest[first] = tag;
    }
    return BLW_OK;
}

/* An export for one tag goes layer by layer. So a layer that does not follow the last begins the next tag. */
static uint32_t take_namesake(const blwi_aseprite* aseprite, namesakes* same, const blwi_cel* cel) {
    const uint32_t first = cel->tag;
    const uint32_t layer_before = same->last_layer[first];
    uint32_t* latest = &same->latest[first];
    if (layer_before == 0) {
        *latest = first;
    } else if ((cel->layer < layer_before || aseprite->tags[*latest].sprite != cel->sprite) &&
               same->next[*latest] != BLW_NONE) {
        *latest = same->next[*latest];
    }
    same->last_layer[first] = cel->layer + 1;
    return *latest;
}

/* The frames of an exported tag are numbered from the tag's start, or in some formats and releases from the sprite's.
 */
static blw_result number_exported_tags(blwi_aseprite* aseprite) {
    namesakes same;
    BLWI_TRY(find_namesakes(aseprite, &same));
    for (uint32_t first = 0, end = 0; first < aseprite->cel_count; first = end) {
        end = end_of_export(aseprite, first);
        if (aseprite->cels[first].tag == BLW_NONE) {
            continue;
        }
        const uint32_t index = take_namesake(aseprite, &same, &aseprite->cels[first]);
        blwi_tag* tag = &aseprite->tags[index];
        const uint32_t start = aseprite->cels[end - 1].number < length_of(tag) ? tag->from : 0;
        tag->sprite = aseprite->cels[first].sprite;
        for (uint32_t i = first; i < end; i++) {
            aseprite->cels[i].tag = index;
            aseprite->cels[i].number += start;
        }
    }
    return BLW_OK;
}

/* The tags' greatest `to`, and how many of them have a given length. */
typedef struct tag_survey {
    uint32_t last_from, last_to;
    uint32_t match_count;
    const blwi_tag* match;
} tag_survey;

static tag_survey survey_tags(const blwi_aseprite* aseprite, uint32_t length) {
    tag_survey survey = {0};
    for (const blwi_tag* tag = aseprite->tags; tag < aseprite->tags + aseprite->tag_count; tag++) {
        survey.last_from = tag->from > survey.last_from ? tag->from : survey.last_from;
        survey.last_to = tag->to > survey.last_to ? tag->to : survey.last_to;
        if (length_of(tag) == length) {
            survey.match_count++;
            survey.match = tag;
        }
    }
    return survey;
}

/* Whether the sheet is one run of frames, numbered from `first` with no gap. */
static bool is_one_run_from(const blwi_aseprite* aseprite, uint32_t first) {
    return aseprite->layer_count == 1 && end_of_export(aseprite, 0) == aseprite->cel_count &&
           aseprite->cels[0].number == first && aseprite->sprites[0].last_number == first + aseprite->cel_count - 1;
}

/* Whether tags that reach past every sprite's frames are still of several sprites, whose last frames were empty. They
 * are not if a title holds the name of the tag that counts to it, as with the format "{tag} {frame}". */
static bool has_tags_of_several_sprites(const blwi_aseprite* aseprite) {
    for (const blwi_tag* tag = aseprite->tags; tag < aseprite->tags + aseprite->tag_count; tag++) {
        const uint32_t sprite = aseprite->cels[tag->from < aseprite->cel_count ? tag->from : 0].sprite;
        const char* title = blwi_names_get(&aseprite->titles, sprite);
        if (strstr(title, tag->clip.name) != NULL) {
            return false;
        }
    }
    return count_order_breaks(aseprite) > 0 || is_named_for(aseprite, aseprite->tags, 0);
}

/* Some sheets only look like the default format: their tags fit the sheet, and no sprite that the names describe. */
static blw_result check_for_other_numbering(blwi_aseprite* aseprite) {
    blwi_load* load = aseprite->sheet->load;
    const tag_survey survey = survey_tags(aseprite, aseprite->cel_count);
    uint32_t last_number = 0;
    bool repeats_a_name = false;
    for (const blwi_aseprite_sprite* sprite = aseprite->sprites; sprite < aseprite->sprites + aseprite->sprite_count;
         sprite++) {
        last_number = sprite->last_number > last_number ? sprite->last_number : last_number;
        repeats_a_name = repeats_a_name ||
                         (sprite->first_layer == sprite->last_layer && sprite->frame_count > sprite->last_number + 1);
    }
    const char* title = blwi_names_get(&aseprite->titles, 0);
    const bool has_number_in_title = last_number == 0 && strchr("0123456789", title[strlen(title) - 1]) != NULL;
    const bool has_false_sprites =
        aseprite->sprite_count > 1 &&
        (has_number_in_title || (survey.last_to > last_number && !has_tags_of_several_sprites(aseprite)));
    if (survey.last_to < aseprite->cel_count && (repeats_a_name || has_false_sprites)) {
        aseprite->cel_count = 0;
        return BLW_OK;
    }
    if (is_one_run_from(aseprite, 1) && survey.last_to == aseprite->cel_count - 1) {
        renumber(aseprite, 0);
        return blwi_load_warn(
            load, "the frames' names count from 1; this is taken as their format, not as an empty first frame");
    }
    const bool lacks_a_tag = survey.last_from >= aseprite->cel_count || aseprite->tag_count == 1;
    if (is_one_run_from(aseprite, 0) && lacks_a_tag && survey.match_count == 1 && survey.match->from > 0) {
        renumber(aseprite, survey.match->from);
        return blwi_load_warn(load, "the sheet is taken to hold only the tag \"%.*s\", which has as many frames",
                              BLWI_SHOWN(survey.match->clip.name));
    }
    return BLW_OK;
}

blw_result blwi_aseprite_match_tags(blwi_aseprite* aseprite) {
    BLWI_ASSERT(aseprite->cel_count > 0 && aseprite->sprite_count > 0);
    if (aseprite->tag_count == 0) {
        return BLW_OK;
    }
    if (aseprite->has_tags_in_names) {
        assign_by_order(aseprite); /* For the tags that were not exported. */
        return number_exported_tags(aseprite);
    }
    if (aseprite->layer_count == aseprite->sprite_count && has_moved_tags(aseprite->sheet->meta)) {
        renumber(aseprite, 0);
    }
    BLWI_TRY(check_for_other_numbering(aseprite));
    if (aseprite->cel_count > 0 && !assign_by_order(aseprite)) {
        return blwi_load_warn(aseprite->sheet->load,
                              "the sheet has %" PRIu32
                              " sprites and does not say whose each tag is, so they are matched "
                              "in order; export with --tagname-format \"{title}_{tag}\" to be sure",
                              aseprite->sprite_count);
    }
    return BLW_OK;
}
