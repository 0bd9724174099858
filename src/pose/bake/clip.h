/* Baking one clip, exactly or within a tolerance. Calls fail with BLW_ERROR_LIMIT or BLW_ERROR_MEMORY. */
#ifndef BLWI_POSE_BAKE_CLIP_H
#define BLWI_POSE_BAKE_CLIP_H

#include "pose/bake/measure.h"
#include "pose/bake/quantise.h"

/* Set the first three fields of a zeroed one. The rest is memory that serves one clip after another. */
typedef struct blwi_clip_baker {
    const blw_pose_clips* set; /* The one that the clips are for. It gives the context. */
    double tolerance;
    double shell;

    BLWI_ARRAY(blwi_track_summary) summaries; /* For each keyed channel, and then a copy to loosen. */
    blwi_pose_draft draft;
    BLWI_ARRAY(blwi_joint_reach) reaches;
    BLWI_ARRAY(double) shares; /* For each joint: how far each of its channels may move a point, in tolerances. */
    blwi_quantiser quantiser;
    blwi_error_meter meter;
} blwi_clip_baker;

/* Release the clip with blwi_release. */
blw_result blwi_clip_bake(blwi_clip_baker* baker, const blwi_clip_source* source, size_t max_bytes,
                          blwi_pose_clip** clip);

void blwi_clip_baker_free(const blw_context* context, blwi_clip_baker* baker);

#endif
