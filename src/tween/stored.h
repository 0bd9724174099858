/* A pool's section of a save, as docs/save-format.md describes it. It has what each tween means. Chains, rows, lanes,
 * heaps and indices follow from that, and an import makes them anew. These numbers and layouts never change. */
#ifndef BLWI_TWEEN_STORED_H
#define BLWI_TWEEN_STORED_H

#include "save/reference.h"
#include "tween/pool.h"

extern const blwi_symbol_kind blwi_tween_pool_symbol;
extern const blwi_symbol_kind blwi_tween_callback_symbol;
extern const blwi_symbol_kind blwi_tween_end_callback_symbol;

_Static_assert(BLWI_KIND_SEQUENCE == 1 && BLWI_KIND_MARKER == 2 && BLWI_CHANNEL_INT == 1 &&
                   BLWI_CHANNEL_ROTATION == 2 && BLWI_MOTION_HERMITE == 4,
               "a save has these numbers");

typedef struct blwi_stored_layer {
    double sum;
    float base;
    float written;
} blwi_stored_layer;

enum {
    BLWI_ROOT_CAPTURED = 1,
    BLWI_ROOT_REVERSED = 2,
    BLWI_ROOT_LAST_WAS_GONE = 4,
    BLWI_ROOT_HAS_TIES = 8,
    BLWI_ROOT_FLAGS = 15
};

/* Its time is `anchor` plus `clock` at its speed. */
typedef struct blwi_stored_root {
    uint32_t state;
    uint32_t flags;
    int64_t anchor;
    int64_t clock;
    int64_t next_callback;
} blwi_stored_root;

typedef struct blwi_stored_ties {
    uint64_t owner;
    uint64_t awaited_task;
    int64_t step_bias;
    int64_t given_duration;
} blwi_stored_ties;

enum {
    BLWI_NODE_YOYO = 1,
    BLWI_NODE_AUTO_RELEASE = 2,
    BLWI_NODE_CLAIM_ON_BEGIN = 4,
    BLWI_NODE_CHAINED = 8,
    BLWI_NODE_END_WHEN_LOST = 16,
    BLWI_NODE_HAS_ON_COMPLETE = 32,
    BLWI_NODE_HAS_ON_PLAY_END = 64,
    BLWI_NODE_HAS_ON_END = 128,
    BLWI_NODE_HAS_USER = 256,
    BLWI_NODE_HAS_MOTION = 512,
    BLWI_NODE_HAS_NEW_EASING = 1024,
    BLWI_NODE_FLAGS = 2047
};

typedef struct blwi_stored_node {
    uint32_t slot;
    uint32_t kind;
    uint32_t flags;
    uint32_t count; /* Of a tween's targets, or a sequence's items. */
    uint32_t plays;
    float speed;
    int64_t delay;
    int64_t duration; /* 0 for a sequence. */
    int64_t repeat_delay;
} blwi_stored_node;

typedef struct blwi_stored_motion {
    uint32_t motion;
    float frequency;
    float damping;
    uint32_t seed;
} blwi_stored_motion;

typedef struct blwi_stored_piece {
    float begin;
    float terms[6];
} blwi_stored_piece;

/* Its destination follows, and then its channels. */
typedef struct blwi_stored_target {
    uint16_t kind;
    uint16_t count;
} blwi_stored_target;

/* A channel is these flags, its start and its end. */
enum {
    BLWI_STORED_HAS_FROM = 1,
    BLWI_STORED_RELATIVE = 2,
    BLWI_STORED_ADDITIVE = 4,
    BLWI_STORED_HAS_MORE = 8, /* Its swing follows, and the two floats of `by_kind`. */

    /* These need a root that is captured. */
    BLWI_STORED_PENDING = 16,
    BLWI_STORED_CLAIMED = 32,
    BLWI_STORED_GONE = 64,
    BLWI_STORED_IN_LAYER = 128,
    BLWI_STORED_FLAGS = 255
};

_Static_assert(sizeof(blwi_stored_layer) == 16 && sizeof(blwi_stored_root) == 32 && sizeof(blwi_stored_ties) == 32 &&
                   sizeof(blwi_stored_node) == 48 && sizeof(blwi_stored_piece) == 28,
               "the stored sizes");

/* pool_import.c */

blw_result blwi_tween_pool_read(blwi_importer* importer, blw_error* error);

/* Between the read and the commit: the lanes of this tween are to come next, so that all are in a driver's order. */
void blwi_tween_pool_line_up(blw_tween_pool* pool, uint64_t id);

void blwi_tween_pool_commit(blwi_importer* importer);

#endif
