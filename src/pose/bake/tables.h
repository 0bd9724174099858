/* Laying fitted packs out as the sampling kernels read them. Calls fail with BLW_ERROR_MEMORY or BLW_ERROR_LIMIT. */
#ifndef BLWI_POSE_BAKE_TABLES_H
#define BLWI_POSE_BAKE_TABLES_H

#include "pose/bake/fit.h"
#include "pose/clips.h"

/* Set the first three fields of a zeroed one. */
typedef struct blwi_table_draft {
    const blw_context* context;
    const blw_skeleton* skeleton;
    size_t max_bytes;

    BLWI_ARRAY(blwi_pose_clip) clips;
    BLWI_ARRAY(blwi_base) bases;
    BLWI_ARRAY(blwi_run) runs;
    BLWI_ARRAY(blwi_channel_pack) packs;
    BLWI_ARRAY(blwi_key_times) key_times;
    blwi_times time_table;
    BLWI_ARRAY(float) keys;
    size_t padding; /* The floats that must follow the keys. */

    /* The keys of the last run, pack after pack, until it is closed. */
    BLWI_ARRAY(float) open_keys;
    blwi_pose_clip open_clip;
} blwi_table_draft;

blw_result blwi_tables_begin(blwi_table_draft* draft);

/* No fewer than the keys that still fit. */
size_t blwi_tables_free_floats(const blwi_table_draft* draft);

/* Packs that follow one another share a run if they can. */
blw_result blwi_tables_add_pack(blwi_table_draft* draft, blwi_channel_pack pack, size_t components,
                                const blwi_frames* frames);

/* Gives a group's joints where no pack moves them, or NULL if there is no such place. Call it by rising group, after
 * the clip's packs. Other groups are at rest. */
blw_result blwi_tables_add_base(blwi_table_draft* draft, uint32_t group, const blw_joint_group* joints);

blw_result blwi_tables_end_clip(blwi_table_draft* draft);

/* There must be a clip for each of the lengths. */
blw_result blwi_tables_finish(const blwi_table_draft* draft, const blwi_clip_set* lengths, blw_pose_clips** clips);

void blwi_tables_free(blwi_table_draft* draft);

#endif
