#include "tween/timing.h"

#include "core/assert.h"
#include "core/error.h"

#define MIN_SPEED 1e-6f
#define MAX_SPEED 1e6f

blw_result blwi_speed_check(float speed, const char* name, blw_error* error) {
    BLWI_REQUIRE(speed == 0.0f || (speed >= MIN_SPEED && speed <= MAX_SPEED), error,
                 "%s must be 0, or from 1e-6 to 1e6", name);
    return BLW_OK;
}

blw_result blwi_timing_set_duration(blwi_timing* timing, blw_time duration, blw_error* error) {
    const blw_time counted_plays = timing->plays > 0 ? timing->plays : 1;
    const blw_time between = counted_plays > 1 || timing->plays == 0 ? timing->repeat_delay : 0;
    const blw_time room = BLWI_CLIP_LENGTH_LIMIT - 1 - timing->delay;
    if (room < 0 || between > room ||
        duration > (counted_plays > 1 ? (room + between) / counted_plays : room) - between) {
        return BLWI_FAIL(error, BLW_ERROR_LIMIT, "the delay and the plays together must be under 2^48 ticks");
    }
    timing->duration = duration;
    timing->repeat_delay = between;
    timing->length = timing->plays > 0 ? blwi_timing_play_start(timing, counted_plays) - between : BLWI_NEVER;
    return BLW_OK;
}

blw_result blwi_timing_make(const blw_sequence_desc* desc, blw_time duration, blwi_timing* timing, blw_error* error) {
    BLWI_REQUIRE(duration >= 0, error, "desc.duration is negative");
    BLWI_REQUIRE(desc->delay >= 0, error, "desc.delay is negative");
    BLWI_REQUIRE(desc->repeat_delay >= 0, error, "desc.repeat_delay is negative");
    BLWI_TRY(blwi_speed_check(desc->speed, "desc.speed", error));
    *timing = (blwi_timing){.delay = desc->delay,
                            .repeat_delay = desc->repeat_delay,
                            .speed = desc->speed != 0.0f ? desc->speed : 1.0f,
                            .yoyo = desc->yoyo};
    if (desc->plays == 0) {
        timing->plays = desc->yoyo ? 2 : 1;
    } else if (desc->plays != BLW_TWEEN_ENDLESS) {
        timing->plays = desc->plays;
    }
    return blwi_timing_set_duration(timing, duration, error);
}

blwi_wrapped blwi_timing_place(const blwi_timing* timing, blw_time time) {
    const blw_time position = time - timing->delay;
    BLWI_ASSERT(position >= 0);
    if (position < timing->duration) {
        return (blwi_wrapped){.into = position, .time = position};
    }
    if (blwi_timing_period(timing) == 0) {
        return (blwi_wrapped){0};
    }
    const blwi_wrap_rule rule = {
        .length = blwi_timing_period(timing), .passes = timing->plays, .wrap = timing->yoyo ? BLW_PING_PONG : BLW_LOOP};
    blwi_wrapped place = blwi_wrap_position(rule, position);
    place.into = place.into < timing->duration ? place.into : timing->duration;
    place.time = place.backwards ? timing->duration - place.into : place.into;
    return place;
}

blw_time blwi_timing_inward(const blwi_timing* timing, blw_time elapsed) {
    if (elapsed < 0) {
        return -1;
    }
    const double time = (double)elapsed * (double)timing->speed;
    return time < (double)timing->length ? (blw_time)time : timing->length;
}

blw_time blwi_timing_outward(const blwi_timing* timing, blw_time time) {
    BLWI_ASSERT(timing->speed > 0.0f && time >= 0 && time <= timing->length);
    const double estimate = (double)time / (double)timing->speed;
    if (estimate >= (double)BLWI_CLIP_LENGTH_LIMIT) {
        return BLWI_CLIP_LENGTH_LIMIT;
    }
    blw_time elapsed = (blw_time)estimate;
    while (blwi_timing_inward(timing, elapsed) < time) {
        elapsed++;
    }
    return elapsed;
}
