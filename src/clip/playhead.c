/* Lays a block of a batch out for the wrap kernels, and picks the cheapest one that serves. */
#include "clip/playhead.h"

#include "core/assert.h"
#include "core/stride.h"

#include <string.h>

_Static_assert((int)BLW_LOOP == BLWI_WRAP_LOOP && (int)BLW_PING_PONG == BLWI_WRAP_PING_PONG, "the kernels' wrap modes");

/* Packed copies of the inputs that the caller did not give packed. */
typedef struct staging {
    _Alignas(64) int64_t times[BLWI_BLOCK];
    int64_t offsets[BLWI_BLOCK];
    float speeds[BLWI_BLOCK];
    uint32_t wraps[BLWI_BLOCK];
} staging;

typedef struct block {
    const blwi_clip_set* set;
    const blw_batch* batch;
    size_t first;
    size_t count;
    size_t padded;
} block;

unsigned blwi_lane_shift(blw_time length) {
    unsigned shift = 0;
    while (length >> shift > BLWI_LANE_TIME_MAX) {
        shift++;
    }
    return shift;
}

blwi_clip_length blwi_clip_length_of(blw_time length) {
    BLWI_ASSERT(length >= 0 && length < BLWI_CLIP_LENGTH_LIMIT);
    const unsigned shift = blwi_lane_shift(length);
    const blw_time period = length > 0 ? length : 1;
    return (blwi_clip_length){.period = (uint32_t)(period >> shift),
                              .lane_length = (uint32_t)(length >> shift),
                              .inverse = 1.0 / (double)period,
                              .length = (double)length,
                              .lane_scale = 1.0 / (double)(1U << shift)};
}

/* The block's elements, packed and padded: in place if they are so already, and otherwise in `copy`. */
static inline const void* packed(const block* at, const void* array, size_t step, size_t size, void* copy) {
    const char* from = (const char*)array + at->first * step;
    if (step == size && at->count == at->padded) {
        return from;
    }
    for (size_t i = 0; i < at->count; i++) {
        memcpy((char*)copy + i * size, from + i * step, size);
    }
    for (size_t i = at->count; i < at->padded; i++) {
        memcpy((char*)copy + i * size, from, size);
    }
    return copy;
}

#define PACKED(at, field, copy)                                                                                \
    packed(at, (at)->batch->field, blwi_stride_bytes((at)->batch->field##_stride, sizeof *(at)->batch->field), \
           sizeof *(at)->batch->field, copy)

/* Gives the one clip of the block, or else fills `clips` and gives BLW_NONE. */
static blw_clip read_clips(const block* at, uint32_t* clips) {
    const blw_batch* batch = at->batch;
    if (batch->clips == NULL) {
        return batch->clip;
    }
    if (batch->clips_stride == BLW_SAME) {
        return *batch->clips < at->set->count ? *batch->clips : at->set->count;
    }
    at->set->kernels->clamp_clips(PACKED(at, clips, clips), at->set->count, at->padded, clips);
    return BLW_NONE;
}

static const uint32_t* widened_wraps(const block* at, uint32_t* wraps) {
    const size_t step = blwi_stride_bytes(at->batch->wraps_stride, sizeof(blw_wrap));
    for (size_t i = 0; i < at->padded; i++) {
        wraps[i] = i < at->count ? at->batch->wraps[(at->first + i) * step] : 0;
    }
    return wraps;
}

/* Field by field: copying a struct that was just built stalls the CPU for as long as a hundred samples take. */
static void fill_job(const block* at, blw_clip clip, const uint32_t* clips, staging* copies, blwi_wrap_job* job) {
    const blw_batch* batch = at->batch;
    job->count = at->padded;
    job->are_starts = batch->elapsed == NULL;
    job->now = job->are_starts ? batch->now : 0;
    job->lengths = at->set->lengths + (clip != BLW_NONE ? clip : 0);
    job->clips = clip != BLW_NONE ? NULL : clips;
    job->wrap = batch->wrap;
    job->wraps = batch->wraps != NULL ? widened_wraps(at, copies->wraps) : NULL;
    job->duration = batch->duration;
    job->reverse = batch->reverse;
    if (batch->playheads != NULL) {
        const size_t step = blwi_stride_bytes(batch->playheads_stride, sizeof(blw_playhead));
        job->times = packed(at, &batch->playheads->started, step, sizeof(blw_time), copies->times);
        job->offsets = packed(at, &batch->playheads->offset, step, sizeof(blw_time), copies->offsets);
        job->speeds = packed(at, &batch->playheads->speed, step, sizeof(float), copies->speeds);
    } else {
        job->times = job->are_starts ? PACKED(at, started, copies->times) : PACKED(at, elapsed, copies->times);
        job->offsets = NULL;
        job->speeds = batch->speeds != NULL ? PACKED(at, speeds, copies->speeds) : NULL;
    }
}

static bool suits_wrap_short(const blwi_clip_set* set, const blwi_wrap_job* job) {
    const bool is_long = job->clips != NULL ? set->has_long_clip : job->lengths->lane_scale != 1.0;
    return !is_long && job->wraps == NULL && job->speeds == NULL && job->duration == 0 && !job->reverse &&
           blwi_now_is_in_range(job->now);
}

/* Entities beyond the exact range of a double take the integer wrap. */
static void wrap_exactly(const block* at, const blwi_wrap_job* job, int64_t* ticks) {
    const bool has_run = blwi_now_is_in_range(job->now);
    if (has_run && at->set->kernels->wrap_any(job, ticks)) {
        return;
    }
    for (size_t i = 0; i < at->padded; i++) {
        if (i >= at->count) {
            ticks[i] = 0;
        } else if (!has_run || ticks[i] < 0) {
            const blwi_entity_play play = blwi_batch_entity(at->set, at->batch, at->first + i, at->batch->now);
            ticks[i] = blwi_wrap_position(play.rule, play.position).time;
        }
    }
}

static block block_of(const blwi_clip_set* set, const blw_batch* batch, size_t first, size_t count) {
    BLWI_ASSERT(count >= 1 && count <= BLWI_BLOCK);
    BLWI_ASSERT(first >= batch->first && first - batch->first + count <= batch->count);
    return (block){set, batch, first, count, blwi_padded_count(count)};
}

void blwi_playheads_resolve(const blwi_clip_set* set, const blw_batch* batch, size_t first, size_t count,
                            blwi_playheads* playheads) {
    const block at = block_of(set, batch, first, count);
    staging copies;
    _Alignas(64) int64_t ticks[BLWI_BLOCK];
    if (batch->samples != NULL) {
        playheads->clip = BLW_NONE;
        playheads->mixed = true;
        set->kernels->unpack(PACKED(&at, samples, copies.times), set->count, at.padded, playheads->clips, ticks);
        set->kernels->narrow(ticks, set->lengths, playheads->clips, at.padded, playheads->times);
        return;
    }
    playheads->clip = read_clips(&at, playheads->clips);
    playheads->mixed = playheads->clip == BLW_NONE;
    blwi_wrap_job job;
    fill_job(&at, playheads->clip, playheads->clips, &copies, &job);
    if (!suits_wrap_short(set, &job) || !set->kernels->wrap_short(&job, playheads->times)) {
        wrap_exactly(&at, &job, ticks);
        set->kernels->narrow(ticks, job.lengths, job.clips, at.padded, playheads->times);
    }
}

void blwi_playheads_pack(const blwi_clip_set* set, const blw_batch* batch, size_t first, size_t count,
                         blw_sample* samples) {
    const block at = block_of(set, batch, first, count);
    staging copies;
    _Alignas(64) int64_t ticks[BLWI_BLOCK];
    _Alignas(64) uint32_t clips[BLWI_BLOCK];
    if (batch->samples != NULL) {
        set->kernels->unpack(PACKED(&at, samples, copies.times), set->count, at.padded, clips, ticks);
        for (size_t i = 0; i < at.padded; i++) {
            const blw_time length = (blw_time)set->lengths[clips[i]].length;
            ticks[i] = ticks[i] < length ? ticks[i] : length;
        }
    } else {
        const blw_clip clip = read_clips(&at, clips);
        blwi_wrap_job job;
        fill_job(&at, clip, clips, &copies, &job);
        wrap_exactly(&at, &job, ticks);
        for (size_t i = 0; clip != BLW_NONE && i < at.padded; i++) {
            clips[i] = clip;
        }
    }
    set->kernels->pack(clips, ticks, set->count, at.padded, samples);
}
