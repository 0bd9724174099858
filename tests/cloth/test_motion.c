/* What moves a cloth: its instance, pin targets, bones, grabs and the air. */
#include "fixture.h"

static const blw_cloth_grid cape = {
    6, 8, {-0.125f, 1.4f, -0.15f}, {SPACING, 0, 0}, {0, -SPACING, 0}, BLW_CLOTH_FIRST_ROW};

enum {
    HEM = 6 * 8 - 3,
    JOINTS = 3
};

static fixture* make_capes(size_t count) {
    return fixture_create(NULL, (blw_cloth_shape_desc){.grid = &cape}, count);
}

TEST(pins_reach_their_targets_in_the_same_step_and_evenly) {
    const uint32_t pins[] = {STRIP_COLUMNS - 1, 5};
    const blw_cloth_grid grid = upright_grid(STRIP_COLUMNS, 3, 0);
    for (sheet_kind kind = 0; kind < SHEET_KINDS; kind++) {
        fixture* cloth = fixture_create_as(
            kind, NULL, (blw_cloth_shape_desc){.grid = &grid, .without = NO_LINKS, .pins = pins, .pin_count = 2}, 2);
        cloth->settings.gravity.y = 0;
        run(cloth, 1);
        const blw_vec3 targets[2][2] = {{{1.3f, 0, 0}, {0.25f, 0, 0}}, {{1.3f, 0.5f, 0}, {0.25f, 0, 0.125f}}};
        cloth->step.pin_targets = targets[0];
        run(cloth, 1);
        assert_point(points_of(cloth, 0)[5], 0.25, 0, 0, 0);
        assert_point(points_of(cloth, 1)[5], 0.25, 0, 0.125, 0);
        assert_point(points_of(cloth, 1)[pins[0]], 1.3, 0.5, 0, 0);
        assert_near(blw_cloth_measure(cloth->batch, 1).peak_speed, 0.5 * 60, 1e-3);
        fixture_destroy(cloth);
    }
}

TEST(pins_without_targets_turn_with_the_instance_and_return_to_the_shape) {
    fixture* cloth = make_capes(1);
    run(cloth, 2);
    const blw_quat quarter = about_y(acos(0));
    cloth->step.rotations = &quarter;
    run(cloth, 1);
    assert_point(points_of(cloth, 0)[0], -0.15, 1.4, 0.125, 1e-6);
    cloth->step.pin_targets = (blw_vec3[6]){{0, 2, 0}};
    run(cloth, 1);
    assert_point(points_of(cloth, 0)[0], 0, 2, 0, 1e-6);
    cloth->step.pin_targets = NULL;
    run(cloth, 1);
    assert_point(points_of(cloth, 0)[0], -0.15, 1.4, 0.125, 1e-6);
    fixture_destroy(cloth);
}

/* A turn about y, and then a move. */
static void write_bone(float* to, blw_matrix_layout layout, double angle, blw_vec3 move) {
    const float rows[4][4] = {{(float)cos(angle), 0, (float)sin(angle), move.x},
                              {0, 1, 0, move.y},
                              {(float)-sin(angle), 0, (float)cos(angle), move.z},
                              {0, 0, 0, 1}};
    for (size_t i = 0; i < blwi_matrix_bytes(layout) / sizeof(float); i++) {
        to[i] = layout == BLW_MATRIX_3X4 ? rows[i / 4][i % 4] : rows[i % 4][i / 4];
    }
}

typedef struct character {
    float padding;
    float bones[JOINTS][17];
} character;

static void follow_bones(fixture* cloth, const character* crowd, blw_matrix_layout layout) {
    cloth->step.bones = crowd->bones[0];
    cloth->step.bones_stride = sizeof *crowd;
    cloth->step.bone_matrix_stride = sizeof crowd->bones[0];
    cloth->step.bone_count = JOINTS;
    cloth->step.bone_layout = layout;
}

TEST(pins_follow_strided_bone_matrices_of_either_layout_and_space) {
    const uint32_t joints[] = {2, 2, 2, 1, 1, 1};
    const double quarter = acos(0);
    for (int variant = 0; variant < 4; variant++) {
        const blw_matrix_layout layout = (blw_matrix_layout)(variant % 2);
        fixture* cloth = fixture_create(NULL, (blw_cloth_shape_desc){.grid = &cape, .pin_joints = joints}, 2);
        assert_int_equal(cloth->info->bone_count, JOINTS);
        character crowd[2] = {0};
        follow_bones(cloth, crowd, layout);
        cloth->step.space = (blw_cloth_space)(variant / 2);
        cloth->step.positions = (blw_vec3[]){{0, 0, 0}, {3, 0, 0}};
        cloth->step.rotations = (blw_quat[]){about_y(0), about_y(1)};
        for (int frame = 0; frame < 3; frame++) {
            write_bone(crowd[1].bones[1], layout, 0, (blw_vec3){0, 0, (float)frame});
            write_bone(crowd[1].bones[2], layout, quarter, (blw_vec3){1, (float)frame, 0});
            run(cloth, 1);
            const blw_vec3* points = points_in(cloth, 1, cloth->step.space);
            assert_point(points[0], 1 - 0.15, 1.4 + frame, 0.125, 2e-6);
            assert_point(points[5], 0.125, 1.4, frame - 0.15, 2e-6);
        }
        fixture_destroy(cloth);
    }
}

TEST(a_new_cape_is_laid_on_its_bone_through_the_bind_pose) {
    float bind_pose[2][12];
    write_bone(bind_pose[1], BLW_MATRIX_3X4, 0.7, (blw_vec3){0, 1.3f, 0});
    const blw_cloth_shape_desc desc = {.grid = &cape,
                                       .pin_joints = &(uint32_t){1},
                                       .pin_joints_stride = BLW_SAME,
                                       .bind_pose = bind_pose[0],
                                       .bind_pose_count = 2};
    fixture* cloth = fixture_create(NULL, desc, 1);
    character wearer = {0};
    write_bone(wearer.bones[1], BLW_MATRIX_4X4, 0.7, (blw_vec3){5, 1.3f, 0});
    follow_bones(cloth, &wearer, BLW_MATRIX_4X4);
    run(cloth, 1);
    assert_point(points_of(cloth, 0)[0], 5 - 0.125, 1.4, -0.15, 2e-6);
    assert_point(points_of(cloth, 0)[HEM], 5.025, 1.05, -0.15, 2e-3);
    fixture_destroy(cloth);
}

TEST(limits_follow_a_skin_or_animated_vertices) {
    const blw_cloth_grid grid = level_grid(2, 2, 0);
    const blw_cloth_shape_desc desc = {.grid = &grid,
                                       .without = NO_LINKS,
                                       .skins = &(blw_cloth_skin){{2, 0, 900}, {3, 1, 0}},
                                       .skins_stride = BLW_SAME,
                                       .limits =
                                           (blw_cloth_limit[]){{0.1f, 0, 0}, {0, 1, 0.02f}, {0, 0, 0}, {0, 0, 0}}};
    fixture* cloth = fixture_create(NULL, desc, 1);
    character wearer = {0};
    follow_bones(cloth, &wearer, BLW_MATRIX_3X4);
    write_bone(wearer.bones[0], BLW_MATRIX_3X4, 0, (blw_vec3){0, 0, 0});
    for (int frame = 0; frame < 100; frame++) {
        write_bone(wearer.bones[2], BLW_MATRIX_3X4, 0, (blw_vec3){0, fminf(0.01f * (float)frame, 0.4f), 0});
        run(cloth, 1);
    }
    assert_point(points_of(cloth, 0)[0], 0, 0.3 - 0.1, 0, 1e-5);
    assert_point(points_of(cloth, 0)[1], SPACING, 0.3 - 0.02, 0, 1e-5);
    assert_true(points_of(cloth, 0)[2].y < -5);

    const blw_vec3 skinned[4][2] = {{{0, 0.25f, 0}, {0, 1, 0}}, {{SPACING, 0.25f, 0}, {0, 3, 0}}};
    cloth->step.animated_positions = &skinned[0][0];
    cloth->step.animated_normals = &skinned[0][1];
    cloth->step.animated_vertex_stride = sizeof skinned[0];
    run(cloth, 30);
    assert_point(points_of(cloth, 0)[0], 0, 0.25 - 0.1, 0, 1e-5);
    assert_point(points_of(cloth, 0)[1], SPACING, 0.25 - 0.02, 0, 1e-5);
    fixture_destroy(cloth);
}

TEST(a_collider_acts_alike_on_the_instance_the_world_and_bones) {
    const blw_vec3 a = {-0.3f, 1.2f, -0.1f};
    const blw_vec3 b = {0.3f, 1.1f, -0.1f};
    const blw_vec3 place = {2, 0, 0};
    const blw_cloth_collider colliders[] = {
        {BLW_CLOTH_CAPSULE, BLW_CLOTH_ON_INSTANCE, a, b, .radius = 0.1f},
        {BLW_CLOTH_CAPSULE, BLW_CLOTH_ON_WORLD, {2 + a.z, a.y, -a.x}, {2 + b.z, b.y, -b.x}, .radius = 0.1f},
        {BLW_CLOTH_CAPSULE, BLW_CLOTH_ON_BONES, .joint_a = 2, .joint_b = 0, .radius = 0.1f},
        {BLW_CLOTH_NO_COLLIDER, .radius = 10}};
    character wearer = {0};
    write_bone(wearer.bones[2], BLW_MATRIX_4X4, 1, a);
    write_bone(wearer.bones[0], BLW_MATRIX_4X4, 2, b);
    const blw_quat quarter = about_y(acos(0));
    fixture* cloth = make_capes(COUNT_OF(colliders));
    follow_bones(cloth, &wearer, BLW_MATRIX_4X4);
    cloth->step.positions = &place;
    cloth->step.rotations = &quarter;
    cloth->step.bones_stride = cloth->step.positions_stride = cloth->step.rotations_stride = BLW_SAME;
    cloth->step.colliders = colliders;
    cloth->step.collider_count = 1;
    cloth->settings.damping = 10;
    run(cloth, 120);
    assert_near(shape_difference(cloth, 0, cloth, 1), 0, 1e-3);
    assert_near(shape_difference(cloth, 0, cloth, 2), 0, 1e-3);
    assert_between(shape_difference(cloth, 0, cloth, 3), 0.04, 0.2);
    fixture_destroy(cloth);
}

TEST(linear_inertia_is_the_share_of_motion_that_is_left_behind) {
    const blw_cloth_grid grid = level_grid(2, 2, 0);
    for (int quarters = 0; quarters <= 4; quarters++) {
        fixture* cloth = fixture_create(NULL, (blw_cloth_shape_desc){.grid = &grid}, 1);
        cloth->settings = (blw_cloth_settings){.substeps = 3, .linear_inertia = (float)quarters / 4};
        blw_vec3 place = {0, 0, 0};
        cloth->step.positions = &place;
        run(cloth, 1); /* The second step's velocity would be taken for the one that it always had. */
        for (int frame = 0; frame <= 10; frame++) {
            place.x = 0.01f * (float)(frame * frame);
            run(cloth, 1);
        }
        assert_point(points_of(cloth, 0)[0], 1 - quarters / 4.0, 0, 0, 1e-4);
        fixture_destroy(cloth);
    }
}

TEST(angular_inertia_is_the_share_of_turning_that_is_left_behind) {
    const blw_cloth_rope rope = {2, {1, 0, 0}, {1, 0, 0}, 0};
    for (int quarters = 0; quarters <= 4; quarters++) {
        fixture* cloth = fixture_create(NULL, (blw_cloth_shape_desc){.rope = &rope}, 1);
        cloth->settings = (blw_cloth_settings){.substeps = 3, .angular_inertia = (float)quarters / 4};
        blw_quat rotation;
        cloth->step.rotations = &rotation;
        for (int frame = 0; frame <= 20; frame++) {
            rotation = about_y(0.05 * frame);
            run(cloth, 1);
        }
        const double carried = 1 - quarters / 4.0;
        assert_point(points_of(cloth, 0)[0], cos(carried), 0, -sin(carried), 1e-3);
        fixture_destroy(cloth);
    }
}

TEST(running_through_still_air_is_standing_in_a_wind) {
    fixture* cloth = make_capes(2);
    blw_vec3 places[2] = {0};
    cloth->step.positions = places;
    cloth->step.winds = (blw_vec3[]){{0, 0, 0}, {0, 0, -1.875f}};
    cloth->settings.damping = 20; /* Enough to still the flutter, whose phase would differ. */
    for (int frame = 0; frame < 400; frame++) {
        places[0].z += 1.875f / 60;
        run(cloth, 1);
    }
    assert_near(shape_difference(cloth, 0, cloth, 1), 0, 1e-3);
    assert_true(points_of(cloth, 1)[HEM].z < -0.3f);
    fixture_destroy(cloth);
}

TEST(a_cape_ten_kilometres_out_matches_one_at_the_origin) {
    fixture* cloth = make_capes(2);
    blw_vec3 places[2];
    blw_quat rotation;
    cloth->step.positions = places;
    cloth->step.rotations = &rotation;
    cloth->step.winds = &(blw_vec3){0.5f, 0, -1};
    cloth->step.colliders =
        &(blw_cloth_collider){BLW_CLOTH_CAPSULE, .a = {0, 0.9f, 0}, .b = {0, 1.3f, 0}, .radius = 0.14f};
    cloth->step.collider_count = 1;
    cloth->step.rotations_stride = cloth->step.winds_stride = cloth->step.colliders_stride = BLW_SAME;
    const blw_vec3 far = {10000, 0, -10000};
    for (int frame = 0; frame < 300; frame++) {
        /* Both take the path that floats can hold out there. */
        places[1] = blwi_vec3_add(far, (blw_vec3){(float)sin(frame * 0.03), 0, 0.02f * (float)frame});
        places[0] = blwi_vec3_sub(places[1], far);
        rotation = about_y(sin(frame * 0.05));
        run(cloth, 1);
        assert_near(shape_difference(cloth, 0, cloth, 1), 0, 1e-6);
    }
    fixture_destroy(cloth);
}

TEST(a_teleport_of_a_kilometre_keeps_the_shape) {
    for (int is_automatic = 0; is_automatic < 2; is_automatic++) {
        fixture* cloth = make_capes(2);
        blw_vec3 places[2] = {0};
        blw_vec3 winds[] = {{0, 0, -1.5f}, {0, 0, -1.5f}};
        blw_quat rotations[] = {about_y(0), about_y(0)};
        cloth->step.positions = places;
        cloth->step.rotations = rotations;
        cloth->step.winds = winds;
        cloth->settings.teleport_distance = (float)is_automatic * 10;
        for (int frame = 0; frame < 60; frame++) {
            const bool has_jumped = frame >= 15;
            places[0].z = (float)frame / 64;
            places[1] = has_jumped ? (blw_vec3){1000 + places[0].z, 0, 0} : places[0];
            rotations[1] = about_y(has_jumped * acos(0));
            winds[1] = has_jumped ? (blw_vec3){-1.5f, 0, 0} : winds[0];
            if (frame == 15 && !is_automatic) {
                blw_cloth_teleport(cloth->batch, 1);
            }
            run(cloth, 1);
            assert_near(shape_difference(cloth, 0, cloth, 1), 0, 1e-3);
            blw_cloth_bounds bounds[2];
            const blw_cloth_output output = {.space = BLW_CLOTH_WORLD_SPACE, .bounds = bounds};
            assert_int_equal(blw_cloth_batch_write(cloth->batch, &output, 0.5f, 0, 2, NULL), BLW_OK);
            assert_near(bounds[1].min.x, places[1].x, 0.6);
        }
        fixture_destroy(cloth);
    }
}

TEST(a_grabbed_particle_is_dragged_as_far_as_its_tether_and_let_go) {
    const blw_cloth_grid grid = upright_grid(STRIP_COLUMNS, 5, BLW_CLOTH_FIRST_ROW);
    const uint32_t hem = 4 * STRIP_COLUMNS + 10;
    for (sheet_kind kind = 0; kind < SHEET_KINDS; kind++) {
        blw_error error;
        fixture* cloth = fixture_create_as(kind, NULL, (blw_cloth_shape_desc){.grid = &grid}, 2);
        assert_ok(blw_cloth_reset(cloth->batch, 1, &(blw_cloth_placement){.position = {0, 0, 7}}, &error), error);
        assert_int_equal(blw_cloth_pick(cloth->batch, 1, (blw_vec3){0.51f, -0.22f, 7}, 0.1f), hem);
        assert_int_equal(blw_cloth_pick(cloth->batch, 1, (blw_vec3){0.5f, -0.4f, 7}, 0.1f), BLW_NONE);
        assert_int_equal(blw_cloth_pick(cloth->batch, 1, (blw_vec3){0.025f, 0, 7}, 0.1f), STRIP_COLUMNS);
        cloth->settings.damping = 10;

        assert_ok(blw_cloth_grab(cloth->batch, 1, hem, (blw_vec3){0.5f, -0.1f, 7.125f}, &error), error);
        run(cloth, 30);
        assert_point(points_of(cloth, 1)[hem], 0.5, -0.1, 7.125, 1e-6);
        assert_true(points_of(cloth, 1)[hem + 1].z > 7.05f);
        assert_near(points_of(cloth, 0)[hem].z, 0, 0);

        assert_ok(blw_cloth_grab(cloth->batch, 1, hem, (blw_vec3){0.5f, 0, 50}, &error), error);
        run(cloth, 2);
        assert_point(points_of(cloth, 1)[hem], 0.5, 0, 7.2, 1e-5);

        blw_cloth_release_grab(cloth->batch, 1);
        run(cloth, 180);
        assert_point(points_of(cloth, 1)[hem], 0.5, -0.2, 7, 5e-3);
        assert_fails(blw_cloth_grab(cloth->batch, 1, 3, (blw_vec3){0, 0, 0}, &error), error, BLW_ERROR_ARGUMENT,
                     "pinned");
        assert_fails(blw_cloth_grab(cloth->batch, 1, 999, (blw_vec3){0, 0, 0}, &error), error, BLW_ERROR_ARGUMENT,
                     "999");
        assert_fails(blw_cloth_grab(cloth->batch, 1, hem, (blw_vec3){NAN, 0, 0}, &error), error, BLW_ERROR_ARGUMENT,
                     "target");
        fixture_destroy(cloth);
    }
}

static float terminal_speed(sheet_kind kind, blw_cloth_shape_desc desc) {
    fixture* cloth = fixture_create_as(kind, NULL, desc, 1);
    cloth->settings.damping = 0;
    cloth->step.winds = &(blw_vec3){0, 0, 0};
    run(cloth, desc.grid != NULL && desc.grid->down.y < 0 ? 240 : 60);
    const float speed = blw_cloth_measure(cloth->batch, 0).peak_speed;
    fixture_destroy(cloth);
    return speed;
}

TEST(a_sheet_falls_at_its_terminal_speed_and_faster_edge_on) {
    const blw_cloth_grid face_on = level_grid(STRIP_COLUMNS, 3, 0);
    const blw_cloth_grid edge_on = upright_grid(STRIP_COLUMNS, 3, 0);
    const double weight_over_pressure = 0.2 * GRAVITY / (1.2 / 2);
    for (sheet_kind kind = 0; kind < SHEET_KINDS; kind++) {
        assert_near(terminal_speed(kind, (blw_cloth_shape_desc){.grid = &face_on}), sqrt(weight_over_pressure / 1.03),
                    0.01);
        assert_near(terminal_speed(kind, (blw_cloth_shape_desc){.grid = &edge_on}), sqrt(weight_over_pressure / 0.03),
                    0.1);
    }
    const blw_cloth_rope rope = {4, .along = {SPACING, 0, 0}, .width = 0.1f};
    assert_near(terminal_speed(AS_INSTANCES, (blw_cloth_shape_desc){.rope = &rope, .density = 0.02f}),
                sqrt(weight_over_pressure / 1.03), 0.01);
}

TEST(drag_acts_along_the_wind_and_lift_across_it) {
    const float slope = SPACING * sqrtf(0.5f);
    const blw_cloth_grid wing = {2, 2, {0, 0, 0}, {slope, -slope, 0}, {0, 0, SPACING}, 0};
    const blw_vec3 wind = {2, 0, 0};
    /* Half the density times the speed squared, over the mass of a square metre, times sine and cosine. */
    const double travel = 0.6 * 4 / 0.2 * 0.5 / (60 * 60);
    for (int lifts = 0; lifts < 2; lifts++) {
        fixture* cloth = fixture_create(NULL, (blw_cloth_shape_desc){.grid = &wing}, 1);
        cloth->settings =
            (blw_cloth_settings){.substeps = 1, .air_density = 1.2f, .drag = (float)!lifts, .lift = (float)lifts};
        cloth->step.winds = &wind;
        run(cloth, 1);
        assert_point(points_of(cloth, 0)[0], travel * !lifts, travel * lifts, 0, 1e-6);
        fixture_destroy(cloth);
    }
}

TEST(a_flag_flies_and_flutters_in_a_steady_wind) {
    const blw_cloth_grid grid = upright_grid(20, 12, BLW_CLOTH_FIRST_COLUMN);
    const blw_vec3 winds[] = {{6, 0, 0.5f}, {12, 0, 1}};
    for (size_t i = 0; i < COUNT_OF(winds); i++) {
        fixture* cloth = fixture_create(NULL, (blw_cloth_shape_desc){.grid = &grid, .density = 0.1f}, 1);
        cloth->step.winds = &winds[i];
        run(cloth, 600);
        float low = INFINITY;
        float high = -INFINITY;
        for (int frame = 0; frame < 120; frame++) {
            run(cloth, 1);
            const blw_vec3 tip = points_of(cloth, 0)[6 * 20 + 19];
            assert_between(tip.x, 0.5, 1);
            low = fminf(low, tip.z);
            high = fmaxf(high, tip.z);
        }
        assert_between(high - low, 0.05, 1);
        fixture_destroy(cloth);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pins_reach_their_targets_in_the_same_step_and_evenly),
        cmocka_unit_test(pins_without_targets_turn_with_the_instance_and_return_to_the_shape),
        cmocka_unit_test(pins_follow_strided_bone_matrices_of_either_layout_and_space),
        cmocka_unit_test(a_new_cape_is_laid_on_its_bone_through_the_bind_pose),
        cmocka_unit_test(limits_follow_a_skin_or_animated_vertices),
        cmocka_unit_test(a_collider_acts_alike_on_the_instance_the_world_and_bones),
        cmocka_unit_test(linear_inertia_is_the_share_of_motion_that_is_left_behind),
        cmocka_unit_test(angular_inertia_is_the_share_of_turning_that_is_left_behind),
        cmocka_unit_test(running_through_still_air_is_standing_in_a_wind),
        cmocka_unit_test(a_cape_ten_kilometres_out_matches_one_at_the_origin),
        cmocka_unit_test(a_teleport_of_a_kilometre_keeps_the_shape),
        cmocka_unit_test(a_grabbed_particle_is_dragged_as_far_as_its_tether_and_let_go),
        cmocka_unit_test(a_sheet_falls_at_its_terminal_speed_and_faster_edge_on),
        cmocka_unit_test(drag_acts_along_the_wind_and_lift_across_it),
        cmocka_unit_test(a_flag_flies_and_flutters_in_a_steady_wind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
