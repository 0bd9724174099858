/* A pool's snapshot and hash. Of the lanes, only their order and their clocks are saved. */
#include "core/error.h"
#include "tween/pool.h"

#include <string.h>

/* The first taken slot from this one on, or BLW_NONE. */
static uint32_t next_taken(const blwi_pool* slots, uint32_t slot) {
    while (!blwi_pool_is_taken(slots, slot) && slot != BLW_NONE) {
        slot = blwi_pool_next(slots, slot + 1);
    }
    return slot;
}

static void update_index(blwi_index* index, uint32_t hash, uint32_t slot, bool inserts) {
    if (inserts) {
        blwi_index_insert(index, hash, slot);
    } else {
        blwi_index_forget(index, hash);
    }
}

/* Empties the indices before a restore, or fills them after it. */
static void update_indices(blw_tween_pool* pool, bool inserts) {
    for (uint32_t i = next_taken(&pool->channel_slots, 0); i != BLW_NONE; i = next_taken(&pool->channel_slots, i + 1)) {
        if (pool->channels[i].claimed) {
            update_index(&pool->claims, blwi_site_hash(&pool->channels[i].site), i, inserts);
        }
    }
    for (uint32_t i = next_taken(&pool->layer_slots, 0); i != BLW_NONE; i = next_taken(&pool->layer_slots, i + 1)) {
        update_index(&pool->layer_index, blwi_site_hash(&pool->layers[i].site), i, inserts);
    }
    for (uint32_t i = next_taken(&pool->handles, 0); i != BLW_NONE; i = next_taken(&pool->handles, i + 1)) {
        if (blwi_tween_extras_of(pool, i)->heads_owner) {
            update_index(&pool->owners, blwi_owner_hash(pool->extras[i].owner), i, inserts);
        }
    }
}

/* The rows of the taken slots alone, a run at a time. */
static void walk_taken(blwi_snapshot* snapshot, blwi_pool* slots, void* rows, size_t row_size) {
    blwi_pool_walk(snapshot, slots);
    for (uint32_t first = next_taken(slots, 0); first != BLW_NONE;) {
        uint32_t end = first + 1;
        while (blwi_pool_is_taken(slots, end)) {
            end++;
        }
        blwi_snapshot_field(snapshot, (char*)rows + first * row_size, (end - first) * row_size);
        first = next_taken(slots, end);
    }
}

typedef struct saved_clock {
    blw_time clock;
    uint64_t root;
} saved_clock;

static void walk_lanes(blwi_snapshot* snapshot, blw_tween_pool* pool, uint32_t root_count) {
    blwi_lanes* lanes = &pool->lanes;
    if (snapshot->restoring == NULL) {
        for (uint32_t lane = 0; lane < lanes->used; lane++) {
            if (lanes->handles[lane] != BLWI_NO_HANDLE) {
                saved_clock saved = {blwi_lanes_clock(lanes, lane), (uint32_t)lanes->handles[lane]};
                BLWI_SNAPSHOT_VALUE(snapshot, saved);
            }
        }
        return;
    }
    blwi_lanes_clear(lanes);
    for (uint32_t i = 0; i < root_count; i++) {
        saved_clock saved;
        BLWI_SNAPSHOT_VALUE(snapshot, saved);
        const uint32_t root = (uint32_t)saved.root;
        pool->tweens[root].has_lanes = false;
        blwi_root_take_lanes(pool, root);
        blwi_tween_set_clock(pool, root, saved.clock);
        blwi_tween_schedule(pool, root);
    }
}

static void walk(blwi_snapshot* snapshot, void* object) {
    blw_tween_pool* pool = object;
    blwi_remains_clear_all(pool); /* Even to measure or save, since nothing that the pool shows changes. */
    if (snapshot->restoring != NULL) {
        update_indices(pool, false);
    }
    walk_taken(snapshot, &pool->handles, pool->tweens, sizeof *pool->tweens);
    uint32_t root_count = 0;
    for (uint32_t i = next_taken(&pool->handles, 0); i != BLW_NONE; i = next_taken(&pool->handles, i + 1)) {
        if (pool->tweens[i].has_item) {
            BLWI_SNAPSHOT_VALUE(snapshot, pool->items[i]);
        }
        if (pool->tweens[i].has_extras) {
            BLWI_SNAPSHOT_VALUE(snapshot, pool->extras[i]);
        }
        root_count += pool->tweens[i].has_lanes;
    }
    walk_taken(snapshot, &pool->channel_slots, pool->channels, sizeof *pool->channels);
    walk_taken(snapshot, &pool->layer_slots, pool->layers, sizeof *pool->layers);
    blwi_curves_walk(snapshot, &pool->curves);
    if (snapshot->restoring != NULL) {
        update_indices(pool, true);
    }
    walk_lanes(snapshot, pool, root_count);
}

static blwi_snapshot_subject subject_of(const blw_tween_pool* pool) {
    const uint64_t layout[] = {
        (uintptr_t)pool,       pool->handles.capacity,     pool->channel_slots.capacity, pool->layer_slots.capacity,
        pool->curves.capacity, pool->curves.piece_capacity};
    return (blwi_snapshot_subject){"tween pool", blw_hash(0, layout, sizeof layout), walk, pool};
}

static blw_result check_at_rest(const blw_tween_pool* pool, blw_error* error) {
    BLWI_REQUIRE(pool != NULL, error, "pool is NULL");
    if (pool->callbacks_running > 0) {
        return BLWI_FAIL(error, BLW_ERROR_STATE, "a tween pool cannot be saved or restored from one of its callbacks");
    }
    return BLW_OK;
}

size_t blw_tween_pool_snapshot_size(const blw_tween_pool* pool) {
    return blwi_snapshot_size(subject_of(pool));
}

blw_result blw_tween_pool_save(const blw_tween_pool* pool, void* buffer, size_t size, blw_error* error) {
    BLWI_TRY(check_at_rest(pool, error));
    return blwi_snapshot_save(subject_of(pool), buffer, size, error);
}

blw_result blw_tween_pool_restore(blw_tween_pool* pool, const void* buffer, size_t size, blw_error* error) {
    BLWI_TRY(check_at_rest(pool, error));
    return blwi_snapshot_restore(subject_of(pool), buffer, size, error);
}

static uint64_t bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* Each is 0 or 1. */
static uint64_t pack_flags(const unsigned* flags, size_t count) {
    uint64_t packed = 0;
    for (size_t i = 0; i < count; i++) {
        packed |= (uint64_t)flags[i] << i;
    }
    return packed;
}

static uint64_t hash_channel(uint64_t seed, const blw_tween_pool* pool, const blwi_tween_channel* channel) {
    /* A channel's own index depends on when remains were cleared. */
    const uint32_t earlier = channel->earlier != BLW_NONE ? pool->channels[channel->earlier].tween : BLW_NONE;
    const unsigned flags[] = {channel->has_from, channel->relative, channel->additive, channel->pending,
                              channel->claimed,  channel->gone,     channel->waiting,  channel->in_layer};
    struct {
        blwi_channel_value values[3];
        uint64_t words[4];
    } hashed = {{channel->from, channel->to, channel->swing},
                {channel->site.destination.key, (uint64_t)channel->site.offset << 32 | earlier,
                 pack_flags(flags, sizeof flags / sizeof flags[0]) << 8 | channel->site.kind,
                 bits_of(channel->by_kind.offset.applied) << 32 | bits_of(channel->by_kind.offset.settled)}};
    return blw_hash(seed, &hashed, sizeof hashed);
}

static uint64_t hash_extras(uint64_t seed, const blwi_tween_extras* extras) {
    const uint64_t words[] = {extras->on_play_end != NULL,
                              extras->on_end != NULL,
                              (uint64_t)extras->step_bias,
                              (uint64_t)extras->given_duration,
                              extras->owner,
                              extras->awaited_task,
                              extras->seed,
                              bits_of(extras->frequency),
                              bits_of(extras->damping)};
    return blw_hash(seed, words, sizeof words);
}

static uint64_t hash_tween(uint64_t seed, const blw_tween_pool* pool, uint32_t slot) {
    const blwi_tween* tween = &pool->tweens[slot];
    const blwi_timing* timing = &tween->timing;
    const unsigned flags[] = {timing->yoyo,          tween->captured, tween->auto_release,  tween->on_complete != NULL,
                              tween->claim_on_begin, tween->chained,  tween->end_when_lost, tween->last_was_gone,
                              tween->reversed};
    const bool is_item = tween->parent != BLW_NONE;
    const uint64_t words[] = {(uint64_t)timing->delay,
                              (uint64_t)timing->duration,
                              (uint64_t)timing->repeat_delay,
                              bits_of(timing->speed) << 32 | timing->plays,
                              (uint64_t)(is_item ? pool->items[slot].placed : tween->offset),
                              is_item ? (uint64_t)tween->parent << 32 | pool->items[slot].next_item
                                      : (uint64_t)blwi_tween_clock(pool, slot),
                              (uint64_t)tween->next_callback,
                              tween->curve != BLW_NONE ? pool->curves.slots[tween->curve].content : 0,
                              pack_flags(flags, sizeof flags / sizeof flags[0]) << 32 | (uint64_t)is_item << 24 |
                                  (uint64_t)tween->kind << 16 | (uint64_t)tween->state << 8 | tween->motion};
    uint64_t hash = blw_hash(seed, words, sizeof words);
    hash = tween->has_extras ? hash_extras(hash, &pool->extras[slot]) : hash;
    for (uint32_t i = tween->first_channel; i != BLW_NONE; i = pool->channels[i].next) {
        hash = hash_channel(hash, pool, &pool->channels[i]);
    }
    return hash;
}

uint64_t blw_tween_pool_hash(const blw_tween_pool* pool) {
    uint64_t hash = blwi_pool_hash(0, &pool->handles);
    for (uint32_t i = next_taken(&pool->handles, 0); i != BLW_NONE; i = next_taken(&pool->handles, i + 1)) {
        hash = hash_tween(hash, pool, i);
    }
    for (uint32_t i = next_taken(&pool->layer_slots, 0); i != BLW_NONE; i = next_taken(&pool->layer_slots, i + 1)) {
        const blwi_layer* layer = &pool->layers[i];
        uint64_t words[] = {0, bits_of(layer->base), bits_of(layer->written), layer->has_written};
        memcpy(&words[0], &layer->sum, sizeof layer->sum);
        hash = blw_hash(hash, words, sizeof words);
    }
    return hash;
}
