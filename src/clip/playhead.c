/* Lays a block of a batch out for the wrap kernels, and picks the cheapest one that serves. */
#include "clip/playhead.h"

#include "core/assert.h"
#include "core/stride.h"

#include <string.h>

_Static_assert((int)BLW_LOOP == BLWI_WRAP_LOOP && (int)BLW_PING_PONG == BLWI_WRAP_PING_PONG, "the kernels' wrap modes");
_Static_assert(offsetof(blw_playhead, offset) == 8 && offsetof(blw_playhead, speed) == 16, "the kernels' playheads");

typedef struct block {
    const blwi_clip_set* set;
    const blw_batch* batch;
    size_t first;
    size_t count;
    size_t padded;
    const uint32_t* indices; /* The block's part of the batch's, or NULL. */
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

/* Copies the block's elements, and pads them with the first. */
static inline void pack_elements(const block* at, const void* array, size_t step, size_t size, void* copy) {
    const size_t count = at->count;
    const uint32_t* indices = at->indices;
    const char* first = (const char*)array + (indices != NULL ? indices[0] : at->first) * step;
    memcpy(copy, first, size);
    if (indices != NULL) {
        for (size_t i = 1; i < count; i++) {
            memcpy((char*)copy + i * size, (const char*)array + indices[i] * step, size);
        }
    } else {
        for (size_t i = 1; i < count; i++) {
            memcpy((char*)copy + i * size, first + i * step, size);
        }
    }
    for (size_t i = count; i < at->padded; i++) {
        memcpy((char*)copy + i * size, first, size);
    }
}

/* The block's elements, packed and padded: in place if they are so already, and otherwise in `copy`. */
static inline const void* packed(const block* at, const void* array, size_t step, size_t size, void* copy) {
    if (step == size && at->count == at->padded && at->indices == NULL) {
        return (const char*)array + at->first * step;
    }
    pack_elements(at, array, step, size, copy);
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

static const uint32_t* widened_wraps(const block* at, blwi_wrap_copies* copies) {
    const blw_wrap* wraps = PACKED(at, wraps, copies->wrap_bytes);
    for (size_t i = 0; i < at->padded; i += BLWI_PADDED_LANES) {
        blw_wrap lanes[BLWI_PADDED_LANES];
        memcpy(lanes, wraps + i, sizeof lanes);
        for (size_t lane = 0; lane < BLWI_PADDED_LANES; lane++) {
            copies->wraps[i + lane] = lanes[lane];
        }
    }
    return copies->wraps;
}

static void read_playheads(const block* at, blwi_wrap_copies* copies, blwi_wrap_job* job) {
    const blw_playhead* playheads = at->batch->playheads;
    const size_t step = blwi_stride_bytes(at->batch->playheads_stride, sizeof *playheads);
    if (at->indices == NULL && at->count == at->padded) {
        at->set->kernels->split_playheads((const char*)playheads + at->first * step, step, at->count, copies->times,
                                          copies->offsets, copies->speeds);
    } else {
        pack_elements(at, &playheads->started, step, sizeof(blw_time), copies->times);
        pack_elements(at, &playheads->offset, step, sizeof(blw_time), copies->offsets);
        pack_elements(at, &playheads->speed, step, sizeof(float), copies->speeds);
    }
    job->times = copies->times;
    job->offsets = copies->offsets;
    job->speeds = copies->speeds;
}

/* Field by field: copying a struct that was just built stalls the CPU for as long as a hundred samples take. */
static void fill_job(const block* at, blw_clip clip, const uint32_t* clips, blwi_wrap_copies* copies,
                     blwi_wrap_job* job) {
    const blw_batch* batch = at->batch;
    job->count = at->padded;
    job->are_starts = batch->elapsed == NULL;
    job->now = job->are_starts ? batch->now : 0;
    job->lengths = at->set->lengths + (clip != BLW_NONE ? clip : 0);
    job->clips = clip != BLW_NONE ? NULL : clips;
    job->wrap = batch->wrap;
    job->wraps = batch->wraps != NULL ? widened_wraps(at, copies) : NULL;
    job->duration = batch->duration;
    job->reverse = batch->reverse;
    if (batch->playheads != NULL) {
        read_playheads(at, copies, job);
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

/* Entities that repeat one clip are at the same place any whole number of cycles earlier. So where they all started
 * long ago, as near 0 when `now` is Unix time, an earlier `now` brings them within the quickest kernel's reach. */
static bool wrap_short_from_afar(const blwi_clip_set* set, blwi_wrap_job* job, uint32_t* lane_times) {
    if (job->clips != NULL || (job->wrap != BLW_LOOP && job->wrap != BLW_PING_PONG) ||
        !blwi_now_is_in_range(job->times[0])) {
        return false;
    }
    const int64_t now = job->now;
    const int64_t elapsed = job->are_starts ? now - job->times[0] : job->times[0];
    job->now = blwi_now_is_in_range(elapsed) ? now - (elapsed - elapsed % (2 * (int64_t)job->lengths->period)) : now;
    const bool wrapped = blwi_now_is_in_range(job->now) && set->kernels->wrap_short(job, lane_times);
    job->now = now;
    return wrapped;
}

/* Entities that are beyond every kernel take the integer wrap. */
static void wrap_exactly(const block* at, const blwi_wrap_job* job, bool is_far, int64_t* ticks) {
    const blwi_wrap_kernels* kernels = at->set->kernels;
    const bool has_run = blwi_now_is_in_range(job->now);
    if (has_run && ((!is_far && kernels->wrap_any(job, ticks)) || kernels->wrap_far(job, ticks))) {
        return;
    }
    for (size_t i = 0; i < at->padded; i++) {
        if (i >= at->count) {
            ticks[i] = 0;
        } else if (!has_run || ticks[i] < 0) {
            const size_t entity = blwi_batch_index(at->batch, at->first + i);
            ticks[i] = blwi_batch_locate(at->set, at->batch, entity).time;
        }
    }
}

static block block_of(const blwi_clip_set* set, const blw_batch* batch, size_t first, size_t count) {
    BLWI_ASSERT(count >= 1 && count <= BLWI_BLOCK);
    BLWI_ASSERT(first >= batch->first && first - batch->first + count <= batch->count);
    return (block){
        set, batch, first, count, blwi_padded_count(count), batch->indices != NULL ? batch->indices + first : NULL};
}

void blwi_playheads_resolve(const blwi_clip_set* set, const blw_batch* batch, size_t first, size_t count,
                            blwi_playheads* playheads) {
    const block at = block_of(set, batch, first, count);
    blwi_wrap_copies copies;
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
    const bool is_far = blwi_wrap_job_seems_far(&job);
    const bool tries_short = suits_wrap_short(set, &job);
    if (!tries_short || !(is_far ? wrap_short_from_afar(set, &job, playheads->times)
                                 : set->kernels->wrap_short(&job, playheads->times))) {
        wrap_exactly(&at, &job, is_far || tries_short, ticks);
        set->kernels->narrow(ticks, job.lengths, job.clips, at.padded, playheads->times);
    }
}

void blwi_playheads_pack(const blwi_clip_set* set, const blw_batch* batch, size_t first, size_t count,
                         blw_sample* samples) {
    const block at = block_of(set, batch, first, count);
    blwi_wrap_copies copies;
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
        wrap_exactly(&at, &job, blwi_wrap_job_seems_far(&job), ticks);
        for (size_t i = 0; clip != BLW_NONE && i < at.padded; i++) {
            clips[i] = clip;
        }
    }
    set->kernels->pack(clips, ticks, set->count, at.padded, samples);
}

void blwi_playheads_stage(const blwi_clip_set* set, const blw_batch* batch, size_t first, size_t count,
                          blwi_travel_inputs* inputs) {
    BLWI_ASSERT(batch->samples == NULL);
    const block at = block_of(set, batch, first, count);
    fill_job(&at, read_clips(&at, inputs->clips), inputs->clips, &inputs->copies, &inputs->job);
    inputs->before = batch->before != NULL ? PACKED(&at, before, inputs->before_copies) : NULL;
}

void blwi_playheads_wrap(const blwi_clip_set* set, const blw_batch* batch, size_t first, size_t count,
                         const blwi_travel_inputs* inputs, int64_t* ticks) {
    const block at = block_of(set, batch, first, count);
    wrap_exactly(&at, &inputs->job, blwi_wrap_job_seems_far(&inputs->job), ticks);
}
