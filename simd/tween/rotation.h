/* A block's rotations between their ends: slerp, from Shoemake, "Animating Rotation with Quaternion Curves" (1985).
 * Normalising stands in for the division by the sine of the arc. */
#ifndef BLWI_SIMD_TWEEN_ROTATION_H
#define BLWI_SIMD_TWEEN_ROTATION_H

#include "simd/tween/form.h"
#include "simd/tween/oscillator.h"

/* A rotation's floats are rounded off to this before they are squared. */
#define ROTATION_GRAIN 0x1p-30f

enum {
    LANES_PER_LISTING = 4,
    LANES_PER_GATHERED = 3 /* Rotations that are rarer than this are gathered into full vectors. */
};

/* Lanes of a block, in order. The last is repeated to fill a vector. */
typedef struct lane_list {
    uint16_t lanes[BLWI_TWEEN_BLOCK + LANES_PER_LISTING + WIDE];
    size_t count;
} lane_list;

WIDE_INLINE wi is_turning(const blwi_tween_columns* columns, size_t lane, const int32_t* withins) {
    const wi within = wi_load(withins);
    const wi is_between = wi_and(wi_greater(wi_load(columns->duration + lane), within), wi_greater(within, wi_set(0)));
    return wi_and(is_between, has_bit(wi_load(columns->form + lane), BLWI_FORM_ROTATION));
}

/* By a table, since a branch for each lane would often be mispredicted. */
WIDE_INLINE void list_turning(const blwi_tween_columns* columns, size_t first, size_t count, const int32_t* withins,
                              lane_list* list) {
    static const uint16_t set_bits[1 << LANES_PER_LISTING][LANES_PER_LISTING] = {
        {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
        {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    static const uint8_t bit_counts[1 << LANES_PER_LISTING] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    const uint64_t in_each = UINT64_C(0x0001000100010001);
    size_t listed = 0;
    for (size_t i = 0; i < count; i += WIDE) {
        const uint32_t bits = wi_lane_bits(is_turning(columns, first + i, withins + i));
        WIDE_UNROLL
        for (size_t k = 0; k < WIDE; k += LANES_PER_LISTING) {
            const uint32_t some = bits >> k & ((1U << LANES_PER_LISTING) - 1);
            uint64_t lanes;
            memcpy(&lanes, set_bits[some], sizeof lanes);
            lanes += (i + k) * in_each;
            memcpy(list->lanes + listed, &lanes, sizeof lanes);
            listed += bit_counts[some];
        }
    }
    for (size_t k = 0; k < WIDE && listed > 0; k++) {
        list->lanes[listed + k] = list->lanes[listed - 1];
    }
    list->count = listed;
}

/* From the `i`th on of the listed lanes, or with no list, of all. */
WIDE_INLINE wf load_listed(const float* column, const lane_list* list, size_t i) {
    if (list == NULL) {
        return wf_load(column + i);
    }
    const void* lanes[WIDE];
    WIDE_UNROLL
    for (size_t k = 0; k < WIDE; k++) {
        lanes[k] = column + list->lanes[i + k];
    }
    return wf_from_bits(wi_load_lanes(lanes));
}

/* Specialised on whether `list` and `sway` are NULL. */
WIDE_INLINE void slerp(const blwi_tween_columns* columns, size_t first, size_t count, const lane_list* list,
                       const int32_t* withins, const float* sway, blwi_tween_block* block) {
    _Alignas(64) float from_weights[BLWI_TWEEN_BLOCK];
    _Alignas(64) float to_weights[BLWI_TWEEN_BLOCK];
    _Alignas(64) float sums[BLWI_ROW_FLOATS][BLWI_TWEEN_BLOCK];
    for (size_t i = 0; i < count; i += WIDE) {
        const wi is_rotation =
            list != NULL ? wi_set(-1) : has_bit(wi_load(columns->form + first + i), BLWI_FORM_ROTATION);
        const wf arc = wf_keep(is_rotation, load_listed(columns->arc + first, list, i));
        const wf progress = load_listed(block->progress, list, i);
        wf_store(from_weights + i, sine_of_turns(wf_mul(wf_sub(wf_set(1.0f), progress), wf_abs(arc))));
        wf_store(to_weights + i, sine_of_turns(wf_mul(progress, arc)));
    }
    for (size_t i = 0; i < count; i += WIDE) {
        const wf swing_weight =
            sway != NULL ? sine_of_turns(wf_abs(load_listed(columns->arc + first, list, i))) : wf_zero();
        WIDE_UNROLL
        for (size_t k = 0; k < BLWI_ROW_FLOATS; k++) {
            wf sum = wf_mul_add(wf_load(from_weights + i), load_listed(columns->from[k] + first, list, i),
                                wf_mul(wf_load(to_weights + i), load_listed(columns->to[k] + first, list, i)));
            if (sway != NULL) {
                const wf swing = wf_mul(load_listed(columns->swing[k] + first, list, i), load_listed(sway, list, i));
                sum = wf_mul_add(swing_weight, swing, sum);
            }
            wf_store(sums[k] + i, wf_round_off(sum, ROTATION_GRAIN));
        }
    }
    for (size_t i = 0; i < count; i += WIDE) {
        wf rotation[BLWI_ROW_FLOATS];
        wf square = wf_set(0x1p-100f);
        WIDE_UNROLL
        for (size_t k = 0; k < BLWI_ROW_FLOATS; k++) {
            rotation[k] = wf_load(sums[k] + i);
            square = wf_mul_add(rotation[k], rotation[k], square);
        }
        const wf scale = wf_div(wf_set(1.0f), wf_sqrt(square));
        WIDE_UNROLL
        for (size_t k = 0; k < BLWI_ROW_FLOATS; k++) {
            rotation[k] = wf_mul(rotation[k], scale);
        }
        float* rows[WIDE];
        WIDE_UNROLL
        for (size_t k = 0; k < WIDE; k++) {
            rows[k] = block->values + (list != NULL ? list->lanes[i + k] : i + k) * BLWI_ROW_FLOATS;
        }
        const wi turns = list != NULL ? wi_set(-1) : is_turning(columns, first + i, withins + i);
        if (!wi_all(turns)) {
            wf others[BLWI_ROW_FLOATS];
            wf_load_rows((const float* const*)rows, others);
            WIDE_UNROLL
            for (size_t k = 0; k < BLWI_ROW_FLOATS; k++) {
                rotation[k] = wf_select(turns, rotation[k], others[k]);
            }
        }
        wf_store_rows(rows, rotation);
    }
}

/* The block is wide, and the rows of all its other lanes are there. `sway` is NULL if it has no motion. */
static void blend_rotations(const blwi_tween_columns* columns, size_t first, size_t count, const int32_t* withins,
                            const float* sway, blwi_tween_block* block) {
    if (sway != NULL) {
        slerp(columns, first, count, NULL, withins, sway, block);
        return;
    }
    if ((block->every_form & BLWI_FORM_ROTATION) == 0) {
        lane_list list;
        list_turning(columns, first, count, withins, &list);
        if (list.count * LANES_PER_GATHERED < count) {
            slerp(columns, first, list.count, &list, withins, NULL, block);
            return;
        }
    }
    slerp(columns, first, count, NULL, withins, NULL, block);
}

#endif
