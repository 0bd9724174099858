/* A blend space's weights, and the rules of its calls. */
#include "billow/transition.h"
#include "pose/mover.h"
#include "support/heap.h"

#include <math.h>

static blw_quat aim_of(const rig* character, const blw_blend_space* space, float x, float y) {
    const blw_blend_state state = state_at(space, x, y);
    blw_layer layers[BLW_BLEND_SPACE_LAYERS];
    const pose got = crowd_pose(rig_crowd(character, layers, blw_blend_space_layers(space, &state, 0, layers), 0));
    return blw_pose_get(got.groups, 1).rotation;
}

TEST(one_dimension_weighs_the_two_neighbours_and_clamps) {
    rig character = make_mover();
    blw_blend_space* space = create_gaits(NULL, &character, false);
    const struct {
        float x;
        blw_clip clip;
        double weight;
    } cases[] = {{0.25f, WALK, 0.25}, {0.25f, IDLE, 0.75}, {3, RUN, 1.0 / 3}, {1, WALK, 1},  {2.5f, TWO_JOGS, 1},
                 {-3, IDLE, 1},       {INFINITY, RUN, 1},  {4, RUN, 1},       {NAN, IDLE, 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const blw_blend_state state = state_at(space, cases[i].x, 0);
        assert_near(weight_of(&state, cases[i].clip), cases[i].weight, cases[i].weight == 1 ? 0 : 1e-6);
    }
    blw_blend_space_destroy(space);
    rig_free(&character);
}

/* A grid, a ring round a centre, a diamond whose edges' thirds are typed to three places, and scatters. Point i plays
 * clip i. The last three lie within the unit circle. */
static size_t make_layout(size_t layout, random_source* random, blw_blend_point* points) {
    const size_t counts[] = {64, 13, 13, 3, 9, 40};
    const size_t count = counts[layout % COUNT_OF(counts)];
    const float rim[] = {1, 0.667f, 0.334f, 0, -0.333f, -0.666f, -1, -0.667f, -0.333f, 0, 0.333f, 0.666f};
    for (size_t i = 0; i < count; i++) {
        const double angle =
            layout == 1 ? (double)i * 3.14159265358979 / 6 : random_float(random, 0, 0.1f) + 2.4 * (double)i;
        const double radius = layout == 1 ? i < 12 : sqrt(((double)i + 1) / (double)count);
        points[i] = (blw_blend_point){(blw_clip)i, (float)(radius * cos(angle)), (float)(radius * sin(angle))};
        if (layout == 0) {
            points[i] = (blw_blend_point){(blw_clip)i, (float)(i % 8) / 3.5f - 1, (float)(i >> 3) / 3.5f - 1};
        } else if (layout == 2) {
            points[i] = (blw_blend_point){(blw_clip)i, i < 12 ? rim[i] : 0, i < 12 ? rim[(i + 9) % 12] : 0};
        }
    }
    return count;
}

static void assert_centre(const blw_blend_point* points, const blw_blend_state* state, double x, double y) {
    double sums[3] = {0, 0, 0};
    for (size_t i = 0; i < BLW_BLEND_SPACE_LAYERS; i++) {
        assert_true(state->weights[i] >= 0);
        sums[0] += state->weights[i];
        sums[1] += (double)state->weights[i] * points[state->clips[i]].x;
        sums[2] += (double)state->weights[i] * points[state->clips[i]].y;
    }
    assert_near(sums[0], 1, 1e-6);
    assert_near(sums[1], x, 2e-3);
    assert_near(sums[2], y, 2e-3);
}

TEST(weights_balance_on_the_parameters_in_any_order_of_the_points) {
    rig character = make_mover();
    random_source random = {11};
    for (size_t layout = 0; layout < 12; layout++) {
        blw_blend_point points[MANY_CLIPS];
        blw_blend_point shuffled[MANY_CLIPS];
        const size_t count = make_layout(layout, &random, points);
        for (size_t i = 0; i < count; i++) {
            const size_t other = random_below(&random, (uint32_t)i + 1);
            shuffled[i] = points[i];
            shuffled[i] = shuffled[other];
            shuffled[other] = points[i];
        }
        blw_blend_space* space = create(NULL, desc_of(&character, 2, points, count));
        blw_blend_space* same = create(NULL, desc_of(&character, 2, shuffled, count));
        for (size_t i = 0; i < 200; i++) {
            const blw_blend_point a = points[i < count ? i : random_below(&random, (uint32_t)count)];
            const blw_blend_point b = points[random_below(&random, (uint32_t)count)];
            const float along = i < count ? 0 : random_float(&random, 0, 1);
            const float x = a.x + (b.x - a.x) * along;
            const float y = a.y + (b.y - a.y) * along;
            const blw_blend_state state = state_at(space, x, y);
            const blw_blend_state again = state_at(same, x, y);
            assert_centre(points, &state, x, y);
            assert_true(i >= count || weight_of(&state, a.clip) == 1);
            assert_memory_equal(state.clips, again.clips, sizeof state.clips);
            assert_memory_equal(state.weights, again.weights, sizeof state.weights);
        }
        blw_blend_space_destroy(space);
        blw_blend_space_destroy(same);
    }
    rig_free(&character);
}

/* Along a path that winds in and out of the unit circle, at about a thousandth for each unit of `along`. */
static double weight_change(const blw_blend_space* space, double along, double step) {
    blw_blend_state states[2];
    for (int i = 0; i < 2; i++) {
        const double at = along + i * step;
        const double radius = 0.7 + 0.5 * cos(at * 0.0023);
        states[i] = state_at(space, (float)(radius * cos(at * 0.0007)), (float)(radius * sin(at * 0.0007)));
    }
    double change = 0;
    for (size_t i = 0; i < BLW_BLEND_SPACE_LAYERS; i++) {
        change =
            fmax(change, fabs(weight_of(&states[0], states[0].clips[i]) - weight_of(&states[1], states[0].clips[i])));
    }
    return change;
}

/* A scatter may have thin triangles, in which a change is steep but shrinks with the step. */
TEST(no_weight_jumps_inside_the_space_across_its_rim_or_outside) {
    rig character = make_mover();
    random_source random = {12};
    for (size_t layout = 0; layout < 6; layout++) {
        blw_blend_point points[MANY_CLIPS];
        const size_t count = make_layout(layout, &random, points);
        blw_blend_space* space = create(NULL, desc_of(&character, 2, points, count));
        for (int i = 0; i < 6000; i++) {
            const bool is_steep = weight_change(space, i, 1) > 0.01;
            assert_false(is_steep && layout < 3);
            for (int part = 0; is_steep && part < 50; part++) {
                assert_near(weight_change(space, i + part / 50.0, 1 / 50.0), 0, 0.01);
            }
        }
        blw_blend_space_destroy(space);
    }
    rig_free(&character);
}

TEST(outside_goes_to_the_nearest_edge_whatever_the_units) {
    rig character = make_mover();
    const blw_blend_point points[] = {{0, 0, 0}, {1, 4, 0}, {2, 0, 360}};
    blw_blend_space* space = create(NULL, desc_of(&character, 2, points, 3));
    const float cases[][4] = {{4, 360, 2, 180}, {4, 180, 3, 90}, {1, -50, 1, 0}, {-1e30f, 1e30f, 0, 360}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const blw_blend_state state = state_at(space, cases[i][0], cases[i][1]);
        assert_centre(points, &state, cases[i][2], cases[i][3]);
    }
    blw_blend_space_destroy(space);
    rig_free(&character);
}

/* Half angles about one axis add as plane vectors do. */
static blw_quat mean_aim(const float* weights) {
    const double half = 50 * 3.14159265358979323846 / 180;
    const double y = ((double)weights[1] - weights[2]) * sin(half);
    const double w = weights[0] + ((double)weights[1] + weights[2]) * cos(half);
    return (blw_quat){0, (float)(y / hypot(y, w)), 0, (float)(w / hypot(y, w))};
}

TEST(aims_that_lie_far_apart_blend_alike_in_any_order_and_at_any_weight) {
    rig character = make_mover();
    const blw_blend_point points[] = {{AIM_AHEAD, 0, 0}, {AIM_LEFT, 1, 0}, {AIM_RIGHT, 0, 1}};
    blw_blend_space* space = create(NULL, desc_of(&character, 2, points, 3));
    const float mask[] = {0.5f, 0.5f};
    random_source random = {13};
    for (size_t i = 0; i < 600; i++) {
        float weights[3] = {i % 5 == 0 ? 0 : random_float(&random, 0, 1), random_float(&random, 0, 1),
                            random_float(&random, 0, 1)};
        blw_layer layers[3];
        for (size_t k = 0; k < 3; k++) {
            const size_t aim = (i / 2 + (i % 2 == 0 ? k : 2 * k)) % 3;
            layers[k] = rig_layer(&character, (blw_clip)(AIM_AHEAD + aim));
            layers[k].weights = &weights[aim];
            layers[k].mask = i % 7 == 0 ? mask : NULL;
        }
        layers[i % 11 % 3].neutral = blw_skeleton_rest_pose(character.skeleton);
        const pose got = crowd_pose(rig_crowd(&character, layers, 3, 0));
        assert_near(degrees_between(blw_pose_get(got.groups, 1).rotation, mean_aim(weights)), 0, 1e-3);
        const float total = weights[0] + weights[1] + weights[2];
        assert_near(
            degrees_between(aim_of(&character, space, weights[1] / total, weights[2] / total), mean_aim(weights)), 0,
            3e-3);
    }
    blw_blend_space_destroy(space);
    rig_free(&character);
}

TEST(clips_that_all_face_away_from_the_rest_pose_blend_the_short_way) {
    rig character = make_mover();
    const blw_blend_point points[] = {{BACK_LEFT, 0, 0}, {BACK_RIGHT, 1, 0}};
    blw_blend_space* space = create(NULL, desc_of(&character, 1, points, 2));
    assert_near(degrees_between(aim_of(&character, space, 0.5f, 0), axis_angle(up, 180)), 0, 1e-3);
    blw_blend_space_destroy(space);
    rig_free(&character);
}

static void assert_refused(blw_blend_space_desc desc, blw_result code, const char* words) {
    blw_blend_space* space = NULL;
    blw_error error;
    assert_fails(blw_blend_space_create(NULL, &desc, &space, &error), error, code, words);
    assert_null(space);
}

TEST(a_degenerate_space_is_named) {
    rig character = make_mover();
    const struct {
        uint32_t dimensions;
        size_t count;
        blw_blend_point points[3];
        const char* words;
    } cases[] = {{3, 3, {{0, 0, 0}}, "dimensions is 3"},
                 {1, 1, {{0, 0, 0}}, "one dimension needs at least 2"},
                 {2, 2, {{0, 0, 0}}, "two dimensions needs at least 3"},
                 {1, 2, {{0, 0, 0}, {99, 1, 0}}, "points[1]: clip is 99"},
                 {1, 2, {{0, 0, 0}, {BLW_NONE, 1, 0}}, "not found"},
                 {1, 2, {{0, NAN, 0}, {1, 1, 0}}, "points[0]: x or y is NaN"},
                 {0, 2, {{0, 0, 0}, {1, 1, 1}}, "points[1]: y is 1"},
                 {1, 2, {{0, 5, 0}, {1, 5, 0}}, "points[0] and points[1] are at the same place"},
                 {1, 3, {{0, 1, 0}, {1, 0, 0}, {2, 1.0001f, 0}}, "points[0] and points[2] are at the same place"},
                 {2, 3, {{0, 0, 1}, {1, 1, 1}, {2, 2, 1}}, "on one line"},
                 {2, 3, {{0, 0, 0}, {1, 0.333f, 1}, {2, 1, 3}}, "on one line"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(desc_of(&character, cases[i].dimensions, cases[i].points, cases[i].count), BLW_ERROR_ARGUMENT,
                       cases[i].words);
    }
    assert_refused(desc_of(&character, 1, cases[0].points, 65), BLW_ERROR_LIMIT, "point_count is 65");
    assert_refused(desc_of(&character, 1, NULL, 2), BLW_ERROR_ARGUMENT, "points is NULL");

    blw_blend_space_desc desc = desc_of(&character, 1, (const blw_blend_point[]){{WALK, 0, 0}, {HOP, 1, 0}}, 2);
    desc.marker_count = 2;
    assert_refused(desc, BLW_ERROR_ARGUMENT, "markers is NULL");
    desc.markers = feet;
    assert_refused(desc, BLW_ERROR_ARGUMENT, "points[1]: clip 4 has marker 7 at 0.75 s, where 9 is due");
    desc.markers = (const uint32_t[]){OTHER, 50};
    assert_refused(desc, BLW_ERROR_ARGUMENT, "clip 0 has 1 markers, and a cycle has 2");
    desc.markers = (const uint32_t[]){50, 51};
    assert_refused(desc, BLW_ERROR_ARGUMENT, "no clip of the space has");
    desc.markers = (const uint32_t[]){LEFT, LEFT};
    assert_refused(desc, BLW_ERROR_ARGUMENT, "are both 7");
    desc.timeline = NULL;
    assert_refused(desc, BLW_ERROR_ARGUMENT, "need the timeline");
    rig_free(&character);
}

TEST(a_list_updates_only_its_characters_and_a_bad_batch_none) {
    rig character = make_mover();
    blw_blend_space* space = create_gaits(NULL, &character, true);
    blw_blend_state states[4] = {0};
    uint32_t indices[] = {0, 3, 4};
    blw_blend_batch batch = {.first = 1,
                             .count = 2,
                             .indices = indices,
                             .entity_count = 4,
                             .parameters = (const float[]){0, 1, 2.5f, 4},
                             .states = states};
    blw_error error;
    assert_fails(blw_blend_space_update(space, &batch, &error), error, BLW_ERROR_ARGUMENT, "indices[2] is 4");
    assert_near(weight_of(&states[3], RUN), 0, 0);
    indices[2] = 1;
    assert_ok(blw_blend_space_update(space, &batch, &error), error);
    assert_near(weight_of(&states[3], RUN) + weight_of(&states[1], WALK), 2, 0);
    assert_near(weight_of(&states[0], IDLE) + weight_of(&states[2], TWO_JOGS), 0, 0);
    batch.parameters = NULL;
    assert_fails(blw_blend_space_update(space, &batch, &error), error, BLW_ERROR_ARGUMENT, "batch.parameters is NULL");
    blw_blend_space_destroy(space);
    rig_free(&character);
}

TEST(a_clip_that_was_not_baked_is_refused) {
    rig character = make_mover();
    blw_blend_space_desc desc = desc_of(&character, 1, (const blw_blend_point[]){{WALK, 0, 0}, {RUN, 1, 0}}, 2);
    const blw_pose_clips_desc some = {character.skeleton, character.timeline, .subset = &(blw_clip){WALK}, 1};
    blw_pose_clips* clips = NULL;
    blw_blend_space* space = NULL;
    blw_error error;
    assert_ok(blw_pose_clips_create(NULL, &some, &clips, &error), error);
    desc.clips = clips;
    assert_fails(blw_blend_space_create(NULL, &desc, &space, &error), error, BLW_ERROR_ARGUMENT, "points[1]: clip");
    blw_pose_clips_destroy(clips);
    rig_free(&character);
}

static blw_result create_and_destroy(const blw_context* context, void* character, blw_error* error) {
    const blw_blend_space_desc desc = desc_of(character, 1, (const blw_blend_point[]){{WALK, 0, 0}, {RUN, 1, 0}}, 2);
    blw_blend_space* space = NULL;
    const blw_result result = blw_blend_space_create(context, &desc, &space, error);
    blw_blend_space_destroy(space);
    return result;
}

TEST(only_creating_a_space_allocates_and_that_may_fail) {
    rig character = make_mover();
    assert_survives_every_failed_allocation(create_and_destroy, &character);
    test_heap heap = {0};
    const blw_context context = test_heap_context(&heap);
    blw_blend_space* space = create_gaits(&context, &character, true);
    const size_t calls = heap.calls;
    (void)aim_of(&character, space, 2, 0);
    assert_int_equal(heap.calls, calls);
    blw_blend_space_destroy(space);
    rig_free(&character);
}

static bool steer_for_a_frame(const void* user) {
    static uint64_t record[64];
    static blw_blend_state state;
    static blw_layer layers[BLW_BLEND_SPACE_LAYERS];
    const rig* character = user;
    blw_blend_space* space = create_gaits(NULL, character, true);
    update(space, &state, 0, 2, 0);
    update(space, &state, SECOND, 2, 0);
    blw_crowd crowd = rig_crowd(character, layers, blw_blend_space_layers(space, &state, 0, layers), SECOND);
    crowd.root_axes = BLW_ROOT_MOVE_Z | BLW_ROOT_TURN_Y;
    crowd.transitions = (blw_transition*)record;
    const blw_layer from = rig_layer(character, WALK);
    const blw_transition_desc desc = {.from = &from, .from_count = 1, .duration = SECOND};
    const bool passed = blw_crowd_events(&crowd, 0, BLW_NONE, &(blw_crowd_event_list){0}, NULL) == BLW_OK &&
                        blw_crowd_start_transitions(&crowd, &desc, NULL) == BLW_OK;
    blw_blend_space_destroy(space);
    return passed;
}

TEST(steering_takes_under_32_kib_of_stack) {
    test_skip_unless_optimised();
    rig character = make_mover();
    assert_in_range(test_stack_depth(steer_for_a_frame, &character), 1024, 32 * 1024);
    rig_free(&character);
}

static float often_wild(random_source* random, float low, float high) {
    const float wild[] = {NAN, INFINITY, -3e38f, 1e-42f, 0};
    const uint32_t pick = random_below(random, 40);
    return pick < COUNT_OF(wild) ? wild[pick] : random_float(random, low, high);
}

/* Ranges split the characters differently in each run, so a wild one that spoilt its neighbour would show. */
static void run_space(harness_run* run) {
    const rig* character = (const rig*)run->user + run->context->backend;
    const blw_blend_point points[] = {{0, 0, 0}, {1, 1, 0.2f}, {2, 0.1f, 1}, {3, -1, -0.1f}, {1, 0.3f, -1}};
    blw_blend_space* space = create(run->context, desc_of(character, 2, points, COUNT_OF(points)));
    const harness_array states = harness_output(run, sizeof(blw_blend_state), _Alignof(blw_blend_state));
    const harness_array parameters = harness_input(run, sizeof(float[2]), _Alignof(float));
    const harness_array speeds = harness_input(run, sizeof(float), _Alignof(float));
    const harness_array poses = harness_output(run, sizeof(pose), _Alignof(float));
    const harness_array matrices = harness_output(run, sizeof(float[VARIED_JOINTS][12]), _Alignof(float));
    for (size_t i = 0; i < run->count; i++) {
        blw_blend_state* state = memset(harness_at(states, i), 0, sizeof *state);
        state->phase = often_wild(&run->random, -3, 3);
        *(float*)harness_at(speeds, i) = often_wild(&run->random, -1, 2);
        for (size_t axis = 0; axis < 2; axis++) {
            ((float*)harness_at(parameters, i))[axis] = often_wild(&run->random, -1.1f, 1.1f);
        }
    }
    blw_blend_batch batch = {.parameters = parameters.data,
                             .parameters_stride = parameters.stride,
                             .speeds = speeds.data,
                             .speeds_stride = speeds.stride,
                             .states = states.data,
                             .states_stride = states.stride};
    blw_error error;
    for (batch.now = 0; batch.now < SECOND; batch.now += SECOND / 3 + 1) {
        while (harness_next_range(run, &batch.first, &batch.count)) {
            assert_ok(blw_blend_space_update(space, &batch, &error), error);
        }
    }
    blw_layer layers[BLW_BLEND_SPACE_LAYERS];
    blw_crowd crowd =
        rig_crowd(character, layers, blw_blend_space_layers(space, states.data, states.stride, layers), SECOND);
    const float mask[VARIED_JOINTS] = {1, 0.5f, 0, 1, 0.25f, 1, 1, 0, 0.75f, 1};
    layers[1].mask = run->count % 2 == 0 ? mask : NULL;
    const blw_matrix_output output = {.data = matrices.data, .stride = matrices.stride};
    while (harness_next_range(run, &crowd.first, &crowd.count)) {
        assert_ok(blw_crowd_blend(&crowd, poses.data, poses.stride, &error), error);
        assert_ok(blw_crowd_animate(&crowd, &output, 1, &error), error);
    }
    blw_blend_space_destroy(space);
}

TEST(every_backend_and_range_gives_the_same_bits) {
    check_on_varied_rigs(run_space);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_dimension_weighs_the_two_neighbours_and_clamps),
        cmocka_unit_test(weights_balance_on_the_parameters_in_any_order_of_the_points),
        cmocka_unit_test(no_weight_jumps_inside_the_space_across_its_rim_or_outside),
        cmocka_unit_test(outside_goes_to_the_nearest_edge_whatever_the_units),
        cmocka_unit_test(aims_that_lie_far_apart_blend_alike_in_any_order_and_at_any_weight),
        cmocka_unit_test(clips_that_all_face_away_from_the_rest_pose_blend_the_short_way),
        cmocka_unit_test(a_degenerate_space_is_named),
        cmocka_unit_test(a_clip_that_was_not_baked_is_refused),
        cmocka_unit_test(a_list_updates_only_its_characters_and_a_bad_batch_none),
        cmocka_unit_test(only_creating_a_space_allocates_and_that_may_fail),
        cmocka_unit_test(steering_takes_under_32_kib_of_stack),
        cmocka_unit_test(every_backend_and_range_gives_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
