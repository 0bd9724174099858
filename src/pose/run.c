#include "pose/run.h"

/* Frames start on this, so that the vectors of full packs straddle no cache line. */
static const size_t frame_alignment = BLWI_PACK_CHANNELS * sizeof(float);

/* Gives the part's offset. */
static uint32_t take(blwi_layout* layout, uint64_t count, size_t size, size_t next_alignment) {
    const uint64_t offset = layout->used;
    (void)blwi_layout_take_aligned(layout, count, size, next_alignment);
    return (uint32_t)offset;
}

blwi_run* blwi_clip_lay_out_header(uint32_t run_count, blwi_layout* layout) {
    BLWI_ASSERT(layout->used == 0);
    (void)take(layout, 1, sizeof(blwi_pose_clip), sizeof(uint32_t));
    return blwi_layout_take_aligned(layout, run_count, sizeof(blwi_run), sizeof(uint32_t));
}

static size_t cell_count(const blwi_run* run) {
    return (size_t)(run->last_time >> run->cell_shift) + 2;
}

blwi_run blwi_run_lay_out(const blwi_run_shape* shape, blwi_layout* layout) {
    BLWI_ASSERT(shape->frame_count > 0 && shape->last_time < INT32_MAX);
    blwi_run run = {.last_time = shape->last_time, .segment_shift = (uint16_t)shape->segment_shift};
    size_t pack_count = 0;
    size_t constant_values = 0;
    for (blwi_pack_form form = 0; form < BLWI_PACK_FORMS; form++) {
        const size_t channels = shape->channel_counts[form];
        BLWI_ASSERT(channels <= (size_t)BLWI_RUN_PACKS * BLWI_PACK_CHANNELS);
        run.pack_counts[form] = (uint8_t)((channels + BLWI_PACK_CHANNELS - 1) / BLWI_PACK_CHANNELS);
        pack_count += run.pack_counts[form];
        if (blwi_form_is_constant(form)) {
            constant_values += blwi_form_values(form) * channels;
        } else {
            run.frame_values += (uint32_t)(blwi_form_values(form) * channels);
        }
    }

    /* With up to two cells a frame, even frames are never more than one step from their cell's. */
    while (run.last_time >> run.cell_shift >= 2 * shape->frame_count) {
        run.cell_shift++;
    }
    run.packs = take(layout, pack_count, sizeof(blwi_channel_pack), sizeof(uint32_t));
    run.times = take(layout, shape->frame_count + 1, sizeof(uint32_t), sizeof(uint32_t));
    if (run.segment_shift == 0) {
        run.cells = take(layout, cell_count(&run), sizeof(uint32_t), frame_alignment);
        run.frames = take(layout, shape->frame_count * run.frame_values, sizeof(float), sizeof(float));
    } else {
        const size_t segments = blwi_segment_count((size_t)shape->frame_count, run.segment_shift);
        run.cells = take(layout, cell_count(&run), sizeof(uint32_t), sizeof(uint32_t));
        run.frames = take(layout, segments, sizeof(uint32_t), sizeof(uint32_t));
    }
    run.constants = take(layout, constant_values + BLWI_PACK_CHANNELS, sizeof(float), sizeof(float));
    return run;
}

blwi_segment_frames blwi_segment_frames_at(size_t frame_count, uint32_t shift, size_t segment) {
    BLWI_ASSERT(segment < blwi_segment_count(frame_count, shift));
    const size_t first = segment << shift;
    const size_t most = ((size_t)1 << shift) + 1;
    return (blwi_segment_frames){first, frame_count - first < most ? frame_count - first : most};
}

uint32_t blwi_segment_lay_out(size_t frame_values, size_t frame_count, size_t frame_bits, blwi_layout* layout) {
    const uint64_t bytes =
        blwi_segment_header_bytes(frame_values) + (uint64_t)frame_count * blwi_frame_bytes(frame_bits);
    return take(layout, bytes, 1, sizeof(uint32_t));
}

void blwi_segments_end(blwi_layout* layout) {
    (void)take(layout, BLWI_SEGMENTS_PADDING, 1, sizeof(uint32_t));
}

void blwi_run_index_times(const blwi_run* run, const uint32_t* times, uint32_t* cells) {
    uint32_t frame = 0;
    for (size_t cell = 0; cell < cell_count(run); cell++) {
        while (times[frame] < run->last_time && times[frame + 1] <= (uint64_t)cell << run->cell_shift) {
            frame++;
        }
        cells[cell] = frame;
    }
}

/* Names a lane for each joint that shares a group and a part with `channel`, and counts them. */
static size_t map_group(const uint32_t* channels, size_t count, uint32_t channel, uint32_t* lanes_of_joints) {
    size_t mapped = 0;
    *lanes_of_joints = 0x88888888;
    for (uint32_t lane = 0; lane < count; lane++) {
        if (channels[lane] / BLWI_GROUP_CHANNELS == channel / BLWI_GROUP_CHANNELS &&
            channels[lane] % BLWI_JOINT_PARTS == channel % BLWI_JOINT_PARTS) {
            *lanes_of_joints ^= (8 | lane) << channels[lane] / BLWI_JOINT_PARTS % BLWI_GROUP_JOINTS * 4;
            mapped++;
        }
    }
    return mapped;
}

static blwi_channel_pack pack_of(const uint32_t* channels, size_t count, size_t first_value, uint32_t group_count) {
    BLWI_ASSERT(count > 0 && count <= BLWI_PACK_CHANNELS && first_value <= UINT16_MAX);
    blwi_channel_pack pack = {.first_value = (uint16_t)first_value, .channel_count = (uint8_t)count};
    for (size_t lane = 0; lane < BLWI_PACK_CHANNELS; lane++) {
        pack.targets[lane] = (lane < count ? channels[lane] : blwi_spare_channel(group_count)) * BLWI_CHANNEL_BYTES;
    }
    const size_t in_first = map_group(channels, count, channels[0], &pack.lanes_of_joints[0]);
    const size_t in_last = map_group(channels, count, channels[count - 1], &pack.lanes_of_joints[1]);
    const bool are_one = pack.lanes_of_joints[0] == pack.lanes_of_joints[1];
    if (pack.lanes_of_joints[0] == 0x76543210) {
        pack.spread = BLWI_PACK_IS_GROUP;
    } else if (in_first + (are_one ? 0 : in_last) == count) {
        pack.spread = BLWI_PACK_IN_TWO_GROUPS;
    }
    return pack;
}

void blwi_run_make_packs(const blwi_run_shape* shape, const uint32_t* channels, uint32_t group_count,
                         blwi_channel_pack* packs) {
    size_t constant_values = 0;
    size_t frame_values = 0;
    for (blwi_pack_form form = 0; form < BLWI_PACK_FORMS; form++) {
        size_t* used = blwi_form_is_constant(form) ? &constant_values : &frame_values;
        for (size_t left = shape->channel_counts[form]; left > 0;) {
            const size_t count = left < BLWI_PACK_CHANNELS ? left : BLWI_PACK_CHANNELS;
            *packs++ = pack_of(channels, count, *used, group_count);
            *used += blwi_form_values(form) * count;
            channels += count;
            left -= count;
        }
    }
}
