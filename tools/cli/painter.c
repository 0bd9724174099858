#include "cli/painter.h"

#include "cli/raster.h"

#include <stdlib.h>

enum {
    LINE_WIDTH = 3
};

static const float nearest = 0.1F; /* With perspective, a shape that comes nearer to the eye is left out. */

status painter_allocate(painter* self, int width, int height) {
    const size_t count = (size_t)width * (size_t)height;
    self->pixels = (framebuffer){width, height, calloc(count, sizeof(uint32_t)), calloc(count, sizeof(float))};
    return self->pixels.colours != NULL && self->pixels.depths != NULL ? STATUS_OK : OUT_OF_MEMORY();
}

void painter_free(painter* self) {
    free(self->pixels.colours);
    free(self->pixels.depths);
}

/* Lambert's law under one light, with a sky that is brighter than the ground. */
static float brightness_of(const painter* self, blw_vec3 normal) {
    return 0.38F - 0.16F * normal.y + 0.8F * fmaxf(blwi_vec3_dot(normal, self->light), 0);
}

/* A square root is near enough to a screen's curve. */
static float shown(float linear) {
    return sqrtf(fmaxf(linear, 0));
}

static blw_vec3 in_view(const painter* self, const model_part* part, uint32_t vertex) {
    return blwi_vec3_sub(blwi_mat3_apply(&self->axes, part->positions[vertex]), self->origin);
}

static screen_vertex project(const painter* self, const model_part* part, uint32_t vertex, float brightness) {
    const blw_primitive* primitive = &part->primitive;
    const blw_vec3 at = in_view(self, part, vertex);
    const float scale = self->has_perspective ? self->scale / -at.z : self->scale;
    const blw_vec4 base = primitive->base_colour;
    const blw_vec4 own = primitive->colours != NULL ? primitive->colours[vertex] : (blw_vec4){1, 1, 1, 1};
    return (screen_vertex){
        {at.x * scale + (float)self->pixels.width / 2, at.y * scale + (float)self->pixels.height / 2,
         self->has_perspective ? 1 / -at.z : at.z},
        {shown(base.x * own.x * brightness), shown(base.y * own.y * brightness), shown(base.z * own.z * brightness)},
        primitive->texcoords != NULL ? primitive->texcoords[vertex] : (blw_vec2){0, 0}};
}

/* The normals tell a triangle's front from its back, since a mirrored joint would reverse its winding. One that has
 * none is flat, and is lit from whichever side is seen. */
static void draw_triangle(const painter* self, const model_part* part, const uint32_t vertices[3]) {
    const blw_vec3 origin = part->positions[vertices[0]];
    const blw_vec3 across = blwi_vec3_cross(blwi_vec3_unit(blwi_vec3_sub(part->positions[vertices[1]], origin)),
                                            blwi_vec3_unit(blwi_vec3_sub(part->positions[vertices[2]], origin)));
    const blw_vec3 sight = self->has_perspective ? in_view(self, part, vertices[0]) : (blw_vec3){0, 0, -1};
    blw_vec3 facing = blwi_mat3_apply(&self->axes, blwi_vec3_unit(across));
    facing = blwi_vec3_scale(facing, blwi_vec3_dot(facing, sight) > 0 ? -1 : 1);
    blw_vec3 normals[3];
    float agreement = 0;
    for (size_t i = 0; i < 3; i++) {
        normals[i] = part->normals != NULL ? blwi_mat3_apply(&self->axes, part->normals[vertices[i]]) : facing;
        agreement += blwi_vec3_dot(normals[i], facing);
    }
    if (agreement < 0 && !part->primitive.double_sided) {
        return;
    }
    screen_vertex corners[3];
    for (size_t i = 0; i < 3; i++) {
        corners[i] =
            project(self, part, vertices[i], brightness_of(self, blwi_vec3_scale(normals[i], agreement < 0 ? -1 : 1)));
    }
    const uint32_t image = part->primitive.texcoords != NULL ? part->primitive.image : BLW_NONE;
    framebuffer_fill(&self->pixels, corners, images_at(self->textures, image));
}

static bool is_too_near(const painter* self, const model_part* part, const uint32_t* vertices, size_t count) {
    bool found = false;
    for (size_t i = 0; self->has_perspective && i < count; i++) {
        found |= in_view(self, part, vertices[i]).z > -nearest;
    }
    return found;
}

void painter_draw(const model_part* part, void* user) {
    const painter* self = user;
    const blw_primitive_mode mode = part->primitive.mode;
    const size_t corners = mode == BLW_PRIMITIVE_TRIANGLES ? 3 : mode == BLW_PRIMITIVE_LINES ? 2 : 1;
    for (size_t i = 0; i + corners <= part->primitive.index_count; i += corners) {
        const uint32_t* vertices = part->primitive.indices + i;
        if (is_too_near(self, part, vertices, corners)) {
            continue;
        }
        if (mode == BLW_PRIMITIVE_TRIANGLES) {
            draw_triangle(self, part, vertices);
        } else {
            framebuffer_line(&self->pixels, project(self, part, vertices[0], 1),
                             project(self, part, vertices[corners - 1], 1), LINE_WIDTH);
        }
    }
}

void painter_show(const painter* self, canvas* target, blw_vec2 corner) {
    const framebuffer* pixels = &self->pixels;
    cairo_surface_t* surface =
        cairo_image_surface_create_for_data((unsigned char*)pixels->colours, CAIRO_FORMAT_RGB24, pixels->width,
                                            pixels->height, pixels->width * (int)sizeof(uint32_t));
    const cairo_matrix_t to_image = {RASTER_SCALE, 0, 0, RASTER_SCALE, 0, 0};
    raster_draw_image(target, surface, &to_image, corner,
                      (blw_vec2){(float)pixels->width / RASTER_SCALE, (float)pixels->height / RASTER_SCALE});
    cairo_surface_destroy(surface);
}
