/* From local transforms to model-space and skinning matrices, with a character in each lane. */
#include "simd/pose/characters.h"
#include "simd/pose/kernels.h"

/* The top three rows. */
typedef struct matrix {
    wf at[3][4];
} matrix;

WIDE_INLINE matrix matrix_of_transform(const float* planes) {
    const wf3 translation = wf3_load(planes + plane_of(BLWI_TRANSLATION, 0), WIDE);
    const wf3 axis = wf3_load(planes + plane_of(BLWI_ROTATION, 0), WIDE);
    const wf w = wf_load(planes + plane_of(BLWI_ROTATION, 3));
    const wf3 scale = wf3_load(planes + plane_of(BLWI_SCALE, 0), WIDE);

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
    wf translation[QUAD];
    wf rotation[QUAD];
    wf scale[QUAD]; /* From one float early, so as not to read past the end. */
    load_quad(placements, BLWI_TRANSLATION_PLANE, translation);
    load_quad(placements, BLWI_ROTATION_PLANE, rotation);
    load_quad(placements, BLWI_SCALE_PLANE - 1, scale);
    store_row(node, BLWI_TRANSLATION, translation);
    store_row(node, BLWI_ROTATION, rotation);
    wf3_store(node + plane_of(BLWI_SCALE, 0), WIDE, (wf3){scale[1], scale[2], scale[3]});
    const matrix placed = matrix_of_transform(node);
    store_node(node, &placed);
}

static void compose(const blwi_joint_set* joints, const uint32_t* parents, const float* const* placements,
                    const blwi_upcoming* upcoming, float* nodes) {
    const size_t line_floats = 16;
    const size_t lines = (upcoming->floats + line_floats - 1) / line_floats;
    float placement[JOINT_FLOATS];
    if (placements != NULL) {
        load_placements(placements, placement);
    }
    const blwi_joint_set set = *joints;
    for (size_t i = 0; i < set.count; i++) {
        if (i < lines) {
            WIDE_UNROLL
            for (size_t lane = 0; lane < WIDE; lane++) {
                wide_prefetch(upcoming->lanes[lane] + i * line_floats);
            }
        }
        const size_t joint = set.joints[i];
        const size_t above = parents[joint];
        float* node = nodes + joint * JOINT_FLOATS;
        const matrix local = matrix_of_transform(node);
        if (above == UINT32_MAX && placements == NULL) {
            store_node(node, &local);
            continue;
        }
        const float* parent = above == UINT32_MAX ? placement : nodes + above * JOINT_FLOATS;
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
        const float* node = nodes + (palette.joints != NULL ? palette.joints[i] : i) * JOINT_FLOATS;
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

WIDE_INLINE wq for_every_column(float value) {
    return wq_set(value, value, value, value);
}

/* Along the rows, with the sums in multiply_row's order. Rounding off undoes what adding 0 does to -0. */
static void write_lane(const float* nodes, size_t lane, const blwi_palette* given, float* output) {
    const blwi_palette palette = *given;
    const wq grain = for_every_column(BLWI_MATRIX_GRAIN);
    for (size_t i = 0; i < palette.count; i++) {
        wq bind[3];
        WIDE_UNROLL
        for (size_t row = 0; row < 3; row++) {
            const float* sources[WIDE_QUADS];
            for (size_t quad = 0; quad < WIDE_QUADS; quad++) {
                sources[quad] = palette.binds + i * BLWI_3X4_FLOATS + row * 4;
            }
            bind[row] = wq_load_rows(sources);
        }
        WIDE_UNROLL
        for (size_t row = 0; row < 3; row++) {
            const float* left = nodes + (size_t)palette.joints[i] * JOINT_FLOATS + row * 4 * WIDE + lane;
            wq sum = wq_mul(for_every_column(left[0]), bind[0]);
            sum = wq_mul_add(for_every_column(left[WIDE]), bind[1], sum);
            sum = wq_mul_add(for_every_column(left[(size_t)2 * WIDE]), bind[2], sum);
            sum = wq_add(sum, wq_set(0.0f, 0.0f, 0.0f, left[(size_t)3 * WIDE]));
            float* targets[WIDE_QUADS];
            for (size_t quad = 0; quad < WIDE_QUADS; quad++) {
                targets[quad] = output + i * palette.format.step + row * 4;
            }
            wq_store_rows(targets, wq_sub(wq_add(sum, grain), grain));
        }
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
        float node[JOINT_FLOATS];
        read_node(inputs, palette->joints[i] * format.step, format.is_4x4, node);
        const float* bind = palette->binds + i * BLWI_3X4_FLOATS;
        write_matrix(node, bind, palette->format.is_4x4, outputs, i * palette->format.step);
    }
}

const blwi_pose_matrix_kernels WIDE_NAME(blwi_pose_matrix) = {
    .lanes = WIDE, .compose = compose, .write = write_nodes, .write_lane = write_lane, .rewrite = rewrite};
