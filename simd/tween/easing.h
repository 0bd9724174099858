/* Easing a block of lanes, each by its own polynomial pieces. */
#ifndef BLWI_SIMD_TWEEN_EASING_H
#define BLWI_SIMD_TWEEN_EASING_H

#include "simd/tween/kernels.h"
#include "simd/wide.h"

/* A lane this far into the piece that was guessed for it may belong to a later one. */
#define NEAR_PIECE_END 0.9999f

enum {
    PIECE_FLOATS = sizeof(blwi_tween_piece) / sizeof(float),
    SMALL_LOOKUP = 4,
    LARGE_LOOKUP = 8
};

/* A piece comes as two halves: its begin, its scale and two terms, and then the other four terms. */
WIDE_INLINE wf enter_piece(wf x, const wf head[4]) {
    return wf_mul(wf_sub(x, head[0]), head[1]);
}

WIDE_INLINE wf sum_terms(wf u, const wf head[4], const wf tail[4]) {
    const wf high = wf_mul_add(u, wf_mul_add(u, wf_mul_add(u, tail[3], tail[2]), tail[1]), tail[0]);
    return wf_round_off(wf_mul_add(u, wf_mul_add(u, high, head[3]), head[2]), BLWI_EASED_GRAIN);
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

/* For one piece, as a linear or a power easing has. */
WIDE_INLINE void ease_by_one_piece(const blwi_tween_piece* piece, const float* xs, size_t count, float* eased) {
    const float* terms = piece->terms;
    const wf head[4] = {wf_set(piece->begin), wf_set(piece->scale), wf_set(terms[0]), wf_set(terms[1])};
    const wf tail[4] = {wf_set(terms[2]), wf_set(terms[3]), wf_set(terms[4]), wf_set(terms[5])};
    for (size_t i = 0; i < count; i += WIDE) {
        wf_store(eased + i, sum_terms(enter_piece(wf_load(xs + i), head), head, tail));
    }
}

/* Gives each lane its cell's piece or the next, as a byte offset. */
WIDE_INLINE void guess_pieces(const blwi_tween_cell* cells, const uint32_t* forms, const float* xs, size_t count,
                              uint32_t* offsets) {
    for (size_t i = 0; i < count; i += WIDE) {
        const wi easing = wi_and(wi_load(forms + i), wi_set(BLWI_FORM_EASING));
        const wi cell = wf_truncate(wf_mul(wf_load(xs + i), wf_set(BLWI_TWEEN_CELLS)));
        _Static_assert(BLWI_TWEEN_CELLS == 1 << 7, "an easing's cells are found by a shift");
        wi_store(offsets + i, wi_add(wi_add(wi_shift_left(easing, 7), easing), cell));
    }
    for (size_t i = 0; i < count; i += WIDE) {
        const uint32_t* numbers = wide_opaque(offsets + i);
        uint64_t found[WIDE];
        WIDE_UNROLL
        for (size_t lane = 0; lane < WIDE; lane++) {
            memcpy(&found[lane], &cells[numbers[lane]], sizeof found[lane]);
        }
        const wd pairs = wd_load(found);
        const wi piece = wi_sub(wd_low(pairs), wf_less_equal(wf_from_bits(wd_high(pairs)), wf_load(xs + i)));
        _Static_assert(sizeof(blwi_tween_piece) == 1 << 5, "a piece is found by a shift");
        wi_store(offsets + i, wi_shift_left(piece, 5));
    }
}

WIDE_COLD void ease_by_search(const blwi_tween_easings* easings, const uint32_t* forms, const float* xs, float* eased) {
    for (size_t lane = 0; lane < WIDE; lane++) {
        const blwi_tween_piece* piece = blwi_tween_find_piece(easings, forms[lane] & BLWI_FORM_EASING, xs[lane]);
        const float u = (xs[lane] - piece->begin) * piece->scale;
        const float* terms = piece->terms;
        const float sum = terms[0] + u * (terms[1] + u * (terms[2] + u * (terms[3] + u * (terms[4] + u * terms[5]))));
        eased[lane] = blwi_round_off(sum, BLWI_EASED_GRAIN);
    }
}

WIDE_INLINE void ease_mixed(const blwi_tween_easings* easings, const uint32_t* forms, const float* xs, size_t count,
                            float* eased) {
    _Alignas(64) uint32_t offsets[BLWI_TWEEN_BLOCK];
    guess_pieces(easings->cells, forms, xs, count, offsets);
    const char* pieces = (const char*)easings->pieces;
    for (size_t i = 0; i < count; i += WIDE) {
        const float* first_halves[WIDE];
        const float* second_halves[WIDE];
        WIDE_UNROLL
        for (size_t lane = 0; lane < WIDE; lane++) {
            first_halves[lane] = (const float*)(pieces + offsets[i + lane]);
            second_halves[lane] = first_halves[lane] + 4;
        }
        wf head[4];
        wf tail[4];
        wf_load_rows(first_halves, head);
        wf_load_rows(second_halves, tail);
        const wf u = enter_piece(wf_load(xs + i), head);
        if (WIDE_RARELY(wi_any(wf_greater(u, wf_set(NEAR_PIECE_END))))) {
            ease_by_search(easings, forms + i, xs + i, eased + i);
        } else {
            wf_store(eased + i, sum_terms(u, head, tail));
        }
    }
}

WIDE_INLINE void ease(const blwi_tween_easings* easings, const uint32_t* forms, bool alike, const float* xs,
                      size_t count, float* eased) {
    const blwi_tween_cell* cells = easings->cells + (size_t)(forms[0] & BLWI_FORM_EASING) * (BLWI_TWEEN_CELLS + 1);
    const blwi_tween_piece* pieces = easings->pieces + cells[0].piece;
    const size_t piece_count = cells[BLWI_TWEEN_CELLS].piece - cells[0].piece + 1;
    if (alike && piece_count == 1) {
        ease_by_one_piece(pieces, xs, count, eased);
    } else if (!alike || piece_count > LARGE_LOOKUP || count < SMALL_LOOKUP) {
        ease_mixed(easings, forms, xs, count, eased);
    } else if (piece_count > SMALL_LOOKUP) {
        ease_alike(pieces, piece_count, LARGE_LOOKUP, xs, count, eased);
    } else {
        ease_alike(pieces, piece_count, SMALL_LOOKUP, xs, count, eased);
    }
}

#endif
