/* Pose clips in a baked file. It holds each run's shape and keys, and all that the kernels index by is made again from
 * those, so that no offset comes from the file. */
#include "baked/section.h"
#include "pose/clips.h"
#include "pose/run.h"
#include "timeline/builder.h"

#include <float.h>
#include <string.h>

enum {
    LEAST_CLIP_BYTES = sizeof(int64_t) + sizeof(uint32_t),
    LEAST_RUN_BYTES = BLWI_PACK_FORMS + 3 * sizeof(uint32_t)
};

static size_t constant_values_of(const uint32_t* channel_counts) {
    return blwi_form_values(BLWI_CONSTANT_VECTORS) * channel_counts[BLWI_CONSTANT_VECTORS] +
           blwi_form_values(BLWI_CONSTANT_ROTATIONS) * channel_counts[BLWI_CONSTANT_ROTATIONS];
}

static void write_byte(blwi_writer* writer, size_t value) {
    BLWI_ASSERT(value <= UINT8_MAX);
    blwi_write_array(writer, &(uint8_t){(uint8_t)value}, 1, 1);
}

static void write_segments(const blwi_pose_clip* clip, const blwi_run* run, size_t frame_count, blwi_writer* writer) {
    const uint32_t* offsets = blwi_clip_at(clip, run->frames);
    const size_t count = run->frame_values;
    for (size_t segment = 0; segment < blwi_segment_count(frame_count, run->segment_shift); segment++) {
        const uint32_t* ranges = blwi_clip_at(clip, offsets[segment]);
        const uint16_t* bit_offsets = (const void*)(ranges + count);
        for (size_t i = 0; i < count; i++) {
            write_byte(writer, (size_t)(bit_offsets[i + 1] - bit_offsets[i]));
        }
        blwi_write_array(writer, ranges, count, sizeof *ranges);
        const size_t frames = blwi_segment_frames_at(frame_count, run->segment_shift, segment).count;
        blwi_write_array(writer, blwi_clip_at(clip, offsets[segment] + blwi_segment_header_bytes(count)),
                         frames * blwi_frame_bytes(bit_offsets[count]), 1);
    }
}

static void write_run(const blwi_pose_clip* clip, const blwi_run* run, blwi_writer* writer) {
    const blwi_channel_pack* packs = blwi_clip_at(clip, run->packs);
    uint32_t channel_counts[BLWI_PACK_FORMS] = {0};
    size_t pack_count = 0;
    for (size_t form = 0; form < BLWI_PACK_FORMS; form++) {
        for (size_t i = 0; i < run->pack_counts[form]; i++) {
            channel_counts[form] += packs[pack_count++].channel_count;
        }
        write_byte(writer, channel_counts[form]);
    }
    const size_t frame_count = (run->cells - run->times) / sizeof(uint32_t) - 1;
    blwi_write_u32(writer, run->segment_shift);
    blwi_write_u32(writer, (uint32_t)frame_count);
    blwi_write_array(writer, blwi_clip_at(clip, run->times), frame_count, sizeof(uint32_t));
    for (size_t i = 0; i < pack_count; i++) {
        for (size_t lane = 0; lane < packs[i].channel_count; lane++) {
            blwi_write_u32(writer, packs[i].targets[lane] / BLWI_CHANNEL_BYTES);
        }
    }
    blwi_write_array(writer, blwi_clip_at(clip, run->constants), constant_values_of(channel_counts), sizeof(float));
    if (run->segment_shift == 0) {
        blwi_write_array(writer, blwi_clip_at(clip, run->frames), frame_count * run->frame_values, sizeof(float));
    } else {
        write_segments(clip, run, frame_count, writer);
    }
}

static blw_result write_clips(const blw_baked_item* item, blwi_writer* writer, blw_error* error) {
    (void)error;
    const blw_pose_clips* clips = item->object;
    blwi_write_u64(writer, clips->skeleton.joints);
    blwi_write_u64(writer, clips->skeleton.rest);
    blwi_write_u32(writer, clips->tables.group_count);
    blwi_write_array(writer, clips->tables.rest_pose, clips->tables.group_count, sizeof(blw_joint_group));
    blwi_write_u32(writer, clips->lengths.count);
    for (blw_clip id = 0; id < clips->lengths.count; id++) {
        const blwi_pose_clip* clip = clips->tables.clips[id];
        blwi_write_i64(writer, blw_pose_clips_length(clips, id));
        blwi_write_u32(writer, clip != &clips->empty);
        if (clip != &clips->empty) {
            blwi_write_f32(writer, clip->error);
            blwi_write_u32(writer, clip->run_count);
        }
        for (size_t run = 0; run < clip->run_count; run++) {
            write_run(clip, blwi_clip_runs(clip) + run, writer);
        }
    }
    return BLW_OK;
}

static const blwi_section_type clips_type = {.kind = "pose_clips", .version = 1, .write = write_clips};

blw_baked_item blw_pose_clips_item(const char* name, const blw_pose_clips* clips) {
    return (blw_baked_item){.name = name, .type = &clips_type, .object = clips};
}

/* A clip is read twice. The first time checks its shape and measures it, and the second checks its values and fills the
 * block. */
typedef struct clip_reader {
    blwi_reader* reader;
    blw_pose_clips* clips;
    uint32_t* last_users; /* For each channel, one more than the last clip that had it. */
    blw_clip id;
    blwi_layout layout;
    uint32_t channel_count;
} clip_reader;

static void* block_at(const clip_reader* self, size_t offset) {
    return self->layout.block + offset;
}

static uint32_t u32_at(const unsigned char* bytes, size_t index) {
    uint32_t value;
    memcpy(&value, bytes + index * sizeof value, sizeof value);
    return value;
}

static blw_result read_floats(const clip_reader* self, size_t offset, size_t rows, size_t columns, blw_error* error) {
    const void* stored = columns > 0 ? blwi_read_view(self->reader, rows, columns * sizeof(float)) : NULL;
    uint32_t are_finite = 1;
    if (stored != NULL && self->layout.block != NULL) {
        const float* values = memcpy(block_at(self, offset), stored, rows * columns * sizeof(float));
        for (size_t i = 0; i < rows * columns; i++) {
            are_finite &= fabsf(values[i]) <= FLT_MAX;
        }
    }
    BLWI_READ_REQUIRE(self->reader, are_finite, error, "a key is not finite");
    return BLW_OK;
}

static blw_result read_shape(blwi_reader* reader, blwi_run_shape* shape, blw_error* error) {
    uint8_t counts[BLWI_PACK_FORMS];
    blwi_read_array(reader, counts, BLWI_PACK_FORMS, 1);
    shape->segment_shift = blwi_read_u32(reader);
    shape->frame_count = blwi_read_count(reader, sizeof(uint32_t));
    const bool is_quantised = shape->segment_shift != 0;
    bool moves = false;
    for (blwi_pack_form form = 0; form < BLWI_PACK_FORMS; form++) {
        const bool is_allowed = blwi_form_is_constant(form) || blwi_form_is_quantised(form) == is_quantised;
        BLWI_READ_REQUIRE(reader, counts[form] <= (is_allowed ? BLWI_RUN_PACKS * BLWI_PACK_CHANNELS : 0), error,
                          "a run has %u channels of form %d", counts[form], (int)form);
        shape->channel_counts[form] = counts[form];
        moves |= counts[form] > 0 && !blwi_form_is_constant(form);
    }
    BLWI_READ_REQUIRE(reader, shape->frame_count >= (moves ? 2 : 1), error, "a run has too few frames");
    BLWI_READ_REQUIRE(reader, shape->segment_shift <= (moves ? BLWI_MAX_SEGMENT_SHIFT : 0), error,
                      "a run's segment shift is %u", shape->segment_shift);
    return BLW_OK;
}

static blw_result fill_times(const clip_reader* self, const blwi_run* run, const void* stored, size_t count,
                             blw_error* error) {
    uint32_t* times = memcpy(block_at(self, run->times), stored, count * sizeof *times);
    times[count] = INT32_MAX;
    uint32_t rise = times[0] == 0;
    for (size_t i = 0; i < count; i++) {
        rise &= times[i] < times[i + 1];
    }
    BLWI_READ_REQUIRE(self->reader, rise, error, "a run's times do not rise from 0");
    blwi_run_index_times(run, times, block_at(self, run->cells));
    return BLW_OK;
}

static blw_result check_channel(const clip_reader* self, blwi_pack_form form, uint32_t channel, blw_error* error) {
    BLWI_READ_REQUIRE(self->reader, channel < blwi_spare_channel(self->clips->tables.group_count), error,
                      "channel %u is out of range", channel);
    BLWI_READ_REQUIRE(self->reader,
                      blwi_form_is_rotation(form) == (channel % BLWI_JOINT_PARTS == BLWI_ROTATION) &&
                          self->last_users[channel] != self->id + 1,
                      error, "channel %u comes twice, or has keys of another type", channel);
    self->last_users[channel] = self->id + 1;
    return BLW_OK;
}

static blw_result read_channels(clip_reader* self, const blwi_run* run, const blwi_run_shape* shape, blw_error* error) {
    uint32_t channels[BLWI_PACK_FORMS * BLWI_RUN_PACKS * BLWI_PACK_CHANNELS];
    size_t count = 0;
    for (blwi_pack_form form = 0; form < BLWI_PACK_FORMS; form++) {
        const size_t end = count + shape->channel_counts[form];
        blwi_read_array(self->reader, channels + count, end - count, sizeof *channels);
        for (; self->layout.block != NULL && count < end; count++) {
            BLWI_TRY(check_channel(self, form, channels[count], error));
        }
        count = end;
    }
    if (self->layout.block != NULL) {
        blwi_run_make_packs(shape, channels, self->clips->tables.group_count, block_at(self, run->packs));
        self->channel_count += (uint32_t)count;
    }
    return BLW_OK;
}

static blw_result read_segment(clip_reader* self, const blwi_run* run, size_t segment, size_t frame_count,
                               blw_error* error) {
    const size_t count = run->frame_values;
    const uint8_t* widths = blwi_read_view(self->reader, count, 1);
    const void* ranges = blwi_read_view(self->reader, count, sizeof(uint32_t));
    BLWI_TRY(blwi_reader_check(self->reader, error));
    size_t frame_bits = 0;
    uint8_t widest = 0;
    for (size_t i = 0; i < count; i++) {
        frame_bits += widths[i];
        widest = widths[i] > widest ? widths[i] : widest;
    }
    const size_t frame_bytes = blwi_frame_bytes(frame_bits);
    const void* bits = frame_bytes > 0 ? blwi_read_view(self->reader, frame_count, frame_bytes) : widths;
    BLWI_READ_REQUIRE(self->reader, widest <= BLWI_MAX_LEVEL_BITS, error, "a key has %u bits", widest);
    const uint32_t offset = blwi_segment_lay_out(count, frame_count, frame_bits, &self->layout);
    if (self->layout.block == NULL) {
        return BLW_OK;
    }
    ((uint32_t*)block_at(self, run->frames))[segment] = offset;
    memcpy(block_at(self, offset), ranges, count * sizeof(uint32_t));
    uint16_t* bit_offsets = block_at(self, offset + count * sizeof(uint32_t));
    for (size_t i = 1; i < count + BLWI_PACK_CHANNELS; i++) {
        bit_offsets[i] = (uint16_t)(bit_offsets[i - 1] + (i <= count ? widths[i - 1] : 0));
    }
    memcpy(block_at(self, offset + blwi_segment_header_bytes(count)), bits, frame_count * frame_bytes);
    return BLW_OK;
}

static blw_result read_frames(clip_reader* self, const blwi_run* run, size_t frame_count, blw_error* error) {
    if (run->segment_shift == 0) {
        return read_floats(self, run->frames, frame_count, run->frame_values, error);
    }
    for (size_t segment = 0; segment < blwi_segment_count(frame_count, run->segment_shift); segment++) {
        const blwi_segment_frames frames = blwi_segment_frames_at(frame_count, run->segment_shift, segment);
        BLWI_TRY(read_segment(self, run, segment, frames.count, error));
    }
    blwi_segments_end(&self->layout);
    return BLW_OK;
}

static blw_result read_run(clip_reader* self, blwi_run* run, blw_error* error) {
    blwi_run_shape shape;
    BLWI_TRY(read_shape(self->reader, &shape, error));
    const size_t frame_count = (size_t)shape.frame_count;
    const unsigned char* times = blwi_read_view(self->reader, frame_count, sizeof(uint32_t));
    BLWI_TRY(blwi_reader_check(self->reader, error));
    shape.last_time = u32_at(times, frame_count - 1);
    BLWI_READ_REQUIRE(self->reader, shape.last_time <= BLWI_LANE_TIME_MAX && frame_count - 1 <= shape.last_time, error,
                      "a run's last time is out of range");
    *run = blwi_run_lay_out(&shape, &self->layout);
    BLWI_TRY(self->layout.block != NULL ? fill_times(self, run, times, frame_count, error) : BLW_OK);
    BLWI_TRY(read_channels(self, run, &shape, error));
    BLWI_TRY(read_floats(self, run->constants, 1, constant_values_of(shape.channel_counts), error));
    return read_frames(self, run, frame_count, error);
}

static blw_result read_runs(clip_reader* self, uint32_t run_count, blw_error* error) {
    blwi_run* runs = blwi_clip_lay_out_header(run_count, &self->layout);
    for (size_t i = 0; i < run_count; i++) {
        blwi_run measured;
        BLWI_TRY(read_run(self, runs != NULL ? &runs[i] : &measured, error));
    }
    return BLW_OK;
}

static blw_result read_keys(clip_reader* self, blw_error* error) {
    blwi_reader* reader = self->reader;
    const float largest_error = blwi_read_f32(reader);
    const uint32_t run_count = blwi_read_count(reader, LEAST_RUN_BYTES);
    BLWI_READ_REQUIRE(reader, largest_error >= 0.0f && largest_error <= FLT_MAX, error, "its error is out of range");
    const blwi_reader start = *reader;
    self->layout = (blwi_layout){0};
    self->channel_count = 0;
    BLWI_TRY(read_runs(self, run_count, error));
    BLWI_READ_REQUIRE(reader, self->layout.used <= BLWI_POSE_BYTE_LIMIT - self->clips->bytes, error,
                      "the clips are larger than any that can be baked");
    if (!blwi_layout_allocate(&self->layout, &self->clips->context)) {
        return BLWI_FAIL_MEMORY(error, "pose clips");
    }
    *reader = start;
    blwi_pose_clip* clip = block_at(self, 0);
    const blw_result result = read_runs(self, run_count, error);
    if (result != BLW_OK) {
        blwi_release(&self->clips->context, clip);
        return result;
    }
    *clip = (blwi_pose_clip){(uint32_t)self->layout.used, run_count, self->channel_count, largest_error};
    blwi_pose_clips_adopt(self->clips, self->id, clip);
    return BLW_OK;
}

static blw_result read_clip(clip_reader* self, blw_error* error) {
    const blw_time length = blwi_read_i64(self->reader);
    const uint32_t is_baked = blwi_read_u32(self->reader);
    BLWI_READ_REQUIRE(self->reader, length >= 0 && length < BLWI_CLIP_LENGTH_LIMIT && is_baked <= 1, error,
                      "its length or its flags are out of range");
    blwi_pose_clips_set_length(self->clips, self->id, length);
    return is_baked != 0 ? read_keys(self, error) : BLW_OK;
}

/* Leaves what it made in `self`, also after a failure. */
static blw_result read_clips(clip_reader* self, const blw_context* context, const blw_skeleton* skeleton,
                             blw_error* error) {
    blwi_reader* reader = self->reader;
    const blwi_skeleton_identity identity = {.joints = skeleton->identity.joints, .rest = blwi_read_u64(reader)};
    const uint32_t groups = blwi_read_count(reader, sizeof(blw_joint_group));
    const void* rest = blwi_read_view(reader, groups, sizeof(blw_joint_group));
    const uint32_t count = blwi_read_count(reader, LEAST_CLIP_BYTES);
    BLWI_READ_REQUIRE(reader, count <= BLWI_MOST_CLIPS, error, "it has %u clips", count);
    BLWI_READ_REQUIRE(reader, groups == skeleton->group_count, error, "its rest pose has %u groups", groups);
    self->last_users = blwi_allocate(context, blwi_spare_channel(groups), sizeof(uint32_t));
    if (self->last_users == NULL ||
        blwi_pose_clips_begin(context, groups, count, BLWI_POSE_BYTE_LIMIT, &self->clips) != BLW_OK) {
        return BLWI_FAIL_MEMORY(error, "pose clips");
    }
    blwi_pose_clips_set_skeleton(self->clips, identity, rest);
    BLWI_READ_REQUIRE(reader, blwi_are_in_range(self->clips->tables.rest_pose, (size_t)groups * BLWI_GROUP_FLOATS),
                      error, "the rest pose is NaN or beyond +-1e30");
    for (self->id = 0; self->id < count; self->id++) {
        BLWI_TRY_IN(read_clip(self, error), error, "clip %u", self->id);
    }
    return BLW_OK;
}

blw_result blw_pose_clips_load(const blw_context* context, const blw_baked* file, const char* name,
                               const blw_skeleton* skeleton, blw_pose_clips** clips, blw_error* error) {
    BLWI_REQUIRE(clips != NULL, error, "clips is NULL");
    *clips = NULL;
    BLWI_REQUIRE(skeleton != NULL, error, "skeleton is NULL");
    blw_context resolved;
    BLWI_TRY(blwi_context_resolve(context, &resolved, error));
    blwi_reader reader;
    BLWI_TRY(blwi_section_open(file, &clips_type, name, &reader, error));
    BLWI_REQUIRE(blwi_read_u64(&reader) == skeleton->identity.joints || reader.failed, error,
                 "the clips were baked for another skeleton, with other names or parents");
    clip_reader self = {.reader = &reader};
    const blw_result result =
        blwi_section_close(&reader, &clips_type, read_clips(&self, &resolved, skeleton, error), error);
    blwi_release(&resolved, self.last_users);
    if (result != BLW_OK) {
        blw_pose_clips_destroy(self.clips);
        return result;
    }
    *clips = self.clips;
    return BLW_OK;
}
