/* Skinning one character, with a matrix's column in each row of four floats. */
#ifndef BLWI_SIMD_SKIN_SINGLE_H
#define BLWI_SIMD_SKIN_SINGLE_H

#include "simd/skin/stages.h"

enum {
    COLUMN_VECTORS = 4 / WIDE_QUADS,
    PALETTE_SPREAD = 2 /* Four columns take more room than three rows, so palette offsets are multiplied by this. */
};

WIDE_INLINE void copy_palette(const blwi_skin_store* store, const blwi_skin_args* args, size_t character) {
    for (size_t first = 0; first < store->joint_count; first += WIDE) {
        const float* matrices[WIDE];
        float* copies[WIDE];
        WIDE_UNROLL
        for (size_t lane = 0; lane < WIDE; lane++) {
            const size_t i = at_most(first + lane, store->joint_count - 1);
            matrices[lane] = matrix_of(args, character, store->joints[i]);
            copies[lane] = args->palette + i * MATRIX * PALETTE_SPREAD;
        }
        const wide_matrix m = load_matrices(matrices, args->is_column_major);
        WIDE_UNROLL
        for (size_t k = 0; k < 4; k++) {
            store_columns(copies, 4 * k, (const wf[]){m.at[k], m.at[k + 4], m.at[k + 8], wf_zero()});
        }
    }
}

WIDE_INLINE void blend_columns(const float* palette, const blwi_skin_influence* influences, size_t count,
                               float blended[16]) {
    wq sums[COLUMN_VECTORS];
    WIDE_UNROLL
    for (size_t i = 0; i < count; i++) {
        const float* joint = palette + (size_t)influences[i].palette_offset * PALETTE_SPREAD;
        const float weight = influences[i].weight;
        WIDE_UNROLL
        for (size_t k = 0; k < COLUMN_VECTORS; k++) {
            const wq term = wq_mul(wq_load(joint + 4 * k * WIDE_QUADS), wq_set(weight, weight, weight, weight));
            sums[k] = i == 0 ? term : wq_add(term, sums[k]);
        }
    }
    WIDE_UNROLL
    for (size_t k = 0; k < COLUMN_VECTORS; k++) {
        wq_store(blended + 4 * k * WIDE_QUADS, sums[k]);
    }
}

/* The four floats at `from` in the first row, and those `step` floats on in the next. */
WIDE_INLINE wq load_quads(const float* from, size_t step) {
    const float* rows[WIDE_QUADS];
    WIDE_UNROLL
    for (size_t r = 0; r < WIDE_QUADS; r++) {
        rows[r] = from + r * step;
    }
    return wq_load_rows(rows);
}

WIDE_INLINE void store_quads(float* to, size_t step, wq a) {
    float* rows[WIDE_QUADS];
    WIDE_UNROLL
    for (size_t r = 0; r < WIDE_QUADS; r++) {
        rows[r] = to + r * step;
    }
    wq_store_rows(rows, a);
}

WIDE_INLINE wq combine_columns(const wq columns[3], wq a) {
    const wq sum = wq_mul_add(columns[1], WQ_SHUFFLE(a, 1, 1, 1, 1), wq_mul(columns[0], WQ_SHUFFLE(a, 0, 0, 0, 0)));
    return wq_mul_add(columns[2], WQ_SHUFFLE(a, 2, 2, 2, 2), sum);
}

/* Where a block's points go, four floats at a time and in order. At a step of 3, each overwrites the spare float of
 * the one before. */
typedef struct point_rows {
    float* first;
    size_t step;
} point_rows;

WIDE_INLINE void skin_vertices(size_t count, const float* palette, const blwi_skin_influence* influences,
                               const blwi_skin_vertex* vertices, point_rows positions, point_rows normals) {
    for (size_t v = 0; v < BLOCK; v += WIDE_QUADS) {
        float blended[WIDE_QUADS * 16];
        WIDE_UNROLL
        for (size_t r = 0; r < WIDE_QUADS; r++) {
            blend_columns(palette, influences + (v + r) * count, count, blended + 16 * r);
        }
        const wq columns[4] = {load_quads(blended, 16), load_quads(blended + 4, 16), load_quads(blended + 8, 16),
                               load_quads(blended + 12, 16)};
        const float* vertex = (const float*)&vertices[v];
        const wq position = wq_add(combine_columns(columns, load_quads(vertex, VERTEX_FLOATS)), columns[3]);
        const wq normal = combine_columns(columns, load_quads(vertex + 4, VERTEX_FLOATS));
        store_quads(positions.first + v * positions.step, positions.step, position);
        store_quads(normals.first + v * normals.step, normals.step, normal);
    }
}

static void skin_single(const blwi_skin_store* store, const float* palette, size_t block,
                        const blwi_skin_vertex* vertices, point_rows positions, point_rows normals) {
    const blwi_skin_influence* influences = store->influences + store->blocks[block].first_influence;
    WITH_CONSTANT_COUNT(store->blocks[block].influence_count, skin_vertices, palette, influences, vertices, positions,
                        normals);
}

/* Normalises the buffered normals and bounds the buffered positions, with a vertex in each lane. */
WIDE_INLINE void finish_single(const blwi_skin_args* args, const float* positions, float* normals,
                               wide_bounds* bounds) {
    for (size_t first = 0; first < BLOCK; first += WIDE) {
        const float* position_rows[WIDE];
        float* normal_rows[WIDE];
        WIDE_UNROLL
        for (size_t lane = 0; lane < WIDE; lane++) {
            position_rows[lane] = positions + 4 * (first + lane);
            normal_rows[lane] = normals + 4 * (first + lane);
        }
        if (args->bounds != NULL) {
            const wf3 points = load_points(position_rows, 0);
            widen_bounds(bounds, &points, 1);
        }
        if (args->unit_normals) {
            wf3 unit = load_points((const float* const*)normal_rows, 0);
            normalise(&unit, 1);
            wf_store_rows(normal_rows, (const wf[]){unit.x, unit.y, unit.z, unit.z});
        }
    }
}

WIDE_INLINE void deform_single(const blwi_skin_store* store, const blwi_skin_args* args, size_t character) {
    copy_palette(store, args, character);
    wide_bounds bounds = empty_bounds();
    _Alignas(wf) blwi_skin_vertex morphed[BLOCK];
    float buffers[2][4 * BLOCK];
    unsigned char* const outputs[2] = {args->positions, args->normals};
    const bool is_read_back[2] = {args->bounds != NULL, args->unit_normals};
    for (size_t block = 0; block * BLOCK < store->vertex_count; block++) {
        const blwi_skin_vertex* vertices = is_morphed(store, args, block)
                                               ? morph_block(store, block, morph_weights_of(args, character), morphed)
                                               : store->vertices + block * BLOCK;
        const size_t left = store->vertex_count - block * BLOCK;
        const size_t offset = character * args->character_stride + block * BLOCK * args->vertex_stride;
        point_rows rows[2];
        WIDE_UNROLL
        for (size_t k = 0; k < 2; k++) {
            const bool is_direct =
                outputs[k] != NULL && !is_read_back[k] && args->vertex_stride == POINT_BYTES && left > BLOCK;
            rows[k] = is_direct ? (point_rows){(float*)(outputs[k] + offset), 3} : (point_rows){buffers[k], 4};
        }
        skin_single(store, args->palette, block, vertices, rows[0], rows[1]);
        finish_single(args, buffers[0], buffers[1], &bounds);
        WIDE_UNROLL
        for (size_t k = 0; k < 2; k++) {
            if (outputs[k] != NULL && rows[k].first == buffers[k]) {
                copy_points(outputs[k] + offset, args->vertex_stride, buffers[k], 4, at_most(left, BLOCK));
            }
        }
    }
    if (args->bounds != NULL) {
        store_bounds(args->bounds + character * args->bounds_stride, &bounds, 0, WIDE);
    }
}

#endif
