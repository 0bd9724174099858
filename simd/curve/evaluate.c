/* The kernels that evaluate pieces. Each has a body over the number of terms, which its entry makes a constant. */
#include "simd/curve/copy.h"
#include "simd/curve/find.h"
#include "simd/wide.h"

enum {
    MOST_WORDS = BLWI_ROW_HEADER + BLWI_CURVED_TERMS
};

WIDE_INLINE wf fraction(wi time, wf start, wf scale) {
    return wf_mul(wf_from_int(wi_sub(time, wf_bits(start))), scale);
}

/* `words` is a single row in each lane. */
WIDE_INLINE wf polynomial(const wf words[MOST_WORDS], int terms, wi time) {
    const wf u = fraction(time, words[0], words[1]);
    wf sum = words[BLWI_ROW_HEADER + terms - 1];
    WIDE_UNROLL
    for (int k = terms - 2; k >= 0; k--) {
        sum = wf_mul_add(sum, u, words[BLWI_ROW_HEADER + k]);
    }
    return sum;
}

/* `unit` is the table's row_size >> row_shift. */
WIDE_INLINE void point_at_rows(const unsigned char* first, size_t unit, const uint32_t* pieces,
                               const float* rows[WIDE]) {
    WIDE_UNROLL
    for (int lane = 0; lane < WIDE; lane++) {
        rows[lane] = (const float*)(const void*)(first + pieces[lane] * unit);
    }
}

WIDE_INLINE void load_quad_at(const float* const rows[WIDE], size_t word, wf columns[BLWI_QUAD]) {
    const float* moved[WIDE];
    WIDE_UNROLL
    for (int lane = 0; lane < WIDE; lane++) {
        moved[lane] = rows[lane] + word;
    }
    wf_load_rows(moved, columns);
}

WIDE_INLINE wf evaluate_rows(const float* const rows[WIDE], int terms, wi time) {
    wf words[MOST_WORDS];
    load_quad_at(rows, 0, words);
    if (terms == BLWI_CURVED_TERMS) {
        load_quad_at(rows, BLWI_QUAD, words + BLWI_QUAD);
    }
    return polynomial(words, terms, time);
}

WIDE_INLINE void few_of(const blwi_piece_table* table, const blwi_piece_run* run, int terms, size_t size,
                        const uint32_t* times, size_t count, float* values) {
    const size_t row_words = BLWI_ROW_HEADER + (size_t)terms;
    const float* rows = (const float*)(const void*)table->rows + run->first_piece * row_words;
    const wf_lookup head = wf_lookup_open(rows, row_words, run->piece_count, size);
    const wf_lookup tail = wf_lookup_open(rows + row_words - BLWI_QUAD, row_words, run->piece_count, size);
    wi last_before[BLWI_FEW_PIECES];
    WIDE_UNROLL
    for (size_t k = 1; k < size; k++) {
        last_before[k] = wi_set(k < run->piece_count ? (int32_t)table->starts[run->first_piece + k] - 1 : INT32_MAX);
    }
    for (size_t i = 0; i < count; i += WIDE) {
        const wi time = wi_load(times + i);
        wi piece = wi_set(0);
        WIDE_UNROLL
        for (size_t k = 1; k < size; k++) {
            piece = wi_sub(piece, wi_greater(time, last_before[k]));
        }
        wf words[MOST_WORDS];
        wf_lookup_pick(&head, size, piece, words);
        if (terms == BLWI_CURVED_TERMS) {
            wf_lookup_pick(&tail, size, piece, words + BLWI_QUAD);
        }
        wf_store(values + i, polynomial(words, terms, time));
    }
}

static void sample_few(const blwi_piece_table* table, const blwi_piece_run* run, const uint32_t* times, size_t count,
                       float* values) {
    if (table->curved && run->piece_count <= 4) {
        few_of(table, run, BLWI_CURVED_TERMS, 4, times, count, values);
    } else if (table->curved) {
        few_of(table, run, BLWI_CURVED_TERMS, BLWI_FEW_PIECES, times, count, values);
    } else if (run->piece_count <= 4) {
        few_of(table, run, BLWI_STRAIGHT_TERMS, 4, times, count, values);
    } else {
        few_of(table, run, BLWI_STRAIGHT_TERMS, BLWI_FEW_PIECES, times, count, values);
    }
}

WIDE_INLINE void singles_of(blwi_piece_block block, int terms, float* values) {
    const unsigned char* first = block.table->rows;
    for (size_t i = 0; i < block.count; i += WIDE) {
        const float* rows[WIDE];
        point_at_rows(first, 1, block.pieces + i, rows);
        wf_store(values + i, evaluate_rows(rows, terms, wi_load(block.times + i)));
    }
}

static void evaluate_singles(const blwi_piece_block* block, float* values) {
    if (block->table->curved) {
        singles_of(*block, BLWI_CURVED_TERMS, values);
    } else {
        singles_of(*block, BLWI_STRAIGHT_TERMS, values);
    }
}

WIDE_INLINE void ints_of(blwi_piece_block block, int terms, int32_t* values) {
    const unsigned char* first = block.table->rows;
    const size_t base_word = BLWI_ROW_HEADER + (size_t)terms;
    for (size_t i = 0; i < block.count; i += WIDE) {
        const float* rows[WIDE];
        point_at_rows(first, base_word + 1, block.pieces + i, rows);
        const void* bases[WIDE];
        WIDE_UNROLL
        for (int lane = 0; lane < WIDE; lane++) {
            bases[lane] = rows[lane] + base_word;
        }
        const wf offset = evaluate_rows(rows, terms, wi_load(block.times + i));
        /* Just under a half, since the sum rounds a true half up anyway. */
        const wf half_outward = wf_flip_sign(wf_set(0x1.fffffep-2f), wf_sign_bit(offset));
        wi_store(values + i, wi_add(wi_load_lanes(bases), wf_to_int(wf_add(offset, half_outward))));
    }
}

static void evaluate_ints(const blwi_piece_block* block, int32_t* values) {
    if (block->table->curved) {
        ints_of(*block, BLWI_CURVED_TERMS, values);
    } else {
        ints_of(*block, BLWI_STRAIGHT_TERMS, values);
    }
}

/* Horner's rule along the rows of WIDE_QUADS entities. */
WIDE_INLINE wq blend_quads(const float* const rows[WIDE_QUADS], size_t first_word, int terms, wq u) {
    wq sum = u;
    WIDE_UNROLL
    for (int k = terms - 1; k >= 0; k--) {
        const float* term[WIDE_QUADS];
        WIDE_UNROLL
        for (int row = 0; row < WIDE_QUADS; row++) {
            term[row] = rows[row] + first_word + (size_t)k * BLWI_QUAD;
        }
        sum = k == terms - 1 ? wq_load_rows(term) : wq_mul_add(sum, u, wq_load_rows(term));
    }
    return sum;
}

WIDE_INLINE void quads_of(blwi_piece_block block, int terms, size_t quad, float* values) {
    const unsigned char* first = block.table->rows;
    const size_t unit = block.table->row_size >> block.table->row_shift;
    const size_t first_word = BLWI_QUAD + quad * (size_t)terms * BLWI_QUAD;
    for (size_t i = 0; i < block.count; i += WIDE) {
        const float* rows[WIDE];
        point_at_rows(first, unit, block.pieces + i, rows);
        wf header[BLWI_QUAD];
        wf_load_rows(rows, header);
        float u[WIDE];
        wf_store(u, fraction(wi_load(block.times + i), header[0], header[1]));
        WIDE_UNROLL
        for (size_t lane = 0; lane < WIDE; lane += WIDE_QUADS) {
            wq_store(values + (i + lane) * BLWI_QUAD, blend_quads(rows + lane, first_word, terms, wq_spread(u + lane)));
        }
    }
}

static void evaluate_quads(const blwi_piece_block* block, size_t quad, float* values) {
    if (block->table->curved) {
        quads_of(*block, BLWI_CURVED_TERMS, quad, values);
    } else {
        quads_of(*block, BLWI_STRAIGHT_TERMS, quad, values);
    }
}

/* A rotation that is unit length already keeps its bits, so a key comes back as it was stored. One that a Hermite
 * curve takes through zero becomes the identity. */
WIDE_INLINE void normalise(wf q[BLWI_QUAD]) {
    const wf one = wf_set(1.0f);
    const wf square = wf_add(wf_mul_add(q[0], q[0], wf_mul(q[1], q[1])), wf_mul_add(q[2], q[2], wf_mul(q[3], q[3])));
    const wi is_unit = wf_less(wf_abs(wf_sub(square, one)), wf_set(1e-6f));
    const wi has_direction = wi_and(wf_greater(square, wf_set(1e-24f)), wf_is_finite(square));
    const wf scale = wf_select(is_unit, one, wf_div(one, wf_sqrt(wf_select(has_direction, square, one))));
    WIDE_UNROLL
    for (int k = 0; k < BLWI_QUAD; k++) {
        q[k] = wf_select(has_direction, wf_mul(q[k], scale), k == 3 ? one : wf_zero());
    }
}

static void evaluate_rotations(const blwi_piece_block* block, float* values) {
    evaluate_quads(block, 0, values);
    const size_t count = block->count;
    for (size_t i = 0; i < count; i += WIDE) {
        float* rows[WIDE];
        WIDE_UNROLL
        for (size_t lane = 0; lane < WIDE; lane++) {
            rows[lane] = values + (i + lane) * BLWI_QUAD;
        }
        wf q[BLWI_QUAD];
        wf_load_rows((const float* const*)rows, q);
        normalise(q);
        wf_store_rows(rows, q);
    }
}

/* Here a lane is a track: WIDE of a group's, from `track` on, for one entity. */
WIDE_INLINE wf evaluate_tracks(const float* row, size_t track, int terms, uint32_t time) {
    wf words[MOST_WORDS];
    WIDE_UNROLL
    for (size_t word = 0; word < BLWI_ROW_HEADER + (size_t)terms; word++) {
        words[word] = wf_load(row + word * BLWI_GROUP_TRACKS + track);
    }
    return polynomial(words, terms, wi_set((int32_t)time));
}

/* A square of entities and tracks is transposed, so that each track's values lie together. */
WIDE_INLINE void group_of(blwi_piece_block block, int terms, float* const values[BLWI_GROUP_TRACKS]) {
    const unsigned char* first = block.table->rows;
    for (size_t i = 0; i < block.count; i += WIDE) {
        const float* rows[WIDE];
        point_at_rows(first, 1, block.pieces + i, rows);
        WIDE_UNROLL
        for (size_t track = 0; track < BLWI_GROUP_TRACKS; track += WIDE) {
            wf square[WIDE];
            WIDE_UNROLL
            for (size_t lane = 0; lane < WIDE; lane++) {
                square[lane] = evaluate_tracks(rows[lane], track, terms, block.times[i + lane]);
            }
            wf_transpose(square);
            WIDE_UNROLL
            for (size_t lane = 0; lane < WIDE; lane++) {
                wf_store(values[track + lane] + i, square[lane]);
            }
        }
    }
}

static void evaluate_group(const blwi_piece_block* block, float* const values[BLWI_GROUP_TRACKS]) {
    if (block->table->curved) {
        group_of(*block, BLWI_CURVED_TERMS, values);
    } else {
        group_of(*block, BLWI_STRAIGHT_TERMS, values);
    }
}

WIDE_INLINE void group_fields_of(blwi_piece_block block, int terms, const blwi_group_field* fields,
                                 size_t field_count) {
    const unsigned char* first = block.table->rows;
    for (size_t i = 0; i < block.count; i += BLWI_PADDED_LANES) {
        _Alignas(32) float values[BLWI_PADDED_LANES][BLWI_GROUP_TRACKS];
        WIDE_UNROLL
        for (size_t entity = 0; entity < BLWI_PADDED_LANES; entity++) {
            const float* row = (const float*)(const void*)(first + block.pieces[i + entity]);
            for (size_t track = 0; track < BLWI_GROUP_TRACKS; track += WIDE) {
                wf_store(values[entity] + track, evaluate_tracks(row, track, terms, block.times[i + entity]));
            }
        }
        const size_t count = block.count - i < BLWI_PADDED_LANES ? block.count - i : BLWI_PADDED_LANES;
        for (const blwi_group_field* field = fields; field < fields + field_count; field++) {
            const char* from = (const char*)values + field->lane * sizeof(float);
            char* to = field->data + i * field->stride;
            if (count == BLWI_PADDED_LANES) {
                copy_sized(from, sizeof values[0], NULL, sizeof(float), BLWI_PADDED_LANES, to, field->stride);
            } else {
                copy_sized(from, sizeof values[0], NULL, sizeof(float), count, to, field->stride);
            }
        }
    }
}

static void evaluate_group_fields(const blwi_piece_block* block, const blwi_group_field* fields, size_t field_count) {
    if (block->table->curved) {
        group_fields_of(*block, BLWI_CURVED_TERMS, fields, field_count);
    } else {
        group_fields_of(*block, BLWI_STRAIGHT_TERMS, fields, field_count);
    }
}

static void unit_times(const float* fractions, size_t count, uint32_t* times) {
    for (size_t i = 0; i < count; i += WIDE) {
        const wf x = wf_clamp(wf_load(fractions + i), wf_zero(), wf_set(1.0f));
        /* Only 0 itself is time 0, where a curve may jump. */
        const wi least = wi_and(wf_greater(x, wf_set(0x1p-126f)), wi_set(1));
        wi_store(times + i, wi_max(wf_truncate(wf_mul(x, wf_set((float)(1 << BLWI_UNIT_SHIFT)))), least));
    }
}

const blwi_curve_kernels WIDE_NAME(blwi_curve) = {
    .find_in_run = find_in_run,
    .find_in_runs = find_in_runs,
    .sample_few = sample_few,
    .evaluate_singles = evaluate_singles,
    .evaluate_ints = evaluate_ints,
    .evaluate_quads = evaluate_quads,
    .evaluate_rotations = evaluate_rotations,
    .evaluate_group = evaluate_group,
    .evaluate_group_fields = evaluate_group_fields,
    .copy_rows = copy_rows,
    .scatter = scatter,
    .unit_times = unit_times,
};
