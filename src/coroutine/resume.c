#include "coroutine/resume.h"

#include "coroutine/future.h"
#include "coroutine/stack.h"
#include "coroutine/task.h"

/* The task is pinned throughout. */
typedef struct resume {
    blw_scheduler* scheduler;
    blwi_task* task;
    uint32_t slot;
    const char* message; /* Of a failure. */
} resume;

/* What comes of one call of a body. */
typedef enum next_action {
    CALL_BODY, /* The top one, now. */
    END_RESUME
} next_action;

static next_action end_task(resume* self, blw_cause cause, const char* message) {
    self->task->phase = BLWI_OVER;
    self->task->cause = (uint8_t)cause;
    self->message = message;
    return END_RESUME;
}

static next_action suspend(const resume* self) {
    blwi_set_flag(self->task, BLWI_PASS_IS_NEW, false);
    return END_RESUME;
}

static next_action await_task(resume* self, blw_task handle, blwi_wait wait) {
    const uint32_t target = blwi_task_find_live(self->scheduler, handle);
    if (target == self->slot) {
        return end_task(self, BLW_CAUSE_ARGUMENT, "a coroutine cannot await itself");
    }
    if (target == BLW_NONE) {
        const blw_outcome outcome = blw_task_outcome(self->scheduler, handle);
        self->task->awaited_cause = (uint8_t)outcome.cause;
        self->task->awaited.end_time = outcome.time;
        return CALL_BODY;
    }
    self->task->awaited_cause = BLW_CAUSE_NONE;
    self->task->awaited.slot = target;
    blwi_task_begin_wait(self->scheduler, self->slot, wait);
    return suspend(self);
}

static next_action await_future(resume* self, blw_future* future) {
    if (!blwi_future_claim(future, self->scheduler)) {
        return end_task(self, BLW_CAUSE_ARGUMENT, "the future serves another scheduler");
    }
    self->task->awaited_cause = BLW_CAUSE_NONE;
    const blw_future_status status = blwi_future_status_in(future, self->scheduler->saved.step_count);
    if (status != BLW_FUTURE_PENDING) {
        return status == BLW_FUTURE_DONE ? CALL_BODY : end_task(self, BLW_CAUSE_FUTURE, future->message_);
    }
    blwi_task_await_future(self->scheduler, self->slot, future);
    return suspend(self);
}

static next_action add_cleanup(resume* self, blwi_frame_kind kind, blw_cleanup* cleanup) {
    blw_scheduler* scheduler = self->scheduler;
    if (blwi_stack_add_cleanup(scheduler, self->task, kind, cleanup)) {
        return CALL_BODY;
    }
    end_task(self, BLW_CAUSE_FULL, NULL);
    if (kind == BLWI_FRAME_FINALISER) {
        cleanup(blwi_frame_state(scheduler, blwi_frame_at(scheduler, self->task->top)));
    }
    return END_RESUME;
}

static next_action serve_request(resume* self) {
    const blwi_request request = self->scheduler->request;
    self->scheduler->request.kind = BLWI_REQUEST_NONE;
    switch (request.kind) {
    case BLWI_REQUEST_TIME:
        blwi_order_set_wake_time(&self->scheduler->order, self->task->position, request.of.time);
        return suspend(self);
    case BLWI_REQUEST_TASK:
        return await_task(self, request.of.task, BLWI_WAIT_TASK);
    case BLWI_REQUEST_CHILD:
        return await_task(self, request.of.task, BLWI_WAIT_CHILD);
    case BLWI_REQUEST_FUTURE:
        return await_future(self, request.of.future);
    case BLWI_REQUEST_BODY:
        blwi_stack_push(self->scheduler, self->slot, request.of.frame);
        return CALL_BODY;
    case BLWI_REQUEST_FINALISER:
        return add_cleanup(self, BLWI_FRAME_FINALISER, request.of.cleanup);
    case BLWI_REQUEST_STOP_HOOK:
        return add_cleanup(self, BLWI_FRAME_STOP_HOOK, request.of.cleanup);
    case BLWI_REQUEST_FAILURE:
        return end_task(self, request.cause, request.of.message);
    default:
        return end_task(self, BLW_CAUSE_RESULT, NULL);
    }
}

/* Where the pass is the last, its finalisers stay on the stack, to run after the end block. */
static next_action end_pass(resume* self, bool wants_another) {
    blwi_task* task = self->task;
    if (task->phase >= BLWI_END_DUE) {
        return END_RESUME;
    }
    if (blwi_has_flag(task, BLWI_ENDS_AFTER_PASS)) {
        task->phase = BLWI_LAST_RESUME;
        return END_RESUME;
    }
    if (task->program == BLW_PROGRAM_FRAMES || !wants_another) {
        return end_task(self, BLW_CAUSE_FINISH, NULL);
    }
    const bool waits = blwi_has_flag(task, BLWI_PASS_IS_NEW) || task->program == BLW_PROGRAM_EACH_FRAME;
    if (waits && task->phase == BLWI_LAST_RESUME) {
        return END_RESUME;
    }
    blwi_stack_finalise_top(self->scheduler, task);
    blwi_frame_at(self->scheduler, task->top)->point = 0;
    blwi_set_flag(task, BLWI_PASS_IS_NEW, true);
    return waits || task->phase >= BLWI_END_DUE ? END_RESUME : CALL_BODY;
}

static next_action leave_body(resume* self) {
    if (self->task->top == self->task->extras) {
        return end_task(self, (blw_cause)self->task->cause, NULL);
    }
    if (self->task->depth == 1) {
        return end_pass(self, true);
    }
    blwi_stack_pop(self->scheduler, self->task);
    return CALL_BODY;
}

static next_action interpret(resume* self, blw_yield result) {
    if (result == BLW_REQUEST_) {
        return serve_request(self);
    }
    blwi_request_drop(self->scheduler);
    if (result == BLW_NEXT_) {
        return suspend(self);
    }
    if (result == BLW_DONE) {
        return leave_body(self);
    }
    const blwi_task* task = self->task;
    const bool is_forever = task->program == BLW_PROGRAM_FOREVER && task->depth == 1 && task->top != task->extras;
    if (is_forever && (result == true || result == false)) {
        return end_pass(self, result == true);
    }
    return end_task(self, result == BLW_LOST_ ? BLW_CAUSE_SWITCH : BLW_CAUSE_RESULT, NULL);
}

static next_action begin_end_block(resume* self) {
    blwi_task* task = self->task;
    task->phase = BLWI_END_DUE;
    blwi_task_abandon_wait(self->scheduler, self->slot);
    if (task->phase != BLWI_END_DUE || !blwi_task_has_end_block(self->scheduler, task)) {
        return END_RESUME;
    }
    task->phase = BLWI_END_BLOCK;
    task->depth = 0; /* So that it can nest, however deep the body was. */
    blwi_stack_push(self->scheduler, self->slot, task->extras);
    return CALL_BODY;
}

static next_action act_on(resume* self, blw_yield result) {
    self->scheduler->view.point_ = NULL;
    const next_action next = interpret(self, result);
    return next == END_RESUME && self->task->phase == BLWI_LAST_RESUME ? begin_end_block(self) : next;
}

static void poll_should_end(const resume* self) {
    blwi_task* task = self->task;
    const blwi_extras* extras = blwi_extras_of(self->scheduler, task);
    if (extras->should_end(blwi_stack_first_state(self->scheduler, task)) && task->phase == BLWI_RUNNING) {
        task->phase = BLWI_LAST_RESUME;
        task->cause = BLW_CAUSE_PREDICATE;
    }
}

/* All that comes before the first call of a body. */
static next_action begin_resume(resume* self) {
    blw_scheduler* scheduler = self->scheduler;
    blwi_task* task = self->task;
    if (task->wait == BLWI_WAIT_FAILED_FUTURE) {
        return end_task(self, BLW_CAUSE_FUTURE, task->awaited.future->message_);
    }
    if (task->phase == BLWI_END_DUE) {
        return begin_end_block(self);
    }
    if (task->phase == BLWI_RUNNING && blwi_has_flag(task, BLWI_HAS_SHOULD_END)) {
        poll_should_end(self);
        if (task->phase >= BLWI_END_DUE) {
            return END_RESUME;
        }
        if (task->phase == BLWI_LAST_RESUME &&
            (!blwi_has_flag(task, BLWI_HAS_BEGUN) || blwi_task_is_delayed(scheduler, task))) {
            return begin_end_block(self);
        }
    }
    blw_time* wake_time = &scheduler->order.wake_times[task->position];
    if (*wake_time <= scheduler->saved.now) {
        *wake_time = BLWI_NEVER;
    }
    if (blwi_task_is_delayed(scheduler, task) ||
        (task->program == BLW_PROGRAM_EACH_FRAME && task->life.first_step == scheduler->saved.step_count)) {
        return END_RESUME;
    }
    blwi_set_flag(task, BLWI_HAS_BEGUN, true);
    return CALL_BODY;
}

static resume pin(blw_scheduler* scheduler, uint32_t slot) {
    BLWI_ASSERT(!blwi_has_flag(&scheduler->tasks[slot], BLWI_IS_PINNED) &&
                scheduler->tasks[slot].phase != BLWI_RETIRED);
    blwi_set_flag(&scheduler->tasks[slot], BLWI_IS_PINNED, true);
    return (resume){scheduler, &scheduler->tasks[slot], slot, NULL};
}

static void run_until_suspended(resume* self, next_action next) {
    blw_scheduler* scheduler = self->scheduler;
    while (next == CALL_BODY) {
        blwi_frame* top = blwi_frame_at(scheduler, self->task->top);
        next = act_on(self, blwi_body_call(scheduler, top, blwi_frame_state(scheduler, top)));
    }
    blwi_set_flag(self->task, BLWI_IS_PINNED, false);
    if (self->message != NULL) {
        blwi_task_end_wait(scheduler, self->slot);
        blwi_task_retire(scheduler, self->slot, self->message, scheduler->saved.now);
    } else {
        blwi_task_apply_phase(scheduler, self->slot);
    }
}

void blwi_resume_run(blw_scheduler* scheduler, uint32_t slot) {
    resume self = pin(scheduler, slot);
    scheduler->view.point_ = NULL;
    run_until_suspended(&self, begin_resume(&self));
}

void blwi_resume_finish(blw_scheduler* scheduler, uint32_t slot, blw_yield result) {
    resume self = pin(scheduler, slot);
    run_until_suspended(&self, act_on(&self, result));
}
