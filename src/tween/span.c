#include "tween/span.h"

/* The root's ticks in which the time surely moves by no more than `room`. Truncating and rounding can each add a tick.
 */
static blw_time ticks_within(const blwi_span* span, blw_time room) {
    BLWI_ASSERT(room >= 0);
    if (span->speed == 1.0f) {
        return room;
    }
    return room > 2 ? blwi_ticks_round((double)(room - 2) / (double)span->speed - 0.5) : 0;
}

void blwi_span_narrow(blwi_span* span, blw_time low, blw_time high) {
    if (span->direction == 0) {
        return;
    }
    const blw_time down = ticks_within(span, blwi_ticks_subtract(span->time, low));
    const blw_time up = ticks_within(span, blwi_ticks_subtract(high, span->time));
    const blw_time before = span->direction > 0 ? down : up;
    const blw_time after = span->direction > 0 ? up : down;
    span->before = before < span->before ? before : span->before;
    span->after = after < span->after ? after : span->after;
}

static void stand_at(blwi_span* span, blw_time low, blw_time high, blw_time time) {
    blwi_span_narrow(span, low, high);
    span->time = time;
    span->direction = 0;
}

void blwi_span_enter_play(blwi_span* span, const blwi_timing* timing) {
    if (span->time < timing->delay) {
        stand_at(span, INT64_MIN, timing->delay - 1, -1);
        return;
    }
    const blwi_wrapped place = blwi_timing_place(timing, span->time);
    const blw_time start = blwi_timing_play_start(timing, place.pass);
    const blw_time end = blwi_ticks_add(start, timing->duration);
    if (place.into == timing->duration) {
        const bool is_last = span->time >= timing->length && timing->length != BLWI_NEVER;
        const bool is_instant_yoyo = blwi_timing_period(timing) == 0 && timing->yoyo && timing->plays % 2 == 0;
        stand_at(span, end, is_last ? INT64_MAX : blwi_ticks_add(end - 1, timing->repeat_delay), place.time);
        span->undone = span->undone || place.backwards || is_instant_yoyo;
        return;
    }
    blwi_span_narrow(span, start, end > span->time ? end - 1 : end);
    span->time = place.time;
    span->direction = place.backwards ? -span->direction : span->direction;
}

/* From the time within a sequence's play to an item's own time. */
static void enter_item(blwi_span* span, const blwi_timing* timing, blw_time placed) {
    const blw_time elapsed = span->time - placed;
    if (elapsed < 0) {
        stand_at(span, INT64_MIN, placed - 1, -1);
        return;
    }
    const blw_time time = blwi_timing_inward(timing, elapsed);
    const blw_time end = placed + blwi_timing_outward(timing, timing->length);
    if (time == timing->length) {
        stand_at(span, end, INT64_MAX, time);
        return;
    }
    blwi_span_narrow(span, placed, end - 1);
    span->time = time;
    if (timing->speed != 1.0f && span->speed != 1.0f) {
        /* Two truncations make no line. */
        span->before = 0;
        span->after = 0;
    } else if (timing->speed != 1.0f) {
        span->speed = timing->speed;
        span->elapsed = elapsed;
        span->elapsed_direction = span->direction;
    }
}

void blwi_span_find(const blw_tween_pool* pool, uint32_t slot, blw_time root_time, blwi_span* span) {
    const blwi_tween* tween = &pool->tweens[slot];
    if (tween->parent == BLW_NONE) {
        const bool undone = tween->reversed && root_time <= tween->timing.delay;
        const blw_time reach = undone ? 0 : INT64_MAX;
        *span = (blwi_span){
            .time = root_time, .before = reach, .after = reach, .direction = 1, .undone = undone, .speed = 1.0f};
        return;
    }
    blwi_span_find(pool, tween->parent, root_time, span);
    blwi_span_enter_play(span, &pool->tweens[tween->parent].timing);
    enter_item(span, &tween->timing, pool->items[slot].placed);
}
