/* What a renderer needs to know of a sprite sheet: where each frame is in its picture, and the slices drawn over it.
 *
 *     blw_sheet_frame frame = blw_sheet_get_frame(sheet, id);
 *     blw_sheet_slice hit_box = blw_sheet_get_slice(sheet, blw_sheet_find_slice(sheet, "hit"), id);
 *
 * The ids are those that sampling a sprite writes. A sheet usually comes from the importer or a baked file. It never
 * changes, and its strings live as long as it does. */
#ifndef BILLOW_SHEET_H
#define BILLOW_SHEET_H

#include "billow/baked.h"
#include "billow/geometry.h"
#include "billow/time.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct blw_sheet blw_sheet;

/* Where a sprite's picture is. Sizes and positions are in pixels, from the top left. */
typedef struct blw_sheet_frame {
    const char* name;  /* NULL if there is no such frame. */
    const char* image; /* The picture's file name as the sheet gives it, unchecked. Empty if it gives none. */

    /* The rectangle in the picture. The size is the upright sprite's: a rotated one lies in the picture turned 90
     * degrees clockwise, where it is `height` wide and `width` high. */
    int32_t x, y, width, height;
    bool rotated;

    /* Where that rectangle lies in the sprite as it was drawn, before its clear border was trimmed. */
    bool trimmed;
    int32_t trim_x, trim_y;
    int32_t source_width, source_height;

    blw_vec2 pivot;    /* As a fraction of the source size. (0, 0) if the sheet gives none. */
    blw_time duration; /* Its own, or that of blw_asset_desc.frame_rate. */

    float scale;     /* Pixels in the picture for each pixel of the original art. 1 if the sheet gives none. */
    uint32_t number; /* Its place among its own sprite's frames, which is what slices count. */
} blw_sheet_frame;

/* A named rectangle on a sprite, such as a hit box, as it is in one frame. Positions are in pixels. */
typedef struct blw_sheet_slice {
    const char* name; /* NULL if there is no such slice or frame. */
    const char* text; /* The artist's user data. Empty if there is none. */

    int32_t x, y, width, height; /* In the sprite as it was drawn. The size is 0 in a frame that lacks the slice. */

    /* These are from the slice's own top left. The centre is the middle of a nine-slice, or of size 0. */
    int32_t centre_x, centre_y, centre_width, centre_height;
    int32_t pivot_x, pivot_y;
    bool has_pivot;

    uint32_t first_number; /* The `number` of the first frame in which the slice is like this. */
} blw_sheet_slice;

typedef struct blw_sheet_slice_desc {
    const char* name;
    const char* text;
    const blw_sheet_slice* keys; /* In order of first_number. Each holds until the next. Their strings are not read. */
    uint32_t key_count;
} blw_sheet_slice_desc;

/* A NULL string is an empty one, and a scale of 0 is 1. No size or duration may be negative. */
typedef struct blw_sheet_desc {
    const blw_sheet_frame* frames;
    uint32_t frame_count;
    const blw_sheet_slice_desc* slices;
    uint32_t slice_count;
} blw_sheet_desc;

BLW_API blw_result blw_sheet_create(const blw_context* context, const blw_sheet_desc* desc, blw_sheet** sheet,
                                    blw_error* error);
BLW_API void blw_sheet_destroy(blw_sheet* sheet);

/* To and from a baked file (baked.h), where its kind is "sheet". */
BLW_API blw_baked_item blw_sheet_item(const char* name, const blw_sheet* sheet);
BLW_API blw_result blw_sheet_load(const blw_context* context, const blw_baked* file, const char* name,
                                  blw_sheet** sheet, blw_error* error);

BLW_API uint32_t blw_sheet_frame_count(const blw_sheet* sheet);
BLW_API blw_sheet_frame blw_sheet_get_frame(const blw_sheet* sheet, uint32_t frame);

BLW_API uint32_t blw_sheet_slice_count(const blw_sheet* sheet);
BLW_API blw_sheet_slice blw_sheet_get_slice(const blw_sheet* sheet, uint32_t slice, uint32_t frame);

/* The first with the name, or BLW_NONE. */
BLW_API uint32_t blw_sheet_find_frame(const blw_sheet* sheet, const char* name);
BLW_API uint32_t blw_sheet_find_slice(const blw_sheet* sheet, const char* name);

#ifdef __cplusplus
}
#endif

#endif
