/* Bakes a timeline's clips into strips. Only the tracks of one strip must share their frame times, so tracks with
 * unrelated keys cost at most eight times their own. */
#include "core/error.h"
#include "pose/bake/bindings.h"
#include "pose/bake/tables.h"
#include "pose/skeleton.h"

#include <string.h>

/* Keeps every offset within 31 bits, and every size within a 32-bit size_t. */
static const size_t most_bytes = (size_t)1 << 31;

typedef struct planned_strip {
    blwi_strip strip;
    blwi_channels channels;
} planned_strip;

typedef struct baker {
    const blw_skeleton* skeleton;
    const blw_timeline* timeline;
    blwi_bindings bindings;
    blwi_fit_space fit_space;
    blwi_table_draft tables;

    /* Of the clip in hand: its pose where no strip moves it, how many strips of each group have every joint, and the
     * strips. */
    blw_joint_group* still;
    uint8_t* full_strips;
    BLWI_ARRAY(planned_strip) plan;
} baker;

/* The bindings of one group that one clip keys. */
typedef struct keyed_group {
    blw_clip clip;
    uint32_t group;
    size_t first; /* In the bindings' `keyed`. */
    size_t end;
} keyed_group;

/* The group whose bindings begin at `first`. Past the clip's last, it has none. */
static keyed_group group_at(const baker* bake, blw_clip clip, size_t first) {
    const uint32_t per_group = BLWI_JOINT_PARTS * BLWI_GROUP_JOINTS;
    const uint32_t* keyed = bake->bindings.keyed;
    const size_t last = bake->bindings.first_keyed[clip + 1];
    keyed_group found = {clip, first < last ? keyed[first] / per_group : 0, first, first};
    while (found.end < last && keyed[found.end] / per_group == found.group) {
        found.end++;
    }
    return found;
}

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
static blw_result plan_part(baker* bake, keyed_group keyed, size_t part_index) {
    const uint32_t group = keyed.group;
    const blwi_joint_part part = blwi_joint_part_at(part_index);
    blwi_strip strip = {.group = group, .offset = (uint16_t)(part.plane * BLWI_GROUP_JOINTS)};
    memset(strip.spread.source_of_slot, -1, sizeof strip.spread.source_of_slot);
    blwi_channels channels = {.timeline = bake->timeline, .clip = keyed.clip, .components = part.components};
    for (size_t i = keyed.first; i < keyed.end; i++) {
        const uint32_t binding = bake->bindings.keyed[i];
        if (binding % BLWI_JOINT_PARTS != part_index) {
            continue;
        }
        const size_t joint = binding / BLWI_JOINT_PARTS % BLWI_GROUP_JOINTS;
        const blw_track track = bake->bindings.tracks[binding];
        const blwi_survey survey = blwi_channels_survey(&channels, track);
        if (survey.is_still) {
            hold((float*)&bake->still[group] + strip.offset + joint, part.components, &survey);
            continue;
        }
        strip.spread.source_of_slot[joint] = (int8_t)strip.channel_count;
        strip.spread.slot_of_source[strip.channel_count++] = (uint8_t)joint;
        channels.tracks[channels.count] = track;
        channels.tolerances[channels.count++] = survey.tolerance;
    }
    if (channels.count == 0) {
        return BLW_OK;
    }
    if (channels.count == BLWI_GROUP_JOINTS) {
        bake->full_strips[group]++;
    }
    const blw_context* context = bake->tables.context;
    const bool is_planned = blwi_fit_space_offer_grid(context, &channels, &bake->fit_space) &&
                            BLWI_ARRAY_PUSH(context, &bake->plan, (planned_strip){strip, channels});
    return is_planned ? BLW_OK : BLW_ERROR_MEMORY;
}

static blw_result fit_planned_strips(baker* bake) {
    for (size_t i = 0; i < bake->plan.count; i++) {
        const planned_strip* planned = &bake->plan.items[i];
        const blwi_frames* frames = NULL;
        const size_t free_floats = blwi_tables_free_floats(&bake->tables);
        BLWI_TRY(blwi_frames_fit(bake->tables.context, &planned->channels, free_floats, &bake->fit_space, &frames));
        BLWI_TRY(blwi_tables_add_strip(&bake->tables, planned->strip, planned->channels.components, frames));
    }
    bake->plan.count = 0;
    bake->fit_space.grid.count = 0;
    return BLW_OK;
}

/* Part by part, so that strips of one form come together. */
static blw_result bake_clip(baker* bake, blw_clip clip) {
    const keyed_group first = group_at(bake, clip, bake->bindings.first_keyed[clip]);
    for (keyed_group at = first; at.first < at.end; at = group_at(bake, clip, at.end)) {
        bake->still[at.group] = bake->skeleton->rest[at.group];
        bake->full_strips[at.group] = 0;
    }
    for (size_t part = 0; part < BLWI_JOINT_PARTS; part++) {
        for (keyed_group at = first; at.first < at.end; at = group_at(bake, clip, at.end)) {
            BLWI_TRY(plan_part(bake, at, part));
        }
    }
    BLWI_TRY(fit_planned_strips(bake));
    for (keyed_group at = first; at.first < at.end; at = group_at(bake, clip, at.end)) {
        const bool is_covered = bake->full_strips[at.group] == BLWI_JOINT_PARTS;
        BLWI_TRY(blwi_tables_add_base(&bake->tables, at.group, is_covered ? NULL : &bake->still[at.group]));
    }
    return blwi_tables_end_clip(&bake->tables);
}

/* One more than the timeline has, which keys nothing and stands for every unknown clip. */
static blw_result bake_clips(baker* bake, blw_pose_clips** clips) {
    BLWI_TRY(blwi_tables_begin(&bake->tables));
    for (blw_clip clip = 0; clip <= blw_timeline_clip_count(bake->timeline); clip++) {
        BLWI_TRY(bake_clip(bake, clip));
    }
    return blwi_tables_finish(&bake->tables, blwi_timeline_clips(bake->timeline), clips);
}

static blw_result bind_and_bake(baker* bake, const blw_pose_clips_desc* desc, blw_pose_clips** clips,
                                blw_error* error) {
    const blw_context* context = bake->tables.context;
    bake->still = blwi_allocate(context, bake->skeleton->group_count, sizeof(blw_joint_group));
    bake->full_strips = blwi_allocate(context, bake->skeleton->group_count, 1);
    if (bake->still == NULL || bake->full_strips == NULL) {
        return BLWI_FAIL_MEMORY(error, "pose clips");
    }
    BLWI_TRY(blwi_bindings_make(context, desc, &bake->bindings, error));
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
    blwi_bindings_free(&resolved, &bake.bindings);
    blwi_release(&resolved, bake.still);
    blwi_release(&resolved, bake.full_strips);
    BLWI_ARRAY_FREE(&resolved, &bake.plan);
    blwi_fit_space_free(&resolved, &bake.fit_space);
    blwi_tables_free(&bake.tables);
    return result;
}
