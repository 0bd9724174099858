/* Sampling baked pose clips. bake/ makes them. */
#include "pose/clips.h"

#include "core/context.h"
#include "core/error.h"
#include "core/stride.h"

blw_result blwi_poses_check(const blw_joint_group* poses, size_t stride, uint32_t group_count, bool is_output,
                            size_t first, size_t count, blw_error* error) {
    const blwi_strided array = {"poses", poses, stride, group_count * sizeof *poses, _Alignof(float), is_output};
    return blwi_strided_check(array, first, count, error);
}

blw_result blw_pose_clips_sample(const blw_pose_clips* clips, const blw_batch* batch, blw_joint_group* poses,
                                 size_t poses_stride, blw_error* error) {
    BLWI_REQUIRE(clips != NULL, error, "clips is NULL");
    BLWI_TRY(blwi_batch_check(batch, clips->lengths.count, error));
    BLWI_TRY(blwi_poses_check(poses, poses_stride, clips->group_count, true, batch->first, batch->count, error));

    const blwi_pose_sample_kernels* kernels = blwi_pose_sample_kernels_for(blwi_context_tier(&clips->context));
    const size_t step = blwi_stride_bytes(poses_stride, clips->group_count * sizeof *poses) / sizeof(float);
    const blwi_groups all = {NULL, clips->group_count};
    blwi_playheads playheads;
    for (size_t done = 0; done < batch->count; done += BLWI_BLOCK) {
        const size_t first = batch->first + done;
        const size_t count = blwi_block_count(batch->count - done);
        blwi_playheads_resolve(&clips->lengths, batch, first, count, &playheads);
        for (size_t i = 0; i < count; i++) {
            float* pose = (float*)poses + (first + i) * step;
            kernels->sample(&clips->tables, blwi_playheads_clip(&playheads, i), playheads.times[i], all, pose);
        }
    }
    return BLW_OK;
}

void blw_pose_clips_destroy(blw_pose_clips* clips) {
    if (clips != NULL) {
        blwi_release(&clips->context, clips);
    }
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
