/* What a coroutine's body can do. scheduler.h starts and stops it.
 *
 * LOCALS DO NOT SURVIVE A WAIT. Keep whatever must last in the state struct. body.h has the other rules.
 *
 *     static blw_yield blink(blw_coroutine* co, void* state) {
 *         lamp* my = state;
 *         BLW_BEGIN(co);
 *         for (my->count = 0; my->count < 3; my->count++) {
 *             toggle(my->light);
 *             BLW_WAIT(co, blw_seconds(0.5));
 *         }
 *         BLW_END(co);
 *     }
 *
 * Coroutines are stackless, which makes them cheap, portable, and plain bytes to a snapshot. Misuse from inside a body
 * fails that coroutine alone. */
#ifndef BILLOW_COROUTINE_H
#define BILLOW_COROUTINE_H

#include "billow/future.h"
#include "billow/scheduler.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A body's view of the step. It is read-only, and valid during that call of the body. */
struct blw_coroutine {
    uint16_t* point_;
    blw_scheduler* scheduler;
    blw_time now;  /* At the end of this step. */
    blw_time step; /* This step's length. */
};

/* Does not compile for a float, which would be taken as ticks. */
#define BLW_TICKS_(time) ((time) | 0) /* Write blw_seconds(0.5), not 0.5. */

/* BLW_YIELD(co), from body.h, waits for the next step. */

/* Waits for ceil(duration / step) steps, and at least one. The overshoot is dropped. */
#define BLW_WAIT(co, duration) BLW_SUSPEND(co, blw_yield_for(co, BLW_TICKS_(duration)))

/* Waits for the first later step whose `now` has reached the time. A series of such waits does not drift. */
#define BLW_WAIT_UNTIL_TIME(co, time) BLW_SUSPEND(co, blw_yield_until(co, BLW_TICKS_(time)))

/* These test the expression now, and then once a step. So one that is already met costs no step. */
#define BLW_WAIT_UNTIL(co, ...) BLW_WAIT_WHILE(co, !(__VA_ARGS__))
#define BLW_WAIT_WHILE(co, ...) \
    do {                        \
        while (__VA_ARGS__) {   \
            BLW_YIELD(co);      \
        }                       \
    } while (0)

/* Waits on an instruction of your own, kept in the state. From the next step on, `poll(instruction, step)` is called
 * once a step, with the step's length, until it returns true. */
#define BLW_WAIT_ON(co, poll, instruction) \
    do {                                   \
        BLW_YIELD(co);                     \
    } while (!(poll)(instruction, (co)->step))

/* Waits until a task has ended, in any way: blw_coroutine_awaited then tells which. The waiter goes on at its next
 * resume, or at once if the task has ended already. */
#define BLW_AWAIT(co, task) BLW_SUSPEND(co, blw_yield_to_task(co, task))

/* The same, but if this coroutine is stopped or relaunched meanwhile, the task is stopped next. */
#define BLW_AWAIT_CHILD(co, task) BLW_SUSPEND(co, blw_yield_to_child(co, task))

/* Waits for the step that notices the future's completion, unless one has. A failed future fails this coroutine. */
#define BLW_AWAIT_FUTURE(co, future) BLW_SUSPEND(co, blw_yield_to_future(co, future))

/* Runs a nested body to its end. Entering and leaving cost no step. Its state is empty, or a copy of the value, as in
 * BLW_CALL_WITH(co, speak, (speech){.text = "Halt!"}). For a result, pass a pointer into the caller's state. */
#define BLW_CALL(co, body) BLW_SUSPEND(co, blw_yield_to_body(co, body, NULL, 0))
#define BLW_CALL_WITH(co, body, ...) \
    BLW_SUSPEND(co, blw_yield_to_body(co, body, BLW_ADDRESS_(__VA_ARGS__), sizeof(__VA_ARGS__)))

/* Ends the whole coroutine as failed. The message is kept, not copied: pass a literal. */
#define BLW_FAIL(co, message) return blw_yield_failure(co, message)

/* Makes `finaliser(state)` run when the present body is over, in any way: at the end of this call or pass, or else when
 * the coroutine ends, after its end block. The latest runs first. If there is no room to note it, the coroutine fails
 * and the finaliser runs at once. */
#define BLW_FINALLY(co, finaliser) BLW_SUSPEND(co, blw_yield_finaliser(co, finaliser))

/* Makes `hook(state)` run, once, if the coroutine is stopped before the present body is over. The latest runs first. */
#define BLW_ON_STOP(co, hook) BLW_SUSPEND(co, blw_yield_stop_hook(co, hook))

/* The coroutine's own handle and owner. */
BLW_API blw_task blw_coroutine_task(const blw_coroutine* co);
BLW_API uint64_t blw_coroutine_owner(const blw_coroutine* co);

/* 0 in the coroutine's first step, then one more each step. */
BLW_API uint64_t blw_coroutine_frame(const blw_coroutine* co);

/* How the task of the latest await ended, even if its handle is stale by now. Read it before the next await. A
 * failure's message is the general one for its cause. */
BLW_API blw_outcome blw_coroutine_awaited(const blw_coroutine* co);

/* Ends the coroutine once the present pass is complete. The end block then starts in the same step. */
BLW_API void blw_coroutine_end(blw_coroutine* co);

/* Sets the present body's hashed_size, as for a nested body, which starts with 0. False, with nothing changed, if that
 * is more than 65,535, or more than the state's size and padding. */
BLW_API bool blw_coroutine_set_hashed_size(blw_coroutine* co, size_t size);

/* What the macros return. Use them with BLW_SUSPEND to build your own waits. Each takes effect when returned. */
BLW_API blw_yield blw_yield_for(blw_coroutine* co, blw_time duration);
BLW_API blw_yield blw_yield_until(blw_coroutine* co, blw_time time);
BLW_API blw_yield blw_yield_to_task(blw_coroutine* co, blw_task task);
BLW_API blw_yield blw_yield_to_child(blw_coroutine* co, blw_task task);
BLW_API blw_yield blw_yield_to_future(blw_coroutine* co, blw_future* future);
BLW_API blw_yield blw_yield_to_body(blw_coroutine* co, blw_body* body, const void* state, size_t state_size);
BLW_API blw_yield blw_yield_failure(blw_coroutine* co, const char* message);
BLW_API blw_yield blw_yield_finaliser(blw_coroutine* co, blw_cleanup* finaliser);
BLW_API blw_yield blw_yield_stop_hook(blw_coroutine* co, blw_cleanup* hook);

#ifdef __cplusplus
}
#endif

#endif
