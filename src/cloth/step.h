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
    float substep; /* Seconds. */
} blwi_cloth_step;

/* One instance's step. Its inputs are rotated into offsets from its new origin, along the world's axes. */
typedef struct blwi_cloth_instance_step {
    const blwi_cloth_step* step;
    const blwi_cloth_block* block;
    size_t slot;
    blwi_cloth_lane_range own;
    blwi_cloth_arrival arrival;
    blw_cloth_placement placement;
    blwi_mat3 rotation;
    bool is_carried; /* Whether the cloth is carried round by `carry` before the step. */
    blwi_mat3 carry;
    blwi_cloth_fault fault; /* The first that an input had. */
} blwi_cloth_instance_step;

/* Checks all that is not an instance's own, and fills in the step. */
blw_result blwi_cloth_plan_step(blw_cloth_batch* batch, const blw_cloth_step_desc* desc, blwi_cloth_step* step,
                                blw_error* error);

/* Moves the paths of the pins, limits and colliders on by one step. */
void blwi_cloth_read_targets(blwi_cloth_instance_step* move);

blw_vec3 blwi_cloth_animated_position(blwi_cloth_instance_step* move, size_t particle);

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
    move->fault = move->fault != BLWI_CLOTH_NO_FAULT ? move->fault : fault;
    return (blw_vec3){0, 0, 0};
}

#endif
