/* A glTF's meshes, morphed and skinned for one entity at a time. */
#ifndef CLI_MODEL_H
#define CLI_MODEL_H

#include "cli/loaded_file.h"

typedef struct model model;

/* One primitive of one node. */
typedef struct model_part {
    uint32_t node;
    blw_primitive primitive;

    /* In the world. The arrays last until the next part is visited. */
    blw_bounds bounds;
    const blw_vec3* positions;
    const blw_vec3* normals; /* Of unit length. NULL if the primitive has none. */
} model_part;

typedef void model_visitor(const model_part* part, void* user);

bool file_has_meshes(const loaded_file* file);

/* The file has had file_bake_poses, and outlives the model. `*made` is to be destroyed even after a failure. */
status model_create(const loaded_file* file, model** made);
void model_destroy(model* self);

/* Poses the one entity of the batch, and visits every part, in the order of their nodes. */
status model_visit(model* self, const blw_batch* batch, model_visitor* visit, void* user);

/* The same for an entity that is posed already, with a 3x4 matrix for every node. Morph weights are the nodes' own. */
status model_visit_posed(model* self, const float* matrices, model_visitor* visit, void* user);

#endif
