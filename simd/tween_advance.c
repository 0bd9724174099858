#include "simd/tween_kernels.h"
#include "simd/wide.h"

/* A lane this far into its cell's piece may belong to a later one. */
#define NEAR_PIECE_END 0.9999f

enum {
    CHUNK = 64 /* Lanes a pass. Short passes keep each one's chain of dependent operations short. */
};

static const int32_t lane_numbers[BLWI_MAX_LANES] = {0, 1, 2, 3, 4, 5, 6, 7};

/* How far each lane of a chunk is into its play. Spare lanes are at 0. */
typedef struct progress {
    _Alignas(32) float x[CHUNK];
    int32_t cells[CHUNK];
    int32_t within[CHUNK];
} progress;

WIDE_INLINE size_t count_calm(const blwi_tween_lanes* lanes, size_t count, int32_t step) {
    size_t calm = 0;
    while (calm < count &&
           wi_all(wi_greater(wi_min(wi_load(lanes->left + calm), wi_load(lanes->period + calm)), wi_set(step)))) {
        calm += WIDE;
    }
    while (calm < count && lanes->left[calm] > step && lanes->period[calm] > step) {
        calm++;
    }
    return calm < count ? calm : count;
}

/* Lanes outside the mask keep their times. */
WIDE_INLINE void move_on(const blwi_tween_lanes* lanes, size_t i, wi step, wi in_use, progress* reached) {
    const wi period = wi_load(lanes->period + i);
    const wi duration = wi_load(lanes->duration + i);
    const wi own_step = wi_and(step, in_use);
    const wi unwrapped = wi_add(wi_load(lanes->phase + i), own_step);
    const wi phase = wi_sub(unwrapped, wi_and_not(period, wi_greater(period, unwrapped)));
    wi_store(lanes->phase + i, phase);
    wi_store(lanes->left + i, wi_sub(wi_load(lanes->left + i), own_step));

    const wi begun = wi_max(phase, wi_set(0));
    const wi within = wi_min(begun, wi_sub(wi_add(duration, duration), begun));
    const wf x = wf_keep(in_use, wf_div(wf_from_int(within), wf_from_int(duration)));
    wi_store(reached->within + i, within);
    wf_store(reached->x + i, x);
    wi_store(reached->cells + i, wf_truncate(wf_mul(x, wf_set(BLWI_TWEEN_CELLS))));
}

/* Loads the pieces' first halves, and gives u. */
WIDE_INLINE wf enter_pieces(const float* const rows[WIDE], wf x, wf head[4]) {
    wf_load_rows(rows, head);
    return wf_mul(wf_sub(x, head[0]), head[1]);
}

/* Lanes past `last` borrow its table. */
WIDE_INLINE wf ease(const blwi_tween_lanes* lanes, const progress* reached, size_t i, size_t last) {
    const wf x = wf_load(reached->x + i);
    const float* rows[WIDE];
    WIDE_UNROLL
    for (size_t lane = 0; lane < WIDE; lane++) {
        rows[lane] = &lanes->tables[i + (lane < last ? lane : last)]->cells[reached->cells[i + lane]]->begin;
    }
    wf head[4];
    wf u = enter_pieces(rows, x, head);
    if (WIDE_RARELY(wi_any(wf_greater(u, wf_set(NEAR_PIECE_END))))) {
        WIDE_UNROLL
        for (size_t lane = 0; lane < WIDE; lane++) {
            const blwi_tween_table* table = lanes->tables[i + (lane < last ? lane : last)];
            rows[lane] = &blwi_tween_piece_at(table, reached->x[i + lane])->begin;
        }
        u = enter_pieces(rows, x, head);
    }
    wf tail[4];
    WIDE_UNROLL
    for (size_t lane = 0; lane < WIDE; lane++) {
        rows[lane] += 4;
    }
    wf_load_rows(rows, tail);
    const wf high = wf_mul_add(u, wf_mul_add(u, wf_mul_add(u, tail[3], tail[2]), tail[1]), tail[0]);
    return wf_mul_add(u, wf_mul_add(u, high, head[3]), head[2]);
}

WIDE_INLINE wf round_off(wf value, float grain) {
    return wf_sub(wf_add(value, wf_set(grain)), wf_set(grain));
}

WIDE_INLINE void blend(const blwi_tween_lanes* lanes, const progress* reached, size_t i, float* eased, float* values) {
    const wf from = wf_load(lanes->from + i);
    const wf to = wf_load(lanes->to + i);
    const wf fraction = round_off(wf_load(eased + i), BLWI_EASED_GRAIN);
    const wf between = round_off(wf_mul_add(wf_sub(to, from), fraction, from), BLWI_VALUE_GRAIN);
    const wi within = wi_load(reached->within + i);
    const wf ending = wf_select(wi_equal(within, wi_load(lanes->duration + i)), to, between);
    wf_store(eased + i, fraction);
    wf_store(values + i, wf_select(wi_equal(within, wi_set(0)), from, ending));
}

WIDE_INLINE void advance_chunk(const blwi_tween_lanes* lanes, size_t count, int32_t step, float* eased, float* values) {
    progress reached;
    const size_t whole = count - count % WIDE;
    for (size_t i = 0; i < whole; i += WIDE) {
        move_on(lanes, i, wi_set(step), wi_set(-1), &reached);
    }
    if (whole < count) {
        const wi in_use = wi_greater(wi_set((int32_t)(count - whole)), wi_load(lane_numbers));
        move_on(lanes, whole, wi_set(step), in_use, &reached);
        wf_store(eased + whole, ease(lanes, &reached, whole, count - whole - 1));
    }
    for (size_t i = 0; i < whole; i += WIDE) {
        wf_store(eased + i, ease(lanes, &reached, i, WIDE - 1));
    }
    for (size_t i = 0; i < count; i += WIDE) {
        blend(lanes, &reached, i, eased, values);
    }
}

WIDE_INLINE blwi_tween_lanes lanes_from(const blwi_tween_lanes* lanes, size_t first) {
    return (blwi_tween_lanes){lanes->left + first, lanes->phase + first, lanes->period + first, lanes->duration + first,
                              lanes->from + first, lanes->to + first,    lanes->tables + first};
}

static size_t advance(const blwi_tween_lanes* lanes, size_t first, size_t count, int32_t step, float* eased,
                      float* values) {
    size_t done = 0;
    for (size_t calm = CHUNK; calm == CHUNK; done += calm) {
        const blwi_tween_lanes chunk = lanes_from(lanes, first + done);
        calm = count_calm(&chunk, count - done < CHUNK ? count - done : CHUNK, step);
        advance_chunk(&chunk, calm, step, eased + done, values + done);
    }
    return done;
}

const blwi_tween_kernels WIDE_NAME(blwi_tween) = {advance};
