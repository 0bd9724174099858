/* Putting sampled values, and the rest pose, where they belong in either layout. */
#ifndef BLWI_SIMD_POSE_STORE_H
#define BLWI_SIMD_POSE_STORE_H

#include "simd/pose/characters.h"
#include "simd/pose/sampling.h"

WIDE_INLINE float* channel_at(float* lane_pose, size_t target) {
    return (void*)((unsigned char*)lane_pose + target * WIDE);
}

WIDE_INLINE const float* rest_value(const float* rest_values, size_t target) {
    return (const void*)((const unsigned char*)rest_values + target);
}

WIDE_INLINE void fill_resting(const float* rest_values, blwi_sampling_plan plan, float* lane_pose) {
    for (size_t i = 0; i < plan.resting_count; i++) {
        const float* value = rest_value(rest_values, plan.resting[i]);
        float* planes = channel_at(lane_pose, plan.resting[i]);
        WIDE_UNROLL
        for (size_t c = 0; c < QUAD; c++) {
            wf_store(planes + c * WIDE, wf_set(value[c]));
        }
    }
}

/* Puts a pose in the API's layout at rest, unless the clip has every channel. */
WIDE_INLINE void start_pose(const blwi_pose_tables* tables, const blwi_pose_clip* clip, float* pose) {
    if (clip->channel_count < blwi_spare_channel(tables->group_count)) {
        memcpy(pose, tables->rest_pose, tables->group_count * sizeof(float[BLWI_GROUP_FLOATS]));
    }
}

/* Gives the group's joints the lanes that are named for them. A vector is a whole plane here. */
WIDE_INLINE void merge_into_group(uint32_t lanes_of_joints, const wf* value, size_t components, float* planes) {
    static const uint32_t shifts[BLWI_GROUP_JOINTS] = {0, 4, 8, 12, 16, 20, 24, 28};
    const wi lanes = wi_shift_right_each(wi_set((int32_t)lanes_of_joints), wi_load(shifts));
    const wi keeps = wi_is_negative(wi_shift_left(lanes, 28));
    WIDE_UNROLL
    for (size_t c = 0; c < components; c++) {
        float* plane = planes + c * BLWI_GROUP_JOINTS;
        wf_store(plane, wf_select(keeps, wf_load(plane), wf_pick_lanes(value[c], lanes)));
    }
}

WIDE_INLINE void store_in_pose(const blwi_channel_pack* pack, size_t first, const wf* value, size_t components,
                               const uint32_t* offsets, float* pose) {
    if (pack->spread == BLWI_PACK_IS_GROUP) {
        float* planes = pose + offsets[pack->targets[0] / BLWI_CHANNEL_BYTES] + first;
        WIDE_UNROLL
        for (size_t c = 0; c < components; c++) {
            wf_store(planes + c * BLWI_GROUP_JOINTS, value[c]);
        }
        return;
    }
    if ((int)WIDE == BLWI_GROUP_JOINTS && pack->spread == BLWI_PACK_IN_TWO_GROUPS) {
        WIDE_UNROLL
        for (size_t end = 0; end < 2; end++) {
            const size_t offset = offsets[pack->targets[end * (pack->channel_count - 1U)] / BLWI_CHANNEL_BYTES];
            merge_into_group(pack->lanes_of_joints[end], value, components, pose + offset - offset % BLWI_GROUP_JOINTS);
        }
        return;
    }
    float lanes[4][WIDE];
    WIDE_UNROLL
    for (size_t c = 0; c < components; c++) {
        wf_store(lanes[c], value[c]);
    }
    const size_t left = pack->channel_count - first;
    for (size_t lane = 0; lane < WIDE && lane < left; lane++) {
        float* x = pose + offsets[pack->targets[first + lane] / BLWI_CHANNEL_BYTES];
        WIDE_UNROLL
        for (size_t c = 0; c < components; c++) {
            x[c * BLWI_GROUP_JOINTS] = lanes[c][lane];
        }
    }
}

WIDE_INLINE bool has_lanes_from(const blwi_channel_pack* pack, size_t first) {
    return first < BLWI_PACK_CHANNELS && (first == 0 || first < pack->channel_count);
}

#endif
