/* Bad input to the builder and to the batch calls. */
#include "support/heap.h"
#include "timeline/fixture.h"

#include <math.h>

static void assert_bake_fails(blw_timeline_builder* builder, blw_result code, const char* words) {
    blw_timeline* timeline = (blw_timeline*)builder;
    blw_error error;
    assert_fails(blw_timeline_bake(builder, &timeline, &error), error, code, words);
    assert_null(timeline);
    blw_timeline_builder_destroy(builder);
}

static void assert_key_fails(blw_value_type type, const void* value, blw_time duration, const blw_easing* easing,
                             blw_result code, const char* words) {
    blw_chain* keys;
    blw_timeline_builder* builder = one_track(type, type == BLW_TYPE_DISCRETE ? 4 : 0, &keys);
    blw_key_value(keys, value, duration, easing);
    blw_hold(keys, -5);
    assert_bake_fails(builder, code, words);
}

TEST(a_bad_key_is_named_and_the_first_error_is_kept) {
    const float one = 1;
    const blw_result argument = BLW_ERROR_ARGUMENT;
    const blw_easing backwards = blw_easing_bezier(2, 0, 0, 1);
    assert_key_fails(BLW_TYPE_FLOAT, &one, -1, NULL, argument,
                     "clip \"clip\", track \"value\": key 0: the duration is negative");
    assert_key_fails(BLW_TYPE_FLOAT, &one, 0, NULL, argument, "key 1: the duration is negative");
    assert_key_fails(BLW_TYPE_FLOAT, NULL, 0, NULL, argument, "NULL");
    assert_key_fails(BLW_TYPE_FLOAT, &one, 0, &backwards, argument, "x1");
    assert_key_fails(BLW_TYPE_FLOAT, &one, INT64_C(1) << 48, NULL, BLW_ERROR_LIMIT, "48 bits");
    assert_key_fails(BLW_TYPE_VEC2, &(blw_vec2){0, NAN}, 0, NULL, argument, "NaN");
    assert_key_fails(BLW_TYPE_VEC3, &(blw_vec3){0, 0, -2e30f}, 0, NULL, argument, "1e30");
    assert_key_fails(BLW_TYPE_QUAT, &(blw_quat){0}, 0, NULL, argument, "quaternion is zero");
    assert_key_fails(BLW_TYPE_INT, &(int32_t){(1 << 24) + 1}, 0, NULL, argument, "2^24");
    assert_key_fails(BLW_TYPE_DISCRETE, &one, 0, &blw_ease_in, argument, "discrete");

    blw_chain* keys;
    blw_timeline_builder* builder = one_track(BLW_TYPE_FLOAT, 0, &keys);
    blw_hold(keys, SECOND);
    assert_bake_fails(builder, argument, "a hold needs a key");
    builder = one_track(BLW_TYPE_INT, 0, &keys);
    blw_key(keys, 1, 0, NULL);
    assert_bake_fails(builder, argument, "type is float, and the track's is int");
    builder = one_track(BLW_TYPE_FLOAT, 0, &keys);
    blw_key(keys, 1, SECOND, NULL);
    blw_key_at(keys, &(blw_key_desc){.time = SECOND - 1, .value = &one});
    assert_bake_fails(builder, argument, "backwards");
    builder = one_track(BLW_TYPE_FLOAT, 0, &keys);
    blw_key_at(keys, &(blw_key_desc){.value = &one, .out_tangent = &(float){INFINITY}});
    assert_bake_fails(builder, argument, "out_tangent");
}

TEST(a_bad_track_clip_or_event_is_named) {
    const blw_result argument = BLW_ERROR_ARGUMENT;
    blw_timeline_builder* builder = example_builder(NULL);
    assert_null(blw_key_track(builder, ENTRANCE, TRACK_X));
    assert_bake_fails(builder, argument, "twice");
    builder = example_builder(NULL);
    assert_int_equal(blw_add_int_track(builder, "y", 0), BLW_NONE);
    assert_bake_fails(builder, argument, "track \"y\": the name is a duplicate");
    builder = example_builder(NULL);
    assert_int_equal(blw_add_clip(builder, "blink"), BLW_NONE);
    assert_bake_fails(builder, argument, "clip \"blink\": the name is a duplicate");
    builder = example_builder(NULL);
    blw_add_track(builder, &(blw_track_desc){.name = "weights", .type = BLW_TYPE_FLOAT_ARRAY, .size = 6});
    assert_bake_fails(builder, argument, "whole number of floats");
    builder = example_builder(NULL);
    blw_key_track(builder, BLINK, 9);
    assert_bake_fails(builder, argument, "no track 9");
    builder = example_builder(NULL);
    blw_add_event(builder, BLINK, SECOND + 1, 77);
    assert_bake_fails(builder, argument, "event 77");
    assert_bake_fails(blw_timeline_builder_create(&(blw_context){.backend = BLW_BACKEND_WASM128}),
                      BLW_ERROR_UNSUPPORTED, "wasm128");
    assert_bake_fails(NULL, BLW_ERROR_MEMORY, "builder is NULL");
}

TEST(the_last_of_65536_clips_packs_and_one_more_is_refused) {
    blw_timeline_builder* builder = blw_timeline_builder_create(NULL);
    blw_timeline_builder_configure(builder, &(blw_timeline_desc){.repeated_clip_names = true});
    const blw_track track = blw_add_float_track(builder, "x", -1);
    for (int i = 0; i < 65536; i++) {
        blw_add_clip(builder, "same");
    }
    blw_key(blw_key_track(builder, 65535, track), 4, SECOND, NULL);
    blw_timeline* timeline = NULL;
    assert_int_equal(blw_timeline_bake(builder, &timeline, NULL), BLW_OK);
    assert_int_equal(blw_timeline_find_clip(timeline, "same"), 0);
    float value = 0;
    assert_int_equal(blw_timeline_read(timeline, blw_timeline_locate(timeline, 65535, 5, BLW_LOOP), 0, &value, NULL),
                     BLW_OK);
    assert_near(value, 4, 0);
    assert_int_equal(blw_timeline_read(timeline, blw_timeline_locate(timeline, 65536, 5, BLW_LOOP), 0, &value, NULL),
                     BLW_OK);
    assert_near(value, -1, 0);
    blw_timeline_destroy(timeline);
    blw_add_clip(builder, NULL);
    assert_bake_fails(builder, BLW_ERROR_LIMIT, "65,536");
}

TEST(the_baked_size_is_reported_and_can_be_limited) {
    test_heap heap = {0};
    const blw_context context = test_heap_context(&heap);
    blw_timeline* timeline = bake(example_builder(&context));
    const size_t bytes = blw_timeline_bytes(timeline);
    assert_int_equal(bytes, heap.live_bytes);
    blw_timeline_destroy(timeline);
    blw_timeline_builder* builder = example_builder(NULL);
    blw_timeline_builder_configure(builder, &(blw_timeline_desc){.max_bytes = bytes - 1});
    assert_bake_fails(builder, BLW_ERROR_LIMIT, "max_bytes");
}

TEST(a_bad_batch_is_named_and_writes_nothing) {
    blw_timeline* timeline = bake(example_builder(NULL));
    const blw_time times[2] = {0};
    const blw_sample sample = 0;
    const blw_playhead playhead = {0};
    const float speed = 1;
    float values[2] = {7, 7};
    const blw_output output = {TRACK_X, values, 0};
    const struct {
        blw_batch batch;
        const char* words;
    } bad_batches[] = {
        {{.count = 2}, "exactly one"},
        {{.count = 2, .started = times, .elapsed = times}, "exactly one"},
        {{.count = 2, .started = times, .started_stride = 4}, "batch.started has a stride of 4"},
        {{.count = 2, .started = times, .clip = 2}, "batch.clip is 2"},
        {{.count = 2, .started = times, .clip = BLW_NONE}, "not found"},
        {{.count = 2, .started = times, .wrap = 4}, "batch.wrap"},
        {{.count = 2, .started = times, .duration = -1}, "batch.duration"},
        {{.count = 2, .first = SIZE_MAX, .started = times}, "overflows"},
        {{.count = 1, .samples = &sample, .wrap = BLW_LOOP}, "already wrapped"},
        {{.count = 1, .playheads = &playhead, .speeds = &speed}, "their own speeds"},
    };
    blw_error error;
    for (size_t i = 0; i < COUNT_OF(bad_batches); i++) {
        assert_fails(blw_timeline_sample(timeline, &bad_batches[i].batch, &output, 1, &error), error,
                     BLW_ERROR_ARGUMENT, bad_batches[i].words);
    }
    const blw_batch batch = {.count = 2, .started = times};
    const blw_output no_data[] = {output, {TRACK_Y, NULL, 0}};
    const blw_output no_track[] = {output, {3, values, 0}};
    assert_fails(blw_timeline_sample(timeline, &batch, no_data, 2, &error), error, BLW_ERROR_ARGUMENT,
                 "outputs[1]: data is NULL");
    assert_fails(blw_timeline_sample(timeline, &batch, no_track, 2, &error), error, BLW_ERROR_ARGUMENT,
                 "outputs[1]: track is 3");
    assert_fails(blw_timeline_sample(timeline, NULL, &output, 1, &error), error, BLW_ERROR_ARGUMENT, "batch is NULL");
    assert_fails(blw_timeline_sample(NULL, &batch, &output, 1, &error), error, BLW_ERROR_ARGUMENT, "timeline is NULL");
    assert_fails(blw_timeline_pack(timeline, &batch, NULL, 0, &error), error, BLW_ERROR_ARGUMENT, "samples is NULL");
    assert_fails(blw_timeline_events(timeline, &batch, 1, &(blw_event_list){0}, &error), error, BLW_ERROR_ARGUMENT,
                 "since");
    assert_fails(blw_timeline_events(timeline, &batch, 0, &(blw_event_list){.capacity = 1}, &error), error,
                 BLW_ERROR_ARGUMENT, "list.events");
    assert_true(values[0] == 7 && values[1] == 7);
    assert_ok(blw_timeline_sample(timeline, &(blw_batch){0}, no_data, 2, &error), error);
    blw_timeline_destroy(timeline);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_key_is_named_and_the_first_error_is_kept),
        cmocka_unit_test(a_bad_track_clip_or_event_is_named),
        cmocka_unit_test(the_last_of_65536_clips_packs_and_one_more_is_refused),
        cmocka_unit_test(the_baked_size_is_reported_and_can_be_limited),
        cmocka_unit_test(a_bad_batch_is_named_and_writes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
