#include "timeline/course.h"

#include "core/ticks.h"

blw_time blwi_course_end(blwi_course course) {
    const uint32_t passes = blwi_course_passes(course);
    const blw_time duration = blwi_course_duration(course);
    if (passes <= 1) {
        return passes == 1 ? duration : INT64_MAX;
    }
    return duration > INT64_MAX / passes ? INT64_MAX : duration * passes;
}

blwi_place blwi_course_place(blwi_course course, blw_time position) {
    const blw_time duration = blwi_course_duration(course);
    const uint32_t passes = blwi_course_passes(course);
    blwi_place place = {0};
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
    place.backwards = course.reverse != (course.wrap == BLW_PING_PONG && place.pass % 2 != 0);
    place.time = place.backwards ? duration - place.into : place.into;
    if (duration != course.length) {
        place.time = blwi_ticks_round((double)place.time * (double)course.length / (double)duration);
    }
    return place;
}
