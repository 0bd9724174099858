#include "verlet/fixture.h"

blw_error error;

blw_verlet* fixture_create(const blw_context* context, blw_verlet_settings settings) {
    blw_verlet_desc desc = blw_verlet_defaults();
    desc.settings = settings;
    blw_verlet* verlet = NULL;
    assert_ok(blw_verlet_create(context, &desc, &verlet, &error), error);
    return verlet;
}

blw_verlet* fixture_unit(void) {
    return fixture_create(NULL, (blw_verlet_settings){.step = blw_seconds(1), .damping = 1, .iterations = 1});
}

static bool every_fourth_on_top(uint32_t column, uint32_t row, void* user) {
    (void)user;
    return row == 0 && column % 4 == 0;
}

blw_verlet* fixture_scene(const blw_context* context, float stiffness, uint32_t iterations) {
    blw_verlet* verlet =
        fixture_create(context, (blw_verlet_settings){blw_frames(1, 60), {0, 2, 0}, 0.99f, iterations});
    fixture_sheet(verlet,
                  (blw_verlet_sheet_desc){20, 10, {0, 0, 0}, 0.5f, 1, stiffness, 100, every_fourth_on_top, NULL});
    return verlet;
}

uint32_t fixture_particle(blw_verlet* verlet, blw_vec3 position, float mass) {
    uint32_t particle = BLW_NONE;
    const blw_verlet_particle_desc desc = {.position = position, .mass = mass};
    assert_ok(blw_verlet_add_particle(verlet, &desc, &particle, &error), error);
    return particle;
}

uint32_t fixture_pin(blw_verlet* verlet, blw_vec3 position) {
    const uint32_t particle = fixture_particle(verlet, position, 1);
    assert_ok(blw_verlet_pin(verlet, particle, &error), error);
    return particle;
}

void fixture_link(blw_verlet* verlet, uint32_t a, uint32_t b, float rest_length, float stiffness) {
    const blw_verlet_spring_desc desc = {
        .owner = a, .neighbour = b, .rest_length = rest_length, .stiffness = stiffness};
    assert_ok(blw_verlet_link(verlet, &desc, &error), error);
}

blw_verlet_sheet fixture_sheet(blw_verlet* verlet, blw_verlet_sheet_desc desc) {
    blw_verlet_sheet sheet = {0};
    assert_ok(blw_verlet_add_sheet(verlet, &desc, &sheet, &error), error);
    return sheet;
}

blw_verlet_grab fixture_grab(blw_verlet* verlet, uint32_t particle, const blw_verlet_gains* gains, blw_vec3 target) {
    blw_verlet_grab grab = {0};
    assert_ok(blw_verlet_grab_particle(verlet, particle, gains, &grab, &error), error);
    assert_ok(blw_verlet_move_grab(verlet, grab, target, &error), error);
    return grab;
}

void fixture_step(blw_verlet* verlet, int steps) {
    for (int i = 0; i < steps; i++) {
        assert_ok(blw_verlet_step(verlet, &error), error);
    }
}

blw_vec3 fixture_at(const blw_verlet* verlet, uint32_t particle) {
    return blw_verlet_get_particle(verlet, particle).position;
}

blw_vec3 fixture_random_vector(random_source* random, float size) {
    blw_vec3 vector;
    vector.x = random_float(random, -size, size);
    vector.y = random_float(random, -size, size);
    vector.z = random_float(random, -size, size);
    return vector;
}

static bool push_for_a_while(void* state, const blw_verlet_force_input* input, blw_vec3* force) {
    (void)input;
    fixture_push* push = state;
    *force = push->force;
    return push->calls_left-- > 0;
}

void fixture_set_push(blw_verlet* verlet, uint32_t particle, const char* name, fixture_push push) {
    const blw_verlet_force_desc desc = {.name = name,
                                        .function = push_for_a_while,
                                        .particle = particle,
                                        .state = &push,
                                        .state_size = sizeof push,
                                        .hashed_size = sizeof push};
    assert_ok(blw_verlet_set_force(verlet, &desc, &error), error);
}
