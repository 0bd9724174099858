/* Laying a block of a batch out for the sprite kernels. */
#ifndef BLWI_SPRITE_STAGING_H
#define BLWI_SPRITE_STAGING_H

#include "sprite/listed.h"
#include "sprite/registry.h"

/* A listed block's inputs. */
typedef struct blwi_listed_inputs {
    union {
        blw_time times[BLWI_LISTED_BLOCK];
        blw_sample samples[BLWI_LISTED_BLOCK];
        blw_playhead playheads[BLWI_LISTED_BLOCK];
    } source;
    blw_time before[BLWI_LISTED_BLOCK];
    blw_clip clips[BLWI_LISTED_BLOCK];
    float speeds[BLWI_LISTED_BLOCK];
    blw_wrap wraps[BLWI_LISTED_BLOCK];
} blwi_listed_inputs;

typedef struct blwi_staged_block {
    _Alignas(64) int64_t time_copies[BLWI_BLOCK];
    uint32_t variant_copies[BLWI_BLOCK];
    blwi_travel_inputs travel; /* Filled unless the batch is of samples or plain times. */
    blwi_listed_inputs listed;
    blw_batch unlisted;     /* A batch of `listed`. */
    const blw_batch* batch; /* That, or else the caller's. The block's entities are its `count` from `first` on. */
    size_t first;
    size_t count;
    const blw_sprites* sprites;
    blwi_locate_job job;
} blwi_staged_block;

blw_result blwi_sprites_check_batch(const blw_sprites* sprites, const blw_batch* batch, blw_error* error);

/* Stages the block that begins at a place in the batch's range. */
void blwi_sprites_stage(blwi_staged_block* staged, const blw_sprites* sprites, const blw_batch* batch, size_t place);

/* Fills a block with the times and cells of as many of the staged entities as make whole vectors. */
void blwi_sprites_locate(const blwi_staged_block* staged, blwi_sprite_block* block);

/* Fills the `travel` of a staged block of plain times. */
void blwi_sprites_stage_travel(blwi_staged_block* staged);

/* The variants from `first` to `last`, which stands for every later one, as clips. */
blwi_clip_set blwi_sprites_clip_set(const blw_sprites* sprites, size_t first, uint32_t last);

/* Whether positions are the batch's elapsed times as they stand. */
static inline bool blwi_has_plain_times(const blw_batch* batch) {
    return batch->playheads == NULL && batch->speeds == NULL && batch->duration == 0 && !batch->reverse &&
           blwi_now_is_in_range(batch->now);
}

/* The variant of a block's entity, counted from the registry's first. */
static inline uint32_t blwi_staged_variant(const blwi_staged_block* staged, size_t index) {
    const blwi_locate_job* job = &staged->job;
    const uint32_t variant = job->variants[index] < job->last_variant ? job->variants[index] : job->last_variant;
    return (uint32_t)(job->rows - staged->sprites->locate_rows) + variant;
}

#endif
