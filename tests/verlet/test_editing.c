/* Particles, springs and sheets, and what is read of them. */
#include "verlet/fixture.h"

#include <math.h>

static const blw_vec3 origin = {0, 0, 0};
static const blw_verlet_sheet_desc slack_sheet = {.columns = 3, .rows = 3, .spacing = 1, .mass = 1};

TEST(a_new_system_is_empty_and_steps) {
    blw_verlet* verlet = NULL;
    assert_ok(blw_verlet_create(NULL, NULL, &verlet, &error), error);
    fixture_step(verlet, 1);
    assert_int_equal(blw_verlet_particle_count(verlet), 0);
    assert_int_equal(blw_verlet_link_count(verlet), 0);
    assert_int_equal(blw_verlet_find_non_finite(verlet), BLW_NONE);
    assert_near(blw_verlet_peak_strain(verlet), 0, 0);
    assert_near(blw_verlet_get_particle(verlet, 0).inverse_mass, 0, 0);
    assert_int_equal(blw_verlet_get_settings(verlet).step, blw_frames(1, 60));
    blw_verlet_destroy(verlet);
    blw_verlet_destroy(NULL);
}

TEST(growing_keeps_positions_velocities_springs_and_forces) {
    blw_verlet* verlet = fixture_unit();
    fixture_particle(verlet, origin, 2);
    fixture_link(verlet, 0, fixture_pin(verlet, (blw_vec3){3, 0, 0}), 1, 1);
    fixture_step(verlet, 1);
    assert_ok(blw_verlet_push(verlet, 0, (blw_vec3){0, 4, 0}, &error), error);
    for (uint32_t i = 2; i < 500; i++) {
        assert_int_equal(fixture_particle(verlet, (blw_vec3){(float)i, 0, 0}, 1), i);
    }
    fixture_step(verlet, 1);
    assert_vector(fixture_at(verlet, 0), 2.5, 2, 0, 0);
    assert_vector(fixture_at(verlet, 321), 321, 0, 0, 0);
    blw_verlet_destroy(verlet);
}

TEST(a_step_follows_the_verlet_formula) {
    blw_verlet* verlet = fixture_create(NULL, (blw_verlet_settings){blw_seconds(0.5), {0, -8, 0}, 0.75f, 1});
    const blw_verlet_particle_desc desc = {.position = {1, 2, 3}, .velocity = {8, 0, 0}, .mass = 4};
    assert_ok(blw_verlet_add_particle(verlet, &desc, NULL, &error), error);
    assert_ok(blw_verlet_push(verlet, 0, (blw_vec3){0, 0, 16}, &error), error);
    assert_ok(blw_verlet_push(verlet, 0, (blw_vec3){0, 0, 16}, &error), error);
    fixture_step(verlet, 1);
    const blw_verlet_particle particle = blw_verlet_get_particle(verlet, 0);
    assert_vector(particle.position, 4, 0, 5, 0);
    assert_vector(particle.previous, 1, 2, 3, 0);
    assert_vector(particle.velocity, 6, -4, 4, 0);
    assert_near(particle.inverse_mass, 0.25, 0);
    fixture_step(verlet, 1);
    assert_vector(fixture_at(verlet, 0), 6.25, -3.5, 6.5, 0);
    blw_verlet_destroy(verlet);
}

TEST(a_pin_has_no_velocity_and_gets_its_mass_back) {
    blw_verlet* verlet = fixture_create(NULL, (blw_verlet_settings){blw_seconds(1), {0, 1, 0}, 1, 1});
    fixture_particle(verlet, (blw_vec3){300.00003f, 0, 0}, 4);
    assert_ok(blw_verlet_set_velocity(verlet, 0, (blw_vec3){0, 0, 9}, &error), error);
    assert_vector(blw_verlet_get_particle(verlet, 0).velocity, 0, 0, 9, 0);
    assert_ok(blw_verlet_pin(verlet, 0, &error), error);
    assert_vector(blw_verlet_get_particle(verlet, 0).velocity, 0, 0, 0, 0);
    assert_ok(blw_verlet_set_velocity(verlet, 0, (blw_vec3){5, 0, 0}, &error), error);
    assert_vector(blw_verlet_get_particle(verlet, 0).velocity, 0, 0, 0, 0);
    assert_ok(blw_verlet_push(verlet, 0, (blw_vec3){7, 0, 0}, &error), error);
    fixture_step(verlet, 3);
    assert_vector(fixture_at(verlet, 0), 300.00003f, 0, 0, 0);
    assert_near(blw_verlet_get_particle(verlet, 0).inverse_mass, 0, 0);

    assert_ok(blw_verlet_unpin(verlet, 0, &error), error);
    fixture_step(verlet, 1);
    assert_vector(fixture_at(verlet, 0), 300, 1, 0, 1e-4);
    assert_near(blw_verlet_get_particle(verlet, 0).inverse_mass, 0.25, 0);
    assert_ok(blw_verlet_teleport(verlet, 0, (blw_vec3){5, 5, 5}, &error), error);
    fixture_step(verlet, 1);
    assert_vector(fixture_at(verlet, 0), 5, 6, 5, 0);
    blw_verlet_destroy(verlet);
}

TEST(changing_the_step_keeps_velocities) {
    blw_verlet* verlet = fixture_unit();
    assert_ok(blw_verlet_set_velocity(verlet, fixture_particle(verlet, origin, 1), (blw_vec3){8, 0, 0}, &error), error);
    blw_verlet_settings settings = blw_verlet_get_settings(verlet);
    settings.step /= 4;
    assert_ok(blw_verlet_set_settings(verlet, &settings, &error), error);
    fixture_step(verlet, 1);
    assert_vector(fixture_at(verlet, 0), 2, 0, 0, 0);
    blw_verlet_destroy(verlet);
}

TEST(a_slot_pulls_only_its_owner) {
    for (int one_way = 0; one_way <= 1; one_way++) {
        blw_verlet* verlet = fixture_unit();
        fixture_particle(verlet, origin, 1);
        fixture_particle(verlet, (blw_vec3){3, 4, 0}, 2);
        const blw_verlet_spring_desc spring = {0, 1, 3, 0.25f, .one_way = one_way};
        assert_ok(blw_verlet_link(verlet, &spring, &error), error);
        assert_int_equal(blw_verlet_link_count(verlet), 1);
        fixture_step(verlet, 1);
        assert_vector(fixture_at(verlet, 0), 0.3, 0.4, 0, 1e-6);
        assert_vector(fixture_at(verlet, 1), one_way ? 3 : 2.85, one_way ? 4 : 3.8, 0, 1e-6);
        blw_verlet_destroy(verlet);
    }
}

TEST(coincident_ends_and_a_spring_at_rest_give_no_force) {
    blw_verlet* verlet = fixture_unit();
    fixture_particle(verlet, (blw_vec3){1, 1, 1}, 1);
    fixture_particle(verlet, (blw_vec3){1, 1, 1}, 1);
    fixture_particle(verlet, (blw_vec3){4, 5, 1}, 1);
    fixture_link(verlet, 0, 1, 2, 100);
    const blw_verlet_spring_desc placed = {1, 2, .stiffness = 100, .rests_as_placed = true};
    assert_ok(blw_verlet_link(verlet, &placed, &error), error);
    fixture_step(verlet, 2);
    assert_vector(fixture_at(verlet, 0), 1, 1, 1, 0);
    assert_vector(fixture_at(verlet, 1), 1, 1, 1, 0);
    assert_vector(fixture_at(verlet, 2), 4, 5, 1, 0);
    blw_verlet_destroy(verlet);
}

TEST(a_fifth_spring_is_refused_at_either_end_until_one_is_cut) {
    blw_verlet* verlet = fixture_unit();
    fixture_sheet(verlet, slack_sheet);
    const uint64_t before = blw_verlet_hash(verlet);
    assert_fails(blw_verlet_link(verlet, &(blw_verlet_spring_desc){.owner = 4}, &error), error, BLW_ERROR_FULL,
                 "particle 4");
    assert_fails(blw_verlet_link(verlet, &(blw_verlet_spring_desc){.neighbour = 4}, &error), error, BLW_ERROR_FULL,
                 "particle 4");
    assert_fails(blw_verlet_unlink(verlet, 0, 4, &error), error, BLW_ERROR_NOT_FOUND, "0 and 4");
    assert_fails(blw_verlet_unlink(verlet, 0, 0, &error), error, BLW_ERROR_NOT_FOUND, "0 and 0");
    assert_int_equal(blw_verlet_hash(verlet), before);
    assert_ok(blw_verlet_unlink(verlet, 4, 1, &error), error);
    assert_int_equal(blw_verlet_link_count(verlet), 11);
    fixture_link(verlet, 0, 4, 1, 1);
    assert_int_equal(blw_verlet_link_count(verlet), 12);
    blw_verlet_destroy(verlet);
}

TEST(iterations_multiply_the_stiffness_and_not_the_curvature) {
    blw_verlet* iterated = fixture_scene(NULL, 60, 16);
    blw_verlet* stiffened = fixture_scene(NULL, 960, 1);
    fixture_step(iterated, 100);
    fixture_step(stiffened, 100);
    for (uint32_t i = 0; i <= SCENE_CORNER; i++) {
        assert_vector(fixture_at(iterated, i), fixture_at(stiffened, i).x, fixture_at(stiffened, i).y, 0, 0);
    }
    blw_verlet_destroy(iterated);
    blw_verlet_destroy(stiffened);
}

static bool pins_one(uint32_t column, uint32_t row, void* user) {
    assert_int_equal(blw_verlet_step(user, NULL), BLW_ERROR_STATE);
    return column == 2 && row == 1;
}

TEST(a_sheet_is_appended_to_whatever_is_there) {
    blw_verlet* verlet = fixture_unit();
    fixture_particle(verlet, (blw_vec3){9, 9, 9}, 1);
    fixture_sheet(verlet, (blw_verlet_sheet_desc){.columns = 2, .rows = 2, .spacing = 2, .mass = 1, .stiffness = 0.1f});
    const blw_verlet_sheet sheet =
        fixture_sheet(verlet, (blw_verlet_sheet_desc){4, 3, {0, 0, 7}, 0.5f, 2, 0.1f, 0.1f, pins_one, verlet});
    assert_int_equal(sheet.first, 5);
    assert_int_equal(blw_verlet_particle_count(verlet), 17);
    assert_int_equal(blw_verlet_link_count(verlet), 4 + 17);
    assert_int_equal(blw_verlet_sheet_particle(sheet, 4, 0), BLW_NONE);
    assert_int_equal(blw_verlet_sheet_particle(sheet, 0, 3), BLW_NONE);
    fixture_step(verlet, 2);
    assert_vector(fixture_at(verlet, 0), 9, 9, 9, 0);
    assert_vector(fixture_at(verlet, 4), 2, 2, 0, 0);
    for (uint32_t row = 0; row < 3; row++) {
        for (uint32_t column = 0; column < 4; column++) {
            const blw_verlet_particle got =
                blw_verlet_get_particle(verlet, blw_verlet_sheet_particle(sheet, column, row));
            assert_vector(got.position, 0.5 * column, 0.5 * row, 7, 0);
            assert_near(got.inverse_mass, column == 2 && row == 1 ? 0 : 0.5, 0);
        }
    }
    blw_verlet_destroy(verlet);
}

TEST(curvature_pulls_the_interior_without_reaction_until_it_is_torn) {
    blw_verlet* verlet = fixture_unit();
    blw_verlet_sheet_desc desc = slack_sheet;
    desc.curvature = 0.25f;
    fixture_sheet(verlet, desc);
    assert_ok(blw_verlet_teleport(verlet, 4, (blw_vec3){1, 1, 8}, &error), error);
    fixture_step(verlet, 1);
    for (uint32_t i = 0; i < 9; i++) {
        assert_near(fixture_at(verlet, i).z, i == 4 ? 6 : 0, 0);
    }
    assert_ok(blw_verlet_unlink(verlet, 1, 4, &error), error);
    fixture_step(verlet, 1);
    assert_vector(fixture_at(verlet, 4), 1, 1, 4, 0);
    blw_verlet_destroy(verlet);
}

TEST(peak_strain_is_of_the_worst_spring_either_way) {
    blw_verlet* verlet = fixture_unit();
    fixture_sheet(verlet, slack_sheet);
    fixture_link(verlet, 0, fixture_particle(verlet, (blw_vec3){-50, 0, 0}, 1), 0, 1);
    assert_near(blw_verlet_peak_strain(verlet), 0, 0);
    fixture_link(verlet, 8, fixture_particle(verlet, (blw_vec3){2, 2, 1}, 1), 4, 1);
    assert_near(blw_verlet_peak_strain(verlet), 0.75, 0);
    assert_ok(blw_verlet_teleport(verlet, 10, (blw_vec3){2, 2, 14}, &error), error);
    assert_near(blw_verlet_peak_strain(verlet), 2.5, 0);
    blw_verlet_destroy(verlet);
}

TEST(a_write_blends_the_last_step_and_fills_only_its_range) {
    blw_verlet* verlet = fixture_create(NULL, (blw_verlet_settings){blw_seconds(1), {0, 0, 4}, 1, 1});
    fixture_sheet(verlet, slack_sheet);
    fixture_step(verlet, 1);
    blw_vec3 positions[9] = {{0}};
    const blw_verlet_output output = {.positions = positions};
    assert_ok(blw_verlet_write(verlet, &output, 0.75f, 5, 3, &error), error);
    assert_vector(positions[4], 0, 0, 0, 0);
    assert_vector(positions[5], 2, 1, 3, 0);
    assert_vector(positions[7], 1, 2, 3, 0);
    assert_vector(positions[8], 0, 0, 0, 0);
    blw_verlet_destroy(verlet);
}

TEST(debug_geometry_has_links_whiskers_and_dots) {
    blw_verlet* verlet = fixture_unit();
    fixture_pin(verlet, origin);
    fixture_link(verlet, 0, fixture_particle(verlet, (blw_vec3){3, 0, 0}, 1), 2, 1);
    assert_ok(blw_verlet_set_velocity(verlet, 1, (blw_vec3){0, 8, 0}, &error), error);
    blw_debug_shape shapes[4];
    size_t count = 0;
    assert_ok(blw_verlet_debug(verlet, &(blw_debug_desc){shapes, 4, 0.25f}, &count, &error), error);
    const blw_debug_shape expected[] = {{{0, 0, 0}, {3, 0, 0}, 0.5f, BLW_DEBUG_LINK},
                                        {{3, 0, 0}, {3, 2, 0}, 0, BLW_DEBUG_WHISKER},
                                        {{0, 0, 0}, {0, 0, 0}, 0, BLW_DEBUG_PIN},
                                        {{3, 0, 0}, {3, 0, 0}, 0, BLW_DEBUG_PARTICLE}};
    assert_int_equal(count, 4);
    assert_memory_equal(shapes, expected, sizeof expected);

    assert_ok(blw_verlet_debug(verlet, &(blw_debug_desc){shapes, 1, 0}, &count, &error), error);
    assert_int_equal(count, 3);
    assert_int_equal(shapes[1].kind, BLW_DEBUG_WHISKER);
    assert_ok(blw_verlet_debug(verlet, &(blw_debug_desc){.whisker_seconds = 1}, &count, &error), error);
    assert_int_equal(count, 4);
    blw_verlet_destroy(verlet);
}

TEST(bad_settings_are_named) {
    const struct {
        blw_verlet_settings settings;
        const char* words;
    } cases[] = {{{0, origin, 1, 1}, "step"},         {{-1, origin, 1, 1}, "step"},
                 {{INT64_MAX, origin, 1, 1}, "step"}, {{1, {0, NAN, 0}, 1, 1}, "gravity"},
                 {{1, origin, 1.5f, 1}, "damping"},   {{1, origin, NAN, 1}, "damping"},
                 {{1, origin, 1, 0}, "iterations"},   {{1, origin, 1, 65537}, "iterations"}};
    blw_verlet* verlet = fixture_unit();
    const uint64_t before = blw_verlet_hash(verlet);
    blw_verlet* made = verlet;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(blw_verlet_set_settings(verlet, &cases[i].settings, &error), cases[i].words);
        assert_refused(blw_verlet_create(NULL, &(blw_verlet_desc){.settings = cases[i].settings}, &made, &error),
                       cases[i].words);
        assert_null(made);
    }
    assert_int_equal(blw_verlet_hash(verlet), before);
    blw_verlet_desc desc = blw_verlet_defaults();
    desc.particle_capacity = UINT32_MAX;
    assert_fails(blw_verlet_create(NULL, &desc, &made, &error), error, BLW_ERROR_LIMIT, "limit");
    desc.force_state_size = SIZE_MAX;
    assert_refused(blw_verlet_create(NULL, &desc, &made, &error), "force_state_size");
    blw_verlet_destroy(verlet);
}

static void refuse_bad_sheets(blw_verlet* verlet) {
    const struct {
        blw_verlet_sheet_desc desc;
        const char* words;
    } cases[] = {{{1, 2, .spacing = 1, .mass = 1}, "columns"},
                 {{2, 1, .spacing = 1, .mass = 1}, "rows"},
                 {{2, 2, .spacing = 0, .mass = 1}, "spacing"},
                 {{2, 2, .spacing = INFINITY, .mass = 1}, "spacing"},
                 {{9, 2, .spacing = 1e15f, .mass = 1}, "far corner"},
                 {{2, 2, {NAN, 0, 0}, .spacing = 1, .mass = 1}, "origin"},
                 {{2, 2, .spacing = 1, .mass = 0}, "mass"},
                 {{2, 2, .spacing = 1, .mass = 1, .stiffness = -1}, "stiffness"},
                 {{2, 2, .spacing = 1, .mass = 1, .curvature = NAN}, "curvature"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(blw_verlet_add_sheet(verlet, &cases[i].desc, NULL, &error), cases[i].words);
    }
    const blw_verlet_sheet_desc vast = {65536, 65536, .spacing = 1, .mass = 1};
    assert_fails(blw_verlet_add_sheet(verlet, &vast, NULL, &error), error, BLW_ERROR_LIMIT, "limit");
}

TEST(bad_input_is_named_and_changes_nothing) {
    blw_verlet* verlet = fixture_unit();
    fixture_sheet(verlet, slack_sheet);
    const uint64_t before = blw_verlet_hash(verlet);
    const blw_vec3 wild = {0, 0, NAN};
    refuse_bad_sheets(verlet);
    assert_refused(blw_verlet_add_particle(verlet, &(blw_verlet_particle_desc){.mass = -1}, NULL, &error), "mass");
    assert_refused(
        blw_verlet_add_particle(verlet, &(blw_verlet_particle_desc){.position = wild, .mass = 1}, NULL, &error),
        "position");
    assert_refused(
        blw_verlet_add_particle(verlet, &(blw_verlet_particle_desc){.velocity = wild, .mass = 1}, NULL, &error),
        "velocity");
    assert_refused(blw_verlet_link(verlet, &(blw_verlet_spring_desc){.owner = 9}, &error), "owner is 9");
    assert_refused(blw_verlet_link(verlet, &(blw_verlet_spring_desc){.neighbour = 9}, &error), "neighbour is 9");
    assert_refused(blw_verlet_link(verlet, &(blw_verlet_spring_desc){0}, &error), "both");
    assert_refused(blw_verlet_link(verlet, &(blw_verlet_spring_desc){0, 8, .rest_length = -1}, &error), "rest_length");
    assert_refused(blw_verlet_link(verlet, &(blw_verlet_spring_desc){0, 8, .stiffness = NAN}, &error), "stiffness");
    assert_refused(blw_verlet_unlink(verlet, 0, BLW_NONE, &error), "b is");
    assert_refused(blw_verlet_pin(verlet, 9, &error), "particle is 9");
    assert_refused(blw_verlet_unpin(verlet, 9, &error), "particle is 9");
    assert_refused(blw_verlet_teleport(verlet, 0, wild, &error), "position");
    assert_refused(blw_verlet_set_velocity(verlet, 0, wild, &error), "velocity");
    assert_refused(blw_verlet_push(verlet, 0, (blw_vec3){2e15f, 0, 0}, &error), "force");
    assert_refused(blw_verlet_write(verlet, &(blw_verlet_output){0}, 1, 1, SIZE_MAX, &error), "count");
    assert_refused(blw_verlet_write(verlet, &(blw_verlet_output){0}, 1, 0, 1, &error), "positions");
    assert_refused(blw_verlet_write(verlet, &(blw_verlet_output){0}, NAN, 0, 0, &error), "alpha");
    size_t count = 0;
    assert_refused(blw_verlet_debug(verlet, &(blw_debug_desc){.capacity = 1}, &count, &error), "shapes");
    assert_refused(blw_verlet_debug(verlet, &(blw_debug_desc){.whisker_seconds = -1}, &count, &error), "whisker");
    assert_refused(blw_verlet_debug(verlet, &(blw_debug_desc){0}, NULL, &error), "count");
    assert_refused(blw_verlet_debug(verlet, NULL, &count, &error), "NULL");
    assert_refused(blw_verlet_write(verlet, NULL, 1, 0, 0, &error), "NULL");
    assert_refused(blw_verlet_link(verlet, NULL, &error), "NULL");
    assert_refused(blw_verlet_add_sheet(verlet, NULL, NULL, &error), "NULL");
    assert_refused(blw_verlet_add_particle(verlet, NULL, NULL, &error), "NULL");
    assert_refused(blw_verlet_set_settings(verlet, NULL, &error), "NULL");
    assert_refused(blw_verlet_step(NULL, &error), "NULL");
    assert_int_equal(blw_verlet_hash(verlet), before);
    blw_verlet_destroy(verlet);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_system_is_empty_and_steps),
        cmocka_unit_test(growing_keeps_positions_velocities_springs_and_forces),
        cmocka_unit_test(a_step_follows_the_verlet_formula),
        cmocka_unit_test(a_pin_has_no_velocity_and_gets_its_mass_back),
        cmocka_unit_test(changing_the_step_keeps_velocities),
        cmocka_unit_test(a_slot_pulls_only_its_owner),
        cmocka_unit_test(coincident_ends_and_a_spring_at_rest_give_no_force),
        cmocka_unit_test(a_fifth_spring_is_refused_at_either_end_until_one_is_cut),
        cmocka_unit_test(iterations_multiply_the_stiffness_and_not_the_curvature),
        cmocka_unit_test(a_sheet_is_appended_to_whatever_is_there),
        cmocka_unit_test(curvature_pulls_the_interior_without_reaction_until_it_is_torn),
        cmocka_unit_test(peak_strain_is_of_the_worst_spring_either_way),
        cmocka_unit_test(a_write_blends_the_last_step_and_fills_only_its_range),
        cmocka_unit_test(debug_geometry_has_links_whiskers_and_dots),
        cmocka_unit_test(bad_settings_are_named),
        cmocka_unit_test(bad_input_is_named_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
