/* The two layouts of a pose that the kernels know.
 *
 * The API's pose is one character's. It is groups of eight joints, and a group is ten planes of eight floats:
 * translation, rotation, then scale.
 *
 * A lane pose has a character in each lane of a vector, so that no lane is idle whichever joints move. It is a row of
 * channels, three for each joint, and a channel is four planes of `lanes` floats: x, y, z and w. The w of a
 * translation or a scale is free for any use. A joint's twelve planes later hold its 3x4 matrix. */
#ifndef BLWI_SIMD_POSE_LANE_POSE_H
#define BLWI_SIMD_POSE_LANE_POSE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    BLWI_GROUP_JOINTS = 8,
    BLWI_TRANSLATION_PLANE = 0,
    BLWI_ROTATION_PLANE = 3,
    BLWI_SCALE_PLANE = 7,
    BLWI_GROUP_PLANES = 10,
    BLWI_GROUP_FLOATS = BLWI_GROUP_PLANES * BLWI_GROUP_JOINTS
};

/* A channel is one part of one joint, and is numbered joint * BLWI_JOINT_PARTS + part. */
enum {
    BLWI_TRANSLATION,
    BLWI_ROTATION,
    BLWI_SCALE,
    BLWI_JOINT_PARTS
};

enum {
    BLWI_CROWD_LANES = 8, /* The most characters in a lane pose, on any tier. */
    BLWI_CHANNEL_PLANES = 4,
    BLWI_JOINT_PLANES = BLWI_JOINT_PARTS * BLWI_CHANNEL_PLANES,
    BLWI_GROUP_CHANNELS = BLWI_JOINT_PARTS * BLWI_GROUP_JOINTS
};

static inline size_t blwi_part_components(size_t part) {
    return part == BLWI_ROTATION ? 4 : 3;
}

/* A part's first plane in a group. */
static inline size_t blwi_part_plane(size_t part) {
    return part == BLWI_TRANSLATION ? BLWI_TRANSLATION_PLANE
           : part == BLWI_ROTATION  ? BLWI_ROTATION_PLANE
                                    : BLWI_SCALE_PLANE;
}

/* Where a part's x is in the API's pose, in floats. Its other components follow BLWI_GROUP_JOINTS apart. */
static inline size_t blwi_pose_offset(size_t joint, size_t part) {
    return joint / BLWI_GROUP_JOINTS * BLWI_GROUP_FLOATS + blwi_part_plane(part) * BLWI_GROUP_JOINTS +
           joint % BLWI_GROUP_JOINTS;
}

/* A channel's target is its offset in bytes in a lane pose of one lane. An address can scale that by any tier's lanes
 * at no cost. */
enum {
    BLWI_CHANNEL_BYTES = BLWI_CHANNEL_PLANES * sizeof(float)
};

/* A lane pose has whole groups of joints, and then one spare channel, which takes values that nobody needs. */
static inline uint32_t blwi_spare_channel(uint32_t group_count) {
    return group_count * BLWI_GROUP_CHANNELS;
}

static inline size_t blwi_lane_pose_floats(uint32_t group_count) {
    return ((size_t)blwi_spare_channel(group_count) + 1) * BLWI_CHANNEL_PLANES * BLWI_CROWD_LANES;
}

/* The joints that a call needs. In a lane pose the others may hold anything. */
typedef struct blwi_joint_set {
    const uint32_t* joints; /* Parents first. */
    size_t count;
    const uint8_t* bits; /* The same set, with a byte for each group and one more, which is 0. NULL is all. */
    size_t group_count;
} blwi_joint_set;

static inline void blwi_joint_bits_add(uint8_t* bits, size_t joint) {
    bits[joint / BLWI_GROUP_JOINTS] |= (uint8_t)(1U << joint % BLWI_GROUP_JOINTS);
}

static inline bool blwi_joint_set_has(const blwi_joint_set* set, size_t joint) {
    return set->bits == NULL || (set->bits[joint / BLWI_GROUP_JOINTS] >> joint % BLWI_GROUP_JOINTS & 1) != 0;
}

/* Adds a joint and its ancestors to bits that have the ancestors of each member. A root's parent is UINT32_MAX. */
static inline void blwi_joint_bits_add_ancestry(uint8_t* bits, const uint32_t* parents, uint32_t joint) {
    const blwi_joint_set set = {.bits = bits};
    for (; joint != UINT32_MAX && !blwi_joint_set_has(&set, joint); joint = parents[joint]) {
        blwi_joint_bits_add(bits, joint);
    }
}

#endif
