/* Bakes a timeline's clips into strips. Frame times are shared within a strip only, so tracks with unrelated keys
 * cost at most eight times their own. */
#include "core/error.h"
#include "pose/bindings.h"
#include "pose/clips.h"
#include "pose/fit.h"
#include "pose/skeleton.h"

#include <string.h>

enum {
    RECENT_RULERS = 8 /* How far back a strip looks for a ruler to share. */
};

/* Keeps every offset within 32 bits, and every size within a 32-bit size_t. */
static const size_t most_bytes = (size_t)1 << 31;

typedef struct baker {
    const blw_context* context;
    const blw_skeleton* skeleton;
    const blw_timeline* timeline;
    size_t max_bytes;
    size_t clip_count; /* With the one for unknown clips. */
    blw_track* tracks;
    blwi_pose_clip* clips;
    BLWI_ARRAY(blwi_strip) strips;
    BLWI_ARRAY(blwi_strip) moving; /* The present clip's, which go after its still ones. */
    BLWI_ARRAY(blwi_ruler) rulers;
    blwi_times marks;
    BLWI_ARRAY(float) keys;
    blwi_fit_space fit_space;
} baker;

static size_t aligned(size_t bytes) {
    return (bytes + BLWI_ALIGNMENT - 1) / BLWI_ALIGNMENT * BLWI_ALIGNMENT;
}

/* What the clips would take if they were finished now. */
static size_t baked_bytes(const baker* bake) {
    return aligned(sizeof(blw_pose_clips)) + aligned(bake->clip_count * sizeof(blwi_span)) +
           aligned(bake->clip_count * sizeof(blwi_pose_clip)) + aligned(blw_skeleton_pose_size(bake->skeleton)) +
           aligned((bake->strips.count + bake->moving.count) * sizeof(blwi_strip)) +
           aligned(bake->rulers.count * sizeof(blwi_ruler)) + aligned(bake->marks.count * sizeof(uint32_t)) +
           aligned((bake->keys.count + BLWI_KEY_PADDING) * sizeof(float));
}

static blw_result check_size(const baker* bake) {
    return baked_bytes(bake) <= bake->max_bytes ? BLW_OK : BLW_ERROR_LIMIT;
}

static uint32_t find_ruler(const baker* bake, const uint32_t* times, size_t count) {
    for (size_t back = 1; back <= RECENT_RULERS && back <= bake->rulers.count; back++) {
        const blwi_ruler* ruler = &bake->rulers.items[bake->rulers.count - back];
        if (ruler->cells - ruler->times == count + 1 &&
            memcmp(bake->marks.items + ruler->times, times, count * sizeof *times) == 0) {
            return (uint32_t)(bake->rulers.count - back);
        }
    }
    return BLW_NONE;
}

/* With up to two cells a frame, even frames are never more than one step from their cell's. */
static blw_result add_ruler(baker* bake, const uint32_t* times, size_t count) {
    blwi_ruler ruler = {.times = (uint32_t)bake->marks.count,
                        .cells = (uint32_t)(bake->marks.count + count + 1),
                        .last_time = times[count - 1]};
    while (ruler.last_time >> ruler.shift >= 2 * count) {
        ruler.shift++;
    }
    const size_t cell_count = (size_t)(ruler.last_time >> ruler.shift) + 2;
    if (!BLWI_ARRAY_RESERVE(bake->context, &bake->marks, count + 1 + cell_count) ||
        !BLWI_ARRAY_PUSH(bake->context, &bake->rulers, ruler)) {
        return BLW_ERROR_MEMORY;
    }
    uint32_t* marks = bake->marks.items;
    memcpy(marks + ruler.times, times, count * sizeof *times);
    marks[ruler.times + count] = INT32_MAX;
    uint32_t frame = 0;
    for (size_t cell = 0; cell < cell_count; cell++) {
        while (frame + 1 < count && times[frame + 1] <= (uint64_t)cell << ruler.shift) {
            frame++;
        }
        marks[ruler.cells + cell] = frame;
    }
    bake->marks.count += count + 1 + cell_count;
    return BLW_OK;
}

/* A full strip's keys are aligned, so that no load straddles two cache lines. */
static blw_result add_keys(baker* bake, blwi_strip* strip, const float* keys, size_t count) {
    if (!BLWI_ARRAY_RESERVE(bake->context, &bake->keys, count + BLWI_GROUP_JOINTS)) {
        return BLW_ERROR_MEMORY;
    }
    while (strip->channel_count == BLWI_GROUP_JOINTS && bake->keys.count % BLWI_GROUP_JOINTS != 0) {
        bake->keys.items[bake->keys.count++] = 0.0f;
    }
    strip->keys = (uint32_t)bake->keys.count;
    memcpy(bake->keys.items + bake->keys.count, keys, count * sizeof *keys);
    bake->keys.count += count;
    return BLW_OK;
}

static blw_result add_still_strip(baker* bake, blwi_strip strip, const blwi_survey* surveys, size_t components) {
    float keys[4 * BLWI_GROUP_JOINTS];
    for (size_t i = 0; i < strip.channel_count; i++) {
        for (size_t c = 0; c < components; c++) {
            keys[c * strip.channel_count + i] = surveys[strip.spread.joint_of_channel[i]].first[c];
        }
    }
    strip.form = components == 4 ? BLWI_STILL_ROTATIONS : BLWI_STILL_VECTORS;
    BLWI_TRY(add_keys(bake, &strip, keys, components * strip.channel_count));
    return BLWI_ARRAY_PUSH(bake->context, &bake->strips, strip) ? check_size(bake) : BLW_ERROR_MEMORY;
}

static blw_result add_moving_strip(baker* bake, blwi_strip strip, const blwi_channels* channels) {
    const blwi_frames* frames = NULL;
    const size_t free_floats = (bake->max_bytes - baked_bytes(bake) + BLWI_ALIGNMENT) / sizeof(float);
    BLWI_TRY(blwi_frames_fit(bake->context, channels, free_floats, &bake->fit_space, &frames));
    if (channels->components == 4) {
        strip.form = frames->is_curved ? BLWI_CURVED_ROTATIONS : BLWI_STRAIGHT_ROTATIONS;
    } else {
        strip.form = frames->is_curved ? BLWI_CURVED_VECTORS : BLWI_STRAIGHT_VECTORS;
    }
    strip.ruler = find_ruler(bake, frames->times.items, frames->times.count);
    if (strip.ruler == BLW_NONE) {
        strip.ruler = (uint32_t)bake->rulers.count;
        BLWI_TRY(add_ruler(bake, frames->times.items, frames->times.count));
    }
    BLWI_TRY(add_keys(bake, &strip, frames->keys.items, frames->keys.count));
    return BLWI_ARRAY_PUSH(bake->context, &bake->moving, strip) ? check_size(bake) : BLW_ERROR_MEMORY;
}

static blwi_strip empty_strip(uint32_t group, blwi_joint_part part) {
    blwi_strip strip = {.ruler = UINT32_MAX, .group = group, .plane = (uint8_t)part.plane};
    memset(strip.spread.channel_of_joint, -1, sizeof strip.spread.channel_of_joint);
    return strip;
}

static void add_channel(blwi_strip* strip, size_t joint) {
    strip->spread.channel_of_joint[joint] = (int8_t)strip->channel_count;
    strip->spread.joint_of_channel[strip->channel_count++] = (uint8_t)joint;
}

/* Exporters key every joint, mostly with its rest value and some rounding noise. */
static bool is_at_rest(const baker* bake, uint32_t group, blwi_joint_part part, size_t joint, blwi_survey survey) {
    const float* planes = (const float*)&bake->skeleton->rest[group] + part.plane * BLWI_GROUP_JOINTS;
    float rest[4];
    for (size_t c = 0; c < part.components; c++) {
        rest[c] = planes[c * BLWI_GROUP_JOINTS + joint];
    }
    return blwi_value_distance(rest, survey.first, part.components) <= survey.tolerance / 2;
}

/* Sorts one part of a group's joints into those at rest, those held elsewhere, and those that move. */
static blw_result bake_part(baker* bake, blw_clip clip, uint32_t group, size_t part_index) {
    const blwi_joint_part part = blwi_joint_part_at(part_index);
    blwi_strip still = empty_strip(group, part);
    blwi_strip moving = still;
    blwi_channels channels = {.timeline = bake->timeline, .clip = clip, .components = part.components};
    blwi_survey surveys[BLWI_GROUP_JOINTS];
    const size_t first = (size_t)group * BLWI_GROUP_JOINTS;
    for (size_t joint = 0; joint < BLWI_GROUP_JOINTS && first + joint < bake->skeleton->joint_count; joint++) {
        const blw_track track = bake->tracks[(first + joint) * BLWI_JOINT_PARTS + part_index];
        if (track == BLW_NONE || !blw_timeline_is_keyed(bake->timeline, clip, track)) {
            continue;
        }
        surveys[joint] = blwi_channels_survey(&channels, track);
        if (!surveys[joint].is_still) {
            add_channel(&moving, joint);
            channels.tracks[channels.count] = track;
            channels.tolerances[channels.count++] = surveys[joint].tolerance;
        } else if (!is_at_rest(bake, group, part, joint, surveys[joint])) {
            add_channel(&still, joint);
        }
    }
    if (still.channel_count > 0) {
        BLWI_TRY(add_still_strip(bake, still, surveys, part.components));
    }
    return moving.channel_count > 0 ? add_moving_strip(bake, moving, &channels) : BLW_OK;
}

static blw_result bake_clip(baker* bake, blw_clip clip) {
    const size_t first = bake->strips.count;
    for (size_t part = 0; part < BLWI_JOINT_PARTS; part++) {
        for (uint32_t group = 0; group < bake->skeleton->group_count; group++) {
            BLWI_TRY(bake_part(bake, clip, group, part));
        }
    }
    for (size_t i = 0; i < bake->moving.count; i++) {
        if (!BLWI_ARRAY_PUSH(bake->context, &bake->strips, bake->moving.items[i])) {
            return BLW_ERROR_MEMORY;
        }
    }
    bake->moving.count = 0;
    size_t full_strips = 0;
    for (size_t i = first; i < bake->strips.count; i++) {
        full_strips += bake->strips.items[i].channel_count == BLWI_GROUP_JOINTS;
    }
    bake->clips[clip] = (blwi_pose_clip){(uint32_t)first, (uint32_t)(bake->strips.count - first),
                                         full_strips == (size_t)bake->skeleton->group_count * BLWI_JOINT_PARTS};
    return BLW_OK;
}

/* Copies a table to the cursor, and moves that past it. */
static const void* place(char** cursor, const void* table, size_t bytes) {
    const void* placed = *cursor;
    if (bytes > 0) {
        memcpy(*cursor, table, bytes);
    }
    *cursor += aligned(bytes);
    return placed;
}

static blw_result finish(const baker* bake, blw_pose_clips** clips) {
    const size_t bytes = baked_bytes(bake);
    blw_pose_clips* made = blwi_allocate(bake->context, 1, bytes);
    if (made == NULL) {
        return BLW_ERROR_MEMORY;
    }
    *made = (blw_pose_clips){.context = *bake->context,
                             .skeleton_identity = bake->skeleton->identity,
                             .group_count = bake->skeleton->group_count,
                             .bytes = bytes,
                             .lengths = *blwi_timeline_clips(bake->timeline)};
    made->lengths.kernels = blwi_wrap_kernels_for(blwi_context_tier(bake->context));
    char* cursor = (char*)made + aligned(sizeof *made);
    made->lengths.spans = place(&cursor, made->lengths.spans, bake->clip_count * sizeof(blwi_span));
    made->tables.clips = place(&cursor, bake->clips, bake->clip_count * sizeof(blwi_pose_clip));
    made->tables.rest = place(&cursor, bake->skeleton->rest, blw_skeleton_pose_size(bake->skeleton));
    made->tables.strips = place(&cursor, bake->strips.items, bake->strips.count * sizeof(blwi_strip));
    made->tables.rulers = place(&cursor, bake->rulers.items, bake->rulers.count * sizeof(blwi_ruler));
    made->tables.marks = place(&cursor, bake->marks.items, bake->marks.count * sizeof(uint32_t));
    made->tables.keys = place(&cursor, bake->keys.items, bake->keys.count * sizeof(float));
    *clips = made;
    return BLW_OK;
}

static blw_result bake_all(baker* bake, const blw_pose_clips_desc* desc, blw_pose_clips** clips, blw_error* error) {
    bake->tracks = blwi_allocate(bake->context, bake->skeleton->joint_count, BLWI_JOINT_PARTS * sizeof(blw_track));
    bake->clips = blwi_allocate(bake->context, bake->clip_count, sizeof(blwi_pose_clip));
    if (bake->tracks == NULL || bake->clips == NULL) {
        return BLWI_FAIL_MEMORY(error, "pose clips");
    }
    BLWI_TRY(blwi_bind_tracks(bake->context, desc, bake->tracks, error));
    blw_result result = check_size(bake);
    for (blw_clip clip = 0; result == BLW_OK && clip + 1 < bake->clip_count; clip++) {
        result = bake_clip(bake, clip);
    }
    result = result == BLW_OK ? finish(bake, clips) : result;
    if (result == BLW_ERROR_LIMIT) {
        return BLWI_FAIL(error, result, "the pose clips need more than %s, %zu bytes",
                         bake->max_bytes == most_bytes ? "the limit" : "max_bytes", bake->max_bytes);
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

    baker bake = {.context = &resolved,
                  .skeleton = desc->skeleton,
                  .timeline = desc->timeline,
                  .max_bytes = desc->max_bytes > 0 && desc->max_bytes < most_bytes ? desc->max_bytes : most_bytes,
                  .clip_count = (size_t)blw_timeline_clip_count(desc->timeline) + 1};
    const blw_result result = bake_all(&bake, desc, clips, error);
    blwi_release(&resolved, bake.tracks);
    blwi_release(&resolved, bake.clips);
    BLWI_ARRAY_FREE(&resolved, &bake.strips);
    BLWI_ARRAY_FREE(&resolved, &bake.moving);
    BLWI_ARRAY_FREE(&resolved, &bake.rulers);
    BLWI_ARRAY_FREE(&resolved, &bake.marks);
    BLWI_ARRAY_FREE(&resolved, &bake.keys);
    blwi_fit_space_free(&resolved, &bake.fit_space);
    return result;
}
