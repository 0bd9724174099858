/* Sines, decays and the damped spring, from exact operations alone. */
#ifndef BLWI_SIMD_TWEEN_OSCILLATOR_H
#define BLWI_SIMD_TWEEN_OSCILLATOR_H

#include "simd/wide.h"

#define TURN 6.28318530718f
#define TURN_IN_OCTAVES 9.06472028365f /* 2 pi / ln 2 */

/* Added to a number within +-2^22, this rounds it to a whole one, which then stands in the sum's low bits. */
#define WHOLE 0x1.8p23f

/* sin(2 pi turns) by its Taylor series, within a quarter turn either way. */
WIDE_INLINE wf quarter_sine(wf turns) {
    const wf square = wf_mul(turns, turns);
    wf sum = wf_mul_add(square, wf_set(-15.0946426f), wf_set(42.0586939f));
    sum = wf_mul_add(square, sum, wf_set(-76.7058598f));
    sum = wf_mul_add(square, sum, wf_set(81.6052493f));
    sum = wf_mul_add(square, sum, wf_set(-41.3417022f));
    sum = wf_mul_add(square, sum, wf_set(TURN));
    return wf_mul(turns, sum);
}

/* These two take turns within +-2^22. */
WIDE_INLINE wf sine_of_turns(wf turns) {
    const wf fraction = wf_sub(turns, wf_round_off(turns, WHOLE));
    const wf size = wf_abs(fraction);
    return wf_flip_sign(quarter_sine(wf_min(size, wf_sub(wf_set(0.5f), size))), wf_sign_bit(fraction));
}

WIDE_INLINE wf cosine_of_turns(wf turns) {
    return quarter_sine(wf_sub(wf_set(0.25f), wf_abs(wf_sub(turns, wf_round_off(turns, WHOLE)))));
}

/* 2^-n, and 1 less that, which stays precise for a small n. */
typedef struct decay {
    wf kept;
    wf lost;
} decay;

/* `octaves` is not negative. From 40 on, nothing is kept. */
WIDE_INLINE decay decay_by(wf octaves) {
    const wf most = wf_set(40.0f);
    const wf power = wf_negate(wf_min(octaves, most));
    const wf shifted = wf_add(power, wf_set(WHOLE));
    const wf rest = wf_sub(power, wf_sub(shifted, wf_set(WHOLE)));
    wf sum = wf_mul_add(rest, wf_set(1.54035304e-4f), wf_set(1.33335581e-3f));
    sum = wf_mul_add(rest, sum, wf_set(9.61812911e-3f));
    sum = wf_mul_add(rest, sum, wf_set(5.55041087e-2f));
    sum = wf_mul_add(rest, sum, wf_set(2.40226507e-1f));
    sum = wf_mul_add(rest, sum, wf_set(6.93147181e-1f));
    const wf whole_octaves = wf_from_bits(wi_shift_left(wi_add(wf_bits(shifted), wi_set(127)), 23));
    const wf scale = wf_keep(wf_less(octaves, most), whole_octaves);
    const wf gain = wf_mul(scale, wf_mul(rest, sum));
    return (decay){wf_add(scale, gain), wf_sub(wf_sub(wf_set(1.0f), scale), gain)};
}

/* How far from rest a spring is that began 1 away and still, and one that began at rest with a speed of 1 a radian. */
typedef struct spring_response {
    wf to_distance;
    wf to_speed;
} spring_response;

/* The closed form of x'' + 2 damping x' + x = 0 comes in steps, so that a batch can make a pass of each. This one gives
 * the root of |1 - damping^2|. Critical damping is taken as a hair off critical, where both forms are still precise. */
WIDE_INLINE wf spring_root(wf damping) {
    const wf one = wf_set(1.0f);
    return wf_sqrt(wf_max(wf_abs(wf_mul(wf_sub(one, damping), wf_add(one, damping))), wf_set(0x1p-40f)));
}

WIDE_INLINE wi is_overdamped(wf damping) {
    return wf_greater(damping, wf_set(1.0f));
}

/* The cosine and the sine; or the cosh and the sinh, each over the growing exponential. */
typedef struct spring_waves {
    wf even;
    wf odd;
} spring_waves;

WIDE_INLINE spring_waves circular_waves(wf cycles, wf root) {
    const wf turns = wf_min(wf_mul(cycles, root), wf_set(0x1p21f));
    return (spring_waves){cosine_of_turns(turns), sine_of_turns(turns)};
}

WIDE_INLINE spring_waves with_hyperbolic_waves(spring_waves waves, wf cycles, wf damping, wf root) {
    const wf odd = wf_mul(decay_by(wf_mul(wf_mul(cycles, root), wf_set(2 * TURN_IN_OCTAVES))).lost, wf_set(0.5f));
    return (spring_waves){wf_select(is_overdamped(damping), wf_sub(wf_set(1.0f), odd), waves.even),
                          wf_select(is_overdamped(damping), odd, waves.odd)};
}

/* How many octaves the envelope falls. An overdamped spring's slower rate takes in the growing exponential. */
WIDE_INLINE wf spring_octaves(wf cycles, wf damping, wf root) {
    const wf rate = wf_select(is_overdamped(damping), wf_div(wf_set(1.0f), wf_add(damping, root)), damping);
    return wf_mul(wf_mul(cycles, wf_set(TURN_IN_OCTAVES)), rate);
}

WIDE_INLINE spring_response damp_waves(spring_waves waves, wf envelope, wf damping, wf root) {
    const wf to_speed = wf_mul(envelope, wf_div(waves.odd, root));
    return (spring_response){wf_mul_add(damping, to_speed, wf_mul(envelope, waves.even)), to_speed};
}

#endif
