#include "clip/wrap.h"

#include "core/assert.h"
#include "core/ticks.h"

blw_time blwi_wrap_end(blwi_wrap_rule rule) {
    const uint32_t passes = blwi_wrap_passes(rule);
    const blw_time duration = blwi_wrap_duration(rule);
    if (passes <= 1) {
        return passes == 1 ? duration : INT64_MAX;
    }
    return duration > INT64_MAX / passes ? INT64_MAX : duration * passes;
}

blwi_wrapped blwi_wrap_position(blwi_wrap_rule rule, blw_time position) {
    BLWI_ASSERT(rule.length >= 0 && rule.duration >= 0);
    const blw_time duration = blwi_wrap_duration(rule);
    const uint32_t passes = blwi_wrap_passes(rule);
    blwi_wrapped place = {0};
    if (duration == 0 || (passes > 0 && position <= 0)) {
        place.pass = 0;
    } else if (position >= 0 && position < duration) {
        place.into = position;
    } else {
        const blw_time rest = position % duration;
        place.pass = position / duration - (rest < 0);
        place.into = rest < 0 ? rest + duration : rest;
    }
    if (passes > 0 && place.pass >= passes) {
        place.pass = passes - 1;
        place.into = duration;
    }
    place.backwards = rule.reverse != (rule.wrap == BLW_PING_PONG && place.pass % 2 != 0);
    place.time = place.backwards ? duration - place.into : place.into;
    if (duration != rule.length) {
        place.time = blwi_ticks_round((double)place.time * (double)rule.length / (double)duration);
    }
    BLWI_ASSERT(place.into >= 0 && place.into <= duration);
    return place;
}
