/* A blend space, with a character in each lane. Weights are barycentric. Cells are few, so each is tried.
 *
 * A clip's elapsed time is a function of the phase alone, so it has no jump whatever the weights do, and events are
 * neither lost nor repeated. Time moves the phase through the blended period, whose markers lie at the weighted means
 * of the clips'. Those are whole ticks, which is why slices of time add up exactly. */
#include "simd/pose/blend_space.h"

#include "simd/pose/rigid.h"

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

/* Where a point lies from an edge's start. */
typedef struct bearing {
    wf along;
    wf outside;
} bearing;

WIDE_INLINE bearing bearing_from(const blwi_blend_edge* edge, wf2 point) {
    const wf2 offset = offset_from(edge->start, point);
    return (bearing){dot_with(edge->direction[0], edge->direction[1], offset),
                     dot_with(edge->direction[1], -edge->direction[0], offset)};
}

/* A point outside lies beside an edge, or between one's end and the next one's start. To ask which edge it is furthest
 * outside would leave the choice between two that are nearly in line to rounding. */
WIDE_INLINE wf2 nearest_in_hull(const blwi_blend_cells* space, wf2 point) {
    wf2 nearest = point;
    wi is_past = wi_set(0);
    wf was_outside = wf_zero();
    for (size_t i = 0; space->edge_count > 0 && i <= space->edge_count; i++) {
        const blwi_blend_edge* edge = &space->edges[i < space->edge_count ? i : 0];
        const bearing at = bearing_from(edge, point);
        const wi is_before = wf_less(at.along, wf_zero());
        const wi is_at_corner = wi_and(is_past, wf_greater(wf_add(was_outside, at.outside), wf_zero()));
        is_past = wf_greater(at.along, wf_set(edge->length));
        was_outside = at.outside;
        const wi is_nearest =
            wi_select(is_before, is_at_corner, wi_and_not(wf_greater(at.outside, wf_zero()), is_past));
        const wf along = wf_max(at.along, wf_zero());
        nearest.x =
            wf_select(is_nearest, wf_mul_add(along, wf_set(edge->direction[0]), wf_set(edge->start[0])), nearest.x);
        nearest.y =
            wf_select(is_nearest, wf_mul_add(along, wf_set(edge->direction[1]), wf_set(edge->start[1])), nearest.y);
    }
    return nearest;
}

/* Takes a point of the hull that lies in a dent straight inwards to the cells. Sides overlap by more than rounding. */
WIDE_INLINE wf2 out_of_dents(const blwi_blend_cells* space, wf2 point) {
    for (size_t i = 0; i < space->dent_count; i++) {
        const blwi_blend_edge* below = &space->dents[i].below;
        const bearing at = bearing_from(below, point);
        const wf outside = wf_mul_add(at.along, wf_set(space->dents[i].slope), at.outside);
        const wi is_beside =
            wi_and(wf_greater(at.along, wf_set(-1e-6f)), wf_less(at.along, wf_set(below->length + 1e-6f)));
        const wf depth = wf_keep(wi_and(is_beside, wf_greater(outside, wf_set(1e-7f))), outside);
        point = (wf2){wf_mul_add(depth, wf_set(-below->direction[1]), point.x),
                      wf_mul_add(depth, wf_set(below->direction[0]), point.y)};
    }
    return point;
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
        wi_store(block->cells + i, find_cell(space, out_of_dents(space, nearest_in_hull(space, point)), weights));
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

/* Doubles round to whole numbers within twice this. As ticks, it is two years. */
static const double whole_limit = 0x1p50;

/* The characters' clips, and their shares in the pace. */
typedef struct mixture {
    const double* rows[BLWI_CELL_CORNERS][WIDE];
    wd firsts[BLWI_CELL_CORNERS];
    wd lengths[BLWI_CELL_CORNERS];
    wd shares[BLWI_CELL_CORNERS]; /* All 0 if no clip with weight has a length. */
} mixture;

/* Where one step begins and ends, from the start of the period: in each clip, and in their blend. */
typedef struct span {
    wd starts[BLWI_CELL_CORNERS];
    wd ends[BLWI_CELL_CORNERS];
    wd start;
    wd duration;
} span;

/* A phase, taken apart. */
typedef struct place {
    wd periods;
    wd fraction; /* Of the step. */
    span step;
} place;

WIDE_INLINE wd wd_floor(wd a) {
    const wd nearest = wd_round(a);
    return wd_sub(nearest, wd_and(wd_set(1.0), wd_less(a, nearest)));
}

/* NaN, and what is near to denormal, is 0. */
WIDE_INLINE wd bounded(wd a, double limit) {
    const wd number = wd_and(a, wd_less(wd_set(BLWI_LEAST_VALUE), wd_abs(a)));
    return wd_min(wd_max(number, wd_set(-limit)), wd_set(limit));
}

WIDE_INLINE wd blended_ticks(const mixture* mixed, const wd ticks[BLWI_CELL_CORNERS]) {
    const wd two = wd_add(wd_mul(mixed->shares[0], ticks[0]), wd_mul(mixed->shares[1], ticks[1]));
    return wd_round(wd_add(two, wd_mul(mixed->shares[2], ticks[2])));
}

WIDE_INLINE void mix_clips(const blwi_blend_cell* cells, const double* marker_rows, blwi_blend_period period,
                           const blwi_blend_block* block, size_t first, mixture* mixed) {
    wd total = wd_set(0.0);
    for (size_t corner = 0; corner < BLWI_CELL_CORNERS; corner++) {
        WIDE_UNROLL
        for (size_t lane = 0; lane < WIDE; lane++) {
            const size_t point = cells[block->cells[first + lane]].points[corner];
            mixed->rows[corner][lane] = marker_rows + point * blwi_marker_row_size(period);
        }
        wd_load_pairs((const void* const*)mixed->rows[corner], &mixed->firsts[corner], &mixed->lengths[corner]);
        const wd weight = wd_from_float(wf_load(block->weights[corner] + first));
        mixed->shares[corner] = wd_and(weight, wd_less(wd_set(0.0), mixed->lengths[corner]));
        total = wd_add(total, mixed->shares[corner]);
    }
    const wd inverse = wd_div(wd_set(1.0), wd_max(total, wd_set(BLWI_LEAST_VALUE)));
    for (size_t corner = 0; corner < BLWI_CELL_CORNERS; corner++) {
        mixed->shares[corner] = wd_mul(mixed->shares[corner], inverse);
    }
}

/* Each step is a whole number, and one of the period's. */
static void find_span(const mixture* mixed, const wd* step, span* found) {
    uint64_t steps[WIDE];
    wd_store(steps, wd_round_to_integer(*step));
    WIDE_UNROLL
    for (size_t corner = 0; corner < BLWI_CELL_CORNERS; corner++) {
        const void* pairs[WIDE];
        WIDE_UNROLL
        for (size_t lane = 0; lane < WIDE; lane++) {
            pairs[lane] = mixed->rows[corner][lane] + BLWI_MARKER_OFFSETS + steps[lane];
        }
        wd_load_pairs(pairs, &found->starts[corner], &found->ends[corner]);
    }
    found->start = blended_ticks(mixed, found->starts);
    found->duration = wd_sub(blended_ticks(mixed, found->ends), found->start);
}

/* Also writes each clip's elapsed ticks there, a block apart. */
static void find_place(const mixture* mixed, blwi_blend_period period, const double* phases, place* found,
                       double* elapsed) {
    const wd steps = wd_set(period.steps);
    const wd in_periods = wd_div(wd_mul(wd_load(phases), wd_set(period.cycle_steps)), steps);
    found->periods = wd_floor(in_periods);
    const wd in_steps = wd_mul(wd_sub(in_periods, found->periods), steps);
    const wd step = wd_min(wd_floor(in_steps), wd_set(period.steps - 1));
    found->fraction = wd_sub(in_steps, step);
    find_span(mixed, &step, &found->step);
    for (size_t corner = 0; corner < BLWI_CELL_CORNERS; corner++) {
        const wd start = found->step.starts[corner];
        const wd into = wd_add(start, wd_round(wd_mul(found->fraction, wd_sub(found->step.ends[corner], start))));
        const wd ticks = wd_add(wd_mul(found->periods, mixed->lengths[corner]), wd_add(mixed->firsts[corner], into));
        wd_store(elapsed + corner * BLWI_BLEND_BLOCK, wd_min(wd_max(ticks, wd_set(-0x1p62)), wd_set(0x1p62)));
    }
}

/* The phase that lies so many ticks into a blended period, by a binary search of its steps. */
WIDE_INLINE wd phase_at(const mixture* mixed, blwi_blend_period period, wd periods, wd ticks) {
    wd step = wd_set(0.0);
    span found;
    for (uint32_t left = period.steps; left > 1; left -= left / 2) {
        const wd later = wd_add(step, wd_set(left >> 1));
        find_span(mixed, &later, &found);
        step = wd_select(wd_less(ticks, found.start), step, later);
    }
    find_span(mixed, &step, &found);
    const wd fraction = wd_div(wd_sub(ticks, found.start), wd_max(found.duration, wd_set(1.0)));
    const wd steps = wd_add(wd_mul(periods, wd_set(period.steps)), wd_add(step, fraction));
    return bounded(wd_div(steps, wd_set(period.cycle_steps)), whole_limit);
}

static void advance(const blwi_blend_cell* cells, const double* marker_rows, blwi_blend_period period, size_t count,
                    blwi_blend_block* block) {
    for (size_t i = 0; i < count; i += WIDE) {
        mixture mixed;
        mix_clips(cells, marker_rows, period, block, i, &mixed);
        const wd speed = bounded(wd_from_float(wf_load(block->speeds + i)), FLT_MAX);
        const wd ticks = wd_round(bounded(wd_mul(wd_load(block->passed + i), speed), whole_limit));
        const wd phase = bounded(wd_load(block->phases + i), whole_limit);
        place at;
        wd_store(block->phases + i, phase);
        find_place(&mixed, period, block->phases + i, &at, block->before[0] + i);

        const wd length = blended_ticks(&mixed, mixed.lengths);
        const wd into = wd_add(wd_add(at.step.start, wd_round(wd_mul(at.fraction, at.step.duration))), ticks);
        const wd periods = wd_floor(wd_div(into, wd_max(length, wd_set(1.0))));
        const wd later = phase_at(&mixed, period, wd_add(at.periods, periods), wd_sub(into, wd_mul(periods, length)));
        const wd moves = wd_and(wd_less(wd_set(0.0), length), wd_less(wd_set(0.0), wd_abs(ticks)));
        wd_store(block->phases + i, wd_select(moves, later, phase));

        /* The place is read back from the phase, as the next update will read it. */
        find_place(&mixed, period, block->phases + i, &at, block->elapsed[0] + i);
        const wd pace =
            wd_and(wd_div(speed, wd_max(at.step.duration, wd_set(1.0))), wd_less(wd_set(0.0), at.step.duration));
        for (size_t corner = 0; corner < BLWI_CELL_CORNERS; corner++) {
            const wd clip_ticks = wd_sub(at.step.ends[corner], at.step.starts[corner]);
            wf_store(block->clip_speeds[corner] + i, wd_narrow(wd_mul(pace, clip_ticks)));
        }
    }
}

const blwi_blend_space_kernels WIDE_NAME(blwi_blend_space) = {.weigh = weigh, .advance = advance};
