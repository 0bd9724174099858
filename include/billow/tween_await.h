/* A coroutine waits for a tween or a sequence to end, and costs no time meanwhile.
 *
 *     blw_tween_pool_attach(pool, scheduler, &error);   (once)
 *
 *     blw_tween_start(my->pool, my->driver, &slide, &my->tween, NULL);
 *     BLW_AWAIT_TWEEN(co, my->pool, my->tween);
 *
 * While a tween is awaited it takes one of the scheduler's tasks. Save and restore the two together. */
#ifndef BILLOW_TWEEN_AWAIT_H
#define BILLOW_TWEEN_AWAIT_H

#include "billow/coroutine.h"
#include "billow/tween.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Lets the scheduler's coroutines await the pool's tweens. A pool serves one scheduler, and either may be destroyed
 * first. Not during the scheduler's step. The scheduler's earlier snapshots no longer fit it. */
BLW_API blw_result blw_tween_pool_attach(blw_tween_pool* pool, blw_scheduler* scheduler, blw_error* error);

/* Waits until the tween has finished, or is stopped or released: blw_coroutine_awaited then has BLW_TASK_FINISHED or
 * BLW_TASK_STOPPED. A pause, and a restart from its own callback, do not end the wait. For a tween that has ended it
 * goes on at once, and for a stale handle too, with BLW_TASK_UNKNOWN. The coroutine fails if the pool is not attached
 * to its scheduler, if the tween is an item of a sequence, or if the scheduler is full. */
#define BLW_AWAIT_TWEEN(co, pool, tween) BLW_SUSPEND(co, blw_yield_to_tween(co, pool, tween))

BLW_API blw_yield blw_yield_to_tween(blw_coroutine* co, blw_tween_pool* pool, blw_tween tween);

#ifdef __cplusplus
}
#endif

#endif
