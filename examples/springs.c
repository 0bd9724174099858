/* A lantern on a chain of springs. A gust swings it, a hand drags it aside, and then the chain is cut. */
#include <billow/verlet_forces.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    LANTERN = 5 /* The last particle. The first is the hook. */
};

static blw_error error;

static void check(blw_result result) {
    if (result != BLW_OK) {
        puts(error.message);
        exit(EXIT_FAILURE);
    }
}

/* Blows a little less in each step, and ends itself. */
static bool gust(void* state, const blw_verlet_force_input* input, blw_vec3* force) {
    float* strength = state;
    *strength -= 8 * input->step_seconds;
    force->x = *strength;
    return *strength > 0;
}

static void run_a_second(blw_verlet* verlet, const char* what) {
    for (int i = 0; i < 60; i++) {
        check(blw_verlet_step(verlet, &error));
    }
    const blw_vec3 at = blw_verlet_get_particle(verlet, LANTERN).position;
    printf("%-8s lantern at (%5.2f, %5.2f), peak strain %4.1f%%\n", what, at.x, at.y,
           100 * blw_verlet_peak_strain(verlet));
}

int main(void) {
    blw_verlet_desc desc = blw_verlet_defaults();
    desc.settings.gravity.y = -9.81f;
    blw_verlet* verlet = NULL;
    check(blw_verlet_create(NULL, &desc, &verlet, &error));

    for (uint32_t i = 0; i <= LANTERN; i++) {
        const blw_verlet_particle_desc particle = {.position.y = -0.4f * (float)i, .mass = 1, .pinned = i == 0};
        check(blw_verlet_add_particle(verlet, &particle, NULL, &error));
    }
    for (uint32_t i = 1; i <= LANTERN; i++) {
        const blw_verlet_spring_desc spring = {.owner = i, .neighbour = i - 1, .rest_length = 0.4f, .stiffness = 1500};
        check(blw_verlet_link(verlet, &spring, &error));
    }

    const float strength = 8;
    const blw_verlet_force_desc wind = {
        .name = "gust", .particle = LANTERN, .function = gust, .state = &strength, .state_size = sizeof strength};
    check(blw_verlet_set_force(verlet, &wind, &error));
    run_a_second(verlet, "blown");

    blw_verlet_grab hand;
    check(blw_verlet_grab_particle(verlet, LANTERN, NULL, &hand, &error));
    check(blw_verlet_move_grab(verlet, hand, (blw_vec3){-1.2f, -1.4f, 0}, &error));
    run_a_second(verlet, "dragged");

    check(blw_verlet_release_grab(verlet, hand, &error));
    check(blw_verlet_unlink(verlet, LANTERN, LANTERN - 1, &error));
    run_a_second(verlet, "cut");

    const bool is_sound = blw_verlet_find_non_finite(verlet) == BLW_NONE;
    blw_verlet_destroy(verlet);
    return is_sound ? EXIT_SUCCESS : EXIT_FAILURE;
}
