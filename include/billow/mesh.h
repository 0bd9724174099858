/* Morphing and skinning the vertices of a mesh, for many characters that share it.
 *
 *     blw_mesh_deform_desc crowd = {.count = 1000, .matrices = palettes, .matrix_count = blw_skin_joint_count(skin),
 *                                   .positions = positions, .normals = normals,
 *                                   .scratch = scratch, .scratch_size = blw_mesh_scratch_size(mesh)};
 *     blw_mesh_deform(mesh, &crowd, &error);
 *
 * A mesh is baked once and never changes. It holds only what deforming reads, so triangles and texture coordinates
 * stay with you. Each vertex is first morphed and then skinned, as in glTF:
 *
 *     morphed = position + the sum over the targets of (morph weight * offset)
 *     skinned = (the sum over the influences of (weight * matrix)) * morphed
 *
 * A normal is morphed likewise, and multiplied by that matrix without its translation. That is right for joints that
 * scale alike along every axis. */
#ifndef BILLOW_MESH_H
#define BILLOW_MESH_H

#include "billow/base.h"
#include "billow/geometry.h"

#ifdef __cplusplus
extern "C" {
#endif

#define BLW_MESH_MAX_VERTICES 16777216
#define BLW_MESH_MAX_INFLUENCES 8
#define BLW_MESH_MAX_TARGETS 65536

typedef struct blw_mesh blw_mesh;

/* How far each vertex moves at a morph weight of 1. Either array may be NULL. Offsets of zero cost nothing later. */
typedef struct blw_morph_target {
    const blw_vec3* positions;
    size_t positions_stride;
    const blw_vec3* normals; /* Ignored if the mesh has no normals. */
    size_t normals_stride;
} blw_morph_target;

/* Each array has an element for each vertex. Every number must be finite and within +-1e15. */
typedef struct blw_mesh_desc {
    size_t vertex_count; /* From 1 to BLW_MESH_MAX_VERTICES. */
    const blw_vec3* positions;
    size_t positions_stride;
    const blw_vec3* normals; /* Optional. */
    size_t normals_stride;

    /* An element of `joints` or `weights` is influence_count numbers in a row, up to BLW_MESH_MAX_INFLUENCES. A joint
     * is the index of a matrix, and is ignored where its weight is 0. A vertex's weights are not negative and not all
     * 0, and are scaled to add up to 1. With an influence_count of 0 the mesh is rigid, and follows matrix 0. */
    uint32_t influence_count;
    const uint16_t* joints;
    size_t joints_stride;
    const float* weights;
    size_t weights_stride;

    const blw_morph_target* targets;
    size_t target_count; /* Up to BLW_MESH_MAX_TARGETS. */
} blw_mesh_desc;

typedef struct blw_mesh_info {
    size_t vertex_count;
    size_t matrix_count; /* One more than the highest joint that a vertex follows. */
    size_t target_count;
    bool has_normals;
    size_t bytes;
} blw_mesh_info;

/* Matrices and morph weights are not checked. Matrices and morphed vertices are held within +-1e15, NaN included, so
 * every result is finite, and a bad number spoils that character alone. */
typedef struct blw_mesh_deform_desc {
    /* The range: characters first to first + count - 1 of every input and output array. */
    size_t first;
    size_t count;

    /* Character i's matrix k is at matrices + i * matrices_stride + k * matrix_stride, as a blw_matrix_output writes
     * it. The results are in the space of these matrices. NULL only morphs. A 4x4's last row is ignored. */
    const float* matrices;
    size_t matrices_stride;
    size_t matrix_stride;
    size_t matrix_count; /* That each character has: at least the mesh's matrix_count. */
    blw_matrix_layout layout;

    /* An element is a float for each of the mesh's targets, as a glTF's weights track gives. NULL is all 0. */
    const float* morph_weights;
    size_t morph_weights_stride;

    /* Character i's vertex v is at positions + i * character_stride + v * vertex_stride, and likewise its normal. The
     * two may be fields of one struct. Each output is optional, and none overlaps another or an input. */
    blw_vec3* positions;
    blw_vec3* normals;
    size_t vertex_stride;
    size_t character_stride;
    bool unit_normals; /* Scales each normal to a length of 1, unless it has none. */

    blw_bounds* bounds; /* The least box round each character's positions. */
    size_t bounds_stride;

    void* scratch; /* At least blw_mesh_scratch_size bytes. */
    size_t scratch_size;

    /* Optional: an index list, as base.h describes. It has each character at most once. */
    const uint32_t* indices;
    size_t entity_count;
} blw_mesh_deform_desc;

BLW_API blw_result blw_mesh_create(const blw_context* context, const blw_mesh_desc* desc, blw_mesh** mesh,
                                   blw_error* error);
BLW_API void blw_mesh_destroy(blw_mesh* mesh);

BLW_API blw_mesh_info blw_mesh_get_info(const blw_mesh* mesh);

/* Enough for any call on this mesh, however many characters it has. */
BLW_API size_t blw_mesh_scratch_size(const blw_mesh* mesh);

/* Morphs and skins the mesh for each character, and allocates nothing. It is fastest on ranges of eight characters or
 * more. A character's bits do not depend on the range. */
BLW_API blw_result blw_mesh_deform(const blw_mesh* mesh, const blw_mesh_deform_desc* desc, blw_error* error);

#ifdef __cplusplus
}
#endif

#endif
