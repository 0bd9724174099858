/* Arithmetic on times that cannot overflow. */
#ifndef BLWI_CORE_TICKS_H
#define BLWI_CORE_TICKS_H

#include "billow/time.h"

static inline blw_time blwi_ticks_add(blw_time a, blw_time b) {
    if (b > 0) {
        return a > INT64_MAX - b ? INT64_MAX : a + b;
    }
    return a < INT64_MIN - b ? INT64_MIN : a + b;
}

static inline blw_time blwi_ticks_subtract(blw_time a, blw_time b) {
    if (b < 0) {
        return a > INT64_MAX + b ? INT64_MAX : a - b;
    }
    return a < INT64_MIN + b ? INT64_MIN : a - b;
}

/* To the nearest tick, ties to even, as the kernels round. Saturates, and NaN gives 0. */
static inline blw_time blwi_ticks_round(double ticks) {
    if (ticks > -0x1p52 && ticks < 0x1p52) {
        const double no_fraction = ticks < 0 ? -0x1p52 : 0x1p52;
        return (blw_time)((ticks + no_fraction) - no_fraction);
    }
    if (ticks > -0x1p63 && ticks < 0x1p63) {
        return (blw_time)ticks;
    }
    if (ticks > 0) {
        return INT64_MAX;
    }
    return ticks < 0 ? INT64_MIN : 0;
}

/* Speed 1 stays in integers. */
static inline blw_time blwi_ticks_scale(blw_time time, double speed) {
    return speed == 1.0 ? time : blwi_ticks_round((double)time * speed);
}

#endif
