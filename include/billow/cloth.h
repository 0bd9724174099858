/* Cloth batches: thousands of capes, flags or ropes of one shape, stepped at once. The solver is Verlet integration
 * with compliant position constraints (XPBD) in substeps, and is stable at any setting.
 *
 * An instance keeps its slot until you move it. Element i of every array that you pass belongs to slot i, whatever the
 * range, unless you give `indices`. Calls on disjoint ranges may run at once if each begins at a multiple of
 * BLW_CLOTH_BLOCK.
 *
 * An instance is simulated around its own origin, so it is as precise far out as near the world's. "Its own space"
 * is that of its position, rotation and scale. Units are metres, kilograms and seconds. */
#ifndef BILLOW_CLOTH_H
#define BILLOW_CLOTH_H

#include "billow/cloth_shape.h"
#include "billow/debug.h"
#include "billow/save.h"
#include "billow/time.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The same on every backend. */
#define BLW_CLOTH_BLOCK 8

#define BLW_CLOTH_MAX_COLLIDERS 256
#define BLW_CLOTH_MAX_SUBSTEPS 1024

typedef struct blw_cloth_batch blw_cloth_batch;

typedef struct blw_cloth_batch_desc {
    const blw_cloth_shape* shape; /* Kept: it must outlive the batch. */
    size_t capacity;              /* Slots. They start empty. */
    size_t max_colliders;         /* For each instance. */
    bool self_collision;          /* Reserves the scratch that settings.self_distance needs. */
    bool fading;                  /* Reserves the second copy of each instance's shape that `weights` need. */
} blw_cloth_batch_desc;

BLW_API blw_result blw_cloth_batch_create(const blw_context* context, const blw_cloth_batch_desc* desc,
                                          blw_cloth_batch** batch, blw_error* error);
BLW_API void blw_cloth_batch_destroy(blw_cloth_batch* batch);

/* Grows to at least `capacity` slots. Earlier snapshots can then be restored as ranges only. */
BLW_API blw_result blw_cloth_batch_reserve(blw_cloth_batch* batch, size_t capacity, blw_error* error);
BLW_API size_t blw_cloth_batch_capacity(const blw_cloth_batch* batch);

/* Instances */

typedef struct blw_cloth_placement {
    blw_vec3 position;
    blw_quat rotation; /* Normalised for you. All zeros is no rotation. */
} blw_cloth_placement;

typedef enum blw_cloth_status {
    BLW_CLOTH_EMPTY = 0,
    BLW_CLOTH_AWAKE,
    BLW_CLOTH_ASLEEP,
    BLW_CLOTH_FAULTED /* It was given a bad input, and keeps its last good shape until it is reset. */
} blw_cloth_status;

/* Puts an instance at rest in the lowest empty slot. `placement` and `slot` may be NULL. Its first step is a teleport,
 * and also lays it in its animated pose. */
BLW_API blw_result blw_cloth_add(blw_cloth_batch* batch, const blw_cloth_placement* placement, size_t* slot,
                                 blw_error* error);

/* Puts a fresh instance in a slot of your choice, in place of whatever is there. */
BLW_API blw_result blw_cloth_reset(blw_cloth_batch* batch, size_t slot, const blw_cloth_placement* placement,
                                   blw_error* error);

/* Puts a copy of another instance in a slot, so a cloth can start out already draped. Its next step is a teleport. */
BLW_API blw_result blw_cloth_copy(blw_cloth_batch* batch, size_t slot, size_t source, blw_error* error);

/* Moves an instance to a slot of this or another batch of the same shape, and empties its old one. It goes on exactly
 * as it would have: this is no teleport. If the new batch has no room for its colliders or its fade, those are lost. */
BLW_API blw_result blw_cloth_move(blw_cloth_batch* batch, size_t slot, blw_cloth_batch* source_batch, size_t source,
                                  blw_error* error);

BLW_API void blw_cloth_remove(blw_cloth_batch* batch, size_t slot);

/* For level of detail. Leaves one instance for each of the listed entities, such as the characters that are near, in
 * slots 0 to count - 1. An entity that had an instance keeps it, a new one gets a fresh one, and the rest are removed.
 *
 * `indices` says which entity each slot serves, and is what a step takes under that name. It has room for the batch's
 * capacity. This call keeps it up to date, so snapshot and save it with the batch. */
BLW_API blw_result blw_cloth_batch_assign(blw_cloth_batch* batch, const uint32_t* entities, size_t count,
                                          uint32_t* indices, blw_error* error);

/* A sleeper keeps its shape and reads no input, and a block of sleepers costs nothing to step. The first step after
 * waking is a teleport. */
BLW_API void blw_cloth_sleep(blw_cloth_batch* batch, size_t slot);
BLW_API void blw_cloth_wake(blw_cloth_batch* batch, size_t slot);

/* The next step carries the cloth to its new position, rotation and pose, and it feels nothing of the jump. The step
 * after that finds how fast it is moving there, and it feels nothing of that either. */
BLW_API void blw_cloth_teleport(blw_cloth_batch* batch, size_t slot);

BLW_API blw_cloth_status blw_cloth_get_status(const blw_cloth_batch* batch, size_t slot);

/* BLW_ERROR_STATE for a faulted instance, with a message that names the input. */
BLW_API blw_result blw_cloth_check(const blw_cloth_batch* batch, size_t slot, blw_error* error);

/* The unpinned vertex nearest a point in the world and within `radius`, the lowest on a tie. Else BLW_NONE. */
BLW_API uint32_t blw_cloth_pick(const blw_cloth_batch* batch, size_t slot, blw_vec3 point, float radius);

/* Holds an unpinned vertex at a point in the world, as far as its tether, limits and colliders allow. Call it again
 * to drag. An instance has one grab. */
BLW_API blw_result blw_cloth_grab(blw_cloth_batch* batch, size_t slot, uint32_t vertex, blw_vec3 target,
                                  blw_error* error);
BLW_API void blw_cloth_release_grab(blw_cloth_batch* batch, size_t slot);

/* Output */

typedef enum blw_cloth_space {
    BLW_CLOTH_OWN_SPACE = 0,
    BLW_CLOTH_WORLD_SPACE
} blw_cloth_space;

typedef blw_bounds blw_cloth_bounds;

/* Each array is optional. Nothing is written for an empty slot. */
typedef struct blw_cloth_output {
    blw_cloth_space space;
    blw_vec3* positions;    /* Of slot 0's first vertex. */
    blw_vec3* normals;      /* Of unit length, and smooth across welded vertices. */
    size_t vertex_stride;   /* From one vertex to the next, in both arrays. */
    size_t instance_stride; /* From one slot's first vertex to the next slot's. 0 is right after its last. */
    blw_cloth_bounds* bounds;
    size_t bounds_stride;

    /* Optional: slot i writes element indices[i] of each array, in place of element i. If slots of a range share an
     * element, the last one's output is left there. */
    const uint32_t* indices;
    size_t entity_count; /* With indices: the length of the arrays. */
} blw_cloth_output;

/* Writes a range as it was `alpha` of the way through its last step: from 0 to 1, as a clock reports it. */
BLW_API blw_result blw_cloth_batch_write(const blw_cloth_batch* batch, const blw_cloth_output* output, float alpha,
                                         size_t first, size_t count, blw_error* error);

typedef struct blw_cloth_measures {
    float mean_strain, peak_strain; /* Of the stretch links: length / rest - 1, or 0 where they are slack. */
    float peak_speed;               /* Relative to the instance's origin. */
} blw_cloth_measures;

BLW_API blw_cloth_measures blw_cloth_measure(const blw_cloth_batch* batch, size_t slot);

/* Lists one instance's stretch links and particles, in the world. */
BLW_API blw_result blw_cloth_debug(const blw_cloth_batch* batch, size_t slot, const blw_debug_desc* desc, size_t* count,
                                   blw_error* error);

/* Stepping */

/* Start from blw_cloth_settings_defaults(). No number may be negative or above 1e9, but gravity's may be negative. */
typedef struct blw_cloth_settings {
    uint32_t substeps; /* 4. Of a step of the usual length. Doubling them makes links four times as stiff. */
    blw_vec3 gravity;  /* (0, -9.81, 0), in the world. */
    float damping;     /* 0.5. Speed relative to the instance's origin falls by exp(-damping * seconds). */

    /* Metres that a link gives for each newton. 0 is as stiff as the substeps allow. */
    float stretch_compliance; /* 0 */
    float shear_compliance;   /* 0.02 */
    float bend_compliance;    /* 0.5 */
    float tether_slack;       /* 0. Tethers are longer by this share, to let a soft cloth stretch. */

    /* The air acts in the steps that are given winds. */
    float air_density; /* 1.2 */
    float drag;        /* 1. The coefficient along the flow, of cloth that faces it. */
    float lift;        /* 1. The coefficient across the flow, of cloth at an angle to it. */
    float skin_drag;   /* 0.03. The coefficient along the flow at any angle. */

    float thickness; /* 0.005. How far particles stay from colliders. */

    /* How much of its instance's motion the cloth feels: from 0, carried along, to 1, left behind. */
    float linear_inertia;    /* 1 */
    float angular_inertia;   /* 1 */
    float teleport_distance; /* 0, for never. An instance that moves further in one step has teleported. */

    /* false. Stretch links collide with spheres and capsules too, so no limb slips between a garment's particles. */
    bool collide_edges;

    /* 0, for none. How far an instance's particles stay from each other, in its own space. Those that are nearer in
     * the shape do not collide. About the length of a link works best. It needs the batch's self_collision. */
    float self_distance;
} blw_cloth_settings;

BLW_API blw_cloth_settings blw_cloth_settings_defaults(void);

typedef enum blw_cloth_collider_kind {
    BLW_CLOTH_NO_COLLIDER = 0,
    BLW_CLOTH_SPHERE,         /* Around a. */
    BLW_CLOTH_CAPSULE,        /* Around the segment from a to b. */
    BLW_CLOTH_PLANE,          /* Through a. The cloth stays on the side that its normal, b, points to. */
    BLW_CLOTH_TAPERED_CAPSULE /* A capsule with `radius` at a, and radius_b at b. */
} blw_cloth_collider_kind;

typedef enum blw_cloth_mount {
    BLW_CLOTH_ON_INSTANCE = 0, /* a and b are in the instance's own space. */
    BLW_CLOTH_ON_WORLD,
    BLW_CLOTH_ON_BONES /* joint_a's matrix multiplies a, and joint_b's a capsule's b. */
} blw_cloth_mount;

/* Through a step, a collider moves evenly from where the one with its index and kind was in the step before. */
typedef struct blw_cloth_collider {
    blw_cloth_collider_kind kind;
    blw_cloth_mount mount;
    blw_vec3 a, b;
    uint32_t joint_a, joint_b;
    float radius;   /* It grows with the instance's scale, unless it is on the world. */
    float friction; /* Coulomb's coefficient: cloth holds on a slope of up to this gradient. */
    float radius_b; /* Read for a tapered capsule only. */
} blw_cloth_collider;

/* Every array is optional, and gives the state at the end of the step. Each stride is from one slot to the next.
 *
 * A vertex's animated position is the first that there is of: its pin target, its entry in animated_positions, where
 * its bones put it, and where it is in the shape. Pins move evenly to theirs, and limits are measured from theirs.
 *
 * If what an instance reads is not finite, gives a point beyond +-1e9 or is an invalid collider, that instance is
 * faulted. The call still succeeds, and no other instance changes by a bit. */
typedef struct blw_cloth_step_desc {
    size_t first, count;                /* The slots to step. */
    blw_time step;                      /* Positive. It may vary: see the manual for what a step costs. */
    const blw_cloth_settings* settings; /* NULL is the defaults. */

    const blw_vec3* positions; /* In the world. Without them, instances stay where they are. */
    size_t positions_stride;
    const blw_quat* rotations; /* Likewise. */
    size_t rotations_stride;
    const blw_vec3* winds; /* The air's velocity in the world. Without them there is no air: zero is still air. */
    size_t winds_stride;

    blw_cloth_space space; /* Of the bones, pin targets and animated vertices. */

    const float* bones; /* bone_count matrices for each slot. */
    size_t bones_stride;
    size_t bone_count;
    size_t bone_matrix_stride; /* From one joint's matrix to the next. */
    blw_matrix_layout bone_layout;

    const blw_vec3* pin_targets; /* One for each pin of each slot. */
    size_t pin_targets_stride;

    const blw_vec3* animated_positions; /* One for each vertex of each slot. */
    const blw_vec3* animated_normals;   /* Backstops need them beside animated_positions. */
    size_t animated_stride;
    size_t animated_vertex_stride; /* From one vertex to the next, in both arrays. */

    const blw_cloth_collider* colliders; /* collider_count for each slot. */
    size_t colliders_stride;
    size_t collider_count;

    const blw_cloth_output* output; /* Written at an alpha of 1, while each block is still in the cache. */
    size_t* fault_count;            /* Receives how many instances of the range are faulted after the step. */

    /* From 1e-3 to 1e3. An instance acts as its shape would if baked at that size, with the same density. A change
     * resizes the cloth as it is. Without them, instances keep their scales, which start at 1. */
    const float* scales;
    size_t scales_stride;

    /* What output shows: from 0, each vertex's animated position, to 1, its simulated one. The simulation is the same
     * at any weight. They need the batch's `fading`. Without them, weights are 1. */
    const float* weights;
    size_t weights_stride;

    /* Optional: slot i reads element indices[i] of each array above, in place of element i. It writes that element of
     * the output too, unless the output has indices of its own. Those of empty slots are not read. */
    const uint32_t* indices;
    size_t entity_count; /* With indices: the length of the arrays. */
} blw_cloth_step_desc;

/* Steps the instances of the range that are awake. It allocates nothing. */
BLW_API blw_result blw_cloth_batch_step(blw_cloth_batch* batch, const blw_cloth_step_desc* desc, blw_error* error);

/* Rollback */

/* The size follows the instances that there are. Until a batch has its first, the size is that of a full batch, which
 * is enough for every snapshot at this capacity: so ask then, to allocate your buffers once. */
BLW_API size_t blw_cloth_batch_snapshot_size(const blw_cloth_batch* batch);
BLW_API blw_result blw_cloth_batch_save(const blw_cloth_batch* batch, void* buffer, size_t size, blw_error* error);
BLW_API blw_result blw_cloth_batch_restore(blw_cloth_batch* batch, const void* buffer, size_t size, blw_error* error);
BLW_API uint64_t blw_cloth_batch_hash(const blw_cloth_batch* batch);

/* The same for a range of slots; whole blocks are the fastest. A snapshot restores the range that it saved. For a
 * range that passes the capacity, the size and the hash are 0. One that has never had an instance counts as full. */
BLW_API size_t blw_cloth_batch_range_snapshot_size(const blw_cloth_batch* batch, size_t first, size_t count);
BLW_API blw_result blw_cloth_batch_save_range(const blw_cloth_batch* batch, size_t first, size_t count, void* buffer,
                                              size_t size, blw_error* error);
BLW_API blw_result blw_cloth_batch_restore_range(blw_cloth_batch* batch, size_t first, size_t count, const void* buffer,
                                                 size_t size, blw_error* error);
BLW_API uint64_t blw_cloth_batch_hash_range(const blw_cloth_batch* batch, size_t first, size_t count);

/* Saves (save.h) */

/* Each instance comes back in its slot, and the other slots are emptied. The batch may have another capacity,
 * `max_colliders` or `fading`. It gives the saved hash if only its capacity differs. */
BLW_API void blw_save_add_cloth_batch(blw_save_table* table, const char* name, blw_cloth_batch* batch);

/* Slots are saved as counted from `first`, so an import may put them in another range, or a whole batch. Where two
 * ranges of one table overlap, the one that was added later is imported over the other. */
BLW_API void blw_save_add_cloth_range(blw_save_table* table, const char* name, blw_cloth_batch* batch, size_t first,
                                      size_t count);

/* A batch's shape needs a name. Its sizes and masses may change between an export and an import. If its particles, pins
 * or layout do, or it gains or loses limits, the import fails with BLW_ERROR_UNSUPPORTED. */
BLW_API void blw_save_name_cloth_shape(blw_save_table* table, const char* name, const blw_cloth_shape* shape);

#ifdef __cplusplus
}
#endif

#endif
