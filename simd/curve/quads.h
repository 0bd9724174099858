/* The last steps for values of up to four floats: normalising rotations, and storing each entity's row. */
#ifndef BLWI_SIMD_CURVE_QUADS_H
#define BLWI_SIMD_CURVE_QUADS_H

#include "simd/curve/kernels.h"
#include "simd/wide.h"

/* The word of a row at which the terms of its `quad`th four components begin. */
WIDE_INLINE size_t first_term_of(size_t quad, int terms) {
    return BLWI_QUAD + quad * (size_t)terms * BLWI_QUAD;
}

/* In the order of the lanes, so that each store may spill over into the next lane's place. */
WIDE_INLINE void store_lanes(const wq rows[WIDE_ROWS], char* to, size_t stride, size_t floats, size_t last_floats) {
    WIDE_UNROLL
    for (size_t lane = 0; lane < WIDE; lane++) {
        wq_store_row(to + lane * stride, rows[lane % WIDE_ROWS], lane / WIDE_ROWS,
                     lane + 1 < WIDE ? floats : last_floats);
    }
}

/* Stores entities `first` onwards. Every call in a loop takes the same branch. */
WIDE_INLINE void store_quads(const wq rows[WIDE_ROWS], blwi_quad_output output, size_t first) {
    char* to = (char*)wide_opaque(output.data + first * output.stride);
    if (output.floats == 3 && output.stride == 3 * sizeof(float)) {
        store_lanes(rows, to, 3 * sizeof(float), BLWI_QUAD, 3);
    } else if (output.floats == BLWI_QUAD && output.stride == BLWI_QUAD * sizeof(float)) {
        store_lanes(rows, to, BLWI_QUAD * sizeof(float), BLWI_QUAD, BLWI_QUAD);
    } else if (output.floats == BLWI_QUAD) {
        store_lanes(rows, to, output.stride, BLWI_QUAD, BLWI_QUAD);
    } else if (output.floats == 3) {
        store_lanes(rows, to, output.stride, 3, 3);
    } else if (output.floats == 2) {
        store_lanes(rows, to, output.stride, 2, 2);
    } else {
        store_lanes(rows, to, output.stride, 1, 1);
    }
}

WIDE_INLINE wf square_length(const wf q[BLWI_QUAD]) {
    return wf_add(wf_mul_add(q[0], q[0], wf_mul(q[1], q[1])), wf_mul_add(q[2], q[2], wf_mul(q[3], q[3])));
}

WIDE_INLINE wi has_direction(wf square) {
    return wi_and(wf_greater(square, wf_set(1e-24f)), wf_is_finite(square));
}

/* A rotation that is unit length already keeps its bits, so a key comes back as it was stored. */
WIDE_INLINE wf unit_scale(wf square) {
    const wf one = wf_set(1.0f);
    return wf_select(wf_less(wf_abs(wf_sub(square, one)), wf_set(1e-6f)), one, wf_div(one, wf_sqrt(square)));
}

/* A rotation that a Hermite curve takes through zero becomes the identity. */
WIDE_INLINE void normalise(wf q[BLWI_QUAD]) {
    const wf square = square_length(q);
    const wi is_rotation = has_direction(square);
    const wf scale = unit_scale(wf_select(is_rotation, square, wf_set(1.0f)));
    WIDE_UNROLL
    for (int k = 0; k < BLWI_QUAD; k++) {
        q[k] = wf_select(is_rotation, wf_mul(q[k], scale), wf_set(k == 3 ? 1.0f : 0.0f));
    }
}

#endif
