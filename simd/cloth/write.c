/* A block's positions, normals and bounds, into the caller's vertex buffers. */
#include "simd/cloth/cells.h"

#include <math.h>

enum {
    POINT_BYTES = 3 * sizeof(float)
};

/* The cross product of two diagonals that are each about 0.03 mm long, squared. */
#define COLLAPSED_SQUARE 0x1p-60f

/* Where each lane's vertex goes, as an offset from the lane's first vertex. */
typedef struct destinations {
    size_t offsets[WIDE];
    bool is_full; /* Whether every lane has one. */
} destinations;

#define NOWHERE SIZE_MAX

WIDE_INLINE void store_points(unsigned char* const* firsts, const destinations* to, wf3 points) {
    float rows[WIDE][4];
    float* row_at[WIDE];
    WIDE_UNROLL
    for (size_t i = 0; i < WIDE; i++) {
        row_at[i] = rows[i];
    }
    wf_store_rows(row_at, (const wf[4]){points.x, points.y, points.z, points.z});
    WIDE_UNROLL
    for (size_t i = 0; i < WIDE; i++) {
        if (to->is_full || (firsts[i] != NULL && to->offsets[i] != NOWHERE)) {
            /* NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): a full block has each output that is wanted. */
            memcpy(firsts[i] + to->offsets[i], rows[i], POINT_BYTES);
        }
    }
}

/* A normal that follows its position makes six floats, which two overlapping rows cover exactly. */
WIDE_INLINE void store_interleaved(unsigned char* const* firsts, const destinations* to, wf3 point, wf3 normal) {
    float* fronts[WIDE];
    float* backs[WIDE];
    WIDE_UNROLL
    for (size_t i = 0; i < WIDE; i++) {
        fronts[i] = (float*)(firsts[i] + to->offsets[i]);
        backs[i] = fronts[i] + 2;
    }
    wf_store_rows(fronts, (const wf[4]){point.x, point.y, point.z, normal.x});
    wf_store_rows(backs, (const wf[4]){point.z, normal.x, normal.y, normal.z});
}

WIDE_INLINE wf3 unit_normal(wf3 direction) {
    const wf square = safe_square(direction);
    const wf3 unit = wf3_scale(direction, wf_div(wf_set(1.0f), wf_sqrt(square)));
    const wi collapsed = wf_less(square, wf_set(COLLAPSED_SQUARE));
    return WIDE_RARELY(wi_any(collapsed)) ? wf3_select(collapsed, wf3_set(0, 0, 1), unit) : unit;
}

WIDE_INLINE wf3 point_at(cloth_view view, const blwi_cloth_writer* writer, size_t cell, size_t lane) {
    const uint32_t address = (uint32_t)(cell * CELL);
    const wf3 point = view_load(view, &address, 1, lane);
    return writer->is_rotated ? rotated(writer->rotation + lane, point)
                              : add_scaled(cell_load(writer->origin + lane), point, wf_load(writer->scale + lane));
}

WIDE_INLINE wf3 normal_at(cloth_view view, const blwi_cloth_writer* writer, size_t cell, size_t lane) {
    const wf3 normal = unit_normal(view_direction(view, cell, lane));
    return writer->is_rotated ? rotated(writer->rotation + lane, normal) : normal;
}

WIDE_INLINE destinations find_destinations(cloth_view view, size_t stride, size_t item, size_t lane, bool is_full) {
    destinations to = {.is_full = is_full};
    WIDE_UNROLL
    for (size_t i = 0; i < WIDE; i++) {
        const size_t vertex = view.corner_size == 1 ? item : view.model->output_order[item * LANES + lane + i];
        const bool is_padding = view.corner_size != 1 && vertex == UINT32_MAX;
        to.offsets[i] = is_padding ? NOWHERE : vertex * stride;
        to.is_full = to.is_full && !is_padding;
    }
    return to;
}

WIDE_INLINE void write_vertices(cloth_view view, const blwi_cloth_writer* writer, size_t lane) {
    unsigned char* const* positions = writer->positions + lane;
    unsigned char* const* normals = writer->normals + lane;
    bool is_full = true;
    for (size_t i = 0; i < WIDE; i++) {
        is_full = is_full && (positions[i] != NULL || normals[i] != NULL);
    }
    const bool is_interleaved = positions[0] != NULL && normals[0] == positions[0] + POINT_BYTES;
    const size_t item_count = view.corner_size == 1 ? view.model->vertex_count : view.model->cell_count;
    for (size_t item = 0; item < item_count; item++) {
        const size_t cell = view.corner_size == 1 ? view.model->output_order[item] : item;
        const destinations to = find_destinations(view, writer->vertex_stride, item, lane, is_full);
        const wf3 point = point_at(view, writer, cell, lane);
        if (writer->wants_normals) {
            const wf3 normal = normal_at(view, writer, cell, lane);
            if (is_interleaved && to.is_full) {
                store_interleaved(positions, &to, point, normal);
                continue;
            }
            store_points(normals, &to, normal);
        }
        if (writer->wants_positions) {
            store_points(positions, &to, point);
        }
    }
}

WIDE_INLINE void find_bounds(cloth_view view, blwi_cloth_writer* writer, size_t lane) {
    const wf3 far = wf3_set(INFINITY, INFINITY, INFINITY);
    wf3 low = far;
    wf3 high = wf3_scale(far, wf_set(-1.0f));
    for (size_t cell = 0; cell < view.model->cell_count; cell++) {
        const wf3 point = point_at(view, writer, cell, lane);
        wf3 lower = lower_of(point, low);
        wf3 higher = higher_of(point, high);
        if (view.corner_size != 1) {
            const wi is_padding = wi_is_negative(wi_load(view.model->output_order + cell * LANES + lane));
            lower = wf3_select(is_padding, low, lower);
            higher = wf3_select(is_padding, high, higher);
        }
        low = lower;
        high = higher;
    }
    cell_store(writer->low + lane, low);
    cell_store(writer->high + lane, high);
}

WIDE_INLINE void write_view(cloth_view view, blwi_cloth_writer* writer) {
    /* No store to a vertex can alias this copy, so its fields stay in registers. */
    const blwi_cloth_writer fixed = *writer;
    for (size_t lane = 0; lane < LANES; lane += WIDE) {
        if (fixed.wants_positions || fixed.wants_normals) {
            write_vertices(view, &fixed, lane);
        }
        if (fixed.wants_bounds) {
            find_bounds(view, writer, lane);
        }
    }
}

void WIDE_NAME(blwi_cloth_write)(const blwi_cloth_model* model, const blwi_cloth_block* block,
                                 blwi_cloth_writer* writer) {
    const float* start = writer->lag > 0 ? block->shown_start : NULL;
    if (model->corner_size != 1) {
        write_view((cloth_view){model, LANES, block->shown, start, writer->lag}, writer);
    } else if (start != NULL) {
        write_view((cloth_view){model, 1, block->shown, start, writer->lag}, writer);
    } else {
        write_view((cloth_view){model, 1, block->shown, NULL, 0}, writer);
    }
}

void WIDE_NAME(blwi_cloth_fade_cells)(const blwi_cloth_model* model, const blwi_cloth_block* block,
                                      const blwi_cloth_fade* fade) {
    for (size_t lane = 0; lane < LANES; lane += WIDE) {
        const wi active = wi_load(fade->active + lane);
        const wi restarting = wi_load(fade->restarting + lane);
        const wf loss = wf_sub(wf_set(1.0f), wf_load(fade->weight + lane));
        for (size_t at = lane; at < model->cell_count * CELL; at += CELL) {
            const wf3 end = cell_load(block->position + at);
            const wf3 shift = wf3_scale(wf3_sub(cell_load(block->shown + at), end), loss);
            cell_store_where(restarting, block->shown_start + at,
                             wf3_snap(wf3_add(cell_load(block->start + at), shift)));
            cell_store_where(active, block->shown + at, wf3_snap(wf3_add(end, shift)));
        }
    }
}
