/* A cloth batch: blocks of cells for the kernels, and a little scalar state for each instance. */
#ifndef BLWI_CLOTH_BATCH_H
#define BLWI_CLOTH_BATCH_H

#include "billow/cloth.h"
#include "cloth/pace.h"
#include "cloth/shape.h"
#include "core/assert.h"
#include "core/error.h"
#include "core/index.h"
#include "core/vector.h"

/* The bound on what an instance reads. */
#define BLWI_CLOTH_MAX_INPUT 1e9f
#define BLWI_CLOTH_MIN_SCALE 1e-3f
#define BLWI_CLOTH_MAX_SCALE 1e3f

typedef enum blwi_cloth_fault {
    BLWI_CLOTH_NO_FAULT,
    BLWI_CLOTH_BAD_POSITION,
    BLWI_CLOTH_BAD_ROTATION,
    BLWI_CLOTH_BAD_SCALE,
    BLWI_CLOTH_BAD_WEIGHT,
    BLWI_CLOTH_BAD_WIND,
    BLWI_CLOTH_BAD_BONE,
    BLWI_CLOTH_BAD_PIN_TARGET,
    BLWI_CLOTH_BAD_ANIMATED_POSITION,
    BLWI_CLOTH_BAD_ANIMATED_NORMAL,
    BLWI_CLOTH_BAD_COLLIDER_KIND,
    BLWI_CLOTH_BAD_COLLIDER_JOINT,
    BLWI_CLOTH_BAD_COLLIDER_POINT,
    BLWI_CLOTH_BAD_COLLIDER_SIZE,
    BLWI_CLOTH_BAD_COLLIDER_NORMAL,
    BLWI_CLOTH_ESCAPED
} blwi_cloth_fault;

/* How a step reaches its placement. The last two are jumps. */
typedef enum blwi_cloth_arrival {
    BLWI_CLOTH_MOVES,
    BLWI_CLOTH_RESUMES, /* The step after a jump, which is the first to show a velocity. */
    BLWI_CLOTH_TELEPORTS,
    BLWI_CLOTH_APPEARS
} blwi_cloth_arrival;

typedef struct blwi_cloth_transform {
    blw_vec3 position;
    blw_quat rotation;
    float scale;
} blwi_cloth_transform;

/* How long an instance has been left alone. See step_rest.c. */
typedef struct blwi_cloth_calm {
    float seconds;            /* Of the present window. */
    uint32_t windows;         /* That have passed. */
    float kinetic, potential; /* Its energy for each kilogram, at the end of the last. */
    uint32_t inputs;          /* Their hash then. */
    float stopped;            /* From 0, running, to 1, held still. */
} blwi_cloth_calm;

/* It has no padding, since its bytes are hashed and saved. An empty slot's is all zeros, as are its lanes. */
typedef struct blwi_cloth_instance {
    blwi_cloth_transform now, before; /* At the end and the start of the last step. */
    blw_vec3 velocity;                /* Of its origin. */
    blw_vec3 flow;                    /* The air's velocity past its origin in the last step, as far as it is felt. */
    blw_vec3 bone_axes[2];            /* Of the bone that its first pin follows, in the last step. Else zero. */
    blwi_cloth_pace pace;
    blwi_cloth_calm calm;
    float seconds;      /* The length of the last step, or 0 if it has slept since. */
    float weight;       /* In the last step. */
    uint32_t arrival;   /* Of the next step. */
    uint32_t was_rigid; /* Whether the pins' last targets were the shape's own, which last until it rotates. */
    uint32_t fault;
    uint32_t grabbed; /* The grabbed particle, or BLW_NONE. */
    blw_vec3 grab_target;
} blwi_cloth_instance;

struct blw_cloth_batch {
    blw_context context;
    const blw_cloth_shape* shape;
    const blwi_cloth_kernels* kernels;
    size_t capacity;
    size_t max_colliders;
    bool is_fading;
    blwi_cloth_self_model self_model; /* Zero without self-collision. Its arrays are one block. */
    size_t block_shift;               /* A block has 2 to this power slots: eight or one. */
    size_t state_floats;              /* At the start of each block, in groups of eight lanes. Scratch follows. */
    size_t block_floats;
    float* blocks;
    blwi_cloth_instance* instances;
    uint8_t* statuses;
    bool* were_used;       /* Whether each slot has ever had an instance. It lies after the statuses, in their block. */
    blwi_index unassigned; /* Scratch for blw_cloth_batch_assign. */
};

/* The lanes of a block that are one instance's. */
typedef struct blwi_cloth_lane_range {
    size_t lane, width;
} blwi_cloth_lane_range;

/* The slots of a range that lie in one block. */
typedef struct blwi_cloth_span {
    size_t first, end;
} blwi_cloth_span;

/* The block that has the slot. */
blwi_cloth_block blwi_cloth_block_of(const blw_cloth_batch* batch, size_t slot);

blw_result blwi_cloth_check_instance(const blw_cloth_batch* batch, size_t slot, blw_error* error);

static inline void blwi_cloth_occupy(blw_cloth_batch* batch, size_t slot, uint8_t status) {
    batch->statuses[slot] = status;
    batch->were_used[slot] = true;
}

/* The next block's slots, from `slot` up to `end`, of which any has an instance. At the end there are none. */
blwi_cloth_span blwi_cloth_next_occupied(const blw_cloth_batch* batch, size_t slot, size_t end);

void blwi_cloth_remove_range(blw_cloth_batch* batch, size_t first, size_t end);

/* Copies one instance's cells between two of its block's arrays. */
void blwi_cloth_copy_cells(const blw_cloth_batch* batch, size_t slot, float* to, const float* from);

/* Makes an instance look the same at every alpha. */
void blwi_cloth_freeze(blw_cloth_batch* batch, size_t slot);

blw_result blwi_cloth_check_output(const blw_cloth_batch* batch, const blw_cloth_output* output, size_t first,
                                   size_t count, blw_error* error);
void blwi_cloth_write_span(const blw_cloth_batch* batch, const blw_cloth_output* output, float alpha,
                           blwi_cloth_span span);

/* Gives the elements of the caller's arrays that a range of slots may use, once its indices are checked. */
blw_result blwi_cloth_check_indices(const blw_cloth_batch* batch, const char* prefix, const uint32_t* indices,
                                    size_t entity_count, blwi_cloth_span* range, blw_error* error);

static inline size_t blwi_cloth_element_of(const uint32_t* indices, size_t slot) {
    return indices != NULL ? indices[slot] : slot;
}

static inline blw_result blwi_cloth_check_range(const blw_cloth_batch* batch, size_t first, size_t count,
                                                blw_error* error) {
    BLWI_REQUIRE(batch != NULL, error, "batch is NULL");
    BLWI_REQUIRE(first <= batch->capacity && count <= batch->capacity - first, error,
                 "%zu slots from slot %zu pass the capacity of %zu", count, first, batch->capacity);
    return BLW_OK;
}

static inline blwi_cloth_lane_range blwi_cloth_lanes_of(const blw_cloth_batch* batch, size_t slot) {
    return batch->block_shift > 0 ? (blwi_cloth_lane_range){slot % BLWI_CLOTH_LANES, 1}
                                  : (blwi_cloth_lane_range){0, BLWI_CLOTH_LANES};
}

static inline blwi_cloth_span blwi_cloth_span_at(const blw_cloth_batch* batch, size_t first, size_t range_end) {
    BLWI_ASSERT(first < range_end && range_end <= batch->capacity);
    const size_t block_end = ((first >> batch->block_shift) + 1) << batch->block_shift;
    return (blwi_cloth_span){first, block_end < range_end ? block_end : range_end};
}

static inline blw_vec3 point_load(const float* x) {
    return (blw_vec3){x[0], x[BLWI_CLOTH_LANES], x[BLWI_CLOTH_CELL - BLWI_CLOTH_LANES]};
}

static inline void point_store(float* x, blw_vec3 point) {
    x[0] = point.x;
    x[BLWI_CLOTH_LANES] = point.y;
    x[BLWI_CLOTH_CELL - BLWI_CLOTH_LANES] = point.z;
}

static inline void lanes_store(blwi_cloth_lane_range own, float* cell, blw_vec3 point) {
    BLWI_ASSERT(own.width == 1 || (own.width == BLWI_CLOTH_LANES && own.lane == 0));
    point_store(cell + own.lane, point);
    for (size_t lane = 1; lane < own.width; lane++) {
        point_store(cell + lane, point);
    }
}

static inline void lanes_store_matrix(blwi_cloth_lane_range own, float* cells, const blwi_mat3* matrix) {
    float* second = cells + BLWI_CLOTH_CELL;
    lanes_store(own, cells, matrix->x);
    lanes_store(own, second, matrix->y);
    lanes_store(own, second + BLWI_CLOTH_CELL, matrix->z);
}

static inline bool points_differ(blw_vec3 a, blw_vec3 b) {
    return a.x != b.x || a.y != b.y || a.z != b.z;
}

static inline bool quat_is_valid(blw_quat q) {
    return blwi_vec3_is_within((blw_vec3){q.x, q.y, q.z}, BLWI_CLOTH_MAX_INPUT) && fabsf(q.w) <= BLWI_CLOTH_MAX_INPUT;
}

#endif
