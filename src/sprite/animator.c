/* Animators. `advance` says what a tick means; the kernel does the same for those in the usual case. */
#include "sprite/registry.h"

#include "core/error.h"
#include "core/stride.h"
#include "core/ticks.h"

_Static_assert(sizeof(blw_animator) == 16 && offsetof(blw_animator, speed) == 8 && offsetof(blw_animator, clip) == 12 &&
                   offsetof(blw_animator, playing) == 14 && offsetof(blw_animator, finished) == 15,
               "the kernel loads an animator as four words");

typedef struct tick_state {
    const blw_sprites* sprites;
    const blw_sprite_tick_desc* desc;
    size_t animators_step;
    size_t frames_step;
    size_t first; /* Of the present block. */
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

static blw_animator* animator_at(const tick_state* tick, size_t entity) {
    return blwi_strided_at(tick->desc->animators, tick->animators_step, sizeof(blw_animator), entity);
}

static uint32_t* frame_at(const tick_state* tick, size_t entity) {
    return blwi_strided_at(tick->desc->frames, tick->frames_step, sizeof(uint32_t), entity);
}

/* True if this is the step that finishes the clip. */
static bool advance(blw_animator* animator, blwi_cycle cycle, blw_time step) {
    BLWI_ASSERT(step >= 0);
    const blw_time from = blwi_cycle_normalise(cycle, animator->position);
    const blw_time move = animator->playing ? blwi_ticks_scale(step, animator->speed) : 0;
    const bool was_finished = animator->finished;
    animator->position = blwi_cycle_normalise(cycle, blwi_ticks_add(from, move));
    if (move == 0) {
        return false;
    }
    animator->finished = cycle.end != 0 && animator->position == (move > 0 ? cycle.end : 0);
    animator->playing = !animator->finished;
    return animator->finished && (!was_finished || animator->position != from);
}

static void tick_one(const tick_state* tick, const blwi_sprite_block* block, size_t index) {
    const blw_sprite_tick_desc* desc = tick->desc;
    const size_t entity = tick->first + index;
    blw_animator* animator = animator_at(tick, entity);
    blw_animator_callback* report = desc->on_unknown;
    if (animator->clip < tick->sprites->clip_count) {
        const bool is_due = block->times[index] == BLWI_SPRITE_UNSERVED;
        report =
            is_due && advance(animator, tick->sprites->cycles[animator->clip], desc->step) ? desc->on_finished : NULL;
        *frame_at(tick, entity) = blw_sprites_read(tick->sprites, animator->clip, animator->position).id;
    }
    if (report != NULL) {
        report(entity, desc->user);
    }
}

static void list_events(const tick_state* tick, size_t count) {
    const blw_sprites* sprites = tick->sprites;
    for (size_t entity = tick->first; entity < tick->first + count; entity++) {
        const blw_animator* animator = animator_at(tick, entity);
        const blw_clip clip = animator->clip;
        if (animator->playing && clip < sprites->clip_count && sprites->store.clips.items[clip].event_count > 0) {
            const blwi_cycle cycle = sprites->cycles[clip];
            const blw_time from = blwi_cycle_normalise(cycle, animator->position);
            const blw_time to = blwi_ticks_add(from, blwi_ticks_scale(tick->desc->step, animator->speed));
            /* One that finishes on 0 has no later step to cover that tick. */
            const bool stops_on_zero = cycle.end != 0 && from > 0 && to == 0;
            blwi_sprites_list_events(sprites, clip, cycle, from, stops_on_zero ? -1 : to, entity, tick->desc->events);
        }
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
    const blw_time step = tick->desc->step;
    const blw_time farthest = BLWI_SPRITE_LONGEST / 2;
    return (blwi_advance_job){.rows = tick->sprites->advance_rows,
                              .last_variant = tick->sprites->clip_count,
                              .stride = tick->animators_step,
                              .step = (double)step,
                              .fastest = (float)farthest / (float)(step > 0 ? step : 1),
                              .usual_speed = step < farthest ? 1.0f : 0.0f,
                              .usual_move = step < farthest ? (int32_t)step : 0};
}

blw_result blw_sprites_tick(const blw_sprites* sprites, const blw_sprite_tick_desc* desc, blw_error* error) {
    BLWI_TRY(check_tick(sprites, desc, error));
    tick_state tick = {sprites, desc, blwi_stride_bytes(desc->animators_stride, sizeof(blw_animator)),
                       blwi_stride_bytes(desc->frames_stride, sizeof(uint32_t)), desc->first};
    blwi_advance_job job = job_of(&tick);
    blwi_sprite_block block;
    for (size_t left = desc->count; left > 0;) {
        const size_t count = blwi_block_count(left);
        if (desc->events != NULL) {
            list_events(&tick, count);
        }
        job.animators = animator_at(&tick, tick.first);
        block.count = blwi_whole_lanes(count);
        sprites->kernels->advance(&job, &block);
        blwi_sprites_show(sprites, &block, count, frame_at(&tick, tick.first), tick.frames_step);
        for (size_t i = 0; i < block.miss_count; i++) {
            tick_one(&tick, &block, block.misses[i]);
        }
        tick.first += count;
        left -= count;
    }
    return BLW_OK;
}
