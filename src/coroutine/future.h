/* The scheduler's view of a future, which repeats on replay. Only the stepping thread calls these. */
#ifndef BLWI_COROUTINE_FUTURE_H
#define BLWI_COROUTINE_FUTURE_H

#include "billow/future.h"

/* Ties the future to a scheduler. False if it serves another. */
bool blwi_future_claim(blw_future* future, const void* scheduler);

/* Looks for a completion, at the start of a step. */
void blwi_future_notice(blw_future* future, uint64_t step);

/* The status that this step goes by. */
blw_future_status blwi_future_status_in(const blw_future* future, uint64_t step);

#endif
