#include "pose/fixture.h"

#include <math.h>

enum {
    ON_THE_GROUND = BLW_ROOT_MOVE_X | BLW_ROOT_MOVE_Z | BLW_ROOT_TURN_Y
};

/* The clips of make_walker, each a second long. */
enum {
    WALK, /* 1 m along z, with a bob. */
    VEER, /* 1 m along z, while turning 90 degrees about y. */
    RUN   /* 3 m along z. */
};

static const blw_vec3 up = {0, 1, 0};

static rig make_walker(void) {
    rig character = rig_begin(NULL, 2, NULL, NULL);
    for (blw_clip clip = WALK; clip <= RUN; clip++) {
        blw_chain* move = rig_keys(&character, blw_add_clip(character.builder, NULL), 0, TRANSLATION);
        const float length = clip == RUN ? 3 : 1;
        blw_key_vec3(move, (blw_vec3){0, 1, 0}, 0, NULL);
        blw_key_vec3(move, (blw_vec3){0, 1.5f, length / 2}, SECOND / 2, NULL);
        blw_key_vec3(move, (blw_vec3){0, 1, length}, SECOND / 2, NULL);
    }
    blw_chain* rotations = rig_keys(&character, VEER, 0, ROTATION);
    blw_key_quat(rotations, no_transform.rotation, 0, NULL);
    blw_key_quat(rotations, axis_angle(up, 90), SECOND, NULL);
    rig_bake(&character, NULL);
    return character;
}

static blw_layer looping(const rig* character, blw_clip clip) {
    blw_layer layer = rig_layer(character, clip);
    layer.batch.wrap = BLW_LOOP;
    return layer;
}

static blw_transform motion_of(blw_crowd crowd, blw_time since) {
    blw_transform motion;
    blw_error error;
    assert_ok(blw_crowd_root_motion(&crowd, since, &motion, 0, &error), error);
    return motion;
}

static blw_transform motion_between(const rig* character, const blw_layer* layers, size_t count, double from,
                                    double to) {
    blw_crowd crowd = rig_crowd(character, layers, count, blw_seconds(to));
    crowd.root_axes = ON_THE_GROUND;
    return motion_of(crowd, blw_seconds(from));
}

TEST(whole_loops_count_however_the_interval_is_sliced) {
    rig character = make_walker();
    const blw_layer layer = looping(&character, WALK);
    const int slice_counts[] = {1, 2, 11, 22, 132};
    for (size_t i = 0; i < COUNT_OF(slice_counts); i++) {
        const double slice = 2.2 / slice_counts[i];
        blw_transform placement = no_transform;
        for (int k = 0; k < slice_counts[i]; k++) {
            const blw_transform motion = motion_between(&character, &layer, 1, 0.9 + k * slice, 0.9 + (k + 1) * slice);
            placement = blw_placement_advance(placement, motion);
        }
        assert_vec3_near(placement.translation, (blw_vec3){0, 0, 2.2f}, 1e-5);
    }
    assert_near(motion_between(&character, &layer, 1, 3.1, 0.9).translation.z, -2.2, 1e-6);
    assert_near(motion_between(&character, &layer, 1, 1e9 + 0.9, 1e9 + 3.1).translation.z, 2.2, 1e-6);
    assert_near(motion_between(&character, &layer, 1, -1e9, 1e9).translation.z, 2e9, 0);
    rig_free(&character);
}

TEST(it_follows_the_wrap_speed_direction_and_duration) {
    rig character = make_walker();
    blw_layer layers[6];
    for (size_t i = 0; i < COUNT_OF(layers); i++) {
        layers[i] = looping(&character, WALK);
    }
    layers[0].batch.wrap = BLW_CLAMP;
    layers[1].batch.wrap = BLW_PING_PONG;
    layers[2].batch.reverse = true;
    layers[3].batch.speeds = &(float){-2};
    layers[4].batch.duration = 2 * SECOND;
    layers[5].batch.clips = &(blw_clip){99};
    const double expected[] = {0.4, 0.3, -2.5, -5, 1.25, 0};
    for (size_t i = 0; i < COUNT_OF(layers); i++) {
        assert_near(motion_between(&character, &layers[i], 1, 0.6, 3.1).translation.z, expected[i], 1e-6);
    }
    rig_free(&character);
}

TEST(turning_loops_walk_a_square) {
    rig character = make_walker();
    const blw_layer layer = looping(&character, VEER);
    const blw_vec3 corners[] = {{0, 0, 0}, {0, 0, 1}, {1, 0, 1}, {1, 0, 0}};
    for (int loops = -4; loops <= 9; loops++) {
        const blw_transform motion = motion_between(&character, &layer, 1, 0, loops);
        assert_vec3_near(motion.translation, corners[(loops + 4) % 4], 1e-5);
        assert_near(degrees_between(motion.rotation, axis_angle(up, 90.0 * loops)), 0, 1e-3);
    }
    blw_transform placement = no_transform;
    for (int frame = 0; frame < 70; frame++) {
        const blw_transform motion = motion_between(&character, &layer, 1, frame / 28.0, (frame + 1) / 28.0);
        placement = blw_placement_advance(placement, motion);
    }
    assert_vec3_near(placement.translation, (blw_vec3){1, 0, 0.5f}, 1e-5);
    assert_near(degrees_between(placement.rotation, axis_angle(up, 225)), 0, 0.01);
    rig_free(&character);
}

TEST(layers_mix_their_motions_by_the_roots_weights) {
    rig character = make_walker();
    blw_layer layers[] = {looping(&character, WALK), looping(&character, RUN), looping(&character, RUN)};
    layers[0].weights = &(float){3};
    layers[2].mode = BLW_LAYER_ADD;
    assert_near(motion_between(&character, layers, 3, 0, 2).translation.z, 3, 1e-6);
    layers[2].mode = BLW_LAYER_OVERRIDE;
    layers[2].mask = (float[]){0.5f, 1};
    assert_near(motion_between(&character, layers, 3, 0, 2).translation.z, 4.5, 1e-6);
    layers[0].weights = &(float){0};
    const blw_transform none = motion_between(&character, layers, 1, 0, 2);
    assert_memory_equal(&none, &no_transform, sizeof none);
    rig_free(&character);
}

TEST(it_is_taken_out_of_the_pose_axis_by_axis) {
    rig character = rig_begin(NULL, 1, NULL, NULL);
    const blw_quat lean = axis_angle((blw_vec3){1, 0, 0}, 20);
    const blw_quat yaw = axis_angle(up, 50);
    blw_add_clip(character.builder, NULL);
    blw_chain* move = rig_keys(&character, 0, 0, TRANSLATION);
    blw_key_vec3(move, (blw_vec3){1, 2, 3}, 0, NULL);
    blw_key_vec3(move, (blw_vec3){11, 22, 33}, SECOND, NULL);
    blw_chain* rotations = rig_keys(&character, 0, 0, ROTATION);
    blw_key_quat(rotations, no_transform.rotation, 0, NULL);
    blw_key_quat(rotations, quat_product(yaw, lean), SECOND, NULL);
    rig_bake(&character, NULL);
    const struct {
        uint32_t axes;
        blw_vec3 translation;
        blw_quat rotation;
    } cases[] = {{BLW_ROOT_MOVE_X, {1, 22, 33}, quat_product(yaw, lean)},
                 {BLW_ROOT_MOVE_Y, {11, 2, 33}, quat_product(yaw, lean)},
                 {BLW_ROOT_MOVE_Z | BLW_ROOT_TURN_Y, {11, 22, 3}, lean},
                 {BLW_ROOT_TURN_X | BLW_ROOT_TURN_Z, {11, 22, 33}, yaw},
                 {BLW_ROOT_ALL, {1, 2, 3}, no_transform.rotation}};
    const blw_layer layer = rig_layer(&character, 0);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        blw_crowd crowd = rig_crowd(&character, &layer, 1, SECOND);
        crowd.root_axes = cases[i].axes;
        const pose in_place = crowd_pose(crowd);
        assert_vec3_near(blw_pose_get(in_place.groups, 0).translation, cases[i].translation, 1e-6);
        assert_near(degrees_between(blw_pose_get(in_place.groups, 0).rotation, cases[i].rotation), 0, 1e-4);
    }
    rig_free(&character);
}

/* The root, joint 2, hangs under a rotated, scaled and perhaps mirrored armature, as exporters often leave it. */
static rig make_tumbler(float mirror) {
    random_source random = {4};
    const blw_transform rest[] = {{{1, 2, 3}, axis_angle((blw_vec3){1, 0, 0}, -90), {0.5f * mirror, 0.5f, 0.5f}},
                                  {{0, 1, 0}, axis_angle((blw_vec3){1, 2, 3}, 30), {1, 1, 1}},
                                  no_transform};
    rig character = rig_begin(NULL, 3, NULL, rest);
    blw_add_clip(character.builder, NULL);
    blw_chain* move = rig_keys(&character, 0, 2, TRANSLATION);
    blw_chain* rotations = rig_keys(&character, 0, 2, ROTATION);
    for (int key = 0; key < 2; key++) {
        const blw_transform value = random_transform(&random);
        blw_key_vec3(move, value.translation, key * SECOND, NULL);
        blw_key_quat(rotations, value.rotation, key * SECOND, NULL);
    }
    rig_bake(&character, NULL);
    return character;
}

TEST(the_motion_and_the_pose_in_place_make_up_the_clip_for_every_choice_of_axes) {
    for (int mirror = -1; mirror <= 1; mirror += 2) {
        rig character = make_tumbler((float)mirror);
        const blw_layer layer = rig_layer(&character, 0);
        blw_crowd crowd = rig_crowd(&character, &layer, 1, 2 * SECOND / 3);
        const pose start = rig_sample(&character, 0, 0);
        const pose whole = crowd_pose(crowd);
        crowd.root = 2;
        for (crowd.root_axes = 1; crowd.root_axes <= BLW_ROOT_ALL; crowd.root_axes++) {
            const pose in_place = crowd_pose(crowd);
            const matrix kept = model_matrix(character.skeleton, &in_place, 2);
            assert_matrices_near(matrix_product(matrix_of(motion_of(crowd, 0)), kept),
                                 model_matrix(character.skeleton, &whole, 2), 1e-5);
            for (size_t axis = 0; axis < 3; axis++) {
                const pose* source = (crowd.root_axes >> axis & 1) != 0 ? &start : &whole;
                assert_near(kept.at[axis][3], model_matrix(character.skeleton, source, 2).at[axis][3], 1e-5);
            }
        }
        rig_free(&character);
    }
}

TEST(a_placement_advances_in_its_own_turned_scaled_or_mirrored_space) {
    random_source random = {8};
    for (int mirror = -1; mirror <= 1; mirror += 2) {
        blw_transform placement = random_transform(&random);
        blw_transform motion = random_transform(&random);
        placement.scale = (blw_vec3){2 * (float)mirror, 2, 2};
        motion.scale = no_transform.scale;
        assert_matrices_near(matrix_of(blw_placement_advance(placement, motion)),
                             matrix_product(matrix_of(placement), matrix_of(motion)), 1e-5);
    }
}

/* A whole forward roll in a second, leaning 5 degrees to the side, while the heading turns evenly by `degrees`. */
static rig make_roller(double degrees) {
    rig character = rig_begin(NULL, 1, NULL, NULL);
    blw_chain* keys = rig_keys(&character, blw_add_clip(character.builder, NULL), 0, ROTATION);
    for (int key = 0; key <= 60; key++) {
        const blw_quat lean = axis_angle((blw_vec3){0, 0, 1}, key % 60 == 0 ? 0 : 5);
        const blw_quat rolled = quat_product(lean, axis_angle((blw_vec3){1, 0, 0}, 6 * key));
        blw_key_quat(keys, quat_product(axis_angle(up, degrees * key / 60), rolled), key > 0 ? SECOND / 60 : 0, NULL);
    }
    rig_bake(&character, NULL);
    return character;
}

TEST(a_heading_by_the_side_stays_put_in_a_forward_roll) {
    for (int degrees = 0; degrees <= 300; degrees += 300) {
        rig character = make_roller(degrees);
        const blw_layer layer = looping(&character, 0);
        blw_crowd crowd = rig_crowd(&character, &layer, 1, SECOND / 2);
        crowd.root_axes = ON_THE_GROUND;
        assert_near(degrees_between(motion_of(crowd, 0).rotation, axis_angle(up, degrees / 2.0)), 180, 0.1);
        crowd.root_side = (blw_vec3){-2, 1, 0};
        for (int key = 0; key < 150; key++) {
            crowd.now = key * SECOND / 60;
            assert_near(degrees_between(motion_of(crowd, 0).rotation, axis_angle(up, degrees * key / 60.0)), 0, 0.01);
            const pose in_place = crowd_pose(crowd);
            const pose whole = rig_sample(&character, 0, crowd.now % SECOND);
            const blw_quat heading = axis_angle(up, degrees * (key % 60) / 60.0);
            assert_near(degrees_between(quat_product(heading, blw_pose_get(in_place.groups, 0).rotation),
                                        blw_pose_get(whole.groups, 0).rotation),
                        0, 0.01);
        }
        rig_free(&character);
    }
}

TEST(a_side_that_gives_no_heading_is_refused_by_name) {
    rig character = make_roller(0);
    const struct {
        blw_vec3 side;
        uint32_t axes;
        const char* words;
    } cases[] = {{{0, 1, 0}, ON_THE_GROUND, "root_side lies along the axis"},
                 {{NAN, 0, 0}, ON_THE_GROUND, "root_side is NaN"},
                 {{1, 0, 0}, BLW_ROOT_ALL, "exactly one BLW_ROOT_TURN"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        blw_crowd crowd = rig_crowd(&character, NULL, 0, 0);
        crowd.root_axes = cases[i].axes;
        crowd.root_side = cases[i].side;
        blw_error error;
        assert_fails(blw_crowd_animate(&crowd, NULL, 0, &error), error, BLW_ERROR_ARGUMENT, cases[i].words);
    }
    rig_free(&character);
}

TEST(a_bad_query_is_refused_by_name) {
    rig character = rig_begin(NULL, 2, NULL, (blw_transform[]){{.rotation.w = 1}, no_transform});
    blw_add_clip(character.builder, NULL);
    rig_bake(&character, NULL);
    const blw_layer packed = {character.clips, .batch = {.samples = &(blw_sample){0}}};
    const struct {
        blw_joint root;
        uint32_t axes;
        size_t layer_count;
        const char* words;
    } cases[] = {{0, 0, 0, "root_axes is 0"},
                 {0, 64, 0, "root_axes is 0x40"},
                 {2, 1, 0, "root is 2"},
                 {1, 1, 0, "scale is zero"},
                 {0, 1, 1, "layers[0]: root motion needs unwrapped times"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        blw_crowd crowd = rig_crowd(&character, &packed, cases[i].layer_count, 0);
        crowd.root = cases[i].root;
        crowd.root_axes = cases[i].axes;
        blw_transform motion;
        blw_error error;
        assert_fails(blw_crowd_root_motion(&crowd, 0, &motion, 0, &error), error, BLW_ERROR_ARGUMENT, cases[i].words);
    }
    rig_free(&character);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_loops_count_however_the_interval_is_sliced),
        cmocka_unit_test(it_follows_the_wrap_speed_direction_and_duration),
        cmocka_unit_test(turning_loops_walk_a_square),
        cmocka_unit_test(layers_mix_their_motions_by_the_roots_weights),
        cmocka_unit_test(it_is_taken_out_of_the_pose_axis_by_axis),
        cmocka_unit_test(the_motion_and_the_pose_in_place_make_up_the_clip_for_every_choice_of_axes),
        cmocka_unit_test(a_placement_advances_in_its_own_turned_scaled_or_mirrored_space),
        cmocka_unit_test(a_heading_by_the_side_stays_put_in_a_forward_roll),
        cmocka_unit_test(a_side_that_gives_no_heading_is_refused_by_name),
        cmocka_unit_test(a_bad_query_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
