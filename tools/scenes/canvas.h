/* What a scene draws on. The command implements it; scenes know nothing of pictures or files. */
#ifndef SCENES_CANVAS_H
#define SCENES_CANVAS_H

#include "billow/geometry.h"

#include <stddef.h>
#include <stdint.h>

/* In pixels, from the top left. */
enum {
    CANVAS_WIDTH = 640,
    CANVAS_HEIGHT = 360
};

/* Colours are 0xRRGGBB. A frame starts filled with this one, and later shapes cover earlier ones. */
enum {
    CANVAS_BACKGROUND = 0x14181F
};

typedef struct canvas canvas;
struct canvas {
    void (*line)(canvas* self, blw_vec2 from, blw_vec2 to, float width, uint32_t colour);
    void (*dot)(canvas* self, blw_vec2 centre, float radius, uint32_t colour);
    /* Filled, and with no seam between polygons that share an edge. */
    void (*polygon)(canvas* self, const blw_vec2* corners, size_t count, uint32_t colour);
    /* `at` is the left end of the baseline. */
    void (*text)(canvas* self, blw_vec2 at, float size, const char* text, uint32_t colour);
};

#endif
