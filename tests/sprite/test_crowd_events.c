/* The kernels only pick who may have crossed an event. So a crowd must get the events that its sprites get one by one,
 * which test_sampling.c holds against the model. */
#include "sprite/model.h"

#include <math.h>

enum {
    CROWD = 300,
    MOST_EVENTS = 8192
};

static const float speeds[] = {1, 1, 1, 1, 0, -1, 2, 0.37F, -3.3F, 1000, NAN, INFINITY};
static const blw_time steps[] = {MS(16), 1, 0, MS(1), MS(150), MS(16)};

static blw_event crowd_events[MOST_EVENTS];

/* `own` has one entity's events, and `crowd` has them next. */
static void take_next(blw_event_list* crowd, const blw_event_list* own) {
    assert_true(own->count <= crowd->count);
    for (size_t i = 0; i < own->count; i++) {
        assert_memory_equal(&crowd->events[i], &own->events[i], sizeof(blw_event));
    }
    crowd->events += own->count;
    crowd->count -= own->count;
}

static blw_event_list room_for(size_t count) {
    static blw_event own_events[MOST_EVENTS];
    return (blw_event_list){.events = own_events, .capacity = count};
}

/* Often on an edge of a frame before the step, or after it. */
static blw_time position_for(const model* clips, random_source* random, blw_clip clip, blw_time step) {
    const blw_time position = model_position(clips, random, clip);
    return position > INT64_MIN / 2 && position < INT64_MAX / 2 ? position + step * random_between(random, -1, 1) : 0;
}

static size_t check_tick(const model* clips, random_source* random, blw_time step) {
    blw_animator together[CROWD];
    blw_animator alone[CROWD];
    uint32_t frames[CROWD] = {0};
    uint32_t own_frames[CROWD] = {0};
    for (size_t i = 0; i < CROWD; i++) {
        together[i] = blw_animator_start(random_below(random, clips->count + (i % 20 == 1)));
        together[i].position = position_for(clips, random, together[i].clip, step);
        together[i].speed = speeds[random_below(random, COUNT_OF(speeds) - (i % 100 != 0 ? 3U : 0U))];
        together[i].playing = random_below(random, 8) != 0;
        alone[i] = together[i];
    }
    blw_event_list crowd = {.events = crowd_events, .capacity = MOST_EVENTS};
    blw_sprite_tick_desc desc = {
        .step = step, .count = CROWD, .animators = together, .frames = frames, .events = &crowd};
    uint32_t indices[CROWD];
    bool is_listed[CROWD];
    desc.indices = random_below(random, 2) == 0 ? indices : NULL;
    desc.entity_count = CROWD;
    desc.count = model_list(random, desc.indices != NULL, CROWD, indices, is_listed);
    desc.events_on_show = random_below(random, 2) == 0;
    assert_int_equal(blw_sprites_tick(clips->sprites, &desc, NULL), BLW_OK);
    const size_t listed = crowd.count;
    for (size_t i = 0; i < desc.count; i++) {
        blw_event_list own = room_for(MOST_EVENTS - (listed - crowd.count));
        const blw_sprite_tick_desc one = {
            step, indices[i], 1, alone, .frames = own_frames, .events = &own, .events_on_show = desc.events_on_show};
        assert_int_equal(blw_sprites_tick(clips->sprites, &one, NULL), BLW_OK);
        take_next(&crowd, &own);
    }
    assert_int_equal(crowd.count, 0);
    assert_memory_equal(together, alone, sizeof alone);
    assert_memory_equal(frames, own_frames, sizeof frames);
    return listed;
}

static size_t check_batch(const model* clips, random_source* random, blw_time step) {
    blw_clip ids[CROWD];
    blw_time started[CROWD];
    blw_wrap wraps[CROWD];
    float own_speeds[CROWD];
    blw_playhead playheads[CROWD];
    blw_time before[CROWD];
    for (size_t i = 0; i < CROWD; i++) {
        ids[i] = random_below(random, clips->count + 1);
        started[i] = -position_for(clips, random, ids[i], step);
        before[i] = -started[i] + random_between(random, -step, step);
        wraps[i] = (blw_wrap)random_below(random, 5);
        own_speeds[i] = speeds[random_below(random, COUNT_OF(speeds) - (i % 100 != 0 ? 3U : 0U))];
        playheads[i] = (blw_playhead){started[i], random_between(random, 0, 2), own_speeds[i]};
    }
    const uint32_t source = random_below(random, 4);
    blw_batch batch = {.count = CROWD, .clips = ids, .wrap = (blw_wrap)random_below(random, 4)};
    batch.started = source != 0 ? started : NULL;
    batch.playheads = source == 0 ? playheads : NULL;
    batch.speeds = source == 1 ? own_speeds : NULL;
    batch.wraps = random_below(random, 4) == 0 ? wraps : NULL;
    batch.reverse = random_below(random, 4) == 0;
    batch.duration = random_below(random, 4) == 0 ? random_between(random, MS(100), MS(2000)) : 0;
    batch.before = random_below(random, 4) == 0 ? before : NULL;
    uint32_t indices[CROWD];
    bool is_listed[CROWD];
    batch.indices = random_below(random, 2) == 0 ? indices : NULL;
    batch.entity_count = CROWD;
    batch.count = model_list(random, batch.indices != NULL, CROWD, indices, is_listed);
    blw_event_list crowd = {.events = crowd_events, .capacity = MOST_EVENTS};
    assert_int_equal(blw_sprites_events(clips->sprites, &batch, -step, &crowd, NULL), BLW_OK);
    const size_t listed = crowd.count;
    const size_t count = batch.count;
    batch.count = 1;
    batch.indices = NULL;
    for (size_t i = 0; i < count; i++) {
        batch.first = indices[i];
        blw_event_list own = room_for(MOST_EVENTS - (listed - crowd.count));
        assert_int_equal(blw_sprites_events(clips->sprites, &batch, -step, &own, NULL), BLW_OK);
        take_next(&crowd, &own);
    }
    assert_int_equal(crowd.count, 0);
    return listed;
}

static void check_crowds(size_t (*check)(const model* clips, random_source* random, blw_time step)) {
    random_source random = {6};
    for (size_t backend = 0; test_backend(backend) != BLW_BACKEND_BEST; backend++) {
        size_t listed = 0;
        for (uint32_t round = 0; round < 40; round++) {
            const blw_context context = {.backend = test_backend(backend)};
            const model clips = model_create(&context, &random, 1 + round % 12, MODEL_SPARSE);
            for (size_t i = 0; i < COUNT_OF(steps); i++) {
                listed += check(&clips, &random, steps[i]);
            }
            blw_sprites_destroy(clips.sprites);
        }
        assert_true(listed > 10000);
    }
}

TEST(a_tick_gives_a_crowd_the_events_that_each_gets_alone) {
    check_crowds(check_tick);
}

TEST(a_batch_gives_a_crowd_the_events_that_each_gets_alone) {
    check_crowds(check_batch);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tick_gives_a_crowd_the_events_that_each_gets_alone),
        cmocka_unit_test(a_batch_gives_a_crowd_the_events_that_each_gets_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
