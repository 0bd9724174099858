/* Each kernel is cut into short passes over its block. One long pass would wait on its chain of dependent loads. */
#include "simd/wide/sprite.h"
#include "simd/sprite_kernels.h"
#include "simd/wrap.h"

/* An animator's fourth word. */
enum {
    CLIP_MASK = 0xFFFF,
    FLAGS_SHIFT = 16,
    FLAGS_PLAYING = 1, /* And not finished. */
    PLAYING_MASK = 0xFF
};

enum {
    ID_SHIFT = 2, /* A piece's row is one frame id. */
    ROW_SHIFT = 5,
    LONGEST_SHIFT = 30
};

_Static_assert(sizeof(blwi_sprite_row) == 1 << ROW_SHIFT && BLWI_SPRITE_LONGEST == 1 << LONGEST_SHIFT, "the shifts");

/* Added to a float within +-2^22, this rounds it to a whole one, which then stands in the sum's low bits. */
#define WF_WHOLE 0x1.8p23f

/* The first four words of each lane's row. */
typedef struct lane_rows {
    wi period, last, grid, before_first_piece;
} lane_rows;

typedef struct animator_columns {
    _Alignas(64) int32_t positions[BLWI_BLOCK]; /* The low words. */
    int32_t moves[BLWI_BLOCK];
    uint32_t playing[BLWI_BLOCK]; /* Masks. */
    uint32_t offsets[BLWI_BLOCK]; /* Of the rows, in bytes. */
} animator_columns;

WIDE_INLINE void point_at_rows(const void* rows, const uint32_t* offsets, const void* lanes[WIDE]) {
    WIDE_UNROLL
    for (size_t lane = 0; lane < WIDE; lane++) {
        lanes[lane] = (const char*)rows + offsets[lane];
    }
}

WIDE_INLINE lane_rows load_rows(const blwi_sprite_row* rows, const uint32_t* offsets) {
    const float* lanes[WIDE];
    WIDE_UNROLL
    for (size_t lane = 0; lane < WIDE; lane++) {
        lanes[lane] = (const void*)((const char*)rows + offsets[lane]);
    }
    wf words[4];
    wf_load_rows(lanes, words);
    return (lane_rows){wf_bits(words[0]), wf_bits(words[1]), wf_bits(words[2]), wf_bits(words[3])};
}

WIDE_INLINE void store_place(blwi_sprite_block* block, size_t i, lane_rows row, wi time, wi unserved) {
    const wi shift = wi_and(row.grid, wi_set((1 << BLWI_GRID_SHIFT_BITS) - 1));
    const wi cell = wi_add(wi_shift_right(row.grid, BLWI_GRID_SHIFT_BITS), wi_shift_right_each(time, shift));
    wi_store(block->times + i, wi_or(time, unserved));
    wi_store(block->cells + i, wi_and_not(cell, unserved));
    wi_store(block->shifts + i, shift);
    wi_store(block->pieces + i, row.before_first_piece);
}

/* An animator that does not fit in 32-bit lanes, or whose flags need work, is given the unserved last way. */
WIDE_INLINE void read_animators(const blwi_advance_job* job, size_t count, animator_columns* columns) {
    const blwi_advance_job in = *job;
    const wf fastest = wf_set(0x1p29f / (float)(in.step > 0 ? in.step : 1));
    const wi last_way = wi_set((int32_t)in.last_way);
    for (size_t i = 0; i < count; i += WIDE) {
        const float* lanes[WIDE];
        WIDE_UNROLL
        for (size_t lane = 0; lane < WIDE; lane++) {
            lanes[lane] = (const void*)((const char*)in.animators + (i + lane) * in.stride);
        }
        wf words[4];
        wf_load_rows(lanes, words);
        const wi position = wf_bits(words[0]);
        const wi flags = wi_shift_right(wf_bits(words[3]), FLAGS_SHIFT);
        const wi playing = wi_equal(flags, wi_set(FLAGS_PLAYING));
        const wi odd_flags = wi_and_not(wi_and(flags, wi_set(PLAYING_MASK)), playing);
        const wi excess = wi_or(wi_or(wi_shift_right(position, LONGEST_SHIFT), wf_bits(words[1])), odd_flags);
        const wi fits = wi_and(wi_equal(excess, wi_set(0)), wf_less(wf_abs(words[2]), fastest));
        const wi way = wi_min(wi_and(wf_bits(words[3]), wi_set(CLIP_MASK)), last_way);
        const wd move = wd_add(wd_mul(wd_from_float(words[2]), wd_set((double)in.step)), wd_set(WD_WHOLE));
        wi_store(columns->positions + i, position);
        wi_store(columns->moves + i, wi_and(wd_low(move), playing));
        wi_store(columns->playing + i, playing);
        wi_store(columns->offsets + i, wi_shift_left(wi_select(fits, way, last_way), ROW_SHIFT));
    }
}

/* The quotient is off by less than one, so the signed remainder lies within a period of 0. */
WIDE_INLINE wi wrap_narrow(wi position, wi period) {
    const wf quotient = wf_add(wf_div(wf_from_int(position), wf_from_int(period)), wf_set(WF_WHOLE));
    const wi cycles = wi_sub(wf_bits(quotient), wf_bits(wf_set(WF_WHOLE)));
    return wrap_loop(wi_sub(position, wi_mul(cycles, period)), period);
}

WIDE_INLINE void move_animators(const blwi_sprite_row* rows, animator_columns* columns, blwi_sprite_block* block) {
    const size_t count = block->count;
    for (size_t i = 0; i < count; i += WIDE) {
        const lane_rows row = load_rows(rows, columns->offsets + i);
        const wi from = wi_load(columns->positions + i);
        const wi to = wi_add(from, wi_load(columns->moves + i));
        const wi playing = wi_load(columns->playing + i);
        const wi endless = wi_equal(row.last, wi_set(BLWI_SPRITE_ENDLESS));
        const wi at_an_end = wi_or(wi_greater(wi_max(from, to), row.last), wi_greater(wi_set(1), to));
        const wi unserved = wi_or(wi_is_negative(row.last), wi_and(wi_and_not(playing, endless), at_an_end));
        const wi time = wrap_narrow(wi_min(to, row.last), row.period);
        wi_store(columns->positions + i, wi_select(unserved, from, wi_select(wi_and(playing, endless), time, to)));
        store_place(block, i, row, time, unserved);
    }
}

static void advance(const blwi_advance_job* job, blwi_sprite_block* block) {
    animator_columns columns;
    read_animators(job, block->count, &columns);
    move_animators(job->rows, &columns, block);
    char* animators = job->animators;
    const size_t stride = job->stride;
    const size_t count = block->count;
    for (size_t i = 0; i < count; i += BLWI_MAX_LANES) {
        WIDE_UNROLL
        for (size_t lane = 0; lane < BLWI_MAX_LANES; lane++) {
            memcpy(animators + (i + lane) * stride, &columns.positions[i + lane], sizeof(int32_t));
        }
    }
}

/* Holds a position between 0 and the latest, unless that is BLWI_SPRITE_NO_LATEST. */
WIDE_INLINE wd hold_at_ends(wd position, wd latest) {
    const wd earliest = wd_min(wd_sub(wd_set(0x1p48), latest), wd_set(0));
    return wd_min(wd_max(position, earliest), latest);
}

WIDE_INLINE void locate_times(const blwi_locate_job* job, const uint32_t* offsets, bool are_starts,
                              blwi_sprite_block* block) {
    const blwi_locate_job in = *job;
    const wd base = wd_set_bits((uint64_t)in.now + WRAP_BIAS);
    const size_t count = block->count;
    for (size_t i = 0; i < count; i += WIDE) {
        const lane_rows row = load_rows(in.rows, offsets + i);
        const void* lanes[WIDE];
        wd inverse;
        wd latest;
        point_at_rows(&in.rows->inverse, offsets + i, lanes);
        wd_load_pairs(lanes, &inverse, &latest);
        const wd given = wd_load(in.times + i);
        const wd biased = are_starts ? wd_sub_bits(base, given) : wd_add_bits(base, given);
        const wd position = hold_at_ends(wd_sub(wrap_embed(biased), wd_set(WD_WHOLE)), latest);
        const wi rest = wrap_signed_remainder(position, wd_add(position, wd_set(WD_WHOLE)),
                                              wd_join(row.period, row.period), inverse, WD_WHOLE);
        store_place(block, i, row, wrap_loop(rest, row.period),
                    wi_or(wi_is_negative(row.last), wrap_is_out_of_range(biased)));
    }
}

static void locate(const blwi_locate_job* job, blwi_sprite_block* block) {
    _Alignas(64) uint32_t offsets[BLWI_BLOCK];
    const wi last_way = wi_set((int32_t)job->last_way);
    const uint32_t* ways = job->ways;
    for (size_t i = 0; i < block->count; i += WIDE) {
        const wi way = wi_load(ways + i);
        wi_store(offsets + i,
                 wi_shift_left(wi_select(wi_is_negative(way), last_way, wi_min(way, last_way)), ROW_SHIFT));
    }
    if (job->are_starts) {
        locate_times(job, offsets, true, block);
    } else {
        locate_times(job, offsets, false, block);
    }
}

/* The look-up of blwi_piece_run, with each lane in its own run. */
static void find(const uint32_t* cells, blwi_sprite_block* block) {
    const size_t count = block->count;
    block->miss_count = 0;
    for (size_t i = 0; i < count; i += WIDE) {
        const void* lanes[WIDE];
        WIDE_UNROLL
        for (size_t lane = 0; lane < WIDE; lane++) {
            lanes[lane] = &cells[block->cells[i + lane]];
        }
        const wi time = wi_load(block->times + i);
        const wi number = wi_shift_right_each(wi_add(wi_load_lanes(lanes), time), wi_load(block->shifts + i));
        const wi missed = wi_or(wi_equal(number, wi_set(0)), wi_is_negative(time));
        wi_store(block->pieces + i, wi_shift_left(wi_add(number, wi_load(block->pieces + i)), ID_SHIFT));
        if (WIDE_RARELY(wi_any(missed))) {
            uint32_t masks[WIDE];
            wi_store(masks, missed);
            for (size_t lane = 0; lane < WIDE; lane++) {
                if (masks[lane] != 0) {
                    block->misses[block->miss_count++] = (uint16_t)(i + lane);
                }
            }
        }
    }
}

const blwi_sprite_kernels WIDE_NAME(blwi_sprite) = {advance, locate, find};
