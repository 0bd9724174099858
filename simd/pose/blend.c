/* Mixes layers into a lane pose, with a character in each lane. */
#include "simd/pose/characters.h"
#include "simd/pose/kernels.h"

WIDE_INLINE size_t vector_count(blwi_joint_set set) {
    return set.count;
}

WIDE_INLINE size_t joint_at(blwi_joint_set set, size_t index) {
    return set.joints[index];
}

WIDE_INLINE size_t offset_of(size_t joint) {
    return joint * JOINT_FLOATS;
}

WIDE_INLINE size_t plane_at(size_t part, size_t component) {
    return plane_of(part, component);
}

WIDE_INLINE wf for_joint(const float* values) {
    return wf_set(*values);
}

#include "simd/pose/mix.h"

static void gather(const float* const* given, const blwi_joint_set* joints, float* pose) {
    const float* poses[WIDE];
    memcpy((void*)poses, (const void*)given, sizeof poses);
    const blwi_joint_set set = *joints;
    for (size_t joint = 0; joint < set.group_count * BLWI_GROUP_JOINTS; joint += QUAD) {
        if (set.bits != NULL && (set.bits[joint / BLWI_GROUP_JOINTS] >> joint % BLWI_GROUP_JOINTS) % (1 << QUAD) == 0) {
            continue;
        }
        FOR_EACH_PLANE(part, c) {
            wf columns[QUAD];
            load_quad(poses, blwi_pose_offset(joint, part) + c * BLWI_GROUP_JOINTS, columns);
            WIDE_UNROLL
            for (size_t k = 0; k < QUAD; k++) {
                wf_store(pose + (joint + k) * JOINT_FLOATS + plane_of(part, c), columns[k]);
            }
        }
    }
}

static void scatter(const float* pose, size_t group_count, float* const* given) {
    float* poses[WIDE];
    memcpy((void*)poses, (const void*)given, sizeof poses);
    for (size_t group = 0; group < group_count; group++) {
        for (size_t joint = group * BLWI_GROUP_JOINTS; joint < (group + 1) * BLWI_GROUP_JOINTS; joint += WIDE) {
            FOR_EACH_PLANE(part, c) {
                wf square[WIDE];
                WIDE_UNROLL
                for (size_t k = 0; k < WIDE; k++) {
                    square[k] = wf_load(pose + (joint + k) * JOINT_FLOATS + plane_of(part, c));
                }
                wf_transpose(square);
                WIDE_UNROLL
                for (size_t lane = 0; lane < WIDE; lane++) {
                    wf_store(poses[lane] + blwi_pose_offset(joint, part) + c * BLWI_GROUP_JOINTS, square[lane]);
                }
            }
        }
    }
}

const blwi_pose_blend_kernels WIDE_NAME(blwi_pose_blend) = {.gather = gather,
                                                            .scatter = scatter,
                                                            .mix = {.average = average,
                                                                    .average_about = average_about,
                                                                    .rest_unweighed = rest_unweighed,
                                                                    .override = override,
                                                                    .add = add}};
