/* Which tracks move which joints. */
#ifndef BLWI_POSE_BINDINGS_H
#define BLWI_POSE_BINDINGS_H

#include "billow/pose_clips.h"

/* A joint's translation, rotation and scale. */
enum {
    BLWI_JOINT_PARTS = 3
};

typedef struct blwi_joint_part {
    const char* name;
    blw_value_type type;
    size_t plane;
    size_t components;
} blwi_joint_part;

blwi_joint_part blwi_joint_part_at(size_t index);

/* Writes BLWI_JOINT_PARTS checked track ids, or BLW_NONE, for each joint. */
blw_result blwi_bind_tracks(const blw_context* context, const blw_pose_clips_desc* desc, blw_track* tracks,
                            blw_error* error);

#endif
