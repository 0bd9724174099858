/* What snapshots and saves of a scheduler share. */
#ifndef BLWI_COROUTINE_ROLLBACK_H
#define BLWI_COROUTINE_ROLLBACK_H

#include "coroutine/records.h"

blwi_snapshot_subject blwi_scheduler_subject(const blw_scheduler* scheduler);

/* Fails for NULL, and inside a step or a callback. `verb` is for the message. */
blw_result blwi_scheduler_check_idle(const blw_scheduler* scheduler, const char* verb, blw_error* error);

#endif
