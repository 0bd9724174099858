/* What is read from a system: positions, strain and debug geometry. */
#include "core/debug.h"
#include "core/stride.h"
#include "verlet/system.h"

static blw_result check_readable(const blw_verlet* verlet, blw_error* error) {
    BLWI_REQUIRE(verlet != NULL, error, "verlet is NULL");
    return verlet->phase == BLWI_VERLET_STEP_OPEN ? blwi_verlet_check_idle(verlet, error) : BLW_OK;
}

blw_result blw_verlet_write(const blw_verlet* verlet, const blw_verlet_output* output, float alpha, size_t first,
                            size_t count, blw_error* error) {
    BLWI_TRY(check_readable(verlet, error));
    BLWI_REQUIRE(output != NULL, error, "output is NULL");
    BLWI_TRY(blwi_verlet_check_range(verlet, first, count, error));
    BLWI_REQUIRE(alpha >= 0 && alpha <= 1, error, "alpha is %g, and must be from 0 to 1", alpha);
    const blwi_strided positions = {.name = "positions",
                                    .data = output->positions,
                                    .stride = output->positions_stride,
                                    .size = sizeof(blw_vec3),
                                    .alignment = _Alignof(blw_vec3),
                                    .is_output = true};
    BLWI_TRY(blwi_strided_check(positions, first, count, error));
    if (count > 0) {
        const blwi_verlet_write_args args = {
            .first_element = blwi_strided_at(positions.data, positions.stride, positions.size, first),
            .stride = blwi_stride_bytes(positions.stride, positions.size),
            .first = first,
            .count = count,
            .lag = 1 - alpha};
        verlet->kernels->write(&verlet->store, &args);
    }
    return BLW_OK;
}

uint32_t blw_verlet_find_non_finite(const blw_verlet* verlet) {
    const size_t found = verlet->kernels->find_non_finite(&verlet->store, verlet->count);
    return found < verlet->count ? (uint32_t)found : BLW_NONE;
}

float blw_verlet_peak_strain(const blw_verlet* verlet) {
    return verlet->kernels->peak_strain(&verlet->store, blwi_verlet_blocks_for(verlet->count));
}

static void list_links(const blw_verlet* verlet, uint32_t owner, blwi_debug* debug) {
    for (int slot = 0; slot < BLW_VERLET_SLOTS; slot++) {
        if (blwi_verlet_slot_is_link(verlet, owner, slot)) {
            const blwi_verlet_spring spring = blwi_verlet_get_slot(verlet, owner, slot);
            blwi_debug_link(debug, blwi_verlet_position(verlet, owner), blwi_verlet_position(verlet, spring.neighbour),
                            spring.rest_length);
        }
    }
}

blw_result blw_verlet_debug(const blw_verlet* verlet, const blw_debug_desc* desc, size_t* count, blw_error* error) {
    BLWI_TRY(check_readable(verlet, error));
    blwi_debug debug;
    BLWI_TRY(blwi_debug_begin(&debug, desc, count, error));
    for (uint32_t i = 0; i < verlet->count; i++) {
        list_links(verlet, i, &debug);
    }
    for (uint32_t i = 0; i < verlet->count; i++) {
        const blw_verlet_particle particle = blw_verlet_get_particle(verlet, i);
        if (particle.inverse_mass > 0) {
            blwi_debug_whisker(&debug, particle.position, particle.velocity);
        }
    }
    for (uint32_t i = 0; i < verlet->count; i++) {
        blwi_debug_particle(&debug, blwi_verlet_position(verlet, i), verlet->store.inverse_mass[i] == 0);
    }
    *count = debug.count;
    return BLW_OK;
}
