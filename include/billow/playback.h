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
 * a pool allocates.
 *
 * With no scheduler, a blw_clip_player plays the same desc on a driver, beside the tweens. */
#ifndef BILLOW_PLAYBACK_H
#define BILLOW_PLAYBACK_H

#include "billow/coroutine.h"
#include "billow/destination.h"
#include "billow/driver.h"
#include "billow/save.h"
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

/* May start, stop and seek anything, and destroy the pool. The event's entity is 0. */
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

    float speed; /* From 1e-6 to 1e6. 0 is 1. */
} blw_playback_desc;

/* A clip that a driver plays. It is your own memory, and must stay where it is while it is tracked. Set `desc`, whose
 * bindings are kept, not copied, and start it. Any field may then be changed, also from on_event; a desc that has
 * become bad stops the player. The driver's snapshot and hash cover it.
 *
 * Each step moves its time on, writes its bindings, and then delivers its events, with no task. A resolver that gives
 * NULL is asked again in the next step. Each player is sampled by itself, so for thousands use a pool. */
typedef struct blw_clip_player {
    blw_playback_desc desc; /* With no start. Its owner and skip_past_events are not used. */
    blw_time time;          /* As blw_playback_time. Set it to seek. */
    bool paused;            /* A paused player still writes. */
    bool finished;          /* Set in the step that writes its end, after which the driver drops it. */
} blw_clip_player;

/* Joins the scheduler, whose context it uses. A NULL desc is the defaults. The scheduler's earlier snapshots can no
 * longer be restored, so create the pool first. Of several pools on one scheduler, each writes after the one before. */
BLW_API blw_result blw_playback_pool_create(blw_scheduler* scheduler, const blw_playback_pool_desc* desc,
                                            blw_playback_pool** pool, blw_error* error);

/* Stops the pool's playbacks. Call it before or after destroying the scheduler, or from a body or a callback. */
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

/* When a live playback will end, in the scheduler's time. INT64_MAX if it never does, while it is paused or at speed
 * 0, or while its start still waits for the next step to fix it. */
BLW_API blw_time blw_playback_end_time(const blw_playback_pool* pool, blw_task playback);

/* A change takes effect at the scheduler's present time, which in a body or a callback is the end of this step. The
 * values follow in the playback's next write. A paused playback still writes, and does not finish, even on its end.
 *
 * These two give whether they did anything: not for a playback that has ended, or is in that state already. */
BLW_API bool blw_playback_pause(blw_playback_pool* pool, blw_task playback);
BLW_API bool blw_playback_resume(blw_playback_pool* pool, blw_task playback);

/* Goes on from the same place at another speed: 0, or from 1e-6 to 1e6. The speed that it has changes nothing. This
 * and a seek give BLW_ERROR_NOT_FOUND for a playback that has ended. */
BLW_API blw_result blw_playback_set_speed(blw_playback_pool* pool, blw_task playback, float speed, blw_error* error);

/* Jumps to a time, clamped to the playback's length. Events that it had yet to deliver, or jumps over, do not fire. */
BLW_API blw_result blw_playback_seek(blw_playback_pool* pool, blw_task playback, blw_time time, blw_error* error);

/* The playback's own time. It runs from 0 to the duration, also in reverse, and a loop's goes on past that. These
 * three give 0 for a playback that has ended. */
BLW_API blw_time blw_playback_time(const blw_playback_pool* pool, blw_task playback);
BLW_API float blw_playback_speed(const blw_playback_pool* pool, blw_task playback);
BLW_API bool blw_playback_is_paused(const blw_playback_pool* pool, blw_task playback);

/* These give how many they stopped. The first looks at every playback, and takes BLW_NONE for all the timeline's clips.
 * The second looks at the owner's tasks. To stop an owner's coroutines too, use blw_task_stop_all. */
BLW_API size_t blw_playback_stop_clip(blw_playback_pool* pool, const blw_timeline* timeline, blw_clip clip);
BLW_API size_t blw_playback_stop_owner(blw_playback_pool* pool, uint64_t owner);

/* Checks the desc, rewinds the player, and has the driver track it. On failure nothing changes. */
BLW_API blw_result blw_clip_player_start(blw_clip_player* player, blw_driver* driver, blw_error* error);

/* The player as the driver knows it, as for blw_driver_untrack. */
BLW_API blw_player blw_clip_player_handle(blw_clip_player* player);

/* Saves (save.h) */

/* A pool's playbacks are saved with their scheduler. Name their timelines, callbacks, destinations and `user`. Clips
 * and tracks are saved by number, so a timeline must keep those. */
BLW_API void blw_save_name_timeline(blw_save_table* table, const char* name, const blw_timeline* timeline);
BLW_API void blw_save_name_playback_callback(blw_save_table* table, const char* name, blw_playback_callback* callback);

/* Saves an array of players, tracked or not, and names them for a driver's save. A zeroed one is fine. An import may
 * have more of them, and zeroes the rest. */
BLW_API void blw_save_add_clip_players(blw_save_table* table, const char* name, blw_clip_player* players, size_t count,
                                       size_t stride);

/* Names an array that clip players have as `bindings`. It is not saved, so fill it before an import. */
BLW_API void blw_save_name_bindings(blw_save_table* table, const char* name, const blw_binding* bindings, size_t count);

#ifdef __cplusplus
}
#endif

#endif
