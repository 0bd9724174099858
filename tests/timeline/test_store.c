/* Timelines and curves in baked files. */
#include "billow/curve.h"
#include "support/baked.h"
#include "support/heap.h"
#include "timeline/model.h"

#include <math.h>

static void assert_samples_alike(const blw_timeline* a, const blw_timeline* b, random_source* random) {
    enum {
        COUNT = 100
    };
    static uint32_t values[2][MODEL_TRACKS][COUNT * MODEL_WIDTH];
    blw_time elapsed[COUNT];
    blw_clip clips[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        elapsed[i] = random_between(random, 0, 1000 * SECOND);
        clips[i] = random_below(random, MODEL_CLIPS + 1);
    }
    const blw_batch batch = {.count = COUNT, .elapsed = elapsed, .clips = clips, .wrap = BLW_LOOP};
    for (size_t which = 0; which < 2; which++) {
        blw_output outputs[MODEL_TRACKS];
        for (blw_track track = 0; track < MODEL_TRACKS; track++) {
            outputs[track] = (blw_output){track, values[which][track], 0};
        }
        assert_int_equal(blw_timeline_sample(which == 0 ? a : b, &batch, outputs, MODEL_TRACKS, NULL), BLW_OK);
    }
    assert_memory_equal(values[0], values[1], sizeof values[0]);
}

static test_file written(const blw_timeline* timeline) {
    const blw_baked_item item = blw_timeline_item("it", timeline);
    return test_file_write(&item, 1);
}

/* What is loaded must write the same bytes again. */
static blw_timeline* through_a_file(const blw_timeline* timeline) {
    const test_file file = written(timeline);
    blw_timeline* loaded = NULL;
    blw_error error;
    assert_ok(blw_timeline_load(NULL, &file.opened, "it", &loaded, &error), error);
    const test_file again = written(loaded);
    assert_true(again.size == file.size && memcmp(again.bytes, file.bytes, file.size) == 0);
    free(again.bytes);
    free(file.bytes);
    return loaded;
}

TEST(random_timelines_come_back_with_the_same_bits) {
    static model source;
    for (uint64_t seed = 0; seed < 8; seed++) {
        random_source random = {seed};
        model_make(&random, &source);
        blw_timeline* timeline = NULL;
        assert_int_equal(model_bake(&source, &(blw_context){.backend = BLW_BACKEND_SCALAR}, &timeline, NULL), BLW_OK);
        blw_timeline* loaded = through_a_file(timeline);
        assert_samples_alike(timeline, loaded, &random);
        blw_timeline_destroy(loaded);
        blw_timeline_destroy(timeline);
    }
}

TEST(clips_with_no_keys_keep_their_names_lengths_and_events_in_few_bytes) {
    blw_timeline_builder* builder = example_builder(NULL);
    blw_timeline_builder_configure(builder, &(blw_timeline_desc){.repeated_clip_names = true});
    for (blw_clip clip = 2; clip < 500; clip++) {
        blw_set_clip_length(builder, blw_add_clip(builder, "walk"), clip * SECOND);
        blw_add_event(builder, clip, SECOND, clip);
    }
    blw_set_clip_length(builder, ENTRANCE, SECOND);
    blw_timeline* timeline = bake(builder);
    blw_timeline* loaded = through_a_file(timeline);
    const blw_clip_info last = blw_timeline_clip_info(loaded, 499);
    assert_true(strcmp(last.name, "walk") == 0 && last.length == 499 * SECOND && last.event_count == 1);
    assert_int_equal(blw_timeline_clip_info(loaded, ENTRANCE).length, 4 * SECOND);
    assert_true(blw_timeline_is_keyed(loaded, BLINK, TRACK_Y) && !blw_timeline_is_keyed(loaded, 9, TRACK_Y));
    assert_near(float_at(loaded, BLINK, TRACK_Y, SECOND / 2), 5, 1e-5);
    assert_in_range(blw_timeline_bytes(loaded), 0, 500 * 128);
    blw_timeline_destroy(loaded);
    blw_timeline_destroy(timeline);
}

static void assert_floats(const blw_timeline* door, const char* track, const double* expected, size_t count) {
    float values[5];
    value_at(door, blw_timeline_find_clip(door, "open"), blw_timeline_find_track(door, track), SECOND, values);
    for (size_t i = 0; i < count; i++) {
        assert_near(values[i], expected[i], 5e-5);
    }
}

/* Every track of "open" has keys at 0 and 2 s. x and the weights ease in quadratically, from 0. */
TEST(a_version_1_timeline_loads) {
    const test_file file = test_file_read("v1/timeline.blw");
    blw_timeline* door = NULL;
    blw_error error;
    assert_ok(blw_timeline_load(NULL, &file.opened, "door", &door, &error), error);
    free(file.bytes);
    assert_floats(door, "x", (double[]){8.0 / 4}, 1);
    assert_floats(door, "weights", (double[]){1, 2, 3, 4, 5}, 5);
    assert_floats(door, "position", (double[]){2, 4, 6}, 3);
    assert_floats(door, "rotation", (double[]){0, sin(0.1), 0, cos(0.1)}, 4);
    assert_int_equal(int_at(door, 0, blw_timeline_find_track(door, "frame"), SECOND), 15);
    char state[3];
    value_at(door, 0, blw_timeline_find_track(door, "state"), SECOND, state);
    assert_string_equal(state, "cd");
    assert_near(float_at(door, blw_timeline_find_clip(door, "slow"), 0, 450 * SECOND), 450, 1e-3);
    assert_near(float_at(door, blw_timeline_find_clip(door, "rest"), 0, 0), -1, 0);
    assert_int_equal(blw_timeline_clip_info(door, 2).length, SECOND / 2);
    blw_event events[3];
    blw_event_list list = {.events = events, .capacity = 3};
    const blw_batch batch = {.now = 2 * SECOND, .count = 1, .started = &(blw_time){0}};
    assert_ok(blw_timeline_events(door, &batch, 0, &list, &error), error);
    assert_true(list.count == 2 && events[0].id == 8 && events[1].id == 7 && events[1].time == SECOND);
    blw_timeline_destroy(door);
}

static float eased(const blw_curve* curve, float input) {
    float output = 0;
    assert_int_equal(
        blw_curve_evaluate(curve, &(blw_curve_batch){.count = 1, .input = &input, .output = &output}, NULL), BLW_OK);
    return output;
}

TEST(a_version_1_curve_loads) {
    const test_file file = test_file_read("v1/timeline.blw");
    blw_curve* pop = NULL;
    blw_error error;
    assert_ok(blw_curve_load(NULL, &file.opened, "pop", &pop, &error), error);
    free(file.bytes);
    for (int i = 0; i <= 64; i++) {
        assert_near(eased(pop, (float)i / 64), blw_easing_evaluate(&blw_ease_bounce_out, i / 64.0), 1e-5);
    }
    blw_curve_destroy(pop);
}

TEST(every_named_easing_comes_back_with_the_same_bits) {
    for (size_t index = 0; blw_easing_name(index) != NULL; index++) {
        blw_easing easing;
        blw_curve* curves[2];
        blw_error error;
        assert_ok(blw_easing_find(blw_easing_name(index), &easing, &error), error);
        assert_ok(blw_curve_create(NULL, &(blw_curve_desc){.easing = &easing}, &curves[0], &error), error);
        const blw_baked_item item = blw_curve_item(NULL, curves[0]);
        const test_file file = test_file_write(&item, 1);
        assert_ok(blw_curve_load(NULL, &file.opened, NULL, &curves[1], &error), error);
        for (int i = 0; i <= 50; i++) {
            assert_near(eased(curves[1], (float)i / 50), eased(curves[0], (float)i / 50), 0);
        }
        blw_curve_destroy(curves[0]);
        blw_curve_destroy(curves[1]);
        free(file.bytes);
    }
}

static blw_result load_and_use(const blw_baked* file, void* context, blw_error* error) {
    blw_timeline* timeline = NULL;
    blw_curve* curve = NULL;
    blw_result result = blw_timeline_load(context, file, NULL, &timeline, error);
    result = result == BLW_OK ? blw_curve_load(context, file, NULL, &curve, error) : result;
    for (blw_track track = 0; result == BLW_OK && track < blw_timeline_track_count(timeline); track++) {
        float value[8];
        assert_in_range(blw_timeline_track_info(timeline, track).size, 1, sizeof value);
        value_at(timeline, 0, track, SECOND, value);
        value_at(timeline, 1, track, INT64_MAX, value);
        eased(curve, (float)track / 5);
    }
    blw_curve_destroy(curve);
    blw_timeline_destroy(timeline);
    return result;
}

TEST(changed_bytes_with_a_right_checksum_are_refused_or_harmless) {
    const test_file file = test_file_read("v1/timeline.blw");
    assert_survives_changed_bytes(file, load_and_use, NULL);
    free(file.bytes);
}

static blw_result load_in(const blw_context* context, void* file, blw_error* error) {
    blw_context copy = *context;
    return load_and_use(file, &copy, error);
}

TEST(a_failed_allocation_while_loading_leaks_nothing) {
    test_file file = test_file_read("v1/timeline.blw");
    assert_survives_every_failed_allocation(load_in, &file.opened);
    free(file.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_timelines_come_back_with_the_same_bits),
        cmocka_unit_test(clips_with_no_keys_keep_their_names_lengths_and_events_in_few_bytes),
        cmocka_unit_test(a_version_1_timeline_loads),
        cmocka_unit_test(a_version_1_curve_loads),
        cmocka_unit_test(every_named_easing_comes_back_with_the_same_bits),
        cmocka_unit_test(changed_bytes_with_a_right_checksum_are_refused_or_harmless),
        cmocka_unit_test(a_failed_allocation_while_loading_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
