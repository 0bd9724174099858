/* The scheduler runs coroutines and frame programs, once a step, in start order, on the caller's thread. This header
 * is the view from outside; coroutine.h has what a body itself can do.
 *
 * All memory is reserved at creation. Starting, stopping and stepping allocate nothing, and a coroutine costs no time
 * while it sleeps or awaits. (A step polls each awaited future once, however many wait for it.) Bodies and callbacks
 * may start and stop anything, themselves included. They may not step, save or restore, and must not throw or longjmp
 * out. */
#ifndef BILLOW_SCHEDULER_H
#define BILLOW_SCHEDULER_H

#include "billow/body.h"
#include "billow/future.h"
#include "billow/save.h"
#include "billow/time.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct blw_scheduler blw_scheduler;
typedef struct blw_coroutine blw_coroutine;

/* Anything that runs on a scheduler: a coroutine, a frame program or a playback. A zeroed one is none. It means
 * something to its own scheduler alone: in another, it may name another task. */
typedef struct blw_task {
    uint64_t id;
} blw_task;

/* `state` is the scheduler's copy. It is aligned to 16 bytes, and keeps its address until the body is over. */
typedef blw_yield blw_body(blw_coroutine* co, void* state);

/* A finaliser or a stop hook. */
typedef void blw_cleanup(void* state);

typedef enum blw_task_status {
    BLW_TASK_UNKNOWN = 0, /* No such task, or it ended too long ago: see blw_scheduler_desc.history. */
    BLW_TASK_RUNNING,
    BLW_TASK_ENDING, /* It is to stop, and has its last pass or its end block still to run. */
    BLW_TASK_FINISHED,
    BLW_TASK_STOPPED,
    BLW_TASK_FAILED
} blw_task_status;

typedef enum blw_cause {
    BLW_CAUSE_NONE = 0,
    BLW_CAUSE_FINISH,

    /* These lead to BLW_TASK_STOPPED. */
    BLW_CAUSE_STOP,
    BLW_CAUSE_RELAUNCH,
    BLW_CAUSE_SELF,      /* blw_coroutine_end. */
    BLW_CAUSE_PREDICATE, /* should_end. */

    /* These lead to BLW_TASK_FAILED. */
    BLW_CAUSE_FAIL,    /* BLW_FAIL. */
    BLW_CAUSE_FUTURE,  /* An awaited future failed. */
    BLW_CAUSE_RESULT,  /* A body returned something that is no wait. */
    BLW_CAUSE_SWITCH,  /* A wait stands in a switch of the body's own. */
    BLW_CAUSE_DEPTH,   /* Bodies nest deeper than max_depth. */
    BLW_CAUSE_FULL,    /* state_bytes ran out. */
    BLW_CAUSE_ARGUMENT /* A call from the body broke its contract. */
} blw_cause;

typedef struct blw_outcome {
    blw_task_status status;
    blw_cause cause;     /* Known from BLW_TASK_ENDING on. */
    const char* message; /* The cause in words. Never NULL. */
    blw_time time;       /* When the task ended. 0 until then. */
} blw_outcome;

typedef struct blw_scheduler_desc {
    uint32_t capacity; /* Tasks at once. Default 1,024. Each reserves 128 bytes at most. */

    /* For all states together. Default 256 a task. Beyond its state, a nested body takes up to 40 of these bytes, a
     * finaliser or hook that a body adds 32, and a coroutine with a name or any callback 80. */
    size_t state_bytes;

    uint32_t max_depth; /* Bodies on one coroutine's stack, the first included. Default 32, at most 32,767. */
    uint32_t history;   /* At least this many of the latest tasks to end still tell their outcome. Default 256. */

    /* Optional. Runs when a task has failed, after its finalisers. */
    void (*on_failure)(blw_task task, uint64_t owner, const blw_outcome* outcome, void* user);
    void* user;
} blw_scheduler_desc;

/* How often a body runs. One run from BLW_BEGIN to BLW_END is a pass, and the state carries over between passes. */
typedef enum blw_program {
    BLW_PROGRAM_FRAMES = 0, /* One pass, which waits where the body says: a plain coroutine. */
    BLW_PROGRAM_LOOP,       /* A pass, then a wait of one step unless the pass waited, and so on. */
    BLW_PROGRAM_FOREVER,    /* A loop whose body may also `return true`, and finishes with `return false`. */
    BLW_PROGRAM_EACH_FRAME  /* A wait of one step, then a pass, and so on. */
} blw_program;

typedef struct blw_coroutine_desc {
    blw_body* body;
    blw_program program;

    const void* state; /* Copied as bytes. NULL gives state_size zeroes. */
    size_t state_size;
    size_t hashed_size; /* The first bytes of the state, free of pointers and padding, to hash. At most 65,535. */

    uint64_t owner; /* Any number of yours, as an entity's id. The hash covers it, so it should not be an address. */

    /* Optional. Starting under the owner and name of a live coroutine is a relaunch. The old body resumes once more,
     * unless it is sleeping or awaiting, and then its end block runs. An end block that is already running
     * under the name is cut short. */
    const char* name;

    /* The rest is optional, and gets the same state as the body. */

    /* Asked before each resume, also during a wait. True ends the coroutine as a relaunch would. */
    bool (*should_end)(void* state);

    /* Runs, and may wait, after a stop, a relaunch, should_end or blw_coroutine_end. It does not run after finishing
     * or failing, nor if the body never began. */
    blw_body* end_block;

    blw_cleanup* on_stop;   /* Runs once, before blw_task_stop returns. */
    blw_cleanup* finaliser; /* Runs once and last, however the coroutine ends, even if it never began. */
} blw_coroutine_desc;

/* `desc` may be NULL. */
BLW_API blw_result blw_scheduler_create(const blw_context* context, const blw_scheduler_desc* desc,
                                        blw_scheduler** scheduler, blw_error* error);

/* Runs the finalisers of all that is live, but no end block or stop hook. From a body or a callback, it takes effect
 * when the outermost call on the scheduler returns. */
BLW_API void blw_scheduler_destroy(blw_scheduler* scheduler);

/* Adds `step`, which is not negative and may vary, to the time. Then runs every body that is due, then playback. */
BLW_API blw_result blw_scheduler_step(blw_scheduler* scheduler, blw_time step, blw_error* error);

/* The sum and the number of the steps so far, the present one included. */
BLW_API blw_time blw_scheduler_now(const blw_scheduler* scheduler);
BLW_API uint64_t blw_scheduler_step_count(const blw_scheduler* scheduler);

/* The tasks that are running or ending. */
BLW_API uint32_t blw_scheduler_task_count(const blw_scheduler* scheduler);

/* The body first runs in the next step, also when started during one. `task` may be NULL. */
BLW_API blw_result blw_coroutine_start(blw_scheduler* scheduler, const blw_coroutine_desc* desc, blw_task* task,
                                       blw_error* error);

/* Runs the stop hooks, and no more of the body; one that stops itself runs on to its next wait. An end block starts in
 * the next step, and a second stop cuts it short, begun or not. Does nothing to a task that has ended. */
BLW_API void blw_task_stop(blw_scheduler* scheduler, blw_task task);

/* Stops each task that the owner has at the call, the newest first. 0 is an owner like any other. */
BLW_API void blw_task_stop_all(blw_scheduler* scheduler, uint64_t owner);

BLW_API blw_task_status blw_task_poll(const blw_scheduler* scheduler, blw_task task);
BLW_API blw_outcome blw_task_outcome(const blw_scheduler* scheduler, blw_task task);

/* Running or ending. */
BLW_API bool blw_task_is_live(const blw_scheduler* scheduler, blw_task task);

/* A live coroutine's frame number: 0 until the end of its first step, then one more each step. */
BLW_API uint64_t blw_task_frame(const blw_scheduler* scheduler, blw_task task);

/* A live coroutine's state, to read or write. Its address is good until the coroutine ends, a restore or an import. */
BLW_API void* blw_task_state(blw_scheduler* scheduler, blw_task task);

/* Rollback covers the time, every handle, every stack of bodies with its states, and playback. What a state points to
 * is yours to save. The size follows the live tasks and the history, not the capacity. After a burst, it shrinks in
 * the next step. */
BLW_API size_t blw_scheduler_snapshot_size(const blw_scheduler* scheduler);
BLW_API blw_result blw_scheduler_save(const blw_scheduler* scheduler, void* buffer, size_t size, blw_error* error);
BLW_API blw_result blw_scheduler_restore(blw_scheduler* scheduler, const void* buffer, size_t size, blw_error* error);

/* Covers each state's hashed_size bytes, and no resume point. Compare it between steps, for equal descs. */
BLW_API uint64_t blw_scheduler_hash(const blw_scheduler* scheduler);

/* Saves (save.h) */

/* A coroutine that an import has ended, because it was in a body that has another version now. */
typedef struct blw_outdated_coroutine {
    blw_task task;
    uint64_t owner;
    const char* changed_body; /* The name of the innermost such body. */

    /* These are of its first body. The state is at any alignment: its bytes, or the fields that its hook stored. */
    uint32_t saved_version;
    const void* saved_state;
    size_t saved_size;
} blw_outdated_coroutine;

/* What a save needs to know of a body, be it a first body, a nested one or an end block. */
typedef struct blw_body_info {
    blw_body* body;
    size_t state_size; /* What it is started or called with. For an end block, what it needs of the first body's. */

    /* Raise it when the body's waits or its state change. An import refuses a coroutine that is in another version,
     * with BLW_ERROR_UNSUPPORTED and the body's name, unless the coroutine's first body has a `restart`. */
    uint32_t version;

    blw_store_hook* store; /* An import gives it a zeroed state. NULL saves the state's bytes. */

    /* Optional. The outdated coroutine reads as stopped, with none of its cleanups or its end block run, and a child
     * that it awaited is stopped. This runs at the end of the import, and may start another in its place. It must not
     * use the table. */
    void (*restart)(blw_scheduler* scheduler, const blw_outdated_coroutine* outdated, void* user);

    void* user; /* For `store` and `restart`. */
} blw_body_info;

/* The scheduler goes with its playback pools. An import erases the present tasks as a restore does, and gives the saved
 * hash. Pools must have joined the two schedulers in the same order. A task that had failed tells only its cause's
 * general message afterwards. */
BLW_API void blw_save_add_scheduler(blw_save_table* table, const char* name, blw_scheduler* scheduler);

BLW_API void blw_save_name_body(blw_save_table* table, const char* name, const blw_body_info* info);

/* The first names a finaliser or a stop hook. `state_size` is how much of a state the function reads or writes. */
BLW_API void blw_save_name_cleanup(blw_save_table* table, const char* name, blw_cleanup* cleanup, size_t state_size);
BLW_API void blw_save_name_should_end(blw_save_table* table, const char* name, bool (*should_end)(void* state),
                                      size_t state_size);

/* An array of futures. A save has who waits for which, but not the work behind them, so start that again. If the saved
 * scheduler had seen a future complete, complete it before the import. Otherwise the next step notices it as new. */
BLW_API void blw_save_name_futures(blw_save_table* table, const char* name, blw_future* futures, size_t count);

#ifdef __cplusplus
}
#endif

#endif
