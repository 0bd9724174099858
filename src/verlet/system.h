/* A spring system's state, and what its files share. */
#ifndef BLWI_VERLET_SYSTEM_H
#define BLWI_VERLET_SYSTEM_H

#include "billow/verlet_forces.h"
#include "core/array.h"
#include "core/assert.h"
#include "core/dvector.h"
#include "core/error.h"
#include "core/index.h"
#include "core/pool.h"
#include "core/vector.h"
#include "simd/verlet/kernels.h"

#include <math.h>

typedef enum blwi_verlet_phase {
    BLWI_VERLET_IDLE,
    BLWI_VERLET_IN_CALLBACK,
    BLWI_VERLET_STEP_OPEN
} blwi_verlet_phase;

/* What a step does not read of a particle. */
typedef struct blwi_verlet_cold {
    float free_inverse_mass; /* What unpinning restores. */
    uint32_t first_force;    /* A slot of the force pool, or BLW_NONE. */
} blwi_verlet_cold;

typedef struct blwi_verlet_force {
    uint64_t name;     /* Hashed, so that a rollback has no text to take back. */
    uint32_t particle; /* BLW_NONE for a bulk force. */
    uint32_t next;     /* Among that particle's forces, or among the bulk ones. */
    uint32_t hashed_size;
    uint32_t has_started;

    /* The state hash stops here. */
    blw_verlet_force_function* function;
    blw_verlet_bulk_function* bulk_function;
    void* user;
    uint32_t previous; /* In that list. The first's is the last. */
    uint32_t state_size;
} blwi_verlet_force;

/* A grab's PID controller. Hashed whole, so it has no padding. */
typedef struct blwi_verlet_controller {
    blw_verlet_gains gains;
    float target[3];
    double summed_error[3];
    double previous_error[3];
    uint32_t particle;
    uint32_t has_started;
} blwi_verlet_controller;

/* No capacity ever shrinks, which is why a restore needs no memory. */
struct blw_verlet {
    blw_context context;
    const blwi_verlet_kernels* kernels;
    blwi_verlet_phase phase;
    blw_verlet_settings settings;

    uint32_t count;
    uint32_t capacity; /* Whole blocks. */
    blwi_verlet_store store;
    void* particle_memory; /* The allocation behind the store, `cold` and `is_stepped`. */
    blwi_verlet_cold* cold;
    bool* is_stepped; /* Of each block: by a range of the open step. */

    /* These arrays are indexed by their pool's slots, and their counts equal its capacity. */
    blwi_pool force_pool;
    BLWI_ARRAY(blwi_verlet_force) forces;
    BLWI_ARRAY(unsigned char) force_states;
    blwi_index force_index; /* By particle and name. It is not saved, but made again by a restore. */
    size_t force_state_size;
    uint32_t first_bulk_force;

    blwi_pool grab_pool;
    BLWI_ARRAY(blwi_verlet_controller) controllers;
};

/* checks.c. The checks name `field` in their errors. */
blw_result blwi_verlet_check_idle(const blw_verlet* verlet, blw_error* error);
blw_result blwi_verlet_check_particle(const blw_verlet* verlet, uint32_t particle, const char* field, blw_error* error);
blw_result blwi_verlet_check_range(const blw_verlet* verlet, size_t first, size_t count, blw_error* error);
blw_result blwi_verlet_check_vector(blw_vec3 vector, const char* field, blw_error* error);
blw_result blwi_verlet_check_amount(float amount, const char* field, blw_error* error);
blw_result blwi_verlet_check_mass(float mass, blw_error* error);

/* system.c. It leaves `accepted` alone if it fails. */
blw_result blwi_verlet_read_settings(const blw_verlet_settings* given, blw_verlet_settings* accepted, blw_error* error);

/* rollback.c. For undoing an import: its restore needs the force index empty, and fills it. */
blwi_snapshot_subject blwi_verlet_import_subject(const blw_verlet* verlet);

/* particles.c. An append needs reserved room and a checked desc. */
blw_result blwi_verlet_reserve_particles(blw_verlet* verlet, uint64_t extra, blw_error* error);
uint32_t blwi_verlet_append(blw_verlet* verlet, const blw_verlet_particle_desc* desc);
void blwi_verlet_clear_block(blw_verlet* verlet, uint32_t first);
void blwi_verlet_rescale_velocities(blw_verlet* verlet, float ratio);

/* springs.c */
typedef struct blwi_verlet_spring {
    uint32_t neighbour; /* The owner itself if the slot is free. */
    float rest_length;
    float stiffness;
} blwi_verlet_spring;

blwi_verlet_spring blwi_verlet_get_slot(const blw_verlet* verlet, uint32_t owner, int slot);
void blwi_verlet_set_slot(blw_verlet* verlet, uint32_t owner, int slot, blwi_verlet_spring spring);

/* True for exactly one of the slots that join a pair. */
bool blwi_verlet_slot_is_link(const blw_verlet* verlet, uint32_t owner, int slot);

/* forces.c and grabs.c. A reserve is false, with nothing lost, if memory ran out. */
bool blwi_verlet_reserve_forces(blw_verlet* verlet, uint32_t capacity);
bool blwi_verlet_reserve_grabs(blw_verlet* verlet, uint32_t capacity);
unsigned char* blwi_verlet_force_state(const blw_verlet* verlet, uint32_t slot); /* NULL if forces have none. */
void blwi_verlet_list_force(blw_verlet* verlet, uint32_t slot); /* At the end of its particle's list. */
void blwi_verlet_index_forces(blw_verlet* verlet);
void blwi_verlet_clear_force_index(blw_verlet* verlet);
void blwi_verlet_run_forces(blw_verlet* verlet);
void blwi_verlet_run_bulk_forces(blw_verlet* verlet);
void blwi_verlet_run_grabs(blw_verlet* verlet);

/* The capacity that leaves a pool a free slot. */
static inline uint32_t blwi_verlet_next_capacity(const blwi_pool* pool) {
    if (pool->live < pool->capacity) {
        return pool->capacity;
    }
    return pool->capacity < UINT32_MAX / 2 ? 2 * pool->capacity + 1 : UINT32_MAX;
}

static inline size_t blwi_verlet_blocks_for(size_t particles) {
    return (particles + BLWI_STORED_LANES - 1) / BLWI_STORED_LANES;
}

static inline float blwi_verlet_step_seconds(const blw_verlet* verlet) {
    return (float)blw_to_seconds(verlet->settings.step);
}

/* From one force's state to the next. */
static inline size_t blwi_verlet_state_stride(const blw_verlet* verlet) {
    const size_t alignment = 16;
    return (verlet->force_state_size / alignment + (verlet->force_state_size % alignment != 0)) * alignment;
}

/* For every number that a caller gives and the system stores. */
static inline float blwi_verlet_flush(float value) {
    return blwi_flush_below(value, BLWI_LEAST_VALUE);
}

static inline blw_vec3 blwi_verlet_flush_vector(blw_vec3 vector) {
    return (blw_vec3){blwi_verlet_flush(vector.x), blwi_verlet_flush(vector.y), blwi_verlet_flush(vector.z)};
}

/* CPUs differ in the NaN that they make. */
static inline float blwi_verlet_canonical_nan(float value) {
    return isnan(value) ? NAN : value;
}

static inline blw_vec3 blwi_verlet_canonical_vector(blw_vec3 vector) {
    return (blw_vec3){blwi_verlet_canonical_nan(vector.x), blwi_verlet_canonical_nan(vector.y),
                      blwi_verlet_canonical_nan(vector.z)};
}

static inline blw_vec3 blwi_verlet_load(const blw_verlet* verlet, const float* vectors, uint32_t particle) {
    BLWI_ASSERT(particle < verlet->count);
    const size_t axis_stride = verlet->store.axis_stride;
    return blwi_verlet_canonical_vector(
        (blw_vec3){vectors[particle], vectors[particle + axis_stride], vectors[particle + 2 * axis_stride]});
}

static inline blw_vec3 blwi_verlet_position(const blw_verlet* verlet, uint32_t particle) {
    return blwi_verlet_load(verlet, verlet->store.position, particle);
}

static inline void blwi_verlet_store_vector(const blw_verlet* verlet, float* vectors, uint32_t particle,
                                            blw_vec3 vector) {
    BLWI_ASSERT(particle < verlet->count);
    vectors[particle] = vector.x;
    vectors[particle + verlet->store.axis_stride] = vector.y;
    vectors[particle + 2 * verlet->store.axis_stride] = vector.z;
}

static inline void blwi_verlet_read_particle(const blw_verlet* verlet, uint32_t particle, float step_seconds,
                                             blw_verlet_particle* read) {
    BLWI_ASSERT(particle < verlet->count);
    const size_t axis_stride = verlet->store.axis_stride;
    const float* position = verlet->store.position + particle;
    const float* previous = verlet->store.previous + particle;
    const blw_vec3 now = {position[0], position[axis_stride], position[2 * axis_stride]};
    const blw_vec3 before = {previous[0], previous[axis_stride], previous[2 * axis_stride]};
    const blw_vec3 velocity = {(now.x - before.x) / step_seconds, (now.y - before.y) / step_seconds,
                               (now.z - before.z) / step_seconds};
    *read = (blw_verlet_particle){now, before, velocity, verlet->store.inverse_mass[particle]};
    /* Any NaN among the nine reaches this sum. */
    if (isnan(velocity.x + velocity.y + velocity.z)) {
        read->position = blwi_verlet_canonical_vector(now);
        read->previous = blwi_verlet_canonical_vector(before);
        read->velocity = blwi_verlet_canonical_vector(velocity);
    }
}

static inline void blwi_verlet_add_force(blw_verlet* verlet, uint32_t particle, blw_vec3 force) {
    const blw_vec3 sum = blwi_verlet_load(verlet, verlet->store.force, particle);
    const blw_vec3 added = blwi_verlet_flush_vector(force);
    blwi_verlet_store_vector(verlet, verlet->store.force, particle,
                             (blw_vec3){sum.x + added.x, sum.y + added.y, sum.z + added.z});
    verlet->store.blocks[particle / BLWI_STORED_LANES].has_forces = true;
}

static inline double blwi_verlet_distance_squared(blw_vec3 a, blw_vec3 b) {
    const blwi_dvec3 span = blwi_dvec3_add(blwi_dvec3_of(a), blwi_dvec3_of(b), -1.0);
    return blwi_dvec3_dot(span, span);
}

#endif
