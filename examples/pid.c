/* A PID controller as a generator: errors go in, and forces come out. It is stepped by hand against a simple plant, and
 * then a second one from the same recipe holds a Verlet particle up against gravity. */
#include <billow/recipe.h>
#include <billow/verlet_forces.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const float DT = 1.0f / 60;
static const float HOVER_HEIGHT = 2.0f;

typedef struct controller {
    float kp, ki, kd;
    float integral;
    float previous_error;
    float force;
} controller;

static blw_yield pid(blw_turn* turn, void* state) {
    controller* my = state;
    const float* error = turn->input;
    BLW_BEGIN(turn);
    for (;;) {
        BLW_GIVE(turn, float, my->force);
        my->integral += *error * DT;
        my->force = my->kp * *error + my->ki * my->integral + my->kd * (*error - my->previous_error) / DT;
        my->previous_error = *error;
    }
    BLW_END(turn);
}

/* Says whether each target was reached. */
static bool steer_by_hand(blw_generator* steering) {
    const float targets[] = {1.0f, 0.35f, 1.0f};
    float x = 0;
    float velocity = 0;
    bool reached = true;
    for (int leg = 0; leg < 3; leg++) {
        for (int step = 0; step < 140; step++) {
            const float error = targets[leg] - x;
            float force = 0;
            blw_generator_next(steering, &error, &force, NULL);
            velocity = 0.94f * (velocity + force * DT);
            x += velocity * DT;
        }
        printf("target %.2f  x %.6f\n", (double)targets[leg], (double)x);
        reached = reached && fabsf(x - targets[leg]) < 0.02f;
    }
    return reached;
}

/* The force lasts for as long as the generator yields. */
static bool lift(void* state, const blw_verlet_force_input* input, blw_vec3* force) {
    (void)state;
    const float error = HOVER_HEIGHT - input->particle.position.y;
    return blw_generator_next(input->user, &error, &force->y, NULL) == BLW_GENERATOR_VALUE;
}

static blw_result hover(blw_generator* steering, float* height, blw_error* error) {
    blw_verlet_desc desc = blw_verlet_defaults();
    desc.settings.gravity.y = -9.81f;
    blw_verlet_force_desc rotor = {.name = "rotor", .function = lift, .user = steering};
    blw_verlet* verlet = NULL;
    bool ok =
        blw_verlet_create(NULL, &desc, &verlet, error) == BLW_OK &&
        blw_verlet_add_particle(verlet, &(blw_verlet_particle_desc){.mass = 1}, &rotor.particle, error) == BLW_OK &&
        blw_verlet_set_force(verlet, &rotor, error) == BLW_OK;
    for (int step = 1; ok && step <= 1800; step++) {
        ok = blw_verlet_step(verlet, error) == BLW_OK;
        *height = blw_verlet_get_particle(verlet, rotor.particle).position.y;
        if (step % 300 == 0) {
            printf("%2d s  height %.4f\n", step / 60, (double)*height);
        }
    }
    blw_verlet_destroy(verlet);
    return ok ? BLW_OK : error->code;
}

int main(void) {
    const controller gains = {.kp = 40, .ki = 6, .kd = 12};
    const blw_recipe_body_desc desc = {
        .body = pid, .input = BLW_TYPE(float), .output = BLW_TYPE(float), .state = &gains, .state_size = sizeof gains};
    blw_recipe_builder* b = blw_recipe_builder_create(NULL);
    const blw_recipe recipe = blw_recipe_body(b, &desc);

    blw_error error;
    blw_generator* cart = NULL;
    blw_generator* drone = NULL;
    float height = 0;
    const bool ran = blw_generator_create(b, recipe, &cart, &error) == BLW_OK &&
                     blw_generator_create(b, recipe, &drone, &error) == BLW_OK &&
                     blw_generator_start(cart, NULL, &error) == BLW_GENERATOR_VALUE &&
                     blw_generator_start(drone, NULL, &error) == BLW_GENERATOR_VALUE &&
                     hover(drone, &height, &error) == BLW_OK;
    if (!ran) {
        fprintf(stderr, "%s\n", error.message);
    }
    const bool ok = ran && fabsf(height - HOVER_HEIGHT) < 0.01f && steer_by_hand(cart);
    blw_generator_destroy(drone);
    blw_generator_destroy(cart);
    blw_recipe_builder_destroy(b);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
