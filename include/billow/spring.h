/* Damped springs in bulk, for values that chase a target: cameras, cursors, health bars.
 *
 *     blw_spring* spring;
 *     if (blw_spring_create(NULL, &(blw_spring_desc){.frequency = 2, .damping = 0.6f}, &spring, &error) != BLW_OK) ...
 *     blw_spring_batch batch = {.now = frame_time, .count = 10000, .targets = goals, .values = x, .velocities = v,
 *                               .new_values = x, .new_velocities = v};
 *     blw_spring_evaluate(spring, &batch, &error);   (each frame)
 *
 * The motion is the closed form, so it is stable at any step, and two short steps give what one long step does, but
 * for rounding. For the very same bits, keep each spring's start (its time, value and velocity) and evaluate from that.
 * The error is under 1e-6 of the swing, and that much again for each cycle gone by.
 *
 * A blw_spring holds no state, and any number of threads may use one. A tween can be a spring too (tween.h), and
 * verlet.h has networks of springs that pull on each other. */
#ifndef BILLOW_SPRING_H
#define BILLOW_SPRING_H

#include "billow/time.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct blw_spring blw_spring;

typedef struct blw_spring_desc {
    float frequency; /* Cycles a second if there were no damping, from 0.001 to 1,000. */
    float damping;   /* The ratio, from 0.001 to 1,000. Under 1 it overshoots, and over 1 it creeps. 0 is 1. */
} blw_spring_desc;

/* No number in an array, however wild, is unsafe. Where one is NaN or beyond +-1e30, a target or a velocity counts as
 * 0, and a value as its target. Any of the three that is under 1e-18 in size counts as 0. */
typedef struct blw_spring_batch {
    /* Each spring moves for now - started, or not at all if that is negative. With no `started`, `now` is the step. */
    blw_time now;
    const blw_time* started;
    size_t started_stride;

    /* The range: elements first to first + count - 1 of every array. */
    size_t first;
    size_t count;

    size_t components; /* The floats in each target, value and velocity, up to 4. 0 is 1. */
    const float* targets;
    size_t targets_stride;
    const float* values; /* At the start. */
    size_t values_stride;
    const float* velocities; /* At the start, in units a second. NULL is at rest. */
    size_t velocities_stride;

    /* One for each element, in place of the desc's. They are clamped to its range, but a damping may be 0 for none. */
    const float* frequencies;
    size_t frequencies_stride;
    const float* dampings;
    size_t dampings_stride;

    /* Each may be its input, with the same stride. new_velocities may be NULL. */
    float* new_values;
    size_t new_values_stride;
    float* new_velocities;
    size_t new_velocities_stride;
} blw_spring_batch;

BLW_API blw_result blw_spring_create(const blw_context* context, const blw_spring_desc* desc, blw_spring** spring,
                                     blw_error* error);
BLW_API void blw_spring_destroy(blw_spring* spring);

/* Allocates nothing. */
BLW_API blw_result blw_spring_evaluate(const blw_spring* spring, const blw_spring_batch* batch, blw_error* error);

#ifdef __cplusplus
}
#endif

#endif
