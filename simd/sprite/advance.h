/* The kernels that move animators. Part of frames.c. */
#ifndef BLWI_SIMD_SPRITE_ADVANCE_H
#define BLWI_SIMD_SPRITE_ADVANCE_H

#include "simd/sprite/lanes.h"

/* An animator's fourth word. */
enum {
    CLIP_MASK = 0xFFFF,
    PLAYING_BIT = 1 << 16,
    FINISHED_BIT = 1 << 24
};

enum {
    LONGEST_HIGH_BITS = 16, /* Of a position's second word: a clip lasts under 2^48 ticks. */
    LOOKUP_ROWS = 8         /* The rows of so few clips stay in registers. */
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

WIDE_INLINE void load_animators(const char* animators, size_t stride, wf words[4]) {
    const float* lanes[WIDE];
    WIDE_UNROLL
    for (size_t lane = 0; lane < WIDE; lane++) {
        lanes[lane] = (const void*)(animators + lane * stride);
    }
    wf_load_rows(lanes, words);
}

/* An animator that does not fit in 32-bit lanes, or is both playing and finished, gets the unserved last variant. */
WIDE_INLINE animator_lanes read_animators(const blwi_advance_job* job, const char* animators) {
    wf words[4];
    load_animators(animators, job->stride, words);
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
    block->is_long = false;
    if (job->last_variant <= LOOKUP_ROWS) {
        advance_all(job, true, block);
    } else {
        advance_all(job, false, block);
    }
}

/* One that stands still may do so at 0, or on a counted clip's end. Both times are WD_WHOLE more than they stand for.
 */
WIDE_INLINE wi rests_inside(const blwi_long_row* rows, const uint32_t* offsets, wd position, wd length, wi move) {
    wd period;
    wd latest;
    load_pairs(&rows->period, offsets, &period, &latest);
    const wd limit = wd_add(length, wd_and(wd_set(1), wd_less(latest, wd_set(0x1p52))));
    return wi_and(wd_low(wd_less(position, limit)), wi_equal(move, wi_set(0)));
}

/* The last variant has no length, so nothing stays inside it. */
static void advance_long(const blwi_advance_job* job, const blwi_long_row* rows, blwi_sprite_block* block,
                         int64_t* positions, uint32_t* variants) {
    const size_t count = block->count;
    const blwi_advance_job in = *job;
    const wi last_variant = wi_set((int32_t)in.last_variant);
    const void* lengths = wide_opaque(&in.lengths->length);
    _Alignas(64) uint32_t offsets[BLWI_BLOCK];
    _Alignas(64) float speeds[BLWI_BLOCK];
    for (size_t i = 0; i < count; i += WIDE) {
        wf words[4];
        load_animators((const char*)in.animators + i * in.stride, in.stride, words);
        const wi state = wf_bits(words[3]);
        const wi excess = wi_or(wi_shift_right(wf_bits(words[1]), LONGEST_HIGH_BITS),
                                wi_greater(state, wi_set(FINISHED_BIT | CLIP_MASK)));
        const wi fits = wi_and(wi_equal(excess, wi_set(0)), wf_less(wf_abs(words[2]), wf_set(in.fastest)));
        const wi variant = wi_select(fits, wi_min(wi_and(state, wi_set(CLIP_MASK)), last_variant), last_variant);
        wi_store(offsets + i, wi_shift_left(variant, LOCATE_ROW_SHIFT));
        wf_store(speeds + i,
                 wf_keep(wi_and(fits, wi_greater(wi_and(state, wi_set(PLAYING_BIT)), wi_set(0))), words[2]));
        wd_store(positions + i, wd_join(wf_bits(words[0]), wf_bits(words[1])));
    }
    for (size_t i = 0; i < count; i += WIDE) {
        wd length;
        wd lane_scale;
        load_pairs(lengths, offsets + i, &length, &lane_scale);
        const wd whole = wd_set(WD_WHOLE);
        const wd end = wd_add(length, whole);
        const wd from = wd_load(positions + i);
        const wd move = wd_round_to_integer(wd_mul(wd_from_float(wf_load(speeds + i)), wd_set(in.step)));
        const wd to = wd_add_bits(from, move);
        const wi variant = wi_shift_right(wi_load(offsets + i), LOCATE_ROW_SHIFT);
        const wd stays_inside = wd_and(wd_less(wd_max(wd_add_bits(from, whole), wd_add_bits(to, whole)), end),
                                       wd_less(whole, wd_add_bits(to, whole)));
        wi is_served = wd_low(stays_inside);
        if (WIDE_RARELY(!wi_all(is_served))) {
            is_served = wi_or(is_served, rests_inside(rows, offsets + i, wd_add_bits(from, whole), end, wd_low(move)));
            is_served = wi_and_not(is_served, wi_equal(variant, last_variant));
            wi_store(block->moves + i, wi_select(is_served, wd_low(move), wi_set(BLWI_SPRITE_NO_MOVE)));
            wd_store(positions + i, wd_select(stays_inside, to, from));
            wi_store(variants + i, wi_select(is_served, variant, last_variant));
        } else {
            wi_store(block->moves + i, wd_low(move));
            wd_store(positions + i, to);
            wi_store(variants + i, variant);
        }
    }
    for (size_t i = 0; i < count; i += WIDE) {
        char* animators = (char*)in.animators + i * in.stride;
        WIDE_UNROLL
        for (size_t lane = 0; lane < WIDE; lane++) {
            memcpy(animators + lane * in.stride, &positions[i + lane], sizeof *positions);
        }
    }
}

#endif
