/* The canvas that scenes draw on, in memory. */
#ifndef CLI_RASTER_H
#define CLI_RASTER_H

#include "scenes/canvas.h"

#include <cairo.h>
#include <stdbool.h>

enum {
    RASTER_SCALE = 2, /* Drawing is this many times as fine as the picture. */
    RASTER_PIXELS = CANVAS_WIDTH * CANVAS_HEIGHT
};

typedef struct raster raster;

/* NULL if memory ran out. */
raster* raster_create(void);
void raster_destroy(raster* picture);

/* Starts a frame. */
canvas* raster_begin(raster* picture);

/* Fills a rectangle of a raster's canvas from an image. The matrix takes points from the rectangle's top left to the
 * image's pixels. An image that is enlarged keeps its pixels square. */
void raster_draw_image(canvas* target, cairo_surface_t* image, const cairo_matrix_t* to_image, blw_vec2 corner,
                       blw_vec2 size);

/* Writes RASTER_PIXELS colours, row by row. False if cairo failed at any time. */
bool raster_read(raster* picture, uint32_t* colours);

/* On an image of its own. Cairo keeps any failure in the object. */
cairo_t* create_cairo(int width, int height);

/* `colour` is 0xRRGGBB. */
void set_cairo_colour(cairo_t* cairo, uint32_t colour);

#endif
