/* Cairo's own SVG turns letters into outlines. Here labels stay text, to be searched, copied and read aloud. */
#include "cli/figure.h"

#include <inttypes.h>
#include <stdlib.h>

static void draw_polyline(figure* self, const blw_vec2* points, size_t count, float width, uint32_t colour) {
    fprintf(self->stream, "<polyline fill=\"none\" stroke=\"#%06" PRIx32 "\" stroke-width=\"%g\" points=\"", colour,
            width);
    for (size_t i = 0; i < count; i++) {
        fprintf(self->stream, "%s%.1f,%.1f", i > 0 ? " " : "", points[i].x, points[i].y);
    }
    fputs("\"/>\n", self->stream);
}

static void draw_text(figure* self, blw_vec2 at, text_style style, const char* text) {
    static const char* const anchors[] = {[ANCHOR_START] = "start", [ANCHOR_MIDDLE] = "middle", [ANCHOR_END] = "end"};
    fprintf(self->stream, "<text x=\"%.1f\" y=\"%.1f\" font-size=\"%g\" text-anchor=\"%s\" fill=\"#%06" PRIx32 "\">",
            at.x, at.y, style.size, anchors[style.anchor], style.colour);
    for (; *text != '\0'; text++) {
        if (*text == '&' || *text == '<' || *text == '>') {
            fprintf(self->stream, "&#%d;", *text);
        } else {
            fputc(*text, self->stream);
        }
    }
    fputs("</text>\n", self->stream);
}

static status finish(figure* self) {
    fputs("</svg>\n", self->stream);
    free(self);
    return STATUS_OK;
}

figure* svg_figure_create(FILE* stream, int width, int height) {
    figure* self = malloc(sizeof *self);
    if (self != NULL) {
        *self = (figure){stream, draw_polyline, draw_text, finish};
        fprintf(stream,
                "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %d %d\" "
                "font-family=\"sans-serif\" stroke-linejoin=\"round\">\n"
                "<rect width=\"100%%\" height=\"100%%\" fill=\"#ffffff\"/>\n",
                width, height, width, height);
    }
    return self;
}
