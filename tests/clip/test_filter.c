/* The event filter loses no event, and lets few entities through in vain. */
#include "clip/events.h"
#include "timeline/fixture.h"
#include "timeline/timeline.h"

#include <math.h>

enum {
    CLIPS = 6,
    MOST_IN_A_CLIP = 5,
    CROWD = 277,
    MOST_EVENTS = 4096
};

#define UNIX_NOW (1800000000 * SECOND)

/* An event's id is its index. Clip 0 has none. */
typedef struct clips {
    blw_time lengths[CLIPS];
    blw_time times[CLIPS][MOST_IN_A_CLIP];
    blw_timeline* timeline;
} clips;

typedef struct crowd {
    blw_time elapsed[CROWD];
    blw_time started[CROWD];
    blw_time before[CROWD];
    blw_playhead playheads[CROWD];
    blw_clip ids[CROWD];
    blw_wrap wraps[CROWD];
    float speeds[CROWD];
    uint32_t indices[CROWD];
} crowd;

static blw_event got_events[MOST_EVENTS];
static blw_event expected_events[MOST_EVENTS];

/* `margin` keeps the events off the ends, where the rules have more cases. */
static clips random_clips(blw_backend backend, random_source* random, blw_time unit, blw_time margin) {
    clips made = {0};
    blw_timeline_builder* builder = blw_timeline_builder_create(&(blw_context){.backend = backend});
    for (blw_clip clip = 0; clip < CLIPS; clip++) {
        blw_add_clip(builder, NULL);
        blw_time time = margin;
        for (uint32_t i = 0; i < clip; i++) {
            time += random_below(random, 3) == 0 ? random_between(random, 0, 1) : random_between(random, 0, unit);
            made.times[clip][i] = time;
            blw_add_event(builder, clip, time, i);
        }
        made.lengths[clip] = time + margin + (random_below(random, 2) == 0 ? 0 : random_between(random, 0, unit));
        blw_set_clip_length(builder, clip, made.lengths[clip]);
    }
    made.timeline = bake(builder);
    return made;
}

/* Most stand on or beside an event, now or a step ago, after a few cycles or very many. */
static void scatter(crowd* all, const clips* set, random_source* random, blw_time now, blw_time step) {
    for (uint32_t i = 0; i < CROWD; i++) {
        const blw_clip clip = random_below(random, CLIPS);
        const blw_time length = set->lengths[clip] > 0 ? set->lengths[clip] : 1;
        const blw_time cycles = random_below(random, 4) == 0 ? (INT64_C(1) << (45 + i % 16)) / length : 0;
        all->elapsed[i] = (cycles + random_between(random, -1, 2)) * length + step * random_between(random, 0, 1) +
                          random_between(random, -1, 1);
        const blw_time event = set->times[clip][random_below(random, clip > 0 ? clip : 1)];
        const blw_time places[] = {event, length - event, random_between(random, 0, length)};
        all->elapsed[i] += places[random_below(random, COUNT_OF(places))];
        all->started[i] = now - all->elapsed[i];
        all->before[i] = all->elapsed[i] + step * random_between(random, -1, 1);
        all->ids[i] = i % 50 == 7 ? CLIPS + i : clip;
        all->wraps[i] = (blw_wrap)random_below(random, 5);
        const uint32_t place = random_below(random, i + 1);
        all->indices[i] = all->indices[place];
        all->indices[place] = i;
    }
}

static blw_event_list list_in(blw_event* events, size_t capacity) {
    return (blw_event_list){.events = events, .capacity = capacity};
}

static size_t assert_lists(const clips* set, const blw_batch* batch, blw_time since, const blw_event_list* expected) {
    blw_event_list got = list_in(got_events, expected->capacity);
    assert_int_equal(blw_timeline_events(set->timeline, batch, since, &got, NULL), BLW_OK);
    assert_int_equal(got.count, expected->count);
    assert_int_equal(got.dropped, expected->dropped);
    assert_memory_equal(got.events, expected->events, got.count * sizeof(blw_event));
    return got.count;
}

/* The model: lay the passes end to end, and take the events from one elapsed time up to another. */
static void model_events(const clips* set, blw_clip clip, blw_wrap wrap, bool backwards, blw_time from, blw_time to,
                         size_t entity, blw_event_list* list) {
    const blw_time length = set->lengths[clip];
    const bool repeats = wrap == BLW_LOOP || wrap == BLW_PING_PONG;
    for (blw_time pass = from > 0 ? from / length : 0; pass * length < to && (repeats || pass == 0); pass++) {
        const bool is_mirrored = backwards != (wrap == BLW_PING_PONG && pass % 2 != 0);
        for (uint32_t i = 0; i < clip; i++) {
            const uint32_t id = is_mirrored ? clip - 1 - i : i;
            const blw_time time = set->times[clip][id];
            const blw_time at = pass * length + (is_mirrored ? length - time : time);
            if (at >= from && at < to && list->count == list->capacity) {
                list->dropped++;
            } else if (at >= from && at < to) {
                list->events[list->count++] = (blw_event){entity, clip, id, time};
            }
        }
    }
}

static void model_crowd(const clips* set, const crowd* all, const blw_batch* batch, blw_time step,
                        blw_event_list* list) {
    for (size_t place = 0; place < CROWD; place++) {
        const size_t i = batch->indices != NULL ? all->indices[place] : place;
        if (all->ids[i] < CLIPS) {
            model_events(set, all->ids[i], all->wraps[i], batch->reverse, all->elapsed[i] - step, all->elapsed[i], i,
                         list);
        }
    }
}

static const blw_time units[] = {SECOND / 2, 300 * SECOND, 1000000 * SECOND, 5};

TEST(a_crowd_crosses_what_the_model_does) {
    static crowd all;
    for (size_t backend = 0; test_backend(backend) != BLW_BACKEND_BEST; backend++) {
        random_source random = {1};
        size_t listed = 0;
        for (uint32_t round = 0; round < 120; round++) {
            const blw_time unit = units[round % COUNT_OF(units)];
            const clips set = random_clips(test_backend(backend), &random, unit, 1 + unit / 4);
            const blw_time step = round % 5 == 0 ? 4 * unit : random_between(&random, 1, 1 + unit / 30);
            blw_batch batch = {.now = round % 3 == 0 ? UNIX_NOW : 0, .count = CROWD, .entity_count = CROWD};
            scatter(&all, &set, &random, batch.now, step);
            batch.started = all.started;
            batch.clips = all.ids;
            batch.wraps = all.wraps;
            batch.reverse = random_below(&random, 3) == 0;
            batch.indices = random_below(&random, 2) == 0 ? all.indices : NULL;
            blw_event_list expected = list_in(expected_events, round % 7 == 0 ? 9 : MOST_EVENTS);
            model_crowd(&set, &all, &batch, step, &expected);
            listed += assert_lists(&set, &batch, batch.now - step, &expected);
            blw_timeline_destroy(set.timeline);
        }
        assert_true(listed > 5000);
    }
}

static blw_batch wild_batch(crowd* all, const clips* set, random_source* random, blw_time step) {
    static const float speeds[] = {1, 1, 1, -1, -1, 0, 0.37f, -2.5f, 1e-40f, 1e30f, NAN, INFINITY};
    static const blw_time nows[] = {0, 0, UNIX_NOW, -UNIX_NOW, INT64_C(1) << 62};
    blw_batch batch = {.now = nows[random_below(random, COUNT_OF(nows))], .first = 3, .entity_count = CROWD};
    scatter(all, set, random, batch.now, step);
    for (size_t i = 0; i < CROWD; i++) {
        all->speeds[i] = speeds[random_below(random, COUNT_OF(speeds))];
        const blw_playhead rebased = {batch.now + step * random_between(random, -1, 1), all->elapsed[i],
                                      all->speeds[i]};
        all->playheads[i] = i % 2 == 0 ? rebased : (blw_playhead){all->started[i], 0, all->speeds[i]};
    }
    all->started[10] = all->elapsed[11] = all->before[12] = INT64_MIN;
    all->started[11] = all->elapsed[12] = all->before[10] = INT64_MAX;
    const uint32_t source = random_below(random, 3);
    batch.count = CROWD - batch.first;
    batch.started = source == 0 ? all->started : NULL;
    batch.elapsed = source == 1 ? all->elapsed : NULL;
    batch.playheads = source == 2 ? all->playheads : NULL;
    batch.speeds = source != 2 && random_below(random, 2) == 0 ? all->speeds : NULL;
    batch.clip = random_below(random, CLIPS);
    batch.clips = random_below(random, 5) != 0 ? all->ids : NULL;
    batch.wrap = (blw_wrap)random_below(random, 4);
    batch.wraps = random_below(random, 2) == 0 ? all->wraps : NULL;
    batch.reverse = random_below(random, 3) == 0;
    batch.duration = random_below(random, 3) == 0 ? random_between(random, 1, 4 * SECOND) : 0;
    batch.before = random_below(random, 3) == 0 ? all->before : NULL;
    batch.indices = random_below(random, 2) == 0 ? all->indices : NULL;
    return batch;
}

static blwi_event_query query_of(const blw_timeline* timeline, const blw_batch* batch, blw_time since) {
    return (blwi_event_query){
        &timeline->clips, {timeline->events, timeline->first_events}, &timeline->event_grid, batch, since};
}

TEST(every_option_gives_what_the_iterator_does_with_no_filter) {
    static crowd all;
    for (size_t backend = 0; test_backend(backend) != BLW_BACKEND_BEST; backend++) {
        random_source random = {2};
        size_t listed = 0;
        for (uint32_t round = 0; round < 400; round++) {
            const blw_time unit = units[round % COUNT_OF(units)];
            const clips set = random_clips(test_backend(backend), &random, unit, 0);
            const blw_time steps[] = {0, 1, SECOND / 60, unit / 30, 3 * unit};
            const blw_time step = steps[round % COUNT_OF(steps)];
            const blw_batch batch = wild_batch(&all, &set, &random, step);
            const blwi_event_query asked = query_of(set.timeline, &batch, batch.now - step);
            blw_event_list expected = list_in(expected_events, MOST_EVENTS);
            for (size_t place = batch.first; place < CROWD; place++) {
                const size_t i = blwi_batch_index(&batch, place);
                if (batch.clips == NULL || all.ids[i] < CLIPS) {
                    blw_clip clip = 0;
                    const blwi_crossings crossings = blwi_events_crossed(&asked, i, &clip);
                    blwi_crossings_list(crossings, i, clip, &expected);
                }
            }
            listed += assert_lists(&set, &batch, asked.since, &expected);
            blw_timeline_destroy(set.timeline);
        }
        assert_true(listed > 5000);
    }
}

/* Entity i is i and a half steps into a clip of 256 steps, with an event at either end. */
TEST(only_those_beside_an_event_get_through) {
    const blw_time step = SECOND / 64;
    blw_time started[BLWI_BLOCK];
    for (size_t i = 0; i < BLWI_BLOCK; i++) {
        started[i] = -(blw_time)i * step - step / 2;
    }
    for (size_t backend = 0; test_backend(backend) != BLW_BACKEND_BEST; backend++) {
        blw_timeline_builder* builder = blw_timeline_builder_create(&(blw_context){.backend = test_backend(backend)});
        blw_set_clip_length(builder, blw_add_clip(builder, NULL), 4 * SECOND);
        blw_add_event(builder, 0, 0, 0);
        blw_add_event(builder, 0, 4 * SECOND, 1);
        blw_timeline* timeline = bake(builder);
        const float paused = 0;
        const struct {
            blw_batch batch;
            size_t through;
        } cases[] = {{{.wrap = BLW_LOOP}, 1},
                     {{.wrap = BLW_PING_PONG, .now = UNIX_NOW}, 1},
                     {{.wrap = BLW_CLAMP, .now = 5 * SECOND}, 0},
                     {{.wrap = BLW_CLAMP, .now = -5 * SECOND}, 0},
                     {{.wrap = BLW_LOOP, .speeds = &paused, .speeds_stride = BLW_SAME}, 0}};
        for (size_t i = 0; i < COUNT_OF(cases); i++) {
            blw_batch batch = cases[i].batch;
            batch.count = BLWI_BLOCK;
            batch.started = started;
            const blwi_event_query asked = query_of(timeline, &batch, batch.now - step);
            uint16_t places[BLWI_BLOCK];
            assert_int_equal(blwi_events_find_near(&asked, 0, BLWI_BLOCK, places), cases[i].through);
        }
        blw_timeline_destroy(timeline);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crowd_crosses_what_the_model_does),
        cmocka_unit_test(every_option_gives_what_the_iterator_does_with_no_filter),
        cmocka_unit_test(only_those_beside_an_event_get_through),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
