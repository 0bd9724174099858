/* Keeping clear of denormals. They are slow, and a host that flushes them to zero would get other bits. There are two
 * ways: a value that is computed is rounded off, with no branch, and one that is stored is flushed. */
#ifndef BLWI_SIMD_DENORMAL_H
#define BLWI_SIMD_DENORMAL_H

/* A solver's positions, once a step, so that one at rest never sinks to denormals. */
#define BLWI_POSITION_GRAIN 0x1p-16f

/* A matrix's elements, which are products of rounding residue where they should be 0. */
#define BLWI_MATRIX_GRAIN 0x1p-50f

/* A tween's eased fraction, and its value. */
#define BLWI_EASED_GRAIN 0x1p-40f
#define BLWI_VALUE_GRAIN 0x1p-100f

/* Differences of values from here up, and their products with fractions, are not denormal. */
#define BLWI_LEAST_VALUE 1e-30f

/* Rounds a value near 0 to a multiple of grain * 2^-24, and -0 to 0. */
static inline float blwi_round_off(float value, float grain) {
    return (value + grain) - grain;
}

/* 0 for a value that is smaller in size than `least`. NaN stays. */
static inline float blwi_flush_below(float value, float least) {
    return value < least && value > -least ? 0.0f : value;
}

#endif
