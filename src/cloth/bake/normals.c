/* The quads that give a mesh particle's normal. The triangles around it form polygons, and a polygon's area vector
 * takes one cross product for every two corners: two for the usual ring of six, in place of six. */
#include "cloth/bake/bake.h"

#include <stdlib.h>

/* The far side of one triangle around a particle, anticlockwise. */
typedef struct far_edge {
    uint32_t centre, from, to;
    bool is_used;
} far_edge;

static int compare_far_edges(const void* left, const void* right) {
    const far_edge* a = left;
    const far_edge* b = right;
    const int order = blwi_cloth_compare((uint64_t)a->centre << 32 | a->from, (uint64_t)b->centre << 32 | b->from);
    return order != 0 ? order : blwi_cloth_compare(a->to, b->to);
}

/* An unused edge that starts at `from`, or NULL. */
static far_edge* find_far_edge(far_edge* far_edges, size_t count, uint32_t from) {
    size_t low = 0;
    for (size_t high = count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (far_edges[middle].from < from) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < count && far_edges[low].from == from && !far_edges[low].is_used ? &far_edges[low] : NULL;
}

/* Follows edges end to start, and gives the polygon's corner count. One that does not close includes the centre. */
static size_t trace_polygon(far_edge* far_edges, size_t count, far_edge* next, uint32_t* polygon) {
    size_t size = 0;
    polygon[size++] = next->from;
    for (; next != NULL; next = find_far_edge(far_edges, count, next->to)) {
        next->is_used = true;
        polygon[size++] = next->to;
    }
    if (size > 3 && polygon[size - 1] == polygon[0]) {
        return size - 1;
    }
    polygon[size++] = far_edges[0].centre;
    return size;
}

static void add_quads(blwi_cloth_bake* bake, far_edge* far_edges, size_t count, uint32_t* polygon) {
    BLWI_ASSERT(count > 0 && far_edges[count - 1].centre == far_edges[0].centre);
    blwi_cloth_surface* surface = &bake->surfaces[far_edges[0].centre];
    surface->first_quad = (uint32_t)bake->quad_count;
    for (size_t i = 0; i < count; i++) {
        const size_t size = far_edges[i].is_used ? 0 : trace_polygon(far_edges, count, &far_edges[i], polygon);
        for (size_t k = 1; k + 1 < size; k += 2) {
            const uint32_t last = k + 2 < size ? polygon[k + 2] : polygon[0];
            bake->quads[bake->quad_count++] = (blwi_cloth_quad){{polygon[k + 1], polygon[0], last, polygon[k]}};
            surface->quad_count++;
        }
    }
}

blw_result blwi_cloth_find_quads(blwi_cloth_bake* bake, const uint32_t* corners, size_t triangle_count) {
    const size_t count = 3 * triangle_count;
    far_edge* far_edges = NULL;
    uint32_t* polygon = NULL;
    BLWI_CLOTH_NEED(bake, BLWI_CLOTH_SCRATCH(bake, far_edges, count) &&
                              BLWI_CLOTH_SCRATCH(bake, polygon, triangle_count + 2) &&
                              BLWI_CLOTH_SCRATCH(bake, bake->quads, count));
    for (size_t i = 0; i < count; i++) {
        const uint32_t* triangle = corners + i / 3 * 3;
        far_edges[i] = (far_edge){corners[i], triangle[(i + 1) % 3], triangle[(i + 2) % 3], false};
    }
    qsort(far_edges, count, sizeof *far_edges, compare_far_edges);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && far_edges[end].centre == far_edges[first].centre) {
            end++;
        }
        add_quads(bake, far_edges + first, end - first, polygon);
    }
    return BLW_OK;
}
