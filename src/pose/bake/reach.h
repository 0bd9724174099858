/* How far an error in each channel can move a point of the character, in one clip. */
#ifndef BLWI_POSE_BAKE_REACH_H
#define BLWI_POSE_BAKE_REACH_H

#include "pose/bake/bindings.h"
#include "pose/bake/channels.h"

/* Lengths are upper bounds over the whole clip. */
typedef struct blwi_joint_reach {
    double shell;       /* The radius of its shell, in its own space. */
    double translation; /* Its length. */
    double scale;       /* Its largest component. */
    double gain;        /* The most that its ancestors scale it by. */
    double reach;       /* To the furthest shell that hangs from it, in its own space. */
    uint32_t depth;     /* The keyed channels that it and its ancestors have. */
} blwi_joint_reach;

/* Fills in a reach for each joint, from a summary of each keyed channel. Gives the greatest depth. */
uint32_t blwi_reaches_find(const blwi_clip_source* source, const blwi_track_summary* summaries, double shell,
                           blwi_joint_reach* reaches);

/* The most that a point moves for each unit of distance in the channel's values. */
double blwi_channel_leverage(const blwi_joint_reach* reaches, uint32_t channel);

#endif
