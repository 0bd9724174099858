/* Tracking and untracking. */
#include "core/bits.h"
#include "core/error.h"
#include "core/layout.h"
#include "tween/driver.h"
#include "tween/prefetch.h"

#include <string.h>

static void lay_out(blw_driver* driver, blwi_layout* layout) {
    driver->ids = blwi_layout_take(layout, driver->room, sizeof *driver->ids);
    driver->entries = blwi_layout_take(layout, driver->room, sizeof *driver->entries);
    driver->marks = blwi_layout_take(layout, driver->room, sizeof *driver->marks);
    driver->ended = blwi_layout_take(layout, driver->room, sizeof *driver->ended);
    driver->players = blwi_layout_take(layout, driver->room, sizeof *driver->players);
    driver->positions = blwi_layout_take(layout, driver->room, sizeof *driver->positions);
    driver->hashes = blwi_layout_take(layout, driver->room, sizeof *driver->hashes);
    driver->is_tracked = blwi_layout_take(layout, driver->room, sizeof *driver->is_tracked);
    driver->free_entries = blwi_layout_take(layout, driver->room, sizeof *driver->free_entries);
}

bool blwi_driver_list_create(blw_driver* driver) {
    blwi_layout layout = {0};
    lay_out(driver, &layout);
    if (!blwi_layout_allocate(&layout, &driver->context)) {
        return false;
    }
    driver->memory = layout.block;
    lay_out(driver, &layout);
    return blwi_index_create(&driver->context, &driver->index, driver->room, 2 * driver->desc.capacity);
}

void blwi_driver_list_free(blw_driver* driver) {
    blwi_index_free(&driver->context, &driver->index);
    blwi_release(&driver->context, driver->memory);
}

static uint32_t player_hash(blw_player player) {
    return blwi_index_hash(player.id, (uintptr_t)player.object ^ (uint64_t)(uintptr_t)player.type << 16);
}

static bool continues_run(const blw_driver* driver, uint32_t position, blw_player player) {
    return position > 0 && driver->entries[position - 1] != BLW_NONE &&
           blwi_players_share_a_run(blwi_driver_player_at(driver, position - 1), player);
}

static void note_change(blw_driver* driver, uint64_t what) {
    driver->revision = (driver->revision ^ driver->revision >> 29 ^ what) * UINT64_C(0x9E3779B97F4A7C15) + 1;
}

static uint32_t position_of(blw_driver* driver, uint32_t entry) {
    if (driver->positions[entry] >= driver->positions_known) {
        for (; driver->positions_known < driver->used; driver->positions_known++) {
            if (driver->entries[driver->positions_known] != BLW_NONE) {
                driver->positions[driver->entries[driver->positions_known]] = driver->positions_known;
            }
        }
    }
    return driver->positions[entry];
}

/* The player's newest entry, which may be free, or BLW_NONE. Any older one is. */
static uint32_t find_entry(const blw_driver* driver, blw_player player, uint32_t hash) {
    uint32_t entry = blwi_index_first(&driver->index, hash);
    while (entry != BLW_NONE && (driver->hashes[entry] != hash || driver->players[entry].id != player.id ||
                                 !blwi_players_share_a_run(driver->players[entry], player))) {
        entry = blwi_index_next(&driver->index, entry);
    }
    return entry;
}

/* The player's position or its hole, or BLW_NONE. An entry that is free has no position that leads back to it. */
static uint32_t find_position(blw_driver* driver, blw_player player, uint32_t hash) {
    const uint32_t entry = find_entry(driver, player, hash);
    const uint32_t position = entry != BLW_NONE ? position_of(driver, entry) : BLW_NONE;
    return position < driver->used && driver->entries[position] == entry ? position : BLW_NONE;
}

/* A free entry stays in the index until it is taken again, when its memory is needed anyway. */
static uint32_t take_entry(blw_driver* driver, blw_player player, uint32_t hash) {
    const bool is_new = driver->free_count == 0;
    const uint32_t entry = is_new ? driver->entries_made++ : driver->free_entries[--driver->free_count];
    BLWI_ASSERT(entry < driver->room);
    if (!is_new) {
        blwi_index_remove(&driver->index, driver->hashes[entry], entry);
    }
    driver->players[entry] = player;
    driver->hashes[entry] = hash;
    blwi_index_insert(&driver->index, hash, entry);
    return entry;
}

/* The first in the lowest byte, on any CPU. Compilers make one load of it. */
static uint64_t eight_marks(const uint8_t* marks) {
    return (uint64_t)marks[0] | (uint64_t)marks[1] << 8 | (uint64_t)marks[2] << 16 | (uint64_t)marks[3] << 24 |
           (uint64_t)marks[4] << 32 | (uint64_t)marks[5] << 40 | (uint64_t)marks[6] << 48 | (uint64_t)marks[7] << 56;
}

uint32_t blwi_driver_next_marked(const blw_driver* driver, uint32_t position) {
    const uint8_t* marks = driver->marks;
    const size_t used = driver->used;
    size_t next = position;
    for (uint64_t w[8]; next + sizeof w <= used; next += sizeof w) {
        memcpy(w, marks + next, sizeof w);
        if ((w[0] | w[1] | w[2] | w[3] | w[4] | w[5] | w[6] | w[7]) != 0) {
            break;
        }
    }
    for (; next + sizeof(uint64_t) <= used; next += sizeof(uint64_t)) {
        if (eight_marks(marks + next) != 0) {
            return (uint32_t)next + blwi_lowest_bit(eight_marks(marks + next)) / 8;
        }
    }
    while (next < used && marks[next] == 0) {
        next++;
    }
    return (uint32_t)next;
}

/* Moves a position, and the unmarked ones after it up to `end`, down to `to`. */
static void move_down(blw_driver* driver, uint32_t first, uint32_t end, uint32_t to) {
    const uint8_t mark = driver->marks[first];
    memmove(driver->ids + to, driver->ids + first, (end - first) * sizeof *driver->ids);
    memmove(driver->entries + to, driver->entries + first, (end - first) * sizeof *driver->entries);
    driver->marks[first] = 0;
    driver->marks[to] = mark;
}

/* A hole that is spent stays, until the step is over. Every mark that has been passed is cleared. */
void blwi_driver_compact(blw_driver* driver) {
    uint8_t* marks = driver->marks;
    const uint32_t cursor = driver->cursor;
    uint32_t kept = 0;
    unsigned passed_marks = 0;
    for (uint32_t position = 0; position < driver->used;) {
        const uint32_t entry = driver->entries[position];
        passed_marks |= marks[position];
        if ((marks[position] & (BLWI_MARK_HOLE | BLWI_MARK_SPENT)) == BLWI_MARK_HOLE) {
            if (entry != BLW_NONE) {
                driver->free_entries[driver->free_count++] = entry;
            }
            note_change(driver, position);
            driver->positions_known = kept < driver->positions_known ? kept : driver->positions_known;
            driver->cursor -= position < cursor;
            marks[position++] = 0;
            continue;
        }
        if ((passed_marks & BLWI_MARK_NEW_RUN) != 0) {
            const unsigned new_run = continues_run(driver, kept, driver->players[entry]) ? 0U : BLWI_MARK_NEW_RUN;
            marks[position] = (uint8_t)((marks[position] & ~(unsigned)BLWI_MARK_NEW_RUN) | new_run);
        }
        const uint32_t end = blwi_driver_next_marked(driver, position + 1);
        if (kept != position) {
            move_down(driver, position, end, kept);
        }
        kept += end - position;
        position = end;
        passed_marks = 0;
    }
    driver->used = kept;
    driver->run_end = 0;
    driver->hole_steps = 0;
}

blw_result blwi_driver_check_usable(const blw_driver* driver, blw_error* error) {
    BLWI_REQUIRE(driver != NULL, error, "driver is NULL");
    return driver->disposed ? BLWI_FAIL(error, BLW_ERROR_STATE, "the driver is disposed") : BLW_OK;
}

blw_result blwi_driver_check_room(const blw_driver* driver, blw_error* error) {
    BLWI_TRY(blwi_driver_check_usable(driver, error));
    if (driver->tracked == driver->desc.capacity) {
        return BLWI_FAIL(error, BLW_ERROR_FULL, "the driver is full: its capacity is %u players",
                         (unsigned)driver->desc.capacity);
    }
    return BLW_OK;
}

static blw_result track(blw_driver* driver, blw_player player, blw_error* error) {
    BLWI_TRY(blwi_driver_check_usable(driver, error));
    BLWI_REQUIRE(player.type != NULL, error, "player.type is NULL");
    BLWI_REQUIRE(player.type->advance != NULL, error, "player.type->advance is NULL");
    const uint32_t hash = player_hash(player);
    const uint32_t hole = find_position(driver, player, hash);
    if (hole != BLW_NONE && blwi_driver_is_tracked_at(driver, hole)) {
        return BLW_OK;
    }
    BLWI_TRY(blwi_driver_check_room(driver, error));

    unsigned spent = 0;
    uint32_t entry = BLW_NONE;
    if (hole != BLW_NONE) {
        entry = driver->entries[hole];
        spent = driver->marks[hole] & BLWI_MARK_SPENT;
        driver->marks[hole] &= (uint8_t)~BLWI_MARK_SPENT;
        driver->entries[hole] = BLW_NONE;
    }
    if (driver->used == driver->room) {
        blwi_driver_compact(driver);
    }
    BLWI_ASSERT(driver->used < driver->room);
    entry = entry != BLW_NONE ? entry : take_entry(driver, player, hash);
    const uint32_t position = driver->used++;
    driver->ids[position] = player.id;
    note_change(driver, player.id);
    driver->entries[position] = entry;
    driver->marks[position] = (uint8_t)(spent | (continues_run(driver, position, player) ? 0U : BLWI_MARK_NEW_RUN));
    driver->positions[entry] = position;
    driver->is_tracked[entry] = true;
    driver->tracked++;
    return BLW_OK;
}

void blwi_driver_prefetch(const blw_driver* driver, blw_player player) {
    blwi_prefetch_bucket(&driver->index, player_hash(player));
    if (driver->free_count >= 2) {
        const uint32_t* next = driver->free_entries + driver->free_count - 2;
        blwi_prefetch_bucket(&driver->index, driver->hashes[next[1]]);
        BLWI_PREFETCH(driver->players[next[0]]);
        BLWI_PREFETCH(driver->positions[next[0]]);
        BLWI_PREFETCH(driver->hashes[next[0]]);
        BLWI_PREFETCH(driver->index.links[next[0]]);
    }
}

blw_player blw_driver_track(blw_driver* driver, blw_player player, blw_error* error) {
    return track(driver, player, error) == BLW_OK ? player : (blw_player){0};
}

bool blwi_driver_untrack_at(blw_driver* driver, uint32_t position) {
    if (!blwi_driver_is_tracked_at(driver, position)) {
        return false;
    }
    BLWI_ASSERT(driver->tracked > 0);
    driver->marks[position] |= BLWI_MARK_HOLE;
    driver->is_tracked[driver->entries[position]] = false;
    driver->tracked--;
    if (position < driver->cursor) {
        driver->marks[position] |= BLWI_MARK_SPENT;
        driver->has_spent = true;
    } else if (position < driver->run_end) {
        driver->run_end = position;
    }
    return true;
}

bool blw_driver_untrack(blw_driver* driver, blw_player player) {
    const uint32_t position = find_position(driver, player, player_hash(player));
    return position != BLW_NONE && blwi_driver_untrack_at(driver, position);
}

void blw_driver_clear(blw_driver* driver) {
    for (uint32_t position = 0; position < driver->used; position++) {
        blwi_driver_untrack_at(driver, position);
    }
    blwi_driver_compact(driver);
}

bool blw_driver_is_tracking(const blw_driver* driver, blw_player player) {
    const uint32_t entry = find_entry(driver, player, player_hash(player));
    return entry != BLW_NONE && driver->is_tracked[entry];
}

size_t blw_driver_count(const blw_driver* driver) {
    return driver->tracked;
}

size_t blw_driver_list(const blw_driver* driver, blw_player* players, size_t capacity) {
    size_t count = 0;
    for (uint32_t position = 0; position < driver->used && players != NULL && count < capacity; position++) {
        if (blwi_driver_is_tracked_at(driver, position)) {
            players[count++] = blwi_driver_player_at(driver, position);
        }
    }
    return count;
}
