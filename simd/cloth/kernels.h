/* The cloth kernels, and the plain data that they work on.
 *
 * Positions lie in cells: eight x, eight y, then eight z. A particle's address is the index of its x. A block is the
 * cells of eight instances or of one large one, followed by a guard cell that idle links point to. Every tier works
 * through all eight lanes, so the layout and the order of the links do not depend on it. */
#ifndef BLWI_SIMD_CLOTH_KERNELS_H
#define BLWI_SIMD_CLOTH_KERNELS_H

#include "simd/tier.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    BLWI_CLOTH_LANES = BLWI_STORED_LANES,
    BLWI_CLOTH_CELL = 3 * BLWI_CLOTH_LANES,
    BLWI_CLOTH_LINK_KINDS = 3,
    /* A link is measured this many links before it is applied, so those between must leave its cells alone. */
    BLWI_CLOTH_LOOKAHEAD = 3,
    BLWI_CLOTH_ROW = 4,
    /* Room in the list of pairs that may collide, for each particle. */
    BLWI_CLOTH_PAIRS_EACH = 16,
    /* Bounds a search through a row of boxes, where a whole cloth is crushed into one. */
    BLWI_CLOTH_MAX_RUN = 128
};

/* On a corner's first address: the other lanes follow it in memory. */
#define BLWI_CLOTH_ADJACENT 0x80000000U

typedef enum blwi_cloth_layout {
    BLWI_CLOTH_INSTANCES, /* A cell is one particle of eight instances. */
    BLWI_CLOTH_STRIPS,    /* A cell is one particle of each of a grid's eight column strips. */
    BLWI_CLOTH_SCATTERED  /* A cell is any eight particles. Links work on a copy that has a row for each. */
} blwi_cloth_layout;

/* In the order of solving: the stiffest has the last word. */
typedef enum blwi_cloth_link_kind {
    BLWI_CLOTH_BEND_LINKS,
    BLWI_CLOTH_SHEAR_LINKS,
    BLWI_CLOTH_STRETCH_LINKS
} blwi_cloth_link_kind;

typedef enum blwi_cloth_link_constant {
    BLWI_CLOTH_REST,
    BLWI_CLOTH_WEIGHT_A, /* Inverse masses. */
    BLWI_CLOTH_WEIGHT_B,
    BLWI_CLOTH_WEIGHT_SUM, /* Never 0. */
    BLWI_CLOTH_LINK_CONSTANTS
} blwi_cloth_link_constant;

/* Eight links whose ends lie side by side. Across a seam between strips, b starts inside its cell; the lanes that
 * then spill into the next axis have no weight. */
typedef struct blwi_cloth_link {
    uint32_t a, b;
    uint32_t constants;   /* Where they begin. Each is one float for instances, and eight for strips. */
    uint32_t is_balanced; /* Whether both ends have the same weights, and so move equally far. */
} blwi_cloth_link;

/* Eight links between rows of x, y, z and 0. No particle is twice in two neighbouring bundles. */
typedef struct blwi_cloth_bundle {
    uint32_t a[BLWI_CLOTH_LANES], b[BLWI_CLOTH_LANES];
    float rest[BLWI_CLOTH_LANES], weight_a[BLWI_CLOTH_LANES], weight_b[BLWI_CLOTH_LANES];
} blwi_cloth_bundle;

typedef struct blwi_cloth_links {
    blwi_cloth_link* links; /* With BLWI_CLOTH_LOOKAHEAD idle ones after the count. */
    float* constants;
    blwi_cloth_bundle* bundles; /* In their place when scattered, with an idle one after the count. */
    size_t count;
} blwi_cloth_links;

typedef struct blwi_cloth_limits {
    float max_distance[BLWI_CLOTH_LANES];
    float backstop_radius[BLWI_CLOTH_LANES];
    float backstop_depth[BLWI_CLOTH_LANES]; /* Of the sphere's centre. */
} blwi_cloth_limits;

/* What a shape bakes. A corner names a particle for each lane, by `corner_size` addresses. */
typedef struct blwi_cloth_model {
    blwi_cloth_layout layout;
    bool is_rope;
    size_t cell_count;
    size_t corner_size;
    float* inverse_masses;                         /* Eight a cell. 0 for a pin, and for a lane with no particle. */
    float* exposures;                              /* Eight a cell: area over mass. */
    blwi_cloth_links links[BLWI_CLOTH_LINK_KINDS]; /* In the order of solving. */

    /* A cell's normal is the sum of (a - b) x (c - d) over its quads of corners. A rope's tangent is a - b. */
    uint32_t* quads;
    uint32_t* first_quads; /* For each cell, and one past the last. */

    uint32_t* tether_anchors;  /* A corner for each cell, or NULL. */
    float* tether_lengths;     /* Eight a cell. */
    blwi_cloth_limits* limits; /* One a cell, or NULL. */
    uint32_t* pinned_cells;    /* Those with a lane of no inverse mass. */
    size_t pinned_cell_count;

    /* Instances: each vertex's cell. Otherwise each lane's first vertex, or UINT32_MAX where it has no particle. */
    uint32_t* output_order;
    size_t vertex_count;
} blwi_cloth_model;

/* Points that move evenly through a step. */
typedef struct blwi_cloth_path {
    float from[BLWI_CLOTH_CELL], to[BLWI_CLOTH_CELL];
} blwi_cloth_path;

typedef struct blwi_cloth_animated {
    blwi_cloth_path position;
    float normal[BLWI_CLOTH_CELL];
} blwi_cloth_animated;

typedef enum blwi_cloth_collider_kind {
    BLWI_CLOTH_NO_COLLIDER,
    BLWI_CLOTH_CAPSULE, /* A capsule from a to b, which may be one point. */
    BLWI_CLOTH_PLANE    /* A plane through a, with the normal b. */
} blwi_cloth_collider_kind;

typedef struct blwi_cloth_collider {
    blwi_cloth_path a, b;
    float radius[BLWI_CLOTH_LANES]; /* At a, with the cloth's thickness. */
    float taper[BLWI_CLOTH_LANES];  /* How much greater it is at b. */
    float friction[BLWI_CLOTH_LANES];
    int32_t kind[BLWI_CLOTH_LANES];
} blwi_cloth_collider;

/* Two particles that may collide, as the offsets of their rows. */
typedef struct blwi_cloth_pair {
    uint32_t a, b;
} blwi_cloth_pair;

/* The pairs that an instance's list has room for. One particle's search of ten runs may pass the usual count. */
static inline size_t blwi_cloth_pair_room(size_t particle_count) {
    const size_t run = particle_count < BLWI_CLOTH_MAX_RUN ? particle_count : BLWI_CLOTH_MAX_RUN;
    return particle_count * BLWI_CLOTH_PAIRS_EACH + 10 * run + BLWI_CLOTH_LANES;
}

/* What a batch keeps of its shape for self-collision. */
typedef struct blwi_cloth_self_model {
    size_t particle_count;
    size_t bucket_count; /* A power of two. */
    uint32_t* addresses; /* Each particle's, for the instance in lane 0. */
    float* rest;         /* A row for each particle: its place in the shape, and its inverse mass. */
} blwi_cloth_self_model;

/* A block's scratch for self-collision. Its instances take turns with all but the pairs. */
typedef struct blwi_cloth_self_scratch {
    float* rows;             /* One for each particle, and a guard. */
    uint32_t* buckets;       /* Each particle's. */
    uint32_t* bucket_firsts; /* Where each bucket begins in the sorted order, and one past the last. */
    uint32_t* sorted_rows;   /* These two and `buckets` are padded by BLWI_CLOTH_LANES particles. */
    float* sorted_axes;      /* Six arrays: x, y and z now, and then in the shape. */
    blwi_cloth_pair* pairs;  /* A list for each instance. */
} blwi_cloth_self_scratch;

/* Positions are relative to the instance's origin, along the world's axes, and divided by its scale. */
typedef struct blwi_cloth_block {
    float* position;
    float* previous; /* A substep ago. */
    float* start;    /* A step ago. */
    float* shown;    /* These two are position and start, unless the batch fades. */
    float* shown_start;
    blwi_cloth_path* pins;         /* One for each pinned cell. */
    blwi_cloth_animated* animated; /* One a cell, if there are limits. */
    blwi_cloth_collider* colliders;
    float* rows; /* Scratch, when scattered. */
    blwi_cloth_self_scratch self;
    size_t next_bytes; /* The size of the block that follows, if it is stepped next. It is fetched meanwhile. */
    const void* next;
} blwi_cloth_block;

typedef struct blwi_cloth_grab {
    uint32_t address;
    float from[3], to[3];
} blwi_cloth_grab;

/* What differs between the instances of a block in one step. Its units are each instance's scale and substep, so a
 * velocity is a distance a substep. Every int32_t but the counts is a mask.
 *
 * A step is a whole number of substeps, of which the first may be partial: it is solved at its full length, and the
 * cloth then goes only a share of the way to the result. So a shape at rest is at rest for a step of any length. */
typedef struct blwi_cloth_lanes {
    int32_t substep_count[BLWI_CLOTH_LANES]; /* With the partial one. Lanes with none keep their bits. */
    int32_t substeps_done[BLWI_CLOTH_LANES]; /* In earlier steps. It wraps round. */
    float substep_share[BLWI_CLOTH_LANES];   /* A whole substep over the step. */
    float first_share[BLWI_CLOTH_LANES];     /* The first substep over a whole one. */
    float substep_ratio[BLWI_CLOTH_LANES];   /* This step's substep over the last step's. */
    int32_t fine[BLWI_CLOTH_LANES];          /* These have each substep dithered, and not only the first. */

    float velocity_change[BLWI_CLOTH_CELL]; /* Added to every velocity. */
    float gravity[BLWI_CLOTH_CELL];
    float air[BLWI_CLOTH_CELL];
    float half_density[BLWI_CLOTH_LANES];
    float retention[BLWI_CLOTH_LANES];
    float softness[BLWI_CLOTH_LINK_KINDS][BLWI_CLOTH_LANES]; /* Compliance over the substep squared. */

    int32_t rotating[BLWI_CLOTH_LANES];
    float rotation[3 * BLWI_CLOTH_CELL]; /* Rows of the rotation that rotating lanes take first. */
    int32_t relaxing[BLWI_CLOTH_LANES];  /* These first meet their constraints, with no change of velocity. */
    int32_t hinged[BLWI_CLOTH_LANES];    /* These have all their pins on a line, which they are free to turn about. */
    blwi_cloth_path hinge_point;
    float hinge_axis[BLWI_CLOTH_CELL];

    blwi_cloth_grab grabs[BLWI_CLOTH_LANES];
    size_t grab_count;
} blwi_cloth_lanes;

/* What they share. */
typedef struct blwi_cloth_forces {
    float tether_scale;
    bool has_air;
    float drag, lift, skin_drag;
    float max_air_share; /* Beyond this the air would overshoot its own velocity. */
    size_t collider_count;
    bool collides_edges;
    float self_distance;
    const blwi_cloth_self_model* self_model;
} blwi_cloth_forces;

/* The blend from animated positions, which are in `shown`, to simulated ones. */
typedef struct blwi_cloth_fade {
    int32_t active[BLWI_CLOTH_LANES];
    int32_t restarting[BLWI_CLOTH_LANES]; /* These make `shown_start` too. The others have it already. */
    float weight[BLWI_CLOTH_LANES];
} blwi_cloth_fade;

typedef struct blwi_cloth_writer {
    float lag; /* 1 - alpha. */
    bool is_rotated;
    float rotation[3 * BLWI_CLOTH_CELL];
    float origin[BLWI_CLOTH_CELL];
    float scale[BLWI_CLOTH_LANES];
    bool wants_positions, wants_normals, wants_bounds;
    unsigned char* positions[BLWI_CLOTH_LANES]; /* Each lane's first vertex, or NULL to write none. */
    unsigned char* normals[BLWI_CLOTH_LANES];
    size_t vertex_stride;
    float low[BLWI_CLOTH_CELL], high[BLWI_CLOTH_CELL]; /* Receive each lane's bounds. */
} blwi_cloth_writer;

typedef struct blwi_cloth_kernels {
    /* `escaped` receives a mask of the lanes that left the range of safe numbers. */
    void (*step)(const blwi_cloth_model* model, const blwi_cloth_block* block, const blwi_cloth_forces* forces,
                 const blwi_cloth_lanes* lanes, int32_t escaped[BLWI_CLOTH_LANES]);
    void (*fade)(const blwi_cloth_model* model, const blwi_cloth_block* block, const blwi_cloth_fade* fade);
    void (*write)(const blwi_cloth_model* model, const blwi_cloth_block* block, blwi_cloth_writer* writer);
} blwi_cloth_kernels;

BLWI_DECLARE_KERNELS(cloth, AVX2)

#endif
