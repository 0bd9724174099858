#include "coroutine/future.h"

/* The thread that wins the status holds this value while it writes the message. */
enum {
    BEING_COMPLETED = -1
};

/* `noticed_` has the status that the scheduler has seen, under the poller's slot. */
enum {
    STATUS_BITS = 2,
    STATUS_MASK = (1 << STATUS_BITS) - 1
};

/* MSVC's C11 has no <stdatomic.h>. */
#if defined(__GNUC__)
static bool replace(blw_future* future, int32_t expected, int32_t status) {
    return __atomic_compare_exchange_n(&future->status_, &expected, status, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
}

static int32_t load(const blw_future* future) {
    return __atomic_load_n(&future->status_, __ATOMIC_ACQUIRE);
}
#elif defined(_MSC_VER)
#include <intrin.h>

static bool replace(blw_future* future, int32_t expected, int32_t status) {
    return _InterlockedCompareExchange((volatile long*)&future->status_, status, expected) == expected;
}

static int32_t load(const blw_future* future) {
    return _InterlockedOr((volatile long*)&future->status_, 0);
}
#else
#error "Futures need this compiler's atomic load and compare-exchange."
#endif

bool blw_future_complete(blw_future* future) {
    return future != NULL && replace(future, BLW_FUTURE_PENDING, BLW_FUTURE_DONE);
}

bool blw_future_fail(blw_future* future, const char* message) {
    if (future == NULL || !replace(future, BLW_FUTURE_PENDING, BEING_COMPLETED)) {
        return false;
    }
    future->message_ = message;
    return replace(future, BEING_COMPLETED, BLW_FUTURE_FAILED);
}

blw_future_status blw_future_poll(const blw_future* future) {
    const int32_t status = future != NULL ? load(future) : BLW_FUTURE_PENDING;
    return status == BEING_COMPLETED ? BLW_FUTURE_PENDING : (blw_future_status)status;
}

bool blwi_future_claim(blw_future* future, const void* scheduler) {
    if (future->scheduler_ == NULL) {
        future->scheduler_ = scheduler;
    }
    return future->scheduler_ == scheduler;
}

void blwi_future_adopt(blw_future* future, const void* scheduler, blw_future_status seen) {
    future->scheduler_ = scheduler;
    future->first_step_ = 0;
    future->noticed_ = (uint32_t)(blw_future_poll(future) == seen ? seen : BLW_FUTURE_PENDING);
}

/* `first_step_` is the first step that may see the future complete. It moves on while steps find it pending. */
blw_future_status blwi_future_notice(blw_future* future, uint64_t step, uint32_t poller) {
    uint32_t status = future->noticed_ & STATUS_MASK;
    if (status == BLW_FUTURE_PENDING && step >= future->first_step_) {
        const int32_t found = load(future);
        status = found == BEING_COMPLETED ? BLW_FUTURE_PENDING : (uint32_t)found;
        future->first_step_ = status == BLW_FUTURE_PENDING ? step + 1 : step;
    }
    future->noticed_ = poller << STATUS_BITS | status;
    return step >= future->first_step_ ? (blw_future_status)status : BLW_FUTURE_PENDING;
}

blw_future_status blwi_future_status_in(const blw_future* future, uint64_t step) {
    return step >= future->first_step_ ? (blw_future_status)(future->noticed_ & STATUS_MASK) : BLW_FUTURE_PENDING;
}

uint32_t blwi_future_poller(const blw_future* future) {
    return future->noticed_ >> STATUS_BITS;
}

void blwi_future_set_poller(blw_future* future, uint32_t slot) {
    future->noticed_ = slot << STATUS_BITS | (future->noticed_ & STATUS_MASK);
}
