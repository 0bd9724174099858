#include "timeline/events.h"

#include "core/error.h"

blw_result blwi_event_list_open(blw_event_list* list, blw_error* error) {
    BLWI_REQUIRE(list != NULL, error, "the event list is NULL");
    BLWI_REQUIRE(list->events != NULL || list->capacity == 0, error, "list.events is NULL, and its capacity is not 0");
    list->count = 0;
    list->dropped = 0;
    return BLW_OK;
}

blw_result blwi_batch_events(const blwi_clip_set* clips, blwi_clip_marks marks, const blw_batch* batch, blw_time since,
                             blw_event_list* list, blw_error* error) {
    BLWI_TRY(blwi_batch_check(batch, clips->count, error));
    BLWI_REQUIRE(batch->samples == NULL, error, "batch.samples do not say how time moved, so they cross no events");
    BLWI_REQUIRE(since <= batch->now, error, "since is after batch.now; to go backwards, use a negative speed");
    BLWI_TRY(blwi_event_list_open(list, error));
    for (size_t entity = batch->first; entity < batch->first + batch->count; entity++) {
        const blwi_entity_play play = blwi_batch_entity(clips, batch, entity, since);
        const size_t count = play.clip < clips->count ? marks.firsts[play.clip + 1] - marks.firsts[play.clip] : 0;
        if (count > 0) {
            const blwi_mark* first = marks.marks + marks.firsts[play.clip];
            blwi_crossings_list(blwi_crossings_between(play.course, first, count, play.earlier, play.position), entity,
                                play.clip, list);
        }
    }
    return BLW_OK;
}
