/* Bakes a timeline's clips into strips. Only the tracks of one strip must share their frame times, so tracks with
 * unrelated keys cost at most eight times their own. */
#include "core/error.h"
#include "pose/bindings.h"
#include "pose/skeleton.h"
#include "pose/tables.h"

#include <string.h>

/* Keeps every offset within 31 bits, and every size within a 32-bit size_t. */
static const size_t most_bytes = (size_t)1 << 31;

typedef struct baker {
    const blw_skeleton* skeleton;
    const blw_timeline* timeline;
    blw_track* tracks;
    blwi_fit_space fit_space;
    blwi_table_draft tables;

    /* Of the clip in hand. */
    blw_joint_group* still;
    uint8_t* full_strips;
} baker;

/* Exporters key every joint, mostly with its rest value and some rounding noise. Such a joint keeps the rest pose. */
static void hold(float* joint, size_t components, const blwi_survey* survey) {
    float rest[4];
    for (size_t c = 0; c < components; c++) {
        rest[c] = joint[c * BLWI_GROUP_JOINTS];
    }
    if (blwi_value_distance(rest, survey->first, components) > survey->tolerance / 2) {
        for (size_t c = 0; c < components; c++) {
            joint[c * BLWI_GROUP_JOINTS] = survey->first[c];
        }
    }
}

/* Puts one part of a group's joints into the still pose if they do not move, and into a strip if they do. */
static blw_result bake_part(baker* bake, blw_clip clip, uint32_t group, size_t part_index) {
    const blwi_joint_part part = blwi_joint_part_at(part_index);
    blwi_strip strip = {.group = group, .offset = (uint16_t)(part.plane * BLWI_GROUP_JOINTS)};
    memset(strip.spread.channel_of_joint, -1, sizeof strip.spread.channel_of_joint);
    blwi_channels channels = {.timeline = bake->timeline, .clip = clip, .components = part.components};
    const size_t first = (size_t)group * BLWI_GROUP_JOINTS;
    for (size_t joint = 0; joint < BLWI_GROUP_JOINTS && first + joint < bake->skeleton->joint_count; joint++) {
        const blw_track track = bake->tracks[(first + joint) * BLWI_JOINT_PARTS + part_index];
        if (track == BLW_NONE || !blw_timeline_is_keyed(bake->timeline, clip, track)) {
            continue;
        }
        const blwi_survey survey = blwi_channels_survey(&channels, track);
        if (survey.is_still) {
            hold((float*)&bake->still[group] + strip.offset + joint, part.components, &survey);
            continue;
        }
        strip.spread.channel_of_joint[joint] = (int8_t)strip.channel_count;
        strip.spread.joint_of_channel[strip.channel_count++] = (uint8_t)joint;
        channels.tracks[channels.count] = track;
        channels.tolerances[channels.count++] = survey.tolerance;
    }
    if (channels.count == 0) {
        return BLW_OK;
    }
    if (channels.count == BLWI_GROUP_JOINTS) {
        bake->full_strips[group]++;
    }
    const blwi_frames* frames = NULL;
    const size_t free_floats = blwi_tables_free_floats(&bake->tables);
    BLWI_TRY(blwi_frames_fit(bake->tables.context, &channels, free_floats, &bake->fit_space, &frames));
    return blwi_tables_add_strip(&bake->tables, strip, part.components, frames);
}

/* One more than the timeline has, which keys nothing and stands for every unknown clip. */
static blw_result bake_clips(baker* bake, blw_pose_clips** clips) {
    const blw_skeleton* skeleton = bake->skeleton;
    BLWI_TRY(blwi_tables_begin(&bake->tables));
    for (blw_clip clip = 0; clip <= blw_timeline_clip_count(bake->timeline); clip++) {
        memcpy(bake->still, skeleton->rest, blw_skeleton_pose_size(skeleton));
        memset(bake->full_strips, 0, skeleton->group_count);
        for (size_t part = 0; part < BLWI_JOINT_PARTS; part++) {
            for (uint32_t group = 0; group < skeleton->group_count; group++) {
                BLWI_TRY(bake_part(bake, clip, group, part));
            }
        }
        BLWI_TRY(blwi_tables_add_clip(&bake->tables, bake->still, bake->full_strips));
    }
    return blwi_tables_finish(&bake->tables, blwi_timeline_clips(bake->timeline), clips);
}

static blw_result bind_and_bake(baker* bake, const blw_pose_clips_desc* desc, blw_pose_clips** clips,
                                blw_error* error) {
    const blw_context* context = bake->tables.context;
    bake->tracks = blwi_allocate(context, bake->skeleton->joint_count, BLWI_JOINT_PARTS * sizeof(blw_track));
    bake->still = blwi_allocate(context, bake->skeleton->group_count, sizeof(blw_joint_group));
    bake->full_strips = blwi_allocate(context, bake->skeleton->group_count, 1);
    if (bake->tracks == NULL || bake->still == NULL || bake->full_strips == NULL) {
        return BLWI_FAIL_MEMORY(error, "pose clips");
    }
    BLWI_TRY(blwi_bind_tracks(context, desc, bake->tracks, error));
    const blw_result result = bake_clips(bake, clips);
    if (result == BLW_ERROR_LIMIT) {
        return BLWI_FAIL(error, result, "the pose clips need more than %s, %zu bytes",
                         bake->tables.max_bytes == most_bytes ? "the limit" : "max_bytes", bake->tables.max_bytes);
    }
    return result == BLW_OK ? BLW_OK : BLWI_FAIL_MEMORY(error, "pose clips");
}

blw_result blw_pose_clips_create(const blw_context* context, const blw_pose_clips_desc* desc, blw_pose_clips** clips,
                                 blw_error* error) {
    BLWI_REQUIRE(clips != NULL, error, "clips is NULL");
    *clips = NULL;
    blw_context resolved;
    BLWI_TRY(blwi_context_resolve(context, &resolved, error));
    BLWI_REQUIRE(desc != NULL, error, "desc is NULL");
    BLWI_REQUIRE(desc->skeleton != NULL, error, "skeleton is NULL");
    BLWI_REQUIRE(desc->timeline != NULL, error, "timeline is NULL");

    const size_t max_bytes = desc->max_bytes > 0 && desc->max_bytes < most_bytes ? desc->max_bytes : most_bytes;
    baker bake = {.skeleton = desc->skeleton,
                  .timeline = desc->timeline,
                  .tables = {.context = &resolved, .skeleton = desc->skeleton, .max_bytes = max_bytes}};
    const blw_result result = bind_and_bake(&bake, desc, clips, error);
    blwi_release(&resolved, bake.tracks);
    blwi_release(&resolved, bake.still);
    blwi_release(&resolved, bake.full_strips);
    blwi_fit_space_free(&resolved, &bake.fit_space);
    blwi_tables_free(&bake.tables);
    return result;
}
