/* Each kernel is cut into short passes over its block. One long pass would wait on its chain of dependent loads. */
#include "simd/sprite/advance.h"
#include "simd/sprite/crossings.h"
#include "simd/sprite/lanes.h"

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
    block->is_long = false;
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
    if (block->is_long) {
        show_all(cells, block, frames, stride, stride == sizeof(uint32_t), true);
    } else if (stride == sizeof(uint32_t)) {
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
        load_pairs(rows, offsets + i, &inverse, &period);
        const wd position = wd_load(times + i);
        const wd rest = wd_sub(position, wd_mul(wd_round(wd_mul(position, inverse)), period));
        wd_store(times + i, wd_add(rest, wd_and(period, wd_less(rest, wd_set(0)))));
    }
    return wrap_is_out_of_range(seen);
}

static void locate_long(const blwi_locate_job* job, const blwi_long_row* rows, blwi_sprite_block* block) {
    _Alignas(64) uint32_t offsets[BLWI_BLOCK];
    _Alignas(64) double times[BLWI_BLOCK];
    _Alignas(64) uint64_t grids[BLWI_BLOCK];
    const size_t count = block->count;
    block->is_long = true;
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
}

static bool bring_near(const blwi_locate_job* job, const blwi_long_row* rows, size_t count, int64_t* positions) {
    const blwi_locate_job in = *job;
    const void* lengths = wide_opaque(&rows->period);
    _Alignas(64) uint32_t offsets[BLWI_BLOCK];
    find_rows(job, count, offsets);
    wd suspects = wd_set_bits(0);
    for (size_t i = 0; i < count; i += WIDE) {
        wd period;
        wd latest;
        load_pairs(lengths, offsets + i, &period, &latest);
        const wd elapsed = wrap_load_biased(in.times + i, wd_set_bits((uint64_t)in.now), in.are_starts);
        wd suspect = wd_set_bits(0);
        const split_time time = wrap_split(elapsed, &suspect);
        wd position = wrap_reduce(time, period);
        if (!in.are_endless) {
            const wd clamped = wd_min(wd_max(wd_add(time.high, time.low), wd_set(0)), latest);
            position = wd_select(wd_less(latest, wd_set(0x1p52)), clamped, position);
        }
        wd_store(positions + i, wd_select(suspect, elapsed, wd_round_to_integer(position)));
        suspects = wd_or(suspects, suspect);
    }
    return !wi_any(wd_low(suspects));
}

const blwi_sprite_kernels WIDE_NAME(blwi_sprite) = {.advance = advance,
                                                    .locate = locate,
                                                    .show = show,
                                                    .advance_long = advance_long,
                                                    .locate_long = locate_long,
                                                    .bring_near = bring_near,
                                                    .find_crossings = find_crossings};
