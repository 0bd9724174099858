/* The step loop. */
#include "core/bits.h"
#include "core/error.h"
#include "coroutine/future.h"
#include "coroutine/resume.h"
#include "coroutine/task.h"

/* A resume takes about eight cycles, so the loop needs a straight path, and a place in memory that does not depend on
 * the linker. */
#ifdef __GNUC__
#define LIKELY(condition) __builtin_expect(condition, 1)
#define HOT_LOOP __attribute__((noinline, aligned(64)))
#else
#define LIKELY(condition) (condition)
#define HOT_LOOP
#endif

static blwi_frame* frame_of_entry(const blw_scheduler* scheduler, uint32_t entry) {
    return blwi_frame_at(scheduler, entry & ~(uint32_t)BLWI_ENTRY_FLAGS);
}

static void note_new_position(void* user, uint32_t entry, uint32_t position) {
    blw_scheduler* scheduler = user;
    scheduler->tasks[frame_of_entry(scheduler, entry)->slot].position = position;
}

/* Bodies and end blocks that were asked for since the last step began. */
static void admit_due(blw_scheduler* scheduler) {
    blwi_order_compact(&scheduler->order, note_new_position, scheduler);
    while (scheduler->saved.due != BLW_NONE) {
        blwi_task* task = &scheduler->tasks[scheduler->saved.due];
        blwi_task_end_wait(scheduler, scheduler->saved.due);
        if (task->position == BLW_NONE) {
            task->position = blwi_order_append(&scheduler->order);
            task->life.first_step = scheduler->saved.step_count;
        }
        blwi_task_schedule(scheduler, task);
    }
}

/* Each waiter hands its place to the next, at the front of the list of pollers. */
static void wake_future_waiters(blw_scheduler* scheduler, uint32_t slot, blw_future_status status) {
    while (slot != BLW_NONE) {
        blwi_task* task = &scheduler->tasks[slot];
        const uint32_t follower = blwi_task_follower(scheduler, task);
        blwi_task_end_wait(scheduler, slot);
        task->wait = status == BLW_FUTURE_FAILED ? BLWI_WAIT_FAILED_FUTURE : BLWI_WAIT_NOTHING;
        blwi_task_schedule(scheduler, task);
        slot = follower;
    }
}

static void notice_futures(blw_scheduler* scheduler) {
    const uint64_t step = scheduler->saved.step_count;
    for (uint32_t next = scheduler->saved.future_waiters; next != BLW_NONE;) {
        const uint32_t slot = next;
        const blwi_task* task = &scheduler->tasks[slot];
        BLWI_ASSERT(task->wait == BLWI_WAIT_FUTURE);
        next = task->queue_links.next;
        const blw_future_status status = blwi_future_notice(task->awaited.future, step, slot);
        if (status != BLW_FUTURE_PENDING) {
            wake_future_waiters(scheduler, slot, status);
        }
    }
}

/* The commonest resumes are served here without a look at the task's record: a yield, a timed wait, and a pass that
 * does not wait. These two functions say whether the group's mask is as it was, but for the task's own bit. */

static bool finish_resume(blw_scheduler* scheduler, uint32_t position, blw_yield result) {
    blwi_order* order = &scheduler->order;
    const uint32_t entry = order->entries[position];
    const bool only_sleeps = result == BLW_REQUEST_ && scheduler->effects == BLWI_REQUESTED &&
                             scheduler->request.kind == BLWI_REQUEST_TIME && (entry & BLWI_ENTRY_FLAGS) == 0;
    if (only_sleeps) {
        scheduler->request.kind = BLWI_REQUEST_NONE;
        blwi_order_set(order, position, entry, false);
        blwi_order_set_wake_time(order, position, scheduler->request.of.time);
    } else {
        blwi_resume_finish(scheduler, blwi_running_slot(scheduler), result);
    }
    scheduler->effects = 0;
    return only_sleeps;
}

static bool resume_flagged(blw_scheduler* scheduler, uint32_t position) {
    const uint32_t entry = scheduler->order.entries[position];
    blwi_frame* frame = frame_of_entry(scheduler, entry);
    if ((entry & BLWI_SLOW_PATH) != 0) {
        blwi_resume_run(scheduler, frame->slot);
        scheduler->effects = 0;
        return false;
    }
    const blw_yield result = blwi_body_call(scheduler, frame, frame + 1);
    const bool is_done = result == BLW_DONE || (result == true && (entry & BLWI_TRUE_IS_DONE) != 0);
    if (is_done && scheduler->effects == 0) {
        frame->point = 0;
        return true;
    }
    return finish_resume(scheduler, position, result);
}

static void run_group(blw_scheduler* scheduler, const blwi_order_group* group, uint32_t first) {
    const uint32_t* entries = scheduler->order.entries + first;
    unsigned char* frames = scheduler->arena.bytes;
    for (uint64_t awake = group->awake; awake != 0;) {
        const uint32_t bit = blwi_lowest_bit(awake);
        const uint32_t entry = entries[bit];
        awake &= awake - 1;
        bool mask_holds = false;
        if (LIKELY((entry & BLWI_ENTRY_FLAGS) == 0)) {
            blwi_frame* frame = (blwi_frame*)(frames + entry);
            const blw_yield result = blwi_body_call(scheduler, frame, frame + 1);
            if (LIKELY(result == BLW_NEXT_ && scheduler->effects == 0)) {
                continue;
            }
            mask_holds = finish_resume(scheduler, first + bit, result);
        } else {
            mask_holds = resume_flagged(scheduler, first + bit);
        }
        if (!mask_holds) {
            awake = group->awake & ~UINT64_C(1) << bit;
        }
    }
}

HOT_LOOP static void run_bodies(blw_scheduler* scheduler) {
    const uint32_t group_count = blwi_order_group_count(&scheduler->order);
    scheduler->effects = 0;
    for (uint32_t i = 0; i < group_count; i++) {
        run_group(scheduler, &scheduler->order.groups[i], i * BLWI_GROUP);
    }
    scheduler->view.point_ = NULL;
}

blw_result blw_scheduler_step(blw_scheduler* scheduler, blw_time step, blw_error* error) {
    BLWI_REQUIRE(scheduler != NULL, error, "scheduler is NULL");
    if (blwi_scheduler_is_busy(scheduler)) {
        return BLWI_FAIL(error, BLW_ERROR_STATE, "the scheduler cannot step inside a step or a callback");
    }
    BLWI_REQUIRE(step >= 0, error, "step is negative");
    BLWI_REQUIRE(step < BLWI_NEVER - 1 - scheduler->saved.now, error, "step is past the end of time");
    scheduler->saved.now += step;
    scheduler->saved.step_count++;
    scheduler->view.now = scheduler->saved.now;
    scheduler->view.step = step;

    blwi_scheduler_enter(scheduler);
    admit_due(scheduler);
    notice_futures(scheduler);
    blwi_order_wake(&scheduler->order, scheduler->saved.now);
    run_bodies(scheduler);
    for (uint32_t i = 0; i < BLWI_MAX_EXTENSIONS; i++) {
        const blwi_extension* extension = &scheduler->extensions[i];
        if (extension->step != NULL) {
            extension->step(extension->self, scheduler->saved.now, step);
        }
    }
    blwi_tasks_trim(scheduler, scheduler->saved.now - step);
    blwi_scheduler_leave(scheduler);
    return BLW_OK;
}
