/* Transitions that can be interrupted at any moment, with no jump in pose or velocity.
 *
 *     were[i] = knights[i];
 *     knights[i] = (knight){.clip = attack, .started = now};
 *     blw_transition_desc desc = {.from = &layer_of_were, .from_count = 1, .duration = blw_seconds(0.2)};
 *     blw_crowd_start_transitions(&those_who_changed, &desc, &error);
 *
 * A character cuts to its new layers at once. Its transition holds how far each joint was from there, and how fast it
 * was moving, and the crowd adds that difference to the pose while it dies away. This is called inertialisation. The
 * old layers are never sampled again, and nothing needs a tick or a clean-up. */
#ifndef BILLOW_TRANSITION_H
#define BILLOW_TRANSITION_H

#include "billow/crowd.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The first bytes of a character's transition, which has blw_transition_size in all. Zeros are no transition.
 *
 * It is plain data in your own memory, the same on every platform, and no call but blw_crowd_start_transitions writes
 * it. Save it as bytes: it has a version, and every later release reads it. One from a newer release counts as over. */
struct blw_transition {
    blw_time started;
    blw_time duration; /* Set it to 0 to end the transition at once, as after a teleport. */
};

typedef struct blw_transition_desc {
    /* The layers as they were before the change: over a copy of the characters' old state, with the same indices.
     * NULL is the rest pose. */
    const blw_layer* from;
    size_t from_count;

    /* One for all, or one each. With 0 or less, a character cuts. */
    blw_time duration;
    const blw_time* durations;
    size_t durations_stride;
} blw_transition_desc;

/* A multiple of 32 bytes: about 36 for each joint. */
BLW_API size_t blw_transition_size(const blw_skeleton* skeleton);

/* Starts a transition at crowd->now for each character of the range, to the crowd's layers. It starts from what the
 * character would have shown: the desc's layers, with any transition that is under way. The crowd's IK has no part
 * in it. A character that is listed twice is an error. The scratch must suit whichever has more layers, the crowd or
 * the desc. A start costs about as much as posing the character six times.
 *
 * Each joint keeps its velocity, and so does the root motion. Clips and fades move at their present speeds, and so
 * does `elapsed` at that of its batch. Weights, samples and layers of poses count as still. Once the duration is over,
 * the pose has the bits of the layers alone. A rotation goes the short way as it is at the start, and never flips. */
BLW_API blw_result blw_crowd_start_transitions(const blw_crowd* crowd, const blw_transition_desc* desc,
                                               blw_error* error);

#ifdef __cplusplus
}
#endif

#endif
