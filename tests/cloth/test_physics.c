/* The solver against mechanics that is known. */
#include "core/maths.h"
#include "fixture.h"

static const blw_vec3 still_air = {0, 0, 0};

TEST(a_free_sheet_falls_half_g_t_squared) {
    const blw_cloth_grid grid = level_grid(STRIP_COLUMNS, 3, 0);
    for (sheet_kind kind = 0; kind < SHEET_KINDS; kind++) {
        fixture* cloth = fixture_create_as(kind, NULL, (blw_cloth_shape_desc){.grid = &grid}, 1);
        cloth->settings.damping = 0;
        run(cloth, 60);
        const double substeps = 240;
        const blw_vec3* points = points_of(cloth, 0);
        for (size_t i = 0; i < cloth->info->vertex_count; i++) {
            assert_near(points[i].y, -GRAVITY / 2 * (1 + 1 / substeps), 2e-3);
        }
        assert_near(blw_cloth_measure(cloth->batch, 0).peak_speed, GRAVITY, 0.01);
        fixture_destroy(cloth);
    }
}

TEST(a_change_of_step_or_substeps_keeps_the_velocity) {
    const blw_cloth_grid grid = level_grid(2, 2, 0);
    fixture* cloth = fixture_create(NULL, (blw_cloth_shape_desc){.grid = &grid}, 1);
    cloth->settings.damping = 0;
    for (uint32_t i = 0; i < 20; i++) {
        cloth->step.step = i % 2 == 0 ? FRAME : 2 * FRAME;
        cloth->settings.substeps = 1 + i % 3;
        run(cloth, 1);
    }
    assert_near(blw_cloth_measure(cloth->batch, 0).peak_speed, GRAVITY / 2, 1e-3);
    fixture_destroy(cloth);
}

TEST(damping_gives_a_terminal_speed_of_g_over_damping) {
    const blw_cloth_grid grid = level_grid(2, 2, 0);
    fixture* cloth = fixture_create(NULL, (blw_cloth_shape_desc){.grid = &grid}, 1);
    cloth->settings.damping = 5;
    run(cloth, 120);
    assert_near(blw_cloth_measure(cloth->batch, 0).peak_speed, GRAVITY / 5, 0.03);
    fixture_destroy(cloth);
}

static fixture* hang_rope(blw_cloth_rope rope, size_t pin_count, uint32_t without) {
    const uint32_t pins[] = {0, rope.vertex_count - 1};
    return fixture_create(
        NULL, (blw_cloth_shape_desc){.rope = &rope, .pins = pins, .pin_count = pin_count, .without = without}, 1);
}

TEST(a_pendulum_has_its_period) {
    const double swing = 0.1;
    fixture* cloth = hang_rope((blw_cloth_rope){2, .along = {(float)sin(swing), (float)-cos(swing), 0}}, 1, 0);
    cloth->settings.damping = 0;
    double crossings[8];
    double last = 1;
    for (size_t frame = 0, found = 0; found < COUNT_OF(crossings); frame++) {
        assert_true(frame < 600);
        run(cloth, 1);
        const double x = points_of(cloth, 0)[1].x;
        if ((x < 0) != (last < 0)) {
            crossings[found++] = ((double)frame + last / (last - x)) / 60;
        }
        last = x;
    }
    assert_near((crossings[6] - crossings[0]) / 3, 2 * BLWI_PI / sqrt(GRAVITY) * (1 + swing * swing / 16), 2e-3);
    fixture_destroy(cloth);
}

TEST(a_rope_hangs_in_a_catenary) {
    /* y = a cosh(x / a) has the length 2 a sinh(x / a). */
    const double a = 0.5;
    const double half_span = a * asinh(1 / a);
    fixture* cloth = hang_rope((blw_cloth_rope){41, {-1, 0, 0}, {SPACING, 0, 0}, 0}, 2, ONLY_STRETCH);
    const blw_vec3 ends[] = {{(float)-half_span, 0, 0}, {(float)half_span, 0, 0}};
    cloth->step.pin_targets = ends;
    cloth->settings.substeps = 32;
    cloth->settings.damping = 5;
    run(cloth, 400);
    const blw_vec3* points = points_of(cloth, 0);
    for (size_t i = 0; i < 41; i++) {
        assert_near(points[i].y, a * (cosh(points[i].x / a) - cosh(half_span / a)), 3e-3);
    }
    fixture_destroy(cloth);
}

/* For each unit of mass, where all particles weigh the same. */
static double energy_of(fixture* cloth) {
    blw_debug_shape shapes[1024];
    size_t count = 0;
    blw_error error;
    assert_ok(blw_cloth_debug(cloth->batch, 0, &(blw_debug_desc){shapes, COUNT_OF(shapes), 1}, &count, &error), error);
    assert_true(count <= COUNT_OF(shapes));
    double energy = 0;
    for (size_t i = 0; i < count; i++) {
        const double speed = blwi_vec3_distance(shapes[i].from, shapes[i].to);
        energy += shapes[i].kind == BLW_DEBUG_WHISKER ? speed * speed / 2 + GRAVITY * shapes[i].from.y : 0;
    }
    return energy / (double)cloth->info->particle_count;
}

TEST(energy_does_not_grow_without_damping) {
    const blw_cloth_grid grid = level_grid(STRIP_COLUMNS, 8, BLW_CLOTH_FIRST_ROW);
    const float mass = 0.001f;
    for (sheet_kind kind = 0; kind < SHEET_KINDS; kind++) {
        fixture* cloth = fixture_create_as(
            kind, NULL, (blw_cloth_shape_desc){.grid = &grid, .masses = &mass, .masses_stride = BLW_SAME}, 1);
        cloth->settings.damping = 0;
        double ceiling = 0;
        for (int second = 0; second < 6; second++) {
            double highest = -INFINITY;
            for (int frame = 0; frame < 60; frame++) {
                run(cloth, 1);
                highest = fmax(highest, energy_of(cloth));
            }
            assert_between(highest, -2, ceiling + 1e-4);
            ceiling = highest;
        }
        fixture_destroy(cloth);
    }
}

static double resting_stretch(sheet_kind kind, uint32_t substeps) {
    const blw_cloth_grid grid = upright_grid(STRIP_COLUMNS, 9, BLW_CLOTH_FIRST_ROW);
    const float mass = 0.001f;
    const blw_cloth_shape_desc desc = {
        .grid = &grid, .without = ONLY_STRETCH, .masses = &mass, .masses_stride = BLW_SAME};
    fixture* cloth = fixture_create_as(kind, NULL, desc, 1);
    cloth->settings.substeps = substeps;
    cloth->settings.stretch_compliance = 0.2f;
    cloth->settings.damping = 20;
    run(cloth, 90);
    const double stretch = -points_of(cloth, 0)[8 * STRIP_COLUMNS + 13].y - 8 * SPACING;
    fixture_destroy(cloth);
    return stretch;
}

TEST(a_soft_cloth_follows_hookes_law_at_any_substeps) {
    const double expected = 0.2 * 0.001 * GRAVITY * (8 * 9 / 2.0);
    for (sheet_kind kind = 0; kind < SHEET_KINDS; kind++) {
        const double coarse = resting_stretch(kind, 8);
        const double fine = resting_stretch(kind, 16);
        assert_near(fine, expected, 0.02 * expected);
        assert_near(coarse, fine, 0.05 * fine);
    }
}

TEST(a_dropped_sheet_with_tethers_stretches_under_one_and_a_half_percent) {
    const blw_cloth_grid grid = level_grid(16, 16, BLW_CLOTH_FIRST_ROW);
    const uint32_t omissions[] = {0, BLW_CLOTH_SHEAR | BLW_CLOTH_BEND};
    for (size_t i = 0; i < 2 * COUNT_OF(omissions); i++) {
        fixture* cloth = fixture_create(NULL, (blw_cloth_shape_desc){.grid = &grid, .without = omissions[i / 2]}, 1);
        cloth->settings.substeps = 8;
        cloth->settings.damping = i % 2 == 0 ? cloth->settings.damping : 2;
        float peak = 0;
        for (int frame = 0; frame < 240; frame++) {
            run(cloth, 1);
            peak = fmaxf(peak, blw_cloth_measure(cloth->batch, 0).peak_strain);
        }
        assert_between(peak, 1e-5, 0.015);
        fixture_destroy(cloth);
    }
}

TEST(tethers_bound_a_soft_cloth_and_slack_lengthens_them) {
    const blw_cloth_grid grid = upright_grid(STRIP_COLUMNS, 9, BLW_CLOTH_FIRST_ROW);
    for (sheet_kind kind = 0; kind < SHEET_KINDS; kind++) {
        fixture* cloth = fixture_create_as(kind, NULL, (blw_cloth_shape_desc){.grid = &grid}, 1);
        cloth->settings.stretch_compliance = cloth->settings.shear_compliance = cloth->settings.bend_compliance = 1000;
        for (int tenths = 0; tenths < 2; tenths++) {
            cloth->settings.tether_slack = 0.1f * (float)tenths;
            run(cloth, 30);
            assert_near(points_of(cloth, 0)[8 * STRIP_COLUMNS + 7].y, -0.4 - 0.04 * tenths, 1e-3);
        }
        fixture_destroy(cloth);
    }
}

static float far_corner_height(blw_cloth_grid grid, sheet_kind kind, blw_cloth_shape_desc desc) {
    desc.grid = &grid;
    fixture* cloth = fixture_create_as(kind, NULL, desc, 1);
    cloth->settings = (blw_cloth_settings){.substeps = 32, .gravity = {0, -1, 0}, .damping = 10};
    run(cloth, 40);
    const float height = points_of(cloth, 0)[cloth->info->vertex_count - 1].y;
    fixture_destroy(cloth);
    return height;
}

TEST(shear_and_bend_links_each_hold_up_what_falls_without_them) {
    uint32_t two_rows[2 * STRIP_COLUMNS];
    for (uint32_t i = 0; i < COUNT_OF(two_rows); i++) {
        two_rows[i] = i;
    }
    const blw_cloth_grid wall = {STRIP_COLUMNS, 3, {0, 0, 0}, {0, SPACING, 0}, {SPACING, 0, 0}, BLW_CLOTH_FIRST_ROW};
    const blw_cloth_grid shelf = level_grid(STRIP_COLUMNS, 3, 0);
    for (sheet_kind kind = 0; kind < SHEET_KINDS; kind++) {
        const float top = (STRIP_COLUMNS - 1) * SPACING;
        blw_cloth_shape_desc desc = {.without = BLW_CLOTH_BEND};
        assert_near(far_corner_height(wall, kind, desc), top, 1e-3);
        desc.without |= BLW_CLOTH_SHEAR;
        assert_between(far_corner_height(wall, kind, desc), top - 0.1, top - 0.03);

        desc = (blw_cloth_shape_desc){.pins = two_rows, .pin_count = COUNT_OF(two_rows)};
        assert_near(far_corner_height(shelf, kind, desc), 0, 5e-3);
        desc.without = BLW_CLOTH_BEND;
        assert_between(far_corner_height(shelf, kind, desc), -0.051, -0.03);
    }
}

TEST(it_stays_finite_at_any_stiffness_wind_and_step) {
    const float extremes[] = {0, 1e-30f, 1, 1e9f};
    const blw_time steps[] = {1, FRAME, 10 * BLW_TICKS_PER_SECOND, INT64_MAX};
    const blw_cloth_grid grid = level_grid(STRIP_COLUMNS, 3, BLW_CLOTH_FIRST_COLUMN);
    random_source random = {1};
    for (uint32_t trial = 0; trial < 60; trial++) {
        const blw_cloth_shape_desc desc = {.grid = &grid, .without = trial % 2 * BLW_CLOTH_TETHERS};
        fixture* cloth = fixture_create_as((sheet_kind)(trial % SHEET_KINDS), NULL, desc, 1);
        blw_vec3 wind = {0, 1, 1};
        cloth->step.winds = &wind;
        float* const knobs[] = {&cloth->settings.stretch_compliance,
                                &cloth->settings.bend_compliance,
                                &wind.x,
                                &wind.y,
                                &cloth->settings.air_density,
                                &cloth->settings.lift,
                                &cloth->settings.drag};
        for (int change = 0; change < 4; change++) {
            for (size_t i = 0; i < COUNT_OF(knobs); i++) {
                *knobs[i] = extremes[random_below(&random, COUNT_OF(extremes))];
            }
            cloth->step.step = steps[random_below(&random, COUNT_OF(steps))];
            cloth->settings.substeps = 1 + random_below(&random, 4);
            run(cloth, 10);
        }
        assert_int_equal(blw_cloth_get_status(cloth->batch, 0), BLW_CLOTH_AWAKE);
        assert_true(isfinite(blw_cloth_measure(cloth->batch, 0).mean_strain));
        assert_true(blwi_vec3_is_within(points_of(cloth, 0)[STRIP_COLUMNS - 1], 1e15f));
        fixture_destroy(cloth);
    }
}

static float depth_in(const blw_cloth_collider* collider, blw_vec3 point) {
    const blw_vec3 offset = blwi_vec3_sub(point, collider->a);
    if (collider->kind == BLW_CLOTH_PLANE) {
        return -blwi_vec3_dot(offset, blwi_vec3_unit(collider->b));
    }
    const blw_vec3 axis = blwi_vec3_sub(collider->b, collider->a);
    const float along =
        collider->kind == BLW_CLOTH_SPHERE ? 0 : blwi_vec3_dot(offset, axis) / blwi_vec3_dot(axis, axis);
    return collider->radius - blwi_vec3_distance(offset, blwi_vec3_scale(axis, fminf(fmaxf(along, 0), 1)));
}

static float deepest(fixture* cloth) {
    const blw_vec3* points = points_of(cloth, 0);
    float depth = -INFINITY;
    for (size_t i = 0; i < cloth->info->vertex_count; i++) {
        for (size_t c = 0; c < cloth->step.collider_count; c++) {
            depth = fmaxf(depth, depth_in(&cloth->step.colliders[c], points[i]));
        }
    }
    return depth;
}

TEST(a_cloth_comes_to_rest_on_each_collider_and_never_inside) {
    const blw_cloth_collider colliders[] = {
        {BLW_CLOTH_SPHERE, .a = {0.65f, -0.65f, 0.2f}, .radius = 0.6f, .friction = 0.8f},
        {BLW_CLOTH_CAPSULE, .a = {-1, -0.2f, 0.2f}, .b = {2, -0.2f, 0.2f}, .radius = 0.15f, .friction = 0.5f},
        {BLW_CLOTH_PLANE, .a = {0, -0.3f, 0}, .b = {0.2f, 2, 0}, .friction = 0.5f}};
    const blw_cloth_grid grid = level_grid(STRIP_COLUMNS, 9, 0);
    for (size_t i = 0; i < SHEET_KINDS * COUNT_OF(colliders); i++) {
        fixture* cloth =
            fixture_create_as((sheet_kind)(i % SHEET_KINDS), NULL, (blw_cloth_shape_desc){.grid = &grid}, 1);
        cloth->step.colliders = &colliders[i / SHEET_KINDS];
        cloth->step.collider_count = 1;
        cloth->step.winds = &still_air;
        cloth->settings.damping = 2;
        for (int frame = 0; frame < 360; frame++) {
            run(cloth, 1);
            assert_true(deepest(cloth) < 1e-5f - cloth->settings.thickness);
        }
        assert_near(deepest(cloth), -cloth->settings.thickness, 1e-5);
        assert_near(blw_cloth_measure(cloth->batch, 0).peak_speed, 0, 5e-3);
        fixture_destroy(cloth);
    }
}

TEST(no_particle_is_left_inside_colliders_that_move_and_overlap) {
    blw_cloth_collider colliders[] = {
        {BLW_CLOTH_SPHERE, .a = {0.2f, -0.4f, -0.4f}, .radius = 0.2f, .friction = 0.2f},
        {BLW_CLOTH_CAPSULE, .a = {0.3f, -0.1f, -0.4f}, .b = {0.4f, -0.6f, -0.4f}, .radius = 0.12f},
        {BLW_CLOTH_PLANE, .a = {0, -0.5f, 0}, .b = {0, 1, 0}, .friction = 0.3f}};
    const blw_cloth_grid grid = upright_grid(12, 14, BLW_CLOTH_FIRST_ROW);
    fixture* cloth = fixture_create(NULL, (blw_cloth_shape_desc){.grid = &grid}, 1);
    cloth->step.colliders = colliders;
    cloth->step.collider_count = COUNT_OF(colliders);
    for (int frame = 0; frame < 300; frame++) {
        colliders[0].a.z = colliders[1].b.z = (float)(-0.15 - 0.25 * cos(frame * 0.1));
        run(cloth, 1);
        assert_between(deepest(cloth), -1, 0);
    }
    fixture_destroy(cloth);
}

TEST(a_cloth_that_starts_inside_a_collider_is_not_thrown) {
    const blw_cloth_collider floor = {BLW_CLOTH_PLANE, .a = {0, 0.5f, 0}, .b = {0, 1, 0}};
    const blw_cloth_grid grid = level_grid(3, 3, 0);
    fixture* cloth = fixture_create(NULL, (blw_cloth_shape_desc){.grid = &grid}, 1);
    cloth->step.colliders = &floor;
    cloth->step.collider_count = 1;
    run(cloth, 5);
    assert_near(points_of(cloth, 0)[4].y, 0.505, 1e-5);
    fixture_destroy(cloth);
}

TEST(friction_follows_coulombs_law) {
    const double gradient = 0.5;
    const float frictions[] = {0, 0.25f, 0.55f};
    const blw_cloth_grid grid = level_grid(3, 3, 0);
    for (size_t i = 0; i < COUNT_OF(frictions); i++) {
        const blw_cloth_collider floor = {BLW_CLOTH_PLANE, .b = {0, 1, 0}, .friction = frictions[i]};
        fixture* cloth = fixture_create(NULL, (blw_cloth_shape_desc){.grid = &grid}, 1);
        cloth->settings = (blw_cloth_settings){.substeps = 4, .gravity = {(float)(10 * gradient), -10, 0}};
        cloth->step.colliders = &floor;
        cloth->step.collider_count = 1;
        run(cloth, 60);
        assert_near(blw_cloth_measure(cloth->batch, 0).peak_speed, 10 * fmax(gradient - frictions[i], 0), 0.01);
        fixture_destroy(cloth);
    }
}

TEST(a_moving_collider_carries_what_lies_on_it) {
    blw_cloth_collider carriers[] = {{BLW_CLOTH_PLANE, .a = {0, -0.005f, 0}, .b = {0, 1, 0}, .friction = 1},
                                     {BLW_CLOTH_SPHERE, .a = {0, -2.005f, 0}, .radius = 2, .friction = 1}};
    const blw_cloth_grid grid = level_grid(2, 2, 0);
    for (size_t i = 0; i < COUNT_OF(carriers); i++) {
        fixture* cloth = fixture_create(NULL, (blw_cloth_shape_desc){.grid = &grid}, 1);
        cloth->step.colliders = &carriers[i];
        cloth->step.collider_count = 1;
        run(cloth, 10);
        for (int frame = 0; frame < 100; frame++) {
            carriers[i].a.x += 0.002f;
            run(cloth, 1);
        }
        assert_near(points_of(cloth, 0)[0].x, 0.2, 2e-3);
        fixture_destroy(cloth);
    }
}

TEST(a_cloth_comes_to_rest_on_its_limits) {
    const blw_cloth_limit limits[] = {{.max_distance = 0.1f}, {.backstop_radius = 5, .backstop_distance = 0.03f}};
    const double drops[] = {0.1, 0.03};
    const blw_cloth_grid grid = level_grid(STRIP_COLUMNS, 3, 0);
    for (size_t i = 0; i < SHEET_KINDS * COUNT_OF(limits); i++) {
        const blw_cloth_shape_desc desc = {
            .grid = &grid, .limits = &limits[i / SHEET_KINDS], .limits_stride = BLW_SAME};
        fixture* cloth = fixture_create_as((sheet_kind)(i % SHEET_KINDS), NULL, desc, 1);
        run(cloth, 60);
        assert_point(points_of(cloth, 0)[5], 5 * SPACING, -drops[i / SHEET_KINDS], 0, 1e-4);
        assert_near(blw_cloth_measure(cloth->batch, 0).peak_speed, 0, 1e-3);
        fixture_destroy(cloth);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_free_sheet_falls_half_g_t_squared),
        cmocka_unit_test(a_change_of_step_or_substeps_keeps_the_velocity),
        cmocka_unit_test(damping_gives_a_terminal_speed_of_g_over_damping),
        cmocka_unit_test(a_pendulum_has_its_period),
        cmocka_unit_test(a_rope_hangs_in_a_catenary),
        cmocka_unit_test(energy_does_not_grow_without_damping),
        cmocka_unit_test(a_soft_cloth_follows_hookes_law_at_any_substeps),
        cmocka_unit_test(a_dropped_sheet_with_tethers_stretches_under_one_and_a_half_percent),
        cmocka_unit_test(tethers_bound_a_soft_cloth_and_slack_lengthens_them),
        cmocka_unit_test(shear_and_bend_links_each_hold_up_what_falls_without_them),
        cmocka_unit_test(it_stays_finite_at_any_stiffness_wind_and_step),
        cmocka_unit_test(a_cloth_comes_to_rest_on_each_collider_and_never_inside),
        cmocka_unit_test(no_particle_is_left_inside_colliders_that_move_and_overlap),
        cmocka_unit_test(a_cloth_that_starts_inside_a_collider_is_not_thrown),
        cmocka_unit_test(friction_follows_coulombs_law),
        cmocka_unit_test(a_moving_collider_carries_what_lies_on_it),
        cmocka_unit_test(a_cloth_comes_to_rest_on_its_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
