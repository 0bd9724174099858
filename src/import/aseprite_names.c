#include "import/aseprite_names.h"

#include <inttypes.h>
#include <string.h>

enum {
    MAX_DIGITS = 9,
    MAX_SPLITS = 8,        /* How many " (" or " #" in one name are tried as the start of its layer or its tag. */
    LONGEST_EXTENSION = 8, /* "aseprite" */
    LONGEST_TITLE = 1024,  /* No file has a longer name. It bounds the work of comparing each tag with a title. */
    ID_BYTES = sizeof "ffffffff"
};

typedef struct name_parser {
    blwi_aseprite* aseprite;
    blwi_names tag_names;     /* By tag. */
    blwi_names listed_layers; /* From meta.layers. */
    blwi_names layer_keys;    /* By layer: the sprite's number, and then the layer's name. */
    char* key;                /* Room for any frame's name and ID_BYTES more. */
} name_parser;

/* The tag whose name follows `mark` in a frame's name, either alone or with the title before it. */
static uint32_t find_tag(const name_parser* parser, const char* text, const char* mark) {
    uint32_t tag = blwi_names_find(&parser->tag_names, mark + 2);
    const char* bracket = strstr(text, " (");
    const char* title_end = bracket != NULL && bracket < mark && mark[-1] == ')' ? bracket : mark;
    const size_t length = (size_t)(title_end - text);
    memcpy(parser->key, text, length);
    memcpy(parser->key + length + 1, mark + 2, strlen(mark + 2) + 1);
    for (const char* separator = BLWI_TITLE_SEPARATORS; tag == BLW_NONE && *separator != '\0'; separator++) {
        parser->key[length] = *separator;
        tag = blwi_names_find(&parser->tag_names, parser->key);
    }
    return tag;
}

/* Each of these four cuts its part off the end of the text, if it is there. */
static bool cut_extension(char* text) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    char* dot = strrchr(text, '.');
    const size_t length = dot != NULL ? strspn(dot + 1, letters) : 0;
    if (length == 0 || length > LONGEST_EXTENSION || dot[1 + length] != '\0') {
        return false;
    }
    *dot = '\0';
    return true;
}

static uint32_t cut_number(char* text) {
    char* space = strrchr(text, ' ');
    const size_t digits = space != NULL ? strspn(space + 1, "0123456789") : 0;
    if (digits == 0 || digits > MAX_DIGITS || space[1 + digits] != '\0') {
        return BLW_NONE;
    }
    *space = '\0';
    return blwi_decimal(space + 1, digits);
}

static uint32_t cut_tag(const name_parser* parser, char* text, bool only_of_one_frame) {
    char* mark = strstr(text, " #");
    for (int i = 0; mark != NULL && i < MAX_SPLITS; i++, mark = strstr(mark + 1, " #")) {
        const uint32_t tag = find_tag(parser, text, mark);
        if (tag != BLW_NONE &&
            (!only_of_one_frame || parser->aseprite->tags[tag].from == parser->aseprite->tags[tag].to)) {
            *mark = '\0';
            return tag;
        }
    }
    return BLW_NONE;
}

/* A title may end in brackets too, as a copy's does. The list of layers tells them apart, if the sheet has one. */
static const char* cut_layer(const name_parser* parser, char* text) {
    const size_t length = strlen(text);
    if (length == 0 || text[length - 1] != ')') {
        return "";
    }
    text[length - 1] = '\0';
    char* mark = strstr(text, " (");
    for (int i = 0; mark != NULL && i < MAX_SPLITS; i++, mark = strstr(mark + 1, " (")) {
        if (parser->listed_layers.offsets.count == 0 || blwi_names_find(&parser->listed_layers, mark + 2) != BLW_NONE) {
            *mark = '\0';
            return mark + 2;
        }
    }
    text[length - 1] = ')';
    return "";
}

/* The index of a name, which is added if it is new. BLW_NONE if memory ran out. */
static uint32_t intern(const blw_context* context, blwi_names* names, const char* name) {
    const uint32_t found = blwi_names_find(names, name);
    return found != BLW_NONE || !blwi_names_add(context, names, name) ? found : (uint32_t)names->offsets.count - 1;
}

static blw_result place_cel(name_parser* parser, const char* title, const char* layer, blwi_cel* cel) {
    blwi_aseprite* aseprite = parser->aseprite;
    blwi_load* load = aseprite->sheet->load;
    cel->sprite = intern(load->context, &aseprite->titles, title);
    (void)snprintf(parser->key, ID_BYTES + strlen(layer), "%08" PRIx32 "%s", cel->sprite, layer);
    cel->layer = intern(load->context, &parser->layer_keys, parser->key);
    if (cel->sprite == BLW_NONE || cel->layer == BLW_NONE) {
        return BLWI_FAIL_MEMORY(load->error, "the frames' names");
    }
    blwi_aseprite_sprite* sprite = &aseprite->sprites[cel->sprite];
    if (cel->sprite == aseprite->sprite_count) {
        aseprite->sprite_count++;
        sprite->first_layer = sprite->last_layer = cel->layer;
    }
    if (cel->layer == aseprite->layer_count) {
        aseprite->layers[sprite->last_layer].next = cel->layer;
        aseprite->layers[aseprite->layer_count++] = (blwi_aseprite_layer){.next = BLW_NONE, .name = layer};
        sprite->last_layer = cel->layer;
    }
    sprite->frame_count++;
    sprite->last_number = cel->number > sprite->last_number ? cel->number : sprite->last_number;
    return BLW_OK;
}

/* Takes a name apart, in place. A sprite or a tag of one frame has no number. False if it is in another format. */
static bool split_name(const name_parser* parser, char* text, blwi_cel* cel, const char** layer) {
    if (!cut_extension(text)) {
        return false;
    }
    cel->tag = cut_tag(parser, text, true);
    cel->number = cel->tag == BLW_NONE ? cut_number(text) : BLW_NONE;
    if (cel->number != BLW_NONE) {
        cel->tag = cut_tag(parser, text, false);
    } else {
        cel->tag = cel->tag != BLW_NONE ? cel->tag : cut_tag(parser, text, false);
        cel->number = 0;
    }
    const size_t length = strlen(text);
    if (length >= 2 && strcmp(text + length - 2, " #") == 0) { /* A frame that is in no tag. */
        text[length - 2] = '\0';
    }
    *layer = cut_layer(parser, text);
    return text[0] != '\0' && strlen(text) <= LONGEST_TITLE;
}

static blw_result list_names(name_parser* parser) {
    const blwi_aseprite* aseprite = parser->aseprite;
    blwi_load* load = aseprite->sheet->load;
    const json_t* layers = json_object_get(aseprite->sheet->meta, "layers");
    bool has_room = true;
    for (size_t i = 0; has_room && i < aseprite->tag_count; i++) {
        has_room = blwi_names_add(load->context, &parser->tag_names, aseprite->tags[i].clip.name);
        const uint32_t first = blwi_names_find(&parser->tag_names, aseprite->tags[i].clip.name);
        aseprite->tags[i].first_of_name = first != BLW_NONE ? first : (uint32_t)i;
    }
    for (size_t i = 0; has_room && i < json_array_size(layers); i++) {
        const char* name = json_string_value(json_object_get(json_array_get(layers, i), "name"));
        has_room = blwi_names_add(load->context, &parser->listed_layers, name);
    }
    return has_room ? BLW_OK : BLWI_FAIL_MEMORY(load->error, "the names of tags and layers");
}

static blw_result parse_all(name_parser* parser) {
    blwi_aseprite* aseprite = parser->aseprite;
    blwi_load* load = aseprite->sheet->load;
    const blwi_names* names = &aseprite->sheet->frame_names;
    const uint32_t count = (uint32_t)names->offsets.count;
    char* texts = blwi_load_scratch(load, names->text.count, 1);
    parser->key = blwi_load_scratch(load, names->text.count + ID_BYTES, 1);
    aseprite->cels = blwi_load_scratch(load, count, sizeof *aseprite->cels);
    aseprite->sprites = blwi_load_scratch(load, count, sizeof *aseprite->sprites);
    aseprite->layers = blwi_load_scratch(load, count, sizeof *aseprite->layers);
    if (texts == NULL || parser->key == NULL || aseprite->cels == NULL || aseprite->sprites == NULL ||
        aseprite->layers == NULL) {
        return BLW_ERROR_MEMORY;
    }
    memcpy(texts, names->text.items, names->text.count);
    BLWI_TRY(list_names(parser));
    uint32_t unmatched = BLW_NONE;
    for (uint32_t frame = 0; frame < count; frame++) {
        blwi_cel* cel = &aseprite->cels[frame];
        char* title = texts + names->offsets.items[frame];
        const char* layer = "";
        if (!split_name(parser, title, cel, &layer)) {
            return BLW_OK;
        }
        cel->frame = frame;
        aseprite->has_tags_in_names = aseprite->has_tags_in_names || cel->tag != BLW_NONE;
        unmatched = unmatched == BLW_NONE && cel->tag == BLW_NONE && strstr(title, " #") != NULL ? frame : unmatched;
        BLWI_TRY(place_cel(parser, title, layer, cel));
    }
    aseprite->cel_count = count;
    if (unmatched != BLW_NONE && aseprite->tag_count > 0 && aseprite->sprite_count > 1) {
        return blwi_load_warn(load,
                              "frames[%" PRIu32 "] \"%.*s\": no tag has the name after its #, so tags may miss it",
                              unmatched, BLWI_SHOWN(blwi_names_get(names, unmatched)));
    }
    return BLW_OK;
}

blw_result blwi_aseprite_parse_names(blwi_aseprite* aseprite) {
    const blw_context* context = aseprite->sheet->load->context;
    name_parser parser = {.aseprite = aseprite};
    const blw_result result = parse_all(&parser);
    blwi_names_free(context, &parser.tag_names);
    blwi_names_free(context, &parser.listed_layers);
    blwi_names_free(context, &parser.layer_keys);
    return result;
}
