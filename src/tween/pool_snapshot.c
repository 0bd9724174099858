/* A pool's snapshot and hash. Of the lanes, only their order and their clocks are saved. */
#include "core/error.h"
#include "tween/pool.h"

#include <string.h>

void blwi_tween_pool_clear(blw_tween_pool* pool) {
    blwi_remains_clear_all(pool);
    for (uint32_t i = 0; blwi_pool_seek(&pool->channel_slots, &i); i++) {
        if (pool->channels[i].claimed) {
            blwi_index_forget(&pool->claims, blwi_site_hash(&pool->channels[i].site));
        }
    }
    for (uint32_t i = 0; blwi_pool_seek(&pool->layer_slots, &i); i++) {
        blwi_index_forget(&pool->layer_index, blwi_site_hash(&pool->layers[i].site));
    }
    for (uint32_t i = 0; blwi_pool_seek(&pool->handles, &i); i++) {
        if (blwi_tween_extras_of(pool, i)->heads_owner) {
            blwi_index_forget(&pool->owners, blwi_owner_hash(pool->extras[i].owner));
        }
    }
    blwi_pool_clear(&pool->channel_slots);
    blwi_pool_clear(&pool->layer_slots);
    blwi_pool_clear(&pool->handles);
    blwi_curves_clear(&pool->curves);
    blwi_lanes_clear(&pool->lanes);
}

/* The rows of the taken slots alone, a run at a time. */
static void walk_taken(blwi_snapshot* snapshot, blwi_pool* slots, void* rows, size_t row_size) {
    blwi_pool_walk(snapshot, slots);
    for (uint32_t first = 0; blwi_pool_seek(slots, &first);) {
        uint32_t end = first + 1;
        while (blwi_pool_is_taken(slots, end)) {
            end++;
        }
        blwi_snapshot_field(snapshot, (char*)rows + first * row_size, (end - first) * row_size);
        first = end;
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

/* Enters a restored node in the indices and the counts. */
static void enter(blw_tween_pool* pool, uint32_t slot) {
    const blwi_tween* tween = &pool->tweens[slot];
    if (blwi_tween_extras_of(pool, slot)->heads_owner) {
        blwi_index_insert(&pool->owners, blwi_owner_hash(pool->extras[slot].owner), slot);
    }
    if (tween->curve != BLW_NONE) {
        pool->curves.slots[tween->curve].users++;
    }
    for (uint32_t i = tween->first_channel; i != BLW_NONE; i = pool->channels[i].next) {
        blwi_pool_take_slot(&pool->channel_slots, i);
        if (pool->channels[i].claimed) {
            blwi_index_insert(&pool->claims, blwi_site_hash(&pool->channels[i].site), i);
        }
    }
}

/* Channels go with their tweens, which leaves out all remains. */
static void walk(blwi_snapshot* snapshot, void* object) {
    blw_tween_pool* pool = object;
    const bool is_restoring = snapshot->restoring != NULL;
    if (is_restoring) {
        blwi_tween_pool_clear(pool);
    }
    blwi_curves_walk(snapshot, &pool->curves);
    walk_taken(snapshot, &pool->layer_slots, pool->layers, sizeof *pool->layers);
    BLWI_SNAPSHOT_VALUE(snapshot, pool->oldest_layer);
    for (uint32_t left = is_restoring ? pool->layer_slots.live : 0, i = pool->oldest_layer; left > 0; left--) {
        blwi_index_insert(&pool->layer_index, blwi_site_hash(&pool->layers[i].site), i);
        i = pool->layers[i].newer;
    }
    walk_taken(snapshot, &pool->handles, pool->tweens, sizeof *pool->tweens);
    uint32_t root_count = 0;
    for (uint32_t slot = 0; blwi_pool_seek(&pool->handles, &slot); slot++) {
        const blwi_tween* tween = &pool->tweens[slot];
        blwi_prefetch_slots(pool, slot);
        if (tween->has_item) {
            BLWI_SNAPSHOT_VALUE(snapshot, pool->items[slot]);
        }
        if (tween->has_extras) {
            BLWI_SNAPSHOT_VALUE(snapshot, pool->extras[slot]);
        }
        for (uint32_t i = tween->first_channel; i != BLW_NONE; i = pool->channels[i].next) {
            BLWI_SNAPSHOT_VALUE(snapshot, pool->channels[i]);
        }
        if (is_restoring) {
            enter(pool, slot);
        }
        root_count += tween->has_lanes;
    }
    walk_lanes(snapshot, pool, root_count);
}

blwi_snapshot_subject blwi_tween_pool_subject(const blw_tween_pool* pool) {
    const uint64_t layout[] = {
        (uintptr_t)pool,       pool->handles.capacity,     pool->channel_slots.capacity, pool->layer_slots.capacity,
        pool->curves.capacity, pool->curves.piece_capacity};
    return (blwi_snapshot_subject){"tween pool", blw_hash(0, layout, sizeof layout), walk, pool};
}

blw_result blwi_tween_pool_check_idle(const blw_tween_pool* pool, blw_error* error) {
    BLWI_REQUIRE(pool != NULL, error, "pool is NULL");
    if (pool->callbacks_running > 0) {
        return BLWI_FAIL(error, BLW_ERROR_STATE, "a tween pool cannot be saved or restored from one of its callbacks");
    }
    return BLW_OK;
}

size_t blw_tween_pool_snapshot_size(const blw_tween_pool* pool) {
    return blwi_snapshot_size(blwi_tween_pool_subject(pool));
}

blw_result blw_tween_pool_save(const blw_tween_pool* pool, void* buffer, size_t size, blw_error* error) {
    BLWI_TRY(blwi_tween_pool_check_idle(pool, error));
    return blwi_snapshot_save(blwi_tween_pool_subject(pool), buffer, size, error);
}

blw_result blw_tween_pool_restore(blw_tween_pool* pool, const void* buffer, size_t size, blw_error* error) {
    BLWI_TRY(blwi_tween_pool_check_idle(pool, error));
    return blwi_snapshot_restore(blwi_tween_pool_subject(pool), buffer, size, error);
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

/* Extras that are all 0 are as none. */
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
    static const uint64_t none[sizeof words / sizeof words[0]] = {0};
    return memcmp(words, none, sizeof words) != 0 ? blw_hash(seed, words, sizeof words) : seed;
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
    for (uint32_t i = 0; blwi_pool_seek(&pool->handles, &i); i++) {
        blwi_prefetch_slots(pool, i);
        hash = hash_tween(hash, pool, i);
    }
    for (uint32_t left = pool->layer_slots.live, i = pool->oldest_layer; left > 0; left--, i = pool->layers[i].newer) {
        const blwi_layer* layer = &pool->layers[i];
        uint64_t words[] = {0, bits_of(layer->base), bits_of(layer->written), layer->has_written};
        memcpy(&words[0], &layer->sum, sizeof layer->sum);
        hash = blw_hash(hash, words, sizeof words);
    }
    return hash;
}
