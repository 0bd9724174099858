/* Stateless sampling, and events from both batches and ticks. */
#include "sprite/model.h"
#include "support/harness.h"
#include "support/heap.h"

#include <math.h>

enum {
    CROWD = 603,
    MOST_EVENTS = 256
};

/* The frames, as digits, at the start and at the last tick of each second. */
static void assert_shows(const blw_sprites* sprites, blw_batch batch, const char* order) {
    blw_time elapsed[32];
    uint32_t frames[32];
    batch.count = 2 * strlen(order);
    batch.elapsed = elapsed;
    for (size_t i = 0; i < batch.count; i++) {
        elapsed[i] = MS(1000) * (blw_time)((i + 1) / 2) - (blw_time)(i % 2);
    }
    blw_error error;
    assert_ok(blw_sprites_sample(sprites, &batch, frames, 0, &error), error);
    for (size_t i = 0; i < batch.count; i++) {
        assert_int_equal(frames[i], order[i / 2] - '0');
    }
}

TEST(a_batch_can_override_reverse_and_stretch_a_clip) {
    const blw_sprite_clip_desc descs[] = {
        {.frame_count = 3, .rate = 1, .direction = BLW_SPRITE_PING_PONG_REVERSE, .repeat = 2},
        {.frame_count = 3, .rate = 1}};
    blw_sprites* sprites = sprites_of(descs, 2);
    assert_shows(sprites, (blw_batch){0}, "21012222");
    assert_shows(sprites, (blw_batch){.wrap = BLW_CLAMP}, "21000000");
    assert_shows(sprites, (blw_batch){.wrap = BLW_LOOP}, "21021021");
    assert_shows(sprites, (blw_batch){.wrap = BLW_PING_PONG}, "21012101");
    assert_shows(sprites, (blw_batch){.clip = 1}, "01201201");
    assert_shows(sprites, (blw_batch){.clip = 1, .reverse = true}, "21021021");
    assert_shows(sprites, (blw_batch){.clip = 1, .reverse = true, .wrap = BLW_CLAMP}, "21000000");
    const blw_time times[] = {MS(1999), MS(2000), MS(6000)};
    uint32_t frames[3];
    const blw_batch slow = {.count = 3, .elapsed = times, .clip = 1, .duration = MS(6000)};
    assert_int_equal(blw_sprites_sample(sprites, &slow, frames, 0, NULL), BLW_OK);
    assert_true(frames[0] == 0 && frames[1] == 1 && frames[2] == 0);
    blw_sprites_destroy(sprites);
}

TEST(a_bad_batch_is_refused) {
    blw_sprites* sprites = sprites_of(&(blw_sprite_clip_desc){.frame_count = 3, .rate = 1}, 1);
    blw_error error;
    blw_event_list list = {0};
    uint32_t frame = UNTOUCHED;
    const blw_sample sample = 0;
    blw_batch batch = {.count = 1, .started = &(blw_time){0}, .clip = 1};
    assert_fails(blw_sprites_sample(NULL, &batch, &frame, 0, &error), error, BLW_ERROR_ARGUMENT, "sprites is NULL");
    assert_fails(blw_sprites_sample(sprites, NULL, &frame, 0, &error), error, BLW_ERROR_ARGUMENT, "batch is NULL");
    assert_fails(blw_sprites_sample(sprites, &batch, &frame, 0, &error), error, BLW_ERROR_ARGUMENT, "batch.clip");
    batch.clip = 0;
    assert_fails(blw_sprites_sample(sprites, &batch, NULL, 0, &error), error, BLW_ERROR_ARGUMENT, "frames is NULL");
    assert_fails(blw_sprites_events(sprites, &batch, 1, &list, &error), error, BLW_ERROR_ARGUMENT, "since");
    batch = (blw_batch){.count = 1, .samples = &sample};
    assert_fails(blw_sprites_events(sprites, &batch, 0, &list, &error), error, BLW_ERROR_ARGUMENT, "samples");
    assert_int_equal(frame, UNTOUCHED);
    blw_sprites_destroy(sprites);
}

typedef struct entity {
    blw_time started;
    blw_playhead playhead;
    blw_sample sample;
    blw_clip clip;
    float speed;
    blw_wrap wrap;
} entity;

static entity random_entity(const model* clips, random_source* random) {
    static const float speeds[] = {1, 1, 0, -1, 2, 0.37F, NAN, INFINITY};
    entity one = {.clip = random_below(random, 50) == 0 ? (blw_clip)random_bits(random)
                                                        : random_below(random, clips->count + 1)};
    const blw_time position = model_position(clips, random, one.clip);
    one.started = position == INT64_MIN ? position : -position;
    one.speed = speeds[random_below(random, COUNT_OF(speeds))];
    one.wrap = (blw_wrap)random_below(random, 5);
    one.playhead = (blw_playhead){.started = one.started, .offset = 5, .speed = one.speed};
    one.sample = blw_sample_make(one.clip, position);
    return one;
}

/* A random choice of the batch's options, over the fields of the entities. */
static blw_batch random_batch(const model* clips, random_source* random, const entity* first, size_t stride) {
    const uint32_t source = random_below(random, 8);
    if (source == 0) {
        return (blw_batch){.samples = &first->sample, .samples_stride = stride};
    }
    blw_batch batch = {.started_stride = stride,
                       .elapsed_stride = stride,
                       .playheads_stride = stride,
                       .clips_stride = stride,
                       .wraps_stride = stride,
                       .speeds_stride = stride};
    batch.playheads = source == 1 ? &first->playhead : NULL;
    batch.elapsed = source == 2 ? &first->started : NULL;
    batch.started = source > 2 ? &first->started : NULL;
    batch.now = random_below(random, 10) == 0 ? INT64_MAX - 7 : 0;
    batch.clip = random_below(random, clips->count);
    batch.clips = random_below(random, 4) != 0 ? &first->clip : NULL;
    batch.wrap = (blw_wrap)(random_below(random, 2) == 0 ? BLW_OWN_WRAP : random_below(random, 4));
    batch.wraps = random_below(random, 4) == 0 ? &first->wrap : NULL;
    batch.speeds = source != 1 && random_below(random, 4) == 0 ? &first->speed : NULL;
    batch.reverse = random_below(random, 5) == 0;
    return batch;
}

static uint32_t expected_id(const model* clips, const blw_batch* batch, const entity* one) {
    if (batch->samples != NULL) {
        return model_id(clips, blw_sample_clip(one->sample), BLW_OWN_WRAP, blw_sample_time(one->sample));
    }
    const blw_clip clip = batch->clips != NULL ? one->clip : batch->clip;
    const blw_wrap wrap = batch->wraps != NULL ? one->wrap : batch->wrap;
    const blw_playhead own = {batch->elapsed != NULL ? 0 : one->started, 0, batch->speeds != NULL ? one->speed : 1};
    blw_time position = blw_playhead_elapsed(batch->playheads != NULL ? one->playhead : own,
                                             batch->elapsed != NULL ? one->started : batch->now);
    if (batch->reverse && clip < clips->count) {
        const model_unrolled unrolled = model_unroll(&clips->clips[clip], wrap);
        const blw_time forward = unrolled.is_endless ? position % unrolled.length : position;
        position = unrolled.length - 1 - (forward < 0 && !unrolled.is_endless ? 0 : forward);
    }
    return model_id(clips, clip, wrap, position);
}

static void check_batches(const model* clips, random_source* random) {
    static entity entities[CROWD];
    uint32_t frames[CROWD];
    for (size_t i = 0; i < CROWD; i++) {
        entities[i] = random_entity(clips, random);
    }
    for (int round = 0; round < 20; round++) {
        blw_batch batch = random_batch(clips, random, entities, sizeof(entity));
        uint32_t indices[CROWD];
        bool is_listed[CROWD];
        const bool has_list = round % 3 == 0;
        batch.indices = has_list ? indices : NULL;
        batch.entity_count = CROWD;
        batch.count = model_list(random, has_list, CROWD, indices, is_listed);
        memset(frames, UNTOUCHED & 0xFF, sizeof frames);
        assert_int_equal(blw_sprites_sample(clips->sprites, &batch, frames, 0, NULL), BLW_OK);
        for (size_t i = 0; i < CROWD; i++) {
            assert_int_equal(frames[i], is_listed[i] ? expected_id(clips, &batch, &entities[i]) : UNTOUCHED);
        }
    }
}

TEST(random_batches_sample_as_the_model_does_and_allocate_nothing) {
    random_source random = {3};
    for (size_t backend = 0; test_backend(backend) != BLW_BACKEND_BEST; backend++) {
        for (uint32_t clip_count = 1; clip_count <= MODEL_CLIPS; clip_count += 2) {
            test_heap heap = {0};
            blw_context context = test_heap_context(&heap);
            context.backend = test_backend(backend);
            const model clips =
                model_create(&context, &random, clip_count, clip_count % 3 == 0 ? MODEL_ENDLESS : MODEL_MIXED);
            const size_t calls = heap.calls;
            check_batches(&clips, &random);
            assert_int_equal(heap.calls, calls);
            blw_sprites_destroy(clips.sprites);
        }
    }
}

static void run_batches(harness_run* run) {
    const model clips = model_create(run->context, &run->random, 10, MODEL_MIXED);
    const harness_array entities = harness_input(run, sizeof(entity), _Alignof(entity));
    const harness_array started = harness_input(run, sizeof(blw_time), _Alignof(blw_time));
    const harness_array ids = harness_input(run, sizeof(blw_clip), _Alignof(blw_clip));
    for (size_t i = 0; i < run->count; i++) {
        const entity one = random_entity(&clips, &run->random);
        *(entity*)harness_at(entities, i) = one;
        *(blw_time*)harness_at(started, i) = one.started;
        *(blw_clip*)harness_at(ids, i) = one.clip;
    }
    blw_batch batches[2] = {
        {.started = started.data, .started_stride = started.stride, .clips = ids.data, .clips_stride = ids.stride}};
    batches[1] = run->count > 0 ? random_batch(&clips, &run->random, entities.data, entities.stride) : batches[0];
    batches[1].duration = batches[1].samples == NULL && run->count % 2 != 0 ? MS(777) : 0;
    for (size_t b = 0; b < COUNT_OF(batches); b++) {
        const harness_array frames = harness_output(run, sizeof(uint32_t), _Alignof(uint32_t));
        for (size_t i = 0; i < run->count; i++) {
            *(uint32_t*)harness_at(frames, i) = UNTOUCHED;
        }
        while (harness_next_range(run, &batches[b].first, &batches[b].count)) {
            assert_int_equal(blw_sprites_sample(clips.sprites, &batches[b], frames.data, frames.stride, NULL), BLW_OK);
        }
    }
    blw_sprites_destroy(clips.sprites);
}

TEST(batches_give_the_same_bits_on_every_backend) {
    harness_check((harness_case){.run = run_batches});
}

TEST(an_event_fires_once_a_pass_and_a_full_buffer_counts_the_rest) {
    blw_sprite_builder* builder = blw_sprite_builder_create(NULL);
    blw_add_sprite_clip(builder, &(blw_sprite_clip_desc){.name = "quiet", .frame_count = 2, .rate = 2});
    blw_add_sprite_event(builder, blw_add_sprite_clip(builder, &(blw_sprite_clip_desc){"run", 2, .rate = 2}), 1, 77);
    blw_sprites* sprites = bake_sprites(builder);
    blw_event events[4];
    blw_event_list list = {.events = events, .capacity = 4};
    const blw_time started[3] = {0};
    const blw_clip clips[] = {0, 9, 1};
    blw_batch batch = {.now = MS(3250), .count = 3, .started = started, .clips = clips};
    assert_int_equal(blw_sprites_events(sprites, &batch, 0, &list, NULL), BLW_OK);
    assert_true(list.count == 3 && list.dropped == 0);
    assert_true(events[2].entity == 2 && events[2].clip == 1 && events[2].id == 77 && events[2].time == MS(500));
    batch.now = MS(1000) * 1000000000;
    batch.duration = MS(2000);
    assert_int_equal(blw_sprites_events(sprites, &batch, 0, &list, NULL), BLW_OK);
    assert_true(list.count == 4 && list.dropped == 500000000 - 4);
    assert_int_equal(blw_sprites_clip_info(sprites, 1).event_count, 1);
    blw_sprites_destroy(sprites);
}

/* Visits each tick from `from`, and expects a frame's two events wherever one is entered. */
static void assert_crossed(const model_unrolled* unrolled, blw_time from, blw_time direction, blw_time ticks,
                           const blw_event_list* list) {
    size_t seen = 0;
    for (blw_time position = from; position != from + direction * ticks; position += direction) {
        const size_t place = model_step_at(unrolled, position);
        const blw_time end = place + 1 < unrolled->count ? unrolled->starts[place + 1] : unrolled->length;
        const blw_time into = position - (direction > 0 ? unrolled->starts[place] : end - 1);
        if (unrolled->is_endless ? into % unrolled->length == 0 : into == 0) {
            assert_true(seen + 2 <= list->count);
            assert_int_equal(list->events[seen++].id, 2 * unrolled->indices[place]);
            assert_int_equal(list->events[seen++].id, 2 * unrolled->indices[place] + 1);
        }
    }
    assert_int_equal(list->count, seen);
}

TEST(a_batch_lists_each_entry_into_a_frame_however_time_is_sliced) {
    random_source random = {4};
    const model clips = model_create(NULL, &random, MODEL_CLIPS, MODEL_TINY);
    blw_event events[MOST_EVENTS];
    blw_event_list list = {.events = events, .capacity = MOST_EVENTS};
    const blw_time started = 0;
    for (uint32_t round = 0; round < 16 * MODEL_CLIPS; round++) {
        const float speed = round & 4 ? -1 : 1;
        blw_batch batch = {.now = -40,
                           .count = 1,
                           .started = &started,
                           .clip = round / 16,
                           .wrap = round & 3,
                           .speeds = &speed,
                           .reverse = (round & 8) != 0};
        const model_unrolled unrolled = model_unroll(&clips.clips[batch.clip], batch.wrap);
        const blw_time direction = (speed < 0) != batch.reverse ? -1 : 1;
        while (batch.now < 200) {
            const blw_time since = batch.now;
            batch.now += random_between(&random, 0, random_below(&random, 4) == 0 ? 60 : 3);
            assert_int_equal(blw_sprites_events(clips.sprites, &batch, since, &list, NULL), BLW_OK);
            /* Nothing fires before the start. */
            const blw_time from = since > started ? since : started;
            assert_crossed(&unrolled, (batch.reverse ? unrolled.length - 1 : 0) + direction * from, direction,
                           batch.now > from ? batch.now - from : 0, &list);
        }
    }
    blw_sprites_destroy(clips.sprites);
}

TEST(a_tick_lists_each_entry_into_a_frame_in_either_direction) {
    random_source random = {5};
    const model clips = model_create(NULL, &random, MODEL_CLIPS, MODEL_TINY);
    blw_event events[MOST_EVENTS];
    blw_event_list list = {.events = events, .capacity = MOST_EVENTS};
    for (uint32_t round = 0; round < 8 * MODEL_CLIPS; round++) {
        const model_unrolled unrolled = model_unroll(&clips.clips[round / 8], BLW_OWN_WRAP);
        const blw_time direction = round % 2 != 0 ? -1 : 1;
        blw_animator animator = {direction < 0 ? unrolled.length : 0, (float)direction, (uint16_t)(round / 8), true,
                                 false};
        uint32_t frame = 0;
        blw_sprite_tick_desc tick = {.count = 1, .animators = &animator, .frames = &frame, .events = &list};
        for (blw_time position = animator.position; animator.playing && position * direction < 200;
             position += direction * tick.step) {
            tick.step = random_between(&random, 0, random_below(&random, 4) == 0 ? 60 : 3);
            assert_int_equal(blw_sprites_tick(clips.sprites, &tick, NULL), BLW_OK);
            assert_crossed(&unrolled, position, direction, tick.step + animator.finished, &list);
        }
    }
    blw_sprites_destroy(clips.sprites);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_batch_can_override_reverse_and_stretch_a_clip),
        cmocka_unit_test(a_bad_batch_is_refused),
        cmocka_unit_test(random_batches_sample_as_the_model_does_and_allocate_nothing),
        cmocka_unit_test(batches_give_the_same_bits_on_every_backend),
        cmocka_unit_test(an_event_fires_once_a_pass_and_a_full_buffer_counts_the_rest),
        cmocka_unit_test(a_batch_lists_each_entry_into_a_frame_however_time_is_sliced),
        cmocka_unit_test(a_tick_lists_each_entry_into_a_frame_in_either_direction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
