/* Keyframe timelines, sampled for thousands of entities in one call.
 *
 * A timeline has named, typed tracks and named clips that key them. It is baked from a builder
 * (timeline_builder.h), never changes, and holds nothing per entity. Sampling allocates nothing.
 *
 * At a key's own time a track gives that key's value, bit for bit. Between keys it is within 1e-5 of the exact
 * curve, relative to the larger of the segment's range and its values; a rotation is within 0.01 degree. A clip of over
 * 118 s first rounds each time down, by at most 2^-29 of its length: about half a microsecond in ten minutes. Before
 * its first key and after its last, a track holds that key. In a clip that does not key it, it gives its default. */
#ifndef BILLOW_TIMELINE_H
#define BILLOW_TIMELINE_H

#include "billow/baked.h"
#include "billow/batch.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct blw_timeline blw_timeline;

/* Tracks are numbered from 0, in the order in which they were added. */
typedef uint32_t blw_track;

typedef enum blw_value_type {
    BLW_TYPE_FLOAT = 0,
    BLW_TYPE_VEC2,
    BLW_TYPE_VEC3,
    BLW_TYPE_VEC4,
    BLW_TYPE_FLOAT_ARRAY, /* Any fixed number of floats, as morph weights. */
    BLW_TYPE_QUAT,        /* Takes the short way and stays unit length. It may come back with either sign. */
    BLW_TYPE_INT,         /* An int32_t within +-2^24: blended, then rounded, with halves away from the start. */
    BLW_TYPE_DISCRETE     /* Any plain value of a fixed size. It holds until the next key. */
} blw_value_type;

typedef struct blw_track_info {
    const char* name; /* Lives as long as the timeline. NULL if there is no such track. */
    blw_value_type type;
    size_t size; /* Bytes in one value. */
} blw_track_info;

typedef struct blw_clip_info {
    const char* name; /* Lives as long as the timeline. Empty if the clip has none; NULL if there is no such clip. */
    blw_time length;  /* The time of its latest key, or the length that it was given. */
    size_t event_count;
} blw_clip_info;

/* Where one track's values go: entity i's is at data + i * stride. Outputs overlap neither each other nor the
 * batch's inputs, though they may be fields of the same structs. */
typedef struct blw_output {
    blw_track track;
    void* data;
    size_t stride;
} blw_output;

BLW_API void blw_timeline_destroy(blw_timeline* timeline);

/* To and from a baked file (baked.h), where its kind is "timeline". */
BLW_API blw_baked_item blw_timeline_item(const char* name, const blw_timeline* timeline);
BLW_API blw_result blw_timeline_load(const blw_context* context, const blw_baked* file, const char* name,
                                     blw_timeline** timeline, blw_error* error);

/* Writes each output's track for every entity of the batch. Ask for all tracks in one call: they share the work. */
BLW_API blw_result blw_timeline_sample(const blw_timeline* timeline, const blw_batch* batch, const blw_output* outputs,
                                       size_t output_count, blw_error* error);

/* Writes each entity's wrapped clip time, to be sampled later through blw_batch.samples or blw_timeline_read. */
BLW_API blw_result blw_timeline_pack(const blw_timeline* timeline, const blw_batch* batch, blw_sample* samples,
                                     size_t samples_stride, blw_error* error);

/* The sample that blw_timeline_pack gives for one entity. */
BLW_API blw_sample blw_timeline_locate(const blw_timeline* timeline, blw_clip clip, blw_time elapsed, blw_wrap wrap);

/* Writes one track's value at one sample, with the bits that a batch gives. A time past the clip's end is clamped. */
BLW_API blw_result blw_timeline_read(const blw_timeline* timeline, blw_sample sample, blw_track track, void* value,
                                     blw_error* error);

/* Lists the events crossed from `since` up to, but not including, batch->now: entity by entity, each in the order of
 * crossing. Pass the last frame's `now` as `since` and every crossing is listed once, however time is sliced.
 *
 * An event fires once a pass. Where a loop starts again, the ending pass's come first, and one at a ping-pong's
 * reversal fires once. The end of a clamped clip fires in the query that reaches it, and starting a loop does not fire
 * its end. Nothing fires from before an entity's start. If `since` cannot tell where entities were, give batch->before.
 * The batch cannot be made of samples. The cost is bounded by the entities and the buffer, not by the interval. */
BLW_API blw_result blw_timeline_events(const blw_timeline* timeline, const blw_batch* batch, blw_time since,
                                       blw_event_list* list, blw_error* error);

BLW_API uint32_t blw_timeline_track_count(const blw_timeline* timeline);
BLW_API uint32_t blw_timeline_clip_count(const blw_timeline* timeline);

/* BLW_NONE if nothing has the name. Of two clips with one name, the first is found. */
BLW_API blw_track blw_timeline_find_track(const blw_timeline* timeline, const char* name);
BLW_API blw_clip blw_timeline_find_clip(const blw_timeline* timeline, const char* name);

BLW_API blw_track_info blw_timeline_track_info(const blw_timeline* timeline, blw_track track);
BLW_API blw_clip_info blw_timeline_clip_info(const blw_timeline* timeline, blw_clip clip);

/* Whether the clip has keys for the track. */
BLW_API bool blw_timeline_is_keyed(const blw_timeline* timeline, blw_clip clip, blw_track track);

/* The memory that the baked timeline holds. */
BLW_API size_t blw_timeline_bytes(const blw_timeline* timeline);

#ifdef __cplusplus
}
#endif

#endif
