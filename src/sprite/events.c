/* A frame's events fire at the first tick at which it shows, from whichever side it is entered.
 *
 * Every variant is a plain loop with no event on its end, so none of the clip iterator's rules for the ends applies,
 * and listing takes a fraction of its time. */
#include "sprite/events.h"

/* The events of one cycle, in the order of travel. */
typedef struct cycle_events {
    const blwi_clip_event* events;
    uint32_t count;
    blw_time period;
    bool backwards;
} cycle_events;

/* How many fire less than this far along the cycle. Backwards, a step is entered on the tick before its end. */
static inline uint32_t count_before(const cycle_events* cycle, blw_time distance) {
    const uint32_t count =
        blwi_events_before(cycle->events, cycle->count, cycle->backwards ? cycle->period - distance + 1 : distance);
    return cycle->backwards ? cycle->count - count : count;
}

/* How many fire within any distance of `start`, before which lie `first` of the cycle's. It saturates. */
static uint64_t count_within(const cycle_events* cycle, blw_time start, uint64_t distance, uint32_t first) {
    const uint64_t period = (uint64_t)cycle->period;
    uint64_t cycles = 0;
    if (period > 0 && distance >= period) {
        cycles = distance / period;
        distance %= period;
        if (cycles > UINT64_MAX / cycle->count - 2) {
            return UINT64_MAX;
        }
    }
    const blw_time end = start + (blw_time)distance;
    const bool wraps = end > cycle->period;
    return (cycles + wraps) * cycle->count + count_before(cycle, wraps ? end - cycle->period : end) - first;
}

void blwi_sprites_list_events(const blw_sprites* sprites, blw_clip clip, const blwi_cycle* cycle, blw_time from,
                              blw_time to, size_t entity, blw_event_list* list) {
    BLWI_ASSERT(clip < sprites->clip_count && list->count <= list->capacity);
    const blwi_sprite_clip* stored = &sprites->store.clips.items[clip];
    const bool backwards = to < from;
    if (backwards) {
        /* Mirrored so, positions rise, and a cycle's last tick is its first. */
        from = -1 - from;
        to = -1 - to;
    }
    if (cycle->end != 0) {
        const blw_time low = backwards ? -cycle->end : 0;
        from = blwi_clamp_time(from, low, low + cycle->end);
        to = blwi_clamp_time(to, low, low + cycle->end);
    }
    if (from == to || stored->event_count == 0) {
        return;
    }
    const cycle_events along = {(backwards ? sprites->backward_events : sprites->forward_events) + stored->first_event,
                                blwi_cycle_event_count(sprites, stored, cycle), cycle->period, backwards};
    const blw_time start = (uint64_t)from < (uint64_t)cycle->period ? from : blwi_cycle_wrap(*cycle, from);
    uint32_t next = count_before(&along, start);
    uint64_t left = count_within(&along, start, (uint64_t)to - (uint64_t)from, next);
    for (; left > 0 && list->count < list->capacity; left -= left != UINT64_MAX, next++) {
        next = next < along.count ? next : 0;
        const blwi_clip_event* event = &along.events[backwards ? along.count - 1 - next : next];
        list->events[list->count++] = (blw_event){entity, clip, event->id, event->time};
    }
    list->dropped = list->dropped < UINT64_MAX - left ? list->dropped + left : UINT64_MAX;
}

size_t blwi_sprites_find_crossings(const blw_sprites* sprites, const blwi_sprite_block* block, size_t count,
                                   uint16_t* found) {
    BLWI_ASSERT(sprites->event_cells != NULL && block->count <= count);
    blwi_marks marks;
    sprites->kernels->find_crossings(sprites->event_cells, block, &marks);
    size_t found_count = blwi_marks_list(&marks, block->count, found);
    for (size_t i = block->count; i < count; i++) {
        found[found_count++] = (uint16_t)i;
    }
    return found_count;
}
