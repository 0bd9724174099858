/* Only the tracks of one part of one group are fitted to common frames, so tracks with unrelated keys cost at most
 * eight times their own. Groups that come out with the same key times then share them. */
#include "pose/bake/draft.h"

#include "core/assert.h"
#include "core/error.h"
#include "pose/skeleton.h"

#include <stdlib.h>
#include <string.h>

enum {
    RECENT_KEY_TIMES = 32 /* How far back to look for key times to share. */
};

typedef struct drafter {
    const blw_context* context;
    const blwi_clip_source* source;
    const blwi_track_summary* summaries;
    size_t max_floats;
    blwi_pose_draft* draft;
} drafter;

static blw_result add_keys(const drafter* self, const float* keys, size_t count) {
    blwi_pose_draft* draft = self->draft;
    if (count > self->max_floats - draft->keys.count) {
        return BLW_ERROR_LIMIT;
    }
    if (!BLWI_ARRAY_RESERVE(self->context, &draft->keys, count)) {
        return BLW_ERROR_MEMORY;
    }
    memcpy(draft->keys.items + draft->keys.count, keys, count * sizeof *keys);
    draft->keys.count += count;
    return BLW_OK;
}

static blw_result add_channel(const drafter* self, blwi_draft_channel channel) {
    return BLWI_ARRAY_PUSH(self->context, &self->draft->channels, channel) ? BLW_OK : BLW_ERROR_MEMORY;
}

/* Exporters key every joint, mostly with its rest value and some rounding noise. Such a channel is left at rest. */
static blw_result add_constant(const drafter* self, uint32_t channel, const blwi_track_summary* summary) {
    const size_t part = channel % BLWI_JOINT_PARTS;
    const size_t components = blwi_part_components(part);
    float rest[4];
    blwi_pose_read_channel(self->source->skeleton->rest, channel, rest);
    if (blwi_value_distance(rest, summary->first, components) <= summary->rest_tolerance) {
        return BLW_OK;
    }
    const blwi_pack_form form = part == BLWI_ROTATION ? BLWI_CONSTANT_ROTATIONS : BLWI_CONSTANT_VECTORS;
    BLWI_TRY(add_channel(self, (blwi_draft_channel){channel, 0, form, 1, self->draft->keys.count}));
    return add_keys(self, summary->first, components);
}

/* Sorts one part of the keyed channels `first` to end - 1, which are of one group, into constant and moving. */
static blw_result sort_out_part(const drafter* self, size_t first, size_t end, size_t part) {
    const blwi_clip_source* source = self->source;
    blwi_moving_channels moving = {
        .tracks = {.timeline = source->timeline, .clip = source->clip, .components = blwi_part_components(part)}};
    for (size_t i = first; i < end; i++) {
        const uint32_t channel = source->keyed[i];
        if (channel % BLWI_JOINT_PARTS != part) {
            continue;
        }
        const blwi_track_summary summary = self->summaries[i];
        if (summary.is_constant) {
            BLWI_TRY(add_constant(self, channel, &summary));
            continue;
        }
        const size_t at = moving.tracks.count++;
        moving.channels[at] = channel;
        moving.tracks.tracks[at] = source->tracks[channel];
        moving.tracks.tolerances[at] = summary.tolerance;
    }
    const bool is_listed = moving.tracks.count == 0 ||
                           (blwi_fit_space_offer_grid(self->context, &moving.tracks, &self->draft->fit_space) &&
                            BLWI_ARRAY_PUSH(self->context, &self->draft->moving, moving));
    return is_listed ? BLW_OK : BLW_ERROR_MEMORY;
}

static blw_result sort_out_channels(const drafter* self) {
    const blwi_clip_source* source = self->source;
    for (size_t part = 0; part < BLWI_JOINT_PARTS; part++) {
        for (size_t first = 0, end = 0; first < source->keyed_count; first = end) {
            const uint32_t group = source->keyed[first] / BLWI_GROUP_CHANNELS;
            while (end < source->keyed_count && source->keyed[end] / BLWI_GROUP_CHANNELS == group) {
                end++;
            }
            BLWI_TRY(sort_out_part(self, first, end, part));
        }
    }
    return BLW_OK;
}

static blw_result share_key_times(const drafter* self, const uint32_t* times, size_t count, uint32_t* index) {
    blwi_pose_draft* draft = self->draft;
    for (size_t back = 1; back <= RECENT_KEY_TIMES && back <= draft->key_times.count; back++) {
        *index = (uint32_t)(draft->key_times.count - back);
        const blwi_key_times known = draft->key_times.items[*index];
        if (known.count == count && memcmp(draft->times.items + known.first, times, count * sizeof *times) == 0) {
            return BLW_OK;
        }
    }
    *index = (uint32_t)draft->key_times.count;
    if (!BLWI_ARRAY_RESERVE(self->context, &draft->times, count) ||
        !BLWI_ARRAY_PUSH(self->context, &draft->key_times, (blwi_key_times){draft->times.count, count})) {
        return BLW_ERROR_MEMORY;
    }
    memcpy(draft->times.items + draft->times.count, times, count * sizeof *times);
    draft->times.count += count;
    return BLW_OK;
}

static blw_result add_moving(const drafter* self, const blwi_moving_channels* moving) {
    blwi_pose_draft* draft = self->draft;
    const blwi_frames* frames = NULL;
    BLWI_TRY(blwi_frames_fit(self->context, &moving->tracks, self->max_floats - draft->keys.count, &draft->fit_space,
                             &frames));
    const blwi_pack_form vectors = frames->is_curved ? BLWI_CURVED_VECTORS : BLWI_LINEAR_VECTORS;
    const blwi_pack_form rotations = frames->is_curved ? BLWI_CURVED_ROTATIONS : BLWI_LINEAR_ROTATIONS;
    blwi_draft_channel made = {.form = moving->tracks.components == 4 ? rotations : vectors,
                               .step = (uint32_t)moving->tracks.count};
    BLWI_ASSERT(frames->keys.count == frames->times.count * blwi_form_values(made.form) * made.step);
    BLWI_TRY(share_key_times(self, frames->times.items, frames->times.count, &made.key_times));
    for (size_t i = 0; i < moving->tracks.count; i++) {
        made.channel = moving->channels[i];
        made.first_key = draft->keys.count + i;
        BLWI_TRY(add_channel(self, made));
    }
    return add_keys(self, frames->keys.items, frames->keys.count);
}

/* Whole groups come first, so that each of them makes one pack. */
static uint64_t sort_key(const blwi_draft_channel* channel) {
    _Static_assert(BLW_SKELETON_MAX_JOINTS <= 1 << 20 && BLWI_PACK_FORMS <= 16, "the fields below do not overlap");
    return (uint64_t)channel->key_times << 32 | (uint64_t)channel->form << 24 |
           (uint64_t)(channel->step != BLWI_GROUP_JOINTS) << 22 | channel->channel % BLWI_JOINT_PARTS << 20 |
           channel->channel / BLWI_JOINT_PARTS;
}

static int compare_channels(const void* a, const void* b) {
    return (sort_key(a) > sort_key(b)) - (sort_key(a) < sort_key(b));
}

blw_result blwi_pose_draft_fit(const blw_context* context, const blwi_clip_source* source,
                               const blwi_track_summary* summaries, size_t max_bytes, blwi_pose_draft* draft) {
    draft->channels.count = draft->key_times.count = draft->times.count = draft->keys.count = 0;
    draft->moving.count = draft->fit_space.grid.count = 0;
    const drafter self = {context, source, summaries, max_bytes / sizeof(float), draft};
    BLWI_TRY(sort_out_channels(&self));
    for (size_t i = 0; i < draft->moving.count; i++) {
        BLWI_TRY(add_moving(&self, &draft->moving.items[i]));
    }
    if (draft->channels.count == 0) {
        return BLW_OK;
    }
    qsort(draft->channels.items, draft->channels.count, sizeof *draft->channels.items, compare_channels);
    uint32_t index = 0;
    return draft->key_times.count > 0 ? BLW_OK : share_key_times(&self, &(uint32_t){0}, 1, &index);
}

void blwi_pose_draft_free(const blw_context* context, blwi_pose_draft* draft) {
    BLWI_ARRAY_FREE(context, &draft->channels);
    BLWI_ARRAY_FREE(context, &draft->key_times);
    BLWI_ARRAY_FREE(context, &draft->times);
    BLWI_ARRAY_FREE(context, &draft->keys);
    BLWI_ARRAY_FREE(context, &draft->moving);
    blwi_fit_space_free(context, &draft->fit_space);
}
