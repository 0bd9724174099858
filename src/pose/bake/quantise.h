/* Rounding a draft's keys to whole steps, and writing them as the segments of simd/pose/clip_format.h. */
#ifndef BLWI_POSE_BAKE_QUANTISE_H
#define BLWI_POSE_BAKE_QUANTISE_H

#include "core/layout.h"
#include "pose/bake/draft.h"

/* One of a frame's values, over all the frames. */
typedef struct blwi_level_series {
    const int32_t* levels;
    uint32_t stride;
    uint32_t step_code;
} blwi_level_series;

/* It starts zeroed, and serves one clip after another. */
typedef struct blwi_quantiser {
    BLWI_ARRAY(int32_t) levels;           /* Laid out as the draft's keys. */
    BLWI_ARRAY(uint8_t) step_codes;       /* For each of the draft's channels. */
    BLWI_ARRAY(blwi_level_series) series; /* Room for a run's. */
    bool is_trial;                        /* Spares the search for the smallest segments, which changes no value. */
} blwi_quantiser;

/* Turns the draft's linear rotations into the three numbers that are stored, and makes room. False if memory ran out.
 */
bool blwi_quantiser_open(const blw_context* context, blwi_pose_draft* draft, blwi_quantiser* quantiser);

/* Rounds one of the draft's moving channels so that it strays by at most `distance`. False if it needs more bits than
 * there are, and so strays further. */
bool blwi_quantise_channel(blwi_quantiser* quantiser, const blwi_pose_draft* draft, size_t index, double distance);

blwi_level_series blwi_quantiser_series(const blwi_quantiser* quantiser, const blwi_pose_draft* draft,
                                        const blwi_draft_channel* channel, size_t value);

/* The shift that makes the run of these series smallest. */
uint32_t blwi_choose_segment_shift(const blwi_level_series* series, size_t count, size_t frame_count);

/* Takes room for a run's segments, and unless the layout is measuring, writes them and their table. */
void blwi_lay_out_segments(const blwi_run* run, const blwi_level_series* series, size_t frame_count,
                           blwi_layout* layout);

void blwi_quantiser_free(const blw_context* context, blwi_quantiser* quantiser);

#endif
