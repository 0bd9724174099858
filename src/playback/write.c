/* Sampling the bindings a block at a time. Those of one track go through the batch kernels together, and the values
 * are then written in start order.
 *
 * A short block stays in the first-level cache, and a long one spreads each track's call over more bindings. So a
 * block grows, a stretch of bindings at a time, until its tracks have enough each. */
#include "core/index.h"
#include "core/layout.h"
#include "playback/playback.h"
#include "simd/wrap/kernels.h"

#include <limits.h>
#include <string.h>

enum {
    STRETCH = 256,
    ENOUGH_FOR_A_GROUP = 64,
    LONGEST_BLOCK = 16384,
    MOST_GROUPS = 2048,
    RECORDS_AHEAD = 32,
    PROBE_STRIDE = 613, /* Odd, to reach every bucket, and long, to get clear of a timeline's tracks. */
    USUAL_VALUE = 16    /* Bytes, of the largest type but the arrays. */
};

/* The inputs of a batch. */
typedef struct batch_inputs {
    blw_time* elapsed;
    blw_clip* clips;
    blw_wrap* wraps;
} batch_inputs;

/* The bindings of a block that share a track. They lie together once sorted. */
typedef struct group {
    const blw_timeline* timeline;
    blw_track track;
    uint32_t play;        /* Its first binding's clip and wrap. */
    uint32_t differences; /* The bits in which those of its other bindings differ. */
    uint32_t count;
    uint32_t first; /* Where its inputs start, and once it is sampled, where its values do. */
    uint16_t size;
    uint16_t bucket;
} group;

typedef struct membership {
    uint16_t group;
    uint16_t rank;
} membership;

struct blwi_playback_block {
    batch_inputs listed;
    batch_inputs sorted; /* With room for padding, as the values have. */
    blwi_binding** bindings;
    membership* members;
    unsigned char* values;
    group* groups;
    uint16_t* buckets; /* Open addressing: a group plus one. */
    uint32_t bucket_mask;
    size_t capacity;
    size_t count;
    size_t group_count;
    size_t value_bytes;
};

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static batch_inputs take_inputs(blwi_layout* layout, size_t count) {
    batch_inputs inputs;
    inputs.elapsed = blwi_layout_take(layout, count, sizeof *inputs.elapsed);
    inputs.clips = blwi_layout_take(layout, count, sizeof *inputs.clips);
    inputs.wraps = blwi_layout_take(layout, count, sizeof *inputs.wraps);
    return inputs;
}

static blwi_playback_block* lay_out(blwi_layout* layout, size_t capacity) {
    blwi_playback_block* place = blwi_layout_take(layout, 1, sizeof *place);
    blwi_playback_block block = {.capacity = capacity, .bucket_mask = 1};
    const size_t groups = smaller(capacity, MOST_GROUPS);
    while (block.bucket_mask < 4 * groups - 1) {
        block.bucket_mask = 2 * block.bucket_mask + 1;
    }
    block.listed = take_inputs(layout, capacity);
    block.sorted = take_inputs(layout, 2 * capacity);
    block.bindings = blwi_layout_take(layout, capacity, sizeof(blwi_binding*));
    block.members = blwi_layout_take(layout, capacity, sizeof *block.members);
    /* The last stretch may bring the largest values, and each group is aligned. */
    const size_t value_bytes = capacity * USUAL_VALUE + smaller(capacity, STRETCH) * BLWI_BATCHED_VALUE;
    block.values = blwi_layout_take(layout, 2 * value_bytes + groups * USUAL_VALUE, 1);
    block.groups = blwi_layout_take(layout, groups, sizeof *block.groups);
    block.buckets = blwi_layout_take(layout, (uint64_t)block.bucket_mask + 1, sizeof *block.buckets);
    if (place != NULL) {
        *place = block;
    }
    return place;
}

blwi_playback_block* blwi_playback_block_create(const blw_context* context, uint32_t binding_capacity) {
    const size_t capacity = smaller(binding_capacity, LONGEST_BLOCK);
    blwi_layout layout = {0};
    lay_out(&layout, capacity);
    return blwi_layout_allocate(&layout, context) ? lay_out(&layout, capacity) : NULL;
}

/* Appends the bindings that write, with their inputs. True if they share a track. */
static bool list_stretch(blw_playback_pool* pool, blwi_binding* bindings, size_t binding_count, blw_time now) {
    blwi_playback_block* block = pool->block;
    const batch_inputs listed = block->listed;
    blwi_binding** listed_bindings = block->bindings;
    const blw_timeline* timeline = bindings->timeline;
    const blw_track track = bindings->track;
    const blwi_binding* last = pool->bindings + pool->bindings_used - 1;
    size_t count = block->count;
    uintptr_t differences = 0;
    for (blwi_binding* binding = bindings; binding < bindings + binding_count; binding++) {
        if (now >= binding->due) {
            BLWI_ASSERT(pool->due_count < pool->slots.live);
            pool->due[pool->due_count++] = binding->playback;
        }
        if (!binding->writes) {
            continue;
        }
        blw_time elapsed = blwi_binding_elapsed(binding, now);
        blw_wrap wrap = binding->wrap;
        if (binding->retiming != 0) {
            const blwi_playback* playback = &pool->playbacks[binding->playback];
            if (last - binding > RECORDS_AHEAD && binding[RECORDS_AHEAD].writes) {
                BLWI_PREFETCH(&pool->playbacks[binding[RECORDS_AHEAD].playback].offset);
            }
            if ((binding->retiming & BLWI_ADJUSTED) != 0) {
                elapsed = blwi_playback_position_after(playback, elapsed);
            }
            if ((binding->retiming & BLWI_REMAPPED) != 0) {
                elapsed = blwi_wrap_position(playback->rule, elapsed).time;
                wrap = BLW_CLAMP;
            }
        }
        BLWI_ASSERT(count < block->capacity);
        differences |= ((uintptr_t)binding->timeline ^ (uintptr_t)timeline) | (binding->track ^ track);
        listed.elapsed[count] = elapsed;
        listed.clips[count] = binding->clip;
        listed.wraps[count] = wrap;
        listed_bindings[count++] = binding;
    }
    block->count = count;
    return differences == 0;
}

static bool all_equal(const void* items, size_t count, size_t size) {
    return memcmp(items, (const char*)items + size, (count - 1) * size) == 0;
}

/* One clip or wrap mode for all lets the timeline take its faster kernels. */
static blw_batch batch_of(batch_inputs from, size_t first, size_t count) {
    const blw_clip* clips = from.clips + first;
    const blw_wrap* wraps = from.wraps + first;
    return (blw_batch){.count = count,
                       .elapsed = from.elapsed + first,
                       .clip = clips[0],
                       .clips = all_equal(clips, count, sizeof *clips) ? NULL : clips,
                       .wrap = wraps[0],
                       .wraps = all_equal(wraps, count, sizeof *wraps) ? NULL : wraps};
}

static void sample(const blw_timeline* timeline, blw_track track, const blw_batch* batch, void* values) {
    blw_timeline_sample(timeline, batch, &(blw_output){.track = track, .data = values}, 1, NULL);
}

static uint32_t play_of(blw_clip clip, blw_wrap wrap) {
    return clip << CHAR_BIT | wrap;
}

static size_t add_group(blwi_playback_block* block, const blwi_binding* binding, uint32_t play, uint32_t bucket) {
    BLWI_ASSERT(block->group_count < MOST_GROUPS);
    block->groups[block->group_count++] = (group){.timeline = binding->timeline,
                                                  .track = binding->track,
                                                  .play = play,
                                                  .size = binding->size,
                                                  .bucket = (uint16_t)bucket};
    block->buckets[bucket] = (uint16_t)block->group_count;
    return block->group_count;
}

/* The tracks of one timeline fall in neighbouring buckets, so they never collide with each other. */
static void group_from(blwi_playback_block* block, size_t first) {
    const blwi_playback_block in = *block;
    size_t value_bytes = in.value_bytes;
    for (size_t i = first; i < in.count; i++) {
        const blwi_binding* binding = in.bindings[i];
        const uint32_t play = play_of(binding->clip, in.listed.wraps[i]);
        uint32_t bucket = (blwi_index_hash(0, (uintptr_t)binding->timeline) + binding->track) & in.bucket_mask;
        size_t number = in.buckets[bucket];
        while (number != 0 &&
               (in.groups[number - 1].track != binding->track || in.groups[number - 1].timeline != binding->timeline)) {
            bucket = (bucket + PROBE_STRIDE) & in.bucket_mask;
            number = in.buckets[bucket];
        }
        number = number != 0 ? number : add_group(block, binding, play, bucket);
        group* own = &in.groups[number - 1];
        in.members[i] = (membership){(uint16_t)(number - 1), (uint16_t)own->count++};
        own->differences |= own->play ^ play;
        value_bytes += binding->size;
    }
    block->value_bytes = value_bytes;
}

/* Whole vectors spare the timeline a copy. The padding is whatever was sorted there last, and is never written. */
static uint32_t lanes_for(const group* of) {
    const uint32_t padded = (uint32_t)blwi_padded_count(of->count);
    return of->differences == 0 && padded <= 2 * of->count ? padded : of->count;
}

/* A counting sort. */
static void sort_by_group(blwi_playback_block* block) {
    const blwi_playback_block in = *block;
    uint32_t place = 0;
    uint32_t differences = 0;
    for (group* each = in.groups; each < in.groups + in.group_count; each++) {
        each->first = place;
        place += lanes_for(each);
        differences |= each->differences;
    }
    for (size_t i = 0; i < in.count; i++) {
        const size_t to = (size_t)in.groups[in.members[i].group].first + in.members[i].rank;
        in.sorted.elapsed[to] = in.listed.elapsed[i];
        if (differences != 0) {
            in.sorted.clips[to] = in.listed.clips[i];
            in.sorted.wraps[to] = in.listed.wraps[i];
        }
    }
}

static void sample_groups(blwi_playback_block* block) {
    blw_batch uniform = {0};
    uint32_t offset = 0;
    for (group* each = block->groups; each < block->groups + block->group_count; each++) {
        const uint32_t count = lanes_for(each);
        if (each->size > 0 && each->differences != 0) {
            const blw_batch mixed = batch_of(block->sorted, each->first, count);
            sample(each->timeline, each->track, &mixed, block->values + offset);
        } else if (each->size > 0) {
            uniform.count = count;
            uniform.elapsed = block->sorted.elapsed + each->first;
            uniform.clip = each->play >> CHAR_BIT;
            uniform.wrap = (blw_wrap)each->play;
            sample(each->timeline, each->track, &uniform, block->values + offset);
        }
        each->first = offset;
        offset += (count * each->size + USUAL_VALUE - 1) / USUAL_VALUE * USUAL_VALUE;
        block->buckets[each->bucket] = 0;
    }
}

/* The sizes of the blended types are spelled out, so that they need no call. */
static inline void copy_value(void* to, const void* from, size_t size) {
    BLWI_ASSERT(size <= BLWI_BATCHED_VALUE);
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

static void sample_in_place(const blwi_playback_block* block, size_t i, void* value) {
    const blw_batch batch = batch_of(block->listed, i, 1);
    sample(block->bindings[i]->timeline, block->bindings[i]->track, &batch, value);
}

static inline void write_binding(const blwi_playback_block* block, blwi_binding* binding, size_t i, const void* sampled,
                                 size_t size) {
    void* value = blwi_destination_find(&binding->destination);
    if (value == NULL) {
        binding->writes = false;
    } else if (size > 0) {
        copy_value(value, sampled, size);
    } else {
        sample_in_place(block, i, value);
    }
}

static void write_one_track(blwi_playback_block* block) {
    const size_t count = block->count;
    blwi_binding* const* bindings = block->bindings;
    const blwi_binding* first = bindings[0];
    const size_t size = first->size;
    unsigned char* values = block->values;
    if (size > 0) {
        const blw_batch batch = batch_of(block->listed, 0, count);
        sample(first->timeline, first->track, &batch, values);
    }
    for (size_t i = 0; i < count; i++) {
        write_binding(block, bindings[i], i, values + i * size, size);
    }
    block->count = 0;
}

static void write_groups(blwi_playback_block* block) {
    sort_by_group(block);
    sample_groups(block);
    const blwi_playback_block in = *block;
    for (size_t i = 0; i < in.count; i++) {
        const group* own = &in.groups[in.members[i].group];
        write_binding(block, in.bindings[i], i, in.values + own->first + (size_t)in.members[i].rank * own->size,
                      own->size);
    }
    block->count = block->group_count = block->value_bytes = 0;
}

static bool is_long_enough(const blwi_playback_block* block) {
    return block->count >= ENOUGH_FOR_A_GROUP * block->group_count || block->count > LONGEST_BLOCK - STRETCH ||
           block->group_count > MOST_GROUPS - STRETCH || block->value_bytes > block->capacity * USUAL_VALUE;
}

void blwi_playbacks_write(blw_playback_pool* pool, blw_time now) {
    BLWI_ASSERT(now < INT64_MAX && pool->block->count == 0);
    blwi_playback_block* block = pool->block;
    pool->due_count = 0;
    for (size_t first = 0; first < pool->bindings_used; first += STRETCH) {
        const size_t before = block->count;
        const bool is_one_track =
            list_stretch(pool, pool->bindings + first, smaller(pool->bindings_used - first, STRETCH), now);
        if (before == 0 && block->count > 0 && is_one_track) {
            write_one_track(block);
        } else {
            group_from(block, before);
            if (is_long_enough(block)) {
                write_groups(block);
            }
        }
    }
    write_groups(block);
}
