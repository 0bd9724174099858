/* Drawing three dimensions on the canvas: a camera, colours, and lit cloth. There is no depth buffer, so draw from
 * far to near. */
#ifndef SCENES_VIEW_H
#define SCENES_VIEW_H

#include "scenes/canvas.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum {
    VIEW_MAX_PATCHES = 256
};

/* It looks along -z, with y up. */
typedef struct camera {
    blw_vec3 eye;
    float focal_length; /* The pixels that a metre takes at a distance of one metre. */
    float horizon;      /* In pixels from the top. */
} camera;

typedef struct cloth_vertex {
    blw_vec3 position, normal;
} cloth_vertex;

/* A grid of cloth, lit alike on both sides. The canvas fills flat colours, so the light falls in bands. */
typedef struct cloth_grid {
    const cloth_vertex* vertices; /* Row by row. */
    uint32_t columns, rows;       /* With at most VIEW_MAX_PATCHES between them. */
    blw_vec3 light;               /* Towards it, and of unit length. */
    int bands;                    /* At least 2. */

    /* The colour of a patch, at a brightness from 0 to 1. */
    uint32_t (*paint)(const void* user, uint32_t column, uint32_t row, float brightness);
    const void* user;
} cloth_grid;

/* Pixels a metre, at a point in front of the camera. */
float view_scale(const camera* view, blw_vec3 point);
blw_vec2 view_project(const camera* view, blw_vec3 point);

/* The share is clamped to lie from 0 to 1. */
uint32_t view_mix(uint32_t from, uint32_t to, float share);

/* One of many things to draw. */
typedef struct view_item {
    float z;
    uint32_t index;
} view_item;

/* The farthest first, and by index on a tie. */
void view_sort(view_item* items, size_t count);

void view_draw_cloth(canvas* target, const camera* view, const cloth_grid* cloth);

#endif
