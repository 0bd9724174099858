#include "core/ticks.h"

enum {
    TICKS_PER_MILLISECOND = BLW_TICKS_PER_SECOND / 1000,
    TICKS_PER_MICROSECOND = BLW_TICKS_PER_SECOND / 1000000
};

blw_time blw_seconds(double seconds) {
    return blwi_ticks_round(seconds * (double)BLW_TICKS_PER_SECOND);
}

blw_time blw_milliseconds(double milliseconds) {
    return blwi_ticks_round(milliseconds * TICKS_PER_MILLISECOND);
}

blw_time blw_microseconds(int64_t microseconds) {
    if (microseconds > INT64_MAX / TICKS_PER_MICROSECOND) {
        return INT64_MAX;
    }
    return microseconds < INT64_MIN / TICKS_PER_MICROSECOND ? INT64_MIN : microseconds * TICKS_PER_MICROSECOND;
}

blw_time blw_frames(int64_t count, double rate) {
    return blwi_ticks_round((double)count * ((double)BLW_TICKS_PER_SECOND / rate));
}

double blw_to_seconds(blw_time time) {
    return (double)time / (double)BLW_TICKS_PER_SECOND;
}
