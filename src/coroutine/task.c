#include "coroutine/task.h"

#include "core/error.h"
#include "coroutine/future.h"
#include "coroutine/list.h"
#include "coroutine/stack.h"

blw_result blwi_task_check_room(const blw_scheduler* scheduler, blw_error* error) {
    if (scheduler->is_destroy_pending) {
        return BLWI_FAIL(error, BLW_ERROR_STATE, "the scheduler is being destroyed");
    }
    if (scheduler->saved.live_count == scheduler->desc.capacity) {
        return BLWI_FAIL(error, BLW_ERROR_FULL, "the scheduler is full: its capacity is %lu tasks",
                         (unsigned long)scheduler->desc.capacity);
    }
    return BLW_OK;
}

static void forget_oldest_outcome(blw_scheduler* scheduler) {
    const uint32_t oldest = scheduler->saved.ended;
    blwi_list_remove(scheduler, BLWI_LIST_QUEUE, &scheduler->saved.ended, oldest);
    blwi_pool_give_back(&scheduler->pool, oldest);
    scheduler->saved.ended_count--;
}

void blwi_tasks_trim(blw_scheduler* scheduler, blw_time ended_by) {
    const blwi_saved_fields* saved = &scheduler->saved;
    const uint32_t history = scheduler->desc.history;
    if (saved->ended_count > history && blwi_pool_is_excess(saved->ended_count - history, saved->live_count)) {
        while (saved->ended_count > history && scheduler->tasks[saved->ended].awaited.end_time <= ended_by) {
            forget_oldest_outcome(scheduler);
        }
        blwi_pool_trim(&scheduler->pool);
    }
}

uint32_t blwi_task_take(blw_scheduler* scheduler, uint64_t owner) {
    BLWI_ASSERT(blwi_task_check_room(scheduler, NULL) == BLW_OK);
    blwi_saved_fields* saved = &scheduler->saved;
    if (saved->ended_count > scheduler->desc.history) {
        forget_oldest_outcome(scheduler);
    }
    const uint32_t slot = blwi_pool_take(&scheduler->pool);
    BLWI_ASSERT(slot != BLW_NONE);
    scheduler->tasks[slot] = (blwi_task){.owner = owner, .waiters = BLW_NONE, .position = BLW_NONE};
    blwi_list_prepend(scheduler, BLWI_LIST_OWNER, blwi_buckets_find(&scheduler->owners, owner), slot);
    saved->live_count++;
    return slot;
}

uint32_t blwi_task_find_live(const blw_scheduler* scheduler, blw_task task) {
    const uint32_t slot = scheduler != NULL ? blwi_pool_find(&scheduler->pool, task.id) : BLW_NONE;
    return slot != BLW_NONE && scheduler->tasks[slot].phase != BLWI_RETIRED ? slot : BLW_NONE;
}

static bool is_in_order(const blwi_task* task) {
    return task->position != BLW_NONE && !blwi_has_flag(task, BLWI_IS_BODILESS);
}

static uint32_t entry_flags(const blwi_task* task) {
    if (task->phase != BLWI_RUNNING || task->wait != BLWI_WAIT_NOTHING || !blwi_has_flag(task, BLWI_HAS_BEGUN) ||
        blwi_has_flag(task, BLWI_HAS_SHOULD_END)) {
        return BLWI_SLOW_PATH;
    }
    if (!blwi_has_flag(task, BLWI_PASS_IS_NEW)) {
        return 0;
    }
    return task->program == BLW_PROGRAM_FOREVER ? BLWI_NEW_PASS | BLWI_TRUE_IS_DONE : BLWI_NEW_PASS;
}

void blwi_task_schedule(blw_scheduler* scheduler, const blwi_task* task) {
    if (!is_in_order(task)) {
        return;
    }
    const bool is_polled = blwi_has_flag(task, BLWI_HAS_SHOULD_END) && task->phase == BLWI_RUNNING;
    const bool is_awake = is_polled || task->wait == BLWI_WAIT_FAILED_FUTURE || !blwi_task_is_delayed(scheduler, task);
    blwi_order_set(&scheduler->order, task->position, task->top | entry_flags(task), is_awake);
    scheduler->effects |= BLWI_TASKS_CHANGED;
}

static uint32_t* list_of_wait(blw_scheduler* scheduler, const blwi_task* task) {
    switch ((blwi_wait)task->wait) {
    case BLWI_WAIT_DUE:
        return &scheduler->saved.due;
    case BLWI_WAIT_TASK:
    case BLWI_WAIT_CHILD:
    case BLWI_WAIT_SAME_FUTURE:
        return &scheduler->tasks[task->awaited.slot].waiters;
    case BLWI_WAIT_FUTURE:
        return &scheduler->saved.future_waiters;
    default:
        return NULL;
    }
}

void blwi_task_begin_wait(blw_scheduler* scheduler, uint32_t slot, blwi_wait wait) {
    blwi_task* task = &scheduler->tasks[slot];
    BLWI_ASSERT(task->wait == BLWI_WAIT_NOTHING && task->phase != BLWI_RETIRED);
    task->wait = (uint8_t)wait;
    blwi_list_append(scheduler, BLWI_LIST_QUEUE, list_of_wait(scheduler, task), slot);
}

uint32_t blwi_task_follower(const blw_scheduler* scheduler, const blwi_task* task) {
    const uint32_t first = task->waiters;
    return first != BLW_NONE && scheduler->tasks[first].wait == BLWI_WAIT_SAME_FUTURE ? first : BLW_NONE;
}

void blwi_task_follow(blw_scheduler* scheduler, uint32_t slot, uint32_t leader) {
    scheduler->tasks[slot].wait = BLWI_WAIT_SAME_FUTURE;
    scheduler->tasks[slot].awaited.slot = leader;
    blwi_list_prepend(scheduler, BLWI_LIST_QUEUE, &scheduler->tasks[leader].waiters, slot);
}

/* Gives the follower, which is then in no list, or BLW_NONE. */
static uint32_t unlink_follower(blw_scheduler* scheduler, blwi_task* task) {
    const uint32_t follower = blwi_task_follower(scheduler, task);
    if (follower != BLW_NONE) {
        blwi_list_remove(scheduler, BLWI_LIST_QUEUE, &task->waiters, follower);
    }
    return follower;
}

void blwi_task_await_future(blw_scheduler* scheduler, uint32_t slot, blw_future* future) {
    const uint32_t leader = blwi_future_poller(future);
    if (blwi_pool_is_taken(&scheduler->pool, leader) && scheduler->tasks[leader].wait == BLWI_WAIT_FUTURE &&
        scheduler->tasks[leader].awaited.future == future) {
        const uint32_t follower = unlink_follower(scheduler, &scheduler->tasks[leader]);
        blwi_task_follow(scheduler, slot, leader);
        if (follower != BLW_NONE) {
            blwi_task_follow(scheduler, follower, slot);
        }
    } else {
        blwi_future_set_poller(future, slot);
        scheduler->tasks[slot].awaited.future = future;
        blwi_task_begin_wait(scheduler, slot, BLWI_WAIT_FUTURE);
    }
}

blw_task blwi_task_end_wait(blw_scheduler* scheduler, uint32_t slot) {
    blwi_task* task = &scheduler->tasks[slot];
    const blw_task child = {task->wait == BLWI_WAIT_CHILD ? blwi_pool_handle(&scheduler->pool, task->awaited.slot) : 0};
    uint32_t* list = list_of_wait(scheduler, task);
    if (list != NULL) {
        blwi_list_remove(scheduler, BLWI_LIST_QUEUE, list, slot);
        const uint32_t follower = unlink_follower(scheduler, task);
        if (follower != BLW_NONE) {
            scheduler->tasks[follower].wait = task->wait;
            scheduler->tasks[follower].awaited = task->awaited;
            blwi_list_prepend(scheduler, BLWI_LIST_QUEUE, list, follower);
        }
    }
    if (is_in_order(task)) {
        scheduler->order.wake_times[task->position] = BLWI_NEVER;
    }
    task->wait = BLWI_WAIT_NOTHING;
    return child;
}

bool blwi_task_is_delayed(const blw_scheduler* scheduler, const blwi_task* task) {
    BLWI_ASSERT(task->wait != BLWI_WAIT_NOTHING || is_in_order(task));
    return task->wait != BLWI_WAIT_NOTHING || scheduler->order.wake_times[task->position] != BLWI_NEVER;
}

bool blwi_task_has_end_block(const blw_scheduler* scheduler, const blwi_task* task) {
    return task->extras != 0 && blwi_frame_at(scheduler, task->extras)->function.body != NULL &&
           blwi_has_flag(task, BLWI_HAS_BEGUN);
}

static void retire_bodiless(blw_scheduler* scheduler, uint32_t slot) {
    const blwi_extension* extension = &scheduler->extensions[scheduler->tasks[slot].program];
    const uint32_t key = scheduler->tasks[slot].position;
    blwi_task_retire(scheduler, slot, NULL, scheduler->saved.now);
    extension->stopped(extension->self, key);
}

void blwi_task_apply_phase(blw_scheduler* scheduler, uint32_t slot) {
    blwi_task* task = &scheduler->tasks[slot];
    BLWI_ASSERT(task->phase != BLWI_RETIRED);
    if (blwi_has_flag(task, BLWI_IS_PINNED) || blwi_running_slot(scheduler) == slot) {
        scheduler->effects |= BLWI_TASKS_CHANGED;
        return;
    }
    if (blwi_has_flag(task, BLWI_IS_BODILESS)) {
        retire_bodiless(scheduler, slot);
        return;
    }
    if (task->phase == BLWI_END_DUE || task->phase == BLWI_OVER) {
        blwi_task_abandon_wait(scheduler, slot);
    }
    if (task->phase == BLWI_OVER || (task->phase == BLWI_END_DUE && !blwi_task_has_end_block(scheduler, task))) {
        blwi_task_retire(scheduler, slot, NULL, scheduler->saved.now);
        return;
    }
    if (task->phase == BLWI_END_DUE) {
        blwi_task_begin_wait(scheduler, slot, BLWI_WAIT_DUE);
    }
    blwi_task_schedule(scheduler, task);
}

static void unlink_task(blw_scheduler* scheduler, uint32_t slot) {
    const blwi_task* task = &scheduler->tasks[slot];
    const uint64_t name = blwi_name_of(scheduler, task);
    blwi_list_remove(scheduler, BLWI_LIST_OWNER, blwi_buckets_find(&scheduler->owners, task->owner), slot);
    if (name != 0) {
        blwi_list_remove(scheduler, BLWI_LIST_NAME, blwi_buckets_find(&scheduler->names, name), slot);
    }
    if (is_in_order(task)) {
        blwi_order_remove(&scheduler->order, task->position);
        scheduler->effects |= BLWI_TASKS_CHANGED;
    }
}

static void wake_waiters(blw_scheduler* scheduler, const blwi_task* task) {
    while (task->waiters != BLW_NONE) {
        blwi_task* waiter = &scheduler->tasks[task->waiters];
        blwi_task_end_wait(scheduler, task->waiters);
        waiter->awaited_cause = task->cause;
        waiter->awaited.end_time = task->awaited.end_time;
        blwi_task_schedule(scheduler, waiter);
    }
}

void blwi_task_retire(blw_scheduler* scheduler, uint32_t slot, const char* message, blw_time time) {
    blwi_task* task = &scheduler->tasks[slot];
    BLWI_ASSERT(task->phase != BLWI_RETIRED && task->wait == BLWI_WAIT_NOTHING && task->cause != BLW_CAUSE_NONE);
    BLWI_ASSERT(!blwi_has_flag(task, BLWI_IS_PINNED));
    task->phase = BLWI_RETIRED;
    task->life.message = message;
    task->awaited.end_time = time;
    unlink_task(scheduler, slot);
    wake_waiters(scheduler, task);
    if (task->top != 0) {
        blwi_stack_unwind(scheduler, task);
    }
    blwi_list_append(scheduler, BLWI_LIST_QUEUE, &scheduler->saved.ended, slot);
    scheduler->saved.ended_count++;
    scheduler->saved.live_count--;

    if (task->cause >= BLW_CAUSE_FAIL && scheduler->desc.on_failure != NULL) {
        const blw_task handle = {blwi_pool_handle(&scheduler->pool, slot)};
        const blw_outcome outcome = blwi_outcome_of((blw_cause)task->cause, message, time);
        scheduler->desc.on_failure(handle, task->owner, &outcome, scheduler->desc.user);
    }
}
