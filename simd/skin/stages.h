/* The stages of morphing and skinning that a group of characters and a single one share. */
#ifndef BLWI_SIMD_SKIN_STAGES_H
#define BLWI_SIMD_SKIN_STAGES_H

#include "simd/skin/kernels.h"
#include "simd/wide.h"

#include <math.h>

enum {
    BLOCK = BLWI_SKIN_BLOCK,
    MATRIX = BLWI_SKIN_MATRIX_FLOATS,
    VERTEX_FLOATS = sizeof(blwi_skin_vertex) / sizeof(float),
    LINE_FLOATS = 16,
    POINT_BYTES = 3 * sizeof(float)
};

/* Calls a function with a count of influences as its first argument, as a constant, so that its loops unroll. */
#define WITH_CONSTANT_COUNT(count, function, ...)        \
    switch (count) {                                     \
    case 1:                                              \
        function(1, __VA_ARGS__);                        \
        break;                                           \
    case 2:                                              \
        function(2, __VA_ARGS__);                        \
        break;                                           \
    case 3:                                              \
        function(3, __VA_ARGS__);                        \
        break;                                           \
    case 4:                                              \
        function(4, __VA_ARGS__);                        \
        break;                                           \
    case 6:                                              \
        function(6, __VA_ARGS__);                        \
        break;                                           \
    default:                                             \
        function(BLWI_SKIN_MAX_INFLUENCES, __VA_ARGS__); \
    }

_Static_assert((int)WIDE <= (int)BLWI_SKIN_LANES, "the scratch has room for every lane");

typedef struct wide_matrix {
    wf at[MATRIX]; /* Row by row. */
} wide_matrix;

typedef struct wide_bounds {
    wf3 min, max;
} wide_bounds;

WIDE_INLINE size_t at_most(size_t value, size_t most) {
    return value < most ? value : most;
}

WIDE_INLINE size_t character_at(const blwi_skin_args* args, size_t place) {
    return args->characters != NULL ? args->characters[place] : place;
}

WIDE_INLINE const float* matrix_of(const blwi_skin_args* args, size_t character, uint32_t joint) {
    return (const float*)(args->matrices + character * args->matrices_stride + joint * args->matrix_stride);
}

WIDE_INLINE const float* morph_weights_of(const blwi_skin_args* args, size_t character) {
    return (const float*)(args->morph_weights + character * args->morph_weights_stride);
}

WIDE_INLINE bool is_morphed(const blwi_skin_store* store, const blwi_skin_args* args, size_t block) {
    return args->morph_weights != NULL && store->blocks[block].morph_count > 0;
}

WIDE_INLINE void copy_points(unsigned char* to, size_t stride, const float* from, size_t from_floats, size_t count) {
    if (WIDE_RARELY(count < BLOCK)) {
        for (size_t i = 0; i < count; i++) {
            memcpy(to + i * stride, from + i * from_floats, POINT_BYTES);
        }
        return;
    }
    WIDE_UNROLL
    for (size_t i = 0; i < BLOCK; i++) {
        memcpy(to + i * stride, from + i * from_floats, POINT_BYTES);
    }
}

WIDE_INLINE wf clamp_to_largest(wf a) {
    return wf_clamp(a, wf_set(-BLWI_SKIN_LARGEST), wf_set(BLWI_SKIN_LARGEST));
}

/* Lane i of the result is the four floats that lie `offset` floats into rows[i]. */
WIDE_INLINE void load_columns(const float* const rows[WIDE], size_t offset, wf columns[4]) {
    const float* shifted[WIDE];
    WIDE_UNROLL
    for (size_t lane = 0; lane < WIDE; lane++) {
        shifted[lane] = rows[lane] + offset;
    }
    wf_load_rows(shifted, columns);
}

WIDE_INLINE void store_columns(float* const rows[WIDE], size_t offset, const wf columns[4]) {
    float* shifted[WIDE];
    WIDE_UNROLL
    for (size_t lane = 0; lane < WIDE; lane++) {
        shifted[lane] = rows[lane] + offset;
    }
    wf_store_rows(shifted, columns);
}

WIDE_INLINE wf3 load_points(const float* const rows[WIDE], size_t offset) {
    wf columns[4];
    load_columns(rows, offset, columns);
    return (wf3){columns[0], columns[1], columns[2]};
}

/* One of the caller's matrices in each lane, made finite and free of denormals. */
WIDE_INLINE wide_matrix load_matrices(const float* const matrices[WIDE], bool is_column_major) {
    wide_matrix m;
    if (is_column_major) {
        WIDE_UNROLL
        for (size_t column = 0; column < 4; column++) {
            const wf3 loaded = load_points(matrices, 4 * column);
            m.at[column] = loaded.x;
            m.at[column + 4] = loaded.y;
            m.at[column + 8] = loaded.z;
        }
    } else {
        WIDE_UNROLL
        for (size_t i = 0; i < MATRIX; i += 4) {
            load_columns(matrices, i, m.at + i);
        }
    }
    WIDE_UNROLL
    for (size_t i = 0; i < MATRIX; i++) {
        m.at[i] = wf_round_off(clamp_to_largest(m.at[i]), BLWI_SKIN_MATRIX_GRAIN);
    }
    return m;
}

/* The floor keeps a normal of no length at 0, and the snap hides what underflows. */
WIDE_INLINE void normalise(wf3* normals, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const wf length = wf_sqrt(wf_max(wf3_dot(normals[i], normals[i]), wf_set(0x1p-80f)));
        normals[i] = wf3_snap(wf3_scale(normals[i], wf_div(wf_set(1.0f), length)));
    }
}

WIDE_INLINE wide_bounds empty_bounds(void) {
    return (wide_bounds){wf3_set(INFINITY, INFINITY, INFINITY), wf3_set(-INFINITY, -INFINITY, -INFINITY)};
}

WIDE_INLINE void widen_bounds(wide_bounds* bounds, const wf3* points, size_t count) {
    wf3 min = bounds->min;
    wf3 max = bounds->max;
    for (size_t i = 0; i < count; i++) {
        min = (wf3){wf_min(min.x, points[i].x), wf_min(min.y, points[i].y), wf_min(min.z, points[i].z)};
        max = (wf3){wf_max(max.x, points[i].x), wf_max(max.y, points[i].y), wf_max(max.z, points[i].z)};
    }
    *bounds = (wide_bounds){min, max};
}

/* Writes the box round some lanes. No position is -0, as no translation is, so their order does not show. */
WIDE_INLINE void store_bounds(unsigned char* to, const wide_bounds* bounds, size_t first_lane, size_t lane_count) {
    float lanes[2][3][WIDE];
    wf3_store(lanes[0][0], WIDE, bounds->min);
    wf3_store(lanes[1][0], WIDE, bounds->max);
    float box[2][3];
    for (size_t axis = 0; axis < 3; axis++) {
        float min = INFINITY;
        float max = -INFINITY;
        for (size_t lane = first_lane; lane < first_lane + lane_count; lane++) {
            min = lanes[0][axis][lane] < min ? lanes[0][axis][lane] : min;
            max = lanes[1][axis][lane] > max ? lanes[1][axis][lane] : max;
        }
        box[0][axis] = min;
        box[1][axis] = max;
    }
    memcpy(to, box, sizeof box);
}

/* Not memcpy, which gcc turns into a slow string instruction at this size. */
WIDE_INLINE void copy_vertices(blwi_skin_vertex* to, const blwi_skin_vertex* from) {
    WIDE_UNROLL
    for (size_t i = 0; i < (size_t)BLOCK * VERTEX_FLOATS; i += WIDE) {
        wf_store((float*)to + i, wf_load((const float*)wide_opaque(from) + i));
    }
}

WIDE_INLINE void add_offsets(blwi_skin_vertex* vertices, const blwi_skin_morph* morph, const blwi_skin_vertex* offsets,
                             wf weight) {
    const size_t count = morph->count;
    for (size_t i = 0; i < count; i++) {
        float* vertex = (float*)&vertices[morph->vertices[i]];
        const float* offset = (const float*)&offsets[i];
        WIDE_UNROLL
        for (size_t k = 0; k < VERTEX_FLOATS; k += WIDE) {
            wf_store(vertex + k, wf_mul_add(wf_load(offset + k), weight, wf_load(vertex + k)));
        }
    }
}

/* Puts morphed vertices on the grid that baked ones are on. It changes no baked one. */
WIDE_INLINE void snap_vertices(blwi_skin_vertex* vertices) {
    float* floats = (float*)vertices;
    for (size_t i = 0; i < (size_t)BLOCK * VERTEX_FLOATS; i += WIDE) {
        const wf a = clamp_to_largest(wf_load(floats + i));
        wf_store(floats + i, wf_select(wf_less(wf_abs(a), wf_set(BLWI_POSITION_GRAIN)), wf_snap(a), a));
    }
}

/* One character's vertices of a block: the baked ones if no target moves them, and otherwise `buffer`. Morphing goes a
 * character at a time, so that each pays only for its own targets that are in use. */
static const blwi_skin_vertex* morph_block(const blwi_skin_store* store, size_t index, const float* weights,
                                           blwi_skin_vertex buffer[BLOCK]) {
    const blwi_skin_block* block = &store->blocks[index];
    const blwi_skin_vertex* vertices = store->vertices + index * BLOCK;
    for (size_t i = 0; i < block->morph_count; i++) {
        const blwi_skin_morph* morph = &store->morphs[block->first_morph + i];
        const float weight = weights[morph->target];
        if (fabsf(weight) < 0x1p-40f) {
            continue;
        }
        if (vertices != buffer) {
            copy_vertices(buffer, vertices);
            vertices = buffer;
        }
        add_offsets(buffer, morph, store->offsets + morph->first_offset, wf_set(weight));
    }
    if (vertices == buffer) {
        snap_vertices(buffer);
    }
    return vertices;
}

#endif
