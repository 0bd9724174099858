/* Cloth shapes: the particles, masses, pins and links that every instance of a cape, flag or rope shares. A shape is
 * baked once and never changes. cloth.h simulates it.
 *
 * A vertex is one of yours: what you index, pin and draw. Vertices at one place are welded into one particle. Units
 * are metres, kilograms and seconds, and coordinates are within +-1e6. */
#ifndef BILLOW_CLOTH_SHAPE_H
#define BILLOW_CLOTH_SHAPE_H

#include "billow/baked.h"
#include "billow/geometry.h"

#ifdef __cplusplus
extern "C" {
#endif

#define BLW_CLOTH_MAX_VERTICES 4194304

typedef struct blw_cloth_shape blw_cloth_shape;

typedef enum blw_cloth_edge {
    BLW_CLOTH_FIRST_ROW = 1,
    BLW_CLOTH_LAST_ROW = 2,
    BLW_CLOTH_FIRST_COLUMN = 4,
    BLW_CLOTH_LAST_COLUMN = 8
} blw_cloth_edge;

/* Vertex row * columns + column is at origin + column * across + row * down. Normals point along down x across. */
typedef struct blw_cloth_grid {
    uint32_t columns, rows; /* At least 2 each. */
    blw_vec3 origin, across, down;
    uint32_t pinned_edges; /* blw_cloth_edge flags. These pins follow the desc's own, in the order of the vertices. */
} blw_cloth_grid;

/* Vertex i is at origin + i * along. A rope has no triangles, and its "normals" are its tangents. */
typedef struct blw_cloth_rope {
    uint32_t vertex_count; /* At least 2. */
    blw_vec3 origin, along;
    float width; /* What the wind sees. 0 is 0.01. */
} blw_cloth_rope;

/* One side of a surface. An edge that is the diagonal of a quad becomes a shear link, as does the other diagonal;
 * every other edge is a stretch link. Every vertex must be in a triangle, or be welded to one that is. */
typedef struct blw_cloth_mesh {
    const blw_vec3* positions;
    size_t positions_stride;
    size_t vertex_count;
    const uint32_t* indices; /* Three a triangle, anticlockwise seen from where the normals point. */
    size_t triangle_count;
    float weld_distance; /* A vertex this near an earlier particle joins it. 0 welds equal positions only. */
} blw_cloth_mesh;

typedef enum blw_cloth_constraint {
    BLW_CLOTH_STRETCH = 1, /* Between neighbours. */
    BLW_CLOTH_SHEAR = 2,   /* Across each quad. */
    BLW_CLOTH_BEND = 4,    /* Between the neighbours of neighbours. */
    BLW_CLOTH_TETHERS = 8  /* No particle gets further from its nearest pin than it is along the cloth. */
} blw_cloth_constraint;

/* What the vector lanes hold. It sets the order of the links, so the two differ in their bits. */
typedef enum blw_cloth_layout {
    BLW_CLOTH_LAYOUT_AUTO = 0, /* MANY up to 1,024 particles, and LARGE above. */
    BLW_CLOTH_LAYOUT_MANY,     /* Eight instances. The fastest, once a batch has about eight. */
    BLW_CLOTH_LAYOUT_LARGE     /* Eight parts of one instance. */
} blw_cloth_layout;

/* Keeps a particle near its animated position: see blw_cloth_step_desc. */
typedef struct blw_cloth_limit {
    float max_distance;      /* From the animated position. 0 is no limit: to hold a vertex still, pin it. */
    float backstop_radius;   /* Of a sphere that the particle stays out of. 0 is no backstop. */
    float backstop_distance; /* How far behind the animated position, against its normal, that sphere begins. */
} blw_cloth_limit;

typedef struct blw_cloth_skin {
    uint16_t joints[4];
    float weights[4]; /* Not negative and not all 0. They are scaled to add up to 1. */
} blw_cloth_skin;

/* Welded vertices add their masses, and otherwise the first of them speaks for all. */
typedef struct blw_cloth_shape_desc {
    /* Exactly one of these. */
    const blw_cloth_grid* grid;
    const blw_cloth_rope* rope;
    const blw_cloth_mesh* mesh;

    uint32_t without; /* blw_cloth_constraint flags: the kinds to leave out. */
    blw_cloth_layout layout;

    float density;       /* Kilograms a square metre, or a metre of rope. 0 is 0.2. */
    const float* masses; /* Optional, in place of the density: one a vertex, from 1e-9 to 1e9. */
    size_t masses_stride;

    const uint32_t* pins; /* Vertices that follow a target and nothing else. */
    size_t pin_count;

    /* Optional: the bones that move the cloth. Give a joint for each pin (the grid's too), which the particles
     * nearest that pin share, or else a skin for each vertex. */
    const uint32_t* pin_joints;
    size_t pin_joints_stride;
    const blw_cloth_skin* skins;
    size_t skins_stride;

    /* Optional: each joint's matrix in the pose that the shape was modelled in. With it, step with the joints'
     * model-space matrices. Without it, a bone's matrix multiplies the vertices as they are, which suits skinning
     * matrices, and a shape modelled in its joint's space. */
    const float* bind_pose;
    size_t bind_pose_stride; /* From one joint's matrix to the next. */
    size_t bind_pose_count;
    blw_matrix_layout bind_pose_layout;

    const blw_cloth_limit* limits; /* Optional: one a vertex. They add 36 bytes a particle to each instance. */
    size_t limits_stride;
} blw_cloth_shape_desc;

typedef struct blw_cloth_shape_info {
    size_t vertex_count;
    size_t particle_count;
    size_t stretch_count, shear_count, bend_count, tether_count;
    const uint32_t* indices; /* Three vertices a triangle, for drawing. The shape owns its arrays. */
    size_t triangle_count;
    const uint32_t* pins; /* Each pin's vertex, in the order that pin targets are given. */
    size_t pin_count;
    size_t bone_count;       /* One more than the highest joint that it follows, or 0. */
    blw_cloth_layout layout; /* Never AUTO. */
} blw_cloth_shape_info;

BLW_API blw_result blw_cloth_shape_create(const blw_context* context, const blw_cloth_shape_desc* desc,
                                          blw_cloth_shape** shape, blw_error* error);

/* To and from a baked file (baked.h), where its kind is "cloth_shape". */
BLW_API blw_baked_item blw_cloth_shape_item(const char* name, const blw_cloth_shape* shape);
BLW_API blw_result blw_cloth_shape_load(const blw_context* context, const blw_baked* file, const char* name,
                                        blw_cloth_shape** shape, blw_error* error);

/* Destroy its batches first. */
BLW_API void blw_cloth_shape_destroy(blw_cloth_shape* shape);

BLW_API const blw_cloth_shape_info* blw_cloth_shape_get_info(const blw_cloth_shape* shape);

#ifdef __cplusplus
}
#endif

#endif
