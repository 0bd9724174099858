#include "skin/fixture.h"

blw_error error;

void draw_numbers(random_source* random, float* numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        numbers[i] = random_below(random, 4) > 0 ? random_float(random, -1, 1) : 0;
    }
}

static blw_vec3 draw_vector(random_source* random) {
    float numbers[3];
    draw_numbers(random, numbers, 3);
    return (blw_vec3){numbers[0], numbers[1], numbers[2]};
}

static void draw_influences(random_source* random, uint32_t count, uint16_t* joints, float* weights) {
    const uint32_t certain = random_below(random, count);
    for (uint32_t i = 0; i < count; i++) {
        const bool has_weight = i == certain || random_below(random, 3) > 0;
        weights[i] = has_weight ? random_float(random, 0.01f, 3) : 0;
        joints[i] = has_weight ? (uint16_t)random_below(random, JOINTS) : UINT16_MAX;
    }
}

void draw_mesh(random_source* random, size_t vertex_count, uint32_t influence_count, random_mesh* mesh) {
    assert_true(vertex_count <= MAX_VERTICES);
    memset(mesh, 0, sizeof *mesh);
    for (size_t v = 0; v < vertex_count; v++) {
        mesh->vertices[v].position = draw_vector(random);
        mesh->vertices[v].normal = draw_vector(random);
        draw_influences(random, influence_count, mesh->vertices[v].joints, mesh->vertices[v].weights);
        /* No target moves vertices 16 to 31, so that a whole block has none. */
        for (size_t target = 0; v / 16 != 1 && target < TARGETS; target++) {
            const bool moves = random_below(random, 3) > 0;
            mesh->vertices[v].offsets[target][0] = moves && target != 1 ? draw_vector(random) : (blw_vec3){0};
            mesh->vertices[v].offsets[target][1] = moves && target != 2 ? draw_vector(random) : (blw_vec3){0};
        }
    }
    const size_t stride = sizeof mesh->vertices[0];
    for (size_t target = 0; target < TARGETS; target++) {
        const blw_vec3* offsets = mesh->vertices->offsets[target];
        mesh->targets[target] =
            (blw_morph_target){target != 1 ? offsets : NULL, stride, target != 2 ? offsets + 1 : NULL, stride};
    }
    mesh->desc = (blw_mesh_desc){.vertex_count = vertex_count,
                                 .positions = &mesh->vertices->position,
                                 .positions_stride = stride,
                                 .normals = &mesh->vertices->normal,
                                 .normals_stride = stride,
                                 .influence_count = influence_count,
                                 .joints = influence_count > 0 ? mesh->vertices->joints : NULL,
                                 .joints_stride = stride,
                                 .weights = influence_count > 0 ? mesh->vertices->weights : NULL,
                                 .weights_stride = stride,
                                 .targets = mesh->targets,
                                 .target_count = TARGETS};
}

static void add_scaled(double* sum, blw_vec3 vector, double by) {
    sum[0] += vector.x * by;
    sum[1] += vector.y * by;
    sum[2] += vector.z * by;
}

static double element_of(const float* matrices, blw_matrix_layout layout, size_t joint, size_t row, size_t column) {
    return layout == BLW_MATRIX_3X4 ? matrices[12 * joint + 4 * row + column] : matrices[16 * joint + 4 * column + row];
}

/* It moves the vertex by each joint and averages the results, where the library averages the matrices. */
model_vertex model_deform(const random_mesh* mesh, size_t vertex, const float* matrices, blw_matrix_layout layout,
                          const float* morph_weights) {
    model_vertex morphed = {{0}, {0}};
    add_scaled(morphed.position, mesh->vertices[vertex].position, 1);
    add_scaled(morphed.normal, mesh->vertices[vertex].normal, 1);
    for (size_t target = 0; morph_weights != NULL && target < TARGETS; target++) {
        add_scaled(morphed.position, mesh->vertices[vertex].offsets[target][0], morph_weights[target]);
        add_scaled(morphed.normal, mesh->vertices[vertex].offsets[target][1], morph_weights[target]);
    }
    if (matrices == NULL) {
        return morphed;
    }
    const float rigid[BLW_MESH_MAX_INFLUENCES] = {1};
    const float* weights = mesh->desc.influence_count > 0 ? mesh->vertices[vertex].weights : rigid;
    double total = 0;
    for (size_t i = 0; i < BLW_MESH_MAX_INFLUENCES; i++) {
        total += weights[i];
    }
    model_vertex skinned = {{0}, {0}};
    for (size_t i = 0; i < BLW_MESH_MAX_INFLUENCES; i++) {
        const size_t joint = mesh->vertices[vertex].joints[i];
        for (size_t row = 0; weights[i] > 0 && row < 3; row++) {
            skinned.position[row] += weights[i] / total * element_of(matrices, layout, joint, row, 3);
            for (size_t column = 0; column < 3; column++) {
                const double factor = weights[i] / total * element_of(matrices, layout, joint, row, column);
                skinned.position[row] += factor * morphed.position[column];
                skinned.normal[row] += factor * morphed.normal[column];
            }
        }
    }
    return skinned;
}

blw_mesh* create_mesh(const blw_context* context, const blw_mesh_desc* desc) {
    blw_mesh* mesh = NULL;
    assert_ok(blw_mesh_create(context, desc, &mesh, &error), error);
    return mesh;
}

blw_result deform(const blw_mesh* mesh, blw_mesh_deform_desc desc) {
    desc.scratch_size = blw_mesh_scratch_size(mesh);
    char* memory = test_zeroed(desc.scratch_size + 1, 1);
    desc.scratch = memory + 1;
    const blw_result result = blw_mesh_deform(mesh, &desc, &error);
    free(memory);
    return result;
}
