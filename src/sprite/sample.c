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

/* Leaves the misses, which are all of a block that is too short for the kernels. */
static void show_block(const blwi_staged_block* staged, blwi_sprite_block* block, void* frames, size_t step) {
    blwi_sprites_locate(staged, block);
    blwi_sprites_show(staged->sprites, block, staged->count, frames, step);
}

static void sample_misses(const blwi_staged_block* staged, const blwi_sprite_block* block, char* frames, size_t step) {
    const blw_sprites* sprites = staged->sprites;
    const blwi_locate_job job = staged->job;
    const blwi_sprite_variant* variants = sprites->variants + (job.rows - sprites->locate_rows);
    for (size_t i = 0; i < block->miss_count; i++) {
        sample_one(sprites, &job, variants, block->misses[i], frames + block->misses[i] * step);
    }
}

static void sample_block(const blwi_staged_block* staged, char* frames, size_t step) {
    blwi_sprite_block block;
    show_block(staged, &block, frames, step);
    sample_misses(staged, &block, frames, step);
}

static void sample_listed(const blwi_staged_block* staged, const uint32_t* indices, char* frames, size_t step) {
    uint32_t copies[BLWI_LISTED_BLOCK];
    blwi_sprite_block block;
    show_block(staged, &block, copies, sizeof *copies);
    /* The frames of unknown clips must stay. */
    for (size_t i = 0; i < block.miss_count; i++) {
        memcpy(&copies[block.misses[i]], frames + indices[block.misses[i]] * step, sizeof *copies);
    }
    sample_misses(staged, &block, (char*)copies, sizeof *copies);
    staged->sprites->curve_kernels->scatter_listed(copies, sizeof *copies, sizeof *copies, indices, staged->count,
                                                   frames, step);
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
            sample_listed(&staged, batch->indices + place, (char*)frames, step);
        } else {
            sample_block(&staged, (char*)frames + place * step, step);
        }
    }
    return BLW_OK;
}
