#include "clip/events.h"

#include "core/assert.h"
#include "core/error.h"

#include <math.h>

blw_result blwi_event_list_open(blw_event_list* list, blw_error* error) {
    BLWI_REQUIRE(list != NULL, error, "the event list is NULL");
    BLWI_REQUIRE(list->events != NULL || list->capacity == 0, error, "list.events is NULL, and its capacity is not 0");
    list->count = 0;
    list->dropped = 0;
    return BLW_OK;
}

blw_result blwi_event_query_open(const blw_batch* batch, blw_time since, blw_event_list* list, blw_error* error) {
    BLWI_REQUIRE(batch->samples == NULL, error, "batch.samples do not say how time moved, so they cross no events");
    BLWI_REQUIRE(since <= batch->now, error, "since is after batch.now; to go backwards, use a negative speed");
    return blwi_event_list_open(list, error);
}

/* More than a time of any size can lose in a double. */
enum {
    ROUNDING_TICKS = 4096
};

/* The way from a clip time to its nearest event, round the ends if that is shorter. */
static blw_time distance_to_an_event(const blwi_clip_event* events, size_t count, blw_time length, blw_time time) {
    BLWI_ASSERT(count > 0 && time >= 0 && time <= length);
    size_t last = 0;
    for (size_t left = count; left > 1; left -= left / 2) {
        last += events[last + left / 2].time <= time ? left / 2 : 0;
    }
    const size_t passed = last + (events[last].time <= time);
    const blw_time behind = time - events[passed > 0 ? passed - 1 : count - 1].time + (passed > 0 ? 0 : length);
    const blw_time ahead = events[passed < count ? passed : 0].time - time + (passed < count ? 0 : length);
    return behind < ahead ? behind : ahead;
}

/* At least how far an entity has come, in ticks of elapsed time. `interval` is at least now - since. */
static double distance_moved(const blwi_event_query* asked, double interval, size_t entity) {
    if (asked->batch->before == NULL) {
        return interval * fabs((double)blwi_batch_speed(asked->batch, entity)) + ROUNDING_TICKS;
    }
    const blwi_travel travel = blwi_batch_event_travel(asked->batch, entity, asked->since);
    return fabs((double)travel.position - (double)travel.earlier) + ROUNDING_TICKS;
}

/* In a frame most entities cross nothing. The vector wrap tells where each is now, and only those that could have come
 * there from an event take the exact iterator. */
size_t blwi_events_find_near(const blwi_event_query* asked, size_t first, size_t count, uint16_t* places) {
    const blw_batch* batch = asked->batch;
    const double interval = (double)batch->now - (double)asked->since + ROUNDING_TICKS;
    _Alignas(64) blw_sample samples[BLWI_BLOCK];
    blwi_playheads_pack(asked->clips, batch, first, count, samples);
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        const blw_clip clip = (blw_clip)(samples[i] >> BLWI_SAMPLE_TIME_BITS);
        const size_t event_count =
            samples[i] != BLW_NO_SAMPLE ? asked->table.firsts[clip + 1] - asked->table.firsts[clip] : 0;
        if (event_count == 0) {
            continue;
        }
        const blwi_clip_event* events = asked->table.events + asked->table.firsts[clip];
        const blw_time time = (blw_time)samples[i] & BLWI_CLIP_LENGTH_LIMIT;
        const double length = asked->clips->lengths[clip].length;
        const double moved = distance_moved(asked, interval, blwi_batch_index(batch, first + i));
        const double reach = batch->duration > 0 ? moved * length / (double)batch->duration + 1.0 : moved;
        if (!((double)distance_to_an_event(events, event_count, (blw_time)length, time) > reach)) {
            places[found++] = (uint16_t)i;
        }
    }
    return found;
}

blwi_crossings blwi_events_crossed(const blwi_event_query* asked, size_t entity, blw_clip* clip) {
    const blwi_entity_play play = blwi_batch_event_play(asked->clips, asked->batch, entity, asked->since);
    BLWI_ASSERT(play.clip < asked->clips->count);
    const size_t* first = asked->table.firsts + play.clip;
    *clip = play.clip;
    return blwi_crossings_between(play.rule, asked->table.events + first[0], first[1] - first[0], play.earlier,
                                  play.position);
}

blw_result blwi_batch_events(const blwi_clip_set* clips, blwi_event_table table, const blw_batch* batch, blw_time since,
                             blw_event_list* list, blw_error* error) {
    BLWI_TRY(blwi_batch_check(batch, clips->count, error));
    BLWI_TRY(blwi_event_query_open(batch, since, list, error));
    const blwi_event_query asked = {clips, table, batch, since};
    for (size_t done = 0; done < batch->count; done += BLWI_BLOCK) {
        const size_t first = batch->first + done;
        uint16_t places[BLWI_BLOCK];
        const size_t count = blwi_events_find_near(&asked, first, blwi_block_count(batch->count - done), places);
        for (size_t i = 0; i < count; i++) {
            const size_t entity = blwi_batch_index(batch, first + places[i]);
            blw_clip clip = 0;
            const blwi_crossings crossings = blwi_events_crossed(&asked, entity, &clip);
            blwi_crossings_list(crossings, entity, clip, list);
        }
    }
    return BLW_OK;
}
