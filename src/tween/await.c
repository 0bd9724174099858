/* An awaited tween has a task with no body on the scheduler, which ends when the tween does. Each side holds only the
 * other's handle, so neither's snapshot needs the other. */
#include "billow/tween_await.h"
#include "core/error.h"
#include "coroutine/extension.h"
#include "tween/pool.h"

/* No entity's, so that stopping an owner's tasks does not end other coroutines' waits. */
#define TASK_OWNER UINT64_MAX

/* The task that stands for a root, or zero. If only one of the two has been restored, the handle may be another's. */
static blw_task task_of(const blw_tween_pool* pool, uint32_t root) {
    const blw_task task = {blwi_tween_extras_of(pool, root)->awaited_task};
    return blwi_task_key(pool->waker.scheduler, pool->waker.extension, task) == root ? task : (blw_task){0};
}

static void wake(const blw_tween_pool* pool, uint32_t root) {
    blw_scheduler* scheduler = pool->waker.scheduler;
    const blw_task task = task_of(pool, root);
    if (task.id != 0 && pool->tweens[root].state == BLW_PLAYER_FINISHED) {
        blwi_task_finish(scheduler, task, blw_scheduler_now(scheduler));
    } else {
        blw_task_stop(scheduler, task);
    }
}

static void detach(void* scheduler, uint32_t extension) {
    blwi_scheduler_detach(scheduler, extension);
}

/* The tween goes on, and finds the handle stale. */
static void ignore_stop(void* pool, uint32_t root) {
    (void)pool;
    (void)root;
}

static void forget_scheduler(void* self) {
    blw_tween_pool* pool = self;
    pool->waker = (blwi_tween_waker){0};
    for (uint32_t slot = 0; slot < pool->handles.touched; slot++) {
        pool->extras[slot].awaited_task = 0;
    }
}

blw_result blw_tween_pool_attach(blw_tween_pool* pool, blw_scheduler* scheduler, blw_error* error) {
    BLWI_REQUIRE(pool != NULL, error, "pool is NULL");
    BLWI_REQUIRE(scheduler != NULL, error, "scheduler is NULL");
    if (pool->waker.scheduler != NULL) {
        return pool->waker.scheduler == scheduler
                   ? BLW_OK
                   : BLWI_FAIL(error, BLW_ERROR_STATE, "the pool is attached to another scheduler");
    }
    const blwi_extension extension = {.self = pool, .stopped = ignore_stop, .scheduler_destroyed = forget_scheduler};
    uint32_t id;
    BLWI_TRY(blwi_scheduler_attach(scheduler, &extension, &id, error));
    pool->waker = (blwi_tween_waker){scheduler, id, wake, detach};
    return BLW_OK;
}

blw_yield blw_yield_to_tween(blw_coroutine* co, blw_tween_pool* pool, blw_tween tween) {
    if (pool == NULL || pool->waker.scheduler != co->scheduler) {
        return blw_yield_failure(co, "the awaited tween's pool is not attached to this scheduler");
    }
    const uint32_t root = blwi_pool_find(&pool->handles, tween.id);
    if (root == BLW_NONE) {
        return blw_yield_to_task(co, (blw_task){0});
    }
    if (pool->tweens[root].parent != BLW_NONE) {
        return blw_yield_failure(co, "the awaited tween is an item of a sequence");
    }
    blw_task task = task_of(pool, root);
    if (task.id == 0 && blwi_task_open(co->scheduler, pool->waker.extension, TASK_OWNER, root, &task, NULL) != BLW_OK) {
        return blw_yield_failure(co, "the scheduler is full, and an awaited tween takes a task");
    }
    blwi_tween_make_extras(pool, root)->awaited_task = task.id;
    blwi_tween_set_clock(pool, root, blwi_tween_clock(pool, root)); /* Its end is no longer quiet. */
    if (pool->tweens[root].state == BLW_PLAYER_FINISHED || pool->tweens[root].state == BLW_PLAYER_STOPPED) {
        blwi_tween_wake(pool, root);
    }
    return blw_yield_to_task(co, task);
}
