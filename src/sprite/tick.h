/* One call of blw_sprites_tick. */
#ifndef BLWI_SPRITE_TICK_H
#define BLWI_SPRITE_TICK_H

#include "sprite/events.h"

typedef struct blwi_tick {
    const blw_sprites* sprites;
    blw_sprite_tick_desc desc;
    size_t animators_step;
    size_t frames_step;
    bool lists_events;
} blwi_tick;

/* Does all of the tick for one animator, in scalar code. */
void blwi_tick_animator(const blwi_tick* tick, size_t entity);

/* Lists the events of an animator's move. `is_at_start` says that it has yet to show its first frame. */
void blwi_tick_list_events(const blwi_tick* tick, size_t entity, blw_clip clip, blw_time from, blw_time to,
                           bool is_at_start);

/* Writes the frame of an animator whose clip is registered. */
void blwi_tick_write_frame(const blwi_tick* tick, size_t entity);

static inline blw_animator* blwi_animator_at(const blwi_tick* tick, size_t entity) {
    return (void*)((char*)tick->desc.animators + entity * tick->animators_step);
}

static inline uint32_t* blwi_frame_id_at(const blwi_tick* tick, size_t entity) {
    return (void*)((char*)tick->desc.frames + entity * tick->frames_step);
}

#endif
