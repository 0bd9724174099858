/* Finding frames that follow some of a timeline's tracks closely enough. Times here are lane times. */
#ifndef BLWI_POSE_FIT_H
#define BLWI_POSE_FIT_H

#include "core/array.h"
#include "simd/pose_kernels.h"
#include "timeline/inspect.h"

/* Vector tracks, or rotation tracks, in one clip. */
typedef struct blwi_channels {
    const blw_timeline* timeline;
    blw_clip clip;
    size_t components; /* 3 for vectors, 4 for rotations. */
    size_t count;
    blw_track tracks[BLWI_GROUP_JOINTS];
    float tolerances[BLWI_GROUP_JOINTS];
} blwi_channels;

/* What one track does over a clip. */
typedef struct blwi_survey {
    float first[4];
    float tolerance; /* The distance from the track that baking may stray. */
    bool is_still;   /* It never strays further than that from its first value. */
} blwi_survey;

/* A strip's frames. Its arrays serve one strip after another. */
typedef struct blwi_frames {
    BLWI_ARRAY(uint32_t) times;
    BLWI_ARRAY(float) keys; /* Laid out as a blwi_strip's. */
    bool is_curved;
} blwi_frames;

blwi_survey blwi_track_survey(const blw_timeline* timeline, blw_clip clip, blw_track track, size_t components);

/* Between two vectors, or two rotations of either sign. */
double blwi_channel_distance(const float* a, const float* b, size_t components);

/* Fails with BLW_ERROR_LIMIT if it needs more than `max_floats` of keys, or with BLW_ERROR_MEMORY. */
blw_result blwi_frames_fit(const blw_context* context, const blwi_channels* channels, size_t max_floats,
                           blwi_frames* frames);

#endif
