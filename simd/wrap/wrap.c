#include "simd/wrap/steps.h"

#include "simd/wrap/kernels.h"

#define TIME_MASK ((UINT64_C(1) << BLWI_SAMPLE_TIME_BITS) - 1)

/* With a shorter period, the error of the folded bias below could pass half of it. */
enum {
    SHORTEST_FOLDED_PERIOD = 8,
    CLIP_SHIFT = BLWI_SAMPLE_TIME_BITS - 32
};

/* Each lane's clip length's two 64-bit fields from `offset` on. */
WIDE_INLINE void load_length_pair(const blwi_clip_length* lengths, const uint32_t* clips, size_t offset, wd* first,
                                  wd* second) {
    wrap_load_clip_pairs((const char*)lengths + offset, sizeof *lengths, clips, first, second);
}

/* One clip for all. The bias is chosen to make the embedded double a whole number of periods more than the time,
 * so it need not be taken off again. */
WIDE_INLINE bool wrap_one_clip(const blwi_wrap_job* job, int wrap, bool are_starts, uint32_t* lane_times) {
    const uint64_t period = (uint64_t)job->lengths->period * (wrap == BLWI_WRAP_PING_PONG ? 2 : 1);
    const uint64_t bias = wrap == BLWI_WRAP_CLAMP ? WRAP_BIAS : WRAP_BIAS - 3 * WRAP_BIAS % period;
    const wd base = wd_set_bits((uint64_t)job->now + bias);
    const wd inverse = wd_set(job->lengths->inverse * (wrap == BLWI_WRAP_PING_PONG ? 0.5 : 1.0));
    const wd end = wd_set(WD_WHOLE + job->lengths->length);
    const wi length = wi_set((int32_t)job->lengths->lane_length);
    const int64_t* times = job->times;
    const size_t count = job->count;
    wd seen = wd_set_bits(0);
    for (size_t i = 0; i < count; i += WIDE) {
        const wd biased = wrap_load_biased(times + i, base, are_starts);
        const wd number = wrap_embed(biased);
        seen = wd_or(seen, biased);
        if (wrap == BLWI_WRAP_CLAMP) {
            wi_store(lane_times + i, wd_low(wd_min(wd_max(number, wd_set(WD_WHOLE)), end)));
        } else {
            const wi rest = wrap_signed_remainder(number, biased, wd_set_bits(period), inverse, 0x1p52);
            wi_store(lane_times + i, wrap == BLWI_WRAP_LOOP ? wrap_loop(rest, length) : wrap_ping_pong(rest, length));
        }
    }
    return !wi_any(wrap_is_out_of_range(seen));
}

WIDE_INLINE bool wrap_many_clips(const blwi_wrap_job* job, int wrap, bool are_starts, uint32_t* lane_times) {
    const blwi_wrap_job in = *job;
    const wd base = wd_set_bits((uint64_t)in.now + WRAP_BIAS);
    wd seen = wd_set_bits(0);
    for (size_t i = 0; i < in.count; i += WIDE) {
        wd lane_lengths; /* The period in the low 32 bits, and the length in the high ones. */
        wd inverse;
        load_length_pair(in.lengths, in.clips + i, offsetof(blwi_clip_length, period), &lane_lengths, &inverse);
        const wd biased = wrap_load_biased(in.times + i, base, are_starts);
        const wd elapsed = wd_sub(wrap_embed(biased), wd_set(WD_WHOLE));
        seen = wd_or(seen, biased);
        wi time;
        if (wrap == BLWI_WRAP_CLAMP) {
            const wd bounded = wd_min(wd_max(elapsed, wd_set(0)), wd_set(BLWI_LANE_TIME_MAX));
            time = wi_min(wd_low(wd_add(bounded, wd_set(WD_WHOLE))), wd_high(lane_lengths));
        } else if (wrap == BLWI_WRAP_LOOP) {
            time = wrap_loop(wrap_signed_remainder(elapsed, biased, lane_lengths, inverse, WD_WHOLE),
                             wd_low(lane_lengths));
        } else {
            const wi rest = wrap_signed_remainder(elapsed, biased, wd_add_bits(lane_lengths, lane_lengths),
                                                  wd_mul(inverse, wd_set(0.5)), WD_WHOLE);
            time = wi_max(wrap_ping_pong(rest, wd_high(lane_lengths)), wi_set(0));
        }
        wi_store(lane_times + i, time);
    }
    return !wi_any(wrap_is_out_of_range(seen));
}

WIDE_INLINE bool wrap_short_in_mode(const blwi_wrap_job* job, int wrap, uint32_t* lane_times) {
    if (job->clips != NULL) {
        return job->are_starts ? wrap_many_clips(job, wrap, true, lane_times)
                               : wrap_many_clips(job, wrap, false, lane_times);
    }
    if (job->lengths->period < SHORTEST_FOLDED_PERIOD) {
        return false;
    }
    return job->are_starts ? wrap_one_clip(job, wrap, true, lane_times) : wrap_one_clip(job, wrap, false, lane_times);
}

static bool wrap_short(const blwi_wrap_job* job, uint32_t* lane_times) {
    switch (job->wrap) {
    case BLWI_WRAP_LOOP:
        return wrap_short_in_mode(job, BLWI_WRAP_LOOP, lane_times);
    case BLWI_WRAP_PING_PONG:
        return wrap_short_in_mode(job, BLWI_WRAP_PING_PONG, lane_times);
    default:
        return wrap_short_in_mode(job, BLWI_WRAP_CLAMP, lane_times);
    }
}

/* The time after speed and offset. `suspect` gets a high bit set in each lane that is out of range. */
WIDE_INLINE wd load_position(const blwi_wrap_job* job, size_t i, wd* suspect) {
    const wd biased = wrap_load_biased(job->times + i, wd_set_bits((uint64_t)job->now + WRAP_BIAS), job->are_starts);
    const wd mantissa = wd_set_bits(2 * WRAP_BIAS - 1);
    wd position = wd_sub(wrap_embed(wd_and(biased, mantissa)), wd_set(WD_WHOLE));
    *suspect = biased;
    if (job->speeds != NULL) {
        const wd scaled = wd_mul(position, wd_from_float(wf_load(job->speeds + i)));
        const wd fits = wd_less(wd_abs(scaled), wd_set(0x1p51));
        position = wd_round(wd_and(scaled, fits));
        *suspect = wd_or(*suspect, wd_and_not(wd_set_bits(UINT64_MAX), fits));
    }
    if (job->offsets != NULL) {
        const wd offset = wrap_load_biased(job->offsets + i, wd_set_bits(WRAP_BIAS), false);
        const wd sum = wd_add(position, wd_sub(wrap_embed(wd_and(offset, mantissa)), wd_set(WD_WHOLE)));
        const wd fits = wd_less(wd_abs(sum), wd_set(0x1p51));
        position = wd_and(sum, fits);
        *suspect = wd_or(wd_or(*suspect, offset), wd_and_not(wd_set_bits(UINT64_MAX), fits));
    }
    return position;
}

/* Every value here is a whole number under 2^53, so the doubles are exact. */
WIDE_INLINE wd wrap_in_mode(wd position, wd duration, wd inverse, int wrap) {
    if (wrap != BLWI_WRAP_LOOP && wrap != BLWI_WRAP_PING_PONG) {
        return wd_min(wd_max(position, wd_set(0)), duration);
    }
    const wd scale = wd_set(wrap == BLWI_WRAP_LOOP ? 1.0 : 2.0);
    const wd period = wd_mul(wd_max(duration, wd_set(1)), scale);
    const wd quotient = wd_round(wd_mul(position, wrap == BLWI_WRAP_LOOP ? inverse : wd_mul(inverse, wd_set(0.5))));
    const wd rest = wd_sub(position, wd_mul(quotient, period));
    if (wrap == BLWI_WRAP_LOOP) {
        return wd_add(rest, wd_and(period, wd_less(rest, wd_set(0))));
    }
    return wd_min(wd_abs(rest), duration);
}

WIDE_INLINE wd wrap_each_in_its_mode(wd position, wd duration, wd inverse, wi wraps) {
    const wd unlooped = wd_select(wd_mask(wi_equal(wraps, wi_set(BLWI_WRAP_PING_PONG))),
                                  wrap_in_mode(position, duration, inverse, BLWI_WRAP_PING_PONG),
                                  wrap_in_mode(position, duration, inverse, BLWI_WRAP_CLAMP));
    return wd_select(wd_mask(wi_equal(wraps, wi_set(BLWI_WRAP_LOOP))),
                     wrap_in_mode(position, duration, inverse, BLWI_WRAP_LOOP), unlooped);
}

/* As blwi_ticks_scale: speed 1 is exact, and any other product is rounded as a double and then to a tick. */
WIDE_INLINE split_time scale_split(split_time time, wf speed, wd* suspect) {
    const wd product = wrap_keep_in_range(wd_mul(wd_add(time.high, time.low), wd_from_float(speed)), suspect);
    const wd size = wd_abs(product);
    const wd no_fraction = wd_and(wd_set(0x1p52), wd_less(size, wd_set(0x1p52)));
    const wd whole = wd_or(wd_sub(wd_add(size, no_fraction), no_fraction), wd_and(product, wd_set(-0.0)));
    const wd is_exact = wd_mask(wf_equal(speed, wf_set(1.0f)));
    return (split_time){wd_select(is_exact, time.high, whole), wd_and(time.low, is_exact)};
}

/* A small time that wraps as the true one does. A clamped entity gets its own, which is inexact only far outside its
 * clip. */
WIDE_INLINE wd load_far_position(const blwi_wrap_job* job, size_t i, wd duration, wd* suspect) {
    *suspect = wd_set_bits(0);
    split_time time =
        wrap_split(wrap_load_biased(job->times + i, wd_set_bits((uint64_t)job->now), job->are_starts), suspect);
    if (job->speeds != NULL) {
        time = scale_split(time, wf_load(job->speeds + i), suspect);
    }
    wd reduced = wrap_reduce(time, duration);
    if (job->offsets != NULL) {
        const split_time offset = wrap_split(wd_load(job->offsets + i), suspect);
        reduced = wd_add(reduced, wrap_reduce(offset, duration));
        time = (split_time){wd_add(time.high, offset.high), wd_add(time.low, offset.low)};
    }
    const wd unreduced = wd_add(time.high, time.low);
    if (job->wraps == NULL) {
        return job->wrap == BLWI_WRAP_LOOP || job->wrap == BLWI_WRAP_PING_PONG ? reduced : unreduced;
    }
    const wi wraps = wi_load(job->wraps + i);
    const wi repeats = wi_or(wi_equal(wraps, wi_set(BLWI_WRAP_LOOP)), wi_equal(wraps, wi_set(BLWI_WRAP_PING_PONG)));
    return wd_select(wd_mask(repeats), reduced, unreduced);
}

WIDE_INLINE bool wrap_with_options(const blwi_wrap_job* job, bool is_far, int64_t* ticks) {
    const blwi_wrap_job in = *job;
    const bool stretched = in.duration > 0;
    const wd stretch = wd_set((double)in.duration);
    const wd stretch_inverse = wd_set(stretched ? 1.0 / (double)in.duration : 0.0);
    wd length = wd_set(in.lengths->length);
    wd length_inverse = wd_set(in.lengths->inverse);
    bool all_fit = true;
    for (size_t i = 0; i < in.count; i += WIDE) {
        if (in.clips != NULL) {
            load_length_pair(in.lengths, in.clips + i, offsetof(blwi_clip_length, inverse), &length_inverse, &length);
        }
        const wd duration = stretched ? stretch : length;
        const wd inverse = stretched ? stretch_inverse : length_inverse;
        wd suspect;
        const wd position = is_far ? load_far_position(&in, i, duration, &suspect) : load_position(&in, i, &suspect);
        wd time = in.wraps != NULL ? wrap_each_in_its_mode(position, duration, inverse, wi_load(in.wraps + i))
                                   : wrap_in_mode(position, duration, inverse, in.wrap);
        time = in.reverse ? wd_sub(duration, time) : time;
        time = wd_round_to_integer(stretched ? wd_div(wd_mul(time, length), duration) : time);
        const wi out_of_range = wrap_is_out_of_range(suspect);
        if (WIDE_RARELY(wi_any(out_of_range))) {
            time = wd_or(time, wd_mask(out_of_range));
            all_fit = false;
        }
        wd_store(ticks + i, time);
    }
    return all_fit;
}

static bool wrap_any(const blwi_wrap_job* job, int64_t* ticks) {
    return wrap_with_options(job, false, ticks);
}

static bool wrap_far(const blwi_wrap_job* job, int64_t* ticks) {
    return wrap_with_options(job, true, ticks);
}

static bool find_positions(const blwi_wrap_job* job, int64_t* positions) {
    const blwi_wrap_job in = *job;
    wd suspects = wd_set_bits(0);
    for (size_t i = 0; i < in.count; i += WIDE) {
        wd suspect;
        const wd position = wd_round_to_integer(load_position(&in, i, &suspect));
        wd_store(positions + i, in.reverse ? wd_sub_bits(wd_set_bits(UINT64_MAX), position) : position);
        suspects = wd_or(suspects, suspect);
    }
    return !wi_any(wrap_is_out_of_range(suspects));
}

static void narrow(const int64_t* ticks, const blwi_clip_length* lengths, const uint32_t* clips, size_t count,
                   uint32_t* lane_times) {
    wd length = wd_set(lengths->length);
    wd scale = wd_set(lengths->lane_scale);
    for (size_t i = 0; i < count; i += WIDE) {
        if (clips != NULL) {
            load_length_pair(lengths, clips + i, offsetof(blwi_clip_length, length), &length, &scale);
        }
        const wd scaled = wd_mul(wd_min(wd_from_integer(wd_load(ticks + i)), length), scale);
        /* The fraction is a multiple of 2^-18, so this rounds down. */
        const wd lowered = wd_sub(scaled, wd_set(0.5 - 0x1p-20));
        wi_store(lane_times + i, wd_low(wd_add(lowered, wd_set(WD_WHOLE))));
    }
}

static void split_playheads(const void* playheads, size_t stride, size_t count, int64_t* starts, int64_t* offsets,
                            float* speeds) {
    for (size_t i = 0; i < count; i += WIDE) {
        const void* rows[WIDE];
        const void* tails[WIDE];
        WIDE_UNROLL
        for (size_t lane = 0; lane < WIDE; lane++) {
            rows[lane] = (const char*)playheads + (i + lane) * stride;
            tails[lane] = (const int64_t*)rows[lane] + 2;
        }
        wd start;
        wd offset;
        wd_load_pairs(rows, &start, &offset);
        wd_store(starts + i, start);
        wd_store(offsets + i, offset);
        wi_store(speeds + i, wi_load_lanes(tails));
    }
}

static void clamp_clips(const uint32_t* given, uint32_t clip_count, size_t count, uint32_t* clips) {
    const wi unknown = wi_set((int32_t)clip_count);
    for (size_t i = 0; i < count; i += WIDE) {
        const wi clip = wi_load(given + i);
        wi_store(clips + i, wi_select(wi_or(wi_is_negative(clip), wi_greater(clip, unknown)), unknown, clip));
    }
}

static void pack(const uint32_t* clips, const int64_t* ticks, uint32_t clip_count, size_t count, uint64_t* samples) {
    for (size_t i = 0; i < count; i += WIDE) {
        const wi clip = wi_load(clips + i);
        const wi unknown = wi_equal(clip, wi_set((int32_t)clip_count));
        wd_store(samples + i,
                 wd_or(wd_load(ticks + i), wd_join(unknown, wi_or(unknown, wi_shift_left(clip, CLIP_SHIFT)))));
    }
}

static void unpack(const uint64_t* samples, uint32_t clip_count, size_t count, uint32_t* clips, int64_t* ticks) {
    const wi unknown = wi_set((int32_t)clip_count);
    for (size_t i = 0; i < count; i += WIDE) {
        const wd sample = wd_load(samples + i);
        const wi is_none = wi_equal(wi_and(wd_low(sample), wd_high(sample)), wi_set(-1));
        wi_store(clips + i, wi_select(is_none, unknown, wi_min(wi_shift_right(wd_high(sample), CLIP_SHIFT), unknown)));
        wd_store(ticks + i, wd_and(sample, wd_set_bits(TIME_MASK)));
    }
}

const blwi_wrap_kernels WIDE_NAME(blwi_wrap) = {
    .wrap_short = wrap_short,
    .wrap_any = wrap_any,
    .wrap_far = wrap_far,
    .find_positions = find_positions,
    .narrow = narrow,
    .split_playheads = split_playheads,
    .clamp_clips = clamp_clips,
    .pack = pack,
    .unpack = unpack,
};
