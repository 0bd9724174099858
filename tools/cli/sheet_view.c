#include "cli/sheet_view.h"

#include "cli/raster.h"

#include <math.h>

enum {
    PADDING = 8,
    MAX_UNLIT = 1024, /* More could not be told apart. */
    UNLIT_COLOUR = 0x4A566B
};

/* The lower right corner in the sheet. */
static blw_vec2 far_corner(blw_sheet_frame frame) {
    return (blw_vec2){(float)frame.x + (float)(frame.rotated ? frame.height : frame.width),
                      (float)frame.y + (float)(frame.rotated ? frame.width : frame.height)};
}

static float scale_to_fit(const file_scene* scene, blw_vec2 size) {
    return fminf((float)(scene->cell_width - 2 * PADDING) / size.x, (float)(scene->cell_height - 2 * PADDING) / size.y);
}

/* The top left of something of this size that is in the middle of the cell, on a whole pixel. */
static blw_vec2 centred(const file_scene* scene, blw_vec2 corner, blw_vec2 size, float scale) {
    return (blw_vec2){corner.x + floorf(((float)scene->cell_width - size.x * scale) / 2),
                      corner.y + floorf(((float)scene->cell_height - size.y * scale) / 2)};
}

static void draw_frame(canvas* target, blw_sheet_frame frame, blw_vec2 origin, float scale, uint32_t colour) {
    const float left = origin.x + (float)frame.x * scale;
    const float top = origin.y + (float)frame.y * scale;
    const float right = fmaxf(origin.x + far_corner(frame).x * scale - 1, left + 1);
    const float bottom = fmaxf(origin.y + far_corner(frame).y * scale - 1, top + 1);
    target->polygon(target, (blw_vec2[]){{left, top}, {right, top}, {right, bottom}, {left, bottom}}, 4, colour);
}

static void draw_map(const file_scene* scene, uint32_t frame, canvas* target, blw_vec2 corner, uint32_t colour) {
    const blw_sheet* sheet = scene->file->sheet;
    const uint32_t count = blw_sheet_frame_count(sheet);
    blw_vec2 size = {1, 1};
    for (uint32_t i = 0; i < count; i++) {
        const blw_vec2 end = far_corner(blw_sheet_get_frame(sheet, i));
        size = (blw_vec2){fmaxf(size.x, end.x), fmaxf(size.y, end.y)};
    }
    const float scale = scale_to_fit(scene, size);
    const blw_vec2 origin = centred(scene, corner, size, scale);
    for (uint32_t i = 0; i < count && i < MAX_UNLIT; i++) {
        draw_frame(target, blw_sheet_get_frame(sheet, i), origin, scale, UNLIT_COLOUR);
    }
    draw_frame(target, blw_sheet_get_frame(sheet, frame), origin, scale, colour);
}

/* One scale serves every frame. It is whole if it enlarges, so that pixel art stays even. */
static float sprite_scale(const file_scene* scene) {
    blw_vec2 size = {1, 1};
    for (uint32_t i = 0; i < blw_sheet_frame_count(scene->file->sheet); i++) {
        const blw_sheet_frame frame = blw_sheet_get_frame(scene->file->sheet, i);
        size = (blw_vec2){fmaxf(size.x, (float)frame.source_width), fmaxf(size.y, (float)frame.source_height)};
    }
    const float scale = scale_to_fit(scene, size);
    return scale > 1 ? floorf(scale) : scale;
}

static void draw_sprite(const file_scene* scene, blw_sheet_frame frame, cairo_surface_t* image, canvas* target,
                        blw_vec2 corner) {
    const float scale = sprite_scale(scene);
    const blw_vec2 origin =
        centred(scene, corner, (blw_vec2){(float)frame.source_width, (float)frame.source_height}, scale);
    const double step = 1.0 / scale;
    const cairo_matrix_t upright = {step, 0, 0, step, frame.x, frame.y};
    const cairo_matrix_t rotated = {0, step, -step, 0, (double)frame.x + frame.height, frame.y};
    raster_draw_image(target, image, frame.rotated ? &rotated : &upright,
                      (blw_vec2){origin.x + (float)frame.trim_x * scale, origin.y + (float)frame.trim_y * scale},
                      (blw_vec2){(float)frame.width * scale, (float)frame.height * scale});
}

void sheet_view_draw(const file_scene* scene, size_t entity, canvas* target, blw_vec2 corner, uint32_t colour) {
    const uint32_t index = ((const uint32_t*)scene->values)[entity];
    const blw_sheet_frame frame = blw_sheet_get_frame(scene->file->sheet, index);
    const blw_asset* asset = scene->file->asset;
    cairo_surface_t* image =
        asset != NULL ? images_at(&scene->decoded, blw_asset_find_image(asset, frame.image)) : NULL;
    if (image != NULL) {
        draw_sprite(scene, frame, image, target, corner);
    } else {
        draw_map(scene, index, target, corner, colour);
    }
}
