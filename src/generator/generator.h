/* A generator is a tree of parts. What changes as it runs lies apart from them, so a snapshot is a plain copy. */
#ifndef BLWI_GENERATOR_GENERATOR_H
#define BLWI_GENERATOR_GENERATOR_H

#include "core/context.h"
#include "generator/part.h"

typedef struct blwi_node {
    blwi_part part; /* Its children are a range of the generator's nodes. */
    size_t state_offset;
    size_t buffer_offset;
} blwi_node;

/* How far a node has come. */
typedef struct blwi_place {
    int32_t index; /* A source's next value, a sequence's part, a repeat's lap, or a body's running child plus one. */
    uint16_t point;
} blwi_place;

typedef enum blwi_generator_stage {
    BLWI_GENERATOR_FRESH,
    BLWI_GENERATOR_STARTED,
    BLWI_GENERATOR_ENDED,
    BLWI_GENERATOR_FAILED
} blwi_generator_stage;

struct blw_generator {
    blw_context context;
    blwi_node* nodes; /* The root is the first. */
    uint32_t node_count;
    uint32_t first_body; /* BLW_NONE if there is none. */
    size_t state_bytes;
    unsigned char* first_states;
    unsigned char* buffers; /* The root's output comes first. No value lasts in them between calls. */

    blwi_place* places;
    unsigned char* states;
    blwi_generator_stage stage;
    const char* failure;

    bool is_stepping;
    bool is_doomed; /* Destroyed when that step returns. */
};

/* Steps the tree, and leaves a value in the first buffer, or a failure in `failure`. */
blw_generator_status blwi_generator_advance(blw_generator* generator, bool starts, const void* input);

#endif
