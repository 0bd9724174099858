#include "pose/bake/tables.h"

#include "core/error.h"
#include "core/layout.h"
#include "pose/skeleton.h"

#include <string.h>

enum {
    RECENT_KEY_TIMES = 8 /* How far back a pack looks for key times to share. */
};

/* Takes room for a table, and copies it there unless the layout is only measuring. */
static const void* put(blwi_layout* layout, const void* table, size_t count, size_t size) {
    void* part = blwi_layout_take(layout, count, size);
    if (part != NULL && table != NULL) {
        memcpy(part, table, count * size);
    }
    return part;
}

static void lay_out(const blwi_table_draft* draft, const blwi_clip_length* lengths, blwi_layout* layout,
                    blw_pose_clips* clips) {
    blwi_pose_tables* tables = &clips->tables;
    (void)blwi_layout_take(layout, 1, sizeof *clips);
    clips->lengths.lengths = put(layout, lengths, draft->clips.count, sizeof(blwi_clip_length));
    tables->clips = put(layout, draft->clips.items, draft->clips.count, sizeof(blwi_pose_clip));
    tables->bases = put(layout, draft->bases.items, draft->bases.count, sizeof(blwi_base));
    tables->runs = put(layout, draft->runs.items, draft->runs.count, sizeof(blwi_run));
    tables->packs = put(layout, draft->packs.items, draft->packs.count, sizeof(blwi_channel_pack));
    tables->key_times = put(layout, draft->key_times.items, draft->key_times.count, sizeof(blwi_key_times));
    tables->time_table = put(layout, draft->time_table.items, draft->time_table.count, sizeof(uint32_t));
    const uint64_t floats = (uint64_t)draft->keys.count + draft->open_keys.count + draft->padding;
    float* keys = blwi_layout_take(layout, floats, sizeof(float));
    if (keys != NULL) {
        memcpy(keys, draft->keys.items, draft->keys.count * sizeof(float));
    }
    tables->keys = keys;
}

/* What the clips would take if they were finished now. */
static uint64_t baked_bytes(const blwi_table_draft* draft) {
    blwi_layout measure = {0};
    blw_pose_clips unused;
    lay_out(draft, NULL, &measure, &unused);
    return measure.used;
}

static blw_result check_size(const blwi_table_draft* draft) {
    return baked_bytes(draft) <= draft->max_bytes ? BLW_OK : BLW_ERROR_LIMIT;
}

size_t blwi_tables_free_floats(const blwi_table_draft* draft) {
    BLWI_ASSERT(baked_bytes(draft) <= draft->max_bytes);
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

static size_t frame_count(const blwi_key_times* key_times) {
    return key_times->cells - key_times->times - 1;
}

static uint32_t find_key_times(const blwi_table_draft* draft, const blwi_times* times) {
    for (size_t back = 1; back <= RECENT_KEY_TIMES && back <= draft->key_times.count; back++) {
        const blwi_key_times* key_times = &draft->key_times.items[draft->key_times.count - back];
        if (frame_count(key_times) == times->count &&
            memcmp(draft->time_table.items + key_times->times, times->items, times->count * sizeof(uint32_t)) == 0) {
            return (uint32_t)(draft->key_times.count - back);
        }
    }
    return BLW_NONE;
}

/* With up to two cells a frame, even frames are never more than one step from their cell's. */
static blw_result add_key_times(blwi_table_draft* draft, const uint32_t* times, size_t count) {
    BLWI_ASSERT(count > 0 && times[0] == 0 && times[count - 1] < INT32_MAX);
    blwi_key_times key_times = {.times = (uint32_t)draft->time_table.count,
                                .cells = (uint32_t)(draft->time_table.count + count + 1),
                                .last_time = times[count - 1]};
    while (key_times.last_time >> key_times.shift >= 2 * count) {
        key_times.shift++;
    }
    const size_t cell_count = (size_t)(key_times.last_time >> key_times.shift) + 2;
    if (!BLWI_ARRAY_RESERVE(draft->context, &draft->time_table, count + 1 + cell_count) ||
        !BLWI_ARRAY_PUSH(draft->context, &draft->key_times, key_times)) {
        return BLW_ERROR_MEMORY;
    }
    uint32_t* time_table = draft->time_table.items;
    memcpy(time_table + key_times.times, times, count * sizeof *times);
    time_table[key_times.times + count] = INT32_MAX;
    uint32_t frame = 0;
    for (size_t cell = 0; cell < cell_count; cell++) {
        while (frame + 1 < count && times[frame + 1] <= (uint64_t)cell << key_times.shift) {
            frame++;
        }
        time_table[key_times.cells + cell] = frame;
    }
    draft->time_table.count += count + 1 + cell_count;
    return BLW_OK;
}

/* Interleaves the open run's packs, frame by frame. */
static blw_result close_run(blwi_table_draft* draft) {
    if (draft->open_keys.count == 0) {
        return BLW_OK;
    }
    blwi_run* run = &draft->runs.items[draft->runs.count - 1];
    float* keys = add_keys(draft, draft->open_keys.count, &run->keys);
    if (keys == NULL) {
        return BLW_ERROR_MEMORY;
    }
    const size_t frames = frame_count(&draft->key_times.items[run->key_times]);
    const float* from = draft->open_keys.items;
    for (size_t i = run->first_pack; i < draft->packs.count; i++) {
        const size_t floats = blwi_run_channel_floats(run->form) * draft->packs.items[i].channel_count;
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

/* Leaves an open run of this form on these key times as the last. */
static blw_result open_run(blwi_table_draft* draft, blwi_run_form form, uint32_t key_times) {
    if (draft->open_keys.count > 0) {
        const blwi_run* last = &draft->runs.items[draft->runs.count - 1];
        if (last->form == form && last->key_times == key_times) {
            return BLW_OK;
        }
    }
    BLWI_TRY(close_run(draft));
    const blwi_run run = {
        .first_pack = (uint32_t)draft->packs.count, .key_times = key_times, .form = (uint8_t)form, .is_full = true};
    return BLWI_ARRAY_PUSH(draft->context, &draft->runs, run) ? BLW_OK : BLW_ERROR_MEMORY;
}

blw_result blwi_tables_add_pack(blwi_table_draft* draft, blwi_channel_pack pack, size_t components,
                                const blwi_frames* frames) {
    BLWI_ASSERT(pack.channel_count > 0 && pack.channel_count <= BLWI_GROUP_JOINTS);
    BLWI_ASSERT(frames->keys.count ==
                frames->times.count * components * pack.channel_count * (frames->is_curved ? 3 : 1));
    uint32_t key_times = find_key_times(draft, &frames->times);
    if (key_times == BLW_NONE) {
        key_times = (uint32_t)draft->key_times.count;
        BLWI_TRY(add_key_times(draft, frames->times.items, frames->times.count));
    }
    const blwi_run_form vectors = frames->is_curved ? BLWI_CURVED_VECTORS : BLWI_LINEAR_VECTORS;
    const blwi_run_form rotations = frames->is_curved ? BLWI_CURVED_ROTATIONS : BLWI_LINEAR_ROTATIONS;
    BLWI_TRY(open_run(draft, components == 4 ? rotations : vectors, key_times));
    if (!BLWI_ARRAY_PUSH(draft->context, &draft->packs, pack) ||
        !BLWI_ARRAY_RESERVE(draft->context, &draft->open_keys, frames->keys.count)) {
        return BLW_ERROR_MEMORY;
    }
    memcpy(draft->open_keys.items + draft->open_keys.count, frames->keys.items, frames->keys.count * sizeof(float));
    draft->open_keys.count += frames->keys.count;
    blwi_run* run = &draft->runs.items[draft->runs.count - 1];
    run->pack_count++;
    run->frame_floats += (uint32_t)(frames->keys.count / frames->times.count);
    run->is_full &= pack.channel_count == BLWI_GROUP_JOINTS;
    return check_size(draft);
}

blw_result blwi_tables_add_base(blwi_table_draft* draft, uint32_t group, const blw_joint_group* joints) {
    BLWI_ASSERT(group < draft->skeleton->group_count);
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

blw_result blwi_tables_finish(const blwi_table_draft* draft, const blwi_clip_set* lengths, blw_pose_clips** clips) {
    BLWI_ASSERT(draft->clips.count == (size_t)lengths->count + 1);
    BLWI_ASSERT(draft->open_keys.count == 0);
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
    lay_out(draft, lengths->lengths, &(blwi_layout){.block = (unsigned char*)made}, made);
    *clips = made;
    return BLW_OK;
}

void blwi_tables_free(blwi_table_draft* draft) {
    BLWI_ARRAY_FREE(draft->context, &draft->clips);
    BLWI_ARRAY_FREE(draft->context, &draft->bases);
    BLWI_ARRAY_FREE(draft->context, &draft->runs);
    BLWI_ARRAY_FREE(draft->context, &draft->packs);
    BLWI_ARRAY_FREE(draft->context, &draft->key_times);
    BLWI_ARRAY_FREE(draft->context, &draft->time_table);
    BLWI_ARRAY_FREE(draft->context, &draft->keys);
    BLWI_ARRAY_FREE(draft->context, &draft->open_keys);
}
