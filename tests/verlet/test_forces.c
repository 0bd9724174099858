/* Forces with state, and grabs. */
#include "billow/recipe.h"
#include "verlet/fixture.h"

#include <math.h>
#include <stdio.h>

static const blw_vec3 origin = {0, 0, 0};

/* Steps a unit system, and gives the force along x that the particle felt. */
static float force_felt(blw_verlet* verlet, uint32_t particle) {
    assert_ok(blw_verlet_teleport(verlet, particle, origin, &error), error);
    fixture_step(verlet, 1);
    return fixture_at(verlet, particle).x;
}

static blw_verlet* one_particle(void) {
    blw_verlet* verlet = fixture_unit();
    fixture_particle(verlet, origin, 1);
    return verlet;
}

TEST(a_force_first_acts_in_its_second_step_and_is_dropped_when_it_ends) {
    blw_verlet* verlet = one_particle();
    fixture_set_push(verlet, 0, "gust", (fixture_push){{3, 0, 0}, 2});
    const float expected[] = {0, 3, 3, 0, 0};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_int_equal(blw_verlet_has_force(verlet, 0, "gust"), i < 4);
        assert_near(force_felt(verlet, 0), expected[i], 0);
    }
    blw_verlet_destroy(verlet);
}

TEST(forces_add_up_and_are_replaced_and_removed_by_name) {
    blw_verlet* verlet = one_particle();
    fixture_particle(verlet, origin, 1);
    fixture_set_push(verlet, 0, "a", (fixture_push){{1, 0, 0}, 99});
    fixture_set_push(verlet, 0, "b", (fixture_push){{2, 0, 0}, 99});
    fixture_set_push(verlet, 0, "c", (fixture_push){{4, 0, 0}, 99});
    fixture_set_push(verlet, 1, "b", (fixture_push){{64, 0, 0}, 99});
    fixture_step(verlet, 1);
    assert_near(force_felt(verlet, 0), 7, 0);
    fixture_set_push(verlet, 0, "b", (fixture_push){{8, 0, 0}, 99});
    assert_near(force_felt(verlet, 0), 5, 0);
    assert_near(force_felt(verlet, 0), 13, 0);
    assert_ok(blw_verlet_remove_force(verlet, 0, "b", &error), error);
    assert_near(force_felt(verlet, 0), 5, 0);
    assert_near(force_felt(verlet, 1), 64, 0);
    assert_true(blw_verlet_has_force(verlet, 0, "c"));
    assert_fails(blw_verlet_remove_force(verlet, 0, "b", &error), error, BLW_ERROR_NOT_FOUND, "\"b\"");
    blw_verlet_destroy(verlet);
}

static bool pull_generator(void* state, const blw_verlet_force_input* input, blw_vec3* force) {
    (void)state;
    return blw_generator_pull(input->user, &force->x, NULL) == BLW_GENERATOR_VALUE;
}

TEST(a_generator_serves_as_a_force) {
    blw_recipe_builder* builder = blw_recipe_builder_create(NULL);
    blw_generator* ramp = NULL;
    assert_ok(blw_generator_create(builder, blw_recipe_ramp(builder, 6, 2, 3, NULL), &ramp, &error), error);
    blw_verlet* verlet = one_particle();
    const blw_verlet_force_desc desc = {.name = "fading", .function = pull_generator, .user = ramp};
    assert_ok(blw_verlet_set_force(verlet, &desc, &error), error);
    const float expected[] = {0, 6, 4, 2, 0};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_near(force_felt(verlet, 0), expected[i], 1e-5);
    }
    assert_false(blw_verlet_has_force(verlet, 0, "fading"));
    blw_verlet_destroy(verlet);
    blw_generator_destroy(ramp);
    blw_recipe_builder_destroy(builder);
}

static bool brakes_and_meddles(void* state, const blw_verlet_force_input* input, blw_vec3* force) {
    blw_verlet* verlet = input->user;
    assert_int_equal((uintptr_t)state % 16, 0);
    assert_int_equal(*(int*)state, 0);
    assert_int_equal(input->index, 1);
    assert_near(fixture_at(verlet, 1).x, input->particle.position.x, 0);
    assert_fails(blw_verlet_step(verlet, &error), error, BLW_ERROR_STATE, "callback");
    assert_int_equal(blw_verlet_end_step(verlet, NULL), BLW_ERROR_STATE);
    assert_int_equal(blw_verlet_remove_force(verlet, 1, "brake", NULL), BLW_ERROR_STATE);
    assert_int_equal(blw_verlet_teleport(verlet, 1, origin, NULL), BLW_ERROR_STATE);
    force->x = -input->particle.velocity.x / input->step_seconds / input->particle.inverse_mass;
    return true;
}

TEST(a_force_sees_its_particle_and_cannot_change_the_system) {
    blw_verlet* verlet = one_particle();
    assert_ok(blw_verlet_set_velocity(verlet, fixture_particle(verlet, origin, 2), (blw_vec3){5, 0, 0}, &error), error);
    const blw_verlet_force_desc desc = {
        .name = "brake", .function = brakes_and_meddles, .particle = 1, .state_size = sizeof(int), .user = verlet};
    assert_ok(blw_verlet_set_force(verlet, &desc, &error), error);
    fixture_step(verlet, 3);
    assert_vector(fixture_at(verlet, 1), 5, 0, 0, 0);
    blw_verlet_destroy(verlet);
}

static bool pulls_to_the_floor(void* state, const blw_verlet_bulk_input* input) {
    for (size_t i = 0; i < input->count; i++) {
        input->force[2][i] -= input->position[2][i] / input->inverse_mass[i] / 2;
    }
    int* calls_left = state;
    return --*calls_left > 0;
}

TEST(a_bulk_force_acts_on_all_from_its_first_step) {
    blw_verlet* verlet = fixture_create(NULL, (blw_verlet_settings){.step = blw_seconds(1), .iterations = 1});
    fixture_sheet(verlet, (blw_verlet_sheet_desc){7, 3, {0, 0, 16}, .spacing = 1, .mass = 2});
    const int calls = 2;
    blw_verlet_force_desc desc = {
        .name = "floor", .bulk_function = pulls_to_the_floor, .state = &calls, .state_size = sizeof calls};
    assert_ok(blw_verlet_set_force(verlet, &desc, &error), error);
    desc.name = "removed";
    assert_ok(blw_verlet_set_force(verlet, &desc, &error), error);
    assert_ok(blw_verlet_remove_force(verlet, BLW_NONE, "removed", &error), error);
    assert_false(blw_verlet_has_force(verlet, 0, "floor"));
    const float heights[] = {8, 4, 4};
    for (size_t i = 0; i < COUNT_OF(heights); i++) {
        assert_int_equal(blw_verlet_has_force(verlet, BLW_NONE, "floor"), i < 2);
        fixture_step(verlet, 1);
        assert_near(fixture_at(verlet, 0).z, heights[i], 0);
        assert_near(fixture_at(verlet, 20).z, heights[i], 0);
    }
    blw_verlet_destroy(verlet);
}

TEST(the_nearest_particle_is_within_two_spacings_and_the_lowest_on_a_tie) {
    blw_verlet* verlet = fixture_scene(NULL, 60, 16);
    assert_int_equal(blw_verlet_find_nearest(verlet, (blw_vec3){0.6f, 0.4f, 0}, 0), 21);
    assert_int_equal(blw_verlet_find_nearest(verlet, (blw_vec3){0.75f, 0.75f, 0}, 0), 21);
    assert_int_equal(blw_verlet_find_nearest(verlet, (blw_vec3){10.5f, 4.5f, 0}, 0), SCENE_CORNER);
    assert_int_equal(blw_verlet_find_nearest(verlet, (blw_vec3){10.51f, 4.5f, 0}, 0), BLW_NONE);
    assert_int_equal(blw_verlet_find_nearest(verlet, (blw_vec3){9.5f, 4.5f, 2}, 2.5f), SCENE_CORNER);
    assert_int_equal(blw_verlet_find_nearest(verlet, (blw_vec3){NAN, 0, 0}, 1), BLW_NONE);
    assert_int_equal(blw_verlet_find_nearest(verlet, origin, -1), BLW_NONE);
    blw_verlet_grab grab = {0};
    assert_fails(blw_verlet_grab_nearest(verlet, (blw_vec3){9.7f, 4.5f, 0}, 0.1f, NULL, &grab, &error), error,
                 BLW_ERROR_NOT_FOUND, "radius");
    assert_ok(blw_verlet_grab_nearest(verlet, (blw_vec3){9.7f, 4.5f, 0}, 0, NULL, &grab, &error), error);
    assert_int_equal(blw_verlet_grabbed_particle(verlet, grab), SCENE_CORNER);
    blw_verlet_destroy(verlet);
}

TEST(a_grab_starts_at_its_particle_and_not_at_the_point) {
    blw_verlet* verlet = one_particle();
    blw_verlet_grab grab = {0};
    assert_ok(blw_verlet_grab_nearest(verlet, (blw_vec3){1, 0, 0}, 2, NULL, &grab, &error), error);
    fixture_step(verlet, 3);
    assert_vector(fixture_at(verlet, 0), 0, 0, 0, 0);
    blw_verlet_destroy(verlet);
}

TEST(the_default_gains_differentiate_the_error_from_zero_and_limit_each_axis) {
    blw_verlet* verlet = one_particle();
    const blw_verlet_grab grab = fixture_grab(verlet, 0, NULL, (blw_vec3){2, 0, 0});
    assert_near(force_felt(verlet, 0), 0, 0);
    assert_near(force_felt(verlet, 0), 100 * 2 + 10 * 2, 0);
    assert_near(force_felt(verlet, 0), 100 * 2, 0);
    assert_ok(blw_verlet_move_grab(verlet, grab, (blw_vec3){50, -50, 1}, &error), error);
    force_felt(verlet, 0);
    assert_vector(fixture_at(verlet, 0), 1000, -1000, 110, 0);
    blw_verlet_destroy(verlet);
}

TEST(the_integral_is_limited) {
    blw_verlet* verlet = one_particle();
    blw_verlet_gains gains = blw_verlet_gains_defaults();
    gains.proportional = gains.derivative = 0;
    gains.integral = 2;
    fixture_grab(verlet, 0, &gains, (blw_vec3){-4, 0, 0});
    const float expected[] = {0, -8, -16, -20, -20};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_near(force_felt(verlet, 0), expected[i], 0);
    }
    blw_verlet_destroy(verlet);
}

TEST(any_number_of_grabs_add_up_and_a_released_one_is_stale) {
    blw_verlet* verlet = one_particle();
    blw_verlet_grab last = {0};
    for (int i = 1; i <= 100; i++) {
        last = fixture_grab(verlet, 0, &(blw_verlet_gains){.proportional = (float)i, .force_limit = 1000},
                            (blw_vec3){1, 0, 0});
    }
    fixture_step(verlet, 1);
    assert_near(force_felt(verlet, 0), 5050, 0);
    assert_ok(blw_verlet_release_grab(verlet, last, &error), error);
    assert_near(force_felt(verlet, 0), 4950, 0);
    fixture_grab(verlet, 0, NULL, origin);
    assert_int_equal(blw_verlet_grabbed_particle(verlet, last), BLW_NONE);
    assert_fails(blw_verlet_move_grab(verlet, last, origin, &error), error, BLW_ERROR_NOT_FOUND, "stale");
    assert_fails(blw_verlet_release_grab(verlet, (blw_verlet_grab){0}, &error), error, BLW_ERROR_NOT_FOUND, "stale");
    blw_verlet_destroy(verlet);
}

TEST(a_grab_works_again_once_its_lost_particle_is_teleported) {
    blw_verlet* verlet = one_particle();
    fixture_grab(verlet, 0, NULL, (blw_vec3){1, 0, 0});
    fixture_set_push(verlet, 0, "wild", (fixture_push){{NAN, 0, 0}, 1});
    fixture_step(verlet, 4);
    assert_int_equal(blw_verlet_find_non_finite(verlet), 0);
    blw_verlet_grab refused = {0};
    assert_refused(blw_verlet_grab_particle(verlet, 0, NULL, &refused, &error), "position");
    assert_near(force_felt(verlet, 0), 100, 0);
    assert_int_equal(blw_verlet_find_non_finite(verlet), BLW_NONE);
    blw_verlet_destroy(verlet);
}

TEST(bad_forces_and_grabs_are_named_and_change_nothing) {
    blw_verlet* verlet = one_particle();
    blw_verlet_grab grab = fixture_grab(verlet, 0, NULL, origin);
    const uint64_t before = blw_verlet_hash(verlet);
    const struct {
        blw_verlet_force_desc desc;
        const char* words;
    } cases[] = {{{.function = brakes_and_meddles}, "name"},
                 {{"", .function = brakes_and_meddles}, "name"},
                 {{.name = "a"}, "exactly one"},
                 {{"a", brakes_and_meddles, .bulk_function = pulls_to_the_floor}, "exactly one"},
                 {{"a", brakes_and_meddles, .particle = 1}, "particle is 1"},
                 {{"a", brakes_and_meddles, .state_size = 257}, "force_state_size"},
                 {{"a", brakes_and_meddles, .state = &error}, "state_size is 0"},
                 {{"a", brakes_and_meddles, .hashed_size = 1}, "hashed_size"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(blw_verlet_set_force(verlet, &cases[i].desc, &error), cases[i].words);
    }
    assert_refused(blw_verlet_set_force(verlet, NULL, &error), "NULL");
    assert_refused(blw_verlet_remove_force(verlet, 0, NULL, &error), "name");
    assert_refused(blw_verlet_remove_force(verlet, 1, "a", &error), "particle is 1");
    assert_false(blw_verlet_has_force(verlet, 1, "a") || blw_verlet_has_force(verlet, 0, NULL));
    assert_refused(blw_verlet_move_grab(verlet, grab, (blw_vec3){NAN, 0, 0}, &error), "target");
    assert_refused(blw_verlet_grab_particle(verlet, 1, NULL, &grab, &error), "particle is 1");
    assert_refused(blw_verlet_grab_particle(verlet, 0, NULL, NULL, &error), "grab is NULL");
    assert_refused(blw_verlet_grab_particle(verlet, 0, &(blw_verlet_gains){.derivative = -1}, &grab, &error),
                   "derivative");
    assert_refused(blw_verlet_grab_nearest(verlet, (blw_vec3){NAN, 0, 0}, 1, NULL, &grab, &error), "point");
    assert_refused(blw_verlet_grab_nearest(verlet, origin, NAN, NULL, &grab, &error), "radius");
    assert_int_equal(blw_verlet_hash(verlet), before);
    blw_verlet_destroy(verlet);
}

enum {
    BURST = 5000
};

static const char* numbered(uint32_t number) {
    static char name[16];
    snprintf(name, sizeof name, "%lu", (unsigned long)number);
    return name;
}

/* The last force and the last grab outlive the rest. */
static size_t snapshot_size_after_burst(uint32_t burst) {
    static blw_verlet_grab grabs[BURST];
    blw_verlet* verlet = fixture_unit();
    const uint32_t particle = fixture_particle(verlet, (blw_vec3){0}, 1);
    const uint32_t pin = fixture_pin(verlet, (blw_vec3){0});
    for (uint32_t i = 0; i < burst; i++) {
        fixture_set_push(verlet, particle, numbered(i), (fixture_push){{1, 0, 0}, i + 1 < burst ? 0 : 9});
        grabs[i] = fixture_grab(verlet, pin, NULL, (blw_vec3){0});
    }
    for (uint32_t i = 0; i + 1 < burst; i++) {
        assert_ok(blw_verlet_release_grab(verlet, grabs[i], &error), error);
    }
    fixture_step(verlet, 3);
    const size_t size = blw_verlet_snapshot_size(verlet);
    assert_vector(fixture_at(verlet, particle), 3, 0, 0, 0);
    fixture_grab(verlet, pin, NULL, (blw_vec3){0});
    for (uint32_t i = 0; i < burst; i++) {
        assert_int_equal(blw_verlet_grabbed_particle(verlet, grabs[i]), i + 1 < burst ? BLW_NONE : pin);
    }
    blw_verlet_destroy(verlet);
    return size;
}

TEST(a_burst_of_forces_and_grabs_leaves_only_a_bit_each_in_snapshots) {
    assert_true(snapshot_size_after_burst(BURST) <= snapshot_size_after_burst(1) + 2 * (BURST / 8 + 32));
}

TEST(forces_are_found_by_name_through_any_changes_and_restores) {
    enum {
        PARTICLES = 3,
        NAMES = 12
    };
    static unsigned char snapshot[32768];
    bool has[2][PARTICLES][NAMES] = {0}; /* Now, and in the snapshot. */
    random_source random = {7};
    blw_verlet* verlet = fixture_unit();
    for (int i = 0; i < PARTICLES; i++) {
        fixture_particle(verlet, (blw_vec3){0}, 1);
    }
    for (int change = 0; change < 2000; change++) {
        const uint32_t particle = random_below(&random, PARTICLES);
        const uint32_t name = random_below(&random, NAMES);
        if (change % 100 == 0) {
            assert_ok(blw_verlet_save(verlet, snapshot, sizeof snapshot, &error), error);
            memcpy(has[1], has[0], sizeof has[0]);
        } else if (change % 37 == 0) {
            assert_ok(blw_verlet_restore(verlet, snapshot, sizeof snapshot, &error), error);
            memcpy(has[0], has[1], sizeof has[0]);
        } else if (random_below(&random, 2) == 0) {
            fixture_set_push(verlet, particle, numbered(name), (fixture_push){{0}, 1});
            has[0][particle][name] = true;
        } else {
            assert_int_equal(blw_verlet_remove_force(verlet, particle, numbered(name), NULL) == BLW_OK,
                             has[0][particle][name]);
            has[0][particle][name] = false;
        }
        for (uint32_t i = 0; i < PARTICLES * NAMES; i++) {
            assert_int_equal(blw_verlet_has_force(verlet, i / NAMES, numbered(i % NAMES)),
                             has[0][i / NAMES][i % NAMES]);
        }
    }
    blw_verlet_destroy(verlet);
}

static uint32_t called[BURST];
static size_t call_count;

static bool note_call(void* state, const blw_verlet_force_input* input, blw_vec3* force) {
    (void)input;
    (void)force;
    called[call_count++] = *(const uint32_t*)state;
    return true;
}

static void set_noted_force(blw_verlet* verlet, uint32_t number) {
    const blw_verlet_force_desc desc = {
        .name = numbered(number), .function = note_call, .state = &number, .state_size = sizeof number};
    assert_ok(blw_verlet_set_force(verlet, &desc, &error), error);
}

/* Floats summed in another order give other bits, so the order is part of the results. */
TEST(a_new_force_is_summed_in_the_place_of_the_last_to_end_even_after_a_burst) {
    blw_verlet* verlet = one_particle();
    for (uint32_t i = 0; i < BURST; i++) {
        set_noted_force(verlet, i);
    }
    for (uint32_t i = 0; i < BURST; i++) {
        assert_ok(blw_verlet_remove_force(verlet, 0, numbered(i), &error), error);
    }
    fixture_step(verlet, 2);
    for (uint32_t i = 0; i < 3; i++) {
        set_noted_force(verlet, i);
    }
    fixture_step(verlet, 2);
    const uint32_t expected[] = {2, 1, 0};
    assert_int_equal(call_count, COUNT_OF(expected));
    assert_memory_equal(called, expected, sizeof expected);
    blw_verlet_destroy(verlet);
}

static bool note_input(void* state, const blw_verlet_force_input* input, blw_vec3* force) {
    (void)state;
    *(blw_verlet_force_input*)input->user = *input;
    force->y = -NAN;
    return true;
}

/* A quarter of a second a step, at a steady velocity. The force then loses the particle along y alone. */
TEST(a_force_is_shown_its_particle_with_the_one_nan) {
    blw_verlet* verlet = fixture_create(NULL, (blw_verlet_settings){BLW_TICKS_PER_SECOND / 4, origin, 1, 1});
    fixture_pin(verlet, origin);
    const uint32_t particle = fixture_particle(verlet, origin, 2);
    assert_ok(blw_verlet_set_velocity(verlet, particle, (blw_vec3){4, 8, -12}, &error), error);
    blw_verlet_force_input seen = {0};
    const blw_verlet_force_desc desc = {.name = "note", .function = note_input, .particle = particle, .user = &seen};
    assert_ok(blw_verlet_set_force(verlet, &desc, &error), error);
    fixture_step(verlet, 2);
    const blw_verlet_particle moving = {{1, 2, -3}, origin, {4, 8, -12}, 0.5f};
    assert_memory_equal(&seen.particle, &moving, sizeof moving);
    assert_true(seen.index == particle && seen.step_seconds == 0.25f);
    fixture_step(verlet, 1);
    const blw_verlet_particle lost = {{2, NAN, -6}, moving.position, {4, NAN, -12}, 0.5f};
    assert_memory_equal(&seen.particle, &lost, sizeof lost);
    blw_verlet_destroy(verlet);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_force_is_shown_its_particle_with_the_one_nan),
        cmocka_unit_test(a_force_first_acts_in_its_second_step_and_is_dropped_when_it_ends),
        cmocka_unit_test(forces_add_up_and_are_replaced_and_removed_by_name),
        cmocka_unit_test(a_generator_serves_as_a_force),
        cmocka_unit_test(a_force_sees_its_particle_and_cannot_change_the_system),
        cmocka_unit_test(a_bulk_force_acts_on_all_from_its_first_step),
        cmocka_unit_test(the_nearest_particle_is_within_two_spacings_and_the_lowest_on_a_tie),
        cmocka_unit_test(a_grab_starts_at_its_particle_and_not_at_the_point),
        cmocka_unit_test(the_default_gains_differentiate_the_error_from_zero_and_limit_each_axis),
        cmocka_unit_test(the_integral_is_limited),
        cmocka_unit_test(any_number_of_grabs_add_up_and_a_released_one_is_stale),
        cmocka_unit_test(a_grab_works_again_once_its_lost_particle_is_teleported),
        cmocka_unit_test(a_burst_of_forces_and_grabs_leaves_only_a_bit_each_in_snapshots),
        cmocka_unit_test(a_new_force_is_summed_in_the_place_of_the_last_to_end_even_after_a_burst),
        cmocka_unit_test(forces_are_found_by_name_through_any_changes_and_restores),
        cmocka_unit_test(bad_forces_and_grabs_are_named_and_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
