/* Steps a range, a block at a time: each instance's motion goes into its lanes, and then the kernel runs. */
#include "cloth/step.h"

#include <string.h>

enum {
    /* Fetching a larger block ahead would push the present one out of the cache. */
    MAX_FETCHED_FLOATS = 48 * 1024
};

static void set_fault(blw_cloth_batch* batch, size_t slot, blwi_cloth_fault fault) {
    BLWI_ASSERT(fault != BLWI_CLOTH_NO_FAULT && batch->statuses[slot] == BLW_CLOTH_AWAKE);
    blw_cloth_sleep(batch, slot);
    batch->instances[slot].fault = fault;
    batch->statuses[slot] = BLW_CLOTH_FAULTED;
}

/* Leaves the animated positions in `shown`, for the kernel to blend. One that has no need of them shows its cells. */
static void read_fade(blwi_cloth_instance_step* move, blwi_cloth_fade* fade) {
    const blw_cloth_batch* batch = move->step->batch;
    const blwi_cloth_block* block = move->block;
    const bool is_blended = move->weight < 1 || move->instance->weight < 1;
    if (is_blended) {
        blwi_cloth_copy_cells(batch, move->slot, block->shown_start, block->shown);
    }
    for (size_t p = 0; move->weight < 1 && p < batch->shape->info.particle_count; p++) {
        point_store(blwi_cloth_particle_in(move, block->shown, p), blwi_cloth_animated_position(move, p));
    }
    if (move->fault != BLWI_CLOTH_NO_FAULT) {
        if (is_blended) {
            blwi_cloth_copy_cells(batch, move->slot, block->shown, block->shown_start);
        }
        return;
    }
    for (size_t lane = move->own.lane; lane < move->own.lane + move->own.width; lane++) {
        fade->active[lane] = -1;
        fade->restarting[lane] = !is_blended || blwi_cloth_is_jumping(move) ? -1 : 0;
        fade->weight[lane] = move->weight;
    }
}

/* What the kernels get for one block. */
typedef struct block_step {
    blwi_cloth_block block;
    blwi_cloth_lanes lanes;
    blwi_cloth_fade fade;
} block_step;

/* False if an input faulted the instance. */
static bool prepare(blwi_cloth_step* step, block_step* work, size_t slot) {
    blw_cloth_batch* batch = step->batch;
    const blwi_cloth_block* block = &work->block;
    blwi_cloth_instance_step move = {.step = step,
                                     .block = block,
                                     .instance = &batch->instances[slot],
                                     .slot = slot,
                                     .element = blwi_cloth_element_of(step->desc.indices, slot),
                                     .own = blwi_cloth_lanes_of(batch, slot)};
    blwi_cloth_read_motion(&move);
    blwi_cloth_read_pins_and_bone(&move);
    if (blwi_cloth_is_jumping(&move)) {
        /* A later input may be bad, and the cloth then goes back. */
        blwi_cloth_copy_cells(batch, slot, block->start, block->position);
        blwi_cloth_carry_through_jump(&move);
    }
    blwi_cloth_read_limits(&move);
    blwi_cloth_read_colliders(&move);
    if (batch->is_fading) {
        read_fade(&move, &work->fade);
    }
    if (move.fault == BLWI_CLOTH_NO_FAULT) {
        blwi_cloth_fill_lanes(step, &move, &work->lanes);
        return true;
    }
    if (blwi_cloth_is_jumping(&move)) {
        blwi_cloth_copy_cells(batch, slot, block->position, block->start);
    }
    set_fault(batch, slot, move.fault);
    return false;
}

static void undo_if_escaped(blw_cloth_batch* batch, block_step* work, size_t slot, const int32_t* escaped) {
    const blwi_cloth_lane_range own = blwi_cloth_lanes_of(batch, slot);
    for (size_t lane = own.lane; lane < own.lane + own.width; lane++) {
        if (escaped[lane] != 0) {
            blwi_cloth_copy_cells(batch, slot, work->block.position, work->block.start);
            batch->instances[slot].now = batch->instances[slot].before;
            set_fault(batch, slot, BLWI_CLOTH_ESCAPED);
            return;
        }
    }
}

static void step_span(blwi_cloth_step* step, blwi_cloth_span span, bool is_last) {
    blw_cloth_batch* batch = step->batch;
    BLWI_ASSERT(span.first >> batch->block_shift == (span.end - 1) >> batch->block_shift);
    if (memchr(batch->statuses + span.first, BLW_CLOTH_AWAKE, span.end - span.first) == NULL) {
        return;
    }
    block_step work = {.block = blwi_cloth_block_of(batch, span.first)};
    blwi_cloth_block* block = &work.block;
    block->next = block->position + (is_last ? 0 : batch->block_floats);
    block->next_bytes = is_last || batch->state_floats > MAX_FETCHED_FLOATS ? 0 : batch->state_floats * sizeof(float);
    bool has_any = false;
    for (size_t slot = span.first; slot < span.end; slot++) {
        if (batch->statuses[slot] == BLW_CLOTH_AWAKE && prepare(step, &work, slot)) {
            has_any = true;
        }
    }
    if (!has_any) {
        return;
    }
    int32_t escaped[BLWI_CLOTH_LANES];
    batch->kernels->step(&batch->shape->model, block, &step->forces, &work.lanes, escaped);
    for (size_t slot = span.first; slot < span.end; slot++) {
        undo_if_escaped(batch, &work, slot, escaped);
    }
    if (batch->is_fading) {
        batch->kernels->fade(&batch->shape->model, block, &work.fade);
    }
}

blw_result blw_cloth_batch_step(blw_cloth_batch* batch, const blw_cloth_step_desc* desc, blw_error* error) {
    blwi_cloth_step step;
    BLWI_TRY(blwi_cloth_plan_step(batch, desc, &step, error));
    const size_t first = desc->first;
    const size_t end = first + desc->count;
    for (size_t slot = first; slot < end;) {
        const blwi_cloth_span span = blwi_cloth_span_at(batch, slot, end);
        step_span(&step, span, span.end == end);
        if (desc->output != NULL) {
            blwi_cloth_write_span(batch, &step.output, 1.0f, span);
        }
        slot = span.end;
    }
    if (desc->fault_count != NULL) {
        *desc->fault_count = 0;
        for (size_t slot = first; slot < end; slot++) {
            *desc->fault_count += batch->statuses[slot] == BLW_CLOTH_FAULTED;
        }
    }
    return BLW_OK;
}
