/* The root motion of a few characters. */
#ifndef BLWI_POSE_ROOT_MOTION_H
#define BLWI_POSE_ROOT_MOTION_H

#include "pose/layers.h"
#include "pose/root.h"

typedef struct blwi_root_query {
    const blw_crowd* crowd;
    blw_time since;
    bool ignores_before; /* To go by the layers' present speeds. */
    blwi_root* root;
} blwi_root_query;

/* Whether a checked crowd has root motion to give. */
blw_result blwi_root_motion_check(const blw_crowd* crowd, blw_error* error);

/* Writes one for each character of the group. */
void blwi_root_motions(const blwi_root_query* query, blwi_lane_group group, blw_transform* motions);

#endif
