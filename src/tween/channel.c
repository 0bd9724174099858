#include "tween/channel.h"

#include "core/dvector.h"
#include "core/error.h"
#include "core/maths.h"
#include "simd/denormal.h"
#include "timeline/builder.h"

#include <math.h>
#include <string.h>

/* In turns. Any shorter arc is as straight as this one, to a float. */
#define STRAIGHT_ARC 1e-4

enum {
    ROTATION_FLOATS = 4
};

static blwi_channel_kind kind_of(blw_value_type type) {
    if (type == BLW_TYPE_QUAT) {
        return BLWI_CHANNEL_ROTATION;
    }
    return type == BLW_TYPE_INT ? BLWI_CHANNEL_INT : BLWI_CHANNEL_FLOAT;
}

blw_result blwi_channel_read(blwi_channel_kind kind, const void* source, blwi_channel_value* value, blw_error* error) {
    *value = (blwi_channel_value){{0}};
    if (kind == BLWI_CHANNEL_ROTATION) {
        const blwi_track_plan rotation = {.type = BLW_TYPE_QUAT, .size = sizeof value->floats};
        return blwi_store_value(&rotation, source, value->floats, error);
    }
    memcpy(value, source, sizeof(float));
    if (kind == BLWI_CHANNEL_INT) {
        return BLW_OK;
    }
    if (!(fabsf(value->floats[0]) <= BLWI_CHANNEL_LIMIT)) {
        return blwi_store_floats(source, 1, value->floats, error); /* For its message. */
    }
    value->floats[0] = blwi_flush_below(value->floats[0], BLWI_LEAST_VALUE);
    return BLW_OK;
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

static blw_result check_value(const blw_tween_target* target, const char* source, const char* name, blw_error* error) {
    const uint32_t count = blwi_target_channel_count(target);
    for (uint32_t i = 0; i < count; i++) {
        blwi_channel_value value;
        BLWI_TRY_IN(blwi_channel_read(kind_of(target->type), source + i * sizeof(float), &value, error), error, "%s",
                    name);
    }
    return BLW_OK;
}

uint32_t blwi_target_channel_count(const blw_tween_target* target) {
    return target->type == BLW_TYPE_QUAT ? 1 : (uint32_t)(value_size(target) / sizeof(float));
}

static bool swings_back(blw_tween_motion motion) {
    return motion == BLW_MOTION_PUNCH || motion == BLW_MOTION_SHAKE;
}

bool blwi_target_is_additive(const blw_tween_target* target, blw_tween_motion motion) {
    return target->mode == BLW_TARGET_ADDITIVE || swings_back(motion);
}

static blw_result check_mode(const blw_tween_target* target, blw_tween_motion motion, blw_error* error) {
    const bool has_floats = kind_of(target->type) == BLWI_CHANNEL_FLOAT;
    const bool additive = blwi_target_is_additive(target, motion);
    BLWI_REQUIRE((unsigned)target->mode <= BLW_TARGET_ADDITIVE, error, "mode is %d, which is no mode",
                 (int)target->mode);
    BLWI_REQUIRE(has_floats || !additive, error, "an int or a rotation cannot be additive, punched or shaken");
    BLWI_REQUIRE(target->from == NULL || !swings_back(motion), error, "from is given, and a punch or a shake has none");
    if (target->period != 0.0f) {
        BLWI_REQUIRE(target->period >= BLWI_LEAST_VALUE && target->period <= BLWI_CHANNEL_LIMIT, error,
                     "period is %g, and must be 0, or from 1e-30 to 1e30", (double)target->period);
        BLWI_REQUIRE(has_floats && !additive && target->mode == BLW_TARGET_ABSOLUTE, error,
                     "period is given, and only absolute floats can be angles");
    }
    return BLW_OK;
}

blw_result blwi_target_check(const blw_tween_target* target, blw_tween_motion motion, blw_error* error) {
    BLWI_REQUIRE((unsigned)target->type <= BLW_TYPE_INT, error, "type is %d, which is not a blended type",
                 (int)target->type);
    const size_t size = value_size(target);
    BLWI_REQUIRE(size > 0 && size <= BLWI_MAX_TARGET_SIZE && size % sizeof(float) == 0, error,
                 "size is %zu, and a float array needs a multiple of 4 from 4 to 65,536", size);
    BLWI_REQUIRE(target->size == 0 || target->size == size, error, "size is %zu, and the type has %zu bytes",
                 target->size, size);
    BLWI_TRY(blwi_destination_check(target->destination, _Alignof(float), error));
    BLWI_REQUIRE(target->to != NULL, error, "to is NULL");
    BLWI_TRY(check_mode(target, motion, error));
    BLWI_TRY(check_value(target, target->to, "to", error));
    return target->from != NULL ? check_value(target, target->from, "from", error) : BLW_OK;
}

static void find_site(const blw_tween_target* target, uint32_t component, blwi_channel_site* site) {
    const uint32_t offset = component * (uint32_t)sizeof(float);
    const blw_destination* destination = &target->destination;
    const bool is_resolved = destination->resolve != NULL;
    site->destination.data = is_resolved ? destination->data : (char*)destination->data + offset;
    site->destination.resolve = destination->resolve;
    site->destination.key = is_resolved ? destination->key : 0;
    site->offset = is_resolved ? offset : 0;
    site->kind = kind_of(target->type);
}

blwi_channel_site blwi_target_site(const blw_tween_target* target, uint32_t component) {
    blwi_channel_site site;
    find_site(target, component, &site);
    return site;
}

void blwi_target_channel(const blw_tween_target* target, blw_tween_motion motion, uint32_t component,
                         blwi_tween_channel* channel) {
    const size_t offset = component * sizeof(float);
    blwi_channel_clear(channel);
    find_site(target, component, &channel->site);
    channel->continues_target = component > 0;
    channel->additive = blwi_target_is_additive(target, motion);
    channel->relative = target->mode == BLW_TARGET_RELATIVE && !channel->additive;
    channel->has_from = target->from != NULL || channel->additive;
    channel->by_kind.period = target->period > 0.0f ? target->period : 0.0f;
    blwi_channel_read(channel->site.kind, (const char*)target->to + offset,
                      channel->relative || swings_back(motion) ? &channel->swing : &channel->to, NULL);
    if (target->from != NULL) {
        blwi_channel_set_from(channel, (const char*)target->from + offset);
    }
}

/* From the chords to the end and to its opposite, which stay precise where a dot product does not. */
static float signed_arc(const blwi_tween_channel* channel) {
    double apart = 0.0;
    double together = 0.0;
    for (int i = 0; i < ROTATION_FLOATS; i++) {
        const double from = (double)channel->from.floats[i];
        const double to = (double)channel->to.floats[i];
        apart += (from - to) * (from - to);
        together += (from + to) * (from + to);
    }
    const bool is_direct = apart <= together;
    const double arc = blwi_atan2(sqrt(is_direct ? apart : together), sqrt(is_direct ? together : apart)) / BLWI_PI;
    const double nonzero = arc > STRAIGHT_ARC ? arc : STRAIGHT_ARC;
    return (float)(is_direct ? nonzero : -nonzero);
}

static blwi_dquat rotation_of(const blwi_channel_value* value) {
    return blwi_dquat_of((blw_quat){value->floats[0], value->floats[1], value->floats[2], value->floats[3]});
}

static void set_relative_end(blwi_tween_channel* channel) {
    if (channel->site.kind == BLWI_CHANNEL_FLOAT) {
        channel->to.floats[0] = blwi_channel_narrow((double)channel->from.floats[0] + (double)channel->swing.floats[0]);
    } else if (channel->site.kind == BLWI_CHANNEL_INT) {
        const int64_t sum = (int64_t)channel->from.whole + channel->swing.whole;
        channel->to.whole = sum > INT32_MAX ? INT32_MAX : sum < INT32_MIN ? INT32_MIN : (int32_t)sum;
    } else {
        const blw_quat end = blwi_dquat_narrow(
            blwi_dquat_normalise(blwi_dquat_multiply(rotation_of(&channel->from), rotation_of(&channel->swing))));
        memcpy(&channel->to, &end, sizeof end);
    }
}

void blwi_channel_join_ends(blwi_tween_channel* channel) {
    if (channel->site.kind == BLWI_CHANNEL_ROTATION) {
        channel->by_kind.arc = signed_arc(channel);
    } else if (!channel->additive && channel->by_kind.period > 0.0f) {
        const double from = (double)channel->from.floats[0];
        const double period = (double)channel->by_kind.period;
        const double turns = floor(((double)channel->to.floats[0] - from) / period + 0.5);
        channel->from.floats[0] = blwi_channel_narrow(from + turns * period);
    }
}

void blwi_channel_set_from(blwi_tween_channel* channel, const void* value) {
    if (value == NULL || blwi_channel_read(channel->site.kind, value, &channel->from, NULL) != BLW_OK) {
        /* A relative channel has no end without a start, so both are its offset. */
        channel->to = channel->relative ? channel->swing : channel->to;
        channel->from = channel->to;
    } else if (channel->relative) {
        set_relative_end(channel);
    }
    blwi_channel_join_ends(channel);
}
