/* Every way into the kernels gives the bits that one entity gets: by count, layout, size of run and size of time. */
#include "support/harness.h"
#include "timeline/fixture.h"

#include <stdlib.h>

enum {
    ENTITIES = 300,
    MOST_FLOATS = 10,
    CLIPS = 48
};

static const blw_track_desc kinds[] = {
    {.name = "a"},
    {.name = "b"},
    {.name = "c"},
    {.name = "vec2", .type = BLW_TYPE_VEC2},
    {.name = "vec3", .type = BLW_TYPE_VEC3},
    {.name = "vec4", .type = BLW_TYPE_VEC4},
    {.name = "quat", .type = BLW_TYPE_QUAT},
    {.name = "int", .type = BLW_TYPE_INT},
    {.name = "one", .type = BLW_TYPE_FLOAT_ARRAY, .size = sizeof(float)},
    {.name = "seven", .type = BLW_TYPE_FLOAT_ARRAY, .size = sizeof(float[7])},
    {.name = "tag", .type = BLW_TYPE_DISCRETE, .size = 4},
    {.name = "record", .type = BLW_TYPE_DISCRETE, .size = sizeof(float[MOST_FLOATS])},
};

/* Clips 0 and 2 have a piece for each key, in every track. The values are close, so that no rotation is sliced. */
static blw_timeline* with_keys(const blw_context* context, int keys, bool curved, blw_clip clips) {
    random_source random = {(uint64_t)keys};
    blw_timeline_builder* builder = blw_timeline_builder_create(context);
    for (blw_clip clip = 0; clip < clips; clip++) {
        blw_set_clip_length(builder, blw_add_clip(builder, NULL), SECOND);
    }
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        const blw_track track = blw_add_track(builder, &kinds[kind]);
        for (blw_clip clip = 0; clip <= 2; clip += 2) {
            blw_chain* chain = blw_key_track(builder, clip, track);
            for (int32_t key = 0; key < keys; key++) {
                float value[MOST_FLOATS];
                for (size_t i = 0; i < MOST_FLOATS; i++) {
                    value[i] = random_float(&random, 1, 1.01f);
                }
                const bool is_eased = curved && kinds[kind].type != BLW_TYPE_DISCRETE;
                blw_key_value(chain, kinds[kind].type == BLW_TYPE_INT ? (const void*)&key : value,
                              key > 0 ? random_between(&random, 1, SECOND / 4) : 0,
                              is_eased ? &blw_ease_quad_in : NULL);
            }
        }
    }
    return bake(builder);
}

static void assert_as_one_by_one(const blw_timeline* timeline, blw_batch batch, size_t padding) {
    static float together[COUNT_OF(kinds)][ENTITIES * (MOST_FLOATS + 1)];
    static float alone[COUNT_OF(kinds)][ENTITIES * (MOST_FLOATS + 1)];
    memset(together, 0, sizeof together);
    memset(alone, 0, sizeof alone);
    blw_output outputs[COUNT_OF(kinds)];
    for (blw_track track = 0; track < COUNT_OF(kinds); track++) {
        outputs[track] = (blw_output){track, together[track], blw_timeline_track_info(timeline, track).size + padding};
    }
    blw_error error;
    assert_ok(blw_timeline_sample(timeline, &batch, outputs, COUNT_OF(outputs), &error), error);
    for (size_t place = batch.first; place < batch.first + batch.count; place++) {
        blw_batch one = batch;
        one.first = batch.indices != NULL ? batch.indices[place] : place;
        one.count = 1;
        one.indices = NULL;
        for (blw_track track = 0; track < COUNT_OF(kinds); track++) {
            assert_int_equal(
                blw_timeline_sample(timeline, &one, &(blw_output){track, alone[track], outputs[track].stride}, 1, NULL),
                BLW_OK);
        }
    }
    assert_int_equal(memcmp((const void*)together, (const void*)alone, sizeof alone), 0);
}

TEST(runs_at_the_edge_of_each_lookup_size_sample_alike) {
    const int key_counts[] = {1, 4, 5, 8, 9, 16, 17, 32, 33, 48, 49, 64, 65};
    blw_time started[ENTITIES];
    random_source random = {1};
    for (size_t i = 0; i < ENTITIES; i++) {
        started[i] = random_between(&random, -100 * SECOND, 0);
    }
    for (size_t i = 0; test_backend(i) != BLW_BACKEND_BEST; i++) {
        for (size_t k = 0; k < 2 * COUNT_OF(key_counts); k++) {
            blw_timeline* timeline =
                with_keys(&(blw_context){.backend = test_backend(i)}, key_counts[k / 2], k % 2 != 0, 3);
            const blw_batch batch = {.first = 3, .count = 117, .started = started, .wrap = BLW_LOOP};
            assert_as_one_by_one(timeline, batch, 0);
            assert_as_one_by_one(timeline, batch, sizeof(float));
            blw_timeline_destroy(timeline);
        }
    }
}

TEST(an_index_list_touches_its_entities_alone) {
    static blw_playhead playheads[ENTITIES];
    blw_clip clips[ENTITIES];
    blw_wrap wraps[ENTITIES];
    uint32_t indices[ENTITIES];
    random_source random = {2};
    for (uint32_t i = 0; i < ENTITIES; i++) {
        playheads[i] =
            (blw_playhead){.offset = random_between(&random, 0, 9 * SECOND), .speed = random_float(&random, -2, 2)};
        clips[i] = random_below(&random, 5);
        wraps[i] = (blw_wrap)random_below(&random, 4);
        indices[i] = i * 7 % ENTITIES;
    }
    for (size_t i = 0; test_backend(i) != BLW_BACKEND_BEST; i++) {
        /* Among the more clips, the tracks are stored sparsely. */
        for (blw_clip clip_count = 3; clip_count <= CLIPS + 3; clip_count += CLIPS) {
            blw_timeline* timeline = with_keys(&(blw_context){.backend = test_backend(i)}, 6, true, clip_count);
            blw_batch batch = {.now = SECOND,
                               .first = 5,
                               .count = 283,
                               .playheads = playheads,
                               .indices = indices,
                               .entity_count = ENTITIES};
            assert_as_one_by_one(timeline, batch, 0);
            batch.clips = clips;
            batch.wraps = wraps;
            assert_as_one_by_one(timeline, batch, sizeof(float));
            blw_timeline_destroy(timeline);
        }
    }
}

TEST(a_discrete_value_of_any_size_is_copied_whole) {
    unsigned char key[40];
    for (size_t size = 1; size <= sizeof key; size++) {
        key[size - 1] = (unsigned char)size;
        blw_chain* keys;
        blw_timeline_builder* builder = one_track(BLW_TYPE_DISCRETE, size, &keys);
        blw_key_value(keys, key, 0, NULL);
        blw_timeline* timeline = bake(builder);
        unsigned char value[sizeof key + 1] = {0};
        value_at(timeline, 0, 0, 0, value);
        assert_memory_equal(value, key, size);
        assert_int_equal(value[size], 0);
        blw_timeline_destroy(timeline);
    }
}

TEST(packing_and_events_follow_an_index_list_and_a_bad_index_is_named) {
    blw_timeline_builder* builder = example_builder(NULL);
    blw_add_event(builder, BLINK, 5, 9);
    blw_timeline* timeline = bake(builder);
    const blw_time elapsed[] = {7, 1, 2, 8};
    blw_batch batch = {
        .count = 3, .elapsed = elapsed, .clip = BLINK, .indices = (const uint32_t[]){3, 1, 0}, .entity_count = 4};
    blw_sample samples[4] = {0};
    assert_int_equal(blw_timeline_pack(timeline, &batch, samples, 0, NULL), BLW_OK);
    for (size_t i = 0; i < 4; i++) {
        assert_int_equal(samples[i], i == 2 ? 0 : blw_sample_make(BLINK, elapsed[i]));
    }
    blw_event events[4];
    blw_event_list list = {.events = events, .capacity = 4};
    assert_int_equal(blw_timeline_events(timeline, &batch, -4, &list, NULL), BLW_OK);
    assert_true(list.count == 2 && events[0].entity == 3 && events[1].entity == 0);

    blw_error error;
    batch.entity_count = 3;
    assert_int_equal(blw_timeline_pack(timeline, &batch, samples, 0, &error), BLW_ERROR_ARGUMENT);
    assert_non_null(strstr(error.message, "batch.indices[0] is 3"));
    batch.entity_count = 0;
    assert_int_equal(blw_timeline_pack(timeline, &batch, samples, 0, &error), BLW_ERROR_ARGUMENT);
    assert_non_null(strstr(error.message, "needs batch.entity_count"));
    blw_timeline_destroy(timeline);
}

/* Of any size, and often next to a power of two, where the kernels hand over to each other. */
static blw_time any_time(random_source* random, uint32_t least_bits, uint32_t most_bits) {
    const blw_time power = INT64_C(1) << (least_bits + random_below(random, most_bits - least_bits + 1));
    const blw_time size = random_below(random, 4) == 0 ? power + random_between(random, -1, 1)
                                                       : power + random_between(random, 0, power - 1);
    return random_below(random, 2) == 0 ? size : -size;
}

static void check_far_times(random_source* random, blw_backend backend) {
    enum {
        COUNT = 32
    };
    const blw_time length = random_below(random, 16) == 0 ? 0 : llabs(any_time(random, 0, 46));
    blw_timeline_builder* builder = blw_timeline_builder_create(&(blw_context){.backend = backend});
    blw_set_clip_length(builder, blw_add_clip(builder, NULL), length);
    blw_timeline* timeline = bake(builder);
    const blw_time now = any_time(random, 48, 61);
    blw_playhead playheads[COUNT];
    blw_wrap wraps[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        const float speed = random_below(random, 2) == 0 ? 1.0f : random_float(random, -3, 3);
        playheads[i] = (blw_playhead){any_time(random, 30, 62), any_time(random, 30, 62), speed};
        if (i % 4 == 0) {
            playheads[i].started = now / 2;
            playheads[i].offset = 0;
            playheads[i].offset = length / 3 - blw_playhead_elapsed(playheads[i], now);
        }
        wraps[i] = (blw_wrap)random_below(random, 4);
    }
    const blw_batch batch = {
        .now = now, .count = COUNT, .playheads = playheads, .wrap = wraps[0], .wraps = now % 2 == 0 ? wraps : NULL};
    blw_sample samples[COUNT];
    assert_int_equal(blw_timeline_pack(timeline, &batch, samples, 0, NULL), BLW_OK);
    for (size_t i = 0; i < COUNT; i++) {
        assert_int_equal(samples[i], blw_timeline_locate(timeline, 0, blw_playhead_elapsed(playheads[i], now),
                                                         wraps[batch.wraps != NULL ? i : 0]));
    }
    blw_timeline_destroy(timeline);
}

TEST(times_of_any_size_wrap_as_integers_do) {
    for (size_t i = 0; test_backend(i) != BLW_BACKEND_BEST; i++) {
        random_source random = {3};
        for (int trial = 0; trial < 2000; trial++) {
            check_far_times(&random, test_backend(i));
        }
    }
}

static void unix_time_case(harness_run* run) {
    blw_timeline* timeline = with_keys(run->context, 5, false, 3);
    const blw_time now = 1800000000 * SECOND;
    const harness_array started = harness_input(run, sizeof(blw_time), sizeof(blw_time));
    const harness_array values = harness_output(run, sizeof(float), sizeof(float));
    for (size_t i = 0; i < run->count; i++) {
        *(blw_time*)harness_at(started, i) =
            random_between(&run->random, 0, 100 * SECOND) + (run->count % 2 == 0 && i % 3 == 1 ? now : 0);
    }
    blw_batch batch = {
        .now = now, .started = started.data, .started_stride = started.stride, .wrap = (blw_wrap)(run->count % 3)};
    while (harness_next_range(run, &batch.first, &batch.count)) {
        assert_int_equal(blw_timeline_sample(timeline, &batch, &(blw_output){0, values.data, values.stride}, 1, NULL),
                         BLW_OK);
    }
    for (size_t i = 0; i < run->count; i++) {
        float expected = 0;
        const blw_sample sample =
            blw_timeline_locate(timeline, 0, now - *(blw_time*)harness_at(started, i), batch.wrap);
        assert_int_equal(blw_timeline_read(timeline, sample, 0, &expected, NULL), BLW_OK);
        assert_memory_equal(harness_at(values, i), &expected, sizeof expected);
    }
    blw_timeline_destroy(timeline);
}

TEST(unix_time_gives_the_same_bits_on_every_backend) {
    harness_check((harness_case){.run = unix_time_case});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_at_the_edge_of_each_lookup_size_sample_alike),
        cmocka_unit_test(an_index_list_touches_its_entities_alone),
        cmocka_unit_test(a_discrete_value_of_any_size_is_copied_whole),
        cmocka_unit_test(packing_and_events_follow_an_index_list_and_a_bad_index_is_named),
        cmocka_unit_test(times_of_any_size_wrap_as_integers_do),
        cmocka_unit_test(unix_time_gives_the_same_bits_on_every_backend),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
