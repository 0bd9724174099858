/* From the progress of a vector of lanes to their values. */
#ifndef BLWI_SIMD_TWEEN_BLEND_H
#define BLWI_SIMD_TWEEN_BLEND_H

#include "simd/tween/kernels.h"
#include "simd/tween/oscillator.h"

/* An easing is a float, so an int's exact half can fall short by this much of the way. It still counts as a half. */
#define TIE_ERROR 0x1p-23
#define LARGEST_TIE_ERROR 0x1p-10

/* A rotation's floats are rounded off to this before they are squared. */
#define ROTATION_GRAIN 0x1p-30f

/* The ends are told apart, since their values must be exact. */
typedef struct lane_state {
    size_t lane;
    wi form;
    wi at_start;
    wi at_end;
    wf progress;
    wi has_motion;
    wf sways[BLWI_ROW_FLOATS]; /* 0 in a lane with no motion. */
} lane_state;

WIDE_INLINE wi has_bit(wi form, int32_t bit) {
    return wi_equal(wi_and(form, wi_set(bit)), wi_set(bit));
}

/* From -1 to 1, by the "lowbias32" hash of Chris Wellons's hash prospector. The first point is 0. */
WIDE_INLINE wf noise_point(wi seed, wi point) {
    wi bits = wi_add(seed, wi_mul(point, wi_set((int32_t)0x9E3779B9)));
    bits = wi_mul(wi_xor(bits, wi_shift_right(bits, 16)), wi_set(0x7FEB352D));
    bits = wi_mul(wi_xor(bits, wi_shift_right(bits, 15)), wi_set((int32_t)0x846CA68B));
    return wf_mul(wf_from_int(wi_and_not(bits, wi_equal(point, wi_set(0)))), wf_set(0x1p-31f));
}

WIDE_INLINE wf smoothstep(wf x) {
    return wf_mul(wf_mul(x, x), wf_sub(wf_set(3.0f), wf_add(x, x)));
}

/* Value noise for each float, which moves smoothly from one random point to the next in each cycle. */
WIDE_INLINE void shake(wi seed, wf cycles, wf fade, wi shakes, size_t width, wf sways[BLWI_ROW_FLOATS]) {
    const wi point = wf_truncate(cycles);
    const wf share = smoothstep(wf_sub(cycles, wf_from_int(point)));
    for (size_t k = 0; k < width; k++) {
        const wi own_seed = wi_add(seed, wi_set((int32_t)k));
        const wf before = noise_point(own_seed, point);
        const wf after = noise_point(own_seed, wi_add(point, wi_set(1)));
        const wf noise = wf_mul_add(wf_sub(after, before), share, before);
        sways[k] = wf_select(shakes, wf_round_off(wf_mul(noise, fade), BLWI_EASED_GRAIN), sways[k]);
    }
}

/* Sets the sways, and replaces the eased progress where a motion has its own. */
WIDE_INLINE void apply_motions(const blwi_tween_columns* columns, wf x, size_t width, lane_state* state) {
    const wf one = wf_set(1.0f);
    const wi motion = wi_and(wi_load(columns->motion + state->lane), state->has_motion);
    const wf cycles = wf_min(wf_mul(x, wf_load(columns->cycles + state->lane)), wf_set(0x1p21f));
    const wf fade = wf_sub(one, state->progress);

    const wi is_hermite = wi_equal(motion, wi_set(BLWI_MOTION_HERMITE));
    const wf x_left = wf_sub(one, x);
    wf progress = wf_select(is_hermite, smoothstep(x), state->progress);
    wf sway = wf_keep(is_hermite, wf_mul(x, wf_mul(x_left, x_left)));

    const wi is_spring = wi_equal(motion, wi_set(BLWI_MOTION_SPRING));
    if (wi_any(is_spring)) {
        const spring_response response = respond(cycles, wf_load(columns->damping + state->lane));
        progress = wf_select(is_spring, wf_sub(one, response.to_distance), progress);
        sway = wf_select(is_spring, response.to_speed, sway);
    }
    const wi is_punch = wi_equal(motion, wi_set(BLWI_MOTION_PUNCH));
    if (wi_any(is_punch)) {
        sway = wf_select(is_punch, wf_mul(sine_of_turns(cycles), fade), sway);
    }
    state->progress = wf_select(state->has_motion, wf_round_off(progress, BLWI_EASED_GRAIN), progress);
    for (size_t k = 0; k < BLWI_ROW_FLOATS; k++) {
        state->sways[k] = wf_round_off(sway, BLWI_EASED_GRAIN);
    }
    const wi is_shake = wi_equal(motion, wi_set(BLWI_MOTION_SHAKE));
    if (wi_any(is_shake)) {
        shake(wi_load(columns->seed + state->lane), cycles, fade, is_shake, width, state->sways);
    }
}

WIDE_INLINE wf swing_of(const blwi_tween_columns* columns, const lane_state* state, size_t k) {
    return wf_mul(wf_load(columns->swing[k] + state->lane), state->sways[k]);
}

WIDE_INLINE wf with_exact_ends(const lane_state* state, wf from, wf between, wf to) {
    return wf_select(state->at_start, from, wf_select(state->at_end, to, between));
}

WIDE_INLINE wf blend_float(const blwi_tween_columns* columns, const lane_state* state, size_t k, bool swings) {
    const wf from = wf_load(columns->from[k] + state->lane);
    const wf to = wf_load(columns->to[k] + state->lane);
    wf between = wf_mul_add(wf_sub(to, from), state->progress, from);
    if (swings) {
        between = wf_add(between, swing_of(columns, state, k));
    }
    return with_exact_ends(state, from, wf_round_off(between, BLWI_VALUE_GRAIN), to);
}

/* Slerp, from Shoemake, "Animating Rotation with Quaternion Curves" (1985). Normalising stands in for the division by
 * the sine of the arc. Lanes outside the mask keep their values. */
WIDE_INLINE void blend_rotation(const blwi_tween_columns* columns, const lane_state* state, wi mask, bool swings,
                                wf values[BLWI_ROW_FLOATS]) {
    const wf arc = wf_keep(mask, wf_load(columns->arc + state->lane));
    const wf from_weight = sine_of_turns(wf_mul(wf_sub(wf_set(1.0f), state->progress), wf_abs(arc)));
    const wf to_weight = sine_of_turns(wf_mul(state->progress, arc));
    const wf swing_weight = swings ? sine_of_turns(wf_abs(arc)) : wf_zero();
    wf rotation[BLWI_ROW_FLOATS];
    wf square = wf_set(0x1p-100f);
    WIDE_UNROLL
    for (size_t k = 0; k < BLWI_ROW_FLOATS; k++) {
        wf sum = wf_mul_add(from_weight, wf_load(columns->from[k] + state->lane),
                            wf_mul(to_weight, wf_load(columns->to[k] + state->lane)));
        if (swings) {
            sum = wf_mul_add(swing_weight, swing_of(columns, state, k), sum);
        }
        rotation[k] = wf_round_off(sum, ROTATION_GRAIN);
        square = wf_mul_add(rotation[k], rotation[k], square);
    }
    const wf scale = wf_div(wf_set(1.0f), wf_sqrt(square));
    const wi is_between = wi_and_not(mask, wi_or(state->at_start, state->at_end));
    WIDE_UNROLL
    for (size_t k = 0; k < BLWI_ROW_FLOATS; k++) {
        values[k] = wf_select(is_between, wf_mul(rotation[k], scale), values[k]);
    }
}

WIDE_INLINE wd load_whole(float* const ends[BLWI_ROW_FLOATS], size_t lane) {
    return wd_add(wd_from_float(wf_load(ends[0] + lane)), wd_from_float(wf_load(ends[1] + lane)));
}

WIDE_INLINE wd round_down(wd a) {
    const wd nearest = wd_round(a);
    return wd_sub(nearest, wd_and(wd_less(a, nearest), wd_set(1.0)));
}

/* Rounds a half away from the start, and saturates. */
WIDE_INLINE wi blend_int(const blwi_tween_columns* columns, const lane_state* state, bool swings) {
    const wd from = load_whole(columns->from, state->lane);
    const wf progress = with_exact_ends(state, wf_zero(), state->progress, wf_set(1.0f));
    wd moved = wd_mul(wd_sub(load_whole(columns->to, state->lane), from), wd_from_float(progress));
    if (swings) {
        moved = wd_add(moved, wd_from_float(with_exact_ends(state, wf_zero(), swing_of(columns, state, 0), wf_zero())));
    }
    const wd size = wd_min(wd_abs(moved), wd_set(0x1p34));
    const wd half = wd_add(wd_set(0.5), wd_min(wd_mul(size, wd_set(TIE_ERROR)), wd_set(LARGEST_TIE_ERROR)));
    const wd steps = round_down(wd_add(size, half));
    const wd whole = wd_add(from, wd_or(steps, wd_and(moved, wd_set(-0.0))));
    return wd_low(wd_add(wd_min(wd_max(whole, wd_set(INT32_MIN)), wd_set(INT32_MAX)), wd_set(WD_WHOLE)));
}

#endif
