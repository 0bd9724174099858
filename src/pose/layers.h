/* Checking a crowd's layers, and reading their weights. */
#ifndef BLWI_POSE_LAYERS_H
#define BLWI_POSE_LAYERS_H

#include "billow/crowd.h"
#include "core/stride.h"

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

/* A character's weight in a layer, before the mask. */
static inline float blwi_layer_weight(const blw_layer* layer, size_t character, blw_time now) {
    float weight = 1.0f;
    if (layer->weights != NULL) {
        weight = *(const float*)blwi_strided_at(layer->weights, layer->weights_stride, sizeof(float), character);
    }
    if (layer->fades != NULL) {
        const blw_fade* fade = blwi_strided_at(layer->fades, layer->fades_stride, sizeof *fade, character);
        weight *= blw_fade_weight(*fade, now);
    }
    return blwi_weight_bound(weight);
}

#endif
