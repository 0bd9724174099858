/* A set of baked pose clips, as the rest of the pose code sees it. */
#ifndef BLWI_POSE_CLIPS_H
#define BLWI_POSE_CLIPS_H

#include "billow/pose_clips.h"
#include "clip/playhead.h"
#include "pose/skeleton.h"
#include "simd/pose/sampling.h"

/* Keeps every offset within 31 bits, and every size within a 32-bit size_t. */
#define BLWI_POSE_BYTE_LIMIT ((size_t)1 << 31)

/* It and its tables are one block of memory, and each clip is another. */
struct blw_pose_clips {
    blw_context context;
    blwi_skeleton_identity skeleton;
    size_t bytes;
    size_t pack_count;
    size_t group_pack_count; /* Those that are whole groups. */
    blwi_clip_set lengths;
    blwi_pose_tables tables;
    blwi_pose_clip empty; /* Stands for unknown clips, and those that were not baked. */
};

/* Makes a set of empty clips, with no length. Fails with BLW_ERROR_LIMIT if that alone takes more than `max_bytes`, or
 * with BLW_ERROR_MEMORY. */
blw_result blwi_pose_clips_begin(const blw_context* resolved, uint32_t group_count, uint32_t clip_count,
                                 size_t max_bytes, blw_pose_clips** clips);

/* `rest` is a pose at any alignment. */
void blwi_pose_clips_set_skeleton(blw_pose_clips* clips, blwi_skeleton_identity identity, const void* rest);
void blwi_pose_clips_set_length(blw_pose_clips* clips, blw_clip id, blw_time length);

/* The set takes over a block from its own allocator, in place of an empty clip. */
void blwi_pose_clips_adopt(blw_pose_clips* clips, blw_clip id, blwi_pose_clip* clip);

/* Whether their packs are mostly whole groups. */
bool blwi_pose_clips_are_dense(const blw_pose_clips* clips);

const blwi_pose_sample_kernels* blwi_pose_clips_kernels(const blw_pose_clips* clips, blwi_tier tier);

/* What sample_lanes needs to know of the joints. `targets` has room for all their channels. */
blwi_sampling_plan blwi_pose_clips_plan(const blw_pose_clips* clips, blwi_tier tier, blwi_joint_set joints,
                                        uint32_t* targets);

static inline uint32_t blwi_playheads_clip(const blwi_playheads* playheads, size_t index) {
    return playheads->mixed ? playheads->clips[index] : playheads->clip;
}

/* Checks an array of poses of `group_count` groups each. */
blw_result blwi_poses_check(const blw_joint_group* poses, size_t stride, uint32_t group_count, bool is_output,
                            size_t first, size_t count, blw_error* error);

#endif
