/* Stateless sampling: a batch's frames. */
#include "core/error.h"
#include "core/ticks.h"
#include "sprite/staging.h"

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

static bool is_far(const blwi_locate_job* job, size_t index) {
    const uint64_t reach = UINT64_C(1) << 51;
    return (uint64_t)job->now - (uint64_t)job->times[index] + reach >= 2 * reach;
}

static block_path choose_path(const blwi_staged_block* staged) {
    const blw_sprites* sprites = staged->sprites;
    if (staged->count < BLWI_PADDED_LANES || (is_far(&staged->job, 0) && is_far(&staged->job, staged->count - 1))) {
        return SCALAR;
    }
    for (size_t i = 0; sprites->has_long_variant && i < staged->count; i += BLWI_PROBE_SPACING) {
        if (sprites->variants[blwi_staged_variant(staged, i)].cycle.period > BLWI_SPRITE_LONGEST) {
            return LONG_CYCLES;
        }
    }
    return SHORT_CYCLES;
}

static void sample_block(const blwi_staged_block* staged, char* frames, size_t step) {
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

/* The frames are gathered too, as those of unknown clips must stay. */
static void sample_listed(const blwi_staged_block* staged, const uint32_t* indices, uint32_t* frames, size_t stride) {
    uint32_t copies[BLWI_LISTED_BLOCK];
    sample_block(staged, blwi_gather(frames, stride, sizeof *frames, indices, staged->count, copies), sizeof *copies);
    staged->sprites->curve_kernels->scatter_listed(copies, sizeof *copies, sizeof *copies, indices, staged->count,
                                                   frames, blwi_stride_bytes(stride, sizeof *frames));
}

blw_result blw_sprites_sample(const blw_sprites* sprites, const blw_batch* batch, uint32_t* frames,
                              size_t frames_stride, blw_error* error) {
    BLWI_TRY(blwi_sprites_check_batch(sprites, batch, error));
    const blwi_strided output = {"frames", frames, frames_stride, sizeof *frames, _Alignof(uint32_t), true};
    BLWI_TRY(blwi_batch_check_array(batch, output, error));
    blwi_staged_block staged;
    const size_t step = blwi_stride_bytes(frames_stride, sizeof *frames);
    for (size_t done = 0; done < batch->count; done += staged.count) {
        const size_t place = batch->first + done;
        blwi_sprites_stage(&staged, sprites, batch, place);
        if (batch->indices != NULL) {
            sample_listed(&staged, batch->indices + place, frames, frames_stride);
        } else {
            sample_block(&staged, (char*)frames + place * step, step);
        }
    }
    return BLW_OK;
}
