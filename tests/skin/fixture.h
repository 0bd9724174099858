/* Random meshes, and a model in double of what deforming them gives. */
#ifndef TESTS_SKIN_FIXTURE_H
#define TESTS_SKIN_FIXTURE_H

#include "billow/mesh.h"
#include "support/test.h"

enum {
    MAX_VERTICES = 70,
    JOINTS = 11,
    TARGETS = 3
};

/* The desc points into it, at strides as an engine's own vertices would have. */
typedef struct random_mesh {
    struct {
        blw_vec3 position, normal;
        uint16_t joints[BLW_MESH_MAX_INFLUENCES];
        float weights[BLW_MESH_MAX_INFLUENCES];
        blw_vec3 offsets[TARGETS][2];
    } vertices[MAX_VERTICES];
    blw_morph_target targets[TARGETS];
    blw_mesh_desc desc;
} random_mesh;

typedef struct model_vertex {
    double position[3];
    double normal[3];
} model_vertex;

extern blw_error error;

/* Some weights and offsets are 0, the weights do not add up to 1, and each target lacks other arrays. */
void draw_mesh(random_source* random, size_t vertex_count, uint32_t influence_count, random_mesh* mesh);

/* Some are 0. */
void draw_numbers(random_source* random, float* numbers, size_t count);

/* For one character's packed matrices. Either array may be NULL. */
model_vertex model_deform(const random_mesh* mesh, size_t vertex, const float* matrices, blw_matrix_layout layout,
                          const float* morph_weights);

blw_mesh* create_mesh(const blw_context* context, const blw_mesh_desc* desc);

/* With scratch of exactly the size asked for, at an odd address. */
blw_result deform(const blw_mesh* mesh, blw_mesh_deform_desc desc);

#endif
