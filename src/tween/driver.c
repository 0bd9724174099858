/* A driver's life, and its step. */
#include "tween/driver.h"

#include "core/assert.h"
#include "core/capacity.h"
#include "core/error.h"

#include <string.h>

enum {
    DEFAULT_ORDER = 300,
    MIN_NEWCOMERS = 256,
    HOLE_COST = 512 /* A hole costs a step about as much as moving this many positions does. */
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
    if (!blwi_driver_list_create(made)) {
        blw_driver_destroy(made);
        return BLWI_FAIL_MEMORY(error, "a driver's list");
    }
    *driver = made;
    return BLW_OK;
}

void blw_driver_destroy(blw_driver* driver) {
    if (driver != NULL && driver->stepping) {
        blw_driver_dispose(driver);
        driver->doomed = true;
    } else if (driver != NULL) {
        blwi_driver_list_free(driver);
        blwi_release(&driver->context, driver);
    }
}

void blw_driver_dispose(blw_driver* driver) {
    blw_driver_clear(driver);
    driver->disposed = true;
}

static void untrack_object(blw_driver* driver, const void* object) {
    for (uint32_t position = 0; position < driver->used; position++) {
        if (blwi_driver_is_tracked_at(driver, position) && blwi_driver_player_at(driver, position).object == object) {
            blwi_driver_untrack_at(driver, position);
        }
    }
}

/* The advance may move the player, or untrack it and track it again. */
static void advance_one(blw_driver* driver, blw_player player, blw_time step) {
    const uint32_t position = driver->cursor++;
    const blw_player_state state = player.type->advance(player, step);
    if (state == BLW_PLAYER_DESTROYED) {
        untrack_object(driver, player.object);
    } else if (state != BLW_PLAYER_RUNNING && state != BLW_PLAYER_IDLE && state != BLW_PLAYER_PAUSED) {
        const bool is_in_place = driver->cursor == position + 1 && blwi_driver_untrack_at(driver, position);
        if (!is_in_place) {
            blw_driver_untrack(driver, player);
        }
    }
}

/* Offers the players from the cursor on, and moves it past those that were advanced. Gives their number. */
static uint32_t advance_many(blw_driver* driver, blw_player player, uint32_t offered, blw_time step) {
    const uint32_t first = driver->cursor;
    const blw_player_run run = {player.object, driver->ids + first, offered, driver->revision, driver->ended + first};
    const size_t done = player.type->advance_many(&run, step);
    driver->cursor += done < offered ? (uint32_t)done : offered;
    const bool* end = driver->ended + driver->cursor;
    for (bool* next = run.ended; (next = memchr(next, true, (size_t)(end - next))) != NULL;) {
        blwi_driver_untrack_at(driver, (uint32_t)(next - driver->ended));
        *next++ = false;
    }
    return driver->cursor - first;
}

static void advance_all(blw_driver* driver, blw_time step) {
    uint32_t allowed = driver->tracked + newcomer_limit(driver->desc.capacity);
    blw_player player = {0};
    while (driver->cursor < driver->used && allowed > 0) {
        if (player.type == NULL || driver->cursor >= driver->run_end) {
            if (driver->marks[driver->cursor] > BLWI_MARK_NEW_RUN) {
                driver->cursor++;
                continue;
            }
            player = blwi_driver_player_at(driver, driver->cursor);
            driver->run_end = blwi_driver_next_marked(driver, driver->cursor + 1);
        }
        const uint32_t offered =
            driver->run_end - driver->cursor < allowed ? driver->run_end - driver->cursor : allowed;
        const uint32_t advanced = player.type->advance_many != NULL ? advance_many(driver, player, offered, step) : 0;
        allowed -= advanced;
        if (advanced < offered) {
            player.id = driver->ids[driver->cursor];
            advance_one(driver, player, step);
            allowed--;
        }
    }
}

static void end_step(blw_driver* driver) {
    driver->stepping = false;
    driver->cursor = 0;
    driver->run_end = 0;
    if (driver->has_spent) {
        uint8_t* marks = driver->marks;
        for (size_t position = 0, used = driver->used; position < used; position++) {
            marks[position] &= (uint8_t)~BLWI_MARK_SPENT;
        }
        driver->has_spent = false;
    }
    driver->hole_steps += driver->used - driver->tracked;
    if (driver->hole_steps > driver->used / HOLE_COST) {
        blwi_driver_compact(driver);
    }
}

blw_result blw_driver_step(blw_driver* driver, blw_time step, blw_error* error) {
    BLWI_TRY(blwi_driver_check_usable(driver, error));
    if (driver->stepping) {
        return BLWI_FAIL(error, BLW_ERROR_STATE, "the driver cannot be stepped inside its own step");
    }
    BLWI_REQUIRE(step >= 0, error, "step is negative");
    BLWI_ASSERT(driver->cursor == 0 && driver->tracked <= driver->used);
    driver->stepping = true;
    advance_all(driver, step);
    end_step(driver);
    if (driver->doomed) {
        blw_driver_destroy(driver);
    }
    return BLW_OK;
}

bool blw_driver_is_disposed(const blw_driver* driver) {
    return driver->disposed;
}

int32_t blw_driver_order(const blw_driver* driver) {
    return driver->desc.order;
}
