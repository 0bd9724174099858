/* A future lets a coroutine wait for work on another thread. Put the work's result beside it: what a thread wrote
 * before it completed the future is visible to whoever then sees it complete.
 *
 * A future is your own memory, and a zeroed one is pending. It lies outside rollback, so it cannot be part of a
 * coroutine's state, and it must outlive its waiters and every snapshot of them. It serves one scheduler.
 *
 * The scheduler notices completions at the start of a step. A restore does not undo them: on replay, the steps that
 * saw the future pending see it pending again, and the step that first saw it complete sees that again. */
#ifndef BILLOW_FUTURE_H
#define BILLOW_FUTURE_H

#include "billow/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum blw_future_status {
    BLW_FUTURE_PENDING = 0,
    BLW_FUTURE_DONE,
    BLW_FUTURE_FAILED
} blw_future_status;

/* The fields are private. */
typedef struct blw_future {
    int32_t status_;
    uint32_t noticed_;
    uint64_t first_step_;
    const char* message_;
    const void* scheduler_;
} blw_future;

/* Any thread may call these three at any time. The first completion counts, and later ones return false. */
BLW_API bool blw_future_complete(blw_future* future);

/* Fails every waiter with the message, which is kept, not copied: pass a literal, or NULL. */
BLW_API bool blw_future_fail(blw_future* future, const char* message);

/* The status at this instant. A body that must replay exactly waits for the future instead of asking. */
BLW_API blw_future_status blw_future_poll(const blw_future* future);

#ifdef __cplusplus
}
#endif

#endif
