/* A glTF's node hierarchy and skins. */
#include "import/decompose.h"
#include "import/gltf.h"

#include <inttypes.h>
#include <math.h>

/* Tracks and skeletons store anything smaller as zero. */
#define SMALLEST_NUMBER 1e-30F

static blw_result read_matrix(blwi_load* load, uint32_t index, const json_t* node, blw_transform* rest) {
    float matrix[BLWI_MAT4_FLOATS] = {0};
    BLWI_TRY(blwi_json_floats(load, node, "matrix", BLWI_MAT4_FLOATS, matrix));
    *rest = blwi_decompose(matrix);
    if (fabsf(rest->scale.x) > BLWI_LARGEST_NUMBER || rest->scale.y > BLWI_LARGEST_NUMBER ||
        rest->scale.z > BLWI_LARGEST_NUMBER) {
        return BLWI_MALFORMED(load, "matrix has a scale beyond 1e30");
    }
    if (blwi_has_shear(matrix)) {
        BLWI_TRY(blwi_load_warn(load, "nodes[%" PRIu32 "]: its matrix has shear, which is lost", index));
    }
    if (blwi_json_get(node, "translation") != NULL || blwi_json_get(node, "rotation") != NULL ||
        blwi_json_get(node, "scale") != NULL) {
        BLWI_TRY(blwi_load_warn(
            load, "nodes[%" PRIu32 "]: it has a matrix, so its translation, rotation and scale are ignored", index));
    }
    return BLW_OK;
}

static blw_result read_rest(blwi_load* load, uint32_t index, const json_t* node, blw_transform* rest) {
    if (blwi_json_get(node, "matrix") != NULL) {
        return read_matrix(load, index, node, rest);
    }
    float translation[] = {0, 0, 0};
    float rotation[] = {0, 0, 0, 1};
    float scale[] = {1, 1, 1};
    BLWI_TRY(blwi_json_floats(load, node, "translation", 3, translation));
    BLWI_TRY(blwi_json_floats(load, node, "rotation", 4, rotation));
    BLWI_TRY(blwi_json_floats(load, node, "scale", 3, scale));
    if (fabsf(rotation[0]) < SMALLEST_NUMBER && fabsf(rotation[1]) < SMALLEST_NUMBER &&
        fabsf(rotation[2]) < SMALLEST_NUMBER && fabsf(rotation[3]) < SMALLEST_NUMBER) {
        return BLWI_MALFORMED(load, "rotation is a zero quaternion");
    }
    *rest = (blw_transform){{translation[0], translation[1], translation[2]},
                            {rotation[0], rotation[1], rotation[2], rotation[3]},
                            {scale[0], scale[1], scale[2]}};
    return BLW_OK;
}

static blw_result add_name(blwi_gltf* gltf, const json_t* item, blwi_names* names) {
    const char* name = "";
    BLWI_TRY(blwi_json_string(gltf->load, item, "name", BLWI_OPTIONAL, &name));
    return blwi_names_add(gltf->load->context, names, name) ? BLW_OK : BLWI_FAIL_MEMORY(gltf->load->error, "a name");
}

static blw_result read_node(blwi_gltf* gltf, uint32_t index, const json_t* json) {
    blwi_load* load = gltf->load;
    blw_asset* asset = gltf->asset;
    json_t* children = NULL;
    BLWI_TRY(add_name(gltf, json, &asset->node_names));
    BLWI_TRY(read_rest(load, index, json, &asset->nodes.items[index].rest));
    asset->nodes.items[index].mesh = blwi_json_find_index(json, "mesh", gltf->meshes);
    asset->nodes.items[index].skin = blwi_json_find_index(json, "skin", gltf->skins);
    BLWI_TRY(blwi_json_field(load, json, "children", JSON_ARRAY, BLWI_OPTIONAL, &children));
    for (size_t i = 0; i < json_array_size(children); i++) {
        uint32_t child = 0;
        BLWI_TRY(blwi_json_index(load, json_array_get(children, i), "a child", "nodes", asset->nodes.count, &child));
        uint32_t* parent = &asset->nodes.items[child].parent;
        if (*parent != BLW_NONE && *parent != index) {
            return BLWI_MALFORMED(load,
                                  "its child nodes[%" PRIu32 "] already has the parent nodes[%" PRIu32
                                  "]; nodes must form trees, with one parent each and no cycle",
                                  child, *parent);
        }
        *parent = index;
    }
    return BLW_OK;
}

/* A walk towards the root stops where an earlier one has been, so each node is visited once. */
static blw_result check_for_cycles(blwi_gltf* gltf) {
    const blw_asset* asset = gltf->asset;
    uint32_t* walk_of = blwi_load_scratch(gltf->load, asset->nodes.count, sizeof *walk_of);
    if (walk_of == NULL) {
        return BLW_ERROR_MEMORY;
    }
    for (uint32_t walk = 1; walk <= asset->nodes.count; walk++) {
        uint32_t node = walk - 1;
        while (node != BLW_NONE && walk_of[node] == 0) {
            walk_of[node] = walk;
            node = asset->nodes.items[node].parent;
        }
        if (node != BLW_NONE && walk_of[node] == walk) {
            const blw_result result = BLWI_MALFORMED(gltf->load, "it is its own ancestor: the nodes form a cycle");
            return blwi_json_in_item(gltf->load, result, "nodes", node, json_array_get(gltf->nodes, node));
        }
    }
    return BLW_OK;
}

blw_result blwi_gltf_read_nodes(blwi_gltf* gltf) {
    blw_asset* asset = gltf->asset;
    const size_t count = json_array_size(gltf->nodes);
    if (!BLWI_ARRAY_RESERVE(&asset->context, &asset->nodes, count)) {
        return BLWI_FAIL_MEMORY(gltf->load->error, "the nodes");
    }
    while (asset->nodes.count < count) {
        asset->nodes.items[asset->nodes.count++] = BLWI_BARE_NODE;
    }
    for (uint32_t i = 0; i < count; i++) {
        const json_t* json = json_array_get(gltf->nodes, i);
        BLWI_TRY(blwi_json_in_item(gltf->load, read_node(gltf, i, json), "nodes", i, json));
    }
    BLWI_ASSERT(asset->node_names.offsets.count == count);
    return check_for_cycles(gltf);
}

static blw_result read_inverse_binds(blwi_gltf* gltf, const json_t* json, blwi_asset_skin* skin) {
    blwi_load* load = gltf->load;
    blwi_accessor matrices;
    BLWI_TRY(blwi_gltf_find_accessor(gltf, json, "inverseBindMatrices", BLWI_MAT4_FLOATS, &matrices));
    if (matrices.count < skin->joint_count) {
        return BLWI_MALFORMED(load,
                              "it has %" PRIu32 " joints, but accessors[%" PRIu32 "] has only %" PRIu64 " matrices",
                              skin->joint_count, matrices.index, matrices.count);
    }
    BLWI_TRY(blwi_load_count(load, &load->numbers, matrices.count * BLWI_MAT4_FLOATS));
    skin->inverse_binds = blwi_allocate(load->context, (size_t)matrices.count, sizeof(float[BLWI_MAT4_FLOATS]));
    if (skin->inverse_binds == NULL) {
        return BLWI_FAIL_MEMORY(load->error, "the inverse bind matrices");
    }
    return blwi_accessor_read(load, &matrices, skin->inverse_binds);
}

static blw_result read_skin(blwi_gltf* gltf, const json_t* json, blwi_asset_skin* skin) {
    blwi_load* load = gltf->load;
    json_t* joints = NULL;
    BLWI_TRY(add_name(gltf, json, &gltf->asset->skin_names));
    BLWI_TRY(blwi_json_field(load, json, "joints", JSON_ARRAY, BLWI_REQUIRED, &joints));
    skin->joint_count = (uint32_t)json_array_size(joints);
    if (skin->joint_count == 0) {
        return BLWI_MALFORMED(load, "joints is empty");
    }
    skin->joints = blwi_allocate(load->context, skin->joint_count, sizeof *skin->joints);
    if (skin->joints == NULL) {
        return BLWI_FAIL_MEMORY(load->error, "the joints");
    }
    for (size_t i = 0; i < skin->joint_count; i++) {
        BLWI_TRY(blwi_json_index(load, json_array_get(joints, i), "a joint", "nodes", gltf->asset->nodes.count,
                                 &skin->joints[i]));
    }
    return blwi_json_get(json, "inverseBindMatrices") != NULL ? read_inverse_binds(gltf, json, skin) : BLW_OK;
}

blw_result blwi_gltf_read_skins(blwi_gltf* gltf) {
    blw_asset* asset = gltf->asset;
    for (size_t i = 0; i < json_array_size(gltf->skins); i++) {
        if (!BLWI_ARRAY_PUSH(&asset->context, &asset->skins, (blwi_asset_skin){0})) {
            return BLWI_FAIL_MEMORY(gltf->load->error, "the skins");
        }
        const json_t* json = json_array_get(gltf->skins, i);
        BLWI_TRY(blwi_json_in_item(gltf->load, read_skin(gltf, json, &asset->skins.items[i]), "skins", i, json));
    }
    return BLW_OK;
}
