/* A timeline's clips, baked again for one skeleton so that whole poses are sampled at once.
 *
 * The clips keep the timeline's ids and lengths, so ask the timeline for names and events. Nothing is held per
 * character: seeking and reversing cost the same as playing. A channel that does not move has no keys.
 *
 * Clips are exact unless the desc has a tolerance. An exact rotation is within 0.01 degree of true slerp, and an exact
 * translation or scale is within 1e-5 of the timeline's, relative to its largest value in the clip. Every call takes
 * both kinds. A rotation is unit length, and may come back with either sign. Jumps land on the timeline's tick. What a
 * clip does not key keeps the rest pose, and so does every joint in an unknown clip. */
#ifndef BILLOW_POSE_CLIPS_H
#define BILLOW_POSE_CLIPS_H

#include "billow/baked.h"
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

    /* Compresses the clips. In model space, no point within `shell` of a joint is then further from where the timeline
     * puts it than `tolerance` at the keys, or than twice that between them. Both are in the skeleton's units: for
     * metres, 0.0001 and 0.03 suit a person. A tolerance of 0 gives exact clips, and a shell of 0 is 0.03. */
    float tolerance;
    float shell;

    /* The clips to bake, in any order. NULL is all. The others keep their ids and lengths, and give the rest pose. */
    const blw_clip* subset;
    size_t subset_count;

    /* For more keys than should be in memory at once. `timeline` then gives only the tracks and the clips' lengths.
     * This is called once for each clip to bake, in rising order. It sets `*keys` to a timeline whose clip 0 is that
     * clip, at the same length and on tracks of the same names, or leaves it NULL for the keys in `timeline`. They
     * must last until the next call, or the end of baking. A failure ends the bake, with its result and its error. */
    blw_result (*load_clip)(blw_clip clip, const blw_timeline** keys, void* user, blw_error* error);
    void* user;
} blw_pose_clips_desc;

typedef struct blw_pose_clip_info {
    size_t bytes; /* 0 for a clip that is unknown, or was not in the subset. */

    /* A close upper bound on the largest error at any key, or 0 if no tolerance was set. It is over the tolerance only
     * if that is finer than floats can keep to. */
    float error;
} blw_pose_clip_info;

/* The clips need neither the skeleton nor the timeline afterwards. */
BLW_API blw_result blw_pose_clips_create(const blw_context* context, const blw_pose_clips_desc* desc,
                                         blw_pose_clips** clips, blw_error* error);
BLW_API void blw_pose_clips_destroy(blw_pose_clips* clips);

/* To and from a baked file (baked.h), where their kind is "pose_clips". They load for a skeleton with the names and
 * parents of the one that they were baked for. */
BLW_API blw_baked_item blw_pose_clips_item(const char* name, const blw_pose_clips* clips);
BLW_API blw_result blw_pose_clips_load(const blw_context* context, const blw_baked* file, const char* name,
                                       const blw_skeleton* skeleton, blw_pose_clips** clips, blw_error* error);

/* Switches the clips to a skeleton with the same names and parents, and another rest pose. A channel that a clip does
 * not key, or holds at its old rest value, takes the new rest value. The rest stays as it was baked, so this is for
 * small changes, and does not retarget. No other call may use the clips meanwhile. */
BLW_API blw_result blw_pose_clips_rebind(blw_pose_clips* clips, const blw_skeleton* skeleton, blw_error* error);

/* Writes a pose for every character of the batch. It needs no scratch and does not allocate. */
BLW_API blw_result blw_pose_clips_sample(const blw_pose_clips* clips, const blw_batch* batch, blw_joint_group* poses,
                                         size_t poses_stride, blw_error* error);

BLW_API uint32_t blw_pose_clips_count(const blw_pose_clips* clips);
BLW_API blw_time blw_pose_clips_length(const blw_pose_clips* clips, blw_clip clip);

/* The memory that the baked clips hold. */
BLW_API size_t blw_pose_clips_bytes(const blw_pose_clips* clips);

BLW_API blw_pose_clip_info blw_pose_clips_clip_info(const blw_pose_clips* clips, blw_clip clip);

#ifdef __cplusplus
}
#endif

#endif
