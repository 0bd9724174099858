/* The calls that a body makes. A wait is noted as a request, which the resume serves once the body has returned. */
#include "core/ticks.h"
#include "coroutine/resume.h"
#include "coroutine/stack.h"
#include "coroutine/task.h"

/* NULL outside a body. */
static blwi_task* running_task(const blw_coroutine* co) {
    const uint32_t slot = co != NULL ? blwi_running_slot(co->scheduler) : BLW_NONE;
    return slot != BLW_NONE ? &co->scheduler->tasks[slot] : NULL;
}

static blw_yield make_request(const blw_coroutine* co, blwi_request request) {
    if (co != NULL && co->point_ != NULL) {
        blwi_request_drop(co->scheduler);
        co->scheduler->request = request;
        co->scheduler->effects |= BLWI_REQUESTED;
    }
    return BLW_REQUEST_;
}

static blw_yield fail(const blw_coroutine* co, blw_cause cause, const char* message) {
    return make_request(co, (blwi_request){BLWI_REQUEST_FAILURE, cause, {.message = message}});
}

static blw_yield request_time(const blw_coroutine* co, blw_time time) {
    return make_request(
        co, (blwi_request){.kind = BLWI_REQUEST_TIME, .of.time = time < BLWI_NEVER ? time : BLWI_NEVER - 1});
}

blw_yield blw_yield_for(blw_coroutine* co, blw_time duration) {
    return request_time(co, blwi_ticks_add(co != NULL ? co->now : 0, duration));
}

blw_yield blw_yield_until(blw_coroutine* co, blw_time time) {
    return request_time(co, time);
}

blw_yield blw_yield_to_task(blw_coroutine* co, blw_task task) {
    return make_request(co, (blwi_request){.kind = BLWI_REQUEST_TASK, .of.task = task});
}

blw_yield blw_yield_to_child(blw_coroutine* co, blw_task task) {
    return make_request(co, (blwi_request){.kind = BLWI_REQUEST_CHILD, .of.task = task});
}

blw_yield blw_yield_to_future(blw_coroutine* co, blw_future* future) {
    if (running_task(co) == NULL || future == NULL) {
        return fail(co, BLW_CAUSE_ARGUMENT, "the future is NULL");
    }
    const blwi_arena* states = &co->scheduler->arena;
    if ((uintptr_t)future - (uintptr_t)states->bytes < states->end) {
        return fail(co, BLW_CAUSE_ARGUMENT, "the future is part of a coroutine's state, which a restore overwrites");
    }
    return make_request(co, (blwi_request){.kind = BLWI_REQUEST_FUTURE, .of.future = future});
}

blw_yield blw_yield_to_body(blw_coroutine* co, blw_body* body, const void* state, size_t state_size) {
    const blwi_task* task = running_task(co);
    if (task == NULL || body == NULL) {
        return fail(co, BLW_CAUSE_ARGUMENT, "the nested body is NULL");
    }
    if (task->depth >= co->scheduler->desc.max_depth) {
        return fail(co, BLW_CAUSE_DEPTH, NULL);
    }
    const uint32_t frame = blwi_frame_make(co->scheduler, BLWI_FRAME_BODY, state, state_size);
    if (frame == 0) {
        return fail(co, BLW_CAUSE_FULL, NULL);
    }
    blwi_frame_at(co->scheduler, frame)->function.body = body;
    return make_request(co, (blwi_request){.kind = BLWI_REQUEST_BODY, .of.frame = frame});
}

blw_yield blw_yield_failure(blw_coroutine* co, const char* message) {
    return fail(co, BLW_CAUSE_FAIL, message);
}

blw_yield blw_yield_finaliser(blw_coroutine* co, blw_cleanup* finaliser) {
    if (finaliser == NULL) {
        return fail(co, BLW_CAUSE_ARGUMENT, "the finaliser is NULL");
    }
    return make_request(co, (blwi_request){.kind = BLWI_REQUEST_FINALISER, .of.cleanup = finaliser});
}

blw_yield blw_yield_stop_hook(blw_coroutine* co, blw_cleanup* hook) {
    if (hook == NULL) {
        return fail(co, BLW_CAUSE_ARGUMENT, "the stop hook is NULL");
    }
    return make_request(co, (blwi_request){.kind = BLWI_REQUEST_STOP_HOOK, .of.cleanup = hook});
}

blw_task blw_coroutine_task(const blw_coroutine* co) {
    return (blw_task){
        running_task(co) != NULL ? blwi_pool_handle(&co->scheduler->pool, blwi_running_slot(co->scheduler)) : 0};
}

uint64_t blw_coroutine_owner(const blw_coroutine* co) {
    const blwi_task* task = running_task(co);
    return task != NULL ? task->owner : 0;
}

uint64_t blw_coroutine_frame(const blw_coroutine* co) {
    const blwi_task* task = running_task(co);
    return task != NULL ? blwi_task_frame_number(co->scheduler, task) : 0;
}

blw_outcome blw_coroutine_awaited(const blw_coroutine* co) {
    const blwi_task* task = running_task(co);
    if (task == NULL || task->awaited_cause == BLW_CAUSE_NONE) {
        return blwi_outcome_of(BLW_CAUSE_NONE, NULL, 0);
    }
    return blwi_outcome_of((blw_cause)task->awaited_cause, NULL, task->awaited.end_time);
}

void blw_coroutine_end(blw_coroutine* co) {
    blwi_task* task = running_task(co);
    if (task != NULL) {
        co->scheduler->effects |= BLWI_TASKS_CHANGED;
        blwi_set_flag(task, BLWI_ENDS_AFTER_PASS, true);
        task->cause = task->cause == BLW_CAUSE_NONE ? (uint8_t)BLW_CAUSE_SELF : task->cause;
    }
}

bool blw_coroutine_set_hashed_size(blw_coroutine* co, size_t size) {
    const blwi_task* task = running_task(co);
    if (task == NULL) {
        return false;
    }
    const blw_scheduler* scheduler = co->scheduler;
    const uint32_t frame = task->top == task->extras ? blwi_extras_of(scheduler, task)->root : task->top;
    if (size > BLWI_MAX_HASHED_SIZE || size > blwi_arena_block_size(&scheduler->arena, frame) - sizeof(blwi_frame)) {
        return false;
    }
    blwi_frame_at(scheduler, frame)->hashed_size = (uint16_t)size;
    return true;
}
