/* The length of a step changes neither the shape at rest, nor gravity, nor where the pins are. */
#include "fixture.h"

static const blw_vec3 still_air = {0, 0, 0};
static const blw_cloth_collider back = {BLW_CLOTH_CAPSULE, .a = {-1, -0.25f, -0.1f}, .b = {1, -0.25f, -0.1f},
                                        .radius = 0.12f, .friction = 0.3f};

/* A cape that has come to rest over a back, with no tethers to hide how its links stretch. */
static fixture* make_draped(sheet_kind kind, uint32_t rows, uint32_t substeps) {
    const blw_cloth_grid grid = cape_grid(kind, rows);
    fixture* cloth =
        fixture_create_as(kind, NULL, (blw_cloth_shape_desc){.grid = &grid, .without = BLW_CLOTH_TETHERS}, 1);
    cloth->settings.substeps = substeps;
    cloth->settings.damping = 8;
    cloth->step.winds = &still_air;
    cloth->step.colliders = &back;
    cloth->step.collider_count = 1;
    run_for(cloth, 3.5);
    cloth->settings.damping = 0.5f;
    return cloth;
}

static double uneven_seconds(int pattern, int frame, random_source* random) {
    switch (pattern) {
    case 0:
        return random_float(random, 1.0f / 144, 1.0f / 36);
    case 1:
        return frame % 40 == 7 ? 0.25 : 1.0 / 60;
    case 2:
        return frame % 40 == 7 ? 1e-7 : 1.0 / 60;
    case 3:
        return frame == 20 ? 30 : 1.0 / 60;
    default:
        return frame / 40 % 2 == 0 ? 0.01 / 60 : 1.0 / 60;
    }
}

TEST(a_cape_at_rest_keeps_its_shape_through_uneven_steps_stalls_and_slow_motion) {
    random_source random = {1};
    for (uint32_t trial = 0; trial < 3 * SHEET_KINDS; trial++) {
        fixture* cloth = make_draped((sheet_kind)(trial % SHEET_KINDS), 8 + trial % 4 * 3, 2U << trial / SHEET_KINDS);
        blw_vec3* rest = copy_points(cloth, 0);
        for (int frame = 0; frame < 5 * 80; frame++) {
            cloth->step.step = blw_seconds(uneven_seconds(frame / 80, frame % 80, &random));
            run(cloth, 1);
            assert_near(distance_from(cloth, 0, rest), 0, 5e-4);
            assert_near(blw_cloth_measure(cloth->batch, 0).peak_speed, 0, 0.01);
        }
        free(rest);
        fixture_destroy(cloth);
    }
}

TEST(a_lasting_change_of_rate_is_followed_gently_to_what_that_rate_gives_from_the_start) {
    const int rates[] = {30, 144};
    for (size_t i = 0; i < COUNT_OF(rates) * SHEET_KINDS; i++) {
        const sheet_kind kind = (sheet_kind)(i % SHEET_KINDS);
        const blw_cloth_grid grid = cape_grid(kind, 12);
        fixture* changed =
            fixture_create_as(kind, NULL, (blw_cloth_shape_desc){.grid = &grid, .without = ONLY_STRETCH}, 1);
        fixture* steady =
            fixture_create_as(kind, NULL, (blw_cloth_shape_desc){.grid = &grid, .without = ONLY_STRETCH}, 1);
        changed->settings.damping = steady->settings.damping = 10;
        run_for(changed, 2);
        const int rate = rates[i / SHEET_KINDS];
        changed->step.step = steady->step.step = blw_frames(1, rate);
        run_for(steady, 3);
        assert_true(shape_difference(changed, 0, steady, 0) > 2e-3f);
        for (int frame = 0; frame < 3 * rate; frame++) {
            run(changed, 1);
            assert_near(blw_cloth_measure(changed->batch, 0).peak_speed, 0, 0.25);
        }
        assert_near(shape_difference(changed, 0, steady, 0), 0, 1e-4);
        fixture_destroy(changed);
        fixture_destroy(steady);
    }
}

TEST(gravity_is_the_same_at_any_step_substeps_and_height) {
    const struct {
        double step;
        uint32_t substeps;
        bool is_new; /* Whether it has had no usual step before. */
    } cases[] = {{0.01 / 60, 4, true},   {0.01 / 60, 4, false}, {0.01 / 144, 8, false},
                 {0.1 / 60, 1, false},   {0.1 / 144, 16, true}, {1.0 / 60, 64, true},
                 {1.0 / 60, 1024, true}, {0.25, 4, false},      {0.25, 4, true}};
    for (size_t i = 0; i < 4 * COUNT_OF(cases); i++) {
        blw_cloth_grid grid = level_grid(3, 2, 0);
        grid.origin.y = i % 2 == 0 ? 1.5f : 10;
        fixture* cloth =
            fixture_create_as(i % 4 < 2 ? AS_INSTANCES : AS_MESH, NULL, (blw_cloth_shape_desc){.grid = &grid}, 1);
        cloth->settings = (blw_cloth_settings){.substeps = cases[i / 4].substeps};
        run(cloth, cases[i / 4].is_new ? 0 : 40);
        cloth->settings.gravity.y = (float)-GRAVITY;
        cloth->step.step = blw_seconds(cases[i / 4].step);
        run_for(cloth, 0.5);
        const double fall = GRAVITY / 8;
        /* Each substep moves by its final velocity, which is up to a substep ahead. */
        const double lead = GRAVITY * 0.5 / 60 / cloth->settings.substeps;
        assert_near(grid.origin.y - points_of(cloth, 0)[0].y, fall, 0.01 * fall + lead);
        fixture_destroy(cloth);
    }
}

TEST(pins_are_on_their_targets_and_the_cloth_with_them_after_any_step) {
    random_source random = {2};
    for (sheet_kind kind = 0; kind < SHEET_KINDS; kind++) {
        const blw_cloth_grid grid = cape_grid(kind, 6);
        const blw_cloth_shape_desc desc = {.grid = &grid, .pin_joints = &(uint32_t){0}, .pin_joints_stride = BLW_SAME};
        fixture* cloth = fixture_create_as(kind, NULL, desc, 1);
        float bone[12] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};
        cloth->step.bones = bone;
        cloth->step.bone_count = 1;
        double time = 0;
        for (int frame = 0; frame < 5 * 80; frame++) {
            const double seconds = fmin(uneven_seconds(frame / 80, frame % 80, &random), 0.25);
            time += seconds;
            bone[11] = (float)(0.5 * sin(3 * time));
            cloth->step.step = blw_seconds(seconds);
            run(cloth, 1);
            assert_point(points_of(cloth, 0)[0], grid.origin.x, 0, grid.origin.z + bone[11], 1e-6);
            assert_near(blw_cloth_measure(cloth->batch, 0).peak_strain, 0, 0.1);
            assert_near(blw_cloth_measure(cloth->batch, 0).peak_speed, 0, 5);
        }
        fixture_destroy(cloth);
    }
}

/* The bones are in the world, so the pins and the back cross 6 m for each second of the stall. */
TEST(a_stall_too_long_to_simulate_does_not_throw_a_runners_cape) {
    const double stalls[] = {0.3, 1, 5};
    for (size_t i = 0; i < SHEET_KINDS * COUNT_OF(stalls); i++) {
        const sheet_kind kind = (sheet_kind)(i % SHEET_KINDS);
        const blw_cloth_grid grid = cape_grid(kind, 8);
        const blw_cloth_shape_desc desc = {.grid = &grid,
                                           .pin_joints = &(uint32_t){0},
                                           .pin_joints_stride = BLW_SAME,
                                           .limits = i % 2 == 0 ? &(blw_cloth_limit){.max_distance = 0.3f} : NULL,
                                           .limits_stride = BLW_SAME};
        fixture* cloth = fixture_create_as(kind, NULL, desc, 1);
        float bone[12] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};
        blw_cloth_collider body = back;
        body.mount = BLW_CLOTH_ON_BONES;
        cloth->step.space = BLW_CLOTH_WORLD_SPACE;
        cloth->step.bones = bone;
        cloth->step.bone_count = 1;
        cloth->step.colliders = &body;
        cloth->step.collider_count = 1;
        cloth->settings.damping = 15;
        run(cloth, 60);
        const size_t hem = cloth->info->vertex_count - 1;
        const blw_vec3 draped = points_of(cloth, 0)[hem];
        cloth->settings.damping = 0;
        blw_cloth_teleport(cloth->batch, 0);
        for (int frame = 0; frame < 30; frame++) {
            cloth->step.step = frame == 10 ? blw_seconds(stalls[i / SHEET_KINDS]) : FRAME;
            bone[11] += (float)(6 * blw_to_seconds(cloth->step.step));
            run(cloth, 1);
            assert_point(points_of(cloth, 0)[hem], draped.x, draped.y, draped.z + bone[11], 0.02);
        }
        fixture_destroy(cloth);
    }
}

/* With no air, the two swing alike but for the small damping of partial substeps. */
TEST(slow_motion_shows_the_same_swing) {
    for (sheet_kind kind = 0; kind < SHEET_KINDS; kind++) {
        const blw_cloth_grid grid = level_grid(kind == AS_STRIPS ? STRIP_COLUMNS : 4, 8, BLW_CLOTH_FIRST_ROW);
        fixture* usual = fixture_create_as(kind, NULL, (blw_cloth_shape_desc){.grid = &grid}, 1);
        fixture* slow = fixture_create_as(kind, NULL, (blw_cloth_shape_desc){.grid = &grid}, 1);
        run(usual, 14);
        run(slow, 2);
        slow->step.step = FRAME / 100;
        run(slow, 1200);
        assert_near(shape_difference(usual, 0, slow, 0), 0, 0.015);
        fixture_destroy(usual);
        fixture_destroy(slow);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cape_at_rest_keeps_its_shape_through_uneven_steps_stalls_and_slow_motion),
        cmocka_unit_test(a_lasting_change_of_rate_is_followed_gently_to_what_that_rate_gives_from_the_start),
        cmocka_unit_test(gravity_is_the_same_at_any_step_substeps_and_height),
        cmocka_unit_test(pins_are_on_their_targets_and_the_cloth_with_them_after_any_step),
        cmocka_unit_test(a_stall_too_long_to_simulate_does_not_throw_a_runners_cape),
        cmocka_unit_test(slow_motion_shows_the_same_swing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
