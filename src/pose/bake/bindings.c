#include "pose/bake/bindings.h"

#include "core/assert.h"
#include "core/error.h"
#include "pose/skeleton.h"
#include "timeline/inspect.h"

#include <stdlib.h>
#include <string.h>

static const char* part_name(size_t channel) {
    const size_t part = channel % BLWI_JOINT_PARTS;
    return part == BLWI_TRANSLATION ? "translation" : part == BLWI_ROTATION ? "rotation" : "scale";
}

static blw_value_type part_type(size_t channel) {
    return channel % BLWI_JOINT_PARTS == BLWI_ROTATION ? BLW_TYPE_QUAT : BLW_TYPE_VEC3;
}

static blw_result bind_by_name(const blw_context* context, const blw_pose_clips_desc* desc, blw_track* tracks,
                               blw_error* error) {
    const blw_skeleton* skeleton = desc->skeleton;
    char* path = blwi_allocate(context, skeleton->names.text.count + sizeof "/translation", 1);
    if (path == NULL) {
        return BLWI_FAIL_MEMORY(error, "a track's name");
    }
    bool has_bound = false;
    for (size_t i = 0; i < (size_t)skeleton->joint_count * BLWI_JOINT_PARTS; i++) {
        const char* joint = blwi_names_get(&skeleton->names, i / BLWI_JOINT_PARTS);
        const char* part = part_name(i);
        const size_t length = strlen(joint);
        memcpy(path, joint, length + 1);
        path[length] = '/';
        memcpy(path + length + 1, part, strlen(part) + 1);
        tracks[i] = length > 0 ? blw_timeline_find_track(desc->timeline, path) : BLW_NONE;
        has_bound |= tracks[i] != BLW_NONE;
    }
    blwi_release(context, path);
    BLWI_REQUIRE(has_bound || blw_timeline_track_count(desc->timeline) == 0, error,
                 "tracks is NULL, and no track is named <joint>/translation, /rotation or /scale for a joint of the "
                 "skeleton: the timeline may be for another skeleton");
    return BLW_OK;
}

static blw_result check_binding(const blw_timeline* timeline, size_t channel, blw_track track, blw_error* error) {
    if (track == BLW_NONE) {
        return BLW_OK;
    }
    const size_t joint = channel / BLWI_JOINT_PARTS;
    const blw_track_info info = blw_timeline_track_info(timeline, track);
    BLWI_REQUIRE(info.name != NULL, error, "tracks[%zu].%s is %u, which is out of range: the timeline has %u tracks",
                 joint, part_name(channel), track, blw_timeline_track_count(timeline));
    BLWI_REQUIRE(info.type == part_type(channel), error, "joint %zu's %s needs a %s track, which \"%s\" is not", joint,
                 part_name(channel), part_type(channel) == BLW_TYPE_QUAT ? "quaternion" : "vec3", info.name);
    return BLW_OK;
}

static blw_result bind_tracks(const blw_context* context, const blw_pose_clips_desc* desc, blw_track* tracks,
                              blw_error* error) {
    _Static_assert(sizeof(blw_joint_tracks) == BLWI_JOINT_PARTS * sizeof(blw_track), "a joint's tracks are packed");
    const size_t count = (size_t)desc->skeleton->joint_count * BLWI_JOINT_PARTS;
    if (desc->tracks != NULL) {
        memcpy(tracks, desc->tracks, count * sizeof *tracks);
    } else {
        BLWI_TRY(bind_by_name(context, desc, tracks, error));
    }
    for (size_t i = 0; i < count; i++) {
        BLWI_TRY(check_binding(desc->timeline, i, tracks[i], error));
    }
    return BLW_OK;
}

/* Lists each channel under the clips that key it, at `next[clip]`, which it advances. With no `keyed` it only counts.
 * Asking every clip about every joint would take minutes where each of many nodes has a clip of its own. */
static void list_by_clip(const blw_pose_clips_desc* desc, const blw_track* tracks, size_t* next, uint32_t* keyed) {
    const blw_timeline* timeline = desc->timeline;
    for (uint32_t channel = 0; channel < desc->skeleton->joint_count * BLWI_JOINT_PARTS; channel++) {
        if (tracks[channel] == BLW_NONE) {
            continue;
        }
        const blwi_clip_list candidates = blwi_timeline_candidate_clips(timeline, tracks[channel]);
        for (uint32_t i = 0; i < candidates.count; i++) {
            const blw_clip clip = candidates.clips != NULL ? candidates.clips[i] : i;
            if (!blw_timeline_is_keyed(timeline, clip, tracks[channel])) {
                continue;
            }
            if (keyed != NULL) {
                keyed[next[clip]] = channel;
            }
            next[clip]++;
        }
    }
}

static blw_result list_keyed(const blw_context* context, const blw_pose_clips_desc* desc, blwi_bindings* bindings,
                             blw_error* error) {
    const size_t clip_count = blw_timeline_clip_count(desc->timeline);
    bindings->first_keyed = blwi_allocate(context, clip_count + 2, sizeof(size_t));
    if (bindings->first_keyed == NULL) {
        return BLWI_FAIL_MEMORY(error, "the joints' tracks");
    }

    /* Each clip's entry here goes from its count to its start, and then to its end, where the next clip starts. */
    size_t* next = bindings->first_keyed + 1;
    list_by_clip(desc, bindings->tracks, next, NULL);
    uint64_t total = 0;
    for (size_t clip = 0; clip <= clip_count; clip++) {
        const size_t count = next[clip];
        next[clip] = (size_t)total;
        total += count;
    }
    bindings->keyed = blwi_allocate(context, total < SIZE_MAX ? (size_t)total : SIZE_MAX, sizeof(uint32_t));
    if (bindings->keyed == NULL) {
        return BLWI_FAIL_MEMORY(error, "the joints' tracks");
    }
    list_by_clip(desc, bindings->tracks, next, bindings->keyed);
    BLWI_ASSERT(next[clip_count] == total);
    return BLW_OK;
}

static blw_result list_by_track(const blw_context* context, const blw_pose_clips_desc* desc, blwi_bindings* bindings,
                                blw_error* error) {
    const uint32_t channel_count = desc->skeleton->joint_count * BLWI_JOINT_PARTS;
    const size_t track_count = blw_timeline_track_count(desc->timeline);
    bindings->first_channel = blwi_allocate(context, track_count, sizeof(uint32_t));
    bindings->next_channel = blwi_allocate(context, channel_count, sizeof(uint32_t));
    bindings->loaded_tracks = blwi_allocate(context, channel_count, sizeof(blw_track));
    bindings->loaded_keyed = blwi_allocate(context, channel_count, sizeof(uint32_t));
    if (bindings->first_channel == NULL || bindings->next_channel == NULL || bindings->loaded_tracks == NULL ||
        bindings->loaded_keyed == NULL) {
        return BLWI_FAIL_MEMORY(error, "the joints' tracks");
    }
    memset(bindings->first_channel, 0xFF, track_count * sizeof(uint32_t));
    for (uint32_t channel = 0; channel < channel_count; channel++) {
        const blw_track track = bindings->tracks[channel];
        if (track != BLW_NONE) {
            bindings->next_channel[channel] = bindings->first_channel[track];
            bindings->first_channel[track] = channel;
        }
    }
    return BLW_OK;
}

blw_result blwi_bindings_make(const blw_context* context, const blw_pose_clips_desc* desc, blwi_bindings* bindings,
                              blw_error* error) {
    bindings->tracks = blwi_allocate(context, desc->skeleton->joint_count, sizeof(blw_joint_tracks));
    if (bindings->tracks == NULL) {
        return BLWI_FAIL_MEMORY(error, "the joints' tracks");
    }
    BLWI_TRY(bind_tracks(context, desc, bindings->tracks, error));
    BLWI_TRY(list_keyed(context, desc, bindings, error));
    return desc->load_clip != NULL ? list_by_track(context, desc, bindings, error) : BLW_OK;
}

/* Points the source at the loaded keys. A timeline's track names differ, so no channel is listed twice. */
static blw_result bind_loaded(blwi_bindings* bindings, const blw_timeline* keys, blwi_clip_source* source,
                              blw_error* error) {
    BLWI_REQUIRE(blw_timeline_clip_count(keys) > 0, error, "keys has no clip");
    const long long given = blw_timeline_clip_info(keys, 0).length;
    const long long length = blw_timeline_clip_info(source->timeline, source->clip).length;
    BLWI_REQUIRE(given == length, error, "the clip is %lld ticks long in keys, but %lld in timeline", given, length);
    size_t count = 0;
    for (blw_track track = 0; track < blw_timeline_track_count(keys); track++) {
        const blw_track bound = blw_timeline_find_track(source->timeline, blw_timeline_track_info(keys, track).name);
        if (bound == BLW_NONE || !blw_timeline_is_keyed(keys, 0, track)) {
            continue;
        }
        for (uint32_t channel = bindings->first_channel[bound]; channel != BLW_NONE;
             channel = bindings->next_channel[channel]) {
            BLWI_TRY(check_binding(keys, channel, track, error));
            BLWI_ASSERT(count < (size_t)source->skeleton->joint_count * BLWI_JOINT_PARTS);
            bindings->loaded_tracks[channel] = track;
            bindings->loaded_keyed[count++] = channel;
        }
    }
    qsort(bindings->loaded_keyed, count, sizeof(uint32_t), blwi_compare_u32);
    *source = (blwi_clip_source){source->skeleton, keys, 0, bindings->loaded_tracks, bindings->loaded_keyed, count};
    return BLW_OK;
}

blw_result blwi_bindings_open_clip(blwi_bindings* bindings, const blw_pose_clips_desc* desc, blw_clip clip,
                                   blwi_clip_source* source, blw_error* error) {
    const size_t* first = bindings->first_keyed + clip;
    *source = (blwi_clip_source){desc->skeleton,     desc->timeline, clip, bindings->tracks, bindings->keyed + first[0],
                                 first[1] - first[0]};
    if (desc->load_clip == NULL) {
        return BLW_OK;
    }

    /* The host's function always gets an error to fill, and one that says something if it does not. */
    blw_error reported;
    blwi_error_set(&reported, BLW_OK, "load_clip failed for clip %u", clip);
    const blw_timeline* keys = NULL;
    const blw_result result = desc->load_clip(clip, &keys, desc->user, &reported);
    if (result != BLW_OK) {
        return BLWI_FAIL(error, result, "%s", reported.message);
    }
    BLWI_TRY_IN(keys != NULL ? bind_loaded(bindings, keys, source, error) : BLW_OK, error, "load_clip, for clip %u",
                clip);
    return BLW_OK;
}

void blwi_bindings_free(const blw_context* context, blwi_bindings* bindings) {
    blwi_release(context, bindings->tracks);
    blwi_release(context, bindings->keyed);
    blwi_release(context, bindings->first_keyed);
    blwi_release(context, bindings->first_channel);
    blwi_release(context, bindings->next_channel);
    blwi_release(context, bindings->loaded_tracks);
    blwi_release(context, bindings->loaded_keyed);
}
