/* Push playback: a scheduler plays a timeline's clip, and writes its tracks to where you bound them.
 *
 *     blw_playback_desc entrance = {.timeline = timeline, .clip = clip, .binding = {x, blw_address(&boss.x)}};
 *     blw_playback_start(playbacks, &entrance, &task, &error);   (from anywhere)
 *     BLW_PLAY(co, playbacks, &entrance);                        (from a body, which then waits for it)
 *
 * A playback is a task of the scheduler: poll, await and stop it as any other (scheduler.h). Its outcome's time is the
 * exact instant at which the clip ended, which may lie between two steps. The scheduler's snapshot and hash cover it.
 *
 * Every binding is written every step, after the bodies have run, in start order, so of two writers the later shows.
 * The values are those of blw_timeline_sample, bit for bit. A destination keeps the last value written. Only creating
 * a pool allocates. */
#ifndef BILLOW_PLAYBACK_H
#define BILLOW_PLAYBACK_H

#include "billow/coroutine.h"
#include "billow/destination.h"
#include "billow/timeline.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The playbacks of one scheduler. One pool serves any number of timelines. */
typedef struct blw_playback_pool blw_playback_pool;

/* Each is at most 2^24. */
typedef struct blw_playback_pool_desc {
    uint32_t capacity;         /* Playbacks at once. Each is also one of the scheduler's tasks. 0 is 1,024. */
    uint32_t binding_capacity; /* Their bindings together. A playback with none takes one. 0 is four a playback. */
} blw_playback_pool_desc;

typedef struct blw_binding {
    blw_track track;
    blw_destination destination; /* Of a value of the track's type. */
} blw_binding;

/* May start and stop anything. The event's entity is 0. */
typedef void blw_playback_callback(blw_task playback, const blw_event* event, void* user);

typedef struct blw_playback_desc {
    const blw_timeline* timeline; /* Kept. It must outlive the playback, and any snapshot still to be restored. */
    blw_clip clip;

    /* One binding, or an array of them. With none, the playback only takes time and delivers events. A zeroed `binding`
     * is none. */
    blw_binding binding;
    const blw_binding* bindings;
    size_t binding_count;

    blw_wrap wrap;     /* By default it clamps, and finishes in the step that writes its end. Looping never does. */
    blw_time duration; /* Stretches the clip to last this long, under 2^48 ticks. 0 is its own length. */
    bool reverse;

    /* By default the first step writes time 0. With has_start, time 0 lies at `start` in the scheduler's time: give
     * it the end of the clip before, and a chain does not drift. Until a later start, time 0 is written. */
    bool has_start;
    blw_time start;

    uint64_t owner;

    /* Optional. Gets the clip's events after the step's writes, as blw_timeline_events lists them for that step. A
     * start in the past gets all since then, unless skip_past_events leaves out those before its first step. */
    blw_playback_callback* on_event;
    void* user;
    bool skip_past_events;
} blw_playback_desc;

/* Joins the scheduler, whose context it uses. A NULL desc is the defaults. The scheduler's earlier snapshots can no
 * longer be restored, so create the pool first. Of several pools on one scheduler, each writes in its own turn. */
BLW_API blw_result blw_playback_pool_create(blw_scheduler* scheduler, const blw_playback_pool_desc* desc,
                                            blw_playback_pool** pool, blw_error* error);

/* Stops the pool's playbacks. Call it before or after destroying the scheduler, but not from a body or a callback. */
BLW_API void blw_playback_pool_destroy(blw_playback_pool* pool);

BLW_API size_t blw_playback_pool_count(const blw_playback_pool* pool);

/* A playback that a body starts is first written in that step, and any other in the next. `task` may be NULL. */
BLW_API blw_result blw_playback_start(blw_playback_pool* pool, const blw_playback_desc* desc, blw_task* task,
                                      blw_error* error);

/* Starts a playback, given a pointer to its desc, and waits until it has ended; blw_coroutine_awaited then tells how
 * and when. Stopping the body stops the playback. If it cannot start, the coroutine fails. */
#define BLW_PLAY(co, pool, ...) BLW_SUSPEND(co, blw_yield_to_playback(co, pool, __VA_ARGS__))
BLW_API blw_yield blw_yield_to_playback(blw_coroutine* co, blw_playback_pool* pool, const blw_playback_desc* desc);

/* In full, why the latest BLW_PLAY to fail could not start. Its code is BLW_OK if none has failed. */
BLW_API blw_error blw_playback_pool_body_error(const blw_playback_pool* pool);

/* When a live playback will end, in the scheduler's time. INT64_MAX if it never does, or while its start still waits
 * for the next step to fix it. */
BLW_API blw_time blw_playback_end_time(const blw_playback_pool* pool, blw_task playback);

/* These give how many they stopped, and look at every playback. The clip BLW_NONE is all the timeline's clips.
 * blw_task_stop_all stops an owner's coroutines along with its playbacks. */
BLW_API size_t blw_playback_stop_clip(blw_playback_pool* pool, const blw_timeline* timeline, blw_clip clip);
BLW_API size_t blw_playback_stop_owner(blw_playback_pool* pool, uint64_t owner);

#ifdef __cplusplus
}
#endif

#endif
