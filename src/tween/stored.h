/* A pool's section of a save, as docs/saves.md describes it. It has what each tween means. Chains, rows, lanes, heaps
 * and indices follow from that, and an import makes them anew. These numbers and layouts never change. */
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
    BLWI_NODE_HAS_CALLBACKS = 32,
    BLWI_NODE_HAS_MOTION = 64,
    BLWI_NODE_HAS_NEW_EASING = 128,
    BLWI_NODE_FLAGS = 255
};

typedef struct blwi_stored_node {
    uint32_t slot;
    uint32_t kind;
    uint32_t flags;
    uint32_t count; /* Of a tween's channels, or a sequence's items. */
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

enum {
    BLWI_STORED_HAS_FROM = 1,
    BLWI_STORED_RELATIVE = 2,
    BLWI_STORED_ADDITIVE = 4,

    /* These need a root that is captured. */
    BLWI_STORED_PENDING = 8,
    BLWI_STORED_CLAIMED = 16,
    BLWI_STORED_GONE = 32,
    BLWI_STORED_IN_LAYER = 64,
    BLWI_STORED_FLAGS = 127
};

/* Its site follows, and then its start, its end and its swing. */
typedef struct blwi_stored_channel {
    uint32_t kind;
    uint32_t flags;
    float amounts[2]; /* A rotation's arc, an angle's period, or an additive channel's two offsets. */
} blwi_stored_channel;

_Static_assert(sizeof(blwi_stored_layer) == 16 && sizeof(blwi_stored_root) == 32 && sizeof(blwi_stored_ties) == 32 &&
                   sizeof(blwi_stored_node) == 48 && sizeof(blwi_stored_piece) == 28,
               "the stored sizes");

/* pool_import.c */

/* It leaves the roots that are under way without their lanes, so that a driver can hand those out in its own order. */
blw_result blwi_tween_pool_read(blwi_importer* importer, blw_error* error);

/* These two give lanes to those that still lack them: the tweens among some players, and all. */
void blwi_tween_pool_line_up(const blw_player* players, size_t count);
void blwi_tween_pool_commit(blwi_importer* importer);

#endif
