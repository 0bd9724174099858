#include "scenes/view.h"

#include <math.h>
#include <stdlib.h>

typedef struct lit_point {
    blw_vec2 at;
    float level; /* Its whole part is the band. */
} lit_point;

float view_scale(const camera* view, blw_vec3 point) {
    return view->focal_length / (view->eye.z - point.z);
}

blw_vec2 view_project(const camera* view, blw_vec3 point) {
    const float scale = view_scale(view, point);
    return (blw_vec2){CANVAS_WIDTH / 2.0f + (point.x - view->eye.x) * scale,
                      view->horizon + (view->eye.y - point.y) * scale};
}

uint32_t view_mix(uint32_t from, uint32_t to, float share) {
    share = fminf(fmaxf(share, 0), 1);
    uint32_t colour = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        const float start = (float)(from >> shift & 0xFF);
        colour |= (uint32_t)(start + ((float)(to >> shift & 0xFF) - start) * share) << shift;
    }
    return colour;
}

static int compare_items(const void* left, const void* right) {
    const view_item* a = left;
    const view_item* b = right;
    if (a->z != b->z) {
        return a->z < b->z ? -1 : 1;
    }
    return (a->index > b->index) - (a->index < b->index);
}

void view_sort(view_item* items, size_t count) {
    qsort(items, count, sizeof *items, compare_items);
}

static lit_point light_vertex(const camera* view, const cloth_grid* cloth, uint32_t index) {
    const cloth_vertex vertex = cloth->vertices[index];
    const blw_vec3 normal = vertex.normal;
    const float facing = fabsf(normal.x * cloth->light.x + normal.y * cloth->light.y + normal.z * cloth->light.z);
    return (lit_point){view_project(view, vertex.position), fminf(facing, 0.999f) * (float)cloth->bands};
}

/* Fills the part of a triangle that has at least this level. */
static void fill_from_level(canvas* target, const lit_point* corners, float level, uint32_t colour) {
    blw_vec2 outline[4];
    size_t count = 0;
    for (int i = 0; i < 3; i++) {
        const lit_point a = corners[i];
        const lit_point b = corners[(i + 1) % 3];
        if (a.level >= level) {
            outline[count++] = a.at;
        }
        if ((a.level >= level) != (b.level >= level)) {
            const float share = (level - a.level) / (b.level - a.level);
            outline[count++] = (blw_vec2){a.at.x + (b.at.x - a.at.x) * share, a.at.y + (b.at.y - a.at.y) * share};
        }
    }
    target->polygon(target, outline, count, colour);
}

static void draw_patch(canvas* target, const camera* view, const cloth_grid* cloth, uint32_t first) {
    const lit_point strip[] = {light_vertex(view, cloth, first), light_vertex(view, cloth, first + 1),
                               light_vertex(view, cloth, first + cloth->columns),
                               light_vertex(view, cloth, first + cloth->columns + 1)};
    for (const lit_point* corners = strip; corners < strip + 2; corners++) {
        const int darkest = (int)fminf(fminf(corners[0].level, corners[1].level), corners[2].level);
        const int brightest = (int)fmaxf(fmaxf(corners[0].level, corners[1].level), corners[2].level);
        for (int band = darkest; band <= brightest; band++) {
            const float brightness = (float)band / (float)(cloth->bands - 1);
            fill_from_level(target, corners, (float)band,
                            cloth->paint(cloth->user, first % cloth->columns, first / cloth->columns, brightness));
        }
    }
}

void view_draw_cloth(canvas* target, const camera* view, const cloth_grid* cloth) {
    view_item patches[VIEW_MAX_PATCHES];
    const uint32_t count = (cloth->columns - 1) * (cloth->rows - 1);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t first = i + i / (cloth->columns - 1);
        const cloth_vertex* corner = cloth->vertices + first;
        patches[i] = (view_item){corner->position.z + corner[cloth->columns + 1].position.z, first};
    }
    view_sort(patches, count);
    for (uint32_t i = 0; i < count; i++) {
        draw_patch(target, view, cloth, patches[i].index);
    }
}
