/* Each kernel is cut into short passes over its block. One long pass would wait on its chain of dependent loads. */
#include "simd/sprite/kernels.h"
#include "simd/wide.h"
#include "simd/wrap/steps.h"

/* An animator's fourth word. */
enum {
    CLIP_MASK = 0xFFFF,
    PLAYING_BIT = 1 << 16,
    FINISHED_BIT = 1 << 24
};

/* Each is the logarithm of a size. */
enum {
    CELL_SHIFT = 4,
    ADVANCE_ROW_SHIFT = 4,
    LOCATE_ROW_SHIFT = 5
};

_Static_assert(sizeof(blwi_sprite_cell) == 1 << CELL_SHIFT && sizeof(blwi_advance_row) == 1 << ADVANCE_ROW_SHIFT &&
                   sizeof(blwi_locate_row) == 1 << LOCATE_ROW_SHIFT,
               "the shifts");

enum {
    LOOKUP_ROWS = 8 /* The rows of so few clips stay in registers. */
};

/* Added to a float within +-2^22, this rounds it to a whole one, which then stands in the sum's low bits. */
#define WF_WHOLE 0x1.8p23f

typedef struct animator_lanes {
    wi position; /* The low word. */
    wi move;
    wi variant;
} animator_lanes;

typedef struct animator_columns {
    _Alignas(64) int32_t positions[BLWI_BLOCK];
    int32_t moves[BLWI_BLOCK];
    uint32_t variants[BLWI_BLOCK]; /* As offsets in bytes, unless the rows are in a lookup. */
} animator_columns;

typedef struct row_lanes {
    wi period, last, first_cell, shift;
} row_lanes;

/* The four words at each lane's offset. */
WIDE_INLINE void load_words(const void* rows, const uint32_t* offsets, wi words[4]) {
    const float* lanes[WIDE];
    WIDE_UNROLL
    for (size_t lane = 0; lane < WIDE; lane++) {
        lanes[lane] = (const void*)((const char*)rows + offsets[lane]);
    }
    wf columns[4];
    wf_load_rows(lanes, columns);
    WIDE_UNROLL
    for (size_t i = 0; i < 4; i++) {
        words[i] = wf_bits(columns[i]);
    }
}

WIDE_INLINE void load_pairs(const void* rows, const uint32_t* offsets, wd* first, wd* second) {
    const void* lanes[WIDE];
    WIDE_UNROLL
    for (size_t lane = 0; lane < WIDE; lane++) {
        lanes[lane] = (const char*)rows + offsets[lane];
    }
    wd_load_pairs(lanes, first, second);
}

WIDE_INLINE void store_lanes(char* to, size_t stride, const void* words) {
    WIDE_UNROLL
    for (size_t lane = 0; lane < WIDE; lane++) {
        memcpy(to + lane * stride, (const uint32_t*)words + lane, sizeof(uint32_t));
    }
}

WIDE_INLINE wi cell_at(wi time, wi first_cell, wi shift) {
    return wi_shift_left(wi_add(first_cell, wi_shift_right_each(time, shift)), CELL_SHIFT);
}

/* An animator that does not fit in 32-bit lanes, or is both playing and finished, gets the unserved last variant. */
WIDE_INLINE animator_lanes read_animators(const blwi_advance_job* job, const char* animators) {
    const float* lanes[WIDE];
    WIDE_UNROLL
    for (size_t lane = 0; lane < WIDE; lane++) {
        lanes[lane] = (const void*)(animators + lane * job->stride);
    }
    wf words[4];
    wf_load_rows(lanes, words);
    const wi state = wf_bits(words[3]);
    const wi last_variant = wi_set((int32_t)job->last_variant);
    const wi high_bits = wi_or(wi_and(wf_bits(words[0]), wi_set(-BLWI_SPRITE_LONGEST)), wf_bits(words[1]));
    const wi excess = wi_or(high_bits, wi_greater(state, wi_set(FINISHED_BIT | CLIP_MASK)));
    animator_lanes read = {wf_bits(words[0]), wi_set(job->usual_move),
                           wi_min(wi_and(state, wi_set(CLIP_MASK)), last_variant)};
    const wi other_speed = wi_xor(wf_bits(words[2]), wf_bits(wf_set(job->usual_speed)));
    if (WIDE_RARELY(!wi_all(wi_equal(wi_or(excess, other_speed), wi_set(0))))) {
        const wi fits = wi_and(wi_equal(excess, wi_set(0)), wf_less(wf_abs(words[2]), wf_set(job->fastest)));
        read.variant = wi_select(fits, read.variant, last_variant);
        read.move = wd_low(wd_add(wd_mul(wd_from_float(words[2]), wd_set(job->step)), wd_set(WD_WHOLE)));
    }
    read.move = wi_and_not(read.move, wi_equal(wi_and(state, wi_set(PLAYING_BIT)), wi_set(0)));
    return read;
}

/* The last variant may be LOOKUP_ROWS, which gets a wrong row. */
WIDE_INLINE row_lanes pick_rows(const wf_lookup* lookup, wi variant) {
    wf row[4];
    wf_lookup_pick(lookup, LOOKUP_ROWS, wi_and(variant, wi_set(LOOKUP_ROWS - 1)), row);
    return (row_lanes){wf_bits(row[0]), wf_bits(row[1]), wf_bits(row[2]), wf_bits(row[3])};
}

WIDE_INLINE row_lanes load_rows(const blwi_advance_row* rows, const uint32_t* offsets) {
    wi row[4];
    load_words(rows, offsets, row);
    return (row_lanes){row[0], row[1], row[2], row[3]};
}

/* A float's quotient is off by less than one, so the signed remainder lies within a period of 0. */
WIDE_INLINE wi wrap_narrow(wi position, wi period) {
    const wf quotient = wf_add(wf_div(wf_from_int(position), wf_from_int(period)), wf_set(WF_WHOLE));
    const wi cycles = wi_sub(wf_bits(quotient), wf_bits(wf_set(WF_WHOLE)));
    return wrap_loop(wi_sub(position, wi_mul(cycles, period)), period);
}

/* An animator that stands still may do so on either end. One that moves must stay clear of both. */
WIDE_INLINE wi meets_an_end(animator_lanes from, wi to, wi last) {
    const wi still = wi_equal(from.move, wi_set(0));
    return wi_or(wi_greater(wi_max(from.position, to), wi_sub(last, still)), wi_greater(wi_add(wi_set(1), still), to));
}

WIDE_INLINE void move_animators(const blwi_advance_job* job, bool are_few, animator_columns* columns,
                                blwi_sprite_block* block) {
    const blwi_advance_job in = *job;
    const wf_lookup lookup = wf_lookup_open((const void*)in.rows, 4, in.last_variant + 1, LOOKUP_ROWS);
    const size_t count = block->count;
    for (size_t i = 0; i < count; i += WIDE) {
        const animator_lanes from = {wi_load(columns->positions + i), wi_load(columns->moves + i),
                                     wi_load(columns->variants + i)};
        const row_lanes row = are_few ? pick_rows(&lookup, from.variant) : load_rows(in.rows, columns->variants + i);
        const wi to = wi_add(from.position, from.move);
        const wi past_lookup = are_few ? wi_equal(from.variant, wi_set(LOOKUP_ROWS)) : wi_set(0);
        const wi unserved = wi_or(meets_an_end(from, to, row.last), past_lookup);
        const wi endless = wi_equal(row.last, wi_set(BLWI_SPRITE_ENDLESS));
        const wi shown = wi_min(to, row.last);
        const wi past_first_cycle = wi_sub(shown, row.period);
        if (WIDE_RARELY(!wi_all(wi_and_not(wi_greater(row.period, past_first_cycle), unserved)))) {
            const wi time = wrap_narrow(shown, row.period);
            wi_store(columns->positions + i, wi_select(unserved, from.position, wi_select(endless, time, to)));
            wi_store(block->times + i, wi_or(time, unserved));
            wi_store(block->cells + i, wi_and_not(cell_at(time, row.first_cell, row.shift), unserved));
        } else {
            const wi time = wrap_loop(past_first_cycle, row.period);
            wi_store(columns->positions + i, wi_select(endless, time, to));
            wi_store(block->times + i, time);
            wi_store(block->cells + i, cell_at(time, row.first_cell, row.shift));
        }
    }
}

WIDE_INLINE void advance_all(const blwi_advance_job* job, bool are_few, blwi_sprite_block* block) {
    const blwi_advance_job in = *job;
    const size_t count = block->count;
    animator_columns columns;
    for (size_t i = 0; i < count; i += WIDE) {
        const animator_lanes read = read_animators(&in, (const char*)in.animators + i * in.stride);
        wi_store(columns.positions + i, read.position);
        wi_store(columns.moves + i, read.move);
        wi_store(columns.variants + i, are_few ? read.variant : wi_shift_left(read.variant, ADVANCE_ROW_SHIFT));
    }
    move_animators(job, are_few, &columns, block);
    for (size_t i = 0; i < count; i += WIDE) {
        store_lanes((char*)in.animators + i * in.stride, in.stride, columns.positions + i);
    }
}

static void advance(const blwi_advance_job* job, blwi_sprite_block* block) {
    if (job->last_variant <= LOOKUP_ROWS) {
        advance_all(job, true, block);
    } else {
        advance_all(job, false, block);
    }
}

WIDE_INLINE wd clamp_position(wd position, const void* bounds, const uint32_t* offsets) {
    wd earliest;
    wd latest;
    load_pairs(bounds, offsets, &earliest, &latest);
    return wd_min(wd_max(position, earliest), latest);
}

/* Gives the lanes in which some time was out of range. */
WIDE_INLINE wi locate_times(const blwi_locate_job* job, const uint32_t* offsets, bool are_endless,
                            blwi_sprite_block* block) {
    const blwi_locate_job in = *job;
    const void* bounds = wide_opaque(&in.rows->earliest);
    const wd base = wd_set_bits((uint64_t)in.now + WRAP_BIAS);
    const size_t count = block->count;
    _Alignas(64) uint64_t periods_and_grids[BLWI_BLOCK];
    wd seen = wd_set_bits(0);
    for (size_t i = 0; i < count; i += WIDE) {
        wd period_and_grid;
        wd inverse;
        load_pairs(in.rows, offsets + i, &period_and_grid, &inverse);
        const wd biased =
            in.are_starts ? wd_sub_bits(base, wd_load(in.times + i)) : wd_add_bits(base, wd_load(in.times + i));
        const wd clamped = are_endless ? wrap_embed(biased) : clamp_position(wrap_embed(biased), bounds, offsets + i);
        const wi rest =
            wrap_signed_remainder(wd_sub(clamped, wd_set(WD_WHOLE)), clamped, period_and_grid, inverse, WD_WHOLE);
        seen = wd_or(seen, biased);
        wi_store(block->times + i, rest);
        wd_store(periods_and_grids + i, period_and_grid);
    }
    for (size_t i = 0; i < count; i += WIDE) {
        const wd period_and_grid = wd_load(periods_and_grids + i);
        const wi time = wrap_loop(wi_load(block->times + i), wd_low(period_and_grid));
        const wi grid = wd_high(period_and_grid);
        const wi shift = wi_and(grid, wi_set((1 << BLWI_GRID_SHIFT_BITS) - 1));
        wi_store(block->times + i, time);
        wi_store(block->cells + i, cell_at(time, wi_shift_right(grid, BLWI_GRID_SHIFT_BITS), shift));
    }
    return wrap_is_out_of_range(seen);
}

WIDE_COLD void leave_out_far_times(const blwi_locate_job* job, blwi_sprite_block* block) {
    for (size_t i = 0; i < block->count; i++) {
        const uint64_t given = (uint64_t)job->times[i];
        const uint64_t position = job->are_starts ? (uint64_t)job->now - given : given;
        block->cells[i] = position + WRAP_BIAS < 2 * WRAP_BIAS ? block->cells[i] : 0;
    }
}

static void locate(const blwi_locate_job* job, blwi_sprite_block* block) {
    _Alignas(64) uint32_t offsets[BLWI_BLOCK];
    const wi last_variant = wi_set((int32_t)job->last_variant);
    const uint32_t* variants = job->variants;
    for (size_t i = 0; i < block->count; i += WIDE) {
        const wi given = wi_load(variants + i);
        const wi variant = wi_select(wi_is_negative(given), last_variant, wi_min(given, last_variant));
        wi_store(offsets + i, wi_shift_left(variant, LOCATE_ROW_SHIFT));
    }
    if (wi_any(job->are_endless ? locate_times(job, offsets, true, block) : locate_times(job, offsets, false, block))) {
        leave_out_far_times(job, block);
    }
}

WIDE_COLD void show_some(const blwi_sprite_cell* cells, blwi_sprite_block* block, size_t first, char* frames,
                         size_t stride) {
    for (size_t i = first; i < first + WIDE; i++) {
        const blwi_sprite_cell* cell = &cells[block->cells[i] >> CELL_SHIFT];
        if (cell->last == BLWI_SPRITE_UNSERVED) {
            block->misses[block->miss_count++] = (uint16_t)i;
        } else {
            memcpy(frames + i * stride, &cell->ids[block->times[i] > cell->last], sizeof(uint32_t));
        }
    }
}

WIDE_INLINE void show_all(const blwi_sprite_cell* cells, blwi_sprite_block* block, char* frames, size_t stride,
                          bool is_packed) {
    const size_t count = block->count;
    for (size_t i = 0; i < count; i += WIDE) {
        wi cell[4];
        load_words(cells, block->cells + i, cell);
        const wi ids = wi_select(wi_greater(wi_load(block->times + i), cell[0]), cell[2], cell[1]);
        if (WIDE_RARELY(wi_any(wi_is_negative(cell[0])))) {
            show_some(cells, block, i, frames, stride);
        } else if (is_packed) {
            wi_store(frames + i * sizeof(uint32_t), ids);
        } else {
            uint32_t lanes[WIDE];
            wi_store(lanes, ids);
            store_lanes(frames + i * stride, stride, lanes);
        }
    }
}

static void show(const blwi_sprite_cell* cells, blwi_sprite_block* block, void* frames, size_t stride) {
    block->miss_count = 0;
    if (stride == sizeof(uint32_t)) {
        show_all(cells, block, frames, stride, true);
    } else {
        show_all(cells, block, frames, stride, false);
    }
}

const blwi_sprite_kernels WIDE_NAME(blwi_sprite) = {.advance = advance, .locate = locate, .show = show};
