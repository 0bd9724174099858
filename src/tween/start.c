/* The one call that needs both a pool and a driver. */
#include "core/error.h"
#include "tween/driver.h"

blw_result blw_tween_start(blw_tween_pool* pool, blw_driver* driver, const blw_tween_desc* desc, blw_tween* tween,
                           blw_error* error) {
    blw_tween unwanted;
    blw_tween* made = tween != NULL ? tween : &unwanted;
    *made = (blw_tween){0};
    BLWI_REQUIRE(tween != NULL || desc == NULL || desc->auto_release, error,
                 "tween is NULL and desc.auto_release is not set, so nothing could release the tween");
    BLWI_TRY(blwi_driver_check_room(driver, error));
    BLWI_TRY(blw_tween_create(pool, desc, made, error));
    blw_driver_track(driver, blw_tween_player(pool, *made), error);
    return blw_tween_play(pool, *made, error);
}
