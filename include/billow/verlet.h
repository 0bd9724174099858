/* Verlet springs: particles, springs and forces, for free-form rigs that can be rewired while they run.
 *
 * A step sums each particle's forces (yours, the grabs', a sheet's curvature, its springs) and integrates:
 *
 *     next = position + damping * (position - previous) + (force * inverse mass + gravity) * step^2
 *
 * Springs that are too stiff for the step diverge. A sheet is stable while
 * (4 * stiffness * iterations + curvature) * step^2 / mass is under about 1.8. cloth.h is stable at any stiffness.
 *
 * A particle is an index, counted from 0 in the order added. Units are yours, with time in seconds. Every number
 * given must be finite and within +-1e15. Calls that add something may allocate; a step never does. While a step is
 * open, as in a force's function, calls that would change or save the system fail with BLW_ERROR_STATE.
 *
 * verlet_forces.h has forces and grabs. */
#ifndef BILLOW_VERLET_H
#define BILLOW_VERLET_H

#include "billow/debug.h"
#include "billow/save.h"
#include "billow/time.h"

#ifdef __cplusplus
extern "C" {
#endif

#define BLW_VERLET_SLOTS 4                 /* The springs that can pull one particle. */
#define BLW_VERLET_BLOCK 8                 /* Ranges of a step begin at multiples of this. */
#define BLW_VERLET_MAX_PARTICLES 16777216U /* In one system. */

typedef struct blw_verlet blw_verlet;

/* What can be changed between steps. */
typedef struct blw_verlet_settings {
    blw_time step;       /* Above 0 and at most a second. Default 1/60 s. */
    blw_vec3 gravity;    /* An acceleration. Default none. */
    float damping;       /* The share of its velocity that a particle keeps in a step, 0 to 1. Default 0.99. */
    uint32_t iterations; /* Multiplies every spring's stiffness, at no cost. 1 to 65,536. Default 1. */
} blw_verlet_settings;

/* Start from blw_verlet_defaults(). */
typedef struct blw_verlet_desc {
    blw_verlet_settings settings;
    size_t force_state_size; /* The most bytes of state that one force may have, up to 65,536. Default 256. */

    /* Room reserved at once, so that adding this many allocates nothing. The system grows past them. */
    uint32_t particle_capacity;
    uint32_t force_capacity;
    uint32_t grab_capacity;
} blw_verlet_desc;

BLW_API blw_verlet_desc blw_verlet_defaults(void);

/* An empty system. A NULL desc means the defaults. */
BLW_API blw_result blw_verlet_create(const blw_context* context, const blw_verlet_desc* desc, blw_verlet** verlet,
                                     blw_error* error);
BLW_API void blw_verlet_destroy(blw_verlet* verlet);

BLW_API blw_verlet_settings blw_verlet_get_settings(const blw_verlet* verlet);

/* Particles keep their velocities when the step changes. */
BLW_API blw_result blw_verlet_set_settings(blw_verlet* verlet, const blw_verlet_settings* settings, blw_error* error);

/* Particles */

typedef struct blw_verlet_particle_desc {
    blw_vec3 position;
    blw_vec3 velocity; /* Ignored for a pin. */
    float mass;        /* 1e-9 to 1e9. It has no default. A pin keeps it for when it is unpinned. */
    bool pinned;
} blw_verlet_particle_desc;

typedef struct blw_verlet_particle {
    blw_vec3 position;
    blw_vec3 previous; /* A step ago. */
    blw_vec3 velocity;
    float inverse_mass; /* 0 for a pin. */
} blw_verlet_particle;

/* `particle` receives the index, and may be NULL. */
BLW_API blw_result blw_verlet_add_particle(blw_verlet* verlet, const blw_verlet_particle_desc* desc, uint32_t* particle,
                                           blw_error* error);

BLW_API uint32_t blw_verlet_particle_count(const blw_verlet* verlet);
BLW_API blw_verlet_particle blw_verlet_get_particle(const blw_verlet* verlet, uint32_t particle);

/* A pin stays where it is, with no velocity, until it is teleported or unpinned. */
BLW_API blw_result blw_verlet_pin(blw_verlet* verlet, uint32_t particle, blw_error* error);
BLW_API blw_result blw_verlet_unpin(blw_verlet* verlet, uint32_t particle, blw_error* error);

/* Leaves the particle at rest. This is also how a pin is moved. */
BLW_API blw_result blw_verlet_teleport(blw_verlet* verlet, uint32_t particle, blw_vec3 position, blw_error* error);

/* Does nothing to a pin. */
BLW_API blw_result blw_verlet_set_velocity(blw_verlet* verlet, uint32_t particle, blw_vec3 velocity, blw_error* error);

/* Springs */

/* A spring pulls its owner towards the neighbour by stiffness * (length - rest_length), and not at all while the two
 * coincide. It takes one of the owner's slots. Unless it is one-way, it takes one of the neighbour's too, and pulls
 * both. */
typedef struct blw_verlet_spring_desc {
    uint32_t owner;
    uint32_t neighbour;
    float rest_length;    /* Not negative. */
    float stiffness;      /* Not negative. */
    bool rests_as_placed; /* Takes the present distance in place of rest_length. */
    bool one_way;
} blw_verlet_spring_desc;

/* BLW_ERROR_FULL if an end has no free slot. */
BLW_API blw_result blw_verlet_link(blw_verlet* verlet, const blw_verlet_spring_desc* desc, blw_error* error);

/* Cuts every spring between two particles, and ends the curvature force on both, so that a sheet tears.
 * BLW_ERROR_NOT_FOUND if there is none. */
BLW_API blw_result blw_verlet_unlink(blw_verlet* verlet, uint32_t a, uint32_t b, blw_error* error);

/* The pairs of particles that a spring joins, counted by a pass over them all. */
BLW_API size_t blw_verlet_link_count(const blw_verlet* verlet);

/* Sheets */

/* A grid at origin + (column, row, 0) * spacing, with a two-way spring between neighbours along each axis. */
typedef struct blw_verlet_sheet_desc {
    uint32_t columns; /* At least 2. */
    uint32_t rows;    /* At least 2. */
    blw_vec3 origin;
    float spacing;   /* Above 0. */
    float mass;      /* Of each particle, 1e-9 to 1e9. It has no default. */
    float stiffness; /* Not negative. */

    /* Smooths creases: each interior particle is pulled by curvature * (the mean of its four neighbours - itself),
     * with no reaction on them. Iterations do not multiply it. Not negative. */
    float curvature;

    /* Asked once for each particle, row by row, and must not change the system. NULL pins none. */
    bool (*is_pinned)(uint32_t column, uint32_t row, void* user);
    void* user;
} blw_verlet_sheet_desc;

/* A sheet's particles are consecutive, row by row. */
typedef struct blw_verlet_sheet {
    uint32_t first;
    uint32_t columns;
    uint32_t rows;
} blw_verlet_sheet;

/* Appends to whatever is there. `sheet` may be NULL. */
BLW_API blw_result blw_verlet_add_sheet(blw_verlet* verlet, const blw_verlet_sheet_desc* desc, blw_verlet_sheet* sheet,
                                        blw_error* error);

/* BLW_NONE outside the sheet. */
BLW_API uint32_t blw_verlet_sheet_particle(blw_verlet_sheet sheet, uint32_t column, uint32_t row);

/* Stepping */

BLW_API blw_result blw_verlet_step(blw_verlet* verlet, blw_error* error);

/* The same step, with the same bits, for a job system. Begin runs the forces and grabs. Disjoint ranges may then be
 * stepped at once; each begins at a multiple of BLW_VERLET_BLOCK, and ends at one or at the last particle. End steps
 * whatever no range did, and shows the new positions. Between begin and end, read nothing from the system. */
BLW_API blw_result blw_verlet_begin_step(blw_verlet* verlet, blw_error* error);
BLW_API blw_result blw_verlet_step_range(blw_verlet* verlet, size_t first, size_t count, blw_error* error);
BLW_API blw_result blw_verlet_end_step(blw_verlet* verlet, blw_error* error);

/* Output */

/* Element i belongs to particle i, whatever the range. */
typedef struct blw_verlet_output {
    blw_vec3* positions;
    size_t positions_stride;
} blw_verlet_output;

/* Writes a range as it was `alpha` of the way through the last step: from 0 to 1, as a clock reports it. */
BLW_API blw_result blw_verlet_write(const blw_verlet* verlet, const blw_verlet_output* output, float alpha,
                                    size_t first, size_t count, blw_error* error);

/* The first particle whose position is infinite or NaN, or BLW_NONE. Such a particle harms only those linked to it,
 * and a teleport or a restore mends it. */
BLW_API uint32_t blw_verlet_find_non_finite(const blw_verlet* verlet);

/* The largest |length - rest| / rest of any spring with a rest length. Infinite if such a length is not finite. */
BLW_API float blw_verlet_peak_strain(const blw_verlet* verlet);

/* `count` receives how many shapes there are, whether or not they all fit. */
BLW_API blw_result blw_verlet_debug(const blw_verlet* verlet, const blw_debug_desc* desc, size_t* count,
                                    blw_error* error);

/* Rollback. A snapshot holds everything: settings, particles, springs, forces with their state, and grabs. So a
 * restore also undoes what was added or cut since, and the size changes as the system grows. */

BLW_API size_t blw_verlet_snapshot_size(const blw_verlet* verlet);
BLW_API blw_result blw_verlet_save(const blw_verlet* verlet, void* buffer, size_t size, blw_error* error);
BLW_API blw_result blw_verlet_restore(blw_verlet* verlet, const void* buffer, size_t size, blw_error* error);
BLW_API uint64_t blw_verlet_hash(const blw_verlet* verlet);

/* Saves (save.h) */

/* A save has all that a snapshot has. An import replaces that, and grows the system as it needs to. */
BLW_API void blw_save_add_verlet(blw_save_table* table, const char* name, blw_verlet* verlet);

#ifdef __cplusplus
}
#endif

#endif
