/* Each kind of IK against geometry. */
#include "pose/figure.h"

static const double thigh_length = 0.5, shin_length = 0.4, ankle_height = 0.1;

TEST(a_reachable_target_is_met_whatever_the_pose_scales_mirrors_and_hinge) {
    random_source random = {1};
    figure one = standing();
    for (int trial = 0; trial < 2000; trial++) {
        contort(&random, &one);
        const blw_vec3 hinge = trial % 2 == 0 ? x_axis : draw_vector(&random);
        const blw_vec3 pole = draw_vector(&random);

        /* Whatever another turn of the two joints gets to can be reached. */
        pose other = one.animated;
        set_rotation(&other, THIGH, axis_angle(draw_vector(&random), random_float(&random, -180, 180)));
        const blw_quat bend = axis_angle(hinge, random_float(&random, -180, 180));
        set_rotation(&other, KNEE, quat_product(bend, blw_pose_get(other.groups, KNEE).rotation));
        const blw_vec3 target = blwi_dvec3_narrow(position(&one, &other, FOOT));

        const pose solved = solve(&one, (blw_ik){BLW_IK_TWO_BONE, leg, 3, .targets = &target, .axis = hinge,
                                                 .poles = trial % 3 == 0 ? NULL : &pole});
        assert_at(position(&one, &solved, FOOT), blwi_dvec3_of(target), 2e-5);
        for (blw_joint joint = 0; joint < JOINTS; joint++) {
            if (joint != THIGH && joint != KNEE) {
                assert_joint_bits(&solved, one.animated.groups, joint);
            }
        }
    }
    rig_free(&one.body);
}

TEST(the_knee_is_where_two_spheres_meet_on_the_side_of_the_pole) {
    random_source random = {2};
    figure one = standing();
    for (int trial = 0; trial < 500; trial++) {
        set_rotation(&one.animated, HIPS, random_transform(&random).rotation);
        set_rotation(&one.animated, THIGH, random_transform(&random).rotation);
        set_rotation(&one.animated, KNEE, axis_angle(x_axis, trial % 4 == 0 ? 0 : random_float(&random, -10, 170)));
        one.placement.rotation = random_transform(&random).rotation;
        const vector hip = position(&one, &one.animated, THIGH);
        const vector along = unit(blwi_dvec3_of(draw_vector(&random)));
        const double distance = random_float(&random, 0.11f, 0.89f);
        const blw_vec3 target = blwi_dvec3_narrow(blwi_dvec3_add(hip, along, distance));
        const blw_vec3 pole = draw_vector(&random);
        const pose solved = solve(&one, (blw_ik){BLW_IK_TWO_BONE, leg, 3, &target, .axis = x_axis, .poles = &pole});

        const vector world_pole = transformed(matrix_of(one.placement), pole, 0);
        const vector out = unit(blwi_dvec3_add(world_pole, along, -blwi_dvec3_dot(world_pole, along)));
        const double down =
            (distance * distance + thigh_length * thigh_length - shin_length * shin_length) / (2 * distance);
        const vector knee =
            blwi_dvec3_add(blwi_dvec3_add(hip, along, down), out, sqrt(thigh_length * thigh_length - down * down));
        assert_at(position(&one, &solved, KNEE), knee, 2e-5);

        /* The knee is a hinge, and bends the positive way. */
        const blw_quat bent = blw_pose_get(solved.groups, KNEE).rotation;
        assert_near(fabsf(bent.y) + fabsf(bent.z), 0, 1e-6);
        assert_true(bent.x * bent.w > 0);
    }
    rig_free(&one.body);
}

TEST(with_no_pole_a_limb_that_is_at_its_target_stays_as_it_is_even_softened) {
    random_source random = {3};
    figure one = standing();
    for (int bend = 0; bend < 170; bend += 5) {
        set_rotation(&one.animated, THIGH, random_transform(&random).rotation);
        set_rotation(&one.animated, KNEE, axis_angle(x_axis, bend));
        const blw_vec3 target = blwi_dvec3_narrow(position(&one, &one.animated, FOOT));
        const pose solved = solve(&one, (blw_ik){BLW_IK_TWO_BONE, leg, 3, &target, .axis = x_axis, .soften = 0.2f});
        assert_near(most_turned(&one.animated, &solved), 0, bend == 0 ? 0.1 : 0.01);
    }
    rig_free(&one.body);
}

TEST(a_limb_follows_a_target_from_too_near_to_too_far_without_a_jump) {
    figure one = standing();
    set_rotation(&one.animated, KNEE, axis_angle(x_axis, 90));
    const vector hip = position(&one, &one.animated, THIGH);
    const vector along = unit((vector){{0.3, -1, 0.2}});
    const double full = thigh_length + shin_length;
    for (int soft = 0; soft < 2; soft++) {
        const double zone = soft * 0.1 * full;
        pose last = {0};
        for (int millimetres = 5; millimetres < 1500; millimetres++) {
            const double distance = millimetres / 1000.0;
            const blw_vec3 target = blwi_dvec3_narrow(blwi_dvec3_add(hip, along, distance));
            const pose solved = solve(&one, (blw_ik){BLW_IK_TWO_BONE, leg, 3, &target, .axis = x_axis, .poles = &z_axis,
                                                     .soften = (float)soft * 0.1f});
            const double past = distance - (full - zone);
            const double reach = past <= 0 ? fmax(distance, thigh_length - shin_length)
                                 : soft    ? full - zone * pow(1 + past / zone / 4, -4)
                                           : full;
            assert_at(position(&one, &solved, FOOT), blwi_dvec3_add(hip, along, reach), 1e-5);

            /* A hard limb turns as the root of the distance at each end of its range. Softening cures the far end. */
            if (millimetres > 5) {
                assert_near(most_turned(&last, &solved), 0, soft && distance > 0.3 ? 0.6 : 8);
            }
            last = solved;
        }
    }
    rig_free(&one.body);
}

TEST(a_limb_that_is_itself_stretched_lands_near_a_moving_target_without_a_jump) {
    figure one = standing();
    set_rotation(&one.animated, KNEE, axis_angle(x_axis, 60));
    set_scale(&one.animated, THIGH, (blw_vec3){0.9f, 1.1f, 0.9f});
    pose last = {0};
    for (int millimetres = 0; millimetres < 1000; millimetres++) {
        const blw_vec3 target = {0.2f, 0.5f - (float)millimetres / 1000, 0.1f};
        const pose solved = solve(&one, (blw_ik){BLW_IK_TWO_BONE, leg, 3, &target, .axis = x_axis, .soften = 0.05f});
        const vector hip = position(&one, &solved, THIGH);
        const vector foot = position(&one, &solved, FOOT);
        assert_near(degrees_apart(minus(foot, hip), minus(blwi_dvec3_of(target), hip)), 0, 0.001);
        assert_true(millimetres > 350 || length_of(minus(foot, blwi_dvec3_of(target))) < 0.05);
        assert_true(millimetres == 0 || most_turned(&last, &solved) < 1);
        last = solved;
    }
    rig_free(&one.body);
}

TEST(a_twisted_lower_bone_keeps_its_twist_and_the_whole_reach) {
    blw_transform rest[JOINTS];
    stand(rest);
    rest[KNEE].rotation = axis_angle(y_axis, 90); /* Which lays its z along the thigh's x. */
    figure one = figure_at_rest(NULL, rest);
    for (int twist = -180; twist <= 180; twist += 30) {
        const blw_quat twisted = axis_angle(y_axis, twist);
        set_rotation(&one.animated, KNEE, quat_product(axis_angle(x_axis, 20), twisted));
        const blw_vec3 target = {0.1f, 0.5f, -0.4f};
        const pose solved = solve(&one, (blw_ik){BLW_IK_TWO_BONE, leg, 3, &target, .axis = z_axis});
        const blw_quat expected = quat_product(axis_angle(x_axis, 90), twisted);
        assert_at(position(&one, &solved, FOOT), blwi_dvec3_of(target), 1e-5);
        assert_near(degrees_between(blw_pose_get(solved.groups, KNEE).rotation, expected), 0, 0.001);
    }
    rig_free(&one.body);
}

TEST(targets_in_line_with_a_straight_limb_are_met) {
    figure one = standing();
    const blw_vec3 targets[] = {
        {0.1f, 1.9f, 0}, {0.1f, 1.9f, 1e-6f}, {0.1f, 1.9f, 1e-4f}, {0.1f, 1.5f, 0}, {0.1f, 0.5f, 0}};
    const blw_vec3 poles[] = {{0, 0, 0}, {0, 1, 0}, {0, 0, -1}};
    for (size_t i = 0; i < COUNT_OF(targets) * COUNT_OF(poles); i++) {
        const blw_vec3 target = targets[i / COUNT_OF(poles)];
        const pose solved = solve(
            &one, (blw_ik){BLW_IK_TWO_BONE, leg, 3, &target, .axis = x_axis, .poles = &poles[i % COUNT_OF(poles)]});
        assert_at(position(&one, &solved, FOOT), blwi_dvec3_of(target), 1e-5);
    }
    rig_free(&one.body);
}

TEST(the_end_takes_its_rotation_in_the_world_under_any_mirror) {
    random_source random = {4};
    figure one = standing();
    for (int trial = 0; trial < 300; trial++) {
        contort(&random, &one);
        one.placement.scale = with_random_signs(&random, no_transform.scale);
        blw_transform expected = {.rotation = random_transform(&random).rotation, .scale = one.placement.scale};
        for (blw_joint joint = FOOT; joint != BLW_NONE; joint = parents[joint]) {
            const blw_vec3 signs = with_random_signs(&random, no_transform.scale);
            set_scale(&one.animated, joint, signs);
            expected.scale =
                (blw_vec3){expected.scale.x * signs.x, expected.scale.y * signs.y, expected.scale.z * signs.z};
        }
        const blw_vec3 target = draw_vector(&random);
        const pose solved =
            solve(&one, (blw_ik){BLW_IK_TWO_BONE, leg, 3, &target, .axis = x_axis, .rotations = &expected.rotation});
        expected.translation = blwi_dvec3_narrow(position(&one, &solved, FOOT));
        assert_matrices_near(in_world(&one, &solved, FOOT), matrix_of(expected), 1e-5);
    }
    rig_free(&one.body);
}

TEST(a_zero_axis_is_taken_from_the_rest_pose) {
    random_source random = {5};
    for (int trial = 0; trial < 40; trial++) {
        blw_transform rest[JOINTS];
        stand(rest);
        const blw_vec3 hinge = {random_float(&random, -1, 1), 0, 1};
        rest[KNEE].rotation = axis_angle(hinge, 5);
        rest[KNEE].scale = with_random_signs(&random, no_transform.scale);
        rest[KNEE].scale.y = 1;
        rest[HEAD].rotation = random_transform(&random).rotation;
        rest[NECK].scale = with_random_signs(&random, no_transform.scale);
        figure one = figure_at_rest(NULL, rest);
        const blw_vec3 target = {0.2f, 0.5f, 0.1f};
        const pose given = solve(&one, (blw_ik){BLW_IK_TWO_BONE, leg, 3, &target, .axis = hinge});
        const pose found = solve(&one, (blw_ik){BLW_IK_TWO_BONE, leg, 3, .targets = &target});
        assert_near(most_turned(&given, &found), 0, 0.01);

        blw_vec3 ahead = blwi_dvec3_narrow(position(&one, &one.animated, HEAD));
        ahead.z += 2;
        const pose looking = solve(&one, (blw_ik){BLW_IK_AIM, spine, 3, &ahead, .poles = &y_axis});
        assert_near(most_turned(&one.animated, &looking), 0, 0.01);
        rig_free(&one.body);
    }
}

TEST(the_line_of_sight_passes_through_the_target_whatever_the_pose_and_scales) {
    random_source random = {6};
    figure one = standing();
    for (int trial = 0; trial < 2000; trial++) {
        contort(&random, &one);
        set_scale(&one.animated, CHEST, random_transform(&random).scale);
        const size_t count = 1 + (size_t)trial % 3;
        const vector away = unit(blwi_dvec3_of(draw_vector(&random)));
        const blw_vec3 target = blwi_dvec3_narrow(blwi_dvec3_add(position(&one, &one.animated, SPINE), away, 5));
        blw_ik step = {BLW_IK_AIM, spine + 3 - count, count, &target, .poles = trial % 2 == 0 ? &y_axis : NULL};
        step.axis = draw_vector(&random);
        step.origin = blwi_vec3_scale(draw_vector(&random), 0.2f);
        const pose solved = solve(&one, step);
        const matrix head = in_world(&one, &solved, HEAD);
        const vector eye = transformed(head, step.origin, 1);
        const double distance = length_of(minus(blwi_dvec3_of(target), eye));
        assert_at(blwi_dvec3_add(eye, unit(transformed(head, step.axis, 0)), distance), blwi_dvec3_of(target), 5e-5);
        assert_joint_bits(&solved, one.animated.groups, NECK);
    }
    rig_free(&one.body);
}

/* Level with the head, and so many degrees round from straight ahead. */
static blw_vec3 round_the_head(double degrees, double rise) {
    return blwi_dvec3_narrow((vector){{10 * sin(degrees * DEGREE), 1.65 + rise, 10 * cos(degrees * DEGREE)}});
}

TEST(joints_share_a_turn_by_their_limits_and_stop_at_them) {
    figure one = standing();
    const float limits[] = {10, 20, 60};
    for (int degrees = 5; degrees <= 150; degrees += 5) {
        const blw_vec3 target = round_the_head(degrees, 0);
        const pose solved = solve(&one, (blw_ik){BLW_IK_AIM, spine, 3, &target, .max_degrees = limits});
        const double turned = fmin(degrees, 90);
        assert_near(degrees_apart(transformed(in_world(&one, &solved, HEAD), z_axis, 0), blwi_dvec3_of(z_axis)), turned,
                    0.002);
        for (size_t i = 0; i < 3; i++) {
            assert_near(degrees_turned(&one.animated, &solved, spine[i]), limits[i] * turned / 90,
                        degrees < 90 ? 1.5 : 0.002);
        }
    }
    rig_free(&one.body);
}

TEST(a_limited_aim_does_not_snap_as_the_target_passes_behind) {
    figure one = standing();
    const float limits[] = {20, 0, 70};
    for (int rise = 0; rise < 2; rise++) {
        pose last = one.animated;
        for (int half_degrees = 0; half_degrees <= 720; half_degrees++) {
            const blw_vec3 target = round_the_head(half_degrees / 2.0, rise * 0.01);
            const pose solved = solve(&one, (blw_ik){BLW_IK_AIM, spine, 3, &target, .max_degrees = limits});
            assert_near(most_turned(&last, &solved), 0, 1.5);
            assert_near(degrees_turned(&one.animated, &solved, CHEST), 0, 1e-4);
            last = solved;
        }
    }
    rig_free(&one.body);
}

TEST(a_limited_aim_does_not_flip_as_its_sight_passes_the_pole) {
    figure one = standing();
    set_rotation(&one.animated, HIPS, axis_angle(x_axis, -40));
    const float limits[] = {10, 20, 50};
    pose last = {0};
    for (int half_degrees = 0; half_degrees <= 720; half_degrees++) {
        const double radians = half_degrees * DEGREE / 2;
        const blw_vec3 target = {0.01f, (float)(20 * sin(radians)), (float)(20 * cos(radians))};
        const pose solved =
            solve(&one, (blw_ik){BLW_IK_AIM, spine, 3, &target, .poles = &y_axis, .max_degrees = limits});
        assert_true(half_degrees == 0 || most_turned(&last, &solved) < 3);
        last = solved;
    }
    rig_free(&one.body);
}

TEST(a_pole_keeps_a_head_upright) {
    figure one = standing();
    const blw_vec3 target = round_the_head(70, 6);
    for (int has_pole = 0; has_pole < 2; has_pole++) {
        const pose solved = solve(&one, (blw_ik){BLW_IK_AIM, spine, 3, &target, .poles = has_pole ? &y_axis : NULL});
        const matrix head = in_world(&one, &solved, HEAD);
        assert_true(has_pole ? fabs(head.at[1][0]) < 1e-6 : fabs(head.at[1][0]) > 0.2);
        assert_true(head.at[1][1] > 0.5);
    }
    rig_free(&one.body);
}

TEST(an_offset_moves_a_joint_by_a_vector_in_the_world) {
    random_source random = {7};
    figure one = standing();
    for (int trial = 0; trial < 200; trial++) {
        contort(&random, &one);
        const blw_vec3 offset = draw_vector(&random);
        const float weight = random_float(&random, 0, 1);
        const pose solved = solve(&one, (blw_ik){BLW_IK_OFFSET, &hips, 1, &offset, .weights = &weight});
        assert_at(position(&one, &solved, HEAD),
                  blwi_dvec3_add(position(&one, &one.animated, HEAD), blwi_dvec3_of(offset), weight), 1e-5);
    }
    rig_free(&one.body);
}

static void lay_feet(const blw_ground grounds[2], blw_vec3 up, blw_ik steps[3]) {
    steps[0] = (blw_ik){BLW_IK_PELVIS, &hips, .joint_count = 1};
    steps[1] = (blw_ik){BLW_IK_TWO_BONE, leg, 3, .axis = x_axis, .up = up, .grounds = &grounds[0]};
    steps[2] = (blw_ik){BLW_IK_TWO_BONE, other_leg, 3, .axis = x_axis, .up = up, .grounds = &grounds[1]};
}

static double height_over(blw_ground ground, vector point) {
    return blwi_dvec3_dot(minus(point, blwi_dvec3_of(ground.point)), unit(blwi_dvec3_of(ground.normal)));
}

TEST(feet_keep_their_height_over_a_slope_and_the_pelvis_follows_the_lower) {
    random_source random = {8};
    figure one = standing();
    set_rotation(&one.animated, OTHER_THIGH, axis_angle(x_axis, -30));
    set_rotation(&one.animated, OTHER_KNEE, axis_angle(x_axis, 50));
    for (int trial = 0; trial < 300; trial++) {
        /* Every other model has +z up, and is stood on its feet by its placement. */
        const bool is_z_up = trial % 2 == 1;
        const float size = random_float(&random, 0.8f, 1.5f);
        set_rotation(&one.animated, ARMATURE, axis_angle(x_axis, is_z_up ? 90 : 0));
        one.placement = (blw_transform){
            draw_vector(&random), axis_angle(y_axis, trial * 7), {trial % 3 == 0 ? -size : size, size, size}};
        one.placement.rotation = quat_product(one.placement.rotation, axis_angle(x_axis, is_z_up ? -90 : 0));
        blw_ground grounds[2];
        for (size_t side = 0; side < 2; side++) {
            grounds[side].point =
                blwi_vec3_add(one.placement.translation, blwi_vec3_scale(draw_vector(&random), 0.08f));
            grounds[side].normal = blwi_vec3_add(draw_vector(&random), (blw_vec3){0, 3, 0});
        }
        blw_ik steps[3];
        lay_feet(grounds, is_z_up ? z_axis : (blw_vec3){0, 0, 0}, steps);
        const pose solved = solve_all(&one, steps, 3);

        double least_lift = INFINITY;
        for (size_t side = 0; side < 2; side++) {
            const vector before = position(&one, &one.animated, steps[1 + side].joints[2]);
            const vector after = position(&one, &solved, steps[1 + side].joints[2]);
            assert_near(height_over(grounds[side], after), before.at[1] - one.placement.translation.y, 1e-5);
            assert_at(after, (vector){{before.at[0], after.at[1], before.at[2]}}, 1e-5);
            least_lift = fmin(least_lift, after.at[1] - before.at[1]);
        }
        assert_at(position(&one, &solved, HIPS),
                  blwi_dvec3_add(position(&one, &one.animated, HIPS), blwi_dvec3_of(y_axis), least_lift), 1e-5);
        assert_near(height_over(grounds[0], position(&one, &solved, FOOT)), ankle_height * size, 1e-5);
        assert_near(height_over(grounds[0], position(&one, &solved, TOE)), 0, 1e-5);
    }
    rig_free(&one.body);
}

TEST(a_foot_with_no_ground_is_left_alone_and_holds_the_pelvis_down) {
    figure one = standing();
    const blw_ground missing[] = {
        {{0, 0, 0}, {0, 0, 0}}, {{0, 0, 0}, {0, -1, 0}}, {{0, NAN, 0}, {0, 1, 0}}, {{0, 0, 0}, {NAN, 1, 0}}};
    for (size_t i = 0; i < COUNT_OF(missing); i++) {
        const blw_ground grounds[] = {{{0, 0.2f, 0}, {0, 1, 0}}, missing[i]};
        blw_ik steps[3];
        lay_feet(grounds, y_axis, steps);
        const pose solved = solve_all(&one, steps, 3);
        assert_near(position(&one, &solved, FOOT).at[1], 0.2 + ankle_height, 1e-5);
        for (blw_joint joint = OTHER_THIGH; joint <= OTHER_FOOT; joint++) {
            assert_joint_bits(&solved, one.animated.groups, joint);
        }
        assert_joint_bits(&solved, one.animated.groups, HIPS);
    }
    rig_free(&one.body);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reachable_target_is_met_whatever_the_pose_scales_mirrors_and_hinge),
        cmocka_unit_test(the_knee_is_where_two_spheres_meet_on_the_side_of_the_pole),
        cmocka_unit_test(with_no_pole_a_limb_that_is_at_its_target_stays_as_it_is_even_softened),
        cmocka_unit_test(a_limb_follows_a_target_from_too_near_to_too_far_without_a_jump),
        cmocka_unit_test(a_limb_that_is_itself_stretched_lands_near_a_moving_target_without_a_jump),
        cmocka_unit_test(a_twisted_lower_bone_keeps_its_twist_and_the_whole_reach),
        cmocka_unit_test(targets_in_line_with_a_straight_limb_are_met),
        cmocka_unit_test(the_end_takes_its_rotation_in_the_world_under_any_mirror),
        cmocka_unit_test(a_zero_axis_is_taken_from_the_rest_pose),
        cmocka_unit_test(the_line_of_sight_passes_through_the_target_whatever_the_pose_and_scales),
        cmocka_unit_test(joints_share_a_turn_by_their_limits_and_stop_at_them),
        cmocka_unit_test(a_limited_aim_does_not_snap_as_the_target_passes_behind),
        cmocka_unit_test(a_limited_aim_does_not_flip_as_its_sight_passes_the_pole),
        cmocka_unit_test(a_pole_keeps_a_head_upright),
        cmocka_unit_test(an_offset_moves_a_joint_by_a_vector_in_the_world),
        cmocka_unit_test(feet_keep_their_height_over_a_slope_and_the_pelvis_follows_the_lower),
        cmocka_unit_test(a_foot_with_no_ground_is_left_alone_and_holds_the_pelvis_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
