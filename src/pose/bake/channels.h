/* Reading some of a timeline's tracks in one clip, for baking. Times here are lane times. */
#ifndef BLWI_POSE_BAKE_CHANNELS_H
#define BLWI_POSE_BAKE_CHANNELS_H

#include "core/array.h"
#include "simd/pose/clip_format.h"
#include "timeline/inspect.h"

enum {
    BLWI_PROBES = 6
};

/* Vector tracks, or rotation tracks. */
typedef struct blwi_channels {
    const blw_timeline* timeline;
    blw_clip clip;
    size_t components; /* 3 for vectors, 4 for rotations. */
    size_t count;
    blw_track tracks[BLWI_GROUP_JOINTS];
    float tolerances[BLWI_GROUP_JOINTS];
} blwi_channels;

/* Every channel's value at one time. */
typedef struct blwi_channel_values {
    uint32_t time;
    float values[BLWI_GROUP_JOINTS][4];
} blwi_channel_values;

/* What one track does over the clip. */
typedef struct blwi_track_summary {
    float first[4];
    float furthest;       /* From that. */
    float largest;        /* Component. */
    float longest;        /* As a vector. */
    float tolerance;      /* How far from the track its frames may stray. */
    float rest_tolerance; /* How near to the rest pose a constant must be to be left out. */
    bool is_constant;     /* Its first value serves for the whole clip. */
} blwi_track_summary;

typedef BLWI_ARRAY(uint32_t) blwi_times;

/* Fills in up to BLWI_PROBES readings, whose times are set. */
void blwi_channels_read(const blwi_channels* channels, blwi_channel_values* readings, size_t count);

/* Reads at `from`, and at times spread from there to before `to`. */
void blwi_channels_probe(const blwi_channels* channels, uint32_t from, uint32_t to,
                         blwi_channel_values readings[BLWI_PROBES]);

/* Of a single track, with the tolerances of an exact clip. */
blwi_track_summary blwi_channels_summarise(const blwi_channels* one);

/* Replaces `corners` with the times, rising from 0, at which some channel may jump or kink, or begins another
 * polynomial. The channels are flat after the last. False if memory ran out. */
bool blwi_channels_find_corners(const blw_context* context, const blwi_channels* channels, blwi_times* corners);

/* Whether any channel may have an easing or a tangent. */
bool blwi_channels_may_curve(const blwi_channels* channels);

/* For qsort. */
int blwi_compare_u32(const void* a, const void* b);

double blwi_rotation_dot(const float a[4], const float b[4]);

/* Between two vectors, or two rotations of either sign. */
double blwi_value_distance(const float* a, const float* b, size_t components);

#endif
