/* Brings a cloth to rest that the solver alone keeps moving.
 *
 * One pass over the links does a little work on a cloth that is under great strain, as a large flag is at few substeps,
 * and so does rounding at very many. Damping then leaves a tremor that never ends. But a damped cloth that is left
 * alone can only lose energy, so one that has stopped losing it has no true motion left. Its time is then slowed to a
 * stop, until any of its inputs changes. */
#include "cloth/step.h"

#include <string.h>

/* A window is this many seconds over the damping. A true swing loses 86% of its energy in one. */
#define WINDOW_DAMPINGS 2.0f
#define SHORTEST_WINDOW 1.0f
#define STEADY_ENERGY 3.0f  /* The factor within which the kinetic energy has not changed. */
#define AT_REST 5e-9f       /* Joules a kilogram: a tenth of a millimetre a second. */
#define TREMOR_HEIGHT 5e-5f /* A centre of mass that has sunk by less has not sunk. */
#define PINCHED_TREMOR_HEIGHT 2e-3f
#define PINCHED_DEPTH 0.01f
#define STOPPING_SECONDS 1.0f

enum {
    LEAST_WINDOWS = 4
};

static bool is_left_alone(const blwi_cloth_instance_step* move) {
    const blwi_cloth_transform* old = &move->instance->now;
    const blw_vec3 none = {0, 0, 0};
    return !move->is_disturbed && move->arrival == BLWI_CLOTH_MOVES && blwi_snap(move->step->settings.damping) > 0 &&
           !points_differ(move->wind, none) && !points_differ(move->instance->velocity, none) &&
           !points_differ(move->transform.position, old->position) &&
           blwi_quat_equal(move->transform.rotation, old->rotation) && move->transform.scale == old->scale;
}

static uint64_t hash_lanes(const blwi_cloth_instance_step* move, uint64_t hash, const void* cells, size_t bytes) {
    float values[2 * BLWI_CLOTH_CELL];
    size_t count = 0;
    BLWI_ASSERT(bytes <= sizeof values);
    for (size_t at = move->own.lane; at < bytes / sizeof(float); at += BLWI_CLOTH_LANES / move->own.width) {
        memcpy(&values[count++], (const float*)cells + at, sizeof *values);
    }
    return blw_hash(hash, values, count * sizeof *values);
}

/* Of the inputs that are not compared in every step. */
static uint32_t hash_inputs(const blwi_cloth_instance_step* move) {
    const blwi_cloth_step* step = move->step;
    const blwi_cloth_model* model = &step->batch->shape->model;
    const uint32_t choices[] = {step->settings.collide_edges, step->forces.has_air, move->instance->grabbed};
    uint64_t hash = blw_hash(0, &step->settings, offsetof(blw_cloth_settings, collide_edges));
    hash = blw_hash(blw_hash(hash, choices, sizeof choices), &step->forces.self_distance, sizeof(float));
    for (size_t i = 0; i < step->desc.collider_count; i++) {
        const size_t first = offsetof(blwi_cloth_collider, radius);
        hash = hash_lanes(move, hash, (const char*)&move->block->colliders[i] + first,
                          sizeof(blwi_cloth_collider) - first);
    }
    for (size_t cell = 0; model->limits != NULL && cell < model->cell_count; cell++) {
        const size_t first = offsetof(blwi_cloth_animated, position.to);
        hash = hash_lanes(move, hash, (const char*)&move->block->animated[cell] + first,
                          sizeof(blwi_cloth_animated) - first);
    }
    return (uint32_t)hash;
}

static void measure_energy(const blwi_cloth_instance_step* move, blwi_cloth_calm* calm) {
    const blw_cloth_shape* shape = move->step->batch->shape;
    double mass = 0;
    double kinetic = 0;
    double potential = 0;
    for (size_t p = 0; p < shape->info.particle_count; p++) {
        const float inverse_mass = blwi_cloth_inverse_mass(shape, p);
        if (inverse_mass > 0) {
            const blw_vec3 now = point_load(blwi_cloth_particle_in(move, move->block->position, p));
            const double moved =
                blwi_vec3_distance(now, point_load(blwi_cloth_particle_in(move, move->block->previous, p)));
            mass += 1.0 / inverse_mass;
            kinetic += moved * moved / 2 / inverse_mass;
            potential -= (double)blwi_vec3_dot(now, move->step->settings.gravity) / inverse_mass;
        }
    }
    const double scale = move->transform.scale;
    const double rate = scale / move->instance->pace.substep;
    calm->kinetic = mass > 0 ? blwi_flush_below((float)fmin(kinetic * rate * rate / mass, 1e30), BLWI_LEAST_VALUE) : 0;
    calm->potential = mass > 0 ? blwi_snap((float)(potential * scale / mass)) : 0;
}

/* Whether a backstop's animated position is in a plane, as under a wearer who lies on the floor. The kernel lifted the
 * start of its path out in the last step. Such a cloth has no room to swing, and no shape that meets every constraint.
 */
static bool is_pinched(const blwi_cloth_instance_step* move) {
    const blw_cloth_shape* shape = move->step->batch->shape;
    for (size_t p = 0; shape->has_backstops && p < shape->info.particle_count; p++) {
        const blwi_cloth_path* path = &move->block->animated[shape->particles[p].address / BLWI_CLOTH_CELL].position;
        const size_t lane = blwi_cloth_lane_of(move, p);
        if (blwi_vec3_distance(point_load(path->from + lane), point_load(path->to + lane)) > PINCHED_DEPTH) {
            return true;
        }
    }
    return false;
}

static void end_window(const blwi_cloth_instance_step* move, blwi_cloth_calm* calm, bool pinched) {
    const blwi_cloth_calm old = *calm;
    calm->seconds = 0;
    calm->inputs = hash_inputs(move);
    calm->windows = old.windows == 0 || calm->inputs == old.inputs ? old.windows + (old.windows < LEAST_WINDOWS) : 1;
    measure_energy(move, calm);
    const bool is_steady = calm->kinetic * STEADY_ENERGY > old.kinetic && calm->kinetic < old.kinetic * STEADY_ENERGY;
    const float tremor = fabsf(calm->potential) * 0x1p-22f + (pinched ? PINCHED_TREMOR_HEIGHT : TREMOR_HEIGHT) *
                                                                 blwi_vec3_length(move->step->settings.gravity);
    const bool goes_nowhere = fabsf(calm->potential - old.potential) < calm->kinetic + old.kinetic + tremor;
    if (calm->windows == LEAST_WINDOWS && (is_steady || pinched) && goes_nowhere && calm->kinetic > AT_REST) {
        calm->stopped = 0x1p-20f;
    }
}

float blwi_cloth_watch_calm(const blwi_cloth_instance_step* move) {
    blwi_cloth_calm* calm = &move->instance->calm;
    const float seconds = move->step->seconds;
    if (!is_left_alone(move) || (calm->stopped > 0 && hash_inputs(move) != calm->inputs)) {
        *calm = (blwi_cloth_calm){0};
    } else if (calm->stopped == 0) {
        const float before = calm->seconds;
        calm->seconds += seconds;
        const bool is_over =
            calm->seconds >= SHORTEST_WINDOW && calm->seconds * move->step->settings.damping >= WINDOW_DAMPINGS;
        const bool may_be_over = is_over || (before < SHORTEST_WINDOW && calm->seconds >= SHORTEST_WINDOW);
        const bool pinched = may_be_over && is_pinched(move);
        if (is_over || pinched) {
            end_window(move, calm, pinched);
        }
    } else if (calm->stopped < 1) {
        calm->stopped = fminf(calm->stopped + seconds / STOPPING_SECONDS, 1);
        if (calm->stopped == 1) {
            blwi_cloth_copy_cells(move->step->batch, move->slot, move->block->previous, move->block->position);
            blwi_cloth_copy_cells(move->step->batch, move->slot, move->block->start, move->block->position);
        }
    }
    return 1 - calm->stopped;
}
