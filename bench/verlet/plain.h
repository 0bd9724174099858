/* A spring sheet as a good C programmer would write it: an array of particles, each with its four slots. */
#ifndef BENCH_VERLET_PLAIN_H
#define BENCH_VERLET_PLAIN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef float plain_point __attribute__((vector_size(16))); /* w is 0. */

typedef struct plain_slot {
    uint32_t neighbour;
    float rest_length;
    float stiffness;
} plain_slot;

typedef struct plain_node {
    plain_slot slots[4];
    uint32_t slot_count;
    float inverse_mass;
    float curvature; /* 0 on the sheet's edge. */
} plain_node;

typedef struct plain_springs {
    const plain_node* nodes;
    size_t count;
    size_t columns;
    plain_point fall; /* Gravity times the step squared. */
    float step_squared;
    float damping;
    float iterations;
} plain_springs;

/* Writes the next positions over the previous ones. The caller then swaps the arrays. */
void plain_springs_step(const plain_springs* springs, const plain_point* positions, plain_point* previous);

#ifdef __cplusplus
}
#endif

#endif
