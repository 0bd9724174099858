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
#include "coroutine/extension.h"

#ifdef __GNUC__
#define BLWI_PREFETCH(address) __builtin_prefetch(address)
#else
#define BLWI_PREFETCH(address) ((void)(address))
#endif

enum {
    BLWI_BATCHED_VALUE = 256 /* Bytes. Values up to this size are sampled in batches, and larger ones in place. */
};

/* The bits of a binding's retiming. */
enum {
    BLWI_ADJUSTED = 1, /* A speed, a seek or a pause. */
    BLWI_REMAPPED = 2  /* A duration or reverse. */
};

typedef struct blwi_binding {
    blw_time started; /* The scheduler's time at which the playback's position is its offset. */
    blw_time due;     /* Before this time the playback has no event and does not end. Its first binding alone says. */
    blw_destination destination;
    const blw_timeline* timeline;
    blw_track track;
    uint32_t playback; /* BLW_NONE in a hole. */
    uint16_t clip;
    uint16_t size; /* 0 if the value is not batched. */
    blw_wrap wrap;
    bool writes;      /* Not in a hole, in the stand-in for no binding, or once the resolver has given NULL. */
    uint8_t retiming; /* What its clip time takes from the playback's record, beyond `started` and `wrap`. */
    bool is_new;      /* Added since the last step, as all those after it are. */
} blwi_binding;

/* Its position is offset + (now - started) * speed. Until `started`, and while paused, it is the offset. */
typedef struct blwi_playback {
    blwi_wrap_rule rule;
    blw_time offset;
    float speed;
    bool is_paused;
    bool has_start;
    bool skips_past_events;
    uint64_t sought_after; /* The latest step whose writes came before a seek. */
    blw_task task;
    blw_time delivered; /* No event before this position is still to come. */
    blw_playback_callback* on_event;
    void* user;
    uint32_t first_binding;
    uint32_t binding_count;
} blwi_playback;

typedef struct blwi_playback_block blwi_playback_block;

struct blw_playback_pool {
    blw_context context;
    blw_scheduler* scheduler; /* NULL once it is destroyed. */
    uint32_t extension;
    uint64_t last_step; /* The number of the scheduler's latest step to reach the pool. */
    uint32_t capacity;  /* An import may give `slots` more. */
    blwi_pool slots;
    blwi_playback* playbacks;
    blwi_binding* bindings; /* Room for twice the capacity, so that compacting is rare. */
    uint32_t binding_capacity;
    uint32_t bindings_used; /* Holes included. */
    uint32_t bindings_live;
    uint64_t* due; /* Within a step: the playbacks that are due, as slots and then as handles of `slots`. */
    uint32_t due_count;
    bool is_stepping;
    bool is_destroy_pending; /* Destroyed from a callback, and freed when its step returns. */
    blwi_playback_block* block;
    blw_error body_error;
};

/* Scratch for blwi_playbacks_write, in one allocation. NULL if memory ran out. */
blwi_playback_block* blwi_playback_block_create(const blw_context* context, uint32_t binding_capacity);

/* Writes every binding, and lists the slots of the playbacks that are due. */
void blwi_playbacks_write(blw_playback_pool* pool, blw_time now);

/* The record of a playback with no binding and no start yet, from a desc that has passed its check. */
blwi_playback blwi_playback_describe(const blw_playback_desc* desc, blw_task task);

/* Closes the holes among the bindings. */
void blwi_playbacks_compact(blw_playback_pool* pool);

/* The pool's part of the scheduler's step, and of a stop. */
void blwi_playbacks_step(blw_playback_pool* pool, blw_time now, blw_time step);
void blwi_playback_remove(void* self, uint32_t slot);

/* The pool's part of the scheduler's save. */
blw_result blwi_playbacks_export(const void* self, struct blwi_exporter* exporter, blw_error* error);
void blwi_playbacks_clear(void* self);
blw_result blwi_playbacks_import(void* self, struct blwi_importer* importer, uint32_t task_count, blw_error* error);

/* Between steps: the position up to which its events have come. The record lags behind while none is due. */
blw_time blwi_playback_delivered(const blw_playback_pool* pool, const blwi_playback* playback);

/* The first time at which the playback is at a position or past it. INT64_MAX if it never is, or has no start yet. */
blw_time blwi_playback_time_at(const blw_playback_pool* pool, const blwi_playback* playback, blw_time position);
blw_time blwi_playback_end_time(const blw_playback_pool* pool, const blwi_playback* playback);

/* Tells the bindings of a change to the playback's timing. */
void blwi_playback_set_start(blw_playback_pool* pool, blwi_playback* playback, blw_time started);

static inline uint16_t blwi_batched_size(size_t size) {
    return (uint16_t)(size <= BLWI_BATCHED_VALUE ? size : 0);
}

/* Whether it does anything but run at speed 1 from position 0. */
static inline bool blwi_playback_is_adjusted(const blwi_playback* playback) {
    return playback->offset != 0 || playback->speed != 1.0f || playback->is_paused;
}

static inline blw_time blwi_binding_elapsed(const blwi_binding* binding, blw_time now) {
    /* The scheduler's time is not negative, so only a start far in the past can overflow. */
    const uint64_t elapsed = now > binding->started ? (uint64_t)now - (uint64_t)binding->started : 0;
    return elapsed < INT64_MAX ? (blw_time)elapsed : INT64_MAX;
}

static inline blw_time blwi_playback_position_after(const blwi_playback* playback, blw_time elapsed) {
    return blwi_ticks_add(playback->offset, playback->is_paused ? 0 : blwi_ticks_scale(elapsed, playback->speed));
}

static inline blw_time blwi_playback_position(const blw_playback_pool* pool, const blwi_playback* playback,
                                              blw_time now) {
    const blwi_binding* binding = &pool->bindings[playback->first_binding];
    return blwi_playback_position_after(playback, playback->has_start ? blwi_binding_elapsed(binding, now) : 0);
}

#endif
