/* Measuring a baked clip against its source where errors show: in model space, on a shell round each joint. The measure
 * is that of Nicholas Frechette's Animation Compression Library, taken over the whole shell and not three points. */
#ifndef BLWI_POSE_BAKE_MEASURE_H
#define BLWI_POSE_BAKE_MEASURE_H

#include "pose/bake/draft.h"
#include "pose/bake/reach.h"

/* It starts zeroed, and serves one clip after another. */
typedef struct blwi_error_meter {
    blwi_times keys; /* The times at which any channel has a key or a frame, rising. */
    blwi_times corners;
    uint64_t key_count; /* Summed over the channels. */

    unsigned char* block;
    blw_transform* expected;
    blw_joint_group* sampled;
    struct blwi_model_pair* models;
    double* errors; /* Each joint's largest, as of the last measuring. */
} blwi_error_meter;

/* Finds the times to measure at. False if memory ran out. */
bool blwi_error_meter_open(const blw_context* context, const blwi_clip_source* source, const blwi_pose_draft* draft,
                           blwi_error_meter* meter);

typedef struct blwi_measured_clip {
    const blwi_clip_source* source;
    const blwi_joint_reach* reaches;
    const blw_pose_clips* set; /* Gives the rest pose and the backend. */
    const blwi_pose_clip* clip;
} blwi_measured_clip;

/* Fills in `errors`, and gives the largest. */
double blwi_error_at_keys(blwi_error_meter* meter, blwi_measured_clip measured);
double blwi_error_between_keys(blwi_error_meter* meter, blwi_measured_clip measured);

void blwi_error_meter_free(const blw_context* context, blwi_error_meter* meter);

#endif
