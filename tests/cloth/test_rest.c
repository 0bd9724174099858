/* A damped cloth in still air comes to rest, and only then. */
#include "fixture.h"

typedef struct flag_case {
    uint32_t columns, rows, substeps;
    int rate;
    sheet_kind kind;
} flag_case;

static fixture* make_blown_flag(flag_case flag, blw_vec3* wind) {
    blw_cloth_grid grid = upright_grid(flag.columns, flag.rows, BLW_CLOTH_FIRST_COLUMN);
    grid.across.x = 0.1f;
    grid.down.y = -0.1f;
    fixture* cloth = fixture_create_as(flag.kind, NULL, (blw_cloth_shape_desc){.grid = &grid}, 1);
    cloth->settings.substeps = flag.substeps;
    cloth->settings.damping = 1.5f;
    cloth->step.step = blw_frames(1, flag.rate);
    cloth->step.winds = wind;
    *wind = (blw_vec3){4, 0, 1};
    run_for(cloth, 1.5);
    *wind = (blw_vec3){0, 0, 0};
    return cloth;
}

TEST(a_flag_of_any_size_comes_to_rest_and_flies_again) {
    const flag_case flags[] = {{16, 10, 4, 60, AS_INSTANCES}, {16, 10, 1, 60, AS_INSTANCES},
                               {8, 6, 32, 60, AS_INSTANCES},  {12, 8, 4, 144, AS_MESH},
                               {32, 24, 4, 60, AS_STRIPS},    {48, 32, 4, 30, AS_STRIPS}};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        blw_vec3 wind;
        fixture* cloth = make_blown_flag(flags[i], &wind);
        run_for(cloth, 20);
        blw_vec3* rest = copy_points(cloth, 0);
        run_for(cloth, 1);
        assert_near(blw_cloth_measure(cloth->batch, 0).peak_speed, 0, 0.005);
        assert_near(distance_from(cloth, 0, rest), 0, 0.005);
        wind.x = -4;
        run_for(cloth, 1);
        assert_true(distance_from(cloth, 0, rest) > 0.3f);
        free(rest);
        fixture_destroy(cloth);
    }
}

/* The faintest wind means that the flag is never left alone, so only the solver's own balance can still it. */
TEST(a_flag_does_not_circle_its_pole) {
    const flag_case flags[] = {
        {16, 10, 4, 60, AS_INSTANCES}, {16, 10, 2, 60, AS_MESH}, {STRIP_COLUMNS, 12, 4, 60, AS_STRIPS}};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        blw_vec3 wind;
        fixture* cloth = make_blown_flag(flags[i], &wind);
        wind.y = 1e-6f;
        run_for(cloth, 20);
        assert_near(blw_cloth_measure(cloth->batch, 0).peak_speed, 0, 0.01);
        fixture_destroy(cloth);
    }
}

TEST(a_cloth_that_is_held_still_stays_so_in_a_batch_with_room_for_other_colliders) {
    blw_vec3 wind;
    fixture* cloth = make_blown_flag((flag_case){16, 10, 1, 60, AS_INSTANCES}, &wind);
    run_for(cloth, 30);
    blw_cloth_batch* bare = NULL;
    const blw_cloth_batch_desc desc = {.shape = cloth->shape, .capacity = 1};
    assert_int_equal(blw_cloth_batch_create(NULL, &desc, &bare, NULL), BLW_OK);
    assert_int_equal(blw_cloth_move(bare, 0, cloth->batch, 0, NULL), BLW_OK);
    assert_int_equal(blw_cloth_batch_step(bare, &cloth->step, NULL), BLW_OK);
    assert_near(blw_cloth_measure(bare, 0).peak_speed, 0, 0);
    blw_cloth_batch_destroy(bare);
    fixture_destroy(cloth);
}

TEST(any_change_of_input_starts_a_cloth_that_was_held_still) {
    blw_vec3 wind;
    fixture* cloth = make_blown_flag((flag_case){16, 10, 1, 60, AS_INSTANCES}, &wind);
    blw_cloth_collider ball = {BLW_CLOTH_SPHERE, .a = {0, -3, 0}, .radius = 0.1f};
    blw_vec3 place = {0, 0, 0};
    cloth->step.colliders = &ball;
    cloth->step.collider_count = 1;
    cloth->step.positions = &place;
    float* const inputs[] = {
        &wind.z, &ball.a.y, &ball.radius, &place.x, &cloth->settings.gravity.x, &cloth->settings.bend_compliance};
    run_for(cloth, 30);
    const size_t size = blw_cloth_batch_snapshot_size(cloth->batch);
    void* held = test_zeroed(size, 1);
    assert_int_equal(blw_cloth_batch_save(cloth->batch, held, size, NULL), BLW_OK);
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        assert_int_equal(blw_cloth_batch_restore(cloth->batch, held, size, NULL), BLW_OK);
        run(cloth, 1);
        assert_near(blw_cloth_measure(cloth->batch, 0).peak_speed, 0, 0);
        const float old = *inputs[i];
        *inputs[i] += 0.01f;
        run(cloth, 1);
        assert_true(blw_cloth_measure(cloth->batch, 0).peak_speed > 0);
        *inputs[i] = old;
    }
    free(held);
    fixture_destroy(cloth);
}

TEST(a_cloth_that_truly_moves_is_never_held) {
    const blw_cloth_grid grid = level_grid(3, 3, 0);
    const blw_cloth_collider slope = {BLW_CLOTH_PLANE, .b = {0.01f, 1, 0}};
    for (size_t is_sliding = 0; is_sliding < 2; is_sliding++) {
        fixture* cloth = fixture_create(NULL, (blw_cloth_shape_desc){.grid = &grid}, 1);
        cloth->settings.damping = 2;
        cloth->step.colliders = &slope;
        cloth->step.collider_count = is_sliding;
        run_for(cloth, 20);
        const double terminal = GRAVITY / 2 * (is_sliding ? 0.01 : 1);
        assert_near(blw_cloth_measure(cloth->batch, 0).peak_speed, terminal, 0.03 * terminal);
        fixture_destroy(cloth);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flag_of_any_size_comes_to_rest_and_flies_again),
        cmocka_unit_test(a_flag_does_not_circle_its_pole),
        cmocka_unit_test(a_cloth_that_is_held_still_stays_so_in_a_batch_with_room_for_other_colliders),
        cmocka_unit_test(any_change_of_input_starts_a_cloth_that_was_held_still),
        cmocka_unit_test(a_cloth_that_truly_moves_is_never_held),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
