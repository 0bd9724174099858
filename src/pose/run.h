/* Where the parts of a clip's block go. That follows from the runs' shapes alone. */
#ifndef BLWI_POSE_RUN_H
#define BLWI_POSE_RUN_H

#include "core/layout.h"
#include "simd/pose/clip_format.h"

typedef struct blwi_run_shape {
    uint32_t channel_counts[BLWI_PACK_FORMS]; /* Each form's packs are full, but for its last. */
    uint64_t frame_count;
    uint32_t last_time;
} blwi_run_shape;

/* Takes the header and the table of runs, and gives the table. NULL while measuring. */
blwi_run* blwi_clip_lay_out_header(uint32_t run_count, blwi_layout* layout);

/* Takes the run's parts, and writes none of them. The offsets hold if the layout ends under 4 GiB. */
blwi_run blwi_run_lay_out(const blwi_run_shape* shape, blwi_layout* layout);

/* Writes the cells for the run's times. */
void blwi_run_index_times(const blwi_run* run, const uint32_t* times, uint32_t* cells);

/* The channels differ, and there are from 1 to BLWI_PACK_CHANNELS. */
blwi_channel_pack blwi_pack_of(const uint32_t* channels, size_t count, size_t first_value, uint32_t group_count);

#endif
