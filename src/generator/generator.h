/* A generator is a tree of parts. What changes as it runs lies apart from them, so a snapshot is a plain copy. */
#ifndef BLWI_GENERATOR_GENERATOR_H
#define BLWI_GENERATOR_GENERATOR_H

#include "core/context.h"
#include "core/snapshot.h"
#include "generator/part.h"

typedef struct blwi_generator_node {
    blwi_part part; /* Its children are a range of the generator's nodes. */
    size_t state_offset;
    size_t buffer_offset;
} blwi_generator_node;

/* How far a node has come. */
typedef struct blwi_generator_progress {
    /* A source's next value, a sequence's part, the repeats so far, or a body's running child plus one. */
    int32_t index;
    uint16_t point;
} blwi_generator_progress;

/* Saves hold these values. */
typedef enum blwi_generator_phase {
    BLWI_GENERATOR_FRESH,
    BLWI_GENERATOR_STARTED,
    BLWI_GENERATOR_ENDED,
    BLWI_GENERATOR_FAILED
} blwi_generator_phase;

struct blw_generator {
    blw_context context;
    void* memory;               /* The allocation behind every array here. */
    blwi_generator_node* nodes; /* The root is the first. */
    uint32_t node_count;
    uint32_t first_body; /* BLW_NONE if there is none. */
    uint64_t identity; /* For snapshots: its address and the tree's shape, as a later generator may get that address. */
    size_t state_bytes;
    unsigned char* initial_states;
    unsigned char* buffers; /* The root's output comes first. No value lasts in them between calls. */

    blwi_generator_progress* progress;
    unsigned char* states;
    blwi_generator_phase phase;
    const char* failure;

    bool is_stepping;
    bool is_destroy_pending; /* Destroyed when that step returns. */
};

/* Refuses a call from inside the generator's own step. */
blw_result blwi_generator_check_idle(const blw_generator* generator, blw_error* error);

blwi_snapshot_subject blwi_generator_subject(const blw_generator* generator);

/* Steps the tree, and leaves a value in the first buffer, or a failure in `failure`. */
blw_generator_status blwi_generator_advance(blw_generator* generator, bool starts, const void* input);

#endif
