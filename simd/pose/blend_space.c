/* Barycentric weights in a blend space, with a character in each lane. Cells are few, so each is tried. */
#include "simd/pose/blend_space.h"

#include "simd/wide.h"

/* Less is rounding, as where a character stands on a point, and is not worth sampling a clip for. */
static const float least_weight = 1e-5f;

typedef struct wf2 {
    wf x, y;
} wf2;

WIDE_INLINE wf2 offset_from(const float origin[2], wf2 point) {
    return (wf2){wf_sub(point.x, wf_set(origin[0])), wf_sub(point.y, wf_set(origin[1]))};
}

WIDE_INLINE wf dot_with(float x, float y, wf2 v) {
    return wf_mul_add(wf_set(x), v.x, wf_mul(wf_set(y), v.y));
}

WIDE_INLINE wf to_unit_range(const blwi_blend_cells* space, size_t axis, wf parameter) {
    const wf low = wf_set(space->low[axis]);
    const wf number = wf_keep(wf_greater(wf_abs(parameter), wf_set(BLWI_LEAST_VALUE)), parameter);
    const wf clamped = wf_clamp(number, low, wf_set(space->high[axis]));
    return wf_snap(wf_mul(wf_sub(clamped, low), wf_set(space->scale[axis])));
}

/* The nearest point of a convex polygon is on the edge whose line a point is furthest outside. */
WIDE_INLINE wf2 nearest_in_hull(const blwi_blend_cells* space, wf2 point) {
    wf2 nearest = point;
    wf furthest = wf_zero();
    for (size_t i = 0; i < space->edge_count; i++) {
        const blwi_blend_edge* edge = &space->edges[i];
        const wf2 offset = offset_from(edge->start, point);
        const wf outside = dot_with(edge->direction[1], -edge->direction[0], offset);
        const wf along =
            wf_clamp(dot_with(edge->direction[0], edge->direction[1], offset), wf_zero(), wf_set(edge->length));
        const wi is_further = wf_greater(outside, furthest);
        furthest = wf_max(outside, furthest);
        nearest.x =
            wf_select(is_further, wf_mul_add(along, wf_set(edge->direction[0]), wf_set(edge->start[0])), nearest.x);
        nearest.y =
            wf_select(is_further, wf_mul_add(along, wf_set(edge->direction[1]), wf_set(edge->start[1])), nearest.y);
    }
    return nearest;
}

/* The cell whose least weight is greatest holds the point. Rounding cannot leave a gap between cells that way. */
WIDE_INLINE wi find_cell(const blwi_blend_cells* space, wf2 point, wf weights[BLWI_CELL_CORNERS]) {
    wi found = wi_set(0);
    wf greatest = wf_set(-0x1p100f);
    weights[1] = weights[2] = wf_zero();
    for (size_t i = 0; i < space->cell_count; i++) {
        const blwi_blend_cell* cell = &space->cells[i];
        const wf2 offset = offset_from(cell->origin, point);
        const wf second = dot_with(cell->gradients[0][0], cell->gradients[0][1], offset);
        const wf third = dot_with(cell->gradients[1][0], cell->gradients[1][1], offset);
        const wf least = wf_min(wf_sub(wf_set(1.0f), wf_add(second, third)), wf_min(second, third));
        const wi is_better = wf_greater(least, greatest);
        greatest = wf_max(least, greatest);
        found = wi_select(is_better, wi_set((int32_t)i), found);
        weights[1] = wf_select(is_better, second, weights[1]);
        weights[2] = wf_select(is_better, third, weights[2]);
    }
    weights[0] = wf_sub(wf_set(1.0f), wf_add(weights[1], weights[2]));
    return found;
}

static void weigh(const blwi_blend_cells* space, size_t count, blwi_blend_block* block) {
    for (size_t i = 0; i < count; i += WIDE) {
        const wf2 point = {to_unit_range(space, 0, wf_load(block->parameters[0] + i)),
                           to_unit_range(space, 1, wf_load(block->parameters[1] + i))};
        wf weights[BLWI_CELL_CORNERS];
        wi_store(block->cells + i, find_cell(space, nearest_in_hull(space, point), weights));
        wf total = wf_zero();
        WIDE_UNROLL
        for (size_t corner = 0; corner < BLWI_CELL_CORNERS; corner++) {
            weights[corner] = wf_keep(wf_greater(weights[corner], wf_set(least_weight)), weights[corner]);
            total = wf_add(total, weights[corner]);
        }
        WIDE_UNROLL
        for (size_t corner = 0; corner < BLWI_CELL_CORNERS; corner++) {
            wf_store(block->weights[corner] + i, wf_div(weights[corner], total));
        }
    }
}

const blwi_blend_space_kernels WIDE_NAME(blwi_blend_space) = {.weigh = weigh};
