/* Override layers in model space. */
#include "pose/figure.h"

static blw_quat model_rotation(const pose* local, blw_joint joint) {
    blw_quat rotation = no_transform.rotation;
    for (; joint != BLW_NONE; joint = parents[joint]) {
        rotation = quat_product(blw_pose_get(local->groups, joint).rotation, rotation);
    }
    return rotation;
}

static blw_quat inverse(blw_quat q) {
    return (blw_quat){-q.x, -q.y, -q.z, q.w};
}

static blw_quat mixed(blw_quat from, blw_quat to, double share) {
    const blwi_dquat a = blwi_dquat_of(from);
    const blwi_dquat b = blwi_dquat_of(to);
    const double taken = blwi_dquat_dot(a, b) < 0 ? -share : share;
    const vector axis = blwi_dvec3_add(blwi_dvec3_scale(a.axis, 1 - share), b.axis, taken);
    return blwi_dquat_narrow(blwi_dquat_normalise((blwi_dquat){axis, a.w * (1 - share) + b.w * taken}));
}

static pose turned_at_random(random_source* random, pose local) {
    for (blw_joint joint = 0; joint < JOINTS; joint++) {
        set_rotation(&local, joint, random_transform(random).rotation);
    }
    return local;
}

static blw_crowd lay_layers(const figure* one, const pose* upper, const float* weight, const float* mask,
                            blw_layer layers[2]) {
    layers[0] = (blw_layer){.poses = one->animated.groups};
    layers[1] = (blw_layer){
        .poses = upper->groups, .mode = BLW_LAYER_OVERRIDE, .weights = weight, .mask = mask, .model_space = true};
    return rig_crowd(&one->body, layers, 2, 0);
}

static pose overridden(const figure* one, const pose* upper, float weight, const float* mask) {
    blw_layer layers[2];
    return crowd_pose(lay_layers(one, upper, &weight, mask, layers));
}

static const float feathered[JOINTS] = {[SPINE] = 0.3f, [CHEST] = 0.6f, [NECK] = 0, [HEAD] = 1, [HAND] = 1};

TEST(each_joint_goes_towards_the_layers_rotation_in_model_space_by_its_mask) {
    random_source random = {1};
    figure one = standing();
    for (int trial = 0; trial < 200; trial++) {
        one.animated = turned_at_random(&random, one.animated);
        const pose upper = turned_at_random(&random, one.animated);
        const float weight = trial % 2 == 0 ? 1 : 2;
        const pose got = overridden(&one, &upper, weight, feathered);
        pose expected = one.animated;
        for (blw_joint joint = 0; joint < JOINTS; joint++) {
            if (feathered[joint] == 0) {
                assert_joint_bits(&got, one.animated.groups, joint);
                continue;
            }
            const blw_quat model = mixed(model_rotation(&expected, joint), model_rotation(&upper, joint),
                                         fmin(weight * feathered[joint], 1));
            set_rotation(&expected, joint, quat_product(inverse(model_rotation(&expected, parents[joint])), model));
        }
        assert_near(most_turned(&got, &expected), 0, 0.001);
        assert_near(degrees_between(model_rotation(&got, HAND), model_rotation(&upper, HAND)), 0, 0.001);
    }
    rig_free(&one.body);
}

TEST(an_upper_body_points_as_in_its_layer_under_mirrored_joints) {
    random_source random = {2};
    figure one = standing();
    for (int trial = 0; trial < 100; trial++) {
        contort(&random, &one);
        set_scale(&one.animated, ARMATURE, with_random_signs(&random, no_transform.scale));
        set_scale(&one.animated, HIPS, with_random_signs(&random, no_transform.scale));
        const pose upper = turned_at_random(&random, one.animated);
        const pose got = overridden(&one, &upper, 1, feathered);
        for (size_t i = 0; i < 2; i++) {
            const blw_vec3 axis = i == 0 ? x_axis : z_axis;
            assert_at(transformed(in_world(&one, &got, HEAD), axis, 0),
                      transformed(in_world(&one, &upper, HEAD), axis, 0), 1e-4);
        }
    }
    rig_free(&one.body);
}

TEST(a_weight_under_one_fades_a_branch_evenly) {
    figure one = standing();
    const pose upper = one.animated;
    set_rotation(&one.animated, HIPS, axis_angle(y_axis, 40));
    float mask[JOINTS] = {0};
    blw_error error;
    assert_ok(blw_skeleton_mask_branch(one.body.skeleton, SPINE, 1, mask, &error), error);
    const pose half = overridden(&one, &upper, 0.5f, mask);
    for (blw_joint joint = SPINE; joint < JOINTS; joint++) {
        assert_near(degrees_between(model_rotation(&half, joint), axis_angle(y_axis, 20)), 0, 0.001);
    }
    const pose none = overridden(&one, &upper, 0, mask);
    assert_memory_equal(&none, &one.animated, sizeof none);
    const pose unmasked = overridden(&one, &upper, 1, NULL);
    assert_memory_equal(&unmasked, &upper, sizeof unmasked);
    rig_free(&one.body);
}

TEST(only_an_override_can_be_in_model_space) {
    figure one = standing();
    blw_layer layers[2];
    const blw_crowd crowd = lay_layers(&one, &one.animated, NULL, feathered, layers);
    layers[1].mode = BLW_LAYER_ADD;
    pose written;
    blw_error error;
    assert_fails(blw_crowd_blend(&crowd, written.groups, 0, &error), error, BLW_ERROR_ARGUMENT,
                 "layers[1]: model_space");
    rig_free(&one.body);
}

/* Sparse clips leave channels at rest, which the mixer keeps from group to group. A socket must agree with the whole.
 */
static void override_in_harness(harness_run* run) {
    if (run->count == 0) {
        return;
    }
    const rig* character = &((const rig*)run->user)[run->context->backend];
    const harness_array started = harness_input(run, sizeof(blw_time), _Alignof(blw_time));
    const harness_array weights = harness_input(run, sizeof(float), _Alignof(float));
    const harness_array poses = harness_output(run, sizeof(pose), _Alignof(float));
    const harness_array matrices = harness_output(run, sizeof(float[VARIED_JOINTS + 1][12]), _Alignof(float));
    for (size_t i = 0; i < run->count; i++) {
        *(blw_time*)harness_at(started, i) = random_between(&run->random, -9 * SECOND, 0);
        *(float*)harness_at(weights, i) = (float)random_below(&run->random, 4) / 2;
    }
    float mask[VARIED_JOINTS];
    for (size_t joint = 0; joint < VARIED_JOINTS; joint++) {
        mask[joint] = (float)random_below(&run->random, 3) / 2;
    }
    const pose still = rig_sample(character, CLIP_CURVED, SECOND / 3);
    const blw_batch batch = {.started = started.data, .started_stride = started.stride, .wrap = BLW_LOOP};
    blw_layer layers[] = {{character->clips, .batch = batch},
                          {character->clips, batch, .mode = BLW_LAYER_OVERRIDE, .weights = weights.data,
                           .weights_stride = weights.stride, .mask = mask, .model_space = true}};
    layers[1].batch.clip = CLIP_SPARSE;
    if (run->count % 3 == 0) {
        layers[1].clips = NULL;
        layers[1].poses = still.groups;
        layers[1].poses_stride = BLW_SAME;
    }
    blw_crowd crowd = rig_crowd(character, layers, 2, 0);
    const blw_joint joint = (blw_joint)(run->count % VARIED_JOINTS);
    const size_t socket_at = (size_t)12 * VARIED_JOINTS;
    const blw_matrix_output whole = {.data = matrices.data, .stride = matrices.stride};
    const blw_matrix_output socket = {.joints = &joint, 1, .data = whole.data + socket_at, .stride = whole.stride};
    while (harness_next_range(run, &crowd.first, &crowd.count)) {
        blw_error error;
        assert_ok(blw_crowd_animate(&crowd, &socket, 1, &error), error);
        assert_ok(blw_crowd_blend(&crowd, poses.data, poses.stride, &error), error);
        assert_ok(blw_crowd_animate(&crowd, &whole, 1, &error), error);
    }
    for (size_t i = 0; i < run->count; i++) {
        const float* written = harness_at(matrices, i);
        assert_memory_equal(written + socket_at, written + (size_t)12 * joint, sizeof(float[12]));
    }
}

TEST(every_backend_gives_the_same_bits) {
    check_on_varied_rigs(override_in_harness);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_joint_goes_towards_the_layers_rotation_in_model_space_by_its_mask),
        cmocka_unit_test(an_upper_body_points_as_in_its_layer_under_mirrored_joints),
        cmocka_unit_test(a_weight_under_one_fades_a_branch_evenly),
        cmocka_unit_test(only_an_override_can_be_in_model_space),
        cmocka_unit_test(every_backend_gives_the_same_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
