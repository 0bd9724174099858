/* Draws a sprite from its sheet's image. Without one, it draws a map of the sheet with the present frame lit. */
#ifndef CLI_SHEET_VIEW_H
#define CLI_SHEET_VIEW_H

#include "cli/file_scene.h"

/* The cell has its top left at `corner`. */
void sheet_view_draw(const file_scene* scene, size_t entity, canvas* target, blw_vec2 corner, uint32_t colour);

#endif
