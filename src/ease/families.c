/* Penner's easing equations ("Robert Penner's Programming Macromedia Flash MX", 2002), and a damped spring. */
#include "ease/families.h"

#include "core/assert.h"
#include "core/maths.h"

#include <math.h>

/* Makes back overshoot by a tenth. */
static const double BACK_STRENGTH = 1.70158;
static const double BACK_IN_OUT_FACTOR = 1.525;

/* Expo and elastic halve this many times from end to end. */
static const double HALVINGS = 10.0;

static const double SPRING_HALF_SWINGS = 4.0;
static const double SPRING_DAMPING_RATIO = 0.35;

static double back_in(double t, double strength, blwi_trace* trace) {
    blwi_trace_monotonic_part(trace, 3.0 * (strength + 1.0) * t < 2.0 * strength ? 0 : 1);
    return ((strength + 1.0) * t - strength) * t * t;
}

static double elastic_out(double t, double period, blwi_trace* trace) {
    BLWI_ASSERT(period > 0.0);
    const double frequency = 2.0 * BLWI_PI / period;
    if (trace->traces_extrema) {
        const double ln_2 = 0.693147180559945309417;
        const double phase = blwi_atan2(HALVINGS * ln_2, frequency);
        blwi_trace_monotonic_part(trace, (uint64_t)((frequency * t + phase) / BLWI_PI));
    }
    return 1.0 - blwi_exp2(-HALVINGS * t) * blwi_cos(frequency * t);
}

static double bounce_out(double t, blwi_trace* trace) {
    /* Four parabolas of one shape, on a time scale that makes each (u - centre)^2 + height. */
    static const struct {
        double end, centre, height;
    } arcs[] = {{1.0, 0.0, 0.0}, {2.0, 1.5, 0.75}, {2.5, 2.25, 0.9375}, {2.75, 2.625, 0.984375}};
    const size_t last = sizeof arcs / sizeof arcs[0] - 1;
    const double u = arcs[last].end * t;
    size_t arc = 0;
    while (arc < last && u >= arcs[arc].end) {
        arc++;
    }
    const double offset = u - arcs[arc].centre;
    blwi_trace_branch(trace, arc);
    blwi_trace_monotonic_part(trace, offset < 0.0 ? 0 : 1);
    return offset * offset + arcs[arc].height;
}

static double spring_out(double t, blwi_trace* trace) {
    const double frequency = SPRING_HALF_SWINGS * BLWI_PI;
    const double ratio = SPRING_DAMPING_RATIO / sqrt(1.0 - SPRING_DAMPING_RATIO * SPRING_DAMPING_RATIO);
    const double decay = ratio * frequency;
    const double swing = blwi_cos(frequency * t) + ratio * blwi_sin(frequency * t);
    blwi_trace_monotonic_part(trace, (uint64_t)(SPRING_HALF_SWINGS * t));
    return (1.0 - blwi_exp(-decay * t) * swing) / (1.0 - blwi_exp(-decay));
}

static double family_in(const blw_easing* easing, double t, blwi_trace* trace) {
    const double square = t * t;
    switch (easing->kind) {
    case BLW_EASING_QUAD:
        return square;
    case BLW_EASING_CUBIC:
        return square * t;
    case BLW_EASING_QUART:
        return square * square;
    case BLW_EASING_QUINT:
        return square * square * t;
    case BLW_EASING_SINE:
        return 1.0 - blwi_cos(0.5 * BLWI_PI * t);
    case BLW_EASING_CIRC:
        return 1.0 - sqrt((1.0 - t) * (1.0 + t));
    case BLW_EASING_EXPO:
        return blwi_exp2(HALVINGS * (t - 1.0));
    case BLW_EASING_BACK:
        return back_in(t, BACK_STRENGTH * (easing->direction == BLW_EASING_IN_OUT ? BACK_IN_OUT_FACTOR : 1.0), trace);
    case BLW_EASING_ELASTIC:
        return 1.0 - elastic_out(1.0 - t, easing->parameters[0], trace);
    case BLW_EASING_BOUNCE:
        return 1.0 - bounce_out(1.0 - t, trace);
    default:
        return 1.0 - spring_out(1.0 - t, trace);
    }
}

double blwi_family_value(const blw_easing* easing, double t, blwi_trace* trace) {
    BLWI_ASSERT(t >= 0.0 && t <= 1.0);
    if (easing->direction == BLW_EASING_IN) {
        return family_in(easing, t, trace);
    }
    if (easing->direction == BLW_EASING_OUT) {
        return 1.0 - family_in(easing, 1.0 - t, trace);
    }
    if (blwi_trace_if(trace, t < 0.5)) {
        return 0.5 * family_in(easing, 2.0 * t, trace);
    }
    return 1.0 - 0.5 * family_in(easing, 2.0 - 2.0 * t, trace);
}
