/* A pool's records, and what its files ask of each other, from the lowest up. Tweens, sequences and markers are all
 * nodes of one kind of record. A root is a node that lies in no sequence: only roots have a state, a time and claims.
 *
 * An event is an advance that takes more than the kernels: a callback, an end, a claim, or a lane that has run out of
 * its window. Between events, a driver's roots are advanced in bulk. */
#ifndef BLWI_TWEEN_POOL_H
#define BLWI_TWEEN_POOL_H

#include "core/pool.h"
#include "core/ticks.h"
#include "tween/curves.h"
#include "tween/lanes.h"
#include "tween/timing.h"

typedef enum blwi_tween_kind {
    BLWI_KIND_TWEEN,
    BLWI_KIND_SEQUENCE,
    BLWI_KIND_MARKER
} blwi_tween_kind;

/* What an item of a sequence, and a sequence, need besides. */
typedef struct blwi_tween_item {
    blw_time placed; /* When an item starts, in a play of its sequence. */
    blw_time begin;  /* The root's time at which its first play begins, once that is captured. */
    uint32_t number; /* In the order of placing. */
    uint32_t next_item;
    uint32_t first_item;
    uint32_t last_item;

    /* A sequence keeps the items that will call back later in its play in a skew heap (Sleator and Tarjan,
     * "Self-Adjusting Heaps", 1986), by when they next do. It only saves searching. */
    uint32_t heap;
    uint32_t heap_children[2];
    blw_time heap_after; /* The time in the play that it is up to date with. BLWI_NEVER if it is not built. */
    blw_time due;        /* An item's key. */
    blw_time first_due;  /* A sequence's earliest callback in a play. */
} blwi_tween_item;

/* The options that few tweens have. Without `has_extras` they are all 0, and not stored. */
typedef struct blwi_tween_extras {
    blw_tween_callback* on_play_end;
    blw_tween_end_callback* on_end;
    blw_time step_bias;      /* Added to a chained root's first step. */
    blw_time given_duration; /* If a retarget has shortened the play. */
    uint64_t owner;
    uint64_t awaited_task;
    uint32_t owned[2]; /* The one before and the one after it, in a ring of the owner's roots. */
    float frequency;
    float damping;
    uint32_t seed;
    bool heads_owner; /* It is the ring's first, which the index has. */
} blwi_tween_extras;

typedef struct blwi_tween {
    blwi_timing timing;
    blw_time offset;        /* A root's time is this plus its lanes' clock, if it has any, at its speed. */
    blw_time leftover;      /* During the completion callback: how far the step went past the end. */
    blw_time next_callback; /* The root's time at which one within it is next due. */
    blw_tween_callback* on_complete;
    void* user;
    uint32_t parent;
    uint32_t first_channel;
    uint32_t curve;    /* BLW_NONE if it has no easing. */
    uint32_t revision; /* Changes when a root is stopped or moved, so that an advance can tell. */

    /* These five are a root's, once it is captured. */
    uint32_t first_head;
    uint32_t row_count; /* At least 1. */
    uint32_t held;      /* Its heads that are claimed, or additive and not gone. */
    uint32_t first_deferred;
    uint32_t first_pending;

    uint8_t kind;
    uint8_t state;
    uint8_t motion;        /* As the kernels have it. */
    uint8_t depth;         /* Of the sequences within it, itself included. */
    uint16_t has_item : 1; /* Whether it is an item or a sequence, and so has a blwi_tween_item. */
    uint16_t has_extras : 1;
    uint16_t has_callbacks : 1; /* Whether any of its items has one, or has one within it. */
    uint16_t has_additive : 1;  /* Within it. */
    uint16_t has_lanes : 1;
    uint16_t one_target : 1; /* So no two of its channels share a site. */
    uint16_t captured : 1;
    uint16_t auto_release : 1;
    uint16_t claim_on_begin : 1;
    uint16_t chained : 1;
    uint16_t end_when_lost : 1;
    uint16_t last_was_gone : 1; /* How it lost the last head that it lost. */
    uint16_t reversed : 1;
    uint16_t advancing : 1;
    uint16_t marked : 1; /* For a call that is working through its owner's roots. */
} blwi_tween;

/* The offsets that additive channels lay over one float. */
typedef struct blwi_layer {
    blwi_channel_site site;
    double sum;
    float base;    /* The value without them. */
    float written; /* With them, as last written. Anything else there is the host's. */
    uint32_t users;
    uint32_t summed; /* Channels in the sum. */
    bool has_written;
} blwi_layer;

/* How a pool reaches the scheduler whose coroutines await its tweens. await.c fills it in, so that a program that does
 * not await links no scheduler. */
typedef struct blwi_tween_waker {
    void* scheduler;
    uint32_t extension;
    void (*wake)(void* scheduler, uint64_t task, bool finished);
    void (*detach)(void* scheduler, uint32_t extension);
} blwi_tween_waker;

enum {
    BLWI_FETCHES = 128
};

/* A lane, or after that a channel, that has been prefetched and is to be read for what it links to. */
typedef struct blwi_fetch {
    uint32_t index;
    uint32_t links;
} blwi_fetch;

typedef struct blwi_fetches {
    blwi_fetch list[BLWI_FETCHES];
    uint32_t count;
    uint32_t blocks_left; /* To look ahead from, unless another has an event. */
} blwi_fetches;

struct blw_tween_pool {
    blw_context context;
    const blwi_tween_kernels* kernels;
    blwi_pool handles;
    blwi_tween* tweens;
    blwi_tween_item* items; /* These two are by slot as well. */
    blwi_tween_extras* extras;
    blwi_pool channel_slots;
    blwi_tween_channel* channels;
    blwi_pool layer_slots;
    blwi_layer* layers;
    blwi_index claims;   /* The claimed channels, by site. */
    blwi_index chaining; /* The heads of the root that is being captured. Empty otherwise. */
    blwi_index layer_index;
    blwi_index owners;
    blwi_tween_waker waker;
    uint32_t callbacks_running;
    blw_time chain_bias; /* What a chained tween would add to its first step, if the running callback started one. */
    bool doomed;         /* Destroyed by a callback that has not returned yet. */

    /* How well the lanes follow the driver's order. */
    uint32_t streak; /* Lanes advanced in a row since the last jump, and before that. */
    uint32_t last_streak;
    uint32_t disorder;

    blwi_fetches fetches;

    blwi_curves curves;
    blwi_lanes lanes;
};

/* pool.c */

/* Ends a public call that may have called back. True if that has freed the pool. */
bool blwi_tween_pool_leave(blw_tween_pool* pool);

/* chains.c */

/* Builds a root's chains and rows. Gives all its channels in the order of beginning, linked by `next_deferred`. */
uint32_t blwi_chains_build(blw_tween_pool* pool, uint32_t slot);

/* root_lanes.c */

/* Gives a captured root its lanes, with a clock of 0. */
void blwi_root_take_lanes(blw_tween_pool* pool, uint32_t root);

/* Folds the clock into the offset. It does nothing to a root that has no lanes. */
void blwi_root_give_back_lanes(blw_tween_pool* pool, uint32_t root);

/* Brings a root's lanes, if it has any, in line with its state, its speed and its claims. */
void blwi_root_follow_state(blw_tween_pool* pool, uint32_t root);

/* The same for the speed alone, and for the row of one head. */
void blwi_root_follow_speed(blw_tween_pool* pool, uint32_t root);
void blwi_root_follow_claim(blw_tween_pool* pool, uint32_t root, uint32_t head);

/* Says which floats a lane writes, by a bit for each of its heads. */
void blwi_root_set_writes(blw_tween_pool* pool, uint32_t lane, uint32_t heads, bool layered);

/* rows.c */

/* What the kernels give for one channel. */
typedef struct blwi_channel_sample {
    blwi_channel_value value;
    bool moves; /* If not, it is at an end, and the rest is 0. */
    float progress;
    float sway;
} blwi_channel_sample;

/* The value, at a time of its root, of the chain from this channel to the earliest. */
blwi_channel_sample blwi_rows_sample(blw_tween_pool* pool, uint32_t channel, blw_time time);

/* Empties the windows of some of a root's rows, if it has lanes, since their channels have changed. */
void blwi_rows_invalidate(blw_tween_pool* pool, uint32_t root, uint32_t first_row, uint32_t count);

/* Fills those of the lanes whose windows lack the time, and gives what all their windows have in common. */
blwi_window blwi_rows_prepare(blw_tween_pool* pool, uint32_t root, uint32_t first, uint32_t count, blw_time time);

/* claims.c */

/* The claimed channel at a site, or BLW_NONE. */
uint32_t blwi_claims_find(const blw_tween_pool* pool, const blwi_channel_site* site);

/* The layer over a site, or BLW_NONE. */
uint32_t blwi_claims_find_layer(const blw_tween_pool* pool, const blwi_channel_site* site);

/* For one head, unless it is gone, waiting or additive. */
void blwi_claim_take(blw_tween_pool* pool, uint32_t root, uint32_t index);

/* For all the root's heads. */
void blwi_claims_take(blw_tween_pool* pool, uint32_t root);
void blwi_claims_free(blw_tween_pool* pool, uint32_t root);

/* Drops a head for good, as its resolver has given NULL. */
void blwi_claim_lose(blw_tween_pool* pool, uint32_t index);

/* layers.c */

/* Counts an additive channel as a user of its site's layer, which is made if need be. The pool must have room. */
void blwi_layer_join(blw_tween_pool* pool, uint32_t index);
void blwi_layer_leave(blw_tween_pool* pool, uint32_t index);

/* Writes a head's value, or its offset, at a site that has a layer. */
void blwi_layer_write(blw_tween_pool* pool, blwi_tween_channel* head, float value, float* address);

/* What a site holds, less the offsets over it. */
const void* blwi_layer_base(const blw_tween_pool* pool, const blwi_channel_site* site, const void* address);

/* Writes the values that a root's punches and shakes move, without them. */
void blwi_layers_withdraw_swings(blw_tween_pool* pool, uint32_t root);

/* Takes the offsets of a root that has ended out of their sums. Those that last go into the values beneath. */
void blwi_layers_settle(blw_tween_pool* pool, uint32_t root);

/* write.c */

/* Writes lanes from a block that begins at lane `block_first`. */
void blwi_lanes_write(blw_tween_pool* pool, const blwi_tween_block* block, uint32_t block_first, uint32_t first,
                      uint32_t end);

/* capture.c */

/* The components of one value ask its resolver once between them. It starts zeroed. */
typedef struct blwi_resolution {
    const blw_destination* destination;
    char* found;
} blwi_resolution;

/* What a channel's site holds now, with no offset in it. NULL if it is gone. */
const void* blwi_channel_present(blw_tween_pool* pool, uint32_t index, blwi_resolution* last);

/* Finds a root's chains, and the start values that are not deferred, unless it has them. */
void blwi_tween_capture(blw_tween_pool* pool, uint32_t root);

/* Makes all the root's deferred channels pending. It must hold no claim. */
void blwi_tween_defer(blw_tween_pool* pool, uint32_t root);

/* Reads the starts, and takes the claims, of the pending channels that have begun by a time. */
void blwi_tween_begin_pending(blw_tween_pool* pool, uint32_t root, blw_time time);

/* evaluate.c */

/* Writes what a running root has claimed, and gives the window over which its lanes then hold. */
blwi_window blwi_tween_evaluate(blw_tween_pool* pool, uint32_t root, blw_time time);

/* The same for one of a series of rising times within an advance. After the first, it leaves alone what has not moved
 * since the last. `moves` is for its own use. */
void blwi_tween_evaluate_changes(blw_tween_pool* pool, uint32_t root, blw_time time, bool is_first, uint32_t* moves);

/* Writes what a root in any state has claimed, and what nobody has. */
void blwi_tween_evaluate_sought(blw_tween_pool* pool, uint32_t root, blw_time time);

/* Sets the deadline of a running root to its next event, given its lanes' window. */
void blwi_tween_schedule_within(blw_tween_pool* pool, uint32_t root, blwi_window window);

/* The same after any change to a root. One that is not running, or is in its own advance, is left as it is. */
void blwi_tween_schedule(blw_tween_pool* pool, uint32_t root);

/* callbacks.c */

/* Whether anything is called before the node's own completion. */
bool blwi_callbacks_within(const blw_tween_pool* pool, uint32_t slot);

/* The first own time past `after` at which a callback within the node is due, or BLWI_NEVER. */
blw_time blwi_callbacks_next(blw_tween_pool* pool, uint32_t slot, blw_time after);

/* The same for an item, its completion included, in the time of its sequence's play. */
blw_time blwi_callbacks_next_of_item(blw_tween_pool* pool, uint32_t slot, blw_time after);

/* Fires the root's callbacks at one time. False if one of them stopped, moved or released it. */
bool blwi_callbacks_fire(blw_tween_pool* pool, uint32_t root, blw_time time);

/* owners.c */

/* These do nothing for owner 0, which has no ring. */
void blwi_owner_add(blw_tween_pool* pool, uint32_t root);
void blwi_owner_remove(blw_tween_pool* pool, uint32_t root);

/* The first of an owner's ring, or BLW_NONE. */
uint32_t blwi_owner_first(const blw_tween_pool* pool, uint64_t owner);

/* Makes the first of a ring its last. */
void blwi_owner_rotate(blw_tween_pool* pool, uint32_t first);

/* create.c */

/* Checks the options that do not depend on the pool, but for the targets and the easing. */
blw_result blwi_tween_timing(const blw_tween_desc* desc, blwi_timing* timing, blw_error* error);

blw_result blwi_tween_check_room(const blw_tween_pool* pool, blw_error* error);

/* An idle root with no channel or item. The pool must have room. */
uint32_t blwi_tween_take(blw_tween_pool* pool, blwi_tween_kind kind, const blwi_timing* timing,
                         const blw_sequence_desc* options);

/* Gives back a node and all within it. It must have no claim, lane or owner. */
void blwi_tween_give_back(blw_tween_pool* pool, uint32_t slot);

/* end.c */

/* Ends the wait of the coroutines that await a root. */
void blwi_tween_wake(blw_tween_pool* pool, uint32_t root);

/* Leaves a root finished or stopped, calls back, and releases it if it is to be. */
void blwi_tween_end(blw_tween_pool* pool, uint32_t root, blw_tween_end why);

/* tween.c */

/* `name` is the argument's, for messages. `pool` may be NULL. */
blw_result blwi_tween_find_root(const blw_tween_pool* pool, blw_tween tween, const char* name, uint32_t* slot,
                                blw_error* error);

/* The same, and refuses an endless sequence that takes no time. */
blw_result blwi_tween_find_playable(const blw_tween_pool* pool, blw_tween tween, uint32_t* slot, blw_error* error);

/* Sets a root running from its time, with its claims. */
void blwi_tween_run(blw_tween_pool* pool, uint32_t root);

/* Sets a root's time. The callbacks up to `fired` count as fired. */
void blwi_tween_jump(blw_tween_pool* pool, uint32_t root, blw_time time, blw_time fired);

/* prefetch.c */

/* For each block of lanes that is evaluated in a step with events. */
void blwi_prefetch_events(blw_tween_pool* pool, uint32_t first, uint32_t end, int32_t step);

/* advance_many.c */

size_t blwi_tween_advance_many(const blw_player_run* run, blw_time step);

/* start.c */

/* Whether a driver, which may be NULL, has the tween or has room for it. */
blw_result blwi_tween_check_driver(blw_tween_pool* pool, const blw_driver* driver, blw_tween tween, blw_error* error);

static inline blw_tween blwi_tween_handle(const blw_tween_pool* pool, uint32_t slot) {
    return (blw_tween){blwi_pool_handle(&pool->handles, slot)};
}

/* False as well once the pool is doomed, so that nothing more is called. */
static inline bool blwi_tween_exists(const blw_tween_pool* pool, blw_tween tween) {
    return !pool->doomed && blwi_pool_find(&pool->handles, tween.id) != BLW_NONE;
}

static inline const blwi_tween_extras* blwi_tween_extras_of(const blw_tween_pool* pool, uint32_t slot) {
    static const blwi_tween_extras none = {0};
    return pool->tweens[slot].has_extras ? &pool->extras[slot] : &none;
}

static inline blwi_tween_extras* blwi_tween_make_extras(blw_tween_pool* pool, uint32_t slot) {
    if (!pool->tweens[slot].has_extras) {
        pool->tweens[slot].has_extras = true;
        pool->extras[slot] = (blwi_tween_extras){0};
    }
    return &pool->extras[slot];
}

static inline uint32_t blwi_tween_first_item(const blw_tween_pool* pool, uint32_t slot) {
    return pool->tweens[slot].kind == BLWI_KIND_SEQUENCE ? pool->items[slot].first_item : BLW_NONE;
}

/* The root's time at which a captured tween's first play begins. */
static inline blw_time blwi_tween_begin(const blw_tween_pool* pool, uint32_t slot) {
    return pool->tweens[slot].parent != BLW_NONE ? pool->items[slot].begin : pool->tweens[slot].timing.delay;
}

static inline uint32_t blwi_tween_root(const blw_tween_pool* pool, uint32_t slot) {
    while (pool->tweens[slot].parent != BLW_NONE) {
        slot = pool->tweens[slot].parent;
    }
    return slot;
}

static inline bool blwi_tween_is_under_way(const blwi_tween* root) {
    return root->state == BLW_PLAYER_RUNNING || root->state == BLW_PLAYER_PAUSED;
}

/* Whether it is to end for having nothing left to write. */
static inline bool blwi_tween_is_lost(const blwi_tween* root) {
    return root->end_when_lost && root->held == 0 && root->first_head != BLW_NONE && root->first_pending == BLW_NONE;
}

static inline float blwi_tween_signed_speed(const blwi_tween* root) {
    return root->reversed ? -root->timing.speed : root->timing.speed;
}

static inline blw_time blwi_tween_clock(const blw_tween_pool* pool, uint32_t root) {
    return pool->tweens[root].has_lanes ? blwi_lanes_clock(&pool->lanes, pool->lanes.first_of[root]) : 0;
}

/* Also makes its next advance an event. */
static inline void blwi_tween_set_clock(blw_tween_pool* pool, uint32_t root, blw_time clock) {
    BLWI_ASSERT(pool->tweens[root].has_lanes || clock == 0);
    if (pool->tweens[root].has_lanes) {
        blwi_lanes_set_clock(&pool->lanes, pool->lanes.first_of[root], pool->tweens[root].row_count, clock);
    }
}

/* Not clamped to the length, nor to 0. */
static inline blw_time blwi_tween_time(const blw_tween_pool* pool, uint32_t root) {
    const blwi_tween* tween = &pool->tweens[root];
    BLWI_ASSERT(tween->parent == BLW_NONE);
    return blwi_ticks_add(tween->offset,
                          blwi_ticks_scale(blwi_tween_clock(pool, root), (double)blwi_tween_signed_speed(tween)));
}

static inline void blwi_tween_set_time(blw_tween_pool* pool, uint32_t root, blw_time time) {
    pool->tweens[root].offset = time;
    blwi_tween_set_clock(pool, root, 0);
}

static inline void blwi_tween_call(blw_tween_pool* pool, blw_tween_callback* callback, blw_tween tween, void* user) {
    pool->callbacks_running++;
    callback(pool, tween, user);
    pool->callbacks_running--;
}

/* Forgets the free slots that a burst has left, so that snapshots shrink again. */
static inline void blwi_tween_give_back_slot(blwi_pool* slots, uint32_t slot) {
    blwi_pool_give_back(slots, slot);
    if (blwi_pool_is_excess(slots->free_count, slots->live)) {
        blwi_pool_trim(slots);
    }
}

static inline uint32_t blwi_owner_hash(uint64_t owner) {
    return blwi_index_hash(owner, 0);
}

#endif
