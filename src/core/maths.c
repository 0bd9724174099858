#include "core/maths.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

static const double LN_2 = 0.693147180559945309417;

/* The Taylor series of sine (first = 1) or cosine (first = 0) over its first term, for |x| <= pi / 4. */
static double alternating_series(double x, int first) {
    double sum = 1.0;
    for (int n = first + 18; n > first; n -= 2) {
        sum = 1.0 - sum * (x * x) / (double)(n * (n - 1));
    }
    return sum;
}

static double sine_after_quarter_turns(double angle, double quarter_turns) {
    /* Pi / 2 in two parts. The first is short, so its multiples are exact. */
    const double half_pi_head = 0x1.921fb544p+0;
    const double half_pi_tail = 0x1.0b4611a626331p-34;
    if (!(fabs(angle) < 0x1p50)) {
        return angle * 0.0;
    }
    const double turns = floor(angle * (2.0 / BLWI_PI) + 0.5);
    const double rest = (angle - turns * half_pi_head) - turns * half_pi_tail;
    const uint64_t quadrant = (uint64_t)(int64_t)(turns + quarter_turns);
    const double size = (quadrant & 1U) != 0 ? alternating_series(rest, 0) : rest * alternating_series(rest, 1);
    return (quadrant & 2U) != 0 ? -size : size;
}

double blwi_sin(double angle) {
    return sine_after_quarter_turns(angle, 0.0);
}

double blwi_cos(double angle) {
    return sine_after_quarter_turns(angle, 1.0);
}

/* For a slope from 0 to 1. Halving the angle three times makes the series short. */
static double arctangent(double slope) {
    for (int i = 0; i < 3; i++) {
        slope /= 1.0 + sqrt(1.0 + slope * slope);
    }
    double sum = 0.0;
    for (int n = 17; n >= 1; n -= 2) {
        sum = 1.0 / (double)n - sum * (slope * slope);
    }
    return 8.0 * slope * sum;
}

double blwi_atan2(double y, double x) {
    const double rise = fabs(y);
    const double run = fabs(x);
    if (rise == 0.0 && run == 0.0) {
        return 0.0;
    }
    const double acute = rise <= run ? arctangent(rise / run) : BLWI_PI / 2.0 - arctangent(run / rise);
    const double upper = x < 0.0 ? BLWI_PI - acute : acute;
    return y < 0.0 ? -upper : upper;
}

double blwi_exp2(double power) {
    if (!(power > -1021.0)) {
        return power < 0.0 ? 0.0 : power;
    }
    if (power >= 1023.5) {
        return HUGE_VAL;
    }
    const double whole = floor(power + 0.5);
    const double rest = (power - whole) * LN_2;
    double sum = 1.0;
    for (int n = 14; n >= 1; n--) {
        sum = 1.0 + sum * rest / (double)n;
    }
    const uint64_t bits = (uint64_t)((int)whole + 1023) << 52;
    double scale;
    memcpy(&scale, &bits, sizeof scale);
    return sum * scale;
}

double blwi_exp(double power) {
    return blwi_exp2(power / LN_2);
}
