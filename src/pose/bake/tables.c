#include "pose/bake/tables.h"

#include "core/error.h"
#include "pose/skeleton.h"

#include <string.h>

enum {
    RECENT_RULERS = 8 /* How far back a strip looks for a ruler to share. */
};

static uint64_t aligned(uint64_t count, size_t size) {
    return (count * size + BLWI_ALIGNMENT - 1) / BLWI_ALIGNMENT * BLWI_ALIGNMENT;
}

/* What the clips would take if they were finished now. */
static uint64_t baked_bytes(const blwi_table_draft* draft) {
    return aligned(1, sizeof(blw_pose_clips)) + aligned(draft->clips.count, sizeof(blwi_span)) +
           aligned(draft->clips.count, sizeof(blwi_pose_clip)) + aligned(draft->runs.count, sizeof(blwi_run)) +
           aligned(draft->strips.count, sizeof(blwi_strip)) + aligned(draft->rulers.count, sizeof(blwi_ruler)) +
           aligned(draft->marks.count, sizeof(uint32_t)) + aligned(draft->bases.count, sizeof(blwi_base)) +
           aligned((uint64_t)draft->keys.count + draft->open_keys.count + draft->padding, sizeof(float));
}

static blw_result check_size(const blwi_table_draft* draft) {
    return baked_bytes(draft) <= draft->max_bytes ? BLW_OK : BLW_ERROR_LIMIT;
}

size_t blwi_tables_free_floats(const blwi_table_draft* draft) {
    return (size_t)((draft->max_bytes - baked_bytes(draft) + BLWI_ALIGNMENT) / sizeof(float));
}

/* Appends room for keys, aligned so that a whole plane straddles no cache line. NULL if memory ran out. */
static float* add_keys(blwi_table_draft* draft, size_t count, uint32_t* offset) {
    if (!BLWI_ARRAY_RESERVE(draft->context, &draft->keys, count + BLWI_GROUP_JOINTS)) {
        return NULL;
    }
    while (draft->keys.count % BLWI_GROUP_JOINTS != 0) {
        draft->keys.items[draft->keys.count++] = 0.0f;
    }
    *offset = (uint32_t)draft->keys.count;
    draft->keys.count += count;
    return draft->keys.items + *offset;
}

blw_result blwi_tables_begin(blwi_table_draft* draft) {
    uint32_t offset = 0;
    float* rest = add_keys(draft, (size_t)draft->skeleton->group_count * BLWI_GROUP_FLOATS, &offset);
    if (rest == NULL) {
        return BLW_ERROR_MEMORY;
    }
    memcpy(rest, draft->skeleton->rest, blw_skeleton_pose_size(draft->skeleton));
    return check_size(draft);
}

static size_t frame_count(const blwi_ruler* ruler) {
    return ruler->cells - ruler->times - 1;
}

static uint32_t find_ruler(const blwi_table_draft* draft, const blwi_times* times) {
    for (size_t back = 1; back <= RECENT_RULERS && back <= draft->rulers.count; back++) {
        const blwi_ruler* ruler = &draft->rulers.items[draft->rulers.count - back];
        if (frame_count(ruler) == times->count &&
            memcmp(draft->marks.items + ruler->times, times->items, times->count * sizeof(uint32_t)) == 0) {
            return (uint32_t)(draft->rulers.count - back);
        }
    }
    return BLW_NONE;
}

/* With up to two cells a frame, even frames are never more than one step from their cell's. */
static blw_result add_ruler(blwi_table_draft* draft, const uint32_t* times, size_t count) {
    blwi_ruler ruler = {.times = (uint32_t)draft->marks.count,
                        .cells = (uint32_t)(draft->marks.count + count + 1),
                        .last_time = times[count - 1]};
    while (ruler.last_time >> ruler.shift >= 2 * count) {
        ruler.shift++;
    }
    const size_t cell_count = (size_t)(ruler.last_time >> ruler.shift) + 2;
    if (!BLWI_ARRAY_RESERVE(draft->context, &draft->marks, count + 1 + cell_count) ||
        !BLWI_ARRAY_PUSH(draft->context, &draft->rulers, ruler)) {
        return BLW_ERROR_MEMORY;
    }
    uint32_t* marks = draft->marks.items;
    memcpy(marks + ruler.times, times, count * sizeof *times);
    marks[ruler.times + count] = INT32_MAX;
    uint32_t frame = 0;
    for (size_t cell = 0; cell < cell_count; cell++) {
        while (frame + 1 < count && times[frame + 1] <= (uint64_t)cell << ruler.shift) {
            frame++;
        }
        marks[ruler.cells + cell] = frame;
    }
    draft->marks.count += count + 1 + cell_count;
    return BLW_OK;
}

/* Interleaves the open run's strips, frame by frame. */
static blw_result close_run(blwi_table_draft* draft) {
    if (draft->open_keys.count == 0) {
        return BLW_OK;
    }
    blwi_run* run = &draft->runs.items[draft->runs.count - 1];
    float* keys = add_keys(draft, draft->open_keys.count, &run->keys);
    if (keys == NULL) {
        return BLW_ERROR_MEMORY;
    }
    const size_t frames = frame_count(&draft->rulers.items[run->ruler]);
    const float* from = draft->open_keys.items;
    for (size_t i = run->first_strip; i < draft->strips.count; i++) {
        const size_t floats = blwi_run_channel_floats(run->form) * draft->strips.items[i].channel_count;
        for (size_t frame = 0; frame < frames; frame++, from += floats) {
            memcpy(keys + frame * run->frame_floats, from, floats * sizeof *keys);
        }
        keys += floats;
    }
    const size_t overrun = (size_t)run->frame_floats + BLWI_GROUP_JOINTS;
    draft->padding = overrun > draft->padding ? overrun : draft->padding;
    draft->open_keys.count = 0;
    return BLW_OK;
}

/* Leaves an open run of this form on this ruler as the last. */
static blw_result open_run(blwi_table_draft* draft, blwi_run_form form, uint32_t ruler) {
    if (draft->open_keys.count > 0) {
        const blwi_run* last = &draft->runs.items[draft->runs.count - 1];
        if (last->form == form && last->ruler == ruler) {
            return BLW_OK;
        }
    }
    BLWI_TRY(close_run(draft));
    const blwi_run run = {
        .first_strip = (uint32_t)draft->strips.count, .ruler = ruler, .form = (uint8_t)form, .is_full = true};
    return BLWI_ARRAY_PUSH(draft->context, &draft->runs, run) ? BLW_OK : BLW_ERROR_MEMORY;
}

blw_result blwi_tables_add_strip(blwi_table_draft* draft, blwi_strip strip, size_t components,
                                 const blwi_frames* frames) {
    uint32_t ruler = find_ruler(draft, &frames->times);
    if (ruler == BLW_NONE) {
        ruler = (uint32_t)draft->rulers.count;
        BLWI_TRY(add_ruler(draft, frames->times.items, frames->times.count));
    }
    const blwi_run_form vectors = frames->is_curved ? BLWI_CURVED_VECTORS : BLWI_STRAIGHT_VECTORS;
    const blwi_run_form rotations = frames->is_curved ? BLWI_CURVED_ROTATIONS : BLWI_STRAIGHT_ROTATIONS;
    BLWI_TRY(open_run(draft, components == 4 ? rotations : vectors, ruler));
    if (!BLWI_ARRAY_PUSH(draft->context, &draft->strips, strip) ||
        !BLWI_ARRAY_RESERVE(draft->context, &draft->open_keys, frames->keys.count)) {
        return BLW_ERROR_MEMORY;
    }
    memcpy(draft->open_keys.items + draft->open_keys.count, frames->keys.items, frames->keys.count * sizeof(float));
    draft->open_keys.count += frames->keys.count;
    blwi_run* run = &draft->runs.items[draft->runs.count - 1];
    run->strip_count++;
    run->frame_floats += (uint32_t)(frames->keys.count / frames->times.count);
    run->is_full &= strip.channel_count == BLWI_GROUP_JOINTS;
    return check_size(draft);
}

blw_result blwi_tables_add_base(blwi_table_draft* draft, uint32_t group, const blw_joint_group* joints) {
    blwi_base base = {group, BLWI_NO_BASE};
    if (joints != NULL) {
        if (memcmp(joints, &draft->skeleton->rest[group], sizeof *joints) == 0) {
            return BLW_OK;
        }
        float* keys = add_keys(draft, BLWI_GROUP_FLOATS, &base.keys);
        if (keys == NULL) {
            return BLW_ERROR_MEMORY;
        }
        memcpy(keys, joints, sizeof *joints);
    }
    return BLWI_ARRAY_PUSH(draft->context, &draft->bases, base) ? check_size(draft) : BLW_ERROR_MEMORY;
}

blw_result blwi_tables_end_clip(blwi_table_draft* draft) {
    BLWI_TRY(close_run(draft));
    draft->open_clip.run_count = (uint32_t)draft->runs.count - draft->open_clip.first_run;
    if (!BLWI_ARRAY_PUSH(draft->context, &draft->bases, (blwi_base){UINT32_MAX, BLWI_NO_BASE}) ||
        !BLWI_ARRAY_PUSH(draft->context, &draft->clips, draft->open_clip)) {
        return BLW_ERROR_MEMORY;
    }
    draft->open_clip = (blwi_pose_clip){(uint32_t)draft->bases.count, (uint32_t)draft->runs.count, 0};
    return check_size(draft);
}

/* Copies a table to the cursor, and moves that past it. */
static const void* place(char** cursor, const void* table, size_t count, size_t size) {
    const void* placed = *cursor;
    if (count > 0) {
        memcpy(*cursor, table, count * size);
    }
    *cursor += (size_t)aligned(count, size);
    return placed;
}

blw_result blwi_tables_finish(const blwi_table_draft* draft, const blwi_clip_set* lengths, blw_pose_clips** clips) {
    const size_t bytes = (size_t)baked_bytes(draft);
    blw_pose_clips* made = blwi_allocate(draft->context, 1, bytes);
    if (made == NULL) {
        return BLW_ERROR_MEMORY;
    }
    *made = (blw_pose_clips){.context = *draft->context,
                             .skeleton_identity = draft->skeleton->identity,
                             .group_count = draft->skeleton->group_count,
                             .bytes = bytes,
                             .lengths = *lengths};
    made->lengths.kernels = blwi_wrap_kernels_for(blwi_context_tier(draft->context));
    char* cursor = (char*)made + (size_t)aligned(1, sizeof *made);
    made->lengths.spans = place(&cursor, lengths->spans, draft->clips.count, sizeof(blwi_span));
    made->tables.clips = place(&cursor, draft->clips.items, draft->clips.count, sizeof(blwi_pose_clip));
    made->tables.bases = place(&cursor, draft->bases.items, draft->bases.count, sizeof(blwi_base));
    made->tables.runs = place(&cursor, draft->runs.items, draft->runs.count, sizeof(blwi_run));
    made->tables.strips = place(&cursor, draft->strips.items, draft->strips.count, sizeof(blwi_strip));
    made->tables.rulers = place(&cursor, draft->rulers.items, draft->rulers.count, sizeof(blwi_ruler));
    made->tables.marks = place(&cursor, draft->marks.items, draft->marks.count, sizeof(uint32_t));
    made->tables.keys = place(&cursor, draft->keys.items, draft->keys.count, sizeof(float));
    *clips = made;
    return BLW_OK;
}

void blwi_tables_free(blwi_table_draft* draft) {
    BLWI_ARRAY_FREE(draft->context, &draft->clips);
    BLWI_ARRAY_FREE(draft->context, &draft->bases);
    BLWI_ARRAY_FREE(draft->context, &draft->runs);
    BLWI_ARRAY_FREE(draft->context, &draft->strips);
    BLWI_ARRAY_FREE(draft->context, &draft->rulers);
    BLWI_ARRAY_FREE(draft->context, &draft->marks);
    BLWI_ARRAY_FREE(draft->context, &draft->keys);
    BLWI_ARRAY_FREE(draft->context, &draft->open_keys);
}
