/* Blend spaces: one or two parameters choose among clips and weigh them, as a speed does between a walk and a run.
 *
 *     blw_blend_batch batch = {.now = now, .count = 1000, .parameters = speeds_wanted, .states = states};
 *     blw_blend_space_update(space, &batch, &error);
 *     crowd.layer_count = blw_blend_space_layers(space, states, 0, layers);
 *
 * A character's clips share one phase, so that its feet stay in step. The result does not depend on the order of the
 * points, and a small change of the parameters makes a small change in the pose. A space never changes, and only
 * creating one allocates. */
#ifndef BILLOW_BLEND_SPACE_H
#define BILLOW_BLEND_SPACE_H

#include "billow/crowd.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct blw_blend_space blw_blend_space;

#define BLW_BLEND_SPACE_MAX_POINTS 64

/* The most clips that a character plays at once, and so the most layers that a space needs. */
#define BLW_BLEND_SPACE_LAYERS 3

/* The parameters at which a clip plays alone. A clip may stand at several points. */
typedef struct blw_blend_point {
    blw_clip clip;
    float x;
    float y; /* 0 in one dimension. */
} blw_blend_point;

typedef struct blw_blend_space_desc {
    const blw_pose_clips* clips;  /* Kept, so they must outlive the space. */
    const blw_timeline* timeline; /* Kept too. The clips' own, for markers and for the layers' events. May be NULL. */

    /* Each axis is measured by the range of its points, so its unit does not matter. By that measure, points are at
     * least 0.001 apart. In two dimensions they are joined into triangles, and must not all lie on one line. */
    uint32_t dimensions; /* 1 or 2. 0 is 1. */
    const blw_blend_point* points;
    size_t point_count;

    /* The ids of the events that mark one cycle, in their order, as the left footstep and the right. All clips then
     * pass each marker together. A clip may hold several cycles, and start anywhere in one. With no markers, and in a
     * clip that has none of them, a cycle is the clip's length. A clip with no length has no say in the pace.
     *
     * The clips must all be back at their starts together within 256 markers, as clips of 2, 4 and 6 are after 12. */
    const uint32_t* markers;
    size_t marker_count;
} blw_blend_space_desc;

/* One character's place in a space. It is plain data, and starts as zeros. No call writes its padding, so it can be
 * hashed and saved as bytes. */
typedef struct blw_blend_state {
    /* The cycles that have passed, with marker k of n at k / n. Set it to start somewhere else. */
    double phase;

    /* The last update's result, which the space's layers read. */
    blw_playhead playheads[BLW_BLEND_SPACE_LAYERS];
    blw_time before[BLW_BLEND_SPACE_LAYERS];
    blw_clip clips[BLW_BLEND_SPACE_LAYERS];
    float weights[BLW_BLEND_SPACE_LAYERS]; /* They add up to 1. */
} blw_blend_state;

/* No value in an array, however wild, is unsafe. NaN counts as 0. */
typedef struct blw_blend_batch {
    blw_time now;

    /* The range, and an optional index list, as base.h describes. It has each character at most once. */
    size_t first;
    size_t count;
    const uint32_t* indices;
    size_t entity_count;

    /* For each character, a float for each dimension. Outside the space, it is clamped to the range of each axis, and
     * then goes to the nearest edge. */
    const float* parameters;
    size_t parameters_stride;

    const float* speeds; /* How fast the phase runs. NULL is 1. */
    size_t speeds_stride;

    blw_blend_state* states;
    size_t states_stride;
} blw_blend_batch;

BLW_API blw_result blw_blend_space_create(const blw_context* context, const blw_blend_space_desc* desc,
                                          blw_blend_space** space, blw_error* error);
BLW_API void blw_blend_space_destroy(blw_blend_space* space);

/* Weighs each character's clips, and moves its phase on from its last update to batch->now. A cycle lasts the weighted
 * mean of the clips' cycles. The first update leaves the phase as it is. While the parameters are constant and the
 * speed is 1, the result does not depend on how time is sliced.
 *
 * A crowd may be posed at any time between updates. Its events and root motion are those of the last update, so ask for
 * them once after each, at the same `now`. */
BLW_API blw_result blw_blend_space_update(const blw_blend_space* space, const blw_blend_batch* batch, blw_error* error);

/* Writes the looping blend layers that play these states, and returns how many: one more than the dimensions. They
 * point into `states`, so make them once. Their modes, masks and fades are yours to change. */
BLW_API size_t blw_blend_space_layers(const blw_blend_space* space, const blw_blend_state* states, size_t states_stride,
                                      blw_layer* layers);

#ifdef __cplusplus
}
#endif

#endif
