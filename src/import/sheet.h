/* Reading sprite sheets. Aseprite and TexturePacker lay out their frames alike, and differ in their clips. */
#ifndef BLWI_IMPORT_SHEET_H
#define BLWI_IMPORT_SHEET_H

#include "import/asset.h"
#include "import/json.h"

typedef struct blwi_listed_frame {
    blw_sheet_frame info; /* Its strings are NULL here, because the name tables move as they grow. */
    uint32_t image;
    bool has_own_duration;
} blwi_listed_frame;

typedef struct blwi_sheet_reader {
    blwi_load* load;
    blw_asset* asset;
    const json_t* meta;
    BLWI_ARRAY(blwi_listed_frame) frames;
    blwi_names frame_names;
    float scale; /* Of the latest image. */
    uint32_t clip_count;
    bool has_several_sprites;
    size_t related_read; /* How many of a multi-pack's other sheets have been read. */

    /* The frames of the clip that is being read. */
    BLWI_ARRAY(uint32_t) ids;
    BLWI_ARRAY(const char*) names;
    BLWI_ARRAY(blw_time) durations;
} blwi_sheet_reader;

bool blwi_sheet_has_frames(const json_t* root);

blw_result blwi_sheet_read(blwi_load* load, const blwi_json_document* document, blw_asset* asset);

/* Appends a sheet's frames and images to those read so far. */
blw_result blwi_sheet_read_frames(blwi_sheet_reader* sheet, const blwi_json_document* document);

/* Reads an object's x and y, which are at least `least`, or its w and h. */
blw_result blwi_sheet_read_corner(blwi_load* load, const json_t* object, int32_t least, int32_t* x, int32_t* y);
blw_result blwi_sheet_read_size(blwi_load* load, const json_t* object, int32_t* width, int32_t* height);

/* Adds Aseprite's tags, then TexturePacker's animations, then a clip for each tag and layer. */
blw_result blwi_sheet_read_clips(blwi_sheet_reader* sheet, const json_t* tags, json_t* animations);
blw_result blwi_sheet_read_animations(blwi_sheet_reader* sheet, json_t* animations);

/* Adds a clip for each run of numbered names. */
blw_result blwi_sheet_add_runs(blwi_sheet_reader* sheet);

/* Fills the desc's slices, with memory that lasts until the load ends. */
blw_result blwi_sheet_read_slices(blwi_sheet_reader* sheet, blw_sheet_desc* desc);

/* A clip is made by appending its frames and then finishing it. */
blw_result blwi_sheet_append_frame(blwi_sheet_reader* sheet, uint32_t frame);
blw_result blwi_sheet_append_range(blwi_sheet_reader* sheet, uint32_t from, uint32_t to);
blw_result blwi_sheet_finish_clip(blwi_sheet_reader* sheet, blw_sprite_clip_desc clip);

/* Finishes a clip that the file does not list, and so has not been counted against the limit. */
blw_result blwi_sheet_finish_extra_clip(blwi_sheet_reader* sheet, blw_sprite_clip_desc clip);

/* Passes on the result of adding such clips. A sheet is whole without them, so a limit only stops them. */
blw_result blwi_sheet_end_extra_clips(blwi_sheet_reader* sheet, blw_result result);

#endif
