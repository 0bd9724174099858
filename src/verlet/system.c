/* Making a system, and its settings. */
#include "verlet/system.h"

enum {
    MAX_ITERATIONS = 65536,
    MAX_FORCE_STATE_SIZE = 65536
};

_Static_assert(BLW_VERLET_SLOTS == BLWI_VERLET_SLOTS && BLW_VERLET_BLOCK == BLWI_STORED_LANES,
               "the header states the kernels' sizes");

blw_result blwi_verlet_read_settings(const blw_verlet_settings* given, blw_verlet_settings* accepted,
                                     blw_error* error) {
    BLWI_REQUIRE(given != NULL, error, "settings is NULL");
    BLWI_REQUIRE(given->step > 0 && given->step <= BLW_TICKS_PER_SECOND, error,
                 "step is %g s, and must be above 0 and at most a second; start from blw_verlet_defaults()",
                 blw_to_seconds(given->step));
    BLWI_TRY(blwi_verlet_check_vector(given->gravity, "gravity", error));
    const float damping = blwi_verlet_flush(given->damping);
    BLWI_REQUIRE(damping >= 0 && damping <= 1, error, "damping is %g, and must be from 0 to 1", damping);
    BLWI_REQUIRE(given->iterations >= 1 && given->iterations <= MAX_ITERATIONS, error,
                 "iterations is %lu, and must be from 1 to %d; start from blw_verlet_defaults()",
                 (unsigned long)given->iterations, MAX_ITERATIONS);
    *accepted =
        (blw_verlet_settings){given->step, blwi_verlet_flush_vector(given->gravity), damping, given->iterations};
    return BLW_OK;
}

blw_verlet_desc blw_verlet_defaults(void) {
    return (blw_verlet_desc){.settings = {.step = BLW_TICKS_PER_SECOND / 60, .damping = 0.99f, .iterations = 1},
                             .force_state_size = 256};
}

static blw_result reserve(blw_verlet* verlet, const blw_verlet_desc* desc, blw_error* error) {
    BLWI_TRY(blwi_verlet_reserve_particles(verlet, desc->particle_capacity > 0 ? desc->particle_capacity : 1, error));
    if (!blwi_verlet_reserve_forces(verlet, desc->force_capacity)) {
        return BLWI_FAIL_MEMORY(error, "force_capacity");
    }
    if (!blwi_verlet_reserve_grabs(verlet, desc->grab_capacity)) {
        return BLWI_FAIL_MEMORY(error, "grab_capacity");
    }
    return BLW_OK;
}

blw_result blw_verlet_create(const blw_context* context, const blw_verlet_desc* desc, blw_verlet** verlet,
                             blw_error* error) {
    BLWI_REQUIRE(verlet != NULL, error, "verlet is NULL");
    *verlet = NULL;
    const blw_verlet_desc given = desc != NULL ? *desc : blw_verlet_defaults();
    /* Forces and grabs are summed in the order of their slots. */
    blw_verlet empty = {.force_pool.keeps_free_list = true,
                        .force_state_size = given.force_state_size,
                        .first_bulk_force = BLW_NONE,
                        .grab_pool.keeps_free_list = true};
    BLWI_TRY(blwi_context_resolve(context, &empty.context, error));
    BLWI_TRY(blwi_verlet_read_settings(&given.settings, &empty.settings, error));
    BLWI_REQUIRE(given.force_state_size <= MAX_FORCE_STATE_SIZE, error,
                 "force_state_size is %zu, and must be at most %d", given.force_state_size, MAX_FORCE_STATE_SIZE);
    empty.kernels = blwi_verlet_kernels_for(blwi_context_tier(&empty.context));

    blw_verlet* made = blwi_allocate(&empty.context, 1, sizeof *made);
    if (made == NULL) {
        return BLWI_FAIL_MEMORY(error, "a spring system");
    }
    *made = empty;
    const blw_result result = reserve(made, &given, error);
    if (result != BLW_OK) {
        blw_verlet_destroy(made);
        return result;
    }
    *verlet = made;
    return BLW_OK;
}

void blw_verlet_destroy(blw_verlet* verlet) {
    if (verlet == NULL) {
        return;
    }
    const blw_context* context = &verlet->context;
    blwi_release(context, verlet->particle_memory);
    blwi_pool_free(context, &verlet->force_pool);
    BLWI_ARRAY_FREE(context, &verlet->forces);
    BLWI_ARRAY_FREE(context, &verlet->force_states);
    blwi_index_free(context, &verlet->force_index);
    blwi_pool_free(context, &verlet->grab_pool);
    BLWI_ARRAY_FREE(context, &verlet->controllers);
    blwi_release(context, verlet);
}

blw_verlet_settings blw_verlet_get_settings(const blw_verlet* verlet) {
    return verlet->settings;
}

blw_result blw_verlet_set_settings(blw_verlet* verlet, const blw_verlet_settings* settings, blw_error* error) {
    BLWI_TRY(blwi_verlet_check_idle(verlet, error));
    const blw_time old_step = verlet->settings.step;
    BLWI_TRY(blwi_verlet_read_settings(settings, &verlet->settings, error));
    if (verlet->settings.step != old_step) {
        blwi_verlet_rescale_velocities(verlet, (float)((double)verlet->settings.step / (double)old_step));
    }
    return BLW_OK;
}
