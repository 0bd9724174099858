/* Stopping tasks: by handle, by owner, and along with the parent that awaits them. */
#include "coroutine/list.h"
#include "coroutine/stack.h"
#include "coroutine/task.h"

/* Gives the child that is to be stopped next, or no task. */
static blw_task stop_one(blw_scheduler* scheduler, uint32_t slot) {
    blwi_task* task = &scheduler->tasks[slot];
    BLWI_ASSERT(scheduler->open_calls > 0 && task->phase != BLWI_RETIRED);
    if (task->phase < BLWI_END_DUE) {
        task->phase = BLWI_END_DUE;
        task->cause = BLW_CAUSE_STOP;
    } else {
        task->phase = BLWI_OVER;
    }
    const blw_task child = blwi_task_end_wait(scheduler, slot);
    const bool was_pinned = blwi_has_flag(task, BLWI_IS_PINNED);
    blwi_set_flag(task, BLWI_IS_MARKED, false);
    blwi_set_flag(task, BLWI_IS_PINNED, true);
    blwi_stack_run_stop_hooks(scheduler, task);
    blwi_set_flag(task, BLWI_IS_PINNED, was_pinned);
    blwi_task_apply_phase(scheduler, slot);
    return child;
}

/* A loop, as a line of children can be as long as the capacity. One that is stopped already keeps its end block. */
static void stop_children(blw_scheduler* scheduler, blw_task child) {
    uint32_t slot = blwi_task_find_live(scheduler, child);
    while (slot != BLW_NONE && scheduler->tasks[slot].phase < BLWI_END_DUE) {
        slot = blwi_task_find_live(scheduler, stop_one(scheduler, slot));
    }
}

void blwi_task_abandon_wait(blw_scheduler* scheduler, uint32_t slot) {
    blwi_task* task = &scheduler->tasks[slot];
    const bool was_pinned = blwi_has_flag(task, BLWI_IS_PINNED);
    blwi_set_flag(task, BLWI_IS_PINNED, true);
    stop_children(scheduler, blwi_task_end_wait(scheduler, slot));
    blwi_set_flag(task, BLWI_IS_PINNED, was_pinned);
}

void blw_task_stop(blw_scheduler* scheduler, blw_task task) {
    const uint32_t slot = blwi_task_find_live(scheduler, task);
    if (slot != BLW_NONE) {
        blwi_scheduler_enter(scheduler);
        stop_children(scheduler, stop_one(scheduler, slot));
        blwi_scheduler_leave(scheduler);
    }
}

void blw_task_stop_all(blw_scheduler* scheduler, uint64_t owner) {
    if (scheduler == NULL) {
        return;
    }
    /* Stopping one task can stop another. The marks spare that one a second stop, which would cost its end block. */
    const uint32_t first = *blwi_buckets_find(&scheduler->owners, owner);
    for (uint32_t slot = first; slot != BLW_NONE; slot = scheduler->tasks[slot].owner_links.next) {
        if (scheduler->tasks[slot].owner == owner) {
            blwi_set_flag(&scheduler->tasks[slot], BLWI_IS_MARKED, true);
        }
    }
    blwi_scheduler_enter(scheduler);
    blwi_cursor cursor;
    blwi_cursor_open(scheduler, &cursor, BLWI_LIST_OWNER, first);
    while (cursor.next != BLW_NONE) {
        const uint32_t slot = blwi_cursor_next(scheduler, &cursor);
        if (scheduler->tasks[slot].owner == owner && blwi_has_flag(&scheduler->tasks[slot], BLWI_IS_MARKED)) {
            stop_children(scheduler, stop_one(scheduler, slot));
        }
    }
    blwi_cursor_close(scheduler, &cursor);
    blwi_scheduler_leave(scheduler);
}
