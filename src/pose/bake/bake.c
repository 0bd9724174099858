/* Bakes a timeline's clips into packs. Only the tracks of one pack must share their frame times, so tracks with
 * unrelated keys cost at most eight times their own. */
#include "core/error.h"
#include "pose/bake/bindings.h"
#include "pose/bake/tables.h"
#include "pose/skeleton.h"

#include <string.h>

/* Keeps every offset within 31 bits, and every size within a 32-bit size_t. */
static const size_t byte_limit = (size_t)1 << 31;

typedef struct planned_pack {
    blwi_channel_pack pack;
    blwi_channels channels;
} planned_pack;

typedef struct baker {
    const blw_skeleton* skeleton;
    const blw_timeline* timeline;
    blwi_bindings bindings;
    blwi_fit_space fit_space;
    blwi_table_draft tables;

    /* Of the clip in hand: its pose where no pack moves it, how many packs of each group have every joint, and the
     * packs. */
    blw_joint_group* constants;
    uint8_t* full_packs;
    BLWI_ARRAY(planned_pack) plan;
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
static void hold(float* joint, size_t components, const blwi_track_summary* summary) {
    float rest[4];
    for (size_t c = 0; c < components; c++) {
        rest[c] = joint[c * BLWI_GROUP_JOINTS];
    }
    if (blwi_value_distance(rest, summary->first, components) > summary->tolerance / 2) {
        for (size_t c = 0; c < components; c++) {
            joint[c * BLWI_GROUP_JOINTS] = summary->first[c];
        }
    }
}

/* Puts one part of a group's joints into the constant pose if they do not move, and into a pack if they do. */
static blw_result plan_part(baker* bake, keyed_group keyed, size_t part_index) {
    const uint32_t group = keyed.group;
    const blwi_joint_part part = blwi_joint_part_at(part_index);
    blwi_channel_pack pack = {.group = group, .offset = (uint16_t)(part.plane * BLWI_GROUP_JOINTS)};
    memset(pack.expansion.source_of_slot, -1, sizeof pack.expansion.source_of_slot);
    blwi_channels channels = {.timeline = bake->timeline, .clip = keyed.clip, .components = part.components};
    for (size_t i = keyed.first; i < keyed.end; i++) {
        const uint32_t binding = bake->bindings.keyed[i];
        if (binding % BLWI_JOINT_PARTS != part_index) {
            continue;
        }
        const size_t joint = binding / BLWI_JOINT_PARTS % BLWI_GROUP_JOINTS;
        const blw_track track = bake->bindings.tracks[binding];
        const blwi_track_summary summary = blwi_channels_summarise(&channels, track);
        if (summary.is_constant) {
            hold((float*)&bake->constants[group] + pack.offset + joint, part.components, &summary);
            continue;
        }
        pack.expansion.source_of_slot[joint] = (int8_t)pack.channel_count;
        pack.expansion.slot_of_source[pack.channel_count++] = (uint8_t)joint;
        channels.tracks[channels.count] = track;
        channels.tolerances[channels.count++] = summary.tolerance;
    }
    if (channels.count == 0) {
        return BLW_OK;
    }
    if (channels.count == BLWI_GROUP_JOINTS) {
        bake->full_packs[group]++;
    }
    const blw_context* context = bake->tables.context;
    const bool is_planned = blwi_fit_space_offer_grid(context, &channels, &bake->fit_space) &&
                            BLWI_ARRAY_PUSH(context, &bake->plan, (planned_pack){pack, channels});
    return is_planned ? BLW_OK : BLW_ERROR_MEMORY;
}

static blw_result fit_planned_packs(baker* bake) {
    for (size_t i = 0; i < bake->plan.count; i++) {
        const planned_pack* planned = &bake->plan.items[i];
        const blwi_frames* frames = NULL;
        const size_t free_floats = blwi_tables_free_floats(&bake->tables);
        BLWI_TRY(blwi_frames_fit(bake->tables.context, &planned->channels, free_floats, &bake->fit_space, &frames));
        BLWI_TRY(blwi_tables_add_pack(&bake->tables, planned->pack, planned->channels.components, frames));
    }
    bake->plan.count = 0;
    bake->fit_space.grid.count = 0;
    return BLW_OK;
}

/* Part by part, so that packs of one form come together. */
static blw_result bake_clip(baker* bake, blw_clip clip) {
    const keyed_group first = group_at(bake, clip, bake->bindings.first_keyed[clip]);
    for (keyed_group at = first; at.first < at.end; at = group_at(bake, clip, at.end)) {
        bake->constants[at.group] = bake->skeleton->rest[at.group];
        bake->full_packs[at.group] = 0;
    }
    for (size_t part = 0; part < BLWI_JOINT_PARTS; part++) {
        for (keyed_group at = first; at.first < at.end; at = group_at(bake, clip, at.end)) {
            BLWI_TRY(plan_part(bake, at, part));
        }
    }
    BLWI_TRY(fit_planned_packs(bake));
    for (keyed_group at = first; at.first < at.end; at = group_at(bake, clip, at.end)) {
        const bool is_covered = bake->full_packs[at.group] == BLWI_JOINT_PARTS;
        BLWI_TRY(blwi_tables_add_base(&bake->tables, at.group, is_covered ? NULL : &bake->constants[at.group]));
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
    bake->constants = blwi_allocate(context, bake->skeleton->group_count, sizeof(blw_joint_group));
    bake->full_packs = blwi_allocate(context, bake->skeleton->group_count, 1);
    if (bake->constants == NULL || bake->full_packs == NULL) {
        return BLWI_FAIL_MEMORY(error, "pose clips");
    }
    BLWI_TRY(blwi_bindings_make(context, desc, &bake->bindings, error));
    const blw_result result = bake_clips(bake, clips);
    if (result == BLW_ERROR_LIMIT) {
        return BLWI_FAIL(error, result, "the pose clips need more than %s, %zu bytes",
                         bake->tables.max_bytes == byte_limit ? "the limit" : "max_bytes", bake->tables.max_bytes);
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

    const size_t max_bytes = desc->max_bytes > 0 && desc->max_bytes < byte_limit ? desc->max_bytes : byte_limit;
    baker bake = {.skeleton = desc->skeleton,
                  .timeline = desc->timeline,
                  .tables = {.context = &resolved, .skeleton = desc->skeleton, .max_bytes = max_bytes}};
    const blw_result result = bind_and_bake(&bake, desc, clips, error);
    blwi_bindings_free(&resolved, &bake.bindings);
    blwi_release(&resolved, bake.constants);
    blwi_release(&resolved, bake.full_packs);
    BLWI_ARRAY_FREE(&resolved, &bake.plan);
    blwi_fit_space_free(&resolved, &bake.fit_space);
    blwi_tables_free(&bake.tables);
    return result;
}
