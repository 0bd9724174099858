/* Finding a sprite's frames in an Aseprite sheet.
 *
 * A tag counts the frames of its own sprite. A sheet may lack some of those, hold them once for each layer or tag, or
 * hold several sprites. Only the frames' names tell: by default they are "{title} ({layer}) #{tag}
 * {frame}.{extension}", where each part but the title may be absent. */
#ifndef BLWI_IMPORT_ASEPRITE_NAMES_H
#define BLWI_IMPORT_ASEPRITE_NAMES_H

#include "import/sheet.h"

/* With --tagname-format a tag's name may be its sprite's title, one of these, and the name that its frames have. */
#define BLWI_TITLE_SEPARATORS "_- .:/#"

typedef struct blwi_tag {
    blw_sprite_clip_desc clip; /* Without frames. */
    uint32_t from, to;
    uint32_t sprite;
    uint32_t first_of_name;  /* The first tag with this one's name. */
    uint32_t sprite_of_name; /* In that first tag: the latest sprite to get a tag of the name. */
} blwi_tag;

/* One frame of the sheet, as its name describes it. */
typedef struct blwi_cel {
    uint32_t sprite; /* Sprites and layers are numbered in the order that they first appear. */
    uint32_t number; /* Among the sprite's frames. */
    uint32_t layer;  /* Of all the sheet's. A frame whose name has none is on a layer named "". */
    uint32_t tag;    /* The tag that it was exported for, or BLW_NONE. */
    uint32_t frame;  /* In the sheet. */
} blwi_cel;

typedef struct blwi_aseprite_layer {
    uint32_t next; /* The same sprite's next layer, or BLW_NONE. */
    const char* name;
} blwi_aseprite_layer;

typedef struct blwi_aseprite_sprite {
    uint32_t first_layer, last_layer;
    uint32_t frame_count; /* In the sheet. */
    uint32_t last_number;
} blwi_aseprite_sprite;

typedef struct blwi_aseprite {
    blwi_sheet_reader* sheet;
    blwi_tag* tags;
    uint32_t tag_count;
    blwi_cel* cels; /* One for each frame that the file lists. */
    uint32_t cel_count;
    blwi_aseprite_sprite* sprites;
    uint32_t sprite_count;
    blwi_aseprite_layer* layers;
    uint32_t layer_count;
    blwi_names titles; /* By sprite. */
    bool has_tags_in_names;
    uint32_t* blanks; /* By frame: the empty frame that was added with its duration, or 0. */
} blwi_aseprite;

/* Fills the cels, in the sheet's order, with the sprites and the layers. A cel's tag is the first with that name, and
 * its number is as its name has it. Leaves cel_count at 0 if some name is not in the default format. */
blw_result blwi_aseprite_parse_names(blwi_aseprite* aseprite);

/* Gives each tag its sprite, and each cel its true tag and number. Sets cel_count to 0 if the tags turn out to count
 * the sheet's frames. */
blw_result blwi_aseprite_match_tags(blwi_aseprite* aseprite);

#endif
