/* The length of an instance's substeps.
 *
 * A link's stiffness goes with the substep squared, so a substep that followed each step would keep moving the shape
 * at rest. Instead an instance learns its usual step, divides that into the settings' substeps, and runs as many of
 * those as each step holds. */
#ifndef BLWI_CLOTH_PACE_H
#define BLWI_CLOTH_PACE_H

#include <stdbool.h>
#include <stdint.h>

/* Zero for a new instance. Times are in seconds. */
typedef struct blwi_cloth_pace {
    float substep;                  /* Between the positions and the previous positions. */
    float usual;                    /* The step that the substeps divide. It moves slowly towards the goal. */
    float goal;                     /* 0 until the first window has ended. */
    float window_first, window_sum; /* Of the steps since the goal was last considered. */
    uint32_t window_count;
    uint32_t is_uneven;     /* Whether they differ. */
    uint32_t substeps_done; /* It wraps round. */
} blwi_cloth_pace;

/* Takes note of a step, and sets the substep. It gives the step's length in substeps, which need not be whole. */
float blwi_cloth_pace_step(blwi_cloth_pace* pace, float seconds, uint32_t substeps);

/* For one that comes from a file. */
bool blwi_cloth_pace_is_valid(const blwi_cloth_pace* pace);

#endif
