/* Damped springs in bulk, in closed form. */
#ifndef BLWI_SIMD_TWEEN_SPRING_KERNELS_H
#define BLWI_SIMD_TWEEN_SPRING_KERNELS_H

#include "simd/tier.h"

#include <stddef.h>
#include <stdint.h>

#define BLWI_SPRING_MIN_FREQUENCY 1e-3f
#define BLWI_SPRING_MAX_FREQUENCY 1e3f
#define BLWI_SPRING_MAX_DAMPING 1e3f

enum {
    BLWI_SPRING_BLOCK = 256
};

/* The matrix that takes each spring's distance from its target, and its velocity, over its time. */
typedef struct blwi_spring_transfer {
    _Alignas(64) float distance_by_distance[BLWI_SPRING_BLOCK];
    float distance_by_velocity[BLWI_SPRING_BLOCK];
    float velocity_by_distance[BLWI_SPRING_BLOCK];
    float velocity_by_velocity[BLWI_SPRING_BLOCK];
} blwi_spring_transfer;

/* An output may be an input. */
typedef struct blwi_spring_arrays {
    const float* values;
    const float* velocities;
    const float* targets;
    float* new_values;
    float* new_velocities;
} blwi_spring_arrays;

/* `count` is a multiple of BLWI_WIDEST_LANES, up to BLWI_SPRING_BLOCK. Any number in an array is safe. */
typedef struct blwi_spring_kernels {
    /* `started` is NULL for all 0. */
    void (*solve)(int64_t now, const int64_t* started, const float* frequencies, const float* dampings, size_t count,
                  blwi_spring_transfer* transfer);
    void (*move)(const blwi_spring_transfer* transfer, const blwi_spring_arrays* arrays, size_t count);
} blwi_spring_kernels;

BLWI_DECLARE_KERNELS(spring, AVX512)

#endif
