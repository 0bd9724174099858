/* A baked cloth shape. */
#ifndef BLWI_CLOTH_SHAPE_H
#define BLWI_CLOTH_SHAPE_H

#include "billow/cloth_shape.h"
#include "core/blocks.h"
#include "core/stride.h"
#include "simd/cloth/kernels.h"

typedef struct blwi_cloth_particle {
    blw_vec3 rest;
    blw_vec3 normal;
    uint32_t address;    /* In a block, for the instance in lane 0. */
    uint32_t vertex;     /* The first that is welded into it. */
    uint32_t pin;        /* The first pin on it, or BLW_NONE. */
    uint32_t anchor;     /* The nearest pinned particle along the cloth, or BLW_NONE. */
    float tether_length; /* How far that is. */
    bool is_limited;
} blwi_cloth_particle;

typedef struct blwi_cloth_edge {
    uint32_t a, b; /* Particles. */
    float rest;
} blwi_cloth_edge;

/* A bone's share of a particle, with the particle in that bone's space. */
typedef struct blwi_cloth_influence {
    uint32_t joint;
    float weight;
    blw_vec3 point, normal;
} blwi_cloth_influence;

typedef struct blwi_cloth_pin {
    uint32_t particle;
    uint32_t path; /* Which of a block's pin paths has it. */
} blwi_cloth_pin;

struct blw_cloth_shape {
    blw_context context;
    blwi_blocks arrays; /* Everything that it points to. */
    blw_cloth_shape_info info;
    blwi_cloth_model model;
    blwi_cloth_particle* particles;
    uint32_t* particle_of; /* For each vertex. */
    blwi_cloth_edge* stretch_edges;
    blwi_cloth_pin* pinned; /* Each pinned particle once. */
    size_t pinned_count;
    blwi_cloth_influence* influences; /* influence_count for each particle. */
    size_t influence_count;
    bool has_backstops;
    unsigned char* section; /* The shape as a baked file holds it. */
    size_t section_size;
};

static inline float blwi_cloth_inverse_mass(const blw_cloth_shape* shape, size_t particle) {
    const size_t address = shape->particles[particle].address;
    return shape->model.inverse_masses[address / BLWI_CLOTH_CELL * BLWI_CLOTH_LANES + address % BLWI_CLOTH_CELL];
}

#endif
