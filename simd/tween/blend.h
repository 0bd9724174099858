/* From the progress of a vector of lanes to their values. */
#ifndef BLWI_SIMD_TWEEN_BLEND_H
#define BLWI_SIMD_TWEEN_BLEND_H

#include "simd/tween/form.h"

/* An easing is a float, so an int's exact half can fall short by this much of the way. It still counts as a half. */
#define TIE_ERROR 0x1p-23
#define LARGEST_TIE_ERROR 0x1p-10

/* The ends are told apart, since their values must be exact. */
typedef struct lane_state {
    size_t lane;
    wi at_start;
    wi at_end;
    wf progress;
    wf sways[BLWI_ROW_FLOATS]; /* 0 in a lane with no motion. */
} lane_state;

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
