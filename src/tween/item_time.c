/* Between the time of a root and the times of the items within it. */
#include "tween/pool.h"

blw_time blwi_tween_begin(const blw_tween_pool* pool, uint32_t slot) {
    const blwi_tween* tween = &pool->tweens[slot];
    blw_time time = tween->timing.delay;
    while (tween->parent != BLW_NONE) {
        const blwi_tween* parent = &pool->tweens[tween->parent];
        time = parent->timing.delay + tween->placed + blwi_timing_outward(&tween->timing, time);
        tween = parent;
    }
    return time;
}

blw_time blwi_tween_own_time(const blw_tween_pool* pool, uint32_t slot, blw_time root_time) {
    const blwi_tween* tween = &pool->tweens[slot];
    if (tween->parent == BLW_NONE) {
        return root_time;
    }
    const blwi_tween* parent = &pool->tweens[tween->parent];
    const blw_time outer = blwi_tween_own_time(pool, tween->parent, root_time);
    if (outer < parent->timing.delay) {
        return -1;
    }
    return blwi_timing_inward(&tween->timing, blwi_timing_place(&parent->timing, outer).time - tween->placed);
}
