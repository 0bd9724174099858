/* A glTF's animations, into a timeline builder. Every channel is measured first, so that a file past a limit is
 * refused before its keys take memory. Tracks then go in node order, whatever the order of the channels. */
#include "import/gltf_channel.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct property_use {
    size_t width;     /* Floats in a value. 0 if nothing animates it. */
    size_t last_clip; /* The latest animation that does. */
} property_use;

typedef struct animation_plan {
    blwi_gltf* gltf;
    blwi_gltf_channel* channels; /* Of all animations, in file order. */
    size_t channel_count;
    property_use (*uses)[BLWI_PROPERTY_COUNT]; /* By node. */
    size_t scratch_floats;
    float* scratch;
} animation_plan;

static const json_t* channels_of(const json_t* animation) {
    return json_object_get(animation, "channels");
}

static blw_result plan_channel(animation_plan* plan, size_t clip, const json_t* samplers, const json_t* json) {
    blwi_load* load = plan->gltf->load;
    blwi_gltf_channel* channel = &plan->channels[plan->channel_count++];
    BLWI_TRY(blwi_gltf_channel_describe(plan->gltf, samplers, json, channel));
    if (channel->node == BLW_NONE) {
        return BLW_OK;
    }
    property_use* use = &plan->uses[channel->node][channel->property];
    if (use->width != 0 && use->last_clip == clip) {
        return BLWI_MALFORMED(load, "the %s of nodes[%" PRIu32 "] is animated twice",
                              blwi_property_name(channel->property), channel->node);
    }
    if (use->width != 0 && use->width != channel->width) {
        return BLWI_MALFORMED(load, "it gives nodes[%" PRIu32 "] %zu weights, but animations[%zu] gives it %zu",
                              channel->node, channel->width, use->last_clip, use->width);
    }
    *use = (property_use){channel->width, clip};
    if (blwi_gltf_channel_floats(channel) > plan->scratch_floats) {
        plan->scratch_floats = blwi_gltf_channel_floats(channel);
    }
    return BLW_OK;
}

static blw_result plan_animation(animation_plan* plan, size_t clip, const json_t* animation) {
    blwi_load* load = plan->gltf->load;
    json_t* channels = NULL;
    json_t* samplers = NULL;
    BLWI_TRY(blwi_json_list(load, animation, "channels", BLWI_REQUIRED, &channels));
    BLWI_TRY(blwi_json_list(load, animation, "samplers", BLWI_REQUIRED, &samplers));
    for (size_t i = 0; i < json_array_size(channels); i++) {
        const blw_result result = plan_channel(plan, clip, samplers, json_array_get(channels, i));
        BLWI_TRY(blwi_json_in_item(load, result, "channels", i, NULL));
    }
    return BLW_OK;
}

static blw_result make_plan(animation_plan* plan) {
    const blwi_gltf* gltf = plan->gltf;
    size_t channel_count = 0;
    for (size_t i = 0; i < json_array_size(gltf->animations); i++) {
        channel_count += json_array_size(channels_of(json_array_get(gltf->animations, i)));
    }
    plan->channels = blwi_load_scratch(gltf->load, channel_count, sizeof *plan->channels);
    plan->uses = blwi_load_scratch(gltf->load, gltf->asset->nodes.count, sizeof *plan->uses);
    if (plan->channels == NULL || plan->uses == NULL) {
        return BLW_ERROR_MEMORY;
    }
    for (size_t i = 0; i < json_array_size(gltf->animations); i++) {
        const json_t* animation = json_array_get(gltf->animations, i);
        BLWI_TRY(blwi_json_in_item(gltf->load, plan_animation(plan, i, animation), "animations", i, animation));
    }
    plan->scratch = blwi_load_scratch(gltf->load, plan->scratch_floats, sizeof *plan->scratch);
    return plan->scratch != NULL ? BLW_OK : BLW_ERROR_MEMORY;
}

static blw_result check_builder(const blwi_gltf* gltf) {
    return blwi_load_builder_result(gltf->load, blw_timeline_builder_check(gltf->asset->builder, gltf->load->error));
}

/* A file of animations alone may have had its meshes taken out, so a node without one is let through. */
static blw_result read_default_weights(blwi_gltf* gltf, const json_t* node, size_t count, float* weights) {
    blwi_load* load = gltf->load;
    for (size_t i = 0; i < count; i++) {
        weights[i] = 0;
    }
    if (blwi_json_get(node, "mesh") != NULL) {
        uint32_t index = 0;
        BLWI_TRY(blwi_json_index(load, blwi_json_get(node, "mesh"), "mesh", "meshes", json_array_size(gltf->meshes),
                                 &index));
        const json_t* mesh = json_array_get(gltf->meshes, index);
        const json_t* primitive = json_array_get(json_object_get(mesh, "primitives"), 0);
        const size_t targets = json_array_size(json_object_get(primitive, "targets"));
        if (targets != 0 && targets != count) {
            return BLWI_MALFORMED(load, "its keys have %zu weights, but meshes[%" PRIu32 "] has %zu morph targets",
                                  count, index, targets);
        }
        BLWI_TRY(
            blwi_json_in_item(load, blwi_json_floats(load, mesh, "weights", count, weights), "meshes", index, mesh));
    }
    return blwi_json_floats(load, node, "weights", count, weights);
}

static blw_result add_track(animation_plan* plan, uint32_t index, blwi_property property) {
    static const blw_value_type types[BLWI_PROPERTY_COUNT] = {BLW_TYPE_VEC3, BLW_TYPE_QUAT, BLW_TYPE_VEC3,
                                                              BLW_TYPE_FLOAT_ARRAY};
    blwi_gltf* gltf = plan->gltf;
    blwi_asset_node* node = &gltf->asset->nodes.items[index];
    const size_t width = plan->uses[index][property].width;
    BLWI_ASSERT(width > 0 && width <= plan->scratch_floats && node->tracks[property] == BLW_NONE);
    const void* defaults[BLWI_PROPERTY_COUNT] = {&node->rest.translation, &node->rest.rotation, &node->rest.scale,
                                                 plan->scratch};
    if (property == BLWI_WEIGHTS) {
        BLWI_TRY(read_default_weights(gltf, json_array_get(gltf->nodes, index), width, plan->scratch));
    }
    char name[sizeof "/nodes/4294967295/translation"];
    (void)snprintf(name, sizeof name, "/nodes/%" PRIu32 "/%s", index, blwi_property_name(property));
    const blw_track_desc desc = {
        .name = name, .type = types[property], .size = width * sizeof(float), .default_value = defaults[property]};
    node->tracks[property] = blw_add_track(gltf->asset->builder, &desc);
    return check_builder(gltf);
}

static blw_result add_tracks(animation_plan* plan) {
    const blwi_gltf* gltf = plan->gltf;
    for (uint32_t node = 0; node < gltf->asset->nodes.count; node++) {
        for (int property = 0; property < BLWI_PROPERTY_COUNT; property++) {
            if (plan->uses[node][property].width != 0) {
                const blw_result result = add_track(plan, node, (blwi_property)property);
                BLWI_TRY(blwi_json_in_item(gltf->load, result, "nodes", node, json_array_get(gltf->nodes, node)));
            }
        }
    }
    return BLW_OK;
}

static blw_result add_keys(animation_plan* plan, blw_clip clip, const blwi_gltf_channel* channel) {
    if (channel->node == BLW_NONE) {
        return BLW_OK;
    }
    const blw_asset* asset = plan->gltf->asset;
    BLWI_ASSERT(blwi_gltf_channel_floats(channel) <= plan->scratch_floats);
    BLWI_ASSERT(asset->nodes.items[channel->node].tracks[channel->property] != BLW_NONE);
    blw_chain* keys = blw_key_track(asset->builder, clip, asset->nodes.items[channel->node].tracks[channel->property]);
    BLWI_TRY(blwi_gltf_channel_key(plan->gltf, channel, keys, plan->scratch));
    return check_builder(plan->gltf);
}

static blw_result add_clip(animation_plan* plan, const json_t* animation, const blwi_gltf_channel* channels) {
    const blwi_gltf* gltf = plan->gltf;
    const char* name = NULL;
    BLWI_TRY(blwi_json_string(gltf->load, animation, "name", BLWI_OPTIONAL, &name));
    const blw_clip clip = blw_add_clip(gltf->asset->builder, name);
    BLWI_TRY(check_builder(gltf));
    for (size_t i = 0; i < json_array_size(channels_of(animation)); i++) {
        BLWI_TRY(blwi_json_in_item(gltf->load, add_keys(plan, clip, &channels[i]), "channels", i, NULL));
    }
    return BLW_OK;
}

blw_result blwi_gltf_read_animations(blwi_gltf* gltf) {
    blw_asset* asset = gltf->asset;
    animation_plan plan = {.gltf = gltf};
    BLWI_TRY(make_plan(&plan));
    asset->builder = blw_timeline_builder_create(&asset->context);
    if (asset->builder == NULL) {
        return BLWI_FAIL_MEMORY(gltf->load->error, "the timeline builder");
    }
    const blw_timeline_desc options = {.max_bytes = asset->max_baked_bytes, .repeated_clip_names = true};
    blw_timeline_builder_configure(asset->builder, &options);
    BLWI_TRY(add_tracks(&plan));
    const blwi_gltf_channel* channels = plan.channels;
    for (size_t i = 0; i < json_array_size(gltf->animations); i++) {
        const json_t* animation = json_array_get(gltf->animations, i);
        BLWI_TRY(blwi_json_in_item(gltf->load, add_clip(&plan, animation, channels), "animations", i, animation));
        channels += json_array_size(channels_of(animation));
    }
    BLWI_ASSERT(channels == plan.channels + plan.channel_count);
    return BLW_OK;
}
