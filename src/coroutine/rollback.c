/* Saving, restoring and hashing a scheduler. */
#include "coroutine/rollback.h"

#include "core/error.h"
#include "coroutine/list.h"
#include "coroutine/stack.h"

/* Finding a task's bucket again takes about as long as copying this many. */
enum {
    BUCKETS_A_TASK = 32
};

static void walk(blwi_snapshot* snapshot, void* object) {
    blw_scheduler* scheduler = object;
    bool has_buckets = scheduler->pool.live > scheduler->owners.count / BUCKETS_A_TASK;
    BLWI_SNAPSHOT_VALUE(snapshot, has_buckets);
    const bool relinks = snapshot->restoring != NULL && !has_buckets;
    if (relinks) {
        blwi_buckets_clear_all(scheduler);
    }
    BLWI_SNAPSHOT_VALUE(snapshot, scheduler->saved);
    blwi_pool_walk(snapshot, &scheduler->pool);
    blwi_pool_walk_rows(snapshot, &scheduler->pool, scheduler->tasks, sizeof *scheduler->tasks);
    blwi_order_walk(snapshot, &scheduler->order);
    blwi_arena_walk(snapshot, &scheduler->arena);
    if (has_buckets) {
        blwi_snapshot_field(snapshot, scheduler->owners.lists, scheduler->owners.count * sizeof(uint32_t));
        blwi_snapshot_field(snapshot, scheduler->names.lists, scheduler->names.count * sizeof(uint32_t));
    } else if (relinks) {
        blwi_buckets_relink_all(scheduler);
    }
    for (uint32_t i = 0; i < BLWI_MAX_EXTENSIONS; i++) {
        if (scheduler->extensions[i].walk != NULL) {
            scheduler->extensions[i].walk(snapshot, scheduler->extensions[i].self);
        }
    }
}

/* States may point into each other, so the arena's address is part of the identity. */
blwi_snapshot_subject blwi_scheduler_subject(const blw_scheduler* scheduler) {
    const uint64_t layout[] = {(uintptr_t)scheduler,    (uintptr_t)scheduler->arena.bytes,
                               scheduler->arena.end,    scheduler->desc.capacity,
                               scheduler->desc.history, scheduler->extension_changes};
    return (blwi_snapshot_subject){"scheduler", blw_hash(0, layout, sizeof layout), walk, scheduler};
}

blw_result blwi_scheduler_check_idle(const blw_scheduler* scheduler, const char* verb, blw_error* error) {
    BLWI_REQUIRE(scheduler != NULL, error, "scheduler is NULL");
    if (blwi_scheduler_is_busy(scheduler)) {
        return BLWI_FAIL(error, BLW_ERROR_STATE, "the scheduler cannot %s inside a step or a callback", verb);
    }
    return BLW_OK;
}

size_t blw_scheduler_snapshot_size(const blw_scheduler* scheduler) {
    return blwi_snapshot_size(blwi_scheduler_subject(scheduler));
}

blw_result blw_scheduler_save(const blw_scheduler* scheduler, void* buffer, size_t size, blw_error* error) {
    BLWI_TRY(blwi_scheduler_check_idle(scheduler, "save", error));
    return blwi_snapshot_save(blwi_scheduler_subject(scheduler), buffer, size, error);
}

blw_result blw_scheduler_restore(blw_scheduler* scheduler, const void* buffer, size_t size, blw_error* error) {
    BLWI_TRY(blwi_scheduler_check_idle(scheduler, "restore", error));
    return blwi_snapshot_restore(blwi_scheduler_subject(scheduler), buffer, size, error);
}

/* Offsets and sizes in the arena follow the width of a pointer, so they stay out. */
static uint64_t hash_stack(uint64_t hash, const blw_scheduler* scheduler, uint32_t top) {
    for (uint32_t offset = top; offset != 0;) {
        const blwi_frame* frame = blwi_frame_at(scheduler, offset);
        hash = blw_hash(hash + (uint64_t)blwi_frame_kind_of(frame), frame + 1, frame->hashed_size);
        offset = frame->below;
    }
    return hash;
}

static uint64_t what_is_awaited(const blwi_task* task) {
    if (task->wait == BLWI_WAIT_TASK || task->wait == BLWI_WAIT_CHILD) {
        return task->awaited.slot;
    }
    return task->awaited_cause != BLW_CAUSE_NONE ? (uint64_t)task->awaited.end_time : 0;
}

static uint64_t hash_task(uint64_t seed, const blw_scheduler* scheduler, const blwi_task* task) {
    if (task->phase == BLWI_RETIRED) {
        const uint64_t outcome[] = {task->cause, (uint64_t)task->awaited.end_time, task->queue_links.next};
        return blw_hash(seed, outcome, sizeof outcome);
    }
    /* Which waiter polls a future follows from hints that a restore leaves alone. */
    const uint8_t wait = task->wait == BLWI_WAIT_SAME_FUTURE ? (uint8_t)BLWI_WAIT_FUTURE : task->wait;
    const uint8_t small[sizeof(uint64_t)] = {task->program, task->phase, wait,
                                             task->flags,   task->cause, task->awaited_cause};
    const bool is_ordered = task->top != 0 && task->position != BLW_NONE;
    const uint64_t fields[] = {task->owner,
                               task->life.first_step,
                               task->position,
                               what_is_awaited(task),
                               task->wait == BLWI_WAIT_DUE ? task->queue_links.next : 0,
                               is_ordered ? (uint64_t)scheduler->order.wake_times[task->position] : 0,
                               blwi_name_of(scheduler, task)};
    return hash_stack(blw_hash(blw_hash(seed, small, sizeof small), fields, sizeof fields), scheduler, task->top);
}

uint64_t blw_scheduler_hash(const blw_scheduler* scheduler) {
    const uint64_t clock[] = {(uint64_t)scheduler->saved.now, scheduler->saved.step_count};
    uint64_t hash = blwi_pool_hash(blw_hash(0, clock, sizeof clock), &scheduler->pool);
    const blwi_pool* pool = &scheduler->pool;
    for (uint32_t slot = blwi_pool_next(pool, 0); slot != BLW_NONE; slot = blwi_pool_next(pool, slot + 1)) {
        hash = hash_task(hash, scheduler, &scheduler->tasks[slot]);
    }
    for (uint32_t i = 0; i < BLWI_MAX_EXTENSIONS; i++) {
        if (scheduler->extensions[i].hash != NULL) {
            hash = scheduler->extensions[i].hash(hash, scheduler->extensions[i].self);
        }
    }
    return hash;
}
