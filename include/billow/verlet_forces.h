/* What pushes Verlet particles: one-off forces, forces with state, and grabs. The rules of verlet.h hold here. */
#ifndef BILLOW_VERLET_FORCES_H
#define BILLOW_VERLET_FORCES_H

#include "billow/verlet.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Acts in the next step only. */
BLW_API blw_result blw_verlet_push(blw_verlet* verlet, uint32_t particle, blw_vec3 force, blw_error* error);

/* Forces with state */

typedef struct blw_verlet_force_input {
    blw_verlet_particle particle;
    uint32_t index;
    float step_seconds;
    void* user;
} blw_verlet_force_input;

/* Writes one particle's force, which starts as zero. Returning false ends the force, and that call adds nothing. */
typedef bool blw_verlet_force_function(void* state, const blw_verlet_force_input* input, blw_vec3* force);

/* Every particle, as an array an axis. The pointers last for the call. */
typedef struct blw_verlet_bulk_input {
    const float* position[3];
    const float* previous[3];
    const float* inverse_mass;
    float* force[3]; /* Add to these. */
    size_t count;
    float step_seconds;
    void* user;
} blw_verlet_bulk_input;

/* Returning false ends the force. What that call added still acts. */
typedef bool blw_verlet_bulk_function(void* state, const blw_verlet_bulk_input* input);

/* Give one of the two functions. */
typedef struct blw_verlet_force_desc {
    const char* name; /* Not empty. Each particle has names of its own, and so have the bulk forces. */

    /* A force on one particle. It rests through its first step, and is first called in its second. */
    blw_verlet_force_function* function;
    uint32_t particle;

    /* A force on them all, called from its first step on, after the others. `particle` is ignored. */
    blw_verlet_bulk_function* bulk_function;

    /* Copied into the system, aligned to 16 bytes, and saved with it. It may move, so it must not point into itself. */
    const void* state;  /* NULL gives zeros. */
    size_t state_size;  /* At most the system's force_state_size. */
    size_t hashed_size; /* How much of the state's start is hashed: bytes with no pointer or padding. */

    void* user; /* Kept, and handed to the function. */
} blw_verlet_force_desc;

/* Replaces the force of that name, if there is one. */
BLW_API blw_result blw_verlet_set_force(blw_verlet* verlet, const blw_verlet_force_desc* desc, blw_error* error);

/* In these two, `particle` is BLW_NONE for a bulk force. */
BLW_API blw_result blw_verlet_remove_force(blw_verlet* verlet, uint32_t particle, const char* name, blw_error* error);
BLW_API bool blw_verlet_has_force(const blw_verlet* verlet, uint32_t particle, const char* name);

/* What a save needs to know of a force's function. Give one of the two. A force's `user` needs a name too. */
typedef struct blw_verlet_force_info {
    blw_verlet_force_function* function;
    blw_verlet_bulk_function* bulk_function;
    size_t state_size;
    uint32_t version;      /* Raise it when the state changes. An import refuses another with BLW_ERROR_UNSUPPORTED. */
    blw_store_hook* store; /* It gets the force's `user`, and in an import a zeroed state. NULL saves the bytes. */
} blw_verlet_force_info;

BLW_API void blw_save_name_verlet_force(blw_save_table* table, const char* name, const blw_verlet_force_info* info);

/* Grabs. A grab is a PID controller that pulls one particle to a target, so that a drag acts through the springs.
 * Like a force on one particle, it first acts in its second step. */

typedef struct blw_verlet_grab {
    uint64_t id;
} blw_verlet_grab;

/* For each axis, with error = target - position. The derivative is the error's, whose previous value starts at 0.
 * None is negative. The defaults suit a mass near 1: scale them with the mass. */
typedef struct blw_verlet_gains {
    float proportional;   /* Default 100. */
    float integral;       /* Default 0. */
    float derivative;     /* Default 10. */
    float integral_limit; /* On the size of the error summed over time. Default 10. */
    float force_limit;    /* Default 1000. */
} blw_verlet_gains;

BLW_API blw_verlet_gains blw_verlet_gains_defaults(void);

/* The nearest particle within the radius, pinned or not, and the lowest on a tie. BLW_NONE if there is none. A radius
 * of 0 means twice each particle's spacing: the shortest rest length above 0 among its springs. */
BLW_API uint32_t blw_verlet_find_nearest(const blw_verlet* verlet, blw_vec3 point, float radius);

/* The target starts at the particle. NULL gains mean the defaults. A particle may have any number of grabs. */
BLW_API blw_result blw_verlet_grab_particle(blw_verlet* verlet, uint32_t particle, const blw_verlet_gains* gains,
                                            blw_verlet_grab* grab, blw_error* error);

/* Grabs what blw_verlet_find_nearest finds, or fails with BLW_ERROR_NOT_FOUND. */
BLW_API blw_result blw_verlet_grab_nearest(blw_verlet* verlet, blw_vec3 point, float radius,
                                           const blw_verlet_gains* gains, blw_verlet_grab* grab, blw_error* error);

/* These two answer a stale handle with BLW_ERROR_NOT_FOUND. */
BLW_API blw_result blw_verlet_move_grab(blw_verlet* verlet, blw_verlet_grab grab, blw_vec3 target, blw_error* error);
BLW_API blw_result blw_verlet_release_grab(blw_verlet* verlet, blw_verlet_grab grab, blw_error* error);

BLW_API uint32_t blw_verlet_grabbed_particle(const blw_verlet* verlet, blw_verlet_grab grab);

#ifdef __cplusplus
}
#endif

#endif
