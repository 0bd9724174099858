/* Starting a coroutine, and relaunching those that had its name. */
#include "core/error.h"
#include "coroutine/list.h"
#include "coroutine/stack.h"
#include "coroutine/task.h"

#include <string.h>

static blw_result check_desc(const blw_coroutine_desc* desc, blw_error* error) {
    BLWI_REQUIRE(desc != NULL, error, "desc is NULL");
    BLWI_REQUIRE(desc->body != NULL, error, "desc.body is NULL");
    BLWI_REQUIRE((unsigned)desc->program <= BLW_PROGRAM_EACH_FRAME, error, "desc.program is %d, which is no program",
                 (int)desc->program);
    BLWI_REQUIRE(desc->state == NULL || desc->state_size > 0, error, "desc.state is given, but desc.state_size is 0");
    BLWI_REQUIRE(desc->hashed_size <= desc->state_size, error, "desc.hashed_size is %zu, past the state's %zu bytes",
                 desc->hashed_size, desc->state_size);
    BLWI_REQUIRE(desc->hashed_size <= BLWI_MAX_HASHED_SIZE, error, "desc.hashed_size is %zu, and at most %d is allowed",
                 desc->hashed_size, BLWI_MAX_HASHED_SIZE);
    return BLW_OK;
}

static bool needs_extras(const blw_coroutine_desc* desc) {
    return desc->name != NULL || desc->should_end != NULL || desc->end_block != NULL || desc->on_stop != NULL ||
           desc->finaliser != NULL;
}

static uint32_t make_root(blw_scheduler* scheduler, const blw_coroutine_desc* desc) {
    const uint32_t root = blwi_frame_make(scheduler, BLWI_FRAME_BODY, desc->state, desc->state_size);
    if (root != 0) {
        blwi_frame_at(scheduler, root)->function.body = desc->body;
        blwi_frame_at(scheduler, root)->hashed_size = (uint16_t)desc->hashed_size;
    }
    return root;
}

static uint32_t make_extras(blw_scheduler* scheduler, const blw_coroutine_desc* desc, uint32_t root) {
    const uint32_t offset = blwi_frame_make(scheduler, BLWI_FRAME_END_BLOCK, NULL, BLWI_EXTRAS_SIZE);
    if (offset != 0) {
        blwi_frame* frame = blwi_frame_at(scheduler, offset);
        blwi_extras* extras = (blwi_extras*)(frame + 1);
        frame->function.body = desc->end_block;
        extras->name = desc->name != NULL ? blw_hash(desc->owner, desc->name, strlen(desc->name)) | 1U : 0;
        extras->should_end = desc->should_end;
        extras->on_stop = desc->on_stop;
        extras->finaliser = desc->finaliser;
        extras->root = root;
    }
    return offset;
}

static void relaunch(blw_scheduler* scheduler, uint32_t slot) {
    blwi_task* task = &scheduler->tasks[slot];
    if (task->phase == BLWI_RUNNING) {
        const bool resumes_once_more = blwi_has_flag(task, BLWI_HAS_BEGUN) && !blwi_task_is_delayed(scheduler, task);
        task->phase = resumes_once_more ? BLWI_LAST_RESUME : BLWI_END_DUE;
        task->cause = BLW_CAUSE_RELAUNCH;
        blwi_task_apply_phase(scheduler, slot);
    } else if (task->phase == BLWI_END_BLOCK) {
        task->phase = BLWI_OVER;
        blwi_task_apply_phase(scheduler, slot);
    }
}

static void take_name(blw_scheduler* scheduler, uint32_t slot) {
    const uint64_t owner = scheduler->tasks[slot].owner;
    const uint64_t name = blwi_extras_of(scheduler, &scheduler->tasks[slot])->name;
    uint32_t* list = blwi_buckets_find(&scheduler->names, name);
    blwi_cursor cursor;
    blwi_cursor_open(scheduler, &cursor, BLWI_LIST_NAME, *list);
    blwi_list_prepend(scheduler, BLWI_LIST_NAME, list, slot);
    while (cursor.next != BLW_NONE) {
        const uint32_t older = blwi_cursor_next(scheduler, &cursor);
        const blwi_task* task = &scheduler->tasks[older];
        if (task->owner == owner && blwi_extras_of(scheduler, task)->name == name) {
            relaunch(scheduler, older);
        }
    }
    blwi_cursor_close(scheduler, &cursor);
}

static blw_result add_coroutine(blw_scheduler* scheduler, const blw_coroutine_desc* desc, uint32_t* slot,
                                blw_error* error) {
    BLWI_REQUIRE(scheduler != NULL, error, "scheduler is NULL");
    BLWI_TRY(check_desc(desc, error));
    BLWI_TRY(blwi_task_check_room(scheduler, error));
    const uint32_t root = make_root(scheduler, desc);
    const uint32_t extras = root != 0 && needs_extras(desc) ? make_extras(scheduler, desc, root) : 0;
    if (root == 0 || (extras == 0 && needs_extras(desc))) {
        if (root != 0) {
            blwi_arena_give_back(&scheduler->arena, root);
        }
        return BLWI_FAIL(error, BLW_ERROR_FULL, "the scheduler's state_bytes of %zu have no room for a state of %zu",
                         scheduler->desc.state_bytes, desc->state_size);
    }
    *slot = blwi_task_take(scheduler, desc->owner);
    blwi_task* task = &scheduler->tasks[*slot];
    task->program = (uint8_t)desc->program;
    task->extras = extras;
    blwi_set_flag(task, BLWI_PASS_IS_NEW, true);
    blwi_set_flag(task, BLWI_HAS_SHOULD_END, desc->should_end != NULL);
    blwi_stack_push(scheduler, *slot, root);
    blwi_task_begin_wait(scheduler, *slot, BLWI_WAIT_DUE);
    return BLW_OK;
}

blw_result blw_coroutine_start(blw_scheduler* scheduler, const blw_coroutine_desc* desc, blw_task* task,
                               blw_error* error) {
    uint32_t slot = BLW_NONE;
    const blw_result result = add_coroutine(scheduler, desc, &slot, error);
    if (task != NULL) {
        task->id = result == BLW_OK ? blwi_pool_handle(&scheduler->pool, slot) : 0;
    }
    if (result == BLW_OK && desc->name != NULL) {
        blwi_scheduler_enter(scheduler);
        take_name(scheduler, slot);
        blwi_scheduler_leave(scheduler);
    }
    return result;
}
