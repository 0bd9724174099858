/* The stages of baking a shape: a source gives particles and edges, the rig gives masses and pins, and packing lays
 * them out for the kernels. */
#ifndef BLWI_CLOTH_BAKE_BAKE_H
#define BLWI_CLOTH_BAKE_BAKE_H

#include "cloth/shape.h"
#include "core/assert.h"
#include "core/error.h"
#include "core/vector.h"

#define BLWI_CLOTH_MAX_EXTENT 1e6f
#define BLWI_CLOTH_MIN_EDGE 1e-6f

typedef struct blwi_cloth_edges {
    blwi_cloth_edge* items;
    size_t count;
} blwi_cloth_edges;

/* Adds (a - b) x (c - d) to a particle's normal. */
typedef struct blwi_cloth_quad {
    uint32_t corners[4];
} blwi_cloth_quad;

/* What only baking needs to know of a particle. */
typedef struct blwi_cloth_surface {
    float area;         /* Or its length of a rope. */
    float inverse_mass; /* 0 for a pin. */
    float exposure;
    uint32_t first_quad, quad_count;
} blwi_cloth_surface;

typedef struct blwi_cloth_bake {
    const blw_cloth_shape_desc* desc;
    blw_cloth_shape* shape;
    blwi_blocks scratch;
    blwi_cloth_surface* surfaces;
    blwi_cloth_edges edges[BLWI_CLOTH_LINK_KINDS];
    blwi_cloth_quad* quads;
    size_t quad_count;
    float width; /* Of a rope. */
    blw_error* error;
} blwi_cloth_bake;

/* Each points `array` at `count` zeroed elements, which the shape keeps or which last until the bake ends. False if
 * memory ran out. */
#define BLWI_CLOTH_KEEP(bake, array, count) BLWI_CLOTH_ALLOCATE(bake, &(bake)->shape->arrays, array, count)
#define BLWI_CLOTH_SCRATCH(bake, array, count) BLWI_CLOTH_ALLOCATE(bake, &(bake)->scratch, array, count)
#define BLWI_CLOTH_ALLOCATE(bake, blocks, array, count) \
    (((array) = blwi_blocks_allocate(&(bake)->shape->context, blocks, count, sizeof *(array))) != NULL)

#define BLWI_CLOTH_NEED(bake, allocated)                             \
    do {                                                             \
        if (!(allocated)) {                                          \
            return BLWI_FAIL_MEMORY((bake)->error, "a cloth shape"); \
        }                                                            \
    } while (0)

/* After success, the bake must be ended. That gives the shape if `result` is BLW_OK, and destroys it otherwise. */
blw_result blwi_cloth_bake_begin(blwi_cloth_bake* bake, const blw_context* context);
blw_result blwi_cloth_bake_end(blwi_cloth_bake* bake, blw_result result, blw_cloth_shape** shape);

/* Makes room for the vertices, and for as many particles. */
blw_result blwi_cloth_reserve_vertices(blwi_cloth_bake* bake, size_t vertex_count);

/* Makes the vertex a particle of its own. */
void blwi_cloth_add_particle(blwi_cloth_bake* bake, size_t vertex, blw_vec3 position);

/* Each source fills in the particles' rest positions, areas and quads, the edges, and the triangles. */
blw_result blwi_cloth_read_grid(blwi_cloth_bake* bake);
blw_result blwi_cloth_read_rope(blwi_cloth_bake* bake);
blw_result blwi_cloth_read_mesh(blwi_cloth_bake* bake);

/* Parts of reading a mesh. The second takes triangles of particles. */
blw_result blwi_cloth_weld(blwi_cloth_bake* bake);
blw_result blwi_cloth_find_quads(blwi_cloth_bake* bake, const uint32_t* corners, size_t triangle_count);

void blwi_cloth_find_rest_normals(const blwi_cloth_bake* bake);
blw_result blwi_cloth_read_pins(blwi_cloth_bake* bake);
blw_result blwi_cloth_read_masses(blwi_cloth_bake* bake);
blw_result blwi_cloth_find_anchors(blwi_cloth_bake* bake);
blw_result blwi_cloth_read_bones(blwi_cloth_bake* bake);

/* The last stage, of which the next three are parts. */
blw_result blwi_cloth_pack(blwi_cloth_bake* bake);
blw_result blwi_cloth_keep_section(blwi_cloth_bake* bake);
blw_result blwi_cloth_pack_cells(blwi_cloth_bake* bake);
blw_result blwi_cloth_pack_links(blwi_cloth_bake* bake, blwi_cloth_link_kind kind);

/* What decides a link's place in the order. It touches two cells or rows. */
typedef struct blwi_cloth_order_key {
    uint32_t touches[2];
    uint32_t item; /* Its index before sorting. */
    float depth;   /* Its distance from the pins. */
} blwi_cloth_order_key;

typedef struct blwi_cloth_schedule {
    uint32_t* places; /* For each item. */
    size_t length;    /* With the places at which no link was ready. */
} blwi_cloth_schedule;

/* Orders links outward from the pins, so that no `window` in a row touch one thing. It sorts `keys`. */
blw_result blwi_cloth_order_links(blwi_cloth_bake* bake, blwi_cloth_order_key* keys, size_t count, size_t window,
                                  blwi_cloth_schedule* schedule);

static inline void blwi_cloth_add_edge(blwi_cloth_bake* bake, blwi_cloth_link_kind kind, blwi_cloth_edge edge) {
    BLWI_ASSERT(edge.a != edge.b && edge.rest > 0);
    BLWI_ASSERT(edge.a < bake->shape->info.particle_count && edge.b < bake->shape->info.particle_count);
    bake->edges[kind].items[bake->edges[kind].count++] = edge;
}

/* For qsort. */
static inline int blwi_cloth_compare(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

#endif
