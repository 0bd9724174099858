/* Finding frames that follow some channels within their tolerances. */
#ifndef BLWI_POSE_BAKE_FIT_H
#define BLWI_POSE_BAKE_FIT_H

#include "pose/bake/channels.h"

typedef struct blwi_frames {
    blwi_times times;
    BLWI_ARRAY(float) keys; /* As [frame][row][component][channel]. */
    bool is_curved;
} blwi_frames;

/* Memory that serves one fit after another. It starts zeroed. */
typedef struct blwi_fit_space {
    blwi_times corners;
    blwi_times grid; /* The most corners that any of the clip's groups has. Empty it for each clip. */
    blwi_frames linear;
    blwi_frames curved;
} blwi_fit_space;

/* Call it for all of a clip's groups before fitting any. False if memory ran out. */
bool blwi_fit_space_offer_grid(const blw_context* context, const blwi_channels* channels, blwi_fit_space* space);

/* Points `frames` into the space. Fails with BLW_ERROR_LIMIT if they need more than `max_floats` of keys, or with
 * BLW_ERROR_MEMORY. */
blw_result blwi_frames_fit(const blw_context* context, const blwi_channels* channels, size_t max_floats,
                           blwi_fit_space* space, const blwi_frames** frames);

void blwi_fit_space_free(const blw_context* context, blwi_fit_space* space);

#endif
