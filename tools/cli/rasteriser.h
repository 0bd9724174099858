/* Filling coloured, textured triangles into pixels with a depth buffer, which cairo lacks. There is no perspective. */
#ifndef CLI_RASTERISER_H
#define CLI_RASTERISER_H

#include "billow/geometry.h"

#include <cairo.h>
#include <stdint.h>

typedef struct framebuffer {
    int width, height;
    uint32_t* colours; /* 0xRRGGBB, row by row. */
    float* depths;
} framebuffer;

typedef struct screen_vertex {
    blw_vec3 at;     /* In pixels from the top left. A greater z is nearer. */
    blw_vec3 colour; /* From 0 to 1, as it is shown. */
    blw_vec2 texcoord;
} screen_vertex;

void framebuffer_clear(const framebuffer* target, uint32_t colour);

/* The texture is CAIRO_FORMAT_ARGB32 or NULL. It repeats, and where it is mostly clear nothing is drawn. */
void framebuffer_fill(const framebuffer* target, const screen_vertex corners[3], cairo_surface_t* texture);

/* A line with square ends, `width` pixels wide. Its ends may coincide. */
void framebuffer_line(const framebuffer* target, screen_vertex from, screen_vertex to, float width);

#endif
