/* Laying a draft out as the block that simd/pose/clip_format.h describes. */
#ifndef BLWI_POSE_BAKE_PACK_H
#define BLWI_POSE_BAKE_PACK_H

#include "pose/bake/quantise.h"

/* With no quantiser, the keys are floats. Release the clip with blwi_release. Fails with BLW_ERROR_LIMIT, before it
 * allocates, if the clip is larger than `max_bytes`, or with BLW_ERROR_MEMORY. */
blw_result blwi_pose_draft_pack(const blw_context* context, const blwi_pose_draft* draft, blwi_quantiser* quantiser,
                                uint32_t group_count, size_t max_bytes, blwi_pose_clip** clip);

#endif
