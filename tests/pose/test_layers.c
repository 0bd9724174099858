#include "pose/fixture.h"

#include <math.h>

static const blw_vec3 up = {0, 1, 0};
static const blw_vec3 ahead = {0, 0, 1};

/* Joint 0 moved along x, rotated about y and scaled, all by the same numbers in every axis of scale. */
static pose pose_of(float x, double degrees, float scale) {
    pose made = {0};
    for (blw_joint joint = 0; joint < RIG_MAX_JOINTS; joint++) {
        blw_pose_set(made.groups, joint,
                     (blw_transform){{x, -0.0f, 0}, axis_angle(up, degrees), {scale, scale, scale}});
    }
    return made;
}

static void assert_joint(const pose* got, blw_joint joint, double x, double degrees, double scale) {
    const blw_transform local = blw_pose_get(got->groups, joint);
    assert_near(local.translation.x, x, 1e-6);
    assert_near(degrees_between(local.rotation, axis_angle(up, degrees)), 0, 1e-4);
    assert_near(hypot((double)local.rotation.y, (double)local.rotation.w), 1, 3e-7);
    assert_near(local.scale.z, scale, 1e-6);
}

/* The angle of a weighted sum of two rotations about one axis. */
static double mixed_degrees(double a, double a_weight, double b, double b_weight) {
    const double half = 3.14159265358979323846 / 360;
    return atan2(a_weight * sin(a * half) + b_weight * sin(b * half),
                 a_weight * cos(a * half) + b_weight * cos(b * half)) /
           half;
}

TEST(blend_layers_are_averaged_by_the_ratio_of_their_weights_the_short_way) {
    rig character = rig_begin(NULL, 9, NULL, NULL);
    const pose a = pose_of(0, 10, 1);
    const pose b = pose_of(8, 90 + 360, 3);
    const blw_layer layers[] = {{.poses = a.groups, .weights = &(float){6}},
                                {.poses = b.groups, .weights = &(float){2}}};
    const pose blended = crowd_pose(rig_crowd(&character, layers, 2, 0));
    assert_joint(&blended, 8, 2, mixed_degrees(10, 3, 90, 1), 1.5);
    rig_free(&character);
}

TEST(the_order_of_blend_layers_does_not_matter) {
    rig character = rig_begin(NULL, 1, NULL, NULL);
    const pose poses[] = {pose_of(0, -60, 1), pose_of(3, 20, 2), pose_of(9, 100, 6)};
    for (size_t first = 0; first < 3; first++) {
        const blw_layer layers[] = {{.poses = poses[first].groups},
                                    {.poses = poses[(first + 1) % 3].groups},
                                    {.poses = poses[(first + 2) % 3].groups}};
        const pose blended = crowd_pose(rig_crowd(&character, layers, 3, 0));
        assert_joint(&blended, 0, 4, 20, 3);
    }
    rig_free(&character);
}

TEST(zero_total_weight_gives_the_rest_pose) {
    rig character = rig_varied(NULL, 1);
    const float zero = 0;
    const float mask[VARIED_JOINTS] = {[4] = 0.25f, [5] = 1e-7f};
    blw_layer layers[] = {rig_layer(&character, CLIP_DENSE), rig_layer(&character, CLIP_SPARSE)};
    layers[0].weights = layers[1].weights = &zero;
    const pose no_layers = crowd_pose(rig_crowd(&character, NULL, 0, SECOND / 3));
    const pose no_weight = crowd_pose(rig_crowd(&character, layers, 2, SECOND / 3));
    layers[0].weights = NULL;
    layers[0].mask = mask;
    const pose masked = crowd_pose(rig_crowd(&character, layers, 2, SECOND / 3));
    const pose sampled = rig_sample(&character, CLIP_DENSE, SECOND / 3);
    const blw_joint_group* rest = blw_skeleton_rest_pose(character.skeleton);
    for (blw_joint joint = 0; joint < VARIED_JOINTS; joint++) {
        assert_joint_bits(&no_layers, rest, joint);
        assert_joint_bits(&no_weight, rest, joint);
        assert_joint_bits(&masked, joint == 4 ? sampled.groups : rest, joint);
    }
    rig_free(&character);
}

TEST(a_full_weight_masked_layer_of_any_mode_leaves_the_other_joints_bits_alone) {
    rig character = rig_varied(NULL, 2);
    const float mask[VARIED_JOINTS] = {[1] = 1, [9] = 1, [20] = 1};
    const pose given = pose_of(1, 40, 2);

    /* What is masked out is not even read as a number. */
    pose top = rig_sample(&character, CLIP_DENSE, SECOND / 7);
    blw_pose_set(top.groups, 2, (blw_transform){{NAN, 0, 0}, {NAN, 0, 0, 0}, {INFINITY, 0, 0}});
    for (size_t below = 1; below <= 2; below++) {
        for (blw_layer_mode mode = BLW_LAYER_BLEND; mode <= BLW_LAYER_ADD; mode++) {
            blw_layer layers[3] = {{.poses = given.groups, .weights = &(float){0.3f}},
                                   rig_layer(&character, CLIP_CURVED)};
            layers[below] = (blw_layer){.poses = top.groups, .mode = mode, .mask = mask};
            const pose without = crowd_pose(rig_crowd(&character, layers, below, SECOND / 3));
            const pose with = crowd_pose(rig_crowd(&character, layers, below + 1, SECOND / 3));
            for (blw_joint joint = 0; joint < VARIED_JOINTS; joint++) {
                if (mask[joint] == 0 || mode == BLW_LAYER_OVERRIDE) {
                    assert_joint_bits(&with, mask[joint] == 0 ? without.groups : top.groups, joint);
                } else {
                    assert_true(blw_pose_get(with.groups, joint).scale.x !=
                                blw_pose_get(without.groups, joint).scale.x);
                }
            }
        }
    }
    rig_free(&character);
}

TEST(a_mask_multiplies_the_weight) {
    rig character = rig_begin(NULL, 2, NULL, NULL);
    const pose a = pose_of(0, 0, 1);
    const pose b = pose_of(10, 80, 6);
    blw_layer layers[] = {{.poses = a.groups},
                          {.poses = b.groups, .weights = &(float){0.5f}, .mask = (float[]){1, 0.5f}}};
    const pose blended = crowd_pose(rig_crowd(&character, layers, 2, 0));
    assert_joint(&blended, 1, 2, mixed_degrees(0, 1, 80, 0.25), 2);
    layers[1].mode = BLW_LAYER_OVERRIDE;
    const pose overridden = crowd_pose(rig_crowd(&character, layers, 2, 0));
    assert_joint(&overridden, 0, 5, 40, 3.5);
    assert_joint(&overridden, 1, 2.5, mixed_degrees(0, 0.75, 80, 0.25), 2.25);
    rig_free(&character);
}

TEST(an_additive_layer_adds_its_difference_from_the_reference) {
    rig character = rig_begin(NULL, 1, NULL, &(blw_transform){{1, 0, 0}, axis_angle(up, 20), {2, 2, 0}});
    const pose base = pose_of(5, 30, 3);
    const pose added = pose_of(3, 60 + 360, 4);
    const pose reference = pose_of(2, 50, 8);
    blw_layer layers[] = {{.poses = added.groups, .mode = BLW_LAYER_ADD}, {.poses = base.groups}};
    const pose from_rest = crowd_pose(rig_crowd(&character, layers, 2, 0));
    assert_joint(&from_rest, 0, 7, 70, 3);
    assert_near(blw_pose_get(from_rest.groups, 0).scale.x, 6, 1e-6);

    layers[0].reference = reference.groups;
    layers[0].weights = &(float){0.5f};
    const pose half = crowd_pose(rig_crowd(&character, layers, 2, 0));
    assert_joint(&half, 0, 5.5, 35, 2.25);
    rig_free(&character);
}

TEST(an_added_turn_is_about_the_joints_own_axes) {
    rig character = rig_begin(NULL, 1, NULL, NULL);
    const pose base = pose_of(0, 90, 1);
    const pose reference = pose_of(0, -20, 1);
    pose added = reference;
    blw_pose_set(added.groups, 0,
                 (blw_transform){.rotation = quat_product(axis_angle(up, -20), axis_angle(ahead, 30))});
    const blw_layer layers[] = {{.poses = base.groups},
                                {.poses = added.groups, .mode = BLW_LAYER_ADD, .reference = reference.groups}};
    const pose sum = crowd_pose(rig_crowd(&character, layers, 2, 0));
    const blw_quat expected = quat_product(axis_angle(up, 90), axis_angle(ahead, 30));
    assert_near(degrees_between(blw_pose_get(sum.groups, 0).rotation, expected), 0, 1e-4);
    rig_free(&character);
}

TEST(a_crossfade_is_a_function_of_time_in_any_order) {
    rig character = rig_begin(NULL, 1, NULL, NULL);
    const pose from = pose_of(0, 0, 1);
    const pose to = pose_of(8, 60, 1);
    const pose nudge = pose_of(1, 0, 1);
    const blw_fade fade = {.started = 10 * SECOND, .duration = 2 * SECOND, .to = 1};
    const blw_layer layers[] = {{.poses = from.groups},
                                {.poses = nudge.groups, .mode = BLW_LAYER_ADD, .weights = &(float){4}},
                                {.poses = to.groups, .mode = BLW_LAYER_OVERRIDE, .fades = &fade},
                                {.poses = nudge.groups, .mode = BLW_LAYER_ADD}};
    const double seconds[] = {11, 99, 10.5, -5, 12, 10};
    const double shares[] = {0.5, 1, 0.25, 0, 1, 0};
    for (size_t i = 0; i < COUNT_OF(seconds); i++) {
        const pose faded = crowd_pose(rig_crowd(&character, layers, 4, blw_seconds(seconds[i])));
        assert_joint(&faded, 0, 4 + 4 * shares[i] + 1, mixed_degrees(0, 1 - shares[i], 60, shares[i]), 1);
    }
    rig_free(&character);
}

TEST(a_fade_can_turn_back_without_a_jump) {
    const blw_fade in = {0, SECOND, 0.0f, 1.0f};
    const blw_fade out = blw_fade_towards(in, SECOND / 2, 0.1f, SECOND);
    assert_near(blw_fade_weight(out, SECOND / 2), 0.5, 0);
    assert_near(blw_fade_weight(out, SECOND), 0.3, 1e-7);
    assert_near(blw_fade_weight(out, INT64_MAX), 0.1f, 0);
    assert_near(blw_fade_weight(out, INT64_MIN), 0.5, 0);
    assert_near(blw_fade_weight((blw_fade){5, 0, 2, 3}, 4), 2, 0);
    assert_near(blw_fade_weight((blw_fade){5, 0, 2, 3}, 5), 3, 0);
}

TEST(a_blend_may_write_over_one_of_its_layers) {
    rig character = rig_varied(NULL, 3);
    pose own = rig_sample(&character, CLIP_SPARSE, SECOND / 2);
    const blw_layer layers[] = {rig_layer(&character, CLIP_DENSE), {.poses = own.groups}};
    const blw_crowd crowd = rig_crowd(&character, layers, 2, SECOND / 5);
    const pose apart = crowd_pose(crowd);
    blw_error error;
    assert_ok(blw_crowd_blend(&crowd, own.groups, 0, &error), error);
    assert_memory_equal(&own, &apart, sizeof own);
    rig_free(&character);
}

TEST(a_character_alone_gets_the_bits_that_it_has_in_a_crowd) {
    enum {
        CHARACTERS = 8
    };
    rig character = rig_varied(NULL, 2);
    random_source random = {7};
    const pose given = rig_sample(&character, CLIP_CURVED, SECOND / 7);
    for (size_t round = 0; round < 200; round++) {
        blw_layer layers[RIG_MAX_LAYERS];
        float weights[RIG_MAX_LAYERS][CHARACTERS];
        float masks[RIG_MAX_LAYERS][VARIED_JOINTS];
        for (size_t i = 0; i < RIG_MAX_LAYERS; i++) {
            for (size_t k = 0; k < CHARACTERS; k++) {
                weights[i][k] = (float)random_below(&random, 4) / 3;
            }
            for (size_t joint = 0; joint < VARIED_JOINTS; joint++) {
                masks[i][joint] = (float)random_below(&random, 4) / 3;
            }
            const blw_clip clip = random_below(&random, VARIED_CLIPS + 1);
            layers[i] = clip < VARIED_CLIPS ? rig_layer(&character, clip)
                                            : (blw_layer){.poses = given.groups, .poses_stride = BLW_SAME};
            layers[i].mode = (blw_layer_mode)random_below(&random, BLW_LAYER_ADD + 1);
            layers[i].weights = weights[i];
            layers[i].mask = random_below(&random, 2) == 0 ? masks[i] : NULL;
        }

        /* With root axes, a full group is blended with a character in each lane, whatever its clips. */
        blw_crowd crowd = rig_crowd(&character, layers, RIG_MAX_LAYERS, SECOND / 3);
        crowd.root = random_below(&random, VARIED_JOINTS);
        crowd.root_axes = 1 + random_below(&random, BLW_ROOT_ALL);
        crowd.count = CHARACTERS;
        pose together[CHARACTERS];
        pose alone[CHARACTERS];
        blw_error error;
        assert_ok(blw_crowd_blend(&crowd, together[0].groups, 0, &error), error);
        for (crowd.count = 1; crowd.first < CHARACTERS; crowd.first++) {
            assert_ok(blw_crowd_blend(&crowd, alone[0].groups, 0, &error), error);
        }
        assert_memory_equal(alone, together, sizeof alone);
    }
    rig_free(&character);
}

TEST(a_bad_layer_is_refused_by_name_and_nothing_is_written) {
    rig character = rig_varied(NULL, 1);
    rig other = rig_varied(NULL, 2);
    const pose given[2] = {0};
    const float mask[VARIED_JOINTS] = {[20] = 1.5f};
    const struct {
        blw_layer layer;
        const char* words;
    } cases[] = {{{.poses = given[0].groups, .weights = (float[]){1, NAN}}, "layers[1]: weights[1] is"},
                 {{.poses = given[0].groups, .weights = (float[]){-1, 1}}, "weights[0] is -1"},
                 {{.poses = given[0].groups, .weights = (float[]){INFINITY, 1}}, "weights[0]"},
                 {{.poses = given[0].groups, .fades = (blw_fade[]){{0}, {.to = -1}}}, "fades[1]"},
                 {{.poses = given[0].groups, .mask = mask}, "mask[20] is 1.5"},
                 {{.poses = given[0].groups, .mode = (blw_layer_mode)3}, "mode is 3"},
                 {{.poses = given[0].groups, .reference = given[0].groups}, "reference"},
                 {{.poses = given[0].groups, .poses_stride = 320}, "poses has a stride of 320"},
                 {{.poses = given[0].groups, .clips = character.clips}, "not both"},
                 {{.clips = character.clips, .batch.indices = (uint32_t[]){1, 0}}, "layers[1]: batch.indices"},
                 {{.clips = NULL}, "both NULL"},
                 {{.clips = character.clips}, "started"},
                 {rig_layer(&character, VARIED_CLIPS), "clip"},
                 {rig_layer(&other, 0), "baked for another skeleton"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const blw_layer layers[] = {rig_layer(&character, 0), cases[i].layer};
        blw_crowd crowd = rig_crowd(&character, layers, 2, 0);
        crowd.count = 2;
        pose out[2] = {0};
        blw_error error;
        assert_fails(blw_crowd_blend(&crowd, out[0].groups, 0, &error), error, BLW_ERROR_ARGUMENT, cases[i].words);
        assert_memory_equal(out, given, sizeof out);
    }
    rig_free(&other);
    rig_free(&character);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blend_layers_are_averaged_by_the_ratio_of_their_weights_the_short_way),
        cmocka_unit_test(the_order_of_blend_layers_does_not_matter),
        cmocka_unit_test(zero_total_weight_gives_the_rest_pose),
        cmocka_unit_test(a_full_weight_masked_layer_of_any_mode_leaves_the_other_joints_bits_alone),
        cmocka_unit_test(a_mask_multiplies_the_weight),
        cmocka_unit_test(an_additive_layer_adds_its_difference_from_the_reference),
        cmocka_unit_test(an_added_turn_is_about_the_joints_own_axes),
        cmocka_unit_test(a_crossfade_is_a_function_of_time_in_any_order),
        cmocka_unit_test(a_fade_can_turn_back_without_a_jump),
        cmocka_unit_test(a_blend_may_write_over_one_of_its_layers),
        cmocka_unit_test(a_character_alone_gets_the_bits_that_it_has_in_a_crowd),
        cmocka_unit_test(a_bad_layer_is_refused_by_name_and_nothing_is_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
