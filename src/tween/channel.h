/* A channel is the unit of claiming: one float, int or rotation that a tween moves. */
#ifndef BLWI_TWEEN_CHANNEL_H
#define BLWI_TWEEN_CHANNEL_H

#include "billow/tween.h"
#include "core/destination.h"

typedef enum blwi_channel_kind {
    BLWI_CHANNEL_FLOAT,
    BLWI_CHANNEL_INT,
    BLWI_CHANNEL_ROTATION
} blwi_channel_kind;

/* What a kind does not use is 0. */
typedef union blwi_channel_value {
    float floats[4];
    int32_t whole;
} blwi_channel_value;

/* The channels of one outermost tween that share a destination form a chain, from the one that begins last, which is
 * the head, to the one that begins first. Only heads claim and write. */
typedef struct blwi_tween_channel {
    blw_destination destination; /* A fixed address is the channel's own. */
    blwi_channel_value from;
    blwi_channel_value to;
    double arc;      /* Between a rotation's ends on the unit sphere. Negative if the short way leads to -to. */
    uint32_t offset; /* Bytes past what a resolver gives. */
    uint32_t tween;
    uint32_t next; /* Of the same tween. */
    uint32_t earlier;
    uint32_t next_head;
    uint8_t kind;
    bool has_from;
    bool claimed;
    bool gone; /* Its resolver gave NULL. */
} blwi_tween_channel;

/* How far a tween has come. The ends are told apart, since their values must be exact. */
typedef struct blwi_progress {
    enum {
        BLWI_AT_START,
        BLWI_BETWEEN,
        BLWI_AT_END
    } stage;
    float eased;
} blwi_progress;

blw_result blwi_target_check(const blw_tween_target* target, blw_error* error);
uint32_t blwi_target_channel_count(const blw_tween_target* target);

/* One channel of a checked target, linked to nothing. */
blwi_tween_channel blwi_target_channel(const blw_tween_target* target, uint32_t component);

blwi_channel_kind blwi_channel_kind_of(blw_value_type type);

/* Takes the start from `value`, or from the end if that is NULL or not valid. */
void blwi_channel_set_from(blwi_tween_channel* channel, const void* value);

void blwi_channel_write(const blwi_tween_channel* channel, blwi_progress progress, void* value);

#endif
