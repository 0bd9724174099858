/* Sampling the bindings a block at a time. Those of one track go through the batch kernels together, and the values
 * are then written in start order. */
#include "core/index.h"
#include "playback/playback.h"

#include <string.h>

enum {
    BLOCK = 256,
    GROUP_BUCKETS = 2 * BLOCK
};

/* The inputs of a batch. */
typedef struct batch_inputs {
    blw_time elapsed[BLOCK];
    blw_clip clips[BLOCK];
    blw_wrap wraps[BLOCK];
} batch_inputs;

/* The bindings of a block that share a track. They lie together once sorted. */
typedef struct group {
    const blwi_binding* leader;
    uint16_t first;
    uint16_t count;
} group;

struct blwi_playback_block {
    unsigned char values[BLOCK * BLWI_SMALL_VALUE]; /* A group's are packed, from its first binding's 16 bytes on. */
    batch_inputs listed;
    batch_inputs sorted;
    blwi_binding* bindings[BLOCK];
    group groups[BLOCK];
    uint16_t buckets[GROUP_BUCKETS]; /* Open addressing: a group plus one. */
    uint16_t group_of[BLOCK];
    uint16_t value_offsets[BLOCK];
    size_t count;
    bool one_track;
};

blwi_playback_block* blwi_playback_block_create(const blw_context* context) {
    return blwi_allocate(context, 1, sizeof(blwi_playback_block));
}

static bool same_track(const blwi_binding* a, const blwi_binding* b) {
    return a->timeline == b->timeline && a->track == b->track;
}

/* Lists the bindings that write, with their inputs. */
static void list_block(blw_playback_pool* pool, blwi_binding* bindings, size_t binding_count, blw_time now) {
    blwi_playback_block* block = pool->block;
    const blwi_binding leader = bindings[0];
    size_t count = 0;
    bool one_track = true;
    for (blwi_binding* binding = bindings; binding < bindings + binding_count; binding++) {
        if (now >= binding->due && binding->due != INT64_MAX) {
            BLWI_ASSERT(pool->due_count < pool->slots.live);
            pool->due[pool->due_count++] = blwi_pool_handle(&pool->slots, binding->playback);
        }
        if (!binding->writes) {
            continue;
        }
        blw_time elapsed = blwi_binding_position(binding, now);
        blw_wrap wrap = binding->wrap;
        if (binding->is_retimed) {
            elapsed = blwi_wrap_position(pool->playbacks[binding->playback].rule, elapsed).time;
            wrap = BLW_CLAMP;
        }
        if (!same_track(binding, &leader)) {
            one_track = false;
        }
        block->listed.elapsed[count] = elapsed;
        block->listed.clips[count] = binding->clip;
        block->listed.wraps[count] = wrap;
        block->bindings[count++] = binding;
    }
    block->count = count;
    block->one_track = one_track;
}

static bool all_equal(const void* items, size_t count, size_t size) {
    return memcmp(items, (const char*)items + size, (count - 1) * size) == 0;
}

/* One clip or wrap mode for all lets the timeline take its faster kernels. */
static void sample(const blwi_binding* leader, const batch_inputs* from, size_t first, size_t count, void* values) {
    BLWI_ASSERT(count > 0 && first + count <= BLOCK);
    const blw_clip* clips = from->clips + first;
    const blw_wrap* wraps = from->wraps + first;
    const blw_batch batch = {.count = count,
                             .elapsed = from->elapsed + first,
                             .clip = clips[0],
                             .clips = all_equal(clips, count, sizeof *clips) ? NULL : clips,
                             .wrap = wraps[0],
                             .wraps = all_equal(wraps, count, sizeof *wraps) ? NULL : wraps};
    const blw_output output = {.track = leader->track, .data = values};
    blw_timeline_sample(leader->timeline, &batch, &output, 1, NULL);
}

static size_t find_groups(blwi_playback_block* block) {
    uint16_t group_count = 0;
    memset(block->buckets, 0, sizeof block->buckets);
    for (size_t i = 0; i < block->count; i++) {
        const blwi_binding* binding = block->bindings[i];
        uint32_t bucket = blwi_index_hash(binding->track, (uintptr_t)binding->timeline) % GROUP_BUCKETS;
        while (block->buckets[bucket] != 0 && !same_track(block->groups[block->buckets[bucket] - 1].leader, binding)) {
            bucket = (bucket + 1) % GROUP_BUCKETS;
        }
        if (block->buckets[bucket] == 0) {
            block->groups[group_count++] = (group){.leader = binding};
            block->buckets[bucket] = group_count;
        }
        block->group_of[i] = (uint16_t)(block->buckets[bucket] - 1);
        block->groups[block->group_of[i]].count++;
    }
    return group_count;
}

static void sample_groups(blwi_playback_block* block) {
    group* const end = block->groups + find_groups(block);
    uint16_t first = 0;
    for (group* each = block->groups; each < end; each++) {
        each->first = first;
        first = (uint16_t)(first + each->count);
        each->count = 0;
    }
    for (size_t i = 0; i < block->count; i++) {
        group* own = &block->groups[block->group_of[i]];
        const size_t rank = own->count++;
        block->sorted.elapsed[own->first + rank] = block->listed.elapsed[i];
        block->sorted.clips[own->first + rank] = block->listed.clips[i];
        block->sorted.wraps[own->first + rank] = block->listed.wraps[i];
        block->value_offsets[i] = (uint16_t)((size_t)own->first * BLWI_SMALL_VALUE + rank * own->leader->size);
    }
    for (const group* each = block->groups; each < end; each++) {
        if (each->leader->size > 0) {
            sample(each->leader, &block->sorted, each->first, each->count,
                   block->values + (size_t)each->first * BLWI_SMALL_VALUE);
        }
    }
}

/* The sizes of the blended types are spelled out, so that they need no call. */
static inline void copy_small(void* to, const void* from, size_t size) {
    BLWI_ASSERT(size <= BLWI_SMALL_VALUE);
    if (size == sizeof(float)) {
        memcpy(to, from, sizeof(float));
    } else if (size == 2 * sizeof(float)) {
        memcpy(to, from, 2 * sizeof(float));
    } else if (size == 3 * sizeof(float)) {
        memcpy(to, from, 3 * sizeof(float));
    } else if (size == 4 * sizeof(float)) {
        memcpy(to, from, 4 * sizeof(float));
    } else {
        memcpy(to, from, size);
    }
}

static inline void write_binding(const blwi_playback_block* block, size_t i, size_t value_offset) {
    blwi_binding* binding = block->bindings[i];
    void* value = blwi_destination_find(&binding->destination);
    if (value == NULL) {
        binding->writes = false;
    } else if (binding->size > 0) {
        copy_small(value, block->values + value_offset, binding->size);
    } else {
        sample(binding, &block->listed, i, 1, value);
    }
}

static void write_block(blwi_playback_block* block) {
    const size_t count = block->count;
    const size_t size = block->bindings[0]->size;
    if (block->one_track && size > 0) {
        sample(block->bindings[0], &block->listed, 0, count, block->values);
        for (size_t i = 0; i < count; i++) {
            write_binding(block, i, i * size);
        }
        return;
    }
    sample_groups(block);
    for (size_t i = 0; i < count; i++) {
        write_binding(block, i, block->value_offsets[i]);
    }
}

void blwi_playbacks_write(blw_playback_pool* pool, blw_time now) {
    pool->due_count = 0;
    for (size_t first = 0; first < pool->bindings_used; first += BLOCK) {
        const size_t left = pool->bindings_used - first;
        list_block(pool, pool->bindings + first, left < BLOCK ? left : BLOCK, now);
        if (pool->block->count > 0) {
            write_block(pool->block);
        }
    }
}
