#include "scenarios.h"

enum {
    VERTICES = 45,
    JOINTS = 9,
    INFLUENCES = 5,
    TARGETS = 2
};

typedef struct character {
    float matrices[JOINTS * 12];
    float morph_weights[TARGETS];
    blw_vec3 vertices[VERTICES][2];
    blw_bounds bounds;
} character;

static blw_mesh* draw_mesh(trial* self) {
    float vectors[2 + 2 * TARGETS][VERTICES * 3];
    uint16_t joints[VERTICES * INFLUENCES];
    float weights[VERTICES * INFLUENCES];
    for (size_t i = 0; i < 2 + 2 * TARGETS; i++) {
        draw_floats(self, vectors[i], (size_t)VERTICES * 3, -1, 1);
    }
    draw_floats(self, weights, (size_t)VERTICES * INFLUENCES, 0.01f, 1);
    for (size_t i = 0; i < (size_t)VERTICES * INFLUENCES; i++) {
        joints[i] = (uint16_t)random_below(&self->random, JOINTS);
    }
    const blw_morph_target targets[TARGETS] = {{(blw_vec3*)vectors[2], 0, (blw_vec3*)vectors[3], 0},
                                               {(blw_vec3*)vectors[4], 0, (blw_vec3*)vectors[5], 0}};
    const blw_mesh_desc desc = {.vertex_count = VERTICES,
                                .positions = (blw_vec3*)vectors[0],
                                .normals = (blw_vec3*)vectors[1],
                                .influence_count = INFLUENCES,
                                .joints = joints,
                                .weights = weights,
                                .targets = targets,
                                .target_count = TARGETS};
    blw_mesh* mesh = NULL;
    must(self, blw_mesh_create(&self->context, &desc, &mesh, &self->error));
    return mesh;
}

void run_skinning(trial* self) {
    static character crowd[ENTITIES];
    static unsigned char scratch[16384];
    blw_mesh* mesh = draw_mesh(self);
    for (size_t i = 0; i < ENTITIES; i++) {
        draw_floats(self, crowd[i].matrices, (size_t)JOINTS * 12, -2, 2);
        draw_floats(self, crowd[i].morph_weights, TARGETS, -1, 1);
    }
    blw_mesh_deform_desc desc = {.count = ENTITIES,
                                 .matrices = crowd->matrices,
                                 .matrices_stride = sizeof(character),
                                 .matrix_count = JOINTS,
                                 .morph_weights = crowd->morph_weights,
                                 .morph_weights_stride = sizeof(character),
                                 .positions = &crowd->vertices[0][0],
                                 .normals = &crowd->vertices[0][1],
                                 .vertex_stride = sizeof crowd->vertices[0],
                                 .character_stride = sizeof(character),
                                 .bounds = &crowd->bounds,
                                 .bounds_stride = sizeof(character),
                                 .scratch = scratch,
                                 .scratch_size = sizeof scratch};
    must(self, blw_mesh_deform(mesh, &desc, &self->error));
    record(self, crowd, sizeof crowd);

    desc.count = 2;
    desc.unit_normals = true;
    must(self, blw_mesh_deform(mesh, &desc, &self->error));
    record(self, crowd, desc.count * sizeof *crowd);
    blw_mesh_destroy(mesh);
}
