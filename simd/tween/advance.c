/* Each stage is a pass of its own over the block, since one long chain of dependent operations would stall. */
#include "simd/tween/kernels.h"
#include "simd/wide.h"

/* A lane this far into its cell's piece may belong to a later one. */
#define NEAR_PIECE_END 0.9999f

enum {
    PIECE_FLOATS = sizeof(blwi_tween_piece) / sizeof(float),
    SMALL_LOOKUP = 4,
    LARGE_LOOKUP = 8
};

static const int32_t lane_numbers[BLWI_WIDEST_LANES] = {0, 1, 2, 3, 4, 5, 6, 7};

/* How far each lane of a block is into its play. */
typedef struct progress {
    _Alignas(64) float x[BLWI_TWEEN_BLOCK]; /* 0 in a spare lane. */
    int32_t within[BLWI_TWEEN_BLOCK];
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
    wi_store(reached->within + i, within);
    wf_store(reached->x + i, wf_keep(in_use, wf_div(wf_from_int(within), wf_from_int(duration))));
}

/* A piece comes as two halves: its begin, its scale and two terms, and then the other four terms. */
WIDE_INLINE wf enter_piece(wf x, const wf head[4]) {
    return wf_mul(wf_sub(x, head[0]), head[1]);
}

WIDE_INLINE wf sum_terms(wf u, const wf head[4], const wf tail[4]) {
    const wf high = wf_mul_add(u, wf_mul_add(u, wf_mul_add(u, tail[3], tail[2]), tail[1]), tail[0]);
    return wf_mul_add(u, wf_mul_add(u, high, head[3]), head[2]);
}

/* For lanes that all have one easing of a few pieces. `size` is a constant. */
WIDE_INLINE void ease_alike(const blwi_tween_piece* pieces, size_t piece_count, size_t size, const float* xs,
                            size_t count, float* eased) {
    const wf_lookup heads = wf_lookup_open(&pieces->begin, PIECE_FLOATS, piece_count, size);
    const wf_lookup tails = wf_lookup_open(&pieces->begin + 4, PIECE_FLOATS, piece_count, size);
    wf begins[LARGE_LOOKUP];
    for (size_t k = 1; k < size; k++) {
        begins[k] = wf_set(k < piece_count ? pieces[k].begin : 2.0f);
    }
    for (size_t i = 0; i < count; i += WIDE) {
        const wf x = wf_load(xs + i);
        wi index = wi_set(0);
        WIDE_UNROLL
        for (size_t k = 1; k < size; k++) {
            index = wi_sub(index, wf_less_equal(begins[k], x));
        }
        wf head[4];
        wf tail[4];
        wf_lookup_pick(&heads, size, index, head);
        wf_lookup_pick(&tails, size, index, tail);
        wf_store(eased + i, sum_terms(enter_piece(x, head), head, tail));
    }
}

/* Gives each lane its cell's piece. Spare lanes get the first's. */
WIDE_INLINE void guess_pieces(const blwi_tween_table* const* tables, const float* xs, size_t count,
                              const float** rows) {
    _Alignas(64) uint32_t cells[BLWI_TWEEN_BLOCK];
    for (size_t i = 0; i < count; i += WIDE) {
        wi_store(cells + i, wf_truncate(wf_mul(wf_load(xs + i), wf_set(BLWI_TWEEN_CELLS))));
    }
    WIDE_UNROLL
    for (size_t i = 0; i < count; i++) {
        rows[i] = &tables[i]->cells[cells[i]]->begin;
    }
    for (size_t i = count; i % WIDE != 0; i++) {
        rows[i] = &tables[0]->cells[0]->begin;
    }
}

WIDE_INLINE void ease_mixed(const blwi_tween_table* const* tables, const float* xs, size_t count, float* eased) {
    const float* rows[BLWI_TWEEN_BLOCK];
    guess_pieces(tables, xs, count, rows);
    for (size_t i = 0; i < count; i += WIDE) {
        const float* second_halves[WIDE];
        WIDE_UNROLL
        for (size_t lane = 0; lane < WIDE; lane++) {
            second_halves[lane] = rows[i + lane] + 4;
        }
        wf head[4];
        wf tail[4];
        wf_load_rows(rows + i, head);
        wf_load_rows(second_halves, tail);
        const wf u = enter_piece(wf_load(xs + i), head);
        wf_store(eased + i, sum_terms(u, head, tail));
        if (WIDE_RARELY(wi_any(wf_greater(u, wf_set(NEAR_PIECE_END))))) {
            float us[WIDE];
            wf_store(us, u);
            for (size_t lane = 0; lane < WIDE && i + lane < count; lane++) {
                if (us[lane] > NEAR_PIECE_END) {
                    eased[i + lane] = blwi_tween_sum(tables[i + lane], xs[i + lane]);
                }
            }
        }
    }
}

WIDE_INLINE void ease(const blwi_tween_table* const* tables, const float* xs, size_t count, float* eased) {
    const blwi_tween_piece* pieces = tables[0]->cells[0];
    const size_t piece_count = (size_t)(tables[0]->cells[BLWI_TWEEN_CELLS] - pieces) + 1;
    const size_t compared = (count - 1) * sizeof(const blwi_tween_table*);
    if (piece_count > LARGE_LOOKUP || memcmp((const void*)tables, (const void*)(tables + 1), compared) != 0) {
        ease_mixed(tables, xs, count, eased);
    } else if (piece_count > SMALL_LOOKUP) {
        ease_alike(pieces, piece_count, LARGE_LOOKUP, xs, count, eased);
    } else {
        ease_alike(pieces, piece_count, SMALL_LOOKUP, xs, count, eased);
    }
}

WIDE_INLINE void blend(const blwi_tween_lanes* lanes, const progress* reached, size_t i, float* eased, float* values) {
    const wf from = wf_load(lanes->from + i);
    const wf to = wf_load(lanes->to + i);
    const wf fraction = wf_round_off(wf_load(eased + i), BLWI_EASED_GRAIN);
    const wf between = wf_round_off(wf_mul_add(wf_sub(to, from), fraction, from), BLWI_VALUE_GRAIN);
    const wi within = wi_load(reached->within + i);
    const wf ending = wf_select(wi_equal(within, wi_load(lanes->duration + i)), to, between);
    wf_store(eased + i, fraction);
    wf_store(values + i, wf_select(wi_equal(within, wi_set(0)), from, ending));
}

static size_t advance(const blwi_tween_lanes* all, size_t first, size_t most, int32_t step, float* eased,
                      float* values) {
    const blwi_tween_lanes lanes = {all->left + first, all->phase + first, all->period + first, all->duration + first,
                                    all->from + first, all->to + first,    all->tables + first};
    const size_t count = count_calm(&lanes, most, step);
    if (count == 0) {
        return 0;
    }
    progress reached;
    const size_t whole = count - count % WIDE;
    for (size_t i = 0; i < whole; i += WIDE) {
        move_on(&lanes, i, wi_set(step), wi_set(-1), &reached);
    }
    if (whole < count) {
        move_on(&lanes, whole, wi_set(step), wi_greater(wi_set((int32_t)(count - whole)), wi_load(lane_numbers)),
                &reached);
    }
    ease(lanes.tables, reached.x, count, eased);
    for (size_t i = 0; i < count; i += WIDE) {
        blend(&lanes, &reached, i, eased, values);
    }
    return count;
}

const blwi_tween_kernels WIDE_NAME(blwi_tween) = {.advance = advance};
