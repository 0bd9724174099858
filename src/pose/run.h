/* Where the parts of a clip's block go. That follows from the runs' shapes alone. */
#ifndef BLWI_POSE_RUN_H
#define BLWI_POSE_RUN_H

#include "core/layout.h"
#include "simd/pose/clip_format.h"

typedef struct blwi_run_shape {
    uint32_t channel_counts[BLWI_PACK_FORMS]; /* Each form's packs are full, but for its last. */
    uint64_t frame_count;
    uint32_t last_time;
    uint32_t segment_shift;
} blwi_run_shape;

/* Takes the header and the table of runs, and gives the table. NULL while measuring. */
blwi_run* blwi_clip_lay_out_header(uint32_t run_count, blwi_layout* layout);

/* Takes the run's parts up to its segments, and writes none of them. The offsets hold if the layout ends under 4 GiB.
 */
blwi_run blwi_run_lay_out(const blwi_run_shape* shape, blwi_layout* layout);

static inline size_t blwi_segment_count(size_t frame_count, uint32_t shift) {
    BLWI_ASSERT(frame_count >= 2 && shift > 0 && shift <= BLWI_MAX_SEGMENT_SHIFT);
    return ((frame_count - 2) >> shift) + 1;
}

typedef struct blwi_segment_frames {
    size_t first;
    size_t count;
} blwi_segment_frames;

blwi_segment_frames blwi_segment_frames_at(size_t frame_count, uint32_t shift, size_t segment);

/* Takes one segment, and gives its offset. */
uint32_t blwi_segment_lay_out(size_t frame_values, size_t frame_count, size_t frame_bits, blwi_layout* layout);

/* Takes what follows a run's last segment. */
void blwi_segments_end(blwi_layout* layout);

/* Writes the cells for the run's times. */
void blwi_run_index_times(const blwi_run* run, const uint32_t* times, uint32_t* cells);

/* Writes the run's packs. Its channels are listed by form, and they differ. */
void blwi_run_make_packs(const blwi_run_shape* shape, const uint32_t* channels, uint32_t group_count,
                         blwi_channel_pack* packs);

#endif
