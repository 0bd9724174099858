#include "tween/channel.h"

#include "core/error.h"
#include "core/maths.h"
#include "simd/tween/kernels.h"
#include "timeline/builder.h"

#include <math.h>
#include <string.h>

#define STRAIGHT_ARC 1e-9 /* Below this, a chord is as good as its arc. */

/* An easing is a float, so an int's exact half can fall short by this much of the way. It still counts as a half. */
#define TIE_ERROR 0x1p-23
#define LARGEST_TIE_ERROR 0x1p-10

enum {
    MAX_TARGET_SIZE = 65536,
    ROTATION_FLOATS = 4
};

blwi_channel_kind blwi_channel_kind_of(blw_value_type type) {
    if (type == BLW_TYPE_QUAT) {
        return BLWI_CHANNEL_ROTATION;
    }
    return type == BLW_TYPE_INT ? BLWI_CHANNEL_INT : BLWI_CHANNEL_FLOAT;
}

static double dot(const double a[ROTATION_FLOATS], const double b[ROTATION_FLOATS]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

/* Floats and rotations follow the rules for a timeline's keys. */
static blw_result read_value(blwi_channel_kind kind, const void* source, blwi_channel_value* value, blw_error* error) {
    *value = (blwi_channel_value){{0}};
    if (kind == BLWI_CHANNEL_INT) {
        memcpy(&value->whole, source, sizeof value->whole);
        return BLW_OK;
    }
    const blwi_track_plan rotation = {.type = BLW_TYPE_QUAT, .size = sizeof value->floats};
    return kind == BLWI_CHANNEL_FLOAT ? blwi_store_floats(source, 1, value->floats, error)
                                      : blwi_store_value(&rotation, source, value->floats, error);
}

static size_t value_size(const blw_tween_target* target) {
    switch (target->type) {
    case BLW_TYPE_FLOAT:
    case BLW_TYPE_INT:
        return sizeof(float);
    case BLW_TYPE_VEC2:
        return 2 * sizeof(float);
    case BLW_TYPE_VEC3:
        return 3 * sizeof(float);
    case BLW_TYPE_VEC4:
    case BLW_TYPE_QUAT:
        return 4 * sizeof(float);
    default:
        return target->size;
    }
}

static blw_result check_value(blwi_channel_kind kind, const char* source, uint32_t count, const char* name,
                              blw_error* error) {
    for (uint32_t i = 0; i < count; i++) {
        blwi_channel_value value;
        BLWI_TRY_IN(read_value(kind, source + i * sizeof(float), &value, error), error, "%s", name);
    }
    return BLW_OK;
}

uint32_t blwi_target_channel_count(const blw_tween_target* target) {
    return target->type == BLW_TYPE_QUAT ? 1 : (uint32_t)(value_size(target) / sizeof(float));
}

blw_result blwi_target_check(const blw_tween_target* target, blw_error* error) {
    BLWI_REQUIRE((unsigned)target->type <= BLW_TYPE_INT, error, "type is %d, which is not a blended type",
                 (int)target->type);
    const size_t size = value_size(target);
    BLWI_REQUIRE(size > 0 && size <= MAX_TARGET_SIZE && size % sizeof(float) == 0, error,
                 "size is %zu, and a float array needs a multiple of 4 from 4 to 65,536", size);
    BLWI_REQUIRE(target->size == 0 || target->size == size, error, "size is %zu, and the type has %zu bytes",
                 target->size, size);
    BLWI_TRY(blwi_destination_check(target->destination, _Alignof(float), error));
    BLWI_REQUIRE(target->to != NULL, error, "to is NULL");

    const blwi_channel_kind kind = blwi_channel_kind_of(target->type);
    const uint32_t count = blwi_target_channel_count(target);
    BLWI_TRY(check_value(kind, target->to, count, "to", error));
    return target->from != NULL ? check_value(kind, target->from, count, "from", error) : BLW_OK;
}

blwi_tween_channel blwi_target_channel(const blw_tween_target* target, uint32_t component) {
    const uint32_t offset = component * (uint32_t)sizeof(float);
    blwi_tween_channel channel = {.destination = blwi_destination_tidy(target->destination),
                                  .next = BLW_NONE,
                                  .earlier = BLW_NONE,
                                  .next_head = BLW_NONE,
                                  .kind = (uint8_t)blwi_channel_kind_of(target->type),
                                  .has_from = target->from != NULL};
    if (channel.destination.resolve != NULL) {
        channel.offset = offset;
    } else {
        channel.destination.data = (char*)channel.destination.data + offset;
    }
    read_value(channel.kind, (const char*)target->to + offset, &channel.to, NULL);
    if (channel.has_from) {
        blwi_channel_set_from(&channel, (const char*)target->from + offset);
    }
    return channel;
}

/* From the chords to the end and to its opposite, which stay precise where a dot product does not. */
static double signed_arc(const blwi_tween_channel* channel) {
    double apart[ROTATION_FLOATS];
    double together[ROTATION_FLOATS];
    for (int i = 0; i < ROTATION_FLOATS; i++) {
        apart[i] = (double)channel->from.floats[i] - (double)channel->to.floats[i];
        together[i] = (double)channel->from.floats[i] + (double)channel->to.floats[i];
    }
    const double direct = sqrt(dot(apart, apart));
    const double opposite = sqrt(dot(together, together));
    const double arc = 2.0 * (direct <= opposite ? blwi_atan2(direct, opposite) : blwi_atan2(opposite, direct));
    const double nonzero = arc > STRAIGHT_ARC ? arc : STRAIGHT_ARC;
    return direct <= opposite ? nonzero : -nonzero;
}

void blwi_channel_set_from(blwi_tween_channel* channel, const void* value) {
    if (value == NULL || read_value(channel->kind, value, &channel->from, NULL) != BLW_OK) {
        channel->from = channel->to;
    }
    if (channel->kind == BLWI_CHANNEL_ROTATION) {
        channel->arc = signed_arc(channel);
    }
}

static int32_t blend_whole(int32_t from, int32_t to, double eased) {
    const double moved = ((double)to - (double)from) * eased;
    const double tie_error = fabs(moved) * TIE_ERROR;
    const double half = 0.5 + (tie_error < LARGEST_TIE_ERROR ? tie_error : LARGEST_TIE_ERROR);
    const int64_t whole = from + (int64_t)(moved < 0.0 ? moved - half : moved + half);
    if (whole < INT32_MIN) {
        return INT32_MIN;
    }
    return whole > INT32_MAX ? INT32_MAX : (int32_t)whole;
}

/* Slerp, from Shoemake, "Animating Rotation with Quaternion Curves" (1985). Normalising stands in for the division by
 * the sine of the arc. */
static void blend_rotation(const blwi_tween_channel* channel, double eased, float floats[ROTATION_FLOATS]) {
    const double from_weight = blwi_sin((1.0 - eased) * fabs(channel->arc));
    const double to_weight = blwi_sin(eased * channel->arc);
    double rotation[ROTATION_FLOATS];
    for (int i = 0; i < ROTATION_FLOATS; i++) {
        rotation[i] = from_weight * (double)channel->from.floats[i] + to_weight * (double)channel->to.floats[i];
    }
    const double scale = 1.0 / sqrt(dot(rotation, rotation));
    for (int i = 0; i < ROTATION_FLOATS; i++) {
        floats[i] = blwi_round_off((float)(rotation[i] * scale), BLWI_VALUE_GRAIN);
    }
}

void blwi_channel_write(const blwi_tween_channel* channel, blwi_progress progress, void* value) {
    blwi_channel_value result = progress.stage == BLWI_AT_START ? channel->from : channel->to;
    if (channel->kind == BLWI_CHANNEL_ROTATION) {
        if (progress.stage == BLWI_BETWEEN) {
            blend_rotation(channel, (double)progress.eased, result.floats);
        }
        memcpy(value, &result, sizeof result);
        return;
    }
    if (progress.stage == BLWI_BETWEEN && channel->kind == BLWI_CHANNEL_INT) {
        result.whole = blend_whole(channel->from.whole, channel->to.whole, (double)progress.eased);
    } else if (progress.stage == BLWI_BETWEEN) {
        result.floats[0] = blwi_tween_blend(channel->from.floats[0], channel->to.floats[0], progress.eased);
    }
    memcpy(value, &result, sizeof(float));
}
