/* A frame's events fire at the first tick at which it shows, from whichever side it is entered. */
#include "sprite/registry.h"

static blw_time clamped(blw_time position, blw_time low, blw_time high) {
    position = position < high ? position : high;
    return position > low ? position : low;
}

void blwi_sprites_list_events(const blw_sprites* sprites, blw_clip clip, blwi_cycle cycle, blw_time from, blw_time to,
                              size_t entity, blw_event_list* list) {
    BLWI_ASSERT(clip < sprites->clip_count && cycle.period > 0);
    const blwi_sprite_clip* stored = &sprites->store.clips.items[clip];
    const blwi_wrap_rule rule = {.length = cycle.period, .wrap = BLW_LOOP, .reverse = to < from};
    if (rule.reverse) {
        /* Mirrored so, a step's last tick is the first on the reversed rule, where its mark is. */
        from = -1 - from;
        to = -1 - to;
    }
    if (cycle.end != 0) {
        const blw_time low = rule.reverse ? -cycle.end : 0;
        from = clamped(from, low, low + cycle.end);
        to = clamped(to, low, low + cycle.end);
    }
    const blw_time pass = sprites->store.starts.items[stored->first_start + stored->frame_count];
    const blwi_clip_event* marks =
        (rule.reverse ? sprites->backward_marks : sprites->forward_marks) + stored->first_mark;
    const size_t count = cycle.period > pass ? stored->round_trip_marks : stored->event_count;
    blwi_crossings_list(blwi_crossings_between(rule, marks, count, from, to), entity, clip, list);
}
