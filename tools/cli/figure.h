/* What a chart is drawn on: an SVG or a PNG. Units are pixels from the top left, and colours are 0xRRGGBB. */
#ifndef CLI_FIGURE_H
#define CLI_FIGURE_H

#include "billow/geometry.h"
#include "cli/status.h"

#include <stdio.h>

/* Which part of a text's baseline is at its position. */
typedef enum anchor {
    ANCHOR_START,
    ANCHOR_MIDDLE,
    ANCHOR_END
} anchor;

typedef struct text_style {
    float size;
    anchor anchor;
    uint32_t colour;
} text_style;

/* It starts white. */
typedef struct figure figure;
struct figure {
    FILE* stream;
    void (*polyline)(figure* self, const blw_vec2* points, size_t count, float width, uint32_t colour);
    /* The text has been through text_printable. */
    void (*text)(figure* self, blw_vec2 at, text_style style, const char* text);
    /* Completes the file, and frees the figure. A failed write is left for the stream to report. */
    status (*finish)(figure* self);
};

/* NULL if memory ran out. */
figure* svg_figure_create(FILE* stream, int width, int height);
figure* png_figure_create(FILE* stream, int width, int height);

#endif
