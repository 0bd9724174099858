/* Reading a blw_batch: which clip each entity plays, and where in it it is. */
#ifndef BLWI_CLIP_PLAYHEAD_H
#define BLWI_CLIP_PLAYHEAD_H

#include "clip/wrap.h"
#include "core/stride.h"
#include "simd/wrap/kernels.h"

/* The lengths of a set of clips. */
typedef struct blwi_clip_set {
    const blwi_wrap_kernels* kernels;
    const blwi_clip_length* lengths; /* One more than `count`: the last, of length 0, stands for every unknown clip. */
    uint32_t count;
    bool has_long_clip;
} blwi_clip_set;

/* Up to BLWI_BLOCK entities, padded with valid ones to a multiple of BLWI_PADDED_LANES. */
typedef struct blwi_playheads {
    _Alignas(64) uint32_t times[BLWI_BLOCK]; /* Lane times: clip times shifted down by blwi_lane_shift(length). */
    uint32_t clips[BLWI_BLOCK];              /* Filled only if `mixed`. An unknown clip is the set's count. */
    blw_clip clip;                           /* Everyone's, unless `mixed`. */
    bool mixed;
} blwi_playheads;

/* Packed copies of the inputs that the caller did not give packed. */
typedef struct blwi_wrap_copies {
    _Alignas(64) int64_t times[BLWI_BLOCK];
    int64_t offsets[BLWI_BLOCK];
    float speeds[BLWI_BLOCK];
    uint32_t wraps[BLWI_BLOCK];
    blw_wrap wrap_bytes[BLWI_BLOCK];
} blwi_wrap_copies;

/* A block of a batch as the kernels read it, with where its entities were at the last query. */
typedef struct blwi_travel_inputs {
    blwi_wrap_copies copies;
    uint32_t clips[BLWI_BLOCK];
    int64_t before_copies[BLWI_BLOCK];
    blwi_wrap_job job;
    const int64_t* before; /* NULL if the batch has none. */
} blwi_travel_inputs;

/* One entity's place before wrapping, for events and root motion. */
typedef struct blwi_entity_play {
    blw_clip clip; /* The set's count if it is unknown. */
    blwi_wrap_rule rule;
    blw_time position; /* At batch->now. */
    blw_time earlier;  /* At `since`, or as batch->before gives it. */
} blwi_entity_play;

/* Those two alone, which are much quicker to find. */
typedef struct blwi_travel {
    blw_time position;
    blw_time earlier;
} blwi_travel;

typedef struct blwi_clip_time {
    blw_clip clip; /* The set's count if it is unknown. */
    blw_time time;
} blwi_clip_time;

/* How far a clip's times are shifted down to be lane times. 0 for a short clip. */
unsigned blwi_lane_shift(blw_time length);

blwi_clip_length blwi_clip_length_of(blw_time length);

/* The calls below need a batch that has passed this. `batch` may be NULL here. */
blw_result blwi_batch_check(const blw_batch* batch, uint32_t clip_count, blw_error* error);

/* Checks an output that has an element for each of the batch's entities. */
static inline blw_result blwi_batch_check_array(const blw_batch* batch, blwi_strided array, blw_error* error) {
    const blwi_reach reach = blwi_reach_of(batch->indices, batch->entity_count, batch->first, batch->count);
    return blwi_strided_check(array, reach.first, reach.count, error);
}

/* The entity at a place in the batch's range. */
static inline size_t blwi_batch_index(const blw_batch* batch, size_t place) {
    return batch->indices != NULL ? batch->indices[place] : place;
}

/* The entities at places first to first + count - 1 of the batch's range, with count from 1 to BLWI_BLOCK. */
void blwi_playheads_resolve(const blwi_clip_set* set, const blw_batch* batch, size_t first, size_t count,
                            blwi_playheads* playheads);

/* The same entities as packed samples, in exact ticks. `samples` has room for BLWI_BLOCK. */
void blwi_playheads_pack(const blwi_clip_set* set, const blw_batch* batch, size_t first, size_t count,
                         blw_sample* samples);

/* The same entities, laid out and not yet wrapped. Not for a batch of samples. */
void blwi_playheads_stage(const blwi_clip_set* set, const blw_batch* batch, size_t first, size_t count,
                          blwi_travel_inputs* inputs);

/* The exact clip times of entities that were laid out so. `ticks` has room for BLWI_BLOCK. */
void blwi_playheads_wrap(const blwi_clip_set* set, const blw_batch* batch, size_t first, size_t count,
                         const blwi_travel_inputs* inputs, int64_t* ticks);

/* The calls below take an entity, as blwi_batch_index gives it. */
float blwi_batch_speed(const blw_batch* batch, size_t entity);

/* Not for a batch of samples, which have no position. */
blwi_entity_play blwi_batch_entity(const blwi_clip_set* set, const blw_batch* batch, size_t entity, blw_time since);

/* The same for an event query, in which an entity waits at its start until that comes. */
blwi_entity_play blwi_batch_event_play(const blwi_clip_set* set, const blw_batch* batch, size_t entity, blw_time since);

blwi_travel blwi_batch_travel(const blw_batch* batch, size_t entity, blw_time since);
blwi_travel blwi_batch_event_travel(const blw_batch* batch, size_t entity, blw_time since);

/* What the kernels give for one entity, in exact ticks. */
blwi_clip_time blwi_batch_locate(const blwi_clip_set* set, const blw_batch* batch, size_t entity);

#endif
