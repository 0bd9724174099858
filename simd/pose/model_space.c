/* Override layers in model space. Where a mask begins, the layer's joint hangs from a parent that is rotated otherwise
 * than in the layer. The joint's own rotation takes up that difference, and then it mixes like any other. */
#include "simd/pose/characters.h"
#include "simd/pose/ik.h"
#include "simd/pose/quat.h"

WIDE_INLINE size_t offset_in(bool is_single, size_t joint, size_t part, size_t component) {
    return is_single ? blwi_pose_offset(joint, part) + component * BLWI_GROUP_JOINTS
                     : joint * JOINT_FLOATS + plane_of(part, component);
}

/* A single character fills every lane. A vector's w is 0. */
static wf_quat load_part(const float* pose, bool is_single, size_t joint, size_t part) {
    wf_quat value = {{wf_zero(), wf_zero(), wf_zero(), wf_zero()}};
    for (size_t c = 0; c < blwi_part_components(part); c++) {
        const float* from = pose + offset_in(is_single, joint, part, c);
        value.at[c] = is_single ? wf_set(*from) : wf_load(from);
    }
    return value;
}

WIDE_INLINE void store_rotation(float* pose, bool is_single, size_t joint, wf_quat value) {
    for (size_t c = 0; c < 4; c++) {
        float lanes[WIDE];
        wf_store(lanes, value.at[c]);
        float* to = pose + offset_in(is_single, joint, BLWI_ROTATION, c);
        if (is_single) {
            *to = lanes[0];
        } else {
            wf_store(to, value.at[c]);
        }
    }
}

/* The difference is found as if the layer had a weight of at least 1. A lower one then fades the whole branch evenly,
 * where otherwise each joint would make up for what its parent lacks. */
static void localise(blwi_layer_weights weights, const float* pose, const uint32_t* parents,
                     const blwi_joint_set* joints, bool is_single, float* layer) {
    const wf one = wf_set(1.0f);
    const wf weight = wf_max(wf_load(weights.lanes), one);
    for (size_t i = 0; i < joints->count; i++) {
        const uint32_t joint = joints->joints[i];
        const uint32_t parent = parents[joint];
        if (parent == UINT32_MAX || weights.mask[parent] == 1.0f) {
            continue;
        }
        const wf_quat wanted = load_part(layer, is_single, parent, BLWI_ROTATION);
        const wf share = wf_min(wf_mul(weight, wf_set(weights.mask[parent])), one);
        const wf_quat mixed = wf_quat_blend(load_part(pose, is_single, parent, BLWI_ROTATION), wanted, share);
        const wf3 scale = wf_quat_axis(load_part(pose, is_single, parent, BLWI_SCALE));
        const wf_quat difference = wf_quat_mirror(wf_quat_multiply(wf_quat_invert(mixed), wanted), scale);
        const wf_quat local = wf_quat_multiply(difference, load_part(layer, is_single, joint, BLWI_ROTATION));
        store_rotation(layer, is_single, joint, wf_quat_round_off(wf_quat_normalise(local)));
    }
}

const blwi_pose_model_space_kernels WIDE_NAME(blwi_pose_model_space) = {.localise = localise};
