/* A crowd's root joint: the space that it moves in, and its keys in each clip. */
#ifndef BLWI_POSE_ROOT_H
#define BLWI_POSE_ROOT_H

#include "billow/crowd.h"
#include "simd/pose/kernels.h"

enum {
    BLWI_CACHED_CLIPS = 128
};

typedef struct blwi_root {
    const blwi_pose_joint_kernels* sampling;
    const blwi_pose_root_kernels* kernels;
    size_t lanes;
    blw_joint joint;
    blwi_root_space space;

    /* What has been found of the joint in this call, by clip id modulo the size. */
    bool is_cached[BLWI_CACHED_CLIPS];
    blwi_joint_keys cache[BLWI_CACHED_CLIPS];
} blwi_root;

/* For a checked crowd with root axes. Fails if the root's ancestors have no size. */
blw_result blwi_root_prepare(const blw_crowd* crowd, blwi_root* root, blw_error* error);

/* False if no clip of the set moves the joint. */
static inline bool blwi_root_may_move(blw_joint joint, const blwi_pose_tables* tables) {
    const uint8_t* uses = tables->uses + (size_t)joint * BLWI_JOINT_PARTS;
    return uses[BLWI_TRANSLATION] == BLWI_CHANNEL_MOVES || uses[BLWI_ROTATION] == BLWI_CHANNEL_MOVES;
}

/* Lasts until the next call. */
static inline const blwi_joint_keys* blwi_root_keys(blwi_root* root, const blwi_pose_tables* tables, uint32_t clip) {
    const size_t slot = clip % BLWI_CACHED_CLIPS;
    if (!root->is_cached[slot] || root->cache[slot].clip != tables->clips[clip]) {
        root->sampling->find_joint(tables, clip, root->joint, &root->cache[slot]);
        root->is_cached[slot] = true;
    }
    return &root->cache[slot];
}

/* Takes the motion since the clip's start out of one pose in the API's layout. */
void blwi_root_remove_from_pose(blwi_root* root, const blwi_pose_tables* tables, uint32_t clip, float* pose);

#endif
