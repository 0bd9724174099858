/* Random timelines against the model, and every backend against scalar. */
#include "support/harness.h"
#include "support/heap.h"
#include "timeline/model.h"

static blw_timeline* bake_model(const model* source, const blw_context* context) {
    blw_timeline* timeline = NULL;
    blw_error error;
    assert_ok(model_bake(source, context, &timeline, &error), error);
    return timeline;
}

/* Often on a key or a tick from one. */
static blw_time random_time(random_source* random, const model* source, blw_clip clip) {
    const model_chain* chain = &source->chains[clip][random_below(random, MODEL_TRACKS)];
    if (chain->count == 0 || random_below(random, 2) == 0) {
        return random_between(random, 0, source->lengths[clip]);
    }
    const blw_time key = chain->keys[random_below(random, (uint32_t)chain->count)].time;
    return random_between(random, key - (key > 0), key + (key < source->lengths[clip]));
}

enum {
    ENTITIES = 200
};

typedef struct entity {
    blw_time time;
    blw_clip clip;
    float values[MODEL_TRACKS][MODEL_WIDTH];
} entity;

static void check_model(random_source* random, const model* source, const blw_timeline* timeline, bool mixed) {
    static entity entities[ENTITIES];
    const blw_clip clip = random_below(random, MODEL_CLIPS);
    for (size_t i = 0; i < ENTITIES; i++) {
        entities[i].clip = mixed ? random_below(random, MODEL_CLIPS) : clip;
        entities[i].time = random_time(random, source, entities[i].clip);
    }
    blw_output outputs[MODEL_TRACKS];
    for (blw_track track = 0; track < MODEL_TRACKS; track++) {
        outputs[track] = (blw_output){track, entities[0].values[track], sizeof(entity)};
    }
    const blw_batch batch = {.count = ENTITIES,
                             .elapsed = &entities[0].time,
                             .elapsed_stride = sizeof(entity),
                             .clip = clip,
                             .clips = mixed ? &entities[0].clip : NULL,
                             .clips_stride = sizeof(entity)};
    assert_int_equal(blw_timeline_sample(timeline, &batch, outputs, MODEL_TRACKS, NULL), BLW_OK);
    for (blw_track track = 0; track < MODEL_TRACKS; track++) {
        static float alone[ENTITIES][MODEL_WIDTH];
        assert_int_equal(blw_timeline_sample(timeline, &batch, &(blw_output){track, alone, sizeof alone[0]}, 1, NULL),
                         BLW_OK);
        for (size_t i = 0; i < ENTITIES; i++) {
            const entity* at = &entities[i];
            float read[MODEL_WIDTH];
            assert_int_equal(blw_timeline_read(timeline, blw_sample_make(at->clip, at->time), track, read, NULL),
                             BLW_OK);
            assert_memory_equal(at->values[track], alone[i], model_width(track) * sizeof(float));
            assert_memory_equal(at->values[track], read, model_width(track) * sizeof(float));
            model_check(source, at->clip, track, at->time, read);
        }
    }
}

TEST(random_timelines_match_the_model_with_the_same_bits_on_every_path) {
    static model source;
    for (uint64_t seed = 0; seed < 30; seed++) {
        random_source random = {seed};
        model_make(&random, &source);
        blw_timeline* timeline = bake_model(&source, NULL);
        check_model(&random, &source, timeline, false);
        check_model(&random, &source, timeline, true);
        blw_timeline_destroy(timeline);
    }
}

static void sample_every_track(harness_run* run, const blw_timeline* timeline, blw_batch batch) {
    blw_output outputs[MODEL_TRACKS + 1];
    for (blw_track i = 0; i < COUNT_OF(outputs); i++) {
        const blw_track track = i % MODEL_TRACKS;
        const harness_array values = harness_output(run, model_width(track) * sizeof(float), sizeof(float));
        outputs[i] = (blw_output){track, values.data, values.stride};
    }
    const harness_array samples = harness_output(run, sizeof(blw_sample), sizeof(blw_sample));
    while (harness_next_range(run, &batch.first, &batch.count)) {
        assert_int_equal(blw_timeline_sample(timeline, &batch, outputs, COUNT_OF(outputs), NULL), BLW_OK);
        assert_int_equal(blw_timeline_pack(timeline, &batch, samples.data, samples.stride, NULL), BLW_OK);
    }
}

static void sampling_case(harness_run* run) {
    static model source;
    model_make(&run->random, &source);
    blw_timeline* timeline = bake_model(&source, run->context);
    const harness_array started = harness_input(run, sizeof(blw_time), sizeof(blw_time));
    const harness_array clips = harness_input(run, sizeof(blw_clip), sizeof(blw_clip));
    const harness_array wraps = harness_input(run, sizeof(blw_wrap), sizeof(blw_wrap));
    const harness_array speeds = harness_input(run, sizeof(float), sizeof(float));
    for (size_t i = 0; i < run->count; i++) {
        *(blw_time*)harness_at(started, i) = random_between(&run->random, -100 * SECOND, SECOND);
        *(blw_clip*)harness_at(clips, i) = random_below(&run->random, MODEL_CLIPS + 1);
        *(blw_wrap*)harness_at(wraps, i) = (blw_wrap)random_below(&run->random, 3);
        *(float*)harness_at(speeds, i) = random_float(&run->random, -2, 2);
    }
    blw_batch batch = {.started = started.data, .started_stride = started.stride, .wrap = (blw_wrap)(run->count % 3)};
    sample_every_track(run, timeline, batch);
    batch.clips = clips.data;
    batch.clips_stride = clips.stride;
    sample_every_track(run, timeline, batch);
    batch.wraps = wraps.data;
    batch.wraps_stride = wraps.stride;
    batch.speeds = speeds.data;
    batch.speeds_stride = speeds.stride;
    batch.reverse = true;
    sample_every_track(run, timeline, batch);
    blw_timeline_destroy(timeline);
}

TEST(every_backend_gives_the_bits_of_scalar) {
    harness_check((harness_case){.run = sampling_case});
}

static blw_result bake_and_destroy(const blw_context* context, void* source, blw_error* error) {
    blw_timeline* timeline = NULL;
    const blw_result result = model_bake(source, context, &timeline, error);
    blw_timeline_destroy(timeline);
    return result;
}

TEST(any_failed_allocation_is_reported_and_leaks_nothing) {
    static model source;
    for (blw_track track = 0; track < MODEL_TRACKS; track++) {
        source.chains[track % MODEL_CLIPS][track] =
            (model_chain){.count = 2, .keys = {{.value = {1}}, {.time = SECOND, .value = {0, 1}}}};
    }
    source.chains[0][0].keys[1].easing = blw_ease_quad_in;
    assert_survives_every_failed_allocation(bake_and_destroy, &source);
}

TEST(sampling_allocates_nothing) {
    static model source;
    random_source random = {99};
    model_make(&random, &source);
    test_heap heap = {0};
    const blw_context context = test_heap_context(&heap);
    blw_timeline* timeline = bake_model(&source, &context);
    const size_t calls = heap.calls;
    check_model(&random, &source, timeline, true);
    const blw_batch batch = {.now = 1, .count = 1, .started = &(blw_time){0}};
    blw_event_list list = {0};
    assert_int_equal(blw_timeline_events(timeline, &batch, 0, &list, NULL), BLW_OK);
    assert_int_equal(blw_timeline_pack(timeline, &batch, &(blw_sample){0}, 0, NULL), BLW_OK);
    assert_true(list.dropped == 1 && heap.calls == calls);
    blw_timeline_destroy(timeline);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_timelines_match_the_model_with_the_same_bits_on_every_path),
        cmocka_unit_test(every_backend_gives_the_bits_of_scalar),
        cmocka_unit_test(any_failed_allocation_is_reported_and_leaks_nothing),
        cmocka_unit_test(sampling_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
