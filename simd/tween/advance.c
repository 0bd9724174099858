/* Each stage is a pass of its own over the block, since one long chain of dependent operations would stall. */
#include "simd/tween/blend.h"
#include "simd/tween/easing.h"
#include "simd/tween/motion.h"
#include "simd/tween/rotation.h"

/* Keeps a quotient in float from passing the true one, and under BLWI_LANE_PERIODS leaves it at most 1 short. */
#define JUST_UNDER_ONE (1.0f - 0x1p-21f)

/* How far each lane of a block is into its play. */
typedef struct placement {
    _Alignas(64) float x[BLWI_TWEEN_BLOCK]; /* 0 at both ends. */
    int32_t within[BLWI_TWEEN_BLOCK];
    bool any_at_end;
    bool all_at_ends;
} placement;

WIDE_INLINE void sum_up_forms(wi any, wi every, blwi_tween_block* block) {
    uint32_t anys[WIDE];
    uint32_t everys[WIDE];
    wi_store(anys, any);
    wi_store(everys, every);
    WIDE_UNROLL
    for (size_t lane = 1; lane < WIDE; lane++) {
        anys[0] |= anys[lane];
        everys[0] &= everys[lane];
    }
    block->any_form = anys[0];
    block->every_form = everys[0];
}

WIDE_INLINE wi position_at(wi time, wi origin, wi form, uint32_t any_form) {
    return wi_add(origin,
                  (any_form & BLWI_FORM_BACKWARDS) != 0 ? wi_xor(time, has_bit(form, BLWI_FORM_BACKWARDS)) : time);
}

/* Any position is safe, and one in a lane's range is right. */
WIDE_INLINE wi wrap_around(wi position, wi period) {
    const wf periods = wf_div(wf_mul(wf_from_int(position), wf_set(JUST_UNDER_ONE)), wf_from_int(period));
    return wi_add_if_negative(wi_sub(wi_sub(position, period), wi_mul(wf_truncate(periods), period)), period);
}

/* Specialised on `any_form` and `every_form`, where they are constants. */
WIDE_INLINE void place_lanes(const blwi_tween_columns* columns, size_t first, size_t count, const uint32_t* times,
                             uint32_t any_form, uint32_t every_form, placement* placed) {
    const uint32_t* forms = columns->form + first;
    const uint32_t* origins = columns->origin + first;
    const int32_t* durations = columns->duration + first;
    const int32_t* rests = columns->rest + first;
    for (size_t i = 0; i < count; i += WIDE) {
        const wi form = wi_load(forms + i);
        const wi duration = wi_load(durations + i);
        wi within = position_at(wi_load(times + i), wi_load(origins + i), form, any_form);
        if ((any_form & BLWI_FORM_LOOPS) != 0) {
            wi looped;
            if ((any_form & (BLWI_FORM_YOYO | BLWI_FORM_RESTS)) != 0) {
                /* A rest lies past the end of its play, or on the way back, before its start. */
                const wi turn = (any_form & BLWI_FORM_RESTS) != 0
                                    ? wi_add(duration, wi_and(wi_load(rests + i), has_bit(form, BLWI_FORM_RESTS)))
                                    : duration;
                looped = wrap_around(within, wi_add(turn, wi_and(turn, has_bit(form, BLWI_FORM_YOYO))));
                looped = wi_min(looped, wi_sub(wi_add(duration, turn), looped));
            } else {
                looped = wrap_around(within, duration);
            }
            within = (every_form & BLWI_FORM_LOOPS) != 0 ? looped
                                                         : wi_select(has_bit(form, BLWI_FORM_LOOPS), looped, within);
        }
        wi_store(placed->within + i, within);
    }
}

WIDE_INLINE void divide(const int32_t* durations, size_t count, placement* placed) {
    wi between = wi_set(-1);
    wi any_between = wi_set(0);
    for (size_t i = 0; i < count; i += WIDE) {
        const wi within = wi_load(placed->within + i);
        const wi duration = wi_load(durations + i);
        const wi is_between = wi_and(wi_greater(duration, within), wi_greater(within, wi_set(0)));
        wf_store(placed->x + i, wf_keep(is_between, wf_div(wf_from_int(within), wf_from_int(duration))));
        between = wi_and(between, is_between);
        any_between = wi_or(any_between, is_between);
    }
    placed->any_at_end = !wi_all(between);
    placed->all_at_ends = !wi_any(any_between);
}

WIDE_INLINE void place_ramps(const blwi_tween_columns* columns, size_t first, size_t count, const uint32_t* times,
                             bool are_all, placement* placed) {
    placed->any_at_end = !are_all;
    placed->all_at_ends = false;
    for (size_t i = 0, lane = first; i < count; i += WIDE, lane += WIDE) {
        const wi form = wi_load(columns->form + lane);
        const wi is_ramp = are_all ? wi_set(-1) : has_bit(form, BLWI_FORM_RAMP);
        const wi position = position_at(wi_load(times + i), wi_load(columns->origin + lane), form, UINT32_MAX);
        const wd elapsed =
            wd_add(wd_load(columns->ramp_elapsed + lane), wd_from_integer(wd_join(position, wi_is_negative(position))));
        const wd moved = wd_mul(elapsed, wd_from_float(wf_load(columns->ramp_scale + lane)));
        const wd whole = wd_or(round_down(wd_abs(moved)), wd_and(moved, wd_set(-0.0)));
        const wf within = wf_from_double(wd_add(wd_load(columns->ramp_base + lane), whole));
        const wf x = wf_div(within, wf_max(wf_load(columns->ramp_duration + lane), wf_set(1.0f)));
        const wi is_inside = wi_and(wf_greater(x, wf_zero()), wf_less_equal(x, wf_set(1.0f)));
        wf_store(placed->x + i,
                 wf_select(is_ramp, wf_keep(is_inside, x), are_all ? wf_zero() : wf_load(placed->x + i)));
        wi_store(
            placed->within + i,
            wi_select(is_ramp, wi_set(1), are_all ? wi_set(1) : wi_load(placed->within + i))); /* Of a duration of 2. */
    }
}

WIDE_INLINE void place(const blwi_tween_columns* columns, size_t first, size_t count, const uint32_t* times,
                       const blwi_tween_block* block, placement* placed) {
    const uint32_t options =
        block->any_form & (BLWI_FORM_LOOPS | BLWI_FORM_YOYO | BLWI_FORM_RESTS | BLWI_FORM_BACKWARDS);
    if ((block->every_form & BLWI_FORM_RAMP) != 0) {
        place_ramps(columns, first, count, times, true, placed);
        return;
    }
    if (options == 0) {
        place_lanes(columns, first, count, times, 0, 0, placed);
    } else if (options == BLWI_FORM_LOOPS && (block->every_form & BLWI_FORM_LOOPS) != 0) {
        place_lanes(columns, first, count, times, BLWI_FORM_LOOPS, BLWI_FORM_LOOPS, placed);
    } else if ((options & BLWI_FORM_RESTS) == 0) {
        place_lanes(columns, first, count, times, ~(uint32_t)BLWI_FORM_RESTS, 0, placed);
    } else {
        place_lanes(columns, first, count, times, UINT32_MAX, 0, placed);
    }
    divide(columns->duration + first, count, placed);
    if ((block->any_form & BLWI_FORM_RAMP) != 0) {
        place_ramps(columns, first, count, times, false, placed);
    }
}

/* Specialised on `width`, on `has_ints` and on whether `swaying` is NULL, where they are constants. */
WIDE_INLINE void blend_lanes(const blwi_tween_columns* columns, size_t first, size_t count, const placement* placed,
                             size_t width, bool has_ints, const sways* swaying, blwi_tween_block* block) {
    const bool swings = swaying != NULL;
    for (size_t i = 0; i < count; i += WIDE) {
        const wi within = wi_load(placed->within + i);
        lane_state state = {.lane = first + i,
                            .at_start = wi_greater(wi_set(1), within),
                            .at_end = wi_not(wi_greater(wi_load(columns->duration + first + i), within)),
                            .progress = wf_load(block->progress + i)};
        wf values[BLWI_ROW_FLOATS];
        WIDE_UNROLL
        for (size_t k = 0; k < BLWI_ROW_FLOATS; k++) {
            state.sways[k] = swings ? wf_load(swaying->of[k] + i) : wf_zero();
            values[k] = k < width ? blend_float(columns, &state, k, swings) : wf_zero();
        }
        const wi is_int = has_bit(wi_load(columns->form + first + i), BLWI_FORM_INT);
        if (has_ints && wi_any(is_int)) {
            values[0] = wf_select(is_int, wf_from_bits(blend_int(columns, &state, swings)), values[0]);
        }
        if (width == 1) {
            wf_store(block->values + i, values[0]);
            continue;
        }
        float* rows[WIDE];
        WIDE_UNROLL
        for (size_t lane = 0; lane < WIDE; lane++) {
            rows[lane] = block->values + (i + lane) * BLWI_ROW_FLOATS;
        }
        wf_store_rows(rows, values);
    }
}

/* For single floats that are all under way. */
WIDE_INLINE void blend_between(const float* froms, const float* tos, size_t count, blwi_tween_block* block) {
    for (size_t i = 0; i < count; i += WIDE) {
        const wf from = wf_load(froms + i);
        const wf value = wf_mul_add(wf_sub(wf_load(tos + i), from), wf_load(block->progress + i), from);
        wf_store(block->values + i, wf_round_off(value, BLWI_VALUE_GRAIN));
    }
}

WIDE_INLINE void blend(const blwi_tween_columns* columns, size_t first, size_t count, const placement* placed,
                       blwi_tween_block* block) {
    const uint32_t any_form = block->any_form;
    const uint32_t writes = (any_form & BLWI_FORM_WRITES) >> BLWI_FORM_WRITES_SHIFT;
    const size_t width = 1U + (writes > 1) + (writes > 3) + (writes > 7);
    const bool has_ints = (any_form & BLWI_FORM_INT) != 0;
    const bool has_motions = (any_form & BLWI_FORM_MOTION) != 0;
    if (has_motions) {
        sways swaying;
        apply_motions(columns, first, count, placed->x, width, block, &swaying);
        blend_lanes(columns, first, count, placed, width, has_ints, &swaying, block);
    } else if (width == BLWI_ROW_FLOATS && !has_ints) {
        if (placed->any_at_end || (block->every_form & BLWI_FORM_ROTATION) == 0) {
            blend_lanes(columns, first, count, placed, BLWI_ROW_FLOATS, false, NULL, block);
        }
    } else if (width > 1 || has_ints) {
        blend_lanes(columns, first, count, placed, width, has_ints, NULL, block);
    } else if (placed->any_at_end) {
        blend_lanes(columns, first, count, placed, 1, false, NULL, block);
    } else {
        blend_between(columns->from[0] + first, columns->to[0] + first, count, block);
    }
    if ((any_form & BLWI_FORM_ROTATION) != 0 && width == BLWI_ROW_FLOATS) {
        blend_rotations(columns, first, count, placed->within, has_motions ? block->sway : NULL, block);
    }
}

static void evaluate(const blwi_tween_columns* columns, const blwi_tween_easings* easings, size_t first, size_t count,
                     const uint32_t* times, blwi_tween_block* block) {
    placement placed;
    place(columns, first, count, times, block, &placed);
    const bool alike = ((block->any_form ^ block->every_form) & BLWI_FORM_EASING) == 0;
    if (placed.all_at_ends) {
        for (size_t i = 0; i < count; i += WIDE) {
            wf_store(block->progress + i, wf_zero());
        }
    } else {
        ease(easings, columns->form + first, alike, placed.x, count, block->progress);
    }
    blend(columns, first, count, &placed, block);
}

/* The clock times the speed, to the nearest tick. The clock of a root that reaches an event may be out of range. */
WIDE_INLINE void scale_times(const blwi_tween_columns* columns, size_t first, size_t count, int32_t step,
                             uint32_t* times) {
    for (size_t i = 0, lane = first; i < count; i += WIDE, lane += WIDE) {
        const wi left = wi_load(columns->left + lane);
        const wi is_scaled =
            wi_and(has_bit(wi_load(columns->form + lane), BLWI_FORM_SCALED), wi_greater(left, wi_set(step)));
        const wd clock = wd_sub_bits(wd_load(columns->deadline + lane), wd_join(wi_sub(left, wi_set(step)), wi_set(0)));
        const wd scaled =
            wd_mul(wd_from_integer(wd_and(clock, wd_mask(is_scaled))), wd_from_float(wf_load(columns->speed + lane)));
        const wi time = wi_add(wi_load(columns->time_base + lane), wd_low(wd_add(scaled, wd_set(WD_WHOLE))));
        wi_store(times + i, wi_select(is_scaled, time, wi_load(times + i)));
    }
}

static void after_step(const blwi_tween_columns* columns, const blwi_tween_easings* easings, size_t first, size_t count,
                       int32_t step, blwi_tween_block* block) {
    const uint32_t* forms = columns->form + first;
    const int32_t* lefts = columns->left + first;
    const uint32_t* time_bases = columns->time_base + first;
    _Alignas(64) uint32_t times[BLWI_TWEEN_BLOCK];
    wi any = wi_set(0);
    wi every = wi_set(-1);
    wi overshoots = wi_set(-1);
    for (size_t i = 0; i < count; i += WIDE) {
        const wi overshoot = wi_sub(wi_set(step), wi_load(lefts + i));
        wi_store(times + i, wi_add(wi_load(time_bases + i), overshoot));
        overshoots = wi_and(overshoots, overshoot);
        any = wi_or(any, wi_load(forms + i));
        every = wi_and(every, wi_load(forms + i));
    }
    sum_up_forms(any, every, block);
    block->any_event = !wi_all(wi_is_negative(overshoots));
    if ((block->any_form & BLWI_FORM_SCALED) != 0) {
        scale_times(columns, first, count, step, times);
    }
    if ((block->any_form & BLWI_FORM_FOLLOWS) != 0) {
        uint32_t time = 0;
        for (size_t i = 0; i < count; i++) {
            const uint32_t own_time = times[i];
            time = (forms[i] & BLWI_FORM_FOLLOWS) != 0 ? time : own_time;
            times[i] = time;
        }
    }
    evaluate(columns, easings, first, count, times, block);
}

static void at_time(const blwi_tween_columns* columns, const blwi_tween_easings* easings, size_t first, size_t count,
                    uint32_t time, blwi_tween_block* block) {
    const uint32_t* forms = columns->form + first;
    _Alignas(64) uint32_t times[BLWI_TWEEN_BLOCK];
    wi any = wi_set(0);
    wi every = wi_set(-1);
    for (size_t i = 0; i < count; i += WIDE) {
        wi_store(times + i, wi_set((int32_t)time));
        any = wi_or(any, wi_load(forms + i));
        every = wi_and(every, wi_load(forms + i));
    }
    sum_up_forms(any, every, block);
    evaluate(columns, easings, first, count, times, block);
}

static void select_lanes(const blwi_tween_columns* columns, size_t first, size_t count, uint32_t form, int32_t left,
                         blwi_lane_set* set) {
    const uint32_t* forms = columns->form + first;
    const int32_t* lefts = columns->left + first;
    *set = (blwi_lane_set){{0}};
    for (size_t done = 0; done < count; done += 64) {
        const size_t size = count - done < 64 ? count - done : 64;
        uint64_t word = 0;
        for (size_t i = 0; i < size; i += WIDE) {
            const wi is_later = wi_greater(wi_load(lefts + done + i), wi_set(left));
            word |= (uint64_t)wi_lane_bits(wi_and_not(has_bit(wi_load(forms + done + i), form), is_later)) << i;
        }
        set->words[done / 64] = word & UINT64_MAX >> (64 - size);
    }
}

static void count_down(const blwi_tween_columns* columns, size_t first, size_t count, int32_t step, bool all_run) {
    static const int32_t lane_numbers[BLWI_PADDED_LANES] = {0, 1, 2, 3, 4, 5, 6, 7};
    const uint32_t* forms = columns->form + first;
    int32_t* lefts = columns->left + first;
    size_t i = 0;
    for (; all_run && i + 2 * WIDE <= count; i += 2 * WIDE) {
        wi_store(lefts + i, wi_sub(wi_load(lefts + i), wi_set(step)));
        wi_store(lefts + i + WIDE, wi_sub(wi_load(lefts + i + WIDE), wi_set(step)));
    }
    for (; i + WIDE <= count; i += WIDE) {
        wi_store(lefts + i,
                 wi_sub(wi_load(lefts + i), wi_and(has_bit(wi_load(forms + i), BLWI_FORM_RUNNING), wi_set(step))));
    }
    const wi last_steps = wi_and(wi_greater(wi_set((int32_t)(count - i)), wi_load(lane_numbers)), wi_set(step));
    wi_store(lefts + i, wi_sub(wi_load(lefts + i), wi_and(has_bit(wi_load(forms + i), BLWI_FORM_RUNNING), last_steps)));
}

const blwi_tween_kernels WIDE_NAME(blwi_tween) = {
    .after_step = after_step, .at_time = at_time, .select = select_lanes, .count_down = count_down};
