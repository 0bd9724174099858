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

static inline blwi_reach blwi_crowd_reach(const blw_crowd* crowd) {
    return blwi_reach_of(crowd->indices, crowd->entity_count, crowd->first, crowd->count);
}

/* Checks an array that has an element for each character. */
static inline blw_result blwi_crowd_check_array(const blw_crowd* crowd, blwi_strided array, blw_error* error) {
    const blwi_reach reach = blwi_crowd_reach(crowd);
    return blwi_strided_check(array, reach.first, reach.count, error);
}

/* The character at a place in the crowd's range, which is its index in the caller's arrays. */
static inline size_t blwi_crowd_character(const blw_crowd* crowd, size_t place) {
    return crowd->indices != NULL ? crowd->indices[place] : place;
}

/* A layer's batch, over the crowd's range. */
blw_batch blwi_layer_batch(const blw_crowd* crowd, const blw_layer* layer);

/* As the caller gave it, so it may be unknown. Not for a batch of samples. */
static inline blw_clip blwi_layer_clip(const blw_layer* layer, size_t character) {
    const blw_batch* batch = &layer->batch;
    return batch->clips != NULL
               ? *(const blw_clip*)blwi_strided_at(batch->clips, batch->clips_stride, sizeof(blw_clip), character)
               : batch->clip;
}

static inline float blwi_weight_bound(float weight) {
    return weight < BLWI_MIN_WEIGHT ? 0.0f : weight < BLWI_MAX_WEIGHT ? weight : BLWI_MAX_WEIGHT;
}

/* The places in a range that one call of a kernel serves. */
typedef struct blwi_lane_group {
    size_t first;
    size_t count;
    const uint32_t* indices; /* The whole list, or NULL. */
} blwi_lane_group;

static inline blwi_lane_group blwi_lane_group_at(const uint32_t* indices, size_t first, size_t left, size_t lanes) {
    BLWI_ASSERT(left > 0 && lanes <= BLWI_CROWD_LANES);
    return (blwi_lane_group){first, left < lanes ? left : lanes, indices};
}

/* The group that follows the first `done` characters of the crowd's range. */
static inline blwi_lane_group blwi_crowd_group(const blw_crowd* crowd, size_t done, size_t lanes) {
    return blwi_lane_group_at(crowd->indices, crowd->first + done, crowd->count - done, lanes);
}

/* Spare lanes repeat the last place. */
static inline size_t blwi_lane_place(blwi_lane_group group, size_t lane) {
    return group.first + (lane < group.count ? lane : group.count - 1);
}

/* The lane's index in the caller's arrays. */
static inline size_t blwi_lane_character(blwi_lane_group group, size_t lane) {
    const size_t place = blwi_lane_place(group, lane);
    return group.indices != NULL ? group.indices[place] : place;
}

/* Each lane's weight in a layer, before the mask. */
void blwi_layer_weigh(const blw_layer* layer, blwi_lane_group group, blw_time now, float weights[BLWI_CROWD_LANES]);

#endif
