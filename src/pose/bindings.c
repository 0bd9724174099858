#include "pose/bindings.h"

#include "core/error.h"
#include "pose/skeleton.h"

#include <string.h>

blwi_joint_part blwi_joint_part_at(size_t index) {
    const blwi_joint_part parts[BLWI_JOINT_PARTS] = {{"translation", BLW_TYPE_VEC3, BLWI_TRANSLATION_PLANE, 3},
                                                     {"rotation", BLW_TYPE_QUAT, BLWI_ROTATION_PLANE, 4},
                                                     {"scale", BLW_TYPE_VEC3, BLWI_SCALE_PLANE, 3}};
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

blw_result blwi_bind_tracks(const blw_context* context, const blw_pose_clips_desc* desc, blw_track* tracks,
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
