/* Reading a scheduler from a save. It admits only what a scheduler can hold between two steps. */
#include "coroutine/format.h"
#include "coroutine/future.h"
#include "coroutine/list.h"
#include "coroutine/stack.h"
#include "coroutine/task.h"
#include "save/pool.h"

#include <string.h>

enum {
    UNREAD = UINT8_MAX, /* The phase of a slot whose record is still to come. */
    COROUTINE_FLAGS = BLWI_HAS_BEGUN | BLWI_PASS_IS_NEW | BLWI_ENDS_AFTER_PASS | BLWI_HAS_SHOULD_END
};

typedef void restart_function(blw_scheduler* scheduler, const blw_outdated_coroutine* outdated, void* user);

typedef struct restart {
    blwi_outdated outdated;
    blw_task task;
    uint64_t owner;
    blw_task child;
} restart;

typedef struct import_job {
    blw_scheduler* scheduler;
    const unsigned char* wake_times;   /* In the file. */
    const unsigned char* seen_futures; /* Likewise. */
    uint32_t seen_future_count;
    bool has_task_waiters;
    uint32_t due_count;
    uint32_t future_waiter_count;
    uint32_t extension_tasks[BLWI_MAX_EXTENSIONS];
    BLWI_ARRAY(restart) restarts;
} import_job;

/* Every position begins as a hole. */
static blw_result read_order(blwi_importer* importer, import_job* job, blw_error* error) {
    blwi_order* order = &job->scheduler->order;
    const uint32_t count = blwi_read_count(&importer->reader, sizeof(blw_time));
    job->wake_times = blwi_read_view(&importer->reader, count, sizeof(blw_time));
    BLWI_READ_REQUIRE(&importer->reader, count < INT32_MAX, error, "its order is too long");
    if (count > order->capacity) {
        blwi_order larger = {0};
        if (!blwi_order_reserve(&job->scheduler->context, &larger, count)) {
            blwi_order_free(&job->scheduler->context, &larger);
            return BLWI_FAIL_MEMORY(error, "the saved order");
        }
        blwi_order_free(&job->scheduler->context, order);
        *order = larger;
    }
    order->count = 0;
    order->holes = count;
    for (uint32_t i = 0; i < count; i++) {
        order->entries[blwi_order_append(order)] = 0;
    }
    return BLW_OK;
}

static bool is_unread(const blw_scheduler* scheduler, uint32_t slot) {
    return blwi_pool_is_taken(&scheduler->pool, slot) && scheduler->tasks[slot].phase == UNREAD;
}

static blw_result read_outcomes(blwi_reader* reader, blw_scheduler* scheduler, blw_error* error) {
    scheduler->saved.ended_count = blwi_read_count(reader, sizeof(blwi_stored_outcome));
    for (uint32_t i = 0; i < scheduler->saved.ended_count; i++) {
        blwi_stored_outcome stored;
        blwi_read_array(reader, &stored, 1, sizeof stored);
        BLWI_READ_REQUIRE(reader,
                          is_unread(scheduler, stored.slot) && stored.cause != BLW_CAUSE_NONE &&
                              stored.cause <= BLW_CAUSE_ARGUMENT,
                          error, "an outcome is wrong");
        scheduler->tasks[stored.slot] = (blwi_task){.awaited.end_time = stored.time,
                                                    .waiters = BLW_NONE,
                                                    .phase = BLWI_RETIRED,
                                                    .cause = (uint8_t)stored.cause};
        blwi_list_append(scheduler, BLWI_LIST_QUEUE, &scheduler->saved.ended, stored.slot);
    }
    return BLW_OK;
}

static bool is_bodiless_task(const blwi_stored_task* task) {
    return task->flags == BLWI_IS_BODILESS && task->program < BLWI_MAX_EXTENSIONS && task->phase == BLWI_RUNNING &&
           task->wait == BLWI_WAIT_NOTHING && task->cause == BLW_CAUSE_NONE;
}

static bool is_coroutine(const blwi_order* order, const blwi_stored_task* task) {
    const bool is_ending = task->phase != BLWI_RUNNING || (task->flags & BLWI_ENDS_AFTER_PASS) != 0;
    if ((task->flags & ~COROUTINE_FLAGS) != 0 || task->program > BLW_PROGRAM_EACH_FRAME ||
        task->phase > BLWI_END_BLOCK || task->wait > BLWI_WAIT_FUTURE || task->cause > BLW_CAUSE_PREDICATE ||
        is_ending != (task->cause != BLW_CAUSE_NONE)) {
        return false;
    }
    if (task->position == BLW_NONE) {
        return task->wait == BLWI_WAIT_DUE && !is_ending && (task->flags & BLWI_HAS_BEGUN) == 0;
    }
    return task->position < order->count && order->entries[task->position] == 0 &&
           (task->wait == BLWI_WAIT_DUE) == (task->phase == BLWI_END_DUE);
}

static blw_result read_coroutine(blwi_importer* importer, import_job* job, const blwi_stored_task* stored,
                                 blw_error* error) {
    blw_scheduler* scheduler = job->scheduler;
    const blwi_task* task = &scheduler->tasks[stored->slot];
    restart entry = {.task = {blwi_pool_handle(&scheduler->pool, stored->slot)}, .owner = task->owner};
    BLWI_TRY(blwi_import_stack(importer, scheduler, stored->slot, stored->has_extras != 0, &entry.outdated, error));
    const bool has_should_end = task->extras != 0 && blwi_extras_of(scheduler, task)->should_end != NULL;
    BLWI_READ_REQUIRE(&importer->reader,
                      has_should_end == blwi_has_flag(task, BLWI_HAS_SHOULD_END) &&
                          (task->phase != BLWI_END_DUE || blwi_task_has_end_block(scheduler, task)),
                      error, "it lacks a function that it is to call");
    if (entry.outdated.changed != NULL && !BLWI_ARRAY_PUSH(&job->scheduler->context, &job->restarts, entry)) {
        return BLWI_FAIL_MEMORY(error, "the outdated coroutines");
    }
    if (task->position != BLW_NONE) {
        blw_time wake_time = 0;
        memcpy(&wake_time, job->wake_times + task->position * sizeof wake_time, sizeof wake_time);
        scheduler->order.holes--;
        blwi_order_set_wake_time(&scheduler->order, task->position, wake_time);
        blwi_task_schedule(scheduler, task);
    }
    job->has_task_waiters |= task->wait == BLWI_WAIT_TASK || task->wait == BLWI_WAIT_CHILD;
    job->due_count += task->wait == BLWI_WAIT_DUE;
    job->future_waiter_count += task->wait == BLWI_WAIT_FUTURE;
    return BLW_OK;
}

/* The task is in no list yet, which its links say. */
static blw_result read_task(blwi_importer* importer, import_job* job, blw_error* error) {
    blw_scheduler* scheduler = job->scheduler;
    blwi_stored_task stored;
    blwi_read_array(&importer->reader, &stored, 1, sizeof stored);
    const bool is_bodiless = is_bodiless_task(&stored);
    BLWI_READ_REQUIRE(&importer->reader,
                      is_unread(scheduler, stored.slot) && (is_bodiless || is_coroutine(&scheduler->order, &stored)) &&
                          stored.awaited_cause <= BLW_CAUSE_ARGUMENT &&
                          (stored.awaited_cause == BLW_CAUSE_NONE || stored.wait <= BLWI_WAIT_DUE),
                      error, "a task is wrong");
    blwi_task* task = &scheduler->tasks[stored.slot];
    *task = (blwi_task){.owner = stored.owner,
                        .life.first_step = stored.first_step,
                        .awaited.end_time = stored.awaited,
                        .queue_links = {BLW_NONE, BLW_NONE},
                        .owner_links = {BLW_NONE, BLW_NONE},
                        .waiters = BLW_NONE,
                        .position = stored.position,
                        .program = stored.program,
                        .phase = stored.phase,
                        .wait = stored.wait,
                        .flags = stored.flags,
                        .cause = stored.cause,
                        .awaited_cause = stored.awaited_cause};
    if (is_bodiless) {
        job->extension_tasks[task->program]++;
        return BLW_OK;
    }
    BLWI_TRY_IN(read_coroutine(importer, job, &stored, error), error, "a coroutine of owner %.0f", (double)task->owner);
    return BLW_OK;
}

static blw_result read_tasks(blwi_importer* importer, import_job* job, blw_error* error) {
    blw_scheduler* scheduler = job->scheduler;
    const uint32_t count = blwi_read_count(&importer->reader, sizeof(blwi_stored_task));
    BLWI_READ_REQUIRE(&importer->reader,
                      count == scheduler->pool.live - scheduler->saved.ended_count && scheduler->pool.free_count == 0,
                      error, "its tasks do not match its handles");
    if (count > scheduler->desc.capacity) {
        return BLWI_FAIL(error, BLW_ERROR_FULL, "it has %lu tasks, and the scheduler's capacity is %lu",
                         (unsigned long)count, (unsigned long)scheduler->desc.capacity);
    }
    scheduler->saved.live_count = count;
    for (uint32_t i = 0; i < count; i++) {
        BLWI_TRY(read_task(importer, job, error));
    }
    return BLW_OK;
}

static bool is_live(const blw_scheduler* scheduler, uint64_t slot) {
    return slot < scheduler->pool.touched && blwi_pool_is_taken(&scheduler->pool, (uint32_t)slot) &&
           scheduler->tasks[slot].phase != BLWI_RETIRED;
}

static blw_result read_owned(blwi_reader* reader, blw_scheduler* scheduler, blw_error* error) {
    for (uint32_t i = 0; i < scheduler->saved.live_count; i++) {
        const uint32_t slot = blwi_read_u32(reader);
        BLWI_READ_REQUIRE(reader, is_live(scheduler, slot) && scheduler->tasks[slot].owner_links.previous == BLW_NONE,
                          error, "the list of owners' tasks is wrong");
        const blwi_task* task = &scheduler->tasks[slot];
        blwi_list_prepend(scheduler, BLWI_LIST_OWNER, blwi_buckets_find(&scheduler->owners, task->owner), slot);
        const uint64_t name = blwi_name_of(scheduler, task);
        if (name != 0) {
            blwi_list_prepend(scheduler, BLWI_LIST_NAME, blwi_buckets_find(&scheduler->names, name), slot);
        }
    }
    return BLW_OK;
}

static void begin_saved_wait(blw_scheduler* scheduler, uint32_t slot) {
    const blwi_wait wait = (blwi_wait)scheduler->tasks[slot].wait;
    scheduler->tasks[slot].wait = BLWI_WAIT_NOTHING;
    blwi_task_begin_wait(scheduler, slot, wait);
}

static blw_result link_task_waiters(const blwi_reader* reader, blw_scheduler* scheduler, blw_error* error) {
    const blwi_pool* pool = &scheduler->pool;
    for (uint32_t slot = blwi_pool_next(pool, 0); slot != BLW_NONE; slot = blwi_pool_next(pool, slot + 1)) {
        blwi_task* task = &scheduler->tasks[slot];
        if (task->wait == BLWI_WAIT_TASK || task->wait == BLWI_WAIT_CHILD) {
            const uint64_t target = (uint64_t)task->awaited.end_time;
            BLWI_READ_REQUIRE(reader, target != slot && is_live(scheduler, target), error,
                              "a coroutine awaits no live task");
            task->awaited.slot = (uint32_t)target;
            begin_saved_wait(scheduler, slot);
        }
    }
    return BLW_OK;
}

/* The slot of a task that has this wait, and is in no list of waiters yet. */
static blw_result read_waiter(blwi_reader* reader, const blw_scheduler* scheduler, blwi_wait wait, uint32_t* slot,
                              blw_error* error) {
    *slot = blwi_read_u32(reader);
    BLWI_READ_REQUIRE(reader,
                      is_live(scheduler, *slot) && scheduler->tasks[*slot].wait == wait &&
                          scheduler->tasks[*slot].queue_links.previous == BLW_NONE,
                      error, "a list of waiters is wrong");
    return BLW_OK;
}

static blw_result read_due(blwi_reader* reader, const import_job* job, blw_error* error) {
    for (uint32_t i = 0; i < job->due_count; i++) {
        uint32_t slot = 0;
        BLWI_TRY(read_waiter(reader, job->scheduler, BLWI_WAIT_DUE, &slot, error));
        begin_saved_wait(job->scheduler, slot);
    }
    return BLW_OK;
}

static blw_result read_future_waiters(blwi_importer* importer, const import_job* job, blw_error* error) {
    blw_scheduler* scheduler = job->scheduler;
    uint32_t slot = BLW_NONE;
    for (uint32_t i = 0; i < job->future_waiter_count; i++) {
        const uint32_t leader = slot;
        void* future = NULL;
        BLWI_TRY(read_waiter(&importer->reader, scheduler, BLWI_WAIT_FUTURE, &slot, error));
        BLWI_TRY(blwi_import_address(importer, &blwi_futures_symbol, 0, &future, NULL, error));
        BLWI_READ_REQUIRE(&importer->reader, future != NULL || leader != BLW_NONE, error,
                          "a coroutine awaits no future");
        if (future != NULL) {
            scheduler->tasks[slot].awaited.future = future;
            begin_saved_wait(scheduler, slot);
        } else {
            blwi_task_follow(scheduler, slot, leader);
        }
    }
    return BLW_OK;
}

static blw_result read_attached_pool(blwi_importer* importer, const blwi_extension* extension, uint32_t id,
                                     blw_error* error) {
    const uint32_t index = blwi_read_u32(&importer->reader);
    BLWI_READ_REQUIRE(&importer->reader, index < importer->name_count, error, "an attached pool has no name");
    const blwi_symbol* pool = importer->names[index].symbol;
    if (pool == NULL || pool->part == NULL || pool->address != extension->self || extension->read != NULL) {
        return BLWI_FAIL(error, BLW_ERROR_NOT_FOUND,
                         "it needs the tween pool \"%.64s\" in the table, and attached as its pool number %u",
                         importer->names[index].text, (unsigned)id + 1);
    }
    return BLW_OK;
}

static blw_result read_extension(blwi_importer* importer, const import_job* job, uint32_t id, blw_error* error) {
    const blwi_extension* extension = &job->scheduler->extensions[id];
    const uint32_t stored = blwi_read_u32(&importer->reader);
    if (extension->clear != NULL) {
        extension->clear(extension->self);
    }
    if (stored == BLWI_STORED_PART) {
        return read_attached_pool(importer, extension, id, error);
    }
    if (stored == BLWI_STORED_PLAYBACKS) {
        return extension->read != NULL
                   ? extension->read(extension->self, importer, job->extension_tasks[id], error)
                   : BLWI_FAIL(error, BLW_ERROR_NOT_FOUND,
                               "it needs a playback pool as its pool number %u: create the pools in the same order",
                               (unsigned)id + 1);
    }
    BLWI_READ_REQUIRE(&importer->reader, stored == BLWI_STORED_NOTHING && job->extension_tasks[id] == 0, error,
                      "its pools do not match its tasks");
    return BLW_OK;
}

static blw_result read_time_and_handles(blwi_importer* importer, blw_scheduler* scheduler, blw_error* error) {
    blwi_reader* reader = &importer->reader;
    blwi_saved_fields* saved = &scheduler->saved;
    blwi_pool* pool = &scheduler->pool;
    *saved = (blwi_saved_fields){.due = BLW_NONE, .future_waiters = BLW_NONE, .ended = BLW_NONE};
    saved->now = blwi_read_i64(reader);
    saved->step_count = blwi_read_u64(reader);
    BLWI_READ_REQUIRE(reader, saved->now >= 0 && saved->now < BLWI_NEVER - 1 && saved->step_count <= INT64_MAX, error,
                      "its time is wrong");
    BLWI_TRY(blwi_import_growing_pool(importer, &scheduler->context, pool, (void*)&scheduler->tasks,
                                      sizeof *scheduler->tasks, error));
    for (uint32_t slot = blwi_pool_next(pool, 0); slot != BLW_NONE; slot = blwi_pool_next(pool, slot + 1)) {
        scheduler->tasks[slot].phase = UNREAD;
    }
    return BLW_OK;
}

blw_result blwi_scheduler_read(blwi_importer* importer, blw_error* error) {
    blw_scheduler* scheduler = importer->part->address;
    blwi_reader* reader = &importer->reader;
    import_job* job = importer->job = blwi_import_allocate(importer, 1, sizeof *job);
    if (job == NULL) {
        return BLWI_FAIL_MEMORY(error, "an import");
    }
    job->scheduler = scheduler;
    blwi_buckets_clear_all(scheduler);
    blwi_arena_clear(&scheduler->arena);
    BLWI_TRY(read_time_and_handles(importer, scheduler, error));
    BLWI_TRY(read_order(importer, job, error));
    BLWI_TRY(read_outcomes(reader, scheduler, error));
    BLWI_TRY(read_tasks(importer, job, error));
    BLWI_TRY(read_owned(reader, scheduler, error));
    BLWI_TRY(job->has_task_waiters ? link_task_waiters(reader, scheduler, error) : BLW_OK);
    BLWI_TRY(read_due(reader, job, error));
    BLWI_TRY(read_future_waiters(importer, job, error));
    job->seen_future_count = blwi_read_count(reader, sizeof(blwi_stored_future));
    job->seen_futures = blwi_read_view(reader, job->seen_future_count, sizeof(blwi_stored_future));
    for (uint32_t id = 0; id < BLWI_MAX_EXTENSIONS; id++) {
        BLWI_TRY(read_extension(importer, job, id, error));
    }
    return BLW_OK;
}

/* A restore may empty the buckets by visiting the tasks, and those are half read. */
void blwi_scheduler_discard(blwi_importer* importer) {
    blw_scheduler* scheduler = importer->part->address;
    import_job* job = importer->job;
    blwi_buckets_empty(&scheduler->owners);
    blwi_buckets_empty(&scheduler->names);
    blwi_pool_clear(&scheduler->pool);
    if (job != NULL) {
        BLWI_ARRAY_FREE(&scheduler->context, &job->restarts);
    }
}

/* A seen future that the table no longer has is passed over, since nothing can await it. */
static void adopt_seen_future(const blwi_importer* importer, const import_job* job, uint32_t index) {
    blwi_stored_future seen;
    memcpy(&seen, job->seen_futures + index * sizeof seen, sizeof seen);
    const blwi_symbol* symbol = seen.name < importer->name_count ? importer->names[seen.name].symbol : NULL;
    if (symbol != NULL && seen.index < blwi_future_count(symbol) && seen.status <= BLW_FUTURE_FAILED) {
        blwi_future_adopt((blw_future*)symbol->address + seen.index, job->scheduler, (blw_future_status)seen.status);
    }
}

/* The steps at which the scheduler's futures were noticed mean nothing in the imported time. */
static void adopt_futures(const blwi_importer* importer, const import_job* job) {
    const blw_scheduler* scheduler = job->scheduler;
    for (size_t name = 0; name < importer->table->symbols.count; name++) {
        const blwi_symbol* symbol = &importer->table->symbols.items[name];
        for (size_t i = 0; i < blwi_future_count(symbol); i++) {
            blw_future* future = (blw_future*)symbol->address + i;
            if (future->scheduler_ == scheduler) {
                blwi_future_adopt(future, scheduler, BLW_FUTURE_PENDING);
            }
        }
    }
    const blwi_task* tasks = scheduler->tasks;
    for (uint32_t slot = scheduler->saved.future_waiters; slot != BLW_NONE; slot = tasks[slot].queue_links.next) {
        blwi_future_adopt(tasks[slot].awaited.future, scheduler, BLW_FUTURE_PENDING);
        blwi_future_set_poller(tasks[slot].awaited.future, slot);
    }
    for (uint32_t i = 0; i < job->seen_future_count; i++) {
        adopt_seen_future(importer, job, i);
    }
}

/* Its states were not read, so none of its own code may run. Gives the child that it awaited. */
static blw_task end_outdated(blw_scheduler* scheduler, uint32_t slot) {
    blwi_task* task = &scheduler->tasks[slot];
    blwi_stack_drop_finalisers(scheduler, task);
    task->cause = BLW_CAUSE_STOP;
    const blw_task child = blwi_task_end_wait(scheduler, slot);
    blwi_task_retire(scheduler, slot, NULL, scheduler->saved.now);
    return child;
}

/* The scheduler is entered until its restarts have run, so that another part's callback cannot free it before that. */
void blwi_scheduler_commit(blwi_importer* importer) {
    import_job* job = importer->job;
    blw_scheduler* scheduler = job->scheduler;
    adopt_futures(importer, job);
    blwi_scheduler_enter(scheduler);
    for (size_t i = 0; i < job->restarts.count; i++) {
        restart* each = &job->restarts.items[i];
        each->child = end_outdated(scheduler, blwi_task_find_live(scheduler, each->task));
    }
}

void blwi_scheduler_notify(blwi_importer* importer) {
    import_job* job = importer->job;
    blw_scheduler* scheduler = job->scheduler;
    for (size_t i = 0; i < job->restarts.count; i++) {
        const restart* each = &job->restarts.items[i];
        const blwi_saved_name* first = each->outdated.first_body;
        const blw_outdated_coroutine outdated = {.task = each->task,
                                                 .owner = each->owner,
                                                 .changed_body = each->outdated.changed->text,
                                                 .saved_version = first->version,
                                                 .saved_state = each->outdated.saved_state,
                                                 .saved_size = each->outdated.saved_size};
        if (blw_task_poll(scheduler, each->child) == BLW_TASK_RUNNING) {
            blw_task_stop(scheduler, each->child);
        }
        ((restart_function*)first->symbol->restart)(scheduler, &outdated, first->symbol->user);
    }
    BLWI_ARRAY_FREE(&scheduler->context, &job->restarts);
    blwi_scheduler_leave(scheduler);
}
