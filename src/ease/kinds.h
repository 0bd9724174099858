/* What each kind of easing refers to. Its other pointers mean nothing. */
#ifndef BLWI_EASE_KINDS_H
#define BLWI_EASE_KINDS_H

#include "billow/ease.h"

/* `first`, and then `second`. */
static inline int blwi_easing_part_count(blw_easing_kind kind) {
    if (kind == BLW_EASING_SPLIT || kind == BLW_EASING_CHAIN) {
        return 2;
    }
    return kind == BLW_EASING_INTERVAL || kind == BLW_EASING_FLIPPED ? 1 : 0;
}

static inline bool blwi_easing_has_points(blw_easing_kind kind) {
    return kind == BLW_EASING_POLYLINE || kind == BLW_EASING_CATMULL_ROM;
}

#endif
