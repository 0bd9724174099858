#include "import/gltf_channel.h"

#include "import/gltf_pointer.h"

#include <inttypes.h>
#include <string.h>

enum {
    MAX_WEIGHTS = 65536 / sizeof(float)
};

const char* blwi_property_name(blwi_property property) {
    static const char names[BLWI_PROPERTY_COUNT][12] = {"translation", "rotation", "scale", "weights"};
    BLWI_ASSERT(property < BLWI_PROPERTY_COUNT);
    return names[property];
}

/* BLWI_PROPERTY_COUNT if a node has none of that name. */
static blwi_property find_property(const char* name) {
    int property = 0;
    while (property < BLWI_PROPERTY_COUNT &&
           (name == NULL || strcmp(name, blwi_property_name((blwi_property)property)) != 0)) {
        property++;
    }
    return (blwi_property)property;
}

const json_t* blwi_gltf_channel_pointer(const json_t* channel) {
    const json_t* target = json_object_get(channel, "target");
    const json_t* extension = blwi_json_extension(target, "KHR_animation_pointer");
    const bool is_ordinary = extension != NULL && blwi_json_get(target, "node") != NULL &&
                             find_property(json_string_value(json_object_get(target, "path"))) != BLWI_PROPERTY_COUNT;
    return is_ordinary ? NULL : extension;
}

static blw_result read_pointer(blwi_gltf* gltf, const json_t* extension, blwi_gltf_target* target) {
    blwi_load* load = gltf->load;
    BLWI_TRY(blwi_json_string(load, extension, "pointer", BLWI_REQUIRED, &target->pointer));
    if (target->pointer[0] != '/') {
        return BLWI_MALFORMED(load, "the pointer \"%.*s\" does not begin with /", BLWI_SHOWN(target->pointer));
    }
    uint32_t node = 0;
    const char* property = blwi_pointer_item(target->pointer, "/nodes/", &node);
    if (property != NULL && node >= gltf->asset->nodes.count) {
        return BLWI_MALFORMED(load, "the pointer \"%.*s\" is out of range: the number of nodes is %zu",
                              BLWI_SHOWN(target->pointer), gltf->asset->nodes.count);
    }
    target->property = find_property(property);
    target->node = target->property != BLWI_PROPERTY_COUNT ? node : BLW_NONE;
    return BLW_OK;
}

static blw_result read_node_and_path(blwi_gltf* gltf, const json_t* json, blwi_gltf_target* target) {
    blwi_load* load = gltf->load;
    if (blwi_json_get(json, "node") == NULL) {
        return BLW_OK;
    }
    const char* path = "";
    BLWI_TRY(blwi_json_string(load, json, "path", BLWI_REQUIRED, &path));
    target->property = find_property(path);
    if (target->property != BLWI_PROPERTY_COUNT) {
        return blwi_json_reference(load, json, "node", "nodes", gltf->nodes, &target->node);
    }
    if (blwi_json_get(json, "extensions") != NULL) {
        return BLW_OK; /* An optional extension may bring paths of its own. */
    }
    return BLWI_MALFORMED(load, "path is \"%.*s\", not translation, rotation, scale or weights", BLWI_SHOWN(path));
}

blw_result blwi_gltf_channel_target(blwi_gltf* gltf, const json_t* channel, blwi_gltf_target* target) {
    blwi_load* load = gltf->load;
    const json_t* extension = blwi_gltf_channel_pointer(channel);
    json_t* json = NULL;
    *target = (blwi_gltf_target){.node = BLW_NONE, .property = BLWI_PROPERTY_COUNT};
    BLWI_TRY(blwi_json_field(load, channel, "target", JSON_OBJECT, BLWI_REQUIRED, &json));
    BLWI_TRY_IN(extension != NULL ? read_pointer(gltf, extension, target) : read_node_and_path(gltf, json, target),
                load->error, "target");
    return BLW_OK;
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

/* An array comes as scalars, so their number in a key follows from the counts. */
static blw_result measure_width(blwi_load* load, bool is_array, blwi_sampler* sampler) {
    const bool cubic = sampler->interpolation == BLW_INTERPOLATE_HERMITE;
    const uint64_t needed = sampler->times.count * (cubic ? BLWI_CUBIC_PARTS : 1);
    BLWI_ASSERT(needed > 0);
    if (is_array ? sampler->values.count % needed != 0 : sampler->values.count != needed) {
        return BLWI_MALFORMED(load,
                              "the output, accessors[%" PRIu32 "], has a count of %" PRIu64 ", but the input's %" PRIu64
                              " times need %s%" PRIu64 "%s",
                              sampler->values.index, sampler->values.count, sampler->times.count,
                              is_array ? "a multiple of " : "", needed, cubic ? " for CUBICSPLINE" : "");
    }
    const uint64_t width = sampler->values.count / needed * sampler->values.width;
    if (width > MAX_WEIGHTS) {
        return BLWI_FAIL(load->error, BLW_ERROR_LIMIT, "a key has %" PRIu64 " weights, past a track's limit of %d",
                         width, MAX_WEIGHTS);
    }
    sampler->width = (uint32_t)width;
    return BLW_OK;
}

static blw_value_type value_type_of(blwi_property property, const blwi_sampler* sampler) {
    static const blw_value_type by_width[] = {BLW_TYPE_FLOAT, BLW_TYPE_VEC2, BLW_TYPE_VEC3, BLW_TYPE_VEC4};
    if (property == BLWI_WEIGHTS || sampler->width != sampler->values.width || sampler->width > 4) {
        return BLW_TYPE_FLOAT_ARRAY;
    }
    BLWI_ASSERT(sampler->width >= 1 && sampler->width <= 4);
    return property == BLWI_ROTATION ? BLW_TYPE_QUAT : by_width[sampler->width - 1];
}

static blw_result read_sampler(blwi_gltf* gltf, const json_t* json, blwi_property property, blwi_sampler* sampler) {
    static const uint32_t element_widths[BLWI_PROPERTY_COUNT + 1] = {3, 4, 3, 1, BLWI_ANY_TYPE};
    blwi_load* load = gltf->load;
    if (blwi_gltf_accessor_is_empty(gltf, json, "input") && blwi_gltf_accessor_is_empty(gltf, json, "output")) {
        return BLW_OK;
    }
    BLWI_TRY(read_interpolation(load, json, &sampler->interpolation));
    BLWI_TRY(blwi_gltf_find_accessor(gltf, json, "input", 1, &sampler->times));
    BLWI_TRY(blwi_gltf_find_accessor(gltf, json, "output", element_widths[property], &sampler->values));
    if (!sampler->times.component.is_float) {
        return BLWI_MALFORMED(load, "the input, accessors[%" PRIu32 "], must hold floats", sampler->times.index);
    }
    BLWI_TRY(measure_width(load, sampler->values.width == 1, sampler));
    sampler->type = value_type_of(property, sampler);
    return BLW_OK;
}

blw_result blwi_gltf_channel_sampler(blwi_gltf* gltf, const json_t* samplers, const json_t* channel,
                                     blwi_gltf_target target, blwi_sampler* sampler) {
    BLWI_ASSERT(target.node != BLW_NONE || target.pointer != NULL);
    uint32_t index = 0;
    *sampler = (blwi_sampler){0};
    BLWI_TRY(blwi_json_reference(gltf->load, channel, "sampler", "samplers", samplers, &index));
    const blw_result result = read_sampler(gltf, json_array_get(samplers, index), target.property, sampler);
    return blwi_json_in_item(gltf->load, result, "samplers", index, NULL);
}
