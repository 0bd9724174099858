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
                   sizeof(blwi_locate_row) == 1 << LOCATE_ROW_SHIFT && sizeof(blwi_long_row) == 1 << LOCATE_ROW_SHIFT &&
                   sizeof(blwi_sprite_event_cell) == 1 << CELL_SHIFT,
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
        const animator_lanes from = {wi_load(columns->positions + i), wi_load(block->moves + i),
                                     wi_load(columns->variants + i)};
        const row_lanes row = are_few ? pick_rows(&lookup, from.variant) : load_rows(in.rows, columns->variants + i);
        const wi to = wi_add(from.position, from.move);
        const wi past_lookup = are_few ? wi_equal(from.variant, wi_set(LOOKUP_ROWS)) : wi_set(0);
        const wi endless = wi_equal(row.last, wi_set(BLWI_SPRITE_ENDLESS));
        wi unserved = wi_or(meets_an_end(from, to, row.last), past_lookup);
        if (WIDE_RARELY(in.leaves_wraps)) {
            unserved = wi_or(unserved, wi_and(endless, meets_an_end(from, to, wi_sub(row.period, wi_set(2)))));
        }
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
        wi_store(block->moves + i, read.move);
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

WIDE_INLINE void find_rows(const blwi_locate_job* job, size_t count, uint32_t* offsets) {
    const wi last_variant = wi_set((int32_t)job->last_variant);
    const uint32_t* variants = job->variants;
    for (size_t i = 0; i < count; i += WIDE) {
        const wi given = wi_load(variants + i);
        const wi variant = wi_select(wi_is_negative(given), last_variant, wi_min(given, last_variant));
        wi_store(offsets + i, wi_shift_left(variant, LOCATE_ROW_SHIFT));
    }
}

static void locate(const blwi_locate_job* job, blwi_sprite_block* block) {
    _Alignas(64) uint32_t offsets[BLWI_BLOCK];
    find_rows(job, block->count, offsets);
    if (wi_any(job->are_endless ? locate_times(job, offsets, true, block) : locate_times(job, offsets, false, block))) {
        leave_out_far_times(job, block);
    }
}

WIDE_COLD void show_some(const blwi_sprite_cell* cells, blwi_sprite_block* block, size_t first, const uint32_t* ids,
                         char* frames, size_t stride) {
    size_t miss_count = block->miss_count;
    for (size_t i = first; i < first + WIDE; i++) {
        const bool is_miss = cells[block->cells[i] >> CELL_SHIFT].last == BLWI_SPRITE_UNSERVED;
        uint32_t unwanted = 0;
        memcpy(is_miss ? (char*)&unwanted : frames + i * stride, &ids[i - first], sizeof unwanted);
        block->misses[miss_count] = (uint16_t)i;
        miss_count += is_miss;
    }
    block->miss_count = miss_count;
}

WIDE_INLINE void show_all(const blwi_sprite_cell* cells, blwi_sprite_block* block, char* frames, size_t stride,
                          bool is_packed, bool is_long) {
    const size_t count = block->count;
    block->miss_count = 0;
    for (size_t i = 0; i < count; i += WIDE) {
        wi cell[4];
        load_words(cells, block->cells + i, cell);
        wi is_second = wi_greater(wi_load(block->times + i), cell[0]);
        if (is_long) {
            /* A mask is -1, so where the low bits are greater, equal high ones will do. */
            is_second = wi_greater(wi_load(block->high_times + i), wi_add(cell[3], is_second));
        }
        const wi ids = wi_select(is_second, cell[2], cell[1]);
        uint32_t lanes[WIDE];
        if (WIDE_RARELY(wi_any(wi_is_negative(cell[0])))) {
            wi_store(lanes, ids);
            show_some(cells, block, i, lanes, frames, stride);
        } else if (is_packed) {
            wi_store(frames + i * sizeof(uint32_t), ids);
        } else {
            wi_store(lanes, ids);
            store_lanes(frames + i * stride, stride, lanes);
        }
    }
}

static void show(const blwi_sprite_cell* cells, blwi_sprite_block* block, void* frames, size_t stride) {
    if (stride == sizeof(uint32_t)) {
        show_all(cells, block, frames, stride, true, false);
    } else {
        show_all(cells, block, frames, stride, false, false);
    }
}

/* Every value is a whole number under 2^53, so the doubles are exact. Gives the lanes that were out of range. */
WIDE_INLINE wi wrap_long(const blwi_locate_job* job, const blwi_long_row* rows, const uint32_t* offsets, size_t count,
                         double* times, uint64_t* grids) {
    const blwi_locate_job in = *job;
    const void* bounds = wide_opaque(&rows->latest);
    const wd base = wd_set_bits((uint64_t)in.now + WRAP_BIAS);
    const wd mantissa = wd_set_bits(2 * WRAP_BIAS - 1);
    wd seen = wd_set_bits(0);
    for (size_t i = 0; i < count; i += WIDE) {
        wd latest;
        wd grid;
        load_pairs(bounds, offsets + i, &latest, &grid);
        wd_store(grids + i, grid);
        const wd biased =
            in.are_starts ? wd_sub_bits(base, wd_load(in.times + i)) : wd_add_bits(base, wd_load(in.times + i));
        seen = wd_or(seen, biased);
        wd position = wd_sub(wrap_embed(wd_and(biased, mantissa)), wd_set(WD_WHOLE));
        if (!in.are_endless) {
            const wd earliest = wd_and_not(wd_set(-0x1p52), wd_less(latest, wd_set(0x1p52)));
            position = wd_min(wd_max(position, earliest), latest);
        }
        wd_store(times + i, position);
    }
    for (size_t i = 0; i < count; i += WIDE) {
        wd period;
        wd inverse;
        load_pairs(rows, offsets + i, &period, &inverse);
        const wd position = wd_load(times + i);
        const wd rest = wd_sub(position, wd_mul(wd_round(wd_mul(position, inverse)), period));
        wd_store(times + i, wd_add(rest, wd_and(period, wd_less(rest, wd_set(0)))));
    }
    return wrap_is_out_of_range(seen);
}

static void show_long(const blwi_locate_job* job, const blwi_long_row* rows, const blwi_sprite_cell* cells,
                      blwi_sprite_block* block, void* frames, size_t stride) {
    _Alignas(64) uint32_t offsets[BLWI_BLOCK];
    _Alignas(64) double times[BLWI_BLOCK];
    _Alignas(64) uint64_t grids[BLWI_BLOCK];
    const size_t count = block->count;
    find_rows(job, count, offsets);
    const wi are_far = wrap_long(job, rows, offsets, count, times, grids);
    for (size_t i = 0; i < count; i += WIDE) {
        const wd time = wd_load(times + i);
        const wd grid = wd_load(grids + i);
        const wd scale = wd_and_not(grid, wd_set_bits(UINT32_MAX));
        /* Half a tick on, less half a cell, rounds to the nearest as the time itself rounds down. */
        const wd cell = wd_sub(wd_mul(wd_add(time, wd_set(0.5)), scale), wd_set(0.5));
        wi_store(block->cells + i,
                 wi_shift_left(wd_low(wd_add_bits(wd_add(cell, wd_set(WD_WHOLE)), grid)), CELL_SHIFT));
        const wd ticks = wd_round_to_integer(time);
        wi_store(block->times + i, wi_and(wd_low(ticks), wi_set(INT32_MAX)));
        wi_store(block->high_times + i, wd_high(wd_add_bits(ticks, ticks)));
    }
    if (wi_any(are_far)) {
        leave_out_far_times(job, block);
    }
    show_all(cells, block, frames, stride, stride == sizeof(uint32_t), true);
}

/* Complementing both sides turns the comparison round, so one serves both directions. */
static size_t find_crossings(const blwi_sprite_event_cell* cells, const blwi_sprite_block* block, uint16_t* found) {
    _Alignas(64) uint32_t offsets[BLWI_BLOCK];
    _Alignas(64) uint32_t are_candidates[BLWI_BLOCK];
    const size_t count = block->count;
    for (size_t i = 0; i < count; i += WIDE) {
        const wi second = wi_and(wi_is_negative(wi_load(block->moves + i)), wi_set(1 << CELL_SHIFT));
        wi_store(offsets + i, wi_or(wi_shift_left(wi_load(block->cells + i), 1), second));
    }
    for (size_t i = 0; i < count; i += WIDE) {
        wi cell[4];
        load_words(cells, offsets + i, cell);
        const wi time = wi_load(block->times + i);
        const wi move = wi_load(block->moves + i);
        const wi nearest = wi_select(wi_greater(time, cell[0]), cell[2], cell[1]);
        const wi is_clear = wi_greater(wi_xor(wi_sub(time, move), wi_is_negative(move)), nearest);
        wi_store(are_candidates + i, wi_add(is_clear, wi_set(1)));
    }
    size_t found_count = 0;
    for (size_t i = 0; i < count; i += WIDE) {
        WIDE_UNROLL
        for (size_t lane = 0; lane < WIDE; lane++) {
            found[found_count] = (uint16_t)(i + lane);
            found_count += are_candidates[i + lane];
        }
    }
    return found_count;
}

const blwi_sprite_kernels WIDE_NAME(blwi_sprite) = {
    .advance = advance, .locate = locate, .show = show, .show_long = show_long, .find_crossings = find_crossings};
