/* Drawn at twice the size and averaged down. Polygons then need no antialiasing of their own, which is what would
 * leave seams between them. */
#include "cli/raster.h"

#include "cli/text.h"

#include <math.h>
#include <stdlib.h>

enum {
    FAR_AWAY = 8000 /* Pixels. Cairo's fixed-point coordinates overflow not far beyond. */
};

struct raster {
    canvas base;
    cairo_t* cairo;
};

cairo_t* create_cairo(int width, int height) {
    cairo_surface_t* surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
    cairo_t* cairo = cairo_create(surface);
    cairo_surface_destroy(surface);
    cairo_set_line_join(cairo, CAIRO_LINE_JOIN_ROUND);
    cairo_select_font_face(cairo, "sans-serif", CAIRO_FONT_SLANT_NORMAL, CAIRO_FONT_WEIGHT_NORMAL);

    /* A desktop's own setting may be for the stripes of its screen, which would fringe the letters in a file. */
    cairo_font_options_t* font = cairo_font_options_create();
    cairo_font_options_set_antialias(font, CAIRO_ANTIALIAS_GRAY);
    cairo_set_font_options(cairo, font);
    cairo_font_options_destroy(font);
    return cairo;
}

void set_cairo_colour(cairo_t* cairo, uint32_t colour) {
    cairo_set_source_rgb(cairo, (colour >> 16 & 0xFF) / 255.0, (colour >> 8 & 0xFF) / 255.0, (colour & 0xFF) / 255.0);
}

/* False for NaN too. */
static bool is_drawable(blw_vec2 point, float size) {
    return fabsf(point.x) < FAR_AWAY && fabsf(point.y) < FAR_AWAY && size > 0 && size < FAR_AWAY;
}

static cairo_t* begin_shape(canvas* self, uint32_t colour, cairo_antialias_t antialias) {
    cairo_t* cairo = ((raster*)self)->cairo;
    cairo_new_path(cairo);
    cairo_set_antialias(cairo, antialias);
    set_cairo_colour(cairo, colour);
    return cairo;
}

static void draw_line(canvas* self, blw_vec2 from, blw_vec2 to, float width, uint32_t colour) {
    if (is_drawable(from, width) && is_drawable(to, width)) {
        cairo_t* cairo = begin_shape(self, colour, CAIRO_ANTIALIAS_FAST);
        cairo_set_line_width(cairo, width);
        cairo_move_to(cairo, from.x, from.y);
        cairo_line_to(cairo, to.x, to.y);
        cairo_stroke(cairo);
    }
}

static void draw_dot(canvas* self, blw_vec2 centre, float radius, uint32_t colour) {
    const double full_turn = 6.283185307179586;
    if (is_drawable(centre, radius)) {
        cairo_t* cairo = begin_shape(self, colour, CAIRO_ANTIALIAS_FAST);
        cairo_arc(cairo, centre.x, centre.y, radius, 0, full_turn);
        cairo_fill(cairo);
    }
}

static void draw_polygon(canvas* self, const blw_vec2* corners, size_t count, uint32_t colour) {
    cairo_t* cairo = begin_shape(self, colour, CAIRO_ANTIALIAS_NONE);
    for (size_t i = 0; i < count; i++) {
        if (!is_drawable(corners[i], 1)) {
            return;
        }
        cairo_line_to(cairo, corners[i].x, corners[i].y);
    }
    cairo_fill(cairo);
}

static void draw_text(canvas* self, blw_vec2 at, float size, const char* text, uint32_t colour) {
    if (is_drawable(at, size)) {
        char shown[256];
        cairo_t* cairo = begin_shape(self, colour, CAIRO_ANTIALIAS_GRAY);
        cairo_set_font_size(cairo, size);
        cairo_move_to(cairo, at.x, at.y);
        cairo_show_text(cairo, text_printable(text, shown, sizeof shown));
    }
}

void raster_draw_image(canvas* target, cairo_surface_t* image, const cairo_matrix_t* to_image, blw_vec2 corner,
                       blw_vec2 size) {
    if (!is_drawable(corner, size.x) || !is_drawable(corner, size.y)) {
        return;
    }
    cairo_t* cairo = begin_shape(target, 0, CAIRO_ANTIALIAS_NONE);
    cairo_save(cairo);
    cairo_translate(cairo, corner.x, corner.y);
    cairo_set_source_surface(cairo, image, 0, 0);
    cairo_pattern_set_matrix(cairo_get_source(cairo), to_image);
    const bool shrinks = hypot(to_image->xx, to_image->yx) > RASTER_SCALE;
    cairo_pattern_set_filter(cairo_get_source(cairo), shrinks ? CAIRO_FILTER_GOOD : CAIRO_FILTER_NEAREST);
    cairo_rectangle(cairo, 0, 0, size.x, size.y);
    cairo_fill(cairo);
    cairo_restore(cairo);
}

raster* raster_create(void) {
    raster* picture = malloc(sizeof *picture);
    if (picture == NULL) {
        return NULL;
    }
    picture->base = (canvas){draw_line, draw_dot, draw_polygon, draw_text};
    picture->cairo = create_cairo(CANVAS_WIDTH * RASTER_SCALE, CANVAS_HEIGHT * RASTER_SCALE);
    cairo_scale(picture->cairo, RASTER_SCALE, RASTER_SCALE);
    cairo_set_line_cap(picture->cairo, CAIRO_LINE_CAP_ROUND);
    return picture;
}

void raster_destroy(raster* picture) {
    if (picture != NULL) {
        cairo_destroy(picture->cairo);
        free(picture);
    }
}

canvas* raster_begin(raster* picture) {
    set_cairo_colour(picture->cairo, CANVAS_BACKGROUND);
    cairo_paint(picture->cairo);
    return &picture->base;
}

/* Red and blue are summed in one word, where they cannot meet. */
static uint32_t average_of_four(const uint32_t* upper, const uint32_t* lower) {
    const uint32_t red_blue = 0xFF00FF;
    const uint32_t green = 0x00FF00;
    const uint32_t outer =
        (upper[0] & red_blue) + (upper[1] & red_blue) + (lower[0] & red_blue) + (lower[1] & red_blue);
    const uint32_t middle = (upper[0] & green) + (upper[1] & green) + (lower[0] & green) + (lower[1] & green);
    return (outer / 4 & red_blue) | (middle / 4 & green);
}

bool raster_read(raster* picture, uint32_t* colours) {
    if (cairo_status(picture->cairo) != CAIRO_STATUS_SUCCESS) {
        return false;
    }
    cairo_surface_t* surface = cairo_get_target(picture->cairo);
    cairo_surface_flush(surface);
    const uint32_t* pixels = (const uint32_t*)cairo_image_surface_get_data(surface);
    const size_t row = (size_t)cairo_image_surface_get_stride(surface) / sizeof *pixels;
    for (size_t y = 0; y < CANVAS_HEIGHT; y++) {
        for (size_t x = 0; x < CANVAS_WIDTH; x++) {
            const uint32_t* upper = pixels + (y * row + x) * RASTER_SCALE;
            colours[y * CANVAS_WIDTH + x] = average_of_four(upper, upper + row);
        }
    }
    return true;
}
