/* Crowds on cycles of minutes, and crowds that started decades ago, against the model on every backend. */
#include "sprite/model.h"

enum {
    CROWD = 291,
    MOST_EVENTS = 16384
};

#define UNIX_NOW (1800000000 * BLW_TICKS_PER_SECOND)

typedef struct crowd {
    model clips;
    blw_clip ids[CROWD];
    blw_time positions[CROWD]; /* Before the step. */
    uint32_t indices[CROWD];
    bool is_listed[CROWD];
    size_t count;
    bool has_list;
    blw_time step;
    blw_time direction;
    size_t capacity;
} crowd;

static blw_event got_events[MOST_EVENTS];
static blw_event expected_events[MOST_EVENTS];

static model_unrolled unrolled_of(const crowd* all, size_t entity) {
    return model_unroll(&all->clips.clips[all->ids[entity]], BLW_OWN_WRAP);
}

static blw_time end_of(const model_unrolled* unrolled, size_t place) {
    return place + 1 < unrolled->count ? unrolled->starts[place + 1] : unrolled->length;
}

static blw_clip longest_clip(const model* clips) {
    blw_clip longest = 0;
    for (blw_clip clip = 1; clip < clips->count; clip++) {
        const blw_time length = model_unroll(&clips->clips[clip], BLW_OWN_WRAP).length;
        longest = length > model_unroll(&clips->clips[longest], BLW_OWN_WRAP).length ? clip : longest;
    }
    return longest;
}

/* In most rounds, most sprites have a cycle of over a minute. They stand on or beside a change of frame, before the
 * step or after it, and within their clips. */
static void gather_crowd(crowd* all, blw_backend backend, random_source* random, uint32_t round) {
    static const blw_time steps[] = {MS(16), 1, MS(400), MS(70000), MS(16), 0, MS(900000)};
    all->clips = model_create(&(blw_context){.backend = backend}, random, MODEL_CLIPS,
                              round % 2 == 0 ? MODEL_MIXED : MODEL_ENDLESS);
    all->step = steps[round % COUNT_OF(steps)];
    all->direction = round % 3 == 0 ? -1 : 1;
    all->capacity = round % 5 == 0 ? 31 : MOST_EVENTS;
    all->has_list = round % 4 == 1;
    all->count = model_list(random, all->has_list, CROWD, all->indices, all->is_listed);
    const blw_clip longest = longest_clip(&all->clips);
    for (size_t i = 0; i < CROWD; i++) {
        const blw_time shortest = round % 8 != 7 && i % 4 != 3 ? MS(60000) : 0;
        const blw_clip clip = random_below(random, MODEL_CLIPS);
        const blw_time length = model_unroll(&all->clips.clips[clip], BLW_OWN_WRAP).length;
        all->ids[i] = length > shortest && length > all->step / 20 ? clip : longest;
        const model_unrolled unrolled = unrolled_of(all, i);
        const blw_time edge = end_of(&unrolled, random_below(random, (uint32_t)unrolled.count));
        const blw_time position =
            edge + random_between(random, -1, 1) - all->direction * all->step * random_between(random, 0, 2) / 2;
        all->positions[i] = (position % unrolled.length + unrolled.length) % unrolled.length;
    }
}

static void expect_frame(const crowd* all, size_t entity, uint32_t index, blw_event_list* list) {
    for (uint32_t id = 2 * index; id < 2 * index + 2; id++) {
        if (list->count < list->capacity) {
            list->events[list->count++] = (blw_event){.entity = entity, .clip = all->ids[entity], .id = id};
        } else {
            list->dropped++;
        }
    }
}

/* Walks from frame to frame, and expects the events of each that is entered within `ticks` ticks from `from`. */
static void expect_entries(const crowd* all, size_t entity, blw_time from, blw_time ticks, blw_event_list* list) {
    const model_unrolled unrolled = unrolled_of(all, entity);
    for (blw_time done = 0; done < ticks;) {
        const blw_time position = from + all->direction * done;
        const blw_time time = (position % unrolled.length + unrolled.length) % unrolled.length;
        if (!unrolled.is_endless && time != position) {
            return;
        }
        const size_t place = model_step_at(&unrolled, time);
        const blw_time first = unrolled.starts[place];
        const blw_time last = end_of(&unrolled, place) - 1;
        if (time == (all->direction > 0 ? first : last)) {
            expect_frame(all, entity, unrolled.indices[place], list);
        }
        done += 1 + (all->direction > 0 ? last - time : time - first);
    }
}

static void assert_same_events(const blw_event_list* got, const blw_event_list* expected) {
    assert_int_equal(got->count, expected->count);
    assert_int_equal(got->dropped, expected->dropped);
    for (size_t i = 0; i < got->count; i++) {
        assert_int_equal(got->events[i].entity, expected->events[i].entity);
        assert_int_equal(got->events[i].clip, expected->events[i].clip);
        assert_int_equal(got->events[i].id, expected->events[i].id);
    }
}

static size_t check_tick(const crowd* all) {
    blw_animator animators[CROWD];
    uint32_t frames[CROWD];
    for (size_t i = 0; i < CROWD; i++) {
        animators[i] =
            (blw_animator){all->positions[i], (float)all->direction, (uint16_t)all->ids[i], i % 9 != 0, false};
        frames[i] = UNTOUCHED;
    }
    blw_event_list got = {.events = got_events, .capacity = all->capacity};
    const blw_sprite_tick_desc desc = {.step = all->step,
                                       .count = all->count,
                                       .animators = animators,
                                       .frames = frames,
                                       .events = &got,
                                       .indices = all->has_list ? all->indices : NULL,
                                       .entity_count = CROWD};
    assert_int_equal(blw_sprites_tick(all->clips.sprites, &desc, NULL), BLW_OK);
    blw_event_list expected = {.events = expected_events, .capacity = all->capacity};
    for (size_t place = 0; place < all->count; place++) {
        const size_t i = all->indices[place];
        const blw_time ticks = i % 9 != 0 ? all->step : 0;
        const blw_time to = all->positions[i] + all->direction * ticks;
        const bool finishes_on_zero = to == 0 && ticks > 0 && !unrolled_of(all, i).is_endless;
        expect_entries(all, i, all->positions[i], ticks + finishes_on_zero, &expected);
        assert_int_equal(frames[i], model_id(&all->clips, all->ids[i], BLW_OWN_WRAP, to));
    }
    assert_same_events(&got, &expected);
    return got.count;
}

/* Every other endless sprite started up to 2^62 ticks ago. */
static size_t check_batch(const crowd* all) {
    blw_time started[CROWD];
    blw_playhead playheads[CROWD];
    blw_time positions[CROWD];
    uint32_t frames[CROWD];
    const blw_time since = UNIX_NOW - all->step;
    for (size_t i = 0; i < CROWD; i++) {
        const model_unrolled unrolled = unrolled_of(all, i);
        const blw_time cycles = unrolled.is_endless && i % 2 == 0 ? (INT64_C(1) << (50 + i % 13)) / unrolled.length : 0;
        positions[i] = all->positions[i] + cycles * unrolled.length;
        started[i] = since - positions[i];
        playheads[i] = (blw_playhead){since, positions[i], -1};
    }
    const blw_batch batch = {.now = UNIX_NOW,
                             .count = all->count,
                             .started = all->direction > 0 ? started : NULL,
                             .playheads = all->direction > 0 ? NULL : playheads,
                             .clips = all->ids,
                             .indices = all->has_list ? all->indices : NULL,
                             .entity_count = CROWD};
    blw_event_list got = {.events = got_events, .capacity = all->capacity};
    assert_int_equal(blw_sprites_events(all->clips.sprites, &batch, since, &got, NULL), BLW_OK);
    assert_int_equal(blw_sprites_sample(all->clips.sprites, &batch, frames, 0, NULL), BLW_OK);
    blw_event_list expected = {.events = expected_events, .capacity = all->capacity};
    for (size_t place = 0; place < all->count; place++) {
        const size_t i = all->indices[place];
        expect_entries(all, i, positions[i], all->step, &expected);
        assert_int_equal(frames[i],
                         model_id(&all->clips, all->ids[i], BLW_OWN_WRAP, positions[i] + all->direction * all->step));
    }
    assert_same_events(&got, &expected);
    return got.count;
}

static void check_crowds(size_t (*check)(const crowd* all)) {
    static crowd all;
    for (size_t backend = 0; test_backend(backend) != BLW_BACKEND_BEST; backend++) {
        random_source random = {7};
        size_t listed = 0;
        for (uint32_t round = 0; round < 56; round++) {
            gather_crowd(&all, test_backend(backend), &random, round);
            listed += check(&all);
            blw_sprites_destroy(all.clips.sprites);
        }
        assert_true(listed > 10000);
    }
}

TEST(a_tick_lists_the_frames_that_long_cycles_enter) {
    check_crowds(check_tick);
}

TEST(a_batch_lists_the_frames_entered_however_long_ago_it_started) {
    check_crowds(check_batch);
}

/* Strided times are copied, and then brought near in place. */
TEST(times_to_the_ends_of_the_range_show_the_frames_that_the_model_does) {
    static const blw_time nows[] = {UNIX_NOW, -UNIX_NOW, (INT64_C(1) << 62) - 1, 1 - (INT64_C(1) << 62)};
    random_source random = {8};
    for (size_t backend = 0; test_backend(backend) != BLW_BACKEND_BEST; backend++) {
        for (uint32_t round = 0; round < 24; round++) {
            const model clips =
                model_create(&(blw_context){.backend = test_backend(backend)}, &random, 1 + round, MODEL_MIXED);
            blw_playhead entities[CROWD];
            blw_clip ids[CROWD];
            uint32_t frames[CROWD];
            for (size_t i = 0; i < CROWD; i++) {
                const blw_time starts[] = {0, INT64_MIN, INT64_MAX, (blw_time)random_bits(&random) / (1 << i % 14)};
                entities[i] = blw_playhead_start(starts[i % 16 < 3 ? i % 16 : 3]);
                ids[i] = random_below(&random, clips.count + 1);
                frames[i] = UNTOUCHED;
            }
            const blw_batch batch = {.now = nows[round % COUNT_OF(nows)],
                                     .count = CROWD,
                                     .started = &entities->started,
                                     .started_stride = sizeof *entities,
                                     .clips = ids,
                                     .wrap = (blw_wrap)random_below(&random, 4)};
            assert_int_equal(blw_sprites_sample(clips.sprites, &batch, frames, 0, NULL), BLW_OK);
            for (size_t i = 0; i < CROWD; i++) {
                assert_int_equal(frames[i],
                                 model_id(&clips, ids[i], batch.wrap, blw_playhead_elapsed(entities[i], batch.now)));
            }
            blw_sprites_destroy(clips.sprites);
        }
    }
}

static bool run_deepest_calls(const void* user) {
    const crowd* all = user;
    static blw_playhead playheads[CROWD];
    static blw_animator animators[CROWD];
    static uint32_t frames[CROWD];
    blw_event_list list = {0};
    const blw_batch batch = {.count = all->count,
                             .playheads = playheads,
                             .clips = all->ids,
                             .duration = MS(500),
                             .indices = all->indices,
                             .entity_count = CROWD,
                             .before = all->positions};
    for (size_t i = 0; i < CROWD; i++) {
        animators[i] = blw_animator_start(all->ids[i]);
    }
    const blw_sprite_tick_desc tick = {
        .step = 1, .count = CROWD, .animators = animators, .frames = frames, .events = &list};
    return blw_sprites_sample(all->clips.sprites, &batch, frames, 0, NULL) == BLW_OK &&
           blw_sprites_events(all->clips.sprites, &batch, -1, &list, NULL) == BLW_OK &&
           blw_sprites_tick(all->clips.sprites, &tick, NULL) == BLW_OK;
}

TEST(a_call_takes_under_32_kib_of_stack) {
    static crowd all;
    test_skip_unless_optimised();
    for (size_t backend = 0; test_backend(backend) != BLW_BACKEND_BEST; backend++) {
        gather_crowd(&all, test_backend(backend), &(random_source){9}, 0);
        assert_in_range(test_stack_depth(run_deepest_calls, &all), 1024, 32 * 1024);
        blw_sprites_destroy(all.clips.sprites);
    }
}

TEST(a_long_clip_that_is_played_in_a_moment_has_its_events_at_unix_time) {
    blw_error error;
    blw_sprites* sprites = NULL;
    blw_sprite_builder* builder = blw_sprite_builder_create(NULL);
    const blw_clip clip = blw_add_sprite_clip(builder, &(blw_sprite_clip_desc){"slow", .frame_count = 4, .rate = 0.1});
    blw_add_sprite_event(builder, clip, 2, 7);
    assert_ok(blw_sprites_bake(builder, &sprites, &error), error);
    for (int reverse = 0; reverse < 2; reverse++) {
        const blw_batch batch = {UNIX_NOW + MS(30), .count = 1, .started = &(blw_time){0}, .duration = MS(10), reverse};
        blw_event_list list = {got_events, .capacity = MOST_EVENTS};
        assert_ok(blw_sprites_events(sprites, &batch, UNIX_NOW, &list, &error), error);
        assert_int_equal(list.count, 3);
    }
    blw_sprites_destroy(sprites);
    blw_sprite_builder_destroy(builder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tick_lists_the_frames_that_long_cycles_enter),
        cmocka_unit_test(a_batch_lists_the_frames_entered_however_long_ago_it_started),
        cmocka_unit_test(times_to_the_ends_of_the_range_show_the_frames_that_the_model_does),
        cmocka_unit_test(a_long_clip_that_is_played_in_a_moment_has_its_events_at_unix_time),
        cmocka_unit_test(a_call_takes_under_32_kib_of_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
