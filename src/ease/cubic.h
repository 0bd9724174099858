/* Plane cubics read as y of x: Beziers, the halves of a three-point cubic, and the segments of a Catmull-Rom spline. */
#ifndef BLWI_EASE_CUBIC_H
#define BLWI_EASE_CUBIC_H

#include "billow/ease.h"
#include "ease/trace.h"

/* Bezier control points. The first lies left of the last. */
typedef struct blwi_cubic {
    blw_easing_point points[4];
} blwi_cubic;

blwi_cubic blwi_cubic_of_bezier(const blw_easing* easing);
blwi_cubic blwi_cubic_of_three_point(const blw_easing* easing, bool second_half);

/* Segment k ends at points[k], and segment `count` at (1, 1). */
blwi_cubic blwi_cubic_of_catmull_rom(const blw_easing* easing, size_t segment);

/* Whether x never falls along the cubic, so that it has one y for each x. */
bool blwi_cubic_is_function(const blwi_cubic* cubic);

double blwi_cubic_value(const blwi_cubic* cubic, double x, blwi_trace* trace);

#endif
