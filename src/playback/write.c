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
typedef struct places {
    blw_time elapsed[BLOCK];
    blw_clip clips[BLOCK];
    blw_wrap wraps[BLOCK];
} places;

/* The bindings of a block that share a track. They lie together once sorted. */
typedef struct group {
    const blwi_bound* example;
    uint16_t first;
    uint16_t count;
} group;

struct blwi_playback_block {
    unsigned char values[BLOCK * BLWI_SMALL_VALUE]; /* A group's are packed, from its first binding's 16 bytes on. */
    places listed;
    places sorted;
    blwi_bound* bounds[BLOCK];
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

static bool same_track(const blwi_bound* a, const blwi_bound* b) {
    return a->timeline == b->timeline && a->track == b->track;
}

/* Lists the bindings that write, with their places. */
static void list_block(blw_playback_pool* pool, blwi_bound* bounds, size_t bound_count, blw_time now) {
    blwi_playback_block* block = pool->block;
    const blwi_bound example = bounds[0];
    size_t count = 0;
    bool one_track = true;
    for (blwi_bound* bound = bounds; bound < bounds + bound_count; bound++) {
        if (now >= bound->due && bound->due != INT64_MAX) {
            pool->due[pool->due_count++] = blwi_pool_handle(&pool->slots, bound->playback);
        }
        if (!bound->writes) {
            continue;
        }
        blw_time elapsed = blwi_bound_position(bound, now);
        blw_wrap wrap = bound->wrap;
        if (bound->shaped) {
            elapsed = blwi_wrap_position(pool->playbacks[bound->playback].rule, elapsed).time;
            wrap = BLW_CLAMP;
        }
        if (!same_track(bound, &example)) {
            one_track = false;
        }
        block->listed.elapsed[count] = elapsed;
        block->listed.clips[count] = bound->clip;
        block->listed.wraps[count] = wrap;
        block->bounds[count++] = bound;
    }
    block->count = count;
    block->one_track = one_track;
}

static bool all_equal(const void* items, size_t count, size_t size) {
    return memcmp(items, (const char*)items + size, (count - 1) * size) == 0;
}

/* One clip or wrap mode for all lets the timeline take its faster kernels. */
static void sample(const blwi_bound* example, const places* from, size_t first, size_t count, void* values) {
    const blw_clip* clips = from->clips + first;
    const blw_wrap* wraps = from->wraps + first;
    const blw_batch batch = {.count = count,
                             .elapsed = from->elapsed + first,
                             .clip = clips[0],
                             .clips = all_equal(clips, count, sizeof *clips) ? NULL : clips,
                             .wrap = wraps[0],
                             .wraps = all_equal(wraps, count, sizeof *wraps) ? NULL : wraps};
    const blw_output output = {.track = example->track, .data = values};
    blw_timeline_sample(example->timeline, &batch, &output, 1, NULL);
}

static size_t find_groups(blwi_playback_block* block) {
    uint16_t group_count = 0;
    memset(block->buckets, 0, sizeof block->buckets);
    for (size_t i = 0; i < block->count; i++) {
        const blwi_bound* bound = block->bounds[i];
        uint32_t bucket = blwi_index_hash(bound->track, (uintptr_t)bound->timeline) % GROUP_BUCKETS;
        while (block->buckets[bucket] != 0 && !same_track(block->groups[block->buckets[bucket] - 1].example, bound)) {
            bucket = (bucket + 1) % GROUP_BUCKETS;
        }
        if (block->buckets[bucket] == 0) {
            block->groups[group_count++] = (group){.example = bound};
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
        block->value_offsets[i] = (uint16_t)((size_t)own->first * BLWI_SMALL_VALUE + rank * own->example->size);
    }
    for (const group* each = block->groups; each < end; each++) {
        if (each->example->size > 0) {
            sample(each->example, &block->sorted, each->first, each->count,
                   block->values + (size_t)each->first * BLWI_SMALL_VALUE);
        }
    }
}

/* The sizes of the blended types are spelled out, so that they need no call. */
static inline void copy_small(void* to, const void* from, size_t size) {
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

static inline void write_bound(const blwi_playback_block* block, size_t i, size_t value_offset) {
    blwi_bound* bound = block->bounds[i];
    void* value = blwi_destination_find(&bound->destination);
    if (value == NULL) {
        bound->writes = false;
    } else if (bound->size > 0) {
        copy_small(value, block->values + value_offset, bound->size);
    } else {
        sample(bound, &block->listed, i, 1, value);
    }
}

static void write_block(blwi_playback_block* block) {
    const size_t count = block->count;
    const size_t size = block->bounds[0]->size;
    if (block->one_track && size > 0) {
        sample(block->bounds[0], &block->listed, 0, count, block->values);
        for (size_t i = 0; i < count; i++) {
            write_bound(block, i, i * size);
        }
        return;
    }
    sample_groups(block);
    for (size_t i = 0; i < count; i++) {
        write_bound(block, i, block->value_offsets[i]);
    }
}

void blwi_playbacks_write(blw_playback_pool* pool, blw_time now) {
    pool->due_count = 0;
    for (size_t first = 0; first < pool->bounds_used; first += BLOCK) {
        const size_t left = pool->bounds_used - first;
        list_block(pool, pool->bounds + first, left < BLOCK ? left : BLOCK, now);
        if (pool->block->count > 0) {
            write_block(pool->block);
        }
    }
}
