/* The scheduler's data. Records refer to each other by slot and by arena offset, so a snapshot is a plain copy.
 *
 * Saves hold the values of the frame kinds, phases, waits and flags, so those never change. */
#ifndef BLWI_COROUTINE_RECORDS_H
#define BLWI_COROUTINE_RECORDS_H

#include "billow/coroutine.h"
#include "core/pool.h"
#include "coroutine/arena.h"
#include "coroutine/extension.h"
#include "coroutine/order.h"

enum {
    BLWI_MAX_EXTENSIONS = 8,
    BLWI_MAX_HASHED_SIZE = UINT16_MAX
};

/* In the user bits of a frame's tag. */
typedef enum blwi_frame_kind {
    BLWI_FRAME_BODY = 0x0,
    BLWI_FRAME_END_BLOCK = 0x4,
    BLWI_FRAME_FINALISER = 0x8,
    BLWI_FRAME_STOP_HOOK = 0xC
} blwi_frame_kind;

/* One level of a coroutine's stack: a block of the arena, with the state after it. The finalisers and hooks that a body
 * adds are frames too, and lie directly below it. */
typedef struct blwi_frame {
    uint32_t tag;
    uint32_t below; /* 0 at the bottom. */
    union {
        blw_body* body;
        blw_cleanup* cleanup;
        uint64_t same_size_everywhere;
    } function;
    uint32_t slot;
    uint16_t point;
    uint16_t hashed_size;
} blwi_frame;

/* A list is its first slot, or BLW_NONE. The first slot's `previous` is the last. */
typedef struct blwi_links {
    uint32_t next;
    uint32_t previous;
} blwi_links;

typedef enum blwi_list_kind {
    BLWI_LIST_QUEUE, /* Whichever of these holds the task: due, a task's waiters, future waiters, ended. */
    BLWI_LIST_OWNER,
    BLWI_LIST_NAME
} blwi_list_kind;

/* What only some coroutines have. It takes the place of a state in the end block's frame, which is made at the start
 * so that stopping needs no memory. */
typedef struct blwi_extras {
    uint64_t name; /* A hash of the owner and the name. 0 if there is no name. */
    blwi_links name_links;
    bool (*should_end)(void* state);
    blw_cleanup* on_stop;
    blw_cleanup* finaliser;
    uint32_t root; /* The first body's frame. */
} blwi_extras;

/* The same for every width of pointer, so that state_bytes run out at the same start on every machine. */
enum {
    BLWI_EXTRAS_SIZE = 56
};
_Static_assert(sizeof(blwi_extras) <= BLWI_EXTRAS_SIZE, "the extras fit");

/* A task only moves forward through these. */
typedef enum blwi_phase {
    BLWI_RUNNING,
    BLWI_LAST_RESUME, /* The end block follows when the body next waits. */
    BLWI_END_DUE,     /* The body is not resumed again. */
    BLWI_END_BLOCK,
    BLWI_OVER, /* Retired as soon as none of its code is under way. */
    BLWI_RETIRED
} blwi_phase;

/* A timed wait is none of these, but a wake time in the order.
 *
 * Of the waiters on one future, only the first polls it. The others form a chain behind that one: each is the first
 * of the `waiters` of the one before it, and takes its place when that one stops waiting. */
typedef enum blwi_wait {
    BLWI_WAIT_NOTHING,
    BLWI_WAIT_DUE, /* For the next step to begin, and with it the body or the end block. */
    BLWI_WAIT_TASK,
    BLWI_WAIT_CHILD,
    BLWI_WAIT_FUTURE,
    BLWI_WAIT_FAILED_FUTURE, /* For its next resume, which fails it. */
    BLWI_WAIT_SAME_FUTURE    /* Behind the task in `awaited.slot`. */
} blwi_wait;

typedef enum blwi_task_flag {
    BLWI_HAS_BEGUN = 1,
    BLWI_PASS_IS_NEW = 2, /* The pass has not waited yet. */
    BLWI_ENDS_AFTER_PASS = 4,
    BLWI_HAS_SHOULD_END = 8,
    BLWI_IS_PINNED = 16,  /* Its code is under way, so its frames must stay. */
    BLWI_IS_MARKED = 32,  /* By a stop-all that has yet to reach it. */
    BLWI_IS_BODILESS = 64 /* An extension's. */
} blwi_task_flag;

typedef struct blwi_task {
    uint64_t owner;
    union {
        uint64_t first_step; /* While live. 0 before that step. */
        const char* message; /* Once retired. NULL for the cause's general one. */
    } life;
    union {
        uint32_t slot;
        blw_future* future;
        blw_time end_time; /* Of the task last awaited, and once retired its own. */
    } awaited;
    blwi_links queue_links;
    blwi_links owner_links;
    uint32_t waiters;
    uint32_t top;      /* The innermost body's frame. */
    uint32_t extras;   /* The end block's frame, or 0. */
    uint32_t position; /* In the order, or BLW_NONE before the first step. A bodiless task's key. */
    uint16_t depth;
    uint8_t program; /* A bodiless task's extension. */
    uint8_t phase;
    uint8_t wait;
    uint8_t flags;
    uint8_t cause;
    uint8_t awaited_cause;
} blwi_task;

/* Lists of tasks, picked by a hash. */
typedef struct blwi_buckets {
    uint32_t* lists;
    uint32_t count;
} blwi_buckets;

/* A place in a list, which stays good while users' callbacks take tasks out. */
typedef struct blwi_cursor {
    uint32_t next;
    blwi_list_kind kind;
    struct blwi_cursor* outer;
} blwi_cursor;

typedef enum blwi_request_kind {
    BLWI_REQUEST_NONE,
    BLWI_REQUEST_TIME,
    BLWI_REQUEST_TASK,
    BLWI_REQUEST_CHILD,
    BLWI_REQUEST_FUTURE,
    BLWI_REQUEST_BODY,
    BLWI_REQUEST_FINALISER,
    BLWI_REQUEST_STOP_HOOK,
    BLWI_REQUEST_FAILURE
} blwi_request_kind;

/* What a body that returns BLW_REQUEST_ asks for. */
typedef struct blwi_request {
    blwi_request_kind kind;
    blw_cause cause; /* Of a failure. */
    union {
        blw_time time;
        blw_task task;
        blw_future* future;
        uint32_t frame;
        blw_cleanup* cleanup;
        const char* message;
    } of;
} blwi_request;

enum {
    BLWI_REQUESTED = 1,
    BLWI_TASKS_CHANGED = 2
};

/* The fields that a snapshot copies as they are. */
typedef struct blwi_saved_fields {
    blw_time now;
    uint64_t step_count;
    uint32_t live_count;
    uint32_t ended_count;
    uint32_t due;
    uint32_t future_waiters; /* Those that poll. */
    uint32_t ended;          /* Retired tasks that keep their slots to tell their outcomes, the oldest first. */
    uint32_t padding;
} blwi_saved_fields;

struct blw_scheduler {
    blw_coroutine view; /* Its `point_` is in the frame whose body is being called, or NULL. */
    uint32_t effects;   /* What that call has done, beyond changing its own state. */
    blwi_request request;

    blwi_saved_fields saved;
    blwi_pool pool;
    blwi_task* tasks;
    blwi_order order;
    blwi_arena arena;
    blwi_buckets owners;
    blwi_buckets names;

    blwi_cursor* cursors;
    uint32_t open_calls;     /* Calls under way that can run users' code. */
    bool is_destroy_pending; /* Destroyed when the last of them returns. */

    blwi_extension extensions[BLWI_MAX_EXTENSIONS];
    uint32_t extension_changes;
    blw_scheduler_desc desc; /* With the defaults filled in. */
    blw_context context;
};

static inline blwi_frame* blwi_frame_at(const blw_scheduler* scheduler, uint32_t offset) {
    BLWI_ASSERT(offset >= BLWI_ARENA_FIRST && offset < scheduler->arena.top);
    return (blwi_frame*)(scheduler->arena.bytes + offset);
}

/* The task whose body is being called, or BLW_NONE. */
static inline uint32_t blwi_running_slot(const blw_scheduler* scheduler) {
    const unsigned char* point = (const unsigned char*)scheduler->view.point_;
    return point != NULL ? ((const blwi_frame*)(point - offsetof(blwi_frame, point)))->slot : BLW_NONE;
}

static inline blwi_frame_kind blwi_frame_kind_of(const blwi_frame* frame) {
    return (blwi_frame_kind)(frame->tag & BLWI_ARENA_USER_BITS);
}

static inline blwi_extras* blwi_extras_of(const blw_scheduler* scheduler, const blwi_task* task) {
    BLWI_ASSERT(blwi_frame_kind_of(blwi_frame_at(scheduler, task->extras)) == BLWI_FRAME_END_BLOCK);
    return (blwi_extras*)(blwi_frame_at(scheduler, task->extras) + 1);
}

/* 0 if it has none. */
static inline uint64_t blwi_name_of(const blw_scheduler* scheduler, const blwi_task* task) {
    return task->extras != 0 ? blwi_extras_of(scheduler, task)->name : 0;
}

static inline bool blwi_has_flag(const blwi_task* task, blwi_task_flag flag) {
    return (task->flags & flag) != 0;
}

static inline void blwi_set_flag(blwi_task* task, blwi_task_flag flag, bool on) {
    task->flags = (uint8_t)(on ? task->flags | flag : task->flags & ~flag);
}

#endif
