/* A scheduler as a save holds it. docs/save-format.md describes it. Lists are stored as their members in order, and
 * stacks as their frames, so that an import builds every link and offset itself. */
#ifndef BLWI_COROUTINE_FORMAT_H
#define BLWI_COROUTINE_FORMAT_H

#include "coroutine/records.h"
#include "save/state.h"

typedef struct blwi_stored_task {
    uint64_t owner;
    uint64_t first_step;
    int64_t awaited; /* The slot of an awaited task, or else the end time of the one last awaited. */
    uint32_t slot;
    uint32_t position;
    uint8_t program;
    uint8_t phase;
    uint8_t wait;
    uint8_t flags;
    uint8_t cause;
    uint8_t awaited_cause;
    uint16_t has_extras;
} blwi_stored_task;

typedef struct blwi_stored_outcome {
    int64_t time;
    uint32_t slot;
    uint32_t cause;
} blwi_stored_outcome;

typedef struct blwi_stored_stack_frame {
    uint32_t kind;
    uint32_t function; /* A name. BLW_NONE for the end block, and for a stop hook that has run. */
    uint32_t surplus;  /* The bytes of a state past its body's state_size. */
    uint16_t point;
    uint16_t hashed_size;
} blwi_stored_stack_frame;

/* One that the scheduler has seen complete. */
typedef struct blwi_stored_future {
    uint64_t index;
    uint32_t name;
    uint32_t status;
} blwi_stored_future;

_Static_assert(sizeof(blwi_stored_task) == 40 && sizeof(blwi_stored_future) == 16 &&
                   sizeof(blwi_stored_outcome) == 16 && sizeof(blwi_stored_stack_frame) == 16,
               "the stored sizes");
_Static_assert(BLWI_END_BLOCK == 3 && BLWI_WAIT_FUTURE == 4, "a save has these numbers");

/* What a save has of each extension. */
typedef enum blwi_stored_extension {
    BLWI_STORED_NOTHING,
    BLWI_STORED_PLAYBACKS, /* What its `write` gives. */
    BLWI_STORED_PART       /* Its name: it is a part of its own. */
} blwi_stored_extension;

extern const blwi_symbol_kind blwi_body_symbol;
extern const blwi_symbol_kind blwi_cleanup_symbol;
extern const blwi_symbol_kind blwi_should_end_symbol;
extern const blwi_symbol_kind blwi_futures_symbol;

/* How many futures a symbol names. */
static inline size_t blwi_future_count(const blwi_symbol* symbol) {
    return symbol->kind == &blwi_futures_symbol ? symbol->extent / sizeof(blw_future) : 0;
}

/* A coroutine that is in a body which has another version now. */
typedef struct blwi_outdated {
    const blwi_saved_name* changed; /* NULL if it is in none. */
    const blwi_saved_name* first_body;
    const void* saved_state;
    size_t saved_size;
} blwi_outdated;

/* The functions of the scheduler's part type. */
blw_result blwi_scheduler_export(blwi_exporter* exporter, blw_error* error);
blw_result blwi_scheduler_read(blwi_importer* importer, blw_error* error);
void blwi_scheduler_discard(blwi_importer* importer);
void blwi_scheduler_commit(blwi_importer* importer);
void blwi_scheduler_notify(blwi_importer* importer);

/* A coroutine's extras, frames and states. For an import, its record is filled in already. */
blw_result blwi_export_stack(blwi_exporter* exporter, const blw_scheduler* scheduler, const blwi_task* task,
                             blw_error* error);
blw_result blwi_import_stack(blwi_importer* importer, blw_scheduler* scheduler, uint32_t slot, bool has_extras,
                             blwi_outdated* outdated, blw_error* error);

/* The state of a body's frame, with those of its callers. */
blwi_state blwi_frame_stored_state(const blw_scheduler* scheduler, uint32_t frame, const blwi_symbol* body);

/* The bytes after a frame's header: its state, and the padding. */
static inline size_t blwi_frame_room(const blw_scheduler* scheduler, uint32_t frame) {
    return blwi_arena_block_size(&scheduler->arena, frame) - sizeof(blwi_frame);
}

#endif
