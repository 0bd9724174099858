/* Authoring a timeline: declare tracks and clips, chain keys, and bake.
 *
 *     blw_timeline_builder* builder = blw_timeline_builder_create(NULL);
 *     blw_track x = blw_add_float_track(builder, "x", 0.0f);
 *     blw_clip entrance = blw_add_clip(builder, "entrance");
 *     blw_chain* keys = blw_key_track(builder, entrance, x);
 *     blw_key(keys, 0.0f, 0, NULL);
 *     blw_key(keys, 100.0f, blw_seconds(1), &blw_ease_in_out);
 *     if (blw_timeline_bake(builder, &timeline, &error) != BLW_OK) puts(error.message);
 *     blw_timeline_builder_destroy(builder);
 *
 * A builder keeps its first error and ignores every later call, so the one check at the end is enough. After an
 * error, ids come back as BLW_NONE and chains as NULL, which every call here accepts, as it does a NULL builder.
 * Names, values and easings are copied during the call that takes them.
 *
 * A blended value must lie within +-1e30, and one under 1e-30 in size is stored as 0. A quaternion must not be
 * zero, and is stored normalised. A timeline has at most 65,536 clips, each shorter than 2^48 ticks (180 days). */
#ifndef BILLOW_TIMELINE_BUILDER_H
#define BILLOW_TIMELINE_BUILDER_H

#include "billow/geometry.h"
#include "billow/timeline.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct blw_easing blw_easing; /* See ease.h. */
typedef struct blw_timeline_builder blw_timeline_builder;

/* The keys of one track in one clip. It belongs to its builder. */
typedef struct blw_chain blw_chain;

typedef struct blw_timeline_desc {
    size_t max_bytes;         /* Baking fails before it takes more than this for the timeline. 0 is no limit. */
    bool repeated_clip_names; /* Lets clips share a name, as they may in a file. */
} blw_timeline_desc;

typedef struct blw_track_desc {
    const char* name; /* Not empty, and unique among the tracks. */
    blw_value_type type;
    size_t size;               /* Bytes in one value, up to 65,536. Needed for arrays and discrete tracks only. */
    const void* default_value; /* NULL is zero, or the identity rotation. */
} blw_track_desc;

/* How a track gets to a key from the key before. */
typedef enum blw_interpolation {
    BLW_INTERPOLATE_BLEND = 0, /* A straight blend, or slerp, shaped by the easing. */
    BLW_INTERPOLATE_STEP,      /* The key before holds until this one. */
    BLW_INTERPOLATE_HERMITE    /* A cubic, from the out-tangent of the key before to this key's in-tangent. */
} blw_interpolation;

typedef struct blw_key_desc {
    blw_time time;     /* From the clip's start, and not before the key before. */
    const void* value; /* Of the track's type. */
    blw_interpolation interpolation;
    const blw_easing* easing; /* For a blend only. NULL is linear. */
    const float* in_tangent;  /* Change per second, a float for each component. NULL is zero. */
    const float* out_tangent;
} blw_key_desc;

/* NULL if the allocator fails, which blw_timeline_bake then reports. */
BLW_API blw_timeline_builder* blw_timeline_builder_create(const blw_context* context);
BLW_API void blw_timeline_builder_destroy(blw_timeline_builder* builder);

/* Sets the options, for the calls that follow. */
BLW_API void blw_timeline_builder_configure(blw_timeline_builder* builder, const blw_timeline_desc* desc);

/* The builder's first error, for a caller who wants it before baking. */
BLW_API blw_result blw_timeline_builder_check(const blw_timeline_builder* builder, blw_error* error);

/* Makes a timeline in the builder's context. The builder is unchanged, and the timeline does not need it. */
BLW_API blw_result blw_timeline_bake(const blw_timeline_builder* builder, blw_timeline** timeline, blw_error* error);

BLW_API blw_track blw_add_track(blw_timeline_builder* builder, const blw_track_desc* desc);
BLW_API blw_track blw_add_float_track(blw_timeline_builder* builder, const char* name, float default_value);
BLW_API blw_track blw_add_vec2_track(blw_timeline_builder* builder, const char* name, blw_vec2 default_value);
BLW_API blw_track blw_add_vec3_track(blw_timeline_builder* builder, const char* name, blw_vec3 default_value);
BLW_API blw_track blw_add_vec4_track(blw_timeline_builder* builder, const char* name, blw_vec4 default_value);
BLW_API blw_track blw_add_quat_track(blw_timeline_builder* builder, const char* name, blw_quat default_value);
BLW_API blw_track blw_add_int_track(blw_timeline_builder* builder, const char* name, int32_t default_value);

/* The name is unique among the clips, or NULL or empty for a clip without one. */
BLW_API blw_clip blw_add_clip(blw_timeline_builder* builder, const char* name);

/* Makes a clip last at least this long, even with no keys. Without this, it ends at its latest key. */
BLW_API void blw_set_clip_length(blw_timeline_builder* builder, blw_clip clip, blw_time length);

/* Events may be added in any order; those at one time keep theirs. One past the clip's latest key fails the bake. */
BLW_API void blw_add_event(blw_timeline_builder* builder, blw_clip clip, blw_time time, uint32_t id);

/* These find what an importer added. BLW_NONE if nothing has the name, which is not an error of the builder. */
BLW_API blw_track blw_timeline_builder_find_track(const blw_timeline_builder* builder, const char* name);
BLW_API blw_clip blw_timeline_builder_find_clip(const blw_timeline_builder* builder, const char* name);

/* Starts a track's keys in a clip, at time 0. A clip keys a track once; several chains may be open together. */
BLW_API blw_chain* blw_key_track(blw_timeline_builder* builder, blw_clip clip, blw_track track);

/* Each adds a key that is reached `duration` after the key before, along the easing (NULL is linear). A zero
 * duration is a jump, and the later key wins at that instant. The call must match the track's type. */
BLW_API void blw_key(blw_chain* keys, float value, blw_time duration, const blw_easing* easing);
BLW_API void blw_key_vec2(blw_chain* keys, blw_vec2 value, blw_time duration, const blw_easing* easing);
BLW_API void blw_key_vec3(blw_chain* keys, blw_vec3 value, blw_time duration, const blw_easing* easing);
BLW_API void blw_key_vec4(blw_chain* keys, blw_vec4 value, blw_time duration, const blw_easing* easing);
BLW_API void blw_key_quat(blw_chain* keys, blw_quat value, blw_time duration, const blw_easing* easing);
BLW_API void blw_key_int(blw_chain* keys, int32_t value, blw_time duration, const blw_easing* easing);

/* The same for a track of any type, arrays and discrete values included. A discrete track takes no easing. */
BLW_API void blw_key_value(blw_chain* keys, const void* value, blw_time duration, const blw_easing* easing);

/* Adds a key at an absolute time, with any interpolation. */
BLW_API void blw_key_at(blw_chain* keys, const blw_key_desc* desc);

/* Keeps the last key's value for `duration` more. */
BLW_API void blw_hold(blw_chain* keys, blw_time duration);

#ifdef __cplusplus
}
#endif

#endif
