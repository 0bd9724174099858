/* What a pool's files ask of each other, from the lowest up.
 *
 * An event is an advance that takes more than the kernels: a callback, an end, a claim, or a lane that has run out of
 * its window. Between events, a driver's roots are advanced in bulk. */
#ifndef BLWI_TWEEN_POOL_H
#define BLWI_TWEEN_POOL_H

#include "tween/records.h"

/* pool.c */

/* Ends a public call that may have called back. True if that has freed the pool. */
bool blwi_tween_pool_leave(blw_tween_pool* pool);

/* pool_snapshot.c */

blwi_snapshot_subject blwi_tween_pool_subject(const blw_tween_pool* pool);

/* Whether it may be saved or restored. `pool` may be NULL. */
blw_result blwi_tween_pool_check_idle(const blw_tween_pool* pool, blw_error* error);

/* Empties the pool, even after an import that failed half-way. It calls nothing. */
void blwi_tween_pool_clear(blw_tween_pool* pool);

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

/* The first channel that the claim of this one will be compared with. */
void blwi_claims_prefetch(const blw_tween_pool* pool, uint32_t index);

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

/* The newest layer, with no user yet. The pool must have room. */
uint32_t blwi_layer_make(blw_tween_pool* pool, const blwi_channel_site* site);

/* Counts an additive channel as a user of its site's layer, which is made if need be. The pool must have room. */
void blwi_layer_join(blw_tween_pool* pool, uint32_t index);
void blwi_layer_leave(blw_tween_pool* pool, uint32_t index);

/* Writes a lane that has a layer over some float, by a bit for each. An additive head's value is its offset. */
void blwi_layers_write_row(blw_tween_pool* pool, uint32_t lane, uint32_t writes, const float* row, float* address);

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

/* Finds a root's chains, and lists its deferred channels. The others get their start values, if asked for. */
void blwi_tween_link(blw_tween_pool* pool, uint32_t root, bool finds_starts);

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

/* remains.c */

/* Gives back the slot of a plain root that has no lanes, owner or additive channel, and leaves the rest for later. */
void blwi_remains_leave(blw_tween_pool* pool, uint32_t slot);

/* These do nothing where there are none. */
void blwi_remains_clear(blw_tween_pool* pool, uint32_t slot);
void blwi_remains_clear_all(blw_tween_pool* pool);

/* For the next creates. */
void blwi_remains_prefetch(const blw_tween_pool* pool);

/* A node's channels, which hold no claim, and its easing. */
void blwi_tween_give_back_parts(blw_tween_pool* pool, uint32_t slot);

/* create.c */

/* Checks the options that do not depend on the pool, but for the targets and the easing. */
blw_result blwi_tween_timing(const blw_tween_desc* desc, blwi_timing* timing, blw_error* error);

blw_result blwi_tween_check_room(const blw_tween_pool* pool, blw_error* error);

/* Fills a slot that is taken, and has no remains, with an idle root that has no channel or item. */
void blwi_tween_make(blw_tween_pool* pool, uint32_t slot, blwi_tween_kind kind, const blwi_timing* timing,
                     const blw_sequence_desc* options);

/* Makes a channel the tween's, as its `number`th. The caller links it. */
void blwi_tween_adopt(blw_tween_pool* pool, uint32_t slot, uint32_t channel, uint32_t number);

/* Takes a slot, and makes a root in it. The pool must have room. */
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

/* For each block of lanes that is evaluated ahead. */
void blwi_prefetch_events(blw_tween_pool* pool, uint32_t first, uint32_t end, int32_t step);

/* For a walk through the slots in order, which is at this one. */
void blwi_prefetch_slots(const blw_tween_pool* pool, uint32_t slot);

/* For the indirect lanes, which may be too few for the CPU to foresee. */
void blwi_prefetch_sites(const blw_tween_pool* pool, uint32_t first, uint32_t end);

/* advance.c */

const blw_player_type* blwi_tween_player_type(void);

/* advance_many.c */

size_t blwi_tween_advance_many(const blw_player_run* run, blw_time step);

/* start.c */

/* Whether a driver, which may be NULL, has the tween or has room for it. */
blw_result blwi_tween_check_driver(blw_tween_pool* pool, const blw_driver* driver, blw_tween tween, blw_error* error);

#endif
