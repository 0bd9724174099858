/* The solver against mechanics, and the springs scene against its reference values. */
#include "core/maths.h"
#include "scenes/scene.h"
#include "verlet/fixture.h"

#include <math.h>

#define GRAVITY 9.81

static blw_verlet* under_gravity(double rate, float damping) {
    return fixture_create(NULL, (blw_verlet_settings){blw_frames(1, rate), {0, (float)-GRAVITY, 0}, damping, 1});
}

static double size_of(blw_vec3 vector) {
    return sqrt((double)vector.x * vector.x + (double)vector.y * vector.y + (double)vector.z * vector.z);
}

static double peak_speed(const blw_verlet* verlet) {
    assert_int_equal(blw_verlet_find_non_finite(verlet), BLW_NONE);
    double peak = 0;
    for (uint32_t i = 0; i < blw_verlet_particle_count(verlet); i++) {
        peak = fmax(peak, size_of(blw_verlet_get_particle(verlet, i).velocity));
    }
    return peak;
}

/* Equal positions a step apart are a body at rest half a step ago. */
TEST(every_mass_falls_alike) {
    blw_verlet* verlet = under_gravity(60, 1);
    fixture_particle(verlet, (blw_vec3){0, 0, 0}, 0.01f);
    fixture_particle(verlet, (blw_vec3){0, 0, 0}, 100);
    fixture_step(verlet, 60);
    const double half_step = 1.0 / 120;
    assert_near(fixture_at(verlet, 0).y, -GRAVITY / 2 * (pow(1 + half_step, 2) - pow(half_step, 2)), 1e-3);
    assert_near(fixture_at(verlet, 1).y, fixture_at(verlet, 0).y, 0);
    blw_verlet_destroy(verlet);
}

/* Of particle 1's swing through x = 0, over ten swings. */
static double period_of(blw_verlet* verlet) {
    const double step = blw_to_seconds(blw_verlet_get_settings(verlet).step);
    double first = 0;
    int crossings = 0;
    for (int i = 0; i < 100000; i++) {
        fixture_step(verlet, 1);
        const blw_verlet_particle bob = blw_verlet_get_particle(verlet, 1);
        if (bob.previous.x > 0 && bob.position.x <= 0) {
            const double time = (i + (double)bob.previous.x / (bob.previous.x - bob.position.x)) * step;
            first = crossings == 0 ? time : first;
            if (crossings++ == 10) {
                return (time - first) / 10;
            }
        }
    }
    fail_test("it does not swing");
}

TEST(a_mass_on_a_spring_has_its_period) {
    blw_verlet* verlet =
        fixture_create(NULL, (blw_verlet_settings){.step = blw_frames(1, 240), .damping = 1, .iterations = 1});
    fixture_pin(verlet, (blw_vec3){-1, 0, 0});
    fixture_link(verlet, 0, fixture_particle(verlet, (blw_vec3){0.3f, 0, 0}, 2), 1, 50);
    assert_near(period_of(verlet), 2 * BLWI_PI * sqrt(2.0 / 50), 1e-3);
    blw_verlet_destroy(verlet);
}

TEST(a_pendulum_has_its_period) {
    const double angle = 0.2;
    const double stiffness = 20000;
    blw_verlet* verlet = under_gravity(240, 1);
    fixture_pin(verlet, (blw_vec3){0, 0, 0});
    const uint32_t bob = fixture_particle(verlet, (blw_vec3){(float)sin(angle), (float)-cos(angle), 0}, 1);
    fixture_link(verlet, 0, bob, (float)(1 - GRAVITY / stiffness), (float)stiffness);
    assert_near(period_of(verlet), 2 * BLWI_PI * sqrt(1 / GRAVITY) * (1 + angle * angle / 16), 1e-3);
    blw_verlet_destroy(verlet);
}

/* y = cosh x from -1 to 1, laid out as a V of the same length. */
TEST(a_rope_hangs_as_a_catenary) {
    const uint32_t links = 40;
    const double half_length = sinh(1);
    const double depth = sqrt(half_length * half_length - 1);
    blw_verlet* verlet = under_gravity(2000, 0.997f);
    for (uint32_t i = 0; i <= links; i++) {
        const double x = 2.0 * i / links - 1;
        fixture_particle(verlet, (blw_vec3){(float)x, (float)(-depth * (1 - fabs(x))), 0}, 1);
    }
    for (uint32_t i = 0; i < links; i++) {
        fixture_link(verlet, i, i + 1, (float)(2 * half_length / links), 1.5e6f);
    }
    assert_ok(blw_verlet_pin(verlet, 0, &error), error);
    assert_ok(blw_verlet_pin(verlet, links, &error), error);
    fixture_step(verlet, 10000);
    for (uint32_t i = 0; i <= links; i++) {
        const blw_vec3 at = fixture_at(verlet, i);
        assert_near(at.y, cosh((double)at.x) - cosh(1), 0.01);
    }
    blw_verlet_destroy(verlet);
}

/* Of a chain with unit masses and rest lengths, half a step ago. */
static double chain_energy(const blw_verlet* verlet, double stiffness) {
    double energy = 0;
    blw_vec3 before = {0, 0, 0};
    for (uint32_t i = 1; i < blw_verlet_particle_count(verlet); i++) {
        const blw_verlet_particle got = blw_verlet_get_particle(verlet, i);
        const blw_vec3 at = {(got.position.x + got.previous.x) / 2, (got.position.y + got.previous.y) / 2, 0};
        const double extension = size_of((blw_vec3){at.x - before.x, at.y - before.y, 0}) - 1;
        energy += pow(size_of(got.velocity), 2) / 2 + GRAVITY * at.y + stiffness * extension * extension / 2;
        before = at;
    }
    return energy;
}

TEST(an_undamped_chain_keeps_its_energy) {
    const float stiffness = 200;
    blw_verlet* verlet = under_gravity(240, 1);
    fixture_pin(verlet, (blw_vec3){0, 0, 0});
    for (uint32_t i = 1; i <= 4; i++) {
        fixture_link(verlet, i - 1, fixture_particle(verlet, (blw_vec3){(float)i, 0, 0}, 1), 1, stiffness);
    }
    const double energy_of_the_fall = GRAVITY * (1 + 2 + 3 + 4);
    double fastest = 0;
    for (int i = 0; i < 10000; i++) {
        fixture_step(verlet, 1);
        assert_near(chain_energy(verlet, stiffness), 0, energy_of_the_fall / 100);
        fastest = fmax(fastest, peak_speed(verlet));
    }
    assert_true(fastest > 5);
    blw_verlet_destroy(verlet);
}

TEST(the_scene_left_alone_has_its_counts_and_reaches_its_corner) {
    blw_verlet* verlet = fixture_scene(NULL, 60, 16);
    int pins = 0;
    for (uint32_t i = 0; i <= SCENE_CORNER; i++) {
        pins += blw_verlet_get_particle(verlet, i).inverse_mass == 0;
    }
    assert_int_equal(blw_verlet_particle_count(verlet), 200);
    assert_int_equal(pins, 5);
    assert_int_equal(blw_verlet_link_count(verlet), 370);
    fixture_step(verlet, 60);
    assert_vector(fixture_at(verlet, SCENE_CORNER), 9.43428, 5.33399, 0, 1e-3);
    blw_verlet_destroy(verlet);
}

TEST(the_dragged_scene_reaches_its_corners_and_is_the_one_that_the_demo_runs) {
    blw_verlet* verlet = fixture_scene(NULL, 60, 16);
    const scene_type* demo = scene_find("springs");
    void* scene = NULL;
    assert_ok(demo->create(NULL, 1, &scene, &error), error);
    blw_verlet_grab grab = {0};
    assert_ok(blw_verlet_grab_nearest(verlet, (blw_vec3){9.5f, 4.5f, 0}, 0, NULL, &grab, &error), error);
    for (int n = 1; n <= 60; n++) {
        fixture_step(verlet, 1);
        assert_ok(demo->step(scene, &error), error);
        const double t = n / 60.0;
        const blw_vec3 target = {(float)(9.5 + 2.2 * blwi_sin(2 * t)), (float)(4.5 + 1.8 * (1 - blwi_cos(1.3 * t))), 0};
        assert_ok(blw_verlet_move_grab(verlet, grab, target, &error), error);
        if (n == 30) {
            assert_vector(fixture_at(verlet, SCENE_CORNER), 10.35533, 4.60614, 0, 1e-3);
        }
    }
    assert_vector(fixture_at(verlet, SCENE_CORNER), 10.72494, 5.38272, 0, 1e-3);
    const uint64_t hash = blw_verlet_hash(verlet);
    assert_int_equal(demo->hash(scene), blw_hash(0, &hash, sizeof hash));
    demo->destroy(scene);
    blw_verlet_destroy(verlet);
}

TEST(the_scene_settles_at_its_own_stiffness_and_at_the_documented_limit) {
    const float stiffnesses[] = {60, (1.8f * 3600 - 100) / (4 * 16)};
    for (size_t i = 0; i < COUNT_OF(stiffnesses); i++) {
        blw_verlet* verlet = fixture_scene(NULL, stiffnesses[i], 16);
        fixture_step(verlet, 1800);
        assert_near(peak_speed(verlet), 0, 0.01);
        blw_verlet_destroy(verlet);
    }
}

TEST(the_scene_diverges_when_too_stiff_and_says_so) {
    blw_verlet* verlet = fixture_scene(NULL, 150, 16);
    fixture_step(verlet, 120);
    assert_true(blw_verlet_peak_strain(verlet) > 10);
    fixture_step(verlet, 500);
    const uint32_t lost = blw_verlet_find_non_finite(verlet);
    assert_int_not_equal(lost, BLW_NONE);
    for (uint32_t i = 0; i <= lost; i++) {
        assert_int_equal(isfinite(size_of(fixture_at(verlet, i))) != 0, i < lost);
    }
    assert_true(isinf(blw_verlet_peak_strain(verlet)));
    blw_verlet_destroy(verlet);
}

enum {
    MODEL_PARTICLES = 45,
    MODEL_SPRINGS = 120
};

typedef struct model {
    double position[MODEL_PARTICLES][3];
    double force[MODEL_PARTICLES][3];
} model;

static void model_spring(model* exact, const blw_verlet_spring_desc* spring) {
    const double* from = exact->position[spring->owner];
    const double* to = exact->position[spring->neighbour];
    const double length = hypot(hypot(to[0] - from[0], to[1] - from[1]), to[2] - from[2]);
    for (int axis = 0; axis < 3; axis++) {
        const double force = spring->stiffness * (length - spring->rest_length) * (to[axis] - from[axis]) / length;
        exact->force[spring->owner][axis] += force;
        exact->force[spring->neighbour][axis] -= spring->one_way ? 0 : force;
    }
}

TEST(a_random_web_feels_the_forces_of_hookes_law) {
    for (uint64_t seed = 0; seed < 50; seed++) {
        random_source random = {seed};
        blw_verlet* verlet = fixture_unit();
        model exact = {0};
        for (uint32_t i = 0; i < MODEL_PARTICLES; i++) {
            const blw_vec3 at = fixture_random_vector(&random, 2);
            fixture_particle(verlet, at, 1);
            memcpy(exact.position[i], (double[]){at.x, at.y, at.z}, sizeof exact.position[i]);
        }
        for (int i = 0; i < MODEL_SPRINGS; i++) {
            blw_verlet_spring_desc spring = {.owner = random_below(&random, MODEL_PARTICLES), .one_way = i % 3 == 0};
            spring.neighbour = (spring.owner + 1 + random_below(&random, 1 + (uint32_t)seed % 20)) % MODEL_PARTICLES;
            spring.rest_length = random_float(&random, 0, 3);
            spring.stiffness = random_float(&random, 0, 2);
            const blw_result result = blw_verlet_link(verlet, &spring, NULL);
            assert_true(result == BLW_OK || (result == BLW_ERROR_FULL && i >= BLW_VERLET_SLOTS));
            if (result == BLW_OK) {
                model_spring(&exact, &spring);
            }
        }
        fixture_step(verlet, 1);
        for (uint32_t i = 0; i < MODEL_PARTICLES; i++) {
            const double* force = exact.force[i];
            assert_vector(blw_verlet_get_particle(verlet, i).velocity, force[0], force[1], force[2], 1e-4);
        }
        blw_verlet_destroy(verlet);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_mass_falls_alike),
        cmocka_unit_test(a_mass_on_a_spring_has_its_period),
        cmocka_unit_test(a_pendulum_has_its_period),
        cmocka_unit_test(a_rope_hangs_as_a_catenary),
        cmocka_unit_test(an_undamped_chain_keeps_its_energy),
        cmocka_unit_test(the_scene_left_alone_has_its_counts_and_reaches_its_corner),
        cmocka_unit_test(the_dragged_scene_reaches_its_corners_and_is_the_one_that_the_demo_runs),
        cmocka_unit_test(the_scene_settles_at_its_own_stiffness_and_at_the_documented_limit),
        cmocka_unit_test(the_scene_diverges_when_too_stiff_and_says_so),
        cmocka_unit_test(a_random_web_feels_the_forces_of_hookes_law),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
