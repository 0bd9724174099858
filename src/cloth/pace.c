#include "cloth/pace.h"
#include "core/assert.h"

#include <stddef.h>

/* Steps under this are slow motion, and say nothing of the frame rate. */
#define SHORTEST_FRAME (1.0f / 250)

/* What a new instance may believe of one step, which may be in slow motion or follow a stall for loading. The first is
 * for each substep. */
#define SHORTEST_GUESS (1.0f / 1000)
#define LONGEST_GUESS (1.0f / 30)

#define WINDOW_SECONDS 0.5f
#define WINDOW_STEPS 8U
#define STEADY_STEPS 4U    /* That a new instance must see equal, to believe a long step. */
#define STALL 4.0f         /* No step counts for more than this many usual ones. */
#define DRIFT 1.4f         /* Uneven steps move the goal once their mean is off by this factor. */
#define USUAL_CHANGE 1.05f /* In one step. */

/* A shorter substep is stiffer, and turns the strain that it removes into velocity. So it shrinks by this share a step.
 */
#define SUBSTEP_SHRINKING 0.15f

/* Under the first, a velocity is mostly rounding. Over the second, gravity alone could overflow a square. */
#define SHORTEST_SUBSTEP 0x1p-14f
#define LONGEST_SUBSTEP 1.0f

/* The time that a step has beyond this many usual ones is dropped, which bounds its cost. */
#define LONGEST_STEP 16.0f

/* In substeps. The first bounds how far paths are extrapolated. The second is the error of a whole count. */
#define SHORTEST_STEP 0x1p-12f
#define ROUNDING 1e-3f

static float clamp(float value, float low, float high) {
    if (value < low) {
        return low;
    }
    return value > high ? high : value;
}

static bool is_within_factor(float a, float b, float factor) {
    return a <= b * factor && b <= a * factor;
}

static void observe(blwi_cloth_pace* pace, float seconds) {
    if (pace->window_count++ == 0) {
        pace->window_first = seconds;
    }
    pace->is_uneven |= !is_within_factor(seconds, pace->window_first, 1 + ROUNDING);
    const float longest = STALL * (pace->goal > 0 || pace->window_count > 1 ? pace->usual : LONGEST_GUESS);
    pace->window_sum += clamp(seconds, 0, longest);
    const float mean = pace->window_sum / (float)pace->window_count;
    const bool is_steady = !pace->is_uneven && pace->window_count >= STEADY_STEPS;
    if (pace->goal == 0) {
        pace->usual = is_steady ? pace->window_first : clamp(mean, 0, LONGEST_GUESS);
    }
    if (pace->window_count >= WINDOW_STEPS && pace->window_sum >= WINDOW_SECONDS) {
        if (is_steady) {
            pace->goal = pace->window_first;
        } else if (pace->goal == 0 || !is_within_factor(mean, pace->goal, DRIFT)) {
            pace->goal = mean;
        }
        pace->window_count = pace->is_uneven = 0;
        pace->window_first = pace->window_sum = 0;
    }
    if (pace->goal > 0) {
        pace->usual = clamp(pace->goal, pace->usual / USUAL_CHANGE, pace->usual * USUAL_CHANGE);
    }
}

float blwi_cloth_pace_step(blwi_cloth_pace* pace, float seconds, uint32_t substeps) {
    BLWI_ASSERT(seconds > 0 && substeps > 0);
    const bool is_new = pace->usual == 0;
    if (seconds >= SHORTEST_FRAME) {
        observe(pace, seconds);
    } else if (is_new) {
        pace->usual = clamp(seconds, clamp(SHORTEST_GUESS * (float)substeps, 0, SHORTEST_FRAME), SHORTEST_FRAME);
    }
    const float divided = is_new && seconds > LONGEST_STEP * pace->usual ? seconds / LONGEST_STEP : pace->usual;
    const float shortest = pace->substep * (1 - SUBSTEP_SHRINKING * clamp(seconds / SHORTEST_FRAME, 0, 1));
    pace->substep =
        clamp(divided / (float)substeps, shortest > SHORTEST_SUBSTEP ? shortest : SHORTEST_SUBSTEP, LONGEST_SUBSTEP);
    const float length = clamp(seconds / pace->substep, SHORTEST_STEP, LONGEST_STEP * (float)substeps);
    const float whole = (float)(uint32_t)(length + 0.5f);
    return whole >= 1 && length > whole - ROUNDING && length < whole + ROUNDING ? whole : length;
}

static bool is_zero_or_within(float value, float low, float high) {
    return value == 0 || (value >= low && value <= high);
}

bool blwi_cloth_pace_is_valid(const blwi_cloth_pace* pace) {
    const float longest = 1e12f; /* More than any blw_time. */
    const float steps[] = {pace->usual, pace->goal, pace->window_first, pace->window_sum};
    bool is_valid = is_zero_or_within(pace->substep, SHORTEST_SUBSTEP, LONGEST_SUBSTEP) &&
                    pace->window_count <= UINT16_MAX && pace->is_uneven <= 1;
    for (size_t i = 0; i < sizeof steps / sizeof steps[0]; i++) {
        is_valid = is_valid && is_zero_or_within(steps[i], SHORTEST_SUBSTEP, longest);
    }
    return is_valid;
}
