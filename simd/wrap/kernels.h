/* From elapsed times to clip times, a block of entities at a time.
 *
 * Arrays here are packed, and padded to a multiple of BLWI_PADDED_LANES, as `count` is. A lane time is a clip time that
 * is shifted down to fit in 31 bits; a short clip, of up to BLWI_LANE_TIME_MAX ticks (118 s), needs no shift. */
#ifndef BLWI_SIMD_WRAP_KERNELS_H
#define BLWI_SIMD_WRAP_KERNELS_H

#include "simd/tier.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A block's intermediate arrays stay in the first-level cache. */
enum {
    BLWI_BLOCK = 256,
    BLWI_LANE_TIME_MAX = 0x7F000000,
    BLWI_SAMPLE_TIME_BITS = 48
};

/* The entities in the next block, with `left` to go. */
static inline size_t blwi_block_count(size_t left) {
    return left < BLWI_BLOCK ? left : BLWI_BLOCK;
}

/* The same, but a long last block leaves what fills no whole vector of the widest tier to a block of its own. */
static inline size_t blwi_whole_block_count(size_t left) {
    const size_t count = blwi_block_count(left);
    return count >= BLWI_BLOCK / 4 ? count - count % BLWI_WIDEST_LANES : count;
}

static inline size_t blwi_padded_count(size_t count) {
    return (count + BLWI_PADDED_LANES - 1) / BLWI_PADDED_LANES * BLWI_PADDED_LANES;
}

/* Whether a kernel may take `now`: no difference from it then wraps round to a small one. */
static inline bool blwi_now_is_in_range(int64_t now) {
    return now > -(INT64_C(1) << 62) && now < INT64_C(1) << 62;
}

/* The values of blw_wrap. Any other clamps too. */
enum {
    BLWI_WRAP_CLAMP,
    BLWI_WRAP_LOOP,
    BLWI_WRAP_PING_PONG
};

/* A clip's length, in the forms that the kernels load. They load neighbouring 64-bit fields as pairs. */
typedef struct blwi_clip_length {
    uint32_t period;      /* Of a short clip: its length, and at least 1. */
    uint32_t lane_length; /* The length as a lane time. */
    double inverse;       /* 1 / max(length, 1). */
    double length;
    double lane_scale; /* 2^-shift. */
} blwi_clip_length;

typedef struct blwi_wrap_job {
    size_t count;
    const int64_t* times; /* Starts if `are_starts`, and elapsed times otherwise. */
    bool are_starts;
    int64_t now; /* It passes blwi_now_is_in_range. */
    const blwi_clip_length* lengths;
    const uint32_t* clips; /* Indices into `lengths`. NULL means lengths[0] for all. */
    int wrap;

    /* Not for wrap_short. Each array may be NULL. */
    const uint32_t* wraps;
    const float* speeds;
    const int64_t* offsets;
    int64_t duration;
    bool reverse;
} blwi_wrap_job;

/* A block's entities are mostly alike, so the first says whether the quicker kernels are worth a try. */
static inline bool blwi_wrap_job_seems_far(const blwi_wrap_job* job) {
    const uint64_t reach = UINT64_C(1) << 51;
    return (uint64_t)job->times[0] - (uint64_t)job->now + reach >= 2 * reach ||
           (job->offsets != NULL && (uint64_t)job->offsets[0] + reach >= 2 * reach);
}

typedef struct blwi_wrap_kernels {
    /* For short clips at speed 1. False if an elapsed time was too far out for it, at about four years. */
    bool (*wrap_short)(const blwi_wrap_job* job, uint32_t* lane_times);

    /* For every option. An entity that is as far out gets -1, and the result is then false. */
    bool (*wrap_any)(const blwi_wrap_job* job, int64_t* ticks);

    /* The same, more slowly, for times within 2^62 ticks: 8,000 years. */
    bool (*wrap_far)(const blwi_wrap_job* job, int64_t* ticks);

    /* Applies speeds and offsets, and no wrap or duration. In reverse, a position becomes -1 less itself. False if
     * any is too far out, at about four years. */
    bool (*find_positions)(const blwi_wrap_job* job, int64_t* positions);

    /* From ticks under 2^48 to lane times, clamped to the clip. `lengths` and `clips` are as in a job. */
    void (*narrow)(const int64_t* ticks, const blwi_clip_length* lengths, const uint32_t* clips, size_t count,
                   uint32_t* lane_times);

    /* Copies the fields of strided blw_playheads to an array each. */
    void (*split_playheads)(const void* playheads, size_t stride, size_t count, int64_t* starts, int64_t* offsets,
                            float* speeds);

    /* Copies clip ids, with every unknown one as `clip_count`. */
    void (*clamp_clips)(const uint32_t* given, uint32_t clip_count, size_t count, uint32_t* clips);

    /* A sample of all ones stands for the clip `clip_count`. */
    void (*pack)(const uint32_t* clips, const int64_t* ticks, uint32_t clip_count, size_t count, uint64_t* samples);
    void (*unpack)(const uint64_t* samples, uint32_t clip_count, size_t count, uint32_t* clips, int64_t* ticks);
} blwi_wrap_kernels;

BLWI_DECLARE_KERNELS(wrap, AVX2)

/* For an area that goes on to 16 lanes itself, and a count that is a multiple of BLWI_WIDEST_LANES. */
static inline const blwi_wrap_kernels* blwi_widest_wrap_kernels_for(blwi_tier tier) {
    return tier == BLWI_TIER_AVX512 ? &BLWI_AVX512_TABLE(wrap) : blwi_wrap_kernels_for(tier);
}

#endif
