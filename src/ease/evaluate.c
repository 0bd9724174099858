#include "ease/evaluate.h"

#include "core/assert.h"
#include "ease/cubic.h"
#include "ease/families.h"

#include <float.h>
#include <math.h>

/* A smaller input counts as 0. Its powers could be denormal, and so depend on the host's flush-to-zero mode. */
static const double LEAST_INPUT = 0x1p-200;

/* A formula that misses its end value by more than this jumps there. */
static const double END_ROUNDING = 1e-9;

/* How many of the points lie at or left of x. */
static size_t points_up_to(const blw_easing* easing, double x) {
    size_t low = 0;
    size_t high = easing->count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (easing->points[middle].x <= x) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static double steps_value(const blw_easing* easing, double t, blwi_trace* trace) {
    const bool jumps_first = easing->jump == BLW_JUMP_START || easing->jump == BLW_JUMP_BOTH;
    const bool jumps_last = easing->jump == BLW_JUMP_END || easing->jump == BLW_JUMP_BOTH;
    const double count = (double)easing->count;
    const double jumps = count - 1.0 + (jumps_first ? 1.0 : 0.0) + (jumps_last ? 1.0 : 0.0);
    const double step = floor(t * count) + (jumps_first ? 1.0 : 0.0);
    blwi_trace_branch(trace, (uint64_t)step);
    return step < jumps ? step / jumps : 1.0;
}

static double polyline_value(const blw_easing* easing, double t, blwi_trace* trace) {
    BLWI_ASSERT(easing->count >= 2);
    const size_t passed = points_up_to(easing, t);
    const size_t nearest = passed > 0 ? passed - 1 : 0;
    const size_t line = nearest < easing->count - 1 ? nearest : nearest - 1;
    const blw_easing_point from = easing->points[line];
    const blw_easing_point to = easing->points[line + 1];
    const blw_easing_point anchor = easing->points[nearest];
    blwi_trace_branch(trace, line);
    if (to.x - from.x < LEAST_INPUT) {
        blwi_trace_branch(trace, nearest);
        return anchor.y;
    }
    return anchor.y + (to.y - from.y) * ((t - anchor.x) / (to.x - from.x));
}

static double cubic_value(const blw_easing* easing, double t, blwi_trace* trace) {
    blwi_cubic cubic;
    if (easing->kind == BLW_EASING_BEZIER) {
        cubic = blwi_cubic_of_bezier(easing);
    } else if (easing->kind == BLW_EASING_THREE_POINT) {
        const double mid_x = easing->parameters[4];
        cubic = blwi_cubic_of_three_point(easing, blwi_trace_if(trace, t >= mid_x));
    } else {
        const size_t segment = points_up_to(easing, t);
        blwi_trace_branch(trace, segment);
        cubic = blwi_cubic_of_catmull_rom(easing, segment);
    }
    return blwi_cubic_value(&cubic, t, trace);
}

static double sawtooth_value(const blw_easing* easing, double t, blwi_trace* trace) {
    const double scaled = t * (double)easing->count;
    const double tooth = floor(scaled);
    blwi_trace_branch(trace, (uint64_t)tooth);
    return scaled - tooth;
}

static double interval_value(const blw_easing* easing, double t, blwi_trace* trace) {
    const double begin = easing->parameters[0];
    const double end = easing->parameters[1];
    if (blwi_trace_if(trace, t < begin)) {
        return 0.0;
    }
    if (blwi_trace_if(trace, t >= end)) {
        return 1.0;
    }
    return blwi_easing_value(easing->first, (t - begin) / (end - begin), trace);
}

static double split_value(const blw_easing* easing, double t, blwi_trace* trace) {
    const double at = easing->parameters[0];
    if (blwi_trace_if(trace, t < at || at == 1.0)) {
        return at * blwi_easing_value(easing->first, t / at, trace);
    }
    return at + (1.0 - at) * blwi_easing_value(easing->second, (t - at) / (1.0 - at), trace);
}

static double chain_value(const blw_easing* easing, double t, blwi_trace* trace) {
    const bool traced_extrema = trace->traces_extrema;
    trace->traces_extrema = true;
    const double inner = blwi_easing_value(easing->first, t, trace);
    trace->traces_extrema = traced_extrema;
    blwi_trace_if(trace, inner < -END_ROUNDING);
    blwi_trace_if(trace, inner > 1.0 + END_ROUNDING);
    return blwi_easing_value(easing->second, inner, trace);
}

static double custom_value(const blw_easing* easing, double t, blwi_trace* trace) {
    if (blwi_trace_if(trace, t == 0.0) || blwi_trace_if(trace, t == 1.0)) {
        return t;
    }
    const double value = easing->function(t, easing->user);
    trace->called_custom = true;
    trace->met_non_finite = trace->met_non_finite || !(fabs(value) <= DBL_MAX);
    return value;
}

static double formula_value(const blw_easing* easing, double t, blwi_trace* trace) {
    switch (easing->kind) {
    case BLW_EASING_LINEAR:
        return t;
    case BLW_EASING_BEZIER:
    case BLW_EASING_THREE_POINT:
    case BLW_EASING_CATMULL_ROM:
        return cubic_value(easing, t, trace);
    case BLW_EASING_STEPS:
        return steps_value(easing, t, trace);
    case BLW_EASING_POLYLINE:
        return polyline_value(easing, t, trace);
    case BLW_EASING_SAWTOOTH:
        return sawtooth_value(easing, t, trace);
    case BLW_EASING_THRESHOLD:
        return blwi_trace_if(trace, t < easing->parameters[0]) ? 0.0 : 1.0;
    case BLW_EASING_INTERVAL:
        return interval_value(easing, t, trace);
    case BLW_EASING_SPLIT:
        return split_value(easing, t, trace);
    case BLW_EASING_FLIPPED:
        return 1.0 - blwi_easing_value(easing->first, 1.0 - t, trace);
    case BLW_EASING_CHAIN:
        return chain_value(easing, t, trace);
    case BLW_EASING_CUSTOM:
        return custom_value(easing, t, trace);
    default:
        return blwi_family_value(easing, t, trace);
    }
}

double blwi_easing_value(const blw_easing* easing, double t, blwi_trace* trace) {
    const double floored = t >= LEAST_INPUT ? t : 0.0;
    const double input = floored < 1.0 ? floored : 1.0;
    if (easing == NULL) {
        return input;
    }
    const double value = formula_value(easing, input, trace);
    const bool follows_css = easing->kind == BLW_EASING_STEPS || easing->kind == BLW_EASING_POLYLINE;
    if (follows_css || (input > 0.0 && input < 1.0)) {
        return value;
    }
    if (fabs(value - input) > END_ROUNDING) {
        blwi_trace_branch(trace, (uint64_t)input);
    }
    return input;
}

double blw_easing_evaluate(const blw_easing* easing, double t) {
    if (blw_easing_check(easing, NULL) != BLW_OK) {
        return 0.0;
    }
    blwi_trace unused = {0};
    return blwi_easing_value(easing, t, &unused);
}

float blw_ease(const blw_easing* easing, float t) {
    return (float)blw_easing_evaluate(easing, t);
}
