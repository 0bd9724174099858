#include "clip/crossing.h"

#include "core/assert.h"
#include "core/ticks.h"

/* The first crossing at or after a position: a pass, and an index among its events in the order of travel. */
typedef struct cursor {
    int64_t pass;
    size_t index;
} cursor;

typedef struct played_clip {
    blwi_wrap_rule rule;
    const blwi_clip_event* events;
    size_t count;
} played_clip;

static bool runs_backwards(blwi_wrap_rule rule, int64_t pass) {
    return rule.reverse != (rule.wrap == BLW_PING_PONG && pass % 2 != 0);
}

/* How many events lie less than `distance` along a pass. */
static size_t events_before(const played_clip* clip, bool backwards, blw_time distance) {
    const blw_time bound = backwards ? clip->rule.length - distance + 1 : distance;
    size_t low = 0;
    for (size_t high = clip->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (clip->events[middle].time < bound) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return backwards ? clip->count - low : low;
}

static cursor cursor_at(const played_clip* clip, blw_time position) {
    const blwi_wrap_rule rule = clip->rule;
    const bool alternates = rule.wrap == BLW_PING_PONG;
    const blwi_wrapped place = blwi_wrap_position(rule, position);
    if (place.into == blwi_wrap_duration(rule)) {
        return (cursor){place.pass + 1, alternates ? events_before(clip, !place.backwards, 1) : 0};
    }
    if (place.into > 0) {
        const blw_time distance = place.backwards ? rule.length - place.time : place.time;
        return (cursor){place.pass, events_before(clip, place.backwards, distance > 0 ? distance : 1)};
    }
    if (alternates || place.pass == 0 || place.pass == INT64_MIN) {
        return (cursor){place.pass, 0};
    }
    return (cursor){place.pass - 1, events_before(clip, place.backwards, rule.length)};
}

static uint64_t add_saturating(uint64_t a, uint64_t b) {
    return a > UINT64_MAX - b ? UINT64_MAX : a + b;
}

static uint64_t multiply_saturating(uint64_t a, uint64_t b) {
    return a > 1 && b > UINT64_MAX / a ? UINT64_MAX : a * b;
}

static uint64_t crossings_from(const blwi_crossings* crossings, cursor first, cursor last) {
    BLWI_ASSERT(first.pass <= last.pass);
    const uint64_t passes = (uint64_t)last.pass - (uint64_t)first.pass;
    uint64_t total = multiply_saturating(passes / 2, (uint64_t)crossings->pass_sizes[0] + crossings->pass_sizes[1]);
    total = add_saturating(total, passes % 2 * crossings->pass_sizes[crossings->backwards]);
    total = add_saturating(total, last.index);
    return total == UINT64_MAX ? total : total - first.index;
}

/* Playing backwards is playing the mirrored rule forwards. */
static void mirror(blwi_wrap_rule* rule, blw_time* from, blw_time* to) {
    const uint32_t passes = blwi_wrap_passes(*rule);
    const blw_time pivot = passes > 0 && rule->length > 0 ? blwi_wrap_end(*rule) : 0;
    rule->reverse = rule->reverse != (rule->wrap != BLW_PING_PONG || passes % 2 != 0);
    *from = blwi_ticks_subtract(pivot, *from);
    *to = blwi_ticks_subtract(pivot, *to);
}

blwi_crossings blwi_crossings_between(blwi_wrap_rule rule, const blwi_clip_event* events, size_t event_count,
                                      blw_time from, blw_time to) {
    blwi_crossings crossings = {.events = events, .event_count = event_count, .pass_sizes = {event_count, event_count}};
    if (event_count == 0 || from == to) {
        return crossings;
    }
    if (to < from) {
        mirror(&rule, &from, &to);
    }
    BLWI_ASSERT(events[0].time >= 0 && events[event_count - 1].time <= rule.length);
    if (rule.length == 0) {
        crossings.remaining = from <= 0 && to > 0 ? event_count : 0;
        return crossings;
    }
    const played_clip clip = {rule, events, event_count};
    crossings.alternates = rule.wrap == BLW_PING_PONG;
    if (crossings.alternates) {
        crossings.pass_sizes[0] = events_before(&clip, false, rule.length);
        crossings.pass_sizes[1] = events_before(&clip, true, rule.length);
    }
    const cursor first = cursor_at(&clip, from);
    crossings.index = first.index;
    crossings.backwards = runs_backwards(rule, first.pass);
    crossings.remaining = crossings_from(&crossings, first, cursor_at(&clip, to));
    return crossings;
}

const blwi_clip_event* blwi_crossings_next(blwi_crossings* crossings) {
    if (crossings->remaining == 0) {
        return NULL;
    }
    crossings->remaining -= crossings->remaining != UINT64_MAX;
    BLWI_ASSERT(crossings->pass_sizes[0] > 0 || crossings->pass_sizes[1] > 0);
    while (crossings->index >= crossings->pass_sizes[crossings->backwards]) {
        crossings->index = 0;
        crossings->backwards = crossings->backwards != crossings->alternates;
    }
    const size_t index = crossings->index++;
    return &crossings->events[crossings->backwards ? crossings->event_count - 1 - index : index];
}

void blwi_crossings_list(blwi_crossings crossings, size_t entity, blw_clip clip, blw_event_list* list) {
    BLWI_ASSERT(list->count <= list->capacity);
    while (list->count < list->capacity) {
        const blwi_clip_event* event = blwi_crossings_next(&crossings);
        if (event == NULL) {
            break;
        }
        list->events[list->count++] = (blw_event){entity, clip, event->id, event->time};
    }
    list->dropped = add_saturating(list->dropped, crossings.remaining);
}
