/* A pool's records. Tweens, sequences and markers are all nodes of one kind of record. A root is a node that lies in no
 * sequence: only roots have a state, a time and claims. */
#ifndef BLWI_TWEEN_RECORDS_H
#define BLWI_TWEEN_RECORDS_H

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

    uint32_t kind : 2;
    uint32_t state : 3;
    uint32_t motion : 3;   /* As the kernels have it. */
    uint32_t depth : 5;    /* Of the sequences within it, itself included. */
    uint32_t has_item : 1; /* Whether it is an item or a sequence, and so has a blwi_tween_item. */
    uint32_t has_extras : 1;
    uint32_t has_callbacks : 1; /* Whether any of its items has one, or has one within it. */
    uint32_t has_additive : 1;  /* Within it. */
    uint32_t has_lanes : 1;
    uint32_t one_target : 1; /* So no two of its channels share a site. */
    uint32_t captured : 1;
    uint32_t auto_release : 1;
    uint32_t claim_on_begin : 1;
    uint32_t chained : 1;
    uint32_t end_when_lost : 1;
    uint32_t last_was_gone : 1; /* How it lost the last head that it lost. */
    uint32_t reversed : 1;
    uint32_t advancing : 1;
    uint32_t marked : 1; /* For a call that is working through its owner's roots. */
} blwi_tween;

_Static_assert(sizeof(blwi_tween) <= 2 * BLWI_ALIGNMENT, "a third cache line would slow every start and end");

/* The offsets that additive channels lay over one float. */
typedef struct blwi_layer {
    blwi_channel_site site;
    double sum;
    float base;    /* The value without them. */
    float written; /* With them, as last written. Anything else there is the host's. */
    uint32_t users;
    uint32_t summed; /* Channels in the sum. */
    uint32_t older;  /* In a ring of all, so that hashes and saves do not depend on their slots. */
    uint32_t newer;
    bool has_written;
} blwi_layer;

/* How a pool reaches the scheduler whose coroutines await its tweens. await.c fills it in, so that a program that does
 * not await links no scheduler. */
typedef struct blwi_tween_waker {
    void* scheduler;
    uint32_t extension;
    void (*wake)(const blw_tween_pool* pool, uint32_t root);
    void (*detach)(void* scheduler, uint32_t extension);
} blwi_tween_waker;

enum {
    BLWI_FETCHES = 128,
    BLWI_BLOCKS_AFTER_EVENT = 8
};

/* A lane, or after that a channel, that has been prefetched and is to be read for what it links to. */
typedef struct blwi_fetch {
    uint32_t index;
    uint32_t links;
} blwi_fetch;

typedef struct blwi_fetches {
    blwi_fetch list[BLWI_FETCHES];
    uint32_t count;
    uint32_t blocks_left; /* To look ahead from, unless another event comes. */
} blwi_fetches;

struct blw_tween_pool {
    blw_context context;
    const blwi_tween_kernels* kernels;
    blwi_pool handles;
    blwi_tween* tweens;
    blwi_tween_item* items; /* These two are by slot as well. */
    blwi_tween_extras* extras;
    bool* has_remains; /* By slot, for a free one. */
    uint32_t remains_count;
    blwi_pool channel_slots;
    blwi_tween_channel* channels;
    blwi_pool layer_slots;
    blwi_layer* layers;
    uint32_t oldest_layer; /* If there is any. */
    blwi_index claims;     /* The claimed channels, by site. */
    blwi_index chaining;   /* The heads of the root that is being captured. Empty otherwise. */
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
    blwi_lane_order lane_order; /* Only during an import. */

    blwi_curves curves;
    blwi_lanes lanes;
};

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

static inline blwi_tween_item* blwi_tween_make_item(blw_tween_pool* pool, uint32_t slot) {
    if (!pool->tweens[slot].has_item) {
        pool->tweens[slot].has_item = true;
        pool->items[slot] = (blwi_tween_item){.next_item = BLW_NONE,
                                              .first_item = BLW_NONE,
                                              .last_item = BLW_NONE,
                                              .heap = BLW_NONE,
                                              .heap_after = BLWI_NEVER,
                                              .first_due = BLWI_NEVER};
    }
    return &pool->items[slot];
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

/* The first lane of a running or paused root, or BLW_NONE. */
static inline uint32_t blwi_tween_first_lane(const blw_tween_pool* pool, uint64_t id) {
    const uint32_t lane = (uint32_t)id < pool->handles.capacity ? pool->lanes.first_of[(uint32_t)id] : 0;
    return pool->lanes.handles[lane] == id && id != BLWI_NO_HANDLE ? lane : BLW_NONE;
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
