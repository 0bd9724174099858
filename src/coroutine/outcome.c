/* What a handle tells. */
#include "coroutine/stack.h"
#include "coroutine/task.h"

static const char* general_message(blw_cause cause) {
    switch (cause) {
    case BLW_CAUSE_FINISH:
        return "it finished";
    case BLW_CAUSE_STOP:
        return "it was stopped";
    case BLW_CAUSE_RELAUNCH:
        return "another was started under its owner and name";
    case BLW_CAUSE_SELF:
        return "it ended itself";
    case BLW_CAUSE_PREDICATE:
        return "its should_end said so";
    case BLW_CAUSE_FAIL:
        return "its body failed";
    case BLW_CAUSE_FUTURE:
        return "a future that it awaited failed";
    case BLW_CAUSE_RESULT:
        return "a body returned neither a wait nor BLW_DONE";
    case BLW_CAUSE_SWITCH:
        return "a wait stands in a switch of the body's own, or a break left the body";
    case BLW_CAUSE_DEPTH:
        return "its bodies nest deeper than the scheduler's max_depth";
    case BLW_CAUSE_FULL:
        return "the scheduler's state_bytes ran out";
    case BLW_CAUSE_ARGUMENT:
        return "a wait was given a bad argument";
    default:
        return "there is no such task, or it ended too long ago";
    }
}

static blw_task_status final_status(blw_cause cause) {
    if (cause >= BLW_CAUSE_FAIL) {
        return BLW_TASK_FAILED;
    }
    if (cause >= BLW_CAUSE_STOP) {
        return BLW_TASK_STOPPED;
    }
    return cause == BLW_CAUSE_FINISH ? BLW_TASK_FINISHED : BLW_TASK_UNKNOWN;
}

blw_outcome blwi_outcome_of(blw_cause cause, const char* message, blw_time time) {
    return (blw_outcome){final_status(cause), cause, message != NULL ? message : general_message(cause), time};
}

blw_outcome blw_task_outcome(const blw_scheduler* scheduler, blw_task task) {
    const uint32_t slot = scheduler != NULL ? blwi_pool_find(&scheduler->pool, task.id) : BLW_NONE;
    if (slot == BLW_NONE) {
        return blwi_outcome_of(BLW_CAUSE_NONE, NULL, 0);
    }
    const blwi_task* record = &scheduler->tasks[slot];
    const blw_cause cause = (blw_cause)record->cause;
    if (record->phase == BLWI_RETIRED) {
        return blwi_outcome_of(cause, record->life.message, record->awaited.end_time);
    }
    if (cause == BLW_CAUSE_NONE) {
        return (blw_outcome){BLW_TASK_RUNNING, cause, "it is running", 0};
    }
    return (blw_outcome){BLW_TASK_ENDING, cause, general_message(cause), 0};
}

blw_task_status blw_task_poll(const blw_scheduler* scheduler, blw_task task) {
    return blw_task_outcome(scheduler, task).status;
}

bool blw_task_is_live(const blw_scheduler* scheduler, blw_task task) {
    return blwi_task_find_live(scheduler, task) != BLW_NONE;
}

uint64_t blwi_task_frame_number(const blw_scheduler* scheduler, const blwi_task* task) {
    return task->life.first_step != 0 ? scheduler->saved.step_count - task->life.first_step : 0;
}

uint64_t blw_task_frame(const blw_scheduler* scheduler, blw_task task) {
    const uint32_t slot = blwi_task_find_live(scheduler, task);
    return slot != BLW_NONE ? blwi_task_frame_number(scheduler, &scheduler->tasks[slot]) : 0;
}

void* blw_task_state(blw_scheduler* scheduler, blw_task task) {
    const uint32_t slot = blwi_task_find_live(scheduler, task);
    return slot != BLW_NONE ? blwi_stack_first_state(scheduler, &scheduler->tasks[slot]) : NULL;
}
