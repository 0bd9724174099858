#include "cli/node_view.h"

#include <math.h>
#include <stdlib.h>

enum {
    BOX_CORNERS = 8,
    FRAMING_TIMES = 24,
    PADDING = 6,
    MAX_BARS = 8
};

typedef enum node_style {
    STYLE_HIDDEN = 0,
    STYLE_JOINT,
    STYLE_BOX
} node_style;

struct node_view {
    const file_scene* scene;
    uint32_t nodes;
    node_style* styles;
    float* matrices;    /* Of one entity. */
    blw_vec2 low, high; /* Bounds of all that is drawn, as `project` gives it. */
};

/* Seen from the front left and a little above, with y down. */
static blw_vec2 project(const node_view* view, uint32_t node, blw_vec3 local) {
    const float* matrix = view->matrices + (size_t)node * MATRIX_FLOATS;
    float world[3];
    for (size_t i = 0; i < 3; i++) {
        const float* row = matrix + 4 * i;
        world[i] = row[0] * local.x + row[1] * local.y + row[2] * local.z + row[3];
    }
    const float towards = 0.8F * world[0] + 0.6F * world[2];
    return (blw_vec2){0.6F * world[0] - 0.8F * world[2], 0.28F * towards - 0.96F * world[1]};
}

/* A joint's only point is its origin. */
static blw_vec2 point_of(const node_view* view, uint32_t node, unsigned corner) {
    const float half = view->styles[node] == STYLE_BOX ? 0.5F : 0;
    return project(view, node,
                   (blw_vec3){corner & 1 ? half : -half, corner & 2 ? half : -half, corner & 4 ? half : -half});
}

static blw_result pose_entity(node_view* view, size_t entity, blw_time now, blw_error* error) {
    const file_scene* scene = view->scene;
    const blw_batch batch = file_scene_entity(scene, entity, now);
    return view->nodes > 0 ? file_animate(scene->file, &batch, &(blw_matrix_output){.data = view->matrices}, 1, error)
                           : BLW_OK;
}

static void choose_styles(node_view* view) {
    const file_scene* scene = view->scene;
    for (size_t i = 0; i < scene->file->skin_count; i++) {
        for (uint32_t k = 0; k < blw_skin_joint_count(scene->skins[i].skin); k++) {
            view->styles[blw_skin_joints(scene->skins[i].skin)[k]] = STYLE_JOINT;
        }
    }
    for (uint32_t node = 0; scene->file->skin_count == 0 && node < view->nodes; node++) {
        view->styles[node] = file_moves_node(scene->file, node) ? STYLE_BOX : STYLE_HIDDEN;
    }
}

static void widen_bounds(node_view* view) {
    for (uint32_t node = 0; node < view->nodes; node++) {
        for (unsigned corner = 0; view->styles[node] != STYLE_HIDDEN && corner < BOX_CORNERS; corner++) {
            const blw_vec2 point = point_of(view, node, corner);
            view->low = (blw_vec2){fminf(view->low.x, point.x), fminf(view->low.y, point.y)};
            view->high = (blw_vec2){fmaxf(view->high.x, point.x), fmaxf(view->high.y, point.y)};
        }
    }
}

status node_view_create(const file_scene* scene, node_view** view) {
    node_view* self = *view = malloc(sizeof *self);
    if (self == NULL) {
        return OUT_OF_MEMORY();
    }
    const uint32_t nodes = file_node_count(scene->file);
    *self = (node_view){scene,
                        nodes,
                        calloc((size_t)nodes + 1, sizeof *self->styles),
                        calloc((size_t)nodes + 1, MATRIX_FLOATS * sizeof(float)),
                        {INFINITY, INFINITY},
                        {-INFINITY, -INFINITY}};
    if (self->styles == NULL || self->matrices == NULL) {
        return OUT_OF_MEMORY();
    }
    choose_styles(self);
    for (size_t entity = 0; entity < scene->cell_count; entity++) {
        const blw_time length = file_clip_at(scene->file, scene->clips[entity]).length;
        for (blw_time i = 0; i < FRAMING_TIMES; i++) {
            blw_error error;
            TRY(file_status(scene->file, pose_entity(self, entity, length * i / FRAMING_TIMES, &error), &error));
            widen_bounds(self);
        }
    }
    return STATUS_OK;
}

void node_view_destroy(node_view* view) {
    if (view != NULL) {
        free(view->styles);
        free(view->matrices);
        free(view);
    }
}

static blw_vec2 in_cell(const node_view* view, blw_vec2 corner, uint32_t node, unsigned box_corner) {
    const blw_vec2 room = {(float)view->scene->cell_width, (float)view->scene->cell_height};
    const float least = 1e-20F;
    const float scale = fminf((room.x - 2 * PADDING) / fmaxf(view->high.x - view->low.x, least),
                              (room.y - 2 * PADDING) / fmaxf(view->high.y - view->low.y, least));
    const blw_vec2 point = point_of(view, node, box_corner);
    return (blw_vec2){corner.x + room.x / 2 + (point.x - (view->low.x + view->high.x) / 2) * scale,
                      corner.y + room.y / 2 + (point.y - (view->low.y + view->high.y) / 2) * scale};
}

static void draw_box(const node_view* view, uint32_t node, canvas* target, blw_vec2 corner, uint32_t colour) {
    for (unsigned from = 0; from < BOX_CORNERS; from++) {
        for (unsigned axis = 1; axis < BOX_CORNERS; axis *= 2) {
            if ((from & axis) == 0) {
                target->line(target, in_cell(view, corner, node, from), in_cell(view, corner, node, from | axis), 1,
                             colour);
            }
        }
    }
}

static void draw_joint(const node_view* view, uint32_t node, canvas* target, blw_vec2 corner, uint32_t colour) {
    const uint32_t parent = blw_skeleton_joint_info(view->scene->file->skeleton, node).parent;
    const blw_vec2 at = in_cell(view, corner, node, 0);
    if (parent != BLW_NONE && view->styles[parent] == STYLE_JOINT) {
        /* A joint at the origin is a root on the floor, and bones from it are not parts of the body. */
        const blw_vec2 above = point_of(view, parent, 0);
        const bool from_root = hypotf(above.x, above.y) < 0.01F * (view->high.y - view->low.y);
        target->line(target, in_cell(view, corner, parent, 0), at, from_root ? 0.4F : 1.6F, colour);
    }
    target->dot(target, at, 1.3F, colour);
}

static void draw_weights(const file_scene* scene, size_t entity, canvas* target, blw_vec2 corner, uint32_t colour) {
    const float full_height = 40;
    size_t bars = 0;
    for (size_t i = 0; i < scene->track_count; i++) {
        const file_track info = file_track_at(scene->file, scene->tracks[i].track);
        const float* weights = (const float*)scene->tracks[i].data + entity * info.width;
        for (size_t k = 0; info.type == BLW_TYPE_FLOAT_ARRAY && k < info.width && bars < MAX_BARS; k++) {
            const blw_vec2 foot = {corner.x + 14 + 7 * (float)bars++, corner.y + (float)scene->cell_height - 4};
            target->line(target, foot, (blw_vec2){foot.x, foot.y - full_height * weights[k]}, 4, colour);
        }
    }
}

void node_view_draw(node_view* view, size_t entity, canvas* target, blw_vec2 corner, uint32_t colour) {
    /* The same call has worked for framing. */
    pose_entity(view, entity, view->scene->batch.now, NULL);
    for (uint32_t node = 0; node < view->nodes; node++) {
        if (view->styles[node] != STYLE_HIDDEN) {
            (view->styles[node] == STYLE_BOX ? draw_box : draw_joint)(view, node, target, corner, colour);
        }
    }
    draw_weights(view->scene, entity, target, corner, colour);
}
