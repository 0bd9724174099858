/* Stateless sampling: a batch's frames and its events. */
#include "sprite/registry.h"

#include "core/error.h"
#include "core/stride.h"
#include "core/ticks.h"

#include <string.h>

#define STEP(batch, field) blwi_stride_bytes((batch)->field##_stride, sizeof *(batch)->field)

/* The address of an entity's element, or NULL if the batch has no such array. */
#define AT(batch, field, entity)                                                                                       \
    ((batch)->field != NULL ? blwi_strided_at((batch)->field, (batch)->field##_stride, sizeof *(batch)->field, entity) \
                            : NULL)

/* A block of a batch, as the kernel takes it. */
typedef struct staged_block {
    _Alignas(64) int64_t time_copies[BLWI_BLOCK];
    uint32_t variant_copies[BLWI_BLOCK];
    const blw_sprites* sprites;
    blwi_locate_job job;
    size_t count;
    char* frames;
    size_t frames_step;
} staged_block;

static blw_result check_batch(const blw_sprites* sprites, const blw_batch* batch, blw_error* error) {
    BLWI_REQUIRE(sprites != NULL, error, "sprites is NULL");
    return blwi_batch_check(batch, sprites->clip_count, error);
}

static blwi_clip_set clip_set(const blw_sprites* sprites, uint32_t count) {
    return (blwi_clip_set){blwi_wrap_kernels_for(blwi_context_tier(&sprites->context)), sprites->lengths, count, true};
}

static void stage_samples(staged_block* staged, const blw_batch* batch, size_t first) {
    for (size_t i = 0; i < staged->count; i++) {
        const blw_sample sample =
            *(const blw_sample*)blwi_strided_at(batch->samples, batch->samples_stride, sizeof sample, first + i);
        staged->variant_copies[i] = blwi_sprites_variant(staged->sprites, blw_sample_clip(sample), BLW_OWN_WRAP);
        staged->time_copies[i] = blw_sample_time(sample);
    }
}

static void stage_variants(staged_block* staged, const blw_batch* batch, size_t first) {
    const blw_sprites* sprites = staged->sprites;
    const char* clips = batch->clips != NULL ? AT(batch, clips, first) : (const void*)&batch->clip;
    const blw_wrap* wraps = batch->wraps != NULL ? AT(batch, wraps, first) : &batch->wrap;
    const size_t clip_step = batch->clips != NULL ? STEP(batch, clips) : 0;
    const size_t wrap_step = batch->wraps != NULL ? STEP(batch, wraps) : 0;
    const size_t count = staged->count;
    if (wrap_step != 0) {
        staged->job.last_variant = blwi_sprites_variant(sprites, BLW_NONE, BLWI_SPRITE_WRAPS - 1);
        for (size_t i = 0; i < count; i++) {
            staged->variant_copies[i] =
                blwi_sprites_variant(sprites, *(const blw_clip*)(clips + i * clip_step), wraps[i * wrap_step]);
        }
        return;
    }
    staged->job.are_endless =
        *wraps == BLW_LOOP || *wraps == BLW_PING_PONG || (*wraps != BLW_CLAMP && !sprites->has_counted_clip);
    staged->job.rows += blwi_sprites_variant(sprites, 0, *wraps);
    if (clip_step == sizeof(blw_clip)) {
        staged->job.variants = (const void*)clips;
    } else {
        sprites->curve_kernels->scatter(clips, clip_step, sizeof(blw_clip), count, staged->variant_copies,
                                        sizeof(blw_clip));
    }
}

static void stage_times(staged_block* staged, const blw_batch* batch, size_t first) {
    const bool are_starts = batch->started != NULL;
    const void* times = are_starts ? AT(batch, started, first) : AT(batch, elapsed, first);
    const size_t step = are_starts ? STEP(batch, started) : STEP(batch, elapsed);
    staged->job.are_starts = are_starts;
    staged->job.now = are_starts ? batch->now : 0;
    if (step == sizeof(blw_time)) {
        staged->job.times = times;
    } else {
        staged->sprites->curve_kernels->scatter(times, step, sizeof(blw_time), staged->count, staged->time_copies,
                                                sizeof(blw_time));
    }
}

/* The variant of a block's entity, counted from the registry's first. */
static uint32_t variant_of(const staged_block* staged, size_t index) {
    const blwi_locate_job* job = &staged->job;
    const uint32_t variant = job->variants[index] < job->last_variant ? job->variants[index] : job->last_variant;
    return (uint32_t)(job->rows - staged->sprites->locate_rows) + variant;
}

/* Has the clips' wrap apply speeds, playheads and a duration, over each variant's whole length. */
static void stage_positions(staged_block* staged, const blw_batch* batch, size_t first) {
    const blw_sprites* sprites = staged->sprites;
    uint32_t variants[BLWI_BLOCK];
    blw_wrap wraps[BLWI_BLOCK];
    for (size_t i = 0; i < staged->count; i++) {
        variants[i] = variant_of(staged, i);
        wraps[i] = sprites->cycles[variants[i]].end != 0 ? BLW_CLAMP : BLW_LOOP;
    }
    blw_batch part = *batch;
    part.started = AT(batch, started, first);
    part.elapsed = AT(batch, elapsed, first);
    part.playheads = AT(batch, playheads, first);
    part.speeds = AT(batch, speeds, first);
    part.clips = variants;
    part.wraps = wraps;
    part.clips_stride = part.wraps_stride = 0;
    part.reverse = false;
    const blwi_clip_set set = clip_set(sprites, blwi_sprites_variant(sprites, BLW_NONE, BLWI_SPRITE_WRAPS - 1));
    blw_sample samples[BLWI_BLOCK];
    blwi_playheads_pack(&set, &part, 0, staged->count, samples);
    for (size_t i = 0; i < staged->count; i++) {
        const blw_time position = (blw_time)(samples[i] & (uint64_t)BLWI_CLIP_LENGTH_LIMIT);
        staged->time_copies[i] =
            batch->reverse ? blwi_cycle_length(sprites->cycles[variants[i]]) - 1 - position : position;
    }
}

static bool has_plain_times(const blw_batch* batch) {
    return batch->playheads == NULL && batch->speeds == NULL && batch->duration == 0 && !batch->reverse &&
           blwi_now_is_in_range(batch->now);
}

static void stage(staged_block* staged, const blw_batch* batch, size_t first) {
    staged->job = (blwi_locate_job){.rows = staged->sprites->locate_rows,
                                    .variants = staged->variant_copies,
                                    .last_variant = staged->sprites->clip_count,
                                    .times = staged->time_copies};
    if (batch->samples != NULL) {
        stage_samples(staged, batch, first);
        return;
    }
    stage_variants(staged, batch, first);
    if (has_plain_times(batch)) {
        stage_times(staged, batch, first);
    } else {
        stage_positions(staged, batch, first);
    }
}

static void sample_one(const staged_block* staged, size_t index) {
    const blw_sprites* sprites = staged->sprites;
    const uint32_t variant = variant_of(staged, index);
    const blw_clip clip = variant % (sprites->clip_count + 1);
    if (clip < sprites->clip_count) {
        const blw_time given = staged->job.times[index];
        const blw_time position = staged->job.are_starts ? blwi_ticks_subtract(staged->job.now, given) : given;
        const uint32_t id =
            blwi_sprites_frame_at(sprites, clip, blwi_cycle_time(sprites->cycles[variant], position)).id;
        memcpy(staged->frames + index * staged->frames_step, &id, sizeof id);
    }
}

blw_result blw_sprites_sample(const blw_sprites* sprites, const blw_batch* batch, uint32_t* frames,
                              size_t frames_stride, blw_error* error) {
    BLWI_TRY(check_batch(sprites, batch, error));
    const blwi_strided output = {"frames", frames, frames_stride, sizeof *frames, _Alignof(uint32_t), true};
    BLWI_TRY(blwi_strided_check(output, batch->first, batch->count, error));
    staged_block staged;
    blwi_sprite_block block;
    staged.sprites = sprites;
    staged.frames_step = blwi_stride_bytes(frames_stride, sizeof *frames);
    for (size_t done = 0; done < batch->count; done += staged.count) {
        staged.count = blwi_block_count(batch->count - done);
        staged.frames = blwi_strided_at(frames, frames_stride, sizeof *frames, batch->first + done);
        stage(&staged, batch, batch->first + done);
        block.count = blwi_whole_lanes(staged.count);
        sprites->kernels->locate(&staged.job, &block);
        blwi_sprites_show(sprites, &block, staged.count, staged.frames, staged.frames_step);
        for (size_t i = 0; i < block.miss_count; i++) {
            sample_one(&staged, block.misses[i]);
        }
    }
    return BLW_OK;
}

/* A batch's position after its duration and reverse, as stage_positions has it, but with the cycles still counted. */
static blw_time unwrapped(const blw_batch* batch, blw_time length, blw_time position) {
    if (batch->duration != 0) {
        const blwi_wrap_rule rule = {.length = length, .duration = batch->duration, .wrap = BLW_LOOP};
        const blwi_wrapped place = blwi_wrap_position(rule, position);
        const int64_t most = INT64_MAX / length - 1;
        const int64_t pass = place.pass < most ? place.pass : most;
        position = (pass > -most ? pass : -most) * length + place.time;
    }
    return batch->reverse ? blwi_ticks_subtract(length - 1, position) : position;
}

blw_result blw_sprites_events(const blw_sprites* sprites, const blw_batch* batch, blw_time since, blw_event_list* list,
                              blw_error* error) {
    BLWI_TRY(check_batch(sprites, batch, error));
    BLWI_TRY(blwi_event_query_open(batch, since, list, error));
    const blwi_clip_set set = clip_set(sprites, sprites->clip_count);
    for (size_t entity = batch->first; entity < batch->first + batch->count; entity++) {
        const blw_clip clip = batch->clips != NULL ? *(const blw_clip*)AT(batch, clips, entity) : batch->clip;
        if (clip < sprites->clip_count && sprites->store.clips.items[clip].event_count > 0) {
            const blwi_entity_play play = blwi_batch_entity(&set, batch, entity, since);
            const blwi_cycle cycle = sprites->cycles[blwi_sprites_variant(sprites, clip, play.rule.wrap)];
            const blw_time length = blwi_cycle_length(cycle);
            blwi_sprites_list_events(sprites, clip, cycle, unwrapped(batch, length, play.earlier),
                                     unwrapped(batch, length, play.position), entity, list);
        }
    }
    return BLW_OK;
}
