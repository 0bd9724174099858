/* Resuming one coroutine: calling its bodies, and acting on what they return, until it waits or is over. */
#ifndef BLWI_COROUTINE_RESUME_H
#define BLWI_COROUTINE_RESUME_H

#include "coroutine/records.h"

void blwi_resume_run(blw_scheduler* scheduler, uint32_t slot);

/* The rest of a resume whose first call the step loop has made. */
void blwi_resume_finish(blw_scheduler* scheduler, uint32_t slot, blw_yield result);

/* Withdraws the request, if there is one, that a body has made. */
static inline void blwi_request_drop(blw_scheduler* scheduler) {
    if (scheduler->request.kind == BLWI_REQUEST_BODY) {
        blwi_arena_give_back(&scheduler->arena, scheduler->request.of.frame);
    }
    scheduler->request.kind = BLWI_REQUEST_NONE;
}

/* The task counts as running until the view's `point_` is cleared. */
static inline blw_yield blwi_body_call(blw_scheduler* scheduler, blwi_frame* frame, void* state) {
    BLWI_ASSERT(scheduler->open_calls > 0 && blwi_frame_kind_of(frame) <= BLWI_FRAME_END_BLOCK);
    scheduler->view.point_ = &frame->point;
    return frame->function.body(&scheduler->view, state);
}

#endif
