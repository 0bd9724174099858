/* Ticking animators a block at a time. The kernels do the usual ones, and animator.c the rest. */
#include "sprite/tick.h"

#include "core/error.h"
#include "sprite/listed.h"

_Static_assert(sizeof(blw_animator) == 16 && offsetof(blw_animator, speed) == 8 && offsetof(blw_animator, clip) == 12 &&
                   offsetof(blw_animator, playing) == 14 && offsetof(blw_animator, finished) == 15,
               "the kernel loads an animator as four words");

/* A block's animators and frames as the kernels see them: the caller's, or else copies. */
typedef struct block_arrays {
    size_t place; /* In the desc's range. */
    size_t count;
    char* animators;
    size_t animators_step;
    void* frames;
    size_t frames_step;
    blw_animator animator_copies[BLWI_LISTED_BLOCK];
    uint32_t frame_copies[BLWI_LISTED_BLOCK];
} block_arrays;

static size_t entity_at(const blwi_tick* tick, size_t place) {
    return tick->desc.indices != NULL ? tick->desc.indices[place] : place;
}

static void open_arrays(const blwi_tick* tick, block_arrays* arrays) {
    const blw_sprite_tick_desc* desc = &tick->desc;
    if (desc->indices == NULL) {
        arrays->animators = (char*)blwi_animator_at(tick, arrays->place);
        arrays->animators_step = tick->animators_step;
        arrays->frames = blwi_frame_id_at(tick, arrays->place);
        arrays->frames_step = tick->frames_step;
        return;
    }
    const uint32_t* indices = desc->indices + arrays->place;
    arrays->animators = blwi_gather(desc->animators, desc->animators_stride, sizeof(blw_animator), indices,
                                    arrays->count, arrays->animator_copies);
    arrays->animators_step = sizeof(blw_animator);
    arrays->frames = arrays->frame_copies;
    arrays->frames_step = sizeof(uint32_t);
}

/* Scalar code and callbacks see the caller's arrays, so this comes before them. The kernels change only positions. */
static void close_arrays(const blwi_tick* tick, const blwi_sprite_block* block, const block_arrays* arrays) {
    const blwi_tick in = *tick;
    const blw_animator* animators = (const void*)arrays->animators;
    uint32_t* frames = arrays->frames;
    for (size_t i = 0; in.desc.indices != NULL && i < block->miss_count; i++) {
        frames[block->misses[i]] = *blwi_frame_id_at(&in, in.desc.indices[arrays->place + block->misses[i]]);
    }
    for (size_t i = 0; in.desc.indices != NULL && i < arrays->count; i++) {
        const size_t entity = in.desc.indices[arrays->place + i];
        blwi_animator_at(&in, entity)->position = animators[i].position;
        *blwi_frame_id_at(&in, entity) = frames[i];
    }
}

static bool has_long_cycles(const blwi_tick* tick, size_t first, size_t count) {
    const blw_sprites* sprites = tick->sprites;
    size_t long_count = 0;
    for (size_t i = 0; sprites->has_long_variant && i < count; i += BLWI_PROBE_SPACING) {
        const blw_animator* animator = blwi_animator_at(tick, entity_at(tick, first + i));
        const uint32_t variant = blwi_sprites_variant(sprites, animator->clip, BLW_OWN_WRAP);
        long_count += (sprites->variants[variant].cycle.period | animator->position) > BLWI_SPRITE_LONGEST;
    }
    /* A few cost less as misses. */
    return long_count > 1;
}

static void advance_long(const blw_sprites* sprites, const blwi_advance_job* advancing, blwi_sprite_block* block) {
    _Alignas(64) int64_t positions[BLWI_BLOCK];
    _Alignas(64) uint32_t variants[BLWI_BLOCK];
    sprites->kernels->advance_long(advancing, sprites->long_rows, block, positions, variants);
    const blwi_locate_job job = {.rows = sprites->locate_rows,
                                 .last_variant = sprites->clip_count,
                                 .variants = variants,
                                 .times = positions,
                                 .are_endless = !sprites->has_counted_clip};
    sprites->kernels->locate_long(&job, sprites->long_rows, block);
}

static inline void list_move(const blwi_tick* tick, const blwi_sprite_block* block, size_t index, size_t entity) {
    const blw_animator* animator = blwi_animator_at(tick, entity);
    const blw_time move = block->moves[index];
    const blw_time from = animator->position - move;
    const bool on_show = tick->desc.events_on_show;
    const blwi_sprite_move usual = {entity, animator->clip, &tick->sprites->variants[animator->clip].cycle,
                                    move - (on_show && from != 0), on_show};
    if (move < 0 || !blwi_sprites_list_latest(tick->sprites, block, index, usual, tick->desc.events)) {
        blwi_tick_list_events(tick, entity, animator->clip, from, animator->position, from == 0);
    }
}

/* Does what the kernels have left of one entity: all of it, or its events, or its frame in a crowded cell. */
static inline void finish_one(const blwi_tick* tick, const blwi_sprite_block* block, size_t index, size_t entity) {
    if (block->times[index] == BLWI_SPRITE_UNSERVED || block->moves[index] == BLWI_SPRITE_NO_MOVE) {
        blwi_tick_animator(tick, entity);
        return;
    }
    if (tick->lists_events && block->moves[index] != 0) {
        list_move(tick, block, index, entity);
    }
    if (tick->sprites->cells[block->cells[index] / sizeof(blwi_sprite_cell)].last == BLWI_SPRITE_UNSERVED) {
        blwi_tick_write_frame(tick, entity);
    }
}

static void tick_block(const blwi_tick* tick, const blwi_advance_job* job, const block_arrays* arrays) {
    const blw_sprites* sprites = tick->sprites;
    blwi_sprite_block block;
    block.count = blwi_whole_lanes(arrays->count);
    if (has_long_cycles(tick, arrays->place, arrays->count)) {
        advance_long(sprites, job, &block);
    } else {
        sprites->kernels->advance(job, &block);
    }
    blwi_sprites_show(sprites, &block, arrays->count, arrays->frames, arrays->frames_step);
    close_arrays(tick, &block, arrays);
    if (tick->lists_events) {
        block.miss_count = blwi_sprites_find_crossings(sprites, &block, arrays->count, block.misses);
    }
    for (size_t i = 0; i < block.miss_count; i++) {
        finish_one(tick, &block, block.misses[i], entity_at(tick, arrays->place + block.misses[i]));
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
    const blw_batch range = {
        .first = desc->first, .count = desc->count, .indices = desc->indices, .entity_count = desc->entity_count};
    BLWI_TRY(blwi_indices_check("desc", desc->indices, desc->first, desc->count, desc->entity_count, error));
    BLWI_TRY(blwi_batch_check_array(&range, animators, error));
    BLWI_TRY(blwi_batch_check_array(&range, frames, error));
    return desc->events != NULL ? blwi_event_list_open(desc->events, error) : BLW_OK;
}

static blwi_advance_job job_of(const blwi_tick* tick) {
    const blw_time step = tick->desc.step;
    const blw_time farthest = BLWI_SPRITE_LONGEST / 2;
    return (blwi_advance_job){.rows = tick->sprites->advance_rows,
                              .lengths = tick->sprites->lengths,
                              .last_variant = tick->sprites->clip_count,
                              .step = (double)step,
                              .fastest = (float)farthest / (float)(step > 0 ? step : 1),
                              .usual_speed = step < farthest ? 1.0f : 0.0f,
                              .usual_move = step < farthest ? (int32_t)step : 0,
                              .leaves_wraps = tick->desc.events_on_show};
}

blw_result blw_sprites_tick(const blw_sprites* sprites, const blw_sprite_tick_desc* desc, blw_error* error) {
    BLWI_TRY(check_tick(sprites, desc, error));
    const blwi_tick tick = {.sprites = sprites,
                            .desc = *desc,
                            .animators_step = blwi_stride_bytes(desc->animators_stride, sizeof(blw_animator)),
                            .frames_step = blwi_stride_bytes(desc->frames_stride, sizeof(uint32_t)),
                            .lists_events = desc->events != NULL && sprites->event_cells != NULL};
    blwi_advance_job job = job_of(&tick);
    block_arrays arrays;
    for (size_t done = 0; done < tick.desc.count; done += arrays.count) {
        arrays.place = tick.desc.first + done;
        arrays.count = blwi_listed_block_count(tick.desc.indices, tick.desc.count - done);
        if (arrays.count < BLWI_PADDED_LANES) {
            for (size_t i = 0; i < arrays.count; i++) {
                blwi_tick_animator(&tick, entity_at(&tick, arrays.place + i));
            }
            continue;
        }
        open_arrays(&tick, &arrays);
        job.animators = arrays.animators;
        job.stride = arrays.animators_step;
        tick_block(&tick, &job, &arrays);
    }
    return BLW_OK;
}
