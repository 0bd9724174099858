/* Skinning with a character in each lane. The palettes are transposed once, and then joints, weights and vertices are
 * broadcasts. */
#ifndef BLWI_SIMD_SKIN_GROUP_H
#define BLWI_SIMD_SKIN_GROUP_H

#include "simd/skin/stages.h"

/* Spare lanes repeat the last character, and write its results again. */
typedef struct lane_group {
    size_t characters[WIDE];
    wf3 positions[BLOCK];
    wf3 normals[BLOCK];
} lane_group;

WIDE_INLINE void transpose_palettes(const blwi_skin_store* store, const blwi_skin_args* args, const lane_group* group) {
    for (size_t i = 0; i < store->joint_count; i++) {
        const float* matrices[WIDE];
        WIDE_UNROLL
        for (size_t lane = 0; lane < WIDE; lane++) {
            matrices[lane] = matrix_of(args, group->characters[lane], store->joints[i]);
        }
        const wide_matrix m = load_matrices(matrices, args->is_column_major);
        WIDE_UNROLL
        for (size_t k = 0; k < MATRIX; k++) {
            wf_store(args->palette + (i * MATRIX + k) * WIDE, m.at[k]);
        }
    }
}

WIDE_INLINE void morph_group(const blwi_skin_store* store, const blwi_skin_args* args, size_t block,
                             lane_group* group) {
    _Alignas(wf) blwi_skin_vertex buffers[WIDE][BLOCK];
    const float* rows[WIDE];
    for (size_t lane = 0; lane < WIDE; lane++) {
        rows[lane] =
            (const float*)morph_block(store, block, morph_weights_of(args, group->characters[lane]), buffers[lane]);
    }
    for (size_t v = 0; v < BLOCK; v++) {
        group->positions[v] = load_points(rows, v * VERTEX_FLOATS);
        group->normals[v] = load_points(rows, v * VERTEX_FLOATS + 4);
    }
}

WIDE_INLINE wf3 broadcast_point(const float* point) {
    return wf3_set(point[0], point[1], point[2]);
}

/* One row of a vertex's blended matrix. A row at a time leaves registers for the weights and the vertex. */
WIDE_INLINE void blend_row(const float* const* joints, const wf* weights, size_t count, size_t row, wf sums[4]) {
    WIDE_UNROLL
    for (size_t k = 0; k < 4; k++) {
        sums[k] = wf_mul(wf_load(joints[0] + (4 * row + k) * WIDE), weights[0]);
        WIDE_UNROLL
        for (size_t i = 1; i < count; i++) {
            sums[k] = wf_mul_add(wf_load(joints[i] + (4 * row + k) * WIDE), weights[i], sums[k]);
        }
    }
}

/* With no `vertices`, they are in the group already. */
WIDE_INLINE void skin_lanes(size_t count, const float* palette, const blwi_skin_influence* influences,
                            const blwi_skin_vertex* vertices, lane_group* group) {
    for (size_t v = 0; v < BLOCK; v++) {
        const float* joints[BLWI_SKIN_MAX_INFLUENCES];
        wf weights[BLWI_SKIN_MAX_INFLUENCES];
        WIDE_UNROLL
        for (size_t i = 0; i < count; i++) {
            joints[i] = wide_opaque(palette + (size_t)influences[v * count + i].palette_offset * WIDE);
            weights[i] = wf_set(influences[v * count + i].weight);
        }
        const wf3 position = vertices != NULL ? broadcast_point(vertices[v].position) : group->positions[v];
        const wf3 normal = vertices != NULL ? broadcast_point(vertices[v].normal) : group->normals[v];
        wf* const moved[3] = {&group->positions[v].x, &group->positions[v].y, &group->positions[v].z};
        wf* const rotated[3] = {&group->normals[v].x, &group->normals[v].y, &group->normals[v].z};
        WIDE_UNROLL
        for (size_t row = 0; row < 3; row++) {
            wf m[4];
            blend_row(joints, weights, count, row, m);
            *moved[row] = wf_add(wf3_dot((wf3){m[0], m[1], m[2]}, position), m[3]);
            *rotated[row] = wf3_dot((wf3){m[0], m[1], m[2]}, normal);
        }
    }
}

static void skin_group(const blwi_skin_store* store, const float* palette, size_t block, bool morphed,
                       lane_group* group) {
    const blwi_skin_influence* influences = store->influences + store->blocks[block].first_influence;
    const blwi_skin_vertex* vertices = morphed ? NULL : store->vertices + block * BLOCK;
    WITH_CONSTANT_COUNT(store->blocks[block].influence_count, skin_lanes, palette, influences, vertices, group);
}

/* Four points are three rows of four floats, so a packed array takes them as they are transposed. */
WIDE_INLINE void store_packed(float* const rows[WIDE], const wf3 points[BLOCK]) {
    for (size_t v = 0; v < BLOCK; v += 4) {
        const wf3* p = points + v;
        store_columns(rows, 3 * v, (const wf[]){p[0].x, p[0].y, p[0].z, p[1].x});
        store_columns(rows, 3 * v + 4, (const wf[]){p[1].y, p[1].z, p[2].x, p[2].y});
        store_columns(rows, 3 * v + 8, (const wf[]){p[2].z, p[3].x, p[3].y, p[3].z});
    }
}

/* The block after next. The CPU does not follow this many streams by itself. */
WIDE_INLINE void prefetch_rows(float* const rows[WIDE]) {
    const size_t block_floats = (size_t)3 * BLOCK;
    WIDE_UNROLL
    for (size_t lane = 0; lane < WIDE; lane++) {
        WIDE_UNROLL
        for (size_t k = 0; k < block_floats; k += LINE_FLOATS) {
            wide_prefetch(rows[lane] + 2 * block_floats + k);
        }
    }
}

/* `left` counts the vertices from this block's first to the mesh's last. */
WIDE_INLINE void write_group(const blwi_skin_args* args, const lane_group* group, const wf3 points[BLOCK],
                             unsigned char* to, size_t left) {
    const bool is_direct = args->vertex_stride == POINT_BYTES && left >= BLOCK;
    float buffers[WIDE][3 * BLOCK];
    float* rows[WIDE];
    WIDE_UNROLL
    for (size_t lane = 0; lane < WIDE; lane++) {
        rows[lane] = is_direct ? (float*)(to + group->characters[lane] * args->character_stride) : buffers[lane];
    }
    store_packed(rows, points);
    for (size_t lane = 0; !is_direct && lane < WIDE; lane++) {
        copy_points(to + group->characters[lane] * args->character_stride, args->vertex_stride, buffers[lane], 3,
                    at_most(left, BLOCK));
    }
    if (is_direct && left >= (size_t)3 * BLOCK) {
        prefetch_rows(rows);
    }
}

WIDE_INLINE void deform_group(const blwi_skin_store* store, const blwi_skin_args* args, size_t first) {
    lane_group group;
    for (size_t lane = 0; lane < WIDE; lane++) {
        group.characters[lane] = character_at(args, at_most(first + lane, args->count - 1));
    }
    transpose_palettes(store, args, &group);
    wide_bounds bounds = empty_bounds();
    for (size_t block = 0; block * BLOCK < store->vertex_count; block++) {
        if (is_morphed(store, args, block)) {
            morph_group(store, args, block, &group);
        }
        skin_group(store, args->palette, block, is_morphed(store, args, block), &group);
        const size_t left = store->vertex_count - block * BLOCK;
        const size_t offset = block * BLOCK * args->vertex_stride;
        if (args->positions != NULL) {
            write_group(args, &group, group.positions, args->positions + offset, left);
        }
        if (args->normals != NULL) {
            normalise(group.normals, args->unit_normals ? BLOCK : 0);
            write_group(args, &group, group.normals, args->normals + offset, left);
        }
        widen_bounds(&bounds, group.positions, args->bounds != NULL ? BLOCK : 0);
    }
    for (size_t lane = 0; args->bounds != NULL && lane < WIDE; lane++) {
        store_bounds(args->bounds + group.characters[lane] * args->bounds_stride, &bounds, lane, 1);
    }
}

#endif
