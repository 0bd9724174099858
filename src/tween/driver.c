#include "tween/driver.h"

#include "core/assert.h"
#include "core/capacity.h"
#include "core/error.h"

enum {
    DEFAULT_ORDER = 300,
    MIN_NEWCOMERS = 256,
    ENTRIES_PER_HOLE = 4 /* A step compacts the list when holes are denser than this. */
};

static uint32_t newcomer_limit(uint32_t capacity) {
    return capacity > MIN_NEWCOMERS ? capacity : MIN_NEWCOMERS;
}

blw_driver_desc blw_driver_defaults(void) {
    return (blw_driver_desc){.capacity = BLWI_DEFAULT_CAPACITY, .order = DEFAULT_ORDER};
}

blw_result blw_driver_create(const blw_context* context, const blw_driver_desc* desc, blw_driver** driver,
                             blw_error* error) {
    BLWI_REQUIRE(driver != NULL, error, "driver is NULL");
    *driver = NULL;
    blw_context resolved;
    BLWI_TRY(blwi_context_resolve(context, &resolved, error));
    blw_driver_desc options = desc != NULL ? *desc : blw_driver_defaults();
    options.capacity = options.capacity > 0 ? options.capacity : BLWI_DEFAULT_CAPACITY;
    BLWI_REQUIRE(options.capacity <= BLWI_MAX_CAPACITY, error, "desc.capacity must be at most 2^24");

    blw_driver* made = blwi_allocate(&resolved, 1, sizeof *made);
    if (made == NULL) {
        return BLWI_FAIL_MEMORY(error, "a driver");
    }
    made->context = resolved;
    made->desc = options;
    /* A full list, and a hole for every player that one step can advance. */
    made->room = 2 * options.capacity + newcomer_limit(options.capacity);
    made->entries = blwi_allocate(&resolved, made->room, sizeof *made->entries);
    if (made->entries == NULL || !blwi_glide_lanes_create(&resolved, &made->lanes, made->room) ||
        !blwi_index_create(&resolved, &made->index, made->room, options.capacity)) {
        blw_driver_destroy(made);
        return BLWI_FAIL_MEMORY(error, "a driver's list");
    }
    *driver = made;
    return BLW_OK;
}

void blw_driver_destroy(blw_driver* driver) {
    if (driver != NULL) {
        blw_driver_clear(driver);
        blwi_glide_lanes_free(&driver->context, &driver->lanes);
        blwi_index_free(&driver->context, &driver->index);
        blwi_release(&driver->context, driver->entries);
        blwi_release(&driver->context, driver);
    }
}

static uint32_t player_hash(blw_player player) {
    return blwi_index_hash(player.id, (uintptr_t)player.object ^ (uint64_t)(uintptr_t)player.type << 16);
}

static bool same_player(blw_player a, blw_player b) {
    return a.id == b.id && a.object == b.object && a.type == b.type;
}

/* The player's entry or its latest hole. NULL if it has neither. */
static blwi_driver_entry* find_entry(const blw_driver* driver, blw_player player) {
    const blwi_index* index = &driver->index;
    for (uint32_t i = blwi_index_first(index, player_hash(player)); i != BLW_NONE; i = blwi_index_next(index, i)) {
        if (same_player(driver->entries[i].player, player)) {
            return &driver->entries[i];
        }
    }
    return NULL;
}

static bool is_spent_hole(const blw_driver* driver, const blwi_driver_entry* entry) {
    return driver->stepping && entry->state == BLWI_ENTRY_HOLE && entry->spent_in == driver->step_number;
}

static void append(blw_driver* driver, blwi_driver_entry entry) {
    BLWI_ASSERT(driver->used < driver->room);
    blwi_index_insert(&driver->index, player_hash(entry.player), driver->used);
    driver->entries[driver->used++] = entry;
}

static void compact(blw_driver* driver) {
    const uint32_t used = driver->used;
    const uint32_t cursor = driver->cursor;
    for (uint32_t i = 0; i < used; i++) {
        blwi_index_forget(&driver->index, player_hash(driver->entries[i].player));
    }
    driver->used = 0;
    for (uint32_t i = 0; i < used; i++) {
        if (blwi_entry_is_tracked(&driver->entries[i]) || is_spent_hole(driver, &driver->entries[i])) {
            blwi_glide_move(driver, i, driver->used);
            append(driver, driver->entries[i]);
        } else if (i < cursor) {
            driver->cursor--;
        }
    }
}

static blw_result check_usable(const blw_driver* driver, blw_error* error) {
    BLWI_REQUIRE(driver != NULL, error, "driver is NULL");
    return driver->disposed ? BLWI_FAIL(error, BLW_ERROR_STATE, "the driver is disposed") : BLW_OK;
}

blw_result blwi_driver_check_room(const blw_driver* driver, blw_error* error) {
    BLWI_TRY(check_usable(driver, error));
    if (driver->tracked == driver->desc.capacity) {
        return BLWI_FAIL(error, BLW_ERROR_FULL, "the driver is full: its capacity is %u players",
                         (unsigned)driver->desc.capacity);
    }
    return BLW_OK;
}

static blw_result track(blw_driver* driver, blw_player player, blw_error* error) {
    BLWI_TRY(check_usable(driver, error));
    BLWI_REQUIRE(player.type != NULL, error, "player.type is NULL");
    BLWI_REQUIRE(player.type->advance != NULL, error, "player.type->advance is NULL");
    blwi_driver_entry* earlier = find_entry(driver, player);
    if (earlier != NULL && blwi_entry_is_tracked(earlier)) {
        return BLW_OK;
    }
    BLWI_TRY(blwi_driver_check_room(driver, error));

    const bool spent = earlier != NULL && is_spent_hole(driver, earlier);
    if (earlier != NULL) {
        blwi_index_remove(&driver->index, player_hash(player), (uint32_t)(earlier - driver->entries));
        earlier->state = BLWI_ENTRY_REPLACED;
    }
    if (driver->used == driver->room) {
        compact(driver);
    }
    append(driver, (blwi_driver_entry){.player = player, .state = spent ? BLWI_ENTRY_SPENT : BLWI_ENTRY_READY});
    driver->tracked++;
    return BLW_OK;
}

blw_player blw_driver_track(blw_driver* driver, blw_player player, blw_error* error) {
    return track(driver, player, error) == BLW_OK ? player : (blw_player){0};
}

static bool untrack_entry(blw_driver* driver, blwi_driver_entry* entry) {
    if (entry == NULL || !blwi_entry_is_tracked(entry)) {
        return false;
    }
    const uint32_t position = (uint32_t)(entry - driver->entries);
    const bool spent = entry->state == BLWI_ENTRY_SPENT || position < driver->cursor;
    blwi_glide_leave(driver, position);
    entry->spent_in = spent ? driver->step_number : 0;
    entry->state = BLWI_ENTRY_HOLE;
    BLWI_ASSERT(driver->tracked > 0);
    driver->tracked--;
    return true;
}

bool blw_driver_untrack(blw_driver* driver, blw_player player) {
    return untrack_entry(driver, find_entry(driver, player));
}

void blw_driver_clear(blw_driver* driver) {
    for (uint32_t i = 0; i < driver->used; i++) {
        untrack_entry(driver, &driver->entries[i]);
    }
    compact(driver);
}

void blw_driver_dispose(blw_driver* driver) {
    blw_driver_clear(driver);
    driver->disposed = true;
}

/* Takes the entry at the cursor, and gives how many players that advanced. */
static uint32_t advance_next(blw_driver* driver, blw_time step) {
    blwi_driver_entry* entry = &driver->entries[driver->cursor++];
    if (entry->state != BLWI_ENTRY_READY) {
        if (entry->state == BLWI_ENTRY_SPENT) {
            entry->state = BLWI_ENTRY_READY;
        }
        return 0;
    }
    const blw_player player = entry->player;
    const blw_player_state state = player.type->advance(player, step);
    if (state == BLW_PLAYER_RUNNING) {
        /* The advance may have moved the entry, or dropped it. */
        entry = &driver->entries[driver->cursor > 0 ? driver->cursor - 1 : 0];
        if (driver->cursor > 0 && entry->state == BLWI_ENTRY_READY && same_player(entry->player, player)) {
            blwi_glide_take_off(driver, driver->cursor - 1);
        }
    } else if (state != BLW_PLAYER_IDLE && state != BLW_PLAYER_PAUSED) {
        blw_driver_untrack(driver, player);
    }
    return 1;
}

static void advance_all(blw_driver* driver, blw_time step) {
    uint32_t allowed = driver->tracked + newcomer_limit(driver->desc.capacity);
    while (driver->cursor < driver->used && allowed > 0) {
        const uint32_t waiting = driver->used - driver->cursor;
        const uint32_t glided = blwi_glide_run(driver, driver->cursor, waiting < allowed ? waiting : allowed, step);
        driver->cursor += glided;
        allowed -= glided;
        if (driver->cursor < driver->used && allowed > 0) {
            allowed -= advance_next(driver, step);
        }
    }
    for (uint32_t i = driver->cursor; i < driver->used; i++) {
        if (driver->entries[i].state == BLWI_ENTRY_SPENT) {
            driver->entries[i].state = BLWI_ENTRY_READY;
        }
    }
}

blw_result blw_driver_step(blw_driver* driver, blw_time step, blw_error* error) {
    BLWI_TRY(check_usable(driver, error));
    if (driver->stepping) {
        return BLWI_FAIL(error, BLW_ERROR_STATE, "the driver cannot be stepped inside its own step");
    }
    BLWI_REQUIRE(step >= 0, error, "step is negative");

    BLWI_ASSERT(driver->cursor == 0 && driver->tracked <= driver->used);
    driver->stepping = true;
    driver->step_number++;
    advance_all(driver, step);
    driver->stepping = false;
    driver->cursor = 0;

    /* Step numbers are about to repeat when the last is reached, so no hole may outlast it. */
    const bool last_number = driver->step_number == UINT32_MAX;
    if (last_number || (driver->used - driver->tracked) * ENTRIES_PER_HOLE > driver->used) {
        compact(driver);
        driver->step_number = 0;
    }
    return BLW_OK;
}

bool blw_driver_is_disposed(const blw_driver* driver) {
    return driver->disposed;
}

bool blw_driver_is_tracking(const blw_driver* driver, blw_player player) {
    const blwi_driver_entry* entry = find_entry(driver, player);
    return entry != NULL && blwi_entry_is_tracked(entry);
}

size_t blw_driver_count(const blw_driver* driver) {
    return driver->tracked;
}

int32_t blw_driver_order(const blw_driver* driver) {
    return driver->desc.order;
}

size_t blw_driver_list(const blw_driver* driver, blw_player* players, size_t capacity) {
    size_t count = 0;
    for (uint32_t i = 0; i < driver->used && players != NULL && count < capacity; i++) {
        if (blwi_entry_is_tracked(&driver->entries[i])) {
            players[count++] = driver->entries[i].player;
        }
    }
    return count;
}
