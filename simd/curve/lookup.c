/* The kernels for a run of so few pieces that a lookup holds them all. Each lane is an entity, which finds its piece
 * by comparing, and picks that piece's words by permuting. */
#include "simd/curve/polynomial.h"
#include "simd/curve/quads.h"
#include "simd/wrap/kernels.h"

#if WIDE_LOOKUP_ROWS > 8

/* A binary search with one permute a level: the times that a level compares with share one or two registers. Its long
 * chain is a pass of its own, in which several overlap. */
enum {
    MOST_LEVELS = 6
};
_Static_assert(1 << MOST_LEVELS == WIDE_LOOKUP_ROWS, "the levels of a full lookup");

typedef struct search {
    _Alignas(64) uint32_t pieces[BLWI_BLOCK];
} search;

WIDE_INLINE void search_open(search* found, const blwi_run_block* block, size_t size) {
    const int levels = MOST_LEVELS - (size <= WIDE_LOOKUP_ROWS / 2) - (size <= WIDE_LOOKUP_ROWS / 4);
    const size_t leaves = (size_t)1 << levels;
    const uint32_t* starts = block->table->starts + block->run->first_piece;
    const size_t piece_count = block->run->piece_count;
    wf sorted[WIDE_LOOKUP_ROWS / WIDE];
    WIDE_UNROLL
    for (size_t k = 0; k < leaves; k += WIDE) {
        const size_t skipped = k < piece_count ? k : piece_count;
        sorted[k / WIDE] =
            wf_from_bits(wi_sub(wi_load_some(starts + skipped, piece_count - skipped, INT32_MIN), wi_set(1)));
    }
    wf middles[MOST_LEVELS][2];
    WIDE_UNROLL
    for (int level = 0; level < levels; level++) {
        WIDE_UNROLL
        for (int half = 0; half < 2; half++) {
            const wi odd = wi_add(wi_shift_left(wi_lane_numbers(), 1), wi_set(2 * half * WIDE + 1));
            middles[level][half] = wf_pick(sorted, leaves, wi_shift_left(odd, levels - 1 - level));
        }
    }
    const uint32_t* times = block->times;
    const size_t count = block->count;
    for (size_t i = 0; i < count; i += WIDE) {
        const wi time = wi_load(times + i);
        wi node = wi_set(0);
        WIDE_UNROLL
        for (int level = 0; level < levels; level++) {
            node = wi_increment_if_greater(wi_add(node, node), time,
                                           wf_bits(wf_pick(middles[level], (size_t)1 << level, node)));
        }
        wi_store(found->pieces + i, node);
    }
}

WIDE_INLINE wi search_piece(const search* found, size_t size, size_t i, wi time) {
    (void)size;
    (void)time;
    return wi_load(found->pieces + i);
}

#else

/* Among so few, it is quickest to count the pieces that have started. */
typedef struct search {
    wi last_before[WIDE_LOOKUP_ROWS];
} search;

WIDE_INLINE void search_open(search* found, const blwi_run_block* block, size_t size) {
    const uint32_t* starts = block->table->starts + block->run->first_piece;
    WIDE_UNROLL
    for (size_t k = 1; k < size; k++) {
        found->last_before[k] = wi_set(k < block->run->piece_count ? (int32_t)starts[k] - 1 : INT32_MAX);
    }
}

WIDE_INLINE wi search_piece(const search* found, size_t size, size_t i, wi time) {
    (void)i;
    wi piece = wi_set(0);
    WIDE_UNROLL
    for (size_t k = 1; k < size; k++) {
        piece = wi_sub(piece, wi_greater(time, found->last_before[k]));
    }
    return piece;
}

#endif

/* The four words from `word` on, of each of the run's rows. */
WIDE_INLINE wf_lookup open_words(const blwi_run_block* block, size_t row_words, size_t word, size_t size) {
    const float* rows = (const float*)(const void*)block->table->rows + block->run->first_piece * row_words;
    return wf_lookup_open(rows + word, row_words, block->run->piece_count, size);
}

WIDE_INLINE void floats_of(blwi_run_block block, int terms, size_t size, float* values) {
    const size_t row_words = BLWI_ROW_HEADER + (size_t)terms;
    const wf_lookup head = open_words(&block, row_words, 0, size);
    const wf_lookup tail = open_words(&block, row_words, row_words - BLWI_QUAD, size);
    search found;
    search_open(&found, &block, size);
    for (size_t i = 0; i < block.count; i += WIDE) {
        const wi time = wi_load(block.times + i);
        const wi piece = search_piece(&found, size, i, time);
        wf words[MOST_WORDS];
        wf_lookup_pick(&head, size, piece, words);
        if (terms == BLWI_CURVED_TERMS) {
            wf_lookup_pick(&tail, size, piece, words + BLWI_QUAD);
        }
        wf_store(values + i, polynomial(words, terms, time));
    }
}

WIDE_INLINE wf component_of(const wf_lookup* lookups, int terms, size_t size, wi piece, size_t component, wf u) {
    wf sum = u;
    WIDE_UNROLL
    for (int k = terms - 1; k >= 0; k--) {
        wf term[BLWI_QUAD];
        wf_lookup_pick(&lookups[k], size, piece, term);
        sum = k == terms - 1 ? term[component] : wf_mul_add(sum, u, term[component]);
    }
    return sum;
}

WIDE_INLINE void store_columns(const wf columns[BLWI_QUAD], blwi_quad_output output, size_t first) {
#if WIDE_LOOKUP_ROWS > 8
    if (output.floats < BLWI_QUAD && output.stride == output.floats * sizeof(float)) {
        float* to = (float*)(void*)(output.data + first * output.stride);
        output.floats == 3 ? wf_store_interleaved(to, columns, 3) : wf_store_interleaved(to, columns, 2);
        return;
    }
#endif
    wq values[WIDE_ROWS];
    wq_from_columns(columns, values);
    store_quads(values, output, first);
}

WIDE_INLINE void quads_of(blwi_run_block block, int terms, size_t size, bool is_rotation, blwi_quad_output output) {
    const size_t row_words = first_term_of(1, terms);
    wf_lookup lookups[1 + BLWI_CURVED_TERMS]; /* The header, and each term. */
    for (size_t k = 0; k <= (size_t)terms; k++) {
        lookups[k] = open_words(&block, row_words, k * BLWI_QUAD, size);
    }
    search found;
    search_open(&found, &block, size);
    for (size_t i = 0; i < block.count; i += WIDE) {
        const wi time = wi_load(block.times + i);
        const wi piece = search_piece(&found, size, i, time);
        wf header[BLWI_QUAD];
        wf_lookup_pick(lookups, size, piece, header);
        const wf u = fraction(time, header[0], header[1]);
        wf columns[BLWI_QUAD];
        WIDE_UNROLL
        for (size_t k = 0; k < BLWI_QUAD; k++) {
            columns[k] = k < 2 || k < output.floats ? component_of(lookups + 1, terms, size, piece, k, u) : u;
        }
        if (is_rotation) {
            normalise(columns);
        }
        store_columns(columns, output, i);
    }
}

/* Runs a body with constant terms, and the least constant size that holds the run. */
#define WITH_TERMS(body, block, ...)                                         \
    ((block)->table->curved ? body(*(block), BLWI_CURVED_TERMS, __VA_ARGS__) \
                            : body(*(block), BLWI_STRAIGHT_TERMS, __VA_ARGS__))

static void sample_floats(const blwi_run_block* block, float* values) {
    const size_t pieces = block->run->piece_count;
    if (pieces <= WIDE_LOOKUP_STEP) {
        WITH_TERMS(floats_of, block, WIDE_LOOKUP_STEP, values);
#if WIDE_LOOKUP_ROWS > 8
    } else if (pieces <= 32) {
        WITH_TERMS(floats_of, block, 32, values);
    } else if (pieces <= 48) {
        WITH_TERMS(floats_of, block, 48, values);
#endif
    } else {
        WITH_TERMS(floats_of, block, WIDE_LOOKUP_ROWS, values);
    }
}

static void sample_quads(const blwi_run_block* block, bool is_rotation, const blwi_quad_output* output) {
    const size_t pieces = block->run->piece_count;
    if (pieces <= WIDE_LOOKUP_STEP) {
        WITH_TERMS(quads_of, block, WIDE_LOOKUP_STEP, is_rotation, *output);
#if WIDE_LOOKUP_ROWS > 8
    } else if (pieces <= 32) {
        WITH_TERMS(quads_of, block, 32, is_rotation, *output);
    } else if (pieces <= 48) {
        WITH_TERMS(quads_of, block, 48, is_rotation, *output);
#endif
    } else {
        WITH_TERMS(quads_of, block, WIDE_LOOKUP_ROWS, is_rotation, *output);
    }
}

const blwi_curve_lookup_kernels WIDE_NAME(blwi_curve_lookup) = {
    .most_pieces = WIDE_LOOKUP_ROWS,
    .sample_floats = sample_floats,
    .sample_quads = WIDE_LOOKUP_PERMUTES ? sample_quads : NULL,
};
