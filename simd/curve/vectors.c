/* The kernels that evaluate vectors and rotations from their rows. A register holds whole values, so the terms need no
 * transposing. Short passes, each with several independent chains, keep the CPU from waiting on Horner's rule. */
#include "simd/curve/polynomial.h"
#include "simd/curve/quads.h"
#include "simd/wrap/kernels.h"

/* Each entity's fraction of its piece, and the offset of its row in bytes. */
typedef struct located_block {
    _Alignas(64) float fractions[BLWI_BLOCK];
    uint32_t offsets[BLWI_BLOCK];
} located_block;

WIDE_INLINE void locate(blwi_piece_block block, located_block* located) {
    const unsigned char* first = block.table->rows;
    const size_t unit = block.table->row_size >> block.table->row_shift;
    for (size_t i = 0; i < block.count; i += WIDE) {
        const float* rows[WIDE];
        point_at_rows(first, unit, block.pieces + i, rows);
        wf header[BLWI_QUAD];
        wf_load_rows(rows, header);
        wf_store(located->fractions + i, fraction(wi_load(block.times + i), header[0], header[1]));
        wi_store(located->offsets + i, wi_mul(wi_load(block.pieces + i), wi_set((int32_t)unit)));
    }
}

/* Two neighbouring terms of one chain's entities. */
WIDE_INLINE void load_terms(const unsigned char* lower, const uint32_t* offsets, size_t chain, wq terms[2]) {
    const float* rows[WIDE_QUADS];
    WIDE_UNROLL
    for (size_t row = 0; row < WIDE_QUADS; row++) {
        rows[row] = (const float*)(const void*)(lower + offsets[chain + row * WIDE_ROWS]);
    }
    wq_load_two_rows(rows, terms);
}

/* Horner's rule along the rows of WIDE entities. */
WIDE_INLINE void horner(const unsigned char* first_terms, const uint32_t* offsets, wf fractions, int terms,
                        wq sums[WIDE_ROWS]) {
    wq u[WIDE_ROWS];
    wf_spread(fractions, u);
    WIDE_UNROLL
    for (int k = terms - 2; k >= 0; k -= 2) {
        WIDE_UNROLL
        for (size_t chain = 0; chain < WIDE_ROWS; chain++) {
            wq pair[2];
            load_terms(first_terms + (size_t)k * BLWI_QUAD * sizeof(float), offsets, chain, pair);
            const wq upper = k == terms - 2 ? pair[1] : wq_mul_add(sums[chain], u[chain], pair[1]);
            sums[chain] = wq_in_order(wq_mul_add(upper, u[chain], pair[0]));
        }
    }
}

WIDE_INLINE const unsigned char* terms_of(const blwi_piece_table* table, size_t quad, int terms) {
    return wide_opaque(table->rows + first_term_of(quad, terms) * sizeof(float));
}

WIDE_INLINE void quads_of(const unsigned char* first_terms, const located_block* located, size_t count, int terms,
                          blwi_quad_output output) {
    for (size_t i = 0; i < count; i += WIDE) {
        wq values[WIDE_ROWS];
        horner(first_terms, located->offsets + i, wf_load(located->fractions + i), terms, values);
        store_quads(values, output, i);
    }
}

/* Each shape of output gets a loop of its own. */
WIDE_INLINE void vectors_of(blwi_piece_block block, const located_block* located, int terms, size_t quad,
                            blwi_quad_output output) {
    for (size_t done = 0; done < output.floats; done += BLWI_QUAD) {
        const unsigned char* first_terms = terms_of(block.table, quad + done / BLWI_QUAD, terms);
        char* to = output.data + done * sizeof(float);
        const size_t left = output.floats - done;
        if (left >= BLWI_QUAD) {
            quads_of(first_terms, located, block.count, terms, (blwi_quad_output){to, output.stride, BLWI_QUAD});
        } else if (left == 3 && output.stride == sizeof(float[3])) {
            quads_of(first_terms, located, block.count, terms, (blwi_quad_output){to, sizeof(float[3]), 3});
        } else if (left == 3) {
            quads_of(first_terms, located, block.count, terms, (blwi_quad_output){to, output.stride, 3});
        } else if (left == 2) {
            quads_of(first_terms, located, block.count, terms, (blwi_quad_output){to, output.stride, 2});
        } else {
            quads_of(first_terms, located, block.count, terms, (blwi_quad_output){to, output.stride, 1});
        }
    }
}

static void evaluate_vectors(const blwi_piece_block* block, size_t quad, const blwi_quad_output* output) {
    located_block located;
    locate(*block, &located);
    if (block->table->curved) {
        vectors_of(*block, &located, BLWI_CURVED_TERMS, quad, *output);
    } else {
        vectors_of(*block, &located, BLWI_STRAIGHT_TERMS, quad, *output);
    }
}

/* Gives the rows of a vector of entities together, and each entity's square length. */
WIDE_INLINE void blend_rotations(blwi_piece_block block, const located_block* located, int terms, wq* blends,
                                 float* squares) {
    const unsigned char* first_terms = terms_of(block.table, 0, terms);
    for (size_t i = 0; i < block.count; i += WIDE, blends += WIDE_ROWS) {
        wq values[WIDE_ROWS];
        horner(first_terms, located->offsets + i, wf_load(located->fractions + i), terms, values);
        wf q[BLWI_QUAD];
        wq_to_columns(values, q);
        wf_store(squares + i, square_length(q));
        WIDE_UNROLL
        for (size_t k = 0; k < WIDE_ROWS; k++) {
            blends[k] = values[k];
        }
    }
}

WIDE_COLD void normalise_degenerate(wq rows[WIDE_ROWS]) {
    wf q[BLWI_QUAD];
    wq_to_columns(rows, q);
    normalise(q);
    wq_from_columns(q, rows);
}

static void evaluate_rotations(const blwi_piece_block* block, const blwi_quad_output* output) {
    located_block located;
    locate(*block, &located);
    wq blends[BLWI_BLOCK / WIDE_QUADS];
    _Alignas(64) float squares[BLWI_BLOCK];
    if (block->table->curved) {
        blend_rotations(*block, &located, BLWI_CURVED_TERMS, blends, squares);
    } else {
        blend_rotations(*block, &located, BLWI_STRAIGHT_TERMS, blends, squares);
    }
    const size_t count = block->count;
    const blwi_quad_output to = {output->data, output->stride, BLWI_QUAD};
    for (size_t i = 0; i < count; i += WIDE) {
        wq* blend = blends + i / WIDE_QUADS;
        wf square = wf_load(squares + i);
        if (WIDE_RARELY(!wi_all(has_direction(square)))) {
            normalise_degenerate(blend);
            square = wf_set(1.0f);
        }
        wq values[WIDE_ROWS];
        wf_spread(unit_scale(square), values);
        WIDE_UNROLL
        for (size_t k = 0; k < WIDE_ROWS; k++) {
            values[k] = wq_mul(blend[k], values[k]);
        }
        store_quads(values, to, i);
    }
}

const blwi_curve_vector_kernels WIDE_NAME(blwi_curve_vector) = {
    .evaluate_vectors = evaluate_vectors,
    .evaluate_rotations = evaluate_rotations,
};
