/* A pool's memory, snapshot and hash. */
#include "tween/pool.h"

#include "core/capacity.h"
#include "core/error.h"

#include <string.h>

enum {
    DEFAULT_CHANNELS_PER_TWEEN = 4,
    DEFAULT_EASINGS = 64,
    DEFAULT_PIECES_PER_EASING = 16,
    MAX_EASINGS = 1 << 16
};

static blw_result resolve_desc(blw_tween_pool_desc* desc, blw_error* error) {
    const uint32_t limit = BLWI_MAX_CAPACITY;
    BLWI_TRY(blwi_capacity_resolve(&desc->capacity, BLWI_DEFAULT_CAPACITY, limit, "capacity", error));
    BLWI_TRY(blwi_capacity_resolve(&desc->channel_capacity, desc->capacity * DEFAULT_CHANNELS_PER_TWEEN, limit,
                                   "channel_capacity", error));
    BLWI_TRY(blwi_capacity_resolve(&desc->easing_capacity, DEFAULT_EASINGS, MAX_EASINGS, "easing_capacity", error));
    return blwi_capacity_resolve(&desc->piece_capacity, desc->easing_capacity * DEFAULT_PIECES_PER_EASING, limit,
                                 "piece_capacity", error);
}

static bool reserve(blw_tween_pool* pool, const blw_tween_pool_desc* desc) {
    const blw_context* context = &pool->context;
    const uint32_t channels = desc->channel_capacity;
    pool->tweens = blwi_allocate(context, desc->capacity, sizeof *pool->tweens);
    pool->glides = blwi_allocate(context, desc->capacity, sizeof *pool->glides);
    pool->channels = blwi_allocate(context, channels, sizeof *pool->channels);
    return pool->tweens != NULL && pool->glides != NULL && pool->channels != NULL &&
           blwi_pool_reserve(context, &pool->handles, desc->capacity) &&
           blwi_pool_reserve(context, &pool->channel_slots, channels) &&
           blwi_index_create(context, &pool->claims, channels, channels) &&
           blwi_index_create(context, &pool->chaining, channels, channels) &&
           blwi_curves_create(context, &pool->curves, desc->easing_capacity, desc->piece_capacity);
}

blw_result blw_tween_pool_create(const blw_context* context, const blw_tween_pool_desc* desc, blw_tween_pool** pool,
                                 blw_error* error) {
    BLWI_REQUIRE(pool != NULL, error, "pool is NULL");
    *pool = NULL;
    blw_context resolved;
    BLWI_TRY(blwi_context_resolve(context, &resolved, error));
    blw_tween_pool_desc capacities = desc != NULL ? *desc : (blw_tween_pool_desc){0};
    BLWI_TRY(resolve_desc(&capacities, error));

    blw_tween_pool* made = blwi_allocate(&resolved, 1, sizeof *made);
    if (made != NULL) {
        made->context = resolved;
    }
    if (made == NULL || !reserve(made, &capacities)) {
        blw_tween_pool_destroy(made);
        return BLWI_FAIL_MEMORY(error, "a tween pool");
    }
    *pool = made;
    return BLW_OK;
}

static void land_all(blw_tween_pool* pool) {
    for (uint32_t slot = 0; slot < pool->handles.touched; slot++) {
        blwi_tween_disturb(pool, slot);
    }
}

void blw_tween_pool_destroy(blw_tween_pool* pool) {
    if (pool == NULL) {
        return;
    }
    const blw_context* context = &pool->context;
    land_all(pool);
    blwi_curves_free(context, &pool->curves);
    blwi_index_free(context, &pool->chaining);
    blwi_index_free(context, &pool->claims);
    blwi_pool_free(context, &pool->channel_slots);
    blwi_pool_free(context, &pool->handles);
    blwi_release(context, pool->channels);
    blwi_release(context, pool->glides);
    blwi_release(context, pool->tweens);
    blwi_release(context, pool);
}

size_t blw_tween_pool_count(const blw_tween_pool* pool) {
    return pool->handles.live;
}

static void walk_clocks(blwi_snapshot* snapshot, blw_tween_pool* pool) {
    for (uint32_t slot = 0; slot < pool->handles.touched; slot++) {
        blw_time clock = snapshot->saving != NULL ? blwi_glide_clock(&pool->glides[slot]) : 0;
        BLWI_SNAPSHOT_VALUE(snapshot, clock);
        if (snapshot->restoring != NULL) {
            pool->glides[slot].clock = clock;
        }
    }
}

static void walk(blwi_snapshot* snapshot, void* object) {
    blw_tween_pool* pool = object;
    if (snapshot->restoring != NULL) {
        land_all(pool);
        blwi_claims_forget(pool);
    }
    blwi_pool_walk(snapshot, &pool->handles);
    blwi_snapshot_field(snapshot, pool->tweens, pool->handles.touched * sizeof *pool->tweens);
    walk_clocks(snapshot, pool);
    blwi_pool_walk(snapshot, &pool->channel_slots);
    blwi_snapshot_field(snapshot, pool->channels, pool->channel_slots.touched * sizeof *pool->channels);
    blwi_curves_walk(snapshot, &pool->curves);
    if (snapshot->restoring != NULL) {
        blwi_claims_reindex(pool);
    }
}

static blwi_snapshot_subject subject_of(const blw_tween_pool* pool) {
    const uint64_t layout[] = {(uintptr_t)pool, pool->handles.capacity, pool->channel_slots.capacity,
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

static uint64_t hash_channel(uint64_t seed, const blwi_tween_channel* channel) {
    const uint64_t flags = (uint64_t)channel->kind << 3 | (uint64_t)channel->has_from << 2 |
                           (uint64_t)channel->claimed << 1 | (uint64_t)channel->gone;
    uint64_t words[] = {0, 0, 0, 0, channel->destination.key, channel->offset, channel->earlier, flags};
    memcpy(&words[0], &channel->from, sizeof channel->from);
    memcpy(&words[2], &channel->to, sizeof channel->to);
    return blw_hash(seed, words, sizeof words);
}

static uint64_t hash_tween(uint64_t seed, const blw_tween_pool* pool, uint32_t slot) {
    const blwi_tween* tween = &pool->tweens[slot];
    const blwi_timing* timing = &tween->timing;
    const blw_time times[] = {timing->delay,        timing->duration,
                              tween->offset,        blwi_glide_clock(&pool->glides[slot]),
                              tween->next_callback, tween->placed};
    uint32_t words[] = {0,           timing->plays, timing->yoyo,    tween->parent,       tween->next_item,
                        tween->kind, tween->state,  tween->captured, tween->auto_release, tween->callback != NULL};
    memcpy(&words[0], &timing->speed, sizeof timing->speed);
    const uint64_t curve = tween->curve != BLW_NONE ? pool->curves.slots[tween->curve].content : 0;
    uint64_t hash = blw_hash(blw_hash(seed ^ curve, times, sizeof times), words, sizeof words);
    for (uint32_t i = tween->first_channel; i != BLW_NONE; i = pool->channels[i].next) {
        hash = hash_channel(hash, &pool->channels[i]);
    }
    return hash;
}

uint64_t blw_tween_pool_hash(const blw_tween_pool* pool) {
    uint64_t hash = blwi_pool_hash(0, &pool->handles);
    for (uint32_t slot = 0; slot < pool->handles.touched; slot++) {
        if (blwi_pool_is_taken(&pool->handles, slot)) {
            hash = hash_tween(hash, pool, slot);
        }
    }
    return hash;
}
