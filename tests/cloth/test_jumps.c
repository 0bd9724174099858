/* After a teleport, a wake, a copy or an add, a cloth feels nothing of where its wearer is, or how fast it goes. */
#include "core/maths.h"
#include "fixture.h"

enum {
    ROWS = 8
};

typedef enum jump_kind {
    TELEPORT,
    WAKE,
    COPY,
    ADD,
    JUMP_KINDS
} jump_kind;

/* What carries the cape. The last two are in the world's space, with the instance left at its origin. */
typedef enum carrier {
    INSTANCE,
    OWN_BONE,
    WORLD_BONE,
    WORLD_PIN_TARGETS,
    CARRIERS
} carrier;

typedef struct wearer {
    blw_vec3 position;
    blw_quat rotation;
    float bone[12];
    blw_vec3 targets[STRIP_COLUMNS];
    blw_cloth_collider body;
} wearer;

static blw_vec3 carried(blw_vec3 point, double heading, blw_vec3 place) {
    const blwi_mat3 rotation = blwi_quat_matrix(about_y(heading));
    return blwi_vec3_add(place, blwi_mat3_apply(&rotation, point));
}

static void pose(fixture* cloth, wearer* who, carrier by, const blw_vec3* shape, double heading, blw_vec3 place) {
    const float c = (float)cos(heading);
    const float s = (float)sin(heading);
    *who = (wearer){
        place,
        about_y(heading),
        {c, 0, s, place.x, 0, 1, 0, place.y, -s, 0, c, place.z},
        .body = {BLW_CLOTH_CAPSULE, .a = {-1, -0.2f, -0.1f}, .b = {1, -0.2f, -0.1f}, .radius = 0.1f, .friction = 0.3f}};
    blw_cloth_step_desc* step = &cloth->step;
    step->colliders = &who->body;
    step->collider_count = 1;
    step->space = by >= WORLD_BONE ? BLW_CLOTH_WORLD_SPACE : BLW_CLOTH_OWN_SPACE;
    step->positions_stride = step->rotations_stride = step->bones_stride = step->pin_targets_stride =
        step->colliders_stride = BLW_SAME;
    if (by == INSTANCE) {
        step->positions = &who->position;
        step->rotations = &who->rotation;
    } else if (by == WORLD_PIN_TARGETS) {
        for (size_t i = 0; i < cloth->info->pin_count; i++) {
            who->targets[i] = carried(shape[i], heading, place);
        }
        who->body.a = carried(who->body.a, heading, place);
        who->body.b = carried(who->body.b, heading, place);
        step->pin_targets = who->targets;
    } else {
        who->body.mount = BLW_CLOTH_ON_BONES;
        step->bones = who->bone;
        step->bone_count = 1;
    }
}

static size_t make_jump(fixture* cloth, jump_kind jump) {
    if (jump == TELEPORT) {
        blw_cloth_teleport(cloth->batch, 0);
    } else if (jump == WAKE) {
        blw_cloth_sleep(cloth->batch, 0);
        run(cloth, 1);
        blw_cloth_wake(cloth->batch, 0);
    } else {
        assert_int_equal(jump == COPY ? blw_cloth_copy(cloth->batch, 1, 0, NULL)
                                      : blw_cloth_reset(cloth->batch, 1, NULL, NULL),
                         BLW_OK);
        blw_cloth_remove(cloth->batch, 0);
    }
    return jump == COPY || jump == ADD ? 1 : 0;
}

/* The furthest that a vertex gets from its draped place on the wearer, who was running one way and now runs another. */
static float swing_after(sheet_kind kind, jump_kind jump, carrier by, double heading, int rate, bool is_limited) {
    const blw_cloth_grid grid = cape_grid(kind, ROWS);
    const blw_cloth_limit limit = {.max_distance = 0.2f};
    const blw_cloth_shape_desc desc = {.grid = &grid,
                                       .pin_joints = &(uint32_t){0},
                                       .pin_joints_stride = BLW_SAME,
                                       .limits = is_limited && by != WORLD_PIN_TARGETS ? &limit : NULL,
                                       .limits_stride = BLW_SAME};
    fixture* cloth = fixture_create_as(kind, NULL, desc, 2);
    blw_vec3* shape = copy_points(cloth, 0);
    blw_cloth_remove(cloth->batch, 1);
    cloth->step.step = blw_frames(1, rate);
    wearer who;
    cloth->settings.damping = 15;
    pose(cloth, &who, by, shape, 0, (blw_vec3){0, 0, 0});
    run_for(cloth, 1);
    blw_vec3* draped = copy_points(cloth, 0);
    cloth->settings.damping = 0; /* It acts on motion relative to the origin, which bones may leave behind. */
    blw_cloth_teleport(cloth->batch, 0);
    for (int frame = 0; frame < 4; frame++) {
        pose(cloth, &who, by, shape, 0, (blw_vec3){3.0f * (float)frame / (float)rate, 0, 0});
        run(cloth, 1);
    }
    const size_t slot = make_jump(cloth, jump);
    float furthest = 0;
    for (int frame = 0; frame < rate / 2; frame++) {
        const blw_vec3 place = {20, 1, -5 + 6.0f * (float)frame / (float)rate};
        pose(cloth, &who, by, shape, heading, place);
        run(cloth, 1);
        const blw_vec3* points = points_of(cloth, slot);
        for (size_t i = 0; i < cloth->info->vertex_count; i++) {
            furthest = fmaxf(furthest, blwi_vec3_distance(points[i], carried(draped[i], heading, place)));
        }
    }
    free(shape);
    free(draped);
    fixture_destroy(cloth);
    return furthest;
}

TEST(no_jump_is_felt_however_the_wearer_is_carried_turned_and_moving) {
    const double headings[] = {0, 1, BLWI_PI};
    const int rates[] = {30, 60, 144, 60, 90};
    for (int i = 0; i < JUMP_KINDS * CARRIERS * 3 * SHEET_KINDS; i++) {
        const jump_kind jump = (jump_kind)(i % JUMP_KINDS);
        const int rest = i / JUMP_KINDS / CARRIERS;
        const float swing = swing_after((sheet_kind)(rest / 3), jump, (carrier)(i / JUMP_KINDS % CARRIERS),
                                        headings[rest % 3], rates[i % 5], i % 7 < 3);
        /* A new cape has yet to drape itself. */
        assert_near(swing, 0, jump == ADD ? 0.12 : 0.01);
    }
}

/* A cape at rest in still air jumps onto a ship, whose air goes along with it. */
static float swing_on_a_ship(sheet_kind kind, jump_kind jump, carrier by) {
    const blw_cloth_grid grid = cape_grid(kind, ROWS);
    const blw_cloth_shape_desc desc = {.grid = &grid, .pin_joints = &(uint32_t){0}, .pin_joints_stride = BLW_SAME};
    fixture* cloth = fixture_create_as(kind, NULL, desc, 2);
    blw_vec3* shape = copy_points(cloth, 0);
    blw_vec3 wind = {0, 0, 0};
    cloth->step.winds = &wind;
    cloth->step.winds_stride = BLW_SAME;
    cloth->settings.damping = 0;
    run(cloth, 3);
    const size_t slot = make_jump(cloth, jump);
    wind.z = 30;
    wearer who;
    float furthest = 0;
    for (int frame = 0; frame < 20; frame++) {
        const blw_vec3 place = {0, 0, wind.z * (float)frame / 60};
        pose(cloth, &who, by, shape, 1, place);
        cloth->step.collider_count = 0;
        run(cloth, 1);
        const size_t hem = cloth->info->vertex_count - 1;
        furthest = fmaxf(furthest, blwi_vec3_distance(points_of(cloth, slot)[hem], carried(shape[hem], 1, place)));
    }
    free(shape);
    fixture_destroy(cloth);
    return furthest;
}

TEST(a_wind_that_goes_along_with_the_wearer_is_not_felt_in_a_jump) {
    for (int i = 0; i < JUMP_KINDS * CARRIERS * SHEET_KINDS; i++) {
        const float swing = swing_on_a_ship((sheet_kind)(i / JUMP_KINDS / CARRIERS), (jump_kind)(i % JUMP_KINDS),
                                            (carrier)(i / JUMP_KINDS % CARRIERS));
        assert_near(swing, 0, 0.01);
    }
}

TEST(a_cloth_that_jumps_in_every_step_still_feels_the_wind) {
    const blw_cloth_grid grid = cape_grid(AS_INSTANCES, ROWS);
    fixture* cloth = fixture_create(NULL, (blw_cloth_shape_desc){.grid = &grid}, 1);
    blw_vec3* shape = copy_points(cloth, 0);
    cloth->step.positions = &(blw_vec3){0, 0, 0};
    cloth->step.winds = &(blw_vec3){0, 0, 10};
    for (int frame = 0; frame < 30; frame++) {
        blw_cloth_teleport(cloth->batch, 0);
        run(cloth, 1);
    }
    assert_true(distance_from(cloth, 0, shape) > 0.2f);
    free(shape);
    fixture_destroy(cloth);
}

/* The shoulders have widened and the body has come back into the cloth. */
TEST(a_cape_that_wakes_in_another_pose_is_not_thrown) {
    for (sheet_kind kind = 0; kind < SHEET_KINDS; kind++) {
        const blw_cloth_grid grid = cape_grid(kind, ROWS);
        fixture* cloth = fixture_create_as(kind, NULL, (blw_cloth_shape_desc){.grid = &grid}, 1);
        blw_vec3* targets = copy_points(cloth, 0);
        blw_cloth_collider body = {BLW_CLOTH_SPHERE, .a = {0, -0.25f, 0.1f}, .radius = 0.2f};
        cloth->step.pin_targets = targets;
        cloth->step.colliders = &body;
        cloth->step.collider_count = 1;
        run(cloth, 30);
        blw_cloth_sleep(cloth->batch, 0);
        for (size_t i = 0; i < cloth->info->pin_count; i++) {
            targets[i] = (blw_vec3){0.9f * targets[i].x, 0.3f * fabsf(targets[i].x), targets[i].z};
        }
        body.a.z = -0.05f;
        blw_cloth_wake(cloth->batch, 0);
        run(cloth, 1);
        assert_near(blw_cloth_measure(cloth->batch, 0).peak_speed, 0, 0.6);
        free(targets);
        fixture_destroy(cloth);
    }
}

TEST(a_cloth_that_is_faulted_in_a_jump_stays_where_it_was) {
    for (sheet_kind kind = 0; kind < SHEET_KINDS; kind++) {
        const blw_cloth_grid grid = cape_grid(kind, ROWS);
        fixture* cloth = fixture_create_as(kind, NULL, (blw_cloth_shape_desc){.grid = &grid}, 1);
        run(cloth, 5);
        blw_vec3* before = copy_points(cloth, 0);
        blw_cloth_teleport(cloth->batch, 0);
        cloth->step.rotations = &(blw_quat){0, 1, 0, 0};
        cloth->step.colliders = &(blw_cloth_collider){BLW_CLOTH_SPHERE, .radius = NAN};
        cloth->step.collider_count = 1;
        run(cloth, 1);
        assert_int_equal(blw_cloth_get_status(cloth->batch, 0), BLW_CLOTH_FAULTED);
        assert_near(distance_from(cloth, 0, before), 0, 0);
        free(before);
        fixture_destroy(cloth);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_jump_is_felt_however_the_wearer_is_carried_turned_and_moving),
        cmocka_unit_test(a_wind_that_goes_along_with_the_wearer_is_not_felt_in_a_jump),
        cmocka_unit_test(a_cloth_that_jumps_in_every_step_still_feels_the_wind),
        cmocka_unit_test(a_cape_that_wakes_in_another_pose_is_not_thrown),
        cmocka_unit_test(a_cloth_that_is_faulted_in_a_jump_stays_where_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
