/* Writing a scheduler to a save. */
#include "coroutine/format.h"
#include "coroutine/future.h"
#include "coroutine/task.h"
#include "save/pool.h"

static blw_result write_task(blwi_exporter* exporter, const blw_scheduler* scheduler, uint32_t slot, blw_error* error) {
    const blwi_task* task = &scheduler->tasks[slot];
    const bool awaits_task = task->wait == BLWI_WAIT_TASK || task->wait == BLWI_WAIT_CHILD;
    const blw_time last_end = task->awaited_cause != BLW_CAUSE_NONE ? task->awaited.end_time : 0;
    const blwi_stored_task stored = {.owner = task->owner,
                                     .first_step = task->life.first_step,
                                     .awaited = awaits_task ? task->awaited.slot : last_end,
                                     .slot = slot,
                                     .position = task->position,
                                     .program = task->program,
                                     .phase = task->phase,
                                     .wait =
                                         task->wait == BLWI_WAIT_SAME_FUTURE ? (uint8_t)BLWI_WAIT_FUTURE : task->wait,
                                     .flags = task->flags,
                                     .cause = task->cause,
                                     .awaited_cause = task->awaited_cause,
                                     .has_extras = task->extras != 0};
    blwi_write_array(exporter->writer, &stored, 1, sizeof stored);
    if (!blwi_has_flag(task, BLWI_IS_BODILESS)) {
        BLWI_TRY_IN(blwi_export_stack(exporter, scheduler, task, error), error, "a coroutine of owner %.0f",
                    (double)task->owner);
    }
    return BLW_OK;
}

/* Those in the order come first, so that an import lays their states out as a step visits them. */
static blw_result write_tasks(blwi_exporter* exporter, const blw_scheduler* scheduler, bool* extension_has_tasks,
                              blw_error* error) {
    const blwi_order* order = &scheduler->order;
    blwi_write_u32(exporter->writer, scheduler->saved.live_count);
    for (uint32_t position = 0; position < order->count; position++) {
        const uint32_t top = order->entries[position] & ~(uint32_t)BLWI_ENTRY_FLAGS;
        if (top != 0) {
            BLWI_TRY(write_task(exporter, scheduler, blwi_frame_at(scheduler, top)->slot, error));
        }
    }
    uint32_t left = scheduler->saved.live_count - (order->count - order->holes);
    for (uint32_t slot = 0; left > 0; slot++) {
        slot = blwi_pool_next(&scheduler->pool, slot);
        const blwi_task* task = &scheduler->tasks[slot];
        const bool is_bodiless = blwi_has_flag(task, BLWI_IS_BODILESS);
        if (task->phase != BLWI_RETIRED && (is_bodiless || task->position == BLW_NONE)) {
            extension_has_tasks[task->program] |= is_bodiless;
            BLWI_TRY(write_task(exporter, scheduler, slot, error));
            left--;
        }
    }
    return BLW_OK;
}

/* Each owner's come in the order in which they started. */
static void write_owned(blwi_writer* writer, const blw_scheduler* scheduler) {
    const blwi_pool* pool = &scheduler->pool;
    const blwi_task* tasks = scheduler->tasks;
    unsigned char* next = blwi_write_room(writer, scheduler->saved.live_count, sizeof(uint32_t));
    for (uint32_t oldest = blwi_pool_next(pool, 0); next != NULL && oldest != BLW_NONE;
         oldest = blwi_pool_next(pool, oldest + 1)) {
        if (tasks[oldest].phase != BLWI_RETIRED && tasks[oldest].owner_links.next == BLW_NONE) {
            uint32_t slot = oldest;
            do {
                memcpy(next, &slot, sizeof slot);
                next += sizeof slot;
                slot = tasks[slot].owner_links.previous;
            } while (slot != oldest);
        }
    }
}

static void write_due(blwi_writer* writer, const blw_scheduler* scheduler) {
    for (uint32_t slot = scheduler->saved.due; slot != BLW_NONE; slot = scheduler->tasks[slot].queue_links.next) {
        blwi_write_u32(writer, slot);
    }
}

/* One that follows the waiter before it has no future of its own. */
static blw_result write_future_waiters(blwi_exporter* exporter, const blw_scheduler* scheduler, blw_error* error) {
    const blwi_task* tasks = scheduler->tasks;
    for (uint32_t first = scheduler->saved.future_waiters; first != BLW_NONE; first = tasks[first].queue_links.next) {
        blwi_reference future = {.kind = &blwi_futures_symbol, .address = tasks[first].awaited.future};
        for (uint32_t slot = first; slot != BLW_NONE; slot = blwi_task_follower(scheduler, &tasks[slot])) {
            blwi_write_u32(exporter->writer, slot);
            BLWI_TRY_IN(blwi_export_address(exporter, future, NULL, error), error, "a coroutine of owner %.0f",
                        (double)tasks[slot].owner);
            future.address = NULL;
        }
    }
    return BLW_OK;
}

static void write_seen_futures(const blwi_exporter* exporter, const blw_scheduler* scheduler) {
    void* count_field = blwi_write_room(exporter->writer, 1, sizeof(uint32_t));
    uint32_t count = 0;
    for (uint32_t name = 0; name < exporter->table->symbols.count; name++) {
        const blwi_symbol* symbol = &exporter->table->symbols.items[name];
        for (size_t i = 0; i < blwi_future_count(symbol); i++) {
            const blw_future* future = (const blw_future*)symbol->address + i;
            const blw_future_status status = future->scheduler_ == scheduler
                                                 ? blwi_future_status_in(future, scheduler->saved.step_count)
                                                 : BLW_FUTURE_PENDING;
            if (status != BLW_FUTURE_PENDING) {
                const blwi_stored_future stored = {i, name, (uint32_t)status};
                blwi_write_array(exporter->writer, &stored, 1, sizeof stored);
                count++;
            }
        }
    }
    blwi_fill_u32(count_field, count);
}

static void write_outcomes(blwi_writer* writer, const blw_scheduler* scheduler) {
    blwi_write_u32(writer, scheduler->saved.ended_count);
    for (uint32_t slot = scheduler->saved.ended; slot != BLW_NONE; slot = scheduler->tasks[slot].queue_links.next) {
        const blwi_stored_outcome stored = {scheduler->tasks[slot].awaited.end_time, slot,
                                            scheduler->tasks[slot].cause};
        blwi_write_array(writer, &stored, 1, sizeof stored);
    }
}

static blw_result write_extension(blwi_exporter* exporter, const blwi_extension* extension, bool has_tasks,
                                  blw_error* error) {
    if (extension->write != NULL) {
        blwi_write_u32(exporter->writer, BLWI_STORED_PLAYBACKS);
        return extension->write(extension->self, exporter, error);
    }
    blwi_write_u32(exporter->writer, has_tasks ? BLWI_STORED_PART : BLWI_STORED_NOTHING);
    if (has_tasks) {
        const blwi_symbol* pool = blwi_save_table_find(exporter->table, &(blwi_reference){.address = extension->self});
        if (pool == NULL || pool->part == NULL) {
            return BLWI_FAIL(error, BLW_ERROR_NOT_FOUND,
                             "a tween is awaited, and its pool is not saved: add it with blw_save_add_tween_pool");
        }
        blwi_write_u32(exporter->writer, blwi_symbol_index(exporter->table, pool));
    }
    return BLW_OK;
}

blw_result blwi_scheduler_export(blwi_exporter* exporter, blw_error* error) {
    const blw_scheduler* scheduler = exporter->part->address;
    blwi_writer* writer = exporter->writer;
    bool extension_has_tasks[BLWI_MAX_EXTENSIONS] = {false};
    blwi_write_i64(writer, scheduler->saved.now);
    blwi_write_u64(writer, scheduler->saved.step_count);
    blwi_export_pool(exporter, &scheduler->pool);
    blwi_write_u32(writer, scheduler->order.count);
    blwi_write_array(writer, scheduler->order.wake_times, scheduler->order.count, sizeof(blw_time));
    write_outcomes(writer, scheduler);
    BLWI_TRY(write_tasks(exporter, scheduler, extension_has_tasks, error));
    write_owned(writer, scheduler);
    write_due(writer, scheduler);
    BLWI_TRY(write_future_waiters(exporter, scheduler, error));
    write_seen_futures(exporter, scheduler);
    for (uint32_t i = 0; i < BLWI_MAX_EXTENSIONS; i++) {
        BLWI_TRY(write_extension(exporter, &scheduler->extensions[i], extension_has_tasks[i], error));
    }
    return BLW_OK;
}
