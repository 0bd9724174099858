/* A baked mesh, and the reading of its desc. */
#ifndef BLWI_SKIN_MESH_H
#define BLWI_SKIN_MESH_H

#include "billow/mesh.h"
#include "core/stride.h"
#include "simd/skin/kernels.h"

/* It is the start of the one block that holds its arrays. */
struct blw_mesh {
    blw_context context;
    const blwi_skin_kernels* kernels;
    blw_mesh_info info;
    blwi_skin_store store;
};

/* Checks every field and every number. `matrix_count` receives one more than the highest joint that has a weight. */
blw_result blwi_mesh_check_desc(const blw_mesh_desc* desc, size_t* matrix_count, blw_error* error);

/* Zero if there is no array. */
static inline blw_vec3 blwi_mesh_vector_at(const blw_vec3* vectors, size_t stride, size_t vertex) {
    return vectors != NULL ? *(const blw_vec3*)blwi_strided_at(vectors, stride, sizeof *vectors, vertex)
                           : (blw_vec3){0};
}

static inline const uint16_t* blwi_mesh_joints_at(const blw_mesh_desc* desc, size_t vertex) {
    return blwi_strided_at(desc->joints, desc->joints_stride, desc->influence_count * sizeof *desc->joints, vertex);
}

static inline const float* blwi_mesh_weights_at(const blw_mesh_desc* desc, size_t vertex) {
    return blwi_strided_at(desc->weights, desc->weights_stride, desc->influence_count * sizeof *desc->weights, vertex);
}

#endif
