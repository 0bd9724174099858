#include "cli/mesh_view.h"

#include "cli/painter.h"
#include "cli/raster.h"

#include <stdlib.h>

enum {
    FRAMING_TIMES = 24,
    PADDING = 4 * RASTER_SCALE
};

/* A glTF faces +z, and is seen from the front, its left and a little above. */
static const blwi_mat3 view_axes = {{0.7660F, 0, -0.6428F}, {0.1664F, -0.9659F, 0.1983F}, {0.6209F, 0.2588F, 0.7399F}};

/* What an entity covers in the course of its clip, in the view's axes. */
typedef struct extent {
    blw_vec2 low, high;
} extent;

struct mesh_view {
    const file_scene* scene;
    model* meshes;
    painter brush; /* Its scale is the same in every cell. */
    extent extents[MAX_CELLS];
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
    painter* brush = &view->brush;
    brush->scale =
        fminf(brush->scale, (float)(brush->pixels.width - 2 * PADDING) / fmaxf(box->high.x - box->low.x, least));
    brush->scale =
        fminf(brush->scale, (float)(brush->pixels.height - 2 * PADDING) / fmaxf(box->high.y - box->low.y, least));
    return STATUS_OK;
}

status mesh_view_create(const file_scene* scene, mesh_view** view) {
    mesh_view* self = *view = malloc(sizeof *self);
    if (self == NULL) {
        return OUT_OF_MEMORY();
    }
    const painter brush = {
        .textures = &scene->decoded, .axes = view_axes, .light = {-0.36F, -0.48F, 0.8F}, .scale = INFINITY};
    *self = (mesh_view){.scene = scene, .brush = brush};
    TRY(painter_allocate(&self->brush, scene->cell_width * RASTER_SCALE, scene->cell_height * RASTER_SCALE));
    TRY(model_create(scene->file, &self->meshes));
    for (size_t entity = 0; entity < scene->cell_count; entity++) {
        TRY(frame_entity(self, entity));
    }
    return STATUS_OK;
}

void mesh_view_destroy(mesh_view* view) {
    if (view != NULL) {
        model_destroy(view->meshes);
        painter_free(&view->brush);
        free(view);
    }
}

void mesh_view_draw(mesh_view* view, size_t entity, canvas* target, blw_vec2 corner) {
    const extent box = view->extents[entity];
    view->brush.origin = (blw_vec3){(box.low.x + box.high.x) / 2, (box.low.y + box.high.y) / 2, 0};
    framebuffer_clear(&view->brush.pixels, CELL_COLOUR);
    const blw_batch batch = file_scene_entity(view->scene, entity, view->scene->batch.now);
    model_visit(view->meshes, &batch, painter_draw, &view->brush); /* The same call has worked for framing. */
    painter_show(&view->brush, target, corner);
}
