/* The pose about which a space's rotations are averaged. A joint that turns half way round from it changes sides, and
 * the average then jumps. So it is the rest pose, but for joints that a clip turns nearly that far. */
#include "core/error.h"
#include "core/layout.h"
#include "pose/blend_space/space.h"
#include "pose/clips.h"

#include <math.h>
#include <string.h>

enum {
    SAMPLES = 32 /* Steps through each clip. */
};

/* The cosine of half of 150 degrees. */
static const float safe_nearness = 0.2588f;

/* The candidates are the rest pose, and then each clip's first. */
typedef struct choice {
    size_t count;
    size_t group_count;
    blw_joint_group* candidates;
    float*
        nearness; /* For each joint of each candidate, the cosine of half the furthest that any clip turns from it. */
    blw_joint_group* sample;
} choice;

static void lay_out(choice* parts, blwi_layout* layout) {
    const uint64_t groups = (uint64_t)parts->count * parts->group_count;
    parts->candidates = blwi_layout_take(layout, groups, sizeof(blw_joint_group));
    parts->nearness = blwi_layout_take(layout, groups * BLW_GROUP_JOINTS, sizeof(float));
    parts->sample = blwi_layout_take(layout, parts->group_count, sizeof(blw_joint_group));
}

static void sample(const blw_pose_clips* clips, blw_clip clip, blw_time step, blw_joint_group* pose) {
    const blw_time elapsed = blw_pose_clips_length(clips, clip) * step / SAMPLES;
    (void)blw_pose_clips_sample(clips, &(blw_batch){.count = 1, .elapsed = &elapsed, .clip = clip}, pose, 0, NULL);
}

static float rotation_dot(const blw_joint_group* a, const blw_joint_group* b, size_t lane) {
    float dot = 0.0f;
    for (size_t c = 0; c < 4; c++) {
        dot += a->rotation[c][lane] * b->rotation[c][lane];
    }
    return dot;
}

static void measure(const choice* from) {
    for (size_t group = 0; group < from->count * from->group_count; group++) {
        for (size_t lane = 0; lane < BLW_GROUP_JOINTS; lane++) {
            const float dot =
                fabsf(rotation_dot(&from->candidates[group], &from->sample[group % from->group_count], lane));
            float* nearness = &from->nearness[group * BLW_GROUP_JOINTS + lane];
            *nearness = dot < *nearness ? dot : *nearness;
        }
    }
}

static void choose(const choice* from, size_t group, size_t lane, blw_joint_group* neutral) {
    const float* nearness = from->nearness + lane;
    size_t best = group;
    if (nearness[group * BLW_GROUP_JOINTS] < safe_nearness) {
        for (size_t other = group; other < from->count * from->group_count; other += from->group_count) {
            best = nearness[other * BLW_GROUP_JOINTS] > nearness[best * BLW_GROUP_JOINTS] ? other : best;
        }
    }

    /* On the rest pose's side, to agree with the crowd's other blend layers where it can. */
    const float sign = rotation_dot(&from->candidates[best], &from->candidates[group], lane) < 0.0f ? -1.0f : 1.0f;
    for (size_t c = 0; c < 4; c++) {
        neutral[group].rotation[c][lane] = sign * from->candidates[best].rotation[c][lane];
    }
}

blw_result blwi_blend_space_choose_neutral(blw_blend_space* space, size_t point_count, blw_error* error) {
    const blwi_pose_tables* tables = &space->clips->tables;
    choice from = {.count = point_count + 1, .group_count = tables->group_count};
    blwi_layout layout = {0};
    lay_out(&from, &layout);
    if (!blwi_layout_allocate(&layout, &space->context)) {
        return BLWI_FAIL_MEMORY(error, "a blend space's poses");
    }
    lay_out(&from, &layout);
    memcpy(from.candidates, tables->rest_pose, from.group_count * sizeof(blw_joint_group));
    memcpy(space->neutral, tables->rest_pose, from.group_count * sizeof(blw_joint_group));
    for (size_t point = 0; point < point_count; point++) {
        sample(space->clips, space->point_clips[point], 0, from.candidates + (point + 1) * from.group_count);
    }
    for (size_t i = 0; i < from.count * from.group_count * BLW_GROUP_JOINTS; i++) {
        from.nearness[i] = 1.0f;
    }
    for (size_t point = 0; point < point_count; point++) {
        for (blw_time step = 0; step <= SAMPLES; step++) {
            sample(space->clips, space->point_clips[point], step, from.sample);
            measure(&from);
        }
    }
    for (size_t joint = 0; joint < from.group_count * BLW_GROUP_JOINTS; joint++) {
        choose(&from, joint / BLW_GROUP_JOINTS, joint % BLW_GROUP_JOINTS, space->neutral);
    }
    blwi_release(&space->context, layout.block);
    return BLW_OK;
}
