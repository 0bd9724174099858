/* How other code runs on a scheduler that knows nothing of it.
 *
 * An extension opens tasks that have no body. Their handles are ordinary ones, to poll, await and stop, alone or by
 * owner, and they count against the scheduler's capacity. The step loop never visits them. A body waits for one, and
 * takes it along when stopped, by returning blw_yield_to_child. */
#ifndef BLWI_COROUTINE_EXTENSION_H
#define BLWI_COROUTINE_EXTENSION_H

#include "billow/scheduler.h"
#include "core/snapshot.h"

struct blwi_exporter;
struct blwi_importer;

/* Every function gets `self`, which is not NULL. Only `stopped` and `scheduler_destroyed` are required. */
typedef struct blwi_extension {
    void* self;

    /* In each step, after the bodies. It may run users' callbacks, which may start and stop anything. */
    void (*step)(void* self, blw_time now, blw_time step);

    /* The task with this key was stopped, at any moment, even within `step`. Its handle already says so. Not called
     * for blwi_task_finish, a restore, a detach or the scheduler's destruction. */
    void (*stopped)(void* self, uint32_t key);

    /* The extension's part of the scheduler's snapshot and hash. */
    void (*walk)(blwi_snapshot* snapshot, void* self);
    uint64_t (*hash)(uint64_t seed, const void* self);

    /* The scheduler is being destroyed, and its finalisers have run. Do not use it again. */
    void (*scheduler_destroyed)(void* self);

    /* Playback's part of the scheduler's save. Any other extension is a part of its own, whose object is `self`.
     * `clear` comes after the tasks are read, and then `read` if the file has playbacks. Of the tasks, `task_count` are
     * the extension's, with keys that may be anything. */
    blw_result (*write)(const void* self, struct blwi_exporter* exporter, blw_error* error);
    void (*clear)(void* self);
    blw_result (*read)(void* self, struct blwi_importer* importer, uint32_t task_count, blw_error* error);
} blwi_extension;

/* Keeps a copy, and names it in `id`. Extensions step in the order of their ids. Refused within a step or a callback.
 * Attaching and detaching make earlier snapshots foreign. */
blw_result blwi_scheduler_attach(blw_scheduler* scheduler, const blwi_extension* extension, uint32_t* id,
                                 blw_error* error);

/* The extension's tasks end as stopped. No user's code runs, so it may be called at any moment. */
void blwi_scheduler_detach(blw_scheduler* scheduler, uint32_t id);

/* Whether a step or a callback is under way. */
bool blwi_scheduler_is_busy(const blw_scheduler* scheduler);

/* The scheduler's resolved context. */
const blw_context* blwi_scheduler_context(const blw_scheduler* scheduler);

/* Opens a running task, in constant time. `key` is the extension's own name for it, and is hashed. */
blw_result blwi_task_open(blw_scheduler* scheduler, uint32_t id, uint64_t owner, uint32_t key, blw_task* out,
                          blw_error* error);

/* The key of a live task of this extension, or BLW_NONE. */
uint32_t blwi_task_key(const blw_scheduler* scheduler, uint32_t id, blw_task task);

/* Gives a live task of an extension another key, as when its row moves. */
void blwi_task_set_key(blw_scheduler* scheduler, blw_task task, uint32_t key);

/* Ends a live task of an extension as finished, with `time` as its outcome's exact time, and wakes its waiters. No
 * user's code runs. */
void blwi_task_finish(blw_scheduler* scheduler, blw_task task, blw_time time);

/* Stops an owner's tasks of this extension, the oldest first. Its `stopped` must not start or stop a task. */
void blwi_tasks_stop_owned(blw_scheduler* scheduler, uint32_t id, uint64_t owner);

#endif
