/* Building a coroutine's stack from a save. The frames come first, from the top down, and then their states, which may
 * point into each other. */
#include "coroutine/format.h"
#include "coroutine/stack.h"

typedef struct stack_builder {
    blwi_importer* importer;
    blw_scheduler* scheduler;
    blwi_task* task;
    uint32_t slot;
    uint32_t* link;                   /* Where the next frame's offset goes. */
    uint32_t lowest_body;             /* So far: a body's frame or the end block's. In the end, the first body's. */
    size_t needed_of_first_state;     /* By the functions that get it. */
    const blwi_saved_name* end_block; /* NULL if there is none. */
    bool has_passed_end_block;
    uint32_t depth; /* The bodies so far. An end block and those above it count apart. */
    blwi_outdated* outdated;
} stack_builder;

static blw_result make_frame(const stack_builder* self, blwi_frame_kind kind, size_t size, uint32_t* frame,
                             blw_error* error) {
    *frame = blwi_frame_make(self->scheduler, kind, NULL, size);
    if (*frame == 0) {
        return BLWI_FAIL(error, BLW_ERROR_FULL, "the scheduler's state_bytes of %zu have no room for the saved states",
                         self->scheduler->desc.state_bytes);
    }
    return BLW_OK;
}

/* For a function that gets the first body's state. */
static blw_result find_root_function(stack_builder* self, uint32_t index, const blwi_symbol_kind* kind,
                                     const blwi_saved_name** name, blw_error* error) {
    BLWI_TRY(blwi_import_find(self->importer, index, kind, name, error));
    if (*name != NULL && (*name)->symbol->size > self->needed_of_first_state) {
        self->needed_of_first_state = (*name)->symbol->size;
    }
    return BLW_OK;
}

static blw_result read_root_function(stack_builder* self, const blwi_symbol_kind* kind, const blwi_saved_name** name,
                                     blw_error* error) {
    return find_root_function(self, blwi_read_u32(&self->importer->reader), kind, name, error);
}

static blw_result read_extras(stack_builder* self, blw_error* error) {
    BLWI_TRY(make_frame(self, BLWI_FRAME_END_BLOCK, BLWI_EXTRAS_SIZE, &self->task->extras, error));
    blwi_extras* extras = blwi_extras_of(self->scheduler, self->task);
    extras->name = blwi_read_u64(&self->importer->reader);
    const blwi_saved_name* name = NULL;
    BLWI_TRY(read_root_function(self, &blwi_should_end_symbol, &name, error));
    extras->should_end = (bool (*)(void*))blwi_saved_function(name);
    BLWI_TRY(read_root_function(self, &blwi_body_symbol, &self->end_block, error));
    blwi_frame_at(self->scheduler, self->task->extras)->function.body = (blw_body*)blwi_saved_function(self->end_block);
    BLWI_TRY(read_root_function(self, &blwi_cleanup_symbol, &name, error));
    extras->on_stop = (blw_cleanup*)blwi_saved_function(name);
    BLWI_TRY(read_root_function(self, &blwi_cleanup_symbol, &name, error));
    extras->finaliser = (blw_cleanup*)blwi_saved_function(name);
    return BLW_OK;
}

static void check_version(const stack_builder* self, const blwi_saved_name* body) {
    if (body->version != body->symbol->version && self->outdated->changed == NULL) {
        self->outdated->changed = body;
    }
}

static blw_result read_body(stack_builder* self, const blwi_stored_stack_frame* stored, uint32_t* offset,
                            blw_error* error) {
    const blwi_reader* reader = &self->importer->reader;
    const blwi_saved_name* body = NULL;
    BLWI_TRY(blwi_import_find(self->importer, stored->function, &blwi_body_symbol, &body, error));
    BLWI_READ_REQUIRE(reader, body != NULL && stored->surplus <= reader->left, error, "a body's frame is wrong");
    check_version(self, body);
    const size_t size = body->symbol->size;
    const size_t surplus = body->version == body->symbol->version ? stored->surplus : 0;
    BLWI_READ_REQUIRE(reader, surplus == 0 || body->symbol->store == NULL, error, "a body's state is too large");
    BLWI_TRY(make_frame(self, BLWI_FRAME_BODY, size <= SIZE_MAX - surplus ? size + surplus : size, offset, error));
    blwi_frame_at(self->scheduler, *offset)->function.body = (blw_body*)body->symbol->function;
    self->outdated->first_body = body;
    return BLW_OK;
}

/* A stop hook that has run has no function any more. */
static blw_result read_cleanup(stack_builder* self, const blwi_stored_stack_frame* stored, uint32_t* offset,
                               blw_error* error) {
    const blwi_frame_kind kind = (blwi_frame_kind)stored->kind;
    blwi_reader* reader = &self->importer->reader;
    const blwi_saved_name* name = NULL;
    BLWI_READ_REQUIRE(reader, self->lowest_body != 0, error, "a cleanup has no body");
    if (self->lowest_body == self->task->extras) {
        BLWI_TRY(find_root_function(self, stored->function, &blwi_cleanup_symbol, &name, error));
    } else {
        BLWI_TRY(blwi_import_find(self->importer, stored->function, &blwi_cleanup_symbol, &name, error));
        BLWI_READ_REQUIRE(reader,
                          name == NULL || self->outdated->changed != NULL ||
                              name->symbol->size <= blwi_frame_room(self->scheduler, self->lowest_body),
                          error, "\"%.64s\" needs a larger state than its body has", name->text);
    }
    BLWI_READ_REQUIRE(reader, name != NULL || kind == BLWI_FRAME_STOP_HOOK, error, "a finaliser has no function");
    BLWI_TRY(make_frame(self, kind, 0, offset, error));
    blwi_frame_at(self->scheduler, *offset)->function.cleanup = (blw_cleanup*)blwi_saved_function(name);
    return BLW_OK;
}

static blw_result read_frame(stack_builder* self, blw_error* error) {
    blwi_reader* reader = &self->importer->reader;
    blwi_stored_stack_frame stored;
    blwi_read_array(reader, &stored, 1, sizeof stored);
    BLWI_READ_REQUIRE(reader, (stored.kind & ~(uint32_t)BLWI_ARENA_USER_BITS) == 0, error, "a frame is of no kind");
    uint32_t offset = self->task->extras;
    if (stored.kind == BLWI_FRAME_END_BLOCK) {
        BLWI_READ_REQUIRE(reader, self->end_block != NULL && !self->has_passed_end_block, error,
                          "it is in an end block that it does not have");
        check_version(self, self->end_block);
    } else if (stored.kind == BLWI_FRAME_BODY) {
        BLWI_TRY(read_body(self, &stored, &offset, error));
    } else {
        BLWI_TRY(read_cleanup(self, &stored, &offset, error));
    }
    blwi_frame* frame = blwi_frame_at(self->scheduler, offset);
    *self->link = offset;
    self->link = &frame->below;
    if (blwi_frame_is_cleanup(frame)) {
        return BLW_OK;
    }
    if (++self->depth > self->scheduler->desc.max_depth) {
        return BLWI_FAIL(error, BLW_ERROR_FULL, "its bodies nest deeper than the scheduler's max_depth of %u",
                         (unsigned)self->scheduler->desc.max_depth);
    }
    self->task->depth = self->has_passed_end_block ? self->task->depth : (uint16_t)self->depth;
    if (stored.kind == BLWI_FRAME_END_BLOCK) {
        self->has_passed_end_block = true;
        self->depth = 0;
    }
    self->lowest_body = offset;
    frame->slot = self->slot;
    frame->point = stored.point;
    frame->hashed_size = self->outdated->changed == NULL && stored.kind == BLWI_FRAME_BODY ? stored.hashed_size : 0;
    BLWI_READ_REQUIRE(reader, frame->hashed_size <= blwi_frame_room(self->scheduler, offset), error,
                      "a hashed_size is past its state");
    return BLW_OK;
}

static blw_result read_state(const stack_builder* self, uint32_t offset, const blwi_stored_stack_frame* stored,
                             blw_error* error) {
    blwi_importer* importer = self->importer;
    blwi_outdated* outdated = self->outdated;
    if (outdated->changed != NULL) {
        /* The first body's is the last. */
        outdated->saved_state = blwi_import_skip_state(importer, &outdated->saved_size);
        blwi_read_view(&importer->reader, stored->surplus, 1);
        outdated->saved_size += stored->surplus;
        return BLW_OK;
    }
    const blwi_saved_name* body = &importer->names[stored->function];
    const blwi_state state = blwi_frame_stored_state(self->scheduler, offset, body->symbol);
    BLWI_TRY_IN(blwi_import_state(importer, &state, error), error, "body \"%.64s\"", body->text);
    if (stored->surplus > 0) {
        blwi_read_array(&importer->reader, (char*)state.bytes + state.size, stored->surplus, 1);
    }
    return BLW_OK;
}

/* `frames` is where they lie in the file. */
static blw_result read_states(const stack_builder* self, const unsigned char* frames, blw_error* error) {
    for (uint32_t offset = self->task->top; offset != 0; offset = blwi_frame_at(self->scheduler, offset)->below) {
        blwi_stored_stack_frame stored;
        memcpy(&stored, frames, sizeof stored);
        frames += sizeof stored;
        if (stored.kind == BLWI_FRAME_BODY) {
            BLWI_TRY(read_state(self, offset, &stored, error));
        }
    }
    return BLW_OK;
}

blw_result blwi_import_stack(blwi_importer* importer, blw_scheduler* scheduler, uint32_t slot, bool has_extras,
                             blwi_outdated* outdated, blw_error* error) {
    blwi_reader* reader = &importer->reader;
    blwi_task* task = &scheduler->tasks[slot];
    *outdated = (blwi_outdated){0};
    stack_builder self = {.importer = importer,
                          .scheduler = scheduler,
                          .task = task,
                          .slot = slot,
                          .link = &task->top,
                          .outdated = outdated};
    if (has_extras) {
        BLWI_TRY(read_extras(&self, error));
    }
    const uint32_t count = blwi_read_count(reader, sizeof(blwi_stored_stack_frame));
    const unsigned char* frames = reader->next;
    for (uint32_t i = 0; i < count; i++) {
        BLWI_TRY(read_frame(&self, error));
    }
    BLWI_READ_REQUIRE(reader, self.lowest_body != 0 && self.lowest_body != task->extras, error, "it has no first body");
    BLWI_READ_REQUIRE(reader, self.has_passed_end_block == (task->phase == BLWI_END_BLOCK), error,
                      "its stack does not suit its phase");
    BLWI_READ_REQUIRE(
        reader, outdated->changed != NULL || self.needed_of_first_state <= blwi_frame_room(scheduler, self.lowest_body),
        error, "a function needs a larger state than the first body has");
    if (has_extras) {
        blwi_extras_of(scheduler, task)->root = self.lowest_body;
    }
    if (outdated->changed != NULL && outdated->first_body->symbol->restart == NULL) {
        return blwi_fail_outdated(outdated->changed, error);
    }
    return read_states(&self, frames, error);
}
