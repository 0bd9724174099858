#include "coroutine/extension.h"

#include "core/error.h"
#include "coroutine/list.h"
#include "coroutine/task.h"

blw_result blwi_scheduler_attach(blw_scheduler* scheduler, const blwi_extension* extension, uint32_t* id,
                                 blw_error* error) {
    BLWI_ASSERT(extension->self != NULL && extension->stopped != NULL && extension->scheduler_destroyed != NULL);
    if (blwi_scheduler_is_busy(scheduler)) {
        return BLWI_FAIL(error, BLW_ERROR_STATE, "nothing can join the scheduler inside a step or a callback");
    }
    for (uint32_t i = 0; i < BLWI_MAX_EXTENSIONS; i++) {
        if (scheduler->extensions[i].self == NULL) {
            scheduler->extensions[i] = *extension;
            scheduler->extension_changes++;
            *id = i;
            return BLW_OK;
        }
    }
    return BLWI_FAIL(error, BLW_ERROR_FULL, "the scheduler is full: at most %d objects can run on it",
                     BLWI_MAX_EXTENSIONS);
}

static bool belongs_to(const blwi_task* task, uint32_t id) {
    return task->phase != BLWI_RETIRED && blwi_has_flag(task, BLWI_IS_BODILESS) && task->program == id;
}

void blwi_scheduler_detach(blw_scheduler* scheduler, uint32_t id) {
    BLWI_ASSERT(id < BLWI_MAX_EXTENSIONS && scheduler->extensions[id].self != NULL);
    const blwi_pool* pool = &scheduler->pool;
    for (uint32_t slot = blwi_pool_next(pool, 0); slot != BLW_NONE; slot = blwi_pool_next(pool, slot + 1)) {
        if (belongs_to(&scheduler->tasks[slot], id)) {
            scheduler->tasks[slot].cause = BLW_CAUSE_STOP;
            blwi_task_retire(scheduler, slot, NULL, scheduler->saved.now);
        }
    }
    scheduler->extensions[id] = (blwi_extension){0};
    scheduler->extension_changes++;
}

bool blwi_scheduler_is_busy(const blw_scheduler* scheduler) {
    return scheduler->open_calls > 0;
}

const blw_context* blwi_scheduler_context(const blw_scheduler* scheduler) {
    return &scheduler->context;
}

blw_result blwi_task_open(blw_scheduler* scheduler, uint32_t id, uint64_t owner, uint32_t key, blw_task* out,
                          blw_error* error) {
    BLWI_ASSERT(id < BLWI_MAX_EXTENSIONS && scheduler->extensions[id].self != NULL);
    BLWI_TRY(blwi_task_check_room(scheduler, error));
    const uint32_t slot = blwi_task_take(scheduler, owner);
    blwi_task* task = &scheduler->tasks[slot];
    blwi_set_flag(task, BLWI_IS_BODILESS, true);
    task->program = (uint8_t)id;
    task->position = key;
    out->id = blwi_pool_handle(&scheduler->pool, slot);
    return BLW_OK;
}

uint32_t blwi_task_key(const blw_scheduler* scheduler, uint32_t id, blw_task task) {
    const uint32_t slot = blwi_task_find_live(scheduler, task);
    return slot != BLW_NONE && belongs_to(&scheduler->tasks[slot], id) ? scheduler->tasks[slot].position : BLW_NONE;
}

void blwi_task_set_key(blw_scheduler* scheduler, blw_task task, uint32_t key) {
    const uint32_t slot = blwi_task_find_live(scheduler, task);
    if (slot != BLW_NONE) {
        scheduler->tasks[slot].position = key;
    }
}

void blwi_task_finish(blw_scheduler* scheduler, blw_task task, blw_time time) {
    const uint32_t slot = blwi_task_find_live(scheduler, task);
    BLWI_ASSERT(slot == BLW_NONE || blwi_has_flag(&scheduler->tasks[slot], BLWI_IS_BODILESS));
    if (slot != BLW_NONE) {
        scheduler->tasks[slot].cause = BLW_CAUSE_FINISH;
        blwi_task_retire(scheduler, slot, NULL, time);
    }
}

void blwi_tasks_stop_owned(blw_scheduler* scheduler, uint32_t id, uint64_t owner) {
    const uint32_t newest = *blwi_buckets_find(&scheduler->owners, owner);
    uint32_t slot = newest != BLW_NONE ? scheduler->tasks[newest].owner_links.previous : BLW_NONE;
    while (slot != BLW_NONE) {
        const blwi_task* task = &scheduler->tasks[slot];
        const uint32_t newer = slot != newest ? task->owner_links.previous : BLW_NONE;
        if (task->owner == owner && belongs_to(task, id)) {
            blw_task_stop(scheduler, (blw_task){blwi_pool_handle(&scheduler->pool, slot)});
        }
        slot = newer;
    }
}
