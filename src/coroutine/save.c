/* A scheduler in a save's table, and the names of what its tasks refer to. */
#include "coroutine/format.h"
#include "coroutine/rollback.h"

const blwi_symbol_kind blwi_body_symbol = {"a body", "blw_save_name_body"};
const blwi_symbol_kind blwi_cleanup_symbol = {"a finaliser or stop hook", "blw_save_name_cleanup"};
const blwi_symbol_kind blwi_should_end_symbol = {"a should_end", "blw_save_name_should_end"};
const blwi_symbol_kind blwi_futures_symbol = {"a future", "blw_save_name_futures"};
static const blwi_symbol_kind scheduler_symbol = {"a scheduler", "blw_save_add_scheduler"};

static blw_result check_idle(const blwi_symbol* part, blw_error* error) {
    return blwi_scheduler_check_idle(part->address, "be exported or imported", error);
}

static blwi_snapshot_subject subject_of(const blwi_symbol* part) {
    return blwi_scheduler_subject(part->address);
}

static const blwi_part_type scheduler_part = {.section = {.kind = "scheduler", .version = 1},
                                              .check_idle = check_idle,
                                              .write = blwi_scheduler_export,
                                              .snapshot = subject_of,
                                              .read = blwi_scheduler_read,
                                              .discard = blwi_scheduler_discard,
                                              .commit = blwi_scheduler_commit,
                                              .notify = blwi_scheduler_notify};

void blw_save_add_scheduler(blw_save_table* table, const char* name, blw_scheduler* scheduler) {
    blwi_save_table_add(table, name,
                        (blwi_symbol){.kind = &scheduler_symbol, .address = scheduler, .part = &scheduler_part});
}

void blw_save_name_body(blw_save_table* table, const char* name, const blw_body_info* info) {
    const blw_body_info given = info != NULL ? *info : (blw_body_info){0};
    blwi_save_table_add(table, name,
                        (blwi_symbol){.kind = &blwi_body_symbol,
                                      .function = (blwi_function*)given.body,
                                      .size = given.state_size,
                                      .version = given.version,
                                      .store = given.store,
                                      .restart = (blwi_function*)given.restart,
                                      .user = given.user});
}

void blw_save_name_cleanup(blw_save_table* table, const char* name, blw_cleanup* cleanup, size_t state_size) {
    blwi_save_table_add(
        table, name,
        (blwi_symbol){.kind = &blwi_cleanup_symbol, .function = (blwi_function*)cleanup, .size = state_size});
}

void blw_save_name_should_end(blw_save_table* table, const char* name, bool (*should_end)(void* state),
                              size_t state_size) {
    blwi_save_table_add(
        table, name,
        (blwi_symbol){.kind = &blwi_should_end_symbol, .function = (blwi_function*)should_end, .size = state_size});
}

void blw_save_name_futures(blw_save_table* table, const char* name, blw_future* futures, size_t count) {
    blwi_save_table_add(
        table, name,
        (blwi_symbol){.kind = &blwi_futures_symbol,
                      .address = futures,
                      .extent = count <= SIZE_MAX / sizeof *futures ? count * sizeof *futures : SIZE_MAX,
                      .stride = sizeof *futures});
}

static bool next_outer_state(const void* owner, uint32_t* cursor, void** bytes, size_t* size) {
    const blw_scheduler* scheduler = owner;
    while (*cursor != 0) {
        const uint32_t offset = *cursor;
        blwi_frame* frame = blwi_frame_at(scheduler, offset);
        *cursor = frame->below;
        if (blwi_frame_kind_of(frame) == BLWI_FRAME_BODY) {
            *bytes = frame + 1;
            *size = blwi_frame_room(scheduler, offset);
            return true;
        }
    }
    return false;
}

blwi_state blwi_frame_stored_state(const blw_scheduler* scheduler, uint32_t frame, const blwi_symbol* body) {
    blwi_frame* own = blwi_frame_at(scheduler, frame);
    return (blwi_state){own + 1, body->size, body->store, next_outer_state, scheduler, own->below, body->user};
}
