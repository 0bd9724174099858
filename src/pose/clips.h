/* Baked pose clips, as the rest of the pose code sees them. */
#ifndef BLWI_POSE_CLIPS_H
#define BLWI_POSE_CLIPS_H

#include "billow/pose_clips.h"
#include "clip/playhead.h"
#include "simd/pose/kernels.h"

/* It and its tables are one block of memory. */
struct blw_pose_clips {
    blw_context context;
    uint64_t skeleton_identity;
    uint32_t group_count;
    size_t bytes;
    blwi_clip_set lengths;
    blwi_pose_tables tables; /* Has one clip more, without runs, which stands for every unknown one. */
};

static inline uint32_t blwi_playheads_clip(const blwi_playheads* playheads, size_t index) {
    return playheads->mixed ? playheads->clips[index] : playheads->clip;
}

/* Checks an array of poses of `group_count` groups each. */
blw_result blwi_poses_check(const blw_joint_group* poses, size_t stride, uint32_t group_count, bool is_output,
                            size_t first, size_t count, blw_error* error);

#endif
