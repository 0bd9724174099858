/* Fast limbs, garments, tapered capsules, and limits that disagree with colliders. */
#include "core/maths.h"
#include "fixture.h"

static const blw_vec3 still_air = {0, 0, 0};

typedef struct punch {
    sheet_kind kind;
    double speed;
    int rate;
    uint32_t substeps;
    float radius, height;
    uint32_t fineness; /* The cells are SPACING over this. */
    bool collides_edges;
    int frames_after; /* For which the arm then stands still. */
} punch;

/* Whether the arm is through the cape when it is at least 20 cm past where that hung. */
static bool arm_passes_through(punch hit) {
    blw_cloth_grid grid = cape_grid(hit.kind, 16 * hit.fineness);
    grid.across.x /= (float)hit.fineness;
    grid.down.y /= (float)hit.fineness;
    fixture* cloth = fixture_create_as(hit.kind, NULL, (blw_cloth_shape_desc){.grid = &grid}, 1);
    blw_cloth_collider arm = {BLW_CLOTH_CAPSULE, .a = {-1, hit.height, 0.1f}, .b = {1, hit.height, 0.1f},
                              .radius = hit.radius, .friction = 0.3f};
    cloth->settings.substeps = hit.substeps;
    cloth->settings.collide_edges = hit.collides_edges;
    cloth->step.step = blw_frames(1, hit.rate);
    cloth->step.winds = &still_air;
    cloth->step.colliders = &arm;
    cloth->step.collider_count = 1;
    run(cloth, 3);
    while (arm.a.z > -0.35f) {
        const float next = arm.a.z - (float)(hit.speed / hit.rate);
        arm.a.z = arm.b.z = hit.radius * 2 > grid.across.x ? fmaxf(next, -0.35f) : next;
        run(cloth, 1);
    }
    run(cloth, hit.frames_after);
    /* A column that lies in front of the arm meets the half plane ahead of it an odd number of times. */
    const blw_vec3* points = points_of(cloth, 0);
    bool is_through = false;
    for (uint32_t column = 0; column < grid.columns; column++) {
        bool is_ahead = false;
        for (size_t v = column; v + grid.columns < cloth->info->vertex_count; v += grid.columns) {
            const blw_vec3 a = blwi_vec3_sub(points[v], arm.a);
            const blw_vec3 b = blwi_vec3_sub(points[v + grid.columns], arm.a);
            is_ahead ^= (a.y > 0) != (b.y > 0) && a.z + (b.z - a.z) * a.y / (a.y - b.y) < 0;
        }
        is_through = is_through || !is_ahead;
    }
    fixture_destroy(cloth);
    return is_through;
}

TEST(a_fast_arm_pushes_a_cape) {
    const struct {
        int rate;
        uint32_t substeps;
    } paces[] = {{60, 4}, {30, 4}, {144, 4}, {60, 8}, {60, 2}};
    for (size_t i = 0; i < COUNT_OF(paces) * SHEET_KINDS * 8; i++) {
        const size_t pace = i / 8 / SHEET_KINDS;
        const double speed = 2.0 * (double)(1 + i % 4);
        const float radius = i % 8 < 4 ? 0.06f : 0.045f;
        assert_false(
            arm_passes_through((punch){(sheet_kind)(i / 8 % SHEET_KINDS), speed, paces[pace].rate, paces[pace].substeps,
                                       radius, -0.3f - 0.007f * (float)(i % 5), .fineness = 1}));
    }
}

TEST(an_arm_that_moves_its_width_in_a_substep_is_caught_at_any_phase) {
    for (int i = 0; i < 16 * SHEET_KINDS; i++) {
        assert_false(arm_passes_through((punch){(sheet_kind)(i % SHEET_KINDS), 6 + 0.04 * i, 30, 2, 0.06f,
                                                -0.26f - 0.002f * (float)i, .fineness = 1}));
    }
}

/* Each bar moves up to three times its width in a substep. Once one has stopped, only colliding edges hold a thin one.
 */
TEST(a_bar_of_any_width_is_caught_by_cells_of_any_size_in_one_substep) {
    random_source random = {13};
    const float radii[] = {0.06f, 0.03f, 0.015f};
    for (uint32_t i = 0; i < 4 * SHEET_KINDS * COUNT_OF(radii) * 2; i++) {
        const bool collides_edges = i / 9 % 2 == 0;
        const punch hit = {.kind = (sheet_kind)(i % SHEET_KINDS),
                           .speed = random_float(&random, 7, 8),
                           .rate = 60,
                           .substeps = i < 54 ? 1 : 4,
                           .radius = radii[i / SHEET_KINDS % COUNT_OF(radii)],
                           .height = random_float(&random, -0.33f, -0.25f),
                           .fineness = 1 + i / 18 % 2,
                           .collides_edges = collides_edges,
                           .frames_after = collides_edges ? 2 : 0};
        assert_false(arm_passes_through(hit));
    }
}

enum {
    MOST_AROUND = 32,
    RINGS = 12
};

static fixture* make_skirt(uint32_t around, blw_cloth_layout layout) {
    blw_vec3 points[MOST_AROUND * RINGS];
    uint32_t indices[6 * MOST_AROUND * RINGS];
    uint32_t waist[MOST_AROUND];
    uint32_t* next = indices;
    for (uint32_t ring = 0; ring < RINGS; ring++) {
        for (uint32_t i = 0; i < around; i++) {
            const float radius = 0.19f + 0.018f * (float)ring;
            points[ring * around + i] =
                (blw_vec3){radius * (float)cos(2 * BLWI_PI * i / around), 0.1f - 0.064f * (float)ring,
                           radius * (float)sin(2 * BLWI_PI * i / around)};
            const uint32_t left = ring * around + i;
            const uint32_t right = ring * around + (i + 1) % around;
            const uint32_t corners[] = {left, right, right + around, left, right + around, left + around};
            next = (uint32_t*)memcpy(next, corners, sizeof corners) + COUNT_OF(corners);
            waist[i] = i;
        }
    }
    const blw_cloth_mesh mesh = {.positions = points,
                                 .vertex_count = (size_t)around * RINGS,
                                 .indices = indices,
                                 .triangle_count = (size_t)2 * around * (RINGS - 1)};
    return fixture_create(
        NULL, (blw_cloth_shape_desc){.mesh = &mesh, .pins = waist, .pin_count = around, .layout = layout}, 1);
}

static void pose_leg(blw_cloth_collider leg[2], float side, double stride, double effort) {
    const double thigh = effort * (0.25 + 0.9 * sin(stride));
    const double shin = thigh - effort * 0.9 * (1 + cos(stride + 0.5));
    const blw_vec3 hip = {0.09f * side, 0, 0};
    const blw_vec3 knee = blwi_vec3_add(hip, (blw_vec3){0, (float)(-0.44 * cos(thigh)), (float)(0.44 * sin(thigh))});
    const blw_vec3 ankle = blwi_vec3_add(knee, (blw_vec3){0, (float)(-0.44 * cos(shin)), (float)(0.44 * sin(shin))});
    leg[0] = (blw_cloth_collider){BLW_CLOTH_TAPERED_CAPSULE, .a = hip,         .b = knee,
                                  .radius = 0.09f,           .friction = 0.1f, .radius_b = 0.065f};
    leg[1] = (blw_cloth_collider){BLW_CLOTH_TAPERED_CAPSULE, .a = knee,        .b = ankle,
                                  .radius = 0.065f,          .friction = 0.1f, .radius_b = 0.05f};
}

static size_t frames_pierced(uint32_t around, blw_cloth_layout layout, int rate, uint32_t substeps, double phase) {
    fixture* cloth = make_skirt(around, layout);
    blw_cloth_collider legs[4];
    blw_vec3 place = {0, 0, 0};
    cloth->settings.collide_edges = true;
    cloth->settings.substeps = substeps;
    cloth->step = (blw_cloth_step_desc){.count = 1,
                                        .step = blw_frames(1, rate),
                                        .settings = &cloth->settings,
                                        .positions = &place,
                                        .winds = &still_air,
                                        .colliders = legs,
                                        .collider_count = COUNT_OF(legs)};
    size_t frames = 0;
    for (int frame = 0; frame < 4 * rate; frame++) {
        const double seconds = (double)frame / rate;
        const double effort = fmax(fmin(2 * fmin(seconds, 3 - seconds), 1), 0);
        pose_leg(legs, -1, 12 * seconds + phase, effort);
        pose_leg(legs + 2, 1, 12 * seconds + phase + BLWI_PI, effort);
        place.z += (float)(7 * effort / rate);
        run(cloth, 1);
        const blw_vec3* points = points_in(cloth, 0, BLW_CLOTH_OWN_SPACE);
        size_t crossings = 0;
        for (size_t i = 0; i < COUNT_OF(legs); i++) {
            crossings += count_crossings(cloth->info, points, legs[i].a, legs[i].b);
        }
        frames += crossings > 0;
    }
    fixture_destroy(cloth);
    return frames;
}

TEST(a_sprinters_legs_stay_inside_a_skirt) {
    for (blw_cloth_layout layout = BLW_CLOTH_LAYOUT_MANY; layout <= BLW_CLOTH_LAYOUT_LARGE; layout++) {
        assert_int_equal(frames_pierced(24, layout, 60, 4, 0), 0);
        assert_int_equal(frames_pierced(16, layout, 30, 4, 0), 0);
        assert_int_equal(frames_pierced(MOST_AROUND, layout, 144, 2, 0), 0);
        for (uint32_t i = 0; i < 2; i++) {
            assert_int_equal(frames_pierced(24 + i * 4, layout, 30, 4, 0.55 * i), 0);
        }
    }
}

TEST(a_bar_thinner_than_the_cells_holds_a_sheet_only_if_edges_collide) {
    const blw_cloth_collider bar = {BLW_CLOTH_CAPSULE, .a = {-1, -0.05f, 3.5f * SPACING},
                                    .b = {3, -0.05f, 3.5f * SPACING}, .radius = 0.01f, .friction = 0.5f};
    const blw_cloth_grid grid = level_grid(STRIP_COLUMNS, 8, 0);
    for (int i = 0; i < 2 * SHEET_KINDS; i++) {
        fixture* cloth = fixture_create_as((sheet_kind)(i / 2), NULL, (blw_cloth_shape_desc){.grid = &grid}, 1);
        cloth->settings.collide_edges = i % 2 == 0;
        cloth->settings.damping = 4;
        cloth->step.colliders = &bar;
        cloth->step.collider_count = 1;
        run_for(cloth, 1.5);
        const float height = points_of(cloth, 0)[3 * STRIP_COLUMNS + 12].y;
        assert_true(cloth->settings.collide_edges ? height > -0.1f : height < -1);
        fixture_destroy(cloth);
    }
}

/* The distance to the union of the spheres along the axis, by trying many of them. */
static double distance_to_cone(const blw_cloth_collider* cone, blw_vec3 point) {
    double nearest = INFINITY;
    for (int i = 0; i <= 2000; i++) {
        const float along = (float)i / 2000;
        const blw_vec3 centre = blwi_vec3_add(cone->a, blwi_vec3_scale(blwi_vec3_sub(cone->b, cone->a), along));
        nearest =
            fmin(nearest, blwi_vec3_distance(point, centre) - (cone->radius + (cone->radius_b - cone->radius) * along));
    }
    return nearest;
}

TEST(a_tapered_capsule_puts_particles_on_its_surface) {
    const float ends[][2] = {{0.3f, 0.05f}, {0.1f, 0.25f}, {0.3f, 0}, {0.02f, 0.9f}};
    const blw_cloth_grid grid = level_grid(STRIP_COLUMNS, 5, 0);
    for (size_t i = 0; i < COUNT_OF(ends) * SHEET_KINDS; i++) {
        const blw_cloth_collider cone = {BLW_CLOTH_TAPERED_CAPSULE, .a = {0.3f, -0.04f, 0.1f},
                                         .b = {0.9f, -0.02f, 0.13f}, .radius = ends[i / SHEET_KINDS][0],
                                         .radius_b = ends[i / SHEET_KINDS][1]};
        fixture* cloth = fixture_create_as((sheet_kind)(i % SHEET_KINDS), NULL,
                                           (blw_cloth_shape_desc){.grid = &grid, .without = NO_LINKS}, 1);
        blw_vec3* before = copy_points(cloth, 0);
        cloth->settings.gravity.y = 0;
        cloth->step.colliders = &cone;
        cloth->step.collider_count = 1;
        run(cloth, 1);
        const blw_vec3* after = points_of(cloth, 0);
        for (size_t v = 0; v < cloth->info->vertex_count; v++) {
            const double depth = fmax(cloth->settings.thickness - distance_to_cone(&cone, before[v]), 0);
            assert_near(blwi_vec3_distance(before[v], after[v]), depth, 1e-4);
            assert_true(distance_to_cone(&cone, after[v]) > cloth->settings.thickness - 1e-4);
        }
        free(before);
        fixture_destroy(cloth);
    }
}

TEST(a_backstop_does_not_push_a_particle_past_its_limit) {
    const blw_cloth_limit limits[] = {{0.05f, 0.04f, 0}, {0.1f, 1, -0.06f}, {0.03f, 0.5f, -0.1f}};
    const blw_cloth_grid grid = level_grid(STRIP_COLUMNS, 3, 0);
    for (size_t i = 0; i < COUNT_OF(limits) * SHEET_KINDS; i++) {
        const blw_cloth_shape_desc desc = {
            .grid = &grid, .limits = &limits[i / SHEET_KINDS], .limits_stride = BLW_SAME};
        fixture* cloth = fixture_create_as((sheet_kind)(i % SHEET_KINDS), NULL, desc, 1);
        blw_vec3* animated = copy_points(cloth, 0);
        cloth->settings.gravity = (blw_vec3){20, -30, 5};
        cloth->settings.damping = 4;
        for (int frame = 0; frame < 180; frame++) {
            run(cloth, 1);
            assert_between(distance_from(cloth, 0, animated), 0, desc.limits->max_distance + 1e-5);
        }
        assert_near(blw_cloth_measure(cloth->batch, 0).peak_speed, 0, 0.01);
        free(animated);
        fixture_destroy(cloth);
    }
}

/* The wearer tips onto its back, and its cape's animated pose goes into the floor or a rock. */
static float tremor_after_fall(sheet_kind kind, blw_cloth_collider obstacle, bool collides_edges, int rate,
                               double pitch) {
    blw_cloth_grid grid = cape_grid(kind, 10);
    grid.origin.x = -grid.origin.x;
    grid.across.x = -SPACING;
    grid.down.z = -0.015f;
    const blw_cloth_shape_desc desc = {
        .grid = &grid, .limits = &(blw_cloth_limit){0.08f, 0.5f, 0.01f}, .limits_stride = BLW_SAME};
    fixture* cloth = fixture_create_as(kind, NULL, desc, 1);
    blw_quat rotation;
    cloth->settings.collide_edges = collides_edges;
    cloth->step = (blw_cloth_step_desc){.count = 1,
                                        .step = blw_frames(1, rate),
                                        .settings = &cloth->settings,
                                        .rotations = &rotation,
                                        .winds = &still_air,
                                        .colliders = &obstacle,
                                        .collider_count = 1};
    for (int frame = 0; frame < 5 * rate; frame++) {
        const double angle = -pitch * fmin((double)frame / rate, 1);
        rotation = (blw_quat){(float)sin(angle / 2), 0, 0, (float)cos(angle / 2)};
        obstacle.a.y = -0.2f - obstacle.radius - fmaxf(1 - (float)frame / (float)rate, 0);
        run(cloth, 1);
    }
    float tremor = 0;
    for (int frame = 0; frame < 20; frame++) {
        blw_vec3* before = copy_points(cloth, 0);
        run(cloth, 1);
        tremor = fmaxf(tremor, distance_from(cloth, 0, before));
        free(before);
    }
    fixture_destroy(cloth);
    return tremor;
}

TEST(limits_backstops_and_colliders_in_conflict_settle) {
    const blw_cloth_collider obstacles[] = {
        {BLW_CLOTH_PLANE, BLW_CLOTH_ON_WORLD, .b = {0, 1, 0}, .friction = 0.5f},
        {BLW_CLOTH_SPHERE, BLW_CLOTH_ON_WORLD, {0.02f, 0, 0.3f}, .radius = 0.5f, .friction = 0.3f},
        {BLW_CLOTH_SPHERE, BLW_CLOTH_ON_WORLD, {0.02f, 0, 0.3f}, .radius = 0.15f}};
    const int rates[] = {60, 30, 120};
    for (size_t i = 0; i < COUNT_OF(obstacles) * SHEET_KINDS * 4; i++) {
        const float tremor = tremor_after_fall((sheet_kind)(i / 4 % SHEET_KINDS), obstacles[i / 4 / SHEET_KINDS],
                                               i % 2 == 1, rates[i % 3], i % 4 < 2 ? 1.3 : 1.6);
        assert_near(tremor, 0, 1e-3);
    }
}

/* A wide cape lies crushed between a wearer's back and the floor, where no shape meets all its constraints. */
TEST(a_cape_under_a_fallen_wearer_is_still_within_eight_seconds) {
    random_source random = {6};
    const blw_cloth_collider colliders[] = {
        {BLW_CLOTH_CAPSULE, .a = {0, -0.65f, 0}, .b = {0, -0.1f, 0}, .radius = 0.27f, .friction = 0.2f},
        {BLW_CLOTH_PLANE, BLW_CLOTH_ON_WORLD, .b = {0, 1, 0}, .friction = 0.5f}};
    const blw_cloth_grid grid = {8, 14, {0.35f, 0, -0.29f}, {-0.1f, 0, 0}, {0, -0.075f, -0.02f}, BLW_CLOTH_FIRST_ROW};
    const blw_cloth_shape_desc desc = {
        .grid = &grid, .limits = &(blw_cloth_limit){0.3f, 1, 0.02f}, .limits_stride = BLW_SAME};
    for (uint32_t trial = 0; trial < 12; trial++) {
        fixture* cloth = fixture_create_as(trial % 2 == 0 ? AS_INSTANCES : AS_MESH, NULL, desc, 1);
        blw_vec3 place = {0, 0, 0};
        blw_quat rotation;
        cloth->settings.substeps = 4U << trial % 3;
        cloth->step = (blw_cloth_step_desc){.count = 1,
                                            .settings = &cloth->settings,
                                            .positions = &place,
                                            .rotations = &rotation,
                                            .winds = &still_air,
                                            .colliders = colliders,
                                            .collider_count = COUNT_OF(colliders)};
        for (double time = 0; time < 9;) {
            const float fallen = (float)fmin(time * time, 1);
            place.y = 1.3f - 0.98f * fallen;
            rotation = (blw_quat){-(0.7f + 0.02f * (float)trial) * fallen, 0.01f * (float)trial * fallen, 0, 1};
            cloth->step.step = blw_seconds(trial < 6 ? 1.0 / 30 : random_float(&random, 1.0f / 144, 1.0f / 30));
            run(cloth, 1);
            time += blw_to_seconds(cloth->step.step);
        }
        assert_near(blw_cloth_measure(cloth->batch, 0).peak_speed, 0, 0.01);
        fixture_destroy(cloth);
    }
}

/* The wearer has sunk so far that half of its cape is animated under the floor, and it crawls or breathes. This gives
 * the mean, over a second, of the greatest swing from one frame to the next. A fourth difference shows that and no
 * smooth motion. */
static double tremor_of_crouch(sheet_kind kind, blw_cloth_limit limit, uint32_t substeps, float height, float speed) {
    enum {
        RATE = 30,
        ORDER = 4
    };
    blw_cloth_grid grid = cape_grid(kind, 16);
    grid.down = (blw_vec3){0, -0.07f, -0.015f};
    fixture* cloth = fixture_create_as(
        kind, NULL, (blw_cloth_shape_desc){.grid = &grid, .limits = &limit, .limits_stride = BLW_SAME}, 1);
    const blw_cloth_collider floor = {BLW_CLOTH_PLANE, BLW_CLOTH_ON_WORLD, .b = {0, 1, 0}, .friction = 0.5f};
    blw_vec3 place;
    cloth->settings.substeps = substeps;
    cloth->step = (blw_cloth_step_desc){.count = 1,
                                        .step = blw_frames(1, RATE),
                                        .settings = &cloth->settings,
                                        .positions = &place,
                                        .winds = &still_air,
                                        .colliders = &floor,
                                        .collider_count = 1};
    blw_vec3(*differences)[ORDER] = test_zeroed(cloth->info->vertex_count, sizeof *differences);
    double sum = 0;
    for (int frame = 0; frame < 4 * RATE; frame++) {
        const float time = (float)frame / RATE;
        place = (blw_vec3){speed * time, fmaxf(1.3f - 2 * time * time, height) + 0.003f * (float)sin(2.0 * time), 0};
        run(cloth, 1);
        const blw_vec3* points = points_of(cloth, 0);
        float greatest = 0;
        for (size_t v = 0; v < cloth->info->vertex_count; v++) {
            blw_vec3 value = points[v];
            for (size_t order = 0; order < ORDER; order++) {
                const blw_vec3 last = differences[v][order];
                differences[v][order] = value;
                value = blwi_vec3_sub(value, last);
            }
            greatest = fmaxf(greatest, blwi_vec3_length(value) / 8);
        }
        sum += frame >= 3 * RATE ? greatest : 0;
    }
    free(differences);
    fixture_destroy(cloth);
    return sum / RATE;
}

TEST(limits_under_a_floor_do_not_tremble_while_the_wearer_moves) {
    const blw_cloth_limit limits[] = {{0.05f, 0, 0}, {0.02f, 0, 0}, {0.1f, 1, 0.02f}};
    for (uint32_t i = 0; i < 2 * SHEET_KINDS * COUNT_OF(limits); i++) {
        const double tremor =
            tremor_of_crouch((sheet_kind)(i % SHEET_KINDS), limits[i / SHEET_KINDS % COUNT_OF(limits)],
                             i % 2 == 0 ? 4 : 2, 0.45f + 0.015f * (float)i, 0.1f * (float)(i % 4));
        assert_near(tremor, 0, 2.5e-3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fast_arm_pushes_a_cape),
        cmocka_unit_test(an_arm_that_moves_its_width_in_a_substep_is_caught_at_any_phase),
        cmocka_unit_test(a_bar_of_any_width_is_caught_by_cells_of_any_size_in_one_substep),
        cmocka_unit_test(a_sprinters_legs_stay_inside_a_skirt),
        cmocka_unit_test(a_bar_thinner_than_the_cells_holds_a_sheet_only_if_edges_collide),
        cmocka_unit_test(a_tapered_capsule_puts_particles_on_its_surface),
        cmocka_unit_test(a_backstop_does_not_push_a_particle_past_its_limit),
        cmocka_unit_test(limits_backstops_and_colliders_in_conflict_settle),
        cmocka_unit_test(a_cape_under_a_fallen_wearer_is_still_within_eight_seconds),
        cmocka_unit_test(limits_under_a_floor_do_not_tremble_while_the_wearer_moves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
