/* A shape and a full batch of it, with short ways to step it and to look at it. */
#ifndef TESTS_CLOTH_FIXTURE_H
#define TESTS_CLOTH_FIXTURE_H

#include "billow/cloth.h"
#include "core/vector.h"
#include "support/test.h"

#define FRAME (BLW_TICKS_PER_SECOND / 60)
#define SPACING 0.05f
#define GRAVITY 9.81
#define ONLY_STRETCH (BLW_CLOTH_SHEAR | BLW_CLOTH_BEND | BLW_CLOTH_TETHERS)
#define NO_LINKS (ONLY_STRETCH | BLW_CLOTH_STRETCH)

/* The three ways that the kernels lay a sheet out. Strips need a grid of at least STRIP_COLUMNS. */
typedef enum sheet_kind {
    AS_INSTANCES,
    AS_STRIPS,
    AS_MESH,
    SHEET_KINDS
} sheet_kind;

enum {
    STRIP_COLUMNS = 27,
    MAX_COLLIDERS = 4
};

typedef struct fixture {
    blw_cloth_shape* shape;
    const blw_cloth_shape_info* info;
    blw_cloth_batch* batch;
    blw_cloth_settings settings;
    blw_cloth_step_desc step; /* One frame of every slot, with `settings`. */
    blw_vec3* points;
} fixture;

blw_cloth_grid level_grid(uint32_t columns, uint32_t rows, uint32_t pinned_edges);

/* Along x, and down from the origin. Its normals point along +z. */
blw_cloth_grid upright_grid(uint32_t columns, uint32_t rows, uint32_t pinned_edges);

/* Hung by its first row, 15 cm behind the origin. */
blw_cloth_grid cape_grid(sheet_kind kind, uint32_t rows);

fixture* fixture_create(const blw_context* context, blw_cloth_shape_desc desc, size_t count);

/* Bakes desc.grid, or a mesh with the same vertices and pins. */
fixture* fixture_create_as(sheet_kind kind, const blw_context* context, blw_cloth_shape_desc desc, size_t count);
void fixture_destroy(fixture* cloth);

/* Replaces the batch with a full one that has other options, and no more slots. */
void fixture_rebuild(fixture* cloth, const blw_context* context, blw_cloth_batch_desc desc);

void run(fixture* cloth, int frames);
void run_for(fixture* cloth, double seconds);

/* One instance's vertices, until the next call. */
const blw_vec3* points_in(fixture* cloth, size_t slot, blw_cloth_space space);
const blw_vec3* points_of(fixture* cloth, size_t slot);

/* The furthest that a vertex of one instance is from the other's, each in its own space. */
float shape_difference(fixture* a, size_t a_slot, fixture* b, size_t b_slot);

/* An instance's vertices in its own space, to be freed, and the furthest that one has since got from there. */
blw_vec3* copy_points(fixture* cloth, size_t slot);
float distance_from(fixture* cloth, size_t slot, const blw_vec3* shape);

/* How many of the shape's triangles a segment passes through. */
size_t count_crossings(const blw_cloth_shape_info* shape, const blw_vec3* points, blw_vec3 from, blw_vec3 to);

blw_quat about_y(double angle);

#define assert_point(got, ex, ey, ez, tolerance) \
    assert_near(blwi_vec3_distance(got, (blw_vec3){(float)(ex), (float)(ey), (float)(ez)}), 0, tolerance)

/* For a bound, so that a failure prints the value. */
#define assert_between(got, low, high) assert_near(got, ((double)(low) + (high)) / 2, ((double)(high) - (low)) / 2)

#endif
