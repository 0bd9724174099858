/* A playback pool's records. Bindings lie in start order, each with all that sampling it needs, so a step reads one
 * array from end to end. A stopped playback leaves holes, which are closed once they are many. */
#ifndef BLWI_PLAYBACK_PLAYBACK_H
#define BLWI_PLAYBACK_PLAYBACK_H

#include "billow/playback.h"
#include "clip/wrap.h"
#include "core/assert.h"
#include "core/destination.h"
#include "core/pool.h"
#include "core/ticks.h"

enum {
    BLWI_SMALL_VALUE = 16 /* Bytes. Values up to this size are sampled in batches, and larger ones in place. */
};

typedef struct blwi_binding {
    blw_time started;
    blw_time due; /* From this time on the playback has events or its end to serve. Its first binding alone says. */
    blw_destination destination;
    const blw_timeline* timeline;
    blw_track track;
    uint32_t playback; /* BLW_NONE in a hole. */
    uint16_t clip;
    uint8_t size; /* 0 if the value is not small. */
    blw_wrap wrap;
    bool writes;     /* Not in a hole, in the stand-in for no binding, or once the resolver has given NULL. */
    bool is_retimed; /* Whether the playback is stretched or reversed. */
    bool is_new;     /* Added since the last step, as all those after it are. */
} blwi_binding;

typedef struct blwi_playback {
    blwi_wrap_rule rule;
    blw_task task;
    uint64_t owner;
    blw_time delivered; /* The position up to which events have been. */
    blw_playback_callback* on_event;
    void* user;
    uint32_t first_binding;
    uint32_t binding_count;
    bool has_start;
    bool skips_past_events;
} blwi_playback;

typedef struct blwi_playback_block blwi_playback_block;

struct blw_playback_pool {
    blw_context context;
    blw_scheduler* scheduler; /* NULL once it is destroyed. */
    uint32_t extension;
    uint64_t last_step; /* The number of the scheduler's latest step to reach the pool. */
    blwi_pool slots;
    blwi_playback* playbacks;
    blwi_binding* bindings; /* Room for twice the capacity, so that compacting is rare. */
    uint32_t binding_capacity;
    uint32_t bindings_used; /* Holes included. */
    uint32_t bindings_live;
    uint64_t* due; /* Within a step: the handles, in `slots`, of the playbacks that are due. */
    uint32_t due_count;
    blwi_playback_block* block;
    blw_error body_error;
};

/* Scratch for blwi_playbacks_write. NULL if memory ran out. */
blwi_playback_block* blwi_playback_block_create(const blw_context* context);

/* Writes every binding, and lists the playbacks that are due. */
void blwi_playbacks_write(blw_playback_pool* pool, blw_time now);

/* The pool's part of the scheduler's step, and of a stop. */
void blwi_playbacks_step(void* self, blw_time now, blw_time step);
void blwi_playback_remove(void* self, uint32_t slot);

static inline blw_time blwi_binding_position(const blwi_binding* binding, blw_time now) {
    /* The scheduler's time is not negative, so only a start far in the past can overflow. */
    const uint64_t position = now > binding->started ? (uint64_t)now - (uint64_t)binding->started : 0;
    return position < INT64_MAX ? (blw_time)position : INT64_MAX;
}

#endif
