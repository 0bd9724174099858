/* Which tracks move which channels of a skeleton. */
#ifndef BLWI_POSE_BAKE_BINDINGS_H
#define BLWI_POSE_BAKE_BINDINGS_H

#include "billow/pose_clips.h"
#include "pose/bake/channels.h"

typedef struct blwi_bindings {
    blw_track* tracks;   /* Of each channel, or BLW_NONE. */
    uint32_t* keyed;     /* The channels that each clip keys, in rising order. */
    size_t* first_keyed; /* For each clip, and then the end. */

    /* Only with load_clip. Each track's channels are a list, which ends with BLW_NONE. */
    uint32_t* first_channel;
    uint32_t* next_channel;
    blw_track* loaded_tracks;
    uint32_t* loaded_keyed;
} blwi_bindings;

/* What one clip is baked from. */
typedef struct blwi_clip_source {
    const blw_skeleton* skeleton;
    const blw_timeline* timeline;
    blw_clip clip;
    const blw_track* tracks; /* Of each channel. */
    const uint32_t* keyed;   /* The channels that have keys, in rising order. */
    size_t keyed_count;
} blwi_clip_source;

static inline blwi_channels blwi_source_track(const blwi_clip_source* source, uint32_t channel) {
    return (blwi_channels){.timeline = source->timeline,
                           .clip = source->clip,
                           .components = blwi_part_components(channel % BLWI_JOINT_PARTS),
                           .count = 1,
                           .tracks = {source->tracks[channel]}};
}

/* `bindings` starts zeroed. Free it also after a failure. */
blw_result blwi_bindings_make(const blw_context* context, const blw_pose_clips_desc* desc, blwi_bindings* bindings,
                              blw_error* error);
void blwi_bindings_free(const blw_context* context, blwi_bindings* bindings);

/* Calls the desc's load_clip, if it has one. The source lasts until the next call. */
blw_result blwi_bindings_open_clip(blwi_bindings* bindings, const blw_pose_clips_desc* desc, blw_clip clip,
                                   blwi_clip_source* source, blw_error* error);

#endif
