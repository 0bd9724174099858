/* Sampling tracks for one block of a batch. */
#ifndef BLWI_TIMELINE_BLOCK_H
#define BLWI_TIMELINE_BLOCK_H

#include "curve/sampling.h"
#include "timeline/timeline.h"

typedef struct blwi_sample_block {
    const blw_timeline* timeline;
    blwi_sampling_kernels kernels;
    blwi_clip_set clips;     /* The timeline's, with this block's kernels. */
    size_t first;            /* The entity that outputs begin at. 0 if there are `indices`. */
    const uint32_t* indices; /* The block's entities, or NULL if they are in a row. */
    size_t count;
    size_t padded;
    blwi_playheads playheads;
    _Alignas(64) uint32_t pieces[BLWI_BLOCK];
    union {
        float floats[BLWI_BLOCK * BLWI_QUAD];
        int32_t ints[BLWI_BLOCK];
        uint32_t runs[BLWI_BLOCK];
    } staged;
} blwi_sample_block;

/* The outputs that one group's table serves. */
typedef struct blwi_grouped_outputs {
    const blwi_piece_table* table;
    const blw_output* lanes[BLWI_GROUP_TRACKS]; /* NULL where a track is not wanted. */
} blwi_grouped_outputs;

/* Readies a block to be opened, any number of times. */
void blwi_block_begin(blwi_sample_block* block, const blw_timeline* timeline);

/* Wraps the times of places first to first + count - 1 of a checked batch. */
void blwi_block_open(blwi_sample_block* block, const blw_batch* batch, size_t first, size_t count);

/* Does both for a batch of one entity, which is quicker in one lane. Such a block takes no group. */
void blwi_block_open_one(blwi_sample_block* block, const blw_timeline* timeline, const blw_batch* batch);

void blwi_block_sample_track(blwi_sample_block* block, const blw_output* output);
void blwi_block_sample_group(blwi_sample_block* block, const blwi_grouped_outputs* group);

#endif
