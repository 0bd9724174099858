/* Lighting and projecting the parts of a model, and filling them into a framebuffer. */
#ifndef CLI_PAINTER_H
#define CLI_PAINTER_H

#include "cli/images.h"
#include "cli/model.h"
#include "cli/rasteriser.h"
#include "core/vector.h"
#include "scenes/canvas.h"

typedef struct painter {
    framebuffer pixels;
    const images* textures;

    /* From the world to the view, where x is to the right, y is down and z is towards the viewer. */
    blwi_mat3 axes;
    blw_vec3 origin; /* In the view's axes: the middle of the picture, or the eye if there is perspective. */
    blw_vec3 light;  /* Towards it, in the view's axes. */

    /* With perspective, the scale is that at a distance of 1, and a pixel's depth is 1 over its distance. */
    float scale; /* Pixels for a unit. */
    bool has_perspective;
} painter;

/* Allocates the pixels, which painter_free frees also after a failure. */
status painter_allocate(painter* self, int width, int height);
void painter_free(painter* self);

/* A model_visitor, whose `user` is a painter. */
void painter_draw(const model_part* part, void* user);

/* Copies the pixels to a raster's canvas, on which they take 1 / RASTER_SCALE as much room each way. */
void painter_show(const painter* self, canvas* target, blw_vec2 corner);

#endif
