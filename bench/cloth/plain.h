/* Cloth as a good C programmer would write it: an array of xyzw particles and a coloured list of edges. */
#ifndef BENCH_CLOTH_PLAIN_H
#define BENCH_CLOTH_PLAIN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef float plain_particle __attribute__((vector_size(16))); /* w is 1 if the particle is free and 0 if pinned. */

typedef struct plain_edge {
    uint32_t a, b;
    float rest_length;
    float share; /* Of the correction that moves a. The rest moves b. */
} plain_edge;

typedef struct plain_cloth {
    const plain_edge* edges;
    size_t edge_count;
    size_t particle_count;
    uint32_t substeps;
    float kept_speed;    /* In a substep. */
    plain_particle fall; /* Gravity times the substep squared. */
} plain_cloth;

void plain_cloth_step(const plain_cloth* cloth, plain_particle* positions, plain_particle* previous);

#ifdef __cplusplus
}
#endif

#endif
