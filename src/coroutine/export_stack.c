/* Writing a coroutine's stack to a save. */
#include "coroutine/format.h"
#include "coroutine/stack.h"

/* `symbol` gets NULL for no function. `room` is that of the state which the function is given. */
static blw_result find_function(blwi_exporter* exporter, const blwi_symbol_kind* kind, blwi_function* function,
                                size_t room, const blwi_symbol** symbol, blw_error* error) {
    *symbol = NULL;
    if (function != NULL) {
        BLWI_TRY(blwi_export_find(exporter, (blwi_reference){.kind = kind, .function = function}, symbol, error));
        BLWI_REQUIRE((*symbol)->size <= room, error,
                     "\"%.64s\" is named with a state_size of %zu, and its state is smaller",
                     blwi_symbol_name(exporter->table, *symbol), (*symbol)->size);
    }
    return BLW_OK;
}

static uint32_t index_of(const blwi_exporter* exporter, const blwi_symbol* symbol) {
    return symbol != NULL ? blwi_symbol_index(exporter->table, symbol) : BLW_NONE;
}

static blw_result write_function(blwi_exporter* exporter, const blwi_symbol_kind* kind, blwi_function* function,
                                 size_t room, blw_error* error) {
    const blwi_symbol* symbol = NULL;
    BLWI_TRY(find_function(exporter, kind, function, room, &symbol, error));
    blwi_write_u32(exporter->writer, index_of(exporter, symbol));
    return BLW_OK;
}

static blw_result write_extras(blwi_exporter* exporter, const blw_scheduler* scheduler, const blwi_task* task,
                               blw_error* error) {
    const blwi_extras* extras = blwi_extras_of(scheduler, task);
    const size_t room = blwi_frame_room(scheduler, extras->root);
    blw_body* end_block = blwi_frame_at(scheduler, task->extras)->function.body;
    blwi_write_u64(exporter->writer, extras->name);
    BLWI_TRY(write_function(exporter, &blwi_should_end_symbol, (blwi_function*)extras->should_end, room, error));
    BLWI_TRY(write_function(exporter, &blwi_body_symbol, (blwi_function*)end_block, room, error));
    BLWI_TRY(write_function(exporter, &blwi_cleanup_symbol, (blwi_function*)extras->on_stop, room, error));
    return write_function(exporter, &blwi_cleanup_symbol, (blwi_function*)extras->finaliser, room, error);
}

/* A frame does not know its state's size to the byte, but its padding is short, and zeroed. */
static uint32_t surplus_of(const blwi_frame* frame, size_t room, size_t state_size) {
    /* The block's last bytes, under a mask that leaves only those past the state. */
    static const unsigned char masks[2 * BLWI_ARENA_UNIT] = {
        [BLWI_ARENA_UNIT] = 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255};
    const size_t rest = room - state_size;
    uint64_t last[2] = {1, 1};
    uint64_t mask[2] = {1, 1};
    if (rest < BLWI_ARENA_UNIT) {
        memcpy(last, (const char*)(frame + 1) + room - sizeof last, sizeof last);
        memcpy(mask, masks + rest, sizeof mask);
    }
    return ((last[0] & mask[0]) | (last[1] & mask[1])) != 0 ? (uint32_t)rest : 0;
}

static inline blw_result describe_body(blwi_exporter* exporter, const blwi_frame* frame, size_t room,
                                       const blwi_symbol** body, uint32_t* surplus, blw_error* error) {
    BLWI_ASSERT(frame->function.body != NULL);
    const blwi_reference reference = {.kind = &blwi_body_symbol, .function = (blwi_function*)frame->function.body};
    BLWI_TRY(blwi_export_find(exporter, reference, body, error));
    const size_t size = (*body)->size;
    *surplus = size <= room ? surplus_of(frame, room, size) : 0;
    BLWI_REQUIRE(size <= room && (*surplus == 0 || (*body)->store == NULL), error,
                 "\"%.64s\" is named with a state_size of %zu, and its state is %s",
                 blwi_symbol_name(exporter->table, *body), size, size > room ? "smaller" : "larger");
    return BLW_OK;
}

static blw_result write_frames(blwi_exporter* exporter, const blw_scheduler* scheduler, const blwi_task* task,
                               blw_error* error) {
    void* count_field = blwi_write_room(exporter->writer, 1, sizeof(uint32_t));
    uint32_t count = 0;
    size_t room = 0;
    for (uint32_t offset = task->top; offset != 0; offset = blwi_frame_at(scheduler, offset)->below, count++) {
        const blwi_frame* frame = blwi_frame_at(scheduler, offset);
        blwi_stored_stack_frame stored = {blwi_frame_kind_of(frame), 0, 0, frame->point, frame->hashed_size};
        const blwi_symbol* symbol = NULL;
        if (blwi_frame_is_cleanup(frame)) {
            BLWI_TRY(find_function(exporter, &blwi_cleanup_symbol, (blwi_function*)frame->function.cleanup, room,
                                   &symbol, error));
        } else if (offset == task->extras) {
            room = blwi_frame_room(scheduler, blwi_extras_of(scheduler, task)->root);
        } else {
            room = blwi_frame_room(scheduler, offset);
            BLWI_TRY(describe_body(exporter, frame, room, &symbol, &stored.surplus, error));
        }
        stored.function = index_of(exporter, symbol);
        blwi_write_array(exporter->writer, &stored, 1, sizeof stored);
    }
    blwi_fill_u32(count_field, count);
    return BLW_OK;
}

static blw_result write_state(blwi_exporter* exporter, const blw_scheduler* scheduler, uint32_t offset,
                              blw_error* error) {
    const blwi_frame* frame = blwi_frame_at(scheduler, offset);
    const blwi_symbol* body = NULL;
    uint32_t surplus = 0;
    BLWI_TRY(describe_body(exporter, frame, blwi_frame_room(scheduler, offset), &body, &surplus, error));
    const blwi_state state = blwi_frame_stored_state(scheduler, offset, body);
    BLWI_TRY_IN(blwi_export_state(exporter, &state, error), error, "body \"%.64s\"",
                blwi_symbol_name(exporter->table, body));
    if (surplus > 0) {
        blwi_write_array(exporter->writer, (const char*)state.bytes + state.size, surplus, 1);
    }
    return BLW_OK;
}

blw_result blwi_export_stack(blwi_exporter* exporter, const blw_scheduler* scheduler, const blwi_task* task,
                             blw_error* error) {
    if (task->extras != 0) {
        BLWI_TRY(write_extras(exporter, scheduler, task, error));
    }
    BLWI_TRY(write_frames(exporter, scheduler, task, error));
    for (uint32_t offset = task->top; offset != 0; offset = blwi_frame_at(scheduler, offset)->below) {
        if (blwi_frame_kind_of(blwi_frame_at(scheduler, offset)) == BLWI_FRAME_BODY) {
            BLWI_TRY(write_state(exporter, scheduler, offset, error));
        }
    }
    return BLW_OK;
}
