/* Which tracks move which joints. */
#ifndef BLWI_POSE_BAKE_BINDINGS_H
#define BLWI_POSE_BAKE_BINDINGS_H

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

/* A binding is one part of one joint, numbered joint * BLWI_JOINT_PARTS + part. */
typedef struct blwi_bindings {
    blw_track* tracks;   /* Of each binding, or BLW_NONE. */
    uint32_t* keyed;     /* The bindings that each clip keys, in rising order. */
    size_t* first_keyed; /* For each clip, then for an unknown one, and then the end. */
} blwi_bindings;

/* `bindings` starts zeroed. Free it also after a failure. */
blw_result blwi_bindings_make(const blw_context* context, const blw_pose_clips_desc* desc, blwi_bindings* bindings,
                              blw_error* error);
void blwi_bindings_free(const blw_context* context, blwi_bindings* bindings);

#endif
