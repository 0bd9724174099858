/* From a playback's positions to the scheduler's times. */
#include "playback/playback.h"

blw_time blwi_playback_time_at(const blw_playback_pool* pool, const blwi_playback* playback, blw_time position) {
    if (!playback->has_start || playback->is_paused || playback->speed == 0 || position == INT64_MAX) {
        return INT64_MAX;
    }
    const blw_time distance = position > playback->offset ? position - playback->offset : 0;
    blw_time elapsed = distance;
    if (playback->speed != 1.0f && distance > 0) {
        /* Scaling rounds to the nearest tick. The estimate is out by no more than a double's last places. */
        const double estimate = ((double)distance - 0.5) / playback->speed;
        if (estimate > 0x1p62) {
            return INT64_MAX;
        }
        elapsed = (blw_time)estimate;
        while (blwi_ticks_scale(elapsed, playback->speed) < distance) {
            elapsed++;
        }
        while (blwi_ticks_scale(elapsed - 1, playback->speed) >= distance) {
            elapsed--;
        }
    }
    return blwi_ticks_add(pool->bindings[playback->first_binding].started, elapsed);
}

blw_time blwi_playback_end_time(const blw_playback_pool* pool, const blwi_playback* playback) {
    return blwi_playback_time_at(pool, playback, blwi_wrap_end(playback->rule));
}

void blwi_playback_set_start(blw_playback_pool* pool, blwi_playback* playback, blw_time started) {
    BLWI_ASSERT(playback->binding_count > 0 && playback->offset >= 0);
    blwi_binding* bindings = &pool->bindings[playback->first_binding];
    const int retiming = (blwi_playback_is_adjusted(playback) ? BLWI_ADJUSTED : 0) |
                         (playback->rule.duration != 0 || playback->rule.reverse ? BLWI_REMAPPED : 0);
    for (uint32_t i = 0; i < playback->binding_count; i++) {
        bindings[i].started = started;
        bindings[i].retiming = (uint8_t)retiming;
    }
    playback->has_start = true;
    bindings->due = playback->on_event != NULL ? INT64_MIN : blwi_playback_end_time(pool, playback);
}

blw_time blwi_playback_delivered(const blw_playback_pool* pool, const blwi_playback* playback) {
    const bool keeps_up = playback->on_event != NULL && !pool->bindings[playback->first_binding].is_new;
    return keeps_up ? blwi_playback_position(pool, playback, blw_scheduler_now(pool->scheduler)) : playback->delivered;
}
