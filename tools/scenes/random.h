/* Seeded random numbers (SplitMix64), the same on every platform. C leaves the order of a call's arguments and of
 * an initialiser's elements open, so draw one number a statement. */
#ifndef SCENES_RANDOM_H
#define SCENES_RANDOM_H

#include <stdint.h>

typedef struct random_source {
    uint64_t state;
} random_source;

static inline uint64_t random_bits(random_source* random) {
    random->state += UINT64_C(0x9E3779B97F4A7C15);
    uint64_t bits = random->state;
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94D049BB133111EB);
    return bits ^ (bits >> 31);
}

/* From 0 to bound - 1. */
static inline uint32_t random_below(random_source* random, uint32_t bound) {
    return (uint32_t)(((random_bits(random) >> 32) * bound) >> 32);
}

/* From low to high, both included. They are less than 2^63 apart. */
static inline int64_t random_between(random_source* random, int64_t low, int64_t high) {
    return low + (int64_t)(random_bits(random) % ((uint64_t)(high - low) + 1));
}

static inline float random_float(random_source* random, float low, float high) {
    return low + (high - low) * ((float)(random_bits(random) >> 40) * 0x1p-24f);
}

#endif
