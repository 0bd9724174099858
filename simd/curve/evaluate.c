/* The kernels that evaluate floats and ints from their rows. Each has a body over the number of terms, which its entry
 * makes a constant. */
#include "simd/curve/copy.h"
#include "simd/curve/find.h"
#include "simd/curve/polynomial.h"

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
    .rank_clips = rank_clips,
    .evaluate_singles = evaluate_singles,
    .evaluate_ints = evaluate_ints,
    .evaluate_group = evaluate_group,
    .evaluate_group_fields = evaluate_group_fields,
    .copy_rows = copy_rows,
    .scatter = scatter,
    .scatter_listed = scatter_listed,
    .unit_times = unit_times,
};
