/* Morphing and skinning on the CPU: one mesh of an arm, bent and flexed differently for each character. */
#include <billow/mesh.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    CHARACTERS = 100,
    JOINTS = 2, /* The shoulder at the origin, and the elbow one metre along x. */
    VERTICES = 6
};

typedef struct character {
    float matrices[JOINTS][12]; /* In a game, blw_crowd_animate writes these. */
    float flex;
    blw_vec3 positions[VERTICES];
    blw_bounds bounds;
} character;

static blw_result make_arm(blw_mesh** mesh, blw_error* error) {
    const blw_vec3 positions[VERTICES] = {{0, -0.1f, 0}, {0, 0.1f, 0},  {1, -0.1f, 0},
                                          {1, 0.1f, 0},  {2, -0.1f, 0}, {2, 0.1f, 0}};
    const uint16_t joints[2] = {0, 1};
    const float weights[VERTICES * 2] = {1, 0, 1, 0, 0.5f, 0.5f, 0.5f, 0.5f, 0, 1, 0, 1};
    const blw_vec3 bulge[VERTICES] = {[1] = {0, 0.2f, 0}};
    const blw_mesh_desc desc = {.vertex_count = VERTICES,
                                .positions = positions,
                                .influence_count = 2,
                                .joints = joints,
                                .joints_stride = BLW_SAME,
                                .weights = weights,
                                .targets = &(blw_morph_target){.positions = bulge},
                                .target_count = 1};
    return blw_mesh_create(NULL, &desc, mesh, error);
}

/* The forearm rotates about the elbow, by up to a right angle. */
static character bent_by(float share) {
    const float c = cosf(share * 1.5707963f);
    const float s = sinf(share * 1.5707963f);
    return (character){.matrices = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0}, {c, -s, 0, 1 - c, s, c, 0, -s, 0, 0, 1, 0}},
                       .flex = share};
}

int main(void) {
    static character crowd[CHARACTERS];
    for (int i = 0; i < CHARACTERS; i++) {
        crowd[i] = bent_by((float)i / (CHARACTERS - 1));
    }
    blw_error error;
    blw_mesh* arm = NULL;
    if (make_arm(&arm, &error) != BLW_OK) {
        puts(error.message);
        return EXIT_FAILURE;
    }

    const blw_mesh_deform_desc desc = {.count = CHARACTERS,
                                       .matrices = crowd->matrices[0],
                                       .matrices_stride = sizeof(character),
                                       .matrix_count = JOINTS,
                                       .morph_weights = &crowd->flex,
                                       .morph_weights_stride = sizeof(character),
                                       .positions = crowd->positions,
                                       .character_stride = sizeof(character),
                                       .bounds = &crowd->bounds,
                                       .bounds_stride = sizeof(character),
                                       .scratch = malloc(blw_mesh_scratch_size(arm)),
                                       .scratch_size = blw_mesh_scratch_size(arm)};
    const blw_result result = blw_mesh_deform(arm, &desc, &error);
    free(desc.scratch);
    blw_mesh_destroy(arm);
    if (result != BLW_OK) {
        puts(error.message);
        return EXIT_FAILURE;
    }
    for (int i = 0; i < CHARACTERS; i += 33) {
        printf("arm %2d reaches to x = %.2f and y = %.2f\n", i, crowd[i].bounds.max.x, crowd[i].bounds.max.y);
    }
    return EXIT_SUCCESS;
}
