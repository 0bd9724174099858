/* The batch call: it checks the caller's arrays, and hands their range to the kernel. */
#include "core/context.h"
#include "core/error.h"
#include "core/stride.h"
#include "core/vector.h"
#include "skin/mesh.h"

static const float identity[BLWI_SKIN_MATRIX_FLOATS] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};

size_t blw_mesh_scratch_size(const blw_mesh* mesh) {
    return mesh->store.joint_count * sizeof(float[BLWI_SKIN_MATRIX_FLOATS][BLWI_SKIN_LANES]) + BLWI_ALIGNMENT;
}

/* An array of floats for each character. One that is NULL stays so. */
static blw_result find_range(const blw_mesh_deform_desc* desc, blwi_strided array, unsigned char** first,
                             size_t* stride, blw_error* error) {
    if (array.data != NULL) {
        array.alignment = _Alignof(float);
        const blwi_reach reach = blwi_reach_of(desc->indices, desc->entity_count, desc->first, desc->count);
        BLWI_TRY(blwi_strided_check(array, reach.first, reach.count, error));
        *first = blwi_strided_at(array.data, array.stride, array.size, reach.first);
        *stride = blwi_stride_bytes(array.stride, array.size);
    }
    return BLW_OK;
}

/* The same, where each character has a row of `count` strided elements. */
static blw_result find_rows(const blw_mesh_deform_desc* desc, blwi_strided row, size_t count, size_t rows_stride,
                            unsigned char** first, size_t* stride, blw_error* error) {
    if (row.data == NULL) {
        return BLW_OK;
    }
    row.alignment = _Alignof(float);
    BLWI_TRY(blwi_strided_check(row, 0, count, error));
    const size_t step = blwi_stride_bytes(row.stride, row.size);
    blwi_strided rows = row;
    rows.size = (count - 1) * step + row.size;
    rows.stride = rows_stride != 0 ? rows_stride : count * step;
    return find_range(desc, rows, first, stride, error);
}

static blw_result find_matrices(const blw_mesh* mesh, const blw_mesh_deform_desc* desc, blwi_skin_args* args,
                                blw_error* error) {
    if (desc->matrices == NULL) {
        BLWI_REQUIRE(desc->matrix_count == 0, error, "matrices is NULL, but matrix_count is %zu", desc->matrix_count);
        args->matrices = (const unsigned char*)identity;
        return BLW_OK;
    }
    BLWI_REQUIRE(desc->layout == BLW_MATRIX_3X4 || desc->layout == BLW_MATRIX_4X4, error,
                 "layout is %d, which is no blw_matrix_layout", (int)desc->layout);
    BLWI_REQUIRE(desc->matrix_count >= mesh->info.matrix_count, error,
                 "matrix_count is %zu, and the mesh follows joint %zu", desc->matrix_count,
                 mesh->info.matrix_count - 1);
    const blwi_strided row = {.name = "matrices",
                              .data = desc->matrices,
                              .stride = desc->matrix_stride,
                              .size = blwi_matrix_bytes(desc->layout)};
    unsigned char* first = NULL;
    BLWI_TRY(find_rows(desc, row, desc->matrix_count, desc->matrices_stride, &first, &args->matrices_stride, error));
    args->matrices = first;
    args->matrix_stride = blwi_stride_bytes(row.stride, row.size);
    args->is_column_major = desc->layout == BLW_MATRIX_4X4;
    return BLW_OK;
}

static blw_result find_morph_weights(const blw_mesh* mesh, const blw_mesh_deform_desc* desc, blwi_skin_args* args,
                                     blw_error* error) {
    const blwi_strided weights = {.name = "morph_weights",
                                  .data = mesh->info.target_count > 0 ? desc->morph_weights : NULL,
                                  .stride = desc->morph_weights_stride,
                                  .size = mesh->info.target_count * sizeof(float)};
    unsigned char* first = NULL;
    BLWI_TRY(find_range(desc, weights, &first, &args->morph_weights_stride, error));
    args->morph_weights = first;
    return BLW_OK;
}

static blw_result find_outputs(const blw_mesh* mesh, const blw_mesh_deform_desc* desc, blwi_skin_args* args,
                               blw_error* error) {
    BLWI_REQUIRE(desc->positions != NULL || desc->normals != NULL || desc->bounds != NULL, error,
                 "positions, normals and bounds are all NULL");
    BLWI_REQUIRE(desc->normals == NULL || mesh->info.has_normals, error, "normals is given, but the mesh has none");
    const size_t vertices = mesh->info.vertex_count;
    const blwi_strided positions = {.name = "positions",
                                    .data = desc->positions,
                                    .stride = desc->vertex_stride,
                                    .size = sizeof(blw_vec3),
                                    .is_output = true};
    const blwi_strided normals = {.name = "normals",
                                  .data = desc->normals,
                                  .stride = desc->vertex_stride,
                                  .size = sizeof(blw_vec3),
                                  .is_output = true};
    const blwi_strided bounds = {.name = "bounds",
                                 .data = desc->bounds,
                                 .stride = desc->bounds_stride,
                                 .size = sizeof(blw_bounds),
                                 .is_output = true};
    BLWI_TRY(
        find_rows(desc, positions, vertices, desc->character_stride, &args->positions, &args->character_stride, error));
    BLWI_TRY(
        find_rows(desc, normals, vertices, desc->character_stride, &args->normals, &args->character_stride, error));
    args->vertex_stride = blwi_stride_bytes(desc->vertex_stride, sizeof(blw_vec3));
    return find_range(desc, bounds, &args->bounds, &args->bounds_stride, error);
}

blw_result blw_mesh_deform(const blw_mesh* mesh, const blw_mesh_deform_desc* desc, blw_error* error) {
    BLWI_REQUIRE(mesh != NULL, error, "mesh is NULL");
    BLWI_REQUIRE(desc != NULL, error, "desc is NULL");
    if (desc->count == 0) {
        return BLW_OK;
    }
    BLWI_TRY(blwi_indices_check("desc", desc->indices, desc->first, desc->count, desc->entity_count, error));
    blwi_skin_args args = {.count = desc->count, .unit_normals = desc->unit_normals};
    args.characters = desc->indices != NULL ? desc->indices + desc->first : NULL;
    BLWI_TRY(find_matrices(mesh, desc, &args, error));
    BLWI_TRY(find_morph_weights(mesh, desc, &args, error));
    BLWI_TRY(find_outputs(mesh, desc, &args, error));
    BLWI_REQUIRE(desc->scratch != NULL, error, "scratch is NULL");
    if (desc->scratch_size < blw_mesh_scratch_size(mesh)) {
        return BLWI_FAIL(error, BLW_ERROR_FULL, "scratch_size is %zu, and blw_mesh_scratch_size is %zu",
                         desc->scratch_size, blw_mesh_scratch_size(mesh));
    }
    const size_t padding = (BLWI_ALIGNMENT - (uintptr_t)desc->scratch % BLWI_ALIGNMENT) % BLWI_ALIGNMENT;
    args.palette = (float*)((unsigned char*)desc->scratch + padding);
    mesh->kernels->deform(&mesh->store, &args);
    return BLW_OK;
}
