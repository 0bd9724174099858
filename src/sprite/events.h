/* Listing the events that sprites cross. */
#ifndef BLWI_SPRITE_EVENTS_H
#define BLWI_SPRITE_EVENTS_H

#include "sprite/registry.h"

/* Lists a registered clip's events from one position up to another, which may be the earlier. */
void blwi_sprites_list_events(const blw_sprites* sprites, blw_clip clip, const blwi_cycle* cycle, blw_time from,
                              blw_time to, size_t entity, blw_event_list* list);

/* Lists, in order, whom the kernel find_crossings marks, and those after the block, up to `count`. Gives how many. The
 * registry has events. */
size_t blwi_sprites_find_crossings(const blw_sprites* sprites, const blwi_sprite_block* block, size_t count,
                                   uint16_t* found);

static inline uint32_t blwi_cycle_event_count(const blw_sprites* sprites, const blwi_sprite_clip* clip,
                                              const blwi_cycle* cycle) {
    const blw_time pass = sprites->store.starts.items[clip->first_start + clip->frame_count];
    return cycle->period > pass ? clip->round_trip_events : clip->event_count;
}

/* A move forwards, by a sprite that the kernels have located, which meets neither end of a counted clip. */
typedef struct blwi_sprite_move {
    size_t entity;
    blw_clip clip;
    const blwi_cycle* cycle;
    blw_time behind; /* It covers this many ticks before the sprite's time, */
    bool covers_end; /* and perhaps that time itself. */
} blwi_sprite_move;

/* The usual case of blwi_sprites_list_events, with no search: the sprite's cell names the latest event, and the others
 * lie just before it. False, with nothing listed, for any other case. */
static inline bool blwi_sprites_list_latest(const blw_sprites* sprites, const blwi_sprite_block* block, size_t index,
                                            blwi_sprite_move move, blw_event_list* list) {
    BLWI_ASSERT(index < block->count && move.clip < sprites->clip_count && move.behind >= 0);
    const blw_time time = block->times[index] + (block->is_long ? (blw_time)block->high_times[index] << 31 : 0);
    const size_t cell = block->cells[index] / sizeof(blwi_sprite_cell);
    const uint32_t end = sprites->passed_events[cell].counts[blwi_cell_side(&sprites->cells[cell], time)];
    if (end == 0) {
        return false;
    }
    const blwi_sprite_clip* clip = &sprites->store.clips.items[move.clip];
    const blwi_clip_event* events = sprites->forward_events + clip->first_event;
    const blw_time from = time - move.behind;
    const blw_time in_cycle_before =
        events[blwi_cycle_event_count(sprites, clip, move.cycle) - 1].time - move.cycle->period;
    uint32_t first = end - 1;
    if (events[first].time >= time + move.covers_end || events[first].time < from || in_cycle_before >= from) {
        return false;
    }
    /* Whether there is an earlier event is hard to predict, so it takes no branch of its own. */
    while ((uint32_t)(events[first - (first > 0)].time >= from) * first != 0) {
        first--;
    }
    if (end - first > list->capacity - list->count) {
        return false;
    }
    for (; first < end; first++) {
        list->events[list->count++] = (blw_event){move.entity, move.clip, events[first].id, events[first].time};
    }
    return true;
}

#endif
