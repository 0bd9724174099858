#include "cli/mesh_view.h"

#include "cli/model.h"
#include "cli/raster.h"
#include "cli/rasteriser.h"
#include "core/vector.h"

#include <stdlib.h>

enum {
    FRAMING_TIMES = 24,
    PADDING = 4 * RASTER_SCALE,
    LINE_WIDTH = 3
};

/* From the world to the view, where x is to the right, y is down and z is towards the viewer. A glTF faces +z, and is
 * seen from the front, its left and a little above. */
static const blwi_mat3 view_axes = {{0.7660F, 0, -0.6428F}, {0.1664F, -0.9659F, 0.1983F}, {0.6209F, 0.2588F, 0.7399F}};

/* Towards the light, in the view's axes. */
static const blw_vec3 light = {-0.36F, -0.48F, 0.8F};

/* What an entity covers in the course of its clip, in the view's axes. */
typedef struct extent {
    blw_vec2 low, high;
} extent;

struct mesh_view {
    const file_scene* scene;
    model* meshes;
    framebuffer pixels;
    extent extents[MAX_CELLS];
    float scale;     /* Pixels for a unit of the file. It is the same in every cell. */
    blw_vec2 centre; /* Of the entity that is being drawn. */
};

static void widen_extent(const model_part* part, void* user) {
    extent* box = user;
    for (size_t i = 0; i < part->primitive.vertices.vertex_count; i++) {
        const blw_vec3 at = blwi_mat3_apply(&view_axes, part->positions[i]);
        box->low = (blw_vec2){fminf(box->low.x, at.x), fminf(box->low.y, at.y)};
        box->high = (blw_vec2){fmaxf(box->high.x, at.x), fmaxf(box->high.y, at.y)};
    }
}

static status frame_entity(mesh_view* view, size_t entity) {
    const blw_time length = file_clip_at(view->scene->file, view->scene->clips[entity]).length;
    extent* box = &view->extents[entity];
    *box = (extent){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (blw_time i = 0; i <= FRAMING_TIMES; i++) {
        const blw_time elapsed = length / FRAMING_TIMES * i;
        const blw_batch batch = {.count = 1, .elapsed = &elapsed, .clip = view->scene->clips[entity]};
        TRY(model_visit(view->meshes, &batch, widen_extent, box));
    }
    const float least = 1e-20F;
    view->scale =
        fminf(view->scale, (float)(view->pixels.width - 2 * PADDING) / fmaxf(box->high.x - box->low.x, least));
    view->scale =
        fminf(view->scale, (float)(view->pixels.height - 2 * PADDING) / fmaxf(box->high.y - box->low.y, least));
    return STATUS_OK;
}

status mesh_view_create(const file_scene* scene, mesh_view** view) {
    mesh_view* self = *view = malloc(sizeof *self);
    if (self == NULL) {
        return OUT_OF_MEMORY();
    }
    const int width = scene->cell_width * RASTER_SCALE;
    const int height = scene->cell_height * RASTER_SCALE;
    const size_t count = (size_t)width * (size_t)height;
    *self = (mesh_view){.scene = scene,
                        .pixels = {width, height, calloc(count, sizeof(uint32_t)), calloc(count, sizeof(float))},
                        .scale = INFINITY};
    if (self->pixels.colours == NULL || self->pixels.depths == NULL) {
        return OUT_OF_MEMORY();
    }
    TRY(model_create(scene->file, &self->meshes));
    for (size_t entity = 0; entity < scene->cell_count; entity++) {
        TRY(frame_entity(self, entity));
    }
    return STATUS_OK;
}

void mesh_view_destroy(mesh_view* view) {
    if (view != NULL) {
        model_destroy(view->meshes);
        free(view->pixels.colours);
        free(view->pixels.depths);
        free(view);
    }
}

/* Lambert's law under one light, with a sky that is brighter than the ground. */
static float brightness_of(blw_vec3 normal) {
    return 0.38F - 0.16F * normal.y + 0.8F * fmaxf(blwi_vec3_dot(normal, light), 0);
}

/* A square root is near enough to a screen's curve. */
static float shown(float linear) {
    return sqrtf(fmaxf(linear, 0));
}

static screen_vertex project(const mesh_view* view, const model_part* part, uint32_t vertex, float brightness) {
    const blw_primitive* primitive = &part->primitive;
    const blw_vec3 at = blwi_mat3_apply(&view_axes, part->positions[vertex]);
    const blw_vec4 base = primitive->base_colour;
    const blw_vec4 own = primitive->colours != NULL ? primitive->colours[vertex] : (blw_vec4){1, 1, 1, 1};
    return (screen_vertex){
        {(at.x - view->centre.x) * view->scale + (float)view->pixels.width / 2,
         (at.y - view->centre.y) * view->scale + (float)view->pixels.height / 2, at.z},
        {shown(base.x * own.x * brightness), shown(base.y * own.y * brightness), shown(base.z * own.z * brightness)},
        primitive->texcoords != NULL ? primitive->texcoords[vertex] : (blw_vec2){0, 0}};
}

/* The normals tell a triangle's front from its back, since a mirrored joint would reverse its winding. One that has
 * none is flat, and is lit from whichever side is seen. */
static void draw_triangle(const mesh_view* view, const model_part* part, const uint32_t vertices[3]) {
    const blw_vec3 origin = part->positions[vertices[0]];
    const blw_vec3 across = blwi_vec3_cross(blwi_vec3_unit(blwi_vec3_sub(part->positions[vertices[1]], origin)),
                                            blwi_vec3_unit(blwi_vec3_sub(part->positions[vertices[2]], origin)));
    blw_vec3 facing = blwi_mat3_apply(&view_axes, blwi_vec3_unit(across));
    facing = blwi_vec3_scale(facing, facing.z < 0 ? -1 : 1);
    blw_vec3 normals[3];
    float agreement = 0;
    for (size_t i = 0; i < 3; i++) {
        normals[i] = part->normals != NULL ? blwi_mat3_apply(&view_axes, part->normals[vertices[i]]) : facing;
        agreement += blwi_vec3_dot(normals[i], facing);
    }
    if (agreement < 0 && !part->primitive.double_sided) {
        return;
    }
    screen_vertex corners[3];
    for (size_t i = 0; i < 3; i++) {
        corners[i] =
            project(view, part, vertices[i], brightness_of(blwi_vec3_scale(normals[i], agreement < 0 ? -1 : 1)));
    }
    const uint32_t image = part->primitive.texcoords != NULL ? part->primitive.image : BLW_NONE;
    framebuffer_fill(&view->pixels, corners, images_at(&view->scene->decoded, image));
}

static void draw_part(const model_part* part, void* user) {
    const mesh_view* view = user;
    const blw_primitive_mode mode = part->primitive.mode;
    const size_t corners = mode == BLW_PRIMITIVE_TRIANGLES ? 3 : mode == BLW_PRIMITIVE_LINES ? 2 : 1;
    for (size_t i = 0; i + corners <= part->primitive.index_count; i += corners) {
        const uint32_t* vertices = part->primitive.indices + i;
        if (mode == BLW_PRIMITIVE_TRIANGLES) {
            draw_triangle(view, part, vertices);
        } else {
            framebuffer_line(&view->pixels, project(view, part, vertices[0], 1),
                             project(view, part, vertices[corners - 1], 1), LINE_WIDTH);
        }
    }
}

void mesh_view_draw(mesh_view* view, size_t entity, canvas* target, blw_vec2 corner) {
    const extent box = view->extents[entity];
    view->centre = (blw_vec2){(box.low.x + box.high.x) / 2, (box.low.y + box.high.y) / 2};
    framebuffer_clear(&view->pixels, CELL_COLOUR);
    const blw_batch batch = file_scene_entity(view->scene, entity, view->scene->batch.now);
    model_visit(view->meshes, &batch, draw_part, view); /* The same call has worked for framing. */

    const framebuffer* pixels = &view->pixels;
    cairo_surface_t* surface =
        cairo_image_surface_create_for_data((unsigned char*)pixels->colours, CAIRO_FORMAT_RGB24, pixels->width,
                                            pixels->height, pixels->width * (int)sizeof(uint32_t));
    const cairo_matrix_t to_image = {RASTER_SCALE, 0, 0, RASTER_SCALE, 0, 0};
    raster_draw_image(target, surface, &to_image, corner,
                      (blw_vec2){(float)view->scene->cell_width, (float)view->scene->cell_height});
    cairo_surface_destroy(surface);
}
