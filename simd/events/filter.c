/* The filter for a batch's clips. It works in phases, so one grid serves every wrap, speed, direction and duration. */
#include "simd/events/steps.h"
#include "simd/wrap/steps.h"

/* More than a position within 2^62 ticks can lose in doubles, and than a phase can lose in floats. */
#define ROUNDING_TICKS 8192.0
#define ROUNDING_PHASE 0x1p-20f

/* The radius of a travel that cannot be worked out. It covers any clip from any centre. */
#define EVERYWHERE 0x1p70f

/* Each entity's travel, as a centre and a radius in phases. */
typedef struct travels {
    _Alignas(64) float centres[BLWI_BLOCK];
    float folded_centres[BLWI_BLOCK]; /* Less whole round trips: from -1 to 1. */
    float radii[BLWI_BLOCK];          /* Negative for one that stands still. */
    uint32_t first_cells[BLWI_BLOCK];
    float cell_scales[BLWI_BLOCK];
} travels;

WIDE_INLINE wd to_double(wd ticks, wd* suspect) {
    const split_time time = wrap_split(ticks, suspect);
    return wd_add(time.high, time.low);
}

WIDE_INLINE wi is_zero(wd number) {
    const wd size = wd_abs(number);
    return wi_equal(wi_or(wd_low(size), wd_high(size)), wi_set(0));
}

WIDE_INLINE wd move_at_speed(const blwi_filter_job* job, const blwi_wrap_job* play, size_t i, wd* suspect) {
    const wd interval = wd_set((double)job->interval);
    return play->speeds != NULL
               ? wrap_keep_in_range(wd_mul(interval, wd_from_float(wf_load(play->speeds + i))), suspect)
               : interval;
}

/* Where an entity is, and how far it has come, in ticks. One that started within the interval has come less far. Unless
 * it is suspect, the move is 0 only if the entity stood still, and otherwise has the right sign. */
WIDE_INLINE wd load_travel(const blwi_filter_job* job, const blwi_wrap_job* play, size_t i, wd* move, wd* suspect) {
    *suspect = wd_set_bits(0);
    const wd elapsed =
        to_double(wrap_load_biased(play->times + i, wd_set_bits((uint64_t)play->now), play->are_starts), suspect);
    wd scaled = elapsed;
    if (play->speeds != NULL) {
        scaled = wrap_keep_in_range(wd_mul(elapsed, wd_from_float(wf_load(play->speeds + i))), suspect);
    }
    wd offset = wd_set(0);
    wd position = scaled;
    if (play->offsets != NULL) {
        offset = to_double(wd_load(play->offsets + i), suspect);
        position = wrap_keep_in_range(wd_add(scaled, offset), suspect);
    }
    if (job->before == NULL) {
        *move = move_at_speed(job, play, i, suspect);
        return position;
    }
    *move = wd_sub(position, to_double(wd_load(job->before + i), suspect));
    const wd is_rounded = wd_less(wd_set(0x1p50), wd_add(wd_abs(scaled), wd_abs(offset)));
    *suspect = wd_or(*suspect, wd_and(is_rounded, wd_less(wd_abs(*move), wd_set(ROUNDING_TICKS))));
    if (play->are_starts) {
        /* One that was waiting has come from 0, whatever `before` says. */
        const wd is_new = wd_less(elapsed, wd_set((double)job->interval + ROUNDING_TICKS));
        *suspect = wd_or(*suspect, wd_and(is_new, wd_less(wd_abs(offset), wd_set(1))));
    }
    return position;
}

WIDE_INLINE void find_travels(const blwi_filter_job* job, const blwi_wrap_job* play, travels* found) {
    const wd stretch = wd_set(play->duration > 0 ? 1.0 / (double)play->duration : 0.0);
    wd tick = wd_set(job->rows->inverse);
    wd grid = wd_join(wi_set((int32_t)job->rows->first_cell), wf_bits(wf_set(job->rows->scale)));
    for (size_t i = 0; i < play->count; i += WIDE) {
        if (play->clips != NULL) {
            wrap_load_clip_pairs(job->rows, sizeof *job->rows, play->clips + i, &tick, &grid);
        }
        wi_store(found->first_cells + i, wd_low(grid));
        wi_store(found->cell_scales + i, wd_high(grid));
        wd suspect;
        wd move;
        const wd position = load_travel(job, play, i, &move, &suspect);
        const wd half_move = wd_mul(move, wd_set(0.5));
        const wd scale = play->duration > 0 ? stretch : tick;
        const wd phase = wd_mul(wd_sub(position, half_move), scale);
        const wd centre = play->reverse ? wd_sub(wd_set(1), phase) : phase;
        const wd round_trips = wd_sub(wd_add(centre, wd_set(2 * WD_WHOLE)), wd_set(2 * WD_WHOLE));
        wf_store(found->centres + i, wf_from_double(centre));
        wf_store(found->folded_centres + i, wf_from_double(wd_sub(centre, round_trips)));
        /* A stretched clip's time is rounded to one of its ticks. */
        const wd reach = wd_mul(wd_add(wd_abs(half_move), wd_set(ROUNDING_TICKS)), scale);
        wf radius = wf_from_double(play->duration > 0 ? wd_add(reach, tick) : reach);
        radius = wf_mul_add(radius, wf_set(1 + ROUNDING_PHASE), wf_set(ROUNDING_PHASE));
        radius = wf_select(is_zero(move), wf_set(-1), radius);
        wf_store(found->radii + i, wf_select(wd_low(suspect), wf_set(EVERYWHERE), radius));
    }
}

/* A loop's span is moved by whole cycles to end within the clip. Any other is cut off at the clip's ends, where a
 * ping-pong only comes back over what the span covers already. */
WIDE_INLINE void find_spans(const blwi_wrap_job* play, const travels* found, event_spans* spans, int32_t* keys) {
    const wf one = wf_set(1);
    for (size_t i = 0; i < play->count; i += WIDE) {
        const wi wrap = play->wraps != NULL ? wi_load(play->wraps + i) : wi_set(play->wrap);
        const wi loops = wi_equal(wrap, wi_set(BLWI_WRAP_LOOP));
        const wf radius = wf_load(found->radii + i);
        const wf folded = wf_clamp(wf_load(found->folded_centres + i), wf_set(-1), one);
        const wf centre =
            wf_select(wi_equal(wrap, wi_set(BLWI_WRAP_PING_PONG)), wf_abs(folded), wf_load(found->centres + i));
        const wf ahead = wf_add(wf_add(folded, one), wf_clamp(radius, wf_zero(), one));
        const wf looped = wf_sub(ahead, wf_from_int(wf_truncate(ahead)));
        const wf high = wf_select(loops, looped, wf_min(wf_add(centre, radius), one));
        const wf low =
            wf_select(loops, wf_sub(looped, wf_add(radius, radius)), wf_max(wf_sub(centre, radius), wf_zero()));
        const wf end = wf_max(high, wf_zero());
        const wi cell = wf_truncate(wf_mul(end, wf_load(found->cell_scales + i)));
        wf_store(spans->starts + i, wf_select(wf_less(high, low), wf_set(NOWHERE), low));
        wi_store(keys + i, wf_bits(end));
        wi_store(spans->cells + i, wi_shift_left(wi_add(wi_load(found->first_cells + i), cell), EVENT_CELL_SHIFT));
    }
}

static void filter(const blwi_filter_job* job, blwi_marks* marks) {
    const blwi_filter_job in = *job;
    const blwi_wrap_job play = *job->play;
    travels found;
    _Alignas(64) int32_t keys[BLWI_BLOCK];
    event_spans spans;
    spans.keys = keys;
    find_travels(&in, &play, &found);
    find_spans(&play, &found, &spans, keys);
    mark_spans(in.cells, &spans, false, play.count, marks);
}

static void bound_moves(const blwi_filter_job* job, int32_t most, int32_t* moves) {
    const blwi_filter_job in = *job;
    const blwi_wrap_job play = *job->play;
    const wd stretch = wd_set(play.duration > 0 ? 1.0 / (double)play.duration : 0.0);
    wd length = wd_set(play.lengths->length);
    for (size_t i = 0; i < play.count; i += WIDE) {
        wd suspect = wd_set_bits(0);
        wd move;
        if (in.before != NULL) {
            load_travel(&in, &play, i, &move, &suspect);
        } else {
            move = move_at_speed(&in, &play, i, &suspect);
        }
        wd reach = wd_add(wd_abs(move), wd_set(ROUNDING_TICKS));
        if (play.duration > 0) {
            if (play.clips != NULL) {
                wd inverse;
                wrap_load_clip_pairs(&play.lengths->inverse, sizeof *play.lengths, play.clips + i, &inverse, &length);
            }
            reach = wd_add(wd_mul(reach, wd_mul(length, stretch)), wd_set(2));
        }
        const wi size = wi_and_not(wd_low(wd_round_to_integer(wd_min(reach, wd_set(most)))), is_zero(move));
        const wi backwards = wi_xor(wi_is_negative(wd_high(move)), wi_mask(play.reverse));
        wi_store(moves + i, wi_select(wd_low(suspect), wi_set(most), wi_sub(wi_xor(size, backwards), backwards)));
    }
}

const blwi_events_kernels WIDE_NAME(blwi_events) = {.filter = filter, .bound_moves = bound_moves};
