#include "cli/figure.h"
#include "cli/raster.h"

#include <stdlib.h>

typedef struct png_figure {
    figure base;
    cairo_t* cairo;
} png_figure;

static void draw_polyline(figure* self, const blw_vec2* points, size_t count, float width, uint32_t colour) {
    cairo_t* cairo = ((png_figure*)self)->cairo;
    cairo_new_path(cairo);
    for (size_t i = 0; i < count; i++) {
        cairo_line_to(cairo, points[i].x, points[i].y);
    }
    set_cairo_colour(cairo, colour);
    cairo_set_line_width(cairo, width);
    cairo_stroke(cairo);
}

static void draw_text(figure* self, blw_vec2 at, text_style style, const char* text) {
    static const double share_before[] = {[ANCHOR_START] = 0, [ANCHOR_MIDDLE] = 0.5, [ANCHOR_END] = 1};
    cairo_t* cairo = ((png_figure*)self)->cairo;
    cairo_text_extents_t extents;
    cairo_set_font_size(cairo, style.size);
    cairo_text_extents(cairo, text, &extents);
    cairo_move_to(cairo, at.x - share_before[style.anchor] * extents.x_advance, at.y);
    set_cairo_colour(cairo, style.colour);
    cairo_show_text(cairo, text);
}

static cairo_status_t write_bytes(void* stream, const unsigned char* bytes, unsigned count) {
    fwrite(bytes, 1, count, stream);
    return CAIRO_STATUS_SUCCESS;
}

static status finish(figure* self) {
    cairo_t* cairo = ((png_figure*)self)->cairo;
    cairo_status_t result = cairo_status(cairo);
    if (result == CAIRO_STATUS_SUCCESS) {
        result = cairo_surface_write_to_png_stream(cairo_get_target(cairo), write_bytes, self->stream);
    }
    cairo_destroy(cairo);
    free(self);
    return result == CAIRO_STATUS_SUCCESS ? STATUS_OK : BAD_INPUT("cannot draw: %s", cairo_status_to_string(result));
}

figure* png_figure_create(FILE* stream, int width, int height) {
    png_figure* self = malloc(sizeof *self);
    if (self == NULL) {
        return NULL;
    }
    *self = (png_figure){{stream, draw_polyline, draw_text, finish}, create_cairo(width, height)};
    set_cairo_colour(self->cairo, 0xFFFFFF);
    cairo_paint(self->cairo);
    return &self->base;
}
