/* Checking a crowd's layers, and reading their weights. */
#ifndef BLWI_POSE_LAYERS_H
#define BLWI_POSE_LAYERS_H

#include "billow/crowd.h"
#include "core/assert.h"
#include "core/stride.h"
#include "simd/pose/lane_pose.h"

/* Weights stay in this range, or are 0, so that no share of a total is denormal. */
#define BLWI_MIN_WEIGHT 1e-6f
#define BLWI_MAX_WEIGHT 1e6f

/* Checks all but the scratch, every weight in the range included. */
blw_result blwi_crowd_check(const blw_crowd* crowd, blw_error* error);

/* A layer's batch, over the crowd's range. */
blw_batch blwi_layer_batch(const blw_crowd* crowd, const blw_layer* layer);

static inline float blwi_weight_bound(float weight) {
    return weight < BLWI_MIN_WEIGHT ? 0.0f : weight < BLWI_MAX_WEIGHT ? weight : BLWI_MAX_WEIGHT;
}

/* The characters that one call of a kernel serves. */
typedef struct blwi_lane_group {
    size_t first;
    size_t count;
} blwi_lane_group;

static inline blwi_lane_group blwi_lane_group_at(size_t first, size_t left, size_t lanes) {
    BLWI_ASSERT(left > 0 && lanes <= BLWI_CROWD_LANES);
    return (blwi_lane_group){first, left < lanes ? left : lanes};
}

/* Spare lanes repeat the last character. */
static inline size_t blwi_lane_character(blwi_lane_group group, size_t lane) {
    return group.first + (lane < group.count ? lane : group.count - 1);
}

/* Each lane's weight in a layer, before the mask. */
void blwi_layer_weigh(const blw_layer* layer, blwi_lane_group group, blw_time now, float weights[BLWI_CROWD_LANES]);

#endif
