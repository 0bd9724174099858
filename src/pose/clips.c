/* A set of pose clips: putting it together, and sampling it. bake/ makes the clips. */
#include "pose/clips.h"

#include "core/error.h"
#include "core/layout.h"
#include "core/stride.h"

#include <string.h>

static void lay_out(uint32_t group_count, uint32_t clip_count, blwi_layout* layout, blw_pose_clips* clips) {
    const uint64_t channels = blwi_spare_channel(group_count);
    blwi_pose_tables* tables = &clips->tables;
    (void)blwi_layout_take(layout, 1, sizeof *clips);
    clips->lengths.lengths = blwi_layout_take(layout, (uint64_t)clip_count + 1, sizeof(blwi_clip_length));
    tables->clips = blwi_layout_take(layout, (uint64_t)clip_count + 1, sizeof(void*));
    tables->rest_pose = blwi_layout_take(layout, group_count, sizeof(blw_joint_group));
    tables->rest_values = blwi_layout_take(layout, channels, sizeof(float[4]));
    tables->pose_offsets = blwi_layout_take(layout, channels, sizeof(uint32_t));
    tables->uses = blwi_layout_take(layout, channels, 1);
    tables->is_part_used = blwi_layout_take(layout, channels / BLWI_GROUP_JOINTS, sizeof(bool));
}

blw_result blwi_pose_clips_begin(const blw_context* resolved, uint32_t group_count, uint32_t clip_count,
                                 size_t max_bytes, blw_pose_clips** clips) {
    blwi_layout layout = {0};
    lay_out(group_count, clip_count, &layout, &(blw_pose_clips){.bytes = 0});
    if (layout.used > max_bytes) {
        return BLW_ERROR_LIMIT;
    }
    if (!blwi_layout_allocate(&layout, resolved)) {
        return BLW_ERROR_MEMORY;
    }
    blw_pose_clips* made = (void*)layout.block;
    lay_out(group_count, clip_count, &layout, made);
    made->context = *resolved;
    made->bytes = blwi_layout_size(&layout);
    made->lengths.kernels = blwi_wrap_kernels_for(blwi_context_tier(resolved));
    made->lengths.count = clip_count;
    made->tables.group_count = group_count;
    for (size_t id = 0; id <= clip_count; id++) {
        ((const blwi_pose_clip**)made->tables.clips)[id] = &made->empty;
        blwi_pose_clips_set_length(made, (blw_clip)id, 0);
    }
    for (size_t channel = 0; channel < blwi_spare_channel(group_count); channel++) {
        ((uint32_t*)made->tables.pose_offsets)[channel] =
            (uint32_t)blwi_pose_offset(channel / BLWI_JOINT_PARTS, channel % BLWI_JOINT_PARTS);
    }
    *clips = made;
    return BLW_OK;
}

void blwi_pose_clips_set_skeleton(blw_pose_clips* clips, blwi_skeleton_identity identity, const void* rest) {
    const blwi_pose_tables* tables = &clips->tables;
    clips->skeleton = identity;
    const blw_joint_group* pose = memcpy((float*)tables->rest_pose, rest, tables->group_count * sizeof *pose);
    for (size_t channel = 0; channel < blwi_spare_channel(tables->group_count); channel++) {
        blwi_pose_read_channel(pose, channel, (float*)tables->rest_values + channel * 4);
    }
}

void blwi_pose_clips_set_length(blw_pose_clips* clips, blw_clip id, blw_time length) {
    BLWI_ASSERT(id <= clips->lengths.count && length >= 0 && length < BLWI_CLIP_LENGTH_LIMIT);
    ((blwi_clip_length*)clips->lengths.lengths)[id] = blwi_clip_length_of(length);
    clips->lengths.has_long_clip |= blwi_lane_shift(length) > 0;
}

static size_t group_part_of(size_t channel) {
    return channel / BLWI_GROUP_CHANNELS * BLWI_JOINT_PARTS + channel % BLWI_JOINT_PARTS;
}

static void note_uses(blwi_pose_tables* tables, blwi_pack_form form, const blwi_channel_pack* pack) {
    const uint8_t use = blwi_form_is_constant(form) ? BLWI_CHANNEL_IS_SET : BLWI_CHANNEL_MOVES;
    tables->forms |= 1U << form;
    for (size_t lane = 0; lane < pack->channel_count; lane++) {
        const size_t channel = pack->targets[lane] / BLWI_CHANNEL_BYTES;
        BLWI_ASSERT(channel < blwi_spare_channel(tables->group_count));
        uint8_t* most = (uint8_t*)tables->uses + channel;
        tables->used_channels += *most == BLWI_CHANNEL_RESTS;
        *most = use > *most ? use : *most;
        bool* is_part_used = (bool*)tables->is_part_used + group_part_of(channel);
        tables->used_group_parts += !*is_part_used;
        *is_part_used = true;
    }
}

void blwi_pose_clips_adopt(blw_pose_clips* clips, blw_clip id, blwi_pose_clip* clip) {
    BLWI_ASSERT(id < clips->lengths.count && clips->tables.clips[id] == &clips->empty);
    ((const blwi_pose_clip**)clips->tables.clips)[id] = clip;
    clips->bytes += clip->size;
    for (size_t i = 0; i < clip->run_count; i++) {
        const blwi_run* run = blwi_clip_runs(clip) + i;
        const blwi_channel_pack* pack = blwi_clip_at(clip, run->packs);
        for (blwi_pack_form form = 0; form < BLWI_PACK_FORMS; form++) {
            for (size_t k = 0; k < run->pack_counts[form]; k++) {
                clips->pack_count++;
                clips->group_pack_count += pack->spread == BLWI_PACK_IS_GROUP;
                note_uses(&clips->tables, form, pack++);
            }
        }
    }
}

blw_result blw_pose_clips_rebind(blw_pose_clips* clips, const blw_skeleton* skeleton, blw_error* error) {
    BLWI_REQUIRE(clips != NULL, error, "clips is NULL");
    BLWI_REQUIRE(skeleton != NULL, error, "skeleton is NULL");
    BLWI_REQUIRE(clips->skeleton.joints == skeleton->identity.joints &&
                     clips->tables.group_count == skeleton->group_count,
                 error, "skeleton has other names or parents than the one that the clips were baked for");
    blwi_pose_clips_set_skeleton(clips, skeleton->identity, skeleton->rest);
    return BLW_OK;
}

bool blwi_pose_clips_are_dense(const blw_pose_clips* clips) {
    return clips->group_pack_count > clips->pack_count / 3 * 2;
}

const blwi_pose_sample_kernels* blwi_pose_clips_kernels(const blw_pose_clips* clips, blwi_tier tier) {
    return blwi_pose_clips_are_dense(clips) ? blwi_pose_groups_kernels_for(tier) : blwi_pose_sample_kernels_for(tier);
}

/* The used channels fill `targets` from its start, and the others from its end. */
static void plan_channels(const uint8_t* uses, uint32_t* targets, blwi_sampling_plan* plan) {
    const blwi_joint_set joints = plan->joints;
    uint32_t* used = targets;
    uint32_t* resting = targets + joints.count * BLWI_JOINT_PARTS;
    for (size_t i = 0; i < joints.count; i++) {
        const uint32_t first = joints.joints[i] * BLWI_JOINT_PARTS;
        for (uint32_t part = 0; part < BLWI_JOINT_PARTS; part++) {
            *(uses[first + part] != BLWI_CHANNEL_RESTS ? used++ : --resting) = (first + part) * BLWI_CHANNEL_BYTES;
        }
    }
    plan->used_count = (size_t)(used - targets);
    plan->resting_count = joints.count * BLWI_JOINT_PARTS - plan->used_count;
}

static void plan_groups(const bool* is_part_used, uint32_t* targets, blwi_sampling_plan* plan) {
    const blwi_joint_set joints = plan->joints;
    size_t count = 0;
    for (uint32_t i = 0; i < joints.group_count * BLWI_JOINT_PARTS; i++) {
        const uint32_t group = i / BLWI_JOINT_PARTS;
        if (is_part_used[i] && (joints.bits == NULL || joints.bits[group] != 0)) {
            targets[count++] = (group * BLWI_GROUP_CHANNELS + i % BLWI_JOINT_PARTS) * BLWI_CHANNEL_BYTES;
        }
    }
    plan->used_count = count;
    for (size_t i = 0; i < joints.count; i++) {
        const uint32_t joint = joints.joints[i];
        for (uint32_t part = 0; part < BLWI_JOINT_PARTS; part++) {
            if (!is_part_used[joint / BLWI_GROUP_JOINTS * BLWI_JOINT_PARTS + part]) {
                targets[count++] = (joint * BLWI_JOINT_PARTS + part) * BLWI_CHANNEL_BYTES;
            }
        }
    }
    plan->resting_count = count - plan->used_count;
}

blwi_sampling_plan blwi_pose_clips_plan(const blw_pose_clips* clips, blwi_tier tier, blwi_joint_set joints,
                                        uint32_t* targets) {
    blwi_sampling_plan plan = {.joints = joints, .kernels = blwi_pose_clips_kernels(clips, tier), .used = targets};
    if (blwi_pose_clips_are_dense(clips)) {
        plan_groups(clips->tables.is_part_used, targets, &plan);
    } else {
        plan_channels(clips->tables.uses, targets, &plan);
    }
    BLWI_ASSERT(plan.used_count + plan.resting_count <= joints.count * BLWI_JOINT_PARTS);
    plan.resting = targets + plan.used_count;
    return plan;
}

static blwi_strided array_of_poses(const blw_joint_group* poses, size_t stride, uint32_t group_count, bool is_output) {
    return (blwi_strided){"poses", poses, stride, group_count * sizeof *poses, _Alignof(float), is_output};
}

blw_result blwi_poses_check(const blw_joint_group* poses, size_t stride, uint32_t group_count, bool is_output,
                            size_t first, size_t count, blw_error* error) {
    return blwi_strided_check(array_of_poses(poses, stride, group_count, is_output), first, count, error);
}

blw_result blw_pose_clips_sample(const blw_pose_clips* clips, const blw_batch* batch, blw_joint_group* poses,
                                 size_t poses_stride, blw_error* error) {
    BLWI_REQUIRE(clips != NULL, error, "clips is NULL");
    const uint32_t group_count = clips->tables.group_count;
    BLWI_TRY(blwi_batch_check(batch, clips->lengths.count, error));
    BLWI_TRY(blwi_batch_check_array(batch, array_of_poses(poses, poses_stride, group_count, true), error));

    const blwi_pose_sample_kernels* kernels = blwi_pose_clips_kernels(clips, blwi_context_tier(&clips->context));
    blwi_playheads playheads;
    float* targets[BLWI_BLOCK];
    for (size_t done = 0; done < batch->count; done += BLWI_BLOCK) {
        const size_t first = batch->first + done;
        const size_t count = blwi_block_count(batch->count - done);
        blwi_playheads_resolve(&clips->lengths, batch, first, count, &playheads);
        for (size_t i = 0; i < count; i++) {
            playheads.clips[i] = blwi_playheads_clip(&playheads, i);
            targets[i] =
                blwi_strided_at(poses, poses_stride, group_count * sizeof *poses, blwi_batch_index(batch, first + i));
        }
        kernels->sample_poses(&clips->tables, playheads.clips, playheads.times, targets, count);
    }
    return BLW_OK;
}

void blw_pose_clips_destroy(blw_pose_clips* clips) {
    if (clips == NULL) {
        return;
    }
    for (size_t id = 0; id < clips->lengths.count; id++) {
        if (clips->tables.clips[id] != &clips->empty) {
            blwi_release(&clips->context, (void*)clips->tables.clips[id]);
        }
    }
    blwi_release(&clips->context, clips);
}

uint32_t blw_pose_clips_count(const blw_pose_clips* clips) {
    return clips->lengths.count;
}

blw_time blw_pose_clips_length(const blw_pose_clips* clips, blw_clip clip) {
    return clip < clips->lengths.count ? (blw_time)clips->lengths.lengths[clip].length : 0;
}

size_t blw_pose_clips_bytes(const blw_pose_clips* clips) {
    return clips->bytes;
}

blw_pose_clip_info blw_pose_clips_clip_info(const blw_pose_clips* clips, blw_clip clip) {
    const blwi_pose_clip* baked = clip < clips->lengths.count ? clips->tables.clips[clip] : &clips->empty;
    return (blw_pose_clip_info){.bytes = baked->size, .error = baked->error};
}
