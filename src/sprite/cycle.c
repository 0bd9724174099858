#include "sprite/cycle.h"

#include "clip/wrap.h"
#include "core/error.h"
#include "core/ticks.h"

#include <inttypes.h>

static blw_time step_duration(const blw_sprite_clip_desc* desc, uint32_t step) {
    return desc->durations[blwi_step_frame(desc->direction, desc->frame_count, step)];
}

static blw_result measure_durations(const blw_sprite_clip_desc* desc, blwi_cycle_lengths* lengths, blw_error* error) {
    for (uint32_t i = 0; i < desc->frame_count; i++) {
        BLWI_REQUIRE(desc->durations[i] > 0, error, "durations[%" PRIu32 "] must be more than 0", i);
    }
    lengths->first_step = step_duration(desc, 0);
    for (uint32_t step = 0; step < blwi_round_trip_steps(desc->frame_count); step++) {
        lengths->round_trip = blwi_ticks_add(lengths->round_trip, step_duration(desc, step));
        lengths->pass = step < desc->frame_count ? lengths->round_trip : lengths->pass;
    }
    return BLW_OK;
}

blw_result blwi_cycle_measure(const blw_sprite_clip_desc* desc, blwi_cycle_lengths* lengths, blw_error* error) {
    *lengths = (blwi_cycle_lengths){0};
    BLWI_REQUIRE((unsigned)desc->direction <= BLW_SPRITE_PING_PONG_REVERSE, error,
                 "direction is %d, which is no direction", (int)desc->direction);
    BLWI_REQUIRE(desc->rate >= 0 && desc->rate <= (double)BLW_TICKS_PER_SECOND, error,
                 "rate must be finite, not negative, and at most one frame a tick");
    BLWI_REQUIRE(desc->rate == 0 || desc->durations == NULL, error, "give a rate or durations, not both");
    if (desc->frame_count > BLWI_SPRITE_MAX_FRAMES) {
        return BLWI_FAIL(error, BLW_ERROR_LIMIT, "frame_count is %" PRIu32 ", and may be 2^24 at most",
                         desc->frame_count);
    }
    if (desc->frame_count > 0 && desc->durations != NULL) {
        BLWI_TRY(measure_durations(desc, lengths, error));
    } else if (desc->frame_count > 0 && desc->rate > 0) {
        *lengths = (blwi_cycle_lengths){blw_frames(1, desc->rate), blw_frames(desc->frame_count, desc->rate),
                                        blw_frames(blwi_round_trip_steps(desc->frame_count), desc->rate)};
    }
    if (lengths->round_trip >= BLWI_CLIP_LENGTH_LIMIT) {
        return BLWI_FAIL(error, BLW_ERROR_LIMIT, "there and back, the frames must last under 2^48 ticks (180 days)");
    }
    return BLW_OK;
}

blwi_cycle blwi_cycle_of(blwi_cycle_lengths lengths, bool ping_pong, uint32_t repeat) {
    BLWI_ASSERT(0 < lengths.first_step && lengths.first_step <= lengths.pass && lengths.pass <= lengths.round_trip);
    /* One frame has no way back, so each pass shows it. */
    const bool reverses = ping_pong && lengths.pass != lengths.first_step;
    const blw_time period = reverses ? lengths.round_trip : lengths.pass;
    const blw_time whole_cycles = reverses ? repeat / 2 : repeat;
    if (repeat == 0 || whole_cycles > BLWI_CLIP_LENGTH_LIMIT / period) {
        return (blwi_cycle){period, 0, 1.0 / (double)period};
    }
    blw_time end = whole_cycles * period;
    if (reverses) {
        end += repeat % 2 != 0 ? lengths.pass : lengths.first_step;
    }
    return (blwi_cycle){period, end < BLWI_CLIP_LENGTH_LIMIT ? end : 0, 1.0 / (double)period};
}

/* A rate's steps are each rounded from the clip's start, so that their errors do not add up. */
blw_time blwi_cycle_next_start(const blw_sprite_clip_desc* desc, uint32_t step, blw_time start) {
    return desc->durations != NULL ? start + step_duration(desc, step) : blw_frames((int64_t)step + 1, desc->rate);
}
