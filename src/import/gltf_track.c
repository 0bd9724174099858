/* The tracks of a glTF's timeline: their names and their defaults. */
#include "import/gltf_channel.h"
#include "import/gltf_pointer.h"

#include <inttypes.h>
#include <string.h>

/* A file of animations alone may have had its meshes taken out, so a node without one is let through. */
static blw_result read_default_weights(blwi_gltf* gltf, const json_t* node, size_t count, float* weights) {
    blwi_load* load = gltf->load;
    memset(weights, 0, count * sizeof *weights);
    if (blwi_json_get(node, "mesh") != NULL) {
        uint32_t index = 0;
        BLWI_TRY(blwi_json_reference(load, node, "mesh", "meshes", gltf->meshes, &index));
        const json_t* mesh = json_array_get(gltf->meshes, index);
        const json_t* primitive = json_array_get(json_object_get(mesh, "primitives"), 0);
        const size_t targets = json_array_size(json_object_get(primitive, "targets"));
        if (targets != 0 && targets != count) {
            return BLWI_MALFORMED(load, "its keys have %zu weights, but meshes[%" PRIu32 "] has %zu morph targets",
                                  count, index, targets);
        }
        const blw_result result = blwi_json_floats(load, mesh, "weights", count, weights);
        BLWI_TRY(blwi_json_in_item(load, result, "meshes", index, mesh));
    }
    return blwi_json_floats(load, node, "weights", count, weights);
}

static blw_result declare(blwi_gltf* gltf, const blw_track_desc* desc, blw_track* track) {
    *track = blw_add_track(gltf->asset->builder, desc);
    return blwi_load_builder_result(gltf->load, blw_timeline_builder_check(gltf->asset->builder, gltf->load->error));
}

static blw_result add_node_track(blwi_gltf* gltf, blwi_gltf_target target, blw_track_desc desc, blw_track* track) {
    blwi_asset_node* node = &gltf->asset->nodes.items[target.node];
    BLWI_ASSERT(node->tracks[target.property] == BLW_NONE);
    float* weights = gltf->load->floats.items;
    const void* defaults[BLWI_PROPERTY_COUNT] = {&node->rest.translation, &node->rest.rotation, &node->rest.scale,
                                                 weights};
    if (target.property == BLWI_WEIGHTS) {
        const json_t* json = json_array_get(gltf->nodes, target.node);
        node->keyed_weights = (uint32_t)(desc.size / sizeof(float));
        BLWI_TRY(read_default_weights(gltf, json, node->keyed_weights, weights));
    }
    char name[sizeof "/nodes/4294967295/translation"];
    (void)snprintf(name, sizeof name, "/nodes/%" PRIu32 "/%s", target.node, blwi_property_name(target.property));
    desc.name = name;
    desc.default_value = defaults[target.property];
    BLWI_TRY(declare(gltf, &desc, track));
    node->tracks[target.property] = *track;
    return BLW_OK;
}

blw_result blwi_gltf_add_track(blwi_gltf* gltf, blwi_gltf_target target, blw_value_type type, uint32_t width,
                               blw_track* track) {
    blwi_load* load = gltf->load;
    BLWI_ASSERT(width > 0);
    if (!BLWI_ARRAY_RESERVE(load->context, &load->floats, width)) {
        return BLWI_FAIL_MEMORY(load->error, "a track");
    }
    const blw_track_desc desc = {
        .name = target.pointer, .type = type, .size = width * sizeof(float), .default_value = load->floats.items};
    if (target.node != BLW_NONE) {
        const blw_result result = add_node_track(gltf, target, desc, track);
        return blwi_json_in_item(load, result, "nodes", target.node, json_array_get(gltf->nodes, target.node));
    }
    BLWI_TRY(blwi_pointer_default(gltf, target.pointer, width, load->floats.items));
    return declare(gltf, &desc, track);
}
