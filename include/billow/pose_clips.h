/* A timeline's clips, baked again for one skeleton so that whole poses are sampled at once.
 *
 * The clips keep the timeline's ids and lengths, so ask the timeline for names and events. Nothing is held per
 * character: seeking and reversing cost the same as playing. A channel that does not move has no keys.
 *
 * A rotation is within 0.01 degree of true slerp, is unit length, and may come back with either sign. A translation or
 * a scale is within 1e-5 of the timeline's, relative to its largest value in the clip. Jumps land on the timeline's
 * tick. What a clip does not key keeps the rest pose, and so does every joint in an unknown clip. */
#ifndef BILLOW_POSE_CLIPS_H
#define BILLOW_POSE_CLIPS_H

#include "billow/skeleton.h"
#include "billow/timeline.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct blw_pose_clips blw_pose_clips;

/* The tracks that move one joint. Set those that it lacks to BLW_NONE, as 0 is a track. */
typedef struct blw_joint_tracks {
    blw_track translation; /* BLW_TYPE_VEC3 */
    blw_track rotation;    /* BLW_TYPE_QUAT */
    blw_track scale;       /* BLW_TYPE_VEC3 */
} blw_joint_tracks;

typedef struct blw_pose_clips_desc {
    const blw_skeleton* skeleton;
    const blw_timeline* timeline;

    /* One for each joint. NULL binds by name: the joint "hips" takes the tracks "hips/translation", "hips/rotation"
     * and "hips/scale", where they exist. It is then an error if the timeline has tracks and none is bound. */
    const blw_joint_tracks* tracks;

    size_t max_bytes; /* Baking fails before it takes more than this for the clips. 0 is the most, 2 GiB. */
} blw_pose_clips_desc;

/* The clips need neither the skeleton nor the timeline afterwards. */
BLW_API blw_result blw_pose_clips_create(const blw_context* context, const blw_pose_clips_desc* desc,
                                         blw_pose_clips** clips, blw_error* error);
BLW_API void blw_pose_clips_destroy(blw_pose_clips* clips);

/* Writes a pose for every character of the batch. It needs no scratch and does not allocate. */
BLW_API blw_result blw_pose_clips_sample(const blw_pose_clips* clips, const blw_batch* batch, blw_joint_group* poses,
                                         size_t poses_stride, blw_error* error);

BLW_API uint32_t blw_pose_clips_count(const blw_pose_clips* clips);
BLW_API blw_time blw_pose_clips_length(const blw_pose_clips* clips, blw_clip clip);

/* The memory that the baked clips hold. */
BLW_API size_t blw_pose_clips_bytes(const blw_pose_clips* clips);

#ifdef __cplusplus
}
#endif

#endif
