/* A playback pool's memory, and its part of the scheduler's snapshot and hash. */
#include "core/capacity.h"
#include "core/error.h"
#include "coroutine/extension.h"
#include "playback/playback.h"

enum {
    DEFAULT_BINDINGS_PER_PLAYBACK = 4
};

static void walk(blwi_snapshot* snapshot, void* self) {
    blw_playback_pool* pool = self;
    BLWI_SNAPSHOT_VALUE(snapshot, pool->last_step);
    BLWI_SNAPSHOT_VALUE(snapshot, pool->bindings_used);
    BLWI_SNAPSHOT_VALUE(snapshot, pool->bindings_live);
    blwi_pool_walk(snapshot, &pool->slots);
    blwi_pool_walk_rows(snapshot, &pool->slots, pool->playbacks, sizeof *pool->playbacks);
    blwi_snapshot_field(snapshot, pool->bindings, pool->bindings_used * sizeof *pool->bindings);
}

static uint64_t hash_adjustments(uint64_t seed, const blwi_playback* playback) {
    const uint64_t words[] = {(uint64_t)playback->offset, playback->is_paused};
    return blw_hash(blw_hash(seed, words, sizeof words), &playback->speed, sizeof playback->speed);
}

static uint64_t hash_binding(uint64_t seed, const blw_playback_pool* pool, const blwi_binding* binding) {
    const blwi_playback* playback = &pool->playbacks[binding->playback];
    const uint64_t flags = (uint64_t)binding->wrap << 4 | (uint64_t)playback->rule.reverse << 3 |
                           (uint64_t)playback->has_start << 2 | (uint64_t)playback->skips_past_events << 1 |
                           (uint64_t)binding->writes;
    const uint64_t words[] = {playback->task.id,
                              (uint64_t)playback->rule.length,
                              (uint64_t)playback->rule.duration,
                              (uint64_t)blwi_playback_delivered(pool, playback),
                              (uint64_t)binding->started,
                              binding->destination.key,
                              binding->track,
                              binding->clip,
                              flags};
    seed = blw_hash(seed, words, sizeof words);
    return blwi_playback_is_adjusted(playback) ? hash_adjustments(seed, playback) : seed;
}

static uint64_t hash(uint64_t seed, const void* self) {
    const blw_playback_pool* pool = self;
    for (const blwi_binding* binding = pool->bindings; binding < pool->bindings + pool->bindings_used; binding++) {
        if (binding->playback != BLW_NONE) {
            seed = hash_binding(seed, pool, binding);
        }
    }
    return seed;
}

static void forget_scheduler(void* self) {
    blw_playback_pool* pool = self;
    pool->scheduler = NULL;
    pool->bindings_used = 0;
}

static void release(blw_playback_pool* pool) {
    const blw_context* context = &pool->context;
    blwi_pool_free(context, &pool->slots);
    blwi_release(context, pool->block);
    blwi_release(context, pool->bindings);
    blwi_release(context, pool->due);
    blwi_release(context, pool->playbacks);
    blwi_release(context, pool);
}

static void step_pool(void* self, blw_time now, blw_time step) {
    blw_playback_pool* pool = self;
    pool->is_stepping = true;
    blwi_playbacks_step(pool, now, step);
    pool->is_stepping = false;
    if (pool->is_destroy_pending) {
        release(pool);
    }
}

static bool reserve(blw_playback_pool* pool, const blw_playback_pool_desc* desc) {
    const blw_context* context = &pool->context;
    pool->slots.keeps_free_list = true; /* The scheduler's hash covers each playback's slot. */
    pool->capacity = desc->capacity;
    pool->binding_capacity = desc->binding_capacity;
    pool->playbacks = blwi_allocate(context, desc->capacity, sizeof *pool->playbacks);
    pool->due = blwi_allocate(context, desc->capacity, sizeof *pool->due);
    pool->bindings = blwi_allocate(context, 2 * (size_t)desc->binding_capacity, sizeof *pool->bindings);
    pool->block = blwi_playback_block_create(context, desc->binding_capacity);
    return pool->playbacks != NULL && pool->due != NULL && pool->bindings != NULL && pool->block != NULL &&
           blwi_pool_reserve(context, &pool->slots, desc->capacity);
}

static blw_result set_up(blw_playback_pool* pool, blw_scheduler* scheduler, const blw_playback_pool_desc* desc,
                         blw_error* error) {
    if (!reserve(pool, desc)) {
        return BLWI_FAIL_MEMORY(error, "a playback pool's capacity");
    }
    const blwi_extension extension = {.self = pool,
                                      .step = step_pool,
                                      .stopped = blwi_playback_remove,
                                      .walk = walk,
                                      .hash = hash,
                                      .scheduler_destroyed = forget_scheduler,
                                      .write = blwi_playbacks_export,
                                      .clear = blwi_playbacks_clear,
                                      .read = blwi_playbacks_import};
    BLWI_TRY(blwi_scheduler_attach(scheduler, &extension, &pool->extension, error));
    pool->scheduler = scheduler;
    pool->last_step = blw_scheduler_step_count(scheduler);
    return BLW_OK;
}

blw_result blw_playback_pool_create(blw_scheduler* scheduler, const blw_playback_pool_desc* desc,
                                    blw_playback_pool** pool, blw_error* error) {
    BLWI_REQUIRE(pool != NULL, error, "pool is NULL");
    *pool = NULL;
    BLWI_REQUIRE(scheduler != NULL, error, "scheduler is NULL");
    blw_playback_pool_desc capacities = desc != NULL ? *desc : (blw_playback_pool_desc){0};
    BLWI_TRY(blwi_capacity_resolve(&capacities.capacity, BLWI_DEFAULT_CAPACITY, BLWI_MAX_CAPACITY, "capacity", error));
    BLWI_TRY(blwi_capacity_resolve(&capacities.binding_capacity, capacities.capacity * DEFAULT_BINDINGS_PER_PLAYBACK,
                                   BLWI_MAX_CAPACITY, "binding_capacity", error));

    const blw_context* context = blwi_scheduler_context(scheduler);
    blw_playback_pool* made = blwi_allocate(context, 1, sizeof *made);
    if (made == NULL) {
        return BLWI_FAIL_MEMORY(error, "a playback pool");
    }
    made->context = *context;
    const blw_result result = set_up(made, scheduler, &capacities, error);
    if (result != BLW_OK) {
        blw_playback_pool_destroy(made);
        return result;
    }
    *pool = made;
    return BLW_OK;
}

void blw_playback_pool_destroy(blw_playback_pool* pool) {
    if (pool == NULL) {
        return;
    }
    if (pool->scheduler != NULL) {
        blwi_scheduler_detach(pool->scheduler, pool->extension);
        forget_scheduler(pool);
    }
    pool->is_destroy_pending = true;
    if (!pool->is_stepping) {
        release(pool);
    }
}

size_t blw_playback_pool_count(const blw_playback_pool* pool) {
    return pool->scheduler != NULL ? pool->slots.live : 0;
}

blw_error blw_playback_pool_body_error(const blw_playback_pool* pool) {
    return pool->body_error;
}
