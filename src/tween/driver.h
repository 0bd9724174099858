/* The driver's list. Each player has an entry, which stays where it is and which the index finds, and a position in
 * the order of tracking. An untracked player leaves a hole, which remembers whether the present step has advanced it.
 * Holes are compacted away once they have cost as much as that does. */
#ifndef BLWI_TWEEN_DRIVER_H
#define BLWI_TWEEN_DRIVER_H

#include "billow/driver.h"
#include "core/index.h"

/* A position's marks. One with none is ready, and continues the run of players of one type and object before it. */
enum {
    BLWI_MARK_NEW_RUN = 1,
    BLWI_MARK_HOLE = 2,
    BLWI_MARK_SPENT = 4 /* The present step has advanced its player, here or at an earlier position. */
};

struct blw_driver {
    blw_context context;
    blw_driver_desc desc;
    void* memory;

    /* By position. */
    uint64_t* ids;
    uint32_t* entries; /* BLW_NONE for a hole whose player has been tracked again. */
    uint8_t* marks;
    bool* ended; /* All false, but during a bulk advance. */

    /* By entry. */
    blw_player* players;
    uint32_t* positions; /* Perhaps too high, if past `positions_known`. */
    uint32_t* hashes;
    bool* is_tracked;
    blwi_index index;

    uint32_t* free_entries;
    uint32_t free_count;
    uint32_t entries_made;

    /* A hash of every change to the ids, and not a count, since a later driver may get the same memory. */
    uint64_t revision;

    uint32_t room;            /* Positions, and entries, that fit. */
    uint32_t used;            /* Positions, holes included. */
    uint32_t positions_known; /* Compacting leaves the rest to whoever next needs one. */
    uint32_t tracked;
    uint32_t hole_steps; /* The holes that each step since the last compaction has had, added up. */
    uint32_t cursor;     /* The next position to advance. 0 between steps. */
    uint32_t run_end;    /* Up to here, the positions from the cursor on are known to be one run. */
    bool has_spent;
    bool stepping;
    bool disposed;
    bool doomed; /* Destroyed during its step. */
};

/* Free it also after a failure. */
bool blwi_driver_list_create(blw_driver* driver);
void blwi_driver_list_free(blw_driver* driver);

/* Whether it can be stepped, and whether one more player can be tracked. `driver` may be NULL. */
blw_result blwi_driver_check_usable(const blw_driver* driver, blw_error* error);
blw_result blwi_driver_check_room(const blw_driver* driver, blw_error* error);

/* Whether it can be saved or restored. */
blw_result blwi_driver_check_idle(const blw_driver* driver, blw_error* error);

/* Names an array of players' objects in a save table. With a part type, it is also saved. */
struct blwi_part_type;
void blwi_save_add_players(blw_save_table* table, const char* name, blw_player first, size_t count, size_t stride,
                           const struct blwi_part_type* part);

/* Makes a position a hole, unless it is one. */
bool blwi_driver_untrack_at(blw_driver* driver, uint32_t position);

/* The first position from this one on that has a mark, or `used`. */
uint32_t blwi_driver_next_marked(const blw_driver* driver, uint32_t position);

void blwi_driver_compact(blw_driver* driver);

/* For a player that is about to be tracked. */
void blwi_driver_prefetch(const blw_driver* driver, blw_player player);

static inline bool blwi_players_share_a_run(blw_player a, blw_player b) {
    return a.object == b.object && a.type == b.type;
}

static inline bool blwi_driver_is_tracked_at(const blw_driver* driver, uint32_t position) {
    return (driver->marks[position] & BLWI_MARK_HOLE) == 0;
}

static inline blw_player blwi_driver_player_at(const blw_driver* driver, uint32_t position) {
    return driver->players[driver->entries[position]];
}

#endif
