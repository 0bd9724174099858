/* From local transforms to model-space and skinning matrices, with a character in each lane. */
#include "simd/pose/kernels.h"
#include "simd/wide.h"

enum {
    NODE_FLOATS = BLWI_3X4_FLOATS * WIDE,
    QUAD = 4,
    QUAD_BITS = (1 << QUAD) - 1
};

/* The top three rows. */
typedef struct matrix {
    wf at[3][4];
} matrix;

/* Lane i of columns[k] is float offset + k of character i. */
WIDE_INLINE void load_quad(const float* const* characters, size_t offset, wf columns[QUAD]) {
    const float* rows[WIDE];
    WIDE_UNROLL
    for (size_t lane = 0; lane < WIDE; lane++) {
        rows[lane] = characters[lane] + offset;
    }
    wf_load_rows(rows, columns);
}

WIDE_INLINE void store_quad(float* const* characters, size_t offset, const wf columns[QUAD]) {
    float* rows[WIDE];
    WIDE_UNROLL
    for (size_t lane = 0; lane < WIDE; lane++) {
        rows[lane] = characters[lane] + offset;
    }
    wf_store_rows(rows, columns);
}

static void gather(const float* const* given, blwi_groups groups, float* nodes) {
    const float* poses[WIDE];
    memcpy((void*)poses, (const void*)given, sizeof poses);
    for (size_t joint = 0; joint < groups.count * BLWI_GROUP_JOINTS; joint += QUAD) {
        const size_t group = joint / BLWI_GROUP_JOINTS;
        const size_t first = joint % BLWI_GROUP_JOINTS;
        if (groups.wanted != NULL && (groups.wanted[group] >> first & QUAD_BITS) == 0) {
            continue;
        }
        for (size_t plane = 0; plane < BLWI_GROUP_PLANES; plane++) {
            wf columns[QUAD];
            load_quad(poses, group * BLWI_GROUP_FLOATS + plane * BLWI_GROUP_JOINTS + first, columns);
            WIDE_UNROLL
            for (size_t k = 0; k < QUAD; k++) {
                wf_store(nodes + (joint + k) * NODE_FLOATS + plane * WIDE, columns[k]);
            }
        }
    }
}

WIDE_INLINE matrix matrix_of_transform(const float* planes) {
    const wf3 translation = wf3_load(planes + (size_t)BLWI_TRANSLATION_PLANE * WIDE, WIDE);
    const wf3 axis = wf3_load(planes + (size_t)BLWI_ROTATION_PLANE * WIDE, WIDE);
    const wf w = wf_load(planes + (size_t)(BLWI_ROTATION_PLANE + 3) * WIDE);
    const wf3 scale = wf3_load(planes + (size_t)BLWI_SCALE_PLANE * WIDE, WIDE);

    /* Each product is doubled. */
    const wf3 twice = wf3_add(axis, axis);
    const wf xx = wf_mul(axis.x, twice.x);
    const wf yy = wf_mul(axis.y, twice.y);
    const wf zz = wf_mul(axis.z, twice.z);
    const wf xy = wf_mul(axis.x, twice.y);
    const wf xz = wf_mul(axis.x, twice.z);
    const wf yz = wf_mul(axis.y, twice.z);
    const wf3 sine = wf3_scale(twice, w);

    const wf one = wf_set(1.0f);
    const wf3 x = wf3_scale((wf3){wf_sub(one, wf_add(yy, zz)), wf_add(xy, sine.z), wf_sub(xz, sine.y)}, scale.x);
    const wf3 y = wf3_scale((wf3){wf_sub(xy, sine.z), wf_sub(one, wf_add(xx, zz)), wf_add(yz, sine.x)}, scale.y);
    const wf3 z = wf3_scale((wf3){wf_add(xz, sine.y), wf_sub(yz, sine.x), wf_sub(one, wf_add(xx, yy))}, scale.z);
    return (matrix){{{x.x, y.x, z.x, translation.x}, {x.y, y.y, z.y, translation.y}, {x.z, y.z, z.z, translation.z}}};
}

WIDE_INLINE void load_row(const float* node, size_t row, wf elements[4]) {
    WIDE_UNROLL
    for (size_t column = 0; column < 4; column++) {
        elements[column] = wf_load(node + (row * 4 + column) * WIDE);
    }
}

WIDE_INLINE void store_row(float* node, size_t row, const wf elements[4]) {
    WIDE_UNROLL
    for (size_t column = 0; column < 4; column++) {
        wf_store(node + (row * 4 + column) * WIDE, elements[column]);
    }
}

WIDE_INLINE void store_node(float* node, const matrix* value) {
    WIDE_UNROLL
    for (size_t row = 0; row < 3; row++) {
        store_row(node, row, value->at[row]);
    }
}

/* Multiplies one row of a matrix by another matrix, in place. */
WIDE_INLINE void multiply_row(wf row[4], const matrix* by) {
    const wf3 left = {row[0], row[1], row[2]};
    const wf translation = row[3];
    WIDE_UNROLL
    for (size_t column = 0; column < 4; column++) {
        row[column] = wf3_dot(left, (wf3){by->at[0][column], by->at[1][column], by->at[2][column]});
    }
    row[3] = wf_add(row[3], translation);
}

static void load_placements(const float* const* placements, float* node) {
    float planes[BLWI_GROUP_PLANES][WIDE];
    for (size_t plane = 0; plane < BLWI_GROUP_PLANES; plane++) {
        for (size_t lane = 0; lane < WIDE; lane++) {
            planes[plane][lane] = placements[lane][plane];
        }
    }
    const matrix placed = matrix_of_transform((const float*)planes);
    store_node(node, &placed);
}

static void compose(const blwi_joint_parent* links, size_t count, const float* const* placements, float* nodes) {
    float placement[NODE_FLOATS];
    if (placements != NULL) {
        load_placements(placements, placement);
    }
    for (size_t i = 0; i < count; i++) {
        const blwi_joint_parent link = links[i];
        float* node = nodes + (size_t)link.joint * NODE_FLOATS;
        const matrix local = matrix_of_transform(node);
        if (link.parent == UINT32_MAX && placements == NULL) {
            store_node(node, &local);
            continue;
        }
        const float* parent = link.parent == UINT32_MAX ? placement : nodes + (size_t)link.parent * NODE_FLOATS;
        WIDE_UNROLL
        for (size_t row = 0; row < 3; row++) {
            wf elements[4];
            load_row(parent, row, elements);
            multiply_row(elements, &local);
            store_row(node, row, elements);
        }
    }
}

WIDE_INLINE matrix matrix_for_all(const float* elements) {
    matrix value;
    WIDE_UNROLL
    for (size_t i = 0; i < BLWI_3X4_FLOATS; i++) {
        value.at[i / 4][i % 4] = wf_set(elements[i]);
    }
    return value;
}

/* Products of rounding residue can sink to where a host's flush-to-zero changes their bits. This rounds them away. */
WIDE_INLINE void drop_residue(wf row[4]) {
    WIDE_UNROLL
    for (size_t column = 0; column < 4; column++) {
        row[column] = wf_round_off(row[column], BLWI_MATRIX_GRAIN);
    }
}

/* `bind` may be NULL. */
WIDE_INLINE void write_matrix(const float* node, const float* bind, bool is_4x4, float* const* outputs, size_t offset) {
    matrix result;
    WIDE_UNROLL
    for (size_t row = 0; row < 3; row++) {
        load_row(node, row, result.at[row]);
        if (bind != NULL) {
            const matrix by = matrix_for_all(bind);
            multiply_row(result.at[row], &by);
        }
        drop_residue(result.at[row]);
        if (!is_4x4) {
            store_quad(outputs, offset + row * 4, result.at[row]);
        }
    }
    if (!is_4x4) {
        return;
    }
    WIDE_UNROLL
    for (size_t c = 0; c < 4; c++) {
        const wf column[4] = {result.at[0][c], result.at[1][c], result.at[2][c], wf_set(c == 3 ? 1.0f : 0.0f)};
        store_quad(outputs, offset + c * 4, column);
    }
}

WIDE_INLINE void write_as(const float* nodes, blwi_palette palette, bool has_binds, bool is_4x4, float* const* given) {
    float* outputs[WIDE];
    memcpy((void*)outputs, (const void*)given, sizeof outputs);
    for (size_t i = 0; i < palette.count; i++) {
        const float* node = nodes + (palette.joints != NULL ? palette.joints[i] : i) * NODE_FLOATS;
        const float* bind = has_binds ? palette.binds + i * BLWI_3X4_FLOATS : NULL;
        write_matrix(node, bind, is_4x4, outputs, i * palette.format.step);
    }
}

static void write_nodes(const float* nodes, const blwi_palette* palette, float* const* outputs) {
    if (palette->binds != NULL && palette->format.is_4x4) {
        write_as(nodes, *palette, true, true, outputs);
    } else if (palette->binds != NULL) {
        write_as(nodes, *palette, true, false, outputs);
    } else if (palette->format.is_4x4) {
        write_as(nodes, *palette, false, true, outputs);
    } else {
        write_as(nodes, *palette, false, false, outputs);
    }
}

WIDE_INLINE void read_node(const float* const* inputs, size_t offset, bool is_4x4, float* node) {
    for (size_t quad = 0; quad < (is_4x4 ? 4U : 3U); quad++) {
        wf elements[4];
        load_quad(inputs, offset + quad * 4, elements);
        if (is_4x4) {
            for (size_t row = 0; row < 3; row++) {
                wf_store(node + (row * 4 + quad) * WIDE, elements[row]);
            }
        } else {
            store_row(node, quad, elements);
        }
    }
}

static void rewrite(const float* const* inputs, blwi_matrix_format format, const blwi_palette* palette,
                    float* const* outputs) {
    for (size_t i = 0; i < palette->count; i++) {
        float node[NODE_FLOATS];
        read_node(inputs, palette->joints[i] * format.step, format.is_4x4, node);
        const float* bind = palette->binds + i * BLWI_3X4_FLOATS;
        write_matrix(node, bind, palette->format.is_4x4, outputs, i * palette->format.step);
    }
}

const blwi_pose_matrix_kernels WIDE_NAME(blwi_pose_matrix) = {
    .lanes = WIDE, .gather = gather, .compose = compose, .write = write_nodes, .rewrite = rewrite};
