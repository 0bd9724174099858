/* Animators. `advance` says what a tick means; the kernel does the same for those in the usual case. */
#include "sprite/registry.h"

#include "core/error.h"
#include "core/stride.h"
#include "core/ticks.h"

_Static_assert(sizeof(blw_animator) == 16 && offsetof(blw_animator, speed) == 8 && offsetof(blw_animator, clip) == 12 &&
                   offsetof(blw_animator, playing) == 14 && offsetof(blw_animator, finished) == 15,
               "the kernel loads an animator as four words");

enum {
    MOST_CLIPS_A_TICK = 16
};

typedef struct tick_state {
    const blw_sprites* sprites;
    blw_sprite_tick_desc desc;
    size_t animators_step;
    size_t frames_step;
    bool lists_events;
} tick_state;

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

static blw_animator* animator_at(const tick_state* tick, size_t entity) {
    return (void*)((char*)tick->desc.animators + entity * tick->animators_step);
}

static uint32_t* frame_at(const tick_state* tick, size_t entity) {
    return (void*)((char*)tick->desc.frames + entity * tick->frames_step);
}

static blw_time move_of(const tick_state* tick, const blw_animator* animator) {
    return animator->playing ? blwi_ticks_scale(tick->desc.step, animator->speed) : 0;
}

/* `is_at_start` says that the animator has yet to show its first frame. */
static void list_events(const tick_state* tick, size_t entity, blw_clip clip, blw_time from, blw_time to,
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
static blw_time advance(const tick_state* tick, size_t entity, blw_time move) {
    blw_animator* animator = animator_at(tick, entity);
    const blwi_cycle cycle = tick->sprites->variants[animator->clip].cycle;
    const blw_time from = blwi_cycle_normalise(cycle, animator->position);
    const blw_time to = blwi_ticks_add(from, move);
    const bool is_at_start = (cycle.end != 0 ? from : animator->position) == 0;
    if (tick->lists_events) {
        list_events(tick, entity, animator->clip, from, to, is_at_start);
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

static void write_frame(const tick_state* tick, size_t entity) {
    const blw_animator* animator = animator_at(tick, entity);
    const blwi_sprite_variant* variant = &tick->sprites->variants[animator->clip];
    *frame_at(tick, entity) =
        blwi_sprites_id_at(tick->sprites, variant, blwi_cycle_time(variant->cycle, animator->position));
}

/* All that a tick can do to an animator. */
static void tick_fully(const tick_state* tick, size_t entity) {
    const blw_sprite_tick_desc* desc = &tick->desc;
    const blw_animator* animator = animator_at(tick, entity);
    blw_time move = move_of(tick, animator);
    for (int clips = 1;; clips++) {
        const blw_time overshoot = advance(tick, entity, move);
        write_frame(tick, entity);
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
static inline void tick_one(const tick_state* tick, size_t entity) {
    const blw_sprites* sprites = tick->sprites;
    blw_animator* animator = animator_at(tick, entity);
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
        list_events(tick, entity, animator->clip, (blw_time)from, (blw_time)to, from == 0);
    }
    animator->position = (blw_time)to;
    const blw_time time =
        (blw_time)to < variant->cycle.period ? (blw_time)to : blwi_cycle_wrap(variant->cycle, (blw_time)to);
    *frame_at(tick, entity) = blwi_sprites_id_at(sprites, variant, time);
}

static bool has_long_cycles(const tick_state* tick, size_t first, size_t count) {
    const blw_sprites* sprites = tick->sprites;
    size_t long_count = 0;
    for (size_t i = 0; i < count; i += BLWI_PROBE_SPACING) {
        const blw_animator* animator = animator_at(tick, first + i);
        const uint32_t variant = blwi_sprites_variant(sprites, animator->clip, BLW_OWN_WRAP);
        long_count += (sprites->variants[variant].cycle.period | animator->position) > BLWI_SPRITE_LONGEST;
    }
    return long_count >= BLWI_PROBED_MISSES;
}

static void tick_long_block(const tick_state* tick, blwi_advance_job* advancing, size_t first, size_t count) {
    const blw_sprites* sprites = tick->sprites;
    const uint32_t unserved = sprites->clip_count;
    _Alignas(64) int64_t positions[BLWI_BLOCK];
    _Alignas(64) uint32_t variants[BLWI_BLOCK];
    blwi_sprite_block block;
    block.count = blwi_whole_lanes(count);
    advancing->animators = animator_at(tick, first);
    sprites->kernels->advance_long(advancing, sprites->long_rows, block.count, positions, variants);
    const blwi_locate_job job = {.rows = sprites->locate_rows,
                                 .last_variant = unserved,
                                 .variants = variants,
                                 .times = positions,
                                 .are_endless = true};
    blwi_sprites_show_long(sprites, &job, &block, count, frame_at(tick, first), tick->frames_step);
    for (size_t i = 0; i < block.miss_count; i++) {
        const size_t index = block.misses[i];
        if (index < block.count && variants[index] != unserved) {
            write_frame(tick, first + index);
        } else {
            tick_one(tick, first + index);
        }
    }
}

/* Does what the kernels have left of one entity: all of it, or its events, or its frame in a crowded cell. */
static inline void finish_one(const tick_state* tick, const blwi_sprite_block* block, size_t first, size_t index) {
    const size_t entity = first + index;
    if (block->times[index] == BLWI_SPRITE_UNSERVED) {
        tick_one(tick, entity);
        return;
    }
    const blw_animator* animator = animator_at(tick, entity);
    if (tick->lists_events && block->moves[index] != 0) {
        const blw_time from = animator->position - block->moves[index];
        list_events(tick, entity, animator->clip, from, animator->position, from == 0);
    }
    if (tick->sprites->cells[block->cells[index] / sizeof(blwi_sprite_cell)].last == BLWI_SPRITE_UNSERVED) {
        write_frame(tick, entity);
    }
}

static void tick_block(const tick_state* tick, blwi_advance_job* job, size_t first, size_t count) {
    const blw_sprites* sprites = tick->sprites;
    blwi_sprite_block block;
    job->animators = animator_at(tick, first);
    block.count = blwi_whole_lanes(count);
    sprites->kernels->advance(job, &block);
    blwi_sprites_show(sprites, &block, count, frame_at(tick, first), tick->frames_step);
    if (tick->lists_events) {
        block.miss_count = blwi_sprites_find_crossings(sprites, &block, count, block.misses);
    }
    for (size_t i = 0; i < block.miss_count; i++) {
        finish_one(tick, &block, first, block.misses[i]);
    }
}

static blw_result check_tick(const blw_sprites* sprites, const blw_sprite_tick_desc* desc, blw_error* error) {
    BLWI_REQUIRE(sprites != NULL, error, "sprites is NULL");
    BLWI_REQUIRE(desc != NULL, error, "desc is NULL");
    BLWI_REQUIRE(desc->step >= 0, error, "step must not be negative; to go backwards, use a negative speed");
    const blwi_strided animators = {"animators",          desc->animators,        desc->animators_stride,
                                    sizeof(blw_animator), _Alignof(blw_animator), true};
    const blwi_strided frames = {"frames",         desc->frames,       desc->frames_stride,
                                 sizeof(uint32_t), _Alignof(uint32_t), true};
    BLWI_TRY(blwi_strided_check(animators, desc->first, desc->count, error));
    BLWI_TRY(blwi_strided_check(frames, desc->first, desc->count, error));
    return desc->events != NULL ? blwi_event_list_open(desc->events, error) : BLW_OK;
}

static blwi_advance_job job_of(const tick_state* tick) {
    const blw_time step = tick->desc.step;
    const blw_time farthest = BLWI_SPRITE_LONGEST / 2;
    return (blwi_advance_job){.rows = tick->sprites->advance_rows,
                              .last_variant = tick->sprites->clip_count,
                              .stride = tick->animators_step,
                              .step = (double)step,
                              .fastest = (float)farthest / (float)(step > 0 ? step : 1),
                              .usual_speed = step < farthest ? 1.0f : 0.0f,
                              .usual_move = step < farthest ? (int32_t)step : 0,
                              .leaves_wraps = tick->desc.events_on_show};
}

blw_result blw_sprites_tick(const blw_sprites* sprites, const blw_sprite_tick_desc* desc, blw_error* error) {
    BLWI_TRY(check_tick(sprites, desc, error));
    const tick_state tick = {.sprites = sprites,
                             .desc = *desc,
                             .animators_step = blwi_stride_bytes(desc->animators_stride, sizeof(blw_animator)),
                             .frames_step = blwi_stride_bytes(desc->frames_stride, sizeof(uint32_t)),
                             .lists_events = desc->events != NULL && sprites->event_cells != NULL};
    blwi_advance_job job = job_of(&tick);
    for (size_t done = 0; done < tick.desc.count; done += BLWI_BLOCK) {
        const size_t first = tick.desc.first + done;
        const size_t count = blwi_block_count(tick.desc.count - done);
        const bool is_long = has_long_cycles(&tick, first, count);
        if (is_long && !tick.lists_events) {
            tick_long_block(&tick, &job, first, count);
        } else if (!is_long && count >= BLWI_PADDED_LANES) {
            tick_block(&tick, &job, first, count);
        } else {
            for (size_t entity = first; entity < first + count; entity++) {
                tick_one(&tick, entity);
            }
        }
    }
    return BLW_OK;
}
