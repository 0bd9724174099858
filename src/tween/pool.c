/* A pool's memory. */
#include "tween/pool.h"

#include "core/capacity.h"
#include "core/error.h"

enum {
    DEFAULT_CHANNELS_PER_TWEEN = 4,
    DEFAULT_EASINGS = 64,
    DEFAULT_PIECES_PER_EASING = 16,
    MAX_EASINGS = BLWI_FORM_EASING + 1,
    BUCKETS_PER_CLAIM = 2 /* Each other claim in a bucket costs a cache miss. */
};

static blw_result resolve_desc(blw_tween_pool_desc* desc, blw_error* error) {
    const uint32_t limit = BLWI_MAX_CAPACITY;
    BLWI_TRY(blwi_capacity_resolve(&desc->capacity, BLWI_DEFAULT_CAPACITY, limit, "capacity", error));
    BLWI_TRY(blwi_capacity_resolve(&desc->channel_capacity, desc->capacity * DEFAULT_CHANNELS_PER_TWEEN, limit,
                                   "channel_capacity", error));
    BLWI_TRY(blwi_capacity_resolve(&desc->additive_capacity, desc->capacity, limit, "additive_capacity", error));
    BLWI_TRY(blwi_capacity_resolve(&desc->easing_capacity, DEFAULT_EASINGS, MAX_EASINGS, "easing_capacity", error));
    return blwi_capacity_resolve(&desc->piece_capacity, desc->easing_capacity * DEFAULT_PIECES_PER_EASING, limit,
                                 "piece_capacity", error);
}

static bool reserve(blw_tween_pool* pool, const blw_tween_pool_desc* desc) {
    const blw_context* context = &pool->context;
    const uint32_t channels = desc->channel_capacity;
    const uint32_t layers = desc->additive_capacity;
    pool->tweens = blwi_allocate(context, desc->capacity, sizeof *pool->tweens);
    pool->items = blwi_allocate(context, desc->capacity, sizeof *pool->items);
    pool->extras = blwi_allocate(context, desc->capacity, sizeof *pool->extras);
    pool->has_remains = blwi_allocate(context, desc->capacity, sizeof *pool->has_remains);
    pool->channels = blwi_allocate(context, channels, sizeof *pool->channels);
    pool->layers = blwi_allocate(context, layers, sizeof *pool->layers);
    return pool->tweens != NULL && pool->items != NULL && pool->extras != NULL && pool->channels != NULL &&
           pool->layers != NULL && pool->has_remains != NULL &&
           blwi_pool_reserve(context, &pool->handles, desc->capacity) &&
           blwi_pool_reserve(context, &pool->channel_slots, channels) &&
           blwi_pool_reserve(context, &pool->layer_slots, layers) &&
           blwi_index_create(context, &pool->claims, channels, BUCKETS_PER_CLAIM * channels) &&
           blwi_index_create(context, &pool->chaining, channels, channels) &&
           blwi_index_create(context, &pool->layer_index, layers, layers) &&
           blwi_index_create(context, &pool->owners, desc->capacity, desc->capacity) &&
           blwi_curves_create(context, &pool->curves, desc->easing_capacity, desc->piece_capacity) &&
           blwi_lanes_create(context, &pool->lanes, desc->capacity, channels);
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
        made->kernels = blwi_tween_kernels_for(blwi_context_tier(&resolved));
    }
    if (made == NULL || !reserve(made, &capacities)) {
        blw_tween_pool_destroy(made);
        return BLWI_FAIL_MEMORY(error, "a tween pool");
    }
    *pool = made;
    return BLW_OK;
}

bool blwi_tween_pool_leave(blw_tween_pool* pool) {
    if (!pool->doomed || pool->callbacks_running > 0) {
        return false;
    }
    const blw_context* context = &pool->context;
    if (pool->waker.scheduler != NULL) {
        pool->waker.detach(pool->waker.scheduler, pool->waker.extension);
    }
    blwi_lanes_free(context, &pool->lanes);
    blwi_curves_free(context, &pool->curves);
    blwi_index_free(context, &pool->owners);
    blwi_index_free(context, &pool->layer_index);
    blwi_index_free(context, &pool->chaining);
    blwi_index_free(context, &pool->claims);
    blwi_pool_free(context, &pool->layer_slots);
    blwi_pool_free(context, &pool->channel_slots);
    blwi_pool_free(context, &pool->handles);
    blwi_release(context, pool->layers);
    blwi_release(context, pool->channels);
    blwi_release(context, pool->has_remains);
    blwi_release(context, pool->extras);
    blwi_release(context, pool->items);
    blwi_release(context, pool->tweens);
    blwi_release(context, pool);
    return true;
}

void blw_tween_pool_destroy(blw_tween_pool* pool) {
    if (pool != NULL) {
        pool->doomed = true;
        blwi_tween_pool_leave(pool);
    }
}

size_t blw_tween_pool_count(const blw_tween_pool* pool) {
    return pool->handles.live;
}
