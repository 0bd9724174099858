/* The one wide operation that only poses need. */
#ifndef BLWI_WIDE_POSE_H
#define BLWI_WIDE_POSE_H

#include "simd/pose_kernels.h"
#include "simd/wide.h"

/* Stores channels `first` onwards of each component at their joints in the planes. The other joints keep their bits. */
WIDE_INLINE void wf_store_channels(float* planes, const wf* components, size_t component_count,
                                   const blwi_spread* spread, size_t first, size_t channel_count) {
#ifdef BLWI_WIDE_AVX2_H
    (void)first;
    (void)channel_count;
    int64_t bytes;
    memcpy(&bytes, spread->channel_of_joint, sizeof bytes);
    const wi channels = simde_mm256_cvtepi8_epi32(simde_mm_cvtsi64_si128(bytes));
    WIDE_UNROLL
    for (size_t c = 0; c < component_count; c++) {
        float* plane = planes + c * BLWI_GROUP_JOINTS;
        wf_store(plane, wf_select(channels, wf_load(plane), simde_mm256_permutevar8x32_ps(components[c], channels)));
    }
#else
    float lanes[4][WIDE];
    WIDE_UNROLL
    for (size_t c = 0; c < component_count; c++) {
        wf_store(lanes[c], components[c]);
    }
    for (size_t lane = 0; lane < WIDE && first + lane < channel_count; lane++) {
        float* joint = planes + spread->joint_of_channel[first + lane];
        WIDE_UNROLL
        for (size_t c = 0; c < component_count; c++) {
            joint[c * BLWI_GROUP_JOINTS] = lanes[c][lane];
        }
    }
#endif
}

#endif
