/* Creating and destroying a scheduler. */
#include "core/error.h"
#include "coroutine/list.h"
#include "coroutine/task.h"

enum {
    DEFAULT_CAPACITY = 1024,
    DEFAULT_STATE_BYTES_A_TASK = 256,
    DEFAULT_MAX_DEPTH = 32,
    DEFAULT_HISTORY = 256,
    MAX_SLOTS = 1 << 24,
    MAX_DEPTH = INT16_MAX,
    TASKS_AN_OWNER_BUCKET = 2,
    TASKS_A_NAME_BUCKET = 8,
    FRAME_OVERHEAD = sizeof(blwi_frame) + BLWI_ARENA_UNIT - 1 /* The header, and the most that rounding adds. */
};

static blw_result resolve_desc(const blw_scheduler_desc* given, blw_scheduler_desc* resolved, blw_error* error) {
    blw_scheduler_desc desc = given != NULL ? *given : (blw_scheduler_desc){0};
    BLWI_REQUIRE(desc.capacity <= MAX_SLOTS, error, "desc.capacity is over %d", MAX_SLOTS);
    BLWI_REQUIRE(desc.history <= MAX_SLOTS, error, "desc.history is over %d", MAX_SLOTS);
    BLWI_REQUIRE(desc.max_depth <= MAX_DEPTH, error, "desc.max_depth is over %d", MAX_DEPTH);
    desc.capacity = desc.capacity != 0 ? desc.capacity : DEFAULT_CAPACITY;
    desc.history = desc.history != 0 ? desc.history : DEFAULT_HISTORY;
    desc.max_depth = desc.max_depth != 0 ? desc.max_depth : DEFAULT_MAX_DEPTH;

    const size_t most_bytes = BLWI_ARENA_MAX_BYTES - (size_t)desc.capacity * FRAME_OVERHEAD;
    const uint64_t bytes =
        desc.state_bytes != 0 ? desc.state_bytes : (uint64_t)desc.capacity * DEFAULT_STATE_BYTES_A_TASK;
    BLWI_REQUIRE(bytes <= most_bytes, error, "desc.state_bytes, or its default, is over %zu at this capacity",
                 most_bytes);
    desc.state_bytes = (size_t)bytes;
    *resolved = desc;
    return BLW_OK;
}

static bool reserve(blw_scheduler* scheduler) {
    const blw_context* context = &scheduler->context;
    const uint32_t capacity = scheduler->desc.capacity;
    const uint32_t slots = capacity + scheduler->desc.history;
    const uint32_t bytes = (uint32_t)scheduler->desc.state_bytes + capacity * FRAME_OVERHEAD;
    scheduler->tasks = blwi_allocate(context, slots, sizeof *scheduler->tasks);
    return scheduler->tasks != NULL && blwi_pool_reserve(context, &scheduler->pool, slots) &&
           blwi_order_reserve(context, &scheduler->order, capacity) &&
           blwi_arena_reserve(context, &scheduler->arena, bytes) &&
           blwi_buckets_reserve(context, &scheduler->owners, capacity / TASKS_AN_OWNER_BUCKET + 1) &&
           blwi_buckets_reserve(context, &scheduler->names, capacity / TASKS_A_NAME_BUCKET + 1);
}

static void release(blw_scheduler* scheduler) {
    const blw_context* context = &scheduler->context;
    blwi_release(context, scheduler->names.lists);
    blwi_release(context, scheduler->owners.lists);
    blwi_arena_free(context, &scheduler->arena);
    blwi_order_free(context, &scheduler->order);
    blwi_pool_free(context, &scheduler->pool);
    blwi_release(context, scheduler->tasks);
    blwi_release(context, scheduler);
}

blw_result blw_scheduler_create(const blw_context* context, const blw_scheduler_desc* desc, blw_scheduler** scheduler,
                                blw_error* error) {
    BLWI_REQUIRE(scheduler != NULL, error, "scheduler is NULL");
    *scheduler = NULL;
    blw_context resolved_context;
    blw_scheduler_desc resolved_desc;
    BLWI_TRY(blwi_context_resolve(context, &resolved_context, error));
    BLWI_TRY(resolve_desc(desc, &resolved_desc, error));
    blw_scheduler* created = blwi_allocate(&resolved_context, 1, sizeof *created);
    if (created == NULL) {
        return BLWI_FAIL_MEMORY(error, "a scheduler");
    }
    created->context = resolved_context;
    created->desc = resolved_desc;
    created->view.scheduler = created;
    created->saved = (blwi_saved_fields){.due = BLW_NONE, .future_waiters = BLW_NONE, .ended = BLW_NONE};
    if (!reserve(created)) {
        release(created);
        return BLWI_FAIL_MEMORY(error, "a scheduler's tasks");
    }
    *scheduler = created;
    return BLW_OK;
}

static void shut_down(blw_scheduler* scheduler) {
    for (uint32_t slot = scheduler->pool.touched; slot-- > 0;) {
        blwi_task* task = &scheduler->tasks[slot];
        if (blwi_pool_is_taken(&scheduler->pool, slot) && task->phase != BLWI_RETIRED &&
            !blwi_has_flag(task, BLWI_IS_BODILESS)) {
            task->cause = BLW_CAUSE_STOP;
            blwi_task_end_wait(scheduler, slot);
            blwi_task_retire(scheduler, slot, NULL, scheduler->saved.now);
        }
    }
    for (uint32_t i = 0; i < BLWI_MAX_EXTENSIONS; i++) {
        const blwi_extension* extension = &scheduler->extensions[i];
        if (extension->self != NULL) {
            extension->scheduler_destroyed(extension->self);
        }
    }
    release(scheduler);
}

void blwi_scheduler_enter(blw_scheduler* scheduler) {
    scheduler->open_calls++;
}

void blwi_scheduler_leave(blw_scheduler* scheduler) {
    BLWI_ASSERT(scheduler->open_calls > 0);
    BLWI_ASSERT(scheduler->open_calls > 1 || scheduler->cursors == NULL);
    if (scheduler->open_calls == 1 && scheduler->is_destroy_pending) {
        shut_down(scheduler);
    } else {
        scheduler->open_calls--;
    }
}

void blw_scheduler_destroy(blw_scheduler* scheduler) {
    if (scheduler != NULL) {
        blwi_scheduler_enter(scheduler);
        scheduler->is_destroy_pending = true;
        blwi_scheduler_leave(scheduler);
    }
}

blw_time blw_scheduler_now(const blw_scheduler* scheduler) {
    return scheduler->saved.now;
}

uint64_t blw_scheduler_step_count(const blw_scheduler* scheduler) {
    return scheduler->saved.step_count;
}

uint32_t blw_scheduler_task_count(const blw_scheduler* scheduler) {
    return scheduler->saved.live_count;
}
