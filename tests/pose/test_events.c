#include "pose/fixture.h"

/* The clips of make_stepper are a second long and move a metre. Each has an event at a quarter, whose id is its own,
 * and the walk has another at three quarters. */
enum {
    WALK,
    RUN,
    SWING,
    SECOND_STEP,
    LEGS = 0,
    ARM = 1,
    CAPACITY = 16
};

typedef struct found {
    blw_crowd_event events[CAPACITY];
    size_t count;
} found;

static rig make_stepper(void) {
    rig character = rig_begin(NULL, 2, NULL, NULL);
    for (blw_clip clip = WALK; clip <= SWING; clip++) {
        blw_chain* keys = rig_keys(&character, blw_add_clip(character.builder, NULL), LEGS, TRANSLATION);
        blw_key_vec3(keys, (blw_vec3){0, 0, 0}, 0, NULL);
        blw_key_vec3(keys, (blw_vec3){0, 0, 1}, SECOND, NULL);
        blw_add_event(character.builder, clip, SECOND / 4, clip);
    }
    blw_add_event(character.builder, WALK, SECOND * 3 / 4, SECOND_STEP);
    rig_bake(&character, NULL);
    return character;
}

static blw_layer layer_of(const rig* character, blw_clip clip, blw_layer_mode mode, const float* weight) {
    blw_layer layer = rig_layer(character, clip);
    layer.batch.wrap = BLW_LOOP;
    layer.timeline = character->timeline;
    layer.mode = mode;
    layer.weights = weight;
    return layer;
}

static found events_of(blw_crowd crowd, blw_time since, blw_joint joint) {
    found listed;
    blw_crowd_event_list list = {.events = listed.events, .capacity = CAPACITY};
    blw_error error;
    assert_ok(blw_crowd_events(&crowd, since, joint, &list, &error), error);
    assert_int_equal(list.dropped, 0);
    listed.count = list.count;
    return listed;
}

/* A weight of 0 is a layer whose event must be missing. */
static void assert_weights(found listed, const double* weights, size_t layer_count) {
    size_t next = 0;
    for (size_t layer = 0; layer < layer_count; layer++) {
        if (weights[layer] > 0) {
            assert_true(next < listed.count);
            assert_int_equal(listed.events[next].layer, layer);
            assert_int_equal(listed.events[next].time, SECOND / 4);
            assert_int_equal(listed.events[next].id, listed.events[next].clip);
            assert_near(listed.events[next++].weight, weights[layer], 1e-6);
        }
    }
    assert_int_equal(listed.count, next);
}

TEST(an_event_has_the_share_that_its_layer_has_in_the_pose) {
    rig character = make_stepper();
    float weights[] = {0.5f, 1, 3, 0.2f};
    blw_layer layers[] = {layer_of(&character, SWING, BLW_LAYER_ADD, &weights[0]),
                          layer_of(&character, WALK, BLW_LAYER_BLEND, &weights[1]),
                          layer_of(&character, RUN, BLW_LAYER_BLEND, &weights[2]),
                          layer_of(&character, SWING, BLW_LAYER_OVERRIDE, &weights[3])};
    const blw_crowd crowd = rig_crowd(&character, layers, 4, SECOND / 2);
    const found listed = events_of(crowd, 0, BLW_NONE);
    assert_weights(listed, (const double[]){0.4, 0.2, 0.6, 0.2}, 4);
    for (size_t i = 0; i < 4; i++) {
        assert_near(listed.events[i].merged_weight, listed.events[i].weight, 0);
    }

    /* Where both blend layers have the event, the heavier takes it, or else the first. */
    layers[2].batch.clip = WALK;
    assert_near(events_of(crowd, 0, BLW_NONE).events[1].merged_weight, 0, 0);
    assert_near(events_of(crowd, 0, BLW_NONE).events[2].merged_weight, 0.8, 1e-6);
    weights[2] = 1;
    assert_near(events_of(crowd, 0, BLW_NONE).events[1].merged_weight, 0.8, 1e-6);
    assert_near(events_of(crowd, 0, BLW_NONE).events[2].merged_weight, 0, 0);

    /* A layer with no timeline gives none of its own, and still covers the others. */
    layers[3].timeline = NULL;
    assert_weights(events_of(crowd, 0, BLW_NONE), (const double[]){0.4, 0.4, 0.4, 0}, 4);
    rig_free(&character);
}

TEST(a_faded_clip_makes_no_footsteps) {
    rig character = make_stepper();
    blw_layer layers[] = {layer_of(&character, WALK, BLW_LAYER_BLEND, NULL),
                          layer_of(&character, RUN, BLW_LAYER_OVERRIDE, NULL)};
    layers[1].fades = &(const blw_fade){.started = SECOND, .duration = SECOND, .to = 1};
    const double expected[][2] = {{1, 0}, {0.5, 0.5}, {0, 1}};
    for (blw_time i = 0; i < 3; i++) {
        const blw_crowd crowd = rig_crowd(&character, layers, 2, i * SECOND + SECOND / 2);
        assert_weights(events_of(crowd, i * SECOND, BLW_NONE), expected[i], 2);
    }
    rig_free(&character);
}

TEST(an_upper_body_leaves_the_legs_their_footsteps) {
    rig character = make_stepper();
    blw_layer layers[] = {layer_of(&character, WALK, BLW_LAYER_BLEND, NULL),
                          layer_of(&character, SWING, BLW_LAYER_OVERRIDE, NULL)};
    layers[1].mask = (const float[]){0.25f, 1};
    const blw_crowd crowd = rig_crowd(&character, layers, 2, SECOND / 2);
    assert_weights(events_of(crowd, 0, BLW_NONE), (const double[]){0.75, 1}, 2);
    assert_weights(events_of(crowd, 0, LEGS), (const double[]){0.75, 0.25}, 2);
    assert_weights(events_of(crowd, 0, ARM), (const double[]){0, 1}, 2);
    rig_free(&character);
}

typedef struct tally {
    size_t steps;
    double metres;
} tally;

static void count_frame(blw_crowd crowd, blw_time since, tally* total) {
    total->steps += events_of(crowd, since, BLW_NONE).count;
    crowd.root_axes = BLW_ROOT_MOVE_Z;
    blw_transform motion;
    blw_error error;
    assert_ok(blw_crowd_root_motion(&crowd, since, &motion, 0, &error), error);
    total->metres += motion.translation.z;
}

TEST(before_serves_a_phase_that_the_host_moves_at_its_own_rate) {
    rig character = make_stepper();
    blw_time elapsed = 0;
    blw_time before = 0;
    blw_layer layer = layer_of(&character, WALK, BLW_LAYER_BLEND, NULL);
    layer.batch = (blw_batch){.elapsed = &elapsed, .before = &before, .wrap = BLW_LOOP};
    tally total = {0};
    for (blw_time frame = 1; frame <= 6000; frame++) {
        before = elapsed;
        elapsed += SECOND / 30;
        count_frame(rig_crowd(&character, &layer, 1, frame * SECOND / 60), (frame - 1) * SECOND / 60, &total);
    }
    assert_int_equal(total.steps, 400);
    assert_near(total.metres, 200, 1e-3);
    rig_free(&character);
}

TEST(before_serves_a_playhead_that_is_rebased_ahead_of_the_query) {
    rig character = make_stepper();
    blw_playhead playhead = blw_playhead_start(0);
    blw_time before = 0;
    blw_layer layer = layer_of(&character, WALK, BLW_LAYER_BLEND, NULL);
    layer.batch = (blw_batch){.playheads = &playhead, .before = &before, .wrap = BLW_LOOP};
    random_source random = {2};
    tally total = {0};
    for (blw_time now = SECOND / 20; now <= 100 * SECOND; now += SECOND / 20) {
        playhead = blw_playhead_rebase(playhead, now, (float)random_below(&random, 4));
        count_frame(rig_crowd(&character, &layer, 1, now), now - SECOND / 20, &total);
        before = blw_playhead_elapsed(playhead, now);
    }
    assert_int_equal(total.steps, (before + SECOND / 4 - 1) / (SECOND / 2));
    assert_near(total.metres, blw_to_seconds(before), 1e-3);
    rig_free(&character);
}

TEST(a_list_gives_each_characters_events_as_the_timeline_does_and_counts_the_rest) {
    enum {
        COUNT = 700,
        LISTED = 300,
        MOST = 8 * LISTED
    };
    rig character = make_stepper();
    static blw_time started[COUNT];
    static blw_clip clips[COUNT];
    static uint32_t indices[COUNT];
    static blw_crowd_event got[MOST];
    static blw_event expected[MOST];
    random_source random = {4};
    for (uint32_t i = 0; i < COUNT; i++) {
        started[i] = random_between(&random, -SECOND, SECOND);
        clips[i] = random_below(&random, 4);
        indices[i] = i * 33 % COUNT;
    }
    blw_layer layer = layer_of(&character, WALK, BLW_LAYER_BLEND, NULL);
    layer.batch = (blw_batch){.now = SECOND,
                              .first = 5,
                              .count = LISTED,
                              .started = started,
                              .clips = clips,
                              .wrap = BLW_LOOP,
                              .indices = indices,
                              .entity_count = COUNT};
    blw_event_list plain = {.events = expected, .capacity = MOST};
    blw_error error;
    assert_ok(blw_timeline_events(character.timeline, &layer.batch, SECOND / 3, &plain, &error), error);
    blw_crowd crowd = rig_crowd(&character, &layer, 1, SECOND);
    crowd.first = 5;
    crowd.count = LISTED;
    crowd.indices = indices;
    crowd.entity_count = COUNT;
    blw_crowd_event_list list = {.events = got, .capacity = plain.count - 3};
    assert_true(plain.count > 100);
    assert_ok(blw_crowd_events(&crowd, SECOND / 3, BLW_NONE, &list, &error), error);
    assert_int_equal(list.count, plain.count - 3);
    assert_int_equal(list.dropped, 3);
    for (size_t i = 0; i < list.count; i++) {
        assert_int_equal(got[i].entity, expected[i].entity);
        assert_int_equal(got[i].id, expected[i].id);
    }
    rig_free(&character);
}

TEST(mistakes_are_named) {
    rig character = make_stepper();
    rig other = rig_varied(NULL, 1);
    blw_layer layer = layer_of(&character, WALK, BLW_LAYER_BLEND, NULL);
    const blw_crowd crowd = rig_crowd(&character, &layer, 1, SECOND);
    blw_crowd_event_list list = {0};
    blw_error error;
    assert_fails(blw_crowd_events(&crowd, 2 * SECOND, 0, &list, &error), error, BLW_ERROR_ARGUMENT, "since is after");
    assert_fails(blw_crowd_events(&crowd, 0, 2, &list, &error), error, BLW_ERROR_ARGUMENT, "joint is 2");
    assert_fails(blw_crowd_events(&crowd, 0, 0, NULL, &error), error, BLW_ERROR_ARGUMENT, "list is NULL");
    layer.timeline = other.timeline;
    assert_fails(blw_crowd_events(&crowd, 0, 0, &list, &error), error, BLW_ERROR_ARGUMENT, "layers[0]: timeline has 4");
    layer.timeline = NULL;
    assert_fails(blw_crowd_events(&crowd, 0, 0, &list, &error), error, BLW_ERROR_ARGUMENT, "no layer of clips has");
    layer.timeline = character.timeline;
    layer.batch = (blw_batch){.samples = &(const blw_sample){0}};
    assert_fails(blw_crowd_events(&crowd, 0, 0, &list, &error), error, BLW_ERROR_ARGUMENT, "layers[0]: batch.samples");
    rig_free(&other);
    rig_free(&character);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_event_has_the_share_that_its_layer_has_in_the_pose),
        cmocka_unit_test(a_faded_clip_makes_no_footsteps),
        cmocka_unit_test(an_upper_body_leaves_the_legs_their_footsteps),
        cmocka_unit_test(before_serves_a_phase_that_the_host_moves_at_its_own_rate),
        cmocka_unit_test(before_serves_a_playhead_that_is_rebased_ahead_of_the_query),
        cmocka_unit_test(a_list_gives_each_characters_events_as_the_timeline_does_and_counts_the_rest),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
