/* A baked cloth shape. */
#ifndef BLWI_CLOTH_SHAPE_H
#define BLWI_CLOTH_SHAPE_H

#include "billow/cloth_shape.h"
#include "core/array.h"
#include "core/stride.h"
#include "simd/cloth/kernels.h"

/* Allocations that are freed together. */
typedef struct blwi_cloth_store {
    blw_context context;
    BLWI_ARRAY(void*) blocks;
} blwi_cloth_store;

/* Zeroed, or NULL if memory ran out. */
void* blwi_cloth_store_take(blwi_cloth_store* store, size_t count, size_t size);
void blwi_cloth_store_free(blwi_cloth_store* store);

/* Points `array` at `count` new elements. False if memory ran out. */
#define BLWI_CLOTH_TAKE(store, array, count) (((array) = blwi_cloth_store_take(store, count, sizeof *(array))) != NULL)

typedef struct blwi_cloth_particle {
    blw_vec3 rest;
    blw_vec3 normal;
    uint32_t address; /* In a block, for the instance in lane 0. */
    uint32_t vertex;  /* The first that is welded into it. */
    uint32_t pin;     /* The first pin on it, or BLW_NONE. */
    uint32_t anchor;  /* The nearest pinned particle along the cloth, or BLW_NONE. */
    float reach;      /* How far that is. */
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
    blwi_cloth_store store;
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
};

/* Element `index` of a caller's strided array. */
static inline const void* blwi_cloth_element(const void* data, size_t stride, size_t size, size_t index) {
    return (const unsigned char*)data + index * blwi_stride_bytes(stride, size);
}

#endif
