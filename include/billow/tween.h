/* Tweens: move values from where they are to where they should be.
 *
 *     blw_tween_desc slide = {.target = {.destination = blw_address(&menu.x), .to = &(float){40}},
 *                             .duration = blw_seconds(0.3), .easing = &blw_ease_out, .auto_release = true};
 *     blw_tween_start(pool, driver, &slide, NULL, &error);
 *     blw_driver_step(driver, blw_seconds(dt), &error);   (each frame)
 *
 * Tweens and sequences (sequence.h) live in a pool. Keep a pool and a driver for each clock, so that a menu can move
 * while the game is paused. Only creating a pool allocates.
 *
 * Values. They depend on the tween's own time alone, however that was sliced into steps. They hold their starts
 * during the delay, follow the easing as closely as a timeline does, and are exact at both ends.
 *
 * Claims. Playing claims every float, int and rotation that the tween moves, and only the latest claimant in the pool
 * writes it. The loser runs on with what it has left: a tween of `position.x` takes x alone from a tween of
 * `position`. Stopping or releasing frees a tween's claims, and finishing does not. An address and a resolver that
 * leads to it count as different destinations. An additive target claims nothing.
 *
 * Every call here that takes a blw_tween takes a sequence too, except blw_tween_retarget. */
#ifndef BILLOW_TWEEN_H
#define BILLOW_TWEEN_H

#include "billow/destination.h"
#include "billow/driver.h"
#include "billow/timeline.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct blw_curve blw_curve;   /* See curve.h. */
typedef struct blw_easing blw_easing; /* See ease.h. */
typedef struct blw_tween_pool blw_tween_pool;

typedef struct blw_tween {
    uint64_t id;
} blw_tween;

/* As a number of plays: never finish. */
#define BLW_TWEEN_ENDLESS UINT32_MAX

/* Why a tween has ended. The first two leave it finished, and the others stopped. */
typedef enum blw_tween_end {
    BLW_TWEEN_COMPLETED = 0,
    BLW_TWEEN_REWOUND,  /* It has run back to its start. */
    BLW_TWEEN_STOPPED,  /* Or released. */
    BLW_TWEEN_REPLACED, /* With end_when_lost: another tween has claimed the last of its destinations. */
    BLW_TWEEN_GONE      /* With end_when_lost: the resolver of the last has given NULL. */
} blw_tween_end;

/* A callback may create, play, stop and release anything, its own tween included, and may destroy the pool. */
typedef void blw_tween_callback(blw_tween_pool* pool, blw_tween tween, void* user);
typedef void blw_tween_end_callback(blw_tween_pool* pool, blw_tween tween, blw_tween_end why, void* user);

typedef enum blw_tween_motion {
    BLW_MOTION_EASE = 0,

    /* A damped spring, in closed form. Give it a frequency, and no duration or easing: a play lasts until it has
     * settled to 1e-4 of its swing, which is 1.9 / (frequency * damping) seconds for a damping up to 1. */
    BLW_MOTION_SPRING,

    /* These two swing by up to `to` either way, fade out along the easing, and end where they began. Their targets are
     * always additive, and have no `from`. A punch is a sine. A shake is smooth noise, another for each float. */
    BLW_MOTION_PUNCH,
    BLW_MOTION_SHAKE
} blw_tween_motion;

typedef enum blw_target_mode {
    BLW_TARGET_ABSOLUTE = 0,
    BLW_TARGET_RELATIVE, /* `to` is added to the start value. A rotation turns the start by it, in its own space. */

    /* For floats and vectors. `from` and `to` are offsets, and a NULL `from` is 0. The offset is added to whatever the
     * host or the claimant has written, and to the pool's other offsets. A value that the host has changed is taken to
     * have no offset in it.
     *
     * When the tween ends, its last offset stays in the value. Only stopping a punch or a shake takes it out again.
     * Releasing never writes, so then even their offset stays until the value is next written. */
    BLW_TARGET_ADDITIVE
} blw_target_mode;

/* There may be up to 65,536 easings, and 2^24 of each of the others. */
typedef struct blw_tween_pool_desc {
    uint32_t capacity;          /* Tweens, sequences and markers. 0 is 1,024. */
    uint32_t channel_capacity;  /* Floats, ints and rotations moved: a vec3 takes three. 0 is four a tween. */
    uint32_t easing_capacity;   /* Distinct easings in use at once. 0 is 64. */
    uint32_t piece_capacity;    /* Their polynomial pieces: ease-in-out takes about 3, steps(n) n. 0 is 16 an easing. */
    uint32_t additive_capacity; /* Distinct floats with an additive target. 0 is one a tween. */
} blw_tween_pool_desc;

/* One value to move. Floats lie within +-1e30, and a rotation is not zero. */
typedef struct blw_tween_target {
    blw_destination destination;
    blw_value_type type; /* Any but discrete. An int may be any int32_t, and an overshoot saturates. */
    size_t size;         /* Bytes in the value, up to 65,536. Needed for a float array only. */
    const void* to;

    /* NULL is what the destination holds when the tween is first played or sought. If that is not a valid value, as
     * NaN, the end value stands in for it. */
    const void* from;

    blw_target_mode mode;

    /* For absolute floats that are angles: a full turn, as 360. They go the short way, since the start is moved by
     * whole turns to lie within half a turn of the end. 0 is for other values. */
    float period;
} blw_tween_target;

typedef struct blw_tween_desc {
    /* One target, or an array of them. With none, the tween only takes time and calls back. */
    blw_tween_target target;
    const blw_tween_target* targets;
    size_t target_count;

    /* NULL is linear. An easing is fitted when the pool first meets it. One with your own function is called, and
     * fitted again, during each create and never after. To fit that once, give `curve` instead. */
    const blw_easing* easing;

    blw_time duration; /* Of one play. With 0, the end values are set once the delay is over. */
    blw_time delay;    /* Before the first play only. The delay and the plays together are under 2^48 ticks. */
    uint32_t plays;    /* 0 is one play, or two with yoyo. An endless tween needs a duration. */
    bool yoyo;         /* Every second play runs backwards in time. */
    float speed;       /* From 1e-6 to 1e6. It scales the delay too. 0 is 1. */

    bool auto_release;               /* Releases the tween when it is stopped, or finishes and is not restarted. */
    blw_tween_callback* on_complete; /* Called on finishing, once the end values are written. Not on a stop. */
    void* user;                      /* For all three callbacks. */

    const blw_curve* curve; /* In place of the easing. The pool keeps a copy. */

    blw_tween_motion motion;
    float frequency; /* Of a spring, a punch or a shake: cycles a second, from 0.001 to 1,000. */
    float damping;   /* Of a spring, as in spring.h. Under 1 it overshoots. 0 is 1. */
    uint32_t seed;   /* Of a shake. */

    blw_time repeat_delay; /* Between plays, holding the values that the last one ended on. */

    /* The tween leaves its destinations alone until it begins: when its delay is over, or its sequence reaches it. Only
     * then does it read its start values and claim. A restart makes it wait, and read them, again. */
    bool claim_on_begin;

    /* If a callback of another tween starts it, or makes it run again, it begins at the very instant of that callback,
     * and not at the start of the step. So a chain of tweens takes exactly the sum of their lengths. Use the same
     * driver. */
    bool chained;

    /* Once every destination is gone or claimed by another, the next advance stops it, with no on_complete. */
    bool end_when_lost;

    uint64_t owner; /* Any number of yours, as an entity's id. The hash covers it, so it should not be an address. */

    /* Called at the end of each play, as a marker is. The last comes before on_complete. */
    blw_tween_callback* on_play_end;

    blw_tween_end_callback* on_end; /* Called, last, whenever a running or paused tween ends in any way. */
} blw_tween_desc;

/* A NULL desc is the defaults. */
BLW_API blw_result blw_tween_pool_create(const blw_context* context, const blw_tween_pool_desc* desc,
                                         blw_tween_pool** pool, blw_error* error);

/* Calls nothing back. No driver may advance the pool's tweens afterwards. From one of the pool's callbacks, it takes
 * effect when the outermost call on the pool returns, and if that is a driver's step, the driver drops its tweens.
 * Otherwise, clear the driver first. */
BLW_API void blw_tween_pool_destroy(blw_tween_pool* pool);

/* The tweens, sequences and markers that have not been released. */
BLW_API size_t blw_tween_pool_count(const blw_tween_pool* pool);

/* Makes an idle tween, which lives until it is released. */
BLW_API blw_result blw_tween_create(blw_tween_pool* pool, const blw_tween_desc* desc, blw_tween* tween,
                                    blw_error* error);

/* Creates, plays and tracks in one call. `tween` may be NULL if the desc has auto_release. */
BLW_API blw_result blw_tween_start(blw_tween_pool* pool, blw_driver* driver, const blw_tween_desc* desc,
                                   blw_tween* tween, blw_error* error);

/* The tween as a player, for blw_driver_track. */
BLW_API blw_player blw_tween_player(blw_tween_pool* pool, blw_tween tween);

/* Starts an idle tween: captures its start values and claims its destinations. The first advance writes them. In any
 * other state it does nothing.
 *
 * This and the next seven give BLW_ERROR_NOT_FOUND for a stale handle, and BLW_ERROR_STATE for an item of a sequence,
 * which only its sequence moves. */
BLW_API blw_result blw_tween_play(blw_tween_pool* pool, blw_tween tween, blw_error* error);

/* Runs forward from time 0 again, from any state, with the same start values and new claims. Called from the tween's
 * own completion callback it keeps the part of the step that was left over, so that repeating it does not drift. A
 * driver that has dropped the tween must track it again. */
BLW_API blw_result blw_tween_restart(blw_tween_pool* pool, blw_tween tween, blw_error* error);

/* Moves a running tween on by `step`, which is not negative, without a driver. Not from its own callbacks. */
BLW_API blw_result blw_tween_advance(blw_tween_pool* pool, blw_tween tween, blw_time step, blw_error* error);

/* Goes to a time, clamped to the tween's length, and writes the values there, except those that another tween has
 * claimed. It works in every state, leaves the state as it is, and calls nothing back. */
BLW_API blw_result blw_tween_seek(blw_tween_pool* pool, blw_tween tween, blw_time time, blw_error* error);

/* Goes on from the same place at another speed: 0, or from 1e-6 to 1e6. */
BLW_API blw_result blw_tween_set_speed(blw_tween_pool* pool, blw_tween tween, float speed, blw_error* error);

/* Makes it run back to its start, or forward again, from where it is. Giving the direction that it has changes nothing,
 * even if it is finished or stopped, so this can be called every frame. Given the other, such a tween runs again and
 * claims anew. An idle one is played if it is to go forward. Going back fires no marker, skips the delay, and ends with
 * on_end alone. A spring is refused: retarget it instead.
 *
 * This and the next track the tween if they set it running. `driver` may be NULL. */
BLW_API blw_result blw_tween_set_reversed(blw_tween_pool* pool, blw_driver* driver, blw_tween tween, bool reversed,
                                          blw_error* error);

/* Gives a tween of one play new end values: those of all its targets, one after another, and never relative. The same
 * values again change nothing, even if it is finished or stopped, so this can be called every frame.
 *
 * In flight, the value and its velocity carry on unbroken, and the play starts again from there: as the spring that it
 * is, or else along the cubic that comes to rest on the new end, which replaces the easing. That takes the duration, or
 * less if it would overshoot far. A later restart or reversal goes back to this new start. A finished or stopped tween
 * runs again from what its destinations hold. One that is idle, or has not begun, only takes the new ends. */
BLW_API blw_result blw_tween_retarget(blw_tween_pool* pool, blw_driver* driver, blw_tween tween, const void* to,
                                      blw_error* error);

/* Advances an idle, running or paused tween to its end, or its start if it is reversed, with every callback on the way.
 * Not for an endless one going forward, nor from its own callbacks. */
BLW_API blw_result blw_tween_complete(blw_tween_pool* pool, blw_tween tween, blw_error* error);

/* These four return whether they did anything: not for a stale handle, an item of a sequence, or the wrong state.
 * Destinations keep the last value written, but a stop takes a punch or a shake out of it. */
BLW_API bool blw_tween_pause(blw_tween_pool* pool, blw_tween tween);
BLW_API bool blw_tween_resume(blw_tween_pool* pool, blw_tween tween);
BLW_API bool blw_tween_stop(blw_tween_pool* pool, blw_tween tween);
BLW_API bool blw_tween_release(blw_tween_pool* pool, blw_tween tween);

/* These stop or release each tween and sequence that the owner has at the call, and give how many that was. 0 is an
 * owner like any other, but finding its tweens takes a look at every one. */
BLW_API size_t blw_tween_stop_owner(blw_tween_pool* pool, uint64_t owner);
BLW_API size_t blw_tween_release_owner(blw_tween_pool* pool, uint64_t owner);

/* An item of a sequence has the state of its sequence. */
BLW_API blw_player_state blw_tween_state(const blw_tween_pool* pool, blw_tween tween);

/* The tween's own time, which counts the delay and every play, from 0 to its length. */
BLW_API blw_time blw_tween_time(const blw_tween_pool* pool, blw_tween tween);

/* The delay and all the plays, at speed 1. INT64_MAX if endless. */
BLW_API blw_time blw_tween_length(const blw_tween_pool* pool, blw_tween tween);

BLW_API float blw_tween_speed(const blw_tween_pool* pool, blw_tween tween);
BLW_API bool blw_tween_is_reversed(const blw_tween_pool* pool, blw_tween tween);

/* The tween, or the outermost sequence, that holds the claim on a destination's first component. Zero if none. */
BLW_API blw_tween blw_tween_claimant(const blw_tween_pool* pool, blw_destination destination, blw_value_type type);

/* A snapshot has every tween, sequence and claim, and not the destinations' contents. Save the driver with it. Saving
 * and restoring from one of the pool's callbacks are errors. */
BLW_API size_t blw_tween_pool_snapshot_size(const blw_tween_pool* pool);
BLW_API blw_result blw_tween_pool_save(const blw_tween_pool* pool, void* buffer, size_t size, blw_error* error);
BLW_API blw_result blw_tween_pool_restore(blw_tween_pool* pool, const void* buffer, size_t size, blw_error* error);
BLW_API uint64_t blw_tween_pool_hash(const blw_tween_pool* pool);

/* Saves (save.h) */

/* A save has all that a snapshot has. It has each easing as it was fitted, so yours need no name. Name every callback
 * and `user`, and the memory or the resolver of every destination. An import calls none of them, and writes no
 * destination. The pool's capacity must reach the highest slot that the saved one had in use. If a tween is awaited,
 * attach the pool before the import. */
BLW_API void blw_save_add_tween_pool(blw_save_table* table, const char* name, blw_tween_pool* pool);

/* The first is for an on_complete, an on_play_end or a marker's callback, and the second for an on_end. */
BLW_API void blw_save_name_tween_callback(blw_save_table* table, const char* name, blw_tween_callback* callback);
BLW_API void blw_save_name_tween_end_callback(blw_save_table* table, const char* name,
                                              blw_tween_end_callback* callback);

#ifdef __cplusplus
}
#endif

#endif
