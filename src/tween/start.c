/* The calls that set a tween running and track it. */
#include "core/error.h"
#include "tween/driver.h"
#include "tween/pool.h"

blw_result blw_tween_start(blw_tween_pool* pool, blw_driver* driver, const blw_tween_desc* desc, blw_tween* tween,
                           blw_error* error) {
    blw_tween unwanted;
    blw_tween* made = tween != NULL ? tween : &unwanted;
    *made = (blw_tween){0};
    BLWI_REQUIRE(tween != NULL || desc == NULL || desc->auto_release, error,
                 "tween is NULL and desc.auto_release is not set, so nothing could release the tween");
    BLWI_TRY(blwi_driver_check_room(driver, error));
    BLWI_TRY(blw_tween_create(pool, desc, made, error));
    const blw_player player = blw_tween_player(pool, *made);
    blwi_driver_prefetch(driver, player);
    BLWI_TRY(blw_tween_play(pool, *made, error));
    blw_driver_track(driver, player, error);
    return BLW_OK;
}

blw_result blwi_tween_check_driver(blw_tween_pool* pool, const blw_driver* driver, blw_tween tween, blw_error* error) {
    const bool needs_room = driver != NULL && !blw_driver_is_tracking(driver, blw_tween_player(pool, tween));
    return needs_room ? blwi_driver_check_room(driver, error) : BLW_OK;
}

blw_result blw_tween_set_reversed(blw_tween_pool* pool, blw_driver* driver, blw_tween tween, bool reversed,
                                  blw_error* error) {
    uint32_t root;
    BLWI_TRY(blwi_tween_find_playable(pool, tween, &root, error));
    blwi_tween* record = &pool->tweens[root];
    BLWI_REQUIRE(!reversed || record->motion != BLWI_MOTION_SPRING, error,
                 "tween is a spring, which cannot run backwards: retarget it to its start");
    const blw_time time = blwi_tween_time(pool, root);
    if (record->state == BLW_PLAYER_IDLE ? reversed && time == 0 : reversed == record->reversed) {
        return BLW_OK;
    }
    const bool runs_again = !blwi_tween_is_under_way(record);
    if (runs_again) {
        BLWI_TRY(blwi_tween_check_driver(pool, driver, tween, error));
    }
    blwi_tween_jump(pool, root, time, time > 0 ? time : -1);
    record->reversed = reversed;
    blwi_rows_invalidate(pool, root, 0, record->row_count);
    if (!runs_again) {
        blwi_root_follow_speed(pool, root);
        blwi_tween_schedule(pool, root);
        return BLW_OK;
    }
    blwi_tween_run(pool, root);
    if (driver != NULL) {
        blw_driver_track(driver, blw_tween_player(pool, tween), error);
    }
    return BLW_OK;
}
