/* One animator at a time. This says what a tick means; the kernels do the same for those in the usual case. */
#include "core/ticks.h"
#include "sprite/tick.h"

enum {
    MOST_CLIPS_A_TICK = 16
};

static uint16_t stored_clip(blw_clip clip) {
    return (uint16_t)(clip < BLW_SPRITE_MAX_CLIPS ? clip : BLW_SPRITE_MAX_CLIPS);
}

blw_animator blw_animator_start(blw_clip clip) {
    return (blw_animator){.speed = 1.0f, .clip = stored_clip(clip), .playing = true};
}

void blw_animator_play(blw_animator* animator, blw_clip clip, bool restart) {
    if (restart || !animator->playing || animator->clip != stored_clip(clip)) {
        *animator = (blw_animator){.speed = animator->speed, .clip = stored_clip(clip), .playing = true};
    }
}

bool blw_animator_switch(blw_animator* animator, blw_clip clip) {
    const bool differs = animator->clip != stored_clip(clip);
    if (differs) {
        blw_animator_play(animator, clip, true);
    }
    return differs;
}

static blw_time move_of(const blwi_tick* tick, const blw_animator* animator) {
    return animator->playing ? blwi_ticks_scale(tick->desc.step, animator->speed) : 0;
}

void blwi_tick_list_events(const blwi_tick* tick, size_t entity, blw_clip clip, blw_time from, blw_time to,
                           bool is_at_start) {
    const blwi_cycle* cycle = &tick->sprites->variants[clip].cycle;
    if (tick->desc.events_on_show && to != from) {
        const blw_time direction = to > from ? 1 : -1;
        from += direction > 0 && is_at_start ? 0 : direction;
        to = blwi_ticks_add(to, direction);
    } else if (cycle->end != 0 && from > 0 && to == 0) {
        /* One that finishes on 0 has no later step to cover that tick. */
        to = -1;
    }
    blwi_sprites_list_events(tick->sprites, clip, cycle, from, to, entity, tick->desc.events);
}

/* Moves an animator of a registered clip, and lists its events. If that finishes the clip, it gives the ticks that
 * were left over, and otherwise -1. */
static blw_time advance(const blwi_tick* tick, size_t entity, blw_time move) {
    blw_animator* animator = blwi_animator_at(tick, entity);
    const blwi_cycle cycle = tick->sprites->variants[animator->clip].cycle;
    const blw_time from = blwi_cycle_normalise(cycle, animator->position);
    const blw_time to = blwi_ticks_add(from, move);
    const bool is_at_start = (cycle.end != 0 ? from : animator->position) == 0;
    if (tick->lists_events) {
        blwi_tick_list_events(tick, entity, animator->clip, from, to, is_at_start);
    }
    animator->position = blwi_cycle_normalise(cycle, to);
    if (tick->desc.events_on_show && cycle.end == 0 && animator->position == 0 && (move != 0 || !is_at_start)) {
        animator->position = cycle.period;
    }
    if (move == 0) {
        return -1;
    }
    const bool was_finished = animator->finished;
    animator->finished = cycle.end != 0 && animator->position == (move > 0 ? cycle.end : 0);
    animator->playing = !animator->finished;
    if (!animator->finished || (was_finished && animator->position == from)) {
        return -1;
    }
    return move > 0 ? to - cycle.end : blwi_ticks_subtract(0, to);
}

void blwi_tick_write_frame(const blwi_tick* tick, size_t entity) {
    const blw_animator* animator = blwi_animator_at(tick, entity);
    const blwi_sprite_variant* variant = &tick->sprites->variants[animator->clip];
    *blwi_frame_id_at(tick, entity) =
        blwi_sprites_id_at(tick->sprites, variant, blwi_cycle_time(variant->cycle, animator->position));
}

/* All that a tick can do to an animator. */
static void tick_fully(const blwi_tick* tick, size_t entity) {
    const blw_sprite_tick_desc* desc = &tick->desc;
    const blw_animator* animator = blwi_animator_at(tick, entity);
    blw_time move = move_of(tick, animator);
    for (int clips = 1;; clips++) {
        const blw_time overshoot = advance(tick, entity, move);
        blwi_tick_write_frame(tick, entity);
        if (overshoot < 0 || desc->on_finished == NULL) {
            return;
        }
        const double old_speed = animator->speed < 0 ? -animator->speed : animator->speed;
        desc->on_finished(entity, desc->user);
        if (!desc->carry_overshoot || !animator->playing || animator->clip >= tick->sprites->clip_count) {
            return;
        }
        move = clips < MOST_CLIPS_A_TICK ? blwi_ticks_scale(overshoot, animator->speed / old_speed) : 0;
    }
}

/* Serves by itself the usual move, which meets neither end of the clip, and so changes nothing but the position. */
void blwi_tick_animator(const blwi_tick* tick, size_t entity) {
    const blw_sprites* sprites = tick->sprites;
    blw_animator* animator = blwi_animator_at(tick, entity);
    if (animator->clip >= sprites->clip_count) {
        if (tick->desc.on_unknown != NULL) {
            tick->desc.on_unknown(entity, tick->desc.user);
        }
        return;
    }
    const blwi_sprite_variant* variant = &sprites->variants[animator->clip];
    const uint64_t from = (uint64_t)animator->position;
    const uint64_t to = from + (uint64_t)move_of(tick, animator);
    const uint64_t length = (uint64_t)blwi_cycle_length(variant->cycle);
    if (from >= length || to - 1 >= length - 1 || animator->finished) {
        tick_fully(tick, entity);
        return;
    }
    if (tick->lists_events) {
        blwi_tick_list_events(tick, entity, animator->clip, (blw_time)from, (blw_time)to, from == 0);
    }
    animator->position = (blw_time)to;
    const blw_time time =
        (blw_time)to < variant->cycle.period ? (blw_time)to : blwi_cycle_wrap(variant->cycle, (blw_time)to);
    *blwi_frame_id_at(tick, entity) = blwi_sprites_id_at(sprites, variant, time);
}
