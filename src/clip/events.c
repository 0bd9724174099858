#include "clip/events.h"

#include "core/assert.h"
#include "core/bits.h"
#include "core/error.h"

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

size_t blwi_marks_list(const blwi_marks* marks, size_t count, uint16_t* places) {
    size_t found = 0;
    for (size_t first = 0; first < count; first += BLWI_MARKS_A_WORD) {
        const uint64_t wanted = count - first < BLWI_MARKS_A_WORD ? (UINT64_C(1) << (count - first)) - 1 : UINT64_MAX;
        for (uint64_t bits = marks->words[first / BLWI_MARKS_A_WORD] & wanted; bits != 0; bits &= bits - 1) {
            places[found++] = (uint16_t)(first + blwi_lowest_bit(bits));
        }
    }
    return found;
}

/* For times that the kernel cannot take. */
static size_t list_all_with_events(const blwi_event_query* asked, size_t first, size_t count, uint16_t* places) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t entity = blwi_batch_index(asked->batch, first + i);
        const blw_clip clip = blwi_batch_entity(asked->clips, asked->batch, entity, asked->since).clip;
        places[found] = (uint16_t)i;
        found += asked->grid->rows[clip].first_cell != 0;
    }
    return found;
}

size_t blwi_events_find_near(const blwi_event_query* asked, size_t first, size_t count, uint16_t* places) {
    const blw_batch* batch = asked->batch;
    const blwi_event_grid* grid = asked->grid;
    if (grid->rows == NULL) {
        return 0;
    }
    if (!blwi_now_is_in_range(batch->now) || !blwi_now_is_in_range(asked->since)) {
        return list_all_with_events(asked, first, count, places);
    }
    blwi_travel_inputs inputs;
    blwi_playheads_stage(asked->clips, batch, first, count, &inputs);
    const blwi_filter_job job = {.play = &inputs.job,
                                 .rows = grid->rows + (inputs.job.lengths - asked->clips->lengths),
                                 .cells = grid->cells,
                                 .interval = batch->now - asked->since,
                                 .before = inputs.before};
    blwi_marks marks;
    grid->kernels->filter(&job, &marks);
    return blwi_marks_list(&marks, count, places);
}

blwi_crossings blwi_events_crossed(const blwi_event_query* asked, size_t entity, blw_clip* clip) {
    const blwi_entity_play play = blwi_batch_event_play(asked->clips, asked->batch, entity, asked->since);
    BLWI_ASSERT(play.clip < asked->clips->count);
    const size_t* first = asked->table.firsts + play.clip;
    *clip = play.clip;
    return blwi_crossings_between(play.rule, asked->table.events + first[0], first[1] - first[0], play.earlier,
                                  play.position);
}

blw_result blwi_batch_events(const blwi_event_query* asked, blw_event_list* list, blw_error* error) {
    const blw_batch* batch = asked->batch;
    BLWI_TRY(blwi_batch_check(batch, asked->clips->count, error));
    BLWI_TRY(blwi_event_query_open(batch, asked->since, list, error));
    for (size_t done = 0; done < batch->count; done += BLWI_BLOCK) {
        const size_t first = batch->first + done;
        uint16_t places[BLWI_BLOCK];
        const size_t count = blwi_events_find_near(asked, first, blwi_block_count(batch->count - done), places);
        for (size_t i = 0; i < count; i++) {
            const size_t entity = blwi_batch_index(batch, first + places[i]);
            blw_clip clip = 0;
            const blwi_crossings crossings = blwi_events_crossed(asked, entity, &clip);
            blwi_crossings_list(crossings, entity, clip, list);
        }
    }
    return BLW_OK;
}
