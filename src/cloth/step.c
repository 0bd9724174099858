/* Steps a range, a block at a time: each instance's motion goes into its lanes, and then the kernel runs. */
#include "cloth/step.h"

/* A very short step's velocities are mostly rounding, which a long step after it must not magnify without bound. */
#define MAX_SUBSTEP_RATIO 16.0f

enum {
    /* Fetching a larger block ahead would push the present one out of the cache. */
    MAX_FETCHED_FLOATS = 48 * 1024
};

static void read_placement(blwi_cloth_instance_step* move, const blwi_cloth_instance* instance) {
    const blw_cloth_step_desc* desc = &move->step->desc;
    move->placement = instance->now;
    if (desc->positions != NULL) {
        const blw_vec3* position = blwi_cloth_input(desc->positions, desc->positions_stride, move->slot);
        move->placement.position = blwi_cloth_checked(move, *position, BLWI_CLOTH_BAD_POSITION);
    }
    if (desc->rotations != NULL) {
        const blw_quat* rotation = blwi_cloth_input(desc->rotations, desc->rotations_stride, move->slot);
        if (quat_is_valid(*rotation)) {
            move->placement.rotation = blwi_quat_unit(*rotation);
        } else {
            move->fault = BLWI_CLOTH_BAD_ROTATION;
        }
    }
    move->rotation = blwi_quat_matrix(move->placement.rotation);
}

/* Decides whether the instance jumped, and how much of its rotation carries the cloth round. */
static void find_carry(blwi_cloth_instance_step* move, const blwi_cloth_instance* instance) {
    const blw_cloth_settings* settings = &move->step->settings;
    move->arrival = (blwi_cloth_arrival)instance->arrival;
    if (move->arrival == BLWI_CLOTH_MOVES && blwi_snap(settings->teleport_distance) > 0 &&
        blwi_vec3_distance(move->placement.position, instance->now.position) > settings->teleport_distance) {
        move->arrival = BLWI_CLOTH_TELEPORTS;
    }
    const float carried = move->arrival == BLWI_CLOTH_MOVES ? 1.0f - settings->angular_inertia : 1.0f;
    move->is_carried = carried > 0 && !blwi_quat_equal(move->placement.rotation, instance->now.rotation);
    if (move->is_carried) {
        const blw_quat change = blwi_quat_multiply(move->placement.rotation, blwi_quat_inverse(instance->now.rotation));
        move->carry = blwi_quat_matrix(blwi_quat_blend((blw_quat){0, 0, 0, 1}, change, carried));
    }
}

/* The pose is checked whole before it replaces the positions. */
static void lay_in_pose(blwi_cloth_instance_step* move) {
    const blw_cloth_batch* batch = move->step->batch;
    for (size_t p = 0; p < batch->shape->info.particle_count; p++) {
        point_store(move->block->previous + batch->shape->particles[p].address + move->own.lane,
                    blwi_cloth_animated_position(move, p));
    }
    if (move->fault == BLWI_CLOTH_NO_FAULT) {
        blwi_cloth_copy_cells(batch, move->slot, move->block->position, move->block->previous);
    }
}

static void rotate_cells(const blwi_cloth_instance_step* move, float* cells) {
    const blw_cloth_shape* shape = move->step->batch->shape;
    for (size_t p = 0; p < shape->info.particle_count; p++) {
        float* at = cells + shape->particles[p].address + move->own.lane;
        point_store(at, blwi_vec3_snap(blwi_mat3_apply(&move->carry, point_load(at))));
    }
}

/* A jump happens before the step starts, so interpolation never shows it. */
static void jump(blwi_cloth_instance_step* move, blwi_cloth_instance* instance) {
    BLWI_ASSERT(move->arrival != BLWI_CLOTH_MOVES && move->fault == BLWI_CLOTH_NO_FAULT);
    if (move->is_carried && move->arrival == BLWI_CLOTH_TELEPORTS) {
        rotate_cells(move, move->block->position);
        rotate_cells(move, move->block->previous);
        instance->velocity = blwi_vec3_snap(blwi_mat3_apply(&move->carry, instance->velocity));
    }
    move->is_carried = false;
    instance->now = move->placement;
}

static void add_grab(blwi_cloth_instance_step* move, const blwi_cloth_instance* instance, blwi_cloth_lanes* lanes) {
    const blw_cloth_shape* shape = move->step->batch->shape;
    const blwi_cloth_particle* particle = &shape->particles[instance->grabbed];
    BLWI_ASSERT(particle->pin == BLW_NONE && lanes->grab_count < BLWI_CLOTH_LANES);
    const uint32_t address = particle->address + (uint32_t)move->own.lane;
    const blw_vec3 now = point_load(move->block->position + address);
    const blw_vec3 from = move->is_carried ? blwi_mat3_apply(&move->carry, now) : now;
    blw_vec3 to = blwi_vec3_sub(instance->grab_target, move->placement.position);
    if (shape->info.tether_count > 0 && particle->anchor != BLW_NONE) {
        const blw_vec3 anchor = blwi_cloth_animated_position(move, particle->anchor);
        const float reach = particle->tether_length * move->step->forces.tether_scale;
        if (blwi_vec3_distance(to, anchor) > reach) {
            to = blwi_vec3_add(anchor, blwi_vec3_scale(blwi_vec3_unit(blwi_vec3_sub(to, anchor)), reach));
        }
    }
    lanes->grabs[lanes->grab_count++] = (blwi_cloth_grab){address, {from.x, from.y, from.z}, {to.x, to.y, to.z}};
}

/* The origin moves evenly through a step, so the particles feel its change of velocity at once, at the start. */
static void fill_lanes(const blwi_cloth_instance_step* move, blwi_cloth_instance* instance, blw_vec3 wind,
                       blwi_cloth_lanes* lanes) {
    const float substep = move->step->substep;
    BLWI_ASSERT(substep > 0);
    blw_vec3 velocity = instance->velocity;
    if (move->arrival == BLWI_CLOTH_MOVES) {
        const float rate = 1.0f / (substep * (float)move->step->settings.substeps);
        velocity =
            blwi_vec3_snap(blwi_vec3_scale(blwi_vec3_sub(move->placement.position, instance->now.position), rate));
    }
    const float felt = move->step->settings.linear_inertia * substep;
    lanes_store(move->own, lanes->velocity_change, blwi_vec3_scale(blwi_vec3_sub(instance->velocity, velocity), felt));
    lanes_store(move->own, lanes->air, blwi_vec3_sub(blwi_vec3_scale(wind, substep), blwi_vec3_scale(velocity, felt)));
    if (move->is_carried) {
        lanes_store_matrix(move->own, lanes->rotation, &move->carry);
        lanes->any_rotating = true;
    }
    const float substep_ratio =
        substep < MAX_SUBSTEP_RATIO * instance->substep ? substep / instance->substep : MAX_SUBSTEP_RATIO;
    for (size_t lane = move->own.lane; lane < move->own.lane + move->own.width; lane++) {
        lanes->active[lane] = -1;
        lanes->rotating[lane] = move->is_carried ? -1 : 0;
        lanes->substep_ratio[lane] = substep_ratio;
    }
    instance->before = instance->now;
    instance->now = move->placement;
    instance->velocity = velocity;
    instance->substep = substep;
    instance->arrival = BLWI_CLOTH_MOVES;
}

static void set_fault(blw_cloth_batch* batch, size_t slot, blwi_cloth_fault fault) {
    BLWI_ASSERT(fault != BLWI_CLOTH_NO_FAULT && batch->statuses[slot] == BLW_CLOTH_AWAKE);
    blw_cloth_sleep(batch, slot);
    batch->instances[slot].fault = fault;
    batch->statuses[slot] = BLW_CLOTH_FAULTED;
}

/* False if an input faulted the instance. */
static bool prepare(const blwi_cloth_step* step, const blwi_cloth_block* block, size_t slot, blwi_cloth_lanes* lanes) {
    blwi_cloth_instance* instance = &step->batch->instances[slot];
    blwi_cloth_instance_step move = {
        .step = step, .block = block, .slot = slot, .own = blwi_cloth_lanes_of(step->batch, slot)};
    read_placement(&move, instance);
    blw_vec3 wind = {0, 0, 0};
    if (step->desc.winds != NULL) {
        const blw_vec3* given = blwi_cloth_input(step->desc.winds, step->desc.winds_stride, slot);
        wind = blwi_cloth_checked(&move, *given, BLWI_CLOTH_BAD_WIND);
    }
    find_carry(&move, instance);
    blwi_cloth_read_targets(&move);
    if (move.arrival == BLWI_CLOTH_APPEARS) {
        lay_in_pose(&move);
    }
    if (move.fault != BLWI_CLOTH_NO_FAULT) {
        set_fault(step->batch, slot, move.fault);
        return false;
    }
    if (move.arrival != BLWI_CLOTH_MOVES) {
        jump(&move, instance);
    }
    if (instance->grabbed != BLW_NONE) {
        add_grab(&move, instance, lanes);
    }
    fill_lanes(&move, instance, wind, lanes);
    return true;
}

static void undo_if_escaped(blw_cloth_batch* batch, const blwi_cloth_block* block, size_t slot,
                            const int32_t* escaped) {
    const blwi_cloth_lane_range own = blwi_cloth_lanes_of(batch, slot);
    for (size_t lane = own.lane; lane < own.lane + own.width; lane++) {
        if (escaped[lane] != 0) {
            blwi_cloth_copy_cells(batch, slot, block->position, block->start);
            batch->instances[slot].now = batch->instances[slot].before;
            set_fault(batch, slot, BLWI_CLOTH_ESCAPED);
            return;
        }
    }
}

static void step_span(const blwi_cloth_step* step, blwi_cloth_span span, bool is_last) {
    BLWI_ASSERT(span.first >> step->batch->block_shift == (span.end - 1) >> step->batch->block_shift);
    blw_cloth_batch* batch = step->batch;
    blwi_cloth_block block = blwi_cloth_block_of(batch, span.first);
    block.next = block.position + (is_last ? 0 : batch->block_floats);
    block.next_bytes = is_last || batch->state_floats > MAX_FETCHED_FLOATS ? 0 : batch->state_floats * sizeof(float);
    blwi_cloth_lanes lanes = {0};
    bool has_any = false;
    for (size_t slot = span.first; slot < span.end; slot++) {
        if (batch->statuses[slot] == BLW_CLOTH_AWAKE && prepare(step, &block, slot, &lanes)) {
            has_any = true;
        }
    }
    if (has_any) {
        int32_t escaped[BLWI_CLOTH_LANES];
        batch->kernels->step(&batch->shape->model, &block, &step->forces, &lanes, escaped);
        for (size_t slot = span.first; slot < span.end; slot++) {
            undo_if_escaped(batch, &block, slot, escaped);
        }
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
            blwi_cloth_write_span(batch, desc->output, 1.0f, span);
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
