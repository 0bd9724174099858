/* Reading the characters' transitions: how much of each is left at an instant. */
#ifndef BLWI_POSE_TRANSITION_H
#define BLWI_POSE_TRANSITION_H

#include "billow/transition.h"
#include "pose/layers.h"
#include "pose/skeleton.h"
#include "simd/pose/transition.h"

/* For a crowd with transitions. */
static inline blwi_transition_head* blwi_transition_of(const blw_crowd* crowd, size_t character) {
    return blwi_strided_at(crowd->transitions, crowd->transitions_stride,
                           blwi_transition_bytes(crowd->skeleton->group_count), character);
}

blw_result blwi_transitions_check(const blw_crowd* crowd, bool is_output, blw_error* error);

/* False if no character of the group is in a transition. */
bool blwi_transitions_read(const blw_crowd* crowd, blwi_lane_group group, blw_time now, blwi_lane_transitions* lanes);

/* Adds what is left of the old layers' velocity to a character's root motion from `since` to crowd->now. */
void blwi_transition_add_drift(const blw_crowd* crowd, size_t character, blw_time since, blw_transform* motion);

#endif
