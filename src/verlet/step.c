/* A step: the scalar forces, the kernel over ranges of blocks, and the swap that makes its result the present. */
#include "verlet/system.h"

#include <string.h>

static void step_blocks(const blw_verlet* verlet, size_t first_block, size_t end_block) {
    BLWI_ASSERT(verlet->phase == BLWI_VERLET_STEP_OPEN);
    BLWI_ASSERT(first_block <= end_block && end_block <= blwi_verlet_blocks_for(verlet->count));
    const blw_verlet_settings* settings = &verlet->settings;
    const double seconds = blw_to_seconds(settings->step);
    const float squared = (float)(seconds * seconds);
    const blwi_verlet_step_args args = {
        .gravity_offset = {settings->gravity.x * squared, settings->gravity.y * squared, settings->gravity.z * squared},
        .step_squared = squared,
        .damping = settings->damping,
        .iterations = (float)settings->iterations};
    verlet->kernels->step(&verlet->store, &args, first_block, end_block);
}

/* Stepping a block twice would read its new position as its previous one, so each is marked. */
static void step_unmarked_blocks(blw_verlet* verlet, size_t first_block, size_t end_block) {
    size_t run = first_block;
    while (run < end_block) {
        size_t end = run;
        while (end < end_block && !verlet->is_stepped[end]) {
            verlet->is_stepped[end++] = true;
        }
        if (end > run) {
            step_blocks(verlet, run, end);
        }
        run = end + 1;
    }
}

static void swap_positions(blw_verlet* verlet) {
    BLWI_ASSERT(verlet->phase == BLWI_VERLET_STEP_OPEN);
    float* next = verlet->store.previous;
    verlet->store.previous = verlet->store.position;
    verlet->store.position = next;
    verlet->phase = BLWI_VERLET_IDLE;
}

static blw_result check_open(const blw_verlet* verlet, blw_error* error) {
    BLWI_REQUIRE(verlet != NULL, error, "verlet is NULL");
    if (verlet->phase != BLWI_VERLET_STEP_OPEN) {
        return BLWI_FAIL(error, BLW_ERROR_STATE, "no step is open: this call comes after blw_verlet_begin_step");
    }
    return BLW_OK;
}

blw_result blw_verlet_begin_step(blw_verlet* verlet, blw_error* error) {
    BLWI_TRY(blwi_verlet_check_idle(verlet, error));
    verlet->phase = BLWI_VERLET_IN_CALLBACK;
    blwi_verlet_run_forces(verlet);
    blwi_verlet_run_grabs(verlet);
    blwi_verlet_run_bulk_forces(verlet);
    verlet->phase = BLWI_VERLET_STEP_OPEN;
    return BLW_OK;
}

blw_result blw_verlet_step_range(blw_verlet* verlet, size_t first, size_t count, blw_error* error) {
    BLWI_TRY(check_open(verlet, error));
    BLWI_TRY(blwi_verlet_check_range(verlet, first, count, error));
    if (count == 0) {
        return BLW_OK;
    }
    const size_t end = first + count;
    BLWI_REQUIRE(first % BLW_VERLET_BLOCK == 0, error, "first is %zu, and must be a multiple of BLW_VERLET_BLOCK",
                 first);
    BLWI_REQUIRE(end % BLW_VERLET_BLOCK == 0 || end == verlet->count, error,
                 "count is %zu, and must be a multiple of BLW_VERLET_BLOCK or reach the last particle", count);
    step_unmarked_blocks(verlet, first / BLW_VERLET_BLOCK, blwi_verlet_blocks_for(end));
    return BLW_OK;
}

blw_result blw_verlet_end_step(blw_verlet* verlet, blw_error* error) {
    BLWI_TRY(check_open(verlet, error));
    const size_t blocks = blwi_verlet_blocks_for(verlet->count);
    step_unmarked_blocks(verlet, 0, blocks);
    memset(verlet->is_stepped, 0, blocks * sizeof *verlet->is_stepped);
    swap_positions(verlet);
    return BLW_OK;
}

blw_result blw_verlet_step(blw_verlet* verlet, blw_error* error) {
    BLWI_TRY(blw_verlet_begin_step(verlet, error));
    step_blocks(verlet, 0, blwi_verlet_blocks_for(verlet->count));
    swap_positions(verlet);
    return BLW_OK;
}
