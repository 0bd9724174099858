/* A channel is the unit of claiming: one float, int or rotation that a tween moves. */
#ifndef BLWI_TWEEN_CHANNEL_H
#define BLWI_TWEEN_CHANNEL_H

#include "billow/tween.h"
#include "core/destination.h"
#include "core/dvector.h"
#include "core/index.h"
#include "simd/denormal.h"

#include <string.h>

/* The size of any float in a channel, so that differences cannot overflow. */
#define BLWI_CHANNEL_LIMIT 1e30f

enum {
    BLWI_MAX_TARGET_SIZE = 65536
};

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

/* Where one channel's value lies. */
typedef struct blwi_channel_site {
    blw_destination destination; /* A fixed address is the channel's own. */
    uint32_t offset;             /* Bytes past what a resolver gives. */
    uint32_t kind;
} blwi_channel_site;

/* The channels of one root that share a site form a chain, from the one that begins last, which is the head, to the one
 * that begins first. Only heads claim and write. Heads that are floats side by side, with chains that are alike, make
 * up a row of at most four. */
typedef struct blwi_tween_channel {
    blwi_channel_site site;
    uint32_t tween;
    uint32_t next; /* Of the same tween. */
    uint32_t earlier;
    uint32_t later;
    uint32_t head;
    uint32_t layer;     /* An additive channel's, or that of a claimed one's site. BLW_NONE if there is none. */
    uint16_t component; /* Among its tween's, for a shake's seed. It may wrap. */
    uint16_t continues_target : 1; /* It is the float after the channel before it. */
    uint16_t has_from : 1;
    uint16_t relative : 1;
    uint16_t additive : 1;
    uint16_t claim_on_begin : 1;
    uint16_t deferred : 1; /* Its start is not known until it begins, */
    uint16_t pending : 1;  /* and that is still to come. */

    /* These, `next_head` and `row` are for heads. */
    uint16_t claimed : 1;
    uint16_t gone : 1;      /* Its resolver gave NULL. */
    uint16_t waiting : 1;   /* The first of its chain is pending, so it leaves the site alone. */
    uint16_t ordered : 1;   /* Whenever one of its chain has begun, so have all the earlier ones. */
    uint16_t in_layer : 1;  /* Its offset is in the layer's sum. */
    uint16_t row_width : 3; /* In heads. 0 but for the first of a row. */
    uint32_t next_head;

    blwi_channel_value from;
    blwi_channel_value to;
    blwi_channel_value swing; /* As the kernels have it, in floats. A relative channel keeps its given `to` here. */
    uint32_t row;             /* Among its root's. */
    uint32_t next_deferred;   /* Of the same root, in the order of beginning. */
    union {
        float arc;    /* Of a rotation, as the kernels have it. */
        float period; /* Of an angle. */
        struct {
            float applied; /* The offset in the layer's sum. */
            float settled; /* What it has left in the value for good. */
        } offset;
    } by_kind;
} blwi_tween_channel;

_Static_assert(sizeof(blwi_tween_channel) <= 2 * BLWI_ALIGNMENT && offsetof(blwi_tween_channel, from) <= BLWI_ALIGNMENT,
               "freeing a channel reads one cache line, and any other use two");

/* `motion` is the tween's. */
blw_result blwi_target_check(const blw_tween_target* target, blw_tween_motion motion, blw_error* error);
uint32_t blwi_target_channel_count(const blw_tween_target* target);
bool blwi_target_is_additive(const blw_tween_target* target, blw_tween_motion motion);
blwi_channel_site blwi_target_site(const blw_tween_target* target, uint32_t component);

/* Makes one channel of a checked target, linked to nothing. */
void blwi_target_channel(const blw_tween_target* target, blw_tween_motion motion, uint32_t component,
                         blwi_tween_channel* channel);

/* Floats and rotations follow the rules for a timeline's keys. */
blw_result blwi_channel_read(blwi_channel_kind kind, const void* source, blwi_channel_value* value, blw_error* error);

/* Takes the start from `value`, or from the end if that is NULL or not valid. */
void blwi_channel_set_from(blwi_tween_channel* channel, const void* value);

/* Works out what follows from the start and the end, once either has changed. */
void blwi_channel_join_ends(blwi_tween_channel* channel);

static inline size_t blwi_kind_size(uint32_t kind) {
    return kind == BLWI_CHANNEL_ROTATION ? sizeof(blwi_channel_value) : sizeof(float);
}

static inline size_t blwi_channel_size(const blwi_tween_channel* channel) {
    return blwi_kind_size(channel->site.kind);
}

static inline blwi_channel_site blwi_site_beside(blwi_channel_site site) {
    if (site.destination.resolve != NULL) {
        site.offset += (uint32_t)sizeof(float);
    } else {
        site.destination.data = (float*)site.destination.data + 1;
    }
    return site;
}

/* For a record of one to two cache lines. Given it whole, GCC would use a slow string instruction. */
static inline void blwi_record_clear(void* record, size_t size) {
    memset(record, 0, BLWI_ALIGNMENT);
    memset((char*)record + BLWI_ALIGNMENT, 0, size - BLWI_ALIGNMENT);
}

/* All zero, and linked to nothing. */
static inline void blwi_channel_clear(blwi_tween_channel* channel) {
    blwi_record_clear(channel, sizeof *channel);
    channel->next = BLW_NONE;
    channel->earlier = BLW_NONE;
    channel->later = BLW_NONE;
    channel->layer = BLW_NONE;
    channel->next_head = BLW_NONE;
    channel->next_deferred = BLW_NONE;
}

/* A finite float for a channel, that is not denormal. */
static inline float blwi_channel_narrow(double value) {
    const double limit = (double)BLWI_CHANNEL_LIMIT;
    if (fabs(value) >= (double)BLWI_LEAST_VALUE && fabs(value) <= limit) {
        return (float)value;
    }
    return blwi_narrow(value > limit ? limit : value < -limit ? -limit : value);
}

/* Floats side by side get buckets side by side, which share a cache line. */
static inline uint32_t blwi_site_hash(const blwi_channel_site* site) {
    const uint64_t address = (uint64_t)(uintptr_t)site->destination.data + site->offset;
    return blwi_index_hash(site->destination.key, address >> 6) + (uint32_t)(address >> 2 & 15);
}

static inline bool blwi_site_equal(const blwi_channel_site* a, const blwi_channel_site* b) {
    return blwi_destination_equal(&a->destination, &b->destination) && a->offset == b->offset && a->kind == b->kind;
}

#endif
