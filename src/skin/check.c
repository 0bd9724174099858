/* The checks on a mesh's desc. */
#include "core/error.h"
#include "core/vector.h"
#include "skin/mesh.h"

static blw_result check_vectors(const char* name, const blw_vec3* vectors, size_t stride, size_t count,
                                blw_error* error) {
    const blwi_strided array = {name, vectors, stride, sizeof *vectors, _Alignof(blw_vec3), false};
    BLWI_TRY(blwi_strided_check(array, 0, count, error));
    for (size_t i = 0; i < count; i++) {
        const blw_vec3 vector = blwi_mesh_vector_at(vectors, stride, i);
        BLWI_REQUIRE(blwi_vec3_is_within(vector, BLWI_SKIN_LARGEST), error,
                     "%s[%zu] is (%g, %g, %g), and must be finite and within +-1e15", name, i, vector.x, vector.y,
                     vector.z);
    }
    return BLW_OK;
}

static blw_result check_target(const blw_mesh_desc* desc, const blw_morph_target* target, blw_error* error) {
    const size_t positions = target->positions != NULL ? desc->vertex_count : 0;
    const size_t normals = target->normals != NULL && desc->normals != NULL ? desc->vertex_count : 0;
    BLWI_TRY(check_vectors("positions", target->positions, target->positions_stride, positions, error));
    return check_vectors("normals", target->normals, target->normals_stride, normals, error);
}

static blw_result check_weights(const blw_mesh_desc* desc, size_t vertex, size_t* matrix_count, blw_error* error) {
    const uint16_t* joints = blwi_mesh_joints_at(desc, vertex);
    const float* weights = blwi_mesh_weights_at(desc, vertex);
    bool has_weight = false;
    for (size_t i = 0; i < desc->influence_count; i++) {
        const float weight = blwi_flush_below(weights[i], BLWI_LEAST_VALUE);
        BLWI_REQUIRE(weight >= 0 && weight <= BLWI_SKIN_LARGEST, error,
                     "vertex %zu has a weight of %g, which must be from 0 to 1e15", vertex, weight);
        has_weight |= weight > 0;
        if (weight > 0 && joints[i] >= *matrix_count) {
            *matrix_count = (size_t)joints[i] + 1;
        }
    }
    BLWI_REQUIRE(has_weight, error, "the weights of vertex %zu are all 0", vertex);
    return BLW_OK;
}

static blw_result check_influences(const blw_mesh_desc* desc, size_t* matrix_count, blw_error* error) {
    const size_t count = desc->influence_count;
    if (count == 0) {
        BLWI_REQUIRE(desc->joints == NULL && desc->weights == NULL, error,
                     "joints and weights need an influence_count");
        return BLW_OK;
    }
    const blwi_strided joints = {"joints",           desc->joints, desc->joints_stride, count * sizeof(uint16_t),
                                 _Alignof(uint16_t), false};
    const blwi_strided weights = {"weights",       desc->weights, desc->weights_stride, count * sizeof(float),
                                  _Alignof(float), false};
    BLWI_TRY(blwi_strided_check(joints, 0, desc->vertex_count, error));
    BLWI_TRY(blwi_strided_check(weights, 0, desc->vertex_count, error));
    for (size_t vertex = 0; vertex < desc->vertex_count; vertex++) {
        BLWI_TRY(check_weights(desc, vertex, matrix_count, error));
    }
    return BLW_OK;
}

static blw_result check_limit(const char* name, size_t value, size_t most, blw_error* error) {
    return value <= most ? BLW_OK
                         : BLWI_FAIL(error, BLW_ERROR_LIMIT, "%s is %zu, and must be at most %zu", name, value, most);
}

blw_result blwi_mesh_check_desc(const blw_mesh_desc* desc, size_t* matrix_count, blw_error* error) {
    BLWI_REQUIRE(desc != NULL, error, "desc is NULL");
    BLWI_REQUIRE(desc->vertex_count > 0, error,
                 "vertex_count is 0: if this is an asset's primitive, was it imported with `meshes`?");
    BLWI_TRY(check_limit("vertex_count", desc->vertex_count, BLW_MESH_MAX_VERTICES, error));
    BLWI_TRY(check_limit("influence_count", desc->influence_count, BLW_MESH_MAX_INFLUENCES, error));
    BLWI_TRY(check_limit("target_count", desc->target_count, BLW_MESH_MAX_TARGETS, error));
    BLWI_REQUIRE(desc->targets != NULL || desc->target_count == 0, error, "targets is NULL");
    BLWI_TRY(check_vectors("positions", desc->positions, desc->positions_stride, desc->vertex_count, error));
    BLWI_TRY(check_vectors("normals", desc->normals, desc->normals_stride,
                           desc->normals != NULL ? desc->vertex_count : 0, error));
    for (size_t i = 0; i < desc->target_count; i++) {
        BLWI_TRY_IN(check_target(desc, &desc->targets[i], error), error, "target %zu", i);
    }
    *matrix_count = 1;
    return check_influences(desc, matrix_count, error);
}
