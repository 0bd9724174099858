/* Shorthand for building spring systems. Every call must succeed. */
#ifndef TESTS_VERLET_FIXTURE_H
#define TESTS_VERLET_FIXTURE_H

#include "billow/verlet_forces.h"
#include "support/test.h"

#define assert_vector(got, ex, ey, ez, tolerance) \
    do {                                          \
        const blw_vec3 asserted = (got);          \
        assert_near(asserted.x, ex, tolerance);   \
        assert_near(asserted.y, ey, tolerance);   \
        assert_near(asserted.z, ez, tolerance);   \
    } while (0)

#define assert_refused(call, words) assert_fails(call, error, BLW_ERROR_ARGUMENT, words)

enum {
    SCENE_CORNER = 199
};

extern blw_error error;

blw_verlet* fixture_create(const blw_context* context, blw_verlet_settings settings);

/* A step of one second with no gravity or damping, in which a unit mass moves by its force. */
blw_verlet* fixture_unit(void);

/* The 20 x 10 sheet of the springs scene. */
blw_verlet* fixture_scene(const blw_context* context, float stiffness, uint32_t iterations);

uint32_t fixture_particle(blw_verlet* verlet, blw_vec3 position, float mass);
uint32_t fixture_pin(blw_verlet* verlet, blw_vec3 position);
void fixture_link(blw_verlet* verlet, uint32_t a, uint32_t b, float rest_length, float stiffness);
blw_verlet_sheet fixture_sheet(blw_verlet* verlet, blw_verlet_sheet_desc desc);
blw_verlet_grab fixture_grab(blw_verlet* verlet, uint32_t particle, const blw_verlet_gains* gains, blw_vec3 target);
void fixture_step(blw_verlet* verlet, int steps);
blw_vec3 fixture_at(const blw_verlet* verlet, uint32_t particle);
blw_vec3 fixture_random_vector(random_source* random, float size);

/* A force whose state is a fixture_push. */
typedef struct fixture_push {
    blw_vec3 force;
    int32_t calls_left; /* Before the one that ends it. */
} fixture_push;

void fixture_set_push(blw_verlet* verlet, uint32_t particle, const char* name, fixture_push push);

#endif
