/* The step loop. */
#include "core/error.h"
#include "coroutine/bits.h"
#include "coroutine/future.h"
#include "coroutine/task.h"
#include "coroutine/turn.h"

static uint32_t slot_of_entry(const blw_scheduler* scheduler, uint32_t entry) {
    return blwi_frame_at(scheduler, entry & ~(uint32_t)BLWI_CAREFUL)->slot;
}

static void follow_entry(void* user, uint32_t entry, uint32_t position) {
    blw_scheduler* scheduler = user;
    scheduler->tasks[slot_of_entry(scheduler, entry)].position = position;
}

/* Bodies and end blocks that were asked for since the last step began. */
static void admit_due(blw_scheduler* scheduler) {
    blwi_order_tidy(&scheduler->order, follow_entry, scheduler);
    while (scheduler->ledger.due != BLW_NONE) {
        blwi_task* task = &scheduler->tasks[scheduler->ledger.due];
        blwi_task_end_wait(scheduler, scheduler->ledger.due);
        if (task->position == BLW_NONE) {
            task->position = blwi_order_append(&scheduler->order);
            task->life.first_step = scheduler->ledger.step_count;
        }
        blwi_task_schedule(scheduler, task);
    }
}

static void notice_futures(blw_scheduler* scheduler) {
    const uint64_t step = scheduler->ledger.step_count;
    for (uint32_t next = scheduler->ledger.future_waiters; next != BLW_NONE;) {
        const uint32_t slot = next;
        blwi_task* task = &scheduler->tasks[slot];
        next = task->queue_links.next;
        blwi_future_notice(task->awaited.future, step);
        const blw_future_status status = blwi_future_status_in(task->awaited.future, step);
        if (status != BLW_FUTURE_PENDING) {
            blwi_task_end_wait(scheduler, slot);
            task->wait = status == BLW_FUTURE_FAILED ? BLWI_WAIT_FAILED_FUTURE : BLWI_WAIT_NOTHING;
            blwi_task_schedule(scheduler, task);
        }
    }
}

/* A body that only yields is resumed without a look at its task's record. */
static void run_group(blw_scheduler* scheduler, uint32_t index) {
    const uint32_t* entries = scheduler->order.entries + (size_t)index * BLWI_GROUP;
    unsigned char* frames = scheduler->arena.bytes;
    for (uint64_t awake = scheduler->order.groups[index].awake; awake != 0;) {
        const uint32_t bit = blwi_lowest_bit(awake);
        const uint32_t entry = entries[bit];
        if ((entry & BLWI_CAREFUL) != 0) {
            blwi_turn_take(scheduler, slot_of_entry(scheduler, entry));
        } else {
            blwi_frame* frame = (blwi_frame*)(frames + entry);
            const blw_yield result = blwi_resume(scheduler, frame, frame + 1);
            if (result == BLW_NEXT_ && !scheduler->is_disturbed) {
                awake &= awake - 1;
                continue;
            }
            blwi_turn_finish(scheduler, frame->slot, result);
        }
        scheduler->is_disturbed = false;
        awake = scheduler->order.groups[index].awake & ~UINT64_C(1) << bit;
    }
}

static void run_bodies(blw_scheduler* scheduler) {
    const uint32_t group_count = blwi_order_group_count(&scheduler->order);
    scheduler->is_disturbed = false;
    for (uint32_t i = 0; i < group_count; i++) {
        run_group(scheduler, i);
    }
    scheduler->view.point_ = NULL;
}

blw_result blw_scheduler_step(blw_scheduler* scheduler, blw_time step, blw_error* error) {
    BLWI_REQUIRE(scheduler != NULL, error, "scheduler is NULL");
    if (blwi_scheduler_is_busy(scheduler)) {
        return BLWI_FAIL(error, BLW_ERROR_STATE, "the scheduler cannot step inside a step or a callback");
    }
    BLWI_REQUIRE(step >= 0, error, "step is negative");
    BLWI_REQUIRE(step < BLWI_NEVER - 1 - scheduler->ledger.now, error, "step is past the end of time");
    scheduler->ledger.now += step;
    scheduler->ledger.step_count++;
    scheduler->view.now = scheduler->ledger.now;
    scheduler->view.step = step;

    blwi_scheduler_enter(scheduler);
    admit_due(scheduler);
    notice_futures(scheduler);
    blwi_order_rouse(&scheduler->order, scheduler->ledger.now);
    run_bodies(scheduler);
    for (uint32_t i = 0; i < BLWI_MAX_EXTENSIONS; i++) {
        const blwi_extension* extension = &scheduler->extensions[i];
        if (extension->step != NULL) {
            extension->step(extension->self, scheduler->ledger.now, step);
        }
    }
    blwi_scheduler_leave(scheduler);
    return BLW_OK;
}
