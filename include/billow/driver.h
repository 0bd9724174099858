/* The player driver: a list of things to advance once a step, in the order in which they were tracked.
 *
 * Tweens and sequences are players (tween.h), and you can write your own. Playing and tracking are separate acts:
 * the driver never starts or stops a player. Only creating a driver allocates. */
#ifndef BILLOW_DRIVER_H
#define BILLOW_DRIVER_H

#include "billow/save.h"
#include "billow/time.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct blw_driver blw_driver;
typedef struct blw_player_type blw_player_type;

typedef enum blw_player_state {
    BLW_PLAYER_NONE = 0, /* There is no such player, or it was released. */
    BLW_PLAYER_IDLE,     /* Not played yet. */
    BLW_PLAYER_RUNNING,
    BLW_PLAYER_PAUSED,
    BLW_PLAYER_FINISHED,
    BLW_PLAYER_STOPPED,
    BLW_PLAYER_DESTROYED /* Only from an advance: its object is gone, so the driver drops all players of that. */
} blw_player_state;

/* Two players are the same if all three fields are. The type and the object must outlive their tracking, and any
 * snapshot that is still to be restored. A zeroed player is none. */
typedef struct blw_player {
    const blw_player_type* type;
    void* object;
    uint64_t id; /* Tells apart the players of one object. The driver's hash covers it. */
} blw_player;

/* Players of one type and object that stand side by side in a driver's list. */
typedef struct blw_player_run {
    void* object;
    const uint64_t* ids;
    size_t count;
    uint64_t revision; /* While it is the same, so are the ids at each address. */
    bool* ended;       /* One for each id, all false. Set those that you advance to their end, to have them dropped. */
} blw_player_run;

struct blw_player_type {
    /* Moves on by the step, if running, and gives the state after that. It may track and untrack any player. */
    blw_player_state (*advance)(blw_player player, blw_time step);

    /* Give all three, or the driver refuses to save while it tracks the player. The buffer is not aligned. They
     * must not change the driver. */
    size_t (*snapshot_size)(blw_player player);
    void (*save)(blw_player player, void* buffer, size_t size);
    void (*restore)(blw_player player, const void* buffer, size_t size);

    uint64_t (*hash)(blw_player player); /* May be NULL. Joins the driver's hash, so it covers no address. */

    /* May be NULL. It advances a run in bulk, from its first player on, as `advance` would, and gives how many it did.
     * It must stop before any that would change the driver: that one gets `advance`, and the rest are offered
     * again. */
    size_t (*advance_many)(const blw_player_run* run, blw_time step);
};

typedef struct blw_driver_desc {
    uint32_t capacity; /* Players tracked at once, up to 2^24. 0 is 1,024. */
    int32_t order;     /* A key for the host's schedule of systems. Billow only carries it. 300 by default. */
} blw_driver_desc;

BLW_API blw_driver_desc blw_driver_defaults(void);

/* A NULL desc is the defaults. */
BLW_API blw_result blw_driver_create(const blw_context* context, const blw_driver_desc* desc, blw_driver** driver,
                                     blw_error* error);

/* Stops no player. During the driver's own step it disposes of it, and takes effect when the step returns. */
BLW_API void blw_driver_destroy(blw_driver* driver);

/* Advances every tracked player by `step`, which is not negative and is never scaled. A player that is finished,
 * stopped or gone after its advance is dropped; idle and paused ones stay.
 *
 * A player untracked during the step is not advanced again in it. One tracked during the step is advanced in it,
 * though none twice. So that an endless chain cannot hang it, a step advances at most 256 more players than it began
 * with, or the driver's capacity more if that is larger; the rest begin in the next step. A step inside a step is an
 * error. */
BLW_API blw_result blw_driver_step(blw_driver* driver, blw_time step, blw_error* error);

/* Appends the player, unless it is tracked already, and returns it. On failure it returns the zeroed player, and the
 * error has the code: BLW_ERROR_FULL, BLW_ERROR_STATE once disposed, or BLW_ERROR_ARGUMENT. */
BLW_API blw_player blw_driver_track(blw_driver* driver, blw_player player, blw_error* error);

/* Whether the player was tracked. It is not stopped. */
BLW_API bool blw_driver_untrack(blw_driver* driver, blw_player player);

/* Untracks every player. */
BLW_API void blw_driver_clear(blw_driver* driver);

/* Clears the driver for good: tracking, stepping, saving and restoring then give BLW_ERROR_STATE. */
BLW_API void blw_driver_dispose(blw_driver* driver);

BLW_API bool blw_driver_is_disposed(const blw_driver* driver);
BLW_API bool blw_driver_is_tracking(const blw_driver* driver, blw_player player);
BLW_API size_t blw_driver_count(const blw_driver* driver);
BLW_API int32_t blw_driver_order(const blw_driver* driver);

/* Writes the first `capacity` players in order, and returns how many it wrote. */
BLW_API size_t blw_driver_list(const blw_driver* driver, blw_player* players, size_t capacity);

/* A snapshot has the list, and the state of your own players through their types' functions. Tweens are saved with
 * their pool. Saving and restoring during the driver's step are errors. */
BLW_API size_t blw_driver_snapshot_size(const blw_driver* driver);
BLW_API blw_result blw_driver_save(const blw_driver* driver, void* buffer, size_t size, blw_error* error);
BLW_API blw_result blw_driver_restore(blw_driver* driver, const void* buffer, size_t size, blw_error* error);
BLW_API uint64_t blw_driver_hash(const blw_driver* driver);

/* Saves (save.h) */

/* A save has the list of players. The table must know each of them too: add a tween's pool, add clip players, and name
 * players of your own. */
BLW_API void blw_save_add_driver(blw_save_table* table, const char* name, blw_driver* driver);

/* Names your players of one type, whose objects are an array: `count` of them, `stride` bytes apart. A single object
 * needs no stride, and may be NULL. The type's snapshot functions are not used, since what they write may hold an
 * address: save the objects' state with blw_save_add_memory. A forged file can give a player any id. */
BLW_API void blw_save_name_players(blw_save_table* table, const char* name, const blw_player_type* type, void* objects,
                                   size_t count, size_t stride);

#ifdef __cplusplus
}
#endif

#endif
