/* The spring system's kernels. A lane is a particle. */
#ifndef BLWI_SIMD_VERLET_KERNELS_H
#define BLWI_SIMD_VERLET_KERNELS_H

#include "simd/tier.h"

#include <stddef.h>
#include <stdint.h>

enum {
    BLWI_VERLET_SLOTS = 4,
    BLWI_VERLET_SCATTERED = INT32_MIN
};

/* What a step reads of BLWI_STORED_LANES consecutive particles. A free slot is all zeros. */
typedef struct blwi_verlet_block {
    float rest_length[BLWI_VERLET_SLOTS][BLWI_STORED_LANES];
    float stiffness[BLWI_VERLET_SLOTS][BLWI_STORED_LANES];
    float curvature[BLWI_STORED_LANES];

    /* The offset that a slot has in every lane that uses it, so that one load fetches the neighbours. 0 if no lane
     * uses it, and BLWI_VERLET_SCATTERED if they differ. */
    int32_t shared_offset[BLWI_VERLET_SLOTS];

    /* Of the sheet whose interior these particles are in, or 0. Two interiors are always more than a block apart. */
    uint32_t columns;
    uint32_t has_forces; /* Unless this is set, the block's forces are zero, and are not read. */
    uint32_t is_lattice; /* Every slot has a shared offset. */
    uint32_t unused;     /* Fills the cache line. */
} blwi_verlet_block;

/* A slot's neighbour minus its owner, or 0 if the slot is free. A step reads these only where they are scattered. */
typedef struct blwi_verlet_offsets {
    int32_t of[BLWI_VERLET_SLOTS][BLWI_STORED_LANES];
} blwi_verlet_offsets;

/* A vector's three axes lie `axis_stride` floats apart. Each has BLWI_STORED_LANES readable floats before and after it.
 * The last block is filled up with unlinked pins. */
typedef struct blwi_verlet_store {
    float* position;
    float* previous;
    float* force;
    float* inverse_mass;
    size_t axis_stride;
    blwi_verlet_block* blocks;
    blwi_verlet_offsets* offsets;
} blwi_verlet_store;

typedef struct blwi_verlet_step_args {
    float gravity_offset[3]; /* Gravity times the step squared. */
    float step_squared;
    float damping;
    float iterations;
} blwi_verlet_step_args;

typedef struct blwi_verlet_write_args {
    unsigned char* first_element;
    size_t stride;
    size_t first;
    size_t count;
    float lag; /* How far back towards the previous positions, 0 to 1. */
} blwi_verlet_write_args;

typedef struct blwi_verlet_kernels {
    /* Writes the next positions over `previous`, which no other particle reads, and clears the forces. */
    void (*step)(const blwi_verlet_store* store, const blwi_verlet_step_args* args, size_t first_block,
                 size_t end_block);
    void (*write)(const blwi_verlet_store* store, const blwi_verlet_write_args* args);
    float (*peak_strain)(const blwi_verlet_store* store, size_t block_count);

    /* `count` if there is none. */
    size_t (*find_non_finite)(const blwi_verlet_store* store, size_t count);
} blwi_verlet_kernels;

BLWI_DECLARE_KERNELS(verlet, AVX2)

#endif
