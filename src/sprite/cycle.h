/* A clip's timing, apart from how it is stored.
 *
 * A clip is a cycle of steps, each of which shows a frame. A ping-pong's cycle is its frames there, and the inner
 * ones back. So every direction is a plain loop, and a repeat count is only a position at which to stop. */
#ifndef BLWI_SPRITE_CYCLE_H
#define BLWI_SPRITE_CYCLE_H

#include "billow/sprite.h"
#include "core/assert.h"

/* So that the steps there and back can be counted in 32 bits, with room to spare. */
#define BLWI_SPRITE_MAX_FRAMES (UINT32_C(1) << 24)

/* When the first step, the first pass and the round trip end. */
typedef struct blwi_cycle_lengths {
    blw_time first_step;
    blw_time pass;
    blw_time round_trip;
} blwi_cycle_lengths;

typedef struct blwi_cycle {
    blw_time period;
    blw_time end;   /* The position at which the clip finishes. 0 is endless. */
    double inverse; /* Of the period. */
} blwi_cycle;

/* Checks all of a desc but its name. It lets a clip have no frames or a rate of 0, and then the lengths are 0. */
blw_result blwi_cycle_measure(const blw_sprite_clip_desc* desc, blwi_cycle_lengths* lengths, blw_error* error);

blwi_cycle blwi_cycle_of(blwi_cycle_lengths lengths, bool ping_pong, uint32_t repeat);

/* When the step after `step` starts, given that `step` starts at `start`. */
blw_time blwi_cycle_next_start(const blw_sprite_clip_desc* desc, uint32_t step, blw_time start);

/* The position less a whole number of periods, from 0 to under one. */
static inline blw_time blwi_cycle_wrap(blwi_cycle cycle, blw_time position) {
    BLWI_ASSERT(cycle.period > 0);
    /* From this period on, a double's quotient of any time is out by less than two. */
    const blw_time shortest_for_doubles = 1 << 12;
    const blw_time cycles =
        cycle.period >= shortest_for_doubles ? (blw_time)((double)position * cycle.inverse) : position / cycle.period;
    blw_time time = (blw_time)((uint64_t)position - (uint64_t)cycles * (uint64_t)cycle.period);
    while ((uint64_t)time >= (uint64_t)cycle.period) {
        time += time < 0 ? cycle.period : -cycle.period;
    }
    return time;
}

static inline blw_time blwi_clamp_time(blw_time time, blw_time low, blw_time high) {
    time = time < high ? time : high;
    return time > low ? time : low;
}

/* The time within the cycle that shows at a position. */
static inline blw_time blwi_cycle_time(blwi_cycle cycle, blw_time position) {
    return blwi_cycle_wrap(cycle, cycle.end != 0 ? blwi_clamp_time(position, 0, cycle.end - 1) : position);
}

/* The position from 0 to the length that plays on as this one does. */
static inline blw_time blwi_cycle_normalise(blwi_cycle cycle, blw_time position) {
    return cycle.end != 0 ? blwi_clamp_time(position, 0, cycle.end) : blwi_cycle_wrap(cycle, position);
}

static inline blw_time blwi_cycle_length(blwi_cycle cycle) {
    return cycle.end != 0 ? cycle.end : cycle.period;
}

static inline bool blwi_is_ping_pong(blw_sprite_direction direction) {
    return direction == BLW_SPRITE_PING_PONG || direction == BLW_SPRITE_PING_PONG_REVERSE;
}

static inline uint32_t blwi_round_trip_steps(uint32_t frame_count) {
    return frame_count > 1 ? 2 * frame_count - 2 : frame_count;
}

/* The index of the frame that a step shows. Within the first pass this is its own inverse. */
static inline uint32_t blwi_step_frame(blw_sprite_direction direction, uint32_t frame_count, uint32_t step) {
    BLWI_ASSERT(step < blwi_round_trip_steps(frame_count));
    const uint32_t along = step < frame_count ? step : blwi_round_trip_steps(frame_count) - step;
    const bool reversed = direction == BLW_SPRITE_REVERSE || direction == BLW_SPRITE_PING_PONG_REVERSE;
    return reversed ? frame_count - 1 - along : along;
}

#endif
