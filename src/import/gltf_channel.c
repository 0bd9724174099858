#include "import/gltf_channel.h"

#include "core/ticks.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    SNAP_RATE = 600, /* A multiple of 24, 25, 30, 50, 60 and 120. */
    CUBIC_PARTS = 3, /* In-tangent, value, out-tangent. */
    MAX_WEIGHTS = 65536 / sizeof(float)
};

const char* blwi_property_name(blwi_property property) {
    static const char names[BLWI_PROPERTY_COUNT][12] = {"translation", "rotation", "scale", "weights"};
    BLWI_ASSERT(property < BLWI_PROPERTY_COUNT);
    return names[property];
}

static blw_result read_target(blwi_gltf* gltf, const json_t* target, blwi_gltf_channel* channel) {
    blwi_load* load = gltf->load;
    const json_t* node = blwi_json_get(target, "node");
    if (node == NULL) {
        return BLW_OK;
    }
    const char* path = "";
    BLWI_TRY(blwi_json_string(load, target, "path", BLWI_REQUIRED, &path));
    for (int i = 0; i < BLWI_PROPERTY_COUNT; i++) {
        channel->property = (blwi_property)i;
        if (strcmp(path, blwi_property_name(channel->property)) == 0) {
            return blwi_json_index(load, node, "node", "nodes", gltf->asset->nodes.count, &channel->node);
        }
    }
    if (blwi_json_get(target, "extensions") != NULL) {
        return BLW_OK; /* An optional extension may bring paths of its own. */
    }
    return BLWI_MALFORMED(load, "path is \"%.*s\", not translation, rotation, scale or weights", BLWI_SHOWN(path));
}

static blw_result read_interpolation(blwi_load* load, const json_t* sampler, blw_interpolation* interpolation) {
    const char* name = "LINEAR";
    BLWI_TRY(blwi_json_string(load, sampler, "interpolation", BLWI_OPTIONAL, &name));
    if (strcmp(name, "LINEAR") == 0) {
        *interpolation = BLW_INTERPOLATE_BLEND;
    } else if (strcmp(name, "STEP") == 0) {
        *interpolation = BLW_INTERPOLATE_STEP;
    } else if (strcmp(name, "CUBICSPLINE") == 0) {
        *interpolation = BLW_INTERPOLATE_HERMITE;
    } else {
        return BLWI_MALFORMED(load, "interpolation is \"%.*s\", not LINEAR, STEP or CUBICSPLINE", BLWI_SHOWN(name));
    }
    return BLW_OK;
}

/* Morph weights come as scalars, so their number in a key follows from the counts. */
static blw_result measure_width(blwi_load* load, blwi_gltf_channel* channel) {
    const bool cubic = channel->interpolation == BLW_INTERPOLATE_HERMITE;
    const bool weights = channel->property == BLWI_WEIGHTS;
    const uint64_t needed = channel->times.count * (cubic ? CUBIC_PARTS : 1);
    BLWI_ASSERT(needed > 0);
    if (weights ? channel->values.count % needed != 0 : channel->values.count != needed) {
        return BLWI_MALFORMED(load,
                              "the output, accessors[%" PRIu32 "], has a count of %" PRIu64 ", but the input's %" PRIu64
                              " times need %s%" PRIu64 "%s",
                              channel->values.index, channel->values.count, channel->times.count,
                              weights ? "a multiple of " : "", needed, cubic ? " for CUBICSPLINE" : "");
    }
    const uint64_t width = channel->values.count / needed * channel->values.width;
    if (width > MAX_WEIGHTS) {
        return BLWI_FAIL(load->error, BLW_ERROR_LIMIT, "a key has %" PRIu64 " weights, past a track's limit of %d",
                         width, MAX_WEIGHTS);
    }
    channel->width = (size_t)width;
    return BLW_OK;
}

static blw_result read_sampler(blwi_gltf* gltf, const json_t* sampler, blwi_gltf_channel* channel) {
    static const size_t element_widths[BLWI_PROPERTY_COUNT] = {3, 4, 3, 1};
    blwi_load* load = gltf->load;
    BLWI_TRY(read_interpolation(load, sampler, &channel->interpolation));
    BLWI_TRY(blwi_accessor_find(gltf, sampler, "input", 1, &channel->times));
    BLWI_TRY(blwi_accessor_find(gltf, sampler, "output", element_widths[channel->property], &channel->values));
    if (!channel->times.component.is_float) {
        return BLWI_MALFORMED(load, "the input, accessors[%" PRIu32 "], must hold floats", channel->times.index);
    }
    BLWI_TRY(measure_width(load, channel));
    return blwi_load_count(load, &load->numbers, channel->times.count + channel->values.count * channel->values.width);
}

blw_result blwi_gltf_channel_describe(blwi_gltf* gltf, const json_t* samplers, const json_t* json,
                                      blwi_gltf_channel* channel) {
    blwi_load* load = gltf->load;
    json_t* target = NULL;
    *channel = (blwi_gltf_channel){.node = BLW_NONE};
    BLWI_TRY(blwi_json_field(load, json, "target", JSON_OBJECT, BLWI_REQUIRED, &target));
    BLWI_TRY_IN(read_target(gltf, target, channel), load->error, "target");
    if (channel->node == BLW_NONE) {
        return BLW_OK;
    }
    uint32_t index = 0;
    BLWI_TRY(blwi_json_index(load, blwi_json_get(json, "sampler"), "sampler", "samplers", json_array_size(samplers),
                             &index));
    return blwi_json_in_item(load, read_sampler(gltf, json_array_get(samplers, index), channel), "samplers", index,
                             NULL);
}

size_t blwi_gltf_channel_floats(const blwi_gltf_channel* channel) {
    return (size_t)(channel->times.count + channel->values.count * channel->values.width);
}

/* The distance from a float to the next one away from zero. */
static double float_ulp(float value) {
    uint32_t bits = 0;
    float next = 0;
    memcpy(&bits, &value, sizeof bits);
    bits++;
    memcpy(&next, &bits, sizeof next);
    return fabs((double)next - (double)value);
}

/* A float cannot hold 1/30. Without the snap, a step key would come a tick late and a loop would drift. The products
 * here are exact in double, so the choice is too. */
static blw_time key_time(float seconds) {
    const double steps = (double)seconds * SNAP_RATE;
    const double nearest = (double)blwi_ticks_round(steps);
    if (fabs(steps - nearest) <= float_ulp(seconds) * SNAP_RATE) {
        return blwi_ticks_round(nearest * ((double)BLW_TICKS_PER_SECOND / SNAP_RATE));
    }
    return blw_seconds(seconds);
}

static blw_result check_times(blwi_load* load, const float* times, size_t count) {
    BLWI_ASSERT(count > 0);
    if (key_time(times[0]) < 0) {
        return BLWI_MALFORMED(load, "the first key's time is negative: %g s", (double)times[0]);
    }
    for (size_t i = 1; i < count; i++) {
        if (times[i] < times[i - 1]) {
            return BLWI_MALFORMED(load, "the times go backwards, from %.9g s to %.9g s at key %zu",
                                  (double)times[i - 1], (double)times[i], i);
        }
    }
    return BLW_OK;
}

blw_result blwi_gltf_channel_key(blwi_gltf* gltf, const blwi_gltf_channel* channel, blw_chain* keys, float* scratch) {
    const size_t count = (size_t)channel->times.count;
    const size_t width = channel->width;
    BLWI_ASSERT(channel->node != BLW_NONE && width > 0);
    float* times = scratch;
    float* values = scratch + count;
    BLWI_TRY(blwi_accessor_read(gltf, &channel->times, times));
    BLWI_TRY(
        blwi_json_in_item(gltf->load, check_times(gltf->load, times, count), "accessors", channel->times.index, NULL));
    BLWI_TRY(blwi_accessor_read(gltf, &channel->values, values));
    for (size_t i = 0; i < count; i++) {
        blw_key_desc key = {.time = key_time(times[i]), .interpolation = channel->interpolation};
        if (channel->interpolation == BLW_INTERPOLATE_HERMITE) {
            key.in_tangent = values + i * CUBIC_PARTS * width;
            key.value = key.in_tangent + width;
            key.out_tangent = key.in_tangent + 2 * width;
        } else {
            key.value = values + i * width;
        }
        blw_key_at(keys, &key);
    }
    return BLW_OK;
}
