/* A pool's records, and what its files ask of each other. Tweens, sequences and markers are all nodes of one kind of
 * record. A root is a node that lies in no sequence: only roots have a state, a time and claims. */
#ifndef BLWI_TWEEN_POOL_H
#define BLWI_TWEEN_POOL_H

#include "core/assert.h"
#include "core/index.h"
#include "core/pool.h"
#include "core/ticks.h"
#include "tween/channel.h"
#include "tween/curves.h"
#include "tween/glide.h"
#include "tween/timing.h"

typedef enum blwi_tween_kind {
    BLWI_KIND_TWEEN,
    BLWI_KIND_SEQUENCE,
    BLWI_KIND_MARKER
} blwi_tween_kind;

typedef struct blwi_tween {
    blwi_timing timing;
    blw_time offset;        /* A root's time is this plus its glide's clock, at its speed. */
    blw_time leftover;      /* During the completion callback: how far the step went past the end. */
    blw_time next_callback; /* The root's time at which a callback within it is next due. */
    blw_time placed;        /* When an item starts, in a play of its sequence. */
    blw_tween_callback* callback;
    void* user;
    uint32_t parent;
    uint32_t first_item;
    uint32_t last_item;
    uint32_t next_item;
    uint32_t first_channel;
    uint32_t first_head; /* A root's chains, once it is captured. */
    uint32_t curve;      /* BLW_NONE if it has no channel. */
    uint32_t revision;   /* Changes when a root is stopped or moved, so that an advance can tell. */
    uint8_t kind;
    uint8_t state;
    uint8_t depth;      /* Of the sequences within it, itself included. */
    bool has_callbacks; /* Whether anything within it has a callback. */
    bool one_target;    /* So no two of its channels share a destination. */
    bool captured;
    bool auto_release;
    bool advancing;
} blwi_tween;

struct blw_tween_pool {
    blw_context context;
    blwi_pool handles;
    blwi_tween* tweens;
    blwi_glide* glides;
    blwi_pool channel_slots;
    blwi_tween_channel* channels;
    blwi_index claims;   /* The claimed channels, by destination. */
    blwi_index chaining; /* The heads of the root that is being captured. Empty otherwise. */
    blwi_curves curves;
    uint32_t callbacks_running;
};

/* create.c */

/* Checks the options that do not depend on the pool, but for the targets and the easing. */
blw_result blwi_tween_timing(const blw_tween_desc* desc, blwi_timing* timing, blw_error* error);

blw_result blwi_tween_check_room(const blw_tween_pool* pool, blw_error* error);

/* An idle root with no channel or item. The pool must have room. */
uint32_t blwi_tween_take(blw_tween_pool* pool, blwi_tween_kind kind, const blwi_timing* timing,
                         const blw_sequence_desc* options);

/* Gives back a node and all within it. Its claims must be free. */
void blwi_tween_give_back(blw_tween_pool* pool, uint32_t slot);

/* tween.c */

/* `name` is the argument's, for messages. `pool` may be NULL. */
blw_result blwi_tween_find_root(const blw_tween_pool* pool, blw_tween tween, const char* name, uint32_t* slot,
                                blw_error* error);

/* claims.c */

/* Builds a root's chains and heads, given when each of its tweens begins. */
void blwi_chains_build(blw_tween_pool* pool, uint32_t root);

void blwi_claims_take(blw_tween_pool* pool, uint32_t root);
void blwi_claims_free(blw_tween_pool* pool, uint32_t root);
void blwi_claim_free(blw_tween_pool* pool, uint32_t channel);

/* The claimed channel with the same destination, or BLW_NONE. */
uint32_t blwi_claims_find(const blw_tween_pool* pool, const blwi_tween_channel* channel);

/* Before and after the channels are replaced by a restore. */
void blwi_claims_forget(blw_tween_pool* pool);
void blwi_claims_reindex(blw_tween_pool* pool);

/* item_time.c */

/* The root's time at which a tween's first play begins. */
blw_time blwi_tween_begin(const blw_tween_pool* pool, uint32_t slot);

/* A node's own time at a time of its root. Negative before it is reached. */
blw_time blwi_tween_own_time(const blw_tween_pool* pool, uint32_t slot, blw_time root_time);

/* evaluate.c */

/* Finds a root's start values, unless it has them. */
void blwi_tween_capture(blw_tween_pool* pool, uint32_t root);

/* Writes what the root has claimed. A seek also writes what nobody has. */
void blwi_tween_evaluate(blw_tween_pool* pool, uint32_t root, blw_time time, bool seeking);

/* The same for a plain tween whose progress is known. */
void blwi_tween_evaluate_progress(blw_tween_pool* pool, uint32_t root, blwi_progress progress);

/* Drops every destination of a root, as their resolver has given NULL. */
void blwi_tween_lose_destinations(blw_tween_pool* pool, uint32_t root);

/* callbacks.c */

/* The first own time past `after` at which a callback within the node is due, or BLWI_NEVER. */
blw_time blwi_callbacks_next(const blw_tween_pool* pool, uint32_t slot, blw_time after);

/* Fires the root's callbacks at one time. False if one of them stopped, moved or released it. */
bool blwi_callbacks_fire(blw_tween_pool* pool, uint32_t root, blw_time time);

static inline blw_tween blwi_tween_handle(const blw_tween_pool* pool, uint32_t slot) {
    return (blw_tween){blwi_pool_handle(&pool->handles, slot)};
}

static inline uint32_t blwi_tween_root(const blw_tween_pool* pool, uint32_t slot) {
    while (pool->tweens[slot].parent != BLW_NONE) {
        slot = pool->tweens[slot].parent;
    }
    return slot;
}

/* Not clamped to the length. */
static inline blw_time blwi_tween_time(const blw_tween_pool* pool, uint32_t root) {
    const blwi_tween* tween = &pool->tweens[root];
    BLWI_ASSERT(tween->parent == BLW_NONE);
    const blw_time clock = blwi_glide_clock(&pool->glides[root]);
    return blwi_ticks_add(tween->offset, blwi_ticks_scale(clock, (double)tween->timing.speed));
}

/* Sends the root's next advance down the full path. */
static inline void blwi_tween_disturb(blw_tween_pool* pool, uint32_t root) {
    blwi_glide_land(&pool->glides[root]);
}

static inline void blwi_tween_set_time(blw_tween_pool* pool, uint32_t root, blw_time time) {
    blwi_tween_disturb(pool, root);
    pool->tweens[root].offset = time;
    pool->glides[root].clock = 0;
}

static inline void blwi_tween_call(blw_tween_pool* pool, const blwi_tween* owner, blw_tween argument) {
    BLWI_ASSERT(owner->callback != NULL);
    pool->callbacks_running++;
    owner->callback(pool, argument, owner->user);
    pool->callbacks_running--;
}

#endif
