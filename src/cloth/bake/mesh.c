/* Finds the stretch, shear and bend links of a triangle mesh. */
#include "cloth/bake/bake.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_TRIANGLES = 4 * BLW_CLOTH_MAX_VERTICES
};

/* A triangle whose height is less than this share of its longest side is degenerate. */
#define MIN_ASPECT 1e-6f

/* An edge is a quad's diagonal if it is the longest of both its triangles, and faces angles of over 75 degrees. */
#define DIAGONAL_COSINE 0.2588f

/* An edge of one triangle, and the corner that faces it. */
typedef struct side {
    uint32_t low, high, apex;
} side;

typedef struct candidate {
    uint32_t low, high;
    uint32_t rank; /* Where a pair is proposed twice, the lower rank wins. */
} candidate;

static uint64_t pair_key(uint32_t low, uint32_t high) {
    return (uint64_t)low << 32 | high;
}

static int compare_sides(const void* left, const void* right) {
    const side* a = left;
    const side* b = right;
    const int order = blwi_cloth_compare(pair_key(a->low, a->high), pair_key(b->low, b->high));
    return order != 0 ? order : blwi_cloth_compare(a->apex, b->apex);
}

static int compare_candidates(const void* left, const void* right) {
    const candidate* a = left;
    const candidate* b = right;
    const int order = blwi_cloth_compare(pair_key(a->low, a->high), pair_key(b->low, b->high));
    return order != 0 ? order : blwi_cloth_compare(a->rank, b->rank);
}

static candidate propose(uint32_t a, uint32_t b, blwi_cloth_link_kind kind) {
    return (candidate){a < b ? a : b, a < b ? b : a, (uint32_t)(BLWI_CLOTH_STRETCH_LINKS - kind)};
}

static blw_result check_mesh(const blw_cloth_mesh* mesh, blw_error* error) {
    BLWI_REQUIRE(mesh->triangle_count > 0, error, "mesh.triangle_count must be at least 1");
    BLWI_REQUIRE(mesh->vertex_count >= 3, error, "mesh.vertex_count must be at least 3");
    BLWI_REQUIRE(mesh->indices != NULL, error, "mesh.indices is NULL");
    BLWI_REQUIRE(mesh->weld_distance >= 0 && mesh->weld_distance <= BLWI_CLOTH_MAX_EXTENT, error,
                 "mesh.weld_distance must be from 0 to 1e6");
    if (mesh->triangle_count > MAX_TRIANGLES) {
        return BLWI_FAIL(error, BLW_ERROR_LIMIT, "a cloth shape has at most %d triangles", MAX_TRIANGLES);
    }
    const blwi_strided positions = {"mesh.positions", mesh->positions, mesh->positions_stride,
                                    sizeof(blw_vec3), _Alignof(float), false};
    return blwi_strided_check(positions, 0, mesh->vertex_count, error);
}

/* Maps a triangle's vertices to particles, and shares its area among them. */
static blw_result read_triangle(blwi_cloth_bake* bake, size_t triangle, uint32_t corners[3]) {
    const blw_cloth_shape* shape = bake->shape;
    blw_vec3 points[3];
    for (size_t i = 0; i < 3; i++) {
        const uint32_t vertex = bake->desc->mesh->indices[3 * triangle + i];
        BLWI_REQUIRE(vertex < shape->info.vertex_count, bake->error,
                     "mesh.indices[%zu] is %lu, and there are only %zu vertices", 3 * triangle + i,
                     (unsigned long)vertex, shape->info.vertex_count);
        corners[i] = shape->particle_of[vertex];
        points[i] = shape->particles[corners[i]].rest;
    }
    const float twice_area =
        blwi_vec3_length(blwi_vec3_cross(blwi_vec3_sub(points[1], points[0]), blwi_vec3_sub(points[2], points[0])));
    for (size_t i = 0; i < 3; i++) {
        const float length = blwi_vec3_distance(points[i], points[(i + 1) % 3]);
        BLWI_REQUIRE(length >= BLWI_CLOTH_MIN_EDGE && twice_area > MIN_ASPECT * length * length, bake->error,
                     "triangle %zu is degenerate: once welded, its corners lie in one line", triangle);
        bake->surfaces[corners[i]].area += twice_area / 6;
    }
    return BLW_OK;
}

static bool could_be_diagonal(const blwi_cloth_particle* particles, side edge) {
    const blw_vec3 to_low = blwi_vec3_sub(particles[edge.low].rest, particles[edge.apex].rest);
    const blw_vec3 to_high = blwi_vec3_sub(particles[edge.high].rest, particles[edge.apex].rest);
    const float length = blwi_vec3_distance(to_low, to_high);
    return length > blwi_vec3_length(to_low) && length > blwi_vec3_length(to_high) &&
           blwi_vec3_dot(blwi_vec3_unit(to_low), blwi_vec3_unit(to_high)) < DIAGONAL_COSINE;
}

/* Each side proposes itself, or else the link across from the side before it, which is the same edge. */
static void propose_links(const blwi_cloth_particle* particles, const side* sides, size_t count, candidate* links) {
    for (size_t first = 0, end = 0; first < count; first = end) {
        end = first + 1;
        while (end < count && sides[end].low == sides[first].low && sides[end].high == sides[first].high) {
            end++;
        }
        const bool is_diagonal = end - first == 2 && sides[first].apex != sides[first + 1].apex &&
                                 could_be_diagonal(particles, sides[first]) &&
                                 could_be_diagonal(particles, sides[first + 1]);
        links[first] = propose(sides[first].low, sides[first].high,
                               is_diagonal ? BLWI_CLOTH_SHEAR_LINKS : BLWI_CLOTH_STRETCH_LINKS);
        for (size_t i = first + 1; i < end; i++) {
            links[i] =
                propose(sides[i - 1].apex, sides[i].apex, is_diagonal ? BLWI_CLOTH_SHEAR_LINKS : BLWI_CLOTH_BEND_LINKS);
        }
    }
}

static blw_result find_links(blwi_cloth_bake* bake, const uint32_t* corners, size_t count) {
    const blwi_cloth_particle* particles = bake->shape->particles;
    side* sides = NULL;
    candidate* links = NULL;
    BLWI_CLOTH_NEED(bake, BLWI_CLOTH_SCRATCH(bake, sides, count) && BLWI_CLOTH_SCRATCH(bake, links, count));
    for (int kind = 0; kind < BLWI_CLOTH_LINK_KINDS; kind++) {
        BLWI_CLOTH_NEED(bake, BLWI_CLOTH_SCRATCH(bake, bake->edges[kind].items, count));
    }
    for (size_t i = 0; i < count; i++) {
        const uint32_t* triangle = corners + i / 3 * 3;
        const uint32_t a = triangle[(i + 1) % 3];
        const uint32_t b = triangle[(i + 2) % 3];
        sides[i] = (side){a < b ? a : b, a < b ? b : a, corners[i]};
    }
    qsort(sides, count, sizeof *sides, compare_sides);
    propose_links(particles, sides, count, links);
    qsort(links, count, sizeof *links, compare_candidates);
    for (size_t i = 0; i < count; i++) {
        const candidate link = links[i];
        const bool is_repeat = i > 0 && link.low == links[i - 1].low && link.high == links[i - 1].high;
        if (!is_repeat && link.low != link.high) {
            const float rest = blwi_vec3_distance(particles[link.low].rest, particles[link.high].rest);
            blwi_cloth_add_edge(bake, (blwi_cloth_link_kind)(BLWI_CLOTH_STRETCH_LINKS - link.rank),
                                (blwi_cloth_edge){link.low, link.high, rest});
        }
    }
    return BLW_OK;
}

blw_result blwi_cloth_read_mesh(blwi_cloth_bake* bake) {
    const blw_cloth_mesh* mesh = bake->desc->mesh;
    blw_cloth_shape* shape = bake->shape;
    BLWI_TRY(check_mesh(mesh, bake->error));
    BLWI_TRY(blwi_cloth_reserve_vertices(bake, mesh->vertex_count));
    BLWI_TRY(blwi_cloth_weld(bake));

    const size_t corner_count = 3 * mesh->triangle_count;
    uint32_t* corners = NULL;
    uint32_t* indices = NULL;
    BLWI_CLOTH_NEED(bake,
                    BLWI_CLOTH_SCRATCH(bake, corners, corner_count) && BLWI_CLOTH_KEEP(bake, indices, corner_count));
    shape->info.indices = memcpy(indices, mesh->indices, corner_count * sizeof *indices);
    shape->info.triangle_count = mesh->triangle_count;
    for (size_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        BLWI_TRY(read_triangle(bake, triangle, corners + 3 * triangle));
    }
    for (size_t p = 0; p < shape->info.particle_count; p++) {
        BLWI_REQUIRE(bake->surfaces[p].area > 0, bake->error, "vertex %lu is in no triangle",
                     (unsigned long)shape->particles[p].vertex);
    }
    BLWI_TRY(find_links(bake, corners, corner_count));
    return blwi_cloth_find_quads(bake, corners, mesh->triangle_count);
}
