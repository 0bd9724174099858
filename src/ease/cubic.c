#include "ease/cubic.h"

#include "core/assert.h"

#include <float.h>
#include <math.h>

enum {
    MAX_SOLVER_STEPS = 100
};

/* After a Newton step this small, the next would change nothing. */
static const double SETTLED_STEP = 1e-12;

/* Where x slows to this part of its mean speed, the curve is close enough to vertical to count as a kink. */
static const double STALLED_SPEED = 0.05;

static const double ROUNDING_SLACK = 1e-12;

/* One coordinate, less its value at the start: linear s + square s^2 + cube s^3. */
typedef struct coordinate {
    double linear, square, cube;
} coordinate;

static coordinate coordinate_through(double p0, double p1, double p2, double p3) {
    const double linear = 3.0 * (p1 - p0);
    const double square = 3.0 * (p2 - p1) - linear;
    return (coordinate){linear, square, (p3 - p0) - linear - square};
}

static coordinate x_of(const blwi_cubic* cubic) {
    return coordinate_through(cubic->points[0].x, cubic->points[1].x, cubic->points[2].x, cubic->points[3].x);
}

static coordinate y_of(const blwi_cubic* cubic) {
    return coordinate_through(cubic->points[0].y, cubic->points[1].y, cubic->points[2].y, cubic->points[3].y);
}

static double position(coordinate along, double s) {
    return ((along.cube * s + along.square) * s + along.linear) * s;
}

static double speed(coordinate along, double s) {
    return (3.0 * along.cube * s + 2.0 * along.square) * s + along.linear;
}

/* The parameter at which the speed is least, if that is strictly between the ends. */
static bool slowest_inside(coordinate along, double* s) {
    if (!(along.square < 0.0 && -along.square < 3.0 * along.cube)) {
        return false;
    }
    *s = -along.square / (3.0 * along.cube);
    return true;
}

/* Newton's method inside a bracket. Where the curve is flat a step leaves the bracket, and bisection takes over. */
static double solve(coordinate along, double target, double guess) {
    double low = 0.0;
    double high = 1.0;
    double s = guess;
    for (int i = 0; i < MAX_SOLVER_STEPS; i++) {
        const double excess = position(along, s) - target;
        if (fabs(excess) <= DBL_EPSILON * target) {
            break;
        }
        low = excess < 0.0 ? s : low;
        high = excess < 0.0 ? high : s;
        const double slope = speed(along, s);
        const double newton = slope > 0.0 ? s - excess / slope : -1.0;
        const double next = newton > low && newton < high ? newton : 0.5 * (low + high);
        const double step = fabs(next - s);
        s = next;
        if (step < SETTLED_STEP) {
            break;
        }
    }
    return s;
}

/* Gives y, and the parameter, at an x that is nearer to the first point than to the last. */
static double value_near_start(const blwi_cubic* cubic, double x, double* s) {
    const blw_easing_point start = cubic->points[0];
    const double guess = (x - start.x) / (cubic->points[3].x - start.x);
    *s = solve(x_of(cubic), x - start.x, guess);
    return start.y + position(y_of(cubic), *s);
}

/* Working from the nearer end keeps the full precision there, so a flat end never flickers about its value. */
static double value_and_parameter(const blwi_cubic* cubic, double x, double* s) {
    const blw_easing_point* p = cubic->points;
    if (x - p[0].x <= p[3].x - x) {
        return value_near_start(cubic, x, s);
    }
    const blwi_cubic mirrored = {{{-p[3].x, p[3].y}, {-p[2].x, p[2].y}, {-p[1].x, p[1].y}, {-p[0].x, p[0].y}}};
    const double y = value_near_start(&mirrored, -x, s);
    *s = 1.0 - *s;
    return y;
}

double blwi_cubic_value(const blwi_cubic* cubic, double x, blwi_trace* trace) {
    const coordinate across = x_of(cubic);
    double slowest;
    if (slowest_inside(across, &slowest) && speed(across, slowest) < STALLED_SPEED * position(across, 1.0)) {
        blwi_trace_if(trace, x - cubic->points[0].x < position(across, slowest));
    }
    double s;
    const double y = value_and_parameter(cubic, x, &s);
    if (trace->traces_extrema) {
        /* A cubic can rise twice, or fall twice, but then it bends both ways. */
        const coordinate up = y_of(cubic);
        blwi_trace_if(trace, speed(up, s) < -ROUNDING_SLACK);
        blwi_trace_if(trace, 3.0 * up.cube * s + up.square < -ROUNDING_SLACK);
    }
    return y;
}

bool blwi_cubic_is_function(const blwi_cubic* cubic) {
    const coordinate across = x_of(cubic);
    double slowest = 0.0;
    slowest_inside(across, &slowest);
    return cubic->points[3].x > cubic->points[0].x && speed(across, 0.0) >= -ROUNDING_SLACK &&
           speed(across, slowest) >= -ROUNDING_SLACK && speed(across, 1.0) >= -ROUNDING_SLACK;
}

blwi_cubic blwi_cubic_of_bezier(const blw_easing* easing) {
    const double* p = easing->parameters;
    return (blwi_cubic){{{0.0, 0.0}, {p[0], p[1]}, {p[2], p[3]}, {1.0, 1.0}}};
}

blwi_cubic blwi_cubic_of_three_point(const blw_easing* easing, bool second_half) {
    const double* p = easing->parameters;
    if (second_half) {
        return (blwi_cubic){{{p[4], p[5]}, {p[6], p[7]}, {p[8], p[9]}, {1.0, 1.0}}};
    }
    return (blwi_cubic){{{0.0, 0.0}, {p[0], p[1]}, {p[2], p[3]}, {p[4], p[5]}}};
}

/* The points that the spline passes through: (0, 0), the caller's, and (1, 1). */
static blw_easing_point knot(const blw_easing* easing, size_t index) {
    if (index == 0) {
        return (blw_easing_point){0.0, 0.0};
    }
    return index <= easing->count ? easing->points[index - 1] : (blw_easing_point){1.0, 1.0};
}

static blw_easing_point difference(blw_easing_point from, blw_easing_point to) {
    return (blw_easing_point){to.x - from.x, to.y - from.y};
}

/* A centripetal spline spends the root of a chord's length on it (Yuksel, Schaefer and Keyser, "Parameterization and
 * Applications of Catmull-Rom Curves", 2011). */
static double time_on(blw_easing_point chord) {
    return sqrt(sqrt(chord.x * chord.x + chord.y * chord.y));
}

/* The Bezier handle at the end of a segment's `chord` where the `other` chord joins it, pointing along the spline. */
static blw_easing_point handle(blw_easing_point chord, blw_easing_point other, double tension) {
    const double own_time = time_on(chord);
    const double other_time = time_on(other);
    const double scale = (1.0 - tension) / (3.0 * (own_time + other_time));
    const double own_weight = scale * other_time;
    const double other_weight = scale * own_time * own_time / other_time;
    return (blw_easing_point){chord.x * own_weight + other.x * other_weight,
                              chord.y * own_weight + other.y * other_weight};
}

blwi_cubic blwi_cubic_of_catmull_rom(const blw_easing* easing, size_t segment) {
    BLWI_ASSERT(easing->kind == BLW_EASING_CATMULL_ROM && segment <= easing->count);
    const double tension = easing->parameters[0];
    const blw_easing_point from = knot(easing, segment);
    const blw_easing_point to = knot(easing, segment + 1);
    const blw_easing_point chord = difference(from, to);
    /* A mirrored end handle repeats the chord. */
    const blw_easing_point before = segment > 0 ? difference(knot(easing, segment - 1), from) : chord;
    const blw_easing_point after = segment < easing->count ? difference(to, knot(easing, segment + 2)) : chord;
    const blw_easing_point leaving = handle(chord, before, tension);
    const blw_easing_point arriving = handle(chord, after, tension);
    return (blwi_cubic){{from, {from.x + leaving.x, from.y + leaving.y}, difference(arriving, to), to}};
}
