/* A coroutine's stack of frames. The calls that run users' code need the task pinned. */
#ifndef BLWI_COROUTINE_STACK_H
#define BLWI_COROUTINE_STACK_H

#include "coroutine/records.h"

/* A frame that is on no stack yet, with a copy of `state`, or zeroes for NULL. 0 if there is no room. */
uint32_t blwi_frame_make(blw_scheduler* scheduler, blwi_frame_kind kind, const void* state, size_t state_size);

/* What the frame's body is given: for an end block, the first body's state. */
void* blwi_frame_state(const blw_scheduler* scheduler, blwi_frame* frame);

void* blwi_stack_first_state(const blw_scheduler* scheduler, const blwi_task* task);

void blwi_stack_push(blw_scheduler* scheduler, uint32_t slot, uint32_t frame);

/* Gives the top body a finaliser or a stop hook. False if there is no room. */
bool blwi_stack_add_cleanup(blw_scheduler* scheduler, const blwi_task* task, blwi_frame_kind kind,
                            blw_cleanup* cleanup);

/* Runs the top body's finalisers and drops its hooks. */
void blwi_stack_finalise_top(blw_scheduler* scheduler, const blwi_task* task);

/* The same, and then leaves that body, which has one below it. */
void blwi_stack_pop(blw_scheduler* scheduler, blwi_task* task);

/* Runs the hooks that have not run yet, innermost first. */
void blwi_stack_run_stop_hooks(blw_scheduler* scheduler, const blwi_task* task);

/* Makes it so that unwinding runs nothing. */
void blwi_stack_drop_finalisers(blw_scheduler* scheduler, const blwi_task* task);

/* Runs every finaliser, innermost first, and frees every frame. */
void blwi_stack_unwind(blw_scheduler* scheduler, blwi_task* task);

static inline bool blwi_frame_is_cleanup(const blwi_frame* frame) {
    return blwi_frame_kind_of(frame) >= BLWI_FRAME_FINALISER;
}

#endif
