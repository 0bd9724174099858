/* One clip's channels as plain floats, before they are packed. */
#ifndef BLWI_POSE_BAKE_DRAFT_H
#define BLWI_POSE_BAKE_DRAFT_H

#include "pose/bake/bindings.h"
#include "pose/bake/fit.h"

/* A stretch of the draft's `times`. */
typedef struct blwi_key_times {
    size_t first;
    size_t count;
} blwi_key_times;

/* Value v of frame f is keys[first_key + (f * blwi_form_values(form) + v) * step]. A constant has one frame. */
typedef struct blwi_draft_channel {
    uint32_t channel;
    uint32_t key_times; /* An index. Constants go with the first. */
    blwi_pack_form form;
    uint32_t step; /* How many channels of its group were fitted with it. */
    size_t first_key;
} blwi_draft_channel;

/* Channels of one part of one group's joints, which are fitted together. */
typedef struct blwi_moving_channels {
    blwi_channels tracks;
    uint32_t channels[BLWI_GROUP_JOINTS];
} blwi_moving_channels;

/* It starts zeroed, and serves one clip after another. */
typedef struct blwi_pose_draft {
    BLWI_ARRAY(blwi_draft_channel) channels; /* By key times, and then by form. */
    BLWI_ARRAY(blwi_key_times) key_times;
    blwi_times times;
    BLWI_ARRAY(float) keys;

    BLWI_ARRAY(blwi_moving_channels) moving;
    blwi_fit_space fit_space;
} blwi_pose_draft;

/* Fits the source's tracks as their summaries ask. Fails with BLW_ERROR_LIMIT if the keys alone need more than
 * `max_bytes`, or with BLW_ERROR_MEMORY. */
blw_result blwi_pose_draft_fit(const blw_context* context, const blwi_clip_source* source,
                               const blwi_track_summary* summaries, size_t max_bytes, blwi_pose_draft* draft);

void blwi_pose_draft_free(const blw_context* context, blwi_pose_draft* draft);

static inline float blwi_pose_draft_value(const blwi_pose_draft* draft, const blwi_draft_channel* channel, size_t frame,
                                          size_t value) {
    return draft->keys.items[channel->first_key + (frame * blwi_form_values(channel->form) + value) * channel->step];
}

#endif
