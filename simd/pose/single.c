/* Mixes one character's layers in the API's layout, with a joint in each lane. It takes every joint. */
#include "simd/pose/characters.h"
#include "simd/pose/kernels.h"

WIDE_INLINE size_t vector_count(blwi_joint_set set) {
    return set.group_count * BLWI_GROUP_JOINTS / WIDE;
}

WIDE_INLINE size_t joint_at(blwi_joint_set set, size_t index) {
    (void)set;
    return index * WIDE;
}

WIDE_INLINE size_t offset_of(size_t joint) {
    return blwi_pose_offset(joint, BLWI_TRANSLATION);
}

WIDE_INLINE size_t plane_at(size_t part, size_t component) {
    return (blwi_part_plane(part) + component) * BLWI_GROUP_JOINTS;
}

WIDE_INLINE wf for_joint(const float* values) {
    return wf_load(values);
}

#include "simd/pose/mix.h"

const blwi_pose_single_kernels WIDE_NAME(blwi_pose_single) = {.average = average,
                                                              .average_about = average_about,
                                                              .rest_unweighed = rest_unweighed,
                                                              .override = override,
                                                              .add = add};
