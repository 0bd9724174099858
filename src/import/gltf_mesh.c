/* A glTF's meshes. Each is read once, for the first node that has it. */
#include "import/gltf_primitive.h"

#include <inttypes.h>

static blw_result read_vectors(const blwi_primitive_reader* reader, const json_t* object, const blw_vec3** positions,
                               const blw_vec3** normals) {
    float* values[2] = {NULL, NULL};
    BLWI_TRY(blwi_primitive_read_attribute(reader, object, "POSITION", 3, &values[0]));
    BLWI_TRY(blwi_primitive_read_attribute(reader, object, "NORMAL", 3, &values[1]));
    *positions = (const blw_vec3*)values[0];
    *normals = (const blw_vec3*)values[1];
    return BLW_OK;
}

static blw_result read_morph_targets(const blwi_primitive_reader* reader) {
    blwi_load* load = reader->gltf->load;
    json_t* list = NULL;
    BLWI_TRY(blwi_json_list(load, reader->json, "targets", BLWI_OPTIONAL, &list));
    const size_t count = json_array_size(list);
    if (count == 0) {
        return BLW_OK;
    }
    if (count > BLW_MESH_MAX_TARGETS) {
        return BLWI_FAIL(load->error, BLW_ERROR_LIMIT, "it has %zu morph targets, past BLW_MESH_MAX_TARGETS", count);
    }
    blw_morph_target* targets = blwi_load_allocate(load, &reader->gltf->asset->blocks, count, sizeof *targets);
    if (targets == NULL) {
        return BLW_ERROR_MEMORY;
    }
    for (size_t i = 0; i < count; i++) {
        const blw_result result =
            read_vectors(reader, json_array_get(list, i), &targets[i].positions, &targets[i].normals);
        BLWI_TRY(blwi_json_in_item(load, result, "targets", i, NULL));
    }
    reader->primitive->vertices.targets = targets;
    reader->primitive->vertices.target_count = count;
    return BLW_OK;
}

/* Leaves the vertex count at 0 for a primitive that is left out. */
static blw_result read_primitive(blwi_primitive_reader* reader) {
    blwi_load* load = reader->gltf->load;
    blw_mesh_desc* vertices = &reader->primitive->vertices;
    if (json_is_object(reader->attributes) && json_object_size(reader->attributes) == 0) {
        return BLW_OK; /* Nothing is lost. */
    }
    if (blwi_json_get(reader->attributes, "POSITION") == NULL ||
        blwi_gltf_accessor_is_empty(reader->gltf, reader->attributes, "POSITION") ||
        blwi_gltf_accessor_is_empty(reader->gltf, reader->json, "indices")) {
        return blwi_primitive_warn(reader, "it has no positions or no indices, and is left out");
    }
    blwi_accessor positions;
    BLWI_TRY_IN(blwi_gltf_find_accessor(reader->gltf, reader->attributes, "POSITION", 3, &positions), load->error,
                "POSITION");
    if (blwi_json_extension(reader->json, "KHR_draco_mesh_compression") != NULL &&
        !blwi_buffer_exists(positions.elements.bytes)) {
        return blwi_primitive_warn(reader, "it is compressed with Draco, which is not supported, and is left out");
    }
    if (positions.count > BLW_MESH_MAX_VERTICES) {
        return BLWI_FAIL(load->error, BLW_ERROR_LIMIT, "it has %" PRIu64 " vertices, past BLW_MESH_MAX_VERTICES",
                         positions.count);
    }
    vertices->vertex_count = (size_t)positions.count;
    BLWI_TRY(read_vectors(reader, reader->attributes, &vertices->positions, &vertices->normals));
    BLWI_TRY(blwi_primitive_read_indices(reader));
    BLWI_TRY(blwi_primitive_read_influences(reader));
    BLWI_TRY(read_morph_targets(reader));
    return blwi_primitive_read_material(reader);
}

static blw_result add_primitive(blwi_primitive_reader* reader, blwi_asset_mesh* mesh) {
    BLWI_TRY(read_primitive(reader));
    const blw_mesh_desc* vertices = &reader->primitive->vertices;
    if (vertices->target_count != 0 && mesh->target_count != 0 && vertices->target_count != mesh->target_count) {
        return BLWI_MALFORMED(reader->gltf->load, "it has %zu morph targets, but an earlier primitive has %" PRIu32,
                              vertices->target_count, mesh->target_count);
    }
    mesh->target_count = vertices->target_count != 0 ? (uint32_t)vertices->target_count : mesh->target_count;
    if (reader->joint_count > mesh->joint_count) {
        mesh->joint_count = reader->joint_count;
        mesh->highest_primitive = mesh->primitive_count;
        mesh->highest_in_file = reader->index;
    }
    mesh->primitive_count += vertices->vertex_count > 0 ? 1 : 0;
    return BLW_OK;
}

/* A node's or a mesh's own morph weights, or zeros. */
static blw_result read_morph_weights(blwi_gltf* gltf, const json_t* json, uint32_t count, const float** weights) {
    blwi_load* load = gltf->load;
    BLWI_TRY(blwi_load_count(load, &load->mesh_numbers, count));
    float* values = blwi_load_allocate(load, &gltf->asset->blocks, count, sizeof *values);
    if (values == NULL) {
        return BLW_ERROR_MEMORY;
    }
    *weights = values;
    return blwi_json_floats(load, json, "weights", count, values);
}

static blw_result read_mesh(blwi_gltf* gltf, uint32_t index, const json_t* json, blwi_asset_mesh* mesh) {
    blwi_load* load = gltf->load;
    json_t* list = NULL;
    BLWI_TRY(blwi_json_list(load, json, "primitives", BLWI_OPTIONAL, &list));
    mesh->is_read = true;
    mesh->primitives = blwi_load_allocate(load, &gltf->asset->blocks, json_array_size(list), sizeof *mesh->primitives);
    if (mesh->primitives == NULL) {
        return BLW_ERROR_MEMORY;
    }
    for (size_t i = 0; i < json_array_size(list); i++) {
        blwi_primitive_reader reader = {.gltf = gltf,
                                        .json = json_array_get(list, i),
                                        .attributes = json_object_get(json_array_get(list, i), "attributes"),
                                        .mesh = index,
                                        .index = i,
                                        .primitive = &mesh->primitives[mesh->primitive_count]};
        BLWI_TRY(blwi_json_in_item(load, add_primitive(&reader, mesh), "primitives", i, NULL));
    }
    for (uint32_t i = 0; mesh->joint_count > 0 && i < mesh->primitive_count; i++) {
        if (mesh->primitives[i].vertices.influence_count == 0) {
            BLWI_TRY(blwi_load_warn(
                load, "meshes[%" PRIu32 "]: only some primitives have weights, so the others follow the node", index));
            break;
        }
    }
    return mesh->target_count > 0 ? read_morph_weights(gltf, json, mesh->target_count, &mesh->morph_weights) : BLW_OK;
}

static blw_result check_joints(blwi_gltf* gltf, const blwi_asset_node* node) {
    const blwi_asset_mesh* mesh = &gltf->asset->meshes[node->mesh];
    const uint32_t joint_count = gltf->asset->skins.items[node->skin].joint_count;
    if (mesh->joint_count <= joint_count) {
        return BLW_OK;
    }
    const blw_mesh_desc* vertices = &mesh->primitives[mesh->highest_primitive].vertices;
    size_t i = 0;
    while (vertices->joints[i] < joint_count) {
        i++;
        BLWI_ASSERT(i < vertices->vertex_count * vertices->influence_count);
    }
    return BLWI_MALFORMED(gltf->load,
                          "meshes[%" PRIu32 "]: primitives[%zu]: vertex %zu has the joint %d, which is "
                          "out of range: skins[%" PRIu32 "] has %" PRIu32 " joints",
                          node->mesh, mesh->highest_in_file, i / vertices->influence_count, vertices->joints[i],
                          node->skin, joint_count);
}

static blw_result check_skin(blwi_gltf* gltf, uint32_t index, const json_t* json) {
    blwi_load* load = gltf->load;
    blwi_asset_node* node = &gltf->asset->nodes.items[index];
    const bool has_skin = blwi_json_get(json, "skin") != NULL;
    if (has_skin) {
        BLWI_TRY(blwi_json_reference(load, json, "skin", "skins", gltf->skins, &node->skin));
        BLWI_TRY(check_joints(gltf, node));
    }
    if (has_skin != (gltf->asset->meshes[node->mesh].joint_count > 0)) {
        return blwi_load_warn(load, "nodes[%" PRIu32 "]: %s, so the mesh follows the node", index,
                              has_skin ? "it has a skin but its mesh has no weights"
                                       : "its mesh has weights but it has no skin");
    }
    return BLW_OK;
}

static blw_result read_node_mesh(blwi_gltf* gltf, uint32_t index, const json_t* json) {
    blwi_load* load = gltf->load;
    blwi_asset_node* node = &gltf->asset->nodes.items[index];
    BLWI_TRY(blwi_json_reference(load, json, "mesh", "meshes", gltf->meshes, &node->mesh));
    blwi_asset_mesh* mesh = &gltf->asset->meshes[node->mesh];
    if (!mesh->is_read) {
        const json_t* mesh_json = json_array_get(gltf->meshes, node->mesh);
        BLWI_TRY(
            blwi_json_in_item(load, read_mesh(gltf, node->mesh, mesh_json, mesh), "meshes", node->mesh, mesh_json));
    }
    if (mesh->target_count > 0 && node->tracks[BLWI_WEIGHTS] != BLW_NONE && node->keyed_weights != mesh->target_count) {
        return BLWI_MALFORMED(
            load, "its keys have %" PRIu32 " weights, but meshes[%" PRIu32 "] has %" PRIu32 " morph targets",
            node->keyed_weights, node->mesh, mesh->target_count);
    }
    node->morph_weights = mesh->morph_weights;
    if (mesh->target_count > 0 && blwi_json_get(json, "weights") != NULL) {
        BLWI_TRY(read_morph_weights(gltf, json, mesh->target_count, &node->morph_weights));
    }
    if (blwi_json_extension(json, "EXT_mesh_gpu_instancing") != NULL) {
        BLWI_TRY(blwi_load_warn(load, "nodes[%" PRIu32 "]: EXT_mesh_gpu_instancing is ignored, so it has its mesh once",
                                index));
    }
    return mesh->primitive_count > 0 ? check_skin(gltf, index, json) : BLW_OK;
}

blw_result blwi_gltf_read_meshes(blwi_gltf* gltf) {
    blw_asset* asset = gltf->asset;
    asset->meshes =
        blwi_load_allocate(gltf->load, &asset->blocks, json_array_size(gltf->meshes), sizeof *asset->meshes);
    if (asset->meshes == NULL) {
        return BLW_ERROR_MEMORY;
    }
    for (uint32_t i = 0; i < asset->nodes.count; i++) {
        const json_t* json = json_array_get(gltf->nodes, i);
        if (blwi_json_get(json, "mesh") != NULL) {
            BLWI_TRY(blwi_json_in_item(gltf->load, read_node_mesh(gltf, i, json), "nodes", i, NULL));
        }
    }
    return BLW_OK;
}
