/* The scheduler's view of a future, which repeats on replay. Only the stepping thread calls these. */
#ifndef BLWI_COROUTINE_FUTURE_H
#define BLWI_COROUTINE_FUTURE_H

#include "billow/future.h"

/* Ties the future to a scheduler. False if it serves another. */
bool blwi_future_claim(blw_future* future, const void* scheduler);

/* For an import: it serves this scheduler, which has always seen that status if it is the true one. */
void blwi_future_adopt(blw_future* future, const void* scheduler, blw_future_status seen);

/* Looks for a completion, at the start of a step, and gives the status that the step goes by. */
blw_future_status blwi_future_notice(blw_future* future, uint64_t step, uint32_t poller);

/* That status again, later in the step. */
blw_future_status blwi_future_status_in(const blw_future* future, uint64_t step);

/* The slot of the task that last polled the future. It is a hint, to be checked: the task may have gone on. */
uint32_t blwi_future_poller(const blw_future* future);
void blwi_future_set_poller(blw_future* future, uint32_t slot);

#endif
