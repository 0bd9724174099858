/* Draws a sprite with no image: a map of its sheet, with the present frame lit. */
#ifndef CLI_SHEET_VIEW_H
#define CLI_SHEET_VIEW_H

#include "cli/file_scene.h"

/* The cell has its top left at `corner`. */
void sheet_view_draw(const blw_asset* sheet, uint32_t frame, canvas* target, blw_vec2 corner, uint32_t colour);

#endif
