#include "pose/bake/bindings.h"

#include "core/assert.h"
#include "core/error.h"
#include "pose/skeleton.h"
#include "timeline/inspect.h"

#include <string.h>

blwi_joint_part blwi_joint_part_at(size_t index) {
    const blwi_joint_part parts[BLWI_JOINT_PARTS] = {{"translation", BLW_TYPE_VEC3, BLWI_TRANSLATION_PLANE, 3},
                                                     {"rotation", BLW_TYPE_QUAT, BLWI_ROTATION_PLANE, 4},
                                                     {"scale", BLW_TYPE_VEC3, BLWI_SCALE_PLANE, 3}};
    BLWI_ASSERT(index < BLWI_JOINT_PARTS);
    return parts[index];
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
        const char* part = blwi_joint_part_at(i % BLWI_JOINT_PARTS).name;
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

static blw_result check_binding(const blw_timeline* timeline, size_t joint, blwi_joint_part part, blw_track track,
                                blw_error* error) {
    if (track == BLW_NONE) {
        return BLW_OK;
    }
    const blw_track_info info = blw_timeline_track_info(timeline, track);
    BLWI_REQUIRE(info.name != NULL, error, "tracks[%zu].%s is %u, which is out of range: the timeline has %u tracks",
                 joint, part.name, track, blw_timeline_track_count(timeline));
    BLWI_REQUIRE(info.type == part.type, error, "joint %zu's %s needs a %s track, which \"%s\" is not", joint,
                 part.name, part.type == BLW_TYPE_QUAT ? "quaternion" : "vec3", info.name);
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
        const blwi_joint_part part = blwi_joint_part_at(i % BLWI_JOINT_PARTS);
        BLWI_TRY(check_binding(desc->timeline, i / BLWI_JOINT_PARTS, part, tracks[i], error));
    }
    return BLW_OK;
}

/* Lists each binding under the clips that key it, at `next[clip]`, which it advances. With no `keyed` it only counts.
 * Asking every clip about every joint would take minutes where each of many nodes has a clip of its own. */
static void list_by_clip(const blw_pose_clips_desc* desc, const blw_track* tracks, size_t* next, uint32_t* keyed) {
    const blw_timeline* timeline = desc->timeline;
    for (uint32_t binding = 0; binding < desc->skeleton->joint_count * BLWI_JOINT_PARTS; binding++) {
        if (tracks[binding] == BLW_NONE) {
            continue;
        }
        const blwi_clip_list candidates = blwi_timeline_candidate_clips(timeline, tracks[binding]);
        for (uint32_t i = 0; i < candidates.count; i++) {
            const blw_clip clip = candidates.clips != NULL ? candidates.clips[i] : i;
            if (!blw_timeline_is_keyed(timeline, clip, tracks[binding])) {
                continue;
            }
            if (keyed != NULL) {
                keyed[next[clip]] = binding;
            }
            next[clip]++;
        }
    }
}

blw_result blwi_bindings_make(const blw_context* context, const blw_pose_clips_desc* desc, blwi_bindings* bindings,
                              blw_error* error) {
    const size_t clip_count = blw_timeline_clip_count(desc->timeline);
    bindings->tracks = blwi_allocate(context, desc->skeleton->joint_count, sizeof(blw_joint_tracks));
    bindings->first_keyed = blwi_allocate(context, clip_count + 2, sizeof(size_t));
    if (bindings->tracks == NULL || bindings->first_keyed == NULL) {
        return BLWI_FAIL_MEMORY(error, "the joints' tracks");
    }
    BLWI_TRY(bind_tracks(context, desc, bindings->tracks, error));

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

void blwi_bindings_free(const blw_context* context, blwi_bindings* bindings) {
    blwi_release(context, bindings->tracks);
    blwi_release(context, bindings->keyed);
    blwi_release(context, bindings->first_keyed);
}
