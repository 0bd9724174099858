/* A step's inputs, on their way from the caller's arrays to a block's lanes. */
#ifndef BLWI_CLOTH_STEP_H
#define BLWI_CLOTH_STEP_H

#include "cloth/batch.h"

/* What all the instances of a call share. */
typedef struct blwi_cloth_step {
    blw_cloth_batch* batch;
    blw_cloth_step_desc desc; /* With each stride in plain bytes. */
    blw_cloth_settings settings;
    blwi_cloth_forces forces;
    blw_cloth_output output; /* The desc's, with its indices. */
    float seconds;
    float known_substep, known_retention; /* The last that were worked out, since most instances share them. */
} blwi_cloth_step;

/* The rigid move that takes a cloth through a jump: a point p goes to to + rotation (p - from). */
typedef struct blwi_cloth_jump {
    blwi_mat3 rotation;
    blw_vec3 from, to;
    float step_ratio; /* This step over the last, by which what moved in that one is taken to go on. */
    float misfit;     /* The furthest that it leaves a pin, a limit or a collider from its place. */
} blwi_cloth_jump;

/* One instance's step. Its inputs become offsets from its new origin, along the world's axes, over its scale. */
typedef struct blwi_cloth_instance_step {
    const blwi_cloth_step* step;
    const blwi_cloth_block* block;
    blwi_cloth_instance* instance;
    size_t slot, element;
    blwi_cloth_lane_range own;
    blwi_cloth_arrival arrival;
    blwi_cloth_transform transform;
    blwi_mat3 rotation;
    float inverse_scale;
    blw_vec3 wind;
    float weight;
    blw_vec3 bone_axes[2];
    bool is_carried; /* Whether the cloth is carried round by `carry` before the step. */
    blwi_mat3 carry;
    blwi_cloth_jump jump;
    bool is_disturbed;      /* Whether a pin or a collider has moved. */
    blwi_cloth_fault fault; /* The first that an input had. */
} blwi_cloth_instance_step;

/* Checks all that is not an instance's own, and fills in the step. */
blw_result blwi_cloth_plan_step(blw_cloth_batch* batch, const blw_cloth_step_desc* desc, blwi_cloth_step* step,
                                blw_error* error);

/* Reads the transform, the wind and the weight, and decides how the instance arrives. */
void blwi_cloth_read_motion(blwi_cloth_instance_step* move);

blw_vec3 blwi_cloth_animated_position(blwi_cloth_instance_step* move, size_t particle);

/* The same, but for any pin target. */
blw_vec3 blwi_cloth_posed_position(blwi_cloth_instance_step* move, size_t particle);

/* Each moves some paths on by one step. After a jump, the last two need the cloth to have been carried. */
void blwi_cloth_read_pins_and_bone(blwi_cloth_instance_step* move);
void blwi_cloth_read_limits(blwi_cloth_instance_step* move);
void blwi_cloth_read_colliders(blwi_cloth_instance_step* move);

/* Finds the jump, and takes the cloth through it. */
void blwi_cloth_carry_through_jump(blwi_cloth_instance_step* move);

/* Carries the cloth through the share of a very long step that is not simulated, once all its paths are read. */
void blwi_cloth_skip_ahead(const blwi_cloth_instance_step* move, float share);

/* Gives the share of the step's time that the instance is to run for: 1, unless it is being brought to rest. */
float blwi_cloth_watch_calm(const blwi_cloth_instance_step* move);

/* Hands the kernel an instance that has read all its inputs, and moves its own state on. */
void blwi_cloth_fill_lanes(blwi_cloth_step* step, blwi_cloth_instance_step* move, blwi_cloth_lanes* lanes);

static inline bool blwi_cloth_is_jumping(const blwi_cloth_instance_step* move) {
    return move->arrival >= BLWI_CLOTH_TELEPORTS;
}

static inline blw_vec3 blwi_cloth_jumped(const blwi_cloth_jump* jump, blw_vec3 point) {
    return blwi_vec3_add(jump->to, blwi_mat3_apply(&jump->rotation, blwi_vec3_sub(point, jump->from)));
}

/* The x of a particle of this instance, in one of its block's arrays. */
static inline float* blwi_cloth_particle_in(const blwi_cloth_instance_step* move, float* cells, size_t particle) {
    return cells + move->step->batch->shape->particles[particle].address + move->own.lane;
}

/* Where a particle starts the step. */
static inline blw_vec3 blwi_cloth_carried_point(const blwi_cloth_instance_step* move, float* cells, size_t particle) {
    const blw_vec3 point = point_load(blwi_cloth_particle_in(move, cells, particle));
    return move->is_carried ? blwi_mat3_apply(&move->carry, point) : point;
}

/* Moves a particle with no change of velocity. */
static inline void blwi_cloth_shift_particle(const blwi_cloth_instance_step* move, size_t particle, blw_vec3 by) {
    float* const arrays[] = {move->block->position, move->block->previous};
    for (size_t i = 0; i < 2; i++) {
        float* at = blwi_cloth_particle_in(move, arrays[i], particle);
        point_store(at, blwi_vec3_snap(blwi_vec3_add(point_load(at), by)));
    }
}

/* Which lane of its cell a particle of this instance is in. */
static inline size_t blwi_cloth_lane_of(const blwi_cloth_instance_step* move, size_t particle) {
    return move->own.lane + move->step->batch->shape->particles[particle].address % BLWI_CLOTH_LANES;
}

/* The x of the target of one of the shape's pinned particles. */
static inline float* blwi_cloth_pin_target(const blwi_cloth_instance_step* move, size_t index) {
    const blwi_cloth_pin pin = move->step->batch->shape->pinned[index];
    BLWI_ASSERT(pin.path < move->step->batch->shape->model.pinned_cell_count);
    return move->block->pins[pin.path].to + blwi_cloth_lane_of(move, pin.particle);
}

static inline void blwi_cloth_set_fault(blwi_cloth_instance_step* move, blwi_cloth_fault fault) {
    move->fault = move->fault != BLWI_CLOTH_NO_FAULT ? move->fault : fault;
}

/* Unlike blwi_strided_at, this takes a stride that the plan has resolved, in which 0 is the same for every index. */
static inline const void* blwi_cloth_input(const void* data, size_t stride_bytes, size_t index) {
    BLWI_ASSERT(data != NULL && stride_bytes != BLW_SAME);
    return (const unsigned char*)data + index * stride_bytes;
}

/* A bad vector becomes zero and a fault, so no NaN ever enters a block. */
static inline blw_vec3 blwi_cloth_checked(blwi_cloth_instance_step* move, blw_vec3 value, blwi_cloth_fault fault) {
    if (blwi_vec3_is_within(value, BLWI_CLOTH_MAX_INPUT)) {
        return blwi_vec3_snap(value);
    }
    blwi_cloth_set_fault(move, fault);
    return (blw_vec3){0, 0, 0};
}

#endif
