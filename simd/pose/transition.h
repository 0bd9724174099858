/* The kernels of inertialised transitions, and the record that each character holds.
 *
 * A joint has an offset and its velocity for each part, as three numbers each. A rotation's are modified Rodrigues
 * parameters, which are smooth through half a turn and need no root or sine. After its head, a record has a word for
 * each such pair of numbers, as [part][group][component][joint % 8]. The offset is a signed integer in the high 20 bits
 * and the velocity one in the low 12, in units that the head gives. */
#ifndef BLWI_SIMD_POSE_TRANSITION_H
#define BLWI_SIMD_POSE_TRANSITION_H

#include "simd/pose/lane_pose.h"
#include "simd/tier.h"

enum {
    BLWI_TRANSITION_VERSION = 1, /* Users save records, so every later release must read this layout. */
    BLWI_OFFSET_SAMPLES = 3,
    BLWI_PART_WORDS = 3 * BLWI_GROUP_JOINTS /* In a group. */
};

typedef struct blwi_transition_head {
    int64_t started;
    int64_t duration;
    uint32_t version;
    uint32_t mark; /* 0 between calls. */

    /* For each part, those of its offsets and of their velocities, a second. Each is of a word with the integer in its
     * highest bits. Both are 0 if no joint has an offset in that part. */
    float units[BLWI_JOINT_PARTS][2];

    /* What the old layers' root motion had more than the new ones', a second: along each axis, and about each. */
    float drift[2][3];

    uint32_t spare[6]; /* So that a record is a multiple of 32 bytes. */
} blwi_transition_head;

static inline size_t blwi_transition_bytes(size_t group_count) {
    return sizeof(blwi_transition_head) + BLWI_JOINT_PARTS * group_count * BLWI_PART_WORDS * sizeof(uint32_t);
}

/* A pose gets offset * offset_shares + velocity * velocity_shares. In a lane whose shares are 0 it keeps its bits. */
typedef struct blwi_lane_transitions {
    const blwi_transition_head* records[BLWI_CROWD_LANES];
    const blwi_transition_head* upcoming[BLWI_CROWD_LANES]; /* Any records that are worth fetching meanwhile. */
    float offset_shares[BLWI_CROWD_LANES];
    float velocity_shares[BLWI_CROWD_LANES]; /* In seconds. */
} blwi_lane_transitions;

typedef struct blwi_transition_kernels {
    /* Turns the lane pose `source` into its offset from `target`. */
    void (*subtract)(const float* target, size_t joint_count, float* source);

    /* Writes the units and words of a record for each lane, from such offsets at even steps of time. It uses them up.
     */
    void (*encode)(float* const offsets[BLWI_OFFSET_SAMPLES], float steps_a_second, size_t joint_count,
                   blwi_transition_head* const* records);

    void (*apply)(const blwi_lane_transitions* transitions, const blwi_joint_set* joints, float* lane_pose);

    /* The same bits for one character, which fills every lane, and whose pose is in the API's layout. */
    void (*apply_single)(const blwi_lane_transitions* transitions, size_t group_count, float* pose);
} blwi_transition_kernels;

BLWI_DECLARE_KERNELS(transition, AVX2)

#endif
