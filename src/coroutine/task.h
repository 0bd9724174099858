/* A task's life, from its slot being taken to its outcome being forgotten.
 *
 * Users' code may stop any task at any moment. So a stop only moves the phase, and the phase is applied, which may free
 * its frames, when none of its own code is under way. */
#ifndef BLWI_COROUTINE_TASK_H
#define BLWI_COROUTINE_TASK_H

#include "coroutine/records.h"

/* Brackets a call that can run users' code. Leaving may free the scheduler. */
void blwi_scheduler_enter(blw_scheduler* scheduler);
void blwi_scheduler_leave(blw_scheduler* scheduler);

/* Says whether blwi_task_take may be called. */
blw_result blwi_task_check_room(const blw_scheduler* scheduler, blw_error* error);
uint32_t blwi_task_take(blw_scheduler* scheduler, uint64_t owner);

/* Forgets the outcomes beyond the history, and their slots, if a burst has left many. Those of tasks that ended after
 * `ended_by` stay, so that every body has had a step in which to read them. */
void blwi_tasks_trim(blw_scheduler* scheduler, blw_time ended_by);

/* The slot of a running or ending task, or BLW_NONE. */
uint32_t blwi_task_find_live(const blw_scheduler* scheduler, blw_task task);

/* Brings the task's entry in the order up to date. */
void blwi_task_schedule(blw_scheduler* scheduler, const blwi_task* task);

/* Makes the task wait in the list that `wait` stands for. For a task or a child, `awaited.slot` is set already. */
void blwi_task_begin_wait(blw_scheduler* scheduler, uint32_t slot, blwi_wait wait);

/* The same for a future that is pending. */
void blwi_task_await_future(blw_scheduler* scheduler, uint32_t slot, blw_future* future);

/* Puts a task that is in no list behind a future's waiter that has no follower. */
void blwi_task_follow(blw_scheduler* scheduler, uint32_t slot, uint32_t leader);

/* The next in the chain of a future's waiters, or BLW_NONE. */
uint32_t blwi_task_follower(const blw_scheduler* scheduler, const blwi_task* task);

/* Takes the task out of its wait, timed or not. Gives the child that it awaited, or no task. */
blw_task blwi_task_end_wait(blw_scheduler* scheduler, uint32_t slot);

/* The same for a wait that is given up, so the child is stopped. */
void blwi_task_abandon_wait(blw_scheduler* scheduler, uint32_t slot);

/* Whether it is in a timed wait or an await. */
bool blwi_task_is_delayed(const blw_scheduler* scheduler, const blwi_task* task);

bool blwi_task_has_end_block(const blw_scheduler* scheduler, const blwi_task* task);

/* Acts on the phase, unless the task's code is under way. */
void blwi_task_apply_phase(blw_scheduler* scheduler, uint32_t slot);

/* Ends a task that is in no wait, for the cause that it holds. `message` may be NULL. */
void blwi_task_retire(blw_scheduler* scheduler, uint32_t slot, const char* message, blw_time time);

blw_outcome blwi_outcome_of(blw_cause cause, const char* message, blw_time time);
uint64_t blwi_task_frame_number(const blw_scheduler* scheduler, const blwi_task* task);

#endif
