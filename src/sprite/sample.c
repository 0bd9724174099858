/* Stateless sampling: a batch's frames and its events. */
#include "sprite/registry.h"

#include "core/error.h"
#include "core/stride.h"
#include "core/ticks.h"

#include <math.h>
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
} staged_block;

static blw_result check_batch(const blw_sprites* sprites, const blw_batch* batch, blw_error* error) {
    BLWI_REQUIRE(sprites != NULL, error, "sprites is NULL");
    return blwi_batch_check(batch, sprites->clip_count, error);
}

/* The variants from `first` to `last`, which stands for every later one, as clips. */
static blwi_clip_set clip_set(const blw_sprites* sprites, size_t first, uint32_t last) {
    return (blwi_clip_set){
        .kernels = sprites->wrap_kernels, .lengths = sprites->lengths + first, .count = last, .has_long_clip = true};
}

static void stage_samples(staged_block* staged, const blw_batch* batch, size_t first) {
    const blw_sprites* sprites = staged->sprites;
    const size_t padded = blwi_padded_count(staged->count);
    _Alignas(64) blw_sample copies[BLWI_BLOCK];
    const blw_sample* samples = AT(batch, samples, first);
    if (STEP(batch, samples) != sizeof *samples || padded != staged->count) {
        sprites->curve_kernels->scatter(samples, STEP(batch, samples), sizeof *samples, staged->count, copies,
                                        sizeof *samples);
        memset(copies + staged->count, 0, (padded - staged->count) * sizeof *samples);
        samples = copies;
    }
    staged->job.are_endless = !sprites->has_counted_clip;
    sprites->wrap_kernels->unpack(samples, sprites->clip_count, padded, staged->variant_copies, staged->time_copies);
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
    const blwi_locate_job* job = &staged->job;
    const size_t count = staged->count;
    blw_wrap wraps[BLWI_BLOCK];
    for (size_t i = 0; !job->are_endless && i < count; i++) {
        wraps[i] = sprites->variants[variant_of(staged, i)].cycle.end != 0 ? BLW_CLAMP : BLW_LOOP;
    }
    blw_batch part = *batch;
    part.first = 0;
    part.started = AT(batch, started, first);
    part.elapsed = AT(batch, elapsed, first);
    part.playheads = AT(batch, playheads, first);
    part.speeds = AT(batch, speeds, first);
    part.clips = job->variants;
    part.wrap = BLW_LOOP;
    part.wraps = job->are_endless ? NULL : wraps;
    part.clips_stride = part.wraps_stride = 0;
    part.reverse = false;
    const blwi_clip_set set = clip_set(sprites, (size_t)(job->rows - sprites->locate_rows), job->last_variant);
    _Alignas(64) blw_sample samples[BLWI_BLOCK];
    blwi_playheads_pack(&set, &part, 0, count, samples);
    /* From the end, a position is its complement plus the length, which a loop does not need. */
    const uint64_t complement = batch->reverse ? UINT64_MAX : 0;
    for (size_t i = 0; i < count; i++) {
        staged->time_copies[i] = (blw_time)((samples[i] & (uint64_t)BLWI_CLIP_LENGTH_LIMIT) ^ complement);
    }
    for (size_t i = 0; batch->reverse && !job->are_endless && i < count; i++) {
        staged->time_copies[i] += sprites->variants[variant_of(staged, i)].cycle.end;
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

static inline void sample_one(const blw_sprites* sprites, const blwi_locate_job* job,
                              const blwi_sprite_variant* variants, size_t index, void* frame) {
    const blwi_sprite_variant* variant =
        &variants[job->variants[index] < job->last_variant ? job->variants[index] : job->last_variant];
    if (variant->cycle.period != 0) {
        const blw_time position =
            job->are_starts ? blwi_ticks_subtract(job->now, job->times[index]) : job->times[index];
        *(uint32_t*)frame = blwi_sprites_id_at(sprites, variant, blwi_cycle_time(variant->cycle, position));
    }
}

typedef enum block_path {
    SHORT_CYCLES,
    LONG_CYCLES,
    SCALAR
} block_path;

static block_path choose_path(const staged_block* staged) {
    const blwi_locate_job* job = &staged->job;
    const uint64_t reach = UINT64_C(1) << 51;
    size_t far_count = 0;
    size_t long_count = 0;
    for (size_t i = 0; i < staged->count; i += BLWI_PROBE_SPACING) {
        far_count += (uint64_t)job->now - (uint64_t)job->times[i] + reach >= 2 * reach;
        long_count += staged->sprites->variants[variant_of(staged, i)].cycle.period > BLWI_SPRITE_LONGEST;
    }
    if (far_count >= BLWI_PROBED_MISSES || staged->count < BLWI_PADDED_LANES) {
        return SCALAR;
    }
    return long_count > 0 ? LONG_CYCLES : SHORT_CYCLES;
}

static void sample_block(const staged_block* staged, char* frames, size_t step) {
    const blw_sprites* sprites = staged->sprites;
    const blwi_locate_job job = staged->job;
    const blwi_sprite_variant* variants = sprites->variants + (job.rows - sprites->locate_rows);
    const block_path path = choose_path(staged);
    if (path == SCALAR) {
        for (size_t i = 0, count = staged->count; i < count; i++) {
            sample_one(sprites, &job, variants, i, frames + i * step);
        }
        return;
    }
    blwi_sprite_block block;
    block.count = blwi_whole_lanes(staged->count);
    if (path == LONG_CYCLES) {
        blwi_sprites_show_long(sprites, &staged->job, &block, staged->count, frames, step);
    } else {
        sprites->kernels->locate(&staged->job, &block);
        blwi_sprites_show(sprites, &block, staged->count, frames, step);
    }
    for (size_t i = 0; i < block.miss_count; i++) {
        sample_one(sprites, &job, variants, block.misses[i], frames + block.misses[i] * step);
    }
}

blw_result blw_sprites_sample(const blw_sprites* sprites, const blw_batch* batch, uint32_t* frames,
                              size_t frames_stride, blw_error* error) {
    BLWI_TRY(check_batch(sprites, batch, error));
    const blwi_strided output = {"frames", frames, frames_stride, sizeof *frames, _Alignof(uint32_t), true};
    BLWI_TRY(blwi_strided_check(output, batch->first, batch->count, error));
    staged_block staged;
    staged.sprites = sprites;
    const size_t step = blwi_stride_bytes(frames_stride, sizeof *frames);
    for (size_t done = 0; done < batch->count; done += staged.count) {
        staged.count = blwi_block_count(batch->count - done);
        stage(&staged, batch, batch->first + done);
        sample_block(&staged, (char*)frames + (batch->first + done) * step, step);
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

/* Bounds how far each entity can have moved in the interval, and gives that its direction. */
static void stage_moves(const staged_block* staged, const blw_batch* batch, size_t first, blw_time interval,
                        blwi_sprite_block* block) {
    if (has_plain_times(batch)) {
        const int32_t move = (int32_t)(interval < BLWI_SPRITE_LONGEST ? interval : BLWI_SPRITE_LONGEST);
        for (size_t i = 0; i < BLWI_BLOCK; i++) {
            block->moves[i] = move;
        }
        return;
    }
    /* More than a time of any size can lose in a double. */
    const double padded_interval = (double)interval + 4096;
    const double stretch = batch->duration != 0 ? 1.0 / (double)batch->duration : 0;
    const float unit_speed = 1;
    const char* speeds = batch->speeds != NULL ? AT(batch, speeds, first) : (const void*)&unit_speed;
    size_t step = batch->speeds != NULL ? STEP(batch, speeds) : 0;
    if (batch->playheads != NULL) {
        speeds = (const char*)AT(batch, playheads, first) + offsetof(blw_playhead, speed);
        step = STEP(batch, playheads);
    }
    const int32_t direction = batch->reverse ? -1 : 1;
    for (size_t i = 0; i < block->count; i++) {
        const double speed = *(const float*)(speeds + i * step);
        const double scale = stretch != 0 ? staged->sprites->lengths[variant_of(staged, i)].length * stretch : 1;
        const double reach = (padded_interval * fabs(speed) + 2) * scale + 2;
        const int32_t move = reach < BLWI_SPRITE_LONGEST ? (int32_t)reach : BLWI_SPRITE_LONGEST;
        block->moves[i] = move * direction * (1 - 2 * (speed < 0));
    }
}

static void list_one(const blw_sprites* sprites, const blwi_clip_set* set, const blw_batch* batch, size_t entity,
                     blw_time since, blw_event_list* list) {
    const blwi_entity_play play = blwi_batch_entity(set, batch, entity, since);
    if (play.clip < sprites->clip_count) {
        const blwi_cycle* cycle = &sprites->variants[blwi_sprites_variant(sprites, play.clip, play.rule.wrap)].cycle;
        const blw_time length = blwi_cycle_length(*cycle);
        blwi_sprites_list_events(sprites, play.clip, cycle, unwrapped(batch, length, play.earlier),
                                 unwrapped(batch, length, play.position), entity, list);
    }
}

/* In a frame most entities cross nothing. The kernels tell which can have come to where they are from an event. */
blw_result blw_sprites_events(const blw_sprites* sprites, const blw_batch* batch, blw_time since, blw_event_list* list,
                              blw_error* error) {
    BLWI_TRY(check_batch(sprites, batch, error));
    BLWI_TRY(blwi_event_query_open(batch, since, list, error));
    const blwi_clip_set set = clip_set(sprites, 0, sprites->clip_count);
    staged_block staged;
    blwi_sprite_block block;
    staged.sprites = sprites;
    for (size_t done = 0; sprites->event_cells != NULL && done < batch->count; done += staged.count) {
        const size_t first = batch->first + done;
        staged.count = blwi_block_count(batch->count - done);
        block.count = blwi_whole_lanes(staged.count);
        if (block.count > 0) {
            stage(&staged, batch, first);
            stage_moves(&staged, batch, first, blwi_ticks_subtract(batch->now, since), &block);
            sprites->kernels->locate(&staged.job, &block);
        }
        uint16_t found[BLWI_BLOCK];
        const size_t found_count = blwi_sprites_find_crossings(sprites, &block, staged.count, found);
        for (size_t i = 0; i < found_count; i++) {
            list_one(sprites, &set, batch, first + found[i], since, list);
        }
    }
    return BLW_OK;
}
