/* One coroutine's turn in a step: calling its bodies, and acting on what they return, until it waits or is over. */
#ifndef BLWI_COROUTINE_TURN_H
#define BLWI_COROUTINE_TURN_H

#include "coroutine/records.h"

void blwi_turn_take(blw_scheduler* scheduler, uint32_t slot);

/* The rest of a turn whose first call the step loop has made. */
void blwi_turn_finish(blw_scheduler* scheduler, uint32_t slot, blw_yield result);

/* Withdraws the request, if there is one, that a body has made. */
static inline void blwi_request_drop(blw_scheduler* scheduler) {
    if (scheduler->request.kind == BLWI_REQUEST_BODY) {
        blwi_arena_give_back(&scheduler->arena, scheduler->request.of.frame);
    }
    scheduler->request.kind = BLWI_REQUEST_NONE;
}

/* The task counts as running until the view's `point_` is cleared. */
static inline blw_yield blwi_resume(blw_scheduler* scheduler, blwi_frame* frame, void* state) {
    scheduler->view.point_ = &frame->point;
    return frame->function.body(&scheduler->view, state);
}

#endif
