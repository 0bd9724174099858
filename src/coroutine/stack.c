#include "coroutine/stack.h"

#include <string.h>

_Static_assert((BLWI_ARENA_FIRST + sizeof(blwi_frame)) % BLWI_ARENA_UNIT == 0, "states are aligned");

uint32_t blwi_frame_make(blw_scheduler* scheduler, blwi_frame_kind kind, const void* state, size_t state_size) {
    if (state_size > BLWI_ARENA_MAX_BYTES) {
        return 0;
    }
    const uint32_t offset = blwi_arena_take(&scheduler->arena, sizeof(blwi_frame) + state_size);
    if (offset != 0) {
        blwi_frame* frame = blwi_frame_at(scheduler, offset);
        frame->tag |= (uint32_t)kind;
        if (state != NULL) {
            memcpy(frame + 1, state, state_size);
        }
    }
    return offset;
}

void* blwi_frame_state(const blw_scheduler* scheduler, blwi_frame* frame) {
    BLWI_ASSERT(!blwi_frame_is_cleanup(frame));
    if (blwi_frame_kind_of(frame) == BLWI_FRAME_END_BLOCK) {
        const blwi_extras* extras = (const blwi_extras*)(frame + 1);
        return blwi_frame_at(scheduler, extras->root) + 1;
    }
    return frame + 1;
}

void* blwi_stack_first_state(const blw_scheduler* scheduler, const blwi_task* task) {
    if (task->extras != 0) {
        return blwi_frame_state(scheduler, blwi_frame_at(scheduler, task->extras));
    }
    void* state = NULL;
    for (uint32_t offset = task->top; offset != 0;) {
        blwi_frame* frame = blwi_frame_at(scheduler, offset);
        state = blwi_frame_is_cleanup(frame) ? state : frame + 1;
        offset = frame->below;
    }
    return state;
}

void blwi_stack_push(blw_scheduler* scheduler, uint32_t slot, uint32_t frame) {
    blwi_task* task = &scheduler->tasks[slot];
    blwi_frame_at(scheduler, frame)->below = task->top;
    blwi_frame_at(scheduler, frame)->slot = slot;
    task->top = frame;
    task->depth++;
}

bool blwi_stack_add_cleanup(blw_scheduler* scheduler, const blwi_task* task, blwi_frame_kind kind,
                            blw_cleanup* cleanup) {
    BLWI_ASSERT(kind == BLWI_FRAME_FINALISER || kind == BLWI_FRAME_STOP_HOOK);
    const uint32_t offset = blwi_frame_make(scheduler, kind, NULL, 0);
    if (offset == 0) {
        return false;
    }
    blwi_frame* top = blwi_frame_at(scheduler, task->top);
    blwi_frame* added = blwi_frame_at(scheduler, offset);
    added->function.cleanup = cleanup;
    added->below = top->below;
    top->below = offset;
    return true;
}

void blwi_stack_finalise_top(blw_scheduler* scheduler, const blwi_task* task) {
    BLWI_ASSERT(blwi_has_flag(task, BLWI_IS_PINNED) || task->phase == BLWI_RETIRED);
    blwi_frame* top = blwi_frame_at(scheduler, task->top);
    while (top->below != 0 && blwi_frame_is_cleanup(blwi_frame_at(scheduler, top->below))) {
        const blwi_frame cleanup = *blwi_frame_at(scheduler, top->below);
        blwi_arena_give_back(&scheduler->arena, top->below);
        top->below = cleanup.below;
        if (blwi_frame_kind_of(&cleanup) == BLWI_FRAME_FINALISER) {
            cleanup.function.cleanup(blwi_frame_state(scheduler, top));
        }
    }
}

void blwi_stack_pop(blw_scheduler* scheduler, blwi_task* task) {
    blwi_stack_finalise_top(scheduler, task);
    const uint32_t offset = task->top;
    task->top = blwi_frame_at(scheduler, offset)->below;
    BLWI_ASSERT(task->top != 0);
    task->depth--;
    if (offset != task->extras) {
        blwi_arena_give_back(&scheduler->arena, offset);
    }
}

static void run_once(blw_cleanup** cleanup, void* state) {
    blw_cleanup* function = *cleanup;
    *cleanup = NULL;
    if (function != NULL) {
        function(state);
    }
}

void blwi_stack_run_stop_hooks(blw_scheduler* scheduler, const blwi_task* task) {
    BLWI_ASSERT(blwi_has_flag(task, BLWI_IS_PINNED));
    void* state = NULL;
    for (uint32_t offset = task->top; offset != 0;) {
        blwi_frame* frame = blwi_frame_at(scheduler, offset);
        if (!blwi_frame_is_cleanup(frame)) {
            state = blwi_frame_state(scheduler, frame);
        } else if (blwi_frame_kind_of(frame) == BLWI_FRAME_STOP_HOOK) {
            run_once(&frame->function.cleanup, state);
        }
        offset = frame->below;
    }
    if (task->extras != 0) {
        run_once(&blwi_extras_of(scheduler, task)->on_stop, blwi_stack_first_state(scheduler, task));
    }
}

void blwi_stack_drop_finalisers(blw_scheduler* scheduler, const blwi_task* task) {
    for (uint32_t offset = task->top; offset != 0; offset = blwi_frame_at(scheduler, offset)->below) {
        blwi_frame* frame = blwi_frame_at(scheduler, offset);
        if (blwi_frame_is_cleanup(frame)) {
            frame->tag |= BLWI_FRAME_STOP_HOOK;
        }
    }
    if (task->extras != 0) {
        blwi_extras_of(scheduler, task)->finaliser = NULL;
    }
}

void blwi_stack_unwind(blw_scheduler* scheduler, blwi_task* task) {
    BLWI_ASSERT(task->phase == BLWI_RETIRED);
    blwi_stack_finalise_top(scheduler, task);
    while (blwi_frame_at(scheduler, task->top)->below != 0) {
        blwi_stack_pop(scheduler, task);
        blwi_stack_finalise_top(scheduler, task);
    }
    if (task->extras != 0) {
        run_once(&blwi_extras_of(scheduler, task)->finaliser, blwi_stack_first_state(scheduler, task));
        blwi_arena_give_back(&scheduler->arena, task->extras);
    }
    blwi_arena_give_back(&scheduler->arena, task->top);
    task->top = 0;
    task->extras = 0;
    task->depth = 0;
}
