#include "sprite/staging.h"

#include "core/error.h"
#include "core/ticks.h"

#define STEP(batch, field) blwi_stride_bytes((batch)->field##_stride, sizeof *(batch)->field)

/* The address of an entity's element, or NULL if the batch has no such array. */
#define AT(batch, field, entity)                                                                                       \
    ((batch)->field != NULL ? blwi_strided_at((batch)->field, (batch)->field##_stride, sizeof *(batch)->field, entity) \
                            : NULL)

blw_result blwi_sprites_check_batch(const blw_sprites* sprites, const blw_batch* batch, blw_error* error) {
    BLWI_REQUIRE(sprites != NULL, error, "sprites is NULL");
    return blwi_batch_check(batch, sprites->clip_count, error);
}

blwi_clip_set blwi_sprites_clip_set(const blw_sprites* sprites, size_t first, uint32_t last) {
    return (blwi_clip_set){
        .kernels = sprites->wrap_kernels, .lengths = sprites->lengths + first, .count = last, .has_long_clip = true};
}

static void stage_samples(blwi_staged_block* staged, const blw_batch* batch, size_t first) {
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

static void stage_variants(blwi_staged_block* staged, const blw_batch* batch, size_t first) {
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

static void stage_times(blwi_staged_block* staged, const blw_batch* batch, size_t first) {
    const bool are_starts = batch->started != NULL;
    const size_t step = are_starts ? STEP(batch, started) : STEP(batch, elapsed);
    const void* times = (const char*)(are_starts ? batch->started : batch->elapsed) + first * step;
    staged->job.are_starts = are_starts;
    staged->job.now = are_starts ? batch->now : 0;
    if (step == sizeof(blw_time)) {
        staged->job.times = times;
    } else {
        staged->sprites->curve_kernels->scatter(times, step, sizeof(blw_time), staged->count, staged->time_copies,
                                                sizeof(blw_time));
    }
}

/* A block's entities are mostly alike. Any far time that this overlooks becomes a miss. */
static bool has_far_times(const blwi_staged_block* staged) {
    const uint64_t reach = UINT64_C(1) << 51;
    uint64_t seen = 0;
    for (size_t i = 0; i < BLWI_PADDED_LANES; i++) {
        seen |= (uint64_t)staged->job.now - (uint64_t)staged->job.times[i] + reach;
    }
    return seen >= 2 * reach;
}

/* Turns the times into positions that are within the kernels' reach, as when `now` is Unix time. */
static void bring_near(blwi_staged_block* staged) {
    const blw_sprites* sprites = staged->sprites;
    blwi_locate_job* job = &staged->job;
    int64_t* positions = staged->time_copies;
    const size_t whole = blwi_whole_lanes(staged->count);
    const bool all_fit = sprites->kernels->bring_near(job, blwi_sprites_long_rows(sprites, job), whole, positions);
    /* A difference that has wrapped round must saturate instead. */
    for (size_t i = 0; !all_fit && job->are_starts && i < whole; i++) {
        positions[i] = blwi_ticks_subtract(job->now, (blw_time)((uint64_t)job->now - (uint64_t)positions[i]));
    }
    for (size_t i = whole; i < staged->count; i++) {
        positions[i] = job->are_starts ? blwi_ticks_subtract(job->now, job->times[i]) : job->times[i];
    }
    job->times = positions;
    job->are_starts = false;
    job->now = 0;
}

/* The block alone as a batch, whose clips are its variants. */
static blw_batch part_of(const blwi_staged_block* staged, blwi_clip_set* set) {
    const blw_batch* batch = staged->batch;
    const blwi_locate_job* job = &staged->job;
    *set =
        blwi_sprites_clip_set(staged->sprites, (size_t)(job->rows - staged->sprites->locate_rows), job->last_variant);
    blw_batch part = *batch;
    part.first = 0;
    part.started = AT(batch, started, staged->first);
    part.elapsed = AT(batch, elapsed, staged->first);
    part.playheads = AT(batch, playheads, staged->first);
    part.speeds = AT(batch, speeds, staged->first);
    part.before = AT(batch, before, staged->first);
    part.clip = 0;
    part.clips = job->variants;
    part.wrap = BLW_LOOP;
    part.wraps = NULL;
    part.clips_stride = part.wraps_stride = 0;
    return part;
}

void blwi_sprites_stage_travel(blwi_staged_block* staged) {
    blwi_clip_set set;
    blw_batch part = part_of(staged, &set);
    part.clips = NULL; /* Only a duration needs their lengths. */
    blwi_playheads_stage(&set, &part, 0, staged->count, &staged->travel);
}

/* Applies speeds and playheads, and leaves the wrap to the sprite kernels. False if that will not do. */
static bool stage_unwrapped(blwi_staged_block* staged) {
    if (staged->batch->duration != 0 || !blwi_now_is_in_range(staged->batch->now)) {
        return false;
    }
    blwi_sprites_stage_travel(staged);
    const blwi_wrap_job* job = &staged->travel.job;
    return !blwi_wrap_job_seems_far(job) && staged->sprites->wrap_kernels->find_positions(job, staged->time_copies);
}

/* Has the clips' wrap apply them, and a duration, over each variant's whole length. */
static void stage_wrapped(blwi_staged_block* staged) {
    const size_t count = staged->count;
    blw_wrap wraps[BLWI_BLOCK];
    for (size_t i = 0; !staged->job.are_endless && i < count; i++) {
        wraps[i] = staged->sprites->variants[blwi_staged_variant(staged, i)].cycle.end != 0 ? BLW_CLAMP : BLW_LOOP;
    }
    blwi_clip_set set;
    blw_batch part = part_of(staged, &set);
    part.wraps = staged->job.are_endless ? NULL : wraps;
    part.reverse = false;
    blwi_playheads_stage(&set, &part, 0, count, &staged->travel);
    blwi_playheads_wrap(&set, &part, 0, count, &staged->travel, staged->time_copies);
    staged->travel.job.reverse = staged->batch->reverse;
    for (size_t i = 0; staged->batch->reverse && i < count; i++) {
        staged->time_copies[i] = -1 - staged->time_copies[i];
    }
}

static void stage_positions(blwi_staged_block* staged) {
    if (!stage_unwrapped(staged)) {
        stage_wrapped(staged);
    }
    /* From the end, a position is its complement plus the length, which a loop does not need. */
    for (size_t i = 0; staged->batch->reverse && !staged->job.are_endless && i < staged->count; i++) {
        staged->time_copies[i] += staged->sprites->variants[blwi_staged_variant(staged, i)].cycle.end;
    }
}

static void stage(blwi_staged_block* staged, const blw_batch* batch, size_t first) {
    staged->job = (blwi_locate_job){.rows = staged->sprites->locate_rows,
                                    .variants = staged->variant_copies,
                                    .last_variant = staged->sprites->clip_count,
                                    .times = staged->time_copies};
    if (batch->samples != NULL) {
        stage_samples(staged, batch, first);
        return;
    }
    stage_variants(staged, batch, first);
    if (blwi_has_plain_times(batch)) {
        stage_times(staged, batch, first);
        if (staged->count >= BLWI_PADDED_LANES && has_far_times(staged)) {
            bring_near(staged);
        }
    } else {
        stage_positions(staged);
    }
}

#define GATHER(batch, field, indices, count, copies) \
    blwi_gather((batch)->field, (batch)->field##_stride, sizeof *(batch)->field, indices, count, copies)

static void gather_inputs(blwi_staged_block* staged, const blw_batch* batch, const uint32_t* indices) {
    blwi_listed_inputs* copies = &staged->listed;
    const size_t count = staged->count;
    staged->unlisted = (blw_batch){.now = batch->now,
                                   .count = count,
                                   .started = GATHER(batch, started, indices, count, copies->source.times),
                                   .elapsed = GATHER(batch, elapsed, indices, count, copies->source.times),
                                   .playheads = GATHER(batch, playheads, indices, count, copies->source.playheads),
                                   .samples = GATHER(batch, samples, indices, count, copies->source.samples),
                                   .clip = batch->clip,
                                   .clips = GATHER(batch, clips, indices, count, copies->clips),
                                   .wrap = batch->wrap,
                                   .wraps = GATHER(batch, wraps, indices, count, copies->wraps),
                                   .speeds = GATHER(batch, speeds, indices, count, copies->speeds),
                                   .before = GATHER(batch, before, indices, count, copies->before),
                                   .duration = batch->duration,
                                   .reverse = batch->reverse};
}

void blwi_sprites_stage(blwi_staged_block* staged, const blw_sprites* sprites, const blw_batch* batch, size_t place) {
    BLWI_ASSERT(place >= batch->first && place - batch->first < batch->count);
    staged->sprites = sprites;
    staged->count = blwi_listed_block_count(batch->indices, batch->count - (place - batch->first));
    staged->batch = batch;
    staged->first = place;
    if (batch->indices != NULL) {
        gather_inputs(staged, batch, batch->indices + place);
        staged->batch = &staged->unlisted;
        staged->first = 0;
    }
    stage(staged, staged->batch, staged->first);
}

static bool has_long_cycles(const blwi_staged_block* staged) {
    const blw_sprites* sprites = staged->sprites;
    for (size_t i = 0; sprites->has_long_variant && i < staged->count; i += BLWI_PROBE_SPACING) {
        if (sprites->variants[blwi_staged_variant(staged, i)].cycle.period > BLWI_SPRITE_LONGEST) {
            return true;
        }
    }
    return false;
}

void blwi_sprites_locate(const blwi_staged_block* staged, blwi_sprite_block* block) {
    const blw_sprites* sprites = staged->sprites;
    block->count = blwi_whole_lanes(staged->count);
    if (block->count == 0) {
        block->is_long = false;
    } else if (has_long_cycles(staged)) {
        sprites->kernels->locate_long(&staged->job, blwi_sprites_long_rows(sprites, &staged->job), block);
    } else {
        sprites->kernels->locate(&staged->job, block);
    }
}
