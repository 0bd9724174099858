/* Between vectors with a character in each lane, and the characters' own memory. */
#ifndef BLWI_SIMD_POSE_CHARACTERS_H
#define BLWI_SIMD_POSE_CHARACTERS_H

#include "simd/pose/lane_pose.h"
#include "simd/wide.h"

enum {
    QUAD = 4,
    CHANNEL_FLOATS = BLWI_CHANNEL_PLANES * WIDE,
    JOINT_FLOATS = BLWI_JOINT_PLANES * WIDE
};

/* Where a part's component is in a joint of a lane pose. */
WIDE_INLINE size_t plane_of(size_t part, size_t component) {
    return part * CHANNEL_FLOATS + component * WIDE;
}

WIDE_INLINE void store_planes(float* planes, const wf columns[QUAD]) {
    WIDE_UNROLL
    for (size_t c = 0; c < QUAD; c++) {
        wf_store(planes + c * WIDE, columns[c]);
    }
}

/* Lane i of columns[k] is float offset + k of character i. */
WIDE_INLINE void load_quad(const float* const* characters, size_t offset, wf columns[QUAD]) {
    const float* rows[WIDE];
    WIDE_UNROLL
    for (size_t lane = 0; lane < WIDE; lane++) {
        rows[lane] = characters[lane] + offset;
    }
    wf_load_rows(rows, columns);
}

WIDE_INLINE void store_quad(float* const* characters, size_t offset, const wf columns[QUAD]) {
    float* rows[WIDE];
    WIDE_UNROLL
    for (size_t lane = 0; lane < WIDE; lane++) {
        rows[lane] = characters[lane] + offset;
    }
    wf_store_rows(rows, columns);
}

#endif
