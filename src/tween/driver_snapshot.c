/* A driver's snapshot is its players in order, each followed by the state that its type saves. */
#include "core/error.h"
#include "core/snapshot.h"
#include "tween/driver.h"

static bool saves_itself(const blw_player_type* type) {
    return type != NULL && type->snapshot_size != NULL && type->save != NULL && type->restore != NULL;
}

static void walk_player(blwi_snapshot* snapshot, blw_player* player) {
    BLWI_SNAPSHOT_VALUE(snapshot, *player);
    if (!saves_itself(player->type)) {
        return;
    }
    size_t size = snapshot->restoring == NULL ? player->type->snapshot_size(*player) : 0;
    BLWI_SNAPSHOT_VALUE(snapshot, size);
    if (snapshot->saving != NULL) {
        player->type->save(*player, snapshot->saving + snapshot->used, size);
    } else if (snapshot->restoring != NULL) {
        player->type->restore(*player, snapshot->restoring + snapshot->used, size);
    }
    snapshot->used += size;
}

static void walk(blwi_snapshot* snapshot, void* object) {
    blw_driver* driver = object;
    uint32_t count = driver->tracked;
    BLWI_SNAPSHOT_VALUE(snapshot, count);
    if (snapshot->restoring == NULL) {
        for (uint32_t i = 0; i < driver->used; i++) {
            if (blwi_driver_is_tracked_at(driver, i)) {
                walk_player(snapshot, &driver->players[driver->entries[i]]);
            }
        }
        return;
    }
    blw_driver_clear(driver);
    for (uint32_t i = 0; i < count; i++) {
        blw_player player = {0};
        walk_player(snapshot, &player);
        blw_driver_track(driver, player, NULL);
    }
}

static blwi_snapshot_subject subject_of(const blw_driver* driver) {
    const uint64_t layout[] = {(uintptr_t)driver, driver->desc.capacity};
    return (blwi_snapshot_subject){"driver", blw_hash(0, layout, sizeof layout), walk, driver};
}

blw_result blwi_driver_check_idle(const blw_driver* driver, blw_error* error) {
    BLWI_REQUIRE(driver != NULL, error, "driver is NULL");
    if (driver->disposed || driver->stepping) {
        return BLWI_FAIL(error, BLW_ERROR_STATE, "the driver cannot be saved or restored %s",
                         driver->disposed ? "once it is disposed" : "during its step");
    }
    return BLW_OK;
}

size_t blw_driver_snapshot_size(const blw_driver* driver) {
    return blwi_snapshot_size(subject_of(driver));
}

blw_result blw_driver_save(const blw_driver* driver, void* buffer, size_t size, blw_error* error) {
    BLWI_TRY(blwi_driver_check_idle(driver, error));
    size_t listed = 0;
    for (uint32_t i = 0; i < driver->used; i++) {
        if (!blwi_driver_is_tracked_at(driver, i)) {
            continue;
        }
        if (!saves_itself(blwi_driver_player_at(driver, i).type)) {
            return BLWI_FAIL(error, BLW_ERROR_STATE,
                             "player %zu cannot be saved: its type lacks snapshot_size, save or restore", listed);
        }
        listed++;
    }
    return blwi_snapshot_save(subject_of(driver), buffer, size, error);
}

blw_result blw_driver_restore(blw_driver* driver, const void* buffer, size_t size, blw_error* error) {
    BLWI_TRY(blwi_driver_check_idle(driver, error));
    return blwi_snapshot_restore(subject_of(driver), buffer, size, error);
}

uint64_t blw_driver_hash(const blw_driver* driver) {
    const uint32_t summary[] = {driver->tracked, driver->disposed};
    uint64_t hash = blw_hash(0, summary, sizeof summary);
    for (uint32_t i = 0; i < driver->used; i++) {
        if (blwi_driver_is_tracked_at(driver, i)) {
            const blw_player player = blwi_driver_player_at(driver, i);
            const uint64_t words[] = {player.id, player.type->hash != NULL ? player.type->hash(player) : 0};
            hash = blw_hash(hash, words, sizeof words);
        }
    }
    return hash;
}
