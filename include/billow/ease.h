/* Easing curves: those of CSS and Flutter, the classic families, and your own.
 *
 *     float a = blw_ease(&blw_ease_in_out, t);
 *     blw_easing snap = blw_easing_bezier(0.2, 0.9, 0.1, 1.0);
 *     blw_key(keys, 100.0f, blw_seconds(1), &snap);
 *
 * An easing is a plain value: copy it freely. Wherever one is taken by pointer, NULL means linear. Those that are
 * made from points or other easings refer to them, so keep these for as long as the easing is used. No key, curve,
 * tween or recipe needs the easing after the call that took it.
 *
 * Input is clamped to 0..1, and output is not. Every curve gives exactly 0 at 0 and 1 at 1, except steps and
 * polylines, which follow CSS. Making an easing cannot fail: the call that takes it checks it, as blw_easing_check
 * does. To ease many values at once, see curve.h. */
#ifndef BILLOW_EASE_H
#define BILLOW_EASE_H

#include "billow/base.h"

#ifdef __cplusplus
extern "C" {
#endif

#define BLW_EASING_MAX_VALUE 1e6 /* The size of any parameter or coordinate, and of a value that is baked. */
#define BLW_EASING_MAX_DEPTH 32  /* Easings inside one another. */
#define BLW_EASING_MAX_PARTS 256 /* Easings in one composite, itself included. */

typedef enum blw_easing_kind {
    BLW_EASING_LINEAR = 0,
    BLW_EASING_QUAD,
    BLW_EASING_CUBIC,
    BLW_EASING_QUART,
    BLW_EASING_QUINT,
    BLW_EASING_SINE,
    BLW_EASING_CIRC,
    BLW_EASING_EXPO,
    BLW_EASING_BACK,
    BLW_EASING_ELASTIC,
    BLW_EASING_BOUNCE,
    BLW_EASING_SPRING,
    BLW_EASING_BEZIER,
    BLW_EASING_THREE_POINT,
    BLW_EASING_STEPS,
    BLW_EASING_POLYLINE,
    BLW_EASING_CATMULL_ROM,
    BLW_EASING_SAWTOOTH,
    BLW_EASING_THRESHOLD,
    BLW_EASING_INTERVAL,
    BLW_EASING_SPLIT,
    BLW_EASING_FLIPPED,
    BLW_EASING_CHAIN,
    BLW_EASING_CUSTOM
} blw_easing_kind;

/* Out is 1 - in(1 - t). In-out is a half-size in, then a half-size out. */
typedef enum blw_easing_direction {
    BLW_EASING_IN = 0,
    BLW_EASING_OUT,
    BLW_EASING_IN_OUT
} blw_easing_direction;

/* At which ends steps jump, as in CSS. */
typedef enum blw_easing_jump {
    BLW_JUMP_END = 0,
    BLW_JUMP_START,
    BLW_JUMP_NONE,
    BLW_JUMP_BOTH
} blw_easing_jump;

typedef struct blw_easing_point {
    double x, y;
} blw_easing_point;

/* Called with t strictly between 0 and 1, in any order. It must give the same value for the same t. */
typedef double blw_easing_function(double t, void* user);

/* Take one from the constants, the makers or the parser below. A zeroed one is linear. */
typedef struct blw_easing blw_easing;
struct blw_easing {
    blw_easing_kind kind;
    blw_easing_direction direction; /* Of the families, quad to spring. */
    blw_easing_jump jump;
    size_t count;          /* Of steps, teeth or points. */
    double parameters[10]; /* The maker's other numbers, in its order. */
    const blw_easing_point* points;
    const blw_easing* first;
    const blw_easing* second;
    blw_easing_function* function;
    void* user;
};

/* The keywords of CSS: linear, ease, ease-in, ease-out, ease-in-out, step-start and step-end. */
BLW_API extern const blw_easing blw_ease_linear, blw_ease_ease, blw_ease_in, blw_ease_out, blw_ease_in_out;
BLW_API extern const blw_easing blw_ease_step_start, blw_ease_step_end;

/* The families. Flutter's curves are found by name, with blw_easing_find. */
BLW_API extern const blw_easing blw_ease_quad_in, blw_ease_quad_out, blw_ease_quad_in_out;
BLW_API extern const blw_easing blw_ease_cubic_in, blw_ease_cubic_out, blw_ease_cubic_in_out;
BLW_API extern const blw_easing blw_ease_quart_in, blw_ease_quart_out, blw_ease_quart_in_out;
BLW_API extern const blw_easing blw_ease_quint_in, blw_ease_quint_out, blw_ease_quint_in_out;
BLW_API extern const blw_easing blw_ease_sine_in, blw_ease_sine_out, blw_ease_sine_in_out;
BLW_API extern const blw_easing blw_ease_circ_in, blw_ease_circ_out, blw_ease_circ_in_out;
BLW_API extern const blw_easing blw_ease_expo_in, blw_ease_expo_out, blw_ease_expo_in_out;
BLW_API extern const blw_easing blw_ease_back_in, blw_ease_back_out, blw_ease_back_in_out;
BLW_API extern const blw_easing blw_ease_elastic_in, blw_ease_elastic_out, blw_ease_elastic_in_out;
BLW_API extern const blw_easing blw_ease_bounce_in, blw_ease_bounce_out, blw_ease_bounce_in_out;
BLW_API extern const blw_easing blw_ease_spring_in, blw_ease_spring_out, blw_ease_spring_in_out;

/* CSS cubic-bezier(). x1 and x2 lie in 0..1. */
BLW_API blw_easing blw_easing_bezier(double x1, double y1, double x2, double y2);

/* CSS steps(). At least 1 step, or 2 with BLW_JUMP_NONE. */
BLW_API blw_easing blw_easing_steps(uint32_t count, blw_easing_jump jump);

/* CSS linear(): straight lines through at least 2 points, continued past the outer ones. x never falls; where it
 * repeats, the curve jumps and the last point wins. */
BLW_API blw_easing blw_easing_polyline(const blw_easing_point* points, size_t count);

/* Two Beziers: (0, 0), a1, b1, mid, and then mid, a2, b2, (1, 1). x must rise along both. */
BLW_API blw_easing blw_easing_three_point(blw_easing_point a1, blw_easing_point b1, blw_easing_point mid,
                                          blw_easing_point a2, blw_easing_point b2);

/* The centripetal spline through (0, 0), at least 1 point, and (1, 1). x must rise along all of it. Tension goes
 * from 0, the roundest, to 1, straight lines. */
BLW_API blw_easing blw_easing_catmull_rom(const blw_easing_point* points, size_t count, double tension);

/* The elastic family with any period from 1e-6 up. The constants have 0.3, and 0.45 for in-out. */
BLW_API blw_easing blw_easing_elastic(blw_easing_direction direction, double period);

/* The fractional part of count * t. At least 1 tooth. */
BLW_API blw_easing blw_easing_sawtooth(uint32_t count);

/* 0 below x, and 1 from x on. x lies in 0..1. */
BLW_API blw_easing blw_easing_threshold(double x);

/* 0 before `begin`, then the whole curve, and 1 from `end` on. 0 <= begin <= end <= 1. */
BLW_API blw_easing blw_easing_interval(double begin, double end, const blw_easing* curve);

/* `first` from (0, 0) to (at, at), and `second` from there to (1, 1). `at` lies in 0..1. */
BLW_API blw_easing blw_easing_split(double at, const blw_easing* first, const blw_easing* second);

/* 1 - curve(1 - t). */
BLW_API blw_easing blw_easing_flipped(const blw_easing* curve);

/* second(first(t)). Like any input, that of `second` is clamped. */
BLW_API blw_easing blw_easing_chain(const blw_easing* first, const blw_easing* second);

/* Your own function. Baking samples it, and may miss a detail narrower than 0.001; what is baked never calls it.
 * Baking fails if it is not finite, or too rough to fit. */
BLW_API blw_easing blw_easing_custom(blw_easing_function* function, void* user);

/* Says which rule an easing breaks, if any. It does not call a custom function. */
BLW_API blw_result blw_easing_check(const blw_easing* easing, blw_error* error);

/* The curve at t, from its formula. A NaN t counts as 0, and an easing that fails the check gives 0. */
BLW_API double blw_easing_evaluate(const blw_easing* easing, double t);

/* The same in floats. */
BLW_API float blw_ease(const blw_easing* easing, float t);

/* Copies out the curve with a name such as "ease-in", "quad-out" or "Curves.fastOutSlowIn". Case and outer spaces
 * are ignored. Fails with BLW_ERROR_NOT_FOUND, and offers the names that may have been meant. */
BLW_API blw_result blw_easing_find(const char* name, blw_easing* easing, blw_error* error);

/* Lists the names that blw_easing_find knows. NULL past the last. */
BLW_API const char* blw_easing_name(size_t index);

/* Reads a name, a CSS easing function, or any curve above but a custom one, as "flipped(steps(4, jump-both))". The
 * locale plays no part. Fails with BLW_ERROR_NOT_FOUND for an unknown name, BLW_ERROR_LIMIT for too many parts, and
 * BLW_ERROR_FORMAT for any other fault of the text. The result owns its points and parts, so a copy of it is good until
 * it is destroyed. */
BLW_API blw_result blw_easing_parse(const blw_context* context, const char* text, blw_easing** easing,
                                    blw_error* error);

/* Only for the pointer that blw_easing_parse gave: not for a copy, nor for what blw_easing_find wrote. */
BLW_API void blw_easing_destroy(blw_easing* easing);

#ifdef __cplusplus
}
#endif

#endif
