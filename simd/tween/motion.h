/* The progress and the sways of a block's springs, punches, shakes and retargeted lanes. */
#ifndef BLWI_SIMD_TWEEN_MOTION_H
#define BLWI_SIMD_TWEEN_MOTION_H

#include "simd/tween/form.h"
#include "simd/tween/oscillator.h"

/* For each float of a row. They are 0 in a lane with no motion, and differ only in a shake. */
typedef struct sways {
    const float* of[BLWI_ROW_FLOATS];
    _Alignas(64) float room[BLWI_ROW_FLOATS - 1][BLWI_TWEEN_BLOCK];
} sways;

/* The vectors of a block that need a pass, each by its first lane. */
typedef struct vector_list {
    uint16_t starts[BLWI_TWEEN_BLOCK / WIDE];
    size_t count;
} vector_list;

WIDE_INLINE void list_vector_if(vector_list* list, size_t start, wi mask) {
    list->starts[list->count] = (uint16_t)start;
    list->count += wi_any(mask);
}

WIDE_INLINE wi has_motion(const blwi_tween_columns* columns, size_t lane, blwi_tween_motion motion) {
    return wi_and(has_bit(wi_load(columns->form + lane), BLWI_FORM_MOTION),
                  wi_equal(wi_load(columns->motion + lane), wi_set((int32_t)motion)));
}

WIDE_INLINE wf smoothstep(wf x) {
    return wf_mul(wf_mul(x, x), wf_sub(wf_set(3.0f), wf_add(x, x)));
}

WIDE_INLINE void replace(float* values, wi mask, wf by) {
    wf_store(values, wf_select(mask, wf_round_off(by, BLWI_EASED_GRAIN), wf_load(values)));
}

WIDE_INLINE void move_springs(const blwi_tween_columns* columns, size_t first, const vector_list* springs,
                              const float* cycles, blwi_tween_block* block) {
    _Alignas(64) float roots[BLWI_TWEEN_BLOCK];
    _Alignas(64) float envelopes[BLWI_TWEEN_BLOCK];
    _Alignas(64) float evens[BLWI_TWEEN_BLOCK];
    _Alignas(64) float odds[BLWI_TWEEN_BLOCK];
    const float* dampings = columns->damping + first;
    vector_list overdamped;
    overdamped.count = 0;
    for (size_t n = 0; n < springs->count; n++) {
        const size_t i = springs->starts[n];
        const wf root = spring_root(wf_load(dampings + i));
        wf_store(roots + i, root);
        wf_store(envelopes + i, spring_octaves(wf_load(cycles + i), wf_load(dampings + i), root));
        list_vector_if(&overdamped, i, is_overdamped(wf_load(dampings + i)));
    }
    for (size_t n = 0; n < springs->count; n++) {
        const size_t i = springs->starts[n];
        const spring_waves waves = circular_waves(wf_load(cycles + i), wf_load(roots + i));
        wf_store(evens + i, waves.even);
        wf_store(odds + i, waves.odd);
    }
    for (size_t n = 0; n < overdamped.count; n++) {
        const size_t i = overdamped.starts[n];
        const spring_waves waves =
            with_hyperbolic_waves((spring_waves){wf_load(evens + i), wf_load(odds + i)}, wf_load(cycles + i),
                                  wf_load(dampings + i), wf_load(roots + i));
        wf_store(evens + i, waves.even);
        wf_store(odds + i, waves.odd);
    }
    for (size_t n = 0; n < springs->count; n++) {
        const size_t i = springs->starts[n];
        wf_store(envelopes + i, decay_by(wf_load(envelopes + i)).kept);
    }
    for (size_t n = 0; n < springs->count; n++) {
        const size_t i = springs->starts[n];
        const spring_response response = damp_waves((spring_waves){wf_load(evens + i), wf_load(odds + i)},
                                                    wf_load(envelopes + i), wf_load(dampings + i), wf_load(roots + i));
        const wi is_spring = has_motion(columns, first + i, BLWI_MOTION_SPRING);
        replace(block->progress + i, is_spring, wf_sub(wf_set(1.0f), response.to_distance));
        replace(block->sway + i, is_spring, response.to_speed);
    }
}

/* From -1 to 1, by the "lowbias32" hash of Chris Wellons's hash prospector. The first point is 0. */
WIDE_INLINE wf noise_point(wi seed, wi point) {
    wi bits = wi_add(seed, wi_mul(point, wi_set((int32_t)0x9E3779B9)));
    bits = wi_mul(wi_xor(bits, wi_shift_right(bits, 16)), wi_set(0x7FEB352D));
    bits = wi_mul(wi_xor(bits, wi_shift_right(bits, 15)), wi_set((int32_t)0x846CA68B));
    return wf_mul(wf_from_int(wi_and_not(bits, wi_equal(point, wi_set(0)))), wf_set(0x1p-31f));
}

/* Value noise for float `k` of the rows, which moves smoothly from one random point to the next in each cycle. */
WIDE_INLINE void move_shakes(const blwi_tween_columns* columns, size_t first, const vector_list* shakes,
                             const float* cycles, const float* fades, size_t k, float* sway) {
    for (size_t n = 0; n < shakes->count; n++) {
        const size_t i = shakes->starts[n];
        const wi point = wf_truncate(wf_load(cycles + i));
        const wf share = smoothstep(wf_sub(wf_load(cycles + i), wf_from_int(point)));
        const wi seed = wi_add(wi_load(columns->seed + first + i), wi_set((int32_t)k));
        const wf before = noise_point(seed, point);
        const wf after = noise_point(seed, wi_add(point, wi_set(1)));
        const wf noise = wf_mul_add(wf_sub(after, before), share, before);
        replace(sway + i, has_motion(columns, first + i, BLWI_MOTION_SHAKE), wf_mul(noise, wf_load(fades + i)));
    }
}

/* Sets the sways, and replaces the eased progress where a motion has its own. */
static void apply_motions(const blwi_tween_columns* columns, size_t first, size_t count, const float* xs, size_t width,
                          blwi_tween_block* block, sways* swaying) {
    _Alignas(64) float cycles[BLWI_TWEEN_BLOCK];
    _Alignas(64) float fades[BLWI_TWEEN_BLOCK];
    vector_list springs;
    vector_list shakes;
    springs.count = 0;
    shakes.count = 0;
    const wf one = wf_set(1.0f);
    for (size_t i = 0, lane = first; i < count; i += WIDE, lane += WIDE) {
        const wf x = wf_load(xs + i);
        const wf progress = wf_load(block->progress + i);
        const wi moves = has_bit(wi_load(columns->form + lane), BLWI_FORM_MOTION);
        const wi motion = wi_and(wi_load(columns->motion + lane), moves);
        wf_store(cycles + i, wf_min(wf_mul(x, wf_load(columns->cycles + lane)), wf_set(0x1p21f)));
        wf_store(fades + i, wf_sub(one, progress));
        wf_store(block->sway + i, wf_zero());
        replace(block->progress + i, moves, progress);
        list_vector_if(&springs, i, wi_equal(motion, wi_set(BLWI_MOTION_SPRING)));
        list_vector_if(&shakes, i, wi_equal(motion, wi_set(BLWI_MOTION_SHAKE)));

        const wi is_hermite = wi_equal(motion, wi_set(BLWI_MOTION_HERMITE));
        const wi is_punch = wi_equal(motion, wi_set(BLWI_MOTION_PUNCH));
        if (wi_any(wi_or(is_hermite, is_punch))) {
            const wf x_left = wf_sub(one, x);
            const wf punch = wf_mul(sine_of_turns(wf_load(cycles + i)), wf_load(fades + i));
            replace(block->progress + i, is_hermite, smoothstep(x));
            replace(block->sway + i, wi_or(is_hermite, is_punch),
                    wf_select(is_punch, punch, wf_mul(x, wf_mul(x_left, x_left))));
        }
    }
    move_springs(columns, first, &springs, cycles, block);
    move_shakes(columns, first, &shakes, cycles, fades, 0, block->sway);
    for (size_t k = 0; k < BLWI_ROW_FLOATS; k++) {
        swaying->of[k] = block->sway;
        if (k > 0 && k < width && shakes.count > 0) {
            swaying->of[k] = memcpy(swaying->room[k - 1], block->sway, sizeof block->sway);
            move_shakes(columns, first, &shakes, cycles, fades, k, swaying->room[k - 1]);
        }
    }
}

#endif
