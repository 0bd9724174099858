#include "cli/model.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The nodes that have one mesh share what is baked of it, in one form for those with a skin and one for the rest. */
typedef struct baked_mesh {
    uint32_t count;
    blw_mesh** primitives;
} baked_mesh;

struct model {
    const loaded_file* file;
    blw_skin** skins; /* NULL where no primitive uses the skin. */
    baked_mesh* meshes;
    size_t mesh_count;
    bool has_single_weights; /* Whether a pointer may animate one morph weight alone. */

    /* The most that any part needs. */
    size_t max_joints, max_weights, max_vertices, scratch_size;

    float* matrices; /* Of every node. */
    float* palette;
    uint32_t palette_skin; /* The skin whose matrices the palette holds, or BLW_NONE. */
    float* morph_weights;
    blw_vec3* vertices; /* Positions, and then normals. */
    void* scratch;
};

static size_t larger(size_t a, size_t b) {
    return a > b ? a : b;
}

static size_t mesh_index_of(blw_node_info node) {
    return 2 * (size_t)node.mesh + (node.skin != BLW_NONE);
}

bool file_has_meshes(const loaded_file* file) {
    for (uint32_t node = 0; file->asset != NULL && node < blw_asset_node_count(file->asset); node++) {
        if (blw_asset_node_info(file->asset, node).primitive_count > 0) {
            return true;
        }
    }
    return false;
}

static status bake_mesh(model* self, uint32_t node, uint32_t count, baked_mesh* mesh) {
    const loaded_file* file = self->file;
    mesh->primitives = calloc(count, sizeof(blw_mesh*));
    if (mesh->primitives == NULL) {
        return OUT_OF_MEMORY();
    }
    for (; mesh->count < count; mesh->count++) {
        const blw_mesh_desc desc = blw_asset_primitive(file->asset, node, mesh->count).vertices;
        blw_error error;
        if (blw_mesh_create(&file->context, &desc, &mesh->primitives[mesh->count], &error) != BLW_OK) {
            return BAD_INPUT("%s: primitive %u of node %u: %s", file->path, mesh->count, node, error.message);
        }
        self->max_vertices = larger(self->max_vertices, desc.vertex_count);
        self->scratch_size = larger(self->scratch_size, blw_mesh_scratch_size(mesh->primitives[mesh->count]));
    }
    return STATUS_OK;
}

static status bake_node(model* self, uint32_t node) {
    const loaded_file* file = self->file;
    const blw_node_info info = blw_asset_node_info(file->asset, node);
    if (info.primitive_count == 0) {
        return STATUS_OK;
    }
    if (info.skin != BLW_NONE && self->skins[info.skin] == NULL) {
        blw_error error;
        TRY(file_status(file,
                        blw_asset_create_skin(file->asset, info.skin, file->skeleton, &self->skins[info.skin], &error),
                        &error));
        self->max_joints = larger(self->max_joints, blw_skin_joint_count(self->skins[info.skin]));
    }
    self->max_weights = larger(self->max_weights, info.morph_weight_count);
    if (info.weights != BLW_NONE) {
        self->max_weights = larger(self->max_weights, file_track_at(file, info.weights).width);
    }
    baked_mesh* mesh = &self->meshes[mesh_index_of(info)];
    return mesh->primitives == NULL ? bake_mesh(self, node, info.primitive_count, mesh) : STATUS_OK;
}

static status allocate_buffers(model* self) {
    self->matrices = calloc(blw_asset_node_count(self->file->asset), sizeof(float[MATRIX_FLOATS]));
    self->palette = calloc(self->max_joints + 1, sizeof(float[MATRIX_FLOATS]));
    self->morph_weights = calloc(self->max_weights + 1, sizeof *self->morph_weights);
    self->vertices = calloc(2 * self->max_vertices + 1, sizeof *self->vertices);
    self->scratch = malloc(self->scratch_size + 1);
    const bool has_all = self->matrices != NULL && self->palette != NULL && self->morph_weights != NULL &&
                         self->vertices != NULL && self->scratch != NULL;
    return has_all ? STATUS_OK : OUT_OF_MEMORY();
}

status model_create(const loaded_file* file, model** made) {
    model* self = *made = calloc(1, sizeof *self);
    if (self == NULL) {
        return OUT_OF_MEMORY();
    }
    self->file = file;
    for (uint32_t node = 0; node < blw_asset_node_count(file->asset); node++) {
        const blw_node_info info = blw_asset_node_info(file->asset, node);
        self->mesh_count = larger(self->mesh_count, info.primitive_count > 0 ? mesh_index_of(info) + 1 : 0);
    }
    self->meshes = calloc(self->mesh_count + 1, sizeof *self->meshes);
    self->skins = calloc((size_t)blw_asset_skin_count(file->asset) + 1, sizeof(blw_skin*));
    if (self->meshes == NULL || self->skins == NULL) {
        return OUT_OF_MEMORY();
    }
    for (uint32_t node = 0; node < blw_asset_node_count(file->asset); node++) {
        TRY(bake_node(self, node));
    }
    for (blw_track track = 0; track < file_track_count(file); track++) {
        self->has_single_weights |= strstr(file_track_at(file, track).name, "/weights/") != NULL;
    }
    return allocate_buffers(self);
}

void model_destroy(model* self) {
    if (self == NULL) {
        return;
    }
    for (size_t i = 0; self->meshes != NULL && i < self->mesh_count; i++) {
        for (uint32_t k = 0; k < self->meshes[i].count; k++) {
            blw_mesh_destroy(self->meshes[i].primitives[k]);
        }
        free(self->meshes[i].primitives);
    }
    for (uint32_t i = 0; self->skins != NULL && i < blw_asset_skin_count(self->file->asset); i++) {
        blw_skin_destroy(self->skins[i]);
    }
    free(self->scratch);
    free(self->vertices);
    free(self->morph_weights);
    free(self->palette);
    free(self->matrices);
    free(self->skins);
    free(self->meshes);
    free(self);
}

static blw_result deform_part(model* self, const float* matrices, const blw_mesh* mesh, model_part* part,
                              blw_error* error) {
    blw_mesh_deform_desc desc = {
        .count = 1,
        .matrices = matrices + (size_t)part->node * MATRIX_FLOATS,
        .matrix_count = 1,
        .morph_weights = self->morph_weights,
        .positions = self->vertices,
        .normals = part->primitive.vertices.normals != NULL ? self->vertices + self->max_vertices : NULL,
        .unit_normals = true,
        .bounds = &part->bounds,
        .scratch = self->scratch,
        .scratch_size = self->scratch_size};
    part->positions = desc.positions;
    part->normals = desc.normals;
    const uint32_t skin = part->primitive.skin;
    blw_result result = BLW_OK;
    if (skin != BLW_NONE) {
        desc.matrices = self->palette;
        desc.matrix_count = blw_skin_joint_count(self->skins[skin]);
    }
    if (skin != BLW_NONE && skin != self->palette_skin) {
        self->palette_skin = skin;
        result = blw_skin_apply(&(blw_matrix_input){.data = matrices},
                                &(blw_matrix_output){.skin = self->skins[skin], .data = self->palette}, 0, 1, error);
    }
    return result == BLW_OK ? blw_mesh_deform(mesh, &desc, error) : result;
}

/* The node's weights, from its track if it has one. A pointer to one of them, if the clip keys it, then replaces that.
 */
static status sample_morph_weights(model* self, const blw_batch* batch, uint32_t node, const blw_node_info* info) {
    const loaded_file* file = self->file;
    memcpy(self->morph_weights, info->morph_weights, info->morph_weight_count * sizeof(float));
    if (batch == NULL) {
        return STATUS_OK;
    }
    if (info->weights != BLW_NONE) {
        TRY(file_sample(file, batch, info->weights, self->morph_weights));
    }
    for (uint32_t i = 0; self->has_single_weights && i < info->morph_weight_count; i++) {
        char name[sizeof "/nodes/4294967295/weights/4294967295"];
        snprintf(name, sizeof name, "/nodes/%u/weights/%u", node, i);
        const blw_track track = blw_timeline_find_track(file->timeline, name);
        if (track != BLW_NONE && file_track_at(file, track).width == 1 && file_is_keyed(file, batch->clip, track)) {
            TRY(file_sample(file, batch, track, &self->morph_weights[i]));
        }
    }
    return STATUS_OK;
}

static status visit_parts(model* self, const blw_batch* batch, const float* matrices, model_visitor* visit,
                          void* user) {
    const loaded_file* file = self->file;
    blw_error error;
    self->palette_skin = BLW_NONE;
    for (uint32_t node = 0; node < blw_asset_node_count(file->asset); node++) {
        const blw_node_info info = blw_asset_node_info(file->asset, node);
        if (info.morph_weight_count > 0) {
            TRY(sample_morph_weights(self, batch, node, &info));
        }
        for (uint32_t i = 0; i < info.primitive_count; i++) {
            model_part part = {.node = node, .primitive = blw_asset_primitive(file->asset, node, i)};
            const blw_mesh* mesh = self->meshes[mesh_index_of(info)].primitives[i];
            TRY(file_status(file, deform_part(self, matrices, mesh, &part, &error), &error));
            visit(&part, user);
        }
    }
    return STATUS_OK;
}

status model_visit(model* self, const blw_batch* batch, model_visitor* visit, void* user) {
    const loaded_file* file = self->file;
    blw_error error;
    TRY(file_status(file, file_animate(file, batch, &(blw_matrix_output){.data = self->matrices}, 1, &error), &error));
    return visit_parts(self, batch, self->matrices, visit, user);
}

status model_visit_posed(model* self, const float* matrices, model_visitor* visit, void* user) {
    return visit_parts(self, NULL, matrices, visit, user);
}
