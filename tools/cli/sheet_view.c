#include "cli/sheet_view.h"

#include <math.h>

enum {
    PADDING = 12,
    MAX_UNLIT = 1024, /* More could not be told apart. */
    UNLIT_COLOUR = 0x2C3442
};

/* The lower right corner in the sheet. */
static blw_vec2 far_corner(blw_sheet_frame frame) {
    return (blw_vec2){(float)frame.x + (float)(frame.rotated ? frame.height : frame.width),
                      (float)frame.y + (float)(frame.rotated ? frame.width : frame.height)};
}

static void draw_frame(canvas* target, blw_sheet_frame frame, blw_vec2 origin, float scale, uint32_t colour) {
    const float left = origin.x + (float)frame.x * scale;
    const float top = origin.y + (float)frame.y * scale;
    const float right = fmaxf(origin.x + far_corner(frame).x * scale - 1, left + 1);
    const float bottom = fmaxf(origin.y + far_corner(frame).y * scale - 1, top + 1);
    target->polygon(target, (blw_vec2[]){{left, top}, {right, top}, {right, bottom}, {left, bottom}}, 4, colour);
}

void sheet_view_draw(const blw_asset* sheet, uint32_t frame, canvas* target, blw_vec2 corner, uint32_t colour) {
    const uint32_t count = blw_asset_frame_count(sheet);
    blw_vec2 size = {1, 1};
    for (uint32_t i = 0; i < count; i++) {
        const blw_vec2 end = far_corner(blw_asset_frame(sheet, i));
        size = (blw_vec2){fmaxf(size.x, end.x), fmaxf(size.y, end.y)};
    }
    const float height = CELL_HEIGHT - CELL_LABEL_HEIGHT;
    const float scale = fminf((CELL_WIDTH - 2 * PADDING) / size.x, (height - PADDING) / size.y);
    const blw_vec2 origin = {corner.x + PADDING, corner.y + height - size.y * scale};
    for (uint32_t i = 0; i < count && i < MAX_UNLIT; i++) {
        draw_frame(target, blw_asset_frame(sheet, i), origin, scale, UNLIT_COLOUR);
    }
    draw_frame(target, blw_asset_frame(sheet, frame), origin, scale, colour);
}
